//! A dense table of weights, by the attacker's sum and the defender's.

use crate::dice::Die;
use crate::engine::Task;
use crate::error::Result;
use crate::odds::{Joint, product};

#[derive(Clone, Default)]
pub struct Sums {
    pub width: usize,
    /// A row for each of the attacker's sums.
    pub weights: Vec<f64>,
}

impl Sums {
    pub fn new([attacker, defender]: [usize; 2]) -> Self {
        Self {
            width: defender + 1,
            weights: vec![0.0; (attacker + 1) * (defender + 1)],
        }
    }

    /// Nothing rolled yet.
    pub fn unit() -> Self {
        Self {
            width: 1,
            weights: vec![1.0],
        }
    }

    pub fn runs(&self) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for (row, weights) in self.weights.chunks(self.width.max(1)).enumerate() {
            let is_possible = |weight: &f64| *weight > 0.0;
            if let Some(first) = weights.iter().position(is_possible)
                && let Some(last) = weights.iter().rposition(is_possible)
            {
                runs.push(Run {
                    row,
                    first,
                    weights: &weights[first..=last],
                });
            }
        }
        runs
    }

    /// The chances when each side adds an independent number, given by the chance of each value.
    pub fn plus(&self, [attacker, defender]: &[Vec<f64>; 2], task: Task) -> Result<Joint> {
        let height = self.weights.len() / self.width;
        let width = self.width + defender.len() - 1;
        let mut sums = Self::new([height + attacker.len() - 2, width - 1]);
        for run in self.runs() {
            let widened = convolve(run.weights, defender);
            for (more, &chance) in attacker.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
                task.check()?;
                let start = (run.row + more) * width + run.first;
                add_products(&mut sums.weights[start..], &widened, chance);
            }
        }
        let mut chances = Vec::new();
        for run in sums.runs() {
            task.check()?;
            let pairs = (run.first..).map(|theirs| [run.row as u16, theirs as u16]);
            chances.extend(pairs.zip(run.weights.iter().copied()));
        }
        Ok(chances.into_iter().collect())
    }
}

/// A row's weights, from the first that is not 0 to the last.
pub struct Run<'a> {
    pub row: usize,
    pub first: usize,
    pub weights: &'a [f64],
}

/// The chance of each sum of these dice, from 0 up.
pub fn sum_of(dice: impl IntoIterator<Item = Die>) -> Vec<f64> {
    let mut sums = vec![1.0];
    for die in dice {
        let scores = 0..=die.score(die.sides, true);
        let chances: Vec<f64> = scores.map(|score| die.chance_of(score, true)).collect();
        sums = convolve(&sums, &chances);
    }
    sums
}

fn convolve(these: &[f64], those: &[f64]) -> Vec<f64> {
    let (long, short) = if these.len() >= those.len() {
        (these, those)
    } else {
        (those, these)
    };
    let mut sums = vec![0.0; long.len() + short.len() - 1];
    for (more, &chance) in short.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
        add_products(&mut sums[more..], long, chance);
    }
    sums
}

fn add_products(sums: &mut [f64], chances: &[f64], chance: f64) {
    sums.iter_mut()
        .zip(chances)
        .for_each(|(sum, &other)| *sum += product(other, chance));
}
