//! Who beats whom among the study's units, and what they should cost.

use super::open::as_a_grid;
use super::{Answer, Asked};
use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::error::{Error, Result};
use crate::report::{self, Encoding};
use crate::study::{RosterQuestion, Runner};

pub fn matchups(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let RosterQuestion { grid, options, .. } = section(&asked.study.matchups)?;
    let found = Matchups::of(grid, Armies::of(&asked.study)?, options, runner)?;
    let csv = report::matchups::rows(&found, Encoding::Csv);
    Ok(Answer::new(asked, found.notes().to_vec()).report(report::matchups::document(&found), csv))
}

pub fn cost(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let RosterQuestion { grid, options, .. } = section(&asked.study.cost)?;
    let costs = Costs::of(grid, &Pricing::of(&asked.study)?, options, runner)?;
    let mut answer = Answer::new(asked, costs.matchups().notes().to_vec());
    answer.put("csv", as_a_grid(costs.roster()).0);
    let csv = report::cost::rows(&costs, Encoding::Csv);
    Ok(answer.report(report::cost::document(&costs), csv))
}

fn section(section: &Option<RosterQuestion>) -> Result<&RosterQuestion> {
    let missing = || Error::setting("units", "the study does not ask that of its units");
    section.as_ref().ok_or_else(missing)
}
