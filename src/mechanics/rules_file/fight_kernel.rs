//! A rules file's fight on the vector path.

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::duel::Duel;
use crate::dice::Side;
use crate::engine::simulate::{FightKernel, LANES, Lanes, Rolling, Standings, VectorRoller};
use crate::error::Result;
use crate::formula::{Batch, Form, Mistake};
use crate::mechanics::step::Fighter;

#[derive(Clone)]
pub struct Fights {
    duel: Duel,
    batch: Batch,
    lost: [Lanes<u8>; 2],
    has_begun: bool,
    /// What is known of each state.
    stalled: FxHashMap<[Fighter; 2], bool>,
    mistake: Option<Mistake>,
}

impl Fights {
    pub fn new(duel: &Duel, batch: Batch) -> Self {
        Self {
            duel: duel.clone(),
            batch,
            lost: Default::default(),
            has_begun: false,
            stalled: FxHashMap::default(),
            mistake: None,
        }
    }

    /// [`Meeting::ranks`](super::meeting::Meeting::ranks) in every lane.
    #[inline(always)]
    fn form_up(&mut self, side: Side, fresh: &Lanes<bool>) {
        let (start, best_first) = (self.duel.strength()[side], self.duel.meeting.best_first);
        let (lost, mut rolling, mut units) =
            (&mut self.lost[side], Rolling::default(), Lanes::default());
        for lane in 0..LANES {
            lost[lane] *= u8::from(!fresh[lane]);
            units[lane] = start - lost[lane];
            rolling.first[lane] = lost[lane] * u8::from(best_first);
            rolling.end[lane] = rolling.first[lane] + units[lane];
        }
        self.batch
            .stand(side, &rolling, &units, fresh, &Lanes::default());
    }

    #[inline(always)]
    fn suffer(&mut self, standings: &mut Standings) {
        standings.quits = Default::default();
        for (place, want) in self.duel.wants.iter().enumerate() {
            let (values, side) = (self.batch.values(place), want.side);
            for lane in 0..LANES {
                match want.form {
                    Form::Losses => self.lost[side][lane] += values[lane] as u8,
                    _ => standings.quits[side][lane] = values[lane] != 0,
                }
            }
        }
        for side in Side::BOTH {
            let breaks_at = self.duel.breaks_at[side];
            for lane in 0..LANES {
                standings.quits[side][lane] |= self.lost[side][lane] >= breaks_at;
                standings.losses[side][lane] = self.lost[side][lane].into();
                standings.causes[side][lane] = standings.quits[side][lane].into();
            }
        }
    }
}

impl FightKernel for Fights {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        self.has_begun = true;
        dispatch!(roller.level, _ => for side in Side::BOTH { self.form_up(side, fresh) });
        match self.batch.roll(roller) {
            Ok(()) => dispatch!(roller.level, _ => self.suffer(standings)),
            Err(mistake) => self.mistake = Some(mistake),
        }
    }

    fn check(&mut self) -> Result<()> {
        self.mistake
            .take()
            .map_or(Ok(()), |mistake| Err(mistake.into()))
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        let mut units = self.duel.fresh();
        for side in Side::BOTH {
            units[side].is_engaged |= self.has_begun;
            units[side].hurt.losses = self.lost[side][lane];
        }
        let known = self.stalled.entry(units);
        *known.or_insert_with(|| self.duel.is_stalled(units, [0; 2]))
    }

    fn causes(&self) -> Option<usize> {
        Some(1)
    }
}
