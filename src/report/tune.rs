//! Tuned tables, for people, as rows, and as files.

use std::cmp::Ordering;

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Markup, Sheet, audit};
use crate::balance::{Proposal, Subject, Tuning};
use crate::odds::{Estimate, Scale};
use crate::table::{Column, Table};
use crate::words::{capital, joined, list, shorten};

/// The files that a user may go on to edit.
pub fn table_names() -> Vec<String> {
    Tuning::NAMES
        .iter()
        .flat_map(|name| [format!("{name}.csv"), format!("{name}.md")])
        .collect()
}

/// Each of [`table_names`], and its text.
pub fn tables(tuning: &Tuning) -> Vec<(String, String)> {
    let tables = tuning.proposals().iter().map(Proposal::table);
    let texts = tables.flat_map(|table| {
        [
            table.to_csv(),
            Markup::Markdown.blocks(&[for_the_rulebook(table)]),
        ]
    });
    table_names().into_iter().zip(texts).collect()
}

fn for_the_rulebook(table: &Table) -> Block {
    let columns = table.columns();
    let head: Vec<_> = columns
        .iter()
        .map(|(name, _)| capital(&name.replace('_', " ")))
        .collect();
    let mut listing = Listing::new(None, &head, head.len());
    for row in (0..table.height()).rev() {
        let cells = columns.iter().map(|(_, cells)| cells.get(row).cloned());
        listing
            .rows
            .push(cells.map(Option::unwrap_or_default).collect());
    }
    Block::Listing(listing)
}

pub fn rows(tuning: &Tuning, encoding: Encoding) -> Vec<u8> {
    let columns = "proposal column row effect threshold_before threshold probability_before \
                   probability at_least_before at_least at_least_one_lower at_least_one_higher \
                   meets_goals proven_best";
    let mut rows = Vec::new();
    for (number, proposal) in tuning.proposals().iter().enumerate() {
        for (&column, before) in &tuning.before.rows {
            let after = &proposal.audit().rows[&column];
            for (row, (before, after)) in before.iter().zip(after).enumerate() {
                let needs =
                    |table: &Table| Some(table.thresholds(column)[row.checked_sub(1)?].into());
                let nudge = proposal
                    .nudges
                    .iter()
                    .find(|n| (n.column, n.row) == (column, row));
                rows.push(vec![
                    Field::text(proposal.name()),
                    Field::text(column),
                    Field::bare(row),
                    Field::text(proposal.table().ladder(column).label(row)),
                    Field::number(needs(&tuning.before.table)),
                    Field::number(needs(proposal.table())),
                    Field::number(before.exactly.value()),
                    Field::number(after.exactly.value()),
                    Field::number(before.at_least.value()),
                    Field::number(after.at_least.value()),
                    Field::number(nudge.and_then(|nudge| Some(nudge.lower?.at_least))),
                    Field::number(nudge.and_then(|nudge| Some(nudge.higher?.at_least))),
                    Field::bare(proposal.meets_goals()),
                    Field::bare(number == 0 && tuning.is_proven()),
                ]);
            }
        }
    }
    Sheet::new(encoding, columns.split_whitespace()).file(rows)
}

pub fn goal_rows(tuning: &Tuning) -> Vec<u8> {
    let rows = tuning.proposals().iter().flat_map(|proposal| {
        proposal.marks.iter().map(|mark| {
            let [before, after] = [mark.before, mark.after].map(Field::number);
            vec![
                Field::text(proposal.name()),
                Field::text(&mark.goal),
                before,
                after,
                Field::bare(mark.met),
            ]
        })
    });
    let columns = ["proposal", "goal", "before", "after", "met"];
    Sheet::new(Encoding::Csv, columns).file(rows)
}

/// What the best fit changes, and what stays wrong.
pub fn summary(tuning: &Tuning) -> Vec<String> {
    let (best, before) = (tuning.best_fit(), &tuning.before);
    let mut changes = Vec::new();
    for &column in before.rows.keys() {
        let [from, to] = [&*before.table, best.table()].map(|table| table.thresholds(column));
        if from != to {
            let [from, to] = [from, to].map(|scores| shorten(&joined(scores, ", "), 120));
            changes.push(format!(
                "the {} column from {from} to {to}",
                column.adjective()
            ));
        }
    }
    let mut sentences = vec![match &changes[..] {
        [] if !tuning.unguided && best.meets_goals() => {
            "The table already meets its goals as well as it can, so the tuner leaves it alone."
                .to_owned()
        }
        [] => "The tuner finds no threshold that it would be better to change.".to_owned(),
        changes => format!("The tuner proposes changing {}.", changes.join(", and ")),
    }];
    let mut dead = Vec::new();
    for row in best.audit().dead_rows(Column::Loser) {
        let label = best.table().ladder(Column::Loser).label(row);
        dead.push(format!("{row} ({})", shorten(&label, 40)));
    }
    if tuning.unguided && !dead.is_empty() {
        let (rows, stay) = match dead.len() {
            1 => ("row", "stays"),
            _ => ("rows", "stay"),
        };
        sentences.push(format!(
            "The loser's {rows} {} {stay} dead. Top rows are meant to be rare, and going lower \
             would mean moving the winner's column too.",
            shorten(&list(&dead, "and"), 400)
        ));
    }
    sentences.extend_from_slice(tuning.conflicts());
    sentences
}

pub fn chart(subject: &Subject, tuning: &Tuning) -> Chart {
    let (before, after) = (&tuning.before, tuning.best_fit().audit());
    let title = "Each row's chance, before and after tuning";
    let audits = [("before", before), ("best fit", after)];
    let caption = audit::caption(subject, before);
    chart::of_audits("before-after", title, &audits, &caption)
}

/// Everything about one proposal but its name.
pub fn proposal(tuning: &Tuning, proposal: &Proposal) -> Vec<Block> {
    let mut blocks = vec![Block::Text(proposal.about.clone())];
    let same = tuning
        .proposals()
        .iter()
        .find(|other| other.table() == proposal.table());
    if let Some(same) = same.map(Proposal::name).filter(|&it| it != proposal.name()) {
        let about = &proposal.about;
        return vec![Block::Text(format!(
            "{about} It is the same table as {same}."
        ))];
    }
    let mut goals = Listing::new(None, &["goal", "before", "after", ""], 1);
    for mark in &proposal.marks {
        let [before, after] = [mark.before, mark.after].map(|value| {
            // The sums behind a figure carry rounding errors.
            Estimate::exactly(if value.abs() < 1e-15 { 0.0 } else { value }).show(mark.scale, 2)
        });
        let met = if mark.met { "met" } else { "missed" }.into();
        goals.rows.push(vec![mark.goal.clone(), before, after, met]);
    }
    for &column in tuning.before.rows.keys() {
        blocks.push(Block::Listing(odds(tuning, proposal, column)));
    }
    blocks.extend((!goals.rows.is_empty()).then_some(Block::Listing(goals)));
    if let (Some(before), Some(after)) = (tuning.before.losses, proposal.audit().losses) {
        let [before, after] = [before, after].map(|losses| rounded(losses, Scale::Mean));
        blocks.push(Block::Text(format!(
            "A fight costs {after} SP on average. Before, it cost {before}."
        )));
    }
    blocks.push(Block::Folded(
        "What moving each threshold by one would do".into(),
        vec![Block::Listing(nudges(proposal))],
    ));
    blocks.push(Block::Folded(
        "A fresh audit".into(),
        vec![audit::findings(proposal.audit())],
    ));
    blocks
}

fn odds(tuning: &Tuning, proposal: &Proposal, column: Column) -> Listing {
    let title = format!("The {} column", column.adjective());
    let head = [
        "row",
        "effect",
        "old score",
        "new score",
        "old chance",
        "new chance",
    ];
    let mut listing = Listing::new(Some(title), &head, 2);
    let (before, after) = (&tuning.before, proposal.audit());
    for row in (0..after.rows[&column].len()).rev() {
        listing.rows.push(vec![
            row.to_string(),
            shorten(&after.table.ladder(column).label(row), 40),
            audit::needs(&before.table, column, row),
            audit::needs(&after.table, column, row),
            shown(before.rows[&column][row].exactly, Scale::Chance, 2),
            shown(after.rows[&column][row].exactly, Scale::Chance, 2),
        ]);
    }
    listing
}

fn nudges(proposal: &Proposal) -> Listing {
    let head = [
        "threshold",
        "needs",
        "or higher",
        "if one lower",
        "if one higher",
    ];
    let mut listing = Listing::new(None, &head, 1);
    let percent = |chance: f64| Estimate::exactly(chance).show(Scale::Chance, 2);
    for nudge in &proposal.nudges {
        let (column, row) = (nudge.column, nudge.row);
        let [lower, higher] = [nudge.lower, nudge.higher].map(|moved| {
            let Some(moved) = moved else {
                return "no room".to_owned();
            };
            let miss = moved.miss.map(|miss| format!(", miss {}", percent(miss)));
            let bands = match moved.bands {
                Ordering::Less => ", breaks a goal",
                Ordering::Equal => "",
                Ordering::Greater => ", mends a goal",
            };
            percent(moved.at_least) + &miss.unwrap_or_default() + bands
        });
        listing.rows.push(vec![
            format!("{} row {row}", column.adjective()),
            audit::needs(proposal.table(), column, row),
            shown(proposal.audit().reached(column, row), Scale::Chance, 2),
            lower,
            higher,
        ]);
    }
    listing
}

pub fn document(subject: &Subject, tuning: &Tuning) -> Document {
    let mut blocks = vec![
        Block::List(summary(tuning)),
        Block::Note(audit::assumptions(subject, &tuning.before)),
    ];
    blocks.push(Block::Chart(chart(subject, tuning)));
    for each in tuning.proposals() {
        blocks.push(Block::Heading(each.name().to_owned()));
        blocks.extend(proposal(tuning, each));
    }
    Document {
        title: format!("Tuning the table \"{}\"", subject.name),
        blocks,
    }
}
