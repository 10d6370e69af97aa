//! Rolls a side's dice in every lane, and keeps only how many pass each of some tests.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16};

use super::VectorRoller;
use super::lanes::{LANES, Lanes, vectors};
use crate::dice::{Die, Pool};

/// Dice rolled at a time, so that a count of them fits half a byte.
const HANDFUL: usize = 15;
/// A vector can look up 16 entries, and the last is for a die that is not rolled.
const MOST_LOOKED_UP: u8 = 15;
/// The most vectors that are counted side by side.
const ABREAST: usize = 8;

/// The ranks of the dice that roll in each lane.
#[derive(Clone, Default)]
pub struct Rolling {
    pub first: Lanes<u8>,
    /// One past the last.
    pub end: Lanes<u8>,
}

#[derive(Clone)]
pub struct Hand {
    kinds: Vec<Kind>,
    /// For each test, the dice that passed it. Tests go in twos, so there may be one to spare.
    passed: Vec<Lanes<u8>>,
    tests: usize,
}

/// Dice that are alike.
#[derive(Clone)]
struct Kind {
    die: Die,
    ranks: Range<usize>,
    /// For each test, how many of the best faces pass.
    passing: Vec<u8>,
    /// For each two tests and each face: half a byte for each that it passes.
    lookups: Vec<[u8; 16]>,
    /// Whether there is just one test for each face of a d6.
    is_plain_d6: bool,
}

impl Hand {
    /// A die passes a test if it scores so much or more.
    pub fn reaching(pool: &Pool, scores: &[i8], clamp: bool) -> Self {
        let tests = scores.len();
        let (mut kinds, mut first) = (Vec::new(), 0);
        for group in pool.groups() {
            let passing = |&score: &i8| group.die.faces_reaching(score, clamp);
            let mut passing = Vec::from_iter(scores.iter().map(passing));
            passing.resize(tests.next_multiple_of(2), 0);
            let lookup = |&[one, other]: &[u8; 2]| {
                let passes = |face: usize, passing: u8| u8::from(face < passing.into());
                std::array::from_fn(|face| passes(face, one) | passes(face, other) << 4)
            };
            let lookups = passing.as_chunks().0.iter().map(lookup).collect();
            kinds.push(Kind {
                die: group.die,
                ranks: first..first + group.count,
                is_plain_d6: group.die.sides == 6 && passing == [1, 2, 3, 4, 5, 6],
                passing,
                lookups,
            });
            first += group.count;
        }
        Self {
            kinds,
            passed: vec![Lanes::default(); tests.next_multiple_of(2)],
            tests,
        }
    }

    /// For each test, the dice that passed it in the last roll.
    #[inline(always)]
    pub fn passed(&self) -> &[Lanes<u8>] {
        &self.passed[..self.tests]
    }

    /// Rolls the dice, best first: all of them, or in each lane those of some ranks.
    pub fn roll(&mut self, roller: &mut VectorRoller, rolling: Option<&Rolling>) {
        dispatch!(roller.level, simd => self.roll_with(simd, roller, rolling));
    }

    #[inline(always)]
    fn roll_with<S: Simd>(
        &mut self,
        simd: S,
        roller: &mut VectorRoller,
        rolling: Option<&Rolling>,
    ) {
        let mut is_first = true;
        let wanted = match rolling {
            Some(rolling) => rolling.in_any_lane(),
            None => 0..usize::MAX,
        };
        for kind in &self.kinds {
            let is_small = kind.die.sides <= MOST_LOOKED_UP;
            let end = kind.ranks.end.min(wanted.end);
            let mut first = kind.ranks.start.max(wanted.start);
            while first < end {
                let faces = roller.roll(&kind.die, HANDFUL.min(end - first));
                if let Some(rolling) = rolling {
                    let blank = if is_small { MOST_LOOKED_UP } else { u8::MAX };
                    rolling.set_aside(simd, faces, first, blank);
                }
                if rolling.is_none() && kind.is_plain_d6 {
                    match is_first {
                        true => count_d6(simd, faces, &mut self.passed, true),
                        false => count_d6(simd, faces, &mut self.passed, false),
                    }
                } else if !is_small {
                    for (&passing, passed) in kind.passing.iter().zip(&mut self.passed) {
                        count_one(simd, faces, passing, passed, is_first);
                    }
                } else if is_first {
                    for (lookup, passed) in kind.lookups.iter().zip(self.passed.as_chunks_mut().0) {
                        count_two(simd, faces, lookup, passed, true);
                    }
                } else {
                    for (lookup, passed) in kind.lookups.iter().zip(self.passed.as_chunks_mut().0) {
                        count_two(simd, faces, lookup, passed, false);
                    }
                }
                (is_first, first) = (false, first + HANDFUL);
            }
        }
        if is_first {
            self.passed.fill(Lanes::default());
        }
    }
}

impl Rolling {
    #[inline(always)]
    fn in_any_lane(&self) -> Range<usize> {
        let (mut first, mut end) = (u8::MAX, 0);
        for lane in 0..LANES {
            (first, end) = (first.min(self.first[lane]), end.max(self.end[lane]));
        }
        first.into()..end.into()
    }

    /// Turns the dice that do not roll in a lane to a face that passes no test.
    #[inline(always)]
    fn set_aside<S: Simd>(&self, simd: S, faces: &mut [Lanes<u8>], first: usize, blank: u8) {
        let blank = S::u8s::splat(simd, blank);
        for at in vectors(simd) {
            let rolled = self
                .end
                .vector(simd, at)
                .saturating_sub(self.first.vector(simd, at));
            // A rank before the first wraps round to one after the last.
            let mut place = S::u8s::splat(simd, first as u8) - self.first.vector(simd, at);
            for die in &mut *faces {
                die.set_vector(
                    simd,
                    at,
                    place.simd_ge(rolled).select(blank, die.vector(simd, at)),
                );
                place += S::u8s::splat(simd, 1);
            }
        }
    }
}

/// The first handful starts the counts, and later ones add to them.
#[inline(always)]
fn so_far<S: Simd>(simd: S, passed: &Lanes<u8>, at: usize, is_first: bool) -> S::u8s {
    if is_first {
        S::u8s::splat(simd, 0)
    } else {
        passed.vector(simd, at)
    }
}

#[inline(always)]
fn count_one<S: Simd>(
    simd: S,
    faces: &[Lanes<u8>],
    passing: u8,
    passed: &mut Lanes<u8>,
    is_first: bool,
) {
    let passing = S::u8s::splat(simd, passing);
    for at in vectors(simd) {
        let mut count = so_far(simd, passed, at, is_first);
        for die in faces {
            count += passing.saturating_sub(die.vector(simd, at)).min(1);
        }
        passed.set_vector(simd, at, count);
    }
}

/// The commonest case takes one lookup, with two bits for each of the first four tests. The sum of
/// the faces gives the fifth, and every die passes the sixth.
#[inline(always)]
fn count_d6<S: Simd>(simd: S, faces: &[Lanes<u8>], passed: &mut [Lanes<u8>], is_first: bool) {
    const LOOKUP: [u8; 16] = [0x55, 0x54, 0x50, 0x40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    // `black_box` keeps it in a register. As a constant, it is loaded again for each die.
    let lookup = S::u8s::block_splat(u8x16::load_array_ref(simd, std::hint::black_box(&LOOKUP)));
    let (none, all) = (
        S::u8s::splat(simd, 0),
        S::u8s::splat(simd, faces.len() as u8),
    );
    let ((threes, rest), passed) = (faces.as_chunks::<3>(), &mut passed[..6]);
    for group in 0..vectors(simd).len() / 2 {
        let mut counts = [(2 * group, [none; 3]), (2 * group + 1, [none; 3])];
        for dice in threes {
            add_three(simd, lookup, dice, &mut counts);
        }
        if !rest.is_empty() {
            add_three(simd, lookup, rest, &mut counts);
        }
        for (at, [odd, even, sum]) in counts {
            let [a, b, c, d] = [odd & 0x0f, even & 0x0f, odd >> 4, even >> 4];
            let counts = [a, b, c, d, all * 5 - sum - a - b - c - d, all];
            for (passed, count) in passed.iter_mut().zip(counts) {
                passed.set_vector(simd, at, so_far(simd, passed, at, is_first) + count);
            }
        }
    }
}

/// Counts up to three dice, which is all that two bits hold, into half a byte for each test.
#[inline(always)]
fn add_three<S: Simd>(
    simd: S,
    lookup: S::u8s,
    dice: &[Lanes<u8>],
    counts: &mut [(usize, [S::u8s; 3]); 2],
) {
    for (at, [odd, even, sum]) in counts {
        let mut four = S::u8s::splat(simd, 0);
        for die in dice {
            four += lookup.swizzle_dyn_within_blocks(die.vector(simd, *at));
            *sum += die.vector(simd, *at);
        }
        *odd += four & 0x33;
        *even += (four >> 2) & 0x33;
    }
}

#[inline(always)]
fn count_two<S: Simd>(
    simd: S,
    faces: &[Lanes<u8>],
    lookup: &[u8; 16],
    passed: &mut [Lanes<u8>; 2],
    is_first: bool,
) {
    let lookup = S::u8s::block_splat(u8x16::load_array_ref(simd, lookup));
    let [one, other] = passed;
    let abreast = ABREAST.min(vectors(simd).len());
    for group in 0..vectors(simd).len() / abreast {
        let both = &mut [S::u8s::splat(simd, 0); ABREAST][..abreast];
        for die in faces {
            for (at, both) in (group * abreast..).zip(&mut *both) {
                *both += lookup.swizzle_dyn_within_blocks(die.vector(simd, at));
            }
        }
        for (at, &mut both) in (group * abreast..).zip(both) {
            one.set_vector(simd, at, so_far(simd, one, at, is_first) + (both & 0x0f));
            other.set_vector(simd, at, so_far(simd, other, at, is_first) + (both >> 4));
        }
    }
}
