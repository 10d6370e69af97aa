//! What a mechanic makes of one cell of settings.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::step::Pair;
use super::{Measure, Roller, Scoring, Story};
use crate::dice::{Group, Side};
use crate::engine::Matchup;
use crate::error::Result;
use crate::odds::{Distribution, Tally};

/// What is rolled, and how it is read.
pub trait Rules: Any + Debug + Send + Sync {
    /// All that the engines see. Cells with equal matchups share one tally.
    fn matchup(&self) -> &dyn Matchup;

    /// Each of its game's measures, in order.
    fn read(&self, tally: &Tally) -> Vec<Distribution>;

    /// One battle by the plain rules, to which the tests hold both engines.
    fn tell(&self, roller: &mut Roller) -> Result<Story>;

    /// How scores become rows, in one round that reads a results table.
    fn scoring(&self) -> Option<&Scoring> {
        None
    }

    /// The conditions that make a side quit a fight, in the order in which a tally numbers them.
    fn quit_on(&self) -> &[String] {
        &[]
    }

    /// Why each side quits, numbered likewise, where a single round's pair of numbers can make it.
    fn causes_in(&self, _pair: [u16; 2]) -> Option<[u16; 2]> {
        None
    }

    /// A side's units in a fight, in the order in which they are lost, if that is fixed.
    fn order_of_loss(&self, _side: Side) -> Option<Vec<Group>> {
        None
    }

    /// The same as places among a side's kinds of named unit, if their dice alone do not tell.
    fn kinds_lost(&self, _side: Side) -> Option<Vec<usize>> {
        None
    }

    /// In a fight between two units of a mechanic whose units fight in turn: the two, for a battle.
    fn pair(&self) -> Option<&dyn Pair> {
        None
    }

    /// Refuses measures that need a part of the rules which has not been given.
    fn check_can_measure(&self, _wanted: &[&Measure]) -> Result<()> {
        Ok(())
    }

    /// Whether people are shown a measure without asking for it.
    fn is_worth_showing(&self, measure: &Measure) -> bool {
        !measure.is_aside
    }
}

pub type Reading = Arc<dyn Rules>;
