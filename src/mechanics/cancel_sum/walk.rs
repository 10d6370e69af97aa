//! Exact cancel-and-sum. Scores are walked from the lowest up, which keeps the sums small for as
//! long as can be.

use std::iter::repeat_n;

use super::round::{Cancel, Round};
use super::sums::{Sums, sum_of};
use super::surplus;
use crate::dice::{Die, Group, Pool, Side};
use crate::engine::exact::{
    Cost, Counts, MOST_SECONDS, Walk, add_scaled, can_be_weighed, census, weights,
};
use crate::engine::{Key, Task, parallel};
use crate::error::Result;
use crate::formula::Exact;
use crate::mechanics::trial;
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
        .map(|&group| weights(group, score, true))
        .collect();
    let from = |number| {
        let mut moves = vec![Move {
            to: number,
            dice: 0,
            weight: 1.0,
        }];
        for (group, weights) in weights.iter().enumerate() {
            let shorter = std::mem::take(&mut moves);
            for (more, weight) in (0..=counts.unplaced(number, group)).zip(weights) {
                moves.extend(shorter.iter().map(|so_far| Move {
                    to: so_far.to + more * counts.steps[group],
                    dice: so_far.dice + more,
                    weight: so_far.weight * weight,
                }));
            }
        }
        moves
    };
    (0..counts.len()).map(from).collect()
}

/// Whether the two sums are independent, so that no walk is needed.
fn nothing_cancels(round: &Round) -> bool {
    round.cancel == Cancel::None || round.pools.iter().any(Pool::is_empty)
}

/// The sums of each wanted pair of counts, attacker's major.
fn walk(
    counts: &[Counts; 2],
    scores: &[i8],
    round: &Round,
    wanted: &[bool],
    task: Task,
) -> Result<Vec<Sums>> {
    let across = counts[1].len();
    // The work of a score grows with the area of the sums below it.
    let area = |score: i8| f64::from(score).powi(2) + 1.0;
    let whole: f64 = scores.iter().copied().map(area).sum();
    let mut walked = vec![Sums::unit()];
    for (later, &score) in scores.iter().enumerate().rev() {
        let part = task.part(area(score) / whole / walked.len() as f64);
        let [attacker, defender] = counts.each_ref().map(|counts| moves(counts, score));
        let cancel = round.cancel_at(score);
        let (mut next, score) = (vec![Sums::default(); wanted.len()], score as usize);
        for (from, sums) in walked.into_iter().enumerate() {
            part.advance(1.0);
            let runs = sums.runs();
            for ours in attacker[from / across].iter().filter(|_| !runs.is_empty()) {
                task.check()?;
                for theirs in &defender[from % across] {
                    let to = ours.to * across + theirs.to;
                    if later == 0 && !wanted[to] {
                        continue;
                    }
                    let target = &mut next[to];
                    if target.weights.is_empty() {
                        let placed = [counts[0].placed[ours.to], counts[1].placed[theirs.to]];
                        *target = Sums::new(placed.map(|dice| dice * score));
                    }
                    let down = cancel.left(ours.dice, theirs.dice) * score;
                    let along = cancel.left(theirs.dice, ours.dice) * score;
                    for run in &runs {
                        let start = (run.row + down) * target.width + run.first + along;
                        let weight = ours.weight * theirs.weight;
                        add_scaled(&mut target.weights[start..], run.weights, weight);
                    }
                }
            }
        }
        walked = next;
    }
    Ok(walked)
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

    fn family(&self) -> Key {
        if self.totals.is_some() {
            return Key::of(self);
        }
        let kinds = Self {
            pools: self.pools.each_ref().map(Pool::kinds),
            artillery: [0; 2],
            totals: None,
            ..*self
        };
        Key::of(&(kinds, surplus::suits(self)))
    }

    fn cost(pools: &[Pool; 2], members: &[&Self]) -> Cost {
        if let Some(totals) = &members[0].totals {
            let round = members[0];
            let work = |exact: &mut Exact| totals.work_out(round, exact, Task::UNWATCHED).map(drop);
            return trial::cost(Key::of(round), work);
        }
        let finish: Cost = members.iter().map(|member| finishing(member)).sum();
        if nothing_cancels(members[0]) {
            return finish;
        } else if !can_be_weighed(pools) {
            return Cost::ENDLESS;
        } else if surplus::suits(members[0]) {
            return surplus::cost(pools, members) + finish;
        }
        let (mut nanoseconds, mut bytes) = (0.0, 0.0_f64);
        for (later, &score) in Pool::scores(pools, true).iter().enumerate() {
            let choices = |group: Group, left: usize| match group.die.chance_of(score, true) > 0.0 {
                true => left as f64 + 1.0,
                false => 1.0,
            };
            let below = (score - 1).max(0);
            let moves = Side::both(|side| Extent::of(&census(&pools[side], choices), below));
            let ends = Side::both(|side| Extent::of(&census(&pools[side], |_, _| 1.0), score));
            let (states, cells) = (ends[0].count * ends[1].count, ends[0].sums * ends[1].sums);
            let wanted = if later == 0 {
                4.0 * members.len() as f64 / states
            } else {
                1.0
            };
            let adding = moves[0].sums * (2.5 * moves[1].count + 0.15 * moves[1].sums);
            nanoseconds +=
                3.0 * moves[0].count * moves[1].count + wanted.min(1.0) * (adding + 3.0 * cells);
            let listed = 24.0 * (moves[0].count + moves[1].count);
            bytes = bytes.max(64.0 * states + 12.0 * cells * wanted.min(1.0) + listed);
        }
        Cost::sweeping(nanoseconds, bytes) + finish
    }

    fn walk(pools: &[Pool; 2], members: &[&Self], task: Task) -> Result<Vec<Joint>> {
        if let Some(totals) = &members[0].totals {
            let joint = totals.work_out(members[0], &mut Exact::new(MOST_SECONDS, task), task)?;
            task.advance(1.0);
            return Ok(vec![joint; members.len()]);
        }
        let guns = |round: &Self, side: Side| repeat_n(Die::D6, round.artillery[side]);
        if nothing_cancels(members[0]) {
            let joint = |round: &&Self| {
                let sums =
                    Side::both(|side| sum_of(round.pools[side].dice().chain(guns(round, side))));
                task.advance(1.0 / members.len() as f64);
                Sums::unit().plus(&sums, task)
            };
            return parallel::try_map(members, joint);
        }
        let counts = pools.each_ref().map(Counts::new);
        let finish = |round: &Self, side: Side| counts[side].finish(&round.pools[side]);
        let with_guns = |(round, sums): (&&Self, &Sums)| {
            let guns = Side::both(|side| {
                let factor = finish(round, side).factor;
                sum_of(guns(round, side))
                    .iter()
                    .map(|chance| chance * factor)
                    .collect()
            });
            sums.plus(&guns, task)
        };
        if surplus::suits(members[0]) {
            let sums = surplus::sums(pools, members, task)?;
            return parallel::try_map(members.iter().zip(&sums), with_guns);
        }
        let state = |round: &Self| {
            finish(round, Side::Attacker).number * counts[1].len()
                + finish(round, Side::Defender).number
        };
        let mut wanted = vec![false; counts[0].len() * counts[1].len()];
        members.iter().for_each(|round| wanted[state(round)] = true);
        let scores = Pool::scores(pools, true);
        let walked = walk(&counts, &scores, members[0], &wanted, task)?;
        parallel::try_map(members, |round| with_guns((round, &walked[state(round)])))
    }
}

/// Some of a side's counts, and all the sums that they can have.
struct Extent {
    count: f64,
    sums: f64,
}

impl Extent {
    fn of(census: &[f64], score: i8) -> Self {
        let sums = (0..)
            .zip(census)
            .map(|(dice, many)| many * f64::from(dice * i32::from(score) + 1));
        Self {
            count: census.iter().sum(),
            sums: sums.sum(),
        }
    }
}
