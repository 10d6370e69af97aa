//! The one table that the tuner recommends: the edits that make it, and how it plays.

use super::document::{met, rounded};
use super::{Block, Listing};
use crate::balance::{Advice, Edit, Finding, Likeness, Mark, Statistic, Tuning, show};
use crate::odds::{Estimate, Scale};
use crate::table::{Column, Table};
use crate::words::{capital, count, excerpt};

const UNMET: &str = "No printable table was found that meets every goal.";

/// What to do, in sentences.
pub fn summary(tuning: &Tuning) -> Vec<String> {
    let unmet = tuning
        .conflicts()
        .first()
        .map(|why| format!("{UNMET} {why}"));
    let mut sentences = Vec::from_iter(unmet);
    sentences.extend(tuning.edits.iter().map(Edit::to_string));
    sentences.extend(unchanged(tuning));
    sentences
}

pub fn blocks(tuning: &Tuning) -> Vec<Block> {
    let (mut blocks, recommended) = (Vec::new(), tuning.recommended());
    if !tuning.conflicts().is_empty() {
        blocks.push(Block::Text(UNMET.into()));
        blocks.push(Block::List(
            [tuning.conflicts(), &tuning.otherwise].concat(),
        ));
        if !tuning.edits.is_empty() {
            blocks.push(Block::Text("These edits come nearest:".into()));
        }
    }
    blocks.push(match unchanged(tuning) {
        Some(sentence) => Block::Text(sentence),
        None => Block::Numbered(tuning.edits.iter().map(Edit::to_string).collect()),
    });
    let title = "The table: the score that a side needs to inflict each row";
    blocks.push(for_the_rulebook(recommended.table(), Some(title.into())));
    blocks.extend(goals(&recommended.marks, show));
    blocks.extend(readings(&recommended.marks));
    match &tuning.likeness {
        Some(likeness) => blocks.extend(beside_the_old_game(likeness)),
        None => blocks.extend(before_and_after(tuning)),
    }
    let faults = faults(tuning);
    blocks.extend((!faults.is_empty()).then_some(Block::List(faults)));
    blocks
}

fn unchanged(tuning: &Tuning) -> Option<String> {
    let why = match tuning.unguided {
        _ if !tuning.edits.is_empty() => return None,
        true if tuning.before.findings().is_empty() => "the audit finds nothing wrong with it",
        true => "no printable edit was found that buys enough, and makes nothing else worse",
        false if tuning.recommended().meets_goals() => "it already meets your goals",
        false => "no printable table was found that comes nearer to your goals",
    };
    Some(format!("Leave the table as it is: {why}."))
}

/// In the designer's own headings, with the top row first.
pub fn for_the_rulebook(table: &Table, title: Option<String>) -> Block {
    let (head, columns): (Vec<String>, Vec<Vec<String>>) =
        table.under_its_headings().into_iter().unzip();
    let mut listing = Listing::new(title, &head, head.len());
    for row in (0..table.height()).rev() {
        let cells = columns
            .iter()
            .map(|cells| cells.get(row).cloned().unwrap_or_default());
        listing.rows.push(cells.collect());
    }
    Block::Listing(listing)
}

pub(super) fn goals(marks: &[Mark], show: fn(f64, Scale) -> String) -> Option<Block> {
    let mut listing = Listing::new(None, &["goal", "before", "after", ""], 1);
    for mark in marks {
        let [before, after] = [mark.before, mark.after].map(|value| show(value, mark.scale));
        listing
            .rows
            .push(vec![mark.goal.clone(), before, after, met(mark.met)]);
    }
    (!listing.rows.is_empty()).then_some(Block::Listing(listing))
}

/// How each goal was taken. One that stands for several is told by the first of them.
pub(super) fn readings(marks: &[Mark]) -> Option<Block> {
    let tell = |alike: &[Mark]| {
        let others = if alike.len() > 1 {
            " The same goes for the others like it."
        } else {
            ""
        };
        Some(taken_as(alike[0].written.as_ref()?, &alike[0].goal) + others)
    };
    let sentences = Vec::from_iter(
        marks
            .chunk_by(|a, b| a.written == b.written)
            .filter_map(tell),
    );
    (!sentences.is_empty()).then(|| Block::Note(sentences.join(" ")))
}

pub(super) fn taken_as(written: &str, goal: &str) -> String {
    format!("\"{}\" was taken as \"{goal}\".", excerpt(written))
}

/// Whether a designer would feel the difference between two values of a figure.
fn differs(figure: &Statistic, other: Estimate) -> bool {
    let change = other.minus(figure.value);
    let least = match figure.scale {
        Scale::Chance => 0.003,
        Scale::Mean => 0.015 * figure.value.value().abs(),
    };
    change.value().abs() - change.margin() > least
}

/// The figures that the edits move.
fn before_and_after(tuning: &Tuning) -> Option<Block> {
    let afterwards = tuning.recommended().audit().overview();
    let mut listing = Listing::new(None, &["what changes", "before", "after"], 1);
    for was in tuning.before.overview() {
        let now = afterwards.iter().find(|now| now.label == was.label);
        if let Some(now) = now.filter(|now| differs(&was, now.value)) {
            let [from, to] = [was.value, now.value].map(|value| rounded(value, was.scale));
            listing.rows.push(vec![capital(&was.label), from, to]);
        }
    }
    (!listing.rows.is_empty()).then_some(Block::Listing(listing))
}

fn beside_the_old_game(likeness: &Likeness) -> Vec<Block> {
    let title = format!("Beside the old game, which has {}", likeness.name);
    let mut listing = Listing::new(
        Some(title),
        &["figure", "old game", "new game", "on the old table"],
        1,
    );
    for (there, [before, after]) in &likeness.figures {
        let mut row = vec![capital(&there.label)];
        row.extend([there.value, *after, *before].map(|value| rounded(value, there.scale)));
        listing.rows.push(row);
    }
    let extra_die = likeness.extra_die.clone().map(Block::Text);
    [Block::Listing(listing)]
        .into_iter()
        .chain(extra_die)
        .collect()
}

/// Those that the edits bring, and then the worst that they leave in melee and under fire.
fn faults(tuning: &Tuning) -> Vec<String> {
    const MOST_LEFT: usize = 2;
    let (after, old_game) = (tuning.recommended().audit(), tuning.likeness.as_ref());
    let mut new = after.worse_than(&tuning.before);
    let mut left = after.findings().to_vec();
    if let Some(old_game) = old_game {
        new.retain(|own| !old_game.audit.findings().iter().any(|old| old.is_like(own)));
        left.clear();
    }
    left.retain(|own| !new.iter().any(|other| other.is_like(own)));
    // A row that the winner reaches does no harm in a column that both sides read.
    if after.table.has_one_melee_heading() {
        left.retain(|own| !(own.kind.is_dead_row() && own.column() == Some(Column::Loser)));
    }

    let new = Advice::of(&new)
        .into_iter()
        .map(|own| format!("The price is a new or a worse fault. {}", own.evidence));
    let mut sentences = Vec::from_iter(new);
    let is_of_fire = |own: &Finding| own.column() == Some(Column::Ranged);
    let (fire, melee): (Vec<_>, Vec<_>) = left.iter().cloned().partition(is_of_fire);
    let mut untold = 0;
    for advice in [Advice::of(&melee), Advice::of(&fire)] {
        untold += advice.len().saturating_sub(MOST_LEFT);
        let told = advice.iter().take(MOST_LEFT);
        sentences
            .extend(told.map(|own| format!("A fault remains. {} {}", own.evidence, own.action)));
    }
    if untold > 0 {
        let more = count(untold, "lesser fault");
        sentences.push(format!("An audit of the new table finds {more} as well."));
    }
    if tuning.unguided && !left.is_empty() {
        sentences.push("If that is worth a larger change to you, make it a goal, or let the losses change rows (--reorder).".into());
    }
    sentences
}
