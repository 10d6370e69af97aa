//! A combat results table, its faults and its repair, for people and as rows.

use super::chart::{Chart, palette};
use super::document::{brief, met};
use super::drawing::Picture;
use super::drawing::stacks::Stacks;
use super::recommendation::taken_as;
use super::{Block, Document, Encoding, Field, Listing, Markup, Sheet};
use crate::balance::{CrtAudit, CrtFinding, CrtSubject, CrtTuning, Edit, Limits, show};
use crate::dice::Side;
use crate::mechanics::crt::{CODE, Columns};
use crate::odds::{Outcome, Scale};
use crate::study::{Fights, Figure, Grid};
use crate::words::{count, distinct, joined, shorten};

pub const TABLE_FILES: [&str; 2] = ["recommended.csv", "recommended.md"];
const NOTHING_WRONG: &str = "Nothing was found wrong: each column is better for the attacker than \
                             the one before it, by a step that is not too large.";
const UNMET: &str =
    "No table was found that meets every goal with its own codes, and its columns in order.";

/// A grid's first table, if it is a combat results table that can be judged.
pub fn subject_of(battle: &Grid) -> Option<CrtSubject> {
    let fights = battle.game.is_a_crt().then(|| Fights::of(battle.clone()))?;
    CrtSubject::new(&fights, &Limits::new()).ok()
}

pub fn finding_rows(subject: &CrtSubject, audit: &CrtAudit, encoding: Encoding) -> Vec<u8> {
    let (table, columns) = (
        &subject.table,
        ["finding", "column", "row", "probability", "message"],
    );
    Sheet::new(encoding, columns).file(audit.findings.iter().map(|finding| {
        vec![
            Field::text(finding.kind()),
            finding
                .column
                .map_or(Field::Empty, |at| Field::name(&table.columns[at].name)),
            finding
                .row
                .map_or(Field::Empty, |at| Field::name(&table.dice.rows[at].name)),
            Field::number(finding.size),
            Field::text(finding),
        ]
    }))
}

pub fn assumptions(subject: &CrtSubject) -> String {
    let modifiers = match Vec::from_iter(subject.modifiers.keys().copied())[..] {
        [0] => "with no modifier".to_owned(),
        [only] => format!("at {only:+}"),
        ref several => format!(
            "averaged over modifiers of {}",
            shorten(&joined(several, ", "), 100)
        ),
    };
    let whose = match subject.table.picked_by {
        Columns::BothFire => "one side's fire, which is called the attacker's",
        _ => "one attack",
    };
    format!(
        "Each column is judged by itself, on {whose}, rolling {} {modifiers}. Shifts and multipliers only choose the column, so they change nothing here. Exact odds.",
        subject.table.dice.text()
    )
}

/// Each column's results as a stacked bar, from the attacker's worst to its best.
pub fn chart(subject: &CrtSubject, versions: &[(&str, &[Vec<usize>])]) -> Chart {
    let (table, ranks) = (&subject.table, subject.ranks());
    let mut codes = Vec::from_iter(0..ranks.len());
    // Of results that are as good as each other, one that does nothing comes first.
    let is_harmful = |code: usize| table.codes.all[code].meaning != Some(Default::default());
    codes.sort_by_key(|&code| (ranks[code], is_harmful(code)));
    let outcome = |(at, &code): (usize, &usize)| {
        let code = &table.codes.all[code];
        let meaning = code
            .meaning
            .as_ref()
            .filter(|_| code.text.contains(char::is_alphabetic));
        let label = meaning.map_or(code.text.clone(), |meaning| {
            format!("{}: {meaning}", code.text)
        });
        let along = at as f64 / (codes.len() - 1).max(1) as f64;
        (
            Outcome::Name(code.text.clone().into()),
            shorten(&label, 60),
            palette::diverging(2.0 * along - 1.0),
        )
    };
    let panel = |&(title, cells): &(&str, &[Vec<usize>])| {
        let bar = |(column, codes): (usize, &Vec<usize>)| {
            subject.odds(column, codes).measure(CODE.name).ok().cloned()
        };
        (
            title.to_owned(),
            cells.iter().enumerate().filter_map(bar).collect(),
        )
    };
    let stacks = Stacks {
        outcomes: codes.iter().enumerate().map(outcome).collect(),
        axis: "Column".into(),
        labels: table.columns.iter().map(|own| own.name.clone()).collect(),
        panels: versions.iter().map(panel).collect(),
        among: "Share of attacks".into(),
    };
    let name = if versions.len() > 1 {
        "before-after"
    } else {
        "columns"
    };
    let chart = Chart::new(
        name,
        "How often each column gives each result",
        Picture::Stacks(stacks),
    );
    let caption = format!(
        "Bluer is better for the defender, and redder for the attacker. {}",
        assumptions(subject)
    );
    chart
        .subtitle(&format!("The table \"{}\"", subject.name))
        .caption(&caption)
}

pub fn columns_chart(subject: &CrtSubject) -> Chart {
    chart(subject, &[("", &subject.cells())])
}

/// The table as it is printed. A row or a column that is at fault says so in its first cell.
pub fn marked_table(subject: &CrtSubject, audit: &CrtAudit) -> Block {
    let mut listing = listing(subject.table.printed.lines(), None);
    for finding in &audit.findings {
        let [line, at] = subject
            .table
            .printed_at(finding.column.unwrap_or(0), finding.row.unwrap_or(0));
        let heads_its_line = finding.row.is_some() != subject.table.is_across;
        if heads_its_line {
            listing.marks.insert((line, 0), mark(finding).into());
        } else {
            listing.head[at + 1] += &format!(" ({})", mark(finding));
        }
    }
    Block::Listing(listing)
}

/// A word or two for a finding's place in the table.
pub fn mark(finding: &CrtFinding) -> &'static str {
    match finding.kind() {
        "more-hurts" => "worse",
        "dead-spot" => "no better",
        "cliff" => "big step",
        _ => "never rolled",
    }
}

fn listing(mut lines: Vec<Vec<String>>, title: Option<String>) -> Listing {
    let mut listing = Listing::new(title, &lines.remove(0), 1);
    listing.rows = lines;
    listing
}

pub fn sentences(audit: &CrtAudit) -> Vec<String> {
    match audit.findings.is_empty() {
        true => vec![NOTHING_WRONG.into()],
        false => audit.findings.iter().map(CrtFinding::to_string).collect(),
    }
}

fn overview(subject: &CrtSubject, audit: &CrtAudit) -> Block {
    let head = [
        "column",
        "judged at",
        "attacker wins",
        "defender wins",
        "attacker loses",
        "defender loses",
    ];
    let mut listing = Listing::new(
        Some("How each column plays, with average losses".into()),
        &head,
        2,
    );
    for (at, column) in subject.table.columns.iter().enumerate() {
        let (odds, [ours, theirs]) = (subject.odds(at, &audit.cells[at]), subject.strengths[at]);
        let forces = match subject.table.is_fire() {
            true => format!("a target of {theirs}"),
            false => format!("{ours} against {theirs}"),
        };
        let wins = |side: Side| {
            brief(
                Figure::result(odds.game, side.name()).of(&odds),
                Scale::Chance,
            )
        };
        let loses = |side: Side| {
            brief(
                odds.measure(&format!("{side}_losses"))
                    .ok()
                    .and_then(|own| own.mean()),
                Scale::Mean,
            )
        };
        listing.rows.push(
            [
                [column.name.clone(), forces],
                Side::both(wins),
                Side::both(loses),
            ]
            .concat(),
        );
    }
    Block::Listing(listing)
}

/// What is wrong, and then how the table plays.
pub fn audit_blocks(subject: &CrtSubject, audit: &CrtAudit) -> Vec<Block> {
    let mut blocks = vec![match audit.findings.is_empty() {
        true => Block::Text(NOTHING_WRONG.into()),
        false => Block::List(sentences(audit)),
    }];
    blocks.extend(subject.advantages().into_iter().map(Block::Text));
    blocks.extend([
        overview(subject, audit),
        Block::Chart(columns_chart(subject)),
        Block::Note(assumptions(subject)),
    ]);
    blocks
}

pub fn audit_document(subject: &CrtSubject, audit: &CrtAudit) -> Document {
    Document {
        title: format!(
            "What to change in the combat results table \"{}\"",
            subject.name
        ),
        blocks: audit_blocks(subject, audit),
    }
}

/// What to do, in sentences.
pub fn tuning_summary(tuning: &CrtTuning) -> Vec<String> {
    let unmet = tuning
        .marks
        .iter()
        .any(|mark| !mark.is_met)
        .then(|| UNMET.to_owned());
    let edits = tuning.edits.iter().map(Edit::to_string);
    unmet
        .into_iter()
        .chain(edits)
        .chain(unchanged(tuning))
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
        false if tuning.marks.iter().all(|mark| mark.is_met) => "it already meets your goals",
        false => "no change of cells comes nearer to your goals",
    };
    tuning
        .edits
        .is_empty()
        .then(|| format!("Leave the cells as they are: {why}."))
}

pub fn tuning_blocks(subject: &CrtSubject, tuning: &CrtTuning) -> Vec<Block> {
    let mut blocks = Vec::new();
    if tuning.marks.iter().any(|mark| !mark.is_met) {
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
    blocks.extend(goals(tuning));

    let is_old = |new: &CrtFinding| {
        let mut old = tuning.before.findings.iter();
        old.any(|old| {
            (old.kind(), old.column, old.row) == (new.kind(), new.column, new.row)
                && new.size <= old.size + 1e-9
        })
    };
    let tell = |finding: &CrtFinding| match is_old(finding) {
        true => format!("A fault remains. {finding}"),
        false => format!("The price is a new or a worse fault. {finding}"),
    };
    let faults = Vec::from_iter(tuning.after.findings.iter().map(tell));
    blocks.extend((!faults.is_empty()).then_some(Block::List(faults)));
    blocks.extend([
        Block::Chart(tuning_chart(subject, tuning)),
        Block::Note(assumptions(subject)),
    ]);
    blocks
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

fn goals(tuning: &CrtTuning) -> Vec<Block> {
    let mut listing = Listing::new(None, &["goal", "before", "after", ""], 1);
    let mut readings = Vec::new();
    for marks in tuning
        .marks
        .chunk_by(|a, b| a.written.is_some() && a.written == b.written)
    {
        let each = if marks.len() > 1 {
            " The same goes for every other column."
        } else {
            ""
        };
        readings.extend(
            marks[0]
                .written
                .as_ref()
                .map(|written| taken_as(written, &marks[0].goal) + each),
        );
        for mark in marks {
            let [before, after] = [mark.before, mark.after].map(|value| show(value, mark.scale));
            listing
                .rows
                .push(vec![mark.goal.clone(), before, after, met(mark.is_met)]);
        }
    }
    let listing = (!listing.rows.is_empty()).then_some(Block::Listing(listing));
    let readings = (!readings.is_empty()).then(|| Block::Note(distinct(readings).join(" ")));
    listing.into_iter().chain(readings).collect()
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

pub fn goal_rows(tuning: &CrtTuning) -> Vec<u8> {
    let rows = tuning.marks.iter().map(|mark| {
        let [before, after] = [mark.before, mark.after].map(Field::number);
        vec![
            Field::text("recommended"),
            Field::text(&mark.goal),
            before,
            after,
            Field::bare(mark.is_met),
        ]
    });
    Sheet::new(Encoding::Csv, super::tune::GOAL_COLUMNS).file(rows)
}
