//! `tune`.

use std::path::Path;

use super::audit;
use super::console::Console;
use super::folder::Folder;
use super::output::Output;
use super::request::Request;
use crate::balance::{Goals, Tuning};
use crate::error::Result;
use crate::report;

pub fn tune(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let mut goals = study.map_or(Ok(Goals::new()), Goals::of)?;
    for (name, _) in Goals::KEYS {
        for text in request.texts(name) {
            goals = goals.set(name, text)?;
        }
    }
    if let Some(subject) = super::crt::subject(request, study)? {
        return super::crt::tune(request, console, study, &subject, &goals);
    }
    let fights = audit::fights(request, study)?;
    let (subject, limits) = audit::subject(request, study, &fights, console)?;
    Tuning::check(&subject, &goals)?;
    let details = request.yes("details")?;
    let mut output = Output::open(request, console, study, fights.grids(), "tuning.csv")?;
    let folder = output.folder.as_mut().expect("--out has a default");
    prepare(folder, "")?;

    let tuning = console.work(|runner| Tuning::of(&subject, &goals, &limits, runner))?;
    write(folder, "", &tuning)?;
    let document = report::tune::document(&subject, &tuning, details);
    output.deliver(console, document, |encoding| {
        report::tune::rows(&tuning, encoding)
    })
}

pub fn prepare(folder: &Folder, within: &str) -> Result<()> {
    folder.prepare(within, &["goals.csv"])?;
    folder.prepare(within, &report::tune::table_names())
}

/// The proposed tables, and how each meets the goals.
pub fn write(folder: &mut Folder, within: &str, tuning: &Tuning) -> Result<()> {
    folder.write_tables(within, &report::tune::tables(tuning))?;
    let goals =
        report::tune::goal_rows(tuning.tables.iter().map(|own| (own.name(), &own.marks[..])));
    folder.write(Path::new(within).join("goals.csv"), &goals)
}
