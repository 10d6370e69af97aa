//! A table in the making, and the rules that it must keep.

use super::goals::Goals;
use crate::balance::Subject;
use crate::table::{Column, MOST_THRESHOLD, Table};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Draft {
    /// The thresholds of each of [`Column::ALL`].
    columns: [Vec<i32>; 3],
    /// For each row, the row of the original whose effect it holds.
    melee: Vec<usize>,
    ranged: Vec<usize>,
}

impl Draft {
    /// A table whose effects are in the original's order.
    pub fn of(table: &Table) -> Self {
        let order = |column| (0..table.ladder(column).top()).collect();
        Self {
            columns: Column::ALL.map(|column| table.thresholds(column).to_vec()),
            melee: order(Column::Winner),
            ranged: order(Column::Ranged),
        }
    }

    pub fn column(&self, column: Column) -> &[i32] {
        &self.columns[column as usize]
    }

    pub fn column_mut(&mut self, column: Column) -> &mut Vec<i32> {
        &mut self.columns[column as usize]
    }

    pub fn order_mut(&mut self, column: Column) -> &mut Vec<usize> {
        match column {
            Column::Ranged => &mut self.ranged,
            _ => &mut self.melee,
        }
    }
}

/// How a draft differs from a tidy table, and from the original.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    /// How much each step differs from the one below it, summed. It is 0 for even steps.
    pub kinks: u64,
    /// The rows that were cut, added, or given another effect.
    pub changed_rows: u64,
    pub moved: u64,
}

/// How far the rows of a column have moved in all.
pub fn movement(was: &[i32], now: &[i32]) -> u64 {
    let rows = was.iter().zip(now);
    rows.map(|(was, now)| u64::from(was.abs_diff(*now))).sum()
}

#[derive(Clone)]
pub struct Constraints<'a> {
    pub original: &'a Table,
    /// Those that may change.
    pub columns: &'a [Column],
    pub goals: Goals,
}

impl<'a> Constraints<'a> {
    pub fn new(subject: &'a Subject, goals: &Goals) -> Self {
        Self {
            original: &subject.table,
            columns: &subject.columns,
            goals: goals.clone(),
        }
    }

    pub fn table(&self, draft: &Draft) -> Table {
        self.original
            .reshaped(&draft.columns, &draft.melee, &draft.ranged)
    }

    /// The columns that are chosen: with one column for both sides, the loser's is a copy.
    pub fn free_columns(&self) -> impl Iterator<Item = Column> + use<'a> {
        let one_column = self.goals.one_column;
        self.columns
            .iter()
            .copied()
            .filter(move |&own| !one_column || own != Column::Loser)
    }

    /// The threshold that a row must keep, if it is locked.
    pub fn lock(&self, column: Column, row: usize) -> Option<i32> {
        let was = self.original.thresholds(column).get(row - 1).copied();
        was.filter(|_| self.goals.locks.iter().any(|lock| lock.holds(column, row)))
    }

    pub fn most_rows(&self, column: Column) -> usize {
        self.original.ladder(column).top()
    }

    /// The least first threshold. One of 0 that does nothing would read back as row 0.
    pub fn floor(&self, column: Column) -> i32 {
        let is_sure = self.original.ladder(column).first_effect() == Some(1) && !self.goals.reorder;
        i32::from(!is_sure).min(self.original.thresholds(column)[0])
    }

    pub fn allow(&self, draft: &Draft) -> bool {
        self.complete(draft.clone()).as_ref() == Some(draft)
    }

    /// Fills in what follows from the free columns, and gives the draft if it keeps the rules.
    pub fn complete(&self, mut draft: Draft) -> Option<Draft> {
        let is_melee = self.columns.contains(&Column::Winner);
        if self.goals.one_column && is_melee {
            *draft.column_mut(Column::Loser) = draft.column(Column::Winner).to_vec();
        }
        for &column in self.columns {
            let own = draft.column(column);
            let rows = 1..=self.most_rows(column);
            let keeps = |row| {
                self.lock(column, row)
                    .is_none_or(|at| own.get(row - 1) == Some(&at))
            };
            let is_sound = rows.contains(&own.len())
                && own[0] >= self.floor(column)
                && own[own.len() - 1] <= MOST_THRESHOLD
                && own
                    .array_windows()
                    .all(|[below, above]| above - below >= self.goals.min_gap)
                && rows.clone().all(keeps);
            if !is_sound {
                return None;
            }
        }
        let [winner, loser, _] = &draft.columns;
        let mut pairs = winner.iter().zip(loser);
        let is_ordered = !is_melee || self.goals.free_loser || pairs.all(|(w, l)| w <= l);
        is_ordered.then_some(draft)
    }

    /// Moves a column's other rows, and the other melee column, out of the way of one that moved.
    pub fn make_way(&self, draft: &mut Draft, column: Column, moved: usize) {
        let (gap, own) = (self.goals.min_gap, draft.column_mut(column));
        for at in moved + 1..own.len() {
            own[at] = own[at].max(own[at - 1] + gap);
        }
        for at in (0..moved).rev() {
            own[at] = own[at].min(own[at + 1] - gap);
        }
        if column == Column::Ranged || self.goals.free_loser {
            return;
        }

        let [winner, loser, _] = &mut draft.columns;
        let pairs = winner.iter_mut().zip(loser.iter_mut());
        if column == Column::Loser {
            pairs.for_each(|(winner, loser)| *winner = (*winner).min(*loser));
            return;
        }
        pairs.for_each(|(winner, loser)| *loser = (*loser).max(*winner));
        for at in 1..loser.len() {
            loser[at] = loser[at].max(loser[at - 1] + gap);
        }
    }

    pub fn form(&self, draft: &Draft) -> Form {
        let mut form = Form::default();
        for &column in self.columns {
            let (was, own) = (self.original.thresholds(column), draft.column(column));
            form.changed_rows += was.len().abs_diff(own.len()) as u64;
            form.moved += movement(was, own);
            for [low, middle, high] in own.array_windows() {
                form.kinks += u64::from((high - middle).abs_diff(middle - low));
            }
        }
        for (column, order) in [
            (Column::Winner, &draft.melee),
            (Column::Ranged, &draft.ranged),
        ] {
            let effects = self.original.ladder(column).rows();
            let differs = |&(row, &from): &(usize, &usize)| effects[row] != effects[from];
            form.changed_rows += order.iter().enumerate().filter(differs).count() as u64;
        }
        form
    }
}
