//! The measures that results and fights have in every mechanic.

use super::forces::LOSSES;
use super::{Measure, Shape};
use crate::dice::Side;
use crate::odds::{Distribution, Ending, Histogram, Outcome, Tally};

pub static RESULT: Measure = Measure::new("result", "result", Shape::Names);
pub static ATTACKER_EFFECTS: Measure =
    Measure::new("attacker_effects", "effect on the attacker", Shape::Events)
        .or_conditions()
        .favours(Side::Defender);
pub static DEFENDER_EFFECTS: Measure =
    Measure::new("defender_effects", "effect on the defender", Shape::Events)
        .or_conditions()
        .favours(Side::Attacker);
pub static ROUNDS: Measure = Measure::new("rounds", "rounds fought", Shape::Length);
pub static REASON: Measure =
    Measure::new("undecided_because", "undecided because", Shape::Events).of(&REASONS);
/// Why a side quit. The enemy wants anything but [`STANDS`].
pub static ENDING: [Measure; 2] = [
    ending("attacker_ending", "attacker's ending").favours(Side::Defender),
    ending("defender_ending", "defender's ending").favours(Side::Attacker),
];
static SURVIVORS: [Measure; 2] = [
    Measure::new(
        "attacker_survivors",
        "attacker's survivors",
        Shape::Survivors,
    )
    .counting("survivor", "survivors")
    .favours(Side::Attacker),
    Measure::new(
        "defender_survivors",
        "defender's survivors",
        Shape::Survivors,
    )
    .counting("survivor", "survivors")
    .favours(Side::Defender),
];

const REASONS: [&str; 2] = ["stalemate", "max_rounds"];
pub const STANDS: &str = "stands";
pub const DESTROYED: &str = "destroyed";
pub const TO_THE_FINISH: &str = "fought to the finish";
pub const ROUND_RESULTS: &[&str] = &["attacker", "draw", "defender"];
pub const FIGHT_RESULTS: &[&str] = &["attacker", "draw", "defender", "undecided"];
pub const FIGHT_MEASURES: &[&Measure] = &[
    &RESULT,
    &ROUNDS,
    &REASON,
    &LOSSES[0],
    &LOSSES[1],
    &SURVIVORS[0],
    &SURVIVORS[1],
    &aside("attacker_losses_if_won", "attacker's losses when it wins"),
    &aside("attacker_losses_if_lost", "attacker's losses when it loses"),
    &aside("defender_losses_if_won", "defender's losses when it wins"),
    &aside("defender_losses_if_lost", "defender's losses when it loses"),
];

/// The same, and then [`ENDING`].
pub const WITH_ENDINGS: &[&Measure] = &{
    let mut all = [&ENDING[1]; FIGHT_MEASURES.len() + 2];
    let (usual, endings) = all.split_at_mut(FIGHT_MEASURES.len());
    usual.copy_from_slice(FIGHT_MEASURES);
    endings[0] = &ENDING[0];
    all
};

/// A count that people are shown only if they ask.
pub const fn aside(name: &'static str, label: &'static str) -> Measure {
    Measure::new(name, label, Shape::Count).aside()
}

const fn ending(name: &'static str, label: &'static str) -> Measure {
    let measure = Measure::new(name, label, Shape::Names);
    measure.of(&[STANDS, DESTROYED]).or_conditions()
}

/// A winner's place among [`ROUND_RESULTS`].
#[inline]
pub fn result_place(winner: Option<Side>) -> usize {
    winner.map_or(1, |side| [0, 2][side])
}

/// `result`, `rounds` and `undecided_because`. `results` names the attacker's win, a draw, the
/// defender's win, and no decision.
pub fn read_endings(tally: &Tally, results: &[&'static str]) -> Vec<Distribution> {
    let (mut endings, mut rounds) = (Histogram::default(), Histogram::default());
    let mut weights = [0.0; 4];
    for (ending, round, weight) in tally.lengths() {
        weights[ending.place()] += weight;
        endings.add(ending as i32, weight);
        if ending.is_decided() {
            rounds.add(round.into(), weight);
        }
    }
    let reasons = [
        (REASONS[0], Ending::Stalemate),
        (REASONS[1], Ending::OutOfRounds),
    ]
    .map(|(name, reason)| (name, move |ending| ending == reason as i32));
    vec![
        Distribution::named(results, &weights, tally.exact),
        rounds
            .finish(tally.exact)
            .fading_until(tally.fades_until.map(i32::from)),
        endings.finish(tally.exact).events(reasons),
    ]
}

/// [`ENDING`], where these conditions make a side quit.
pub fn read_causes(tally: &Tally, conditions: &[String]) -> [Distribution; 2] {
    let mut names = vec![STANDS, DESTROYED];
    names.extend(conditions.iter().map(String::as_str));
    Side::both(|side| {
        // A table may have a condition of its own that is called Destroyed.
        let mut weights = vec![0.0; names.len()];
        for (cause, weight) in tally.others[side as usize].iter() {
            let first = names.iter().position(|name| *name == names[cause as usize]);
            weights[first.unwrap_or_default()] += weight;
        }
        let outcomes = names.iter().map(|&name| Outcome::from(name));
        Distribution::of(outcomes.zip(weights), tally.exact)
    })
}

/// [`FIGHT_MEASURES`], for sides that began with so many units or SP.
pub fn read_fight(tally: &Tally, start: [usize; 2]) -> Vec<Distribution> {
    let losses = Side::both(|side| tally.marginal(side));
    let survivors = Side::both(|side| losses[side].map(|lost| start[side] as i32 - lost));
    let mut measures = read_endings(tally, FIGHT_RESULTS);
    measures.extend(losses);
    measures.extend(survivors);
    let won =
        [Ending::AttackerWins, Ending::DefenderWins].map(|win| &tally.by_ending[win as usize]);
    for side in Side::BOTH {
        measures.extend([side, side.enemy()].map(|winner| won[winner].marginal(side, tally.exact)));
    }
    measures
}
