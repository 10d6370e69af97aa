//! A combat results table and its faults, for people and as rows.

mod repair;

pub use self::repair::{
    TABLE_FILES, change_rows, tables, tuning_blocks, tuning_chart, tuning_document, tuning_summary,
};
use super::chart::{Chart, palette};
use super::document::brief;
use super::drawing::Picture;
use super::drawing::stacks::Stacks;
use super::{Block, Document, Encoding, Field, Listing, Sheet};
use crate::balance::{CrtAudit, CrtFinding, CrtSubject, Limits};
use crate::mechanics::crt::{CODE, Columns};
use crate::odds::Outcome;
use crate::study::{Fights, Figure, Grid};
use crate::words::{joined, shorten};

/// The most that get a column in the overview.
const MOST_CONDITIONS: usize = 5;
const NOTHING_WRONG: &str = "Nothing was found wrong: no column is worse for the attacker than the one before it, plays just like it, or swings too far from it.";

/// A grid's first table, if it is a combat results table that can be judged.
pub fn subject_of(battle: &Grid) -> Option<CrtSubject> {
    let fights = battle.game.is_a_crt().then(|| Fights::of(battle.clone()))?;
    CrtSubject::new(&fights, &Limits::new()).ok()
}

/// What a shift and a strength point are worth, if a grid is of single attacks on such a table.
pub fn advantages(battle: &Grid) -> Vec<Block> {
    let subject = (!battle.game.fight).then(|| subject_of(battle)).flatten();
    let sentences = subject.iter().flat_map(CrtSubject::advantages);
    sentences.map(Block::Text).collect()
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
    let table = &subject.table;
    let mut codes = Vec::from_iter(0..table.codes.all.len());
    // Of results that are as good as each other, one that does nothing comes first.
    let is_harmful = |code: usize| table.codes.all[code].meaning != Some(Default::default());
    codes.sort_by_key(|&code| (subject.merit(code), is_harmful(code)));
    let even = codes.partition_point(|&code| subject.merit(code) < [0; 3]) as f64;
    let reach = even.max(codes.len() as f64 - 1.0 - even).max(1.0);
    let outcome = |(at, &code): (usize, &usize)| {
        let code = &table.codes.all[code];
        let meaning = code
            .meaning
            .as_ref()
            .filter(|_| code.text.contains(char::is_alphabetic));
        let label = meaning.map_or(code.text.clone(), |meaning| {
            format!("{}: {meaning}", code.text)
        });
        (
            Outcome::Name(code.text.clone().into()),
            shorten(&label, 60),
            palette::diverging((at as f64 - even) / reach),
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
        names_its_blocks: true,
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
    let table = &subject.table;
    let mut shown = Vec::new();
    let mut show = |head: &str, figure: &str| {
        let figure = Figure::read(&subject.grid, "by", Some(figure));
        shown.extend(figure.map(|figure| (head.to_owned(), figure)));
    };
    let is_one_way = table.is_fire() && !table.codes.has_pairs;
    if is_one_way {
        show("target loses", "defender_losses");
        show("loses any", "defender_losses>=1");
        for name in table.codes.conditions.iter().take(MOST_CONDITIONS) {
            show(name, &format!("defender_effects={name}"));
        }
    } else {
        show("attacker wins", "result=attacker");
        show("defender wins", "result=defender");
        show("attacker loses", "attacker_losses");
        show("defender loses", "defender_losses");
    }
    let mut listing = Listing::new(
        Some("How each column plays, with average losses".into()),
        &["column", "judged at"],
        2,
    );
    listing
        .head
        .extend(shown.iter().map(|(head, _)| head.clone()));
    for (at, column) in table.columns.iter().enumerate() {
        let (odds, [ours, theirs]) = (subject.odds(at, &audit.cells[at]), subject.strengths[at]);
        let forces = match table.is_fire() {
            true => format!("a target of {theirs}"),
            false => format!("{ours} against {theirs}"),
        };
        let row = listing.rows.push_mut(vec![column.name.clone(), forces]);
        row.extend(
            shown
                .iter()
                .map(|(_, figure)| brief(figure.of(&odds), figure.scale())),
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
