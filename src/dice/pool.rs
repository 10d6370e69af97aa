//! Dice as the engines see them.

use std::fmt;
use std::ops::Range;

/// One unit's die. The derived order is the units' rank: by modifier, then by size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Die {
    pub modifier: i8,
    pub sides: u8,
}

impl Die {
    pub const D6: Self = Self {
        modifier: 0,
        sides: 6,
    };

    /// What a face counts as. With `clamp`, 6+2 on a d6 is 6, and 1−1 is 1.
    pub fn score(self, face: u8, clamp: bool) -> i8 {
        let score = face as i8 + self.modifier;
        if clamp {
            score.clamp(1, self.sides as i8)
        } else {
            score
        }
    }

    /// The score of each face, lowest first.
    pub fn scores(self, clamp: bool) -> impl Iterator<Item = i8> {
        (1..=self.sides).map(move |face| self.score(face, clamp))
    }

    pub fn chance_of(self, score: i8, clamp: bool) -> f64 {
        self.scores(clamp).filter(|&s| s == score).count() as f64 / f64::from(self.sides)
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.modifier {
            0 => write!(f, "d{}", self.sides),
            modifier => write!(f, "d{}@{modifier:+}", self.sides),
        }
    }
}

/// A side's dice in groups of one kind, best first. Forces that roll alike have equal pools.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pool(Vec<(Die, usize)>);

impl Pool {
    pub fn new(groups: impl IntoIterator<Item = (Die, usize)>) -> Self {
        let mut groups: Vec<_> = groups.into_iter().filter(|group| group.1 > 0).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.0));
        groups.dedup_by(|next, kept| {
            let alike = next.0 == kept.0;
            kept.1 += if alike { next.1 } else { 0 };
            alike
        });
        Self(groups)
    }

    pub fn groups(&self) -> &[(Die, usize)] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|group| group.1).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each die, best first.
    pub fn dice(&self) -> impl Iterator<Item = Die> {
        self.0
            .iter()
            .flat_map(|&(die, count)| std::iter::repeat_n(die, count))
    }

    /// The dice of these ranks, where 0 is the best.
    pub fn ranks(&self, ranks: Range<usize>) -> Self {
        let mut end = 0;
        Self::new(self.0.iter().map(|&(die, count)| {
            let start = end;
            end += count;
            (
                die,
                end.min(ranks.end).saturating_sub(start.max(ranks.start)),
            )
        }))
    }

    /// The most that the dice can add up to, when each stays on its faces.
    pub fn highest_sum(&self) -> usize {
        self.0
            .iter()
            .map(|&(die, count)| die.score(die.sides, true) as usize * count)
            .sum()
    }

    /// Every score that a die of either pool can show, highest first.
    pub fn scores(pools: &[Self; 2], clamp: bool) -> Vec<i8> {
        let groups = pools.iter().flat_map(Self::groups);
        let mut scores: Vec<i8> = groups.flat_map(|group| group.0.scores(clamp)).collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        scores.dedup();
        scores
    }

    /// Appends the numbers that identify this pool to a random stream's key.
    pub fn key(&self, key: &mut Vec<i32>) {
        key.push(self.0.len() as i32);
        for &(die, count) in &self.0 {
            key.extend([count as i32, die.sides.into(), die.modifier.into()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Force;

    #[test]
    fn a_modified_die_stays_on_its_faces() {
        assert_eq!(
            Die {
                modifier: 2,
                sides: 6
            }
            .score(6, true),
            6
        );
        assert_eq!(
            Die {
                modifier: -1,
                sides: 6
            }
            .score(1, true),
            1
        );
        assert_eq!(
            Die {
                modifier: -1,
                sides: 6
            }
            .score(1, false),
            0
        );
    }

    #[test]
    fn units_rank_by_modifier_and_then_by_size() {
        let pool = "1d20@-1 2d6 1d8 1d4@+1 1d6"
            .parse::<Force>()
            .unwrap()
            .pool(0);
        let ranked: Vec<_> = pool.dice().map(|die| die.to_string()).collect();
        assert_eq!(ranked, ["d4@+1", "d8", "d6", "d6", "d6", "d20@-1"]);
        assert_eq!(
            pool.ranks(1..3),
            "1d8 1d6".parse::<Force>().unwrap().pool(0)
        );
    }
}
