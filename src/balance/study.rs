//! The goals and limits that a study file sets.

use std::ops::RangeInclusive;

use super::{Goals, Limits};
use crate::error::{Error, Result};
use crate::settings::{numbers, yes_or_no};
use crate::study::{Entry, Fights, Figure, Study};
use crate::words::excerpt;

/// Applies each value of each entry, and puts an error down to its line.
fn apply<'a, T>(
    study: &Study,
    entries: &'a [Entry],
    mut so_far: T,
    set: impl Fn(T, &str, &'a String) -> Result<T>,
) -> Result<T> {
    for entry in entries.iter().filter(|entry| entry.key != "fight") {
        for value in &entry.values {
            so_far = set(so_far, &entry.key, value).map_err(|e| study.blame(entry.line, &e))?;
        }
    }
    Ok(so_far)
}

impl Study {
    /// Whether its table is to be judged over whole fights: its scenarios are such, or its
    /// `[audit]` or `[tune]` says `fight = true`.
    pub(crate) fn judges_fights(&self) -> Result<bool> {
        let mut is_asked = self.fights.are_to_the_finish();
        let entries = self.audit.iter().chain(&self.tune);
        for entry in entries.filter(|own| own.key == "fight") {
            let blame = |problem| self.blame(entry.line, &Error::setting("fight", problem));
            is_asked |= yes_or_no(&entry.values.concat()).map_err(blame)?;
        }
        Ok(is_asked)
    }

    /// Whether running it audits and tunes its table. Scenarios of another mechanic are there for
    /// `compare`.
    pub(crate) fn tunes(&self) -> bool {
        if let Ok(Some(_)) = self.crt_fights() {
            return self.balances();
        }
        let has_goals = self.goals.len() + self.tune.len() > 0;
        let is_other = self.fights.check_reads_a_table().is_err()
            || self.fights.are_to_the_finish() && self.audit.is_empty();
        self.balances() && (has_goals || !is_other)
    }

    /// The matchups over which its table is judged: its scenarios, or else ordinary play.
    pub(crate) fn judged(&self) -> Result<Fights> {
        let fights = match self.fights.cells() {
            0 => Fights::usual(self.melee()?)?,
            _ => self.fights.clone(),
        };
        Ok(fights.lasting(self.judges_fights()?))
    }
}

impl Limits {
    pub(crate) fn of(study: &Study) -> Result<Self> {
        // A default figure may be meant for the sweeps of another mechanic.
        let suits = |by: &Entry| {
            let read = |grid| Figure::read(&grid, "by", Some(&by.values.concat()));
            let judged = match study.crt_fights() {
                Ok(Some(fights)) => Ok(fights.lasting(false).scenarios.remove(0).grid),
                _ => study.melee(),
            };
            study.sweeps.is_empty() || judged.and_then(read).is_ok()
        };
        let mut entries = Vec::from_iter(study.by.clone().filter(suits));
        entries.extend_from_slice(&study.audit);
        if let Some(entry) = entries.iter().find(|entry| entry.values.len() != 1) {
            let error = Error::setting(&entry.key, "it takes one value, not a list");
            return Err(study.blame(entry.line, &error));
        }
        apply(study, &entries, Self::new(), Self::set)
    }
}

impl Goals {
    pub(crate) fn of(study: &Study) -> Result<Self> {
        let mut goals = apply(study, &study.tune, Self::new(), Self::set)?;
        for goal in &study.goals {
            let blame = |error| study.blame(goal.line, &error);
            let scenario = goal.scenario.as_deref();
            // In a combat results table, it names a column.
            if let (Some(name), None) = (scenario, study.crt_fights()?) {
                study.fights.find(name).map_err(blame)?;
            }
            let bounds = bounds(&goal.min, &goal.max).map_err(blame)?;
            goals = goals.band(scenario, &goal.figure, bounds).map_err(blame)?;
        }
        Ok(goals)
    }
}

fn bounds(min: &Option<String>, max: &Option<String>) -> Result<RangeInclusive<f64>> {
    if min.is_none() && max.is_none() {
        return Err(Error::setting("goal", "give it a 'min', a 'max' or both"));
    }
    let bound = |key, text: &Option<String>, open: f64| {
        let Some(text) = text else { return Ok(open) };
        let problem = format!("'{}' is not a number: write 0.1 or \"10%\"", excerpt(text));
        numbers::decimal(text).ok_or_else(|| Error::setting(key, problem))
    };
    Ok(bound("min", min, f64::NEG_INFINITY)?..=bound("max", max, f64::INFINITY)?)
}
