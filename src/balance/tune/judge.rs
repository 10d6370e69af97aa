//! Measures any table against the goals.

use super::gauge::Gauge;
use super::measured::{Fit, Goal, Target, no_winner};
use super::mishaps::Mishaps;
use super::problem::Problem;
use super::profile::{Formula, Profile, View};
use crate::balance::audit::Survey;
use crate::balance::average::Readings;
use crate::balance::{Audit, Limits, Subject};
use crate::error::Result;
use crate::odds::Estimate;
use crate::study::Runner;
use crate::table::{Column, Table};

/// What the engine takes over one cell, in units of what [`Mishaps`] takes.
const ENGINE_EFFORT: u64 = 60;

pub struct Judge<'a> {
    pub subject: &'a Subject,
    pub limits: &'a Limits,
    /// It reports no progress, which is left to whoever asks for the judging.
    pub runner: Runner<'a>,
    pub goals: Vec<Goal>,
    pub targets: Vec<Target>,
    /// Of each scenario, and of them all together.
    profiles: Vec<Profile>,
    pub profile: Profile,
    pub mishaps: Option<Mishaps>,
}

/// How one table does.
#[derive(Clone, Debug)]
pub struct Score {
    /// For each goal. It is not a number where the figure applies to no fight.
    pub values: Vec<f64>,
    pub fits: Vec<Fit>,
}

fn is_on_a_mishap(goal: &Goal) -> bool {
    matches!(goal.gauge, Gauge::Mishap(_))
}

impl<'a> Judge<'a> {
    pub fn new(
        subject: &'a Subject,
        goals: Vec<Goal>,
        targets: Vec<Target>,
        limits: &'a Limits,
        runner: &Runner<'a>,
    ) -> Result<Self> {
        let profiles = Profile::all(subject, &runner.part(0.5))?;
        let mut profile = Profile::default();
        profiles.iter().for_each(|own| profile.add(own, 1.0));
        let mishaps = match goals.iter().any(is_on_a_mishap) {
            true => Mishaps::of(subject, limits, &runner.part(0.5))?,
            false => runner.task.step(0.5).map(|()| None)?,
        };
        let runner = runner.part(0.0);
        Ok(Self {
            subject,
            limits,
            runner,
            goals,
            targets,
            profiles,
            profile,
            mishaps,
        })
    }

    /// Whether every goal is a sum over the thresholds, which can be solved exactly.
    pub fn adds_up(&self) -> bool {
        self.goals.iter().all(|goal| goal.gauge.adds_up())
    }

    fn profile_of(&self, goal: &Goal) -> &Profile {
        goal.scenario.map_or(&self.profile, |at| &self.profiles[at])
    }

    fn is_quick(&self, goal: &Goal) -> bool {
        self.mishaps.is_some() && is_on_a_mishap(goal)
    }

    /// About how long [`Self::score`] takes, in units of a few microseconds.
    pub fn effort(&self) -> u64 {
        let mut each = 0;
        for goal in self.goals.iter().filter(|goal| !goal.gauge.adds_up()) {
            each = each.max(match goal.gauge {
                _ if self.is_quick(goal) => 1,
                Gauge::Steps(_) => 2 * ENGINE_EFFORT,
                _ => ENGINE_EFFORT,
            });
        }
        let sums = self.goals.len() + 8 * self.targets.len();
        4 + sums as u64 / 2 + each * self.subject.fights.cells() as u64
    }

    pub fn is_met(&self, goal: usize, score: &Score) -> bool {
        self.goals[goal].band.holds(score.values[goal])
    }

    /// Whether a table meets every goal and every target, with no row that one asks for impossible.
    pub fn meets(&self, score: &Score) -> bool {
        let is_hit = |fit: &Fit| fit.is_met && fit.impossible == 0;
        (0..self.goals.len()).all(|goal| self.is_met(goal, score)) && score.fits.iter().all(is_hit)
    }

    /// Whether one table has a condition that a goal names, and the other has lost it.
    pub fn names_only_in(&self, one: &Table, other: &Table) -> bool {
        let mut named = self.goals.iter().filter_map(|goal| goal.gauge.condition());
        named.any(|(name, _)| one.has(name) && !other.has(name))
    }

    pub fn score(&self, table: &Table) -> Result<Score> {
        self.runner.task.check()?;
        let mut values = match &self.mishaps {
            Some(mishaps) => mishaps.values(table, &self.goals)?,
            None => vec![f64::NAN; self.goals.len()],
        };
        let (mut places, mut figures) = (Vec::new(), Vec::new());
        let known = |value: Option<Estimate>| value.map_or(f64::NAN, Estimate::value);
        for (at, goal) in self.goals.iter().enumerate() {
            let rounds = || self.subject.rounds_of(goal.scenario);
            match &goal.gauge {
                _ if self.is_quick(goal) => {}
                Gauge::Fight(figure) => {
                    places.push(at);
                    figures.push(figure.clone());
                }
                Gauge::Mishap(mishap) => {
                    let survey = Survey::of(&rounds()?.on(table), self.limits, &self.runner)?;
                    values[at] = known(survey.chance_of(*mishap));
                }
                Gauge::Steps(kind) => {
                    let audit = Audit::of(&rounds()?.on(table), self.limits, &self.runner)?;
                    let found = audit.findings().iter().filter(|own| own.kind == *kind);
                    values[at] = found.map(|own| own.probability()).fold(0.0, f64::max);
                }
                gauge => {
                    let sum = gauge.sum(self.profile_of(goal), table);
                    values[at] = sum.ok_or_else(|| no_winner("goal"))?;
                }
            }
        }

        if !figures.is_empty() {
            let fights = self.subject.on(table).fights;
            let plans = fights.plans(self.subject.options())?;
            let readings = Readings::of(&fights, &plans, &figures, &self.runner)?;
            for (figure, at) in places.into_iter().enumerate() {
                values[at] = known(readings.average(figure, self.goals[at].scenario).mean);
            }
        }

        let mut fits = Vec::new();
        for target in &self.targets {
            let chances = self.rows(table, target.column);
            fits.push(target.fit(&chances.ok_or_else(|| no_winner("target"))?));
        }
        Ok(Score { values, fits })
    }

    /// The chance of each row of a column, from row 0 up.
    pub fn rows(&self, table: &Table, column: Column) -> Option<Vec<f64>> {
        let chance = |row| {
            self.profile
                .mean(table, View::Reader(column), |_, own| (own == row).into())
        };
        (0..=table.thresholds(column).len()).map(chance).collect()
    }

    /// The chance of a row or a higher one.
    pub fn reached(&self, table: &Table, column: Column, row: usize) -> Option<f64> {
        self.profile
            .mean(table, View::Reader(column), |_, own| (own >= row).into())
    }

    /// The rules, with some targets and some goals that add up as their aims.
    pub fn problem<'r>(
        &self,
        rules: &Problem<'r>,
        targets: &[Target],
        goals: &[Goal],
    ) -> Problem<'r> {
        let (mut problem, table) = (rules.clone(), &self.subject.table);
        let formula = |gauge: &Gauge, profile: &Profile| {
            let mut formula = Formula::default();
            for (view, sign) in gauge.views() {
                let worth = |column, row| sign * gauge.worth(table, column, row);
                profile.weigh(&mut formula, table, view, worth);
            }
            formula
        };
        for target in targets {
            for (row, &share) in target.shares.iter().enumerate() {
                let formula = formula(&target.gauge(row), &self.profile);
                problem.add_aim(&formula, share, share, false);
            }
        }
        for goal in goals.iter().filter(|goal| goal.gauge.adds_up()) {
            let formula = formula(&goal.gauge, self.profile_of(goal));
            problem.add_aim(&formula, goal.band.low, goal.band.high, true);
        }
        problem
    }
}
