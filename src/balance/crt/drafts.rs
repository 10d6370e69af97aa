//! The ways to rewrite one column that are worth trying.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::goals::ColumnGoal;
use super::subject::CrtSubject;
use crate::engine::Task;
use crate::error::Result;

/// Chances are kept as whole numbers of this, so that equal ones compare equal. It is a multiple of
/// the number of ways in which the usual dice can fall.
const UNIT: f64 = 7_776_000_000.0;
/// Drafts that are kept for being the fewest changes, beside those that alone reach some odds.
const CHEAPEST: usize = 150;
/// How many drafts may be tried in all the rows of a column.
const MOST_TRIED: usize = 600_000;

/// A column, or its first rows.
#[derive(Clone, Default)]
pub struct Draft {
    pub cells: Vec<usize>,
    pub changes: u32,
    /// How many ranks the changed cells have moved, each weighed by its chance in a thousand.
    pub distance: u32,
    /// The figures with the column's own forces, then with the next column's, then its goals'.
    sums: Vec<i64>,
}

impl Draft {
    pub fn values(&self) -> Vec<f64> {
        self.sums.iter().map(|&sum| sum as f64 / UNIT).collect()
    }
}

/// Which way a column's results run as the roll rises, if they run one way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Rising,
    Falling,
    Mixed,
}

impl Order {
    pub fn allows(self, first: u32, second: u32) -> bool {
        match self {
            Self::Rising => first <= second,
            Self::Falling => first >= second,
            Self::Mixed => true,
        }
    }

    /// That of each column. One with a single result follows the others.
    pub fn of_each(cells: &[Vec<usize>], ranks: &[u32]) -> Vec<Self> {
        let runs = |order: Self, codes: &Vec<usize>| {
            codes
                .array_windows()
                .all(|&[a, b]| order.allows(ranks[a], ranks[b]))
        };
        let mut orders = [Self::Rising, Self::Falling, Self::Mixed];
        let columns_in = |order| cells.iter().filter(|codes| runs(order, codes)).count();
        if columns_in(Self::Falling) > columns_in(Self::Rising) {
            orders.swap(0, 1);
        }
        let of = |codes| orders.into_iter().find(|&order| runs(order, codes));
        cells.iter().flat_map(of).collect()
    }
}

pub struct Drafter<'a> {
    pub subject: &'a CrtSubject,
    /// For each code, how good it is for the attacker.
    pub ranks: &'a [u32],
    pub column: usize,
    pub order: Order,
    pub goals: Vec<&'a ColumnGoal>,
}

impl Drafter<'_> {
    /// Those that come nearest to the column's goals, built a row at a time.
    pub fn drafts(&self, task: Task) -> Result<Vec<Draft>> {
        let (subject, ranks) = (self.subject, self.ranks);
        let present = &subject.table.columns[self.column].cells;
        let worths = Vec::from_iter((0..ranks.len()).map(|code| self.worth(code)));
        let most = (MOST_TRIED / (present.len() * ranks.len())).max(ranks.len());
        let mut drafts = vec![Draft {
            sums: vec![0; worths[0].len()],
            ..Draft::default()
        }];
        for (&was, &chance) in present.iter().zip(&subject.row_chances) {
            task.check()?;
            let mut longer = Vec::new();
            for (code, worth) in worths.iter().enumerate() {
                let added =
                    Vec::from_iter(worth.iter().map(|own| (own * chance * UNIT).round() as i64));
                let distance =
                    (f64::from(ranks[code].abs_diff(ranks[was])) * chance * 1000.0) as u32;
                let may_follow = |draft: &&Draft| {
                    draft
                        .cells
                        .last()
                        .is_none_or(|&last| self.order.allows(ranks[last], ranks[code]))
                };
                longer.extend(drafts.iter().filter(may_follow).map(|draft| {
                    Draft {
                        cells: [&draft.cells[..], &[code]].concat(),
                        changes: draft.changes + u32::from(code != was),
                        distance: draft.distance + distance,
                        sums: draft
                            .sums
                            .iter()
                            .zip(&added)
                            .map(|(sum, more)| sum + more)
                            .collect(),
                    }
                }));
            }
            drafts = self.thinned(longer, most);
        }

        let miss = |draft: &Draft| -> f64 {
            let values = draft.values().split_off(2 * subject.figures.len());
            self.goals
                .iter()
                .zip(values)
                .map(|(goal, value)| goal.band.broken_by(value))
                .sum()
        };
        let least = drafts.iter().map(miss).fold(f64::INFINITY, f64::min);
        drafts.retain(|draft| miss(draft) <= least + 1e-9);
        Ok(drafts)
    }

    /// What a code adds to [`Draft::sums`], for each unit of its chance.
    fn worth(&self, code: usize) -> Vec<f64> {
        let (subject, column) = (self.subject, self.column);
        let next = (column + 1).min(subject.strengths.len() - 1);
        let wanted = Vec::from_iter(self.goals.iter().map(|goal| goal.figure.clone()));
        let mut worth = subject.worth(code, column, &subject.figures);
        worth.extend(subject.worth(code, next, &subject.figures));
        worth.extend(subject.worth(code, column, &wanted));
        worth
    }

    /// Of drafts that play alike and can go on alike, only the one with the fewest changes is kept.
    /// Past the cheapest few, so is only one of those that agree in the chief figure and the goals.
    fn thinned(&self, mut drafts: Vec<Draft>, most: usize) -> Vec<Draft> {
        drafts.sort_by_key(|draft| (draft.changes, draft.distance));
        let (mut alike, mut similar) = (FxHashSet::default(), FxHashSet::default());
        drafts.retain(|Draft { cells, sums, .. }| {
            let last = cells.last().filter(|_| self.order != Order::Mixed);
            let last = last.map(|&code| self.ranks[code]);
            let goals = &sums[2 * self.subject.figures.len()..];
            let is_unlike = similar.insert(FxBuildHasher.hash_one((last, sums[0], goals)));
            let has_room = is_unlike || alike.len() < CHEAPEST;
            has_room && alike.insert(FxBuildHasher.hash_one((last, sums)))
        });
        drafts.truncate(most);
        drafts
    }
}
