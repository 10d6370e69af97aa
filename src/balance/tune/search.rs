//! The best fit, and the smallest change that is nearly as good.

use super::branch::{self, Solution};
use super::cost::Aim;
use super::dynamic::{Choices, CostToGo};
use super::problem::{Move, Point, Problem};
use crate::error::Result;

/// Steps of search for an answer that is shown, and for one that only guides another.
pub const THOROUGH: u64 = 20_000_000;
pub const QUICK: u64 = 500_000;
/// The most steps for solving both columns at once.
const TOGETHER: u64 = 400_000_000;

/// The point of least cost.
pub fn best(problem: &Problem, effort: u64) -> Result<Solution> {
    let choices = choices(problem);
    let sizes = choices
        .iter()
        .map(|[a, b]| (a.len() as u64, b.len() as u64));
    if sizes.map(|(a, b)| a * b * (a + b)).sum::<u64>() <= TOGETHER {
        return together(problem, effort);
    }

    // Each column by itself, with the other as far out of its way as can be.
    let holding = |lane, point: &Point| {
        let pinned = problem.pinned(lane, point);
        together(pinned.as_ref().unwrap_or(problem), effort)
    };
    let stages = problem.stages.iter();
    let apart: Point = stages.map(|s| [s.least[0], s.most[1]]).collect();
    let (first, second) = (holding(1, &apart)?, holding(0, &apart)?);
    let (a, b) = (holding(0, &first.point)?, holding(1, &second.point)?);
    let mut point = std::cmp::min_by_key(a.point, b.point, |point| problem.cost(point));
    polish(problem, &choices, &mut point)?;

    let ideal = first.point.iter().zip(&second.point);
    let ideal: Point = ideal.map(|(a, b)| [a[0], b[1]]).collect();
    let one_lane = |aim: &Aim| aim.terms.iter().all(|t| t.lane == aim.terms[0].lane);
    let proven = problem.aims.iter().all(one_lane)
        && (first.proven && second.proven)
        && problem.cost(&point).of_goals() <= problem.cost(&ideal);
    Ok(Solution {
        point,
        proven,
        least: false,
    })
}

fn together(problem: &Problem, effort: u64) -> Result<Solution> {
    let choices = choices(problem);
    let costs = CostToGo::new(problem, &choices)?;
    branch::search(&costs, effort, |point| polish(problem, &choices, point))
}

/// Every threshold that a score can tell from the next. Above those only movement matters, which
/// is least at an old threshold or a whole number of gaps from one.
fn choices(problem: &Problem) -> Choices {
    let (gap, reach) = (problem.gap, problem.out_of_reach());
    let mut choices = Choices::new();
    for half in problem.stages.chunk_by(|_, next| next.row > 1) {
        for stage in half {
            let mut all: Vec<i32> = (0..=reach + (stage.row as i32 - 1) * gap).collect();
            for other in half {
                let rise = (stage.row as i32 - other.row as i32) * gap;
                all.extend(other.was().chain(other.least).map(|mark| mark + rise));
            }
            all.sort_unstable();
            choices.push([0, 1].map(|lane| {
                let (least, most) = (stage.least[lane], stage.most[lane]);
                let mut own: Vec<i32> = all.iter().map(|&it| it.clamp(least, most)).collect();
                own.dedup();
                own
            }));
        }
    }
    choices
}

/// Moves one threshold anywhere, or two a little, for as long as that helps.
fn polish(problem: &Problem, choices: &Choices, point: &mut Point) -> Result<()> {
    let mut tries = THOROUGH as usize / (problem.terms().count() + 3 * point.len());
    let (mut cost, mut trial) = (problem.cost(point), point.clone());
    loop {
        let (before, start) = (cost, point.clone());
        let mut attempt = |moves: &[Move]| {
            if tries == 0 {
                return;
            }
            tries -= 1;
            trial.clone_from(&start);
            moves.iter().for_each(|&it| problem.shove(&mut trial, it));
            if problem.cost(&trial) < cost {
                (cost, *point) = (problem.cost(&trial), trial.clone());
            }
        };
        for stay in problem.moves(&start, &[0]) {
            problem.task.check()?;
            for &to in &choices[stay.stage][stay.lane] {
                attempt(&[Move { to, ..stay }]);
            }
        }
        let near = problem.moves(&start, &[-2, -1, 1, 2]);
        for (at, &first) in near.iter().enumerate() {
            problem.task.check()?;
            near[..at].iter().for_each(|&next| attempt(&[first, next]));
        }
        if cost == before {
            return Ok(());
        }
    }
}

/// The least movement found at which `will_do` still holds, as it does at `point`.
pub fn smallest_change(
    problem: &Problem,
    mut point: Point,
    will_do: impl Fn(&Point) -> Result<bool>,
) -> Result<Point> {
    let moved = |point: &Point| problem.cost(point).moved;
    // The dearer movement is, the less of it the best answer has: bisect on its price.
    let (mut cheap, mut dear, mut priced) = (16_u32, 42, problem.clone());
    while cheap + 1 < dear {
        let power = cheap.midpoint(dear);
        priced.price = 1 << power;
        let tried = best(&priced, QUICK)?.point;
        if will_do(&tried)? {
            cheap = power;
            point = std::cmp::min_by_key(point, tried, moved);
        } else {
            dear = power;
        }
    }

    loop {
        let mut nearer = Vec::new();
        for step in problem.moves(&point, &[-1, 1]) {
            let mut trial = point.clone();
            problem.shove(&mut trial, step);
            if moved(&trial) < moved(&point) && will_do(&trial)? {
                nearer.push(trial);
            }
        }
        match nearer.into_iter().min_by_key(|trial| problem.cost(trial)) {
            Some(trial) => point = trial,
            None => return Ok(point),
        }
    }
}
