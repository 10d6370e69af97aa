//! A table in the making, and the constraints that it must keep.

use std::ops::{Index, IndexMut};

use crate::balance::{Goals, Subject};
use crate::table::{Column, MOST_THRESHOLD, Table};

/// The melee columns of a table, or its ranged column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Draft {
    thresholds: [Vec<i32>; 3],
    /// For each row, the row of the original whose effects it holds. Both count from 0.
    pub order: Vec<usize>,
}

impl Index<Column> for Draft {
    type Output = Vec<i32>;

    fn index(&self, column: Column) -> &Vec<i32> {
        &self.thresholds[column as usize]
    }
}

impl IndexMut<Column> for Draft {
    fn index_mut(&mut self, column: Column) -> &mut Vec<i32> {
        &mut self.thresholds[column as usize]
    }
}

impl Draft {
    pub fn of(subject: &Subject) -> Self {
        let mut draft = Self {
            thresholds: Default::default(),
            order: (0..subject.ladder().top()).collect(),
        };
        for &column in &subject.columns {
            draft[column] = subject.table.thresholds(column).to_vec();
        }
        draft
    }

    /// A table with these columns in place of its own.
    pub fn put_in(&self, table: &Table) -> Table {
        table.reshaped(&self.thresholds, &self.order)
    }

    /// How far its thresholds and its effects have moved, in all.
    pub fn movement(&self, from: &Self) -> u32 {
        let scores = Column::ALL
            .iter()
            .flat_map(|&c| self[c].iter().zip(&from[c]));
        let effects = self.order.iter().zip(&from.order).filter(|(a, b)| a != b);
        scores.map(|(a, b)| a.abs_diff(*b)).sum::<u32>() + effects.count() as u32
    }
}

pub fn steps(thresholds: &[i32]) -> impl Iterator<Item = i32> {
    thresholds
        .array_windows()
        .map(|[below, above]| above - below)
}

pub fn is_even(thresholds: &[i32]) -> bool {
    steps(thresholds).min() == steps(thresholds).max()
}

#[derive(Clone)]
pub struct Constraints {
    pub original: Draft,
    /// The first is the winner's or the ranged column.
    pub columns: Vec<Column>,
    pub goals: Goals,
    /// The least first threshold. One of 0 that does nothing would read back as row 0.
    floor: i32,
}

impl Constraints {
    pub fn new(subject: &Subject, goals: &Goals) -> Self {
        let (original, mut goals) = (Draft::of(subject), goals.clone());
        goals.one_column &= subject.columns.contains(&Column::Loser);
        let is_sure = subject.ladder().first_effect() == Some(1) && !goals.reorder;
        Self {
            original,
            columns: subject.columns.clone(),
            goals,
            floor: i32::from(!is_sure),
        }
    }

    /// The columns that are chosen: with one column for both sides, the loser's is a copy.
    pub fn free_columns(&self) -> &[Column] {
        match self.goals.one_column {
            true => &self.columns[..1],
            false => &self.columns,
        }
    }

    /// The threshold that a row must keep, if it is locked.
    pub fn lock(&self, column: Column, row: usize) -> Option<i32> {
        let was = self.original[column].get(row - 1).copied();
        was.filter(|_| self.goals.locks.iter().any(|lock| lock.holds(column, row)))
    }

    pub fn floor(&self, column: Column) -> i32 {
        self.floor
            .min(self.original[column].first().copied().unwrap_or(1))
    }

    /// Fills in what follows from the free columns, and gives the draft if it keeps the constraints.
    pub fn complete(&self, mut draft: Draft) -> Option<Draft> {
        if self.goals.one_column {
            draft[Column::Loser] = draft[Column::Winner].clone();
        }
        for &column in &self.columns {
            let own = &draft[column];
            let keeps = |row| {
                let locked = self.lock(column, row);
                locked.is_none() || locked == own.get(row - 1).copied()
            };
            let is_sound = own.first().is_none_or(|&first| first >= self.floor(column))
                && own.is_empty() == self.original[column].is_empty()
                && own.last().is_none_or(|&top| top <= MOST_THRESHOLD)
                && steps(own).all(|step| step >= self.goals.min_gap)
                && (1..=draft.order.len()).all(keeps);
            if !is_sound {
                return None;
            }
        }
        let mut pairs = draft[Column::Winner].iter().zip(&draft[Column::Loser]);
        let is_as_it_was = self
            .columns
            .iter()
            .all(|&own| !self.is_redrawn(&draft, own));
        let is_ordered = pairs.all(|(winner, loser)| winner <= loser);
        (is_ordered || is_as_it_was || self.goals.free_loser).then_some(draft)
    }

    pub fn allow(&self, draft: &Draft) -> bool {
        self.complete(draft.clone()).as_ref() == Some(draft)
    }

    /// Whether a column has other thresholds than the original's, and is not just cut short.
    pub fn is_redrawn(&self, draft: &Draft, column: Column) -> bool {
        !self.original[column].starts_with(&draft[column])
    }

    /// No redrawn column starts under 2, unless the original did, or has a step over twice another.
    /// A step between two locked rows is the designer's own affair.
    pub fn is_printable(&self, draft: &Draft) -> bool {
        self.free_columns().iter().all(|&column| {
            let is_locked = |row| self.lock(column, row).is_some();
            let free_steps = || {
                let rows = (1..).zip(steps(&draft[column]));
                rows.filter_map(|(row, step)| {
                    (!is_locked(row) || !is_locked(row + 1)).then_some(step)
                })
            };
            !self.is_redrawn(draft, column)
                || draft[column][0] >= self.original[column][0].min(2)
                    && free_steps().max() <= free_steps().min().map(|least| 2 * least)
        })
    }
}
