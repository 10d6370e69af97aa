//! The two engines, each of which turns matchups into tallies. They know no game.

mod cache;
pub mod exact;
mod key;
mod matchup;
mod options;
pub mod parallel;
pub mod simulate;
mod task;

pub use cache::{Cache, Source};
pub use key::Key;
pub use matchup::{Matchup, OneRound, Outline};
pub use options::{Engine, Options, Threads};
pub use task::{Task, Watch};

use crate::error::Result;
use crate::odds::Tally;

/// Under `auto`, the seconds that a matchup's exact odds may be expected to take.
pub const CHEAP: f64 = 0.25;

/// Whether a matchup goes to the exact engine. This never depends on the grid around it.
pub fn is_exact(matchup: &dyn Matchup, options: &Options) -> bool {
    match options.engine {
        Some(Engine::Exact) => true,
        Some(Engine::Auto) => exact::is_cheap(matchup, CHEAP),
        Some(Engine::Simulate) | None => false,
    }
}

/// Matchups, sorted by the engine that is to have them.
pub struct Workload<'a> {
    pub exact: Vec<&'a dyn Matchup>,
    pub simulated: Vec<&'a dyn Matchup>,
}

impl Workload<'_> {
    pub fn cost(&self, trials: u64) -> exact::Cost {
        let mut cost = exact::cost(&self.exact);
        cost.seconds += self.seconds_rolling(trials);
        cost
    }

    fn seconds_rolling(&self, trials: u64) -> f64 {
        self.simulated
            .iter()
            .map(|matchup| simulate::seconds(*matchup, trials))
            .sum()
    }

    /// The tallies of the exact matchups, and then of the simulated ones.
    pub fn tallies(
        &self,
        options: &Options,
        cache: Option<&Cache>,
        task: Task,
    ) -> Result<Vec<Tally>> {
        if self.simulated.is_empty() {
            return exact::tallies(&self.exact, cache, task);
        }
        let whole = self.cost(options.trials).seconds;
        let exact_share = 1.0 - self.seconds_rolling(options.trials) / whole;
        let mut tallies = exact::tallies(&self.exact, cache, task.part(exact_share))?;
        let rolled = parallel::try_map(&self.simulated, |&matchup| {
            let share = simulate::seconds(matchup, options.trials) / whole;
            simulate::tally(matchup, options, task.part(share))
        });
        tallies.extend(rolled?);
        Ok(tallies)
    }
}
