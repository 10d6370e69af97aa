//! Cancel-and-sum on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16};

use super::hand::{HANDFUL, Hands, Row, Tray, VECTORS, row};
use super::stream::Dice;
use super::{Kernel, Pairs, Rolling};
use crate::dice::Side;
use crate::rules::cancel_sum::{Cancel, Round};

pub struct Summing {
    hands: Hands,
    artillery: [usize; 2],
    cancel: Cancel,
}

/// Sixteen bits in each lane, since sums pass 255.
type Sums<S> = [[u16x16<S>; 2]; VECTORS];

impl Summing {
    pub fn new(round: &Round) -> Self {
        Self {
            hands: Hands::new(&round.pools, true),
            artillery: round.artillery,
            cancel: round.cancel,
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
        let simd = tray.simd;
        self.hands.roll(tray, dice, rolling);
        // Faces count from 0, so each gun is worth one more than it shows.
        let mut sums = [
            [[u16x16::splat(simd, self.artillery[0] as u16); 2]; VECTORS],
            [[u16x16::splat(simd, self.artillery[1] as u16); 2]; VECTORS],
        ];
        let (none, [attacker, defender]) = (row(simd, 0), &tray.at_least);
        let mut above = [&none; 2];
        for ((&score, attacker), defender) in self.hands.scores.iter().zip(attacker).zip(defender) {
            let score = u16x16::splat(simd, score as u16);
            for at in 0..VECTORS {
                let (ours, theirs) = (attacker[at] - above[0][at], defender[at] - above[1][at]);
                add(&mut sums[0][at], left(self.cancel, ours, theirs), score);
                add(&mut sums[1][at], left(self.cancel, theirs, ours), score);
            }
            above = [attacker, defender];
        }
        for side in Side::BOTH {
            for fired in (0..self.artillery[side]).step_by(HANDFUL) {
                let faces = &mut tray.faces[..HANDFUL.min(self.artillery[side] - fired)];
                dice.fill(6, faces.as_flattened_mut());
                add_pips(simd, &mut sums[side], faces);
            }
            for (sum, lanes) in sums[side].as_flattened().iter().zip(pairs[side].as_chunks_mut().0)
            {
                *lanes = sum.to_array();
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

#[inline(always)]
fn add<S: Simd>(sum: &mut [u16x16<S>; 2], count: u8x32<S>, each: u16x16<S>) {
    let (low, high) = count.widen();
    sum[0] += low * each;
    sum[1] += high * each;
}

#[inline(always)]
fn add_pips<S: Simd>(simd: S, sums: &mut Sums<S>, faces: &[Row<S>]) {
    let mut pips = row(simd, 0);
    for die in faces {
        for at in 0..VECTORS {
            pips[at] += die[at];
        }
    }
    for at in 0..VECTORS {
        add(&mut sums[at], pips[at], u16x16::splat(simd, 1));
    }
}
