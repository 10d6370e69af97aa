//! A cancel-and-sum fight to the finish.

use super::duel::{Duel, Phase};
use super::duel_odds::DuelOdds;
use super::fight_kernel::Melees;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Cost, Wins};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::mechanics::reserves::{InTurn, Reserves};
use crate::mechanics::step::Status;
use crate::odds::{Joint, Tally};

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    pub duel: Duel,
    pub reserves: Reserves,
    pub max_rounds: usize,
}

impl Fight {
    pub fn whole_strength(&self) -> [usize; 2] {
        let (strength, units) = (self.duel.strength, self.reserves.units);
        Side::both(|side| usize::from(strength[side]) * usize::from(units[side]))
    }

    /// The phases in which no melee can change anything.
    pub fn stalled_phases(&self, task: Task) -> Result<Vec<Phase>> {
        let mut stalled = Vec::new();
        for phase in self.phases() {
            if phase.charges == [false; 2] && self.duel.is_stalled(phase, task)? {
                stalled.push(phase);
            }
        }
        Ok(stalled)
    }

    /// Every phase that it, or a fight between smaller armies, might come to.
    fn phases(&self) -> Vec<Phase> {
        self.duel.phases(self.reserves.most_support())
    }

    fn chain(&self, duel: Duel, rounds: &[&Joint], task: Task) -> Result<InTurn<DuelOdds>> {
        Ok(InTurn {
            step: DuelOdds::new(duel, self.phases(), rounds, task)?,
            reserves: self.reserves,
            states: self.states(),
        })
    }

    /// About how many it can be in.
    fn states(&self) -> f64 {
        let [ours, theirs] = self.whole_strength().map(|strength| strength as f64);
        ours * theirs * if self.duel.can_disorder() { 4.0 } else { 1.0 }
    }

    fn moves(&self) -> f64 {
        let mut hurts = self.duel.melee.hurts.clone();
        hurts.dedup_by_key(|hurt| (hurt.losses, hurt.status.min(Status::DESTROYED)));
        self.states() * hurts.len().pow(2) as f64 / 2.0
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        let (first, volleys) = (self.duel.first.outline(), self.duel.volleys.outline());
        let [ours, theirs] = self.reserves.units;
        let rounds = self.max_rounds.min(5 * usize::from(ours.min(theirs)));
        Outline {
            most: self.whole_strength(),
            max_rounds: self.max_rounds,
            effort: (first.effort + volleys.effort + 20) * rounds,
            ..first
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let stalled = self.stalled_phases(simulation.task)?;
        let melees = Melees::new(&self.duel, self.reserves, stalled);
        simulation.fights(&|| Box::new(melees.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        let round = |phase| Box::new(self.duel.round_in(phase)) as _;
        self.phases().into_iter().map(round).collect()
    }

    fn own_cost(&self) -> Cost {
        let whole = Cost::of_chain(self.states(), self.moves(), self.max_rounds);
        // Only the states of two of the attacker's units wait at once.
        Cost {
            bytes: whole.bytes * 2.0 / f64::from(self.reserves.units[0].max(2)),
            ..whole
        }
    }

    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally> {
        let chain = self.chain(self.duel.clone(), rounds, task)?;
        exact::solve(&chain, self.max_rounds, task)
    }

    fn holds_smaller_armies(&self) -> bool {
        self.moves() < 2e7
    }

    fn smaller_armies(&self, rounds: &[&Joint], task: Task) -> Result<Option<Wins>> {
        // Why a unit quits does not change who wins, and fewer outcomes are quicker.
        let mut duel = self.duel.clone();
        for hurt in duel.melee.hurts.iter_mut().chain(&mut duel.fire.hurts) {
            hurt.status = hurt.status.min(Status::DESTROYED);
        }
        let chain = self.chain(duel, rounds, task)?;
        let all = self.reserves.units.map(usize::from);
        let start = |units| chain.start_with(units);
        Wins::find(&chain, all, start, self.max_rounds, task)
    }
}
