//! What a setting changes, and what it would have to be.

use super::question::check_size;
use super::{Answer, Asked};
use crate::balance::{Comparison, Goals, Puzzle, Variants};
use crate::error::Result;
use crate::report::{self, Encoding};
use crate::study::{Fights, Runner};

pub fn compare(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let fights = Fights::of(asked.sweep.grid.clone());
    let by = asked.sweep.figure.to_string();
    let variants = Variants::new(&fights, &asked.view.vary, Some(&by), &asked.sweep.options)?;
    check_size(variants.fights.cells())?;
    let comparison = Comparison::new(&variants, runner)?;
    let assumption = variants.fights.assumption();
    let notes = assumption.into_iter().chain(variants.notes());
    let csv = report::compare::rows(&comparison, Encoding::Csv);
    Ok(Answer::new(asked, notes).report(report::compare::document(&comparison), csv))
}

/// It is for the chosen cell, since goals for a whole grid would be met only on average.
pub fn solve(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let mut goals = Goals::new();
    let lines = asked.view.goals.lines();
    for line in lines.filter(|line| !line.trim().is_empty()) {
        goals = goals.set("goal", line)?;
    }
    let fights = Fights::of(asked.sweep.grid.at(asked.focus));
    let free: Vec<&str> = asked.view.free.iter().map(String::as_str).collect();
    let puzzle = Puzzle::new(&fights, &free, &goals, &asked.sweep.options)?;
    let solution = puzzle.solve(runner)?;
    let csv = report::solve::rows(&puzzle, &solution, Encoding::Csv);
    Ok(Answer::new(asked, []).report(report::solve::document(&puzzle, &solution), csv))
}
