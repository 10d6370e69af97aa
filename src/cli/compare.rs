//! `compare`.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Comparison, Variants};
use crate::error::{Error, Result};
use crate::report;
use crate::study::{Cache, Runner};

pub fn compare(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let options = request.options(study.as_ref().map(|study| &study.options))?;
    let fights = request.fights(study.as_ref())?;
    let by = request.by(study.as_ref(), &fights.scenarios[0].grid, console);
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
    let output = Output::open(request, console, study.as_ref(), grids, "compare.csv")?;

    let progress = console.progress();
    let cache = Cache::default();
    let comparison = Comparison::new(&variants, &Runner::new(&progress).remembering(&cache))?;
    let document = report::compare::document(&comparison);
    output.deliver(console, document, |encoding| {
        report::compare::rows(&comparison, encoding)
    })
}
