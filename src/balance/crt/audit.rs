//! Faults between neighbouring columns, rows out of reach, and what advantages are worth.

use std::fmt;

use super::subject::{CrtSubject, values};
use crate::balance::audit::Kind;
use crate::dice::Side;
use crate::mechanics::crt::settings::MOST_STRENGTH;
use crate::odds::{Estimate, Scale};
use crate::study::Figure;
use crate::words::capital;

/// A change as small as this is only rounding.
const NO_CHANGE: f64 = 1e-9;

/// What is wrong with the step from one column to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepFault {
    pub kind: Kind,
    /// The place of the figure that shows it.
    pub figure: usize,
    /// How far that moves.
    pub size: f64,
}

#[derive(Clone, Debug)]
pub struct CrtFinding {
    pub(super) kind: Kind,
    /// The higher of two columns.
    pub column: Option<usize>,
    pub row: Option<usize>,
    /// How far the figure moves between the columns, or 0 for a row.
    pub size: f64,
    pub evidence: String,
    pub action: String,
}

impl CrtFinding {
    pub fn kind(&self) -> &'static str {
        self.kind.name()
    }
}

impl fmt::Display for CrtFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.evidence, self.action)
    }
}

pub struct CrtAudit {
    /// The codes that were judged, by column and row.
    pub cells: Vec<Vec<usize>>,
    /// Worst first.
    pub findings: Vec<CrtFinding>,
}

impl CrtAudit {
    pub fn of(subject: &CrtSubject, cells: Vec<Vec<usize>>) -> Self {
        let steps = (1..cells.len()).filter_map(|column| step(subject, &cells, column));
        let mut findings = Vec::from_iter(steps.chain(rows_out_of_reach(subject)));
        // Rows for modifiers are often meant, so they come last.
        findings.sort_by_key(|finding| (finding.row.is_some(), finding.kind));
        Self { cells, findings }
    }
}

pub(super) fn show(value: f64, figure: &Figure) -> String {
    let decimals = if figure.scale() == Scale::Chance {
        1
    } else {
        2
    };
    Estimate::exactly(value).show(figure.scale(), decimals)
}

/// A change in a figure, without its sign.
fn show_change(change: f64, figure: &Figure) -> String {
    match figure.scale() {
        Scale::Chance => format!("{:.1} percentage points", 100.0 * change.abs()),
        Scale::Mean => format!("{:.2}", change.abs()),
    }
}

impl CrtSubject {
    /// From each of [`Self::figures`] in a column, and then in the next, with the same forces.
    pub(super) fn step_fault(&self, lower: &[f64], upper: &[f64]) -> Option<StepFault> {
        let fault = |kind, figure: usize| {
            let size = (upper[figure] - lower[figure]).abs();
            Some(StepFault { kind, figure, size })
        };
        for (at, figure) in self.figures[..self.deciding].iter().enumerate() {
            let gain = match figure.favours() {
                Some(Side::Attacker) => upper[at] - lower[at],
                Some(Side::Defender) => lower[at] - upper[at],
                None => continue,
            };
            if gain < -self.limits.more_hurts - NO_CHANGE {
                return fault(Kind::MoreHurts, at);
            } else if gain > self.limits.more_hurts + NO_CHANGE {
                break;
            }
        }
        let mut changes = lower.iter().zip(upper).map(|(a, b)| (a - b).abs());
        if (upper[0] - lower[0]).abs() > self.limits.cliff(self.figures[0].scale()) + NO_CHANGE {
            fault(Kind::Cliff, 0)
        } else if changes.all(|change| change < self.limits.dead_spot) {
            fault(Kind::DeadSpot, 0)
        } else {
            None
        }
    }

    /// The figures of the column before this one, and of this one. Both have this one's forces, so
    /// only the cells make a difference.
    pub(super) fn step_up_to(&self, column: usize, cells: &[Vec<usize>]) -> [Vec<f64>; 2] {
        [column - 1, column].map(|at| values(&self.odds(column, &cells[at]), &self.figures))
    }

    /// Where one more strength point matters most, and what a shift is worth beside +1 on the die.
    pub fn advantages(&self) -> Vec<String> {
        self.shift_beside_the_die()
            .into_iter()
            .chain(self.one_more_point())
            .collect()
    }

    fn shift_beside_the_die(&self) -> Option<String> {
        let (figure, cells, with_one_more) =
            (&self.figures[0], self.cells(), self.row_chances_with(1));
        let steps = cells.len() - 1;
        let (mut shift, mut die) = (0.0, 0.0);
        for column in 0..steps {
            let value = |at: usize, chances| {
                values(
                    &self.odds_of(self.strengths[column], at, &cells[at], chances),
                    &self.figures,
                )[0]
            };
            let plain = value(column, &self.row_chances);
            shift += (value(column + 1, &self.row_chances) - plain) / steps as f64;
            die += (value(column, &with_one_more) - plain) / steps as f64;
        }
        let moves = |change: f64| match change {
            _ if change.abs() < NO_CHANGE => "leaves it as it is".to_owned(),
            0.0.. => format!("raises it by {}", show_change(change, figure)),
            _ => format!("lowers it by {}", show_change(change, figure)),
        };
        let verdict = match shift.abs().min(die.abs()) < NO_CHANGE {
            true => "A column shift cannot be priced in points on the die here.".to_owned(),
            false => format!(
                "A column shift is worth about {:+.1} on the die.",
                shift / die
            ),
        };
        (steps > 0).then(|| {
            format!(
                "{verdict} Judged by the {}, over the whole table, one column to the right {} and +1 on the die {}.",
                figure.label(),
                moves(shift),
                moves(die)
            )
        })
    }

    fn one_more_point(&self) -> Option<String> {
        let (figure, defender) = (
            &self.figures[0],
            self.strengths[self.strengths.len() - 1][Side::Defender],
        );
        let column = |attacker: u16| self.attack.column(Side::Attacker, [attacker, defender]);
        let value = |attacker: u16| {
            let (at, forces) = (column(attacker), [attacker, defender]);
            let odds = self.odds_of(forces, at, &self.table.columns[at].cells, &self.row_chances);
            values(&odds, &self.figures)[0]
        };
        let mut most: Option<(u16, f64)> = None;
        for attacker in (1..MOST_STRENGTH as u16).filter(|&own| column(own) != column(own + 1)) {
            let change = (value(attacker + 1) - value(attacker)).abs();
            if change > most.map_or(0.0, |most| most.1) + NO_CHANGE {
                most = Some((attacker, change));
            }
        }
        let (from, to) = (most?.0, most?.0 + 1);
        let against = match self.table.is_fire() {
            true => String::new(),
            false => format!(", against a defender of {defender}"),
        };
        Some(format!(
            "One more strength point matters most from {from} to {to}{against}. That reaches the {} column, and the {} goes from {} to {}.",
            self.table.columns[column(to)].name,
            figure.label(),
            show(value(from), figure),
            show(value(to), figure),
        ))
    }
}

fn step(subject: &CrtSubject, cells: &[Vec<usize>], column: usize) -> Option<CrtFinding> {
    let [lower, upper] = subject.step_up_to(column, cells);
    let StepFault { kind, figure, size } = subject.step_fault(&lower, &upper)?;
    let [low, high] = [column - 1, column].map(|at| &subject.table.columns[at].name);
    let (shown, figure) = ([lower[figure], upper[figure]], &subject.figures[figure]);
    let [from, to] = shown.map(|value| show(value, figure));
    let label = figure.label();
    let (evidence, action) = match kind {
        Kind::MoreHurts => (
            format!(
                "The {high} column is worse for the attacker than {low}: with the same forces, the {label} goes from {from} to {to}."
            ),
            format!(
                "Players will hold units back to stay at {low}, so make {high} better or {low} worse."
            ),
        ),
        Kind::Cliff => (
            format!(
                "The step from {low} to {high} swings too much: the {label} goes from {from} to {to}."
            ),
            format!(
                "Players will count points to reach {high}, so bring the two closer or put a column between them."
            ),
        ),
        _ => (
            format!("The {high} column plays just like {low}: the {label} is {to} in both."),
            "The extra strength buys nothing, so change a cell or merge the two columns."
                .to_owned(),
        ),
    };
    Some(CrtFinding {
        kind,
        column: Some(column),
        row: None,
        size,
        evidence,
        action,
    })
}

fn rows_out_of_reach(subject: &CrtSubject) -> Vec<CrtFinding> {
    let dice = &subject.table.dice;
    let mut findings = Vec::new();
    for (at, row) in dice
        .rows
        .iter()
        .enumerate()
        .filter(|&(at, _)| subject.row_chances[at] == 0.0)
    {
        let to_reach = |(roll, _): (i32, f64)| roll.clamp(row.low, row.high) - roll;
        let needed = dice
            .chances
            .iter()
            .map(to_reach)
            .min_by_key(|own| own.abs());
        let (with, action) = match (subject.modifiers.len(), needed.unwrap_or(0)) {
            (_, 0) => (
                " with these modifiers",
                "Judge the table without them too.".to_owned(),
            ),
            (modifiers, needed) => (
                if modifiers > 1 {
                    " with these modifiers"
                } else {
                    ""
                },
                format!(
                    "It needs a modifier of {needed:+}: if your game has none so large, take the row out."
                ),
            ),
        };
        findings.push(CrtFinding {
            kind: Kind::ImpossibleRow,
            column: None,
            row: Some(at),
            size: 0.0,
            evidence: capital(&format!(
                "no roll of {} reaches row {}{with}.",
                dice.text(),
                row.name
            )),
            action,
        });
    }
    findings
}
