//! A round of SCRUD on the vector path.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::round::Round;
use crate::dice::{Pool, Side};
use crate::engine::simulate::{Hand, Kernel, Pairs, Rolling, VectorRoller, vectors};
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
        roller: &mut VectorRoller,
        rolling: Option<&[Rolling; 2]>,
        defeats: &mut Pairs,
    ) {
        for side in Side::BOTH {
            self.hands[side].roll(roller, rolling.map(|rolling| &rolling[side]));
        }
        dispatch!(roller.level, simd => match (self.ties, self.overlap) {
            (None, false) => self.pair_off::<_, true>(simd, defeats),
            _ => self.pair_off::<_, false>(simd, defeats),
        });
    }

    /// In a side's line, the dice of one score stand between the count above that score and the
    /// count at it. Those that stand within the count of the enemy's better dice are defeated.
    #[inline(always)]
    fn pair_off<S: Simd, const IS_PLAIN: bool>(&self, simd: S, defeats: &mut Pairs) {
        let (attacker, defender) = (self.hands[0].passed(), self.hands[1].passed());
        let (none, lowest) = (S::u8s::splat(simd, 0), attacker.len() - 1);
        for at in vectors(simd) {
            let all = [
                attacker[lowest].vector(simd, at),
                defender[lowest].vector(simd, at),
            ];
            let (mut above, mut suffered) = ([none; 2], [none; 2]);
            if IS_PLAIN {
                // Nothing beats the highest score.
                above = [attacker[0].vector(simd, at), defender[0].vector(simd, at)];
            }
            let top = usize::from(IS_PLAIN);
            for (attacker, defender) in attacker[top..].iter().zip(&defender[top..]) {
                let reached = [attacker.vector(simd, at), defender.vector(simd, at)];
                for side in Side::BOTH {
                    let (mut first, mut end, mut better) =
                        (above[side], reached[side], above[side.enemy()]);
                    if !IS_PLAIN && self.ties == Some(side.enemy()) {
                        better = reached[side.enemy()];
                    }
                    if !IS_PLAIN && self.overlap {
                        // The lowest die stands in every place beyond the end of its line.
                        first = first.simd_eq(all[side]).select(!none, first);
                        end = end.simd_eq(all[side]).select(!none, end);
                    }
                    suffered[side] += end.min(better).saturating_sub(first);
                }
                above = reached;
            }
            for side in Side::BOTH {
                defeats[side].set_halves(simd, at, suffered[side].widen());
            }
        }
    }
}

impl Kernel for Pairing {
    fn roll(&mut self, roller: &mut VectorRoller, defeats: &mut Pairs) {
        self.roll_ranks(roller, None, defeats);
    }
}
