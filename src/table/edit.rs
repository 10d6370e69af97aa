//! The changes that the tuner makes to a table, and the table as its author headed it.

use super::notes::{Holds, Notes};
use super::{Column, Effects, Ladder, Table};
use crate::words::capital;

impl Table {
    /// The table with other melee columns, or another ranged one: whichever has thresholds here.
    /// `order` gives the row that each row's effects come from. Rows that no column reaches are
    /// dropped.
    pub(crate) fn reshaped(&self, thresholds: &[Vec<i32>; 3], order: &[usize]) -> Self {
        let mut table = self.clone();
        table.notes = Notes {
            headings: self.notes.headings.clone(),
            ..Notes::default()
        };
        let (ladder, columns) = match thresholds[Column::Ranged as usize].is_empty() {
            true => (&mut table.melee, &Column::ALL[..2]),
            false => (&mut table.ranged, &Column::ALL[2..]),
        };
        let mut height = 0;
        for at in columns.iter().map(|&column| column as usize) {
            table.thresholds[at].clone_from(&thresholds[at]);
            height = height.max(thresholds[at].len());
        }
        let reordered = Ladder::new(order[..height].iter().map(|&at| ladder.rows()[at].clone()));
        *ladder = match ladder.is_cumulative() {
            true => reordered,
            false => reordered.with_own_rows(),
        };
        table
    }

    /// Whether its author wrote one column of scores for both sides of a melee.
    pub(crate) fn has_one_melee_heading(&self) -> bool {
        let mut headings = self.notes.headings.iter();
        headings.any(|(_, holds)| *holds == Holds::SharedScores)
            && self.thresholds(Column::Winner) == self.thresholds(Column::Loser)
    }

    /// Dice such as `2d6` that head a column of scores.
    pub(crate) fn dice_in_a_heading(&self) -> Option<String> {
        let is_dice = |word: &&str| {
            word.split_once(['d', 'D']).is_some_and(|(count, sides)| {
                (count.is_empty() || count.parse::<u8>().is_ok()) && sides.parse::<u8>().is_ok()
            })
        };
        let headings = self.notes.headings.iter();
        let of_scores =
            headings.filter(|own| matches!(own.1, Holds::Scores(_) | Holds::SharedScores));
        let mut words = of_scores.flat_map(|own| own.0.split(|c: char| !c.is_alphanumeric()));
        words.find(is_dice).map(str::to_lowercase)
    }

    /// Its author's headings in their order, each with its cells from row 1 up.
    pub(crate) fn under_its_headings(&self) -> Vec<(String, Vec<String>)> {
        let scores = |column| Vec::from_iter(self.thresholds(column).iter().map(i32::to_string));
        let has = |wanted| {
            self.notes
                .headings
                .iter()
                .any(|(_, holds)| *holds == wanted)
        };
        let mut columns: Vec<(String, Vec<String>)> = Vec::new();
        for (written, holds) in &self.notes.headings {
            let mut heading = capital(&written.replace('_', " "));
            if columns.iter().any(|(earlier, _)| *earlier == heading) {
                let is_fire = matches!(
                    holds,
                    Holds::Scores(Column::Ranged)
                        | Holds::Effects(Column::Ranged)
                        | Holds::Losses(Column::Ranged)
                );
                heading += if is_fire { " (ranged)" } else { " (melee)" };
            }
            let cells = match *holds {
                Holds::Scores(column) => scores(column),
                Holds::SharedScores if self.has_one_melee_heading() => scores(Column::Winner),
                Holds::SharedScores => {
                    columns.push((format!("{heading} (winner)"), scores(Column::Winner)));
                    heading += " (loser)";
                    scores(Column::Loser)
                }
                Holds::Effects(column) => {
                    let rows = self.ladder(column).rows().iter();
                    match has(Holds::Losses(column)) {
                        true => rows.map(|row| row.conditions().join(" + ")).collect(),
                        false => rows.map(Effects::as_written).collect(),
                    }
                }
                Holds::Losses(column) => {
                    let rows = self.ladder(column).rows().iter();
                    rows.map(|row| row.losses().to_string()).collect()
                }
            };
            columns.push((heading, cells));
        }
        columns
    }
}
