//! Dice as the engines see them.

use std::ops::Range;

use super::Die;

/// Dice that are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub die: Die,
    pub count: usize,
}

/// A side's dice in groups, best first. Forces that roll alike have equal pools.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pool(Vec<Group>);

impl Pool {
    pub fn new(dice: impl IntoIterator<Item = (Die, usize)>) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for (die, count) in dice.into_iter().filter(|&(_, count)| count > 0) {
            match groups.binary_search_by(|group| die.cmp(&group.die)) {
                Ok(at) => groups[at].count += count,
                Err(at) => groups.insert(at, Group { die, count }),
            }
        }
        Self(groups)
    }

    pub fn of_d6(count: usize) -> Self {
        Self::new([(Die::D6, count)])
    }

    /// The same, with every die rolled again if it shows this or less.
    pub fn rerolling(self, most: Option<u8>) -> Self {
        let rerolling = |group: &Group| (group.die.rerolling(most), group.count);
        match most {
            Some(_) => Self::new(self.0.iter().map(rerolling)),
            None => self,
        }
    }

    /// The same, with so many more dice like its best.
    pub fn with_best(mut self, more: usize) -> Self {
        if let Some(best) = self.0.first_mut() {
            best.count += more;
        }
        self
    }

    /// The smallest pool that holds each of some pools with the same kinds of dice.
    pub fn covering<'a>(mut pools: impl Iterator<Item = &'a Self>) -> Self {
        let mut largest = pools.next().cloned().unwrap_or_default();
        for pool in pools {
            for (most, group) in largest.0.iter_mut().zip(&pool.0) {
                most.count = most.count.max(group.count);
            }
        }
        largest
    }

    /// Whether it holds another pool with the same kinds of dice.
    pub fn covers(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(own, other)| own.count >= other.count)
    }

    /// Its groups, best first or else worst first.
    pub fn in_order(&self, best_first: bool) -> Vec<Group> {
        let mut groups = self.0.clone();
        if !best_first {
            groups.reverse();
        }
        groups
    }

    /// One die of each kind.
    pub fn kinds(&self) -> Self {
        Self::new(self.0.iter().map(|group| (group.die, 1)))
    }

    pub fn groups(&self) -> &[Group] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|group| group.count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each die, best first.
    pub fn dice(&self) -> impl Iterator<Item = Die> {
        self.0
            .iter()
            .flat_map(|group| std::iter::repeat_n(group.die, group.count))
    }

    /// The dice of these ranks, where 0 is the best.
    pub fn ranks(&self, ranks: Range<usize>) -> Self {
        let mut end = 0;
        Self::new(self.0.iter().map(|group| {
            let start = end;
            end += group.count;
            (
                group.die,
                end.min(ranks.end).saturating_sub(start.max(ranks.start)),
            )
        }))
    }

    /// The most that the dice can add up to, when each stays on its faces.
    pub fn highest_sum(&self) -> usize {
        self.0
            .iter()
            .map(|Group { die, count }| die.score(die.sides, true) as usize * count)
            .sum()
    }

    /// Every score that a die of either pool can show, highest first.
    pub fn scores(pools: &[Self; 2], clamp: bool) -> Vec<i8> {
        let groups = pools.iter().flat_map(Self::groups);
        let mut scores: Vec<i8> = groups.flat_map(|group| group.die.scores(clamp)).collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        scores.dedup();
        scores
    }
}

#[cfg(test)]
mod tests {
    use crate::dice::Force;

    #[test]
    fn units_rank_by_modifier_and_then_by_mean_face() {
        let pool = "1d20@-1 2d6 1d[2,3,3,4,4,5] 1d8 1d4@+1 1d6"
            .parse::<Force>()
            .unwrap()
            .pool(0);
        let ranked: Vec<_> = pool.dice().map(|die| die.to_string()).collect();
        assert_eq!(
            ranked,
            ["d4@+1", "d8", "d6", "d6", "d6", "d[2,3,3,4,4,5]", "d20@-1"]
        );
        assert_eq!(
            pool.ranks(1..3),
            "1d8 1d6".parse::<Force>().unwrap().pool(0)
        );
    }
}
