//! What is wrong with a results table.

mod example;
mod fights;
mod finding;
mod findings;
mod limits;
pub mod order;
mod steps;
mod survey;
mod volley;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use fights::{FightAudit, audit_fights, fight_rules};
pub use finding::{Advice, Finding, Kind};
pub use findings::how_seldom;
pub use limits::Limits;

use self::survey::Survey;
use super::Subject;
use crate::engine::Options;
use crate::error::Result;
use crate::odds::{Estimate, Scale};
use crate::study::{Cache, Fights, Runner};
use crate::table::{Column, Table};

/// Examines the results table that some fights read, in single rounds or over whole fights. Every
/// column is judged, unless they name a kind of combat.
///
/// ```
/// use battleodds::{Column, Fights, Grid, Limits, Mechanic, Options, audit};
///
/// let fights = Fights::ordinary(Grid::round(Mechanic::CancelSum));
/// let audit = audit(&fights, &Limits::new(), &Options::new())?;
/// let worst = &audit.findings()[0];
/// assert_eq!((worst.kind(), worst.column(), worst.row()), ("out-of-order", Some(Column::Ranged), Some(1)));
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
        let (combats, mut audits) = (subject.by_combat()?, Vec::new());
        for combat in &combats {
            audits.push(Self::of_combat(
                combat,
                limits,
                &runner.part(1.0 / combats.len() as f64),
            )?);
        }
        Ok(Self::joined(subject.table.clone(), audits))
    }

    /// The audits of a table's melee columns and of its ranged one, or of just one of those.
    pub(super) fn joined(table: Arc<Table>, audits: Vec<Self>) -> Self {
        let mut whole = Self {
            table,
            rows: Rows::new(),
            exact_cells: 0,
            overview: Vec::new(),
            findings: Vec::new(),
        };
        for audit in audits {
            whole.rows.extend(audit.rows);
            whole.exact_cells += audit.exact_cells;
            whole.overview.extend(audit.overview);
            whole.findings.extend(audit.findings);
        }
        whole.findings.sort_by(Finding::worst_first);
        whole
    }

    /// For a subject that has one kind of combat.
    pub(super) fn of_combat(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Self> {
        let survey = Survey::of(subject, limits, &runner.part(0.4))?;
        let rest = &runner.part(0.6);
        let mut findings = findings::of_rows(subject, &survey, limits);
        findings.extend(findings::of_order(subject, &survey, limits));
        let (mut overview, exact_cells) = if subject.is_fight() {
            let audit = FightAudit::of(&subject.fights, limits, subject.options(), rest)?;
            findings.extend_from_slice(&audit.findings);
            findings.extend(findings::of_endings(subject, &survey));
            findings.extend(volley::finding(subject, limits, &runner.part(0.0))?);
            (audit.overview(), audit.exact_cells)
        } else {
            findings.extend(findings::of_mishaps(subject, &survey, limits));
            findings.extend(steps::findings(subject, &survey.figures, limits, rest)?);
            (
                survey.overview(subject.can_make_quit(limits)),
                survey.exact_cells,
            )
        };
        if subject.columns[0] == Column::Ranged {
            let placed = |own: Finding| {
                if own.column.is_none() {
                    own.under_fire()
                } else {
                    own
                }
            };
            findings = findings.into_iter().map(placed).collect();
            let words = if subject.is_fight() {
                " under fire"
            } else {
                " of fire"
            };
            overview.iter_mut().for_each(|own| own.label += words);
        }

        Ok(Self {
            table: subject.table.clone(),
            rows: survey.mean_rows(),
            exact_cells: if subject.is_assumed { 0 } else { exact_cells },
            overview,
            findings,
        })
    }

    /// [`Self::rows`], without the work of a whole audit.
    pub(crate) fn rows_only(subject: &Subject, runner: &Runner) -> Result<Rows> {
        let (combats, mut rows) = (subject.by_combat()?, Rows::new());
        for combat in &combats {
            let runner = runner.part(1.0 / combats.len() as f64);
            rows.extend(Survey::of(combat, &Limits::new(), &runner)?.mean_rows());
        }
        Ok(rows)
    }

    /// Its findings that an earlier audit did not have, or had less of.
    pub(crate) fn worse_than(&self, before: &Self) -> Vec<Finding> {
        /// Half a point, which one matchup in a few hundred can move a share by.
        const UNFELT: f64 = 0.005;
        let is_known = |own: &Finding| {
            // For these kinds a higher probability is no worse.
            let has_no_size = own.kind.is_dead_row()
                || [Kind::IdleRows, Kind::HardlyMatters, Kind::OutOfOrder].contains(&own.kind);
            let mut alike = before.findings.iter().filter(|known| known.is_like(own));
            alike.any(|known| has_no_size || own.probability() <= known.probability() + UNFELT)
        };
        self.findings
            .iter()
            .filter(|own| !is_known(own))
            .cloned()
            .collect()
    }

    /// How bloody a round is and how often it is wasted, or how whole fights go.
    pub(crate) fn overview(&self) -> Vec<Statistic> {
        self.overview.clone()
    }
}
