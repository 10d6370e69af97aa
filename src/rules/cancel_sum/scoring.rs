//! From two sums to a winner, scores and rows; and the measures of one round.

use std::sync::Arc;

use crate::dice::Side;
use crate::odds::{Distribution, Histogram, Tally};
use crate::rules::ending::{RESULT, ROUND_RESULTS, result_place};
use crate::rules::table::{Column, Ladder, Table};
use crate::rules::{Measure, Shape};

/// What happens when neither side is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    /// In ranged fire this is the ranged column, which both sides read whoever is higher.
    BothRead(Column),
    NoEffect,
    WonBy(Side),
}

#[derive(Clone, Debug)]
pub struct Scoring {
    pub table: Arc<Table>,
    /// Whether the side rolls any dice.
    pub armed: [bool; 2],
    /// The side's own Grit and Gear, with its cover.
    pub grit: [i32; 2],
    /// Rows up for the results that the side inflicts, less its enemy's cover.
    pub shift: [i32; 2],
    pub winner_shift: i32,
    /// Whether the winner is found after Grit.
    pub by_score: bool,
    pub ties: Ties,
}

/// All that follows from two sums before the thresholds are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub winner: Option<Side>,
    pub scores: [i32; 2],
    /// The column that each side reads, if it inflicts anything.
    pub columns: [Option<Column>; 2],
}

impl Scoring {
    pub fn is_ranged(&self) -> bool {
        self.ties == Ties::BothRead(Column::Ranged)
    }

    /// The columns that this kind of combat reads.
    pub fn columns(&self) -> &'static [Column] {
        if self.is_ranged() { &[Column::Ranged] } else { &[Column::Winner, Column::Loser] }
    }

    pub fn ladder(&self) -> &Ladder {
        self.table.ladder(self.columns()[0])
    }

    #[inline]
    pub fn score(&self, side: Side, sum: u16) -> i32 {
        if self.armed[side] { (i32::from(sum) - self.grit[side.enemy()]).max(0) } else { 0 }
    }

    #[inline]
    pub fn verdict(&self, sums: [u16; 2]) -> Verdict {
        let scores = [self.score(Side::Attacker, sums[0]), self.score(Side::Defender, sums[1])];
        let higher = if self.by_score { Side::higher(scores) } else { Side::higher(sums) };
        let winner = if let Ties::WonBy(side) = self.ties { higher.or(Some(side)) } else { higher };
        let column = |side: Side| match (winner, self.ties) {
            _ if !self.armed[side] => None,
            (_, Ties::BothRead(Column::Ranged)) => Some(Column::Ranged),
            (Some(winner), _) => Some(if winner == side { Column::Winner } else { Column::Loser }),
            (None, Ties::BothRead(column)) => Some(column),
            (None, _) => None,
        };
        Verdict { winner, scores, columns: [column(Side::Attacker), column(Side::Defender)] }
    }

    /// All of a side's shifts when it reads a column.
    #[inline]
    pub fn shifts(&self, side: Side, column: Column) -> i32 {
        self.shift[side] + if column == Column::Winner { self.winner_shift } else { 0 }
    }

    /// The row that a side inflicts with a score in a column.
    #[inline]
    pub fn row(&self, side: Side, column: Column, score: i32) -> usize {
        let shifted = self.table.row_reached(column, score) as i32 + self.shifts(side, column);
        shifted.clamp(0, self.table.thresholds(column).len() as i32) as usize
    }

    /// The row that each side inflicts. A winner who scores 17 on the standard table inflicts
    /// row 4: Disordered, 2 SP and Retire.
    #[inline]
    pub fn inflicts(&self, verdict: &Verdict) -> [usize; 2] {
        let row = |side: Side| {
            verdict.columns[side].map_or(0, |c| self.row(side, c, verdict.scores[side]))
        };
        [row(Side::Attacker), row(Side::Defender)]
    }

    pub fn key(&self, key: &mut Vec<i32>) {
        let ties = match self.ties {
            Ties::BothRead(column) => column as i32,
            Ties::NoEffect => 3,
            Ties::WonBy(side) => 4 + side as i32,
        };
        key.extend(self.grit.into_iter().chain(self.shift));
        key.extend([self.winner_shift, self.by_score.into(), ties, self.ladder().top() as i32]);
        key.extend(self.columns().iter().flat_map(|&column| self.table.thresholds(column)));
        key.extend((1..=self.ladder().top()).map(|row| self.ladder().losses(row)));
    }

    /// [`MEASURES`].
    pub fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let ladder = self.ladder();
        let mut results = [0.0; 3];
        let [mut scores, mut suffers, mut rows, mut losses] = <[[Histogram; 2]; 4]>::default();
        for (sums, weight) in tally.sides.iter() {
            let verdict = self.verdict(sums);
            let inflicts = self.inflicts(&verdict);
            results[result_place(verdict.winner)] += weight;
            for side in Side::BOTH {
                scores[side].add(verdict.scores[side], weight);
                suffers[side.enemy()].add(inflicts[side] as i32, weight);
            }
            if let Some(winner) = verdict.winner.filter(|_| !self.is_ranged()) {
                rows[0].add(inflicts[winner] as i32, weight);
                rows[1].add(inflicts[winner.enemy()] as i32, weight);
            }
            let [defenders, attackers] = inflicts.map(|row| ladder.losses(row));
            losses[0].add(defenders - attackers, weight);
            losses[1].add(defenders + attackers, weight);
        }
        let [scores, suffers, rows, both] =
            [scores, suffers, rows, losses].map(|pair| pair.map(|each| each.finish(tally.exact)));
        let lost = suffers.each_ref().map(|rows| rows.map(|row| ladder.losses(row as usize)));
        let effects = suffers.each_ref().map(|rows| {
            rows.events(
                ladder.conditions().map(|(name, first)| (name, move |row| row >= first as i32)),
            )
        });
        let result = Distribution::named(ROUND_RESULTS, &results, tally.exact);
        let pairs = [scores, suffers, lost, both, effects, rows];
        [result].into_iter().chain(pairs.into_iter().flatten()).collect()
    }
}

pub const MEASURES: &[&Measure] = {
    use Side::{Attacker, Defender};
    &[
        &RESULT,
        &Measure::new("attacker_score", "attacker's score", Shape::Score).favours(Attacker),
        &Measure::new("defender_score", "defender's score", Shape::Score).favours(Defender),
        &Measure::new("attacker_suffers", "row the attacker suffers", Shape::Row).favours(Defender),
        &Measure::new("defender_suffers", "row the defender suffers", Shape::Row).favours(Attacker),
        &Measure::new("attacker_losses", "SP the attacker loses", Shape::Count).favours(Defender),
        &Measure::new("defender_losses", "SP the defender loses", Shape::Count).favours(Attacker),
        &Measure::new("net_losses", "net SP lost (defender's minus attacker's)", Shape::Net)
            .favours(Attacker),
        &Measure::new("total_losses", "SP lost by both sides", Shape::Count),
        &Measure::new("attacker_effects", "effect on the attacker", Shape::Events)
            .favours(Defender),
        &Measure::new("defender_effects", "effect on the defender", Shape::Events)
            .favours(Attacker),
        &Measure::new("winner_row", "row the winner inflicts", Shape::Row),
        &Measure::new("loser_row", "row the loser inflicts", Shape::Row),
    ]
};
