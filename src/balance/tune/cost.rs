//! What the tuner lowers.

use std::iter::Sum;
use std::ops::Add;

use super::measured::NEVER;

/// Figures are whole numbers of this many to 1, so that equal misses are exactly equal and the
/// smaller change wins.
pub const UNIT: f64 = 1e12;

/// A band that is broken by no more than this is met.
const ROUNDING: i64 = (1e-9 * UNIT) as i64;
const IMPOSSIBLE: i64 = (NEVER * UNIT) as i64 + 1;

/// Each field outranks the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    /// The bands that are broken, and how far.
    pub unmet: u16,
    pub broken: u64,
    /// The rows that a target asks for and that cannot come up, and how far targets are missed.
    pub impossible: u16,
    pub missed: u64,
    /// How far thresholds move.
    pub moved: u32,
}

impl Cost {
    pub const ZERO: Self = Self {
        unmet: 0,
        broken: 0,
        impossible: 0,
        missed: 0,
        moved: 0,
    };
    /// The cost of what is not allowed.
    pub const NEVER: Self = Self {
        unmet: u16::MAX,
        ..Self::ZERO
    };

    pub fn is_allowed(self) -> bool {
        self < Self::NEVER
    }

    pub fn of_goals(self) -> Self {
        Self { moved: 0, ..self }
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            unmet: self.unmet.saturating_add(other.unmet),
            broken: self.broken + other.broken,
            impossible: self.impossible + other.impossible,
            missed: self.missed + other.missed,
            moved: self.moved + other.moved,
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::ZERO, Add::add)
    }
}

/// What one threshold adds to a figure, for each value that it can have.
#[derive(Clone, Debug)]
pub struct Term {
    pub stage: usize,
    pub lane: usize,
    pub adds: Vec<i64>,
}

impl Term {
    #[inline]
    pub fn at(&self, threshold: i32) -> i64 {
        self.adds.get(threshold as usize).copied().unwrap_or(0)
    }
}

/// A sum of terms that should lie between bounds. One row of a target is a band of no width.
#[derive(Clone, Debug)]
pub struct Aim {
    pub constant: i64,
    pub terms: Vec<Term>,
    pub low: i64,
    pub high: i64,
    pub is_band: bool,
}

impl Aim {
    /// Its value, given each term's threshold.
    #[inline]
    pub fn value(&self, threshold: impl Fn(&Term) -> i32) -> i64 {
        let terms = self.terms.iter().map(|term| term.at(threshold(term)));
        self.constant + terms.sum::<i64>()
    }

    #[inline]
    pub fn cost(&self, threshold: impl Fn(&Term) -> i32) -> Cost {
        let value = self.value(threshold);
        self.cost_between(value, value)
    }

    /// The least cost of any value from `least` to `most`.
    #[inline]
    pub fn cost_between(&self, least: i64, most: i64) -> Cost {
        let mut cost = Cost::ZERO;
        let (bound, off) = match () {
            () if most < self.low => (self.low, self.low - most),
            () if least > self.high => (self.high, least - self.high),
            () => return cost,
        };
        if self.is_band {
            // By a share of its bound, so that a band about 1% counts like one about 1 SP.
            let share = off as f64 / (bound as f64).abs().max(UNIT / 1000.0);
            cost.broken = (share.min(1000.0) * 1e9) as u64;
            cost.unmet = u16::from(off > ROUNDING);
        } else {
            cost.missed = off as u64;
            cost.impossible = u16::from(most < IMPOSSIBLE && self.low > IMPOSSIBLE);
        }
        cost
    }
}
