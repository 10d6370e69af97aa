//! The chance of each set of values that some numbers can have together.

use rustc_hash::FxHashMap;

use crate::formula::graph::Bounds;
use crate::odds::VANISHING;

/// The chance of two things that can each happen, which is never rounded to 0.
#[inline(always)]
pub fn both(a: f64, b: f64) -> f64 {
    let chance = a * b;
    if chance > VANISHING {
        chance
    } else {
        VANISHING
    }
}

/// Only what can happen is listed, and nothing twice.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    width: usize,
    values: Vec<i32>,
    chances: Vec<f64>,
}

impl Outcomes {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    /// Of no numbers at all.
    pub(super) fn certain() -> Self {
        Self {
            chances: vec![1.0],
            ..Self::default()
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[i32], f64)> {
        (0..self.len()).map(|row| self.row(row))
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> (&[i32], f64) {
        (
            &self.values[row * self.width..][..self.width],
            self.chances[row],
        )
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.chances.len()
    }

    #[inline]
    pub(super) fn bytes(rows: f64, width: usize) -> f64 {
        rows * (8 + 4 * width) as f64
    }

    #[inline]
    pub(super) fn push(&mut self, values: &[i32], chance: f64) {
        // There are too few to be worth a call to copy them.
        for &value in values {
            self.values.push(value);
        }
        self.chances.push(chance);
    }

    /// These numbers and then some others, which are independent of them.
    pub(super) fn beside(&self, other: &Self) -> Self {
        let rows = self.len() * other.len();
        let mut all = Self::new(self.width + other.width);
        all.values.reserve(rows * all.width);
        all.chances.reserve(rows);
        for (ours, chance) in self.iter() {
            for (theirs, other) in other.iter() {
                all.values.extend_from_slice(ours);
                all.push(theirs, both(chance, other));
            }
        }
        all
    }
}

/// Gathers [`Outcomes`], and adds up the chances of those that are the same.
pub struct Merger {
    pub outcomes: Outcomes,
    bounds: Vec<Bounds>,
    /// For every set of values within the bounds, one more than its row. It is empty if there
    /// would be too many, and then rows are found by hashing.
    slots: Vec<u32>,
    hashed: FxHashMap<Box<[i32]>, u32>,
}

impl Merger {
    /// For at most so many `rows`.
    pub fn new(bounds: Vec<Bounds>, rows: usize) -> Self {
        const MOST_SLOTS: usize = 1 << 24;
        let widths = bounds.iter().map(|bounds| bounds.width());
        let slots = widths.fold(1, usize::saturating_mul);
        let is_dense = slots <= rows.saturating_mul(128).min(MOST_SLOTS);
        Self {
            outcomes: Outcomes::new(bounds.len()),
            bounds,
            slots: vec![0; if is_dense { slots } else { 0 }],
            hashed: FxHashMap::default(),
        }
    }

    /// Roughly what adding a row takes.
    #[inline]
    pub fn nanoseconds(&self) -> f64 {
        let finding = if self.slots.is_empty() {
            150
        } else {
            8 + self.slots.len().ilog2().saturating_sub(16) as usize * 10
        };
        (finding + 3 * self.bounds.len()) as f64
    }

    #[inline]
    pub fn bytes(&self) -> f64 {
        let keys = Outcomes::bytes(self.hashed.len() as f64, self.bounds.len() + 12);
        keys + Outcomes::bytes(self.outcomes.len() as f64, self.bounds.len())
    }

    /// Values out of bounds follow only from a wrong try, and so are dropped.
    #[inline(always)]
    pub fn add(&mut self, values: &[i32], chance: f64) {
        let mut slot = 0_usize;
        for (place, &value) in values.iter().enumerate() {
            let bounds = self.bounds[place];
            if !bounds.holds(value) {
                return;
            }
            slot = slot
                .wrapping_mul(bounds.width())
                .wrapping_add(value.abs_diff(bounds.low) as usize);
        }
        match self.slots.get(slot) {
            Some(&row) if row > 0 => self.outcomes.chances[row as usize - 1] += chance,
            _ => self.add_slowly(slot, values, chance),
        }
    }

    fn add_slowly(&mut self, slot: usize, values: &[i32], chance: f64) {
        let next = self.outcomes.len() as u32 + 1;
        if !self.slots.is_empty() {
            self.slots[slot] = next;
        } else if let Some(&row) = self.hashed.get(values) {
            return self.outcomes.chances[row as usize - 1] += chance;
        } else {
            self.hashed.insert(values.into(), next);
        }
        self.outcomes.push(values, chance);
    }
}
