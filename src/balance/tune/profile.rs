//! How often each score meets each column, which no threshold changes.
//!
//! A side inflicts `clamp(rows reached + shifts)`, and the rows reached are one for each threshold
//! that its score meets. So any figure of one side's row is a constant plus one term for each
//! threshold, and the tuner never looks at a tally twice.

use std::collections::BTreeMap;

use crate::balance::Subject;
use crate::balance::average::{Place, each_cell};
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

/// Scores that are all read alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    view: View,
    column: Column,
    shift: i32,
}

#[derive(Clone, Default)]
pub struct Profile {
    /// The weight of each score or a higher one.
    scores: BTreeMap<Group, Vec<f64>>,
    /// The weight of the cells in which each view applies.
    totals: BTreeMap<View, f64>,
}

impl Profile {
    /// One for each scenario.
    pub fn all(subject: &Subject, runner: &Runner) -> Result<Vec<Self>> {
        let mut profiles = vec![Self::default(); subject.plans.len()];
        let take = |cell: Self, place: Place, weight| {
            profiles[place.scenario].add(&cell, weight);
            Ok(())
        };
        each_cell(&subject.fights, &subject.plans, runner, Self::of, take)?;
        Ok(profiles)
    }

    fn of(answer: &Answer) -> Self {
        let scoring = answer.reading.scoring().expect("it reads a table");
        let gathered = scoring.gather(answer.tally);
        let (mut profile, mut all, mut decided) = (Self::default(), 0.0, 0.0);
        for blow in &gathered.blows {
            all += blow.weight;
            decided += blow.winner.map_or(0.0, |_| blow.weight);
        }
        let firing = scoring.armed.iter().filter(|&&armed| armed).count() as f64;
        let readers = if scoring.is_ranged() {
            all * firing
        } else {
            decided
        };
        profile
            .totals
            .extend([(View::Attacker, 1.0), (View::Defender, 1.0)]);
        for &column in scoring.columns().iter().filter(|_| readers > 0.0) {
            profile.totals.insert(View::Reader(column), 1.0);
        }

        gathered.for_each_sum(|rolled| {
            let (winner, side, weight) = (rolled.winner, rolled.side, rolled.weight);
            let Some(column) = scoring.column(side, winner) else {
                return;
            };
            let score = scoring.score(side, rolled.sum) as usize;
            let shift = scoring.shifts(side, column);
            let mut add = |view, share| {
                let group = Group {
                    view,
                    column,
                    shift,
                };
                let scores = profile.scores.entry(group).or_default();
                scores.resize(scores.len().max(score + 1), 0.0);
                scores[score] += share;
            };
            add(View::inflicted_by(side), weight / all);
            if scoring.is_ranged() || winner.is_some() {
                add(View::Reader(column), weight / readers);
            }
        });
        for scores in profile.scores.values_mut() {
            for score in (1..scores.len()).rev() {
                scores[score - 1] += scores[score];
            }
        }
        profile
    }

    pub fn highest_score(&self) -> i32 {
        self.scores.values().map(Vec::len).max().unwrap_or(1) as i32 - 1
    }

    /// The mean of `worth(column, row)` in a view, unless the view applies to no round. Row 0 must
    /// be worth the same in every column.
    pub fn mean(
        &self,
        table: &Table,
        view: View,
        worth: impl Fn(Column, usize) -> f64,
    ) -> Option<f64> {
        let mut sum = 0.0;
        let constant = self.each_term(table, view, worth, |column, row, tails, weight| {
            let threshold = table.thresholds(column)[row - 1];
            sum += weight * tails.get(threshold as usize).unwrap_or(&0.0);
        });
        Some(constant? + sum)
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        for (key, scores) in &other.scores {
            add_scaled(self.scores.entry(*key).or_default(), scores, weight);
        }
        for (view, total) in &other.totals {
            *self.totals.entry(*view).or_default() += total * weight;
        }
    }

    /// Adds the same mean to a formula, for any thresholds.
    pub fn weigh(
        &self,
        formula: &mut Formula,
        table: &Table,
        view: View,
        worth: impl Fn(Column, usize) -> f64,
    ) {
        let constant = self.each_term(table, view, worth, |column, row, tails, weight| {
            let adds = formula.terms.entry((column, row)).or_default();
            add_scaled(adds, tails, weight);
        });
        formula.constant += constant.unwrap_or(0.0);
    }

    /// Tells `term` of each threshold that matters: the weight of the scores that reach each value
    /// that it could have, and what reaching it adds. Gives what no threshold changes.
    fn each_term(
        &self,
        table: &Table,
        view: View,
        worth: impl Fn(Column, usize) -> f64,
        mut term: impl FnMut(Column, usize, &[f64], f64),
    ) -> Option<f64> {
        let (total, nothing) = (self.totals.get(&view)?, worth(Column::Winner, 0));
        let mut constant = nothing;
        for (group, tails) in self.scores.iter().filter(|(own, _)| own.view == view) {
            let top = table.thresholds(group.column).len();
            let shifted = |row: usize| row.saturating_add_signed(group.shift as isize).min(top);
            let mut below = worth(group.column, shifted(0));
            constant += (below - nothing) * tails[0] / total;
            for row in 1..=top {
                let own = worth(group.column, shifted(row));
                if own != below {
                    term(group.column, row, tails, (own - below) / total);
                }
                below = own;
            }
        }
        Some(constant)
    }
}

fn add_scaled(sums: &mut Vec<f64>, terms: &[f64], weight: f64) {
    sums.resize(sums.len().max(terms.len()), 0.0);
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * weight;
    }
}
