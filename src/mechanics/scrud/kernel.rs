//! A round of SCRUD on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::round::Round;
use crate::dice::{Pool, Side};
use crate::engine::simulate::{Hand, Kernel, LANES, Lanes, Pairs, Rolling, Tray, VECTORS};
use crate::engine::{OneRound, Outline};

static NOBODY: Lanes<u8> = Lanes([0; LANES]);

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
            let (own, enemy) = (self.hands[side].passed(), self.hands[side.enemy()].passed());
            let loses_ties = self.ties == Some(side.enemy());
            match self.overlap {
                true => suffered::<_, true>(simd, own, enemy, loses_ties, &mut defeats[side]),
                false => suffered::<_, false>(simd, own, enemy, loses_ties, &mut defeats[side]),
            }
        });
    }
}

/// In a side's line, the dice of one score stand between the count above that score and the count
/// at it. Those that stand within the count of the enemy's better dice are defeated.
#[inline(always)]
fn suffered<S: Simd, const OVERLAP: bool>(
    simd: S,
    own: &[Lanes<u8>],
    enemy: &[Lanes<u8>],
    loses_ties: bool,
    defeats: &mut Lanes<u16>,
) {
    let (none, all) = (u8x64::splat(simd, 0), &own[own.len() - 1]);
    let (mut above, at_risk) = if loses_ties {
        (&NOBODY, own)
    } else {
        (&own[0], &own[1..])
    };
    let mut sums = [none; VECTORS];
    for (reached, better) in at_risk.iter().zip(enemy) {
        for at in 0..VECTORS {
            let (mut first, mut end) = (above.vector(simd, at), reached.vector(simd, at));
            if OVERLAP {
                // The lowest die stands in every place beyond the end of its line.
                first = first.simd_eq(all.vector(simd, at)).select(!none, first);
                end = end.simd_eq(all.vector(simd, at)).select(!none, end);
            }
            sums[at] += end.min(better.vector(simd, at)).saturating_sub(first);
        }
        above = reached;
    }
    for (sum, halves) in sums
        .into_iter()
        .zip(defeats.as_chunks_mut().0.as_chunks_mut().0)
    {
        let (low, high) = sum.widen();
        *halves = [low.to_array(), high.to_array()];
    }
}

impl Kernel for Pairing {
    fn roll(&mut self, tray: &mut Tray, defeats: &mut Pairs) {
        self.roll_ranks(tray, None, defeats);
    }
}
