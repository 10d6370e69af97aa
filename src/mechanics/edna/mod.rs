//! EDNA: a morale rating that drops by however much 2d6 exceeds it.

mod track;

use std::sync::Arc;

use self::track::Track;
use super::fight_measures::{REASON, RESULT, ROUNDS, TO_THE_FINISH};
use super::forces::MAX_ROUNDS;
use super::{AnyMechanic, Formation, Game, Measure, Mechanic, Reading, Shape};
use crate::settings::{Cell, Kind, Scope, Setting};

static RATING: Setting = Setting::new(
    "rating",
    "starting rating",
    Kind::Number(1, 200),
    "8",
    "The unit's morale; at 0 it is ineffective",
);
static TESTS: Setting = Setting::new(
    "tests",
    "tests taken",
    Kind::Number(1, 10_000),
    "1",
    "Morale tests that it takes",
)
.only(Scope::Round);

static AFTERWARDS: Measure = Measure::new("rating", "rating afterwards", Shape::Count);

const ROUND: Game = Game {
    mechanic: AnyMechanic::BuiltIn(Mechanic::Edna),
    fight: false,
    name: "EDNA",
    explained: "In EDNA a unit tests its morale on 2d6, and its rating drops by however much the roll exceeds it.",
    assumes: None,
    counted_in: "die",
    formation: Formation::Alone,
    table: None,
    span: "a run of tests",
    declared: &[&RATING, &TESTS, &MAX_ROUNDS],
    measures: &[&AFTERWARDS],
    results: &[],
    by: "rating",
    adjust: |_| (),
    surprise: |_| None,
    split: |_, cell, _| Ok(track(cell, false)),
    idle: &[],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        span: TO_THE_FINISH,
        measures: &[&RESULT, &ROUNDS, &REASON],
        results: &["broken", "undecided"],
        by: "rounds",
        split: |_, cell, _| Ok(track(cell, true)),
        ..ROUND
    },
];

fn track(cell: &Cell, fight: bool) -> Reading {
    let tests = cell.count(if fight { &MAX_ROUNDS } else { &TESTS });
    Arc::new(Track {
        start: cell.count(&RATING) as u8,
        tests,
        fight,
    })
}
