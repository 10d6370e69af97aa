//! A cancel-and-sum fight, as the engines take it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fight::{Fight, Hurt, Phase, Standing};
use super::fight_kernel::Melees;
use super::sums::sum_of;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Chain, Cost, Wins};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::odds::{Joint, Tally, product};

impl Fight {
    /// About how many it can be in.
    fn states(&self) -> f64 {
        let [ours, theirs] = self.whole_strength().map(|strength| strength as f64);
        ours * theirs * if self.can_disorder() { 4.0 } else { 1.0 }
    }

    fn moves(&self) -> f64 {
        let mut hurts = self.melee.hurts.clone();
        hurts.dedup();
        self.states() * hurts.len().pow(2) as f64 / 2.0
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        let (first, volleys) = (self.first.outline(), self.volleys.outline());
        let rounds = self
            .max_rounds
            .min(5 * usize::from(self.units[0].min(self.units[1])));
        let effort = (first.effort + volleys.effort + 20) * rounds;
        Outline {
            most: self.whole_strength(),
            max_rounds: self.max_rounds,
            effort,
            ..first
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let melees = Melees::new(self, self.stalled_phases(simulation.task)?);
        simulation.fights(&|| Box::new(melees.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        self.phases()
            .into_iter()
            .map(|phase| Box::new(self.round_in(phase)) as _)
            .collect()
    }

    fn own_cost(&self) -> Cost {
        let whole = Cost::of_chain(self.states(), self.moves(), self.max_rounds);
        // Only the states of two of the attacker's units wait at once.
        Cost {
            bytes: whole.bytes * 2.0 / f64::from(self.units[0].max(2)),
            ..whole
        }
    }

    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally> {
        exact::solve(&Hurts::new(self, rounds, task)?, self.max_rounds, task)
    }

    fn holds_smaller_armies(&self) -> bool {
        self.moves() < 2e7
    }

    fn smaller_armies(&self, rounds: &[&Joint], task: Task) -> Result<Option<Wins>> {
        let start = |units: [usize; 2]| {
            Side::both(|side| self.fresh(side, self.units[side] - units[side] as u8))
        };
        let chain = Hurts::new(self, rounds, task)?;
        let all = self.units.map(usize::from);
        Wins::find(&chain, all, start, self.max_rounds, task)
    }
}

/// A fight, and the odds of what its dice do.
struct Hurts<'a> {
    fight: &'a Fight,
    /// To both sides, in each phase.
    melees: FxHashMap<Phase, Vec<([Hurt; 2], f64)>>,
    /// To each side, by its enemy's volley.
    volleys: [Vec<(Hurt, f64)>; 2],
    states: f64,
}

impl<'a> Hurts<'a> {
    fn new(fight: &'a Fight, rounds: &[&Joint], task: Task) -> Result<Self> {
        let mut melees = FxHashMap::default();
        for (phase, &sums) in fight.phases().into_iter().zip(rounds) {
            task.check()?;
            let scoring = fight.scoring_of(&fight.round_in(phase));
            let mut hurts = BTreeMap::<[Hurt; 2], f64>::new();
            for blow in scoring.gather(&Tally::of_round(sums.clone(), true)).blows {
                let hurt = fight.hurts(&fight.melee, blow.rows);
                *hurts.entry(hurt).or_default() += blow.weight;
            }
            melees.insert(phase, hurts.into_iter().collect());
        }
        let volleys = Side::both(|side| {
            let mut hurts = BTreeMap::<Hurt, f64>::new();
            for (sum, chance) in (0..).zip(sum_of(fight.volleys.pools[side.enemy()].dice())) {
                let row = fight.fire.scoring.row_for(side.enemy(), None, sum);
                *hurts.entry(fight.hurt(&fight.fire, side, row)).or_default() += chance;
            }
            hurts
                .into_iter()
                .filter(|&(_, chance)| chance > 0.0)
                .collect()
        });
        Ok(Self {
            fight,
            melees,
            volleys,
            states: fight.states(),
        })
    }
}

impl Chain for Hurts<'_> {
    type State = [Standing; 2];

    fn start(&self) -> Self::State {
        Side::both(|side| self.fight.fresh(side, 0))
    }

    fn quits(&self, sides: &Self::State) -> [bool; 2] {
        Fight::quits(sides)
    }

    fn losses(&self, sides: &Self::State) -> [u16; 2] {
        self.fight.losses(sides)
    }

    fn moves(&self, &sides: &Self::State, _: Task) -> Result<Vec<(Self::State, f64)>> {
        let (fight, unharmed) = (self.fight, [(Hurt::default(), 1.0)]);
        let [ours, theirs] = Side::both(|side| match sides[side.enemy()].is_engaged {
            true => &unharmed[..],
            false => &self.volleys[side],
        });
        let mut moves = Vec::with_capacity(32);
        for &(attackers, one) in ours {
            for &(defenders, other) in theirs {
                let shot = fight.suffer(sides, [attackers, defenders]);
                let so_far = product(one, other);
                if Fight::quits(&shot) != [false; 2] {
                    moves.push((fight.end_round(shot), so_far));
                    continue;
                }
                for &(hurts, chance) in &self.melees[&fight.phase(&shot)] {
                    let after = fight.end_round(fight.suffer(shot, hurts));
                    moves.push((after, product(so_far, chance)));
                }
            }
        }
        Ok(moves)
    }

    fn share(&self, _: &Self::State) -> f64 {
        1.0 / self.states
    }
}
