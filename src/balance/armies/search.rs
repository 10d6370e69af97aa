//! Finds the lists that score best, by spending more and more battles on fewer and fewer of them.

use std::collections::{BTreeMap, BTreeSet};

use super::buying::{Market, Muster};
use super::contest::{Contest, Score, Umpire};
use super::lists::{Allowed, List, units_of};
use crate::balance::pace::Pace;
use crate::engine::simulate::Stream;
use crate::error::Result;
use crate::study::Runner;

/// Up to this many lists are all tried.
const FEW: usize = 2000;
/// Where there are more, the search starts from so many.
const RANDOM_LISTS: usize = 200;
const MOST_STEPS: usize = 25;
/// A list's first trial has this share of the battles of its last.
const FIRST_SHARE: u64 = 64;

/// Lists against one enemy, and all that they have scored so far.
pub struct Search<'a> {
    umpire: &'a Umpire,
    market: &'a Market,
    enemy: Muster,
    only_attacks: bool,
    scores: BTreeMap<List, Score>,
}

pub struct Found {
    /// The best first.
    pub lists: Vec<List>,
    pub tried_all: bool,
}

impl<'a> Search<'a> {
    pub fn new(umpire: &'a Umpire, market: &'a Market, enemy: Muster, only_attacks: bool) -> Self {
        let scores = BTreeMap::new();
        Self {
            umpire,
            market,
            enemy,
            only_attacks,
            scores,
        }
    }

    pub fn tried(&self) -> usize {
        self.scores.len()
    }

    /// Up to so many of the best lists that are allowed.
    pub fn best(&mut self, allowed: &Allowed, wanted: usize, runner: &Runner) -> Result<Found> {
        if let Some(all) = allowed.all(FEW) {
            let lists = self.race(all, wanted, runner)?;
            return Ok(Found {
                lists,
                tried_all: true,
            });
        }

        let mut rng = Stream::new(self.umpire.options.seed, &[]).rng(0);
        let mut lists =
            BTreeSet::from_iter((0..RANDOM_LISTS).filter_map(|_| allowed.any(&mut rng)));
        lists.extend(
            self.scores
                .keys()
                .filter(|list| allowed.allows(list))
                .cloned(),
        );
        let (mut pace, mut leaders) = (Pace::new(runner), Vec::new());
        for _ in 0..MOST_STEPS {
            leaders = self.race(lists.into_iter().collect(), wanted.max(3), &pace.next(0.3))?;
            lists = leaders.iter().flat_map(|list| allowed.near(list)).collect();
            lists.retain(|list| !self.scores.contains_key(list));
            if lists.is_empty() {
                break;
            }
            lists.extend(leaders.iter().cloned());
        }
        pace.finish();
        leaders.truncate(wanted);
        Ok(Found {
            lists: leaders,
            tried_all: false,
        })
    }

    /// Scores from fresh dice alone, which the luck that got a list chosen cannot flatter.
    pub fn confirm(&self, lists: &[List], runner: &Runner) -> Result<Vec<Score>> {
        self.fight(lists, self.umpire.options.trials, runner)
    }

    /// Keeps the best third each time, and gives those twice the battles.
    fn race(&mut self, mut lists: Vec<List>, wanted: usize, runner: &Runner) -> Result<Vec<List>> {
        let last = (self.umpire.options.trials / 4).max(1);
        let (mut battles, mut pace) = (last.div_ceil(FIRST_SHARE), Pace::new(runner));
        loop {
            let fought = |list: &List| self.scores.get(list).map_or(0, |score| score.battles);
            let behind =
                Vec::from_iter(lists.iter().filter(|list| fought(list) < battles).cloned());
            let scores = self.fight(&behind, battles, &pace.next(0.35))?;
            for (list, score) in behind.into_iter().zip(scores) {
                *self.scores.entry(list).or_default() += score;
            }
            lists.sort_by(|a, b| self.scores[b].mean().total_cmp(&self.scores[a].mean()));
            if battles >= last {
                lists.truncate(wanted);
                pace.finish();
                return Ok(lists);
            }
            lists.truncate(lists.len().div_ceil(3).max(2 * wanted));
            battles *= 2;
        }
    }

    fn fight(&self, lists: &[List], battles: u64, runner: &Runner) -> Result<Vec<Score>> {
        let contests = lists.iter().map(|list| Contest {
            own: Muster::Listed(units_of(list)),
            enemy: self.enemy.clone(),
            only_attacks: self.only_attacks,
        });
        self.umpire
            .scores(self.market, &Vec::from_iter(contests), battles, runner.task)
    }
}
