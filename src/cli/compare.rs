//! `compare`.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Comparison, Variants};
use crate::error::{Error, Result};
use crate::report;
use crate::study::Fights;

pub fn compare(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let options = request.options(study)?;
    let fights = request.fights(request.game()?, study, Fights::usual)?;
    let by = request.by(study, &fights.scenarios[0].grid, console);
    let variants = Variants::new(&fights, request.required("vary"), by, &options)?;
    if request.text(variants.setting.name).is_some() {
        return Err(Error::setting(
            variants.setting.name,
            "--vary gives its values, so leave its own flag out",
        ));
    }
    console.notes(variants.fights.assumption());
    console.notes(variants.notes());
    let grids = variants.fights.grids();
    let output = Output::open(request, console, study, grids, "compare.csv")?;

    let comparison = console.work(|runner| Comparison::new(&variants, runner))?;
    let document = report::compare::document(&comparison);
    output.deliver(console, document, |encoding| {
        report::compare::rows(&comparison, encoding)
    })
}
