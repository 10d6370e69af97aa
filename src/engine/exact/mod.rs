//! The exact engine. It walks scores and their counts, never rolls, and prunes nothing from a
//! round: an outcome is absent only if it cannot happen.

mod chain;
mod cost;
mod counts;
mod walk;

use std::collections::HashMap;

pub use chain::{Chain, solve};
pub use cost::Cost;
pub use counts::{Counts, add_scaled, can_be_weighed, census, weights};
use rayon::prelude::*;
pub use walk::{AnyWalk, Walk};

use self::cost::HEAVY_BYTES;
use self::walk::Passes;
use super::{Cache, Key, Matchup, Source, Task};
use crate::error::Result;
use crate::odds::{Joint, Tally};

/// What some matchups would cost together, sharing what they can.
pub fn cost(matchups: &[&dyn Matchup]) -> Cost {
    let own: Cost = matchups.iter().map(|matchup| matchup.own_cost()).sum();
    // Listing the rounds of a fight that is far too large would itself be slow.
    if own.check().is_err() {
        return own;
    }
    let rounds = Rounds::of(matchups);
    own + Passes::plan(rounds.distinct.iter().map(|round| &*round.walk).collect()).cost()
}

pub fn is_cheap(matchup: &dyn Matchup, seconds: f64) -> bool {
    matchup.own_cost().is_under(seconds) && cost(&[matchup]).is_under(seconds)
}

/// The tally of each matchup, in order. A matchup's chances are the same to the last bit whatever
/// others it shares work with.
pub fn tallies(matchups: &[&dyn Matchup], cache: Option<&Cache>, task: Task) -> Result<Vec<Tally>> {
    let costs: Vec<Cost> = matchups.iter().map(|matchup| matchup.own_cost()).collect();
    costs.iter().try_for_each(|cost| cost.check())?;
    if matchups.is_empty() {
        task.advance(1.0);
    }
    let mut tallies = Vec::new();
    while tallies.len() < matchups.len() {
        let first = tallies.len();
        let (mut end, mut bytes) = (first + 1, costs[first].bytes);
        while end < matchups.len() && bytes + costs[end].bytes <= HEAVY_BYTES {
            bytes += costs[end].bytes;
            end += 1;
        }
        let part = task.part((end - first) as f64 / matchups.len() as f64);
        tallies.extend(together(
            &matchups[first..end],
            &costs[first..end],
            cache,
            part,
        )?);
    }
    Ok(tallies)
}

/// Matchups that fit in memory at once, and so can share the odds of their rounds.
fn together(
    matchups: &[&dyn Matchup],
    costs: &[Cost],
    cache: Option<&Cache>,
    task: Task,
) -> Result<Vec<Tally>> {
    let rounds = Rounds::of(matchups);
    let kept = |round: &Round| Some(cache?.get(&round.key, Source::Exact)?.sides);
    let mut joints: Vec<Option<Joint>> = rounds.distinct.iter().map(kept).collect();
    let missing: Vec<usize> = (0..joints.len())
        .filter(|&at| joints[at].is_none())
        .collect();
    let passes = Passes::plan(
        missing
            .iter()
            .map(|&at| &*rounds.distinct[at].walk)
            .collect(),
    );

    // A run's total time is judged before it starts. Here each pass need only fit in memory.
    Cost {
        seconds: 0.0,
        ..passes.cost()
    }
    .check()?;
    let whole = (passes.cost() + costs.iter().copied().sum())
        .seconds
        .max(f64::MIN_POSITIVE);
    let walked = passes.walk(task.part(passes.cost().seconds / whole))?;
    for (at, joint) in missing.into_iter().zip(walked) {
        if let Some(cache) = cache {
            let tally = Tally::of_round(joint.clone(), true);
            cache.put(&rounds.distinct[at].key, Source::Exact, &tally);
        }
        joints[at] = Some(joint);
    }

    let joints: Vec<Joint> = joints.into_iter().flatten().collect();
    let work_out = |at: usize| {
        let own: Vec<&Joint> = rounds.places[at]
            .iter()
            .map(|&place| &joints[place])
            .collect();
        matchups[at].work_out(&own, task.part(costs[at].seconds / whole))
    };
    (0..matchups.len()).into_par_iter().map(work_out).collect()
}

struct Round {
    key: Key,
    walk: Box<dyn AnyWalk>,
}

struct Rounds {
    distinct: Vec<Round>,
    /// For each matchup, the places of its own.
    places: Vec<Vec<usize>>,
}

impl Rounds {
    fn of(matchups: &[&dyn Matchup]) -> Self {
        let (mut distinct, mut known) = (Vec::new(), HashMap::new());
        let mut enter = |walk: Box<dyn AnyWalk>| {
            *known.entry((*walk).key()).or_insert_with_key(|key: &Key| {
                distinct.push(Round {
                    key: key.clone(),
                    walk,
                });
                distinct.len() - 1
            })
        };
        let mut places = Vec::new();
        for matchup in matchups {
            places.push(matchup.rounds().into_iter().map(&mut enter).collect());
        }
        Self { distinct, places }
    }
}
