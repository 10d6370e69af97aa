//! Who beats whom among the study's units, what they should cost, and the best lists of them.

use super::open::as_a_grid;
use super::tree::Tree;
use super::{Answer, Asked};
use crate::balance::{Armies, BattleCosts, BestArmies, Budget, Costs, Matchups, Pricing};
use crate::error::{Error, Result};
use crate::report::{self, Encoding};
use crate::study::{Grid, Roster, RosterQuestion, Runner};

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

/// The costs, and the roster that has them.
pub fn priced(asked: &Asked, runner: &Runner) -> Result<(Answer, Roster)> {
    let question = section(&asked.study.cost)?;
    let (grid, options) = (&question.grid, &question.options);
    let pricing = Pricing::of(&asked.study)?;
    if question.is_mixed {
        let costs = BattleCosts::of(grid, &pricing, options, runner)?;
        let csv = report::armies::cost_rows(&costs, Encoding::Csv);
        let answer = Answer::new(asked, costs.notes().to_vec());
        let answer = answer.report(report::armies::of_costs(&costs), csv);
        return Ok((answer, costs.roster().clone()));
    }
    let costs = Costs::of(grid, &pricing, options, runner)?;
    let csv = report::cost::rows(&costs, Encoding::Csv);
    let answer = Answer::new(asked, costs.matchups().notes().to_vec());
    let answer = answer.report(report::cost::document(&costs), csv);
    Ok((answer, costs.roster().clone()))
}

pub fn cost(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let (mut answer, roster) = priced(asked, runner)?;
    answer.put("csv", as_a_grid(&roster).0);
    Ok(answer)
}

pub fn army(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let RosterQuestion { grid, options, .. } = section(&asked.study.army)?;
    let best = BestArmies::of(grid, &Budget::of(&asked.study)?, options, runner)?;
    let csv = report::armies::list_rows(&best, Encoding::Csv);
    Ok(Answer::new(asked, best.notes().to_vec()).report(report::armies::of_lists(&best), csv))
}

fn section(section: &Option<RosterQuestion>) -> Result<&RosterQuestion> {
    let missing = || Error::setting("units", "the study does not ask that of its units");
    section.as_ref().ok_or_else(missing)
}
