//! The ways in which a search goes from one draft to the next, and lists them all.

use super::draft::{Constraints, Draft};
use crate::table::Column;

/// Rows are counted from 0 here.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// One threshold moves.
    Nudge { column: Column, row: usize, by: i32 },
    /// A threshold and all above it move.
    Slide { column: Column, row: usize, by: i32 },
    /// Every step grows, and one row stays where it is.
    Tilt { column: Column, row: usize, by: i32 },
    /// The rows above one carry on with the step that leads to it.
    Straighten { column: Column, row: usize },
    /// A column gains a row at the top, or loses one.
    Resize { column: Column, grows: bool },
    /// An effect goes to another row.
    Reorder {
        column: Column,
        from: usize,
        to: usize,
    },
}

/// The rows about which a column is tilted.
const PIVOTS: usize = 4;

impl Edit {
    /// With `even`, only those that keep even steps even. `stride` is a long step.
    pub fn all(rules: &Constraints, draft: &Draft, even: bool, stride: i32) -> Vec<Self> {
        let mut edits = Vec::new();
        for column in rules.free_columns() {
            for row in 0..draft.column(column).len() {
                if !even && row > 0 {
                    edits.push(Self::Straighten { column, row });
                }
                for by in [-1, 1, -stride, stride] {
                    let is_short = by.abs() == 1;
                    if !even {
                        edits.push(Self::Nudge { column, row, by });
                    }
                    if row == 0 || !even && is_short {
                        edits.push(Self::Slide { column, row, by });
                    }
                    if row < PIVOTS && is_short {
                        edits.push(Self::Tilt { column, row, by });
                    }
                }
            }
            // The winner keeps every effect, so that each condition can still be named.
            let resize = |grows| Self::Resize { column, grows };
            edits.push(resize(true));
            if column == Column::Loser {
                edits.push(resize(false));
            } else if rules.goals.reorder {
                let rows = rules.most_rows(column);
                for from in 0..rows {
                    let places = (0..rows).filter(|&to| to != from && to + 1 != from);
                    edits.extend(places.map(|to| Self::Reorder { column, from, to }));
                }
            }
        }
        edits
    }

    /// The edited draft, if it keeps the rules. With `even`, nothing makes way.
    pub fn apply(self, rules: &Constraints, draft: &Draft, even: bool) -> Option<Draft> {
        let mut draft = draft.clone();
        let (column, row) = match self {
            Self::Nudge { column, row, by } => {
                *draft.column_mut(column).get_mut(row)? += by;
                (column, row)
            }
            Self::Slide { column, row, by } => {
                let above = draft.column_mut(column).get_mut(row..)?;
                above.iter_mut().for_each(|own| *own += by);
                (column, row)
            }
            Self::Tilt { column, row, by } => {
                for (at, own) in (0..).zip(draft.column_mut(column)) {
                    *own += by * (at - row as i32);
                }
                (column, row)
            }
            Self::Straighten { column, row } => {
                let own = draft.column_mut(column);
                let step = own.get(row)? - own[row - 1];
                for above in row + 1..own.len() {
                    own[above] = own[above - 1] + step;
                }
                (column, row)
            }
            Self::Resize { column, grows } => {
                let own = draft.column_mut(column);
                match own[..] {
                    [.., below, top] if grows => own.push(2 * top - below),
                    [top] if grows => own.push(top + top.max(rules.goals.min_gap)),
                    _ => drop(own.pop()),
                }
                (column, 0)
            }
            Self::Reorder { column, from, to } => {
                let effect = draft.order_mut(column).remove(from);
                draft.order_mut(column).insert(to, effect);
                (column, 0)
            }
        };
        if !even && row < draft.column(column).len() {
            rules.make_way(&mut draft, column, row);
        }
        let heights = [Column::Winner, Column::Loser].map(|own| draft.column(own).len());
        let is_whole = heights[0].max(heights[1]) == rules.most_rows(Column::Winner);
        rules.complete(draft).filter(|_| is_whole)
    }
}

/// A column in even steps.
pub fn progression(start: i32, step: i32, rows: usize) -> Vec<i32> {
    (0..rows as i32).map(|rise| start + step * rise).collect()
}

/// Every draft that a score up to `reach` can tell from another, unless there are more than `most`.
pub fn every_draft(rules: &Constraints, reach: i32, most: usize) -> Option<Vec<Draft>> {
    let mut drafts = vec![Draft::of(rules.original)];
    for column in rules.free_columns() {
        let (rows, gap) = (rules.most_rows(column), rules.goals.min_gap);
        let (mut columns, mut growing) = (Vec::new(), vec![Vec::new()]);
        for row in 1..=rows {
            let mut longer = Vec::new();
            for below in &growing {
                let least = below.last().map_or(rules.floor(column), |top| top + gap);
                let locked = rules.lock(column, row);
                // Past the reach, one threshold is as good as another.
                for next in locked.unwrap_or(least)..=locked.unwrap_or(least.max(reach + 1)) {
                    longer.push([below, &[next][..]].concat());
                }
                if longer.len() > most {
                    return None;
                }
            }
            if column == Column::Loser || row == rows {
                columns.extend_from_slice(&longer);
            }
            growing = longer;
        }
        drafts = vary(drafts, &columns, most, |draft, own| {
            draft.column_mut(column).clone_from(own)
        })?;

        for placed in (1..rows).filter(|_| rules.goals.reorder && column != Column::Loser) {
            let places: Vec<usize> = (0..=placed).collect();
            drafts = vary(drafts, &places, most, |draft, &at| {
                draft.order_mut(column).swap(at, placed)
            })?;
        }
    }
    let allowed = drafts.into_iter().filter_map(|draft| rules.complete(draft));
    Some(allowed.collect())
}

/// Each draft with each choice, unless that makes more than `most`.
pub fn vary<T>(
    drafts: Vec<Draft>,
    choices: &[T],
    most: usize,
    make: impl Fn(&mut Draft, &T),
) -> Option<Vec<Draft>> {
    if drafts.len().saturating_mul(choices.len()) > most {
        return None;
    }
    let mut varied = Vec::new();
    for draft in drafts {
        for choice in choices {
            varied.push(draft.clone());
            make(varied.last_mut()?, choice);
        }
    }
    Some(varied)
}
