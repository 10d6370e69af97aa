//! The table editor's odds and audit, and the tuner's proposals.

use serde_json::{Value as Json, json};

use super::question::check_size;
use super::tree::Tree;
use super::{Answer, Asked};
use crate::balance::{Audit, FightAudit, Goals, Limits, Proposal, Subject, Tuning};
use crate::error::Result;
use crate::odds::Scale;
use crate::report::{self, Block, Encoding};
use crate::study::{Fights, Runner, Study, Sweep};
use crate::table::{Column, Table};

fn fights(study: &Study) -> Result<Fights> {
    let fights = study.judged()?;
    check_size(fights.cells())?;
    Ok(fights)
}

pub fn subject(study: &Study, fights: &Fights) -> Result<Subject> {
    Limits::of(study)?.subject(fights, &study.options)
}

/// What is wrong with the fights in the form, for a game that has no table.
pub fn fights_alone(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let Sweep { grid, options, .. } = &asked.sweep;
    check_size(grid.cells())?;
    let fights = Fights::of(grid.clone()).lasting(true);
    let audit = FightAudit::of(&fights, &Limits::of(&asked.study)?, options, runner)?;
    let document = report::audit::of_fights(&fights, &audit, options);
    let csv = report::audit::rows(&audit.findings, Encoding::Csv);
    Ok(Answer::new(asked, []).report(document, csv))
}

pub fn table(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let study = &asked.study;
    let fights = fights(study)?;
    let edited = subject(study, &fights)?;
    let audit = Audit::of(&edited, &Limits::of(study)?, runner)?;
    // The table that it was made from need not suit the study any more.
    let original = asked.view.origin.as_ref().and_then(|name| {
        let fights = fights.changed(|grid| grid.set("table", name)).ok()?;
        Subject::new(&fights, None, &study.options).ok()
    });
    let before = match &original {
        Some(original) => Audit::rows_only(original, &runner.part(0.0))?,
        None => audit.rows.clone(),
    };
    let original = original.as_ref().unwrap_or(&edited);

    let mut columns = Vec::new();
    for column in Column::ALL {
        let tables = [original, &edited].map(|own| &own.table);
        let top = edited.table.thresholds(column).len();
        let rows = (0..=top).map(|row| {
            let [before, chance] = [&before, &audit.rows].map(|rows| {
                let just = rows.get(&column)?.get(row)?.exactly;
                Some(json!({ "value": just.value(), "text": just.show(Scale::Chance, 2) }))
            });
            let [was, needs] = tables.map(|table| report::audit::threshold(table, column, row));
            let effect = edited.table.ladder(column).label(row);
            json!({ "effect": effect, "was": was, "needs": needs, "before": before, "chance": chance })
        });
        if top > 0 {
            let title = format!("The {} column", column.adjective());
            let rows: Json = rows.collect();
            columns.push(json!({ "name": column.to_string(), "title": title, "rows": rows }));
        }
    }
    let mut answer = Answer::new(asked, edited.notes.clone());
    answer.put("columns", columns);
    answer.show("audit", &report::audit::blocks(&edited, &audit));
    answer.csv = Some(report::audit::rows(audit.findings(), Encoding::Csv));
    Ok(answer)
}

pub fn tune(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let study = &asked.study;
    let goals = Goals::of(study)?;
    let subject = subject(study, &goals.fights(&fights(study)?)?)?;
    let tuning = Tuning::of(&subject, &goals, &Limits::of(study)?, runner)?;
    let mut answer = Answer::new(asked, subject.notes.clone());
    let mut offer = |proposal: &Proposal, blocks: Vec<Block>| {
        let (name, table) = (proposal.name(), proposal.table());
        let html = answer.html(&blocks);
        let is_new = *table != *subject.table;
        json!({ "name": name, "csv": table.to_csv(), "edits": thresholds(table), "html": html, "is_new": is_new })
    };
    let recommended = offer(
        tuning.recommended(),
        report::tune::blocks(&subject, &tuning),
    );
    let others = tuning.proposals().iter();
    let others: Json = others
        .map(|own| offer(own, report::tune::proposal(&tuning, own)))
        .collect();
    answer.put("recommended", recommended);
    answer.put("proposals", others);
    let summary = [
        Block::List(report::tune::summary(&tuning)),
        Block::Chart(report::tune::chart(&subject, &tuning)),
    ];
    answer.show("summary", &summary);
    Ok(answer)
}

fn thresholds(table: &Table) -> Tree {
    let mut columns = Tree::new();
    for column in Column::ALL {
        let thresholds = table.thresholds(column);
        if !thresholds.is_empty() {
            let texts = thresholds.iter().map(i32::to_string);
            columns.insert(column.to_string(), texts.collect());
        }
    }
    columns
}
