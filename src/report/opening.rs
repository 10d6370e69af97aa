//! How a report begins: the results table with its faults marked, and one roll told.

use super::{Block, Listing};
use crate::balance::Finding;
use crate::mechanics::Rolls;
use crate::odds::Outcome;
use crate::study::{Battle, Grid};
use crate::table::{Column, Table};
use crate::words::{distinct, shorten};

/// The longest story that is worth reading before the advice.
const MOST_LINES: usize = 14;

/// For each kind of finding that blames a row: the word in its cell, and what that means.
const MARKS: [(&str, &str, &str); 4] = [
    ("impossible-row", "never", "no roll can reach it"),
    ("rare-row", "rare", "it hardly ever comes up"),
    (
        "saturated-row",
        "too common",
        "it comes up so often that a better roll does no more",
    ),
    (
        "out-of-order",
        "out of order",
        "it ends a fight, though a row above it does not",
    ),
];

/// `findings` is `None` for a table that was not audited.
pub fn table(name: &str, table: &Table, findings: Option<&[Finding]>) -> Vec<Block> {
    let includes = match table.ladder(Column::Winner).is_cumulative() {
        true => "that row's effect on its enemy, and every effect below it",
        false => "that row's effect on its enemy",
    };
    let mut blocks = vec![
        Block::Heading(format!("The results table \"{name}\"")),
        Block::Text(format!(
            "Each side finds the highest row that its score reaches, and inflicts {includes}."
        )),
    ];
    let melee = [
        (Column::Winner, "winner needs"),
        (Column::Loser, "loser needs"),
    ];
    let mut explained = Vec::new();
    for (title, columns) in [
        ("Melee", &melee[..]),
        ("Ranged fire", &[(Column::Ranged, "needs")][..]),
    ] {
        let ladder = table.ladder(columns[0].0);
        let head = ["row", "effect"]
            .into_iter()
            .chain(columns.iter().map(|column| column.1));
        let mut listing = Listing::new(Some(title.into()), &Vec::from_iter(head), 2);
        for row in (1..=ladder.top()).rev() {
            let mut cells = vec![row.to_string(), shorten(&ladder.label(row), 80)];
            for &(column, _) in columns {
                for finding in findings.unwrap_or_default() {
                    let is_here = finding.column() == Some(column) && finding.row() == Some(row);
                    let mark = MARKS
                        .iter()
                        .find(|mark| is_here && mark.0 == finding.kind());
                    let Some(&(kind, word, means)) = mark else {
                        continue;
                    };
                    // The fault is then the effect's, and not the threshold's.
                    let cell = if kind == "out-of-order" {
                        1
                    } else {
                        cells.len()
                    };
                    listing
                        .marks
                        .insert((listing.rows.len(), cell), word.to_owned());
                    explained.push(format!("\"{word}\" if {means}"));
                }
                let needs = table.thresholds(column).get(row - 1);
                cells.push(needs.map_or("-".into(), i32::to_string));
            }
            listing.rows.push(cells);
        }
        blocks.extend((ladder.top() > 0).then_some(Block::Listing(listing)));
    }
    blocks.push(Block::Note(match findings {
        None => "This table was not checked for faults. Add a [[scenario]] to the study to have it checked.".into(),
        Some(_) if explained.is_empty() => "No single row is at fault in the fights that were judged.".into(),
        Some(_) => format!("In the fights that were judged, a row is marked {}.", distinct(explained).join("; ")),
    }));
    blocks
}

/// Of a grid of one cell: the first roll from a seed that has a winner, and is soon told.
pub fn roll(grid: &Grid, seed: u64) -> Vec<Block> {
    let Ok(battle) = Battle::of(grid.clone()) else {
        return Vec::new();
    };
    let rolls = (0..20).flat_map(|more| battle.roll(&Rolls::seeded(seed.wrapping_add(more))));
    let short = rolls.filter(|roll| roll.to_string().lines().count() <= MOST_LINES);
    let told = short.min_by_key(|roll| {
        roll.outcomes("result")
            .is_ok_and(|own| own == [Outcome::from("draw")])
    });
    told.map_or(Vec::new(), |roll| {
        vec![
            Block::Heading("One roll".into()),
            Block::Text(format!(
                "An example. {}, at {}.",
                grid.title(),
                grid.name(0)
            )),
            Block::List(roll.to_string().lines().map(str::to_owned).collect()),
        ]
    })
}
