//! The tuner against the engine, and its progress.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use proptest::prelude::*;

use super::draft::Draft;
use super::evaluator::Evaluator;
use super::*;
use crate::engine::{Engine, Watch};
use crate::error::Error;
use crate::mechanics::Mechanic;
use crate::odds::Estimate;
use crate::study::{Figure, Grid};
use crate::table::{Column, Table};
use crate::testing::seeded;

const FIVE_ROWS: &str =
    "winner,loser,effect\n3,5,Shaken\n6,9,1 SP\n9,13,1 SP\n13,17,Retreat\n18,22,2 SP + Surrender";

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

/// The average of a figure where it applies, from nothing but the public way to odds.
fn by_the_engine(fights: &Fights, figure: &str) -> f64 {
    let grid = &fights.scenarios[0].grid;
    let (figure, mut values) = (Figure::read(grid, "by", Some(figure)).unwrap(), Vec::new());
    let add = |_: &_, odds: &_| {
        values.extend(figure.of(odds).map(Estimate::value));
        Ok(())
    };
    grid.for_each(&Options::new().engine(Engine::Exact), add)
        .unwrap();
    values.iter().sum::<f64>() / values.len() as f64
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

const SWITCHES: [(&str, &str); 10] = [
    ("attacker_shift", "-1,1"),
    ("winner_shift", "1"),
    ("defender_grit", "-2,7"),
    ("attacker_grit", "40"),
    ("winner_by", "score"),
    ("ties", "no-effect,both-win,defender"),
    ("quit_on", "none,shaken"),
    ("attacker_artillery", "1"),
    ("defender_bonus", "-2"),
    ("effects", "own-row"),
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn pooled_rounds_give_what_the_engine_gives(
        start in tables(), loser_rows in 1..=5_usize, switches in prop::sample::subsequence(&SWITCHES, 0..4),
    ) {
        const FIGURES: [&str; 8] = [
            "net_losses", "total_losses=1", "defender_effects=retreat", "attacker_suffers=0", "loser_row>=1",
            "winner_row", "defender_losses=1", "attacker_losses",
        ];
        let settings = [&[("attacker", "2,4"), ("defender", "3")], &switches[..]].concat();
        let (limits, runner) = (Limits::new(), Runner::new(&()));
        let subject = Subject::new(&fights(&start, &settings).lasting(false), None, &Options::new()).unwrap();
        let texts = FIGURES.iter().chain(&["no effect", "both quit"]).map(|figure| format!("{figure} over 0"));
        let combats = subject.by_combat().unwrap();
        let wanted = Wanted::of(&subject, &combats, &goals(&Vec::from_iter(texts)), &limits).unwrap().remove(0);
        let mut draft = Draft::of(&subject);
        draft[Column::Loser].truncate(loser_rows);
        draft.order.swap(0, loser_rows - 1);
        let values = Evaluator::new(&subject, wanted, &limits, &runner).unwrap().in_rounds(&draft).values;

        let other = fights(&draft.put_in(&start), &settings).lasting(false);
        let overview = crate::audit(&other, &limits, &Options::new()).unwrap().overview();
        let mishaps = overview[1..].iter().map(|own| own.value.value());
        let expected = FIGURES.iter().map(|figure| by_the_engine(&other, figure)).chain(mishaps);
        for (at, (pooled, engine)) in values.into_iter().zip(expected).enumerate() {
            prop_assert!((pooled - engine).abs() < 1e-12, "{at}: {pooled} {engine}");
        }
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
        (&whole, goals(&["rounds 2..3", "draw under 5%"])),
    ] {
        let (tuning, asked, done) = Watcher::tune(u64::MAX, fights, &goals);
        assert!(tuning.is_ok() && (done - 1.0).abs() < 1e-6, "{done}");
        for patience in [asked / 10, asked / 2] {
            let (tuning, asked, _) = Watcher::tune(patience, fights, &goals);
            assert!(matches!(tuning, Err(Error::Stopped)) && asked < patience + 50);
        }
    }
}
