//! `audit crt` and `tune crt`.

use std::path::Path;

use super::audit::limits;
use super::console::Console;
use super::folder::Folder;
use super::output::Output;
use super::request::Request;
use crate::balance::{CrtAudit, CrtSubject, CrtTuning, Goals};
use crate::error::{Error, Result};
use crate::report;
use crate::study::{Fights, Study};

/// The table to judge, if the command or its study is about a combat results table.
pub fn subject(request: &Request, study: Option<&Study>) -> Result<Option<CrtSubject>> {
    let is_named = request.game()?.is_a_crt();
    let fights = match study.map(Study::crt_fights).transpose()?.flatten() {
        _ if !is_named && request.text("mechanic").is_some() => return Ok(None),
        Some(fights) => fights.changed(|grid| request.settings(grid))?,
        None if is_named => Fights::of(request.grid(study)?),
        None => return Ok(None),
    };
    if request.yes("fight")? {
        let problem =
            "a combat results table is judged column by column, on single attacks: leave it out";
        return Err(Error::setting("fight", problem));
    }
    CrtSubject::new(&fights, &limits(request, study)?).map(Some)
}

pub fn audit(
    request: &Request,
    console: &mut Console,
    study: Option<&Study>,
    subject: &CrtSubject,
) -> Result<()> {
    console.notes(&subject.notes);
    let output = Output::open(request, console, study, [&subject.grid], "audit.csv")?;
    let audit = CrtAudit::of(subject, subject.cells());
    let document = report::crt::audit_document(subject, &audit);
    output.deliver(console, document, |encoding| {
        report::crt::finding_rows(subject, &audit, encoding)
    })
}

pub fn tune(
    request: &Request,
    console: &mut Console,
    study: Option<&Study>,
    subject: &CrtSubject,
    goals: &Goals,
) -> Result<()> {
    CrtTuning::check(subject, goals)?;
    console.notes(&subject.notes);
    console.notes(
        request
            .text("details")
            .map(|_| "--details has no effect here: there is one proposal"),
    );
    let threads = request.options(study)?.thread_pool()?;
    let mut output = Output::open(request, console, study, [&subject.grid], "tuning.csv")?;
    let folder = output.folder.as_mut().expect("--out has a default");
    prepare(folder, "")?;

    let tuning =
        console.work(|runner| threads.run(|| CrtTuning::of(subject, goals, runner.task)))?;
    write(folder, "", &tuning)?;
    let document = report::crt::tuning_document(subject, &tuning);
    output.deliver(console, document, |encoding| {
        report::crt::change_rows(subject, &tuning, encoding)
    })
}

pub fn prepare(folder: &Folder, within: &str) -> Result<()> {
    folder.prepare(within, &["goals.csv"])?;
    folder.prepare(within, &report::crt::TABLE_FILES)
}

/// The recommended table, and how it meets the goals.
pub fn write(folder: &mut Folder, within: &str, tuning: &CrtTuning) -> Result<()> {
    folder.write_tables(within, &report::crt::tables(tuning))?;
    folder.write(
        Path::new(within).join("goals.csv"),
        &report::tune::goal_rows([("recommended", &tuning.marks[..])]),
    )
}
