//! A tuned table, and how it does.

use super::draft::Draft;
use super::search::Search;
use crate::balance::Audit;
use crate::error::Result;
use crate::odds::{Scale, percent};
use crate::table::{Column, Table};

/// A table that [`tune`](crate::tune) proposes.
#[derive(Clone, Debug)]
pub struct Proposal {
    name: &'static str,
    audit: Audit,
    /// What it is, in a sentence.
    pub(crate) about: String,
    pub(crate) marks: Vec<Mark>,
    pub(crate) nudges: Vec<Nudge>,
}

/// A proposal's melee columns, or its ranged one.
#[derive(Clone)]
pub struct Part {
    pub draft: Draft,
    audit: Audit,
    marks: Vec<Mark>,
    nudges: Vec<Nudge>,
}

/// How a table does against one goal.
#[derive(Clone, Debug)]
pub struct Mark {
    pub goal: String,
    /// The goal as the designer wrote it.
    pub written: Option<String>,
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
    /// The chance of the row or a higher one, or `None` where the next row is in the way.
    pub lower: Option<f64>,
    pub higher: Option<f64>,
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
        self.marks.iter().all(|mark| mark.met)
    }

    pub(super) fn new(
        name: &'static str,
        about: String,
        original: &Table,
        parts: &[&Part],
    ) -> Self {
        let table = parts
            .iter()
            .fold(original.clone(), |table, part| part.draft.put_in(&table));
        Self {
            name,
            audit: Audit::joined(
                table.into(),
                parts.iter().map(|part| part.audit.clone()).collect(),
            ),
            about,
            marks: parts.iter().flat_map(|part| part.marks.clone()).collect(),
            nudges: parts.iter().flat_map(|part| part.nudges.clone()).collect(),
        }
    }
}

impl Part {
    pub fn new(search: &mut Search, audit: Audit, draft: Draft) -> Result<Self> {
        let (after, evaluator) = (search.score(&draft)?, search.evaluator);
        let (before, wanted) = (&search.before, &evaluator.wanted);
        let goals = &search.moves.constraints.goals;
        let ideal = if goals.like.is_empty() {
            "targeted"
        } else {
            "in the old game"
        };
        let mut marks = Vec::new();
        for (at, target) in wanted.targets.iter().enumerate() {
            marks.push(Mark {
                goal: format!(
                    "Share of the {} results on another row than {ideal}: at most {}",
                    target.column.adjective(),
                    percent(goals.tolerance)
                ),
                written: None,
                scale: Scale::Chance,
                before: before.fits[at].miss,
                after: after.fits[at].miss,
                met: after.fits[at].miss <= goals.tolerance + 1e-9,
            });
        }
        for (at, goal) in wanted.goals.iter().enumerate() {
            marks.push(Mark {
                goal: goal.text(),
                written: goal.band.written.clone(),
                scale: goal.quantity.scale(),
                before: before.values[at],
                after: after.values[at],
                met: goal.band.holds(after.values[at]),
            });
        }

        let nudged = |column, row: usize, by: i32| {
            let mut moved = draft[column].clone();
            moved[row - 1] += by;
            let has_room = moved[0] >= 0 && moved.is_sorted_by(|a, b| a < b);
            has_room.then(|| evaluator.rounds().reached(column, &moved, row))
        };
        let mut nudges = Vec::new();
        for &column in &evaluator.subject.columns {
            for row in 1..=draft[column].len() {
                let (lower, higher) = (nudged(column, row, -1), nudged(column, row, 1));
                nudges.push(Nudge {
                    column,
                    row,
                    lower,
                    higher,
                });
            }
        }
        Ok(Self {
            draft,
            audit,
            marks,
            nudges,
        })
    }

    pub fn meets_goals(&self) -> bool {
        self.marks.iter().all(|mark| mark.met)
    }
}
