//! SCRUD on the vector path.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use super::hand::{Hands, Row, Tray, VECTORS, row};
use super::stream::Dice;
use super::{Kernel, Pairs, Rolling};
use crate::dice::Side;
use crate::mechanics::scrud::Round;

pub struct Pairing {
    hands: Hands,
    ties: Option<Side>,
    overlap: bool,
}

impl Pairing {
    pub fn new(round: &Round) -> Self {
        Self {
            hands: Hands::new(&round.pools, round.clamp),
            ties: round.ties,
            overlap: round.overlap,
        }
    }
}

impl Kernel for Pairing {
    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        rolling: Option<&[Rolling; 2]>,
        pairs: &mut Pairs,
    ) {
        self.hands.roll(tray, dice, rolling);
        for side in Side::BOTH {
            let (own, enemy) = (&tray.at_least[side], &tray.at_least[side.enemy()]);
            let loses_ties = self.ties == Some(side.enemy());
            let defeats = if self.overlap {
                suffered::<S, true>(tray.simd, own, enemy, loses_ties)
            } else {
                suffered::<S, false>(tray.simd, own, enemy, loses_ties)
            };
            for (defeats, [low, high]) in defeats
                .iter()
                .zip(pairs[side].as_chunks_mut().0.as_chunks_mut().0)
            {
                let halves = defeats.widen();
                (*low, *high) = (halves.0.to_array(), halves.1.to_array());
            }
        }
    }
}

/// In a side's line, the dice of one score stand between the count above that score and the count
/// at it. Those that stand within the count of the enemy's better dice are defeated.
#[inline(always)]
fn suffered<S: Simd, const OVERLAP: bool>(
    simd: S,
    own: &[Row<S>],
    enemy: &[Row<S>],
    loses_ties: bool,
) -> Row<S> {
    let none = row(simd, 0);
    let (mut defeats, all) = (none, own.last().unwrap_or(&none));
    for score in usize::from(!loses_ties)..own.len() {
        let above = if score == 0 { &none } else { &own[score - 1] };
        let better = &enemy[score - usize::from(!loses_ties)];
        for at in 0..VECTORS {
            let (mut above, mut reached) = (above[at], own[score][at]);
            if OVERLAP {
                // The lowest die stands in every place beyond the end of its line.
                above |= above.simd_eq(all[at]).to_vector().bitcast::<u8x32<S>>();
                reached |= reached.simd_eq(all[at]).to_vector().bitcast::<u8x32<S>>();
            }
            defeats[at] += reached.min(better[at]).saturating_sub(above);
        }
    }
    defeats
}
