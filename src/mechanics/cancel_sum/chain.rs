//! A cancel-and-sum fight, as the engines take it.

use super::fight::{Fight, Standing, Status};
use super::fight_kernel::Melees;
use crate::engine::exact::{self, AnyWalk, Chain, Cost};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::odds::{Joint, Tally};

impl Fight {
    fn states(&self) -> f64 {
        self.phases() as f64 * f64::from(self.strength[0]) * f64::from(self.strength[1])
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        let first = Matchup::outline(&self.first);
        let effort = (first.effort + 20) * self.max_rounds.min(5);
        Outline {
            most: self.strength.map(usize::from),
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
        (0..self.phases())
            .map(|phase| Box::new(self.round_in(phase).0) as _)
            .collect()
    }

    fn own_cost(&self) -> Cost {
        let moves = self.states() * self.hurts.len().pow(2) as f64 / 2.0;
        Cost::of_chain(self.states(), moves, self.max_rounds)
    }

    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally> {
        let rows = rounds.iter().enumerate().map(|(phase, sums)| {
            let gathered = self
                .round_in(phase)
                .1
                .gather(&Tally::of_round((*sums).clone(), true));
            gathered
                .rows
                .iter()
                .map(|&(_, rows, chance)| (rows.map(|row| row as u16), chance))
                .collect()
        });
        exact::solve(
            &Rows {
                fight: self,
                by_phase: rows.collect(),
            },
            self.max_rounds,
            task,
        )
    }
}

/// A fight, and the odds of the rows that each side inflicts.
struct Rows<'a> {
    fight: &'a Fight,
    by_phase: Vec<Joint>,
}

impl Chain for Rows<'_> {
    type State = [Standing; 2];

    fn start(&self) -> Self::State {
        Default::default()
    }

    fn quits(&self, sides: &Self::State) -> [bool; 2] {
        sides.map(|side| side.status == Status::Quit)
    }

    fn losses(&self, sides: &Self::State) -> [u16; 2] {
        sides.map(|side| side.lost.into())
    }

    fn moves(&self, &sides: &Self::State, _: Task) -> Result<Vec<(Self::State, f64)>> {
        let rows = self.by_phase[Fight::phase(sides.map(|side| side.status))].iter();
        Ok(rows
            .map(|(rows, chance)| (self.fight.after(sides, rows.map(usize::from)), chance))
            .collect())
    }

    fn share(&self, _: &Self::State) -> f64 {
        1.0 / self.fight.states()
    }
}
