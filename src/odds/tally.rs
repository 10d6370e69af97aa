//! What an engine hands back.

use std::sync::Arc;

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

/// The weight of each outcome that occurs, in order. A weight is a chance or a count of battles,
/// which an `f64` holds exactly up to the limit on trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights<T>(Arc<[(T, f64)]>);

/// The joint distribution of two small numbers.
pub type Joint = Weights<[u16; 2]>;
/// The distribution of one number.
pub type Marginal = Weights<i32>;
/// Each side's losses, and then the number of the reason for which each quit, or 0.
pub type Causes = Weights<[[u16; 2]; 2]>;

impl<T: Copy + Ord> Weights<T> {
    pub fn iter(&self) -> impl Iterator<Item = (T, f64)> {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(|entry| entry.1).sum()
    }

    fn plus(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }

    /// Apart from `from_iter`, so that the sort is compiled once and not for each iterator.
    fn merged(mut entries: Vec<(T, f64)>) -> Self {
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0.0 };
            same
        });
        Self(entries.into())
    }
}

impl<T: Copy + Ord> FromIterator<(T, f64)> for Weights<T> {
    fn from_iter<I: IntoIterator<Item = (T, f64)>>(entries: I) -> Self {
        Self::merged(entries.into_iter().filter(|entry| entry.1 > 0.0).collect())
    }
}

impl Joint {
    /// The highest number that each side has.
    pub fn highest(&self) -> [u16; 2] {
        let attackers = self.0.last().map_or(0, |(pair, _)| pair[0]);
        let defenders = self.iter().map(|(pair, _)| pair[1]).max();
        [attackers, defenders.unwrap_or(0)]
    }

    /// One side's number by itself.
    pub fn marginal(&self, side: Side, exact: bool) -> Distribution {
        let mut numbers = Histogram::default();
        for (pair, weight) in self.iter() {
            numbers.add(pair[side].into(), weight);
        }
        numbers.finish(exact)
    }
}

/// How a fight ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    DefenderWins,
    AttackerWins,
    Draw,
    /// Nothing can change any more.
    Stalemate,
    OutOfRounds,
}

impl Ending {
    pub const ALL: [Self; 5] = [
        Self::DefenderWins,
        Self::AttackerWins,
        Self::Draw,
        Self::Stalemate,
        Self::OutOfRounds,
    ];

    /// The ending, if a side quits.
    #[inline(always)]
    pub fn of([attacker_quits, defender_quits]: [bool; 2]) -> Option<Self> {
        let endings = [
            None,
            Some(Self::DefenderWins),
            Some(Self::AttackerWins),
            Some(Self::Draw),
        ];
        endings[usize::from(attacker_quits) + 2 * usize::from(defender_quits)]
    }

    /// Its place among a fight's results: the attacker's win, a draw, the defender's win, undecided.
    pub fn place(self) -> usize {
        match self {
            Self::AttackerWins => 0,
            Self::Draw => 1,
            Self::DefenderWins => 2,
            Self::Stalemate | Self::OutOfRounds => 3,
        }
    }

    pub fn is_decided(self) -> bool {
        self < Self::Stalemate
    }
}

/// Everything that the dice of one matchup did. Both engines give the same kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// The two sides' numbers in one round, or their losses in a fight.
    pub sides: Joint,
    /// The same losses, under each [`Ending`].
    pub by_ending: [Joint; Ending::ALL.len()],
    /// Each ending, and the round in which it came.
    pub endings: Joint,
    /// Any more that the matchup counts, each by itself. In a fight, why each side quit.
    pub others: Vec<Marginal>,
    /// Empty unless the fight tells reasons for quitting apart.
    pub causes: Causes,
    /// The last round in which a fight can end, if later rounds are too unlikely to be listed.
    pub fades_until: Option<u16>,
    /// Whether the weights are chances rather than counts.
    pub exact: bool,
}

impl Tally {
    pub fn of_round(sides: Joint, exact: bool) -> Self {
        Self {
            sides,
            exact,
            ..Self::default()
        }
    }

    /// From the weight of each ending with its losses, and with its round.
    pub fn of_fights(
        losses: impl IntoIterator<Item = (Ending, [u16; 2], f64)>,
        lengths: impl IntoIterator<Item = (Ending, usize, f64)>,
        exact: bool,
    ) -> Self {
        let mut by_ending = Ending::ALL.map(|_| Vec::new());
        for (ending, losses, weight) in losses {
            by_ending[ending as usize].push((losses, weight));
        }
        let endings = lengths.into_iter().map(|(ending, round, weight)| {
            // The simulator notices a stalemate late, so all that is kept is whether dice were rolled.
            let round = if ending == Ending::Stalemate {
                round.min(1)
            } else {
                round
            };
            ([ending as u16, round as u16], weight)
        });
        Self {
            sides: by_ending.iter().flatten().copied().collect(),
            by_ending: by_ending.map(Joint::from_iter),
            endings: endings.collect(),
            exact,
            ..Self::default()
        }
    }

    /// The same fights, with the weight of each pair of reasons for which the sides quit.
    pub fn with_causes(mut self, causes: Causes) -> Self {
        let of = |side: Side| {
            let own = causes
                .iter()
                .map(|([_, pair], weight)| (pair[side].into(), weight));
            own.collect()
        };
        self.others = Side::both(of).into();
        self.causes = causes;
        self
    }

    /// The counts of two simulations together.
    pub fn plus(&self, other: &Self) -> Self {
        let mut others = self.others.clone();
        others.resize(others.len().max(other.others.len()), Marginal::default());
        for (sum, more) in others.iter_mut().zip(&other.others) {
            *sum = sum.plus(more);
        }
        Self {
            sides: self.sides.plus(&other.sides),
            by_ending: std::array::from_fn(|at| self.by_ending[at].plus(&other.by_ending[at])),
            endings: self.endings.plus(&other.endings),
            others,
            causes: self.causes.plus(&other.causes),
            fades_until: None,
            exact: false,
        }
    }

    /// Each ending, its round and its weight.
    pub fn lengths(&self) -> impl Iterator<Item = (Ending, u16, f64)> {
        self.endings
            .iter()
            .map(|([at, round], weight)| (Ending::ALL[usize::from(at)], round, weight))
    }

    /// The battles really rolled: a fight that is stalled from the start rolls nothing.
    pub fn battles(&self) -> u64 {
        let is_rolled = !self.exact && self.lengths().all(|(_, round, _)| round > 0);
        if is_rolled {
            self.sides.total() as u64
        } else {
            0
        }
    }

    /// One side's number by itself.
    pub fn marginal(&self, side: Side) -> Distribution {
        self.sides.marginal(side, self.exact)
    }

    pub fn bytes(&self) -> usize {
        let joints = self.by_ending.iter().chain([&self.sides, &self.endings]);
        let entries = joints
            .map(Joint::len)
            .chain([self.causes.len()])
            .chain(self.others.iter().map(Marginal::len));
        size_of::<Self>() + entries.sum::<usize>() * size_of::<(i32, f64)>()
    }
}
