//! The simulator: battles in fixed batches, each batch with a random stream of its own.

mod counter;
mod cut;
mod fights;
mod hand;
mod lanes;
mod passes;
mod roller;
mod shishua;
mod stream;

use std::ops::RangeInclusive;

use fearless_simd::Level;
pub use fights::{FightKernel, Standings};
pub use hand::{Hand, Rolling};
pub use lanes::{Divisor, LANES, Lanes, vectors};
pub use passes::Chance;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
pub use roller::VectorRoller;
pub use stream::Stream;

use self::counter::{Counter, NumberCounter};
pub use self::fights::FightBatch;
use self::lanes::EVERY_LANE;
use super::{Matchup, Options, Outline, Task, parallel};
use crate::error::Result;
use crate::odds::{Causes, Ending, Tally};

const ROUND_BATCH: u64 = 1 << 16;
const FIGHT_BATCH: u64 = 1 << 14;
const BATTLE_BATCH: u64 = 1 << 13;
/// Batches to a counter, so that no `u32` in it overflows.
const MOST_BATCHES: usize = 1 << 10;

/// A number for each side, in each lane.
pub type Pairs = [Lanes<u16>; 2];

/// Rolls one round in every lane.
pub trait Kernel: Send {
    fn roll(&mut self, roller: &mut VectorRoller, pairs: &mut Pairs);

    /// Fails if the last roll could not be worked out, as when a formula divides by 0.
    fn check(&mut self) -> Result<()> {
        Ok(())
    }

    /// The bounds of any more numbers that a roll makes, each of which is counted by itself.
    fn others(&self) -> Vec<RangeInclusive<i32>> {
        Vec::new()
    }

    /// One of [`Self::others`], as the last roll left it.
    fn other(&self, _place: usize) -> Option<&Lanes<i32>> {
        None
    }
}

pub fn tally(matchup: &dyn Matchup, options: &Options, task: Task) -> Result<Tally> {
    tally_at(Level::new(), matchup, options, task)
}

pub fn tally_at(
    level: Level,
    matchup: &dyn Matchup,
    options: &Options,
    task: Task,
) -> Result<Tally> {
    let outline = matchup.outline();
    let stream = Stream::new(options.seed, &outline.dice);
    matchup.simulate(&Simulation {
        level,
        outline,
        stream,
        trials: options.trials,
        task,
    })
}

/// Roughly how long a matchup's trials take on one core. It counts dice, so it is the same on
/// every machine.
pub fn seconds(matchup: &dyn Matchup, trials: u64) -> f64 {
    const SECONDS_A_DIE: f64 = 1.2e-10;
    const SECONDS_TO_START: f64 = 5e-5;
    SECONDS_TO_START + matchup.outline().effort as f64 * trials as f64 * SECONDS_A_DIE
}

/// The trials of one matchup, waiting for its kernel.
pub struct Simulation<'a> {
    level: Level,
    outline: Outline,
    stream: Stream,
    trials: u64,
    pub task: Task<'a>,
}

impl Simulation<'_> {
    pub fn rounds(&self, kernel: &(dyn Fn() -> Box<dyn Kernel> + Sync)) -> Result<Tally> {
        let start = || {
            let kernel = kernel();
            let counter = |range| NumberCounter::new(range, self.trials);
            RoundBatch {
                pairs: Counter::new(self.outline.most, self.trials),
                others: kernel.others().into_iter().map(counter).collect(),
                kernel,
            }
        };
        let roll = |batch: &mut RoundBatch, roller: &mut VectorRoller, trials: usize| {
            batch.roll(roller, trials, self.task)
        };
        self.batches(ROUND_BATCH, start, roll, RoundBatch::finish)
    }

    pub fn fights(&self, kernel: &(dyn Fn() -> Box<dyn FightKernel> + Sync)) -> Result<Tally> {
        let mut first = kernel();
        if first.is_stalled(0) {
            // Nothing can change from the start, and so nothing is rolled.
            self.task.step(1.0)?;
            let (ending, all) = (Ending::Stalemate, self.trials as f64);
            let tally = Tally::of_fights([(ending, [0; 2], all)], [(ending, 0, all)], false);
            return Ok(match first.causes() {
                Some(_) => tally.with_causes(Causes::from_iter([([[0; 2]; 2], all)])),
                None => tally,
            });
        }
        self.batches(
            FIGHT_BATCH,
            || FightBatch::new(kernel(), &self.outline, self.trials),
            |fights, roller, trials| fights.fight(roller, trials, self.task),
            FightBatch::finish,
        )
    }

    /// For battles that no kernel rolls. `fight` is given a batch's generator and its trials.
    pub fn one_by_one(
        &self,
        fight: &(dyn Fn(&mut Xoshiro256PlusPlus, u64) -> Result<Tally> + Sync),
    ) -> Result<Tally> {
        let batches = self.trials.div_ceil(BATTLE_BATCH);
        let mut whole = Tally::default();
        // Only so many tallies wait to be added up.
        for first in (0..batches).step_by(256) {
            let tallies = parallel::try_map(first..batches.min(first + 256), |batch| {
                let trials = BATTLE_BATCH.min(self.trials - batch * BATTLE_BATCH);
                let tally = fight(&mut self.stream.rng(batch), trials)?;
                self.task.step(trials as f64 / self.trials as f64)?;
                Ok(tally)
            });
            whole = tallies?.iter().fold(whole, |sum, tally| sum.plus(tally));
        }
        Ok(whole)
    }

    /// Counts are whole numbers, so how rayon groups the batches cannot change their sum.
    fn batches<T: Send>(
        &self,
        size: u64,
        start: impl Fn() -> T + Sync,
        roll: impl Fn(&mut T, &mut VectorRoller, usize) -> Result<()> + Sync,
        finish: impl Fn(T) -> Tally + Sync,
    ) -> Result<Tally> {
        let roll_one = |(mut counted, mut roller): (T, VectorRoller), batch: usize| {
            let trials = size.min(self.trials - batch as u64 * size);
            roller.begin(self.stream, batch as u64);
            roll(&mut counted, &mut roller, trials as usize)?;
            self.task.step(trials as f64 / self.trials as f64)?;
            Ok((counted, roller))
        };
        let batches = (0..self.trials.div_ceil(size) as usize).into_par_iter();
        let counted = batches
            .with_max_len(MOST_BATCHES)
            .try_fold(|| (start(), VectorRoller::new(self.level)), roll_one);
        let tallies = counted.map(|done: Result<(T, VectorRoller)>| Ok(finish(done?.0)));
        tallies.try_reduce(Tally::default, |one, other| Ok(one.plus(&other)))
    }
}

/// One thread's rounds.
struct RoundBatch {
    kernel: Box<dyn Kernel>,
    pairs: Counter<2>,
    others: Vec<NumberCounter>,
}

impl RoundBatch {
    fn roll(&mut self, roller: &mut VectorRoller, trials: usize, task: Task) -> Result<()> {
        let (mut pairs, level) = (Pairs::default(), roller.level);
        for done in (0..trials).step_by(LANES) {
            self.kernel.roll(roller, &mut pairs);
            self.kernel.check()?;
            let lanes = &EVERY_LANE[..LANES.min(trials - done)];
            self.pairs.add(level, pairs.each_ref(), lanes);
            for (place, counter) in self.others.iter_mut().enumerate() {
                // A long rules file can be slow to roll.
                task.check()?;
                if let Some(numbers) = self.kernel.other(place) {
                    counter.add(level, numbers, lanes);
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Tally {
        let mut tally = Tally::of_round(self.pairs.finish().collect(), false);
        tally.others = self.others.into_iter().map(NumberCounter::finish).collect();
        tally
    }
}
