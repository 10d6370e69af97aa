//! Reproducible streams of random bits.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::dice::Pool;

/// A hash of the seed and a matchup's dice, which is the same on every machine.
#[derive(Clone, Copy)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64, dice: &[Pool]) -> Self {
        let mut stream = Self(seed);
        for pool in dice {
            stream = stream.branch(pool.len() as u64);
            for score in pool.dice().flat_map(|die| die.scores(false)) {
                stream = stream.branch(score as u64);
            }
        }
        stream
    }

    /// Another stream for each number.
    pub fn branch(self, number: u64) -> Self {
        Self(SplitMix64::seed_from_u64(self.0).next_u64() ^ number)
    }

    /// The generator of one batch of battles.
    pub fn rng(self, batch: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.branch(batch).0)
    }
}
