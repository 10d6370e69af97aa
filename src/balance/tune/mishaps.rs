//! The chance of each mishap in a round, quickly enough to try thousands of tables.
//!
//! No table changes the two sums that a round comes to. With those kept as running totals, the
//! chance of any pair of rows is four look-ups.

use std::sync::Arc;

use super::gauge::Gauge;
use super::measured::Goal;
use crate::balance::average::each_cell;
use crate::balance::harm::{Harm, Mishap};
use crate::balance::{Limits, Subject};
use crate::dice::Side;
use crate::engine::{Threads, parallel};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::QUIT_ON;
use crate::mechanics::cancel_sum::{Blow, Scoring};
use crate::odds::Tally;
use crate::settings::Cell;
use crate::study::{Answer, Runner};
use crate::table::Table;

const WINNERS: [Option<Side>; 3] = [Some(Side::Attacker), None, Some(Side::Defender)];
const MOST_BYTES: usize = 200 << 20;
/// The cells that are worth handing to a thread.
const BATCH: usize = 25;
/// A difference of running totals that is under this is a rounding error.
const ROUNDING: f64 = 1e-14;

/// For one of [`WINNERS`]: the chance that it wins, and that both sums are at least so much.
#[derive(PartialEq)]
struct Totals {
    width: usize,
    chances: Vec<f64>,
}

struct Pairing {
    scenario: usize,
    weight: f64,
    scoring: Scoring,
    totals: Arc<[Totals; 3]>,
    /// For each side and score, the least sum that reaches it. The last is past every sum.
    sums: [Vec<usize>; 2],
    /// Its place among [`Mishaps::styles`].
    style: usize,
}

pub struct Mishaps {
    matchups: Vec<Pairing>,
    /// A cell for each different way in which rows do harm.
    styles: Vec<(Cell, Scoring)>,
    threads: Threads,
}

/// What the rows of one table do, and the first of each run of them that do the same.
struct Levels {
    harms: Vec<Harm>,
    firsts: Vec<usize>,
}

impl Mishaps {
    /// `None` if it would take too much memory.
    pub fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Option<Self>> {
        let mut mishaps = Self {
            matchups: Vec::new(),
            styles: Vec::new(),
            threads: subject.options().thread_pool()?,
        };
        let mut bytes = 0;
        let read = |answer: &Answer| {
            let scoring = subject.scoring(answer);
            let highest = answer.tally.sides.highest().map(usize::from);
            let fits = bytes_of(highest) <= MOST_BYTES / 256;
            let totals =
                fits.then(|| WINNERS.map(|w| Totals::of(answer.tally, &scoring, w, highest)));
            (limits.applied_to(answer.cell), scoring, highest, totals)
        };
        let (fights, plans) = (&subject.fights, &subject.plans);
        each_cell(fights, plans, runner, read, |found, place, weight| {
            let (cell, scoring, highest, totals) = found;
            let Some(totals) = totals.filter(|_| bytes <= MOST_BYTES) else {
                bytes = usize::MAX;
                return Ok(());
            };
            // Cells that differ only in their Grit come together, and have the same totals.
            let totals = match mishaps
                .matchups
                .last()
                .filter(|last| *last.totals == totals)
            {
                Some(last) => last.totals.clone(),
                None => {
                    bytes += bytes_of(highest);
                    Arc::new(totals)
                }
            };
            let matchup = Pairing {
                scenario: place.scenario,
                weight,
                sums: Side::both(|side| least_sums(&scoring, side, highest[side])),
                style: mishaps.style_of(&cell, &scoring),
                scoring,
                totals,
            };
            mishaps.matchups.push(matchup);
            Ok(())
        })?;
        Ok((bytes <= MOST_BYTES).then_some(mishaps))
    }

    fn style_of(&mut self, cell: &Cell, scoring: &Scoring) -> usize {
        let known = self.styles.iter().position(|(own, read)| {
            own.get(&QUIT_ON) == cell.get(&QUIT_ON) && read.is_ranged() == scoring.is_ranged()
        });
        known.unwrap_or_else(|| {
            self.styles.push((cell.clone(), scoring.clone()));
            self.styles.len() - 1
        })
    }

    /// The value of each goal on a mishap. The others are not numbers.
    pub fn values(&self, table: &Table, goals: &[Goal]) -> Result<Vec<f64>> {
        let is_by_row = |goal: &Goal| match goal.gauge {
            Gauge::Mishap(own) => !matches!(own, Mishap::NoEffect | Mishap::BothQuit),
            _ => false,
        };
        let mut levels = Vec::new();
        let table = Arc::new(table.clone());
        for (cell, scoring) in &self.styles {
            let mut scoring = scoring.clone();
            scoring.table = table.clone();
            let harms = Harm::of_rows(cell, &scoring)?;
            let mut firsts: Vec<usize> = (0..harms.len()).collect();
            if !goals.iter().any(is_by_row) {
                firsts.dedup_by_key(|row| harms[*row]);
            }
            levels.push(Levels { harms, firsts });
        }

        let weigh = |batch: &[Pairing]| self.weigh(batch, &table, &levels, goals);
        let batches: Vec<Vec<Weighed>> = match self.matchups.len() > BATCH {
            true => self
                .threads
                .run(|| parallel::map(self.matchups.chunks(BATCH), weigh)),
            false => vec![weigh(&self.matchups)],
        };
        let value = |goal: usize| {
            let parts = || batches.iter().map(|batch| batch[goal]);
            parts().map(|own| own.sum).sum::<f64>() / parts().map(|own| own.weight).sum::<f64>()
        };
        Ok((0..goals.len()).map(value).collect())
    }

    fn weigh(
        &self,
        batch: &[Pairing],
        table: &Table,
        levels: &[Levels],
        goals: &[Goal],
    ) -> Vec<Weighed> {
        let mut sums = vec![Weighed::default(); goals.len()];
        let mut blows = Vec::new();
        let mut edges = Default::default();
        for matchup in batch {
            let levels = &levels[matchup.style];
            matchup.blows(table, &levels.firsts, &mut edges, &mut blows);
            for (goal, sum) in goals.iter().zip(&mut sums) {
                let value = match &goal.gauge {
                    _ if goal.scenario.is_some_and(|own| own != matchup.scenario) => None,
                    Gauge::Mishap(mishap) => chance_of(*mishap, &blows, &levels.harms),
                    _ => None,
                };
                if let Some(value) = value {
                    sum.sum += matchup.weight * value;
                    sum.weight += matchup.weight;
                }
            }
        }
        sums
    }
}

#[derive(Clone, Copy, Default)]
struct Weighed {
    sum: f64,
    weight: f64,
}

fn chance_of(mishap: Mishap, blows: &[Blow], harms: &[Harm]) -> Option<f64> {
    let (mut hits, mut all) = (0.0, 0.0);
    for blow in blows {
        if let Some(happens) = mishap.happens(harms, blow.winner, blow.rows) {
            hits += if happens { blow.weight } else { 0.0 };
            all += blow.weight;
        }
    }
    (all > 0.0).then(|| hits / all)
}

fn bytes_of([attacker, defender]: [usize; 2]) -> usize {
    WINNERS.len() * (attacker + 2) * (defender + 2) * size_of::<f64>()
}

fn least_sums(scoring: &Scoring, side: Side, highest: usize) -> Vec<usize> {
    let mut sums = Vec::new();
    for sum in 0..=highest {
        let reached = scoring.score(side, sum as u16) as usize + 1;
        sums.resize(sums.len().max(reached), sum);
    }
    sums.push(highest + 1);
    sums
}

impl Totals {
    fn of(tally: &Tally, scoring: &Scoring, winner: Option<Side>, highest: [usize; 2]) -> Self {
        let [height, width] = highest.map(|sum| sum + 2);
        let (mut chances, all) = (vec![0.0; height * width], tally.sides.total());
        for (sums, weight) in tally.sides.iter() {
            if scoring.winner(sums) == winner {
                chances[usize::from(sums[0]) * width + usize::from(sums[1])] = weight / all;
            }
        }
        for line in (0..height - 1).rev() {
            let mut along = 0.0;
            for at in (line * width..(line + 1) * width).rev() {
                along += chances[at];
                chances[at] = along + chances[at + width];
            }
        }
        Self { width, chances }
    }
}

impl Pairing {
    /// The chance of each winner with each pair of levels. `edges` is room to work in.
    fn blows(
        &self,
        table: &Table,
        firsts: &[usize],
        edges: &mut [Vec<usize>; 2],
        blows: &mut Vec<Blow>,
    ) {
        blows.clear();
        for (winner, totals) in WINNERS.into_iter().zip(self.totals.iter()) {
            for side in Side::BOTH {
                edges[side].clear();
                edges[side].extend(self.edges(table, firsts, side, winner));
            }
            let [ours, theirs] = &*edges;
            let at = |line: usize, place: usize| totals.chances[line * totals.width + place];
            let winner = winner.filter(|_| !self.scoring.is_ranged());
            for (&row, &[from, to]) in firsts.iter().zip(ours.array_windows()) {
                for (&other, &[left, right]) in firsts.iter().zip(theirs.array_windows()) {
                    let weight =
                        (at(from, left) - at(from, right)) - (at(to, left) - at(to, right));
                    if weight > ROUNDING {
                        blows.push(Blow {
                            winner,
                            rows: [row, other],
                            weight,
                        });
                    }
                }
            }
        }
    }

    /// The least sum with which a side inflicts each level or more, and then one past every sum.
    fn edges(
        &self,
        table: &Table,
        firsts: &[usize],
        side: Side,
        winner: Option<Side>,
    ) -> impl Iterator<Item = usize> {
        let sums = &self.sums[side];
        let never = sums[sums.len() - 1];
        let column = self.scoring.column(side, winner);
        let thresholds = column.map_or(&[][..], |column| table.thresholds(column));
        let shift = column.map_or(0, |column| self.scoring.shifts(side, column));
        let edge = move |&row: &usize| match row as i32 - shift {
            _ if row == 0 => 0,
            _ if row > thresholds.len() => never,
            ..=0 => 0,
            unshifted => {
                let score = thresholds.get(unshifted as usize - 1);
                *score
                    .and_then(|&score| sums.get(score as usize))
                    .unwrap_or(&never)
            }
        };
        firsts.iter().map(edge).chain([never])
    }
}
