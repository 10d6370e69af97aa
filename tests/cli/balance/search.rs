//! The tuner's searches, against planted tables and against trying every table.

use battleodds::{Column, Engine, Fights, Goals, Grid, Mechanic, Odds, Options, Table, tune};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const FIVE_ROWS: &str =
    "winner,loser,effect\n3,5,Shaken\n6,9,1 SP\n9,13,1 SP\n13,17,Retreat\n18,22,2 SP + Surrender";
const THREE_ROWS: &str = "winner,loser,effect\n3,14,Shaken\n6,15,1 SP\n9,16,Rout + 1 SP";

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn table(csv: &str) -> Table {
    Table::from_bytes("it", csv.as_bytes()).unwrap()
}

fn on(grid: Grid, table: &Table, settings: &[(&str, &str)]) -> Grid {
    let grid = grid.table("it", table.clone()).unwrap();
    settings
        .iter()
        .fold(grid, |grid, (name, values)| grid.set(name, values).unwrap())
}

fn mean(grid: &Grid, value: impl Fn(&Odds) -> f64) -> f64 {
    let mut sum = 0.0;
    grid.for_each(&Options::new().engine(Engine::Exact), |_, odds| {
        sum += value(odds);
        Ok(())
    })
    .unwrap();
    sum / grid.cells() as f64
}

fn figure_in(grid: &Grid, figure: &str) -> f64 {
    mean(grid, |odds| match figure {
        "rounds=2..4" => {
            let rounds = odds.measure("rounds").unwrap();
            rounds.at_least(2).value() - rounds.at_least(5).value()
        }
        _ => odds.measure(figure).unwrap().mean().unwrap().value(),
    })
}

/// Five rows, with thresholds at random and the loser's no easier.
fn tables() -> impl Strategy<Value = Table> {
    prop::collection::vec((1..5, 0..3), 5).prop_map(|steps| {
        let (mut winner, mut loser) = (vec![0], vec![0]);
        for (step, harder) in steps {
            winner.push(winner[winner.len() - 1] + step);
            loser.push(loser[loser.len() - 1] + step + harder);
        }
        let table = table(FIVE_ROWS)
            .with_thresholds(Column::Winner, &winner[1..])
            .unwrap();
        table.with_thresholds(Column::Loser, &loser[1..]).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn no_column_fits_a_target_better_than_the_best_fit(parts in prop::collection::vec(1..30, 4), shift in "0|1|-1", gap in 1..3) {
        let settings = [("attacker", "1..2d4"), ("defender", "2d4"), ("winner_shift", &shift)];
        let rounds = |table: &Table| on(Grid::round(Mechanic::CancelSum), table, &settings);
        let shares = Vec::from_iter(parts.iter().map(|&part| f64::from(part) / f64::from(parts.iter().sum::<i32>())));
        let cost = |table: &Table| {
            let chances = [0, 1, 2, 3].map(|row| mean(&rounds(table), |odds| odds.measure("winner_row").unwrap().chance(row).value()));
            let miss: f64 = chances.iter().zip(&shares).map(|(chance, share)| (chance - share).abs()).sum();
            (chances.iter().filter(|&&chance| chance == 0.0).count(), (miss * 1e9).round() as i64)
        };
        let percentages = Vec::from_iter(shares.iter().map(|share| 100.0 * share));
        let wanted = Goals::new().target(Column::Winner, &percentages).unwrap().set("min_gap", gap).unwrap();
        let tuning = tune(&Fights::ordinary(rounds(&table(THREE_ROWS))), &wanted, &Options::new()).unwrap();

        // No score passes 8.
        let columns = (0..=9).flat_map(|a| (a + gap..=11).flat_map(move |b| (b + gap..=13).map(move |c| [a, b, c])));
        let least = columns.map(|own| cost(&table(THREE_ROWS).with_thresholds(Column::Winner, &own).unwrap())).min();
        prop_assert!(tuning.is_proven());
        prop_assert_eq!(Some(cost(tuning.best_fit().table())), least);
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn goals_taken_from_a_planted_printable_table_are_met(start in tables(), first in 2..6, step in 2..5, harder in 0..4) {
        // More matchups than the sample holds, with a rule that makes the first round differ.
        let settings = [("attacker", "4..6"), ("defender", "5"), ("defender_grit", "0..4"), ("attacker_charge", "1")];
        let fights = |table: &Table| on(Grid::fight(Mechanic::CancelSum), table, &settings);
        let column = |first: i32| [0, 1, 2, 3, 4].map(|rise| first + step * rise);
        let planted = table(FIVE_ROWS).with_thresholds(Column::Winner, &column(first)).unwrap();
        let planted = planted.with_thresholds(Column::Loser, &column(first + harder)).unwrap();
        let figures = ["rounds", "rounds=2..4", "attacker_losses"];
        let values = figures.map(|figure| figure_in(&fights(&planted), figure));
        let mut wanted = Goals::new();
        for (figure, value) in figures.iter().zip(values) {
            wanted = wanted.band(None, figure, 0.95 * value..=1.05 * value).unwrap();
        }

        let tuning = tune(&Fights::ordinary(fights(&start)), &wanted, &Options::new()).unwrap();
        prop_assert!(tuning.recommended().meets_goals() && tuning.best_fit().meets_goals(), "{:?}", tuning.conflicts());
        for (figure, value) in figures.iter().zip(values) {
            let found = figure_in(&fights(tuning.recommended().table()), figure);
            prop_assert!((found - value).abs() <= 0.05 * value + 1e-8, "{figure}: {found} {value}");
        }
    }
}

#[test]
fn a_target_is_met_with_scores_in_the_hundreds() {
    let grid = Grid::round(Mechanic::CancelSum)
        .set("attacker", "60d20")
        .unwrap()
        .set("defender", "60d20")
        .unwrap();
    let fights = Fights::ordinary(grid.set("cancel", "none").unwrap());
    let goals = Goals::new().target(Column::Winner, &[12.5; 8]).unwrap();
    let tuning = tune(
        &fights,
        &goals,
        &Options::new().engine(Engine::Simulate).trials(20_000),
    )
    .unwrap();
    assert!(tuning.best_fit().meets_goals());
    let [winner, loser] =
        [Column::Winner, Column::Loser].map(|column| tuning.best_fit().table().thresholds(column));
    assert_eq!(winner, loser);
}
