//! The exact odds of what a round of a fight does to two units.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::duel::{Duel, Phase};
use super::sums::sum_of;
use crate::dice::Side;
use crate::engine::Task;
use crate::error::Result;
use crate::mechanics::step::{Fighter, Hurt, Step};
use crate::odds::{Joint, Tally, product};

pub struct DuelOdds {
    duel: Duel,
    /// What both sides suffer, in each phase.
    melees: FxHashMap<Phase, Vec<([Hurt; 2], f64)>>,
    /// What each side suffers from its enemy's volley.
    volleys: [Vec<(Hurt, f64)>; 2],
}

impl DuelOdds {
    /// `sums` has the joint of the two sums in each of the phases.
    pub fn new(duel: Duel, phases: Vec<Phase>, sums: &[&Joint], task: Task) -> Result<Self> {
        let mut melees = FxHashMap::default();
        for (phase, &sums) in phases.into_iter().zip(sums) {
            task.check()?;
            let scoring = duel.scoring_of(&duel.round_in(phase));
            let mut hurts = BTreeMap::<[Hurt; 2], f64>::new();
            for blow in scoring.gather(&Tally::of_round(sums.clone(), true)).blows {
                *hurts.entry(duel.hurts(&duel.melee, blow.rows)).or_default() += blow.weight;
            }
            melees.insert(phase, hurts.into_iter().collect());
        }
        let volleys = Side::both(|side| {
            let mut hurts = BTreeMap::<Hurt, f64>::new();
            for (sum, chance) in (0..).zip(sum_of(duel.volleys.pools[side.enemy()].dice())) {
                let row = duel.fire.scoring.row_for(side.enemy(), None, sum);
                *hurts.entry(duel.hurt(&duel.fire, side, row)).or_default() += chance;
            }
            hurts.retain(|_, chance| *chance > 0.0);
            hurts.into_iter().collect()
        });
        Ok(Self {
            duel,
            melees,
            volleys,
        })
    }
}

impl Step for DuelOdds {
    fn fresh(&self) -> [Fighter; 2] {
        self.duel.fresh()
    }

    fn strength(&self) -> [u8; 2] {
        self.duel.strength
    }

    #[inline]
    fn outcomes(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        _: Task,
        each: &mut dyn FnMut([Fighter; 2], f64),
    ) -> Result<()> {
        let (duel, unharmed) = (&self.duel, [(Hurt::default(), 1.0)]);
        let [on_attacker, on_defender] = Side::both(|side| match units[side.enemy()].is_engaged {
            true => &unharmed[..],
            false => &self.volleys[side],
        });
        for &(attackers, one) in on_attacker {
            for &(defenders, other) in on_defender {
                let shot = duel.suffer(units, [attackers, defenders]);
                let so_far = product(one, other);
                if shot[0].has_quit() || shot[1].has_quit() {
                    each(Duel::engaged(shot), so_far);
                    continue;
                }
                for &(hurts, chance) in &self.melees[&duel.phase(shot, support)] {
                    let after = Duel::engaged(duel.suffer(shot, hurts));
                    each(after, product(so_far, chance));
                }
            }
        }
        Ok(())
    }
}
