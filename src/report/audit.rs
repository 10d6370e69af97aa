//! An audit, for people and as rows.

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{Audit, Subject};
use crate::odds::Scale;
use crate::table::{Column, Table};
use crate::words::{count, list, shorten};

pub fn rows(audit: &Audit, encoding: Encoding) -> Vec<u8> {
    let sheet = Sheet::new(
        encoding,
        ["finding", "column", "row", "probability", "message"],
    );
    sheet.file(audit.findings().iter().map(|finding| {
        vec![
            Field::text(finding.kind()),
            finding.column().map_or(Field::Empty, Field::text),
            finding.row().map_or(Field::Empty, Field::bare),
            Field::number(finding.probability()),
            Field::text(finding),
        ]
    }))
}

/// The fights, and how their odds were found.
pub fn assumptions(subject: &Subject, audit: &Audit) -> String {
    let (fights, cells) = (&subject.fights, subject.fights.cells());
    let engine = method::engine(audit.exact_cells, cells, subject.options());
    let assumed = if fights.assumed.is_empty() {
        ""
    } else {
        " of ordinary play, assumed as none were named"
    };
    format!(
        "Over {}{assumed}: {}. {engine}",
        count(cells, "fight"),
        fights.describe(|_| false).join(". ")
    )
}

pub fn findings(audit: &Audit) -> Block {
    match audit.findings() {
        [] => Block::Text("Nothing was found wrong with the table in these fights.".into()),
        findings => Block::List(
            findings
                .iter()
                .map(|f| format!("{f} [{}]", f.kind()))
                .collect(),
        ),
    }
}

/// Which rows are dead, and how often nothing happens.
pub fn summary(audit: &Audit) -> Vec<String> {
    let mut dead = Vec::new();
    for &column in audit.rows.keys() {
        let rows: Vec<_> = audit
            .dead_rows(column)
            .iter()
            .map(usize::to_string)
            .collect();
        let noun = if rows.len() > 1 { "rows" } else { "row" };
        if !rows.is_empty() {
            dead.push(format!(
                "the {} {noun} {}",
                column.adjective(),
                list(&rows, "and")
            ));
        }
    }
    let mut sentences = vec![match &dead[..] {
        [] => "No row is dead.".to_owned(),
        dead => format!(
            "Dead rows, which never or hardly ever come up: {}.",
            dead.join("; ")
        ),
    }];
    if let (Some(nothing), Some(losses)) = (audit.no_effect, audit.losses) {
        let nothing = rounded(nothing, Scale::Chance);
        let losses = rounded(losses, Scale::Mean);
        sentences.push(format!("Nothing at all happens in {nothing} of fights, and a fight costs {losses} SP on average."));
    }
    sentences
}

/// The score that a row needs, or a dash for row 0.
pub(super) fn needs(table: &Table, column: Column, row: usize) -> String {
    let threshold = row.checked_sub(1).map(|at| table.thresholds(column)[at]);
    threshold.map_or("-".into(), |score| score.to_string())
}

fn listing(audit: &Audit, column: Column) -> Block {
    let title = format!("The {} column", column.adjective());
    let head = ["row", "effect", "needs", "chance", "or higher"];
    let (mut listing, rows) = (Listing::new(Some(title), &head, 2), &audit.rows[&column]);
    let longest = rows.iter().map(|r| r.exactly.value()).fold(0.0, f64::max);
    for (row, odds) in rows.iter().enumerate().rev() {
        listing.rows.push(vec![
            row.to_string(),
            shorten(&audit.table.ladder(column).label(row), 40),
            needs(&audit.table, column, row),
            shown(odds.exactly, Scale::Chance, 2),
            shown(odds.at_least, Scale::Chance, 2),
        ]);
        listing.bars.push(odds.exactly.value() / longest);
    }
    Block::Listing(listing)
}

pub(super) fn caption(subject: &Subject, audit: &Audit) -> String {
    assumptions(subject, audit)
}

pub fn chart(subject: &Subject, audit: &Audit) -> Chart {
    let title = "How often each row comes up";
    chart::of_audits("audit", title, &[("", audit)], &caption(subject, audit))
}

pub fn blocks(subject: &Subject, audit: &Audit) -> Vec<Block> {
    let mut blocks = vec![Block::Note(assumptions(subject, audit)), findings(audit)];
    blocks.push(Block::Chart(chart(subject, audit)));
    blocks.extend(audit.rows.keys().map(|&column| listing(audit, column)));
    blocks
}

pub fn document(subject: &Subject, audit: &Audit) -> Document {
    let title = format!("Audit of the table \"{}\"", subject.name);
    let mut blocks = blocks(subject, audit);
    blocks.insert(0, Block::Text(summary(audit).join(" ")));
    Document { title, blocks }
}
