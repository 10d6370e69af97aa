//! Counts how often each set of numbers comes up.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::lanes::{LANES, Lanes, vectors};
use crate::odds::Marginal;

/// Neighbouring lanes count into separate copies of a small table, so that two battles with the
/// same result do not wait on each other.
const COPIES: usize = 4;
const COPIES_OF_TWOS: usize = 2;
const SMALL: usize = 1024;
const LARGE: usize = 1 << 21;
/// The most slots that are counted in twos. Any more would not stay in the nearest cache.
const MOST_IN_TWOS: usize = 64;
/// A slot is worth clearing and reading for so many battles.
const BATTLES_A_SLOT: u64 = 16;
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
    sparse: FxHashMap<[u16; N], u32>,
    /// A slot for every two results, so that one increment counts two battles. It may be empty.
    twos: Vec<u32>,
    /// Where each lane is about to be counted.
    places: Lanes<u16>,
}

impl<const N: usize> Counter<N> {
    /// `battles` is about how many there will be.
    pub fn new(most: [usize; N], battles: u64) -> Self {
        let sizes = most.map(|most| most + 1);
        let slots = sizes.into_iter().fold(1, usize::saturating_mul);
        let copies = if slots <= SMALL { COPIES } else { 1 };
        let pays = |slots: usize| slots as u64 * BATTLES_A_SLOT <= battles;
        let twos = slots.min(SMALL).pow(2) * COPIES_OF_TWOS;
        let is_dense =
            slots <= MOST_BY_VECTOR || slots <= LARGE && slots as u64 / BATTLES_A_SLOT <= battles;
        Self {
            sizes,
            slots,
            copies,
            dense: vec![0; if is_dense { slots * copies } else { 0 }],
            sparse: FxHashMap::default(),
            twos: vec![
                0;
                if slots <= MOST_IN_TWOS && pays(twos) {
                    twos
                } else {
                    0
                }
            ],
            places: Lanes::default(),
        }
    }

    /// Counts the results in some lanes, which may be all of them.
    pub fn add(&mut self, level: Level, results: Results<N>, lanes: &[u8]) {
        if self.slots > MOST_BY_VECTOR {
            return self.add_singly(results, lanes);
        }
        if lanes.len() == LANES && !self.twos.is_empty() {
            dispatch!(level, simd => self.place_twos(simd, results));
            return increment(&mut self.twos, &self.places[..LANES / 2]);
        }
        dispatch!(level, simd => self.place(simd, results));
        if lanes.len() == LANES {
            return increment(&mut self.dense, &self.places[..]);
        }
        let (counts, (fours, rest)) = (&mut self.dense[..], lanes.as_chunks::<4>());
        let mut count = |&lane: &u8| counts[usize::from(self.places[usize::from(lane)])] += 1;
        fours
            .iter()
            .for_each(|four| four.iter().for_each(&mut count));
        rest.iter().for_each(count);
    }

    fn add_singly(&mut self, results: Results<N>, lanes: &[u8]) {
        for &lane in lanes {
            let result = results.map(|numbers| numbers[usize::from(lane)]);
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
    fn place<S: Simd>(&mut self, simd: S, results: Results<N>) {
        let (sizes, copies) = (self.sizes, self.copies as u16);
        let copy = S::u16s::from_fn(simd, |lane| lane as u16) & (copies - 1);
        for at in vectors(simd) {
            let (low, high) = slots(simd, sizes, results, at);
            self.places
                .set_halves(simd, at, (low * copies + copy, high * copies + copy));
        }
    }

    #[inline(always)]
    fn place_twos<S: Simd>(&mut self, simd: S, results: Results<N>) {
        let (sizes, all, copies) = (self.sizes, self.slots as u16, COPIES_OF_TWOS as u16);
        let copy = S::u16s::from_fn(simd, |lane| lane as u16 % copies);
        for (at, places) in self
            .places
            .chunks_exact_mut(S::u16s::LEN)
            .take(vectors(simd).len())
            .enumerate()
        {
            let (low, high) = slots(simd, sizes, results, at);
            ((low * all + high) * copies + copy).store_slice(places);
        }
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

/// The slots of the results in the lanes that a vector of bytes covers.
#[inline(always)]
fn slots<S: Simd, const N: usize>(
    simd: S,
    sizes: [usize; N],
    results: Results<N>,
    at: usize,
) -> (S::u16s, S::u16s) {
    let (mut low, mut high) = results[0].halves(simd, at);
    for place in 1..N {
        let (numbers, size) = (results[place].halves(simd, at), sizes[place] as u16);
        (low, high) = (low * size + numbers.0, high * size + numbers.1);
    }
    (low, high)
}

/// Counts one number, which may be far from 0.
pub enum NumberCounter {
    Narrow {
        least: i32,
        counter: Box<Counter<1>>,
    },
    Wide(FxHashMap<i32, u32>),
}

impl NumberCounter {
    pub fn new(range: RangeInclusive<i32>, battles: u64) -> Self {
        let (least, most) = range.into_inner();
        match most.abs_diff(least) as usize {
            span @ ..MOST_BY_VECTOR => Self::Narrow {
                least,
                counter: Box::new(Counter::new([span], battles)),
            },
            _ => Self::Wide(FxHashMap::default()),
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
    use crate::engine::simulate::lanes::EVERY_LANE;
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
                let mut counter = Counter::new(most, battles);
                counter.add(Level::new(), pairs.each_ref(), &EVERY_LANE);
                counter.add(Level::new(), pairs.each_ref(), &EVERY_LANE[..99]);
                assert_eq!(counter.finish().collect::<Joint>(), expected, "{most:?}");
            }
        }
    }
}
