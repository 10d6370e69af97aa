//! Neighbouring cells of a grid, and the tallies of their distinct matchups.

use rustc_hash::FxHashMap;

use super::{Grid, Runner, agreement};
use crate::engine::{self, Key, Matchup, Options, Source, Task, Workload, exact, simulate};
use crate::error::{Error, Result};
use crate::mechanics::Reading;
use crate::odds::Tally;
use crate::settings::Cell;

pub const MOST_CELLS: usize = 4096;
/// Entries in a chunk's tallies, of 16 bytes each.
const MOST_ENTRIES: usize = 4 << 20;

pub struct Chunk {
    pub cells: Vec<Split>,
    pub shared: Vec<Shared>,
}

pub struct Split {
    pub cell: Cell,
    pub reading: Reading,
    /// Its place among the shared matchups.
    pub matchup: usize,
}

/// A matchup that some cells share, and what is known of it so far.
#[derive(Clone)]
pub struct Shared {
    reading: Reading,
    key: Key,
    is_exact: bool,
    /// Whether it was carried over from the chunk before.
    is_carried: bool,
    pub tally: Tally,
    /// The exact tally of a simulated matchup, under [`Runner::cross_check`].
    pub truth: Option<Tally>,
}

impl Chunk {
    /// The cells from `first` on, up to so many seconds of work that they cannot share. `known`
    /// has the readings of the grid's first cells.
    pub fn new(
        grid: &Grid,
        known: &[Reading],
        first: usize,
        before: Option<Self>,
        options: &Options,
        mut seconds: f64,
        task: Task,
    ) -> Result<Self> {
        let carried = before.map(|mut before| {
            let last = before.cells.last().map_or(0, |cell| cell.matchup);
            Shared {
                is_carried: true,
                ..before.shared.swap_remove(last)
            }
        });
        let mut chunk = Self {
            cells: Vec::new(),
            shared: carried.into_iter().collect(),
        };
        let mut places: FxHashMap<Key, usize> = chunk
            .shared
            .iter()
            .map(|own| (own.key.clone(), 0))
            .collect();
        let mut entries = 0_usize;
        for place in first..grid.cells().min(first + MOST_CELLS) {
            let cell = grid.cell(place);
            let reading = match known.get(place) {
                Some(reading) => reading.clone(),
                None => grid.split(&cell)?,
            };
            let (matchup, key) = (reading.matchup(), reading.matchup().key());
            let matchup_place = *places.get(&key).unwrap_or(&chunk.shared.len());
            if matchup_place == chunk.shared.len() {
                task.check()?;
                let outline = matchup.outline();
                entries = entries.saturating_add(outline.entries());
                if (entries > MOST_ENTRIES || seconds < 0.0) && place > first {
                    break;
                }
                let is_exact = engine::is_exact(matchup, options);
                seconds -= match is_exact {
                    true => matchup.own_cost().seconds,
                    false => simulate::seconds(matchup, options.trials),
                };
                places.insert(key.clone(), matchup_place);
                chunk.shared.push(Shared {
                    reading: reading.clone(),
                    key,
                    is_exact,
                    is_carried: false,
                    tally: Tally::default(),
                    truth: None,
                });
            }
            chunk.cells.push(Split {
                cell,
                reading,
                matchup: matchup_place,
            });
        }
        Ok(chunk)
    }

    /// The matchups that no earlier chunk had.
    pub fn fresh(&self) -> Vec<&dyn Matchup> {
        let fresh = self.shared.iter().filter(|shared| !shared.is_carried);
        fresh.map(|shared| shared.reading.matchup()).collect()
    }

    /// Finds every tally, and gives the battles that were rolled for them.
    pub fn tally(&mut self, options: &Options, runner: &Runner) -> Result<u64> {
        let mut missing: Vec<&mut Shared> = Vec::new();
        for shared in self.shared.iter_mut().filter(|shared| !shared.is_carried) {
            let source = Source::new(shared.is_exact, options);
            match runner
                .cache
                .and_then(|cache| cache.get(&shared.key, source))
            {
                Some(tally) => shared.tally = tally,
                None => missing.push(shared),
            }
        }
        missing.sort_by_key(|shared| !shared.is_exact);
        let mut matchups: Vec<&dyn Matchup> =
            missing.iter().map(|own| own.reading.matchup()).collect();
        let simulated = matchups.split_off(missing.partition_point(|shared| shared.is_exact));
        let workload = Workload {
            exact: matchups,
            simulated,
        };
        if let Some(patience) = runner.patience
            && !workload.cost(options.trials).is_under(patience)
        {
            return Err(Error::Limit {
                what: "this much work".into(),
                limit: format!("about {patience} seconds and 100 MB"),
                fix: "use fewer cells, dice or trials, or run the study from the command line",
            });
        }

        let (tallies, mut battles) = (workload.tallies(options, runner.cache, runner.task)?, 0);
        for (shared, tally) in missing.into_iter().zip(tallies) {
            battles += tally.battles();
            if let Some(cache) = runner.cache {
                cache.put(&shared.key, Source::new(shared.is_exact, options), &tally);
            }
            shared.tally = tally;
        }
        Ok(battles)
    }

    /// Finds the exact odds of simulated matchups, where that is cheap.
    pub fn cross_check(&mut self, trials: u64, task: Task) -> Result<()> {
        let mut simulated: Vec<&mut Shared> = self.shared.iter_mut().collect();
        simulated.retain(|shared| !shared.is_exact && !shared.is_carried);
        let matchups: Vec<&dyn Matchup> =
            simulated.iter().map(|own| own.reading.matchup()).collect();
        let places = agreement::worth_checking(&matchups, trials);
        let chosen: Vec<&dyn Matchup> = places.iter().map(|&at| matchups[at]).collect();
        for (at, truth) in places.into_iter().zip(exact::tallies(&chosen, None, task)?) {
            simulated[at].truth = Some(truth);
        }
        Ok(())
    }
}
