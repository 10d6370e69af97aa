//! A tuned table, and how it does.

use std::cmp::Ordering;

use super::measured::{Goal, Profiles, Target};
use crate::balance::Audit;
use crate::odds::Scale;
use crate::table::{Column, Table};

/// A table that [`tune`](crate::tune) proposes.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub(super) name: &'static str,
    pub(super) audit: Audit,
    /// What it is, in a sentence.
    pub(crate) about: String,
    pub(crate) marks: Vec<Mark>,
    pub(crate) nudges: Vec<Nudge>,
}

/// How a table does against one goal.
#[derive(Clone, Debug)]
pub struct Mark {
    pub goal: String,
    pub scale: Scale,
    pub before: f64,
    pub after: f64,
    pub met: bool,
}

/// What moving one threshold down or up by one would do.
#[derive(Clone, Debug)]
pub struct Nudge {
    pub column: Column,
    pub row: usize,
    /// `None` where the next row is in the way.
    pub lower: Option<Nudged>,
    pub higher: Option<Nudged>,
}

#[derive(Clone, Copy, Debug)]
pub struct Nudged {
    /// The chance of the row or a higher one.
    pub at_least: f64,
    /// The miss of the column's target, if it has one.
    pub miss: Option<f64>,
    /// Whether more bands are met than before, or fewer.
    pub bands: Ordering,
}

impl Proposal {
    /// `best-fit`, `memorable` or `smallest-change`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.audit.table
    }

    /// A fresh audit of it, over the same fights.
    pub fn audit(&self) -> &Audit {
        &self.audit
    }

    /// Whether every band is met, and every target to within its tolerance.
    pub fn meets_goals(&self) -> bool {
        self.marks.iter().all(|mark| mark.met)
    }
}

/// Judges tables against one set of goals.
pub struct Judge<'a> {
    pub profiles: Profiles<'a>,
    pub targets: Vec<Target>,
    pub goals: Vec<Goal>,
    pub tolerance: f64,
}

impl Judge<'_> {
    pub fn marks(&self, table: &Table) -> Vec<Mark> {
        let targets = self.targets.iter().map(|target| Mark {
            goal: format!("The miss of the {} target", target.column.adjective()),
            scale: Scale::Chance,
            before: target.miss(self.profiles.table),
            after: target.miss(table),
            met: target.miss(table) <= self.tolerance + 1e-9,
        });
        let bands = self.goals.iter().map(|goal| Mark {
            goal: goal.text.clone(),
            scale: goal.scale,
            before: goal.formula.value(self.profiles.table),
            after: goal.formula.value(table),
            met: goal.is_met(table),
        });
        targets.chain(bands).collect()
    }

    pub fn nudges(&self, table: &Table, columns: &[Column]) -> Vec<Nudge> {
        let met = |table: &Table| self.goals.iter().filter(|g| g.is_met(table)).count();
        let mut nudges = Vec::new();
        for &column in columns {
            let target = self.targets.iter().find(|target| target.column == column);
            for row in 1..=table.thresholds(column).len() {
                let Some(reached) = self.profiles.rows(column, |own| own >= row) else {
                    continue;
                };
                let [lower, higher] = [-1, 1].map(|by| {
                    let mut thresholds = table.thresholds(column).to_vec();
                    thresholds[row - 1] += by;
                    let moved = table.with_thresholds(column, &thresholds).ok()?;
                    Some(Nudged {
                        at_least: reached.value(&moved),
                        miss: target.map(|target| target.miss(&moved)),
                        bands: met(&moved).cmp(&met(table)),
                    })
                });
                nudges.push(Nudge {
                    column,
                    row,
                    lower,
                    higher,
                });
            }
        }
        nudges
    }
}
