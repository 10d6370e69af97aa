//! What is wrong with a results table.

mod example;
mod findings;
mod limits;
mod steps;
mod survey;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use limits::Limits;

use self::survey::Survey;
use super::Subject;
use crate::engine::Options;
use crate::error::Result;
use crate::odds::Estimate;
use crate::study::{Cache, Fights, Runner};
use crate::table::{Column, Table};

/// Examines the results table that some fights read.
///
/// ```
/// use battleodds::{Column, Fights, Grid, Limits, Mechanic, Options, audit};
///
/// let fights = Fights::ordinary(Grid::round(Mechanic::CancelSum));
/// let audit = audit(&fights, &Limits::new(), &Options::new())?;
/// let worst = &audit.findings()[0];
/// assert_eq!((worst.kind(), worst.column(), worst.row()), ("impossible-row", Some(Column::Loser), Some(7)));
/// assert!(audit.reached(Column::Winner, 1).is_some_and(|chance| chance.value() > 0.5));
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// Unless the fights are single rounds of cancel-and-sum, all on one table.
pub fn audit(fights: &Fights, limits: &Limits, options: &Options) -> Result<Audit> {
    let subject = Subject::new(fights, limits.by.as_deref(), options)?;
    let cache = Cache::default();
    Audit::of(&subject, limits, &Runner::new(&()).remembering(&cache))
}

/// The chance of one row, and of that row or a higher one.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowOdds<T = Estimate> {
    pub exactly: T,
    pub at_least: T,
}

/// Each column that the fights read, from row 0 up.
pub type Rows = BTreeMap<Column, Vec<RowOdds>>;

/// What [`audit`] found.
#[derive(Clone, Debug)]
pub struct Audit {
    pub(crate) table: Arc<Table>,
    pub(crate) rows: Rows,
    pub(crate) no_effect: Option<Estimate>,
    /// The SP that both sides lose in a fight.
    pub(crate) losses: Option<Estimate>,
    /// The cells whose odds are exact.
    pub(crate) exact_cells: usize,
    findings: Vec<Finding>,
}

impl Audit {
    /// The findings, worst first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How often a row is reached or passed: by the winner or the loser of melees that had one, or
    /// by a side that fires. `None` if there is no such row, or the fights never read it.
    pub fn reached(&self, column: Column, row: usize) -> Option<Estimate> {
        Some(self.rows.get(&column)?.get(row)?.at_least)
    }

    pub(crate) fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Self> {
        let survey = Survey::of(subject, limits, runner)?;
        let mut findings = findings::of_rows(subject, &survey, limits);
        findings.extend(findings::of_fights(subject, &survey, limits));
        findings.extend(steps::findings(subject, &survey.figures, limits, runner)?);
        let rank = |finding: &Finding| match finding.kind {
            Kind::RareRow => finding.probability,
            _ => -finding.probability,
        };
        findings.sort_by(|a, b| a.kind.cmp(&b.kind).then(rank(a).total_cmp(&rank(b))));

        Ok(Self {
            table: subject.table.clone(),
            rows: survey.mean_rows(),
            no_effect: survey.columns.values().find_map(|own| own.no_effect.mean),
            losses: survey.losses.mean,
            exact_cells: survey.exact_cells,
            findings,
        })
    }

    /// [`Self::rows`], without the work of a whole audit.
    pub(crate) fn rows_only(subject: &Subject, runner: &Runner) -> Result<Rows> {
        Ok(Survey::of(subject, &Limits::new(), runner)?.mean_rows())
    }

    /// The rows of a column that are impossible or rare.
    pub(crate) fn dead_rows(&self, column: Column) -> Vec<usize> {
        let mut rows = Vec::new();
        for finding in self.findings.iter().filter(|f| f.column == Some(column)) {
            if matches!(finding.kind, Kind::ImpossibleRow | Kind::RareRow) {
                rows.extend(finding.row);
            }
        }
        rows.sort_unstable();
        rows
    }
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    ImpossibleRow,
    SaturatedRow,
    RareRow,
    WinnerWorseOff,
    MoreHurts,
    NoEffect,
    BothQuit,
    Cliff,
    DeadSpot,
}

/// One fault in a table. It displays as sentences: its chance, where it is worst, and what to try.
#[derive(Clone, Debug)]
pub struct Finding {
    kind: Kind,
    column: Option<Column>,
    row: Option<usize>,
    probability: f64,
    message: String,
}

impl Finding {
    fn new(kind: Kind, probability: f64, message: String) -> Self {
        Self {
            kind,
            column: None,
            row: None,
            probability,
            message,
        }
    }

    fn about(mut self, column: Column) -> Self {
        self.column = Some(column);
        self
    }

    /// Its name in CSV, such as `rare-row`. Later releases may add to these.
    pub fn kind(&self) -> &'static str {
        match self.kind {
            Kind::ImpossibleRow => "impossible-row",
            Kind::SaturatedRow => "saturated-row",
            Kind::RareRow => "rare-row",
            Kind::WinnerWorseOff => "winner-worse-off",
            Kind::MoreHurts => "more-hurts",
            Kind::NoEffect => "no-effect",
            Kind::BothQuit => "both-quit",
            Kind::Cliff => "cliff",
            Kind::DeadSpot => "dead-spot",
        }
    }

    /// The column at fault, if it is one column's.
    pub fn column(&self) -> Option<Column> {
        self.column
    }

    /// The row at fault, if it is one row's.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// How often it happens. For `cliff`, `dead-spot` and `more-hurts`, the share of the fights.
    pub fn probability(&self) -> f64 {
        self.probability
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
