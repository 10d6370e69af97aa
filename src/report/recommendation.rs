//! The one table that the tuner recommends: what changes, and what that costs.

use super::audit::{inflicts, needs};
use super::document::{met, rounded, shown};
use super::{Block, Listing};
use crate::balance::{
    Advice, Audit, Likeness, Proposal, Statistic, Tuning, Verdict, row_name, show,
};
use crate::odds::{Estimate, Scale};
use crate::table::{Column, Table};
use crate::words::{capital, joined, list, shorten};

/// The change to make, and what it does at the table.
pub fn change(tuning: &Tuning) -> String {
    let (before, after) = (&tuning.before, tuning.recommended().audit());
    if before.table == after.table {
        return unchanged(tuning);
    }
    let mut changes = Vec::new();
    for &column in before.rows.keys() {
        let [from, to] = [before, after].map(|audit| audit.table.thresholds(column));
        let (whose, scores) = (column.adjective(), shorten(&joined(to, ", "), 100));
        changes.extend(match to.len() < from.len() {
            true if from.starts_with(to) => {
                Some(format!("end the {whose} column at row {}", to.len()))
            }
            true => Some(format!(
                "make the {whose} column {scores}, ending at row {}",
                to.len()
            )),
            false => (from != to).then(|| format!("make the {whose} column {scores}")),
        });
    }
    let reordered = |&column: &Column| is_reordered(&before.table, &after.table, column);
    if before.rows.keys().any(reordered) {
        changes.push("put the effects in the order shown".into());
    }
    let effect = at_the_table(before, after).unwrap_or("Play will hardly change.".into());
    format!("{}. {effect}", capital(&changes.join("; ")))
        .trim_end()
        .to_owned()
}

fn unchanged(tuning: &Tuning) -> String {
    let why = match tuning.verdict {
        Verdict::NothingWrong => "the audit finds nothing wrong with it",
        Verdict::AlreadyMet => "it already meets your goals",
        Verdict::Tidied { .. } => "its steps are even, and no row is dead that is free to move",
        Verdict::NoneFound => {
            "no table in even steps was found that has no dead row and no new fault. Give a goal \
             to say what matters most"
        }
        Verdict::Tuned { .. } => "no other was found that comes nearer to your goals",
    };
    format!("Leave the table as it is: {why}.")
}

pub(super) fn is_reordered(before: &Table, after: &Table, column: Column) -> bool {
    !before
        .ladder(column)
        .rows()
        .starts_with(after.ladder(column).rows())
}

/// The row whose chance changes most.
fn at_the_table(before: &Audit, after: &Audit) -> Option<String> {
    let (mut widest, mut sentence) = (0.001, None);
    for (&column, rows) in &after.rows {
        if is_reordered(&before.table, &after.table, column) {
            return Some(String::new());
        }
        for (row, odds) in rows.iter().enumerate().skip(1) {
            let was = before
                .reached(column, row)
                .unwrap_or(Estimate::exactly(0.0));
            let width = (odds.at_least.value() - was.value()).abs();
            if width > widest {
                widest = width;
                let is_top = row + 1 == rows.len();
                let or_higher = if is_top { "" } else { " or higher" };
                let rounds = match column {
                    Column::Ranged => "shots",
                    _ => "melees",
                };
                sentence = Some(format!(
                    "{} will inflict {}{or_higher} in {} of {rounds}, where it was {}.",
                    capital(column.reader()),
                    row_name(&after.table, column, row),
                    rounded(odds.at_least, Scale::Chance),
                    rounded(was, Scale::Chance)
                ));
            }
        }
    }
    sentence
}

/// Whether a designer would feel the difference between two values of a figure.
fn differs(figure: &Statistic, other: Estimate, by: f64) -> bool {
    let change = other.minus(figure.value);
    let least = match figure.scale {
        Scale::Chance => by,
        Scale::Mean => 5.0 * by * figure.value.value().abs(),
    };
    change.value().abs() - change.margin() > least
}

/// The figures that move, and the faults that come or stay.
fn cost(tuning: &Tuning) -> Vec<String> {
    let (before, after) = (&tuning.before, tuning.recommended().audit());
    let mut moves = Vec::new();
    let afterwards = after.overview();
    for was in &before.overview() {
        let Some(now) = afterwards.iter().find(|now| now.label == was.label) else {
            continue;
        };
        let [from, to] = [was.value, now.value].map(|value| rounded(value, was.scale));
        if differs(was, now.value, 0.003) && from != to {
            moves.push(format!("the {} goes from {from} to {to}", was.label));
        }
    }
    let mut sentences = Vec::new();
    if !moves.is_empty() {
        moves.truncate(3);
        sentences.push(format!("{}.", capital(&moves.join("; "))));
    }

    let (old, new): (Vec<_>, Vec<_>) = after.findings().iter().cloned().partition(|own| {
        let mut known = before.findings().iter().map(|known| known.kind);
        known.any(|kind| kind == own.kind || kind.is_dead_row() && own.kind.is_dead_row())
    });
    if let Some(advice) = Advice::of(&new).first() {
        sentences.push(format!("The price is a new fault. {}", advice.evidence));
    } else if let Some(advice) = Advice::of(&old).first().filter(|_| tuning.unguided) {
        sentences.push(format!(
            "A fault remains, which a goal could aim at. {}",
            advice.evidence
        ));
    }
    sentences
}

/// How far the recommendation can be trusted to be the best.
fn standing(tuning: &Tuning) -> Option<&'static str> {
    let recommended = tuning.recommended();
    let (is_met, after) = (recommended.meets_goals(), recommended.audit());
    Some(match tuning.verdict {
        Verdict::Tidied { .. } if tuning.before.table == after.table => return None,
        Verdict::Tidied { .. } if after.findings().iter().any(|own| own.kind.is_dead_row()) => {
            "Locked rows aside, it has even steps, no dead row and no new kind of fault."
        }
        Verdict::Tidied { proven: true } => {
            "It has even steps, no dead row and no new kind of fault, and keeps what rows it can."
        }
        Verdict::Tidied { proven: false } => {
            "It has even steps, no dead row and no new kind of fault. It is not proven best: there \
             were too many tables to try."
        }
        Verdict::Tuned {
            is_regular: true, ..
        } if is_met => "It meets every goal, and no table that does is more regular.",
        Verdict::Tuned { .. } if is_met => {
            "It meets every goal. It is not proven that no more regular table does."
        }
        Verdict::Tuned { proven: true, .. } => {
            "No table meets every goal, and this is the nearest."
        }
        Verdict::Tuned { .. } => {
            "No table that was tried meets every goal. This is the nearest found, and is not proven best."
        }
        _ => return None,
    })
}

/// Keeping a row alive may take a redrawn column, where a designer would sooner lose the row.
fn gentler(tuning: &Tuning) -> Option<String> {
    let (before, after) = (&tuning.before, tuning.recommended().audit());
    let (mut cuts, mut is_redrawn) = (Vec::new(), false);
    for &column in before.rows.keys() {
        let [was, now] = [before, after].map(|audit| audit.table.thresholds(column));
        is_redrawn |= !was.starts_with(now);
        if let Some(&dead) = before.dead_rows(column).first() {
            let last = Some(dead - 1).filter(|&row| row > 0)?;
            cuts.push(format!("the {} column at row {last}", column.adjective()));
        }
    }
    (tuning.unguided && is_redrawn && !cuts.is_empty()).then(|| {
        format!(
            "To be rid of the dead rows and hardly touch play, just end {}.",
            list(&cuts, "and")
        )
    })
}

fn still_differs(likeness: &Likeness) -> String {
    let felt = likeness
        .figures
        .iter()
        .filter(|(there, here)| differs(there, *here, 0.02));
    let tell = |(there, here): &(Statistic, Estimate)| {
        let [here, was] = [*here, there.value].map(|value| rounded(value, there.scale));
        format!("the {} ({here} against {was})", there.label)
    };
    match &felt.map(tell).collect::<Vec<_>>()[..] {
        [] => format!(
            "Nothing that a player would feel differs from play with {}.",
            likeness.name
        ),
        felt => format!(
            "What still differs from play with {}: {}.",
            likeness.name,
            list(felt, "and")
        ),
    }
}

pub fn sentences(tuning: &Tuning) -> Vec<String> {
    let mut sentences = vec![change(tuning)];
    sentences.extend(cost(tuning));
    sentences.extend(tuning.likeness.as_ref().map(still_differs));
    sentences.extend(standing(tuning).map(str::to_owned));
    sentences.extend(gentler(tuning));
    sentences.extend_from_slice(tuning.conflicts());
    sentences
}

/// Old beside new, for the melee columns or the ranged one.
fn side_by_side(before: &Audit, after: &Audit, columns: &[Column]) -> Listing {
    let (first, old, new) = (columns[0], &*before.table, &*after.table);
    let is_reordered = is_reordered(old, new, first);
    let mut head = vec!["row".to_owned(), "effect".to_owned()];
    head.extend(is_reordered.then(|| "was".to_owned()));
    let words = head.len();
    for column in columns {
        head.extend([
            column.to_string(),
            "was".into(),
            "this row or higher".into(),
        ]);
    }
    let title = match first {
        Column::Ranged => {
            "The score that a side needs to inflict each row by fire, and how often it does"
        }
        _ => {
            "The score that a melee's winner or loser needs to inflict each row, and how often it does"
        }
    };

    let mut listing = Listing::new(Some(title.into()), &head, words);
    for row in (1..=old.ladder(first).top()).rev() {
        let effect = |table: &Table| shorten(&table.effect(first, row).unwrap_or("-".into()), 24);
        let mut cells = vec![row.to_string()];
        match is_reordered {
            true => cells.extend([effect(new), effect(old)]),
            false => cells.push(shorten(&inflicts(old, first, row), 30)),
        }
        for &column in columns {
            let chance = shown(after.reached(column, row), Scale::Chance, 1);
            cells.extend([needs(new, column, row), needs(old, column, row), chance]);
        }
        listing.rows.push(cells);
    }
    listing
}

pub(super) fn goals(proposal: &Proposal) -> Option<Block> {
    let mut listing = Listing::new(None, &["goal", "before", "after", ""], 1);
    for mark in &proposal.marks {
        let [before, after] = [mark.before, mark.after].map(|value| show(value, mark.scale));
        let row = vec![mark.goal.clone(), before, after, met(mark.met)];
        listing.rows.push(row);
    }
    (!listing.rows.is_empty()).then_some(Block::Listing(listing))
}

/// The table, and how it meets the goals.
pub fn listings(tuning: &Tuning) -> Vec<Block> {
    let (before, after) = (&tuning.before, tuning.recommended().audit());
    let columns: Vec<Column> = before.rows.keys().copied().collect();
    let halves = columns.chunk_by(|_, &next| next != Column::Ranged);
    let tables = halves.map(|columns| Block::Listing(side_by_side(before, after, columns)));
    tables.chain(goals(tuning.recommended())).collect()
}
