//! A SCRUD fight without attrition, on the vector path.

use std::collections::HashMap;

use fearless_simd::dispatch;

use super::fight::Fight;
use super::kernel::Pairing;
use crate::dice::Side;
use crate::engine::simulate::{
    Divisor, FightKernel, LANES, Lanes, Pairs, Rolling, Standings, VectorRoller,
};

pub struct Skirmish {
    fight: Fight,
    pairing: Pairing,
    lost: [Lanes<u8>; 2],
    carried: [Lanes<u8>; 2],
    rolling: [Rolling; 2],
    defeats: Pairs,
    /// By the two sides' losses. Finding out is slow, and few states are asked about.
    is_stalled: HashMap<[u8; 2], bool>,
}

impl Skirmish {
    pub fn new(fight: &Fight) -> Self {
        Self {
            fight: fight.clone(),
            pairing: Pairing::new(&fight.all),
            lost: Default::default(),
            carried: Default::default(),
            rolling: Default::default(),
            defeats: Default::default(),
            is_stalled: HashMap::new(),
        }
    }

    /// [`Fight::rolling`] in every lane.
    #[inline(always)]
    fn form_up(&mut self, side: Side, fresh: &Lanes<bool>) {
        let (units, frontage) = (
            self.fight.units()[side] as u8,
            self.fight.frontage[side] as u8,
        );
        let (best_first, Rolling { first, end }) = (self.fight.best_first, &mut self.rolling[side]);
        let carry = self.fight.carry;
        for lane in 0..LANES {
            let lost = self.lost[side][lane] * u8::from(!fresh[lane]);
            self.carried[side][lane] *= u8::from(carry & !fresh[lane]);
            self.lost[side][lane] = lost;
            first[lane] = if best_first { lost } else { 0 };
            end[lane] = first[lane] + (units - lost).min(frontage);
        }
    }

    /// [`Fight::toll`] in every lane.
    #[inline(always)]
    fn suffer(&mut self, side: Side, standings: &mut Standings) {
        let (units, breaks_at) = (
            self.fight.units()[side] as u16,
            self.fight.breaks_at[side] as u16,
        );
        let per_loss = Divisor::new(self.fight.defeats_per_loss);
        for lane in 0..LANES {
            let carried = u16::from(self.carried[side][lane]);
            let (more, carried) = per_loss.divide(carried + self.defeats[side][lane]);
            let lost = units.min(u16::from(self.lost[side][lane]) + more);
            (self.lost[side][lane], self.carried[side][lane]) = (lost as u8, carried as u8);
            standings.losses[side][lane] = lost;
            standings.quits[side][lane] = lost >= breaks_at;
        }
    }
}

impl FightKernel for Skirmish {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        for side in Side::BOTH {
            dispatch!(roller.level, _ => self.form_up(side, fresh));
        }
        self.pairing
            .roll_ranks(roller, Some(&self.rolling), &mut self.defeats);
        for side in Side::BOTH {
            dispatch!(roller.level, _ => self.suffer(side, standings));
        }
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        let lost = [self.lost[0][lane], self.lost[1][lane]];
        let find_out = || {
            self.fight
                .is_stalled(&self.fight.round_after(lost.map(usize::from)))
        };
        *self.is_stalled.entry(lost).or_insert_with(find_out)
    }
}
