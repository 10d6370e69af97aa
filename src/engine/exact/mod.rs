//! The exact engine. It walks scores and their counts, never rolls, and prunes nothing from a
//! round: an outcome is absent only if it cannot happen.

mod chain;
mod cost;
mod counts;
mod walk;
mod wins;

use rustc_hash::FxHashMap;

pub use chain::{Chain, solve};
pub use cost::{Cost, MOST_SECONDS};
pub use counts::{Counts, add_scaled, can_be_weighed, census, weights};
pub use walk::{AnyWalk, Walk};
pub use wins::Wins;

use self::cost::HEAVY_BYTES;
use self::walk::Passes;
use super::{Cache, Key, Matchup, Source, Task, parallel};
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

/// Who wins with every smaller army, if each is a state of this fight, and that is cheap to find.
pub fn smaller_armies(
    matchup: &dyn Matchup,
    cache: Option<&Cache>,
    task: Task,
) -> Result<Option<Wins>> {
    const PATIENCE: f64 = 2.0;
    if !matchup.holds_smaller_armies() {
        return Ok(None);
    }
    let rounds = Rounds::of(&[matchup]);
    let unknown = rounds.unknown(cache);
    if !unknown.passes.cost().is_under(PATIENCE) {
        return Ok(None);
    }
    let joints = rounds.joints(unknown, cache, task.part(0.0))?;
    matchup.smaller_armies(&rounds.own(0, &joints), task)
}

/// Matchups that fit in memory at once, and so can share the odds of their rounds.
fn together(
    matchups: &[&dyn Matchup],
    costs: &[Cost],
    cache: Option<&Cache>,
    task: Task,
) -> Result<Vec<Tally>> {
    let rounds = Rounds::of(matchups);
    let unknown = rounds.unknown(cache);
    let walking = unknown.passes.cost();
    // A run's total time is judged before it starts. Here each pass need only fit in memory.
    Cost {
        seconds: 0.0,
        ..walking
    }
    .check()?;
    let whole = (walking + costs.iter().copied().sum()).seconds;
    if whole == 0.0 {
        task.advance(1.0);
    }
    let part = |cost: Cost| task.part(cost.seconds / whole.max(f64::MIN_POSITIVE));
    let joints = rounds.joints(unknown, cache, part(walking))?;
    let work_out = |at: usize| matchups[at].work_out(&rounds.own(at, &joints), part(costs[at]));
    parallel::try_map(0..matchups.len(), work_out)
}

/// The rounds that are not in the cache, and how to walk them.
struct Unknown<'a> {
    kept: Vec<Option<Joint>>,
    passes: Passes<'a>,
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
        let (mut distinct, mut known) = (Vec::new(), FxHashMap::default());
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

    fn unknown(&self, cache: Option<&Cache>) -> Unknown<'_> {
        let kept = |round: &Round| Some(cache?.get(&round.key, Source::Exact)?.sides);
        let kept: Vec<Option<Joint>> = self.distinct.iter().map(kept).collect();
        let missing = self
            .distinct
            .iter()
            .zip(&kept)
            .filter(|(_, kept)| kept.is_none());
        let passes = Passes::plan(missing.map(|(round, _)| &*round.walk).collect());
        Unknown { kept, passes }
    }

    fn joints(&self, unknown: Unknown, cache: Option<&Cache>, task: Task) -> Result<Vec<Joint>> {
        let mut joints = unknown.kept;
        let missing = self
            .distinct
            .iter()
            .zip(&mut joints)
            .filter(|(_, kept)| kept.is_none());
        for ((round, kept), joint) in missing.zip(unknown.passes.walk(task)?) {
            if let Some(cache) = cache {
                cache.put(
                    &round.key,
                    Source::Exact,
                    &Tally::of_round(joint.clone(), true),
                );
            }
            *kept = Some(joint);
        }
        Ok(joints.into_iter().flatten().collect())
    }

    fn own<'a>(&self, matchup: usize, joints: &'a [Joint]) -> Vec<&'a Joint> {
        self.places[matchup]
            .iter()
            .map(|&place| &joints[place])
            .collect()
    }
}
