//! What is wrong with a results table.

mod example;
mod fights;
mod finding;
mod findings;
mod limits;
mod steps;
mod survey;
mod volley;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use fights::{FightAudit, audit_fights, fight_rules};
pub use finding::{Advice, Finding, Kind};
pub use findings::row_name;
pub use limits::Limits;
pub use survey::Survey;

use super::Subject;
use crate::engine::Options;
use crate::error::Result;
use crate::odds::{Estimate, Scale};
use crate::study::{Cache, Fights, Runner};
use crate::table::{Column, Table};

/// Examines the results table that some fights read, in single rounds or over whole fights.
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
/// Unless the fights are of cancel-and-sum, all on one table.
pub fn audit(fights: &Fights, limits: &Limits, options: &Options) -> Result<Audit> {
    let subject = limits.subject(fights, options)?;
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

/// One of the figures that sum up how a table plays.
#[derive(Clone, Debug)]
pub struct Statistic {
    /// Its name in a sentence, after "the".
    pub label: String,
    pub scale: Scale,
    pub value: Estimate,
}

impl Statistic {
    /// `None` if the figure applies to no fight.
    pub(super) fn of(label: &str, scale: Scale, value: Option<Estimate>) -> Option<Self> {
        Some(Self {
            label: label.to_owned(),
            scale,
            value: value?,
        })
    }
}

/// What [`audit`] found.
#[derive(Clone, Debug)]
pub struct Audit {
    pub(crate) table: Arc<Table>,
    pub(crate) rows: Rows,
    /// The cells whose odds are exact.
    pub(crate) exact_cells: usize,
    overview: Vec<Statistic>,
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
        let survey = Survey::of(subject, limits, &runner.part(0.4))?;
        let rest = &runner.part(0.6);
        let mut findings = findings::of_rows(subject, &survey, limits);
        let (overview, exact_cells) = if subject.is_fight() {
            let audit = FightAudit::of(&subject.fights, limits, subject.options(), rest)?;
            findings.extend_from_slice(&audit.findings);
            findings.extend(findings::of_endings(subject, &survey));
            findings.extend(volley::finding(subject, limits, &runner.part(0.0))?);
            (audit.overview(), audit.exact_cells)
        } else {
            findings.extend(findings::of_mishaps(subject, &survey, limits));
            findings.extend(steps::findings(subject, &survey.figures, limits, rest)?);
            (survey.overview(), survey.exact_cells)
        };
        findings.sort_by(Finding::worst_first);

        Ok(Self {
            table: subject.table.clone(),
            rows: survey.mean_rows(),
            exact_cells,
            overview,
            findings,
        })
    }

    /// [`Self::rows`], without the work of a whole audit.
    pub(crate) fn rows_only(subject: &Subject, runner: &Runner) -> Result<Rows> {
        Ok(Survey::of(subject, &Limits::new(), runner)?.mean_rows())
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    /// How bloody a round is and how often it is wasted, or how whole fights go.
    pub(crate) fn overview(&self) -> Vec<Statistic> {
        self.overview.clone()
    }

    /// The rows of a column that are impossible or rare.
    pub(crate) fn dead_rows(&self, column: Column) -> Vec<usize> {
        let mut rows = Vec::new();
        for finding in self.findings.iter().filter(|f| f.column == Some(column)) {
            if finding.kind.is_dead_row() {
                rows.extend(finding.row);
            }
        }
        rows.sort_unstable();
        rows
    }
}
