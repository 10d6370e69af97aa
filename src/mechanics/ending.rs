//! How a fight to the finish ends, and its measures.

use super::forces::LOSSES;
use super::{Measure, Shape};
use crate::dice::Side;
use crate::odds::{Distribution, Histogram, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AttackerWins,
    Draw,
    DefenderWins,
    /// An EDNA rating reached 0.
    Broken,
    /// Nothing can change any more.
    Stalemate,
    OutOfRounds,
}

impl Ending {
    /// The ending, if a side quits.
    #[inline]
    pub fn of(quits: [bool; 2]) -> Option<Self> {
        match quits {
            [false, false] => None,
            [false, true] => Some(Self::AttackerWins),
            [true, true] => Some(Self::Draw),
            [true, false] => Some(Self::DefenderWins),
        }
    }

    /// Its entry in [`Tally::endings`].
    #[inline]
    pub fn after(self, rounds: usize) -> [u16; 2] {
        [self as u16, rounds as u16]
    }
}

pub static RESULT: Measure = Measure::new("result", "result", Shape::Names);
pub static ROUNDS: Measure = Measure::new("rounds", "rounds fought", Shape::Length);
pub static REASON: Measure = Measure::new("undecided_because", "undecided because", Shape::Events);
static SURVIVORS: [Measure; 2] = [
    Measure::new(
        "attacker_survivors",
        "attacker's survivors",
        Shape::Survivors,
    )
    .favours(Side::Attacker),
    Measure::new(
        "defender_survivors",
        "defender's survivors",
        Shape::Survivors,
    )
    .favours(Side::Defender),
];

pub const ROUND_RESULTS: &[&str] = &["attacker", "draw", "defender"];
pub const FIGHT_RESULTS: &[&str] = &["attacker", "draw", "defender", "undecided"];
pub static FIGHT_MEASURES: &[&Measure] = &[
    &RESULT,
    &ROUNDS,
    &REASON,
    &LOSSES[0],
    &LOSSES[1],
    &SURVIVORS[0],
    &SURVIVORS[1],
];

/// A winner's place among [`ROUND_RESULTS`].
#[inline]
pub fn result_place(winner: Option<Side>) -> usize {
    winner.map_or(1, |side| [0, 2][side])
}

/// `result`, `rounds` and `undecided_because`.
pub fn read_endings(tally: &Tally) -> Vec<Distribution> {
    let (mut endings, mut rounds) = (Histogram::default(), Histogram::default());
    let mut results = [0.0; 5];
    for ([ending, round], weight) in tally.endings.iter() {
        endings.add(ending.into(), weight);
        results[usize::from(ending).min(Ending::Stalemate as usize)] += weight;
        if ending < Ending::Stalemate as u16 {
            rounds.add(round.into(), weight);
        }
    }
    let names = ["attacker", "draw", "defender", "broken", "undecided"];
    let reasons = [
        ("stalemate", Ending::Stalemate),
        ("max_rounds", Ending::OutOfRounds),
    ]
    .map(|(name, reason)| (name, move |ending| ending == reason as i32));
    vec![
        Distribution::named(&names, &results, tally.exact),
        rounds.finish(tally.exact),
        endings.finish(tally.exact).events(reasons),
    ]
}

/// [`FIGHT_MEASURES`], for sides that began with so many units or SP.
pub fn read_fight(tally: &Tally, start: [i32; 2]) -> Vec<Distribution> {
    let losses = Side::BOTH.map(|side| tally.marginal(side));
    let survivors = Side::BOTH.map(|side| losses[side].map(|lost| start[side] - lost));
    read_endings(tally)
        .into_iter()
        .chain(losses)
        .chain(survivors)
        .collect()
}
