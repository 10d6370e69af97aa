//! Shares one walk among rounds that differ only in how many dice of each kind they have.

use std::any::Any;
use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::cost::{Cost, HEAVY_BYTES};
use crate::dice::{Pool, Side};
use crate::engine::key::Keyed;
use crate::engine::{Key, Task, parallel};
use crate::error::Result;
use crate::odds::Joint;

/// A mechanic's way of finding the exact odds of one round.
pub trait Walk: Clone + Hash + Send + Sync + 'static {
    fn pools(&self) -> &[Pool; 2];

    /// The key of the whole round, with its [`Pool::kinds`] for its pools, and with whatever else
    /// a walk can vary set aside. A switch that is not set aside is never shared by mistake.
    fn family(&self) -> Key;

    /// The cost of a walk over `pools` that serves these members of one family.
    fn cost(pools: &[Pool; 2], members: &[&Self]) -> Cost;

    fn walk(pools: &[Pool; 2], members: &[&Self], task: Task) -> Result<Vec<Joint>>;
}

/// A [`Walk`] whose type is not known. Members of one family are of one type.
pub trait AnyWalk: Any + Keyed + Send + Sync {
    fn dice(&self) -> &[Pool; 2];
    fn family_key(&self) -> Key;
    fn cost_of(&self, pools: &[Pool; 2], members: &[&dyn AnyWalk]) -> Cost;
    fn walk_for(
        &self,
        pools: &[Pool; 2],
        members: &[&dyn AnyWalk],
        task: Task,
    ) -> Result<Vec<Joint>>;
}

impl<W: Walk> AnyWalk for W {
    fn dice(&self) -> &[Pool; 2] {
        self.pools()
    }

    fn family_key(&self) -> Key {
        self.family()
    }

    fn cost_of(&self, pools: &[Pool; 2], members: &[&dyn AnyWalk]) -> Cost {
        W::cost(pools, &typed(members))
    }

    fn walk_for(
        &self,
        pools: &[Pool; 2],
        members: &[&dyn AnyWalk],
        task: Task,
    ) -> Result<Vec<Joint>> {
        W::walk(pools, &typed(members), task)
    }
}

fn typed<'a, W: Walk>(members: &[&'a dyn AnyWalk]) -> Vec<&'a W> {
    members
        .iter()
        .filter_map(|&member| (member as &dyn Any).downcast_ref())
        .collect()
}

/// One walk, and the rounds that it serves.
struct Pass<'a> {
    pools: [Pool; 2],
    members: Vec<&'a dyn AnyWalk>,
    places: Vec<usize>,
    cost: Cost,
}

impl<'a> Pass<'a> {
    fn new(rounds: &[&'a dyn AnyWalk], places: Vec<usize>) -> Self {
        let members: Vec<&dyn AnyWalk> = places.iter().map(|&place| rounds[place]).collect();
        let pools = Side::both(|side| Pool::covering(members.iter().map(|m| &m.dice()[side])));
        let cost = members[0].cost_of(&pools, &members);
        Self {
            pools,
            members,
            places,
            cost,
        }
    }
}

pub struct Passes<'a>(Vec<Pass<'a>>);

impl<'a> Passes<'a> {
    pub fn plan(rounds: Vec<&'a dyn AnyWalk>) -> Self {
        let mut families: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (place, round) in rounds.iter().enumerate() {
            families.entry(round.family_key()).or_default().push(place);
        }
        let mut families: Vec<Vec<usize>> = families.into_values().collect();
        families.sort();

        let mut passes = Vec::new();
        for family in families {
            let parts = under_the_largest(&rounds, family.clone());
            let apart: Vec<Pass> = parts
                .into_iter()
                .map(|part| Pass::new(&rounds, part))
                .collect();
            // 200 v 1 beside 1 v 200 is far cheaper as two walks than as one of 200 v 200.
            let seconds: f64 = apart.iter().map(|pass| pass.cost.seconds).sum();
            let shared = (apart.len() > 1).then(|| Pass::new(&rounds, family));
            match shared.filter(|pass| pass.cost.seconds <= seconds && pass.cost.check().is_ok()) {
                Some(shared) => passes.push(shared),
                None => passes.extend(apart),
            }
        }
        Self(passes)
    }

    pub fn cost(&self) -> Cost {
        self.0.iter().map(|pass| pass.cost).sum()
    }

    /// The joint distribution of each round, in order.
    pub fn walk(&self, task: Task) -> Result<Vec<Joint>> {
        let whole = self.cost().seconds;
        let walk = |pass: &&Pass| {
            let part = task.part(pass.cost.seconds / whole);
            pass.members[0].walk_for(&pass.pools, &pass.members, part)
        };
        let (heavy, light): (Vec<&Pass>, Vec<&Pass>) = self
            .0
            .iter()
            .partition(|pass| pass.cost.bytes > HEAVY_BYTES);
        let mut walked = parallel::try_map(&light, walk)?;
        for pass in &heavy {
            walked.push(walk(pass)?);
        }
        let places = light.iter().chain(&heavy).flat_map(|pass| &pass.places);
        let mut joints: Vec<(&usize, Joint)> = places.zip(walked.into_iter().flatten()).collect();
        joints.sort_by_key(|&(place, _)| place);
        Ok(joints.into_iter().map(|(_, joint)| joint).collect())
    }
}

/// Divides a family among those of its members that no other holds within it.
fn under_the_largest(rounds: &[&dyn AnyWalk], mut family: Vec<usize>) -> Vec<Vec<usize>> {
    family.sort_by_key(|&place| Reverse(rounds[place].dice().iter().map(Pool::len).sum::<usize>()));
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for place in family {
        let holds_it = |part: &&mut Vec<usize>| {
            let (largest, own) = (rounds[part[0]].dice(), rounds[place].dice());
            largest[0].covers(&own[0]) && largest[1].covers(&own[1])
        };
        match parts.iter_mut().find(holds_it) {
            Some(part) => part.push(place),
            None => parts.push(vec![place]),
        }
    }
    parts
}
