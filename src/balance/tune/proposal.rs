//! A tuned table, and how it does.

use super::wishes::{Profiles, Target, Wish};
use crate::balance::Audit;
use crate::odds::Scale;
use crate::table::{Column, Table};

/// A table that [`tune`](crate::tune) proposes.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub(super) name: &'static str,
    pub(super) table: Table,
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
    /// The chance of the row or a higher one, and the column's miss if it has a target. `None`
    /// where the next row is in the way.
    pub moved: [Option<(f64, Option<f64>)>; 2],
    /// The bands that are met no longer, less those that now are.
    pub bands_lost: [i32; 2],
}

impl Proposal {
    /// `best-fit`, `memorable` or `smallest-change`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.table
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
    pub original: &'a Table,
    pub profiles: &'a Profiles<'a>,
    pub targets: &'a [Target],
    pub wishes: &'a [Wish],
    pub tolerance: f64,
}

impl Judge<'_> {
    pub fn marks(&self, table: &Table) -> Vec<Mark> {
        let targets = self.targets.iter().map(|target| Mark {
            goal: format!("The miss of the {} target", target.column.adjective()),
            scale: Scale::Chance,
            before: target.miss(self.original),
            after: target.miss(table),
            met: target.miss(table) <= self.tolerance + 1e-9,
        });
        let bands = self.wishes.iter().map(|wish| Mark {
            goal: wish.text.clone(),
            scale: wish.scale,
            before: wish.formula.value(self.original),
            after: wish.formula.value(table),
            met: wish.is_met(table),
        });
        targets.chain(bands).collect()
    }

    pub fn nudges(&self, table: &Table, columns: &[Column]) -> Vec<Nudge> {
        let met =
            |table: &Table| self.wishes.iter().filter(|wish| wish.is_met(table)).count() as i32;
        let rows = columns
            .iter()
            .flat_map(|&c| (1..=table.thresholds(c).len()).map(move |row| (c, row)));
        let nudges = rows.filter_map(|(column, row)| {
            let reached = self.profiles.rows(column, |inflicted| inflicted >= row)?;
            let target = self.targets.iter().find(|target| target.column == column);
            let tables = [-1, 1].map(|by| {
                let mut thresholds = table.thresholds(column).to_vec();
                thresholds[row - 1] += by;
                table.with_thresholds(column, &thresholds).ok()
            });
            let tables = tables.each_ref().map(Option::as_ref);
            let moved =
                tables.map(|t| t.map(|t| (reached.value(t), target.map(|target| target.miss(t)))));
            let bands_lost = tables.map(|moved| moved.map_or(0, |moved| met(table) - met(moved)));
            Some(Nudge {
                column,
                row,
                moved,
                bands_lost,
            })
        });
        nudges.collect()
    }
}
