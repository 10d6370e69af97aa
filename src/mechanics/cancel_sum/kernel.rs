//! A round of cancel-and-sum on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x32};

use super::round::{Cancel, Round};
use crate::dice::{Pool, Side};
use crate::engine::simulate::{Hand, Kernel, LANES, Lanes, Pairs, Rolling, Tray, VECTORS};
use crate::engine::{OneRound, Outline};

/// Artillery dice that are thrown at a time. Their pips fit a byte.
const BATTERY: usize = 20;

impl OneRound for Round {
    fn outline(&self) -> Outline {
        let dice = self
            .pools
            .iter()
            .cloned()
            .chain(self.artillery.map(Pool::of_d6))
            .collect();
        let effort = self.dice(Side::Attacker) + self.dice(Side::Defender);
        Outline {
            dice,
            most: self.highest_sums(),
            max_rounds: 0,
            effort,
        }
    }

    fn kernel(&self) -> Box<dyn Kernel> {
        Box::new(Summing::new(self))
    }
}

#[derive(Clone)]
pub struct Summing {
    /// They count the dice that reach each score, highest first.
    hands: [Hand; 2],
    /// For each number from the highest score down to 1, the score whose count is of the dice
    /// that reach it.
    ladder: Vec<Rung>,
    /// The rungs of it that are sure to add up within a byte.
    rungs: usize,
    artillery: [usize; 2],
}

#[derive(Clone, Copy)]
struct Rung {
    score: usize,
    cancel: Cancel,
}

impl Summing {
    pub fn new(round: &Round) -> Self {
        let scores = Pool::scores(&round.pools, true);
        let numbers = (1..=scores.first().copied().unwrap_or(0)).rev();
        let ladder = numbers.map(|number| Rung {
            score: scores.partition_point(|&score| score >= number) - 1,
            cancel: round.cancel_at(number),
        });
        let units = round.pools[0].len().max(round.pools[1].len()).max(1);
        Self {
            hands: round
                .pools
                .each_ref()
                .map(|pool| Hand::reaching(pool, &scores, true)),
            ladder: ladder.collect(),
            rungs: usize::from(u8::MAX) / units,
            artillery: round.artillery,
        }
    }

    pub fn roll_ranks(
        &mut self,
        tray: &mut Tray,
        rolling: Option<&[Rolling; 2]>,
        sums: &mut Pairs,
    ) {
        for side in Side::BOTH {
            self.hands[side].roll(tray, rolling.map(|rolling| &rolling[side]));
        }
        dispatch!(tray.level, simd => {
            for at in 0..VECTORS {
                self.sum_uncancelled(simd, at, sums);
            }
            for side in Side::BOTH {
                for fired in (0..self.artillery[side]).step_by(BATTERY) {
                    add_pips(tray.throw(6, BATTERY.min(self.artillery[side] - fired)), &mut sums[side]);
                }
            }
        });
    }

    /// A die that shows 4 is counted at 4, 3, 2 and 1, so the sum needs no multiplying.
    #[inline(always)]
    fn sum_uncancelled<S: Simd>(&self, simd: S, at: usize, sums: &mut Pairs) {
        let (attacker, defender) = (self.hands[0].passed(), self.hands[1].passed());
        let none = [u8x64::splat(simd, 0); 2];
        let (mut above, mut uncancelled) = (none, none);
        // Sums have sixteen bits, and so take two vectors.
        let mut halves = [[u16x32::splat(simd, 0); 2]; 2];
        for rungs in self.ladder.chunks(self.rungs) {
            let mut pips = none;
            for &Rung { score, cancel } in rungs {
                let reached = [
                    attacker[score].vector(simd, at),
                    defender[score].vector(simd, at),
                ];
                let (ours, theirs) = (reached[0] - above[0], reached[1] - above[1]);
                uncancelled[0] += left(cancel, ours, theirs);
                uncancelled[1] += left(cancel, theirs, ours);
                pips = [pips[0] + uncancelled[0], pips[1] + uncancelled[1]];
                above = reached;
            }
            for ([low, high], pips) in halves.iter_mut().zip(pips) {
                let widened = pips.widen();
                (*low, *high) = (*low + widened.0, *high + widened.1);
            }
        }
        for (sums, [low, high]) in sums.iter_mut().zip(halves) {
            sums.as_chunks_mut().0.as_chunks_mut().0[at] = [low.to_array(), high.to_array()];
        }
    }
}

impl Kernel for Summing {
    fn roll(&mut self, tray: &mut Tray, sums: &mut Pairs) {
        self.roll_ranks(tray, None, sums);
    }
}

#[inline(always)]
fn left<S: Simd>(cancel: Cancel, own: u8x64<S>, enemy: u8x64<S>) -> u8x64<S> {
    match cancel {
        Cancel::OneForOne => own.saturating_sub(enemy),
        Cancel::AllMatching => own & enemy.simd_eq(0).to_vector().bitcast::<u8x64<S>>(),
        Cancel::None => own,
    }
}

#[inline(always)]
fn add_pips(guns: &[Lanes<u8>], sums: &mut Lanes<u16>) {
    let mut pips = Lanes::<u8>::default();
    for faces in guns {
        for lane in 0..LANES {
            pips[lane] += 6 - faces[lane];
        }
    }
    for lane in 0..LANES {
        sums[lane] += u16::from(pips[lane]);
    }
}
