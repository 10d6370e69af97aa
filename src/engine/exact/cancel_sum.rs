//! Exact cancel-and-sum. Scores are walked from the lowest up, which keeps the sums small for as
//! long as can be.

use std::iter::repeat_n;

use rayon::prelude::*;

use super::cost::Cost;
use super::counts::{Counts, add_scaled, can_be_weighed, census, weights};
use super::family::Walk;
use super::sheet::{Sheet, sum_of};
use crate::dice::{Die, Pool, Side};
use crate::mechanics::cancel_sum::{Cancel, Round};
use crate::odds::Joint;

/// One way for a side to put dice on a score.
#[derive(Clone, Copy)]
struct Move {
    to: usize,
    dice: usize,
    weight: f64,
}

/// The moves from each of a side's counts.
fn moves(counts: &Counts, score: i8) -> Vec<Vec<Move>> {
    let weights: Vec<_> = counts
        .groups
        .iter()
        .map(|&(die, count, _)| weights(die, score, true, count))
        .collect();
    let from = |number| {
        let mut moves = vec![Move {
            to: number,
            dice: 0,
            weight: 1.0,
        }];
        for (group, weights) in weights.iter().enumerate() {
            let step = counts.groups[group].2;
            let choices = weights
                .iter()
                .enumerate()
                .take(counts.unplaced(number, group) + 1);
            let longer = choices.flat_map(|(more, weight)| {
                moves.iter().map(move |m| Move {
                    to: m.to + more * step,
                    dice: m.dice + more,
                    weight: m.weight * weight,
                })
            });
            moves = longer.collect();
        }
        moves
    };
    (0..counts.len()).map(from).collect()
}

/// Whether the two sums are independent, so that no walk is needed.
fn nothing_cancels(round: &Round) -> bool {
    round.cancel == Cancel::None || round.pools.iter().any(Pool::is_empty)
}

/// The sheet of each wanted pair of counts, attacker's major.
fn sheets(counts: &[Counts; 2], scores: &[i8], cancel: Cancel, wanted: &[bool]) -> Vec<Sheet> {
    let across = counts[1].len();
    let mut sheets = vec![Sheet::unit()];
    for (later, &score) in scores.iter().enumerate().rev() {
        let [attacker, defender] = counts.each_ref().map(|counts| moves(counts, score));
        let (mut next, score) = (vec![Sheet::default(); wanted.len()], score as usize);
        for (from, sheet) in sheets
            .into_iter()
            .enumerate()
            .filter(|(_, s)| !s.weights.is_empty())
        {
            let runs = sheet.runs();
            for ours in &attacker[from / across] {
                for theirs in &defender[from % across] {
                    let to = ours.to * across + theirs.to;
                    if later == 0 && !wanted[to] {
                        continue;
                    }
                    let target = &mut next[to];
                    if target.weights.is_empty() {
                        *target = Sheet::new([
                            counts[0].placed[ours.to] * score,
                            counts[1].placed[theirs.to] * score,
                        ]);
                    }
                    let down = cancel.left(ours.dice, theirs.dice) * score;
                    let along = cancel.left(theirs.dice, ours.dice) * score;
                    for &(row, first, run) in &runs {
                        let start = (row + down) * target.width + first + along;
                        add_scaled(
                            &mut target.weights[start..],
                            run,
                            ours.weight * theirs.weight,
                        );
                    }
                }
            }
        }
        sheets = next;
    }
    sheets
}

/// The cost of adding what is not cancelled, and listing the result.
fn finishing(round: &Round) -> Cost {
    let [height, width] = round.highest_sums().map(|sum| sum as f64 + 1.0);
    let guns = if nothing_cancels(round) {
        0
    } else {
        5 * (round.artillery[0] + round.artillery[1])
    };
    let dice = (round.dice(Side::Attacker) + round.dice(Side::Defender)) as f64;
    Cost::new(
        height * width * (25.0 + 0.5 * guns as f64) + dice * (height + width) * 5.0,
        height * width * 40.0,
    )
}

impl Walk for Round {
    fn pools(&self) -> &[Pool; 2] {
        &self.pools
    }

    fn kin(&self) -> Vec<i32> {
        vec![self.cancel as i32]
    }

    fn cost(pools: &[Pool; 2], members: &[&Self]) -> Cost {
        let finish: Cost = members.iter().map(|member| finishing(member)).sum();
        if nothing_cancels(members[0]) {
            return finish;
        } else if !can_be_weighed(pools) {
            return Cost::ENDLESS;
        }
        // Sums over one side's counts: of 1, and of the rows or columns in their sheets.
        let moments = |census: Vec<f64>, score: i8| {
            let lengths = census
                .iter()
                .enumerate()
                .map(|(dice, n)| n * (dice as f64 * f64::from(score) + 1.0));
            [census.iter().sum::<f64>(), lengths.sum()]
        };
        let (mut nanoseconds, mut bytes) = (0.0, 0.0_f64);
        for (later, &score) in Pool::scores(pools, true).iter().enumerate() {
            let [ours, theirs] = pools.each_ref().map(|pool| {
                let shows = |group: usize| pool.groups()[group].0.chance_of(score, true) > 0.0;
                let moves = census(
                    pool,
                    |group, left| if shows(group) { left as f64 + 1.0 } else { 1.0 },
                );
                [
                    moments(moves, score - 1),
                    moments(census(pool, |_, _| 1.0), score),
                ]
            });
            let (states, cells) = (ours[1][0] * theirs[1][0], ours[1][1] * theirs[1][1]);
            let share = if later == 0 {
                (4.0 * members.len() as f64 / states).min(1.0)
            } else {
                1.0
            };
            let adding = 2.5 * ours[0][1] * theirs[0][0] + 0.15 * ours[0][1] * theirs[0][1];
            nanoseconds += 3.0 * ours[0][0] * theirs[0][0] + share * (adding + 3.0 * cells);
            bytes = bytes
                .max(64.0 * states + 12.0 * cells * share + 24.0 * (ours[0][0] + theirs[0][0]));
        }
        Cost::sweeping(nanoseconds, bytes) + finish
    }

    fn walk(pools: &[Pool; 2], members: &[&Self]) -> Vec<Joint> {
        let guns = |round: &Self, side: Side| repeat_n(Die::D6, round.artillery[side]);
        if nothing_cancels(members[0]) {
            let joint = |round: &&Self| {
                let sums = Side::BOTH
                    .map(|side| sum_of(round.pools[side].dice().chain(guns(round, side))));
                Sheet::unit().plus([&sums[0], &sums[1]])
            };
            return members.par_iter().map(joint).collect();
        }
        let counts = pools.each_ref().map(Counts::new);
        let finish = |round: &Self| {
            let [ours, theirs] = Side::BOTH.map(|side| counts[side].finish(&round.pools[side]));
            (ours.0 * counts[1].len() + theirs.0, [ours.1, theirs.1])
        };
        let mut wanted = vec![false; counts[0].len() * counts[1].len()];
        members
            .iter()
            .for_each(|round| wanted[finish(round).0] = true);
        let sheets = sheets(
            &counts,
            &Pool::scores(pools, true),
            members[0].cancel,
            &wanted,
        );
        let joint = |round: &&Self| {
            let (state, factors) = finish(round);
            let [ours, theirs] = Side::BOTH.map(|side| {
                sum_of(guns(round, side))
                    .iter()
                    .map(|chance| chance * factors[side])
                    .collect::<Vec<_>>()
            });
            sheets[state].plus([&ours, &theirs])
        };
        members.par_iter().map(joint).collect()
    }
}
