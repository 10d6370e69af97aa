//! The table editor's odds and audit, and the tuner's proposals.

use serde_json::{Map, Value as Json, json};

use super::state::State;
use super::{Faults, Workbench};
use crate::balance::{Audit, Subject, Tuning};
use crate::odds::Scale;
use crate::report::{self, Block, Document};
use crate::study::Runner;
use crate::table::{Column, Table};

/// The table as it has been edited, and its audit.
pub fn audit(
    workbench: &Workbench,
    state: &State,
    runner: &Runner,
) -> Result<(Subject, Audit), Faults> {
    let sweep = state.sweep(workbench)?;
    let subject = Subject::new(
        &state.fights(workbench, &sweep.grid)?,
        state.by(),
        &sweep.options,
    )?;
    let audit = Audit::of(&subject, &workbench.limits, runner)?;
    Ok((subject, audit))
}

pub fn table(workbench: &Workbench, state: &State, runner: &Runner) -> Result<Json, Faults> {
    let (edited, audit) = audit(workbench, state, runner)?;
    let unedited = state.fights(workbench, &state.unedited(workbench)?)?;
    let original = Subject::new(&unedited, state.by(), edited.options())?;
    let before = Audit::rows_only(&original, runner)?;
    let mut columns = Vec::new();
    for column in Column::ALL {
        let [was, needs] = [&original, &edited].map(|own| own.table.thresholds(column));
        let rows = (0..=was.len()).map(|row| {
            let [before, chance] = [&before, &audit.rows].map(|rows| {
                let just = rows.get(&column)?.get(row)?.exactly;
                Some(json!({ "value": just.value(), "text": just.show(Scale::Chance, 2) }))
            });
            let [was, needs] = [was, needs].map(|all| Some(all[row.checked_sub(1)?]));
            let effect = original.table.ladder(column).label(row);
            json!({ "effect": effect, "was": was, "needs": needs, "before": before, "chance": chance })
        });
        if !was.is_empty() {
            let title = format!("The {} column", column.adjective());
            let rows: Vec<Json> = rows.collect();
            columns.push(json!({ "name": column.to_string(), "title": title, "rows": rows }));
        }
    }
    let blocks = [
        Block::Text(report::audit::summary(&audit).join(" ")),
        report::audit::findings(&audit),
        Block::Note(report::audit::assumptions(&edited, &audit)),
        Block::Chart(report::audit::chart(&edited, &audit)),
    ];
    Ok(json!({ "columns": columns, "audit": Document::fragment(&blocks) }))
}

pub fn tuning(
    workbench: &Workbench,
    state: &State,
    runner: &Runner,
) -> Result<(Subject, Tuning), Faults> {
    let (sweep, goals) = (state.sweep(workbench)?, state.goals()?);
    let fights = goals.fights(&state.fights(workbench, &sweep.grid)?)?;
    let subject = Subject::new(&fights, state.by(), &sweep.options)?;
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
    let mut edits = Map::new();
    for column in Column::ALL {
        let thresholds = table.thresholds(column);
        if !thresholds.is_empty() {
            edits.insert(
                column.to_string(),
                thresholds.iter().map(i32::to_string).collect(),
            );
        }
    }
    edits
}
