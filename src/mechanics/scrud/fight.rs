//! SCRUD fought to the finish, the plain way.

use std::ops::Range;

use super::round::Round;
use crate::dice::{Die, Pool, Side};

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    /// Every unit of both sides, and how dice are paired.
    pub all: Round,
    /// The most units that roll.
    pub frontage: [usize; 2],
    /// The losses at which each side quits.
    pub breaks_at: [usize; 2],
    /// 0 if defeats remove no units.
    pub defeats_per_loss: usize,
    pub carry: bool,
    /// Whether the best unit is the one eliminated.
    pub best_first: bool,
    pub attrition: bool,
    pub max_rounds: usize,
}

/// One side between rounds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Army {
    /// Best first.
    pub units: Vec<Die>,
    /// Defeats short of a loss.
    pub carried: usize,
}

/// A side's dice lined up, highest first: the scores, and the rank of the unit behind each.
#[derive(Clone, Debug, Default)]
pub struct LineUp {
    pub scores: Vec<i8>,
    pub ranks: Vec<u8>,
}

/// The units that some defeats eliminate, and the defeats that are carried to the next round.
#[derive(Default)]
pub struct Toll {
    pub lost: usize,
    pub carried: usize,
}

impl Fight {
    pub fn units(&self) -> [usize; 2] {
        self.all.pools.each_ref().map(Pool::len)
    }

    /// The ranks, among its starting units, that a side rolls after so many losses. Attrition
    /// changes the ranking, so this does not hold under it.
    pub fn rolling(&self, side: Side, lost: usize) -> Range<usize> {
        let first = if self.best_first { lost } else { 0 };
        first..first + (self.all.pools[side].len() - lost).min(self.frontage[side])
    }

    /// The round that is fought after so many losses, without attrition.
    pub fn round_after(&self, lost: [usize; 2]) -> Round {
        let pools = Side::both(|side| self.all.pools[side].ranks(self.rolling(side, lost[side])));
        Round { pools, ..self.all }
    }

    #[inline]
    pub fn toll(&self, defeats: usize) -> Toll {
        match self.defeats_per_loss {
            0 => Toll::default(),
            per_loss => Toll {
                lost: defeats / per_loss,
                carried: if self.carry { defeats % per_loss } else { 0 },
            },
        }
    }

    #[inline]
    pub fn quits(&self, lost: [usize; 2]) -> [bool; 2] {
        [lost[0] >= self.breaks_at[0], lost[1] >= self.breaks_at[1]]
    }

    /// Whether no roll of this round could change anything.
    pub fn is_stalled(&self, round: &Round) -> bool {
        let needed = if self.carry || self.attrition {
            1
        } else {
            self.defeats_per_loss
        };
        Side::BOTH
            .into_iter()
            .all(|side| round.worst_case(side) < needed)
    }

    pub fn is_stalled_between(&self, armies: &[Army; 2]) -> bool {
        self.is_stalled(&self.round_between(armies))
    }

    pub fn start(&self) -> [Army; 2] {
        self.all.pools.each_ref().map(|pool| Army {
            units: pool.dice().collect(),
            carried: 0,
        })
    }

    /// The units of an army that roll.
    #[inline]
    pub fn front<'a>(&self, side: Side, army: &'a Army) -> &'a [Die] {
        &army.units[..army.units.len().min(self.frontage[side])]
    }

    pub fn round_between(&self, armies: &[Army; 2]) -> Round {
        let pool =
            |side: Side| Pool::new(self.front(side, &armies[side]).iter().map(|&die| (die, 1)));
        Round {
            pools: Side::both(pool),
            ..self.all
        }
    }

    pub fn lost(&self, armies: &[Army; 2]) -> [usize; 2] {
        Side::both(|side| self.all.pools[side].len() - armies[side].units.len())
    }

    /// Fights one round, and gives the defeats that each side suffered.
    pub fn clash(&self, armies: &mut [Army; 2], lines: [&LineUp; 2]) -> [usize; 2] {
        let mut defeats = [0; 2];
        for (places, loser) in self.all.contests([&lines[0].scores, &lines[1].scores]) {
            let Some(side) = loser else { continue };
            defeats[side] += 1;
            if self.attrition {
                let unit = &mut armies[side].units[usize::from(lines[side].ranks[places[side]])];
                unit.modifier = if unit.modifier <= WORN_OUT {
                    REMOVED
                } else {
                    unit.modifier - 1
                };
            }
        }
        for side in Side::BOTH.into_iter().filter(|&side| defeats[side] > 0) {
            let Army { units, carried } = &mut armies[side];
            units.retain(|unit| unit.modifier != REMOVED);
            units.sort_by(|a, b| b.cmp(a));
            let Toll {
                lost,
                carried: left_over,
            } = self.toll(*carried + defeats[side]);
            let lost = lost.min(units.len());
            units.drain(if self.best_first {
                0..lost
            } else {
                units.len() - lost..units.len()
            });
            *carried = left_over;
        }
        defeats
    }
}

/// Under attrition, a unit at this modifier or lower is removed by its next defeat.
pub const WORN_OUT: i8 = -2;
const REMOVED: i8 = i8::MIN;

impl Army {
    /// Becomes a copy of another without allocating.
    #[inline]
    pub fn restore(&mut self, other: &Self) {
        self.units.clone_from(&other.units);
        self.carried = other.carried;
    }
}

impl LineUp {
    /// Lines up scores given by rank. Equal scores go best unit first.
    pub fn of(scores: impl IntoIterator<Item = i8>) -> Self {
        let mut line: Vec<(i8, u8)> = scores.into_iter().zip(0..).collect();
        line.sort_by_key(|die| std::cmp::Reverse(die.0));
        let (scores, ranks) = line.into_iter().unzip();
        Self { scores, ranks }
    }
}
