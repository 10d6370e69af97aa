//! Shares one walk among rounds that differ only in how many dice of each kind they have.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::cost::{Cost, HEAVY_BYTES};
use crate::dice::{Pool, Side};
use crate::odds::Joint;

/// A mechanic's way of finding the exact odds of one round.
pub trait Walk: Sync {
    fn pools(&self) -> &[Pool; 2];

    /// What else must be equal for two rounds to share a walk.
    fn kin(&self) -> Vec<i32>;

    /// The cost of a walk over `pools` that serves these members of one family.
    fn cost(pools: &[Pool; 2], members: &[&Self]) -> Cost;

    fn walk(pools: &[Pool; 2], members: &[&Self]) -> Vec<Joint>;
}

struct Pass<'a, W> {
    pools: [Pool; 2],
    members: Vec<&'a W>,
    places: Vec<usize>,
    cost: Cost,
}

impl<'a, W: Walk> Pass<'a, W> {
    fn new(rounds: &[&'a W], places: Vec<usize>) -> Self {
        let members: Vec<&W> = places.iter().map(|&place| rounds[place]).collect();
        let pools = Side::BOTH.map(|side| {
            let most = |at: usize| members.iter().map(|m| m.pools()[side].groups()[at].1).max();
            let kinds = members[0].pools()[side].groups().iter().enumerate();
            Pool::new(kinds.map(|(at, group)| (group.0, most(at).unwrap_or(0))))
        });
        let cost = W::cost(&pools, &members);
        Self {
            pools,
            members,
            places,
            cost,
        }
    }
}

fn plan<'a, W: Walk>(rounds: &[&'a W]) -> Vec<Pass<'a, W>> {
    let mut families: BTreeMap<Vec<i32>, Vec<usize>> = BTreeMap::new();
    for (place, round) in rounds.iter().enumerate() {
        let mut kin = round.kin();
        for pool in round.pools() {
            kin.extend(
                pool.groups()
                    .iter()
                    .flat_map(|(die, _)| [die.sides.into(), i32::from(die.modifier)]),
            );
            kin.push(0);
        }
        families.entry(kin).or_default().push(place);
    }
    let mut passes = Vec::new();
    for places in families.into_values() {
        let shared = Pass::new(rounds, places);
        // 200 v 1 beside 1 v 200 is far cheaper as two walks than as one of 200 v 200.
        let (mut apart, mut seconds) = (Vec::new(), 0.0);
        for &place in shared
            .places
            .iter()
            .rev()
            .filter(|_| shared.places.len() > 1)
        {
            if seconds >= shared.cost.seconds && shared.cost.check().is_ok() {
                break;
            }
            let alone = Pass::new(rounds, vec![place]);
            seconds += alone.cost.seconds;
            apart.push(alone);
        }
        let fits = Cost {
            seconds: 0.0,
            ..shared.cost
        }
        .check()
        .is_ok();
        if apart.len() < shared.places.len() || fits && seconds >= shared.cost.seconds {
            passes.push(shared);
        } else {
            passes.append(&mut apart);
        }
    }
    passes
}

pub fn cost<W: Walk>(rounds: &[&W]) -> Cost {
    plan(rounds).iter().map(|pass| pass.cost).sum()
}

/// The joint distribution of each round, in order.
pub fn joints<W: Walk>(rounds: &[&W]) -> Vec<Joint> {
    let (heavy, light): (Vec<_>, Vec<_>) = plan(rounds)
        .into_iter()
        .partition(|p| p.cost.bytes > HEAVY_BYTES);
    let walk = |pass: &Pass<W>| W::walk(&pass.pools, &pass.members);
    let mut walked: Vec<_> = light.par_iter().map(walk).collect();
    walked.extend(heavy.iter().map(walk));
    let mut joints = vec![Joint::default(); rounds.len()];
    let places = light.iter().chain(&heavy).flat_map(|pass| &pass.places);
    places
        .zip(walked.into_iter().flatten())
        .for_each(|(&place, joint)| joints[place] = joint);
    joints
}
