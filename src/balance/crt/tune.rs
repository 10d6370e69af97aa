//! The fewest cells to change. A fault lies between neighbours, so the best table up to each draft
//! of a column follows from the best up to each draft of the column before.

use std::ops::Add;

use super::audit::{CrtAudit, Step, StepFault, goes, show};
use super::drafts::{Draft, Drafter, Order};
use super::goals::ColumnGoal;
use super::subject::{CrtSubject, values};
use crate::balance::audit::Kind;
use crate::balance::{Edit, Goals, Mark};
use crate::engine::{Task, parallel};
use crate::error::Result;
use crate::mechanics::crt::Printed;
use crate::words::{capital, list};

pub struct CrtTuning {
    pub before: CrtAudit,
    pub after: CrtAudit,
    pub table: Printed,
    /// One for each column that changes.
    pub edits: Vec<Edit>,
    pub marks: Vec<Mark>,
}

/// What is held against a table. Each field counts before all that follow it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Price {
    /// New steps on which better odds are worse.
    new_reversals: u32,
    /// The faults that it was to cure, and any that it brings in curing them.
    faults: u32,
    changes: u32,
    /// Those that it brings in meeting goals.
    side_effects: u32,
    /// Rolls on which a column is worse for the attacker than the one before.
    disorder: u32,
    distance: u32,
}

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            new_reversals: self.new_reversals + other.new_reversals,
            faults: self.faults + other.faults,
            changes: self.changes + other.changes,
            side_effects: self.side_effects + other.side_effects,
            disorder: self.disorder + other.disorder,
            distance: self.distance + other.distance,
        }
    }
}

/// The best table as far as one draft of a column.
struct Partial {
    price: Price,
    values: Vec<f64>,
    draft: Draft,
    /// Its place among those of the column before.
    follows: usize,
}

impl CrtTuning {
    /// Refuses goals that do not suit the table, without any work.
    pub fn check(subject: &CrtSubject, goals: &Goals) -> Result<()> {
        ColumnGoal::all(subject, goals).map(drop)
    }

    pub fn of(subject: &CrtSubject, goals: &Goals, task: Task) -> Result<Self> {
        let goals = ColumnGoal::all(subject, goals)?;
        let before = CrtAudit::of(subject, subject.cells());
        let after = CrtAudit::of(subject, search(subject, &goals, task)?);
        let mark = |goal: &ColumnGoal| {
            let [before, after] = [&before, &after].map(|audit| {
                let odds = subject.odds(goal.column, &audit.cells[goal.column]);
                values(&odds, std::slice::from_ref(&goal.figure))[0]
            });
            Mark {
                goal: goal.describe(),
                written: goal.band.written.clone(),
                scale: goal.figure.scale(),
                met: goal.band.holds(after),
                before,
                after,
            }
        };
        let mut tuning = Self {
            marks: goals.iter().map(mark).collect(),
            table: subject.table.with_cells(&after.cells),
            edits: Vec::new(),
            before,
            after,
        };
        tuning.edits = tuning.edits(subject, &goals);
        Ok(tuning)
    }

    /// The rows of a column that change.
    pub fn changed_rows(&self, column: usize) -> Vec<usize> {
        let [old, new] = [&self.before, &self.after].map(|audit| &audit.cells[column]);
        (0..old.len()).filter(|&row| old[row] != new[row]).collect()
    }

    fn edits(&self, subject: &CrtSubject, goals: &[ColumnGoal]) -> Vec<Edit> {
        let table = &subject.table;
        let mut cured = self.before.findings.clone();
        cured.retain(|old| {
            let mut left = self.after.findings.iter();
            old.row.is_none() && !left.any(|new| (new.kind, new.column) == (old.kind, old.column))
        });
        let (mut edits, mut following) = (Vec::new(), Vec::new());
        for (column, own) in table.columns.iter().enumerate() {
            let change = |row: usize| {
                let [old, new] = [&self.before, &self.after]
                    .map(|audit| &table.codes.all[audit.cells[column][row]].text);
                let [old, new] =
                    [old, new].map(|code| if code == "-" { "no effect" } else { code });
                format!("{old} to {new} on a roll of {}", table.dice.rows[row].name)
            };
            let changes = Vec::from_iter(self.changed_rows(column).into_iter().map(change));
            if changes.is_empty() {
                continue;
            }

            let (mut faults, mut figures) = (Vec::new(), Vec::new());
            for (goal, mark) in goals.iter().zip(&self.marks) {
                if goal.column == column && !goal.band.holds(mark.before) {
                    let (was, wanted) = (
                        show(mark.before, goal.figure.scale()),
                        goal.band.bounds(mark.scale),
                    );
                    faults.push(format!(
                        "The {} {was} there, and you want {wanted}.",
                        goal.figure.label_is()
                    ));
                    figures.push(goal.figure.clone());
                }
            }
            let touches = |at: Option<usize>| at == Some(column) || at == Some(column + 1);
            faults.extend(
                cured
                    .extract_if(.., |old| touches(old.column))
                    .map(|old| old.evidence),
            );
            let list_for_it = if faults.is_empty() {
                &mut following
            } else {
                &mut edits
            };
            if faults.is_empty() {
                faults
                    .push("The edits above would leave it out of step with its neighbour.".into());
            }

            figures.extend_from_slice(&subject.figures);
            let [old, new] = [&self.before, &self.after]
                .map(|audit| values(&subject.odds(column, &audit.cells[column]), &figures));
            let effect = match (0..figures.len()).find(|&at| (old[at] - new[at]).abs() > 1e-9) {
                Some(at) => format!("in that column, {}.", goes(&figures[at], old[at], new[at])),
                None => "its odds stay as they are.".to_owned(),
            };
            list_for_it.push(Edit {
                change: format!(
                    "In the {} column, change {}.",
                    own.name,
                    list(&changes, "and")
                ),
                fault: faults.join(" "),
                effect: capital(&effect),
            });
        }
        edits.extend(following);
        edits
    }
}

fn search(subject: &CrtSubject, goals: &[ColumnGoal], task: Task) -> Result<Vec<Vec<usize>>> {
    let (cells, ranks, figures) = (subject.cells(), subject.ranks(), subject.figures.len());
    let orders = Order::of_each(&cells, &ranks);
    let drafts = parallel::try_map(0..cells.len(), |column| {
        let drafter = Drafter {
            subject,
            ranks: &ranks,
            column,
            order: orders[column],
            goals: goals.iter().filter(|goal| goal.column == column).collect(),
        };
        let drafts = drafter.drafts(task)?;
        task.advance(1.0 / cells.len() as f64);
        Ok(drafts)
    })?;

    let mut columns: Vec<Vec<Partial>> = Vec::new();
    for (column, drafts) in drafts.into_iter().enumerate() {
        let old = subject.fault_before(column, &cells);
        let mut partials = Vec::new();
        for draft in drafts {
            task.check()?;
            let values = draft.values();
            let mut best: Option<(Price, usize)> = None;
            for (at, before) in columns.last().into_iter().flatten().enumerate() {
                // They are in order of price, and a step never lowers one.
                if best.is_some_and(|best| best.0 <= before.price) {
                    break;
                }
                let new = subject.step_fault(Step {
                    before: before.values[0],
                    lower: &before.values[figures..2 * figures],
                    upper: &values[..figures],
                });
                let rolls = before.draft.cells.iter().zip(&draft.cells);
                let disorder = rolls
                    .filter(|&(&left, &right)| ranks[left] > ranks[right])
                    .count() as u32;
                let price = before.price
                    + Price {
                        disorder,
                        ..price_of(new, old, goals.is_empty())
                    };
                if best.is_none_or(|best| price < best.0) {
                    best = Some((price, at));
                }
            }
            let (price, follows) = best.unwrap_or_default();
            let own = Price {
                changes: draft.changes,
                distance: draft.distance,
                ..Price::default()
            };
            partials.push(Partial {
                price: price + own,
                values,
                draft,
                follows,
            });
        }
        partials.sort_by_key(|partial| partial.price);
        columns.push(partials);
    }

    let (mut best, mut at) = (Vec::new(), 0);
    for partials in columns.iter().rev() {
        best.insert(0, partials[at].draft.cells.clone());
        at = partials[at].follows;
    }
    Ok(best)
}

/// With goals, a fault that the table already had is left alone.
fn price_of(new: Option<StepFault>, old: Option<StepFault>, is_curing: bool) -> Price {
    let mut price = Price::default();
    let Some(new) = new else { return price };
    let is_old = old.is_some_and(|old| old.kind == new.kind && new.size() <= old.size() + 1e-9);
    match (is_old, new.kind, is_curing) {
        (false, Kind::MoreHurts, _) => price.new_reversals = 1,
        // It is worth a lesser fault to be rid of the worst, but not to be rid of its equal.
        (true, Kind::MoreHurts, true) => price.faults = 10,
        (false, _, true) => price.faults = 3,
        (true, _, true) => price.faults = 1,
        (false, _, false) => price.side_effects = 1,
        (true, _, false) => {}
    }
    price
}
