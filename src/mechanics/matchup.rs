//! The two halves of a cell: what is rolled, and how it is read.

use super::{cancel_sum, edna, ending, scrud};
use crate::dice::Side;
use crate::odds::{Distribution, Tally};

/// All that an engine needs.
#[derive(Clone, Debug)]
pub enum Matchup {
    Scrud(scrud::Round),
    ScrudFight(scrud::Fight),
    CancelSum(cancel_sum::Round),
    CancelSumFight(cancel_sum::Fight),
    Edna(edna::Track),
}

impl Matchup {
    /// Numbers that are equal just when two matchups roll alike. They name its random stream, so
    /// they are spelt out rather than derived.
    pub fn key(&self) -> Vec<i32> {
        let mut key = Vec::with_capacity(16);
        key.push(match self {
            Self::Scrud(_) => 1,
            Self::ScrudFight(_) => 2,
            Self::CancelSum(_) => 3,
            Self::CancelSumFight(_) => 4,
            Self::Edna(_) => 5,
        });
        match self {
            Self::Scrud(round) => round.key(&mut key),
            Self::ScrudFight(fight) => fight.key(&mut key),
            Self::CancelSum(round) => round.key(&mut key),
            Self::CancelSumFight(fight) => fight.key(&mut key),
            Self::Edna(track) => track.key(&mut key),
        }
        key
    }

    /// The most entries that its tally can have.
    pub fn tally_size(&self) -> usize {
        let area = |[across, down]: [usize; 2]| (across + 1) * (down + 1);
        match self {
            Self::Scrud(round) => area(round.most_defeats()),
            Self::ScrudFight(fight) => area(fight.units()) + 4 * fight.max_rounds,
            Self::CancelSum(round) => area(round.highest_sums()),
            Self::CancelSumFight(fight) => {
                area(fight.strength.map(usize::from)) + 4 * fight.max_rounds
            }
            Self::Edna(track) => 16 + track.tests,
        }
    }
}

/// What is applied after the dice are rolled.
#[derive(Clone, Debug)]
pub enum Reading {
    Scrud(scrud::Losses),
    CancelSum(cancel_sum::Scoring),
    /// The units or SP with which each side starts.
    Fight([i32; 2]),
    Rating,
    Endings,
}

impl Reading {
    /// Each of its game's measures, in order.
    pub fn read(&self, tally: &Tally) -> Vec<Distribution> {
        match self {
            Self::Scrud(losses) => losses.read(tally),
            Self::CancelSum(scoring) => scoring.read(tally),
            Self::Fight(start) => ending::read_fight(tally, *start),
            Self::Rating => vec![tally.marginal(Side::Attacker)],
            Self::Endings => ending::read_endings(tally),
        }
    }

    /// How scores become rows, where there is a results table to read.
    pub fn scoring(&self) -> Option<&cancel_sum::Scoring> {
        match self {
            Self::CancelSum(scoring) => Some(scoring),
            _ => None,
        }
    }
}
