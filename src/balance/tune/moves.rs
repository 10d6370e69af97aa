//! The drafts that a search starts from, and those that are one move from a draft.

use super::draft::{Constraints, Draft, steps};
use super::evaluator::Evaluator;
use crate::balance::audit::order;
use crate::table::Column;

/// The most first thresholds, and the most steps, among the even columns that a search starts from.
const MOST_STARTS: i32 = 18;
const MOST_STEPS: i32 = 10;

#[derive(Clone)]
pub struct Moves {
    pub constraints: Constraints,
    /// The highest score that is not a freak.
    pub reach: i32,
    /// The order that cures `out-of-order`, if the original has that fault and it may be cured.
    pub mended_order: Option<Vec<usize>>,
    /// For each row of the original, whether it holds no condition.
    pub is_plain: Vec<bool>,
    /// The columns whose first loss may need no higher score than it did.
    pub keep_their_losses: Vec<Column>,
}

fn even_column(start: i32, step: i32, rows: usize) -> Vec<i32> {
    (0..rows as i32).map(|rise| start + step * rise).collect()
}

impl Moves {
    pub fn new(evaluator: &Evaluator, constraints: Constraints) -> Self {
        let (subject, main) = (&evaluator.subject, constraints.columns[0]);
        let is_freak = |&score: &i32| evaluator.rounds().scored(main, score) < 1e-3;
        let is_locked =
            (1..=constraints.original[main].len()).all(|row| constraints.lock(main, row).is_some());
        let may_mend = constraints.goals.reorder || !is_locked && constraints.goals.like.is_empty();
        let rows = subject.ladder().rows().iter();
        Self {
            reach: (0..).find(is_freak).unwrap_or(0),
            mended_order: order::mended(subject, evaluator.limits).filter(|_| may_mend),
            is_plain: rows.map(|row| row.conditions().is_empty()).collect(),
            keep_their_losses: Vec::new(),
            constraints,
        }
    }

    /// The original, and the same in the mended order.
    pub fn starts(&self) -> Vec<Draft> {
        let mut starts = vec![self.constraints.original.clone()];
        if let Some(order) = &self.mended_order {
            starts.push_mut(starts[0].clone()).order.clone_from(order);
        }
        starts
    }

    /// Even columns of every slope, in place of each column of a draft.
    pub fn even_drafts(&self, from: &Draft) -> Vec<Draft> {
        let (constraints, gap) = (&self.constraints, self.constraints.goals.min_gap);
        let stride = |range: i32, most: i32| (range / most).max(1) as usize;
        let (last_start, widest) = (self.reach * 2 / 3, self.reach / 3);
        let mut drafts = Vec::new();
        for &column in constraints.free_columns() {
            let rows = constraints.original[column].len();
            let starts = (0..=last_start.max(2)).step_by(stride(last_start, MOST_STARTS));
            for start in starts {
                for step in (gap..=gap + widest).step_by(stride(widest, MOST_STEPS)) {
                    // A locked row decides where the column starts.
                    let locked = (1..=rows).find_map(|row| {
                        Some(constraints.lock(column, row)? - step * (row as i32 - 1))
                    });
                    let mut draft = from.clone();
                    draft[column] = even_column(locked.unwrap_or(start), step, rows);
                    drafts.push(draft.clone());
                    if column == Column::Winner {
                        // The loser's is often the winner's, half as hard again.
                        let (start, step) = (draft[column][0] * 3 / 2, step * 3 / 2);
                        let rows = constraints.original[Column::Loser].len();
                        draft[Column::Loser] = even_column(start, step, rows);
                        drafts.push(draft);
                    }
                }
            }
        }
        drafts
    }

    /// With `is_uneven`, single rows move too. The drafts need not keep the constraints.
    pub fn neighbours(&self, draft: &Draft, is_uneven: bool, may_shorten: bool) -> Vec<Draft> {
        let columns = self.constraints.free_columns();
        let leap = (self.reach / 10).max(2);
        let mut drafts = self.reorderings(draft);
        // Each column by itself, and then the winner's and the loser's together.
        for moved in columns.chunks(1).chain(columns.windows(2)) {
            let rows = draft[moved[0]].len() as i32;
            let mut add = |change: &dyn Fn(i32) -> i32| {
                let mut next = draft.clone();
                for &column in moved {
                    for (row, threshold) in (0..).zip(&mut next[column]) {
                        *threshold += change(row);
                    }
                }
                drafts.push(next);
            };
            for by in [-1, 1] {
                add(&|_| by);
                add(&|_| by * leap);
                for pivot in 0..rows.min(4) {
                    add(&|row| by * (row - pivot));
                }
                for first in (1..rows).filter(|_| is_uneven && moved.len() == 1) {
                    add(&|row| if row >= first { by } else { 0 });
                }
            }
        }

        for &column in columns {
            let mut restored = draft.clone();
            restored[column].clone_from(&self.constraints.original[column]);
            drafts.push(restored);
            for row in (0..draft[column].len()).filter(|_| is_uneven) {
                for by in [-1, 1, -leap, leap] {
                    drafts.push(self.nudged(draft, column, row, by));
                }
            }
        }
        if may_shorten && columns.contains(&Column::Loser) {
            let (mut shorter, mut longer) = (draft.clone(), draft.clone());
            let rows = draft[Column::Loser].len();
            shorter[Column::Loser].pop();
            longer[Column::Loser] = self.at_full_length(draft, Column::Loser);
            longer[Column::Loser].truncate(rows + 1);
            drafts.extend([shorter, longer]);
        }
        drafts
    }

    /// A column that was cut short, carried on as it was going.
    pub fn at_full_length(&self, draft: &Draft, column: Column) -> Vec<i32> {
        let (was, mut own) = (&self.constraints.original[column], draft[column].clone());
        if was.starts_with(&own) {
            return was.clone();
        }
        let step = steps(&own).last().or(steps(was).next()).unwrap_or(1);
        while own.len() < was.len() {
            own.push(own[own.len() - 1] + step);
        }
        own
    }

    /// One threshold moves, and whichever others are in its way.
    fn nudged(&self, draft: &Draft, column: Column, row: usize, by: i32) -> Draft {
        let (mut next, goals) = (draft.clone(), &self.constraints.goals);
        let to = draft[column][row] + by;
        let is_pushed =
            |other| other == column || !goals.free_loser && (other > column) == (by > 0);
        for &other in self
            .constraints
            .columns
            .iter()
            .filter(|&&other| is_pushed(other))
        {
            for (at, threshold) in next[other].iter_mut().enumerate() {
                let room = to + (at as i32 - row as i32) * goals.min_gap;
                if by > 0 && at >= row {
                    *threshold = room.max(*threshold);
                } else if by < 0 && at <= row {
                    *threshold = room.min(*threshold);
                }
            }
        }
        next
    }

    /// Conditions keep the original's order or the mended one. Only losses move among them.
    fn reorderings(&self, draft: &Draft) -> Vec<Draft> {
        let original = &self.constraints.original.order;
        let mut orders = vec![original.clone()];
        orders.extend(self.mended_order.clone());
        if self.constraints.goals.reorder || self.is_mended(draft) {
            let rows = 0..original.len();
            for from in rows.clone().filter(|&row| self.is_plain[draft.order[row]]) {
                for to in rows.clone().filter(|to| to.abs_diff(from) <= 6) {
                    let mut order = draft.order.clone();
                    let effects = order.remove(from);
                    order.insert(to, effects);
                    orders.push(order);
                }
            }
        }
        let reordered = |order| {
            let mut next = draft.clone();
            next.order = order;
            next
        };
        orders.into_iter().map(reordered).collect()
    }

    /// Curing the order of the conditions is no reason to start a column with a loss.
    pub fn may_start_so(&self, draft: &Draft) -> bool {
        self.constraints.goals.reorder || self.is_plain[0] || !self.is_plain[draft.order[0]]
    }

    /// Whether its conditions have left the original's order.
    pub fn is_mended(&self, draft: &Draft) -> bool {
        !draft
            .order
            .iter()
            .filter(|&&row| !self.is_plain[row])
            .is_sorted()
    }
}
