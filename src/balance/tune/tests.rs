//! The tuner against trying every table.

use proptest::prelude::*;

use super::problem::Point;
use super::*;
use crate::mechanics::Mechanic;
use crate::study::Grid;
use crate::testing::seeded;

const SMALL: &str = "winner,loser,effect\n3,4,Shaken\n6,8,1 SP\n9,12,Rout + 1 SP\n";
/// Above any score of two d4 against one.
const HIGHEST: i32 = 12;

fn small(shifts: &str) -> Fights {
    let grid = Grid::round(Mechanic::CancelSum).table(
        "small",
        Table::from_bytes("small", SMALL.as_bytes()).unwrap(),
    );
    let grid = grid
        .unwrap()
        .set("attacker", "1..2d4")
        .unwrap()
        .set("defender", "2d4")
        .unwrap();
    Fights::ordinary(grid.set("attacker_shift", shifts).unwrap())
}

fn columns(most: i32) -> Vec<[i32; 3]> {
    (0..=most)
        .flat_map(|a| (a + 1..=most).flat_map(move |b| (b + 1..=most).map(move |c| [a, b, c])))
        .collect()
}

fn shares() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(1..30, 4).prop_map(|parts| {
        parts
            .iter()
            .map(|&part| 100.0 * f64::from(part) / f64::from(parts.iter().sum::<i32>()))
            .collect()
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_best_fit_costs_no_more_than_any_table(
        winner in prop::option::of(shares()), loser in prop::option::of(shares()), shifts in "0|1|0,1|-1,1",
        bands in prop::sample::subsequence(vec!["rout 5%..10%", "sp 0.5..0.6", "shaken <60%", "net_losses >0"], 0..3),
        rules in prop::sample::subsequence(vec![("min_gap", "2"), ("free_loser", "true"), ("lock", "loser=2")], 0..3),
    ) {
        let mut goals = Goals::new();
        for (column, shares) in [(Column::Winner, winner), (Column::Loser, loser)] {
            goals = shares.into_iter().fold(goals, |goals, shares| goals.target(column, &shares).unwrap());
        }
        for (name, text) in rules.iter().copied().chain(bands.iter().map(|band| ("goal", *band))) {
            goals = goals.set(name, text).unwrap();
        }
        let subject = Subject::new(&small(&shifts), None, &Options::new()).unwrap();
        let (limits, runner) = (Limits::new(), Runner::new(&()));
        let (bands, targets) = (Goal::all(&subject, &goals).unwrap(), Target::all(&subject, &goals).unwrap());
        let judge = Judge::new(&subject, bands, targets, &limits, &runner).unwrap();
        let problem = Problem::new(&subject, &goals, runner.task).unwrap();
        let problem = judge.problem(&problem, &judge.targets, &judge.goals);
        let allowed = |point: &Point| {
            let spaced = point.windows(2).all(|rows| (0..2).all(|lane| rows[1][lane] - rows[0][lane] >= goals.min_gap));
            spaced && (goals.free_loser || point.iter().all(|row| row[0] <= row[1])) && (goals.locks.is_empty() || point[1][1] == 8)
        };
        let branch::Solution { point: best, proven, .. } = search::best(&problem, search::THOROUGH).unwrap();
        let all = columns(HIGHEST + 2);
        let points = all.iter().flat_map(|w| all.iter().map(|l| (0..3).map(|row| [w[row], l[row]]).collect::<Point>()));
        prop_assert!(proven && allowed(&best));
        prop_assert_eq!(Some(problem.cost(&best)), points.filter(allowed).map(|point| problem.cost(&point)).min());
    }

    #[test]
    fn a_formula_gives_what_the_rules_give(
        winner in prop::sample::select(columns(9)), loser in prop::sample::select(columns(9)), shifts in "0|0,1|-1,2",
        figure in "net_losses|total_losses|defender_effects=rout|attacker_suffers=0|loser_row>=1|winner_row|defender_losses=1",
    ) {
        let subject = Subject::new(&small(&shifts), Some(&figure), &Options::new()).unwrap();
        let goals = Goals::new().band(None, &figure, 0.0..=1.0).unwrap();
        let (limits, runner) = (Limits::new(), Runner::new(&()));
        let judge = Judge::new(&subject, Goal::all(&subject, &goals).unwrap(), Vec::new(), &limits, &runner).unwrap();
        let table = subject.table.with_thresholds(Column::Winner, &winner).unwrap().with_thresholds(Column::Loser, &loser).unwrap();
        let (other, mut sum) = (subject.plans[0].grid.clone().table("other", table.clone()).unwrap(), 0.0);
        other.for_each(subject.options(), |_, odds| {
            sum += subject.figure.of(odds).unwrap().value();
            Ok(())
        }).unwrap();
        prop_assert!((judge.score(&table).unwrap().values[0] - sum / other.cells() as f64).abs() < 1e-12);
    }
}

#[test]
fn columns_too_wide_to_solve_together_are_solved_apart() {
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
        &Options::new()
            .engine(crate::Engine::Simulate)
            .trials(20_000),
    )
    .unwrap();
    assert!(tuning.is_proven() && tuning.best_fit().meets_goals());
    let [winner, loser] =
        [Column::Winner, Column::Loser].map(|column| tuning.best_fit().table().thresholds(column));
    assert_eq!(winner, loser);
}
