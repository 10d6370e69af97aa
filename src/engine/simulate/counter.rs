//! Counts how often each pair of numbers comes up.

use std::collections::HashMap;

use fearless_simd::{Level, dispatch};

use super::Pairs;
use super::lanes::{LANES, Lanes};
use crate::odds::Joint;

/// Neighbouring lanes count into separate copies of a small table, so that two battles with the
/// same result do not wait on each other.
const COPIES: u32 = 4;
const SMALL: usize = 1024;
const LARGE: usize = 1 << 21;

pub enum Counter {
    /// A slot for every pair.
    Dense {
        width: u32,
        copies: u32,
        counts: Vec<u32>,
    },
    Sparse(HashMap<[u16; 2], u32>),
}

impl Counter {
    pub fn new(most: [usize; 2]) -> Self {
        let [height, width] = most.map(|most| most + 1);
        if height.saturating_mul(width) > LARGE {
            return Self::Sparse(HashMap::new());
        }
        let copies = if height * width <= SMALL { COPIES } else { 1 };
        let counts = vec![0; height * width * copies as usize];
        Self::Dense {
            width: width as u32,
            copies,
            counts,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, pair: [u16; 2], lane: usize) {
        match self {
            Self::Dense {
                width,
                copies,
                counts,
            } => {
                counts[slot(pair, *width, *copies, lane) as usize] += 1;
            }
            Self::Sparse(counts) => count_sparsely(counts, pair),
        }
    }

    /// Counts the first `lanes` of a kernel's results.
    pub fn add_lanes(&mut self, level: Level, [firsts, seconds]: &Pairs, lanes: usize) {
        let (
            &mut Self::Dense {
                width,
                copies,
                ref mut counts,
            },
            LANES,
        ) = (&mut *self, lanes)
        else {
            return (0..lanes).for_each(|lane| self.add([firsts[lane], seconds[lane]], lane));
        };
        dispatch!(level, _ => {
            let mut slots = Lanes::default();
            for lane in 0..LANES {
                slots[lane] = slot([firsts[lane], seconds[lane]], width, copies, lane);
            }
            increment(counts, &slots);
        });
    }

    pub fn finish(self) -> Joint {
        match self {
            Self::Dense {
                width,
                copies,
                counts,
            } => {
                let totals = counts
                    .chunks(copies as usize)
                    .map(|copies| copies.iter().sum::<u32>());
                let pair = |slot: u32| [(slot / width) as u16, (slot % width) as u16];
                let seen = (0..).zip(totals).filter(|&(_, total)| total > 0);
                seen.map(|(slot, total)| (pair(slot), total.into()))
                    .collect()
            }
            Self::Sparse(counts) => counts
                .into_iter()
                .map(|(pair, n)| (pair, n.into()))
                .collect(),
        }
    }
}

#[inline(always)]
fn slot([first, second]: [u16; 2], width: u32, copies: u32, lane: usize) -> u32 {
    (u32::from(first) * width + u32::from(second)) * copies + (lane as u32 & (copies - 1))
}

#[inline(never)]
fn count_sparsely(counts: &mut HashMap<[u16; 2], u32>, pair: [u16; 2]) {
    *counts.entry(pair).or_default() += 1;
}

/// Kept apart from the vector code, which would otherwise pick each index out of a register.
#[inline(never)]
fn increment(counts: &mut [u32], slots: &Lanes<u32>) {
    for slots in slots.as_chunks::<8>().0 {
        for &slot in slots {
            counts[slot as usize] += 1;
        }
    }
}
