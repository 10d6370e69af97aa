//! An audit, for people and as rows.

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{Audit, Subject};
use crate::odds::Scale;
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
    let dead = audit.columns.iter().filter_map(|&column| {
        let rows: Vec<String> = audit
            .dead_rows(column)
            .iter()
            .map(ToString::to_string)
            .collect();
        let noun = if rows.len() > 1 { "rows" } else { "row" };
        (!rows.is_empty())
            .then(|| format!("the {} {noun} {}", column.adjective(), list(&rows, "and")))
    });
    let mut sentences = vec![match &dead.collect::<Vec<_>>()[..] {
        [] => "No row is dead.".to_owned(),
        dead => format!(
            "Dead rows, which never or hardly ever come up: {}.",
            dead.join("; ")
        ),
    }];
    if let (Some(nothing), Some(losses)) = (audit.no_effect, audit.losses) {
        let (nothing, losses) = (
            rounded(nothing, Scale::Chance),
            rounded(losses, Scale::Mean),
        );
        sentences.push(format!("Nothing at all happens in {nothing} of fights, and a fight costs {losses} SP on average."));
    }
    sentences
}

fn listings(audit: &Audit) -> impl Iterator<Item = Block> {
    audit.columns.iter().map(|&column| {
        let title = format!("The {} column", column.adjective());
        let mut listing = Listing::new(
            Some(title),
            &["row", "effect", "needs", "chance", "or higher"],
            2,
        );
        let rows = &audit.rows[column as usize];
        let longest = rows.iter().map(|row| row[0].value()).fold(0.0, f64::max);
        for (row, chances) in rows.iter().enumerate().rev() {
            let needs = row.checked_sub(1).map_or("-".into(), |at| {
                audit.table.thresholds(column)[at].to_string()
            });
            let [just, reached] = chances.map(|chance| shown(chance, Scale::Chance, 2));
            let effect = shorten(&audit.table.ladder(column).label(row), 40);
            listing
                .rows
                .push(vec![row.to_string(), effect, needs, just, reached]);
            listing.bars.push(chances[0].value() / longest);
        }
        Block::Listing(listing)
    })
}

pub fn chart(subject: &Subject, audit: &Audit) -> Chart {
    let caption = format!(
        "{} {}",
        assumptions(subject, audit),
        method::our_readings(&subject.plans[0].grid)
    );
    chart::of_audits(
        "audit",
        "How often each row comes up",
        &[("", audit)],
        &caption,
    )
}

pub fn blocks(subject: &Subject, audit: &Audit) -> Vec<Block> {
    let mut blocks = vec![Block::Note(assumptions(subject, audit)), findings(audit)];
    blocks.push(Block::Chart(chart(subject, audit)));
    blocks.extend(listings(audit));
    blocks
}

pub fn document(subject: &Subject, audit: &Audit) -> Document {
    let mut document = Document {
        title: format!("Audit of the table \"{}\"", subject.name),
        ..Document::default()
    };
    document.blocks.push(Block::Text(summary(audit).join(" ")));
    document.blocks.extend(blocks(subject, audit));
    document
}
