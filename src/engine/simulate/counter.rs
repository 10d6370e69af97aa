//! Counts how often each pair of numbers comes up.

use super::{LANES, Pairs};
use crate::odds::Joint;

const TILE: usize = 64;
/// Neighbouring lanes count into separate copies of a small table, so that two battles with the
/// same result do not wait on each other.
const COPIES: usize = 4;
const SMALL: usize = 1024;

pub enum Counter {
    /// A slot for every pair, found by a 16-bit index.
    Dense {
        width: u16,
        copies: usize,
        counts: Vec<u32>,
    },
    /// Squares of slots, made as they are needed: large sums stay near their mean.
    Tiled {
        across: usize,
        tiles: Vec<Option<Box<[u32; TILE * TILE]>>>,
    },
}

impl Counter {
    pub fn new(most: [usize; 2]) -> Self {
        let [height, width] = most.map(|most| most + 1);
        if height * width <= usize::from(u16::MAX) {
            let copies = if height * width <= SMALL { COPIES } else { 1 };
            Self::Dense {
                width: width as u16,
                copies,
                counts: vec![0; height * width * copies],
            }
        } else {
            let across = width.div_ceil(TILE);
            Self::Tiled {
                across,
                tiles: vec![None; height.div_ceil(TILE) * across],
            }
        }
    }

    #[inline]
    pub fn add(&mut self, pair: [u16; 2]) {
        let [first, second] = pair.map(usize::from);
        match self {
            Self::Dense {
                width,
                copies,
                counts,
            } => {
                counts[(first * usize::from(*width) + second) * *copies] += 1;
            }
            Self::Tiled { across, tiles } => {
                let tile = &mut tiles[first / TILE * *across + second / TILE];
                let tile = tile.get_or_insert_with(|| Box::new([0; TILE * TILE]));
                tile[first % TILE * TILE + second % TILE] += 1;
            }
        }
    }

    /// Counts the first `lanes` of a kernel's results.
    #[inline(always)]
    pub fn add_lanes(&mut self, [firsts, seconds]: &Pairs, lanes: usize) {
        let (
            Self::Dense {
                width,
                copies,
                counts,
            },
            LANES,
        ) = (&mut *self, lanes)
        else {
            return (0..lanes).for_each(|lane| self.add([firsts[lane], seconds[lane]]));
        };
        let (width, copies) = (*width, *copies as u16);
        let mut slots = [0_u16; LANES];
        for lane in 0..LANES {
            slots[lane] =
                (firsts[lane] * width + seconds[lane]) * copies + (lane as u16 & (copies - 1));
        }
        increment(counts, &slots);
    }

    pub fn finish(self) -> Joint {
        match self {
            Self::Dense {
                width,
                copies,
                counts,
            } => {
                let totals = counts
                    .chunks(copies)
                    .map(|copies| copies.iter().sum::<u32>());
                (0..u16::MAX)
                    .zip(totals)
                    .map(|(at, total)| ([at / width, at % width], total.into()))
                    .collect()
            }
            Self::Tiled { across, tiles } => {
                let made = tiles
                    .iter()
                    .enumerate()
                    .filter_map(|(at, tile)| Some((at, tile.as_ref()?)));
                let slots = made.flat_map(|(at, tile)| {
                    tile.iter().enumerate().map(move |(slot, &count)| {
                        let pair = [
                            at / across * TILE + slot / TILE,
                            at % across * TILE + slot % TILE,
                        ];
                        (pair.map(|number| number as u16), count.into())
                    })
                });
                slots.collect()
            }
        }
    }
}

/// Kept apart from the vector code, which would otherwise pick each index out of a register.
#[inline(never)]
fn increment(counts: &mut [u32], slots: &[u16; LANES]) {
    for slots in slots.as_chunks::<8>().0 {
        for &slot in slots {
            counts[usize::from(slot)] += 1;
        }
    }
}
