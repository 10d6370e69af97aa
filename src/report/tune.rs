//! Tuned tables, for people, as rows, and as files.

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::{Block, Document, Encoding, Field, Listing, Markup, Sheet, audit, method};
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
    let head: Vec<String> = columns
        .iter()
        .map(|column| capital(&column.0.replace('_', " ")))
        .collect();
    let row = |row: usize| {
        columns
            .iter()
            .map(|c| c.1.get(row).cloned().unwrap_or_default())
            .collect()
    };
    Block::Listing(Listing {
        rows: (0..table.height()).rev().map(row).collect(),
        ..Listing::new(None, &head, head.len())
    })
}

pub fn rows(tuning: &Tuning, encoding: Encoding) -> Vec<u8> {
    let columns = "proposal column row effect threshold_before threshold probability_before probability \
                   at_least_before at_least at_least_one_lower at_least_one_higher meets_goals proven_best";
    let mut rows = Vec::new();
    for (number, proposal) in tuning.proposals().iter().enumerate() {
        let audits = [&tuning.before, proposal.audit()];
        for &column in &tuning.before.columns {
            for row in 0..tuning.before.rows[column as usize].len() {
                let effect = Field::text(proposal.table().ladder(column).label(row));
                let mut fields = vec![
                    Field::text(proposal.name()),
                    Field::text(column),
                    Field::bare(row),
                    effect,
                ];
                let needs = |table: &Table| {
                    row.checked_sub(1)
                        .map(|at| f64::from(table.thresholds(column)[at]))
                };
                fields.extend(audits.map(|audit| Field::number(needs(&audit.table))));
                for kind in 0..2 {
                    fields.extend(audits.map(|audit| {
                        Field::number(audit.rows[column as usize][row][kind].value())
                    }));
                }
                let nudge = proposal
                    .nudges
                    .iter()
                    .find(|nudge| (nudge.column, nudge.row) == (column, row));
                fields.extend(
                    [0, 1].map(|way| Field::number(nudge.and_then(|n| Some(n.moved[way]?.0)))),
                );
                fields.extend(
                    [proposal.meets_goals(), number == 0 && tuning.is_proven()].map(Field::bare),
                );
                rows.push(fields);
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
    Sheet::new(
        Encoding::Csv,
        ["proposal", "goal", "before", "after", "met"],
    )
    .file(rows)
}

/// What the best fit changes, and what stays wrong.
pub fn summary(tuning: &Tuning) -> Vec<String> {
    let (best, before) = (tuning.best_fit(), &tuning.before);
    let changed = before
        .columns
        .iter()
        .filter(|&&c| best.table().thresholds(c) != before.table.thresholds(c));
    let changes = changed.map(|&column| {
        let [from, to] = [&*before.table, best.table()]
            .map(|table| shorten(&joined(table.thresholds(column), ", "), 120));
        format!("the {} column from {from} to {to}", column.adjective())
    });
    let mut sentences = vec![match &changes.collect::<Vec<_>>()[..] {
        [] if !tuning.unguided && best.meets_goals() => {
            "The table already meets its goals as well as it can, so the tuner leaves it alone."
                .to_owned()
        }
        [] => "The tuner finds no threshold that it would be better to change.".to_owned(),
        changes => format!("The tuner proposes changing {}.", changes.join(", and ")),
    }];
    let dead = best
        .audit()
        .dead_rows(Column::Loser)
        .into_iter()
        .filter(|_| tuning.unguided);
    let dead: Vec<String> = dead
        .map(|row| {
            format!(
                "{row} ({})",
                shorten(&best.table().ladder(Column::Loser).label(row), 40)
            )
        })
        .collect();
    if !dead.is_empty() {
        let (rows, stay) = if dead.len() > 1 {
            ("rows", "stay")
        } else {
            ("row", "stays")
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
    let caption = format!(
        "{} {}",
        audit::assumptions(subject, &tuning.before),
        method::our_readings(&subject.plans[0].grid)
    );
    let audits = [
        ("before", &tuning.before),
        ("best fit", tuning.best_fit().audit()),
    ];
    chart::of_audits(
        "before-after",
        "Each row's chance, before and after tuning",
        &audits,
        &caption,
    )
}

/// Everything about one proposal but its name.
pub fn proposal(tuning: &Tuning, proposal: &Proposal) -> Vec<Block> {
    let mut blocks = vec![Block::Text(proposal.about.clone())];
    let earlier = tuning
        .proposals()
        .iter()
        .take_while(|other| other.name() != proposal.name());
    if let Some(same) = earlier
        .into_iter()
        .find(|other| other.table() == proposal.table())
    {
        return vec![Block::Text(format!(
            "{} It is the same table as {}.",
            proposal.about,
            same.name()
        ))];
    }
    let mut goals = Listing::new(None, &["goal", "before", "after", ""], 1);
    for mark in &proposal.marks {
        let [before, after] = [mark.before, mark.after].map(|value| {
            // The sums behind a figure carry rounding errors.
            Estimate::exactly(if value.abs() < 1e-15 { 0.0 } else { value }).show(mark.scale, 2)
        });
        goals.rows.push(vec![
            mark.goal.clone(),
            before,
            after,
            if mark.met { "met" } else { "missed" }.into(),
        ]);
    }
    blocks.extend(
        tuning
            .before
            .columns
            .iter()
            .map(|&column| Block::Listing(odds(tuning, proposal, column))),
    );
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
    let mut listing = Listing::new(
        Some(title),
        &[
            "row",
            "effect",
            "old score",
            "new score",
            "old chance",
            "new chance",
        ],
        2,
    );
    let audits = [&tuning.before, proposal.audit()];
    for row in (0..tuning.before.rows[column as usize].len()).rev() {
        let needs = audits.map(|a| {
            row.checked_sub(1)
                .map_or("-".into(), |at| a.table.thresholds(column)[at].to_string())
        });
        let chances =
            audits.map(|audit| shown(audit.rows[column as usize][row][0], Scale::Chance, 2));
        let named = [
            row.to_string(),
            shorten(&proposal.table().ladder(column).label(row), 40),
        ];
        listing.rows.push([named, needs, chances].concat());
    }
    listing
}

fn nudges(proposal: &Proposal) -> Listing {
    let head = [
        "threshold",
        "needs",
        "reached or passed",
        "if one lower",
        "if one higher",
    ];
    let rows = proposal.nudges.iter().map(|nudge| {
        let percent = |chance: f64| Estimate::exactly(chance).show(Scale::Chance, 2);
        let [lower, higher] = [0, 1].map(|way| {
            let Some((reached, miss)) = nudge.moved[way] else {
                return "no room".to_owned();
            };
            let bands = ["mends a goal", "", "breaks a goal"]
                [(nudge.bands_lost[way].signum() + 1) as usize];
            let parts = [
                percent(reached),
                miss.map_or(String::new(), |miss| format!("miss {}", percent(miss))),
                bands.into(),
            ];
            joined(parts.iter().filter(|part| !part.is_empty()), ", ")
        });
        let needs = proposal.table().thresholds(nudge.column)[nudge.row - 1].to_string();
        let reached = shown(
            proposal.audit().reached(nudge.column, nudge.row),
            Scale::Chance,
            2,
        );
        vec![
            format!("{} row {}", nudge.column.adjective(), nudge.row),
            needs,
            reached,
            lower,
            higher,
        ]
    });
    Listing {
        rows: rows.collect(),
        ..Listing::new(None, &head, 1)
    }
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
