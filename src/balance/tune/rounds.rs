//! The rounds of every matchup in one heap, so that a table is read once and not once for each.
//!
//! No table changes the two scores that a round comes to. Matchups that read their scores alike
//! can therefore share one joint distribution of them.

use std::collections::BTreeMap;

use super::draft::Draft;
use crate::balance::average::{Place, each_cell};
use crate::balance::harm::{Harm, Mishap};
use crate::balance::{Limits, Subject};
use crate::dice::Side;
use crate::error::Result;
use crate::study::{Answer, Runner};
use crate::table::{Column, Ladder};

/// Some rows of the original table, as a bit for each from row 1 up. A table has at most 100.
pub type RowSet = u128;

pub fn row_set(rows: impl IntoIterator<Item = bool>) -> RowSet {
    (0..)
        .zip(rows)
        .map(|(at, is_in)| RowSet::from(is_in) << at)
        .sum()
}

/// All that a row of a draft inflicts.
#[derive(Clone, Copy, Default)]
pub struct Inflicted {
    pub rows: RowSet,
    pub losses: i32,
}

/// The rounds that a chance is taken among, in each matchup.
#[derive(Clone, Copy)]
pub enum Among {
    All,
    /// Melees that have a winner, or shots.
    Decided,
    WonBy(Side),
}

/// What decides how a pair of scores is read.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Situation {
    winner: Option<Side>,
    columns: [Option<Column>; 2],
    shifts: [i32; 2],
    quitting: RowSet,
}

/// A weight among all rounds, among those decided, and among those with the same winner.
type Weights = [f64; 3];

/// One way in which a round can go.
pub struct Outcome {
    situation: Situation,
    /// That each side inflicts.
    pub rows: [usize; 2],
    pub inflicts: [Inflicted; 2],
    weights: Weights,
}

pub struct Rounds {
    ladder: Ladder,
    /// The rows that hold a condition.
    pub conditions: RowSet,
    /// By the attacker's score, the weight of each score of the defender's or a higher one.
    joints: Vec<(Situation, Vec<Vec<Weights>>)>,
    /// The chance of each score or a higher one, among those who read a column with some shift.
    pub tails: BTreeMap<(Column, i32), Vec<f64>>,
    /// The weight of the matchups that have any rounds of each kind.
    all: f64,
    decided: f64,
    won: [f64; 2],
}

/// One matchup's rounds that have the same winner, with the chance of each pair of scores.
type Scores = (Situation, Vec<([usize; 2], f64)>);

impl Rounds {
    pub fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Self> {
        let ladder = subject.ladder().clone();
        let mut rounds = Self {
            conditions: row_set(ladder.rows().iter().map(|row| !row.conditions().is_empty())),
            ladder,
            joints: Vec::new(),
            tails: BTreeMap::new(),
            all: 0.0,
            decided: 0.0,
            won: [0.0; 2],
        };
        let read = |answer: &Answer| scores(subject, limits, answer);
        let take = |scores: Vec<Scores>, _: Place, weight| {
            rounds.add(&scores, weight);
            Ok(())
        };
        each_cell(&subject.fights, &subject.plans, runner, read, take)?;

        for line in rounds.joints.iter_mut().flat_map(|(_, joint)| joint) {
            for score in (1..line.len()).rev() {
                line[score - 1] = [0, 1, 2].map(|at| line[score - 1][at] + line[score][at]);
            }
        }
        for tail in rounds.tails.values_mut() {
            let mut above = 0.0;
            for chance in tail.iter_mut().rev() {
                above += *chance;
                *chance = above / rounds.decided;
            }
        }
        Ok(rounds)
    }

    fn add(&mut self, matchup: &[Scores], weight: f64) {
        let chance = |(_, pairs): &Scores| pairs.iter().map(|pair| pair.1).sum::<f64>();
        let readers = |situation: &Situation| match situation.winner {
            Some(_) => 1.0,
            None => situation
                .columns
                .iter()
                .filter(|&&own| own == Some(Column::Ranged))
                .count() as f64,
        };
        let decided: f64 = matchup
            .iter()
            .map(|own| readers(&own.0) * chance(own))
            .sum();
        self.all += weight;
        self.decided += if decided > 0.0 { weight } else { 0.0 };

        for scores @ (situation, pairs) in matchup {
            let among_decided = if readers(situation) > 0.0 {
                weight / decided
            } else {
                0.0
            };
            let weights = [weight, among_decided, weight / chance(scores)];
            if let Some(winner) = situation.winner {
                self.won[winner] += weight;
            }
            let joint = match self.joints.iter().position(|(known, _)| known == situation) {
                Some(at) => &mut self.joints[at].1,
                None => &mut self.joints.push_mut((*situation, Vec::new())).1,
            };
            for &([attackers, defenders], chance) in pairs {
                let sums = entry(entry(joint, attackers), defenders);
                *sums = [0, 1, 2].map(|at| sums[at] + chance * weights[at]);
            }
            for side in Side::BOTH {
                if let Some(column) = situation.columns[side].filter(|_| among_decided > 0.0) {
                    let tail = self
                        .tails
                        .entry((column, situation.shifts[side]))
                        .or_default();
                    for &(scores, chance) in pairs {
                        *entry(tail, scores[side]) += chance * among_decided;
                    }
                }
            }
        }
    }

    /// What each row of a draft inflicts, from row 0 up.
    pub fn inflicted(&self, draft: &Draft) -> Vec<Inflicted> {
        let mut rows = vec![Inflicted::default()];
        for (below, &from) in draft.order.iter().enumerate() {
            let included = rows[if self.ladder.is_cumulative() {
                below
            } else {
                0
            }];
            rows.push(Inflicted {
                rows: included.rows | 1 << from,
                losses: included.losses + self.ladder.rows()[from].losses(),
            });
        }
        rows
    }

    pub fn tails_of(&self, column: Column) -> impl Iterator<Item = (i32, &[f64])> {
        let own = self.tails.range((column, i32::MIN)..=(column, i32::MAX));
        own.map(|(&(_, shift), tail)| (shift, &tail[..]))
    }

    /// Whether any matchup is a melee that can have a winner, or has a side that fires.
    pub fn are_ever_decided(&self) -> bool {
        self.decided > 0.0
    }

    /// The chance that whoever reads a column makes a score, or a higher one.
    pub fn scored(&self, column: Column, score: i32) -> f64 {
        let tails = self.tails_of(column);
        tails.filter_map(|(_, tail)| tail.get(score as usize)).sum()
    }

    /// The chance that whoever reads a column inflicts a row, or a higher one.
    pub fn reached(&self, column: Column, thresholds: &[i32], row: usize) -> f64 {
        if row == 0 {
            return 1.0;
        }
        let tails = self.tails_of(column);
        tails
            .filter_map(|(shift, tail)| tail.get(least_score(thresholds, shift, row)))
            .sum()
    }

    /// The chance of each row of a column, from row 0 up.
    pub fn rows(&self, column: Column, thresholds: &[i32]) -> Vec<f64> {
        let reached = |row| self.reached(column, thresholds, row);
        (0..=thresholds.len())
            .map(|row| reached(row) - reached(row + 1))
            .collect()
    }

    /// How much play differs: the conditions and SP that a roll gains or loses, on average.
    pub fn change(&self, from: &Draft, to: &Draft) -> f64 {
        let (before, after) = (self.inflicted(from), self.inflicted(to));
        let mut change = 0.0;
        for (&(column, shift), tail) in &self.tails {
            let (mut old_row, mut new_row, mut score) = (0, 0, 0);
            while score < tail.len() {
                let old_end = least_score(&from[column], shift, old_row + 1);
                let new_end = least_score(&to[column], shift, new_row + 1);
                let (old, new, end) = (before[old_row], after[new_row], old_end.min(new_end));
                // One condition in place of another is one change.
                let only_in = |a: RowSet, b: RowSet| (a & !b & self.conditions).count_ones();
                let conditions = only_in(old.rows, new.rows).max(only_in(new.rows, old.rows));
                let chance = tail[score] - tail.get(end).unwrap_or(&0.0);
                change += chance * f64::from(conditions + old.losses.abs_diff(new.losses));
                old_row += usize::from(old_end == end);
                new_row += usize::from(new_end == end);
                score = end;
            }
        }
        change
    }

    /// Every way in which a round can go on a draft.
    pub fn outcomes(&self, draft: &Draft) -> Vec<Outcome> {
        let (inflicted, mut outcomes) = (self.inflicted(draft), Vec::new());
        for &(situation, ref joint) in &self.joints {
            let [attackers, defenders] = Side::both(|side| {
                let thresholds = situation.columns[side].map_or(&[][..], |column| &draft[column]);
                let least = |row| least_score(thresholds, situation.shifts[side], row);
                Vec::from_iter((0..=thresholds.len() + 1).map(least))
            });
            for (attacker, &[from, to]) in attackers.array_windows().enumerate() {
                let lines = &joint[from.min(joint.len())..to.min(joint.len())];
                let at_least = |score: usize| {
                    let sums = lines.iter().filter_map(|line| line.get(score));
                    sums.fold([0.0; 3], |sum, own| [0, 1, 2].map(|at| sum[at] + own[at]))
                };
                let mut from_here = at_least(0);
                for (defender, &next) in defenders[1..].iter().enumerate() {
                    let above = at_least(next);
                    if from_here[0] > above[0] {
                        outcomes.push(Outcome {
                            situation,
                            rows: [attacker, defender],
                            inflicts: [inflicted[attacker], inflicted[defender]],
                            weights: [0, 1, 2].map(|at| from_here[at] - above[at]),
                        });
                    }
                    from_here = above;
                }
            }
        }
        outcomes
    }

    /// It is not a number if no matchup has such rounds.
    pub fn mean(&self, outcomes: &[Outcome], among: Among, value: impl Fn(&Outcome) -> f64) -> f64 {
        let (at, total) = match among {
            Among::All => (0, self.all),
            Among::Decided => (1, self.decided),
            Among::WonBy(side) => (2, self.won[side]),
        };
        outcomes
            .iter()
            .map(|own| own.weights[at] * value(own))
            .sum::<f64>()
            / total
    }

    pub fn chance_of(&self, outcomes: &[Outcome], mishap: Mishap) -> f64 {
        let among = match mishap {
            Mishap::NoEffect | Mishap::BothQuit => Among::All,
            Mishap::WinnerWorseOff => Among::Decided,
            Mishap::AttackerWorseOff => Among::WonBy(Side::Attacker),
            Mishap::DefenderWorseOff => Among::WonBy(Side::Defender),
        };
        self.mean(outcomes, among, |outcome| {
            let harms = outcome.inflicts.map(|own| Harm {
                is_any: own.losses > 0 || own.rows & self.conditions != 0,
                losses: own.losses as usize,
                quits: own.rows & outcome.situation.quitting != 0,
            });
            (mishap.happens(harms, outcome.situation.winner, outcome.rows) == Some(true)).into()
        })
    }
}

/// The least score with which a side inflicts a row or a higher one, once it is shifted.
fn least_score(thresholds: &[i32], shift: i32, row: usize) -> usize {
    match row as i32 - shift {
        _ if row == 0 => 0,
        _ if row > thresholds.len() => usize::MAX,
        ..=0 => 0,
        unshifted => thresholds
            .get(unshifted as usize - 1)
            .map_or(usize::MAX, |&own| own as usize),
    }
}

fn entry<T: Clone + Default>(list: &mut Vec<T>, at: usize) -> &mut T {
    if list.len() <= at {
        list.resize(at + 1, T::default());
    }
    &mut list[at]
}

fn scores(subject: &Subject, limits: &Limits, answer: &Answer) -> Vec<Scores> {
    let scoring = subject.scoring(answer);
    let quitting = row_set(subject.own_quitting_rows(&limits.applied_to(answer.cell)));
    let (mut all, total): (Vec<Scores>, f64) = (Vec::new(), answer.tally.sides.total());
    for (sums, weight) in answer.tally.sides.iter() {
        let verdict = scoring.verdict(sums);
        let winner = verdict.winner.filter(|_| !scoring.is_ranged());
        let known = all.iter().position(|own| own.0.winner == winner);
        let at = known.unwrap_or_else(|| {
            let columns = verdict.columns;
            let shifts =
                Side::both(|side| columns[side].map_or(0, |own| scoring.shifts(side, own)));
            all.push((
                Situation {
                    winner,
                    columns,
                    shifts,
                    quitting,
                },
                Vec::new(),
            ));
            all.len() - 1
        });
        all[at]
            .1
            .push((verdict.scores.map(|score| score as usize), weight / total));
    }
    all
}
