//! A dense table of weights, by the attacker's sum and the defender's.

use crate::dice::Die;
use crate::odds::{Joint, product};

#[derive(Clone, Default)]
pub struct Sheet {
    pub width: usize,
    /// A row for each of the attacker's sums.
    pub weights: Vec<f64>,
}

impl Sheet {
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

    /// Each row's number, its first column with any weight, and its weights from there to the last.
    pub fn runs(&self) -> Vec<(usize, usize, &[f64])> {
        let rows = self.weights.chunks(self.width.max(1)).enumerate();
        let runs = rows.filter_map(|(row, weights)| {
            let first = weights.iter().position(|&weight| weight > 0.0)?;
            Some((
                row,
                first,
                &weights[first..=weights.iter().rposition(|&weight| weight > 0.0)?],
            ))
        });
        runs.collect()
    }

    /// The chances when each side adds an independent number, given by the chance of each value.
    pub fn plus(&self, [attacker, defender]: [&[f64]; 2]) -> Joint {
        let (height, width) = (
            self.weights.len() / self.width,
            self.width + defender.len() - 1,
        );
        let mut sums = Self::new([height + attacker.len() - 2, width - 1]);
        for (row, first, run) in self.runs() {
            let widened = convolve(run, defender);
            for (more, &chance) in attacker.iter().enumerate().filter(|entry| *entry.1 > 0.0) {
                add_products(
                    &mut sums.weights[(row + more) * width + first..],
                    &widened,
                    chance,
                );
            }
        }
        let chances = sums
            .weights
            .iter()
            .enumerate()
            .filter(|entry| *entry.1 > 0.0);
        chances
            .map(|(at, &chance)| ([(at / width) as u16, (at % width) as u16], chance))
            .collect()
    }
}

/// The chance of each sum of these dice, from 0 up.
pub fn sum_of(dice: impl IntoIterator<Item = Die>) -> Vec<f64> {
    dice.into_iter().fold(vec![1.0], |sums, die| {
        let scores = 0..=die.score(die.sides, true);
        convolve(
            &sums,
            &scores
                .map(|score| die.chance_of(score, true))
                .collect::<Vec<_>>(),
        )
    })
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
