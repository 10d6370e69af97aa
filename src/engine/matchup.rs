//! What the engines need of a game.

use super::Task;
use super::exact::{AnyWalk, Cost, Walk, Wins};
use super::key::Keyed;
use super::simulate::{Kernel, Simulation};
use crate::dice::Pool;
use crate::error::Result;
use crate::odds::{Joint, Tally};

/// The size of a matchup.
pub struct Outline {
    /// The dice that it starts with. They name its random stream, so matchups that differ only
    /// in what is made of their dice share their luck.
    pub dice: Vec<Pool>,
    /// The highest number that each side can have in the tally.
    pub most: [usize; 2],
    /// 0 if it is one round, and no fight.
    pub max_rounds: usize,
    /// Roughly how many dice could be rolled in the time that one trial takes.
    pub effort: usize,
}

impl Outline {
    /// About the most entries that its tally can have.
    pub fn entries(&self) -> usize {
        let [height, width] = self.most;
        (height + 1)
            .saturating_mul(width + 1)
            .saturating_add(4 * self.max_rounds)
    }
}

/// Forces, and the rules by which they roll. Its key comes from deriving `Hash`.
pub trait Matchup: Keyed + Send + Sync {
    fn outline(&self) -> Outline;

    fn simulate(&self, simulation: &Simulation) -> Result<Tally>;

    /// The rounds that it can come to, whose exact odds the engine finds, shares and keeps.
    fn rounds(&self) -> Vec<Box<dyn AnyWalk>>;

    /// What [`Self::work_out`] costs.
    fn own_cost(&self) -> Cost;

    /// Its exact odds, from those of each of its rounds.
    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally>;

    /// Whether the same fight with fewer units is one of its states, and there are few enough of
    /// those to solve in a second or so. It only makes pricing a roster faster.
    fn holds_smaller_armies(&self) -> bool {
        false
    }

    /// [`Wins::find`], for a fight that holds smaller armies.
    fn smaller_armies(&self, _rounds: &[&Joint], _task: Task) -> Result<Option<Wins>> {
        Ok(None)
    }
}

/// One roll of both sides' dice, which comes to a number for each. It is a matchup by itself.
pub trait OneRound: Walk {
    fn outline(&self) -> Outline;

    fn kernel(&self) -> Box<dyn Kernel>;
}

impl<R: OneRound> Matchup for R {
    fn outline(&self) -> Outline {
        OneRound::outline(self)
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        simulation.rounds(&|| self.kernel())
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        vec![Box::new(self.clone())]
    }

    fn own_cost(&self) -> Cost {
        Cost::default()
    }

    fn work_out(&self, rounds: &[&Joint], task: Task) -> Result<Tally> {
        task.step(1.0)?;
        Ok(Tally::of_round(rounds[0].clone(), true))
    }
}
