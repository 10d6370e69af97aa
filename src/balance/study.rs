//! The goals and limits that a study file sets.

use super::{Goals, Limits};
use crate::error::{Error, Result};
use crate::study::{Entry, Figure, Study};
use crate::words::position;

/// Applies each value of each entry, and puts an error down to its line.
fn apply<T>(
    study: &Study,
    entries: &[Entry],
    start: T,
    set: impl Fn(T, &str, &str) -> Result<T>,
) -> Result<T> {
    let mut values = entries
        .iter()
        .flat_map(|entry| entry.values.iter().map(move |value| (entry, value)));
    values.try_fold(start, |so_far, (entry, value)| {
        set(so_far, &entry.key, value).map_err(|e| study.blame(entry.line, &e))
    })
}

impl Limits {
    pub(crate) fn of(study: &Study) -> Result<Self> {
        // A default figure may be meant for the sweeps of another mechanic.
        let melee = study.melee().ok();
        let suits = |by: &&Entry| {
            let read = |grid| Figure::read(grid, "by", Some(&by.values.concat()));
            study.sweeps.is_empty() || melee.as_ref().is_some_and(|grid| read(grid).is_ok())
        };
        let by = study.by.iter().filter(suits).cloned();
        let entries: Vec<Entry> = by.chain(study.audit.iter().cloned()).collect();
        if let Some(entry) = entries.iter().find(|entry| entry.values.len() != 1) {
            return Err(study.blame(
                entry.line,
                &Error::setting(&entry.key, "it takes one value, not a list"),
            ));
        }
        apply(study, &entries, Self::new(), |limits, key, value| {
            limits.set(key, value)
        })
    }
}

impl Goals {
    pub(crate) fn of(study: &Study) -> Result<Self> {
        let goals = apply(study, &study.tune, Self::new(), |goals, key, value| {
            goals.set(key, value)
        })?;
        study.goals.iter().try_fold(goals, |goals, goal| {
            let names: Vec<&str> = study
                .fights
                .scenarios
                .iter()
                .map(|own| own.name.as_str())
                .collect();
            if let Some(name) = goal
                .scenario
                .as_ref()
                .filter(|name| position(name, &names).is_none())
            {
                return Err(study.blame(goal.line, &Error::unknown("scenario", name, &names)));
            }
            let added = goals.written_band(
                goal.scenario.as_deref(),
                &goal.figure,
                &[goal.min.clone(), goal.max.clone()],
            );
            added.map_err(|error| study.blame(goal.line, &error))
        })
    }
}
