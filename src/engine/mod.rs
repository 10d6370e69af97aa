//! The two engines, each of which turns matchups into tallies.

mod contest;
pub mod exact;
mod options;
pub mod simulate;
#[cfg(test)]
mod tests;

pub use contest::stalled_phases;
pub use options::{Engine, Options};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::mechanics::Matchup;
use crate::odds::Tally;

/// Under `auto`, the seconds that a matchup's exact odds may be expected to take.
const CHEAP: f64 = 0.25;

/// Follows a long piece of work, and may call it off.
pub trait Watch: Sync {
    /// So many more trials are done. Exact odds count as the trials that they replace.
    fn advance(&self, _trials: u64) {}

    fn stopped(&self) -> bool {
        false
    }
}

/// Nobody is watching.
impl Watch for () {}

/// Whether a matchup goes to the exact engine. This never depends on the grid around it.
pub fn is_exact(matchup: &Matchup, options: &Options) -> bool {
    match options.engine {
        Some(Engine::Exact) => true,
        Some(Engine::Auto) => exact::cost(matchup).is_under(CHEAP),
        _ => false,
    }
}

/// The tally of each matchup, in order.
pub fn tallies(matchups: &[&Matchup], options: &Options, watch: &dyn Watch) -> Result<Vec<Tally>> {
    let chosen: Vec<bool> = matchups
        .iter()
        .map(|matchup| is_exact(matchup, options))
        .collect();
    let those = |exact| -> Vec<&Matchup> {
        matchups
            .iter()
            .zip(&chosen)
            .filter(|(_, is)| **is == exact)
            .map(|(m, _)| *m)
            .collect()
    };
    let mut worked_out = exact::tallies(&those(true))?.into_iter();
    watch.advance(options.trials.saturating_mul(worked_out.len() as u64));
    let roll = |matchup| simulate::tally(matchup, options, watch);
    let mut rolled = those(false)
        .into_par_iter()
        .map(roll)
        .collect::<Vec<_>>()
        .into_iter();
    if watch.stopped() {
        return Err(Error::Stopped);
    }
    Ok(chosen
        .iter()
        .filter_map(|&exact| {
            if exact {
                worked_out.next()
            } else {
                rolled.next()
            }
        })
        .collect())
}
