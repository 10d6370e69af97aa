//! The table editor's odds and audit, and the tuner's proposals.

use serde_json::{Map, Value as Json, json};

use super::Workbench;
use super::state::{Faults, State, table_of};
use crate::balance::{Audit, Subject, Tuning};
use crate::odds::Scale;
use crate::report::{self, Block, Document};
use crate::study::{Fights, Runner, Sweep};
use crate::table::{Column, Table};

pub fn subject(fights: &Fights, sweep: &Sweep) -> Result<Subject, Faults> {
    Ok(Subject::new(
        fights,
        Some(&sweep.figure.to_string()),
        &sweep.options,
    )?)
}

/// The table as it has been edited, and its audit.
pub fn audit(
    workbench: &Workbench,
    state: &State,
    sweep: &Sweep,
    runner: &Runner,
) -> Result<(Subject, Audit), Faults> {
    let subject = subject(&state.fights(workbench, &sweep.grid)?, sweep)?;
    let audit = Audit::of(&subject, &workbench.limits, runner)?;
    Ok((subject, audit))
}

pub fn table(workbench: &Workbench, state: &State, runner: &Runner) -> Result<Json, Faults> {
    let (sweep, unedited) = (state.sweep(workbench)?, state.unedited(workbench)?);
    let (edited, audit) = audit(workbench, state, &sweep, runner)?;
    let original = table_of(&unedited)?.1;
    let before = match original == *audit.table {
        true => audit.rows.clone(),
        false => Audit::rows_only(
            &subject(&state.fights(workbench, &unedited)?, &sweep)?,
            runner,
        )?,
    };
    let columns = Column::ALL.into_iter().filter(|&column| !original.thresholds(column).is_empty()).map(|column| {
        let rows = (0..=original.thresholds(column).len()).map(|row| {
            let [was, needs] = [&original, &*audit.table].map(|table| Some(table.thresholds(column)[row.checked_sub(1)?]));
            let [before, chance] = [&before, &audit.rows].map(|rows| {
                rows[column as usize].get(row).map(|[just, _]| json!({ "value": just.value(), "text": just.show(Scale::Chance, 2) }))
            });
            json!({ "effect": original.ladder(column).label(row), "was": was, "needs": needs, "before": before, "chance": chance })
        });
        json!({ "name": column.to_string(), "title": format!("The {} column", column.adjective()), "rows": rows.collect::<Vec<_>>() })
    });
    let blocks = [
        Block::Text(report::audit::summary(&audit).join(" ")),
        report::audit::findings(&audit),
        Block::Note(report::audit::assumptions(&edited, &audit)),
        Block::Chart(report::audit::chart(&edited, &audit)),
    ];
    Ok(json!({ "columns": columns.collect::<Vec<_>>(), "audit": Document::fragment(&blocks) }))
}

pub fn tuning(
    workbench: &Workbench,
    state: &State,
    runner: &Runner,
) -> Result<(Subject, Tuning), Faults> {
    let (sweep, goals) = (state.sweep(workbench)?, state.goals()?);
    let subject = subject(
        &goals.fights(&state.fights(workbench, &sweep.grid)?)?,
        &sweep,
    )?;
    let tuning = Tuning::of(&subject, &goals, &workbench.limits, runner)?;
    Ok((subject, tuning))
}

pub fn tune(workbench: &Workbench, state: &State, runner: &Runner) -> Result<Json, Faults> {
    let (subject, tuning) = tuning(workbench, state, runner)?;
    let proposals = tuning.proposals().iter().map(|proposal| {
        let html = Document::fragment(&report::tune::proposal(&tuning, proposal));
        json!({ "name": proposal.name(), "edits": edits(proposal.table()), "html": html })
    });
    let summary = [
        Block::List(report::tune::summary(&tuning)),
        Block::Chart(report::tune::chart(&subject, &tuning)),
    ];
    Ok(
        json!({ "summary": Document::fragment(&summary), "proposals": proposals.collect::<Vec<_>>() }),
    )
}

/// What would be typed in the editor to get a table.
fn edits(table: &Table) -> Map<String, Json> {
    let columns = Column::ALL
        .into_iter()
        .filter(|&column| !table.thresholds(column).is_empty());
    columns
        .map(|column| {
            (
                column.to_string(),
                table
                    .thresholds(column)
                    .iter()
                    .map(i32::to_string)
                    .collect(),
            )
        })
        .collect()
}
