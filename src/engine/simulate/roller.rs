//! A stock of dice of each size, for a kernel to throw.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::cut::{CUTS, Fractions, STOCK};
use super::lanes::{Lanes, vectors};
use super::passes::Chance;
use super::shishua::Shishua;
use super::stream::Stream;
use crate::dice::Die;

/// Where a kernel gets its dice.
pub struct VectorRoller {
    /// The vector instructions to use, which change no result.
    pub level: Level,
    /// For dice that are rolled one at a time.
    pub rng: Xoshiro256PlusPlus,
    generator: Shishua<[u64; 4]>,
    fractions: Box<Fractions>,
    /// By sides.
    stocks: [Stock; 21],
    /// Each die that was thrown, and its sides, for holding a kernel to the plain rules.
    #[cfg(test)]
    pub thrown: Option<Vec<(u8, Lanes<u8>)>>,
}

#[derive(Default)]
struct Stock {
    faces: Vec<Lanes<u8>>,
    /// How many, at the start, have not been thrown yet.
    left: usize,
}

impl VectorRoller {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            rng: Stream::new(0, &[]).rng(0),
            generator: Default::default(),
            fractions: Box::default(),
            stocks: Default::default(),
            #[cfg(test)]
            thrown: None,
        }
    }

    /// Turns to the dice of one batch.
    pub fn begin(&mut self, stream: Stream, batch: u64) {
        self.rng = stream.rng(batch);
        self.generator = Shishua::from_rng(&mut self.rng);
        self.stocks.iter_mut().for_each(|stock| stock.left = 0);
    }

    /// Up to 15 of a die in each lane, with any rerolls.
    #[inline(always)]
    pub fn roll(&mut self, die: &Die, dice: usize) -> &mut [Lanes<u8>] {
        if die.rerolled == 0 {
            return self.throw(die.sides, dice);
        }
        let (level, kept) = (self.level, die.sides - die.rerolled);
        reroll(level, self.throw(die.sides, 2 * dice), kept)
    }

    /// Up to 30 fair dice in each lane. Faces are counted from the best, which is 0.
    pub fn throw(&mut self, sides: u8, dice: usize) -> &mut [Lanes<u8>] {
        let stock = &mut self.stocks[usize::from(sides)];
        if stock.left < dice {
            stock.faces.resize(STOCK, Lanes::default());
            let (cut, faces) = (&CUTS[usize::from(sides)], &mut stock.faces[stock.left..]);
            dispatch!(self.level, simd => {
                cut.fill(simd, &mut self.generator, &mut self.fractions, faces);
            });
            stock.left = STOCK;
        }
        stock.left -= dice;
        let faces = &mut stock.faces[stock.left..][..dice];
        #[cfg(test)]
        if let Some(thrown) = &mut self.thrown {
            thrown.extend(faces.iter().map(|&faces| (sides, faces)));
        }
        faces
    }

    /// Rolls so many dice in each lane, and adds to `passed` those that pass with some chance.
    pub fn add_passes(&mut self, dice: &Lanes<u8>, chance: Chance, passed: &mut Lanes<u8>) {
        dispatch!(self.level, simd => chance.roll(simd, &mut self.generator, dice, passed));
    }
}

/// Of each two dice, takes the first if it is among the faces kept, and otherwise the second.
fn reroll(level: Level, faces: &mut [Lanes<u8>], kept: u8) -> &mut [Lanes<u8>] {
    let dice = faces.len() / 2;
    dispatch!(level, simd => for die in 0..dice {
        for at in vectors(simd) {
            let (first, second) = (faces[2 * die].vector(simd, at), faces[2 * die + 1].vector(simd, at));
            faces[die].set_vector(simd, at, first.simd_lt(kept).select(first, second));
        }
    });
    &mut faces[..dice]
}
