//! Reproducible random streams, and fair dice from their bits.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u64x4};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The finaliser of SplitMix64: a one-to-one scramble in which each bit moves all the others.
fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

fn absorb(hash: u64, word: u64) -> u64 {
    mix(hash.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ word
}

/// A hash of the seed and the matchup, which is the same on every machine.
#[derive(Clone, Copy)]
pub struct StreamKey(u64);

impl StreamKey {
    pub fn new(seed: u64, matchup: &[i32]) -> Self {
        Self(
            matchup
                .iter()
                .map(|&number| u64::from(number as u32))
                .fold(seed, absorb),
        )
    }

    pub fn generator(self, batch: u64, lane: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(mix(absorb(absorb(self.0, batch), lane)))
    }
}

/// Where a kernel gets its dice.
pub trait Dice<S: Simd> {
    /// Fills an even number of vectors with fair faces, counted from 0.
    fn fill(&mut self, sides: u8, faces: &mut [u8x32<S>]);
}

/// Eight xoshiro256++ generators, whatever the width of the machine's vectors. Two sets of four
/// take turns, so that neither waits on its own last step.
pub struct Stream<S: Simd> {
    simd: S,
    states: [[u64x4<S>; 4]; 2],
}

impl<S: Simd> Stream<S> {
    #[inline(always)]
    pub fn new(simd: S, key: StreamKey, batch: u64) -> Self {
        let mut states = [[u64x4::splat(simd, 0); 4]; 2];
        for lane in 0..8 {
            let bytes = key.generator(batch, lane as u64).state();
            for (word, bytes) in states[lane / 4].iter_mut().zip(bytes.as_chunks().0) {
                word[lane % 4] = u64::from_le_bytes(*bytes);
            }
        }
        Self { simd, states }
    }
}

#[inline(always)]
fn rotate<S: Simd>(word: u64x4<S>, bits: u32) -> u64x4<S> {
    (word << bits) | (word >> (64 - bits))
}

#[inline(always)]
fn next<S: Simd>([a, b, c, d]: &mut [u64x4<S>; 4]) -> u64x4<S> {
    let (result, shifted) = (rotate(*a + *d, 23) + *a, *b << 17);
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = rotate(*d, 45);
    result
}

/// Takes two dice from each 16-bit fraction: a die is the whole part of the fraction times the
/// sides, and what is left is the fraction for the next.
#[inline(always)]
fn two_dice<S: Simd>(simd: S, fractions: &mut u16x16<S>, cut: &Cut) -> u8x32<S> {
    let sides = u16x16::load_array(simd, cut.sides);
    let first = multiply_high(simd, *fractions, cut.sides);
    *fractions *= sides;
    let second = multiply_high(simd, *fractions, cut.raised) & u16x16::load_array(simd, cut.upper);
    *fractions *= sides;
    (first | second).bitcast()
}

#[inline(always)]
fn multiply_high<S: Simd>(simd: S, a: u16x16<S>, b: [u16; 16]) -> u16x16<S> {
    let mut a = a.to_array();
    for (a, b) in a.iter_mut().zip(b) {
        *a = ((u32::from(*a) * u32::from(b)) >> 16) as u16;
    }
    u16x16::load_array(simd, a)
}

/// How dice of one size are cut from 16 bits.
#[repr(align(32))]
struct Cut {
    sides: [u16; 16],
    /// The sides, and a mask, for a die that goes in the upper byte.
    raised: [u16; 16],
    upper: [u16; 16],
    dice: usize,
    /// The ways in which they can fall.
    hands: u16,
    /// The leftover below which the dice would be biased (Lemire's method).
    biased: u16,
}

/// By sides. Four dice pay only while few draws are thrown away: for d6 it is 1.1% of lanes.
static CUTS: [Cut; 21] = {
    const FEW: u32 = 1500;
    let mut cuts = [const {
        Cut {
            sides: [0; 16],
            raised: [0; 16],
            upper: [0; 16],
            dice: 0,
            hands: 0,
            biased: 0,
        }
    }; 21];
    let mut sides = 2_u16;
    while sides <= 20 {
        let dice = if sides < 16 && (1 << 16) % (sides as u32).pow(4) < FEW {
            4
        } else {
            2
        };
        let biased = ((1 << 16) % (sides as u32).pow(dice)) as u16;
        cuts[sides as usize] = Cut {
            sides: [sides; 16],
            raised: [sides << 8; 16],
            upper: [0xff00; 16],
            dice: dice as usize,
            hands: sides.pow(dice),
            biased,
        };
        sides += 1;
    }
    cuts
};

impl<S: Simd> Stream<S> {
    /// Fills each slot, of `N` vectors, from one draw.
    #[inline(always)]
    fn fill_slots<const N: usize>(&mut self, cut: &Cut, slots: &mut [[u8x32<S>; N]]) {
        let (simd, mut states, mut kept) = (self.simd, self.states, 0);
        let (hands, biased) = (
            u16x16::splat(simd, cut.hands),
            u16x16::splat(simd, cut.biased),
        );
        // A draw with any biased lane is written over by the next, which costs less than a branch.
        while kept < slots.len() {
            for state in &mut states {
                let fractions: u16x16<S> = next(state).bitcast();
                if let Some(slot) = slots.get_mut(kept) {
                    slot[0] = fractions.bitcast();
                }
                kept += usize::from((fractions * hands).simd_ge(biased).all_true());
            }
        }
        self.states = states;
        for slot in slots {
            // `black_box` keeps the multipliers in the loop. Hoisted out of it, they are widened
            // to 32 bits, and each multiply-high becomes three instructions.
            let (mut fractions, cut) = (slot[0].bitcast(), std::hint::black_box(cut));
            for faces in slot {
                *faces = two_dice(simd, &mut fractions, cut);
            }
        }
    }
}

impl<S: Simd> Dice<S> for Stream<S> {
    #[inline(always)]
    fn fill(&mut self, sides: u8, faces: &mut [u8x32<S>]) {
        match &CUTS[usize::from(sides)] {
            cut @ Cut { dice: 4, .. } => self.fill_slots::<2>(cut, faces.as_chunks_mut().0),
            cut => self.fill_slots::<1>(cut, faces.as_chunks_mut().0),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use fearless_simd::{Level, dispatch};
    use rand::Rng;

    use super::*;

    fn generators(key: StreamKey, batch: u64) -> [[Xoshiro256PlusPlus; 4]; 2] {
        [0, 4].map(|set| [0, 1, 2, 3].map(|lane| key.generator(batch, set + lane)))
    }

    #[test]
    fn each_lane_is_the_real_generator() {
        let key = StreamKey::new(5, &[1, 2, 3]);
        let mut real = generators(key, 9);
        dispatch!(Level::new(), simd => {
            let mut stream = Stream::new(simd, key, 9);
            for set in [0, 1].repeat(100) {
                assert_eq!(next(&mut stream.states[set]).to_array(), real[set].each_mut().map(|r| r.next_u64()));
            }
        });
    }

    #[test]
    fn every_hand_comes_from_the_same_number_of_accepted_draws() {
        for sides in 2..=20_u8 {
            let cut @ &Cut { dice, biased, .. } = &CUTS[usize::from(sides)];
            let mut draws: HashMap<Vec<u8>, usize> = HashMap::new();
            dispatch!(Level::new(), simd => for first in (0..=u16::MAX).step_by(16) {
                let mut fractions = u16x16::from_fn(simd, |lane| first + lane as u16);
                let faces: Vec<_> = (0..dice / 2).map(|_| two_dice(simd, &mut fractions, cut)).collect();
                for lane in (0..16).filter(|&lane| fractions[lane] >= biased) {
                    let hand = faces.iter().flat_map(|two| [two[2 * lane], two[2 * lane + 1]]);
                    *draws.entry(hand.collect()).or_default() += 1;
                }
            });
            let hands = usize::from(sides).pow(dice as u32);
            assert_eq!(draws.len(), hands, "d{sides}");
            assert!(
                draws.values().all(|&count| count == (1 << 16) / hands),
                "d{sides}"
            );
        }
    }

    #[test]
    fn a_stream_keeps_just_the_draws_that_have_no_biased_lane() {
        let key = StreamKey::new(1991, &[]);
        let mut real = generators(key, 0);
        let (mut expected, mut thrown_away) = (Vec::new(), 0);
        while expected.len() < 64 * 32 {
            let words = real[0].each_mut().map(|generator| generator.next_u64());
            real.reverse();
            let lanes = words
                .iter()
                .flat_map(|word| [0, 16, 32, 48].map(|at| (word >> at) as u16));
            let scaled: Vec<u32> = lanes.map(|bits| u32::from(bits) * 1296).collect();
            if scaled.iter().any(|scaled| scaled % 65_536 < 736) {
                thrown_away += 1;
                continue;
            }
            for places in [[216, 36], [6, 1]] {
                expected.extend(
                    scaled
                        .iter()
                        .flat_map(|s| places.map(|place| ((s >> 16) / place % 6) as u8)),
                );
            }
        }
        assert!(thrown_away > 0);
        dispatch!(Level::new(), simd => {
            let mut faces = [u8x32::splat(simd, 0); 64];
            Stream::new(simd, key, 0).fill(6, &mut faces);
            assert_eq!(faces.map(|vector| vector.to_array()).as_flattened(), expected);
        });
        assert_eq!(
            expected[..8],
            [5, 0, 0, 2, 1, 1, 0, 2],
            "a seed's dice have changed"
        );
    }
}
