//! How many of each unit make armies that are as strong as each other.
//!
//! A unit's average score rises with its count, and in a straight line between whole counts. So each
//! unit in turn is given the count at which it scores 50% against the others as they stand, and
//! then all are scaled to give the anchor its own count again.

use super::round_robin::{Purchase, RoundRobin};
use crate::error::Result;
use crate::study::Runner;

const MOST_SWEEPS: usize = 200;
/// Well under the digits that are shown, so that identical units get identical costs.
const SETTLED: f64 = 1e-9;

pub struct Fair {
    /// For each unit, unless even the most that a side can field are too few.
    pub counts: Vec<Option<f64>>,
    pub most: Vec<usize>,
    pub is_settled: bool,
}

impl Fair {
    pub fn find(round_robin: &mut RoundRobin, anchor: Purchase, runner: &Runner) -> Result<Self> {
        let most = round_robin.skip_rounds();
        let start = |&most: &usize| Some(anchor.count.min(most as f64));
        let mut fair = Self {
            counts: most.iter().map(start).collect(),
            most,
            is_settled: false,
        };

        // Most of the fights are met in the first sweeps, and later ones find them kept.
        let mut left = 1.0;
        for _ in 0..MOST_SWEEPS {
            let before = fair.counts.clone();
            fair.sweep(round_robin, anchor, &runner.part(0.6 * left))?;
            left *= 0.4;
            fair.is_settled = before.iter().zip(&fair.counts).all(|pair| match pair {
                (Some(before), Some(now)) => (now / before - 1.0).abs() < SETTLED,
                (before, now) => before == now,
            });
            if fair.is_settled {
                break;
            }
        }
        runner.task.advance(left);
        Ok(fair)
    }

    fn sweep(
        &mut self,
        round_robin: &mut RoundRobin,
        anchor: Purchase,
        runner: &Runner,
    ) -> Result<()> {
        let units = self.counts.len();
        for unit in 0..units {
            let mut enemies = Vec::new();
            for enemy in (0..units).filter(|&enemy| enemy != unit) {
                enemies.extend(self.counts[enemy].map(|count| Purchase { unit: enemy, count }));
            }
            if !enemies.is_empty() {
                let most = self.most[unit];
                let from = self.counts[unit].unwrap_or(most as f64);
                let score = |count| {
                    round_robin.mean_score(Purchase { unit, count }, &enemies, &runner.part(0.0))
                };
                let count = even_count(score, from, most)?;
                self.counts[unit] = count.or((unit == anchor.unit).then_some(most as f64));
            }
            runner.task.step(1.0 / units as f64)?;
        }

        let scale = anchor.count / self.counts[anchor.unit].unwrap_or(anchor.count);
        for (count, &most) in self.counts.iter_mut().zip(&self.most) {
            *count = count.map(|count| (count * scale).min(most as f64));
        }
        Ok(())
    }
}

/// The count nearest to `from` that scores 50%, if there is one up to `most`.
fn even_count(
    mut score: impl FnMut(f64) -> Result<f64>,
    from: f64,
    most: usize,
) -> Result<Option<f64>> {
    // Where no fight ends, every count is even.
    if (score(from)? - 0.5).abs() < 1e-13 {
        return Ok(Some(from));
    }

    let mut is_enough =
        |count: usize| Ok::<_, crate::Error>(count > 0 && score(count as f64)? >= 0.5);
    let (mut few, mut step) = ((from as usize).min(most - 1), 1);
    let mut enough = few + 1;
    while is_enough(few)? {
        (enough, few, step) = (few, few.saturating_sub(step), 2 * step);
    }
    while !is_enough(enough)? {
        if enough == most {
            return Ok(None);
        }
        (few, enough, step) = (enough, most.min(enough + step), 2 * step);
    }
    while enough - few > 1 {
        let middle = few.midpoint(enough);
        match is_enough(middle)? {
            true => enough = middle,
            false => few = middle,
        }
    }

    let (under, over) = (score(few as f64)?, score(enough as f64)?);
    Ok(Some(few as f64 + (0.5 - under) / (over - under)))
}
