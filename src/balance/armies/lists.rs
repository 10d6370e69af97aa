//! The army lists that a budget allows.

use std::collections::BTreeSet;
use std::iter::repeat_n;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

/// How many there are of each of the roster's units.
pub type List = Vec<u8>;

/// The kind of each of a list's units.
pub fn units_of(list: &[u8]) -> Vec<u8> {
    let units = |(kind, &count): (usize, &u8)| repeat_n(kind as u8, count.into());
    list.iter().enumerate().flat_map(units).collect()
}

/// How many a list may have of some kinds together.
#[derive(Clone, Debug)]
pub struct Quota {
    pub kinds: Vec<usize>,
    pub least: usize,
    pub most: usize,
}

impl Quota {
    fn count(&self, list: &[u8]) -> usize {
        self.kinds.iter().map(|&kind| usize::from(list[kind])).sum()
    }
}

#[derive(Clone, Debug)]
pub struct Allowed {
    pub points: f64,
    pub costs: Vec<f64>,
    /// One of them keeps the whole list within what a side can field.
    pub quotas: Vec<Quota>,
    /// Whether a list must leave no room for another unit.
    pub must_be_full: bool,
}

impl Allowed {
    pub fn cost(&self, list: &[u8]) -> f64 {
        let costs = list.iter().zip(&self.costs);
        costs.map(|(&count, cost)| f64::from(count) * cost).sum()
    }

    /// The same, with at least one of a kind or with none.
    pub fn with(&self, kind: usize, is_wanted: bool) -> Self {
        let (least, most) = if is_wanted { (1, usize::MAX) } else { (0, 0) };
        let (mut allowed, kinds) = (self.clone(), vec![kind]);
        allowed.quotas.push(Quota { kinds, least, most });
        allowed
    }

    fn has_room(&self, list: &[u8], kind: usize) -> bool {
        let is_met = |quota: &Quota| quota.kinds.contains(&kind) && quota.count(list) >= quota.most;
        // Tenths do not add up exactly.
        self.cost(list) + self.costs[kind] <= self.points + 1e-7 && !self.quotas.iter().any(is_met)
    }

    fn room_for(&self, list: &[u8]) -> Vec<usize> {
        (0..list.len())
            .filter(|&kind| self.has_room(list, kind))
            .collect()
    }

    /// For a list that is within the points.
    pub fn allows(&self, list: &[u8]) -> bool {
        let is_kept = |quota: &Quota| (quota.least..=quota.most).contains(&quota.count(list));
        self.quotas.iter().all(is_kept)
            && !(self.must_be_full && (0..list.len()).any(|kind| self.has_room(list, kind)))
    }

    /// Every list, unless there are more than `most`.
    pub fn all(&self, most: usize) -> Option<Vec<List>> {
        let (mut lists, mut list) = (Vec::new(), vec![0; self.costs.len()]);
        // Counts run like the wheels of a meter, each turning over when it has no more room.
        for _ in 0..100 * most {
            if self.allows(&list) {
                lists.push(list.clone());
            }
            let mut kind = 0;
            while kind < list.len() && !self.has_room(&list, kind) {
                list[kind] = 0;
                kind += 1;
            }
            match list.get_mut(kind) {
                _ if lists.len() > most => return None,
                Some(count) => *count += 1,
                None => return Some(lists),
            }
        }
        None
    }

    /// A list with what the quotas ask for, and then mostly one or two kinds.
    pub fn any(&self, rng: &mut Xoshiro256PlusPlus) -> Option<List> {
        let mut pick = |kinds: &[usize]| {
            let at = rng.random_range(0..kinds.len().max(1) as u32);
            kinds.get(at as usize).copied()
        };
        let mut list = vec![0; self.costs.len()];
        for quota in &self.quotas {
            let mut kinds = quota.kinds.clone();
            // Only the cheapest may be affordable, so they are given the best chance.
            kinds.sort_by(|&a, &b| self.costs[a].total_cmp(&self.costs[b]));
            kinds.truncate(1 + pick(&Vec::from_iter(0..kinds.len()))?);
            while quota.count(&list) < quota.least {
                kinds.retain(|&kind| self.has_room(&list, kind));
                list[pick(&kinds)?] += 1;
            }
        }
        loop {
            let room = self.room_for(&list);
            let Some(favourite) = pick(&room) else { break };
            let mut kinds = vec![favourite; 2];
            kinds.extend((0..2).filter_map(|_| pick(&room)));
            while let Some(kind) = pick(&kinds).filter(|&kind| self.has_room(&list, kind)) {
                list[kind] += 1;
            }
        }
        self.allows(&list).then_some(list)
    }

    /// The lists that have given up some units of one kind, or none, for others.
    pub fn near(&self, list: &[u8]) -> BTreeSet<List> {
        let mut near = BTreeSet::new();
        for (given_up, &count) in list.iter().enumerate().filter(|&(_, &count)| count > 0) {
            for fewer in [0, 1, 2, count / 2, count]
                .into_iter()
                .filter(|&fewer| fewer <= count)
            {
                let mut rest = list.to_vec();
                rest[given_up] -= fewer;
                for kind in self.room_for(&rest) {
                    near.extend([1, u8::MAX].map(|most| self.filled(rest.clone(), kind, most)));
                }
                near.insert(rest);
            }
        }
        near.retain(|list| self.allows(list));
        near
    }

    /// With up to so many more of one kind, and any change spent on the dearest units that it buys.
    fn filled(&self, mut list: List, kind: usize, most: u8) -> List {
        for _ in 0..most {
            if !self.has_room(&list, kind) {
                break;
            }
            list[kind] += 1;
        }
        let by_cost = |a: &usize, b: &usize| self.costs[*a].total_cmp(&self.costs[*b]);
        while let Some(dearest) = self.room_for(&list).into_iter().max_by(by_cost) {
            list[dearest] += 1;
        }
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_full_list_within_the_quotas_is_found() {
        let quota = Quota {
            kinds: vec![0],
            least: 0,
            most: 2,
        };
        let allowed = Allowed {
            points: 12.0,
            costs: vec![3.0, 5.0],
            quotas: vec![quota],
            must_be_full: true,
        };
        assert_eq!(allowed.all(10), Some(vec![vec![2, 1], vec![0, 2]]));
        assert_eq!(allowed.with(1, false).all(10), Some(vec![vec![2, 0]]));
        assert_eq!(allowed.all(1), None);
        assert!(allowed.near(&[2, 1]).contains(&vec![0, 2]));
    }
}
