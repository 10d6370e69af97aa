//! What makes one draft better than another.

use super::draft::{Constraints, Draft, is_even, steps};
use super::evaluator::{Evaluator, Score};
use super::moves::Moves;
use crate::balance::audit::Kind;
use crate::table::Column;

// The costs of a repair, in units of `Score::change`: one condition or SP, gained or lost by
// every roll.
/// A finding that is new, or worse than it was. Only a goal is worth that.
pub const WORSE_FINDING: f64 = 4.0;
const OUT_OF_ORDER: f64 = 6.0;
const UNEVEN_STEPS: f64 = 1.5;
/// A finding at its very limit. So one that is only just past it is not worth redrawing a column.
const FINDING: f64 = 0.1;
/// For each unit of chance by which it is past its limit.
const PAST_THE_LIMIT: f64 = 12.0;
const REDRAWN_COLUMN: f64 = 0.15;
/// Steps of 1, as in "13, 14, 15", where the original had wider ones.
const CRAMPED_STEPS: f64 = 0.5;
/// A row that a redrawn column loses. The loser's hold nothing that the winner's do not.
const LOST_ROW: f64 = 0.6;
/// No repair makes this many fights end in mutual destruction, or never end.
const RUIN: f64 = 0.2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The least miss of the goals, however irregular.
    BestFit,
    /// The same, in even steps.
    Memorable,
    /// The least movement that will do.
    SmallestChange,
    /// The printable table that meets the goals, has the fewest faults, and changes play least.
    Repair,
}

#[derive(Clone)]
pub struct Aim {
    pub purpose: Purpose,
    /// How much each goal counts.
    pub weights: Vec<u32>,
    /// For each target that counts, the miss that will do.
    pub tolerances: Vec<f64>,
}

/// Each field outranks the next, and lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub unmet: u32,
    /// In billionths, so that rounding errors do not outrank movement.
    cost: u64,
    moved: u32,
}

impl Rank {
    pub fn cost(self) -> f64 {
        self.cost as f64 * 1e-9
    }

    /// For a search, which may give up one goal on the way to meeting them all.
    pub fn trading(self) -> Self {
        Self {
            unmet: 0,
            cost: self.cost + u64::from(self.unmet) * 100_000_000,
            ..self
        }
    }
}

impl Aim {
    pub fn new(purpose: Purpose, evaluator: &Evaluator, constraints: &Constraints) -> Self {
        Self {
            purpose,
            weights: vec![1; evaluator.wanted.goals.len()],
            tolerances: vec![constraints.goals.tolerance; evaluator.wanted.targets.len()],
        }
    }

    /// The same, but one goal counts for more than all the rest.
    pub fn insisting_on(&self, goal: usize) -> Self {
        let mut aim = self.clone();
        aim.weights[goal] = 10 + self.weights.len() as u32;
        aim
    }

    /// Whether a draft that keeps the constraints has the right shape.
    pub fn admits(&self, evaluator: &Evaluator, moves: &Moves, draft: &Draft) -> bool {
        let (constraints, original) = (&moves.constraints, &evaluator.original);
        let columns = constraints.free_columns();
        if self.purpose == Purpose::Repair {
            let main = columns[0];
            let alive = original[main].len() - evaluator.dead_rows(original, main);
            let keeps_enough = draft[main].len() >= alive.div_ceil(2).max(alive.min(3));
            let mut kept = moves.keep_their_losses.iter();
            return !kept.any(|&column| evaluator.delays_losses(draft, column))
                && keeps_enough
                && constraints.is_printable(draft)
                && moves.may_start_so(draft);
        }
        let is_locked =
            |column| (1..=draft[column].len()).all(|row| constraints.lock(column, row).is_some());
        let is_memorable = || {
            columns
                .iter()
                .all(|&own| is_even(&draft[own]) || is_locked(own))
        };
        columns
            .iter()
            .all(|&own| draft[own].len() == original[own].len())
            && (draft.order == original.order
                || constraints.goals.reorder && !constraints.goals.is_unguided())
            && (self.purpose != Purpose::Memorable || is_memorable())
    }

    /// `None` if it does harm that no goal is worth. `before` is the original's score.
    pub fn rank(
        &self,
        evaluator: &Evaluator,
        moves: &Moves,
        before: &Score,
        draft: &Draft,
        score: &Score,
    ) -> Option<Rank> {
        let (mut unmet, mut distance) = (0, 0.0);
        for ((goal, &value), &weight) in evaluator
            .wanted
            .goals
            .iter()
            .zip(&score.values)
            .zip(&self.weights)
        {
            let broken = goal.band.broken_by(value);
            // A band outranks all three targets.
            unmet += 4 * weight * u32::from(broken > 0.0);
            distance += f64::from(weight) * broken.ln_1p();
        }
        let goals = &moves.constraints.goals;
        let is_copy = self.purpose == Purpose::Repair && !goals.like.is_empty();
        let mut misses = score.fits.iter().zip(&before.fits);
        if is_copy && goals.bands.is_empty() && misses.any(|(now, was)| now.miss > was.miss + 0.005)
        {
            return None;
        }
        if self.purpose == Purpose::Repair
            && is_a_step_back(evaluator, before, score)
            && moves.constraints.allow(&evaluator.original)
        {
            return None;
        }
        let (mut missed, mut excess, mut impossible, mut unmet_targets) = (0.0, 0.0, 0.0, 0);
        for (fit, tolerance) in score.fits.iter().zip(&self.tolerances) {
            let over = (fit.miss - tolerance - 1e-9).max(0.0);
            missed += fit.miss;
            excess += over;
            // A copy is not squeezed to keep a row that its dice cannot reach.
            let rows = if is_copy { 0 } else { fit.impossible };
            impossible += f64::from(rows);
            unmet_targets += u32::from(over > 0.0 || rows > 0);
        }

        let cost = match self.purpose {
            Purpose::BestFit | Purpose::Memorable => 1000.0 * distance + 10.0 * impossible + missed,
            Purpose::SmallestChange => 1000.0 * distance + 10.0 * impossible + excess,
            Purpose::Repair => {
                unmet += unmet_targets;
                let constraints = &moves.constraints;
                let must_buy = !evaluator.wanted.is_guided()
                    && constraints
                        .columns
                        .iter()
                        .any(|&own| constraints.is_redrawn(draft, own))
                    && !moves.is_mended(draft)
                    && constraints.allow(&evaluator.original);
                let goals = 10.0 * (distance + missed + excess) + 3.0 * impossible;
                goals
                    + findings(evaluator, before, score, must_buy)?
                    + upheaval(evaluator, moves, draft)
                    + score.change
            }
        };
        Some(Rank {
            unmet,
            cost: (cost * 1e9).round() as u64,
            moved: draft.movement(&evaluator.original),
        })
    }
}

/// Whether a goal that the original misses is further off, and no goal or target is any nearer.
fn is_a_step_back(evaluator: &Evaluator, before: &Score, score: &Score) -> bool {
    let goals = evaluator.wanted.goals.iter().enumerate();
    let mut misses =
        goals.map(|(at, goal)| [before, score].map(|own| goal.band.broken_by(own.values[at])));
    let mut fits = before.fits.iter().zip(&score.fits);
    misses.clone().any(|[was, now]| is_further_off(was, now))
        && misses.all(|[was, now]| now >= was)
        && fits.all(|(was, now)| now.miss >= was.miss)
}

/// Whether a goal that was missed by one share of its bound is missed by noticeably more.
pub fn is_further_off(was: f64, now: f64) -> bool {
    was > 0.0 && now > was + 0.005
}

/// With `must_buy`, some finding has to come three quarters of the way back to its limit.
fn findings(
    evaluator: &Evaluator,
    before: &Score,
    score: &Score,
    mut must_buy: bool,
) -> Option<f64> {
    let first = evaluator.wanted.goals.len();
    let mut cost = FINDING * score.dead_rows as f64;
    for (at, (kind, goal)) in (first..).zip(&evaluator.wanted.limits) {
        let (was, value, limit) = (before.values[at], score.values[at], goal.band.high);
        must_buy &= !(was > limit && value - limit <= (was - limit) / 4.0);
        if value > limit {
            cost += FINDING + PAST_THE_LIMIT * (value - limit);
        }
        if value > limit && value > was + 1e-4 {
            cost += WORSE_FINDING;
            let can_ruin =
                [Kind::MutualDestruction, Kind::BothQuit, Kind::NeverEnds].contains(kind);
            if can_ruin && value > RUIN || !evaluator.wanted.is_guided() {
                return None;
            }
        }
    }
    (!must_buy).then_some(cost)
}

/// What a designer minds on the printed page.
fn upheaval(evaluator: &Evaluator, moves: &Moves, draft: &Draft) -> f64 {
    let constraints = &moves.constraints;
    let mut cost = 0.0;
    for &column in constraints.free_columns() {
        if constraints.is_redrawn(draft, column) {
            let lost = constraints.original[column].len() - draft[column].len();
            cost += REDRAWN_COLUMN;
            if column != Column::Loser {
                cost += LOST_ROW * lost as f64;
            }
            let was = &constraints.original[column];
            if steps(&draft[column]).min() == Some(1) && steps(was).min() > Some(2) {
                cost += CRAMPED_STEPS;
            }
            let alive = was.len() - evaluator.dead_rows(&constraints.original, column);
            if is_even(&was[..alive.max(3).min(was.len())]) && !is_even(&draft[column]) {
                cost += UNEVEN_STEPS;
            }
        }
    }
    if moves.mended_order.is_some() && !moves.is_mended(draft) {
        cost += OUT_OF_ORDER;
    }
    cost
}
