//! Exact SCRUD. Both lines are built from the highest score down, so a die that is placed opposite
//! an enemy die of an earlier score has lost.

use std::ops::Range;

use super::round::Round;
use crate::dice::{Pool, Side};
use crate::engine::exact::{Cost, Counts, Walk, add_scaled, can_be_weighed, census, weights};
use crate::engine::{Key, Task};
use crate::error::Result;
use crate::odds::Joint;

/// Where the weights for `total` defeats in all begin. They run from none of them the defender's
/// to all of them, so a smaller triangle is the start of a larger one.
#[inline(always)]
fn diagonal(total: usize) -> usize {
    total * (total + 1) / 2
}

/// A triangle of weights for each pair of counts, attacker's major.
#[derive(Clone)]
struct Lines {
    weights: Vec<f64>,
    /// For each pair of counts, the totals of defeats that have any weight.
    live: Vec<Range<usize>>,
}

struct Placings {
    counts: [Counts; 2],
    /// Where each pair of counts has its triangle.
    starts: Vec<usize>,
    /// The size at which a side's line is complete, and its lowest die can be overlapped.
    overlapped: [usize; 2],
    clamp: bool,
}

fn overlapped(round: &Round) -> [usize; 2] {
    let units = round.pools.each_ref().map(Pool::len);
    Side::both(|side| {
        if round.overlap && units[side] < units[side.enemy()] {
            units[side]
        } else {
            usize::MAX
        }
    })
}

/// The most defeats there can be among so many placed dice.
fn most_defeats(placed: [usize; 2], overlapped: [usize; 2]) -> usize {
    let complete = placed[0] == overlapped[0] || placed[1] == overlapped[1];
    if complete {
        placed[0].max(placed[1])
    } else {
        placed[0].min(placed[1])
    }
}

impl Placings {
    fn new(pools: &[Pool; 2], round: &Round) -> Self {
        let (counts, overlapped) = (pools.each_ref().map(Counts::new), overlapped(round));
        let mut starts = vec![0];
        for &attackers in &counts[0].placed {
            for &defenders in &counts[1].placed {
                let size = diagonal(most_defeats([attackers, defenders], overlapped) + 1);
                starts.push(starts[starts.len() - 1] + size);
            }
        }
        Self {
            counts,
            starts,
            overlapped,
            clamp: round.clamp,
        }
    }

    fn empty(&self) -> Lines {
        let states = self.starts.len() - 1;
        Lines {
            weights: vec![0.0; self.starts[states]],
            live: vec![0..0; states],
        }
    }

    #[inline]
    fn numbers(&self, state: usize) -> [usize; 2] {
        [state / self.counts[1].len(), state % self.counts[1].len()]
    }

    #[inline]
    fn placed(&self, [attacker, defender]: [usize; 2]) -> [usize; 2] {
        [
            self.counts[0].placed[attacker],
            self.counts[1].placed[defender],
        ]
    }

    /// Places any number of a side's dice on a score. If `at_risk`, each that stands opposite an
    /// enemy die is defeated.
    fn place(
        &self,
        lines: &mut Lines,
        side: Side,
        score: i8,
        at_risk: bool,
        task: Task,
    ) -> Result<()> {
        let counts = &self.counts[side];
        for (group, &dice) in counts.groups.iter().enumerate() {
            let weights = weights(dice, score, self.clamp);
            let step = counts.steps[group] * [self.counts[1].len(), 1][side];
            // Downwards, so that what is added to a state is not passed on a second time.
            for from in (0..lines.live.len()).rev() {
                let live = lines.live[from].clone();
                if live.is_empty() || weights.len() == 1 {
                    continue;
                }
                task.check()?;
                let numbers = self.numbers(from);
                let placed = self.placed(numbers);
                let (own, enemy) = (placed[side], placed[side.enemy()]);
                let (before, after) = lines.weights.split_at_mut(self.starts[from + 1]);
                let source = &before[self.starts[from]..];
                let unplaced = counts.unplaced(numbers[side], group);
                for (more, &weight) in (1..=unplaced).zip(&weights[1..]) {
                    let is_complete = own + more == self.overlapped[side];
                    let reach = if is_complete {
                        enemy
                    } else {
                        enemy.min(own + more)
                    };
                    let defeats = if at_risk {
                        reach.saturating_sub(own)
                    } else {
                        0
                    };
                    let to = from + more * step;
                    let target = &mut after[self.starts[to] - self.starts[from + 1]..];
                    add_defeats(target, source, live.clone(), side, defeats, weight);
                    widen(
                        &mut lines.live[to],
                        live.start + defeats..live.end + defeats,
                    );
                }
            }
        }
        task.step(1.0)
    }

    /// Adds some states of one set of lines to another, and clears them.
    fn transfer(&self, from: &mut Lines, to: &mut Lines, which: impl Fn([usize; 2]) -> bool) {
        for state in 0..from.live.len() {
            if !from.live[state].is_empty() && which(self.placed(self.numbers(state))) {
                let live = std::mem::take(&mut from.live[state]);
                let span = self.starts[state] + diagonal(live.start)
                    ..self.starts[state] + diagonal(live.end);
                add_scaled(
                    &mut to.weights[span.clone()],
                    &from.weights[span.clone()],
                    1.0,
                );
                from.weights[span].fill(0.0);
                widen(&mut to.live[state], live);
            }
        }
    }

    fn joint(&self, lines: &Lines, pools: &[Pool; 2]) -> Joint {
        let [attacker, defender] = Side::both(|side| self.counts[side].finish(&pools[side]));
        let state = attacker.number * self.counts[1].len() + defender.number;
        let (triangle, mut chances) = (&lines.weights[self.starts[state]..], Vec::new());
        // In a joint's own order, which spares a sort.
        let live = &lines.live[state];
        for ours in 0..live.end {
            for total in live.start.max(ours)..live.end {
                let theirs = total - ours;
                let chance = triangle[diagonal(total) + theirs] * attacker.factor * defender.factor;
                chances.push(([ours as u16, theirs as u16], chance));
            }
        }
        chances.into_iter().collect()
    }
}

#[inline(always)]
fn add_defeats(
    target: &mut [f64],
    source: &[f64],
    live: Range<usize>,
    side: Side,
    defeats: usize,
    weight: f64,
) {
    if defeats == 0 {
        let span = diagonal(live.start)..diagonal(live.end);
        return add_scaled(&mut target[span.clone()], &source[span], weight);
    }
    let along = [0, defeats][side];
    for total in live {
        let terms = &source[diagonal(total)..diagonal(total + 1)];
        add_scaled(
            &mut target[diagonal(total + defeats) + along..],
            terms,
            weight,
        );
    }
}

#[inline(always)]
fn widen(live: &mut Range<usize>, more: Range<usize>) {
    *live = if live.start == live.end {
        more
    } else {
        live.start.min(more.start)..live.end.max(more.end)
    };
}

impl Walk for Round {
    fn pools(&self) -> &[Pool; 2] {
        &self.pools
    }

    fn family(&self) -> Key {
        let pools = self.pools.each_ref().map(Pool::kinds);
        Key::of(&(Self { pools, ..*self }, overlapped(self)))
    }

    fn cost(pools: &[Pool; 2], members: &[&Self]) -> Cost {
        if !can_be_weighed(pools) {
            return Cost::ENDLESS;
        }
        let (round, overlapped) = (members[0], overlapped(members[0]));
        let [attackers, defenders] = pools.each_ref().map(|pool| census(pool, |_, _| 1.0));
        let kinds = || pools.iter().flat_map(Pool::groups);
        let faces = kinds().map(|group| group.die.sides).max().unwrap_or(0);
        let (units, groups) = (pools[0].len() + pools[1].len(), kinds().count());
        let (mut nanoseconds, mut bytes) = (0.0, 0.0);
        for (attacking, many) in attackers.iter().enumerate() {
            for (defending, more) in defenders.iter().enumerate() {
                let most = most_defeats([attacking, defending], overlapped) + 1;
                // When every pair has a winner, the total of the defeats is fixed.
                let live = if round.ties.is_some() && !round.overlap {
                    most
                } else {
                    diagonal(most)
                } as f64;
                let moves = (units - attacking - defending) as f64;
                let each = moves * (8.0 + 0.35 * live + most as f64) + 10.0 * groups as f64 + live;
                nanoseconds += many * more * each * f64::from(faces);
                bytes += many * more * (40.0 + 8.0 * diagonal(most) as f64);
            }
        }
        let copies = if round.ties.is_some() { 1.0 } else { 2.0 };
        Cost::sweeping(
            nanoseconds * copies + bytes * 0.3 + 2000.0 * members.len() as f64,
            bytes * copies,
        )
    }

    fn walk(pools: &[Pool; 2], members: &[&Self], task: Task) -> Result<Vec<Joint>> {
        let round = members[0];
        let table = Placings::new(pools, round);
        let (mut lines, mut behind) = (table.empty(), None);
        (lines.weights[0], lines.live[0]) = (1.0, 0..1);
        let scores = Pool::scores(pools, round.clamp);
        let placings = scores.len() * if round.ties.is_some() { 2 } else { 4 };
        let task = task.part(1.0 / placings as f64);
        for score in scores {
            if let Some(winner) = round.ties {
                // The side that wins ties is placed as if its score were a little higher.
                table.place(&mut lines, winner, score, true, task)?;
                table.place(&mut lines, winner.enemy(), score, true, task)?;
                continue;
            }
            // Only the shorter line is at risk, and only from dice of earlier scores. So it goes
            // first, which means keeping apart the states in which the attacker's is the shorter.
            let behind = behind.get_or_insert_with(|| table.empty());
            table.transfer(&mut lines, behind, |[attackers, defenders]| {
                attackers < defenders
            });
            for (lines, shorter) in [(&mut lines, Side::Defender), (&mut *behind, Side::Attacker)] {
                table.place(lines, shorter, score, true, task)?;
                table.place(lines, shorter.enemy(), score, false, task)?;
            }
            table.transfer(behind, &mut lines, |_| true);
        }
        let joint = |member: &&Self| task.check().map(|()| table.joint(&lines, &member.pools));
        members.iter().map(joint).collect()
    }
}
