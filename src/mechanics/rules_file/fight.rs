//! A rules file, fought to the finish.

use std::cell::RefCell;

use super::duel::Duel;
use super::fight_kernel::Fights;
use super::meeting::Meeting;
use super::steps::OneFight;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Cost, MOST_SECONDS};
use crate::engine::simulate::Simulation;
use crate::engine::{Key, Matchup, Outline, Task};
use crate::error::Result;
use crate::formula::{Batch, Exact};
use crate::mechanics::fight_measures::read_fight;
use crate::mechanics::forces::{self, MAX_ROUNDS};
use crate::mechanics::reserves::{InTurn, Reserves};
use crate::mechanics::step::{Fighter, Pair};
use crate::mechanics::{Roller, Rules, Story, trial};
use crate::odds::{Causes, Distribution, Ending, Joint, Tally};
use crate::settings::Cell;

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    duel: Duel,
    max_rounds: usize,
    /// Of one round.
    effort: usize,
}

impl Fight {
    pub fn new(meeting: Meeting, cell: &Cell) -> Result<Self> {
        let pools = Side::both(|side| meeting.sides[side].dice.clone());
        let duel = Duel::new(meeting, forces::breaks_at(cell, &pools))?;
        Ok(Self {
            effort: batch(&duel)?.effort(),
            duel,
            max_rounds: cell.count(&MAX_ROUNDS),
        })
    }

    fn states(&self) -> f64 {
        self.duel.breaks_at.map(f64::from).iter().product()
    }

    fn solve(&self, exact: &mut Exact, task: Task) -> Result<Tally> {
        let chain = InTurn {
            step: OneFight {
                duel: &self.duel,
                exact: RefCell::new(exact),
            },
            reserves: Reserves {
                units: [1; 2],
                support: false,
            },
            states: self.states(),
        };
        exact::solve(&chain, self.max_rounds, task)
    }
}

fn batch(duel: &Duel) -> Result<Batch> {
    Batch::varying(&duel.meeting.formula, &duel.meeting.sides, &duel.wants)
}

impl Rules for Fight {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        read_fight(tally, self.duel.strength().map(usize::from))
    }

    fn pair(&self) -> Option<&dyn Pair> {
        Some(&self.duel)
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        let (duel, mut story) = (&self.duel, Story::default());
        story.say_units(duel.strength().map(usize::from));
        let (mut units, mut rounds) = (duel.fresh(), 0);
        let ending = loop {
            match Ending::of(units.map(Fighter::has_quit)) {
                Some(ending) => break ending,
                None if duel.is_stalled(units, [0; 2]) => break Ending::Stalemate,
                None if rounds == self.max_rounds => break Ending::OutOfRounds,
                None => rounds += 1,
            }
            story.begin_round(rounds);
            units = duel.tell(units, [0; 2], roller, &mut story, false)?;
        };
        let losses = units.map(|unit| unit.hurt.losses.into());
        let causes = units.map(|unit| unit.hurt.status.cause());
        story.end(
            ending,
            rounds,
            losses,
            "no roll costs either side a unit or makes it quit",
        );
        story.tally = story
            .tally
            .with_causes(Causes::from_iter([([losses, causes], 1.0)]));
        Ok(story)
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        let sides = &self.duel.meeting.sides;
        Outline {
            dice: sides.iter().map(|side| side.dice.clone()).collect(),
            most: self.duel.strength().map(usize::from),
            max_rounds: self.max_rounds,
            effort: (self.effort + 20) * self.max_rounds.min(8),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let kernel = Fights::new(&self.duel, batch(&self.duel)?);
        simulation.fights(&|| Box::new(kernel.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        let states = self.states();
        let chain = Cost::of_chain(states, states * states.min(64.0), self.max_rounds.min(200));
        let solve = |exact: &mut Exact| self.solve(exact, Task::UNWATCHED).map(drop);
        chain + trial::cost(Key::of(self), solve)
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        self.solve(&mut Exact::new(MOST_SECONDS, task), task)
    }
}
