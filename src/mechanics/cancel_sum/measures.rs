//! The measures of one round of cancel-and-sum.

use super::scoring::Scoring;
use crate::dice::Side;
use crate::mechanics::fight_measures::{RESULT, ROUND_RESULTS, result_place};
use crate::mechanics::{Measure, Shape};
use crate::odds::{Distribution, Histogram, Tally};

/// The winners, in the order of [`ROUND_RESULTS`].
const WINNERS: [Option<Side>; 3] = [Some(Side::Attacker), None, Some(Side::Defender)];

/// A tally, gathered by what the table makes of it.
pub struct Gathered {
    /// The winner, the row that each side inflicts, and the weight.
    pub rows: Vec<(Option<Side>, [usize; 2], f64)>,
    /// By result and side: the weight of each sum.
    sums: [[Vec<f64>; 2]; 3],
}

impl Gathered {
    /// The winner, a side, one of its sums, and the weight.
    pub fn sums(&self) -> impl Iterator<Item = (Option<Side>, Side, u16, f64)> {
        let each = WINNERS
            .into_iter()
            .zip(&self.sums)
            .flat_map(|(winner, sums)| Side::both(|side| (winner, side, &sums[side])));
        let all = each.flat_map(|(winner, side, weights)| {
            (0..)
                .zip(weights)
                .map(move |(sum, &weight)| (winner, side, sum, weight))
        });
        all.filter(|entry| entry.3 > 0.0)
    }
}

impl Scoring {
    /// The one pass over a tally, in which the table is never searched.
    pub fn gather(&self, tally: &Tally) -> Gathered {
        let highest = tally.sides.iter().fold([0; 2], |most, (sums, _)| {
            [most[0].max(sums[0]), most[1].max(sums[1])]
        });
        let inflicts = WINNERS.map(|winner| {
            Side::both(|side| {
                let rows = (0..=highest[side]).map(|sum| self.row_for(side, winner, sum));
                rows.collect::<Vec<usize>>()
            })
        });
        let height = self.ladder().top() + 1;
        let mut sums = WINNERS.map(|_| highest.map(|sum| vec![0.0; usize::from(sum) + 1]));
        let mut rows = vec![0.0; WINNERS.len() * height * height];
        for (pair, weight) in tally.sides.iter() {
            let (result, [ours, theirs]) = (result_place(self.winner(pair)), pair.map(usize::from));
            sums[result][0][ours] += weight;
            sums[result][1][theirs] += weight;
            rows[(result * height + inflicts[result][0][ours]) * height
                + inflicts[result][1][theirs]] += weight;
        }
        let seen = rows.into_iter().enumerate().filter(|entry| entry.1 > 0.0);
        let rows = seen.map(|(at, weight)| {
            (
                WINNERS[at / height / height],
                [at / height % height, at % height],
                weight,
            )
        });
        Gathered {
            rows: rows.collect(),
            sums,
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
            .sums()
            .for_each(|(_, side, sum, weight)| scores[side].add(self.score(side, sum), weight));
        for &(winner, inflicts, weight) in &gathered.rows {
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
        &Measure::new("attacker_losses", "SP lost by the attacker", Shape::Count).favours(Defender),
        &Measure::new("defender_losses", "SP lost by the defender", Shape::Count).favours(Attacker),
        &Measure::new("net_losses", "attacker's lead in SP inflicted", Shape::Net)
            .favours(Attacker),
        &Measure::new("total_losses", "SP lost by both sides", Shape::Count),
        &Measure::new("attacker_effects", "effect on the attacker", Shape::Events)
            .favours(Defender),
        &Measure::new("defender_effects", "effect on the defender", Shape::Events)
            .favours(Attacker),
        &Measure::new("winner_row", "row inflicted by the winner", Shape::Row),
        &Measure::new("loser_row", "row inflicted by the loser", Shape::Row),
    ]
};
