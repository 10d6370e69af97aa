//! The best thresholds that rise in even steps.

use std::ops::Range;

use super::problem::{Aim, Cost, NEVER, Point, Problem};

/// The most columns to try for one lane.
const MOST_TRIED: i32 = 3000;

/// A lane's thresholds, what they cost by themselves, and their part of each shared aim.
struct Column {
    thresholds: Vec<i32>,
    cost: Cost,
    parts: Vec<i64>,
}

/// Evens out each half of the table that has a goal. A locked row keeps its threshold. It is false
/// if the locks leave no way to.
pub fn even_out(problem: &Problem, point: &mut Point) -> bool {
    let starts = (0..point.len())
        .filter(|&at| problem.stages[at].row == 1)
        .chain([point.len()]);
    let starts: Vec<usize> = starts.collect();
    let has_goal = |half: &Range<usize>| {
        problem
            .aims
            .iter()
            .flat_map(|aim| &aim.terms)
            .any(|t| half.contains(&t.stage))
    };
    let halves = starts
        .windows(2)
        .map(|pair| pair[0]..pair[1])
        .filter(has_goal);
    halves
        .filter(|half| !even_half(problem, half.clone(), point))
        .count()
        == 0
}

fn even_half(problem: &Problem, half: Range<usize>, point: &mut Point) -> bool {
    let touches = |aim: &Aim, lane| {
        aim.terms
            .iter()
            .any(|t| t.lane == lane && half.contains(&t.stage))
    };
    let shared: Vec<&Aim> = problem
        .aims
        .iter()
        .filter(|aim| touches(aim, 0) && touches(aim, 1))
        .collect();
    let [firsts, seconds] = [0, 1].map(|lane| {
        let own: Vec<&Aim> = problem
            .aims
            .iter()
            .filter(|aim| touches(aim, lane) && !touches(aim, 1 - lane))
            .collect();
        let mut trial = point.clone();
        let columns = progressions(problem, half.clone(), lane)
            .into_iter()
            .map(|thresholds| {
                half.clone()
                    .zip(&thresholds)
                    .for_each(|(stage, &to)| trial[stage][lane] = to);
                // The other lane's movement is the same in each, so it does not sway the choice.
                let moved = half
                    .clone()
                    .map(|stage| problem.movement(stage, trial[stage]));
                let cost = own
                    .iter()
                    .map(|aim| aim.cost(aim.value(&trial)))
                    .chain(moved)
                    .sum();
                Column {
                    thresholds,
                    cost,
                    parts: shared.iter().map(|aim| aim.value(&trial)).collect(),
                }
            });
        let mut columns: Vec<Column> = columns.collect();
        columns.sort_by_key(|column| column.cost);
        columns
    });
    let before: Vec<i64> = shared.iter().map(|aim| aim.value(point)).collect();
    let mut best = (NEVER, None);
    for first in &firsts {
        for second in &seconds {
            if first.cost + second.cost >= best.0 {
                break;
            }
            let pairs = || {
                first
                    .thresholds
                    .iter()
                    .zip(&second.thresholds)
                    .map(|(&a, &b)| [a, b])
            };
            if pairs().all(|pair| problem.in_order(half.start, pair)) {
                let costs = shared
                    .iter()
                    .enumerate()
                    .map(|(at, aim)| aim.cost(first.parts[at] + second.parts[at] - before[at]));
                let cost = first.cost + second.cost + costs.sum::<Cost>();
                if cost < best.0 {
                    best = (cost, Some(pairs().collect::<Point>()));
                }
            }
        }
    }
    best.1
        .map(|pairs| point[half].copy_from_slice(&pairs))
        .is_some()
}

/// Each way in which a lane can rise evenly. Those that run through its locked rows are preferred.
fn progressions(problem: &Problem, half: Range<usize>, lane: usize) -> Vec<Vec<i32>> {
    let stages = &problem.stages[half];
    let rises = (stages.len() as i32 - 1).max(1);
    if stages
        .iter()
        .all(|stage| stage.least[lane] == stage.most[lane])
    {
        return vec![stages.iter().map(|stage| stage.least[lane]).collect()];
    }
    let (first, last) = (&stages[0], &stages[stages.len() - 1]);
    let reach = problem.out_of_reach();
    let old_step = (last.was[1].max(last.was[0]) - first.was[0].min(first.was[1])) / rises + 1;
    let steps = problem.gap..=(2 * reach / rises).max(old_step).max(problem.gap);
    let stride = ((reach + 1) * (steps.end() - steps.start() + 1) / MOST_TRIED + 1)
        .isqrt()
        .max(1) as usize;
    let starts = (0..=reach)
        .step_by(stride)
        .chain(first.was)
        .chain([first.least[lane]]);
    let ways =
        starts.flat_map(|start| steps.clone().step_by(stride).map(move |step| (start, step)));
    let columns = ways.filter_map(|(start, step)| {
        let even = (0..).map(|rise| start + step * rise);
        let kept = stages.iter().zip(even.clone()).map(|(stage, even)| {
            let (least, most) = (stage.least[lane], stage.most[lane]);
            if least == most {
                Some(least)
            } else {
                Some(even).filter(|even| (least..=most).contains(even))
            }
        });
        let kept: Vec<i32> = kept.collect::<Option<_>>()?;
        Some((kept.iter().copied().eq(even.take(kept.len())), kept))
    });
    let (true_to_locks, others): (Vec<_>, Vec<_>) = columns.partition(|column| column.0);
    let columns = if true_to_locks.is_empty() {
        others
    } else {
        true_to_locks
    };
    columns.into_iter().map(|column| column.1).collect()
}
