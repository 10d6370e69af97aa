//! `tune`.

use std::path::Path;

use super::audit;
use super::console::Console;
use super::request::Request;
use crate::balance::{Goals, Subject, Tuning};
use crate::error::Result;
use crate::report::study::{PAGE, page};
use crate::report::{self, Encoding, Folder};
use crate::study::{Cache, Runner};

const FILES: [&str; 2] = ["tuning.csv", "goals.csv"];

pub fn tune(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let format = request.format(study.as_ref())?;
    let mut goals = study.as_ref().map_or(Ok(Goals::new()), Goals::of)?;
    for (name, _) in Goals::KEYS {
        goals = request
            .texts(name)
            .into_iter()
            .try_fold(goals, |goals, text| goals.set(name, text))?;
    }
    let fights = goals.fights(&request.fights(study.as_ref())?)?;
    let (subject, limits) = audit::subject(request, study.as_ref(), &fights, console)?;
    Tuning::check(&subject, &goals)?;
    let folder = request.folder(Some("output/tune"), study.as_ref(), fights.grids(), console)?;
    let mut folder = folder.expect("there is a default");
    prepare(&folder, "")?;
    let (progress, cache) = (console.progress(None), Cache::default());
    let tuning = Tuning::of(
        &subject,
        &goals,
        &limits,
        &Runner::new(&progress).remembering(&cache),
    )?;
    let document = report::tune::document(&subject, &tuning);
    console.show(format, &document, |encoding| {
        report::tune::rows(&tuning, encoding)
    })?;
    write(&mut folder, "", &subject, &tuning)?;
    folder.write(PAGE, page(document, fights.grids()).as_bytes())?;
    console.commit(folder)
}

pub fn prepare(folder: &Folder, within: &str) -> Result<()> {
    folder.prepare(within, &FILES)?;
    folder.check_tables(within, &report::tune::table_names())
}

pub fn write(folder: &mut Folder, within: &str, subject: &Subject, tuning: &Tuning) -> Result<()> {
    folder.write_tables(within, &report::tune::tables(tuning))?;
    let sheets = [
        report::tune::rows(tuning, Encoding::Csv),
        report::tune::goal_rows(tuning),
    ];
    FILES
        .iter()
        .zip(sheets)
        .try_for_each(|(name, rows)| folder.write(Path::new(within).join(name), &rows))?;
    folder.write_charts(within, &[report::tune::chart(subject, tuning)])
}
