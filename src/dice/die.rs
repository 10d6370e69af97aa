//! One unit's die.

use std::cmp::Ordering;
use std::fmt;

use rand::{Rng, RngExt};

use crate::words::joined;

pub const MOST_FACES: usize = 20;

/// A face is known by its place among the die's, from 1 for the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    pub modifier: i8,
    pub sides: u8,
    /// How many of the lowest faces are rolled again, once.
    pub rerolled: u8,
    /// What is written on the faces, lowest first.
    pips: [u8; MOST_FACES],
}

impl Die {
    pub const D6: Self = Self::plain(6);

    pub const fn plain(sides: u8) -> Self {
        let (mut pips, mut face) = ([0; MOST_FACES], 0);
        while face < sides {
            pips[face as usize] = face + 1;
            face += 1;
        }
        Self {
            modifier: 0,
            sides,
            rerolled: 0,
            pips,
        }
    }

    /// A die with these 2 to 20 numbers on its faces.
    pub fn listed(faces: &[u8]) -> Self {
        let mut pips = [0; MOST_FACES];
        pips[..faces.len()].copy_from_slice(faces);
        pips[..faces.len()].sort_unstable();
        Self {
            modifier: 0,
            sides: faces.len() as u8,
            rerolled: 0,
            pips,
        }
    }

    pub fn faces(&self) -> &[u8] {
        &self.pips[..self.sides.into()]
    }

    /// Whether its faces run from 1 up.
    pub fn is_plain(&self) -> bool {
        self.pips == Self::plain(self.sides).pips
    }

    pub fn at(self, modifier: i8) -> Self {
        Self { modifier, ..self }
    }

    /// The same, but rolled again if it shows this or less.
    pub fn rerolling(self, most: Option<u8>) -> Self {
        let rerolled = self
            .faces()
            .iter()
            .filter(|&&pips| Some(pips) <= most)
            .count() as u8;
        // To roll every face again is to roll once.
        Self {
            rerolled: rerolled % self.sides,
            ..self
        }
    }

    /// The face on which it ends, after any reroll.
    pub fn roll(&self, rng: &mut impl Rng) -> u8 {
        let first = rng.random_range(1..=self.sides);
        match first <= self.rerolled {
            true => rng.random_range(1..=self.sides),
            false => first,
        }
    }

    pub fn pips(&self, face: u8) -> u8 {
        self.pips[usize::from(face) - 1]
    }

    /// What a face counts as. With `clamp`, 6+2 on a d6 is 6, and 1−1 is 1.
    pub fn score(&self, face: u8, clamp: bool) -> i8 {
        let score = self.pips(face) as i8 + self.modifier;
        match clamp {
            true => score.clamp(self.pips(1) as i8, self.pips(self.sides) as i8),
            false => score,
        }
    }

    /// The score of each face, lowest first.
    pub fn scores(self, clamp: bool) -> impl Iterator<Item = i8> {
        (1..=self.sides).map(move |face| self.score(face, clamp))
    }

    pub fn faces_reaching(self, score: i8, clamp: bool) -> u8 {
        self.scores(clamp).filter(|&own| own >= score).count() as u8
    }

    /// The chance of ending on one of some faces.
    pub fn chance(&self, counts: impl Fn(u8) -> bool) -> f64 {
        let (sides, rerolled) = (u32::from(self.sides), u32::from(self.rerolled));
        let ways = |face: u8| rerolled + if face > self.rerolled { sides } else { 0 };
        let ways: u32 = (1..=self.sides)
            .filter(|&face| counts(face))
            .map(ways)
            .sum();
        f64::from(ways) / f64::from(sides * sides)
    }

    pub fn chance_of(&self, score: i8, clamp: bool) -> f64 {
        self.chance(|face| self.score(face, clamp) == score)
    }
}

/// The units' rank: by modifier, then by mean face, then by their faces from the highest down.
impl Ord for Die {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_faces = || {
            if self.pips == other.pips {
                return Ordering::Equal;
            }
            let total = |die: &Self| die.pips.iter().map(|&pips| u32::from(pips)).sum::<u32>();
            let mean =
                (total(self) * u32::from(other.sides)).cmp(&(total(other) * u32::from(self.sides)));
            mean.then_with(|| self.faces().iter().rev().cmp(other.faces().iter().rev()))
        };
        let rest = (self.sides, self.rerolled).cmp(&(other.sides, other.rerolled));
        self.modifier
            .cmp(&other.modifier)
            .then_with(by_faces)
            .then(rest)
    }
}

impl PartialOrd for Die {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_plain() {
            true => write!(f, "d{}", self.sides)?,
            false => write!(f, "d[{}]", joined(self.faces(), ","))?,
        }
        match self.modifier {
            0 => Ok(()),
            modifier => write!(f, "@{modifier:+}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Die;

    #[test]
    fn a_modified_die_stays_on_its_faces() {
        assert_eq!(Die::D6.at(2).score(6, true), 6);
        assert_eq!(Die::D6.at(-1).score(1, true), 1);
        assert_eq!(Die::D6.at(-1).score(1, false), 0);
        let average = Die::listed(&[2, 3, 3, 4, 4, 5]);
        assert_eq!(
            average.at(1).scores(true).collect::<Vec<_>>(),
            [3, 4, 4, 5, 5, 5]
        );
        assert_eq!(average.at(-1).score(1, true), 2);
    }

    #[test]
    fn a_rerolled_face_comes_up_only_the_second_time() {
        let die = Die::D6.rerolling(Some(2));
        assert_eq!(
            [1, 3].map(|score| die.chance_of(score, true)),
            [2.0 / 36.0, 8.0 / 36.0]
        );
    }
}
