//! The best thresholds that rise in even steps.

use std::ops::Range;

use super::cost::{Aim, Cost};
use super::problem::{Point, Problem};
use crate::error::Result;

/// The most progressions to try for one lane.
const MOST_TRIED: i32 = 3000;

/// A lane's thresholds, what they cost by themselves, and their part of each shared aim.
struct Candidate {
    thresholds: Vec<i32>,
    cost: Cost,
    parts: Vec<i64>,
}

/// Evens out each half of the table that has a goal. A locked row keeps its threshold. It is false
/// if the locks leave no way to.
pub fn even_out(problem: &Problem, point: &mut Point) -> Result<bool> {
    let (mut half, mut is_even) = (0..0, true);
    for stages in problem.stages.chunk_by(|_, next| next.row > 1) {
        half = half.end..half.end + stages.len();
        if problem.terms().any(|term| half.contains(&term.stage)) {
            is_even &= even_half(problem, &half, point)?;
        }
    }
    Ok(is_even)
}

fn even_half(problem: &Problem, half: &Range<usize>, point: &mut Point) -> Result<bool> {
    let touches = |aim: &Aim, lane| {
        let mut terms = aim.terms.iter();
        terms.any(|term| term.lane == lane && half.contains(&term.stage))
    };
    let mut separate = problem.clone();
    let is_shared = |aim: &mut Aim| touches(aim, 0) && touches(aim, 1);
    let shared: Vec<Aim> = separate.aims.extract_if(.., is_shared).collect();
    let parts = |point: &Point| -> Vec<i64> {
        let value = |aim: &Aim| aim.value(|term| point[term.stage][term.lane]);
        shared.iter().map(value).collect()
    };

    // What the other lane costs is the same in each, so it does not sway the choice.
    let candidates = |lane: usize| -> Result<Vec<Candidate>> {
        let (mut trial, mut candidates) = (point.clone(), Vec::new());
        for thresholds in progressions(problem, half, lane) {
            problem.task.check()?;
            for (stage, &to) in half.clone().zip(&thresholds) {
                trial[stage][lane] = to;
            }
            let (cost, parts) = (separate.cost(&trial), parts(&trial));
            candidates.push(Candidate {
                thresholds,
                cost,
                parts,
            });
        }
        candidates.sort_by_key(|candidate| candidate.cost);
        Ok(candidates)
    };
    let (firsts, seconds) = (candidates(0)?, candidates(1)?);

    let (before, mut least) = (parts(point), Cost::NEVER);
    for first in &firsts {
        problem.task.check()?;
        for second in &seconds {
            let mut cost = first.cost + second.cost;
            if cost >= least {
                break;
            }
            let pair = |at| [first, second].map(|lane| lane.thresholds[at - half.start]);
            if !half.clone().all(|at| problem.in_order(at, pair(at))) {
                continue;
            }
            for (at, aim) in shared.iter().enumerate() {
                let value = first.parts[at] + second.parts[at] - before[at];
                cost = cost + aim.cost_between(value, value);
            }
            if cost < least {
                least = cost;
                half.clone().for_each(|at| point[at] = pair(at));
            }
        }
    }
    Ok(least.is_allowed())
}

/// Each way in which a lane can rise evenly. Those that run through its locked rows are preferred.
fn progressions(problem: &Problem, half: &Range<usize>, lane: usize) -> Vec<Vec<i32>> {
    let stages = &problem.stages[half.clone()];
    if stages.iter().all(|s| s.least[lane] == s.most[lane]) {
        return vec![stages.iter().map(|stage| stage.least[lane]).collect()];
    }
    let (first, last) = (&stages[0], &stages[stages.len() - 1]);
    let (reach, rises) = (problem.out_of_reach(), (stages.len() as i32 - 1).max(1));
    let old_rise = last.was().max().unwrap_or(0) - first.was().min().unwrap_or(0);
    let longest = (2 * reach / rises)
        .max(old_rise / rises + 1)
        .max(problem.gap);
    let ways = i64::from(reach + 1) * i64::from(longest - problem.gap + 1);
    let stride = (ways / i64::from(MOST_TRIED) + 1).isqrt() as usize;

    let (mut true_to_locks, mut others) = (Vec::new(), Vec::new());
    let starts = (0..=reach).step_by(stride).chain(first.was());
    for start in starts.chain([first.least[lane]]) {
        'steps: for step in (problem.gap..=longest).step_by(stride) {
            let (mut thresholds, mut is_true) = (Vec::new(), true);
            for (rise, stage) in (0..).zip(stages) {
                let even = start + step * rise;
                let kept = even.clamp(stage.least[lane], stage.most[lane]);
                if kept != even && stage.least[lane] < stage.most[lane] {
                    continue 'steps;
                }
                is_true &= kept == even || !stage.uses[lane];
                thresholds.push(kept);
            }
            match is_true {
                true => true_to_locks.push(thresholds),
                false => others.push(thresholds),
            }
        }
    }
    if true_to_locks.is_empty() {
        others
    } else {
        true_to_locks
    }
}
