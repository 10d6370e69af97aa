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
/// Two faces of a d6 are an ordinary step between columns, and three are not.
const CLIFF: f64 = 0.35;

/// What is wrong with the step from one column to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepFault {
    pub kind: Kind,
    /// The place of the figure that shows it.
    pub figure: usize,
    pub from: f64,
    pub to: f64,
}

impl StepFault {
    pub fn size(self) -> f64 {
        (self.to - self.from).abs()
    }
}

/// The figures of two neighbouring columns.
pub(super) struct Step<'a> {
    /// The chief figure of the lower column, with its own forces.
    pub before: f64,
    /// Every figure of each, with the forces of the upper one, so only the cells make a difference.
    pub lower: &'a [f64],
    pub upper: &'a [f64],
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

/// Its values are exact, so 100% is certain.
pub fn show(value: f64, scale: Scale) -> String {
    Estimate::exactly(value).show(scale, if scale == Scale::Chance { 1 } else { 2 })
}

/// `the chance of a draw goes from 10% to 20%`.
pub(super) fn goes(figure: &Figure, from: f64, to: f64) -> String {
    let verb = if figure.is_plural() { "go" } else { "goes" };
    format!(
        "the {} {verb} from {} to {}",
        figure.label(),
        show(from, figure.scale()),
        show(to, figure.scale())
    )
}

/// A change in a figure, without its sign.
fn show_change(change: f64, figure: &Figure) -> String {
    match figure.scale() {
        Scale::Chance => format!("{:.1} percentage points", 100.0 * change.abs()),
        Scale::Mean => format!("{:.2}", change.abs()),
    }
}

impl CrtSubject {
    pub(super) fn step_fault(
        &self,
        Step {
            before,
            lower,
            upper,
        }: Step,
    ) -> Option<StepFault> {
        let fault = |kind, figure: usize, from| {
            Some(StepFault {
                kind,
                figure,
                from,
                to: upper[figure],
            })
        };
        for (at, figure) in self.figures[..self.deciding].iter().enumerate() {
            let gain = match figure.favours() {
                Some(Side::Attacker) => upper[at] - lower[at],
                Some(Side::Defender) => lower[at] - upper[at],
                None => continue,
            };
            if gain < -self.limits.more_hurts - NO_CHANGE {
                return fault(Kind::MoreHurts, at, lower[at]);
            } else if gain > self.limits.more_hurts + NO_CHANGE {
                break;
            }
        }
        let mut changes = lower.iter().zip(upper).map(|(a, b)| (a - b).abs());
        if (upper[0] - before).abs() > self.limits.cliff(self.figures[0].scale(), CLIFF) + NO_CHANGE
        {
            fault(Kind::Cliff, 0, before)
        } else if changes.all(|change| change < self.limits.dead_spot) {
            fault(Kind::DeadSpot, 0, lower[0])
        } else {
            None
        }
    }

    /// What is wrong with the step to a column from the one before.
    pub(super) fn fault_before(&self, column: usize, cells: &[Vec<usize>]) -> Option<StepFault> {
        let below = column.checked_sub(1)?;
        let figures =
            |forces: usize, at: usize| values(&self.odds(forces, &cells[at]), &self.figures);
        self.step_fault(Step {
            before: figures(below, below)[0],
            lower: &figures(column, below),
            upper: &figures(column, column),
        })
    }

    /// A note, if so many steps run backwards that the pairs may have been read the wrong way round.
    pub(super) fn looks_reversed(&self) -> Option<String> {
        let cells = self.cells();
        let faults = (1..cells.len()).filter_map(|column| self.fault_before(column, &cells));
        let backwards = faults.filter(|fault| fault.kind == Kind::MoreHurts).count();
        (self.table.codes.has_pairs && 2 * backwards >= cells.len()).then(|| {
            "most steps to the right are worse for the attacker, so its pairs of losses are probably \
             the other way round. Change 'pairs' before you believe what follows".to_owned()
        })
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
            _ if change.abs() < NO_CHANGE => "does nothing to".to_owned(),
            0.0.. => format!("adds {} to", show_change(change, figure)),
            _ => format!("takes {} off", show_change(change, figure)),
        };
        let verdict = match shift.abs().min(die.abs()) < NO_CHANGE {
            true => "A column shift cannot be priced in points on the die here.".to_owned(),
            false if die < 0.0 && shift > 0.0 => format!(
                "A column shift is worth about {:.1} off the die, as low rolls are good here.",
                shift / -die
            ),
            false => format!(
                "A column shift is worth about {:+.1} on the die.",
                shift / die
            ),
        };
        (steps > 0).then(|| {
            format!(
                "{verdict} On average, one column to the right {} the {}, and +1 on the die {} it.",
                moves(shift),
                figure.label(),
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
            let change = match (figure.favours(), value(attacker + 1) - value(attacker)) {
                (Some(Side::Attacker), rise) => rise,
                (Some(Side::Defender), rise) => -rise,
                (None, rise) => rise.abs(),
            };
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
            "One more strength point matters most from {from} to {to}{against}. That reaches the {} column, and {}.",
            self.table.columns[column(to)].name,
            goes(figure, value(from), value(to)),
        ))
    }
}

fn step(subject: &CrtSubject, cells: &[Vec<usize>], column: usize) -> Option<CrtFinding> {
    let fault = subject.fault_before(column, cells)?;
    let [low, high] = [column - 1, column].map(|at| {
        let name = &subject.table.columns[at].name;
        if name.contains(' ') {
            format!("\"{name}\"")
        } else {
            name.clone()
        }
    });
    let (kind, size, figure) = (fault.kind, fault.size(), &subject.figures[fault.figure]);
    let change = goes(figure, fault.from, fault.to);
    let (evidence, action) = match kind {
        Kind::MoreHurts => (
            format!(
                "The {high} column is worse for the attacker than {low}: with the same forces, {change}."
            ),
            format!(
                "Players will hold units back to stay at {low}, so make {high} better or {low} worse."
            ),
        ),
        Kind::Cliff => (
            format!("The step from {low} to {high} swings too much: {change}."),
            format!(
                "Players will count points to reach {high}, so bring the two closer or put a column between them."
            ),
        ),
        _ => (
            format!(
                "The {high} column plays just like {low}: the {} {} in both.",
                figure.label_is(),
                show(fault.to, figure.scale())
            ),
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
                    "It needs a modifier of {needed:+}. If your game has one, all is well: give the attacker's modifier a range that includes it. Otherwise the row can go."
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
