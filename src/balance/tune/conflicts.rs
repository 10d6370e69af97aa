//! Why a goal was missed.

use std::slice::from_ref;

use super::measured::{Goal, Target};
use super::problem::Problem;
use super::proposal::Judge;
use super::search::{self, QUICK};
use crate::engine::Task;
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::table::Table;

/// The most missed bands that are each tried against every other.
const MOST_EXPLAINED: usize = 5;

pub fn explain(rules: &Problem, judge: &Judge, best: &Table, task: Task) -> Result<Vec<String>> {
    let best_for = |targets: &[Target], goals: &[Goal]| match task.check().is_err() {
        true => Err(Error::Stopped),
        false => rules.table(&search::best(&rules.aiming(targets, goals), QUICK).point),
    };
    let can_have = |goals: &[Goal]| -> Result<bool> {
        let table = best_for(&[], goals)?;
        Ok(goals.iter().all(|goal| goal.is_met(&table)))
    };
    let shown =
        |goal: &Goal, table| Estimate::exactly(goal.formula.value(table)).show(goal.scale, 2);

    let (mut conflicts, mut named) = (Vec::new(), Vec::new());
    let missed = judge.goals.iter().filter(|goal| !goal.is_met(best));
    for (number, goal) in missed.enumerate() {
        let (text, alone) = (&goal.text, best_for(&[], from_ref(goal))?);
        if !goal.is_met(&alone) {
            let nearest = Estimate::exactly(goal.formula.value(&alone)).show(goal.scale, 2);
            conflicts.push(format!(
                "\"{text}\" cannot be had even by itself. The nearest is {nearest}."
            ));
            continue;
        }
        let mut rival = None;
        for other in judge.goals.iter().filter(|_| number < MOST_EXPLAINED) {
            if !can_have(&[goal.clone(), other.clone()])? && can_have(from_ref(other))? {
                rival = Some(other);
                break;
            }
        }
        let nearest = shown(goal, best);
        match rival {
            Some(rival) if named.contains(&(&rival.text, text)) => {}
            Some(rival) => {
                named.push((text, &rival.text));
                let (other, beside) = (&rival.text, shown(rival, best));
                conflicts.push(format!(
                    "\"{text}\" conflicts with \"{other}\". The nearest that can be had together \
                     is {nearest} and {beside}."
                ));
            }
            None => conflicts.push(format!(
                "\"{text}\" conflicts with the other goals together. The nearest beside them is \
                 {nearest}."
            )),
        }
    }

    for target in judge
        .targets
        .iter()
        .filter(|t| t.miss(best) > judge.tolerance)
    {
        let miss = |table: &Table| Estimate::exactly(target.miss(table)).show(Scale::Chance, 1);
        let (alone, now) = (miss(&best_for(from_ref(target), &[])?), miss(best));
        let why = match alone == now {
            true => format!("cannot be had within the constraints. The nearest misses it by {now}"),
            false => format!(
                "conflicts with the other goals. Beside them the nearest misses it by {now}; by \
                 itself, by {alone}"
            ),
        };
        conflicts.push(format!("The {} target {why}.", target.column.adjective()));
    }
    Ok(conflicts)
}
