//! Checks a whole grid, and then works through it in bounded chunks.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Cache, Grid, Odds, agreement};
use crate::engine::exact::{self, Cost};
use crate::engine::{self, Engine, Options, Watch, simulate};
use crate::error::{Error, Result};
use crate::mechanics::{Matchup, Reading};
use crate::odds::{Distribution, Tally};
use crate::settings::{Cell, Kind, Setting};
use crate::words::list;

const CHUNK_CELLS: usize = 4096;
/// Entries in a chunk's tallies, of 16 bytes each.
const CHUNK_ENTRIES: usize = 4 << 20;

/// A grid of which every cell is allowed.
pub struct Plan {
    pub grid: Grid,
    pub options: Options,
    /// The trials that a [`Watch`] will be told of.
    pub trials: u64,
    /// Settings that were given and have no effect.
    pub notes: Vec<String>,
    /// The cell to chart where there is room for only one, if the user chose it.
    pub focus: Option<usize>,
}

/// What a run has to hand.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub watch: &'a dyn Watch,
    pub cache: Option<&'a Cache>,
    /// Whether simulated cells get exact odds too, where those are cheap.
    pub cross_check: bool,
    /// The most seconds that a chunk may be expected to take.
    pub patience: Option<f64>,
}

impl<'a> Runner<'a> {
    pub fn new(watch: &'a dyn Watch) -> Self {
        Self {
            watch,
            cache: None,
            cross_check: false,
            patience: None,
        }
    }

    pub fn remembering(self, cache: &'a Cache) -> Self {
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

/// Neighbouring cells, and their distinct matchups.
#[derive(Default)]
struct Chunk {
    /// Each cell's reading, and the place of its matchup.
    cells: Vec<(Cell, Reading, usize)>,
    matchups: Vec<Matchup>,
    keys: Vec<Vec<i32>>,
}

impl Chunk {
    fn new(grid: &Grid, first: usize) -> Result<Self> {
        let (mut chunk, mut places, mut entries) = (Self::default(), HashMap::new(), 0);
        for place in first..grid.cells().min(first + CHUNK_CELLS) {
            let cell = grid.cell(place);
            let (matchup, reading) = grid.split(&cell)?;
            let key = matchup.key();
            let at = *places.entry(key.clone()).or_insert(chunk.matchups.len());
            if at == chunk.matchups.len() {
                entries += matchup.tally_size();
                if entries > CHUNK_ENTRIES && at > 0 {
                    break;
                }
                chunk.matchups.push(matchup);
                chunk.keys.push(key);
            }
            chunk.cells.push((cell, reading, at));
        }
        Ok(chunk)
    }

    /// The matchup that the next chunk may begin with.
    fn last(&self) -> usize {
        self.cells.last().map_or(0, |cell| cell.2)
    }
}

/// The last matchup of a chunk: its key, its tally and its truth.
type Carried = (Vec<i32>, Arc<Tally>, Option<Arc<Tally>>);

impl Plan {
    pub fn new(grid: &Grid, options: &Options) -> Result<Self> {
        options.check()?;
        grid.check_size()?;
        let all_exact = options.engine == Some(Engine::Exact);
        // The last cell is usually the largest, so a refusal need not wait for the rest.
        let (largest, _) = grid.split(&grid.cell(grid.cells() - 1))?;
        if all_exact {
            exact::cost(&largest).check()?;
        }
        let mut idle: Vec<_> = grid.game.idle.iter().collect();
        // A default that names conditions is worth a note too, as a user's table may lack them.
        let noted = |setting: &Setting| {
            grid.is_given(setting)
                || setting.kind == Kind::Conditions && setting.applies(grid.game.fight)
        };
        idle.retain(|idle| idle.settings.iter().any(|setting| noted(setting)));
        let (mut done, mut matchups, mut cost) = (0, 0_u64, Cost::default());
        let mut carried = Vec::new();
        while done < grid.cells() {
            let chunk = Chunk::new(grid, done)?;
            let fresh = chunk
                .matchups
                .iter()
                .zip(&chunk.keys)
                .filter(|(_, key)| **key != carried);
            let fresh: Vec<&Matchup> = fresh.map(|(matchup, _)| matchup).collect();
            idle.retain(|idle| {
                chunk
                    .cells
                    .iter()
                    .all(|c| (idle.when)(&c.0, &grid.rulebook))
            });
            (done, matchups) = (done + chunk.cells.len(), matchups + fresh.len() as u64);
            if all_exact {
                cost = cost + exact::joint_cost(&fresh);
                if cost.check().is_err() {
                    let seconds = cost.seconds * grid.cells() as f64 / done as f64;
                    Cost { seconds, ..cost }.check()?;
                }
            }
            carried.clone_from(&chunk.keys[chunk.last()]);
        }
        let notes = idle.iter().map(|idle| {
            let given = idle.settings.iter().filter(|setting| noted(setting));
            let names: Vec<_> = given.map(|setting| setting.name).collect();
            let has = if names.len() > 1 { "have" } else { "has" };
            format!(
                "{} {has} no effect here: {}",
                list(&names, "and"),
                idle.because
            )
        });
        let (notes, trials) = (notes.collect(), matchups.saturating_mul(options.trials));
        Ok(Self {
            grid: grid.clone(),
            options: options.clone(),
            trials,
            notes,
            focus: None,
        })
    }

    /// Reads each cell in parallel, and hands on the results in order. Gives the battles rolled.
    pub fn run<T: Send>(
        &self,
        runner: &Runner,
        read: impl Fn(&Answer) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<u64> {
        let crew = self.options.crew()?;
        let (mut done, mut battles, mut carried) = (0, 0, None::<Carried>);
        while done < self.grid.cells() {
            let chunk = Chunk::new(&self.grid, done)?;
            let (tallies, rolled) = crew.run(|| self.tallies(&chunk, carried.as_ref(), runner))?;
            let truths = crew.run(|| self.truths(&chunk, &tallies, carried.as_ref(), runner))?;
            // What is read from a tally grows with its side, and waits in memory for its turn.
            let side = tallies
                .iter()
                .map(|t| t.sides.len().isqrt() + t.endings.len())
                .max();
            for cells in chunk
                .cells
                .chunks(((1 << 14) / side.unwrap_or(1).max(16)).max(8))
            {
                let answer = |(offset, (cell, reading, at)): (usize, &(Cell, Reading, usize))| {
                    let (tally, truth) = (&*tallies[*at], truths[*at].as_deref());
                    let (place, odds) = (done + offset, OnceCell::new());
                    read(&Answer {
                        plan: self,
                        place,
                        cell,
                        reading,
                        tally,
                        truth,
                        odds,
                    })
                };
                let results: Vec<T> =
                    crew.run(|| cells.par_iter().enumerate().map(answer).collect());
                results.into_iter().try_for_each(&mut take)?;
                done += cells.len();
                if runner.watch.stopped() {
                    return Err(Error::Stopped);
                }
            }
            let last = chunk.last();
            carried = Some((
                chunk.keys[last].clone(),
                tallies[last].clone(),
                truths[last].clone(),
            ));
            battles += rolled;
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

    /// The tally of each of a chunk's matchups, and the battles rolled to get them.
    fn tallies(
        &self,
        chunk: &Chunk,
        carried: Option<&Carried>,
        runner: &Runner,
    ) -> Result<(Vec<Arc<Tally>>, u64)> {
        let known = chunk.keys.iter().map(|key| match carried {
            Some(carried) if carried.0 == *key => Some(carried.1.clone()),
            _ => runner.cache?.get(key, &self.options),
        });
        let mut tallies: Vec<Option<Arc<Tally>>> = known.collect();
        let missing: Vec<usize> = (0..tallies.len())
            .filter(|&at| tallies[at].is_none())
            .collect();
        let wanted: Vec<&Matchup> = missing.iter().map(|&at| &chunk.matchups[at]).collect();
        if let Some(patience) = runner.patience {
            self.check_patience(&wanted, patience)?;
        }
        let mut battles = 0;
        for (at, tally) in
            missing
                .into_iter()
                .zip(engine::tallies(&wanted, &self.options, runner.watch)?)
        {
            battles += tally.battles();
            let tally = tallies[at].insert(Arc::new(tally));
            runner
                .cache
                .inspect(|cache| cache.put(&chunk.keys[at], &self.options, tally));
        }
        Ok((tallies.into_iter().flatten().collect(), battles))
    }

    fn truths(
        &self,
        chunk: &Chunk,
        tallies: &[Arc<Tally>],
        carried: Option<&Carried>,
        runner: &Runner,
    ) -> Result<Vec<Option<Arc<Tally>>>> {
        let mut truths = vec![None; tallies.len()];
        let mut wanted = Vec::new();
        for at in (0..tallies.len()).filter(|&at| runner.cross_check && !tallies[at].exact) {
            match carried {
                Some(carried) if carried.0 == chunk.keys[at] => truths[at].clone_from(&carried.2),
                _ => wanted.push((at, &chunk.matchups[at])),
            }
        }
        let (places, matchups): (Vec<_>, Vec<_>) =
            agreement::worth_checking(wanted, self.options.trials)
                .into_iter()
                .unzip();
        for (at, truth) in places.into_iter().zip(exact::tallies(&matchups)?) {
            truths[at] = Some(Arc::new(truth));
        }
        Ok(truths)
    }

    fn check_patience(&self, matchups: &[&Matchup], patience: f64) -> Result<()> {
        let (worked_out, rolled): (Vec<&Matchup>, Vec<_>) = matchups
            .iter()
            .partition(|matchup| engine::is_exact(matchup, &self.options));
        let rolling: f64 = rolled
            .iter()
            .map(|m| simulate::seconds(m, self.options.trials))
            .sum();
        let cost = exact::joint_cost(&worked_out)
            + Cost {
                seconds: rolling,
                bytes: 0.0,
            };
        if cost.is_under(patience) {
            return Ok(());
        }
        Err(Error::Limit {
            what: "this much work".into(),
            limit: format!("about {patience} seconds and 100 MB"),
            fix: "use fewer cells, dice or trials, or run the study from the command line",
        })
    }
}
