//! Counts how often each set of numbers comes up.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch};

use super::lanes::{EVERY_LANE, LANES, Lanes};
use crate::odds::Marginal;

/// Neighbouring lanes count into separate copies of a small table, so that two battles with the
/// same result do not wait on each other.
const COPIES: usize = 4;
const COPIES_OF_TWOS: usize = 2;
const SMALL: usize = 1024;
const LARGE: usize = 1 << 21;
/// Vectors work out slots in sixteen bits.
const MOST_BY_VECTOR: usize = u16::MAX as usize;

/// `N` numbers for each lane.
type Results<'a, const N: usize> = [&'a Lanes<u16>; N];

pub struct Counter<const N: usize> {
    /// How many values each number has.
    sizes: [usize; N],
    slots: usize,
    copies: usize,
    /// A slot for every result, or none if that would be too many.
    dense: Vec<u32>,
    sparse: HashMap<[u16; N], u32>,
    /// A slot for every two results, so that one increment counts two battles. It may be empty.
    twos: Vec<u32>,
}

impl<const N: usize> Counter<N> {
    pub fn new(most: [usize; N]) -> Self {
        let sizes = most.map(|most| most + 1);
        let slots = sizes.into_iter().fold(1, usize::saturating_mul);
        let copies = if slots <= SMALL { COPIES } else { 1 };
        Self {
            sizes,
            slots,
            copies,
            dense: vec![0; if slots > LARGE { 0 } else { slots * copies }],
            sparse: HashMap::new(),
            twos: Vec::new(),
        }
    }

    /// Counts in twos, if that table fits the nearest cache and there are battles enough to pay
    /// for reading it.
    pub fn expecting(mut self, battles: u64) -> Self {
        const MOST_SLOTS: usize = 64;
        const BATTLES_A_SLOT: u64 = 16;
        if self.slots <= MOST_SLOTS {
            let twos = self.slots * self.slots * COPIES_OF_TWOS;
            if twos as u64 * BATTLES_A_SLOT <= battles {
                self.twos = vec![0; twos];
            }
        }
        self
    }

    /// Counts the results in some lanes, which may be all of them.
    #[inline]
    pub fn add(&mut self, level: Level, results: Results<N>, lanes: &[u8]) {
        match lanes.len() {
            LANES => self.add_all(level, results),
            _ => self.add_some(level, results, lanes),
        }
    }

    /// Counts the result in every lane.
    pub fn add_all(&mut self, level: Level, results: Results<N>) {
        if self.slots > MOST_BY_VECTOR {
            return self.add_some(level, results, &EVERY_LANE);
        }
        dispatch!(level, _ => if self.twos.is_empty() {
            let slots = self.copies_for(results);
            increment(&mut self.dense, &slots[..]);
        } else {
            let mut slots = [0; LANES / 2];
            for (lane, slot) in slots.iter_mut().enumerate() {
                let other = self.slot(results, lane + LANES / 2);
                let both = self.slot(results, lane) * self.slots as u16 + other;
                *slot = both * COPIES_OF_TWOS as u16 + (lane % COPIES_OF_TWOS) as u16;
            }
            increment(&mut self.twos, &slots);
        });
    }

    /// Counts the results in some lanes.
    pub fn add_some(&mut self, level: Level, results: Results<N>, lanes: &[u8]) {
        let lanes = lanes.iter().map(|&lane| usize::from(lane));
        if self.slots <= MOST_BY_VECTOR {
            let slots = dispatch!(level, _ => self.copies_for(results));
            let counts = &mut self.dense[..];
            return lanes.for_each(|lane| counts[usize::from(slots[lane])] += 1);
        }
        for lane in lanes {
            let result = results.map(|numbers| numbers[lane]);
            if self.dense.is_empty() {
                *self.sparse.entry(result).or_default() += 1;
            } else {
                let slot = (0..N).fold(0, |slot, at| {
                    slot * self.sizes[at] + usize::from(result[at])
                });
                self.dense[slot] += 1;
            }
        }
    }

    #[inline(always)]
    fn slot(&self, results: Results<N>, lane: usize) -> u16 {
        let mut slot = 0;
        for (numbers, size) in results.into_iter().zip(self.sizes) {
            slot = slot * size as u16 + numbers[lane];
        }
        slot
    }

    /// Where each lane counts in the dense table.
    #[inline(always)]
    fn copies_for(&self, results: Results<N>) -> Lanes<u16> {
        let (copies, mut slots) = (self.copies as u16, Lanes::default());
        for lane in 0..LANES {
            slots[lane] = self.slot(results, lane) * copies + (lane as u16 & (copies - 1));
        }
        slots
    }

    /// Each result that came up, and how often.
    pub fn finish(self) -> impl Iterator<Item = ([u16; N], f64)> {
        let copies = self.dense.chunks(self.copies);
        let mut totals: Vec<u32> = copies.map(|counts| counts.iter().sum()).collect();
        let twos = self.twos.as_chunks::<COPIES_OF_TWOS>().0;
        for (first, row) in twos.chunks(self.slots).enumerate() {
            for (second, counts) in row.iter().enumerate() {
                let count: u32 = counts.iter().sum();
                totals[first] += count;
                totals[second] += count;
            }
        }
        let mut seen: Vec<_> = self.sparse.into_iter().collect();
        for (mut slot, &total) in totals.iter().enumerate().filter(|(_, total)| **total > 0) {
            let mut result = [0; N];
            for (number, size) in result.iter_mut().zip(self.sizes).rev() {
                (slot, *number) = (slot / size, (slot % size) as u16);
            }
            seen.push((result, total));
        }
        seen.into_iter()
            .map(|(result, total)| (result, total.into()))
    }
}

/// Counts one number, which may be far from 0.
pub enum NumberCounter {
    Narrow { least: i32, counter: Counter<1> },
    Wide(HashMap<i32, u32>),
}

impl NumberCounter {
    pub fn new(range: RangeInclusive<i32>, battles: u64) -> Self {
        let (least, most) = range.into_inner();
        match most.abs_diff(least) as usize {
            span @ ..MOST_BY_VECTOR => Self::Narrow {
                least,
                counter: Counter::new([span]).expecting(battles),
            },
            _ => Self::Wide(HashMap::new()),
        }
    }

    pub fn add(&mut self, level: Level, numbers: &Lanes<i32>, lanes: &[u8]) {
        match self {
            Self::Narrow { least, counter } => {
                let (least, mut above) = (*least, Lanes::default());
                dispatch!(level, _ => for lane in 0..LANES {
                    above[lane] = (numbers[lane] - least) as u16;
                });
                counter.add(level, [&above], lanes);
            }
            Self::Wide(counts) => {
                for &lane in lanes {
                    *counts.entry(numbers[usize::from(lane)]).or_default() += 1;
                }
            }
        }
    }

    pub fn finish(self) -> Marginal {
        match self {
            Self::Narrow { least, counter } => {
                let number = |([above], count): ([u16; 1], f64)| (least + i32::from(above), count);
                counter.finish().map(number).collect()
            }
            Self::Wide(counts) => counts
                .into_iter()
                .map(|(n, count)| (n, count.into()))
                .collect(),
        }
    }
}

/// Kept apart from the vector code, which would otherwise pick each index out of a register.
#[inline(never)]
fn increment(counts: &mut [u32], slots: &[u16]) {
    for slots in slots.as_chunks::<8>().0 {
        for &slot in slots {
            counts[usize::from(slot)] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::odds::Joint;

    #[test]
    fn every_size_of_table_counts_each_battle_once() {
        let sizes = [
            [0, 0],
            [7, 7],
            [8, 7],
            [40, 40],
            [254, 256],
            [255, 255],
            [40_000, 40_000],
        ];
        for most in sizes {
            let pairs = [0, 1].map(|side| {
                let number = |lane: usize| most[side] - lane * (3 + 4 * side) % (most[side] + 1);
                Lanes(std::array::from_fn(|lane| number(lane) as u16))
            });
            let lanes = (0..LANES).chain(0..99);
            let expected: Joint = lanes
                .map(|lane| ([pairs[0][lane], pairs[1][lane]], 1.0))
                .collect();
            for battles in [0, u64::MAX] {
                let mut counter = Counter::new(most).expecting(battles);
                counter.add_all(Level::new(), pairs.each_ref());
                counter.add_some(Level::new(), pairs.each_ref(), &EVERY_LANE[..99]);
                assert_eq!(counter.finish().collect::<Joint>(), expected, "{most:?}");
            }
        }
    }
}
