//! The generator of the vector kernels.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u64x4};
use rand::{Rng, RngExt};

/// Thaddée Tyl's SHISHUA, which takes under five vector instructions for 256 bits. It rests in
/// arrays, and runs in vectors.
///
/// Its state is two pairs of 256-bit rows, a left and a right. One vector here has the low halves
/// of both pairs' rows, and the next their high halves, as turning a row within a vector is slow.
#[derive(Clone, Copy, Default)]
pub struct Shishua<Words> {
    left: [Words; 2],
    right: [Words; 2],
    counter: [Words; 2],
}

const INCREMENT: [[u64; 4]; 2] = [[7, 5, 7, 5], [3, 1, 3, 1]];

impl Shishua<[u64; 4]> {
    pub fn from_rng(rng: &mut impl Rng) -> Self {
        Self {
            left: rng.random(),
            right: rng.random(),
            counter: [[0; 4]; 2],
        }
    }
}

impl<Words: Copy> Shishua<Words> {
    #[inline(always)]
    pub fn map<T>(self, change: impl Fn(Words) -> T) -> Shishua<T> {
        Shishua {
            left: [change(self.left[0]), change(self.left[1])],
            right: [change(self.right[0]), change(self.right[1])],
            counter: [change(self.counter[0]), change(self.counter[1])],
        }
    }
}

impl<S: Simd> Shishua<u64x4<S>> {
    #[inline(always)]
    pub fn next(&mut self, simd: S) -> [u64x4<S>; 4] {
        let Self {
            left,
            right,
            counter,
        } = self;
        for half in 0..2 {
            right[half] += counter[half];
            counter[half] += u64x4::load_array(simd, INCREMENT[half]);
        }
        // The left rows turn by five 32-bit words, and the right by three.
        let turned_left = [
            turn::<_, 1>(left[1], left[0]),
            turn::<_, 1>(left[0], left[1]),
        ];
        let turned_right = [
            turn::<_, 3>(right[0], right[1]),
            turn::<_, 3>(right[1], right[0]),
        ];
        let mut bits = [left[0]; 4];
        for half in 0..2 {
            let shifted = left[half] >> 1;
            left[half] = turned_left[half] + shifted;
            right[half] = turned_right[half] + (right[half] >> 3);
            bits[2 * half] = shifted ^ turned_right[half];
            bits[2 * half + 1] = left[half] ^ right[half].rotate_elements_left::<2>();
        }
        bits
    }
}

#[inline(always)]
fn turn<S: Simd, const WORDS: usize>(from: u64x4<S>, next: u64x4<S>) -> u64x4<S> {
    let [from, next]: [u32x8<S>; 2] = [from.bitcast(), next.bitcast()];
    from.slide_within_blocks::<WORDS>(next).bitcast()
}

#[cfg(test)]
impl Shishua<[u64; 4]> {
    /// The bits that it is about to give.
    pub fn draws(mut self) -> impl Iterator<Item = [u64; 4]> {
        let step = move || {
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
                let mut running = self.map(|words| u64x4::load_array(simd, words));
                let bits = running.next(simd).map(|words| words.to_array());
                self = running.map(|words| words.to_array());
                bits
            })
        };
        std::iter::repeat_with(step).flatten()
    }
}

#[cfg(test)]
mod tests {
    use shishua::ShiShuAState;

    use super::*;

    /// The low halves of two rows, and their high halves.
    fn halves(one: [u64; 4], other: [u64; 4]) -> [[u64; 4]; 2] {
        [0, 2].map(|at| [one[at], one[at + 1], other[at], other[at + 1]])
    }

    #[test]
    fn the_generator_is_the_real_one() {
        // Once seeded, it has taken thirteen steps, and its first output is its state, backwards.
        let mut real = ShiShuAState::new([1, 9, 9, 1]);
        let mut rows =
            || -> [[u64; 4]; 4] { real.round_unpack().as_chunks().0.try_into().unwrap() };
        let [d, c, b, a] = rows();
        let ours = Shishua {
            left: halves(a, c),
            right: halves(b, d),
            counter: INCREMENT.map(|words| words.map(|word| 13 * word)),
        };
        let mut draws = ours.draws();
        for _ in 0..1000 {
            let [a, b, c, d] = rows();
            let (first, second) = (halves(a, b), halves(c, d));
            for expected in [first[0], second[0], first[1], second[1]] {
                assert_eq!(draws.next(), Some(expected));
            }
        }
    }
}
