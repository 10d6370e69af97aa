//! Who beats whom among the study's units, and what they should cost.

use super::open::as_a_grid;
use super::tree::Tree;
use super::{Answer, Asked};
use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::error::{Error, Result};
use crate::report::{self, Encoding};
use crate::study::{Grid, RosterQuestion, Runner};

pub fn matchups(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let RosterQuestion { grid, options, .. } = section(&asked.study.matchups)?;
    let found = Matchups::of(grid, Armies::of(&asked.study)?, options, runner)?;
    let csv = report::matchups::rows(&found, Encoding::Csv);
    let mut answer = Answer::new(asked, found.notes().to_vec());
    answer.put("assumed", assumed(&found.grid));
    Ok(answer.report(report::matchups::document(&found), csv))
}

/// The rules that nobody chose, and that fights between units take otherwise than is usual.
fn assumed(grid: &Grid) -> Tree {
    let (cell, usual) = (grid.cell(0), grid.game.defaults());
    let mut rules = Tree::new();
    for rule in grid.game.settings().filter(|own| own.side().is_none()) {
        if !grid.is_given(rule) && cell.get(rule) != usual.get(rule) {
            rules.insert(rule.name.to_owned(), cell.get(rule).to_string().into());
        }
    }
    rules
}

pub fn costs(asked: &Asked, runner: &Runner) -> Result<Costs> {
    let RosterQuestion { grid, options, .. } = section(&asked.study.cost)?;
    Costs::of(grid, &Pricing::of(&asked.study)?, options, runner)
}

pub fn cost(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let costs = costs(asked, runner)?;
    let mut answer = Answer::new(asked, costs.matchups().notes().to_vec());
    answer.put("csv", as_a_grid(costs.roster()).0);
    let csv = report::cost::rows(&costs, Encoding::Csv);
    Ok(answer.report(report::cost::document(&costs), csv))
}

fn section(section: &Option<RosterQuestion>) -> Result<&RosterQuestion> {
    let missing = || Error::setting("units", "the study does not ask that of its units");
    section.as_ref().ok_or_else(missing)
}
