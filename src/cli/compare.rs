//! `compare`.

use super::console::Console;
use super::request::Request;
use crate::balance::{Comparison, Variants};
use crate::error::{Error, Result};
use crate::report::study::{PAGE, page};
use crate::report::{self, Encoding};
use crate::study::{Cache, Runner};

const FILE: &str = "compare.csv";

pub fn compare(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let (format, options) = (
        request.format(study.as_ref())?,
        request.options(study.as_ref().map(|s| &s.options))?,
    );
    let by = study
        .as_ref()
        .and_then(|study| study.by.as_ref())
        .map(|by| by.values.concat());
    let by = request.text("by").or(by.as_deref());
    let variants = Variants::new(
        &request.fights(study.as_ref())?,
        request.required("vary"),
        by,
        &options,
    )?;
    if request.text(variants.setting.name).is_some() {
        return Err(Error::setting(
            variants.setting.name,
            "--vary gives its values, so leave its own flag out",
        ));
    }
    console.notes(
        variants
            .fights
            .assumption()
            .into_iter()
            .chain(variants.notes()),
    );
    let folder = request.folder(None, study.as_ref(), variants.fights.grids(), console)?;
    folder
        .iter()
        .try_for_each(|folder| folder.prepare("", &[FILE, PAGE]))?;
    let (progress, cache) = (console.progress(None), Cache::default());
    let comparison = Comparison::new(&variants, &Runner::new(&progress).remembering(&cache))?;
    let document = report::compare::document(&comparison);
    console.show(format, &document, |encoding| {
        report::compare::rows(&comparison, encoding)
    })?;
    let Some(mut folder) = folder else {
        return Ok(());
    };
    folder.write(FILE, &report::compare::rows(&comparison, Encoding::Csv))?;
    folder.write_charts("", &[report::compare::chart(&comparison)])?;
    folder.write(PAGE, page(document, variants.fights.grids()).as_bytes())?;
    console.commit(folder)
}
