//! Reproducible random streams, and fair dice from their bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x32, u64x8};

use super::lanes::{LANES, Lanes, VECTORS};
use crate::dice::{Die, Pool};

/// The dice of one size that are made at a time, for each lane. They stay in the nearest cache.
const STOCK: usize = 48;
/// Fractions that are kept or thrown away together. With more, too many would be lost.
const DRAW: usize = 16;

/// The finaliser of SplitMix64: a one-to-one scramble in which each bit moves all the others.
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

fn absorb(hash: u64, word: u64) -> u64 {
    mix(hash.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ word
}

/// A hash of the seed and a matchup's dice, which is the same on every machine.
#[derive(Clone, Copy)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64, dice: &[Pool]) -> Self {
        let mut hash = seed;
        for pool in dice {
            hash = absorb(hash, pool.len() as u64);
            for score in pool.dice().flat_map(|die| die.scores(false)) {
                hash = absorb(hash, score as u64);
            }
        }
        Self(hash)
    }

    fn seed(self, batch: u64, generator: usize) -> [u64; 3] {
        let own = absorb(absorb(self.0, batch), generator as u64);
        [0, 1, 2].map(|word| mix(absorb(own, word)))
    }
}

/// Where a kernel gets its dice.
pub struct Tray {
    /// The vector instructions to use, which change no result.
    pub level: Level,
    /// Eight SFC64 generators, a word of each at a time.
    generators: [[u64; 8]; 4],
    fractions: Box<Fractions>,
    /// By sides.
    stocks: [Stock; 21],
    /// Each die that was thrown, and its sides, for holding a kernel to the plain rules.
    #[cfg(test)]
    pub thrown: Option<Vec<(u8, Lanes<u8>)>>,
}

#[repr(align(64))]
struct Fractions([u16; STOCK * LANES / 2 + DRAW]);

#[derive(Default)]
struct Stock {
    faces: Vec<Lanes<u8>>,
    /// How many, at the start, have not been thrown yet.
    left: usize,
}

impl Tray {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            generators: Default::default(),
            fractions: Box::new(Fractions([0; _])),
            stocks: Default::default(),
            #[cfg(test)]
            thrown: None,
        }
    }

    /// Turns to the dice of one batch.
    pub fn begin(&mut self, stream: Stream, batch: u64) {
        /// The steps that its author discards after seeding.
        const WARM_UP: usize = 18;
        let seeds: [[u64; 3]; 8] = std::array::from_fn(|generator| stream.seed(batch, generator));
        let [a, b, c] = [0, 1, 2].map(|word| seeds.map(|seed| seed[word]));
        self.generators = [a, b, c, [1; 8]];
        dispatch!(self.level, simd => {
            let mut state = load(simd, &self.generators);
            for _ in 0..WARM_UP {
                next(&mut state);
            }
            self.generators = store(state);
        });
        self.stocks.iter_mut().for_each(|stock| stock.left = 0);
    }

    /// Up to 24 of a die in each lane, with any rerolls.
    #[inline(always)]
    pub fn roll(&mut self, die: &Die, dice: usize) -> &mut [Lanes<u8>] {
        if die.rerolled == 0 {
            return self.throw(die.sides, dice);
        }
        let (level, kept) = (self.level, die.sides - die.rerolled);
        reroll(level, self.throw(die.sides, 2 * dice), kept)
    }

    /// Up to 48 fair dice in each lane. Faces are counted from the best, which is 0.
    pub fn throw(&mut self, sides: u8, dice: usize) -> &mut [Lanes<u8>] {
        let stock = &mut self.stocks[usize::from(sides)];
        if stock.left < dice {
            stock.faces.resize(STOCK, Lanes::default());
            let (cut, faces) = (&CUTS[usize::from(sides)], &mut stock.faces[stock.left..]);
            let wanted = faces.len() * LANES / cut.dice;
            dispatch!(self.level, simd => {
                draw(simd, &mut self.generators, cut, &mut self.fractions, wanted);
                match cut.dice {
                    4 => cut_dice::<_, 2>(simd, &self.fractions, cut, faces),
                    _ => cut_dice::<_, 1>(simd, &self.fractions, cut, faces),
                }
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
}

/// Of each two dice, takes the first if it is among the faces kept, and otherwise the second.
fn reroll(level: Level, faces: &mut [Lanes<u8>], kept: u8) -> &mut [Lanes<u8>] {
    let dice = faces.len() / 2;
    dispatch!(level, simd => for die in 0..dice {
        for at in 0..VECTORS {
            let (first, second) = (faces[2 * die].vector(simd, at), faces[2 * die + 1].vector(simd, at));
            faces[die].set_vector(at, first.simd_lt(kept).select(first, second));
        }
    });
    &mut faces[..dice]
}

/// Chris Doty-Humphrey's SFC64. Its one rotation is by whole bytes, which suits vectors that have
/// no rotate instruction.
#[inline(always)]
fn next<S: Simd>([a, b, c, counter]: &mut [u64x8<S>; 4]) -> u64x8<S> {
    let result = *a + *b + *counter;
    *counter += 1;
    *a = *b ^ (*b >> 11);
    *b = *c + (*c << 3);
    *c = ((*c << 24) | (*c >> 40)) + result;
    result
}

/// Draws so many fractions, none of which would favour a face.
#[inline(always)]
fn draw<S: Simd>(
    simd: S,
    generators: &mut [[u64; 8]; 4],
    cut: &Cut,
    into: &mut Fractions,
    wanted: usize,
) {
    let mut state = load(simd, generators);
    let (hands, biased, mut kept) = (cut.hands, cut.biased, 0);
    let draws = into.0.as_chunks_mut::<DRAW>().0;
    let wanted = (wanted / DRAW).min(draws.len() - 1);
    // A draw with a biased fraction is written over by the next, which costs less than a branch.
    while kept < wanted {
        let fractions: u16x32<S> = next(&mut state).bitcast();
        let (first, second) = fractions.split();
        for half in [first, second] {
            half.store_array(&mut draws[kept]);
            kept += usize::from((half * hands).simd_ge(biased).all_true());
        }
    }
    *generators = store(state);
}

#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c, counter]: &[[u64; 8]; 4]) -> [u64x8<S>; 4] {
    let vector = u64x8::load_array_ref;
    [
        vector(simd, a),
        vector(simd, b),
        vector(simd, c),
        vector(simd, counter),
    ]
}

#[inline(always)]
fn store<S: Simd>([a, b, c, counter]: [u64x8<S>; 4]) -> [[u64; 8]; 4] {
    [a.to_array(), b.to_array(), c.to_array(), counter.to_array()]
}

/// Makes `VECTORS_EACH` vectors of faces from each vector of fractions.
#[inline(always)]
fn cut_dice<S: Simd, const VECTORS_EACH: usize>(
    simd: S,
    from: &Fractions,
    cut: &Cut,
    faces: &mut [Lanes<u8>],
) {
    let vectors = from
        .0
        .as_chunks::<32>()
        .0
        .chunks_exact(VECTORS / VECTORS_EACH);
    for (die, vectors) in faces.iter_mut().zip(vectors) {
        // `black_box` keeps the multipliers in the loop. Hoisted out of it, they are widened to
        // 32 bits, and each multiply-high becomes three instructions.
        let cut = std::hint::black_box(cut);
        for (at, fractions) in vectors.iter().enumerate() {
            let mut fractions = u16x32::load_array_ref(simd, fractions);
            for part in 0..VECTORS_EACH {
                die.set_vector(
                    at * VECTORS_EACH + part,
                    two_dice(simd, &mut fractions, cut),
                );
            }
        }
    }
}

/// Takes two dice from each 16-bit fraction. The whole part of the fraction times the pairs of
/// faces is one such pair, and what is left is the fraction for the next.
#[inline(always)]
fn two_dice<S: Simd>(simd: S, fractions: &mut u16x32<S>, cut: &Cut) -> u8x64<S> {
    let first = multiply_high(simd, *fractions, cut.sides);
    let both = multiply_high(simd, *fractions, cut.pairs);
    *fractions *= u16x32::load_array(simd, cut.pairs);
    // This takes the first die's part out of the pair, and puts that die in the upper byte.
    (both + first * u16x32::load_array(simd, cut.spread)).bitcast()
}

#[inline(always)]
fn multiply_high<S: Simd>(simd: S, a: u16x32<S>, b: [u16; 32]) -> u16x32<S> {
    let mut a = a.to_array();
    for (a, b) in a.iter_mut().zip(b) {
        *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
    }
    u16x32::load_array(simd, a)
}

/// How dice of one size are cut from 16 bits.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cut {
    sides: [u16; 32],
    pairs: [u16; 32],
    /// 256, less the sides.
    spread: [u16; 32],
    dice: usize,
    /// The ways in which they can fall.
    hands: u16,
    /// The leftover below which the dice would be biased (Lemire's method).
    biased: u16,
}

impl Cut {
    const fn new(sides: u16) -> Self {
        // Four dice pay only while few fractions are biased: for d6 it is 736, or 1.1%.
        const FEW: u32 = 1500;
        let dice = if sides < 16 && (1 << 16) % (sides as u32).pow(4) < FEW {
            4
        } else {
            2
        };
        Self {
            sides: [sides; 32],
            pairs: [sides * sides; 32],
            spread: [256 - sides; 32],
            dice: dice as usize,
            hands: sides.pow(dice),
            biased: ((1 << 16) % (sides as u32).pow(dice)) as u16,
        }
    }
}

/// By sides.
static CUTS: [Cut; 21] = {
    let (mut cuts, mut sides) = ([Cut::new(2); 21], 2);
    while sides <= 20 {
        cuts[sides as usize] = Cut::new(sides);
        sides += 1;
    }
    cuts
};

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::{Rng, SeedableRng};
    use rand_sfc::Sfc64;

    use super::*;

    #[test]
    fn every_hand_comes_from_the_same_number_of_accepted_draws() {
        for sides in 2..=20_u8 {
            let cut @ &Cut { dice, biased, .. } = &CUTS[usize::from(sides)];
            let mut draws: HashMap<Vec<u8>, usize> = HashMap::new();
            for first in (0..=u16::MAX).step_by(32) {
                let (faces, left) = dispatch!(Level::new(), simd => {
                    let mut fractions = u16x32::from_fn(simd, |lane| first + lane as u16);
                    let mut faces = Vec::new();
                    for _ in 0..dice / 2 {
                        faces.push(two_dice(simd, &mut fractions, cut).to_array());
                    }
                    (faces, fractions.to_array())
                });
                for lane in (0..32).filter(|&lane| left[lane] >= biased) {
                    let hand = faces
                        .iter()
                        .flat_map(|two| [two[2 * lane], two[2 * lane + 1]]);
                    *draws.entry(hand.collect()).or_default() += 1;
                }
            }
            let hands = usize::from(sides).pow(dice as u32);
            assert_eq!(draws.len(), hands, "d{sides}");
            assert!(
                draws.values().all(|&count| count == (1 << 16) / hands),
                "d{sides}"
            );
        }
    }

    #[test]
    fn a_tray_keeps_just_the_real_generators_draws_that_have_no_biased_fraction() {
        let stream = Stream::new(1991, &[]);
        let generator = |at| {
            let seed = stream.seed(0, at).map(u64::to_le_bytes);
            Sfc64::from_seed(seed.as_flattened().try_into().unwrap())
        };
        let mut real = [[0, 1, 2, 3], [4, 5, 6, 7]].map(|set| set.map(generator));
        let (mut hands, mut thrown_away) = (Vec::new(), 0);
        while hands.len() < STOCK * LANES / 4 {
            let words = real[0].each_mut().map(|generator| generator.next_u64());
            real.reverse();
            let fractions = words
                .iter()
                .flat_map(|word| [0, 16, 32, 48].map(|at| (word >> at) as u16));
            let scaled: Vec<u32> = fractions.map(|bits| u32::from(bits) * 1296).collect();
            match scaled.iter().any(|scaled| scaled % 65_536 < 736) {
                true => thrown_away += 1,
                false => hands.extend(scaled.iter().map(|scaled| scaled >> 16)),
            }
        }
        let mut expected = Vec::new();
        for (hands, places) in hands
            .chunks(32)
            .flat_map(|hands| [(hands, [36, 216]), (hands, [1, 6])])
        {
            expected.extend(
                hands
                    .iter()
                    .flat_map(|hand| places.map(|place| (hand / place % 6) as u8)),
            );
        }
        assert!(thrown_away > 0);

        let mut tray = Tray::new(Level::new());
        tray.begin(stream, 0);
        assert_eq!(
            tray.throw(6, STOCK)
                .iter()
                .flat_map(|die| die.0)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(
            expected[..8],
            [2, 1, 3, 4, 0, 0, 1, 5],
            "a seed's dice have changed"
        );
    }
}
