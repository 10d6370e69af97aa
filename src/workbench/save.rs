//! The page's study as a file.

use serde_json::{Value as Json, json};

use super::question::{Asked, Question};
use super::reply::Faults;
use super::{balance, tree, units};
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::study::{Plan, Runner};

struct AlreadyStopped;

impl Watch for AlreadyStopped {
    fn stopped(&self) -> bool {
        true
    }
}

/// The file, and whatever would keep the command line from running it.
pub fn whatever_its_faults(question: Question) -> Json {
    let as_typed = tree::write(&question.study, &question.source);
    let checked = Asked::new(question)
        .and_then(|asked| if_it_runs(&asked).map_err(|error| asked.blame(error)));
    match checked {
        Ok(text) => json!({ "text": text, "faults": [] }),
        Err(Faults(faults)) => json!({ "text": as_typed, "faults": faults }),
    }
}

/// The file, if the command line would run it.
pub fn if_it_runs(asked: &Asked) -> Result<String> {
    let study = &asked.study;
    for sweep in &study.sweeps {
        Plan::new(&sweep.grid, &sweep.options).map_err(|error| study.blame(sweep.line, &error))?;
    }
    if study.tunes() {
        balance::check_goals(study)?;
    }
    // Each checks what it is asked before it looks to see whether it has been stopped.
    let runner = Runner::new(&AlreadyStopped);
    let matchups = study
        .matchups
        .as_ref()
        .map(|_| units::matchups(asked, &runner));
    let cost = study.cost.as_ref().map(|_| units::cost(asked, &runner));
    let army = study.army.as_ref().map(|_| units::army(asked, &runner));
    for checked in matchups.into_iter().chain(cost).chain(army) {
        match checked {
            Ok(_) | Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }
    }
    let mut text = asked.text.clone();
    for key in &asked.left_out {
        text += &format!("\n# Left out, as it does not apply now: {key}\n");
    }
    Ok(text)
}
