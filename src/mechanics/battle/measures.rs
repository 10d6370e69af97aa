//! What a battle measures.

use crate::dice::Side;
use crate::mechanics::fight_measures::{
    FIGHT_RESULTS, REASON, RESULT, ROUNDS, aside, read_endings,
};
use crate::mechanics::{Measure, Shape};
use crate::odds::{Distribution, Marginal, Outcome, Tally};
use crate::words::joined;

/// Points lost are listed one by one, so a dearer army's are not counted.
const MOST_POINTS: f64 = 1e6;

static UNITS_LOST: [Measure; 2] = [
    Measure::new("attacker_units_lost", "attacker's units lost", Shape::Count)
        .counting("unit lost", "units lost")
        .favours(Side::Defender),
    Measure::new("defender_units_lost", "defender's units lost", Shape::Count)
        .counting("unit lost", "units lost")
        .favours(Side::Attacker),
];
pub static POINTS_LOST: [Measure; 2] = [
    aside("attacker_points_lost", "attacker's points lost").favours(Side::Defender),
    aside("defender_points_lost", "defender's points lost").favours(Side::Attacker),
];
/// Outcomes such as `Horse=2`, which sum to 1 for each kind.
pub static LEFT: [Measure; 2] = [
    Measure::new("attacker_left", "attacker's units left", Shape::Events).aside(),
    Measure::new("defender_left", "defender's units left", Shape::Events).aside(),
];

pub const MEASURES: &[&Measure] = &[
    &RESULT,
    &ROUNDS,
    &REASON,
    &UNITS_LOST[0],
    &UNITS_LOST[1],
    &POINTS_LOST[0],
    &POINTS_LOST[1],
    &LEFT[0],
    &LEFT[1],
];

/// A side's units of one kind.
#[derive(Clone, Debug)]
pub struct Troops {
    pub name: String,
    pub count: usize,
    pub cost: Option<f64>,
}

impl Troops {
    /// What an army costs, if each of its kinds has a cost.
    pub fn points(army: &[Self]) -> Option<f64> {
        let points = army.iter().map(|kind| Some(kind.cost? * kind.count as f64));
        let points: Option<f64> = points.sum();
        points.filter(|&points| points <= MOST_POINTS)
    }

    /// What an army has lost, to the nearest point, when it has so many of each kind left.
    pub(super) fn points_lost(army: &[Self], left: &[usize]) -> i32 {
        let lost = |(kind, left): (&Self, &usize)| {
            kind.cost.unwrap_or_default() * (kind.count - left) as f64
        };
        let points: f64 = army.iter().zip(left).map(lost).sum();
        points.round_ties_even() as i32
    }

    /// `3 of 4 Foot, 0 of 2 Horse`.
    pub(super) fn tell_left(army: &[Self], left: &[usize]) -> String {
        let tell = |(kind, left): (&Self, _)| format!("{left} of {} {}", kind.count, kind.name);
        joined(army.iter().zip(left).map(tell), ", ")
    }
}

/// What one side lost, and has left of each kind. It has none of either where that is not known.
#[derive(Default)]
pub struct Toll {
    pub points: Marginal,
    pub left: Vec<Marginal>,
}

/// [`MEASURES`], from a tally whose sides are units lost.
pub fn read(tally: &Tally, armies: &[Vec<Troops>; 2], tolls: [Toll; 2]) -> Vec<Distribution> {
    let odds = |weights: &Marginal| {
        let outcomes = weights.iter().map(|(n, weight)| (Outcome::from(n), weight));
        Distribution::of(outcomes, tally.exact)
    };
    let mut measures = read_endings(tally, FIGHT_RESULTS);
    measures.extend(Side::both(|side| tally.marginal(side)));
    measures.extend(Side::both(|side| odds(&tolls[side].points)));
    measures.extend(Side::both(|side| {
        let kinds = armies[side].iter().zip(&tolls[side].left);
        let kinds = kinds.map(|(kind, left)| (kind.name.as_str(), odds(left)));
        Distribution::by_kind(kinds, tally.exact)
    }));
    measures
}
