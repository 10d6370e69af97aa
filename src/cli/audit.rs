//! `audit`, and what `tune` shares with it.

use super::console::Console;
use super::request::Request;
use crate::balance::{Audit, Limits, Subject};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::TABLE;
use crate::report::study::{PAGE, page};
use crate::report::{self, Encoding, Folder};
use crate::study::{Cache, Fights, Runner, Study};
use crate::table::BUILT_IN;

pub const FILE: &str = "audit.csv";

pub fn audit(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let format = request.format(study.as_ref())?;
    let (subject, limits) = subject(
        request,
        study.as_ref(),
        &request.fights(study.as_ref())?,
        console,
    )?;
    let folder = request.folder(None, study.as_ref(), subject.fights.grids(), console)?;
    folder
        .iter()
        .try_for_each(|folder| folder.prepare("", &[FILE, PAGE]))?;
    let (progress, cache) = (console.progress(None), Cache::default());
    let audit = Audit::of(
        &subject,
        &limits,
        &Runner::new(&progress).remembering(&cache),
    )?;
    let document = report::audit::document(&subject, &audit);
    console.show(format, &document, |encoding| {
        report::audit::rows(&audit, encoding)
    })?;
    let Some(mut folder) = folder else {
        return Ok(());
    };
    write(&mut folder, "", &subject, &audit)?;
    folder.write(PAGE, page(document, subject.fights.grids()).as_bytes())?;
    console.commit(folder)
}

/// The table and the limits, from a study and then the flags.
pub fn subject(
    request: &Request,
    study: Option<&Study>,
    fights: &Fights,
    console: &mut Console,
) -> Result<(Subject, Limits)> {
    let mut limits = study.map_or(Ok(Limits::new()), Limits::of)?;
    for name in Limits::KEYS.map(|key| key.0).into_iter().chain(["by"]) {
        limits = request
            .text(name)
            .into_iter()
            .try_fold(limits, |limits, text| limits.set(name, text))?;
    }
    let subject = Subject::new(
        fights,
        limits.by.as_deref(),
        &request.options(study.map(|study| &study.options))?,
    )?;
    console.notes(
        fights
            .assumption()
            .iter()
            .chain(subject.plans.iter().flat_map(|plan| &plan.notes)),
    );
    let unnamed = study.filter(|_| !fights.grids().any(|grid| grid.is_given(&TABLE)));
    let own = unnamed.and_then(|study| study.rulebook.tables().get(BUILT_IN.len()));
    console.notes(own.map(|(name, _)| {
        format!(
            "no table was named, so this judges `{}`: for the study's own, add --table {name}",
            subject.name
        )
    }));
    console.notes((!subject.has_losses()).then_some(
        "the table has no SP losses: a loss is written `1 SP`, and all else is a condition",
    ));
    Ok((subject, limits))
}

pub fn write(folder: &mut Folder, within: &str, subject: &Subject, audit: &Audit) -> Result<()> {
    folder.write(
        std::path::Path::new(within).join(FILE),
        &report::audit::rows(audit, Encoding::Csv),
    )?;
    folder.write_charts(within, &[report::audit::chart(subject, audit)])
}
