//! Cancel-and-sum on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16};

use super::hand::{HANDFUL, Hands, Row, Tray, VECTORS, row};
use super::stream::Dice;
use super::{Kernel, Pairs, Rolling};
use crate::dice::{Pool, Side};
use crate::rules::cancel_sum::{Cancel, Round};

pub struct Summing {
    hands: Hands,
    units: [usize; 2],
    artillery: [usize; 2],
    cancel: Cancel,
}

/// Sixteen bits in each lane, since sums pass 255.
type Sums<S> = [[u16x16<S>; 2]; VECTORS];

impl Summing {
    pub fn new(round: &Round) -> Self {
        Self {
            hands: Hands::new(&round.pools, true),
            units: round.pools.each_ref().map(Pool::len),
            artillery: round.artillery,
            cancel: round.cancel,
        }
    }

    /// A die that shows 4 is counted at 4, 3, 2 and 1, so the sum needs no multiplying, and stays
    /// in bytes for as long as it is sure to fit.
    #[inline(always)]
    fn add_uncancelled<S: Simd>(
        &self,
        simd: S,
        sums: &mut Sums<S>,
        own: &[Row<S>],
        enemy: &[Row<S>],
        units: usize,
    ) {
        let (none, scores) = (row(simd, 0), &self.hands.scores);
        let (mut uncancelled, mut pips, mut room) = (none, none, u8::MAX as usize);
        for (at, &score) in scores.iter().enumerate() {
            let above = if at == 0 { [&none; 2] } else { [&own[at - 1], &enemy[at - 1]] };
            for lanes in 0..VECTORS {
                uncancelled[lanes] += left(
                    self.cancel,
                    own[at][lanes] - above[0][lanes],
                    enemy[at][lanes] - above[1][lanes],
                );
            }
            for _ in scores.get(at + 1).copied().unwrap_or(0)..score {
                if room < units {
                    add_pips(simd, sums, &[pips]);
                    (pips, room) = (none, u8::MAX as usize);
                }
                for lanes in 0..VECTORS {
                    pips[lanes] += uncancelled[lanes];
                }
                room -= units;
            }
        }
        add_pips(simd, sums, &[pips]);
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
        for side in Side::BOTH {
            let (own, enemy) = (&tray.at_least[side], &tray.at_least[side.enemy()]);
            self.add_uncancelled(simd, &mut sums[side], own, enemy, self.units[side]);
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
fn add_pips<S: Simd>(simd: S, sums: &mut Sums<S>, faces: &[Row<S>]) {
    let mut pips = row(simd, 0);
    for die in faces {
        for at in 0..VECTORS {
            pips[at] += die[at];
        }
    }
    for at in 0..VECTORS {
        let (low, high) = pips[at].widen();
        sums[at][0] += low;
        sums[at][1] += high;
    }
}
