//! Fair dice from random bits. Each 16 bits are a fraction, and the whole part of a fraction
//! times the sides is a die.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u16x16, u64x4};

use super::lanes::{LANES, Lanes, vectors};
use super::shishua::Shishua;

/// The most dice that are made at a time, for each lane. They stay in the nearest cache.
pub const STOCK: usize = 30;
/// Fractions that are kept or thrown away together. With more, too many would be lost.
const DRAW: usize = 16;
/// The generator gives four draws at a time.
const STEP: usize = 4 * DRAW;

#[repr(align(64))]
pub struct Fractions([u16; STOCK * LANES / 2 + STEP]);

impl Default for Fractions {
    fn default() -> Self {
        Self([0; _])
    }
}

/// How dice of one size are cut from 16 bits.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Cut {
    sides: [u16; 32],
    pairs: [u16; 32],
    /// 256, less the sides.
    spread: [u16; 32],
    /// 4,096 over the sides, rounded up.
    inverse: u16,
    dice: usize,
    /// The ways in which they can fall.
    hands: u16,
    /// The leftover below which the dice would be biased (Lemire's method).
    biased: u16,
}

/// By sides.
pub static CUTS: [Cut; 21] = {
    let (mut cuts, mut sides) = ([Cut::new(2); 21], 2);
    while sides <= 20 {
        cuts[sides as usize] = Cut::new(sides);
        sides += 1;
    }
    cuts
};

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
            inverse: 4096_u16.div_ceil(sides),
            dice: dice as usize,
            hands: sides.pow(dice),
            biased: ((1 << 16) % (sides as u32).pow(dice)) as u16,
        }
    }

    /// Fills every lane with fresh dice.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &self,
        simd: S,
        generator: &mut Shishua<[u64; 4]>,
        fractions: &mut Fractions,
        faces: &mut [Lanes<u8>],
    ) {
        self.draw(simd, generator, fractions, faces.len() * LANES / self.dice);
        match self.dice {
            4 => self.cut::<_, 2>(simd, fractions, faces),
            _ => self.cut::<_, 1>(simd, fractions, faces),
        }
    }

    /// Draws so many fractions, none of which would favour a face.
    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        generator: &mut Shishua<[u64; 4]>,
        into: &mut Fractions,
        wanted: usize,
    ) {
        let mut running = generator.map(|words| u64x4::load_array(simd, words));
        let (wanted, mut kept) = (wanted.min(into.0.len() - STEP), 0);
        let (hands, biased) = (self.hands, self.biased);
        while kept < wanted {
            let (room, mut taken) = (&mut into.0[kept..][..STEP], 0);
            for bits in running.next(simd) {
                let fractions: u16x16<S> = bits.bitcast();
                fractions.store_slice(&mut room[taken..][..DRAW]);
                let is_fair = are_fair(simd, fractions * hands, biased);
                // Writing over a biased draw costs less than a branch.
                taken = std::hint::select_unpredictable(is_fair, taken + DRAW, taken);
            }
            kept += taken;
        }
        *generator = running.map(|words| words.to_array());
    }

    /// Cuts `PAIRS` pairs of dice from each fraction.
    #[inline(always)]
    fn cut<S: Simd, const PAIRS: usize>(&self, simd: S, from: &Fractions, faces: &mut [Lanes<u8>]) {
        let part = vectors(simd).len() / PAIRS;
        let by_bytes = cfg!(target_arch = "wasm32") && PAIRS == 2;
        for (die, fractions) in faces.iter_mut().zip(from.0.chunks_exact(LANES / 2 / PAIRS)) {
            // `black_box` keeps the multipliers in the loop. Hoisted out of it, they are widened to
            // 32 bits, and each multiply-high becomes three instructions.
            let cut = if by_bytes {
                self
            } else {
                std::hint::black_box(self)
            };
            for (at, fractions) in fractions.chunks_exact(S::u16s::LEN).enumerate() {
                let mut fractions = S::u16s::from_slice(simd, fractions);
                for pair in 0..PAIRS {
                    let dice = cut.two_dice(simd, &mut fractions, by_bytes);
                    die.set_vector(simd, pair * part + at, dice);
                }
            }
        }
    }

    /// The whole part of a fraction times the pairs of faces is one such pair, and what is left is
    /// the fraction for the next. WebAssembly has no multiply-high, so there dice of under 16 sides
    /// come from long multiplication, `by_bytes`.
    #[inline(always)]
    fn two_dice<S: Simd>(&self, simd: S, fractions: &mut S::u16s, by_bytes: bool) -> S::u8s {
        let sides = S::u16s::from_slice(simd, &self.sides[..S::u16s::LEN]);
        let pairs = S::u16s::from_slice(simd, &self.pairs[..S::u16s::LEN]);
        let spread = S::u16s::from_slice(simd, &self.spread[..S::u16s::LEN]);
        let (first, both);
        if by_bytes {
            let carried = ((*fractions & 0xff) * pairs) >> 8;
            both = ((*fractions >> 8) * pairs + carried) >> 8;
            first = (both * self.inverse) >> 12;
        } else {
            first = multiply_high(simd, *fractions, sides);
            both = multiply_high(simd, *fractions, pairs);
        }
        *fractions *= pairs;
        // This takes the first die's part out of the pair, and puts that die in the upper byte.
        (both + first * spread).bitcast()
    }
}

#[inline(always)]
fn are_fair<S: Simd>(simd: S, leftovers: u16x16<S>, biased: u16) -> bool {
    if S::u16s::LEN < DRAW {
        return leftovers.simd_ge(biased).all_true();
    }
    // On wide vectors it is quicker to see whether each leftover clears the top bit of a limit.
    let limit = u16x16::splat(simd, 0x7fff + biased);
    let bytes: i8x32<S> = limit.saturating_sub(leftovers).bitcast();
    bytes.simd_lt(0).to_bitmask() & 0xaaaa_aaaa == 0
}

#[inline(always)]
fn multiply_high<S: Simd>(simd: S, mut a: S::u16s, b: S::u16s) -> S::u16s {
    let (numbers, by) = (a.as_mut_slice(), b.as_slice());
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(avx2) => x86::multiply_high_256(avx2, numbers, by),
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx512(avx512) => x86::multiply_high_512(avx512, numbers, by),
        _ => {
            for (number, &by) in numbers.iter_mut().zip(by) {
                *number = ((u32::from(*number) * u32::from(by)) >> 16) as u16;
            }
        }
    }
    a
}

/// The compiler does not always find these instructions for itself.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_mulhi_epu16, _mm512_mulhi_epu16};

    use fearless_simd::prelude::*;
    use fearless_simd::{kernel, u16x16, u16x32};

    kernel!(
        #[inline(always)]
        pub fn multiply_high_256(simd: Avx2, numbers: &mut [u16], by: &[u16]) {
            let (a, b) = (
                u16x16::from_slice(simd, numbers),
                u16x16::from_slice(simd, by),
            );
            u16x16::simd_from(simd, _mm256_mulhi_epu16(a.into(), b.into())).store_slice(numbers);
        }
    );

    kernel!(
        #[inline(always)]
        pub fn multiply_high_512(simd: Avx512, numbers: &mut [u16], by: &[u16]) {
            let (a, b) = (
                u16x32::from_slice(simd, numbers),
                u16x32::from_slice(simd, by),
            );
            u16x32::simd_from(simd, _mm512_mulhi_epu16(a.into(), b.into())).store_slice(numbers);
        }
    );
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::engine::simulate::Stream;

    /// How many of all the fair fractions give each hand of dice.
    #[inline(always)]
    fn hands<S: Simd>(simd: S, cut: &Cut, by_bytes: bool) -> HashMap<Vec<u8>, usize> {
        let mut hands = HashMap::new();
        for first in (0..=u16::MAX).step_by(S::u16s::LEN) {
            let mut fractions = S::u16s::from_fn(simd, |lane| first + lane as u16);
            let mut faces = Vec::new();
            for _ in 0..cut.dice / 2 {
                faces.push(cut.two_dice(simd, &mut fractions, by_bytes));
            }
            for lane in (0..S::u16s::LEN).filter(|&lane| fractions[lane] >= cut.biased) {
                let hand = faces
                    .iter()
                    .flat_map(|two| [two[2 * lane], two[2 * lane + 1]]);
                *hands.entry(hand.collect()).or_default() += 1;
            }
        }
        hands
    }

    #[test]
    fn every_hand_comes_from_the_same_number_of_fair_fractions() {
        for (sides, cut) in CUTS.iter().enumerate().skip(2) {
            for by_bytes in [false, cut.dice == 4] {
                let found = dispatch!(Level::new(), simd => hands(simd, cut, by_bytes));
                let ways = sides.pow(cut.dice as u32);
                assert_eq!(found.len(), ways, "d{sides}");
                for (hand, count) in found {
                    assert!(hand.iter().all(|&face| usize::from(face) < sides));
                    assert_eq!(count, (1 << 16) / ways, "d{sides}");
                }
            }
        }
    }

    #[test]
    fn one_biased_leftover_spoils_a_draw() {
        for cut in CUTS.iter().filter(|cut| cut.biased > 0) {
            for leftover in [0, cut.biased - 1, cut.biased, 0x7fff, 0x8080, u16::MAX] {
                for lane in 0..DRAW {
                    let is_fair = dispatch!(Level::new(), simd => {
                        let mut leftovers = u16x16::splat(simd, cut.biased);
                        leftovers[lane] = leftover;
                        are_fair(simd, leftovers, cut.biased)
                    });
                    assert_eq!(is_fair, leftover >= cut.biased);
                }
            }
        }
    }

    #[test]
    fn dice_come_from_just_the_draws_that_have_no_biased_fraction() {
        let mut generator = Shishua::from_rng(&mut Stream::new(1991, &[]).rng(0));
        let mut draws = generator.draws();
        let (mut hands, mut thrown_away) = (Vec::new(), 0);
        while hands.len() < STOCK * LANES / 4 {
            let words = draws.next().unwrap();
            let fractions = words.map(|word| [0, 16, 32, 48].map(|at| (word >> at) as u16));
            let fractions = fractions.as_flattened().iter();
            let scaled: Vec<u32> = fractions.map(|&bits| u32::from(bits) * 1296).collect();
            match scaled.iter().any(|scaled| scaled % 65_536 < 736) {
                true => thrown_away += 1,
                false => hands.extend(scaled.iter().map(|scaled| scaled >> 16)),
            }
        }
        assert!(thrown_away > 0);
        let mut expected = Vec::new();
        for hands in hands.chunks(LANES / 4) {
            for places in [[36, 216], [1, 6]] {
                for hand in hands {
                    expected.extend(places.map(|place| (hand / place % 6) as u8));
                }
            }
        }

        let (mut fractions, mut faces) = (Fractions::default(), [Lanes::default(); STOCK]);
        dispatch!(Level::new(), simd => CUTS[6].fill(simd, &mut generator, &mut fractions, &mut faces));
        assert_eq!(faces.map(|die| die.0).as_flattened(), expected);
        assert_eq!(
            expected[..8],
            [0, 4, 0, 2, 0, 5, 2, 3],
            "a seed's dice have changed"
        );
    }
}
