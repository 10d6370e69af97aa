//! One fault, and how faults of a kind are told as one.

use std::cmp::Ordering;
use std::fmt;

use crate::table::Column;
use crate::words::{list, shorten};

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    NeverEnds,
    OverAtOnce,
    VolleyDecides,
    DragsOn,
    MutualDestruction,
    HardlyMatters,
    OutOfOrder,
    IdleRows,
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

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NeverEnds => "never-ends",
            Self::OverAtOnce => "over-at-once",
            Self::VolleyDecides => "volley-decides",
            Self::DragsOn => "drags-on",
            Self::MutualDestruction => "mutual-destruction",
            Self::HardlyMatters => "hardly-matters",
            Self::OutOfOrder => "out-of-order",
            Self::IdleRows => "idle-rows",
            Self::ImpossibleRow => "impossible-row",
            Self::SaturatedRow => "saturated-row",
            Self::RareRow => "rare-row",
            Self::WinnerWorseOff => "winner-worse-off",
            Self::MoreHurts => "more-hurts",
            Self::NoEffect => "no-effect",
            Self::BothQuit => "both-quit",
            Self::Cliff => "cliff",
            Self::DeadSpot => "dead-spot",
        }
    }

    pub fn is_dead_row(self) -> bool {
        matches!(self, Self::ImpossibleRow | Self::RareRow)
    }
}

/// One fault in a table. It displays as sentences: its chance, where it is worst, and what to try.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) kind: Kind,
    pub(super) column: Option<Column>,
    pub(super) row: Option<usize>,
    probability: f64,
    action: String,
    evidence: String,
    /// What tells it from others of its kind.
    brief: String,
}

impl Finding {
    pub(super) fn new(kind: Kind, probability: f64, action: &str, evidence: String) -> Self {
        Self {
            kind,
            column: None,
            row: None,
            probability,
            action: action.to_owned(),
            evidence,
            brief: String::new(),
        }
    }

    pub(super) fn about(mut self, column: Column) -> Self {
        self.column = Some(column);
        self
    }

    pub(super) fn in_brief(self, brief: String) -> Self {
        Self { brief, ..self }
    }

    /// Its evidence, after some words that say where it applies.
    pub(super) fn under_fire(self) -> Self {
        let evidence = format!("Under fire: {}", self.evidence);
        Self {
            evidence,
            ..self.about(Column::Ranged)
        }
    }

    /// Whether it is the same fault, however often it happens.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_same_row =
            self.kind.is_dead_row() && other.kind.is_dead_row() && self.row == other.row;
        self.column == other.column
            && (is_same_row || self.kind == other.kind && !self.kind.is_dead_row())
    }

    pub(super) fn worst_first(&self, other: &Self) -> Ordering {
        let rank = |finding: &Self| match finding.kind {
            Kind::RareRow | Kind::HardlyMatters => finding.probability,
            _ => -finding.probability,
        };
        let by_rank = rank(self).total_cmp(&rank(other));
        self.kind.cmp(&other.kind).then(by_rank)
    }

    /// Its name in CSV, such as `rare-row`. Later releases may add to these.
    pub fn kind(&self) -> &'static str {
        self.kind.name()
    }

    /// The column at fault, if it is one column's.
    pub fn column(&self) -> Option<Column> {
        self.column
    }

    /// The row at fault, if it is one row's. For `idle-rows`, the lowest of them.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// How often it happens. For `cliff`, `dead-spot` and `more-hurts`, the share of the matchups;
    /// for `hardly-matters`, the most that the stat added to a chance of winning.
    pub fn probability(&self) -> f64 {
        self.probability
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.evidence, self.action)
    }
}

/// Findings of one kind, as one thing to do.
pub struct Advice {
    pub action: String,
    pub evidence: String,
    /// A sentence on the other findings, or nothing.
    pub others: String,
}

impl Advice {
    /// A column's dead rows are of one kind, and the lowest speaks for them.
    pub fn of(findings: &[Finding]) -> Vec<Self> {
        let topic = |finding: &Finding| match finding.kind.is_dead_row() {
            true => (Kind::RareRow, finding.column),
            false => (
                finding.kind,
                finding.column.filter(|&own| own == Column::Ranged),
            ),
        };
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for finding in findings {
            match groups
                .iter_mut()
                .find(|own| topic(own[0]) == topic(finding))
            {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }

        let mut advice = Vec::new();
        for mut group in groups {
            group.sort_by_key(|finding| finding.row);
            advice.push(Self {
                action: group[0].action.clone(),
                evidence: group[0].evidence.clone(),
                others: others(&group[1..]),
            });
        }
        advice
    }
}

fn others(findings: &[&Finding]) -> String {
    let rows = |kind: Kind| {
        let mut own = findings
            .iter()
            .filter(|own| own.kind == kind)
            .filter_map(|own| own.row);
        match (own.next()?, own.next_back()) {
            (only, None) => Some(format!("Row {only}")),
            (first, Some(last)) if last == first + 1 => Some(format!("Rows {first} and {last}")),
            (first, Some(last)) => Some(format!("Rows {first} to {last}")),
        }
    };
    if findings.iter().all(|own| own.kind.is_dead_row()) {
        let rare = rows(Kind::RareRow).map(|rows| format!(" {rows} will be rarer still."));
        let never = rows(Kind::ImpossibleRow).map(|rows| format!(" {rows} can never come up."));
        return rare.into_iter().chain(never).collect();
    }
    let briefs: Vec<&String> = findings.iter().map(|own| &own.brief).collect();
    format!(
        " The same goes for {}.",
        shorten(&list(&briefs, "and"), 300)
    )
}
