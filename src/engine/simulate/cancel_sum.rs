//! Cancel-and-sum on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16};

use super::hand::{HANDFUL, Hands, Tray, VECTORS};
use super::stream::Dice;
use super::{Kernel, LANES, Pairs, Rolling};
use crate::dice::Side;
use crate::mechanics::cancel_sum::{Cancel, Round};

pub struct Summing {
    hands: Hands,
    /// For each number from the highest score down to 1, the score whose count is of the dice
    /// that reach it.
    ladder: Vec<usize>,
    /// The rungs of it that are sure to add up within a byte.
    rungs: usize,
    artillery: [usize; 2],
    cancel: Cancel,
}

/// Vectors that are summed together. Both sides' running totals then fit the registers of AVX2.
const ABREAST: usize = 2;

impl Summing {
    pub fn new(round: &Round) -> Self {
        let hands = Hands::new(&round.pools, true);
        let numbers = (1..=hands.scores.first().copied().unwrap_or(0)).rev();
        let ladder =
            numbers.map(|number| hands.scores.partition_point(|&score| score >= number) - 1);
        let units = round.pools[0].len().max(round.pools[1].len()).max(1);
        let (ladder, rungs) = (ladder.collect(), usize::from(u8::MAX) / units);
        Self {
            hands,
            ladder,
            rungs,
            artillery: round.artillery,
            cancel: round.cancel,
        }
    }

    /// A die that shows 4 is counted at 4, 3, 2 and 1, so the sum needs no multiplying.
    #[inline(always)]
    fn add_uncancelled<S: Simd>(&self, tray: &Tray<S>, first: usize, pairs: &mut Pairs) {
        let none = [[u8x32::splat(tray.simd, 0); 2]; ABREAST];
        let (mut above, mut uncancelled) = (none, none);
        for rungs in self.ladder.chunks(self.rungs) {
            let mut pips = none;
            for &score in rungs {
                let [attacker, defender] = [&tray.at_least[0][score], &tray.at_least[1][score]];
                for at in 0..ABREAST {
                    let reached = [attacker[first + at], defender[first + at]];
                    let (ours, theirs) = (reached[0] - above[at][0], reached[1] - above[at][1]);
                    uncancelled[at][0] += left(self.cancel, ours, theirs);
                    uncancelled[at][1] += left(self.cancel, theirs, ours);
                    pips[at] = [
                        pips[at][0] + uncancelled[at][0],
                        pips[at][1] + uncancelled[at][1],
                    ];
                    above[at] = reached;
                }
            }
            for (at, [ours, theirs]) in (first..).zip(pips) {
                add(tray.simd, &mut pairs[0], at, ours);
                add(tray.simd, &mut pairs[1], at, theirs);
            }
        }
    }
}

impl Kernel for Summing {
    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        rolling: Option<&[Rolling; 2]>,
        pairs: &mut Pairs,
    ) {
        self.hands.roll(tray, dice, rolling);
        // Faces count from 0, so each gun is worth one more than it shows.
        *pairs = [
            [self.artillery[0] as u16; LANES],
            [self.artillery[1] as u16; LANES],
        ];
        for first in 0..VECTORS / ABREAST {
            self.add_uncancelled(tray, first * ABREAST, pairs);
        }
        for side in Side::BOTH {
            for fired in (0..self.artillery[side]).step_by(HANDFUL) {
                let faces = &mut tray.faces[..HANDFUL.min(self.artillery[side] - fired)];
                dice.fill(6, faces.as_flattened_mut());
                for at in 0..VECTORS {
                    let mut pips = u8x32::splat(tray.simd, 0);
                    for die in &*faces {
                        pips += die[at];
                    }
                    add(tray.simd, &mut pairs[side], at, pips);
                }
            }
        }
    }
}

#[inline(always)]
fn left<S: Simd>(cancel: Cancel, own: u8x32<S>, enemy: u8x32<S>) -> u8x32<S> {
    match cancel {
        Cancel::OneForOne => own.saturating_sub(enemy),
        Cancel::AllMatching => own & enemy.simd_eq(0).to_vector().bitcast::<u8x32<S>>(),
        Cancel::None => own,
    }
}

/// Adds a vector of bytes to its lanes' sums, which have sixteen bits since they pass 255.
#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [u16; LANES], vector: usize, pips: u8x32<S>) {
    let ([low, high], halves) = (
        &mut sums.as_chunks_mut().0.as_chunks_mut().0[vector],
        pips.widen(),
    );
    *low = (u16x16::load_array(simd, *low) + halves.0).to_array();
    *high = (u16x16::load_array(simd, *high) + halves.1).to_array();
}
