//! An audit, for people and as rows.

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{Advice, Audit, FightAudit, Finding, Statistic, Subject};
use crate::engine::Options;
use crate::odds::Scale;
use crate::study::Fights;
use crate::table::{Column, Table};
use crate::words::{capital, count, shorten};

/// The most things to do that a summary names.
const MOST_SUMMARISED: usize = 3;
const NOTHING_WRONG: &str = "Nothing was found wrong in these matchups, so there is nothing to do.";

pub fn rows(findings: &[Finding], encoding: Encoding) -> Vec<u8> {
    let columns = ["finding", "column", "row", "probability", "message"];
    Sheet::new(encoding, columns).file(findings.iter().map(|finding| {
        vec![
            Field::text(finding.kind()),
            finding.column().map_or(Field::Empty, Field::text),
            finding.row().map_or(Field::Empty, Field::bare),
            Field::number(finding.probability()),
            Field::text(finding),
        ]
    }))
}

/// The matchups, and how their odds were found.
pub fn assumptions(subject: &Subject, audit: &Audit) -> String {
    let fire = match subject.assumes_fire() {
        true => " The ranged column is judged on single exchanges of fire between the same forces.",
        false => "",
    };
    let rows = if subject.is_fight() {
        " The chance of a row is that in a first round."
    } else {
        ""
    };
    matchups(&subject.fights, audit.exact_cells, subject.options()) + rows + fire
}

pub(super) fn matchups(fights: &Fights, exact_cells: usize, options: &Options) -> String {
    let how = match fights.are_to_the_finish() {
        true => "fights to the finish",
        false => "single rounds",
    };
    let assumed = match fights.assumed.is_empty() {
        true => "",
        false => ", assumed as none were named",
    };
    let averaged = match fights.cells() {
        1 => "",
        _ => " Each figure is worked out for each matchup, and then averaged.",
    };
    format!(
        "Judged on {how}, over {}{assumed}: {}.{averaged} {}",
        count(fights.cells(), "matchup"),
        fights.describe(|_| false).join(". "),
        method::engine(exact_cells, fights.cells(), options)
    )
}

/// What to do, most important first, each with its evidence. Findings of one kind are one.
fn sentences(findings: &[Finding]) -> Vec<String> {
    let tell = |own: Advice| format!("{} {}{}", own.action, own.evidence, own.others);
    match findings {
        [] => vec![NOTHING_WRONG.into()],
        _ => Advice::of(findings).into_iter().map(tell).collect(),
    }
}

pub fn advice(findings: &[Finding]) -> Block {
    match findings {
        [] => Block::Text(NOTHING_WRONG.into()),
        _ => Block::List(sentences(findings)),
    }
}

/// The first few things to do.
pub fn summary(audit: &Audit) -> Vec<String> {
    let mut first = sentences(audit.findings());
    first.truncate(MOST_SUMMARISED);
    first
}

fn overview(figures: Vec<Statistic>, is_fight: bool) -> Block {
    let title = if is_fight {
        "How fights go"
    } else {
        "How rounds go"
    };
    let mut listing = Listing::new(Some(title.into()), &["figure", "value"], 1);
    for figure in figures {
        let value = rounded(figure.value, figure.scale);
        listing.rows.push(vec![capital(&figure.label), value]);
    }
    Block::Listing(listing)
}

/// The score that a row needs. Row 0 has none, nor has one past the column's end.
pub fn threshold(table: &Table, column: Column, row: usize) -> Option<i32> {
    table.thresholds(column).get(row.checked_sub(1)?).copied()
}

/// The same, or a dash.
pub(super) fn needs(table: &Table, column: Column, row: usize) -> String {
    threshold(table, column, row).map_or("-".into(), |score| score.to_string())
}

/// All that a row inflicts.
pub(super) fn inflicts(table: &Table, column: Column, row: usize) -> String {
    match table.ladder(column) {
        ladder if row <= ladder.top() => shorten(&ladder.brief(row), 40),
        _ => "-".into(),
    }
}

/// Says whose column it is, since a column is what that side does to its enemy.
pub(super) fn column_title(column: Column) -> String {
    let (whose, reader) = (column.adjective(), column.reader());
    format!("The {whose} column: what {reader} inflicts")
}

fn listing(subject: &Subject, audit: &Audit, column: Column) -> Block {
    let head = [
        "row",
        "inflicts",
        "score needed",
        "this row",
        "this row or higher",
    ];
    let is_first = subject.is_fight() && !(column == Column::Ranged && subject.assumes_fire());
    let when = if is_first { " (first round only)" } else { "" };
    let title = format!("{}, in {}{when}", column_title(column), column.among());
    let (mut listing, rows) = (Listing::new(Some(title), &head, 2), &audit.rows[&column]);
    let longest = rows.iter().map(|r| r.exactly.value()).fold(0.0, f64::max);
    for (row, odds) in rows.iter().enumerate().rev() {
        listing.rows.push(vec![
            row.to_string(),
            inflicts(&audit.table, column, row),
            needs(&audit.table, column, row),
            shown(odds.exactly, Scale::Chance, 2),
            shown(odds.at_least, Scale::Chance, 2),
        ]);
        listing.bars.push(odds.exactly.value() / longest);
    }
    Block::Listing(listing)
}

pub fn chart(subject: &Subject, audit: &Audit) -> Chart {
    let title = "How often each side inflicts each row";
    chart::of_audits("audit", title, &[("", audit)], &assumptions(subject, audit))
}

pub fn blocks(subject: &Subject, audit: &Audit) -> Vec<Block> {
    let mut blocks = vec![
        advice(audit.findings()),
        Block::Note(assumptions(subject, audit)),
        overview(audit.overview(), subject.is_fight()),
        Block::Chart(chart(subject, audit)),
    ];
    blocks.extend(
        audit
            .rows
            .keys()
            .map(|&column| listing(subject, audit, column)),
    );
    blocks
}

pub fn document(subject: &Subject, audit: &Audit) -> Document {
    let warning = subject.warning().map(Block::Warning);
    Document {
        title: format!("What to change in the table \"{}\"", subject.name),
        blocks: warning.into_iter().chain(blocks(subject, audit)).collect(),
    }
}

/// For a mechanic that has no table.
pub fn of_fights(fights: &Fights, audit: &FightAudit, options: &Options) -> Document {
    let mechanic = fights.scenarios[0].grid.game.mechanic.title();
    Document {
        title: format!("{mechanic}: what to change in these fights"),
        blocks: vec![
            advice(&audit.findings),
            Block::Note(matchups(fights, audit.exact_cells, options)),
            overview(audit.overview(), true),
        ],
    }
}
