//! Measures any draft against what is wanted of it.

use std::collections::btree_map::{BTreeMap, Entry};

use super::draft::Draft;
use super::quantity::{Quantity, rows_with};
use super::rounds::{Rounds, RowSet};
use super::sample::Sample;
use super::wanted::{Fit, NEVER, Wanted};
use crate::balance::average::Readings;
use crate::balance::{Audit, Limits, Subject};
use crate::error::{Error, Result};
use crate::odds::Estimate;
use crate::study::Runner;
use crate::table::Column;

/// About how many microseconds an audit takes for each matchup.
const AUDIT_EFFORT: u64 = 150;

/// It is for one kind of combat.
pub struct Evaluator<'a> {
    pub subject: Subject,
    pub limits: &'a Limits,
    /// It reports no progress, which is left to whoever asks for the work.
    pub runner: Runner<'a>,
    pub wanted: Wanted,
    pub original: Draft,
    /// Of all the matchups, and of each scenario that a goal names.
    rounds: BTreeMap<Option<usize>, Rounds>,
    sample: Option<Sample>,
    /// The rows whose conditions a goal or a setting names, which must stay in the table.
    named_rows: RowSet,
}

/// How one draft does.
#[derive(Clone, Debug)]
pub struct Score {
    /// For each of [`Wanted::all`]. It is not a number where the figure applies to no fight.
    pub values: Vec<f64>,
    pub fits: Vec<Fit>,
    /// How much play differs from that on the original.
    pub change: f64,
    pub dead_rows: usize,
    /// Whether the figures of whole fights are only the sample's.
    pub is_estimate: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        subject: &Subject,
        wanted: Wanted,
        limits: &'a Limits,
        runner: &Runner<'a>,
    ) -> Result<Self> {
        let quiet = runner.part(0.0);
        let mut rounds = BTreeMap::from([(None, Rounds::of(subject, limits, runner)?)]);
        for scenario in wanted.goals.iter().map(|goal| goal.scenario) {
            if let Entry::Vacant(place) = rounds.entry(scenario) {
                place.insert(Rounds::of(&subject.rounds_of(scenario)?, limits, &quiet)?);
            }
        }
        if !wanted.targets.is_empty() && !rounds[&None].are_ever_decided() {
            let problem =
                "none of its matchups is a melee with a winner: change them, or the kind of combat";
            return Err(Error::setting("target", problem));
        }

        let mut names = subject.named_conditions(limits);
        names.extend(
            wanted
                .goals
                .iter()
                .filter_map(|goal| goal.quantity.condition()),
        );
        Ok(Self {
            sample: None,
            named_rows: names
                .iter()
                .fold(0, |rows, name| rows | rows_with(subject, name)),
            original: Draft::of(subject),
            subject: subject.clone(),
            limits,
            runner: quiet,
            wanted,
            rounds,
        })
    }

    /// Makes it ready for a search, which cannot fight every matchup on every draft.
    pub fn with_sample(mut self) -> Result<Self> {
        if self.needs_fights() {
            self.sample = Some(Sample::of(&self.subject, &self.runner)?);
        }
        Ok(self)
    }

    fn needs_fights(&self) -> bool {
        self.wanted
            .all()
            .any(|goal| matches!(goal.quantity, Quantity::Fight(_)))
    }

    pub fn rounds(&self) -> &Rounds {
        &self.rounds[&None]
    }

    pub fn needs_audits(&self) -> bool {
        self.wanted
            .all()
            .any(|goal| matches!(goal.quantity, Quantity::Steps(_)))
    }

    /// About how many microseconds [`Self::estimate`] takes.
    pub fn effort(&self) -> u64 {
        let audits = u64::from(self.needs_audits()) * self.subject.fights.cells() as u64;
        let rows = self.original.order.len() as u64;
        let sample = self.sample.as_ref().map_or(0, |sample| sample.effort);
        (10 + rows * rows / 4) * self.rounds.len() as u64 + AUDIT_EFFORT * audits + sample
    }

    /// The rows at the top of a column that are impossible or rare. One that only a shift keeps
    /// out of reach is not among them, as the next would take its place.
    pub fn dead_rows(&self, draft: &Draft, column: Column) -> usize {
        let (rounds, thresholds) = (self.rounds(), &draft[column]);
        let is_dead = |&row: &usize| {
            let reached = rounds.reached(column, thresholds, row);
            reached.max(rounds.scored(column, thresholds[row - 1]))
                < self.limits.rare.max(f64::MIN_POSITIVE)
        };
        let rows = (1..=thresholds.len()).filter(|_| rounds.are_ever_decided());
        rows.rev().take_while(is_dead).count()
    }

    /// Whether it takes a higher score than it did to cost the enemy any SP, in a column.
    pub fn delays_losses(&self, draft: &Draft, column: Column) -> bool {
        let rows = self.subject.ladder().rows();
        let first_loss = |draft: &Draft| {
            let mut each = draft.order.iter().zip(&draft[column]);
            let first = each.find(|&(&row, _)| rows[row].losses() > 0);
            first.map_or(i32::MAX, |(_, &score)| score)
        };
        let was = first_loss(&self.original);
        first_loss(draft) > was && self.rounds().scored(column, was) >= self.limits.rare
    }

    /// Whether the top row of a column is wanted, however rare it is.
    pub fn needs_top_row(&self, draft: &Draft, column: Column) -> bool {
        let row = draft[column].len();
        let mut targets = self
            .wanted
            .targets
            .iter()
            .filter(|own| own.column == column);
        let is_last = Column::ALL
            .iter()
            .all(|&other| other == column || draft[other].len() < row);
        is_last && self.named_rows >> draft.order[row - 1] & 1 == 1
            || self.rounds().scored(column, draft[column][row - 1]) > 0.0
                && targets.any(|own| own.shares.get(row).is_some_and(|&share| share > NEVER))
    }

    /// Its figures of whole fights are the sample's.
    pub fn estimate(&self, draft: &Draft) -> Result<Score> {
        let mut score = self.in_rounds(draft);
        let table = || draft.put_in(&self.subject.table);
        let odds = self
            .sample
            .as_ref()
            .map(|own| own.fight(table(), &self.runner));
        let odds = odds.transpose()?.unwrap_or_default();
        for (goal, value) in self.wanted.all().zip(&mut score.values) {
            match (&goal.quantity, &self.sample) {
                (Quantity::Fight(figure), Some(sample)) => {
                    *value = sample.mean(&odds, figure, goal.scenario)
                }
                (Quantity::Steps(kind), _) => {
                    let rounds = self.subject.rounds_of(goal.scenario)?.on(&table());
                    let audit = Audit::of_combat(&rounds, self.limits, &self.runner)?;
                    let found = audit.findings().iter().filter(|own| own.kind == *kind);
                    *value = found.map(|own| own.probability()).fold(0.0, f64::max);
                }
                _ => {}
            }
        }
        score.is_estimate = self.needs_fights();
        Ok(score)
    }

    /// Replaces the sample's figures by those of every matchup.
    pub fn confirm(&self, draft: &Draft, score: &mut Score) -> Result<()> {
        if !std::mem::take(&mut score.is_estimate) {
            return Ok(());
        }
        let (mut figures, mut places) = (Vec::new(), Vec::new());
        for (at, goal) in self.wanted.all().enumerate() {
            if let Quantity::Fight(figure) = &goal.quantity {
                figures.push(figure.clone());
                places.push((at, goal.scenario));
            }
        }
        let fights = self.subject.on(&draft.put_in(&self.subject.table)).fights;
        let plans = fights.plans(self.subject.options())?;
        let readings = Readings::of(&fights, &plans, &figures, &self.runner)?;
        for (figure, (at, scenario)) in places.into_iter().enumerate() {
            score.values[at] = readings
                .average(figure, scenario)
                .mean
                .map_or(f64::NAN, Estimate::value);
        }
        Ok(())
    }

    pub fn measure(&self, draft: &Draft) -> Result<Score> {
        let mut score = self.estimate(draft)?;
        self.confirm(draft, &mut score)?;
        Ok(score)
    }

    /// All that pooled rounds can tell. The other values are not numbers.
    pub fn in_rounds(&self, draft: &Draft) -> Score {
        let mut values = vec![f64::NAN; self.wanted.all().count()];
        for (scenario, rounds) in &self.rounds {
            let outcomes = rounds.outcomes(draft);
            for (goal, value) in self.wanted.all().zip(&mut values) {
                if goal.scenario == *scenario {
                    *value = goal
                        .quantity
                        .in_rounds(rounds, draft, &outcomes)
                        .unwrap_or(f64::NAN);
                }
            }
        }
        let (rounds, targets) = (self.rounds(), self.wanted.targets.iter());
        let columns = self.subject.columns.iter();
        Score {
            values,
            fits: targets
                .map(|own| own.fit(&rounds.rows(own.column, &draft[own.column])))
                .collect(),
            change: rounds.change(&self.original, draft),
            dead_rows: columns.map(|&column| self.dead_rows(draft, column)).sum(),
            is_estimate: false,
        }
    }
}
