//! What a setting changes, and what it would have to be.

use serde_json::{Value as Json, json};

use super::question::check_size;
use super::{Answer, Asked};
use crate::balance::{Comparison, Goals, Puzzle, Variants};
use crate::error::Result;
use crate::report::{self, Encoding};
use crate::study::{Fights, Figure, Runner};
use crate::words::capital;

pub fn compare(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let (fights, view) = (Fights::of(asked.sweep.grid.clone()), &asked.view);
    let on_odds = asked.sweep.figure.to_string();
    // A figure that was chosen under other rules may mean nothing under these.
    let applies = |by: &&str| Figure::read(&asked.sweep.grid, "by", Some(by)).is_ok();
    let chosen = view.compare_by.as_deref().filter(applies);
    let by = chosen.unwrap_or(&on_odds);
    let mut variants = Variants::new(&fights, &view.vary, Some(by), &asked.sweep.options)?;
    variants.is_figure_chosen = chosen.is_some();
    check_size(variants.fights.cells())?;
    let comparison = Comparison::new(&variants, runner)?;

    let assumption = variants.fights.assumption();
    let mut answer = Answer::new(asked, assumption.into_iter().chain(variants.notes()));
    answer.put("figures", figures(&comparison, chosen.is_some()));
    let csv = report::compare::rows(&comparison, Encoding::Csv);
    Ok(answer.report(report::compare::document(&comparison), csv))
}

/// The figures that the setting moves, and any that was chosen, each with its name in words.
fn figures(comparison: &Comparison, is_chosen: bool) -> Json {
    let telling = comparison.figures.iter().filter(|own| own.is_telling());
    let mut figures = Vec::from_iter(telling.map(|own| &own.figure));
    if is_chosen && !figures.contains(&&comparison.headline.figure) {
        figures.push(&comparison.headline.figure);
    }
    let named = |figure: &Figure| json!([capital(&figure.label()), figure.to_string()]);
    figures.into_iter().map(named).collect()
}

/// It is for the chosen cell, since goals for a whole grid would be met only on average.
pub fn puzzle(asked: &Asked, goal_lines: &str) -> Result<Puzzle> {
    let mut goals = Goals::new();
    for line in goal_lines.lines().filter(|line| !line.trim().is_empty()) {
        goals = goals.set("goal", line)?;
    }
    let fights = Fights::of(asked.sweep.grid.at(asked.focus));
    let free: Vec<&str> = asked.view.free.iter().map(String::as_str).collect();
    Puzzle::new(&fights, &free, &goals, &asked.sweep.options)
}

pub fn solve(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let mut puzzle = puzzle(asked, &asked.view.goals)?;
    for variable in &mut puzzle.variables {
        variable.may_widen = true;
    }
    let solution = puzzle.solve(runner)?;
    let mut answer = Answer::new(asked, asked.sweep.grid.notes());
    answer.put("cell", asked.sweep.grid.name(asked.focus));
    let csv = report::solve::rows(&puzzle, &solution, Encoding::Csv);
    Ok(answer.report(report::solve::document(&puzzle, &solution), csv))
}
