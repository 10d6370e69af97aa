//! The odds of a formula by itself.

use fearless_simd::Level;

use crate::engine::simulate::{LANES, Stream, VectorRoller};
use crate::engine::{CHEAP, Engine, Options, Task, exact, parallel};
use crate::error::{Error, Result};
use crate::formula::{Batch, Exact, Formula, Want};
use crate::odds::{Distribution, Histogram, Marginal};

/// Rolls that share a stream of random bits.
const BATCH: u64 = 1 << 16;
/// The most pieces that the batches are dealt into, for threads to take.
const PIECES: u64 = 64;

/// The chance of each value of a formula. The manual's page on formulas has the language.
///
/// Unless the options name an engine, the odds are exact where that is cheap.
///
/// ```
/// use battleodds::{Options, dice};
///
/// let best_three = dice("highest(4d6, 3)", &Options::new())?;
/// assert!((best_three.chance(18).value() - 21.0 / 1296.0).abs() < 1e-12);
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// If the formula cannot be read, can divide by 0 or passes a limit, or if exact odds are asked
/// for and would cost too much.
pub fn dice(formula: &str, options: &Options) -> Result<Distribution> {
    Ok(FormulaOdds::find(&Formula::lone(formula)?, options, Task::UNWATCHED)?.odds)
}

pub struct FormulaOdds {
    /// As it was written.
    pub formula: String,
    pub odds: Distribution,
    pub is_exact: bool,
}

impl FormulaOdds {
    pub fn find(formula: &Formula, options: &Options, task: Task) -> Result<Self> {
        let threads = options.thread_pool()?;
        let exactly = match options.engine {
            Some(Engine::Simulate) => None,
            Some(Engine::Exact) => Some(work_out(formula, exact::MOST_SECONDS, task)?),
            _ => match work_out(formula, CHEAP, task) {
                Err(Error::TooCostly { .. }) => None,
                worked_out => Some(worked_out?),
            },
        };
        let is_exact = exactly.is_some();
        let weights = match exactly {
            Some(chances) => chances,
            None => threads.run(|| simulate(formula, options, task))?,
        };
        Ok(Self {
            formula: formula.lines()[0].formula().to_owned(),
            odds: formula.lines()[0].distribution(weights.iter(), is_exact),
            is_exact,
        })
    }
}

fn work_out(formula: &Formula, seconds: f64, task: Task) -> Result<Marginal> {
    let outcomes = Exact::new(seconds, task).joint(formula, &Default::default(), &[Want::LONE])?;
    task.advance(1.0);
    Ok(outcomes
        .iter()
        .map(|(values, chance)| (values[0], chance))
        .collect())
}

fn simulate(formula: &Formula, options: &Options, task: Task) -> Result<Marginal> {
    let fresh = Batch::new(formula, &Default::default(), &[Want::LONE])?;
    let (trials, stream) = (options.trials, Stream::new(options.seed, &[]));
    let batches = trials.div_ceil(BATCH);
    let roll_piece = |piece: u64| {
        let (mut batch, mut roller) = (fresh.clone(), VectorRoller::new(Level::new()));
        let mut counts = Histogram::default();
        for number in (piece..batches).step_by(PIECES as usize) {
            roller.begin(stream, number);
            let rolls = BATCH.min(trials - number * BATCH) as usize;
            for done in (0..rolls).step_by(LANES) {
                task.check()?;
                batch.roll(&mut roller)?;
                for &value in &batch.values(0)[..LANES.min(rolls - done)] {
                    counts.add(value, 1.0);
                }
            }
            task.advance(rolls as f64 / trials as f64);
        }
        Ok(Vec::from_iter(counts.iter()))
    };
    let pieces = parallel::try_map(0..batches.min(PIECES), roll_piece)?;
    Ok(pieces.into_iter().flatten().collect())
}
