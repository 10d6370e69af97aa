//! What is read from the tallies of SCRUD.

use super::fight::Fight;
use super::round::Clash;
use crate::dice::{Group, Side};
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::fight_measures::{RESULT, ROUND_RESULTS, read_fight, result_place};
use crate::mechanics::forces::LOSSES;
use crate::mechanics::{Measure, Roller, Rules, Shape, Story};
use crate::odds::{Distribution, Histogram, Tally};

static DEFEATS: [Measure; 2] = [
    Measure::new("attacker_defeats", "attacker's defeats", Shape::Count)
        .counting("defeat", "defeats")
        .favours(Side::Defender),
    Measure::new("defender_defeats", "defender's defeats", Shape::Count)
        .counting("defeat", "defeats")
        .favours(Side::Attacker),
];
static NET: Measure = Measure::new(
    "net_defeats",
    "attacker's lead in defeats inflicted",
    Shape::Net,
)
.favours(Side::Attacker);

pub const MEASURES: &[&Measure] = &[
    &RESULT,
    &DEFEATS[0],
    &DEFEATS[1],
    &NET,
    &LOSSES[0],
    &LOSSES[1],
];

impl Rules for Clash {
    fn matchup(&self) -> &dyn Matchup {
        &self.round
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let (mut results, mut net) = ([0.0; 3], Histogram::default());
        for ([attacker, defender], weight) in tally.sides.iter() {
            results[result_place(Side::higher([defender, attacker]))] += weight;
            net.add(i32::from(defender) - i32::from(attacker), weight);
        }
        let defeats = Side::both(|side| tally.marginal(side));
        let losses = Side::both(|side| defeats[side].map(|n| self.losses(side, n as usize) as i32));
        let mut measures = vec![Distribution::named(ROUND_RESULTS, &results, tally.exact)];
        measures.extend(defeats);
        measures.push(net.finish(tally.exact));
        measures.extend(losses);
        measures
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        super::tell::round(self, roller)
    }
}

impl Rules for Fight {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        read_fight(tally, self.units())
    }

    /// Attrition turns one kind of unit into another.
    fn order_of_loss(&self, side: Side) -> Option<Vec<Group>> {
        (!self.attrition).then(|| self.all.pools[side].in_order(self.best_first))
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        super::tell::fight(self, roller)
    }
}
