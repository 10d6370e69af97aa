//! Tuned tables, for people, as rows, and as files.

use super::chart::{self, Chart};
use super::document::shown;
pub use super::recommendation::summary;
use super::{Block, Document, Encoding, Field, Listing, Markup, Sheet, audit, recommendation};
use crate::balance::{Mark, Proposal, Subject, Tuning, show};
use crate::odds::Scale;
use crate::table::{Column, Table};

/// The files that a user may go on to edit.
pub fn table_names() -> Vec<String> {
    Tuning::NAMES
        .iter()
        .flat_map(|name| [format!("{name}.csv"), format!("{name}.md")])
        .collect()
}

/// Each of [`table_names`], and its text.
pub fn tables(tuning: &Tuning) -> Vec<(String, String)> {
    let tables = tuning.tables.iter().map(Proposal::table);
    let markdown =
        |table| Markup::Markdown.blocks(&[recommendation::for_the_rulebook(table, None)]);
    let texts = tables.flat_map(|table| [table.to_csv(), markdown(table)]);
    table_names().into_iter().zip(texts).collect()
}

pub fn rows(tuning: &Tuning, encoding: Encoding) -> Vec<u8> {
    let columns = "proposal column row effect threshold_before threshold probability_before \
                   probability at_least_before at_least at_least_one_lower at_least_one_higher \
                   meets_goals proven_best";
    let mut rows = Vec::new();
    for (number, proposal) in tuning.tables.iter().enumerate() {
        for (&column, before) in &tuning.before.rows {
            let after = &proposal.audit().rows[&column];
            // Either column may stop short of the other, and then its top rows never come up.
            for row in 0..before.len().max(after.len()) {
                let [before, after] = [before, after].map(|rows| match rows.get(row) {
                    Some(odds) => (odds.exactly.value(), odds.at_least.value()),
                    None => (0.0, 0.0),
                });
                let ((exactly_before, at_least_before), (exactly, at_least)) = (before, after);
                let needs = |table: &Table| audit::threshold(table, column, row).map(f64::from);
                let ladder = proposal.table().ladder(column);
                let nudge = proposal
                    .nudges
                    .iter()
                    .find(|n| (n.column, n.row) == (column, row));
                rows.push(vec![
                    Field::text(proposal.name()),
                    Field::text(column),
                    Field::bare(row),
                    (row <= ladder.top())
                        .then(|| ladder.label(row))
                        .map_or(Field::Empty, Field::text),
                    Field::number(needs(&tuning.before.table)),
                    Field::number(needs(proposal.table())),
                    Field::number(exactly_before),
                    Field::number(exactly),
                    Field::number(at_least_before),
                    Field::number(at_least),
                    Field::number(nudge.and_then(|nudge| nudge.lower)),
                    Field::number(nudge.and_then(|nudge| nudge.higher)),
                    Field::bare(proposal.meets_goals()),
                    Field::bare(number == 0 && tuning.is_proven()),
                ]);
            }
        }
    }
    Sheet::new(encoding, columns.split_whitespace()).file(rows)
}

/// From the name of each proposal, and how it does against each goal.
pub fn goal_rows<'a>(proposals: impl IntoIterator<Item = (&'a str, &'a [Mark])>) -> Vec<u8> {
    let rows = proposals.into_iter().flat_map(|(name, marks)| {
        marks.iter().map(move |mark| {
            vec![
                Field::text(name),
                Field::text(&mark.goal),
                Field::number(mark.before),
                Field::number(mark.after),
                Field::bare(mark.met),
            ]
        })
    });
    let columns = ["proposal", "goal", "before", "after", "met"];
    Sheet::new(Encoding::Csv, columns).file(rows)
}

pub fn chart(subject: &Subject, tuning: &Tuning) -> Chart {
    let (before, after) = (&tuning.before, tuning.recommended().audit());
    let caption = audit::assumptions(subject, before);
    // Bars can stand side by side only if their rows do the same.
    let differs = |&column: &Column| {
        let is_longer = after.rows[&column].len() > before.rows[&column].len();
        let [old, new] = [before, after].map(|audit| audit.table.ladder(column).rows());
        is_longer || !old.starts_with(new)
    };
    let audits = [("before", before), ("recommended", after)];
    let (title, audits) = match before.rows.keys().any(differs) {
        true => (
            "How often each side inflicts each recommended row",
            &audits[1..],
        ),
        false => (
            "How often each side inflicts each row, before and after",
            &audits[..],
        ),
    };
    chart::of_audits("before-after", title, audits, &caption)
}

/// The recommendation: its edits, the table, and its chart.
pub fn blocks(subject: &Subject, tuning: &Tuning) -> Vec<Block> {
    let mut blocks = recommendation::blocks(tuning);
    blocks.push(Block::Note(audit::assumptions(subject, &tuning.before)));
    blocks.push(Block::Chart(chart(subject, tuning)));
    blocks
}

/// Everything about one proposal but its name.
pub fn proposal(tuning: &Tuning, proposal: &Proposal) -> Vec<Block> {
    let (about, name) = (&proposal.about, proposal.name());
    let is_same = |other: &&Proposal| other.table() == proposal.table();
    if let Some(same) = tuning.proposals().iter().find(is_same).map(Proposal::name)
        && same != name
        && name != tuning.recommended().name()
    {
        return vec![Block::Text(format!(
            "{about} It is the same table as {same}."
        ))];
    }
    let mut blocks = vec![Block::Text(about.clone())];
    for &column in tuning.before.rows.keys() {
        blocks.push(Block::Listing(odds(tuning, proposal, column)));
    }
    blocks.extend(recommendation::goals(&proposal.marks, show));
    let nudges = vec![Block::Listing(nudges(proposal))];
    let title = "What moving each threshold by one would do";
    blocks.push(Block::Folded(title.into(), nudges));
    let faults = vec![audit::advice(proposal.audit().findings())];
    blocks.push(Block::Folded("What is still wrong with it".into(), faults));
    blocks
}

fn odds(tuning: &Tuning, proposal: &Proposal, column: Column) -> Listing {
    let head = [
        "row",
        "inflicts",
        "old score",
        "new score",
        "old chance",
        "new chance",
    ];
    let mut listing = Listing::new(Some(audit::column_title(column)), &head, 2);
    let (before, after) = (&tuning.before, proposal.audit());
    for row in (0..after.rows[&column].len().max(before.rows[&column].len())).rev() {
        let [old, new] = [before, after].map(|own| Some(own.rows[&column].get(row)?.exactly));
        listing.rows.push(vec![
            row.to_string(),
            audit::inflicts(&after.table, column, row),
            audit::needs(&before.table, column, row),
            audit::needs(&after.table, column, row),
            shown(old, Scale::Chance, 2),
            shown(new, Scale::Chance, 2),
        ]);
    }
    listing
}

fn nudges(proposal: &Proposal) -> Listing {
    let head = [
        "threshold",
        "needs",
        "this row or higher",
        "if one lower",
        "if one higher",
    ];
    let mut listing = Listing::new(None, &head, 1);
    for nudge in &proposal.nudges {
        let (column, row) = (nudge.column, nudge.row);
        let [lower, higher] = [nudge.lower, nudge.higher]
            .map(|moved| moved.map_or("no room".into(), |chance| show(chance, Scale::Chance)));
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

/// With `details`, the three other proposals follow, and each table's odds and faults.
pub fn document(subject: &Subject, tuning: &Tuning, details: bool) -> Document {
    let warning = subject.warning().map(Block::Warning);
    let mut blocks = Vec::from_iter(warning.into_iter().chain(blocks(subject, tuning)));
    if details {
        for each in [tuning.recommended()].into_iter().chain(tuning.proposals()) {
            blocks.push(Block::Heading(each.name().to_owned()));
            blocks.extend(proposal(tuning, each));
        }
    } else {
        let others = match tuning.unguided {
            true => "three other tables, which bring dead rows to life",
            false => "three other tables",
        };
        let note = format!(
            "The table is recommended.csv. Add --details for each row's odds, and for {others}."
        );
        blocks.push(Block::Note(note));
    }
    let title = format!("What the table \"{}\" should be", subject.name);
    Document { title, blocks }
}
