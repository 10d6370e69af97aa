//! A quick way to what the engine would say of a table, for trying thousands.
//!
//! No table changes the two sums that a round comes to. With those kept as running totals, the
//! chance of any pair of rows is four look-ups, and a fight is a small chain over those.

use std::sync::Arc;

use super::duel::{self, Duel};
use super::gauge::Gauge;
use super::measured::Goal;
use crate::balance::average::each_cell;
use crate::balance::harm::{Harm, Mishap};
use crate::balance::{Limits, Subject};
use crate::dice::Side;
use crate::engine::{Threads, parallel};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::{QUIT_ON, STRENGTH};
use crate::mechanics::cancel_sum::{Blow, Scoring};
use crate::mechanics::forces::MAX_ROUNDS;
use crate::odds::Tally;
use crate::settings::{Cell, Scope, Setting};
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
    /// Its place among [`Lean::styles`].
    style: usize,
    strength: [usize; 2],
    max_rounds: usize,
}

pub struct Lean {
    matchups: Vec<Pairing>,
    /// A cell for each different way in which rows do harm.
    styles: Vec<(Cell, Scoring)>,
    /// Whether every round of every fight is like the first, as a [`Duel`] needs.
    is_plain: bool,
    threads: Threads,
}

/// What the rows of one table do, and the first of each run of them that do the same.
struct Levels {
    harms: Vec<Harm>,
    firsts: Vec<usize>,
}

impl Lean {
    /// `None` if it would take too much memory.
    pub fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Option<Self>> {
        let mut lean = Self {
            matchups: Vec::new(),
            styles: Vec::new(),
            is_plain: true,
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
        let game = plans[0].grid.game;
        let defaults = game.defaults();
        each_cell(fights, plans, runner, read, |found, place, weight| {
            let (cell, scoring, highest, totals) = found;
            let Some(totals) = totals.filter(|_| bytes <= MOST_BYTES) else {
                bytes = usize::MAX;
                return Ok(());
            };
            // Cells that differ only in their Grit come together, and have the same totals.
            let totals = match lean.matchups.last().filter(|last| *last.totals == totals) {
                Some(last) => last.totals.clone(),
                None => {
                    bytes += bytes_of(highest);
                    Arc::new(totals)
                }
            };
            let mut special = game.declared.iter().filter(|own| changes_rounds(own));
            lean.is_plain &= special.all(|own| cell.get(own) == defaults.get(own));
            let matchup = Pairing {
                scenario: place.scenario,
                weight,
                sums: Side::both(|side| least_sums(&scoring, side, highest[side])),
                style: lean.style_of(&cell, &scoring),
                strength: Side::both(|side| cell.count(&STRENGTH[side])),
                max_rounds: cell.count(&MAX_ROUNDS),
                scoring,
                totals,
            };
            lean.matchups.push(matchup);
            Ok(())
        })?;
        Ok((bytes <= MOST_BYTES).then_some(lean))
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

    pub fn knows(gauge: &Gauge) -> bool {
        match gauge {
            Gauge::Fight(figure) => duel::knows(figure),
            gauge => matches!(gauge, Gauge::Mishap(_)),
        }
    }

    pub fn serves(&self, gauge: &Gauge) -> bool {
        Self::knows(gauge) && (self.is_plain || matches!(gauge, Gauge::Mishap(_)))
    }

    /// What one cell takes, where one with 4 SP a side takes 1.
    pub fn effort(&self) -> u64 {
        let states = |own: &Pairing| own.strength[0] * own.strength[1];
        1 + self.matchups.iter().map(states).max().unwrap_or(0) as u64 / 32
    }

    /// The value of each goal that it serves. The others are not numbers.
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
                // What a side that quits has lost matters only to a goal about losses.
                let losses_count = goals.iter().any(|goal| duel::counts_losses(&goal.gauge));
                let effect = |row: &mut usize| match harms[*row] {
                    harm if harm.quits && !losses_count => Harm { losses: 0, ..harm },
                    harm => harm,
                };
                firsts.dedup_by_key(effect);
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
        let (mut blows, mut duel) = (Vec::new(), Duel::default());
        let rounds = goals
            .iter()
            .map(|goal| duel::rounds_named(&goal.gauge))
            .max();
        let is_served: Vec<bool> = goals.iter().map(|goal| self.serves(&goal.gauge)).collect();
        let mut edges = Default::default();
        for matchup in batch {
            let levels = &levels[matchup.style];
            matchup.blows(table, &levels.firsts, &mut edges, &mut blows);
            let mut is_fought = false;
            for (at, (goal, sum)) in goals.iter().zip(&mut sums).enumerate() {
                let value = match &goal.gauge {
                    _ if goal.scenario.is_some_and(|own| own != matchup.scenario) => None,
                    _ if !is_served[at] => None,
                    Gauge::Fight(figure) => {
                        if !std::mem::replace(&mut is_fought, true) {
                            duel.start(&blows, &levels.harms, matchup.strength);
                            duel.fight(rounds.unwrap_or(0), matchup.max_rounds);
                        }
                        duel.value(figure)
                    }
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

/// Whether a setting makes one round of a fight differ from the next. Any setting of fights that
/// is not known here is taken to.
fn changes_rounds(setting: &Setting) -> bool {
    let is_known = STRENGTH.contains(setting) || [&QUIT_ON, &MAX_ROUNDS].contains(&setting);
    setting.scope == Scope::Fight && !is_known || setting.name.ends_with("_charge")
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
