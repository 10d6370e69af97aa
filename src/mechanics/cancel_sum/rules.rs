//! Cancel-and-sum as grids and reports take it.

use super::fight::Fight;
use super::round::Round;
use super::tell;
use crate::dice::Side;
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::fight_measures::{self, ENDING, aside, read_causes, read_fight};
use crate::mechanics::step::Pair;
use crate::mechanics::{Measure, Roller, Rules, Scoring, Story};
use crate::odds::{Distribution, Ending, Histogram, Tally};

/// One round, and how its sums are read.
#[derive(Debug)]
pub struct Exchange {
    pub round: Round,
    pub scoring: Scoring,
}

impl Rules for Exchange {
    fn matchup(&self) -> &dyn Matchup {
        &self.round
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        self.scoring.read(tally)
    }

    fn scoring(&self) -> Option<&Scoring> {
        Some(&self.scoring)
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::round(&self.round, &self.scoring, roller)
    }
}

static UNITS_LOST: [Measure; 2] = [
    aside("attacker_units_lost", "attacker's units that quit").favours(Side::Defender),
    aside("defender_units_lost", "defender's units that quit").favours(Side::Attacker),
];

/// Those of any fight, and then its own.
pub const FIGHT_MEASURES: &[&Measure] = &{
    const USUAL: usize = fight_measures::FIGHT_MEASURES.len();
    let mut all = [&UNITS_LOST[0]; USUAL + 4];
    let (usual, own) = all.split_at_mut(USUAL);
    usual.copy_from_slice(fight_measures::FIGHT_MEASURES);
    own.copy_from_slice(&[&UNITS_LOST[0], &UNITS_LOST[1], &ENDING[0], &ENDING[1]]);
    all
};

impl Fight {
    /// A unit that still stands has lost less than its strength, so losses say how many have gone.
    fn units_lost(&self, side: Side, tally: &Tally) -> Distribution {
        let won = [Ending::AttackerWins, Ending::DefenderWins][side];
        let mut lost = Histogram::default();
        for (ending, losses) in Ending::ALL.into_iter().zip(&tally.by_ending) {
            for (losses, weight) in losses.iter() {
                let units = match ending.is_decided() && ending != won {
                    true => self.reserves.units[side].into(),
                    false => losses[side] / u16::from(self.duel.strength[side]),
                };
                lost.add(units.into(), weight);
            }
        }
        lost.finish(tally.exact)
    }
}

impl Rules for Fight {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let mut measures = read_fight(tally, self.whole_strength());
        measures.extend(Side::both(|side| self.units_lost(side, tally)));
        measures.extend(read_causes(tally, &self.duel.quit_on));
        measures
    }

    fn pair(&self) -> Option<&dyn Pair> {
        Some(&self.duel)
    }

    fn quit_on(&self) -> &[String] {
        &self.duel.quit_on
    }

    fn is_worth_showing(&self, measure: &Measure) -> bool {
        !measure.is_aside || self.reserves.units != [1; 2] && UNITS_LOST.contains(measure)
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::fight(self, roller)
    }
}
