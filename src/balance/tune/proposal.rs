//! A tuned table, and how it does.

use std::cmp::Ordering;

use super::judge::{Judge, Score};
use crate::balance::Audit;
use crate::error::Result;
use crate::odds::Scale;
use crate::table::{Column, Table};

/// How the recommendation came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// With no goals: the audit finds nothing, so the table is left alone.
    NothingWrong,
    /// With no goals: it has even steps and no dead row. If `proven`, none was passed over.
    Tidied {
        proven: bool,
    },
    /// With no goals: every such table has a new fault, so the table is left alone.
    NoneFound,
    AlreadyMet,
    /// If `proven`, no table meets the goals better, and if `is_regular`, none with fewer kinks.
    Tuned {
        proven: bool,
        is_regular: bool,
    },
}

/// A table that [`tune`](crate::tune) proposes.
#[derive(Clone, Debug)]
pub struct Proposal {
    meets_goals: bool,
    name: &'static str,
    audit: Audit,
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
    /// `best-fit`, `memorable`, `smallest-change` or `recommended`.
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
        self.meets_goals
    }

    pub(super) fn new(
        name: &'static str,
        about: String,
        audit: Audit,
        judge: &Judge,
    ) -> Result<Self> {
        let before = judge.score(&judge.subject.table)?;
        let after = judge.score(&audit.table)?;
        let mut marks = Vec::new();
        for (at, target) in judge.targets.iter().enumerate() {
            marks.push(Mark {
                goal: format!("The miss of the {} target", target.column.adjective()),
                scale: Scale::Chance,
                before: before.fits[at].miss,
                after: after.fits[at].miss,
                met: after.fits[at].is_met,
            });
        }
        for (at, goal) in judge.goals.iter().enumerate() {
            marks.push(Mark {
                goal: goal.text(),
                scale: goal.gauge.scale(),
                before: before.values[at],
                after: after.values[at],
                met: judge.is_met(at, &after),
            });
        }
        let meets_goals = marks.iter().all(|mark| mark.met);
        let nudges = nudges(&audit.table, &after, judge)?;
        Ok(Self {
            meets_goals,
            name,
            audit,
            about,
            marks,
            nudges,
        })
    }

    /// With no goals, the recommendation does not aim at what the other proposals do.
    pub(super) fn answer_for_no_goal(&mut self, verdict: Verdict) {
        self.meets_goals = verdict != Verdict::NoneFound;
        self.marks.clear();
        for nudge in &mut self.nudges {
            for moved in [&mut nudge.lower, &mut nudge.higher].into_iter().flatten() {
                moved.bands = Ordering::Equal;
            }
        }
    }
}

fn nudges(table: &Table, score: &Score, judge: &Judge) -> Result<Vec<Nudge>> {
    // Where each table would cost the engine a run of its own, goals are left out of it.
    const MOST_EFFORT: u64 = 5000;
    let met = |score: &Score| {
        let goals = 0..judge.goals.len();
        goals.filter(|&at| judge.is_met(at, score)).count()
    };
    let nudged = |column, row: usize, by: i32| -> Result<Option<Nudged>> {
        let mut thresholds = table.thresholds(column).to_vec();
        thresholds[row - 1] += by;
        let Ok(moved) = table.with_thresholds(column, &thresholds) else {
            return Ok(None);
        };
        let own = (judge.effort() <= MOST_EFFORT)
            .then(|| judge.score(&moved))
            .transpose()?;
        let target = judge.targets.iter().position(|own| own.column == column);
        Ok(judge.reached(&moved, column, row).map(|at_least| Nudged {
            at_least,
            miss: target.zip(own.as_ref()).map(|(at, own)| own.fits[at].miss),
            bands: own.map_or(Ordering::Equal, |own| met(&own).cmp(&met(score))),
        }))
    };

    let mut nudges = Vec::new();
    for &column in &judge.subject.columns {
        for row in 1..=table.thresholds(column).len() {
            let (lower, higher) = (nudged(column, row, -1)?, nudged(column, row, 1)?);
            nudges.push(Nudge {
                column,
                row,
                lower,
                higher,
            });
        }
    }
    Ok(nudges)
}
