//! The table editor's odds and audit, and the tuner's proposals.

use serde_json::{Value as Json, json};

use super::question::check_size;
use super::tree::Tree;
use super::{Answer, Asked, crt};
use crate::balance::{
    Audit, CrtSubject, CrtTuning, FightAudit, Finding, Goals, Limits, Proposal, Subject, Tuning,
};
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

fn subject(study: &Study, fights: &Fights) -> Result<Subject> {
    Limits::of(study)?.subject(fights, &study.options)
}

/// What is wrong with the fights, for a game that has no table.
pub fn fights_alone(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let Sweep { grid, options, .. } = &asked.sweep;
    // Scenarios that read a table are for that table, whatever the form holds.
    let fights = match asked.study.fights.check_reads_a_table() {
        Ok(()) => Fights::of(grid.clone()).lasting(true),
        Err(_) => asked.study.fights.lasting(true),
    };
    check_size(fights.cells())?;
    let audit = FightAudit::of(&fights, &Limits::of(&asked.study)?, options, runner)?;
    let document = report::audit::of_fights(&fights, &audit, options);
    let csv = report::audit::rows(&audit.findings, Encoding::Csv);
    Ok(Answer::new(asked, []).report(document, csv))
}

pub fn table(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let study = &asked.study;
    if let Some(fights) = study.crt_fights()? {
        return crt::table(asked, &fights);
    }
    let fights = fights(study)?;
    let edited = subject(study, &fights)?;
    let audit = Audit::of(&edited, &Limits::of(study)?, runner)?;
    // The table that it was made from need not suit the study any more.
    let original = original(asked).and_then(|table| {
        let fights = fights.changed(|grid| grid.table("original", table.clone()));
        Subject::new(&fights.ok()?.lasting(false), None, &study.options).ok()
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
            // Rows may have been removed since, so the page says which is which.
            let originally = before.get(&column).into_iter().flatten();
            let originally: Json = originally
                .map(|row| row.exactly.show(Scale::Chance, 2))
                .collect();
            let name = column.to_string();
            columns.push(
                json!({ "name": name, "title": title, "rows": rows, "originally": originally }),
            );
        }
    }
    let mut answer = Answer::new(asked, edited.notes.clone());
    answer.put("columns", columns);
    answer.put("marks", marks(&audit));
    let blocks = report::audit::blocks(&edited, &audit);
    let (wrong, details) = (answer.html(&blocks[..1]), answer.html(&blocks[1..]));
    answer.put("audit", format!("{wrong}{details}"));
    answer.put("wrong", wrong);
    answer.put("details", details);
    answer.csv = Some(report::audit::rows(audit.findings(), Encoding::Csv));
    Ok(answer)
}

/// The table that the one in use was made from.
fn original(asked: &Asked) -> Option<Table> {
    if let Some(csv) = &asked.view.original {
        return Table::from_bytes("original", csv.as_bytes()).ok();
    }
    let named = asked.study.rulebook.table(asked.view.origin.as_ref()?);
    named.ok().map(|table| Table::clone(table))
}

/// The findings that are about one cell of the table.
fn marks(audit: &Audit) -> Json {
    let mark = |finding: &Finding| {
        let (column, row) = (finding.column()?.to_string(), finding.row()?);
        let kind = finding.kind().replace('-', " ");
        Some(json!({ "column": column, "row": row, "kind": kind, "message": finding.to_string() }))
    };
    audit.findings().iter().filter_map(mark).collect()
}

/// Refuses a study's goals and constraints if they do not suit its table, without any work.
pub fn check_goals(study: &Study) -> Result<()> {
    let goals = Goals::of(study)?;
    match study.crt_fights()? {
        Some(fights) => CrtTuning::check(&CrtSubject::new(&fights, &Limits::of(study)?)?, &goals),
        None => Tuning::check(&subject(study, &study.judged()?)?, &goals),
    }
}

pub fn tune(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let study = &asked.study;
    if let Some(fights) = study.crt_fights()? {
        return crt::tune(asked, &fights, runner);
    }
    let goals = Goals::of(study)?;
    let subject = subject(study, &fights(study)?)?;
    let tuning = Tuning::of(&subject, &goals, &Limits::of(study)?, runner)?;
    let mut answer = Answer::new(asked, subject.notes.clone());
    let mut offer = |proposal: &Proposal, blocks: Vec<Block>| {
        let (name, table) = (proposal.name(), proposal.table());
        let html = answer.html(&blocks);
        let is_new = *table != *subject.table;
        json!({ "name": name, "csv": table.to_csv(), "edits": thresholds(table), "html": html, "is_new": is_new,
            "conditions": table.conditions() })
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
