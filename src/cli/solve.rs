//! `solve`.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Goals, Puzzle};
use crate::error::Result;
use crate::report;
use crate::study::{Fights, Grid};

pub fn solve(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    // A study's own goals are for its table, unless the question brings none.
    let mut goals = match study {
        Some(study) if request.text("goal").is_none() => Goals::of(study)?,
        _ => Goals::new(),
    };
    for text in request.texts("goal") {
        goals = goals.set("goal", text)?;
    }
    let fights = request.fights(request.game()?, study, |grid| Ok(Fights::of(grid)))?;
    let options = request.options(study)?;
    let mut puzzle = Puzzle::new(&fights, &request.texts("for"), &goals, &options)?;
    console.notes(fights.grids().flat_map(Grid::notes));
    let output = Output::open(request, console, study, fights.grids(), "solve.csv")?;

    let solution = console.work(|runner| puzzle.solve(runner))?;
    let document = report::solve::document(&puzzle, &solution);
    output.deliver(console, document, |encoding| {
        report::solve::rows(&puzzle, &solution, encoding)
    })
}
