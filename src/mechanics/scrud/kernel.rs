//! A round of SCRUD on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::round::Round;
use crate::dice::{Pool, Side};
use crate::engine::simulate::{Hand, Kernel, Pairs, Rolling, Tray, VECTORS};
use crate::engine::{OneRound, Outline};

impl OneRound for Round {
    fn outline(&self) -> Outline {
        let effort = self.pools[0].len() + self.pools[1].len();
        Outline {
            dice: self.pools.to_vec(),
            most: self.most_defeats(),
            max_rounds: 0,
            effort,
        }
    }

    fn kernel(&self) -> Box<dyn Kernel> {
        Box::new(Pairing::new(self))
    }
}

pub struct Pairing {
    /// They count the dice that reach each score, highest first.
    hands: [Hand; 2],
    ties: Option<Side>,
    overlap: bool,
}

impl Pairing {
    pub fn new(round: &Round) -> Self {
        let scores = Pool::scores(&round.pools, round.clamp);
        let hands = round
            .pools
            .each_ref()
            .map(|pool| Hand::reaching(pool, &scores, round.clamp));
        Self {
            hands,
            ties: round.ties,
            overlap: round.overlap,
        }
    }

    /// Gives the defeats that each side suffers.
    pub fn roll_ranks(
        &mut self,
        tray: &mut Tray,
        rolling: Option<&[Rolling; 2]>,
        defeats: &mut Pairs,
    ) {
        for side in Side::BOTH {
            self.hands[side].roll(tray, rolling.map(|rolling| &rolling[side]));
        }
        dispatch!(tray.level, simd => for side in Side::BOTH {
            let halves = defeats[side].as_chunks_mut().0.as_chunks_mut().0;
            for (defeats, [low, high]) in self.suffered(simd, side).into_iter().zip(halves) {
                let widened = defeats.widen();
                (*low, *high) = (widened.0.to_array(), widened.1.to_array());
            }
        });
    }

    /// In a side's line, the dice of one score stand between the count above that score and the
    /// count at it. Those that stand within the count of the enemy's better dice are defeated.
    #[inline(always)]
    fn suffered<S: Simd>(&self, simd: S, side: Side) -> [u8x64<S>; VECTORS] {
        let (own, enemy) = (self.hands[side].passed(), self.hands[side.enemy()].passed());
        let safe = usize::from(self.ties != Some(side.enemy()));
        let (none, all) = (u8x64::splat(simd, 0), &own[own.len() - 1]);
        let (mut defeats, mut above) = ([none; VECTORS], [none; VECTORS]);
        for (score, reaching) in own.iter().enumerate() {
            for at in 0..VECTORS {
                let mut reached = reaching.vector(simd, at);
                if self.overlap {
                    // The lowest die stands in every place beyond the end of its line.
                    reached = reached.simd_eq(all.vector(simd, at)).select(!none, reached);
                }
                if score >= safe {
                    let better = enemy[score - safe].vector(simd, at);
                    defeats[at] += reached.min(better).saturating_sub(above[at]);
                }
                above[at] = reached;
            }
        }
        defeats
    }
}

impl Kernel for Pairing {
    fn roll(&mut self, tray: &mut Tray, defeats: &mut Pairs) {
        self.roll_ranks(tray, None, defeats);
    }
}
