//! `audit`, and what `tune` shares with it.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Audit, Limits, Subject};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::TABLE;
use crate::report;
use crate::study::{Cache, Fights, Runner, Study};
use crate::table::BUILT_IN;

pub fn audit(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let fights = request.fights(study.as_ref())?;
    let (subject, limits) = subject(request, study.as_ref(), &fights, console)?;
    let output = Output::open(
        request,
        console,
        study.as_ref(),
        fights.grids(),
        "audit.csv",
    )?;

    let progress = console.progress();
    let cache = Cache::default();
    let runner = Runner::new(&progress).remembering(&cache);
    let audit = Audit::of(&subject, &limits, &runner)?;
    let document = report::audit::document(&subject, &audit);
    output.deliver(console, document, |encoding| {
        report::audit::rows(&audit, encoding)
    })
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
        if let Some(text) = request.text(name) {
            limits = limits.set(name, text)?;
        }
    }
    let options = request.options(study.map(|study| &study.options))?;
    let subject = Subject::new(fights, limits.by.as_deref(), &options)?;

    console.notes(fights.assumption());
    console.notes(subject.plans.iter().flat_map(|plan| &plan.notes));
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
