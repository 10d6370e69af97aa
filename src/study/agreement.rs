//! How well the simulator agrees with the exact engine.

use super::{Answer, Grid, Odds};
use crate::engine::{Matchup, Options, Task, exact, simulate};
use crate::error::Result;
use crate::odds::Outcome;

/// The seconds that one matchup's exact odds may cost a run that did not ask for them.
const CHEAP: f64 = 0.05;
/// An interval is a 95% one only for what is expected at least this often, and missed as often.
const LEAST_EXPECTED: f64 = 10.0;

/// The places of the matchups to check: the cheap ones, thinned out until checking them takes
/// about as long as rolling them did.
pub(super) fn worth_checking(matchups: &[&dyn Matchup], trials: u64) -> Vec<usize> {
    let rolling: f64 = matchups
        .iter()
        .map(|&matchup| simulate::seconds(matchup, trials))
        .sum();
    let mut places: Vec<usize> = (0..matchups.len()).collect();
    places.retain(|&at| exact::is_cheap(matchups[at], CHEAP));
    loop {
        let chosen: Vec<&dyn Matchup> = places.iter().map(|&at| matchups[at]).collect();
        if exact::cost(&chosen).seconds <= 2.0 + rolling {
            return places;
        }
        places = places.into_iter().step_by(2).collect();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Agreement {
    pub cells: u64,
    pub intervals: u64,
    /// The intervals that hold the exact chance.
    pub held: u64,
    pub largest_error: f64,
}

impl Agreement {
    /// Compares every chance of every measure of a cell that has exact odds too.
    pub fn of(answer: &Answer) -> Self {
        let Some(truth) = answer.truth else {
            return Self::default();
        };
        let truth = Odds::new(answer.plan.grid.game, answer.reading, truth);
        let mut agreement = Self {
            cells: 1,
            ..Self::default()
        };
        let pairs = truth.distributions.iter().zip(&answer.odds().distributions);
        for (measure, (exact, simulated)) in answer.plan.grid.game.measures.iter().zip(pairs) {
            for (outcome, chance) in exact.outcomes().filter(|_| !simulated.is_empty()) {
                let (chance, estimate) = (chance.value(), simulated.chance(outcome.clone()));
                // An aside may be taken among very few of the battles.
                if !measure.is_aside {
                    let error = (estimate.value() - chance).abs();
                    agreement.largest_error = agreement.largest_error.max(error);
                }
                if chance.min(1.0 - chance) * simulated.weight() >= LEAST_EXPECTED {
                    agreement.intervals += 1;
                    agreement.held +=
                        u64::from((estimate.low()..=estimate.high()).contains(&chance));
                }
            }
        }
        agreement
    }

    pub fn add(&mut self, other: Self) {
        self.cells += other.cells;
        self.intervals += other.intervals;
        self.held += other.held;
        self.largest_error = self.largest_error.max(other.largest_error);
    }
}

/// How the simulator's error in one chance falls as the trials grow.
pub struct Convergence {
    pub battle: Grid,
    pub outcome: Outcome,
    pub chance: f64,
    /// For each number of trials, the error under each seed.
    pub errors: Vec<(u64, Vec<f64>)>,
    pub battles: u64,
}

impl Convergence {
    pub const SEEDS: u64 = 24;

    /// `None` if the battle's exact odds are not cheap, or nothing in it is uncertain.
    pub fn measure(battle: &Grid, options: &Options) -> Result<Option<Self>> {
        let reading = battle.split(&battle.cell(0))?;
        let matchup = reading.matchup();
        if !exact::is_cheap(matchup, CHEAP) {
            return Ok(None);
        }
        let truth = reading
            .read(&exact::tallies(&[matchup], None, Task::UNWATCHED)?[0])
            .swap_remove(0);
        let uncertain = truth
            .outcomes()
            .find(|(_, chance)| (0.02..0.98).contains(&chance.value()));
        let Some((outcome, chance)) = uncertain.map(|(o, chance)| (o.clone(), chance.value()))
        else {
            return Ok(None);
        };
        let affordable = |&trials: &u64| simulate::seconds(matchup, trials * Self::SEEDS) < 1.0;
        let ladder = (2..=6).map(|power| 10_u64.pow(power));
        let (threads, mut battles, mut errors) = (options.thread_pool()?, 0, Vec::new());
        for trials in ladder
            .filter(|&trials| trials <= options.trials.max(10_000))
            .filter(affordable)
        {
            let error = |seed| {
                // Another seed for each number of trials, or the longer runs would repeat the shorter.
                let seed = options.seed.wrapping_add(trials + seed);
                let options = options.clone().trials(trials).seed(seed);
                let tally = threads.run(|| simulate::tally(matchup, &options, Task::UNWATCHED))?;
                battles += tally.battles();
                Ok((reading.read(&tally)[0].chance(outcome.clone()).value() - chance).abs())
            };
            errors.push((trials, (0..Self::SEEDS).map(error).collect::<Result<_>>()?));
        }
        let measured = errors.len() > 1;
        Ok(measured.then(|| Self {
            battle: battle.clone(),
            outcome,
            chance,
            errors,
            battles,
        }))
    }
}
