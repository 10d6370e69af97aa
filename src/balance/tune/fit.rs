//! The thresholds that fit a target best and move least, by dynamic programming: a row's chance
//! depends only on its own threshold and the next.

use super::draft::{Constraints, Draft};
use super::rounds::Rounds;
use super::wanted::{Fit, NEVER, Target};
use crate::error::{Error, Result};
use crate::table::{Column, MOST_THRESHOLD};

/// Scores are tried one by one up to so many, and further apart beyond that.
const MOST_SCORES: usize = 400;
/// Misses are whole numbers of this many to 1, so that equal ones are equal and movement decides.
const UNIT: f64 = 1e12;

/// Each field outranks the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    impossible: u32,
    missed: u64,
    moved: u32,
}

/// A target, and the scores of the side that reads its column.
pub struct Fitting<'a> {
    target: &'a Target,
    /// The commonest, where matchups differ.
    shift: i32,
    tail: Vec<f64>,
    /// Whether no thresholds can fit better than those that are found.
    is_exact: bool,
}

impl<'a> Fitting<'a> {
    pub fn new(target: &'a Target, rounds: &Rounds) -> Self {
        let tails = || rounds.tails_of(target.column);
        let scores = tails().map(|(_, tail)| tail.len()).max().unwrap_or(0);
        let commonest = tails().max_by(|a, b| a.1[0].total_cmp(&b.1[0]));
        Self {
            target,
            shift: commonest.map_or(0, |(shift, _)| shift),
            tail: (0..scores as i32)
                .map(|score| rounds.scored(target.column, score))
                .collect(),
            is_exact: tails().count() == 1 && scores <= MOST_SCORES,
        }
    }

    /// Whether a fit is proven to be the best that its column can have.
    pub fn is_best(&self, constraints: &Constraints, rounds: &Rounds, fit: Fit) -> bool {
        let column = self.target.column;
        let alone = nearest(constraints, std::slice::from_ref(self));
        let least = alone.map(|draft| self.target.fit(&rounds.rows(column, &draft[column])));
        fit.miss < 1e-9
            || self.is_exact
                && least.is_ok_and(|least| {
                    fit.impossible <= least.impossible && fit.miss <= least.miss + 1e-9
                })
    }

    /// The cost of the scores from a row's threshold up to that of the next.
    fn add(&self, cost: &mut Cost, row: usize, from: i32, to: i32) {
        let (shares, shifted) = (&self.target.shares, row as i32 + self.shift);
        let Some(&share) = usize::try_from(shifted)
            .ok()
            .and_then(|row| shares.get(row))
        else {
            return;
        };
        let tail = |score: i32| *self.tail.get(score as usize).unwrap_or(&0.0);
        let reached = if shifted == 0 { 1.0 } else { tail(from) };
        let passed = if shifted as usize + 1 == shares.len() {
            0.0
        } else {
            tail(to)
        };
        cost.impossible += u32::from(share > NEVER && reached - passed < NEVER);
        // Each term is rounded alone, so that the same chances always add up to the same miss.
        let whole = |chance: f64| (chance * UNIT).round() as i64;
        cost.missed += (whole(reached) - whole(passed)).abs_diff(whole(share));
    }
}

/// The draft that keeps the constraints, fits the targets one column after another, and moves least.
pub fn nearest(constraints: &Constraints, fittings: &[Fitting]) -> Result<Draft> {
    let (mut draft, goals) = (constraints.original.clone(), &constraints.goals);
    let fitting = |column| fittings.iter().find(|own| own.target.column == column);
    let mut columns = constraints.free_columns().to_vec();
    columns.sort_by_key(|&column| fitting(column).is_none());

    for (solved, &column) in columns.iter().enumerate() {
        let mut bounds = Vec::new();
        for row in 1..=draft[column].len() {
            let locked = constraints.lock(column, row);
            let mut least = locked.unwrap_or(constraints.floor(column));
            let mut most = locked.unwrap_or(MOST_THRESHOLD);
            for &other in constraints.columns.iter().filter(|&&other| other != column) {
                let settled = draft[other].get(row - 1).copied().filter(|_| solved > 0);
                let Some(theirs) = settled.or(constraints.lock(other, row)) else {
                    continue;
                };
                if goals.one_column || !goals.free_loser && other < column {
                    least = least.max(theirs);
                }
                if goals.one_column || !goals.free_loser && other > column {
                    most = most.min(theirs);
                }
            }
            bounds.push((least, most));
        }
        let fitting = fitting(column).or(fittings.first().filter(|_| goals.one_column));
        let found = solve(&draft[column], &bounds, goals.min_gap, fitting);
        draft[column] = found.ok_or_else(|| no_room(constraints, column))?;
    }
    constraints
        .complete(draft)
        .ok_or_else(|| no_room(constraints, columns[0]))
}

fn no_room(constraints: &Constraints, column: Column) -> Error {
    let (whose, goals) = (column.adjective(), &constraints.goals);
    let mut problem = format!(
        "no {whose} column fits the locked scores and the least step of {}: let more scores move, \
         or lower the least step (--min-gap)",
        goals.min_gap
    );
    if goals.one_column {
        problem += ". With one column for both sides, lock only one side's, as in winner=1";
    } else if !goals.free_loser && column != Column::Ranged {
        problem += ". It may also help to let the loser's column be easier (--free-loser)";
    }
    Error::setting("lock", problem)
}

/// One choice of a row's threshold, with the best way to it from row 1.
struct Choice {
    threshold: i32,
    cost: Cost,
    below: usize,
}

fn solve(
    was: &[i32],
    bounds: &[(i32, i32)],
    gap: i32,
    fitting: Option<&Fitting>,
) -> Option<Vec<i32>> {
    let scores = fitting.map_or(0, |own| own.tail.len());
    let add = |mut cost: Cost, row, from, to| {
        fitting.inspect(|own| own.add(&mut cost, row, from, to));
        cost
    };
    let mut rows = vec![vec![Choice {
        threshold: 0,
        cost: Cost::default(),
        below: 0,
    }]];
    for (row, &(least, most)) in bounds.iter().enumerate() {
        // Above every score only movement matters, which is least at an old threshold or a bound,
        // or a whole number of gaps from one.
        let mut thresholds = Vec::from_iter((0..scores as i32).step_by(scores / MOST_SCORES + 1));
        for (other, (&old, &(low, high))) in was.iter().zip(bounds).enumerate() {
            let rise = (row as i32 - other as i32) * gap;
            thresholds.extend([old, low, high, scores as i32].map(|mark| mark + rise));
        }
        thresholds.retain(|own| (least..=most).contains(own));
        thresholds.sort_unstable();
        thresholds.dedup();

        let choose = |threshold: i32| {
            let lower = rows[row].iter().enumerate();
            let lower = lower.filter(|(_, own)| row == 0 || own.threshold + gap <= threshold);
            let ways = lower.map(|(at, own)| (add(own.cost, row, own.threshold, threshold), at));
            let (mut cost, below) = ways.min()?;
            cost.moved += threshold.abs_diff(was[row]);
            Some(Choice {
                threshold,
                cost,
                below,
            })
        };
        let choices = thresholds.into_iter().filter_map(choose).collect();
        rows.push(choices);
    }

    let tops = rows[was.len()].iter().enumerate();
    let (_, mut at) = tops
        .map(|(at, own)| (add(own.cost, was.len(), own.threshold, i32::MAX), at))
        .min()?;
    let mut thresholds = Vec::new();
    for choices in rows[1..].iter().rev() {
        thresholds.insert(0, choices[at].threshold);
        at = choices[at].below;
    }
    Some(thresholds)
}
