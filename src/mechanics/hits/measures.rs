//! What is read from the tallies of buckets of dice. One round's holds each side's wounds.

use super::clash::Clash;
use super::tell;
use crate::dice::Group;
use crate::dice::Side::{self, Attacker, Defender};
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::fight_measures::{RESULT, ROUND_RESULTS, read_fight, result_place};
use crate::mechanics::forces::LOSSES;
use crate::mechanics::{Measure, Roller, Rules, Shape, Story};
use crate::odds::{Distribution, Histogram, Tally};

pub const MEASURES: &[&Measure] = &[
    &RESULT,
    &Measure::new("attacker_suffers", "attacker's damage taken", Shape::Count)
        .counting("damage", "damage")
        .favours(Defender),
    &Measure::new("defender_suffers", "defender's damage taken", Shape::Count)
        .counting("damage", "damage")
        .favours(Attacker),
    &LOSSES[0],
    &LOSSES[1],
    &Measure::new("net_losses", "attacker's lead in units removed", Shape::Net).favours(Attacker),
    &Measure::new("total_losses", "units lost by both sides", Shape::Count),
];

/// [`MEASURES`], given what a tally's numbers come to in damage, and that in losses.
pub fn read_round(
    tally: &Tally,
    damage: impl Fn([u16; 2]) -> [u16; 2],
    losses: impl Fn([u16; 2]) -> [u16; 2],
) -> Vec<Distribution> {
    let (mut results, mut numbers) = ([0.0; 3], <[Histogram; 6]>::default());
    for (counted, weight) in tally.sides.iter() {
        let damage = damage(counted);
        results[result_place(Side::higher(damage).map(Side::enemy))] += weight;
        let [on_attacker, on_defender] = damage.map(i32::from);
        let [attackers, defenders] = losses(damage).map(i32::from);
        let outcomes = [
            on_attacker,
            on_defender,
            attackers,
            defenders,
            defenders - attackers,
            defenders + attackers,
        ];
        for (histogram, outcome) in numbers.iter_mut().zip(outcomes) {
            histogram.add(outcome, weight);
        }
    }
    let mut measures = vec![Distribution::named(ROUND_RESULTS, &results, tally.exact)];
    measures.extend(numbers.map(|histogram| histogram.finish(tally.exact)));
    measures
}

impl Rules for Clash {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        if self.max_rounds.is_some() {
            return read_fight(tally, self.sides.each_ref().map(|side| side.units.len()));
        }
        let damage = |wounds: [u16; 2]| Side::both(|side| self.damage(side, wounds[side].into()));
        read_round(tally, damage, |damage| self.losses(damage))
    }

    fn order_of_loss(&self, side: Side) -> Option<Vec<Group>> {
        self.max_rounds
            .map(|_| self.sides[side].units.in_order(self.best_first))
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::clash(self, roller)
    }
}
