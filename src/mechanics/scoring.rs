//! From two sums to a winner, scores and rows of a results table.

use std::sync::Arc;

use crate::dice::Side;
use crate::table::{Column, Ladder, Table};

/// What happens when neither side is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ties {
    /// In ranged fire this is the ranged column, which both sides read whoever is higher.
    BothRead(Column),
    NoEffect,
    WonBy(Side),
}

#[derive(Clone, Debug, Hash)]
pub struct Scoring {
    pub table: Arc<Table>,
    /// Whether the side rolls any dice.
    pub armed: [bool; 2],
    /// The side's own Grit and Gear, with its cover.
    pub grit: [i32; 2],
    /// Added to the sum of a side that rolls any dice.
    pub bonus: [i32; 2],
    /// Rows up for the results that the side inflicts, less its enemy's cover.
    pub shift: [i32; 2],
    pub winner_shift: i32,
    /// Whether the winner is found after Grit.
    pub by_score: bool,
    pub ties: Ties,
}

/// All that follows from two sums before the thresholds are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub winner: Option<Side>,
    pub scores: [i32; 2],
    /// The column that each side reads, if it inflicts anything.
    pub columns: [Option<Column>; 2],
}

impl Scoring {
    pub fn is_ranged(&self) -> bool {
        self.ties == Ties::BothRead(Column::Ranged)
    }

    /// The columns that this kind of combat reads.
    pub fn columns(&self) -> &'static [Column] {
        if self.is_ranged() {
            &[Column::Ranged]
        } else {
            &[Column::Winner, Column::Loser]
        }
    }

    pub fn ladder(&self) -> &Ladder {
        self.table.ladder(self.columns()[0])
    }

    /// A sum, with its bonus.
    #[inline]
    pub fn total(&self, side: Side, sum: u16) -> i32 {
        match self.armed[side] {
            true => i32::from(sum) + self.bonus[side],
            false => sum.into(),
        }
    }

    #[inline]
    pub fn score(&self, side: Side, sum: u16) -> i32 {
        if self.armed[side] {
            (self.total(side, sum) - self.grit[side.enemy()]).max(0)
        } else {
            0
        }
    }

    /// The number by which the winner is found.
    #[inline]
    pub fn compared(&self, side: Side, sum: u16) -> i32 {
        match self.by_score {
            true => self.score(side, sum),
            false => self.total(side, sum),
        }
    }

    #[inline]
    pub fn winner(&self, sums: [u16; 2]) -> Option<Side> {
        let compared = Side::both(|side| self.compared(side, sums[side]));
        Side::higher(compared).or(self.tie_winner())
    }

    #[inline]
    pub fn tie_winner(&self) -> Option<Side> {
        match self.ties {
            Ties::WonBy(side) => Some(side),
            Ties::BothRead(_) | Ties::NoEffect => None,
        }
    }

    /// The column that a side reads, if it inflicts anything.
    #[inline]
    pub fn column(&self, side: Side, winner: Option<Side>) -> Option<Column> {
        match (winner, self.ties) {
            _ if !self.armed[side] => None,
            (_, Ties::BothRead(Column::Ranged)) => Some(Column::Ranged),
            (Some(winner), _) if winner == side => Some(Column::Winner),
            (Some(_), _) => Some(Column::Loser),
            (None, Ties::BothRead(column)) => Some(column),
            (None, _) => None,
        }
    }

    #[inline]
    pub fn verdict(&self, sums: [u16; 2]) -> Verdict {
        let winner = self.winner(sums);
        Verdict {
            winner,
            scores: Side::both(|side| self.score(side, sums[side])),
            columns: Side::both(|side| self.column(side, winner)),
        }
    }

    /// All of a side's shifts when it reads a column.
    #[inline]
    pub fn shifts(&self, side: Side, column: Column) -> i32 {
        match column {
            Column::Winner => self.shift[side] + self.winner_shift,
            _ => self.shift[side],
        }
    }

    /// The row that a side inflicts with a score in a column.
    #[inline]
    pub fn row(&self, side: Side, column: Column, score: i32) -> usize {
        let shifted = self.table.row_reached(column, score) as i32 + self.shifts(side, column);
        shifted.clamp(0, self.table.thresholds(column).len() as i32) as usize
    }

    /// The row that a side inflicts with a sum, once the winner is known.
    #[inline(always)]
    pub fn row_for(&self, side: Side, winner: Option<Side>, sum: u16) -> usize {
        let column = self.column(side, winner);
        column.map_or(0, |column| self.row(side, column, self.score(side, sum)))
    }

    /// The row that each side inflicts. A winner who scores 17 on the standard table inflicts
    /// row 4: Disordered, 2 SP and Retire.
    #[inline]
    pub fn inflicts(&self, verdict: &Verdict) -> [usize; 2] {
        Side::both(|side| {
            verdict.columns[side].map_or(0, |c| self.row(side, c, verdict.scores[side]))
        })
    }
}
