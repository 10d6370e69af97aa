//! One round of SCRUD, the plain way.

use crate::dice::{Pool, Side};

/// The dice that roll, and how they are paired.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Round {
    pub pools: [Pool; 2],
    /// Who wins a pair of equal dice.
    pub ties: Option<Side>,
    pub overlap: bool,
    pub clamp: bool,
}

impl Round {
    /// A bound on the defeats that each side can suffer.
    pub fn most_defeats(&self) -> [usize; 2] {
        let pairs = self.pools[0].len().min(self.pools[1].len());
        Side::both(|side| {
            if self.overlap {
                self.pools[side.enemy()].len()
            } else {
                pairs
            }
        })
    }

    /// Each contest between two lines of scores, highest first: the places of the two dice, and
    /// the side that suffers a defeat. An overlapping die meets the enemy's lowest, at no risk.
    #[inline]
    pub fn contests<'a>(
        &'a self,
        lines: [&'a [i8]; 2],
    ) -> impl Iterator<Item = ([usize; 2], Option<Side>)> + 'a {
        let [attackers, defenders] = lines.map(<[i8]>::len);
        let count = if self.overlap {
            attackers.max(defenders)
        } else {
            attackers.min(defenders)
        };
        (0..count).map(move |place| {
            let places = [place.min(attackers - 1), place.min(defenders - 1)];
            let winner = Side::higher([lines[0][places[0]], lines[1][places[1]]]).or(self.ties);
            let winner = winner.filter(|&side| places[side] == place);
            (places, winner.map(Side::enemy))
        })
    }

    /// The defeats that each side suffers. 6,5,3,3,1 against 6,4,4 pairs 6–6 (nothing), 5–4 and
    /// 3–4, so each suffers one.
    pub fn defeats(&self, mut scores: [Vec<i8>; 2]) -> [u16; 2] {
        for line in &mut scores {
            line.sort_unstable_by(|a, b| b.cmp(a));
        }
        let mut defeats = [0; 2];
        for (_, loser) in self.contests([&scores[0], &scores[1]]) {
            if let Some(side) = loser {
                defeats[side] += 1;
            }
        }
        defeats
    }

    /// The most defeats that a side can really suffer: all its dice low, all the enemy's high.
    pub fn worst_case(&self, victim: Side) -> usize {
        let scores = Side::both(|side| {
            let dice = self.pools[side].dice();
            dice.map(|die| die.score(if side == victim { 1 } else { die.sides }, self.clamp))
                .collect()
        });
        self.defeats(scores)[victim].into()
    }
}

/// One round, and how its defeats become losses.
#[derive(Debug)]
pub struct Clash {
    pub round: Round,
    pub units: [usize; 2],
    pub defeats_per_loss: usize,
}

impl Clash {
    pub fn losses(&self, side: Side, defeats: usize) -> usize {
        (defeats / self.defeats_per_loss).min(self.units[side])
    }
}
