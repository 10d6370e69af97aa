//! Checks a whole grid, and then works through it in bounded chunks.

use std::cell::OnceCell;

use super::chunk::{Chunk, MOST_CELLS, Split};
use super::{Grid, Odds};
use crate::engine::exact::{self, Cost};
use crate::engine::{Cache, Engine, Options, Task, Watch, parallel};
use crate::error::Result;
use crate::mechanics::battle::Paired;
use crate::mechanics::{Idle, Reading};
use crate::odds::{Distribution, Tally};
use crate::settings::{Cell, Kind, Setting};
use crate::words::list;

/// The seconds of work after which cells are handed on, so that rows flow.
const CHUNK_SECONDS: f64 = 0.25;

/// A grid of which every cell is allowed.
pub struct Plan {
    pub grid: Grid,
    pub options: Options,
    /// The trials of all its distinct matchups, by which its work is weighed.
    pub trials: u64,
    /// Settings that were given and have no effect.
    pub notes: Vec<String>,
    /// The cell to chart where there is room for only one, if the user chose it.
    pub focus: Option<usize>,
    /// What the check made of the first cells. The rest are split again, to bound memory.
    readings: Vec<Reading>,
}

/// What a run has to hand.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub task: Task<'a>,
    pub cache: Option<&'a Cache>,
    /// Whether simulated cells get exact odds too, where those are cheap.
    pub cross_check: bool,
    /// The most seconds that a chunk may be expected to take.
    pub patience: Option<f64>,
}

impl<'a> Runner<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        Self {
            task: Task::new(watch),
            cache: None,
            cross_check: false,
            patience: None,
        }
    }

    /// The same, for a fraction of the work.
    pub fn part(self, fraction: f64) -> Self {
        Self {
            task: self.task.part(fraction),
            ..self
        }
    }

    /// For one question: the cache throws out what earlier ones left before anything of its own.
    pub fn remembering(self, cache: &'a Cache) -> Self {
        cache.begin_question();
        Self {
            cache: Some(cache),
            ..self
        }
    }
}

/// One cell, and what its dice did.
pub struct Answer<'a> {
    pub plan: &'a Plan,
    pub place: usize,
    pub cell: &'a Cell,
    pub reading: &'a Reading,
    pub tally: &'a Tally,
    /// The exact tally of a simulated cell, under [`Runner::cross_check`].
    pub truth: Option<&'a Tally>,
    odds: OnceCell<Odds>,
}

impl Answer<'_> {
    pub fn odds(&self) -> &Odds {
        self.odds_from(|| self.reading.read(self.tally))
    }

    /// The same, for a caller who has done part of the reading already.
    pub fn odds_from(&self, read: impl FnOnce() -> Vec<Distribution>) -> &Odds {
        self.odds
            .get_or_init(|| Odds::of(self.plan.grid.game, read(), self.tally))
    }
}

impl Plan {
    pub fn new(grid: &Grid, options: &Options) -> Result<Self> {
        Self::watched(grid, options, Task::UNWATCHED)
    }

    /// The same, but the checks can be called off.
    pub fn watched(grid: &Grid, options: &Options, task: Task) -> Result<Self> {
        options.check()?;
        grid.check_size()?;
        let all_exact = options.engine == Some(Engine::Exact);
        // The last cell is usually the largest, so a refusal need not wait for the rest.
        let largest = grid.split(&grid.cell(grid.cells() - 1))?;
        if all_exact && grid.game.pairs_off() {
            return Err(Paired::is_never_exact());
        } else if all_exact {
            exact::cost(&[largest.matchup()]).check()?;
        }

        let mut idle: Vec<&Idle> = grid.game.idle.iter().collect();
        idle.retain(|idle| !noted(idle, grid).is_empty());
        // Only a refusal hangs on the engine here, so `auto` need not choose.
        let checking = if all_exact {
            options.clone()
        } else {
            Options::new().trials(1)
        };
        let (mut done, mut matchups, mut cost, mut before) = (0, 0_u64, Cost::default(), None);
        let (mut surprise, mut readings) = (None, Vec::new());
        while done < grid.cells() {
            let chunk = Chunk::new(grid, &[], done, before, &checking, CHUNK_SECONDS, task)?;
            idle.retain(|idle| chunk.cells.iter().all(|own| grid.is_idle(idle, &own.cell)));
            let mut cells = chunk.cells.iter();
            surprise = surprise.or_else(|| cells.find_map(|own| (grid.game.surprise)(&own.cell)));
            let kept = chunk.cells.iter().take(MOST_CELLS.saturating_sub(done));
            readings.extend(kept.map(|own| own.reading.clone()));
            done += chunk.cells.len();
            matchups += chunk.fresh().len() as u64;
            if all_exact {
                cost = cost + exact::cost(&chunk.fresh());
                if cost.check().is_err() {
                    let seconds = cost.seconds * grid.cells() as f64 / done as f64;
                    Cost { seconds, ..cost }.check()?;
                }
            }
            before = Some(chunk);
        }

        let notes = idle.iter().map(|idle| {
            let names = noted(idle, grid);
            let has = if names.len() > 1 { "have" } else { "has" };
            format!(
                "{} {has} no effect here: {}",
                list(&names, "and"),
                idle.because
            )
        });
        Ok(Self {
            grid: grid.clone(),
            options: options.clone(),
            trials: matchups.saturating_mul(options.trials),
            notes: notes.chain(surprise).chain(grid.notes()).collect(),
            focus: None,
            readings,
        })
    }

    /// Reads each cell in parallel, and hands on the results in order. Gives the battles rolled.
    pub fn run<T: Send>(
        &self,
        runner: &Runner,
        read: impl Fn(&Answer) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        let (grid, options, threads) = (&self.grid, &self.options, self.options.thread_pool()?);
        // Patience is for a grid's work as a whole, so that a refusal comes before any of it.
        let seconds = if runner.patience.is_some() {
            f64::INFINITY
        } else {
            CHUNK_SECONDS
        };
        let (mut done, mut battles, mut before) = (0, 0, None);
        while done < grid.cells() {
            let mut chunk = Chunk::new(
                grid,
                &self.readings,
                done,
                before,
                options,
                seconds,
                runner.task,
            )?;
            let part = runner.part(chunk.cells.len() as f64 / grid.cells() as f64);
            battles += threads.run(|| chunk.tally(options, &part))?;
            if runner.cross_check {
                threads.run(|| chunk.cross_check(options.trials, runner.task.part(0.0)))?;
            }

            // What is read from a tally grows with its side, and waits in memory for its turn.
            let side = |tally: &Tally| tally.sides.len().isqrt() + tally.endings.len();
            let widest = chunk
                .shared
                .iter()
                .map(|shared| side(&shared.tally))
                .fold(16, usize::max);
            for cells in chunk.cells.chunks(((1 << 14) / widest).max(8)) {
                let answer = |(offset, split): (usize, &Split)| {
                    let shared = &chunk.shared[split.matchup];
                    read(&Answer {
                        plan: self,
                        place: done + offset,
                        cell: &split.cell,
                        reading: &split.reading,
                        tally: &shared.tally,
                        truth: shared.truth.as_ref(),
                        odds: OnceCell::new(),
                    })
                };
                let results = threads.run(|| parallel::map(cells.iter().enumerate(), answer));
                results.into_iter().try_for_each(&mut take)?;
                done += cells.len();
                runner.task.check()?;
            }
            before = Some(chunk);
        }
        Ok(battles)
    }

    /// Every cell's odds at once, so only for a few cells.
    pub fn odds(&self, runner: &Runner) -> Result<Vec<Odds>> {
        let mut all = Vec::new();
        let keep = |odds| {
            all.push(odds);
            Ok(())
        };
        self.run(runner, |answer| answer.odds().clone(), keep)?;
        Ok(all)
    }
}

/// The names of an idle rule's settings that are worth a note. A default that names conditions is
/// one, as a user's table may lack them.
fn noted(idle: &Idle, grid: &Grid) -> Vec<String> {
    let is_noted = |setting: &Setting| {
        grid.is_given(setting)
            || setting.kind == Kind::Conditions && setting.applies(grid.game.fight)
    };
    idle.settings
        .iter()
        .filter(|own| is_noted(own))
        .map(|own| match own.label == own.name {
            true => own.label.to_owned(),
            false => format!("\"{}\"", own.label),
        })
        .collect()
}
