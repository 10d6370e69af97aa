//! Finds which of several goals is the one at fault, by trying each alone.

use super::reply::{Fault, Faults};
use super::{Asked, balance, search};
use crate::study::{Entry, Study};

/// The keys of `[tune]` that are lists.
const LISTS: [&str; 4] = ["goal", "target", "lock", "like"];

/// The faults of a question, narrowed to one item of a list where that can be done.
pub fn pinpoint(asked: &Asked, question: &str, faults: Faults) -> Faults {
    let found = match question {
        "tune" => of_the_table(asked),
        "solve" => to_solve_for(asked),
        _ => None,
    };
    found.map_or(faults, Faults::from)
}

fn of_the_table(asked: &Asked) -> Option<Fault> {
    let mut bare = asked.study.clone();
    bare.goals.clear();
    bare.tune.retain(|entry| entry.key == "fight");
    balance::check_goals(&bare).ok()?;
    let fault_of = |study: &Study| asked.blame(balance::check_goals(study).err()?).0.pop();

    for (at, goal) in asked.study.goals.iter().enumerate() {
        let mut alone = bare.clone();
        alone.goals.push(goal.clone());
        if let Some(fault) = fault_of(&alone) {
            let at = vec!["goal".into(), at.to_string()];
            let field = "goal".into();
            return Some(Fault { at, field, ..fault });
        }
    }
    let entries = asked.study.tune.iter();
    for entry in entries.filter(|entry| LISTS.contains(&entry.key.as_str())) {
        for item in &entry.values {
            let mut alone = bare.clone();
            alone.tune.push(Entry {
                values: vec![item.clone()],
                ..entry.clone()
            });
            if let Some(fault) = fault_of(&alone) {
                return Some(Fault {
                    at: vec!["tune".into()],
                    field: entry.key.clone(),
                    item: Some(item.clone()),
                    ..fault
                });
            }
        }
    }
    None
}

fn to_solve_for(asked: &Asked) -> Option<Fault> {
    // What is free is read first, so a fault of its own is the same with no goal at all.
    let without_goals = search::puzzle(asked, "").err()?.to_string();
    asked.view.goals.lines().find_map(|line| {
        let error = search::puzzle(asked, line).err()?;
        (error.to_string() != without_goals).then(|| Fault {
            field: "goal".into(),
            item: Some(line.to_owned()),
            ..error.into()
        })
    })
}
