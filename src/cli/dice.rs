//! `dice`.

use std::ffi::OsString;

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::error::Result;
use crate::formula::Formula;
use crate::report;
use crate::study::FormulaOdds;

pub fn dice(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let options = request.options(study.as_ref())?;
    let texts = request.texts("formula");
    if texts.len() > 1 && texts.iter().any(|text| is_a_piece(text.trim())) {
        console.notes([
            "a space starts a new formula, unless there are quotation marks round the whole: \"2d6 + 1\"",
        ]);
    }
    let formulas = texts.into_iter().map(|text| Ok(Formula::lone(text)?));
    let formulas: Vec<Formula> = formulas.collect::<Result<_>>()?;
    let output = Output::open(request, console, study.as_ref(), [], "dice.csv")?;
    let answers: Vec<FormulaOdds> = console.work(|runner| {
        let task = runner.task.part(1.0 / formulas.len() as f64);
        let find = |formula| FormulaOdds::find(formula, &options, task);
        formulas.iter().map(find).collect::<Result<_>>()
    })?;
    let document = report::dice::document(&answers, &options);
    let rows = |encoding| report::dice::rows(&answers, &options, encoding);
    output.deliver(console, document, rows)
}

/// A formula such as `-d6` would be taken for a flag, unless a space comes first.
pub fn protect_minus_signs(arguments: &mut [OsString]) {
    let [_, command, rest @ ..] = arguments else {
        return;
    };
    for argument in rest.iter_mut().filter(|_| command == "dice") {
        let text = argument.to_string_lossy();
        if text.starts_with('-') && !text.starts_with("--") && text != "-h" {
            *argument = format!(" {text}").into();
        }
    }
}

/// Whether it looks like a part of a formula that the shell cut at a space.
fn is_a_piece(text: &str) -> bool {
    const SIGNS: [char; 8] = ['+', '-', '*', '/', '<', '=', '>', ','];
    text.starts_with(SIGNS) || text.ends_with(SIGNS)
}
