//! Iterated local search, for goals that are no sum over the thresholds and for tidy tables.
//!
//! Its effort is counted in work and never in time, so it always gives the same answer.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::draft::{Constraints, Draft, Form};
use super::edits::{Edit, every_draft, progression};
use super::judge::{Judge, Score};
use crate::engine::Task;
use crate::error::{Error, Result};
use crate::table::Column;

/// The pairs of edits that are tried, of those that promise most.
const PAIRS: usize = 16;
/// Once the goals are met, so many fresh starts may fail to better the table.
const PATIENCE: usize = 12;

/// What decides between tables that meet the goals equally well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taste {
    /// The least miss of the targets, and then the least change.
    Fit,
    /// The fewest kinks.
    Regular,
    /// The least change.
    Least,
}

/// Each field outranks the next, and lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Shortfall {
    pub unmet: usize,
    broken: f64,
    impossible: u16,
    /// How far the targets' misses pass what will do.
    excess: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Rank {
    shortfall: Shortfall,
    kinks: u64,
    missed: u64,
    changed_rows: u64,
    moved: u64,
}

pub struct Search<'a> {
    judge: &'a Judge<'a>,
    pub rules: Constraints<'a>,
    /// The places of the goals that count. The targets count if `with_targets`.
    pub wanted: Vec<usize>,
    pub with_targets: bool,
    /// Every draft that has been tried. `None` is one that the matchups refuse.
    scores: BTreeMap<Draft, Option<Score>>,
    rng: Xoshiro256PlusPlus,
    /// The highest score that any side makes.
    reach: i32,
    /// Of the present phase: its effort, what is left of it, and its progress.
    effort: u64,
    left: u64,
    task: Task<'a>,
}

impl<'a> Search<'a> {
    pub fn new(judge: &'a Judge<'a>, rules: Constraints<'a>) -> Self {
        Self {
            judge,
            rules,
            wanted: (0..judge.goals.len()).collect(),
            with_targets: true,
            scores: BTreeMap::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            reach: judge.profile.highest_score(),
            effort: 1,
            left: 0,
            task: judge.runner.task,
        }
    }

    /// Does some work with so much effort to spend.
    pub fn phase<T>(
        &mut self,
        effort: u64,
        task: Task<'a>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        (self.effort, self.left, self.task) = (effort.max(1), effort.max(1), task);
        let done = work(self)?;
        self.spend(self.left)?;
        Ok(done)
    }

    fn spend(&mut self, effort: u64) -> Result<()> {
        let spent = effort.min(self.left);
        self.left -= spent;
        self.task.step(spent as f64 / self.effort as f64)
    }

    pub fn score(&mut self, draft: &Draft) -> Result<Option<Score>> {
        self.spend(1)?;
        if !self.scores.contains_key(draft) {
            self.spend(self.judge.effort())?;
            let score = match self.judge.score(&self.rules.table(draft)) {
                // A table may have lost a condition that the matchups name.
                Err(Error::Setting { .. }) => None,
                score => Some(score?),
            };
            self.scores.insert(draft.clone(), score);
        }
        Ok(self.scores[draft].clone())
    }

    pub fn shortfall(&self, score: &Score) -> Shortfall {
        let mut shortfall = Shortfall::default();
        for &at in &self.wanted {
            let broken = self.judge.goals[at].band.broken_by(score.values[at]);
            shortfall.unmet += usize::from(broken > 0.0);
            shortfall.broken += broken;
        }
        for (fit, target) in score.fits.iter().zip(&self.judge.targets) {
            if self.with_targets {
                shortfall.impossible += fit.impossible;
                shortfall.excess += (fit.miss - target.allowed - 1e-9).max(0.0);
            }
        }
        // Rounding errors must not outrank a tidier table.
        shortfall.broken = (shortfall.broken * 1e7).ceil();
        shortfall.excess = (shortfall.excess * 1e7).ceil();
        shortfall
    }

    fn rank(&self, score: &Score, form: Form, taste: Taste) -> Rank {
        let missed: f64 = score.fits.iter().map(|fit| fit.miss).sum();
        let missed = (missed * 1e9).round() as u64;
        Rank {
            shortfall: self.shortfall(score),
            kinks: if taste == Taste::Regular {
                form.kinks
            } else {
                0
            },
            missed: if taste == Taste::Least { 0 } else { missed },
            changed_rows: form.changed_rows,
            moved: form.moved,
        }
    }

    /// The best so far that keeps the rules. With `even`, only those in even steps count.
    pub fn best(&self, taste: Taste, even: bool) -> Option<(Draft, Shortfall)> {
        let mut best: Option<(&Draft, Rank)> = None;
        for (draft, score) in &self.scores {
            let (Some(score), form) = (score, self.rules.form(draft)) else {
                continue;
            };
            let rank = self.rank(score, form, taste);
            if (!even || form.kinks == 0)
                && best.is_none_or(|(_, known)| rank < known)
                && self.rules.allow(draft)
            {
                best = Some((draft, rank));
            }
        }
        best.map(|(draft, rank)| (draft.clone(), rank.shortfall))
    }

    /// Those of the goals that count which the best so far meets.
    pub fn goals_met(&mut self) -> Result<Vec<usize>> {
        let mut met = self.wanted.clone();
        let score = match self.best(Taste::Fit, false) {
            Some((draft, _)) => self.score(&draft)?,
            None => None,
        };
        met.retain(|&at| score.as_ref().is_some_and(|own| self.judge.is_met(at, own)));
        Ok(met)
    }

    /// Tries every table, if there is the effort for it.
    pub fn exhaust(&mut self) -> Result<bool> {
        let most = self.left / (1 + self.judge.effort());
        let Some(drafts) = every_draft(&self.rules, self.reach, most.min(100_000) as usize) else {
            return Ok(false);
        };
        for draft in &drafts {
            self.score(draft)?;
        }
        Ok(true)
    }

    /// Descends from the best so far, and then from other starts, while there is effort left.
    pub fn explore(&mut self, taste: Taste, even: bool) -> Result<()> {
        let mut start = self.best(taste, even).map(|(draft, _)| draft);
        let mut best: Option<(Draft, Rank)> = None;
        let (mut starts, mut failures) = (0, 0);
        while self.left > 0 && failures < PATIENCE {
            self.spend(10)?;
            starts += 1;
            if let Some(start) = start
                && let Some((draft, rank)) = self.descend(start, taste, even, true)?
            {
                if best.as_ref().is_none_or(|(_, known)| rank < *known) {
                    (best, failures) = (Some((draft, rank)), 0);
                } else if let Some((_, known)) = &best {
                    failures += usize::from(known.shortfall.broken == 0.0);
                }
            }
            start = match &best {
                Some((draft, _)) if starts % 3 != 0 => Some(self.shaken(draft.clone(), even)),
                _ => self.fresh(),
            };
        }
        Ok(())
    }

    /// Descends from the best so far, and gives up no goal on the way.
    pub fn polish(&mut self, taste: Taste) -> Result<()> {
        if let Some((draft, _)) = self.best(taste, false) {
            self.descend(draft, taste, false, false)?;
        }
        Ok(())
    }

    fn stride(&self) -> i32 {
        (self.reach / 12).max(2)
    }

    fn shaken(&mut self, mut draft: Draft, even: bool) -> Draft {
        for _ in 0..self.rng.random_range(2..8) {
            let edits = Edit::all(&self.rules, &draft, even, self.stride());
            let edit = edits.choose(&mut self.rng);
            draft = edit
                .and_then(|edit| edit.apply(&self.rules, &draft, even))
                .unwrap_or(draft);
        }
        draft
    }

    /// Even steps at random, as far as the locks allow.
    fn fresh(&mut self) -> Option<Draft> {
        let (rules, rng) = (&self.rules, &mut self.rng);
        let mut draft = Draft::of(rules.original);
        let (mut start, gap) = (0, rules.goals.min_gap);
        for column in rules.free_columns() {
            let mut rows = rules.most_rows(column);
            if column == Column::Loser {
                rows = rows.min(rng.random_range(1..=2 * rows));
            } else {
                start = rules.floor(column);
                if rules.goals.reorder {
                    draft.order_mut(column).shuffle(rng);
                }
            }
            start += rng.random_range(0..=self.reach / 4);
            let step = gap + rng.random_range(0..=self.reach / 5);
            *draft.column_mut(column) = progression(start, step, rows);
            for row in 1..=rows {
                if let Some(locked) = rules.lock(column, row) {
                    draft.column_mut(column)[row - 1] = locked;
                    rules.make_way(&mut draft, column, row - 1);
                }
            }
        }
        rules.complete(draft)
    }

    /// Takes any edit that helps. Where none does, it tries the pairs whose effects, added, would.
    /// With `trading`, one goal may be given up to come nearer to the others.
    fn descend(
        &mut self,
        mut draft: Draft,
        taste: Taste,
        even: bool,
        trading: bool,
    ) -> Result<Option<(Draft, Rank)>> {
        let rank_of = |search: &Self, score: &Score, draft: &Draft| {
            let mut rank = search.rank(score, search.rules.form(draft), taste);
            rank.shortfall.unmet *= usize::from(!trading);
            rank
        };
        let Some(mut score) = self.score(&draft)? else {
            return Ok(None);
        };
        let mut rank = rank_of(self, &score, &draft);
        'descent: while self.left > 0 {
            let mut edits = Edit::all(&self.rules, &draft, even, self.stride());
            edits.shuffle(&mut self.rng);
            let (mut tried, before) = (Vec::new(), rank);
            for edit in edits {
                // An edit that helps is made again, for as long as it does.
                while self.left > 0
                    && let Some(next) = edit.apply(&self.rules, &draft, even)
                    && let Some(own) = self.score(&next)?
                {
                    if rank_of(self, &own, &next) < rank {
                        (rank, draft, score) = (rank_of(self, &own, &next), next, own);
                    } else {
                        tried.push((edit, next, own));
                        break;
                    }
                }
            }
            if rank < before {
                continue;
            }

            let mut promising = Vec::new();
            for (at, (_, half, first)) in tried.iter().enumerate() {
                self.spend(at as u64 / 8)?;
                for (edit, _, second) in tried[..at].iter().filter(|_| self.left > 0) {
                    let guess = added(&score, first, second);
                    if self.shortfall(&guess).broken <= rank.shortfall.broken
                        && let Some(next) = edit.apply(&self.rules, half, even)
                        && rank_of(self, &guess, &next) < rank
                    {
                        promising.push((rank_of(self, &guess, &next), next));
                    }
                }
            }
            promising.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
            promising.dedup();
            for (_, next) in promising.into_iter().take(PAIRS) {
                if self.left > 0
                    && let Some(own) = self.score(&next)?
                    && rank_of(self, &own, &next) < rank
                {
                    (rank, draft, score) = (rank_of(self, &own, &next), next, own);
                    continue 'descent;
                }
            }
            break;
        }
        Ok(Some((draft, rank)))
    }
}

/// A guess at two edits together, from what each does alone.
fn added(neither: &Score, first: &Score, second: &Score) -> Score {
    let mut both = first.clone();
    for (at, value) in both.values.iter_mut().enumerate() {
        *value += second.values[at] - neither.values[at];
    }
    for (at, fit) in both.fits.iter_mut().enumerate() {
        fit.miss += second.fits[at].miss - neither.fits[at].miss;
    }
    both
}
