//! Cancel-and-sum as grids and reports take it.

use super::fight::Fight;
use super::round::Round;
use super::scoring::Scoring;
use super::tell;
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::fight_measures::read_fight;
use crate::mechanics::{Cup, Rules, Story};
use crate::odds::{Distribution, Tally};

/// One round, and how its sums are read.
#[derive(Debug)]
pub struct Exchange {
    pub round: Round,
    pub scoring: Scoring,
}

impl dyn Rules {
    /// How scores become rows, in one round that reads a results table.
    pub fn scoring(&self) -> Option<&Scoring> {
        self.of_type::<Exchange>().map(|exchange| &exchange.scoring)
    }
}

impl Rules for Exchange {
    fn matchup(&self) -> &dyn Matchup {
        &self.round
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        self.scoring.read(tally)
    }

    fn tell(&self, cup: &mut Cup) -> Result<Story> {
        tell::round(&self.round, &self.scoring, cup)
    }
}

impl Rules for Fight {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        read_fight(tally, self.strength.map(usize::from))
    }

    fn tell(&self, cup: &mut Cup) -> Result<Story> {
        tell::fight(self, cup)
    }
}
