//! Best-first search from the most promising drafts, for any aim.
//!
//! Its effort is counted in work and never in time, so it always gives the same answer.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::evaluator::{Evaluator, Score};
use super::moves::Moves;
use super::rank::{Aim, Purpose, Rank};
use crate::balance::pace::Pace;
use crate::engine::{Threads, parallel};
use crate::error::{Error, Result};
use crate::study::{Runner, spread};
use crate::table::Column;

/// In the microseconds of [`Evaluator::effort`]: what a thorough search may spend, and a quick one.
pub const THOROUGH: u64 = 1_000_000;
pub const QUICK: u64 = 120_000;
/// However slow a draft is to score, a search may try so many.
const FEWEST_TRIED: u64 = 150;
/// A descent ends after so many drafts have been expanded in vain.
const PATIENCE: usize = 6;
/// The descents that are made if the goals are met, and if they are not.
const FEWEST_DESCENTS: usize = 3;
const MOST_DESCENTS: usize = 30;
/// The most times that the sample's choice is checked against every matchup, before it is given.
const MOST_CHECKS: usize = 4;

pub struct Search<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub moves: Moves,
    /// The original's.
    pub before: Score,
    /// Drafts that may not be chosen.
    pub rejected: FxHashSet<Draft>,
    /// Every draft that has been tried, but for those that the matchups refuse.
    scores: FxHashMap<Draft, Score>,
    /// How far the sample was out, for each figure, when it was last checked.
    corrections: Vec<f64>,
    effort_left: u64,
    threads: Threads,
    pub pace: Pace<'a>,
}

impl<'a> Search<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, moves: Moves, runner: &Runner<'a>) -> Result<Self> {
        let mut search = Self {
            evaluator,
            moves,
            before: evaluator.in_rounds(&evaluator.original),
            rejected: FxHashSet::default(),
            scores: FxHashMap::default(),
            corrections: Vec::new(),
            effort_left: 0,
            threads: evaluator.subject.options().thread_pool()?,
            pace: Pace::new(runner),
        };
        search.before = search.score(&evaluator.original)?;
        Ok(search)
    }

    /// How a draft does over every matchup.
    pub fn score(&mut self, draft: &Draft) -> Result<Score> {
        let mut score = match self.scores.remove(draft) {
            Some(score) => score,
            None => self.evaluator.estimate(draft)?,
        };
        if score.is_estimate {
            let estimates = score.values.clone();
            self.evaluator.confirm(draft, &mut score)?;
            let errors = score
                .values
                .iter()
                .zip(estimates)
                .map(|(real, own)| real - own);
            self.corrections = errors
                .map(|own| if own.is_nan() { 0.0 } else { own })
                .collect();
        }
        self.scores.insert(draft.clone(), score.clone());
        Ok(score)
    }

    /// Ends each column below its dead rows, as far as the constraints and the goals allow.
    pub fn without_dead_rows(&self, mut draft: Draft) -> Draft {
        let constraints = &self.moves.constraints;
        for &column in constraints.free_columns().iter().rev() {
            for _ in 0..self.evaluator.dead_rows(&draft, column) {
                let row = draft[column].len();
                let is_locked = constraints.lock(column, row).is_some();
                if constraints.goals.one_column {
                    draft[Column::Loser].truncate(row - 1);
                }
                if row == 1 || is_locked || self.evaluator.needs_top_row(&draft, column) {
                    break;
                }
                draft[column].pop();
            }
        }
        if constraints.goals.one_column {
            draft[Column::Loser] = draft[Column::Winner].clone();
        }
        draft
    }

    /// Searches, and gives the best draft that is known, if the aim admits any.
    pub fn explore(
        &mut self,
        aim: &Aim,
        starts: &[Draft],
        effort: u64,
    ) -> Result<Option<(Rank, Draft)>> {
        let each = self.evaluator.effort();
        self.effort_left = effort.max(FEWEST_TRIED * each);
        self.try_all(aim, starts.to_vec())?;
        let even: Vec<Draft> = starts
            .iter()
            .flat_map(|own| self.moves.even_drafts(own))
            .collect();
        let even = self.shaped(aim, even);
        let taken = spread(even.len(), (self.effort_left / 4 / each) as usize);
        self.try_all(aim, taken.into_iter().map(|at| even[at].clone()).collect())?;

        // A repair keeps to even steps for as long as they might serve.
        let mut origins = self.ranked(aim);
        origins.sort_by_key(|(rank, _)| rank.trading());
        let mut expanded = FxHashSet::default();
        let is_uneven = matches!(aim.purpose, Purpose::BestFit | Purpose::SmallestChange);
        let reserve = if aim.purpose == Purpose::Repair {
            self.effort_left / 2
        } else {
            0
        };
        let (mut descents, mut best) = (0, origins.iter().min().cloned());
        for (_, origin) in origins {
            let is_met = best.as_ref().is_some_and(|(rank, _)| rank.unmet == 0);
            let most = if is_met {
                FEWEST_DESCENTS
            } else {
                MOST_DESCENTS
            };
            if descents >= most || self.effort_left <= reserve {
                break;
            }
            if !expanded.contains(&origin) {
                descents += 1;
                let found = self.descend(aim, origin, is_uneven, Rank::trading, &mut expanded)?;
                best = best.into_iter().chain(found).min();
            }
        }

        self.effort_left = self.effort_left.max(reserve).max(FEWEST_TRIED * each / 2);
        for order in [Rank::trading, std::convert::identity] {
            if let Some((_, origin)) = self.checked(aim, 1)? {
                let is_uneven = aim.purpose != Purpose::Memorable;
                self.descend(aim, origin, is_uneven, order, &mut FxHashSet::default())?;
            }
        }
        self.best(aim)
    }

    /// The best draft that is known, with figures that are those of every matchup.
    pub fn best(&mut self, aim: &Aim) -> Result<Option<(Rank, Draft)>> {
        self.checked(aim, MOST_CHECKS)
    }

    fn checked(&mut self, aim: &Aim, most: usize) -> Result<Option<(Rank, Draft)>> {
        for checks in 0..=most {
            let mut ranked = self.ranked(aim).into_iter();
            let found = ranked.find(|(_, own)| checks < most || !self.scores[own].is_estimate);
            match found {
                Some((_, draft)) if self.scores[&draft].is_estimate => self.score(&draft)?,
                found => return Ok(found),
            };
        }
        Ok(None)
    }

    /// The drafts that have been tried and that an aim admits, best first.
    pub fn ranked(&self, aim: &Aim) -> Vec<(Rank, Draft)> {
        let is_trimmed = |draft: &Draft| self.without_dead_rows(draft.clone()) == *draft;
        let is_fit = |draft: &&Draft| {
            aim.admits(self.evaluator, &self.moves, draft)
                && self.moves.constraints.allow(draft)
                && (aim.purpose != Purpose::Repair
                    || !self.rejected.contains(draft) && is_trimmed(draft))
        };
        let drafts = self.scores.keys().filter(is_fit);
        let mut ranked =
            Vec::from_iter(drafts.filter_map(|own| Some((self.rank(aim, own)?, own.clone()))));
        ranked.sort_unstable();
        ranked
    }

    /// What is known of a draft's figures, with the sample's put right as far as they can be.
    pub fn estimate(&self, draft: &Draft) -> Option<Score> {
        let mut score = self.scores.get(draft)?.clone();
        if score.is_estimate {
            score
                .values
                .iter_mut()
                .zip(&self.corrections)
                .for_each(|(value, by)| *value += by);
        }
        Some(score)
    }

    fn rank(&self, aim: &Aim, draft: &Draft) -> Option<Rank> {
        aim.rank(
            self.evaluator,
            &self.moves,
            &self.before,
            draft,
            &self.estimate(draft)?,
        )
    }

    /// Expands the best draft that it has met and not yet expanded, until that stops helping.
    fn descend(
        &mut self,
        aim: &Aim,
        origin: Draft,
        is_uneven: bool,
        order: fn(Rank) -> Rank,
        expanded: &mut FxHashSet<Draft>,
    ) -> Result<Option<(Rank, Draft)>> {
        let mut best = self.rank(aim, &origin).map(|rank| (rank, origin));
        let mut queue = BTreeSet::from_iter(best.clone().map(|(rank, own)| (order(rank), own)));
        let (mut lowest, mut in_vain) = (None, 0);
        while let Some((rank, mut draft)) = queue.pop_first() {
            if in_vain == PATIENCE || self.effort_left == 0 {
                break;
            }
            if !expanded.insert(draft.clone()) {
                continue;
            }
            in_vain += 1;
            if lowest.is_none_or(|known| rank < known) {
                (lowest, in_vain) = (Some(rank), 0);
            }

            // A move may bring back to life the rows that were cut as dead.
            for &column in self.moves.constraints.free_columns() {
                let mut longer = draft.clone();
                longer[column] = self.moves.at_full_length(&draft, column);
                if self.without_dead_rows(longer.clone())[column].len() <= draft[column].len() {
                    draft = longer;
                }
            }
            let neighbours =
                self.moves
                    .neighbours(&draft, is_uneven, aim.purpose == Purpose::Repair);
            for (rank, next) in self.try_all(aim, neighbours)? {
                if best.as_ref().is_none_or(|(known, _)| rank < *known) {
                    best = Some((rank, next.clone()));
                }
                queue.insert((order(rank), next));
            }
        }
        Ok(best)
    }

    /// Those of some drafts that can be made to suit an aim, without repeats.
    fn shaped(&self, aim: &Aim, drafts: Vec<Draft>) -> Vec<Draft> {
        let shape = |mut draft: Draft| {
            if aim.purpose == Purpose::Repair {
                draft = self.without_dead_rows(draft);
            }
            let draft = self.moves.constraints.complete(draft)?;
            aim.admits(self.evaluator, &self.moves, &draft)
                .then_some(draft)
        };
        let mut drafts = Vec::from_iter(drafts.into_iter().filter_map(shape));
        drafts.sort_unstable();
        drafts.dedup();
        drafts
    }

    /// Scores and ranks those of some drafts that suit an aim.
    pub fn try_all(&mut self, aim: &Aim, drafts: Vec<Draft>) -> Result<Vec<(Rank, Draft)>> {
        let (evaluator, drafts) = (self.evaluator, self.shaped(aim, drafts));
        let fresh: Vec<&Draft> = drafts
            .iter()
            .filter(|own| !self.scores.contains_key(own))
            .collect();
        let effort = evaluator.effort() * fresh.len() as u64 + drafts.len() as u64;
        self.effort_left = self.effort_left.saturating_sub(effort);
        self.pace
            .next((effort as f64 / THOROUGH as f64).min(0.1))
            .task
            .step(1.0)?;

        let estimate = |draft: &Draft| match evaluator
            .runner
            .task
            .check()
            .and_then(|()| evaluator.estimate(draft))
        {
            // A table may have lost a condition that the matchups name.
            Err(Error::Setting { .. }) => Ok(None),
            score => Ok(Some((draft.clone(), score?))),
        };
        // An audit shares out its own work, and a round is too quick to be worth it.
        let scores: Vec<_> = match evaluator.effort() > 100 && !evaluator.needs_audits() {
            true => self.threads.run(|| parallel::try_map(fresh, estimate))?,
            false => fresh.into_iter().map(estimate).collect::<Result<_>>()?,
        };
        self.scores.extend(scores.into_iter().flatten());
        Ok(drafts
            .into_iter()
            .filter_map(|own| Some((self.rank(aim, &own)?, own)))
            .collect())
    }
}
