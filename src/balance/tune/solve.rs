//! The best fit, and the smallest change that is nearly as good.

use super::chain::{Chain, Choices};
use super::problem::{Point, Problem, of_goals};

/// Steps of search for an answer that is shown, and for one that only guides another.
pub const THOROUGH: u64 = 20_000_000;
pub const QUICK: u64 = 500_000;
/// The most steps for solving both columns at once.
const TOGETHER: usize = 400_000_000;

/// The point of least cost, and whether it is proven that none meets the goals better.
pub fn best(problem: &Problem, effort: u64) -> (Point, bool) {
    let choices = choices(problem);
    let steps = choices
        .iter()
        .map(|[a, b]| a.len() * b.len() * (a.len() + b.len()));
    if steps.sum::<usize>() <= TOGETHER {
        return together(problem, effort);
    }
    // Each column by itself, with the other as far out of its way as can be.
    let with = |lane: usize, point: &Point| {
        let mut pinned = problem.clone();
        let paired = pinned
            .stages
            .iter_mut()
            .zip(point)
            .filter(|(stage, _)| stage.lanes == 2);
        paired.for_each(|(stage, pair)| stage.pin(lane, pair[lane]));
        together(
            &pinned.tightened().unwrap_or_else(|_| problem.clone()),
            effort,
        )
    };
    let apart: Point = problem
        .stages
        .iter()
        .map(|stage| [stage.least[0], stage.most[1]])
        .collect();
    let alone = [with(1, &apart), with(0, &apart)];
    let [first, second] = [0, 1].map(|lane| with(lane, &alone[lane].0).0);
    let mut point = if problem.cost(&first) <= problem.cost(&second) {
        first
    } else {
        second
    };
    polish(problem, &choices, &mut point);
    let ideal: Point = alone[0]
        .0
        .iter()
        .zip(&alone[1].0)
        .map(|(a, b)| [a[0], b[1]])
        .collect();
    let separate = problem
        .aims
        .iter()
        .all(|aim| aim.terms.iter().all(|t| t.lane == aim.terms[0].lane));
    let as_good = of_goals(problem.cost(&point)) <= of_goals(problem.cost(&ideal));
    (point, separate && alone[0].1 && alone[1].1 && as_good)
}

fn together(problem: &Problem, effort: u64) -> (Point, bool) {
    let choices = choices(problem);
    Chain::new(problem, &choices).search(effort, |point| polish(problem, &choices, point))
}

/// Every threshold that a score can tell from the next. Above those only movement matters, which
/// is least at an old threshold or a whole number of gaps from one.
fn choices(problem: &Problem) -> Choices {
    let (gap, reach) = (problem.gap, problem.out_of_reach());
    let choices = problem.stages.iter().map(|stage| {
        let kin = problem
            .stages
            .iter()
            .filter(|other| other.columns == stage.columns);
        let old = kin.flat_map(|other| {
            let marks = [other.was, other.least].into_iter().flatten();
            marks.map(move |mark| mark + (stage.row as i32 - other.row as i32) * gap)
        });
        let dense = 0..=reach + (stage.row as i32 - 1) * gap;
        let mut all: Vec<i32> = dense.chain(old).collect();
        all.sort_unstable();
        [0, 1].map(|lane| {
            let (least, most) = (stage.least[lane], stage.most[lane]);
            let mut own: Vec<i32> = all
                .iter()
                .map(|choice| *choice.clamp(&least, &most))
                .collect();
            own.dedup();
            own
        })
    });
    choices.collect()
}

/// Moves one threshold anywhere, or two a little, for as long as that helps.
fn polish(problem: &Problem, choices: &Choices, point: &mut Point) {
    let thresholds: Vec<(usize, usize)> = problem.thresholds().collect();
    let size = problem
        .aims
        .iter()
        .map(|aim| aim.terms.len())
        .sum::<usize>()
        + 3 * point.len();
    let (mut tries, mut cost) = (THOROUGH as usize / size, problem.cost(point));
    let mut trial = point.clone();
    loop {
        let (before, start) = (cost, point.clone());
        let singles = thresholds
            .iter()
            .flat_map(|&(s, l)| choices[s][l].iter().map(move |&to| [(s, l, to); 2]));
        let near = |&(s, l): &(usize, usize)| [-2, -1, 1, 2].map(|by| (s, l, start[s][l] + by));
        let pairs = thresholds.iter().enumerate().flat_map(|(at, first)| {
            let seconds = thresholds[..at].iter().flat_map(near);
            seconds.flat_map(move |second| near(first).map(|first| [first, second]))
        });
        for moves in singles.chain(pairs).take(tries) {
            tries -= 1;
            trial.clone_from(&start);
            moves
                .into_iter()
                .for_each(|(stage, lane, to)| problem.shove(&mut trial, stage, lane, to));
            let tried = problem.cost(&trial);
            if tried < cost {
                cost = tried;
                point.clone_from(&trial);
            }
        }
        if cost == before {
            return;
        }
    }
}

/// The least movement found at which `will_do` still holds, as it does at `best_fit`.
pub fn smallest_change(
    problem: &Problem,
    best_fit: &Point,
    will_do: impl Fn(&Point) -> bool,
) -> Point {
    let moved = |point: &Point| {
        (0..)
            .zip(point)
            .map(|(at, &pair)| problem.movement(at, pair))
            .sum::<u128>()
    };
    let mut point = best_fit.clone();
    // The dearer movement is, the less of it the best answer has: bisect on its price.
    let (mut cheap, mut dear) = (16_u32, 42);
    while cheap + 1 < dear {
        let power = cheap.midpoint(dear);
        let (tried, _) = best(
            &Problem {
                price: 1 << power,
                ..problem.clone()
            },
            QUICK,
        );
        if will_do(&tried) {
            cheap = power;
            point = std::cmp::min_by_key(point, tried, moved);
        } else {
            dear = power;
        }
    }
    loop {
        let steps = problem
            .thresholds()
            .flat_map(|threshold| [(threshold, -1), (threshold, 1)]);
        let nearer = steps.map(|((stage, lane), by)| {
            let mut trial = point.clone();
            problem.shove(&mut trial, stage, lane, point[stage][lane] + by);
            trial
        });
        let nearer = nearer.filter(|trial| moved(trial) < moved(&point) && will_do(trial));
        match nearer.min_by_key(|trial| problem.cost(trial)) {
            Some(trial) => point = trial,
            None => return point,
        }
    }
}
