//! Rolling, cancelling and adding up, the plain way.

use std::sync::Arc;

use crate::dice::{Die, Pool, Side};
use crate::formula::Formula;
use crate::mechanics::{Look, Mark, Shown};

pub const CANCELLED: Mark = Mark::new("cancelled", Look::Struck);
pub const ROLLED: Mark = Mark::new("rolled", Look::Solid);
const COUNTED: Mark = Mark::new("counts", Look::Solid);
pub const ARTILLERY: Mark = Mark::new("artillery", Look::Round);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cancel {
    OneForOne,
    AllMatching,
    None,
}

impl Cancel {
    /// How many of a side's dice of one score are left, when the enemy has so many of it.
    #[inline]
    pub fn left(self, own: usize, enemy: usize) -> usize {
        match self {
            Self::OneForOne => own.saturating_sub(enemy),
            Self::AllMatching if enemy > 0 => 0,
            _ => own,
        }
    }
}

/// A designer's own rule for each side's sum.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Totals {
    pub formula: Formula,
    /// The most that each can come to, with all of the first round's dice or any fewer.
    pub most: [usize; 2],
}

/// The dice of one round.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Round {
    pub pools: [Pool; 2],
    pub artillery: [usize; 2],
    pub cancel: Cancel,
    /// From this score up, one side's dice are never cancelled and cancel nothing. So neither's are.
    pub uncancelled: Option<i8>,
    /// They take the place of cancelling and adding.
    pub totals: Option<Arc<Totals>>,
}

impl Round {
    /// Dice that are only added up.
    pub fn of_fire(pools: [Pool; 2]) -> Self {
        Self {
            pools,
            artillery: [0; 2],
            cancel: Cancel::None,
            uncancelled: None,
            totals: None,
        }
    }

    pub fn cancel_at(&self, score: i8) -> Cancel {
        match self.uncancelled {
            Some(least) if score >= least => Cancel::None,
            _ => self.cancel,
        }
    }

    pub fn dice(&self, side: Side) -> usize {
        self.pools[side].len() + self.artillery[side]
    }

    /// Whether each side rolls dice of any kind.
    pub fn armed(&self) -> [bool; 2] {
        Side::both(|side| self.dice(side) > 0)
    }

    pub fn highest_sums(&self) -> [usize; 2] {
        let of_units = |side: Side| match &self.totals {
            Some(totals) => totals.most[side],
            None => self.pools[side].highest_sum(),
        };
        Side::both(|side| of_units(side) + 6 * self.artillery[side])
    }

    /// How many of a side's dice of one score are not cancelled.
    fn counted(&self, scores: &[Vec<i8>; 2], side: Side, score: i8) -> usize {
        let showing = |side: Side| scores[side].iter().filter(|&&own| own == score).count();
        self.cancel_at(score)
            .left(showing(side), showing(side.enemy()))
    }

    /// Lays out the units' scores, cancelled or not, and then the artillery.
    pub fn lay_out(&self, scores: &[Vec<i8>; 2], guns: &[Vec<u8>; 2]) -> Shown {
        Side::both(|side| {
            let mut line = scores[side].clone();
            line.sort_unstable_by(|a, b| b.cmp(a));
            let mut shown = Vec::new();
            for run in line.chunk_by(|a, b| a == b) {
                let cancelled = run.len() - self.counted(scores, side, run[0]);
                let mark = |at| if at < cancelled { CANCELLED } else { COUNTED };
                shown.extend((0..run.len()).map(|at| (run[0], mark(at))));
            }
            shown.extend(guns[side].iter().map(|&face| (face as i8, ARTILLERY)));
            shown
        })
    }

    /// 6,6,5,3,1 against 6,4,3,2: a 6 and a 3 cancel, leaving 12 against 6.
    pub fn sums(&self, scores: &[Vec<i8>; 2], guns: &[Vec<u8>; 2]) -> [u16; 2] {
        Side::both(|side| {
            let mut sum = guns[side].iter().map(|&face| u16::from(face)).sum();
            for score in 1..=scores[side].iter().copied().max().unwrap_or(0) {
                sum += score as u16 * self.counted(scores, side, score) as u16;
            }
            sum
        })
    }

    /// The sums when one side rolls as high as it can, and the other as low.
    pub fn sums_at_best(&self, lucky: Side) -> [u16; 2] {
        let face = |side, sides| if side == lucky { sides } else { 1 };
        let scores = Side::both(|side| {
            let score = |die: Die| die.score(face(side, die.sides), true);
            self.pools[side].dice().map(score).collect()
        });
        let guns = Side::both(|side| vec![face(side, 6); self.artillery[side]]);
        self.sums(&scores, &guns)
    }
}
