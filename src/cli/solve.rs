//! `solve`.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Goals, Puzzle};
use crate::error::Result;
use crate::report;
use crate::study::{Cache, Grid, Runner};

pub fn solve(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    // A study's own goals are for its table, unless the question brings none.
    let mut goals = match &study {
        Some(study) if request.text("goal").is_none() => Goals::of(study)?,
        _ => Goals::new(),
    };
    for text in request.texts("goal") {
        goals = goals.set("goal", text)?;
    }
    let fights = request.named_fights(study.as_ref())?;
    let options = request.options(study.as_ref().map(|study| &study.options))?;
    let puzzle = Puzzle::new(&fights, &request.texts("for"), &goals, &options)?;
    console.notes(fights.grids().flat_map(Grid::notes));
    let output = Output::open(
        request,
        console,
        study.as_ref(),
        fights.grids(),
        "solve.csv",
    )?;

    let (progress, cache) = (console.progress(), Cache::default());
    let solution = puzzle.solve(&Runner::new(&progress).remembering(&cache))?;
    let document = report::solve::document(&puzzle, &solution);
    output.deliver(console, document, |encoding| {
        report::solve::rows(&puzzle, &solution, encoding)
    })
}
