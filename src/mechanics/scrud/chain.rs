//! A SCRUD fight, as the engines take it.

use super::attrition;
use super::fight::Fight;
use super::fight_kernel::Skirmish;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Chain, Cost, Wins};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::odds::{Joint, Tally};

impl Fight {
    /// The states that a side can be in with the same losses.
    fn remainders(&self) -> usize {
        if self.carry { self.defeats_per_loss } else { 1 }
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        let [ours, theirs] = self.frontage;
        let defeats = self.breaks_at[0].min(self.breaks_at[1]) * self.defeats_per_loss.max(1);
        let rounds = self.max_rounds.min(5 + 3 * defeats / ours.min(theirs));
        let dice = ours + theirs;
        let effort = match self.attrition {
            true => rounds * (5 + dice / 8) * dice,
            false => rounds * (dice + 10),
        };
        Outline {
            dice: self.all.pools.to_vec(),
            most: self.units(),
            max_rounds: self.max_rounds,
            effort,
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        match self.attrition {
            true => simulation.fights(&|| attrition::kernel(self)),
            false => simulation.fights(&|| Box::new(Skirmish::new(self))),
        }
    }

    /// The round after each pair of losses, attacker's major. Attrition lists its own rolls.
    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        let mut rounds: Vec<Box<dyn AnyWalk>> = Vec::new();
        for ours in (0..self.breaks_at[0]).filter(|_| !self.attrition) {
            for theirs in 0..self.breaks_at[1] {
                rounds.push(Box::new(self.round_after([ours, theirs])));
            }
        }
        rounds
    }

    fn own_cost(&self) -> Cost {
        if self.attrition {
            return attrition::cost(self);
        }
        let mut outcomes = 0.0;
        let sizes =
            |side: Side| (0..self.breaks_at[side]).map(move |lost| self.rolling(side, lost).len());
        for ours in sizes(Side::Attacker) {
            for theirs in sizes(Side::Defender) {
                let pairs = ours.min(theirs) as f64 + 1.0;
                let across = match self.all.overlap {
                    true => ours.max(theirs) as f64 + 1.0,
                    false => pairs,
                };
                outcomes += match self.all.ties {
                    Some(_) => across,
                    None => across * (pairs / 2.0 + 0.5),
                };
            }
        }
        let rounds = (self.breaks_at[0] * self.breaks_at[1]) as f64;
        let remainders = self.remainders().pow(2) as f64;
        let defeats = (self.breaks_at[0] + self.breaks_at[1]) * self.defeats_per_loss;
        let usual =
            40 + 10 * self.defeats_per_loss + defeats / self.frontage[0].min(self.frontage[1]);
        let length = if self.carry {
            usual.min(self.max_rounds)
        } else {
            self.max_rounds
        };
        let chain = Cost::of_chain(rounds * remainders, outcomes * remainders, length);
        Cost {
            seconds: chain.seconds + rounds * 2e-6,
            bytes: chain.bytes + 16.0 * outcomes,
        }
    }

    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally> {
        if self.attrition {
            return attrition::work_out(self, task);
        }
        exact::solve(&Defeats::new(self, rounds), self.max_rounds, task)
    }

    fn holds_smaller_armies(&self) -> bool {
        let is_one_kind = self.all.pools.iter().all(|pool| pool.groups().len() == 1);
        is_one_kind
            && !self.attrition
            && self.breaks_at == self.units()
            && self.own_cost().is_under(5.0)
    }

    fn smaller_armies(&self, rounds: &[&Joint], task: Task) -> Result<Option<Wins>> {
        let all = self.units();
        let start = |units: [usize; 2]| {
            Side::both(|side| Damage {
                lost: (all[side] - units[side]) as u8,
                carried: 0,
            })
        };
        let chain = Defeats::new(self, rounds);
        Wins::find(&chain, all, start, self.max_rounds, task)
    }
}

/// A fight without attrition, and the odds of the defeats in each of its rounds.
struct Defeats<'a> {
    fight: &'a Fight,
    rounds: &'a [&'a Joint],
    /// From all the states together.
    moves: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Damage {
    lost: u8,
    carried: u8,
}

impl<'a> Defeats<'a> {
    fn new(fight: &'a Fight, rounds: &'a [&'a Joint]) -> Self {
        let outcomes: usize = rounds.iter().map(|round| round.len()).sum();
        Self {
            fight,
            rounds,
            moves: outcomes as f64 * fight.remainders().pow(2) as f64,
        }
    }

    fn round(&self, [ours, theirs]: &[Damage; 2]) -> &Joint {
        self.rounds[usize::from(ours.lost) * self.fight.breaks_at[1] + usize::from(theirs.lost)]
    }
}

impl Chain for Defeats<'_> {
    type State = [Damage; 2];

    fn start(&self) -> Self::State {
        Default::default()
    }

    fn quits(&self, state: &Self::State) -> [bool; 2] {
        self.fight.quits(state.map(|side| side.lost.into()))
    }

    fn losses(&self, state: &Self::State) -> [u16; 2] {
        state.map(|side| side.lost.into())
    }

    fn moves(&self, state: &Self::State, _: Task) -> Result<Vec<(Self::State, f64)>> {
        let units = self.fight.units();
        let after = |side: Side, defeats: [u16; 2]| {
            let Damage { lost, carried } = state[side];
            let defeats = usize::from(carried) + usize::from(defeats[side]);
            let toll = self.fight.toll(defeats);
            Damage {
                lost: units[side].min(usize::from(lost) + toll.lost) as u8,
                carried: toll.carried as u8,
            }
        };
        let to = |(defeats, chance)| (Side::both(|side| after(side, defeats)), chance);
        Ok(self.round(state).iter().map(to).collect())
    }

    fn share(&self, state: &Self::State) -> f64 {
        self.round(state).len() as f64 / self.moves
    }
}
