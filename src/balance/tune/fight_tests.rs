//! The tuner over whole fights: against the engine, against planted tables, and against trying
//! every table.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use proptest::prelude::*;

use super::draft::Draft;
use super::edits::every_draft;
use super::local::{Search, Taste};
use super::*;
use crate::engine::{Engine, Watch};
use crate::mechanics::Mechanic;
use crate::study::Grid;
use crate::testing::seeded;

const FIVE_ROWS: &str =
    "winner,loser,effect\n3,5,Shaken\n6,9,1 SP\n9,13,1 SP\n13,17,Retreat\n18,22,2 SP + Surrender";
const TWO_ROWS: &str = "winner,loser,effect\n3,4,1 SP\n6,8,Retreat";

fn table(csv: &str) -> Table {
    Table::from_bytes("it", csv.as_bytes()).unwrap()
}

fn fights(table: &Table, settings: &[(&str, &str)]) -> Fights {
    let mut grid = Grid::fight(Mechanic::CancelSum)
        .table("it", table.clone())
        .unwrap();
    for (name, values) in settings {
        grid = grid.set(name, values).unwrap();
    }
    Fights::of(grid)
}

fn goals<S: AsRef<str>>(texts: &[S]) -> Goals {
    let add = |goals: Goals, text: &S| goals.set("goal", text.as_ref()).unwrap();
    texts.iter().fold(Goals::new(), add)
}

/// The average of a figure, from nothing but the public way to odds.
fn by_the_engine(fights: &Fights, figure: &str) -> f64 {
    let grid = &fights.scenarios[0].grid;
    let figure = crate::study::Figure::read(grid, "by", Some(figure)).unwrap();
    let mut sum = 0.0;
    let add = |_: &_, odds: &_| {
        sum += figure.of(odds).unwrap().value();
        Ok(())
    };
    grid.for_each(&Options::new().engine(Engine::Exact), add)
        .unwrap();
    sum / grid.cells() as f64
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

const SWITCHES: [(&str, &str); 12] = [
    ("attacker_shift", "-1,1"),
    ("winner_shift", "1"),
    ("defender_grit", "-2,7"),
    ("attacker_grit", "40"),
    ("winner_by", "score"),
    ("ties", "no-effect,both-win,defender"),
    ("attacker_strength", "1,7"),
    ("quit_on", "none,shaken"),
    ("max_rounds", "1,3,40"),
    ("attacker_artillery", "1"),
    ("defender_bonus", "-2"),
    ("effects", "own-row"),
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn running_totals_give_what_the_engine_gives(
        table in tables(), loser_rows in 1..=5_usize, switches in prop::sample::subsequence(&SWITCHES, 0..4),
        figures in prop::sample::subsequence(vec!["no effect", "both quit", "winner worse off"], 1..3),
    ) {
        let settings = [&[("attacker", "2,4"), ("defender", "3")], &switches[..]].concat();
        let subject = Subject::new(&fights(&table, &settings), None, &Options::new()).unwrap();
        let wanted = goals(&figures.iter().map(|figure| format!("{figure} over 0")).collect::<Vec<_>>());
        let (limits, runner) = (Limits::new(), Runner::new(&()));
        let mut judge = Judge::new(&subject, Goal::all(&subject, &wanted).unwrap(), Vec::new(), &limits, &runner).unwrap();
        let mut draft = Draft::of(&subject.table);
        draft.column_mut(Column::Loser).truncate(loser_rows);
        draft.order_mut(Column::Winner).swap(0, loser_rows - 1);
        let other = Constraints::new(&subject, &wanted).table(&draft);

        let quick = judge.score(&other).unwrap().values;
        prop_assert!(judge.mishaps.take().is_some());
        for ((quick, engine), figure) in quick.iter().zip(judge.score(&other).unwrap().values).zip(figures) {
            prop_assert!((quick - engine).abs() < 1e-7 || quick.is_nan() && engine.is_nan(), "{figure}: {quick} {engine}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn goals_taken_from_a_planted_table_are_met(planted in tables(), start in tables()) {
        let settings = [("attacker", "4,6"), ("defender", "5"), ("defender_grit", "2"), ("attacker_strength", "3")];
        let figures = ["rounds", "draw", "rounds=2..4", "defender_losses"];
        let values = figures.map(|figure| by_the_engine(&fights(&planted, &settings), figure));
        let mut wanted = Goals::new();
        for (figure, value) in figures.iter().zip(values) {
            let most = if value < 1.0 { 1.0 } else { f64::INFINITY };
            wanted = wanted.band(None, figure, 0.98 * value..=(1.02 * value).min(most)).unwrap();
        }

        let tuning = tune(&fights(&start, &settings), &wanted, &Options::new()).unwrap();
        prop_assert!(tuning.recommended().meets_goals() && tuning.best_fit().meets_goals(), "{:?}", tuning.conflicts());
        for (figure, value) in figures.iter().zip(values) {
            let found = by_the_engine(&fights(tuning.recommended().table(), &settings), figure);
            prop_assert!((found - value).abs() <= 0.02 * value + 1e-8, "{figure}: {found} {value}");
        }
    }

    #[test]
    fn on_a_small_table_both_searches_match_trying_every_one(rounds in 1.2..4.0, draws in 0.0..0.3) {
        let settings = [("attacker", "2d4"), ("defender", "2d4"), ("attacker_strength", "2")];
        let wanted = Goals::new().band(None, "rounds", rounds..=rounds + 0.1).unwrap();
        let wanted = wanted.band(None, "draw", draws..=draws + 0.01).unwrap();
        let shortfall = |table: &Table| {
            let broken = |band: &Band| band.broken_by(by_the_engine(&fights(table, &settings), &band.figure));
            let each: Vec<f64> = wanted.bands.iter().map(broken).collect();
            (each.iter().filter(|&&own| own > 0.0).count(), each.iter().sum::<f64>())
        };
        // No score passes 8, and a winner's first row at 9 would never end a fight.
        let columns: Vec<[i32; 2]> = (0..=9).flat_map(|low| (low + 1..=10).map(move |high| [low, high])).collect();
        let mut least = (usize::MAX, 0.0);
        for winner in columns.iter().filter(|own| own[0] < 9) {
            for loser in columns.iter().filter(|own| own[0] >= winner[0] && own[1] >= winner[1]) {
                let each = table(TWO_ROWS).with_thresholds(Column::Winner, winner).unwrap();
                let own = shortfall(&each.with_thresholds(Column::Loser, loser).unwrap());
                least = if own < least { own } else { least };
            }
        }
        let is_least = |table: &Table| shortfall(table).0 == least.0 && shortfall(table).1 < least.1 + 1e-6;

        let start = fights(&table(TWO_ROWS), &settings);
        let tuning = tune(&start, &wanted, &Options::new()).unwrap();
        prop_assert!(tuning.is_proven() && is_least(tuning.best_fit().table()) && is_least(tuning.recommended().table()));

        // The tuner tried every table there, so the local search is run by itself too.
        let (subject, limits, runner) = (Subject::new(&start, None, &Options::new()).unwrap(), Limits::new(), Runner::new(&()));
        let judge = Judge::new(&subject, Goal::all(&subject, &wanted).unwrap(), Vec::new(), &limits, &runner).unwrap();
        let mut search = Search::new(&judge, Constraints::new(&subject, &wanted));
        prop_assert!(every_draft(&search.rules, 8, 100_000).is_some());
        search.phase(30_000, runner.task, |search| search.explore(Taste::Fit, false)).unwrap();
        search.phase(3_000, runner.task, |search| search.polish(Taste::Fit)).unwrap();
        prop_assert!(is_least(&search.rules.table(&search.best(Taste::Fit, false).unwrap().0)));
    }
}

#[test]
fn a_candidate_is_judged_as_if_it_were_the_table_volleys_included() {
    let settings = [
        ("attacker", "3"),
        ("defender", "3"),
        ("attacker_volley", "2"),
    ];
    let (options, limits) = (Options::new().engine(Engine::Exact), Limits::new());
    let subject = |table: &Table| Subject::new(&fights(table, &settings), None, &options).unwrap();
    let findings = |subject: &Subject, runner: &Runner| {
        let audit = Audit::of(subject, &limits, runner).unwrap();
        Vec::from_iter(audit.findings().iter().map(ToString::to_string))
    };
    let original = subject(&crate::table::BUILT_IN[0].1);
    let harder = [10, 11, 12, 13, 14, 15, 16];
    let candidate = original
        .table
        .with_thresholds(Column::Ranged, &harder)
        .unwrap();

    // The original's odds are in the cache, and must not be taken for the candidate's.
    let cache = Cache::default();
    let runner = Runner::new(&()).remembering(&cache);
    let before = findings(&original, &runner);
    let after = findings(&original.on(&candidate), &runner);
    assert_eq!(after, findings(&subject(&candidate), &Runner::new(&())));
    assert!(
        before.concat().contains("a volley alone") && !after.concat().contains("a volley alone")
    );
}

/// Adds up the progress, and calls the work off once it has asked so many times.
struct Watcher {
    asked: AtomicU64,
    patience: u64,
    done: Mutex<f64>,
}

impl Watcher {
    fn tune(patience: u64, fights: &Fights, goals: &Goals) -> (Result<Tuning>, u64, f64) {
        let (asked, done) = Default::default();
        let watch = Self {
            asked,
            patience,
            done,
        };
        let subject = Subject::new(fights, None, &Options::new()).unwrap();
        let tuning = Tuning::of(&subject, goals, &Limits::new(), &Runner::new(&watch));
        (
            tuning,
            watch.asked.into_inner(),
            watch.done.into_inner().unwrap(),
        )
    }
}

impl Watch for Watcher {
    fn advance(&self, share: f64) {
        *self.done.lock().unwrap_or_else(PoisonError::into_inner) += share;
    }

    fn stopped(&self) -> bool {
        self.asked.fetch_add(1, Ordering::Relaxed) >= self.patience
    }
}

#[test]
fn every_kind_of_tuning_stops_when_told_and_reports_all_of_its_progress() {
    let whole = fights(&table(FIVE_ROWS), &[("attacker", "4"), ("defender", "4")]);
    let rounds = whole.lasting(false);
    for (fights, goals) in [
        (&rounds, Goals::new()),
        (&rounds, goals(&["sp 0.9..0.91", "retreat 10%"])),
        (&whole, goals(&["rounds 2..2.1", "draw under 1%"])),
    ] {
        let (tuning, asked, done) = Watcher::tune(u64::MAX, fights, &goals);
        assert!(tuning.is_ok() && (done - 1.0).abs() < 1e-6, "{done}");
        // The engine alone asks a few hundred times, so the rest is the searches'.
        assert!(asked > 1000, "{asked}");
        for patience in [asked / 10, asked / 2, asked * 3 / 4] {
            let (tuning, asked, _) = Watcher::tune(patience, fights, &goals);
            assert!(matches!(tuning, Err(Error::Stopped)) && asked < patience + 10);
        }
    }
}
