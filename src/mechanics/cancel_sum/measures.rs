//! The measures of one round of cancel-and-sum.

use crate::dice::Side;
use crate::mechanics::fight_measures::{
    ATTACKER_EFFECTS, DEFENDER_EFFECTS, RESULT, ROUND_RESULTS, result_place,
};
use crate::mechanics::{Measure, Scoring, Shape};
use crate::odds::{Distribution, Histogram, Tally};

/// The winners, in the order of [`ROUND_RESULTS`].
const WINNERS: [Option<Side>; 3] = [Some(Side::Attacker), None, Some(Side::Defender)];

/// One way in which a round can go: its winner, and the row that each side inflicts.
#[derive(Clone, Copy)]
pub struct Blow {
    pub winner: Option<Side>,
    pub rows: [usize; 2],
    pub weight: f64,
}

/// The rounds with one winner in which a side has one sum.
pub struct SumRolled {
    pub winner: Option<Side>,
    pub side: Side,
    pub sum: u16,
    pub weight: f64,
}

/// What follows from one of a side's sums, under each of [`WINNERS`].
struct Sum {
    compared: i32,
    rows: [usize; 3],
    weights: [f64; 3],
}

/// A tally, gathered by what the table makes of it.
pub struct Gathered {
    pub blows: Vec<Blow>,
    /// Each side's, from 0 up.
    sums: [Vec<Sum>; 2],
}

impl Gathered {
    pub fn for_each_sum(&self, mut take: impl FnMut(SumRolled)) {
        for (result, winner) in WINNERS.into_iter().enumerate() {
            for side in Side::BOTH {
                for (sum, own) in (0..).zip(&self.sums[side]) {
                    let weight = own.weights[result];
                    if weight > 0.0 {
                        take(SumRolled {
                            winner,
                            side,
                            sum,
                            weight,
                        });
                    }
                }
            }
        }
    }
}

impl Scoring {
    /// The one pass over a tally, in which the table is never searched.
    pub fn gather(&self, tally: &Tally) -> Gathered {
        let highest = tally.sides.highest();
        let [mut attackers, mut defenders] = Side::both(|side| {
            let sum = |sum| Sum {
                compared: self.compared(side, sum),
                rows: [0; 3],
                weights: [0.0; 3],
            };
            let mut sums = Vec::from_iter((0..=highest[side]).map(sum));
            for (result, winner) in WINNERS.into_iter().enumerate() {
                for (sum, own) in (0..).zip(&mut sums) {
                    own.rows[result] = self.row_for(side, winner, sum);
                }
            }
            sums
        });
        let (height, tied) = (self.ladder().top() + 1, result_place(self.tie_winner()));
        let mut weights = vec![0.0; WINNERS.len() * height * height];
        for ([ours, theirs], weight) in tally.sides.iter() {
            let ours = &mut attackers[usize::from(ours)];
            let theirs = &mut defenders[usize::from(theirs)];
            let result = match Side::higher([ours.compared, theirs.compared]) {
                None => tied,
                winner => result_place(winner),
            };
            ours.weights[result] += weight;
            theirs.weights[result] += weight;
            weights[(result * height + ours.rows[result]) * height + theirs.rows[result]] += weight;
        }
        let seen = weights
            .into_iter()
            .enumerate()
            .filter(|entry| entry.1 > 0.0);
        let blows = seen.map(|(at, weight)| Blow {
            winner: WINNERS[at / height / height],
            rows: [at / height % height, at % height],
            weight,
        });
        Gathered {
            blows: blows.collect(),
            sums: [attackers, defenders],
        }
    }

    /// [`MEASURES`].
    pub fn read(&self, tally: &Tally) -> Vec<Distribution> {
        self.measures(&self.gather(tally), tally.exact)
    }

    pub fn measures(&self, gathered: &Gathered, exact: bool) -> Vec<Distribution> {
        let (ladder, mut results) = (self.ladder(), [0.0; 3]);
        let [mut scores, mut suffers, mut rows, mut losses] = <[[Histogram; 2]; 4]>::default();
        gathered
            .for_each_sum(|own| scores[own.side].add(self.score(own.side, own.sum), own.weight));
        for &Blow {
            winner,
            rows: inflicts,
            weight,
        } in &gathered.blows
        {
            results[result_place(winner)] += weight;
            for side in Side::BOTH {
                suffers[side.enemy()].add(inflicts[side] as i32, weight);
            }
            if let Some(winner) = winner.filter(|_| !self.is_ranged()) {
                rows[0].add(inflicts[winner] as i32, weight);
                rows[1].add(inflicts[winner.enemy()] as i32, weight);
            }
            let [defenders, attackers] = inflicts.map(|row| ladder.losses(row));
            losses[0].add(defenders - attackers, weight);
            losses[1].add(defenders + attackers, weight);
        }
        let [scores, suffers, rows, both] =
            [scores, suffers, rows, losses].map(|pair| pair.map(|each| each.finish(exact)));
        let lost = suffers
            .each_ref()
            .map(|rows| rows.map(|row| ladder.losses(row as usize)));
        let effects = suffers.each_ref().map(|rows| {
            let conditions = ladder.inflicting();
            rows.events(
                conditions.map(|(name, inflicts)| (name, move |row| inflicts(row as usize))),
            )
        });
        let result = Distribution::named(ROUND_RESULTS, &results, exact);
        let pairs = [scores, suffers, lost, both, effects, rows];
        [result]
            .into_iter()
            .chain(pairs.into_iter().flatten())
            .collect()
    }
}

pub const MEASURES: &[&Measure] = {
    use Side::{Attacker, Defender};
    &[
        &RESULT,
        &Measure::new("attacker_score", "attacker's score", Shape::Score).favours(Attacker),
        &Measure::new("defender_score", "defender's score", Shape::Score).favours(Defender),
        &Measure::new(
            "attacker_suffers",
            "row inflicted on the attacker",
            Shape::Row,
        )
        .favours(Defender),
        &Measure::new(
            "defender_suffers",
            "row inflicted on the defender",
            Shape::Row,
        )
        .favours(Attacker),
        &Measure::new("attacker_losses", "SP lost by the attacker", Shape::Count)
            .counting("SP lost", "SP lost")
            .favours(Defender),
        &Measure::new("defender_losses", "SP lost by the defender", Shape::Count)
            .counting("SP lost", "SP lost")
            .favours(Attacker),
        &Measure::new("net_losses", "attacker's lead in SP inflicted", Shape::Net)
            .favours(Attacker),
        &Measure::new("total_losses", "SP lost by both sides", Shape::Count),
        &ATTACKER_EFFECTS,
        &DEFENDER_EFFECTS,
        &Measure::new("winner_row", "row inflicted by the winner", Shape::Row),
        &Measure::new("loser_row", "row inflicted by the loser", Shape::Row),
    ]
};
