//! Many battles between armies that differ from one to the next, for a score.

use std::ops::AddAssign;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::buying::{Market, Muster};
use crate::balance::units::RoundRobin;
use crate::dice::Side;
use crate::engine::simulate::{self, Stream};
use crate::engine::{Engine, Options, Task, Threads, parallel};
use crate::error::{Error, Result};
use crate::mechanics::battle::{Driver, Field, MOST_KINDS};
use crate::mechanics::forces::FORCE;
use crate::odds::{Ending, Estimate};
use crate::settings::{Army, Contingent, Unit};
use crate::study::{Grid, Plan, Roster};

/// Where units stand together, each two armies need rules of their own, which then serve for this
/// many battles each way.
const FIGHTS_TOGETHER: u64 = 8;
/// Fewer pairs of armies than this say nothing of how much they vary.
const LEAST_SAMPLES: u64 = 16;

/// One army against another, which takes its turn to attack unless `only_attacks`.
pub struct Contest {
    pub own: Muster,
    pub enemy: Muster,
    pub only_attacks: bool,
}

impl Contest {
    pub fn between(own: Muster, enemy: Muster) -> Self {
        let only_attacks = false;
        Self {
            own,
            enemy,
            only_attacks,
        }
    }
}

/// Wins, and half of all that is neither won nor lost. A sample is what one pair of armies scored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub battles: u64,
    samples: f64,
    sum: f64,
    squares: f64,
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.battles += other.battles;
        self.samples += other.samples;
        self.sum += other.sum;
        self.squares += other.squares;
    }
}

impl Score {
    pub fn mean(self) -> f64 {
        self.sum / self.samples.max(1.0)
    }

    /// How many tosses of a coin would pin a chance down as closely.
    pub fn tosses(self) -> f64 {
        let (mean, samples) = (self.mean(), self.samples);
        let variance = self.squares / samples - mean * mean;
        match variance > 1e-12 {
            true => mean * (1.0 - mean) * (samples - 1.0) / variance,
            false => samples,
        }
    }

    pub fn estimate(self) -> Estimate {
        let (mean, tosses) = (self.mean(), self.tosses());
        Estimate::share(mean * tosses, (1.0 - mean) * tosses, false)
    }
}

/// Fights armies of a roster's units under one set of rules.
pub struct Umpire {
    /// It has no forces.
    pub grid: Grid,
    pub roster: Roster,
    pub units: Vec<Arc<Unit>>,
    pub options: Options,
    /// Settings that have no effect, and how the table and the roster were read.
    pub notes: Vec<String>,
    /// There is none where units stand together.
    driver: Option<Driver>,
    threads: Threads,
    /// How many times it has been asked, so that each time has fresh dice.
    asked: AtomicU64,
    battles: AtomicU64,
}

impl Umpire {
    /// Unless the options say, `trials` battles are fought for each figure that is shown.
    pub fn new(grid: &Grid, options: &Options, trials: u64, task: Task) -> Result<Self> {
        if options.engine == Some(Engine::Exact) {
            let problem = "so many armies have no exact odds: use simulate or auto";
            return Err(Error::setting("engine", problem));
        }
        let battle = grid.in_game(grid.game.mechanic.battle()?);
        let RoundRobin {
            grid,
            roster,
            units,
            ..
        } = RoundRobin::new(&battle, options)?;
        if units.len() > MOST_KINDS {
            return Err(Error::Limit {
                what: format!("a roster of {} units", units.len()),
                limit: format!("{MOST_KINDS} in mixed armies"),
                fix: "keep only the units that one game can field",
            });
        }

        // A battle of one of each finds any fault in the rules, and has their notes.
        let mut everyone = grid.clone();
        for side in Side::BOTH {
            let all = Vec::from_iter(0..units.len() as u8);
            everyone.put(&FORCE[side], vec![army_of(&units, &all).into()]);
        }
        let notes = Plan::watched(&everyone, &Options::new(), task)?.notes;
        let (threads, cell) = (options.thread_pool()?, grid.cell(0));
        let driver = grid.game.pairs_off().then(|| {
            let pairs = grid.pairs(&cell, [&units, &units])?;
            threads.run(|| Driver::new(&pairs, grid.battle_rules(&cell), task))
        });
        Ok(Self {
            options: options.or_trials(if driver.is_some() { trials } else { trials / 4 }),
            driver: driver.transpose()?,
            grid,
            roster,
            units,
            notes,
            threads,
            asked: AtomicU64::new(0),
            battles: AtomicU64::new(0),
        })
    }

    /// All that it has fought.
    pub fn battles(&self) -> u64 {
        self.battles.load(Ordering::Relaxed)
    }

    /// Fights each contest at least so many times, with dice that it has not used before. The
    /// contests meet the same random enemies, so that their scores differ less by luck.
    pub fn scores(
        &self,
        market: &Market,
        contests: &[Contest],
        battles: u64,
        task: Task,
    ) -> Result<Vec<Score>> {
        let stream = Stream::new(self.options.seed, &[]);
        let stream = stream.branch(self.asked.fetch_add(1, Ordering::Relaxed));
        let (fights, batch) = if self.driver.is_some() {
            (1, 1024)
        } else {
            (FIGHTS_TOGETHER, 32)
        };
        let samples = battles.div_ceil(2 * fights).max(LEAST_SAMPLES);
        let batches = samples.div_ceil(batch);

        let mut scores = vec![Score::default(); contests.len()];
        // Only so many batches' scores wait to be added up.
        for first in (0..batches).step_by(64) {
            let numbers = first..batches.min(first + 64);
            let jobs = (0..contests.len()).flat_map(|at| numbers.clone().map(move |n| (at, n)));
            let fight = |(at, number): (usize, u64)| {
                let size = batch.min(samples - number * batch);
                let score = self.batch(market, &contests[at], size, stream.branch(number), task)?;
                task.advance(size as f64 / samples as f64 / contests.len() as f64);
                Ok((at, score))
            };
            let jobs = Vec::from_iter(jobs);
            for (at, score) in self.threads.run(|| parallel::try_map(jobs, fight))? {
                scores[at] += score;
                self.battles.fetch_add(score.battles, Ordering::Relaxed);
            }
        }
        Ok(scores)
    }

    fn batch(
        &self,
        market: &Market,
        contest: &Contest,
        samples: u64,
        stream: Stream,
        task: Task,
    ) -> Result<Score> {
        let [mut buying, mut enemy_buying, mut dice] = [0, 1, 2].map(|part| stream.rng(part));
        let order_matters = self
            .driver
            .as_ref()
            .is_none_or(|driver| driver.rules().is_listed);
        let (mut own, mut enemy, mut field) = (Vec::new(), Vec::new(), Field::default());
        let mut score = Score::default();
        for _ in 0..samples {
            task.check()?;
            market.muster(&contest.own, order_matters, &mut own, &mut buying);
            market.muster(&contest.enemy, order_matters, &mut enemy, &mut enemy_buying);
            let mut attack = |armies: [&[u8]; 2]| self.attack(armies, &mut field, &mut dice, task);
            let (first, battles) = attack([&own, &enemy])?;
            let second = match contest.only_attacks {
                true => attack([&own, &enemy])?.0,
                false => 1.0 - attack([&enemy, &own])?.0,
            };
            let sum = (first + second) / 2.0;
            score += Score {
                battles: 2 * battles,
                samples: 1.0,
                sum,
                squares: sum * sum,
            };
        }
        Ok(score)
    }

    /// The attacker's score, and the battles that were fought for it.
    fn attack(
        &self,
        armies: [&[u8]; 2],
        field: &mut Field,
        rng: &mut Xoshiro256PlusPlus,
        task: Task,
    ) -> Result<(f64, u64)> {
        let worth = |ending| match ending {
            Ending::AttackerWins => 1.0,
            Ending::DefenderWins => 0.0,
            _ => 0.5,
        };
        if let Some(ending) = Ending::of(armies.map(<[u8]>::is_empty)) {
            return Ok((worth(ending), 0));
        }
        if let Some(driver) = &self.driver {
            return Ok((worth(driver.fight(armies, field, rng, task)?.0), 1));
        }
        let mut grid = self.grid.clone();
        for side in Side::BOTH {
            grid.put(
                &FORCE[side],
                vec![army_of(&self.units, armies[side]).into()],
            );
        }
        let options = Options::new().trials(FIGHTS_TOGETHER).seed(rng.next_u64());
        let tally = simulate::tally(
            grid.split(&grid.cell(0))?.matchup(),
            &options,
            task.part(0.0),
        )?;
        let sum: f64 = tally
            .lengths()
            .map(|(ending, _, fights)| worth(ending) * fights)
            .sum();
        Ok((sum / FIGHTS_TOGETHER as f64, tally.battles()))
    }
}

/// Units of these kinds, with each kind where its first unit stands.
pub fn army_of(units: &[Arc<Unit>], kinds: &[u8]) -> Army {
    let mut army: Vec<Contingent> = Vec::new();
    for &kind in kinds {
        let unit = &units[usize::from(kind)];
        match army.iter_mut().find(|own| own.unit.place == unit.place) {
            Some(own) => own.count += 1,
            None => army.push(Contingent {
                unit: unit.clone(),
                count: 1,
            }),
        }
    }
    Army::new(army)
}
