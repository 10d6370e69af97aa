//! The cells to change in a combat results table, for people, as rows, and as files.

use super::{assumptions, chart, listing};
use crate::balance::{CrtFinding, CrtSubject, CrtTuning, Edit, show_exactly};
use crate::report::chart::Chart;
use crate::report::recommendation::{goals, readings};
use crate::report::{Block, Document, Encoding, Field, Markup, Sheet};
use crate::words::count;

pub const TABLE_FILES: [&str; 2] = ["recommended.csv", "recommended.md"];
const UNMET: &str =
    "No table was found that meets every goal with its own codes, and its columns in order.";

/// What to do, in sentences.
pub fn tuning_summary(tuning: &CrtTuning) -> Vec<String> {
    let unmet = tuning
        .marks
        .iter()
        .any(|mark| !mark.met)
        .then(|| UNMET.to_owned());
    let edits = tuning.edits.iter().map(Edit::to_string);
    unmet
        .into_iter()
        .chain(edits)
        .chain(unchanged(tuning))
        .chain(faults(tuning))
        .collect()
}

fn unchanged(tuning: &CrtTuning) -> Option<String> {
    let has_faults = tuning
        .before
        .findings
        .iter()
        .any(|own| own.column.is_some());
    let why = match tuning.marks.is_empty() {
        true if has_faults => "no change of cells cures its faults without bringing others",
        true => "none of its columns is at fault",
        false if tuning.marks.iter().all(|mark| mark.met) => "it already meets your goals",
        false => "no change of cells comes nearer to your goals",
    };
    tuning
        .edits
        .is_empty()
        .then(|| format!("Leave the cells as they are: {why}."))
}

pub fn tuning_blocks(subject: &CrtSubject, tuning: &CrtTuning) -> Vec<Block> {
    let mut blocks = Vec::new();
    if tuning.marks.iter().any(|mark| !mark.met) {
        let steps = count(
            subject
                .row_chances
                .iter()
                .filter(|&&chance| chance > 0.0)
                .count(),
            "row",
        );
        let nearest = if tuning.edits.is_empty() {
            ""
        } else {
            " These edits come nearest:"
        };
        blocks.push(Block::Text(format!(
            "{UNMET} With {steps}, a column's odds move in large steps: widen the goal, or roll dice that have more rows.{nearest}"
        )));
    }
    blocks.push(match unchanged(tuning) {
        Some(sentence) => Block::Text(sentence),
        None => Block::Numbered(tuning.edits.iter().map(Edit::to_string).collect()),
    });

    let mut table = listing(tuning.table.lines(), None);
    for column in 0..subject.table.columns.len() {
        for row in tuning.changed_rows(column) {
            let [line, at] = subject.table.printed_at(column, row);
            let was = &subject.table.codes.all[tuning.before.cells[column][row]].text;
            table.rows[line][at + 1].insert(0, '*');
            table.marks.insert((line, at + 1), format!("was {was}"));
        }
    }
    table.title = Some(match table.marks.len() {
        0 => "The table".into(),
        changed => format!(
            "The table, with {} changed and marked *",
            count(changed, "cell")
        ),
    });
    blocks.push(Block::Listing(table));
    blocks.extend(goals(&tuning.marks, show_exactly));
    blocks.extend(readings(&tuning.marks));

    let faults = faults(tuning);
    blocks.extend((!faults.is_empty()).then_some(Block::List(faults)));
    blocks.extend([
        Block::Chart(tuning_chart(subject, tuning)),
        Block::Note(assumptions(subject)),
    ]);
    blocks
}

/// Those that the edits leave or bring.
fn faults(tuning: &CrtTuning) -> Vec<String> {
    let is_old = |new: &CrtFinding| {
        let mut old = tuning.before.findings.iter();
        old.any(|old| {
            (old.kind(), old.column, old.row) == (new.kind(), new.column, new.row)
                && new.size <= old.size + 1e-9
        })
    };
    let tell = |finding: &CrtFinding| match is_old(finding) {
        _ if finding.row.is_some() => finding.to_string(),
        true => format!("A fault remains. {finding}"),
        false => format!("These edits bring a fault of their own. {finding}"),
    };
    tuning.after.findings.iter().map(tell).collect()
}

pub fn tuning_chart(subject: &CrtSubject, tuning: &CrtTuning) -> Chart {
    chart(
        subject,
        &[
            ("Before", &tuning.before.cells),
            ("Recommended", &tuning.after.cells),
        ],
    )
}

pub fn tuning_document(subject: &CrtSubject, tuning: &CrtTuning) -> Document {
    let mut blocks = tuning_blocks(subject, tuning);
    blocks.push(Block::Note("The table is recommended.csv.".into()));
    let title = format!(
        "What the combat results table \"{}\" should be",
        subject.name
    );
    Document { title, blocks }
}

/// Each of [`TABLE_FILES`], and its text.
pub fn tables(tuning: &CrtTuning) -> Vec<(String, String)> {
    let markdown = Markup::Markdown.blocks(&[Block::Listing(listing(tuning.table.lines(), None))]);
    let names = TABLE_FILES.map(str::to_owned);
    names
        .into_iter()
        .zip([tuning.table.to_csv(), markdown])
        .collect()
}

/// A row for each cell that changes.
pub fn change_rows(subject: &CrtSubject, tuning: &CrtTuning, encoding: Encoding) -> Vec<u8> {
    let (table, mut rows) = (&subject.table, Vec::new());
    for (column, own) in table.columns.iter().enumerate() {
        for row in tuning.changed_rows(column) {
            let [old, new] = [&tuning.before, &tuning.after]
                .map(|audit| &table.codes.all[audit.cells[column][row]].text);
            let names = [&own.name, &table.dice.rows[row].name, old, new];
            let fields = rows.push_mut(Vec::from(names.map(|name| Field::name(name))));
            fields.push(Field::number(subject.row_chances[row]));
        }
    }
    Sheet::new(
        encoding,
        ["column", "row", "code_before", "code", "probability"],
    )
    .file(rows)
}
