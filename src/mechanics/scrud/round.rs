//! One round of SCRUD, the plain way.

use crate::dice::{Pool, Side};
use crate::mechanics::ending::{RESULT, ROUND_RESULTS, result_place};
use crate::mechanics::forces::LOSSES;
use crate::mechanics::{Measure, Shape};
use crate::odds::{Distribution, Histogram, Tally};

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
    pub fn key(&self, key: &mut Vec<i32>) {
        self.pools.iter().for_each(|pool| pool.key(key));
        key.extend([
            self.ties.map_or(-1, |side| side as i32),
            self.overlap.into(),
            self.clamp.into(),
        ]);
    }

    /// A bound on the defeats that each side can suffer.
    pub fn most_defeats(&self) -> [usize; 2] {
        let pairs = self.pools[0].len().min(self.pools[1].len());
        Side::BOTH.map(|side| {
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
            (
                places,
                winner
                    .filter(|&side| places[side] == place)
                    .map(Side::enemy),
            )
        })
    }

    /// The defeats that each side suffers. 6,5,3,3,1 against 6,4,4 pairs 6–6 (nothing), 5–4 and
    /// 3–4, so each suffers one.
    pub fn defeats(&self, mut scores: [Vec<i8>; 2]) -> [u16; 2] {
        scores
            .iter_mut()
            .for_each(|line| line.sort_unstable_by(|a, b| b.cmp(a)));
        let mut defeats = [0; 2];
        let losers = self
            .contests([&scores[0], &scores[1]])
            .filter_map(|contest| contest.1);
        losers.for_each(|side| defeats[side] += 1);
        defeats
    }

    /// The most defeats that a side can really suffer: all its dice low, all the enemy's high.
    pub fn worst_case(&self, victim: Side) -> usize {
        let scores = Side::BOTH.map(|side| {
            let dice = self.pools[side].dice();
            dice.map(|die| die.score(if side == victim { 1 } else { die.sides }, self.clamp))
                .collect()
        });
        self.defeats(scores)[victim].into()
    }
}

static DEFEATS: [Measure; 2] = [
    Measure::new("attacker_defeats", "attacker's defeats", Shape::Count).favours(Side::Defender),
    Measure::new("defender_defeats", "defender's defeats", Shape::Count).favours(Side::Attacker),
];
static NET: Measure = Measure::new(
    "net_defeats",
    "net defeats (defender's minus attacker's)",
    Shape::Net,
)
.favours(Side::Attacker);

pub const MEASURES: &[&Measure] = &[
    &RESULT,
    &DEFEATS[0],
    &DEFEATS[1],
    &NET,
    &LOSSES[0],
    &LOSSES[1],
];

/// How one round's defeats become losses.
#[derive(Clone, Copy, Debug)]
pub struct Losses {
    pub units: [usize; 2],
    pub defeats_per_loss: usize,
}

impl Losses {
    pub fn of(&self, side: Side, defeats: usize) -> usize {
        (defeats / self.defeats_per_loss).min(self.units[side])
    }

    /// [`MEASURES`].
    pub fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let (mut results, mut net) = ([0.0; 3], Histogram::default());
        for ([attacker, defender], weight) in tally.sides.iter() {
            results[result_place(Side::higher([defender, attacker]))] += weight;
            net.add(i32::from(defender) - i32::from(attacker), weight);
        }
        let defeats = Side::BOTH.map(|side| tally.marginal(side));
        let losses = Side::BOTH.map(|side| defeats[side].map(|n| self.of(side, n as usize) as i32));
        let result = Distribution::named(ROUND_RESULTS, &results, tally.exact);
        [result]
            .into_iter()
            .chain(defeats)
            .chain([net.finish(tally.exact)])
            .chain(losses)
            .collect()
    }
}
