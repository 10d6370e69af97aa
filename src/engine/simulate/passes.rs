//! Dice of which all that matters is whether they pass.
//!
//! Each such roll is a random fraction, and passes if it is under the chance. Its first byte
//! nearly always settles that, and where it does not, more are drawn. So nothing is rounded.

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u8x32, u64x4};

use super::lanes::Lanes;
use super::shishua::Shishua;

/// The lanes that one step of the generator gives a byte each: four vectors of 32.
const ABREAST: usize = 128;

/// So many ways of so many, which are fewer than 2²⁴.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub ways: u32,
    pub of: u32,
}

impl Chance {
    /// Takes off its first digit in base 256. A certainty is 255 for ever.
    fn next_digit(&mut self) -> u8 {
        let digit = (256 * self.ways / self.of).min(255);
        self.ways = 256 * self.ways - digit * self.of;
        digit as u8
    }

    /// Rolls so many dice in each lane, and adds those that pass to `passed`.
    #[inline(always)]
    pub(super) fn roll<S: Simd>(
        self,
        simd: S,
        generator: &mut Shishua<[u64; 4]>,
        dice: &Lanes<u8>,
        passed: &mut Lanes<u8>,
    ) {
        // Vectors compare signed bytes faster, so numbers are moved down to those.
        let signed = |number: u8| i8x32::splat(simd, (number ^ 0x80) as i8);
        let mut running = generator.map(|words| u64x4::load_array(simd, words));
        let parts = dice.as_chunks::<ABREAST>().0.iter();
        for (dice, passed) in parts.zip(passed.as_chunks_mut::<ABREAST>().0) {
            let (mut rest, none) = (self, u8x32::splat(simd, 0));
            let (mut unsettled, mut passes) = ([none; 4], [signed(0x80); 4]);
            for (unsettled, dice) in unsettled.iter_mut().zip(dice.as_chunks().0) {
                *unsettled = u8x32::load_array_ref(simd, dice);
            }
            while rest.ways > 0 {
                let [a, b, c, d] = std::mem::replace(&mut unsettled, [none; 4]);
                let most = a.max(b).max(c.max(d)).reduce_max();
                if most == 0 {
                    break;
                }
                let dice = [a ^ 0x80, b ^ 0x80, c ^ 0x80, d ^ 0x80];
                let (digit, mut rolled) = (signed(rest.next_digit()), signed(0));
                for _ in 0..most {
                    for (at, bits) in running.next(simd).into_iter().enumerate() {
                        let bytes: i8x32<S> = bits.bitcast();
                        let rolls = dice[at].cast_signed().simd_gt(rolled);
                        // A mask's lanes are -1 where it is true.
                        passes[at] -= (rolls & bytes.simd_lt(digit)).to_vector();
                        unsettled[at] -= (rolls & bytes.simd_eq(digit)).to_vector().cast_unsigned();
                    }
                    rolled += 1;
                }
            }
            for (passed, more) in passed.as_chunks_mut().0.iter_mut().zip(passes) {
                (u8x32::load_array_ref(simd, passed) + more.cast_unsigned()).store_array(passed);
            }
        }
        *generator = running.map(|words| words.to_array());
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::engine::simulate::Stream;
    use crate::engine::simulate::lanes::EVERY_LANE;

    #[test]
    fn a_die_passes_if_its_fraction_is_under_the_chance() {
        for (ways, of) in [(0, 6), (1, 2), (1, 3), (1, 14_400), (399, 400), (36, 36)] {
            let mut generator = Shishua::from_rng(&mut Stream::new(1991, &[]).rng(0));
            let mut bytes = generator.draws().flatten().flat_map(u64::to_le_bytes);
            let mut expected = Vec::new();
            for dice in EVERY_LANE.chunks(ABREAST) {
                // Each die is between its number and the next, out of `scale`.
                let mut lanes = Vec::from_iter(dice.iter().map(|&n| vec![0_u64; n.into()]));
                let (mut passed, mut scale) = ([0; ABREAST], 1);
                while ways > 0 && lanes.iter().any(|dice| !dice.is_empty()) {
                    scale *= 256;
                    for die in 0..lanes.iter().map(Vec::len).max().unwrap() {
                        for (dice, byte) in lanes.iter_mut().zip(&mut bytes) {
                            if let Some(number) = dice.get_mut(die) {
                                *number = 256 * *number + u64::from(byte ^ 0x80);
                            }
                        }
                    }
                    for (dice, passed) in lanes.iter_mut().zip(&mut passed) {
                        // Under a certainty, the last byte is left in doubt.
                        let limit = (ways * scale).min(of * scale - 1);
                        *passed += dice.extract_if(.., |n| (*n + 1) * of <= limit).count() as u8;
                        dice.retain(|number| number * of < ways * scale);
                    }
                }
                expected.extend(passed);
            }

            let (ways, of, mut passed) = (ways as u32, of as u32, Lanes::default());
            dispatch!(Level::new(), simd => {
                Chance { ways, of }.roll(simd, &mut generator, &Lanes(EVERY_LANE), &mut passed);
            });
            assert_eq!(passed[..], expected, "{ways} of {of}");
        }
    }
}
