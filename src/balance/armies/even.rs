//! The costs at which every heavy army has the same score against a random one.
//!
//! The log of a heavy army's odds runs nearly straight with the log of its unit's cost. So each
//! step measures that slope for each unit, and moves the cost to where the line meets the others'.
//! The steps have more battles as they shrink, and the last one's luck gives the intervals.

use super::buying::{Market, Muster};
use super::contest::{Contest, Score, Umpire};
use crate::balance::pace::Pace;
use crate::dice::MOST_DICE;
use crate::error::Result;
use crate::odds::Z_95;
use crate::study::Runner;

const MOST_STEPS: usize = 40;
/// A step changes no cost by more than about double.
const LONGEST_STEP: f64 = 0.7;
/// A slope is measured with this much more and less spent on a unit, as a log.
const NUDGE: f64 = 0.2;
/// A flatter slope would let luck throw a cost about.
const LEAST_SLOPE: f64 = 0.5;
const LEAST_BATTLES: u64 = 200;

#[derive(Clone, Copy)]
pub struct Question {
    pub anchor: usize,
    pub points: f64,
    /// Whether armies are mixed, or each of one kind.
    pub is_mixed: bool,
    /// For each unit, in the last step.
    pub battles: u64,
}

/// Why a unit has no fair cost in battle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beyond {
    TooWeak,
    TooDear,
}

pub struct Even {
    pub costs: Vec<Result<f64, Beyond>>,
    /// Half of each 95% interval, as a log.
    pub margins: Vec<f64>,
    pub is_settled: bool,
}

/// The log of a score's odds, and its standard error.
#[derive(Clone, Copy)]
struct LogOdds {
    value: f64,
    error: f64,
}

impl From<Score> for LogOdds {
    fn from(score: Score) -> Self {
        // Half a win and half a loss keep a clean sweep finite.
        let wins = score.mean() * score.tosses() + 0.5;
        let losses = (1.0 - score.mean()) * score.tosses() + 0.5;
        Self {
            value: (wins / losses).ln(),
            error: (wins.recip() + losses.recip()).sqrt(),
        }
    }
}

impl Question {
    /// A heavy army may have two more units than its points buy.
    pub fn least_cost(&self) -> f64 {
        self.points / (MOST_DICE - 2) as f64
    }

    /// Starts from a guess at each cost, in which the anchor's is right.
    pub fn solve(&self, umpire: &Umpire, guess: &[f64], runner: &Runner) -> Result<Even> {
        let (least, most) = (self.least_cost(), 2.0 * self.points);
        let start = |(kind, cost): (usize, &f64)| match kind == self.anchor {
            true => Ok(*cost),
            false => Ok(cost.clamp(least, most)),
        };
        let mut even = Even {
            costs: guess.iter().enumerate().map(start).collect(),
            margins: vec![0.0; guess.len()],
            is_settled: false,
        };
        let last = self.battles.max(LEAST_BATTLES);
        let (mut battles, mut pace) = ((last / 64).max(LEAST_BATTLES), Pace::new(runner));
        let mut slopes = vec![1.0; guess.len()];
        for _ in 0..MOST_STEPS {
            let kinds = Vec::from_iter((0..guess.len()).filter(|&kind| even.costs[kind].is_ok()));
            let market = Market::new(
                self.points,
                even.costs.iter().map(|cost| cost.ok()).collect(),
            );
            let runner = pace
                .next(0.6 * battles as f64 / last as f64)
                .part(1.0 / 3.0);
            let odds = |nudge: f64, battles: u64| -> Result<Vec<LogOdds>> {
                let contests = Vec::from_iter(kinds.iter().map(|&kind| self.contest(kind, nudge)));
                let scores = umpire.scores(&market, &contests, battles, runner.task)?;
                Ok(scores.into_iter().map(LogOdds::from).collect())
            };
            let few = battles.min(last / 8).max(LEAST_BATTLES);
            let (now, more, less) = (odds(0.0, battles)?, odds(NUDGE, few)?, odds(-NUDGE, few)?);
            for (at, &kind) in kinds.iter().enumerate() {
                slopes[kind] = (more[at].value - less[at].value) / (2.0 * NUDGE);
            }

            let slope = |at: usize| slopes[kinds[at]].max(LEAST_SLOPE);
            let error = |at: usize| now[at].error / slopes[kinds[at]].max(0.02);
            let weights: f64 = (0..kinds.len()).map(|at| slope(at).recip()).sum();
            let level = (0..kinds.len())
                .map(|at| now[at].value / slope(at))
                .sum::<f64>()
                / weights;
            let step = |at: usize| {
                ((now[at].value - level) / slope(at)).clamp(-LONGEST_STEP, LONGEST_STEP)
            };
            let anchor = kinds
                .iter()
                .position(|&kind| kind == self.anchor)
                .unwrap_or_default();
            let is_off = |at: usize| (now[at].value - level).abs() > 4.0 * now[at].error;
            for (at, &kind) in kinds.iter().enumerate().filter(|&(at, _)| at != anchor) {
                even.margins[kind] = (Z_95 * error(at).hypot(error(anchor))).min(3.0);
                // It is given up only if it is at a limit already, and plainly belongs past it.
                even.costs[kind] = even.costs[kind].and_then(|cost| {
                    let moved = cost * (step(at) - step(anchor)).exp();
                    match is_off(at) || is_off(anchor) {
                        true if cost <= least && moved < least => Err(Beyond::TooWeak),
                        true if cost >= most && moved > most => Err(Beyond::TooDear),
                        _ => Ok(moved.clamp(least, most)),
                    }
                });
            }

            if (0..kinds.len()).any(is_off) {
                continue;
            }
            if battles == last {
                even.is_settled = true;
                break;
            }
            battles = last.min(4 * battles + 64);
        }
        pace.finish();
        Ok(even)
    }

    fn contest(&self, kind: usize, nudge: f64) -> Contest {
        let (own, rest, enemy) = match self.is_mixed {
            true => (0.5, 0.5, Muster::Random),
            false => (1.0, 0.0, Muster::AnyOneKind),
        };
        let (kind, own) = (kind as u8, own * nudge.exp());
        Contest::between(Muster::Heavy { kind, own, rest }, enemy)
    }
}
