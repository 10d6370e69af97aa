//! How often each score meets each column, which no threshold changes.
//!
//! A side inflicts `clamp(rows reached + shifts)`, and the rows reached are one for each threshold
//! that its score meets. So any figure of one side's row is a constant plus one term for each
//! threshold, and the tuner never looks at a tally twice.

use std::collections::BTreeMap;

use crate::balance::Subject;
use crate::dice::Side;
use crate::error::Result;
use crate::study::{Answer, Runner};
use crate::table::{Column, Table};

/// Whose row a figure looks at, and among which fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    /// The row that the attacker, or the defender, inflicts, among all fights.
    Attacker,
    Defender,
    /// The row of whoever reads a column, among the melees that had a winner or the sides that fire.
    Reader(Column),
}

impl View {
    pub fn inflicted_by(side: Side) -> Self {
        [Self::Attacker, Self::Defender][side]
    }
}

/// A figure as a sum over the thresholds.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub constant: f64,
    /// For a column and a row, what each value of its threshold adds. Past the end it adds nothing.
    pub terms: BTreeMap<(Column, usize), Vec<f64>>,
}

impl Formula {
    pub fn value(&self, table: &Table) -> f64 {
        let term = |(&(column, row), adds): (&(Column, usize), &Vec<f64>)| {
            adds.get(table.thresholds(column)[row - 1] as usize)
                .copied()
                .unwrap_or(0.0)
        };
        self.constant + self.terms.iter().map(term).sum::<f64>()
    }
}

#[derive(Clone, Default)]
pub struct Profile {
    /// By view, column and shifts: the weight of each score.
    scores: BTreeMap<(View, Column, i32), Vec<f64>>,
    /// The weight of the cells in which each view applies.
    totals: BTreeMap<View, f64>,
}

impl Profile {
    /// One for each scenario.
    pub fn all(subject: &Subject, runner: &Runner) -> Result<Vec<Self>> {
        let profiles = subject.plans.iter().enumerate().map(|(scenario, plan)| {
            let (mut whole, weight) = (Self::default(), subject.fights.cell_weight(scenario));
            plan.run(runner, Self::of, |cell| {
                whole.add(&cell, weight);
                Ok(())
            })?;
            Ok(whole)
        });
        profiles.collect()
    }

    fn of(answer: &Answer) -> Self {
        let scoring = answer
            .reading
            .scoring()
            .expect("a subject's fights read a table");
        // By side and column: among all fights, and among those that count for the column.
        let mut seen = <[[[Vec<f64>; 2]; 3]; 2]>::default();
        let (gathered, counts) = (scoring.gather(answer.tally), |winner: Option<Side>| {
            scoring.is_ranged() || winner.is_some()
        });
        let all: f64 = gathered.rows.iter().map(|entry| entry.2).sum();
        let counted: f64 = gathered
            .rows
            .iter()
            .filter(|entry| counts(entry.0))
            .map(|entry| entry.2)
            .sum();
        for (winner, side, sum, weight) in gathered.sums() {
            let Some(column) = scoring.column(side, winner) else {
                continue;
            };
            let score = scoring.score(side, sum) as usize;
            for scores in &mut seen[side][column as usize][..=usize::from(counts(winner))] {
                scores.resize(scores.len().max(score + 1), 0.0);
                scores[score] += weight;
            }
        }
        let firing = scoring.armed.iter().filter(|&&armed| armed).count() as f64;
        let counted = counted * if scoring.is_ranged() { firing } else { 1.0 };
        let mut profile = Self::default();
        for side in Side::BOTH {
            profile.totals.insert(View::inflicted_by(side), 1.0);
            for &column in scoring.columns() {
                let views = [
                    (View::inflicted_by(side), all),
                    (View::Reader(column), counted),
                ];
                for ((view, total), scores) in views
                    .into_iter()
                    .zip(&seen[side][column as usize])
                    .filter(|v| v.0.1 > 0.0)
                {
                    profile.totals.insert(view, 1.0);
                    let key = (view, column, scoring.shifts(side, column));
                    add_scaled(profile.scores.entry(key).or_default(), scores, 1.0 / total);
                }
            }
        }
        profile
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        for (key, scores) in &other.scores {
            add_scaled(self.scores.entry(*key).or_default(), scores, weight);
        }
        for (view, total) in &other.totals {
            *self.totals.entry(*view).or_default() += total * weight;
        }
    }

    /// Adds to a formula the mean of `worth(column, row)` in a view. It is false if the view
    /// applies to no fight. Row 0 must be worth the same in every column.
    pub fn weigh(
        &self,
        formula: &mut Formula,
        table: &Table,
        view: View,
        worth: impl Fn(Column, usize) -> f64,
    ) -> bool {
        let Some(total) = self.totals.get(&view) else {
            return false;
        };
        let nothing = worth(Column::Winner, 0);
        formula.constant += nothing;
        for (&(_, column, shift), scores) in self.scores.iter().filter(|(key, _)| key.0 == view) {
            let top = table.thresholds(column).len();
            let worth = |reached: usize| {
                worth(
                    column,
                    (reached as i32 + shift).clamp(0, top as i32) as usize,
                )
            };
            let mut tails = scores.clone();
            (1..tails.len())
                .rev()
                .for_each(|score| tails[score - 1] += tails[score]);
            formula.constant += (worth(0) - nothing) * tails.first().unwrap_or(&0.0) / total;
            for row in (1..=top).filter(|&row| worth(row) != worth(row - 1)) {
                let adds = formula.terms.entry((column, row)).or_default();
                add_scaled(adds, &tails, (worth(row) - worth(row - 1)) / total);
            }
        }
        true
    }
}

fn add_scaled(sums: &mut Vec<f64>, terms: &[f64], weight: f64) {
    sums.resize(sums.len().max(terms.len()), 0.0);
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum += term * weight);
}
