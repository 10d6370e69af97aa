//! What a setting changes, and what it would have to be.

use super::question::check_size;
use super::{Answer, Asked};
use crate::balance::{Comparison, Variants};
use crate::error::Result;
use crate::report::{self, Encoding};
use crate::study::{Fights, Runner};

pub fn compare(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let fights = Fights::new().scenario("all", 1.0, asked.grid.clone())?;
    let by = asked.figure.to_string();
    let variants = Variants::new(&fights, &asked.view.vary, Some(&by), &asked.options)?;
    check_size(variants.fights.cells())?;
    let comparison = Comparison::new(&variants, runner)?;
    let notes = variants
        .fights
        .assumption()
        .into_iter()
        .chain(variants.notes());
    let csv = report::compare::rows(&comparison, Encoding::Csv);
    Ok(Answer::new(notes).report(report::compare::document(&comparison), csv))
}
