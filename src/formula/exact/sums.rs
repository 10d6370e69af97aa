//! A cluster's readings so far, packed into one number so that adding to them all is one addition.

use rustc_hash::FxHashMap;

use super::budget::too_costly;
use super::outcomes::{Outcomes, both};
use crate::error::Result;
use crate::formula::tree::CEILING;

/// Packed readings, and the chance of each.
pub type Chances = Vec<(u64, f64)>;

/// Each reading is a digit, in a base of its own.
pub struct Packing {
    digits: Vec<Digit>,
    size: u64,
}

struct Digit {
    low: i64,
    base: u64,
    unit: u64,
}

impl Packing {
    /// From the least and most of each reading, which lie either side of 0.
    pub fn new(bounds: impl Iterator<Item = (i64, i64)>) -> Result<Self> {
        let (mut digits, mut size) = (Vec::new(), 1_u64);
        for (low, high) in bounds {
            let (base, unit) = (high.abs_diff(low) + 1, size);
            digits.push(Digit { low, base, unit });
            size = size.checked_mul(base).ok_or_else(too_costly)?;
        }
        Ok(Self { digits, size })
    }

    /// Every reading is 0.
    pub fn nothing(&self) -> u64 {
        self.digits
            .iter()
            .map(|digit| digit.low.unsigned_abs() * digit.unit)
            .sum()
    }

    /// What to add, with wrapping, to raise one reading by so much.
    #[inline]
    pub fn gain(&self, reading: usize, amount: i32) -> u64 {
        self.digits[reading].unit.wrapping_mul(amount as u64)
    }

    pub fn unpack(&self, chances: &Chances) -> Outcomes {
        let (mut outcomes, ceiling) = (Outcomes::new(self.digits.len()), i64::from(CEILING));
        let mut values = vec![0; self.digits.len()];
        for &(mut packed, chance) in chances {
            for (place, digit) in self.digits.iter().enumerate() {
                values[place] =
                    (digit.low + (packed % digit.base) as i64).clamp(-ceiling, ceiling) as i32;
                packed /= digit.base;
            }
            outcomes.push(&values, chance);
        }
        outcomes
    }

    #[inline]
    fn is_dense(&self) -> bool {
        self.size <= 1 << 21
    }

    /// Roughly what adding up one chance takes.
    #[inline]
    pub fn nanoseconds(&self) -> f64 {
        if self.is_dense() { 2.0 } else { 20.0 }
    }
}

/// Adds up chances. It is empty again once they are taken.
#[derive(Default)]
pub struct Sums {
    /// In the order first seen, which is the same on every machine.
    seen: Vec<u64>,
    dense: Vec<f64>,
    hashed: FxHashMap<u64, f64>,
}

impl Sums {
    /// Adds what follows from some chances, if something of this `chance` then adds a `gain`.
    #[inline]
    pub fn add(&mut self, packing: &Packing, from: &Chances, gain: u64, chance: f64) {
        let Self {
            seen,
            dense,
            hashed,
        } = self;
        if packing.is_dense() && dense.len() < packing.size as usize {
            dense.resize(packing.size as usize, 0.0);
        }
        let is_dense = packing.is_dense();
        for &(packed, before) in from {
            let packed = packed.wrapping_add(gain);
            let sum = match is_dense {
                true => &mut dense[packed as usize],
                false => hashed.entry(packed).or_default(),
            };
            if *sum == 0.0 {
                seen.push(packed);
            }
            *sum += both(before, chance);
        }
    }

    pub fn take(&mut self, packing: &Packing) -> Chances {
        let mut chances = Vec::with_capacity(self.seen.len());
        for &packed in &self.seen {
            chances.push(match packing.is_dense() {
                true => (packed, std::mem::take(&mut self.dense[packed as usize])),
                false => (packed, self.hashed.remove(&packed).unwrap_or_default()),
            });
        }
        self.seen.clear();
        chances
    }

    #[inline]
    pub fn bytes(&self) -> f64 {
        48.0 * self.seen.len() as f64
    }
}
