//! Fresh dice in every lane, where each lane may roll a different number of them.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::pools::{bytes, only};
use crate::dice::MOST_FACES;
use crate::engine::simulate::{LANES, Lanes, VectorRoller, vectors};
use crate::formula::MOST_DICE;
use crate::formula::tree::Op;

/// Dice rolled at a time. The engine gives twice as many, which leaves room for rerolls.
const HANDFUL: usize = 15;

/// A face that reaches no band. It is the highest that a signed byte can be.
const BLANK: u8 = 127;

pub struct Die<'a> {
    pub sides: usize,
    /// How many faces reach each band.
    pub reaching: &'a [i32],
    /// The places of the faces that are rolled again, from the lowest.
    pub again: Range<usize>,
}

/// Room to work in.
#[derive(Clone, Default)]
pub struct Rolls {
    large_dice: Vec<Lanes<u8>>,
    added: Vec<Lanes<u8>>,
    passed: Vec<Lanes<u8>>,
}

impl Rolls {
    pub fn roll(
        &mut self,
        roller: &mut VectorRoller,
        count: &Lanes<i32>,
        die: &Die,
        made: &mut [Lanes<u8>],
    ) {
        dispatch!(roller.level, simd => {
            let count = bytes(count);
            let (fewest, most) = extremes(&count);
            for (band, reached) in made.iter_mut().enumerate() {
                // Every die reaches its lowest face, so that needs no counting.
                let is_lowest = die.reaching[band] as usize == die.sides;
                for at in vectors(simd) {
                    reached.set_vector(simd, at, count.vector(simd, at).min(u8::MAX * u8::from(is_lowest)));
                }
            }
            for first in (0..most).step_by(HANDFUL) {
                let handful = HANDFUL.min(most - first);
                let thrown = if die.again.is_empty() { handful } else { 2 * handful };
                let dice = throw(roller, die.sides, thrown, &mut self.large_dice);
                let (dice, seconds) = dice.split_at_mut(handful);
                for place in 0..seconds.len() {
                    reroll(simd, &mut dice[place], &seconds[place], die);
                }
                for rank in fewest.max(first)..first + handful {
                    set_aside(simd, &mut dice[rank - first], rank as u8, &count);
                }
                for (band, reached) in made.iter_mut().enumerate() {
                    if (1..die.sides).contains(&(die.reaching[band] as usize)) {
                        tally(simd, dice, die.reaching[band] as i8, reached);
                    }
                }
            }
        });
    }

    /// Rolls the dice that explosions add, until none passes the test in any lane.
    pub fn explode(
        &mut self,
        roller: &mut VectorRoller,
        count: &Lanes<i32>,
        die: &Die,
        test: (Op, &Lanes<i32>),
        bands: &[i32],
        made: &mut [Lanes<u8>],
    ) {
        let (mut added, mut count) = (std::mem::take(&mut self.added), *count);
        added.resize(bands.len(), Lanes::default());
        self.passed.resize(bands.len(), Lanes::default());
        made.fill(Lanes::default());
        let mut goes_on = true;
        while goes_on {
            self.roll(roller, &count, die, &mut added);
            dispatch!(roller.level, _ => {
                for (made, added) in made.iter_mut().zip(&added) {
                    for lane in 0..LANES {
                        made[lane] = made[lane].saturating_add(added[lane]);
                    }
                }
                only(&added, test, bands, &mut self.passed);
                let (all, passed) = (&made[bands.len() - 1], &self.passed[bands.len() - 1]);
                goes_on = false;
                for lane in 0..LANES {
                    count[lane] = i32::from(passed[lane]) * i32::from(all[lane] <= MOST_DICE as u8);
                    goes_on |= count[lane] > 0;
                }
            });
        }
        self.added = added;
    }
}

#[inline(always)]
fn extremes(count: &Lanes<u8>) -> (usize, usize) {
    let (mut fewest, mut most) = (u8::MAX, 0);
    for lane in 0..LANES {
        (fewest, most) = (fewest.min(count[lane]), most.max(count[lane]));
    }
    (fewest.into(), most.into())
}

/// Fair dice, whose faces count from the best, which is 0.
fn throw<'a>(
    roller: &'a mut VectorRoller,
    sides: usize,
    dice: usize,
    large_dice: &'a mut Vec<Lanes<u8>>,
) -> &'a mut [Lanes<u8>] {
    if (2..=MOST_FACES).contains(&sides) {
        return roller.throw(sides as u8, dice);
    }
    // Like a d100 from two d10. Lanes in which the two come to too much roll them again.
    let waste = |units: &usize| sides.next_multiple_of(*units).max(2 * units);
    let units = (5..=MOST_FACES).min_by_key(waste).unwrap_or(MOST_FACES);
    let (tens, units, sides) = (sides.div_ceil(units) as u8, units as u8, sides as u8);
    large_dice.clear();
    large_dice.resize(dice, Lanes::splat(if sides == 1 { 0 } else { sides }));
    dispatch!(roller.level, _ => for die in large_dice.iter_mut() {
        while extremes(die).1 >= sides.into() {
            let high = roller.throw(tens, 1)[0];
            let low = &roller.throw(units, 1)[0];
            for lane in 0..LANES {
                let face = high[lane].wrapping_mul(units).wrapping_add(low[lane]);
                die[lane] = if die[lane] < sides { die[lane] } else { face };
            }
        }
    });
    large_dice
}

/// Takes the second roll wherever the first is rolled again.
#[inline(always)]
fn reroll<S: Simd>(simd: S, first: &mut Lanes<u8>, second: &Lanes<u8>, die: &Die) {
    let (best, faces) = ((die.sides - die.again.end) as u8, die.again.len() as u8);
    for at in vectors(simd) {
        let face = first.vector(simd, at);
        // A better face wraps round to a worse one.
        let is_again = (face - best).simd_lt(faces);
        first.set_vector(simd, at, is_again.select(second.vector(simd, at), face));
    }
}

/// In the lanes that roll too few dice to have this one, turns it to a face that reaches nothing.
#[inline(always)]
fn set_aside<S: Simd>(simd: S, die: &mut Lanes<u8>, rank: u8, count: &Lanes<u8>) {
    let blank = S::u8s::splat(simd, BLANK);
    for at in vectors(simd) {
        let is_rolled = count.vector(simd, at).simd_gt(rank);
        die.set_vector(simd, at, is_rolled.select(die.vector(simd, at), blank));
    }
}

/// Adds the dice that show one of so many of the best faces.
#[inline(always)]
fn tally<S: Simd>(simd: S, dice: &[Lanes<u8>], faces: i8, reached: &mut Lanes<u8>) {
    // So many counts stay in registers.
    const ABREAST: usize = 4;
    let (faces, none, one) = (
        S::i8s::splat(simd, faces),
        S::i8s::splat(simd, 0),
        S::i8s::splat(simd, 1),
    );
    for group in 0..vectors(simd).len() / ABREAST {
        let mut counts = [none; ABREAST];
        for die in dice {
            for (at, count) in counts.iter_mut().enumerate() {
                let face: S::i8s = die.vector(simd, group * ABREAST + at).bitcast();
                *count += face.simd_lt(faces).select(one, none);
            }
        }
        for (at, count) in counts.iter().enumerate() {
            let (count, at): (S::u8s, _) = (count.bitcast(), group * ABREAST + at);
            reached.set_vector(simd, at, reached.vector(simd, at) + count);
        }
    }
}
