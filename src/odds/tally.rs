//! What an engine hands back.

use super::{Distribution, Histogram};
use crate::dice::Side;

/// Stands for a chance that is too small for an `f64` and yet is not zero, so that the outcome
/// stays listed as possible.
pub const VANISHING: f64 = f64::MIN_POSITIVE;

/// The chance of two independent things, which is zero only if one of them is impossible.
pub fn product(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 {
        (a * b).max(VANISHING)
    } else {
        0.0
    }
}

/// The joint distribution of two small numbers: only the pairs that occur, in order. A weight is
/// a chance or a count of battles, which an `f64` holds exactly up to the limit on trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Joint(Vec<([u16; 2], f64)>);

impl Joint {
    pub fn iter(&self) -> impl Iterator<Item = ([u16; 2], f64)> {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(|entry| entry.1).sum()
    }
}

impl FromIterator<([u16; 2], f64)> for Joint {
    fn from_iter<I: IntoIterator<Item = ([u16; 2], f64)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().filter(|entry| entry.1 > 0.0).collect();
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        entries.shrink_to_fit();
        Self(entries)
    }
}

/// Everything that the dice of one matchup did. Both engines give the same kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// The two sides' defeats or sums in one round, or their losses in a fight.
    pub sides: Joint,
    /// How fights ended, and in which round. Empty for one round.
    pub endings: Joint,
    /// Whether the weights are chances rather than counts.
    pub exact: bool,
}

impl Tally {
    pub fn of_round(sides: Joint, exact: bool) -> Self {
        Self {
            sides,
            endings: Joint::default(),
            exact,
        }
    }

    /// The battles really rolled: a fight that is stalled from the start rolls nothing.
    pub fn battles(&self) -> u64 {
        let unrolled = self.endings.iter().filter(|([_, round], _)| *round == 0);
        let rolled = self.sides.total() - unrolled.map(|entry| entry.1).sum::<f64>();
        if self.exact { 0 } else { rolled as u64 }
    }

    /// One side's number by itself.
    pub fn marginal(&self, side: Side) -> Distribution {
        let mut numbers = Histogram::default();
        self.sides
            .iter()
            .for_each(|(pair, weight)| numbers.add(pair[side].into(), weight));
        numbers.finish(self.exact)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + (self.sides.len() + self.endings.len()) * size_of::<([u16; 2], f64)>()
    }
}
