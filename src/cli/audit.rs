//! `audit`, and what `tune` shares with it.

use super::console::Console;
use super::output::Output;
use super::request::Request;
use crate::balance::{Audit, FightAudit, Limits, Subject};
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::TABLE;
use crate::report;
use crate::settings::Kind;
use crate::study::{Fights, Study};
use crate::table::BUILT_IN;

const FILE: &str = "audit.csv";
const IDLE_FIGURE: &str = "--by has no effect here: it judges steps in single rounds";

pub fn audit(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    if let Some(subject) = super::crt::subject(request, study)? {
        return super::crt::audit(request, console, study, &subject);
    }
    let fights = fights(request, study)?;
    if fights.check_reads_a_table().is_err() {
        return without_a_table(request, study, &fights, console);
    }
    let (subject, limits) = subject(request, study, &fights, console)?;
    let output = Output::open(request, console, study, fights.grids(), FILE)?;

    let audit = console.work(|runner| Audit::of(&subject, &limits, runner))?;
    let document = report::audit::document(&subject, &audit);
    output.deliver(console, document, |encoding| {
        report::audit::rows(audit.findings(), encoding)
    })
}

fn without_a_table(
    request: &Request,
    study: Option<&Study>,
    fights: &Fights,
    console: &mut Console,
) -> Result<()> {
    let limits = limits(request, study)?;
    let options = request.options(study)?;
    console.notes(fights.assumption());
    let plans = fights.plans(&options)?;
    console.notes(plans.iter().flat_map(|plan| &plan.notes));
    console.notes(request.text("by").map(|_| IDLE_FIGURE));
    let output = Output::open(request, console, study, fights.grids(), FILE)?;

    let audit = console.work(|runner| FightAudit::of(fights, &limits, &options, runner))?;
    let document = report::audit::of_fights(fights, &audit, &options);
    let rows = |encoding| report::audit::rows(&audit.findings, encoding);
    output.deliver(console, document, rows)
}

/// They are fought to the finish if a flag or the study says so, or if there is no table to judge.
pub fn fights(request: &Request, study: Option<&Study>) -> Result<Fights> {
    let mut game = request.game()?;
    if let Some(grid) = study.and_then(|study| study.fights.grids().next())
        && request.text("mechanic").is_none()
    {
        game = grid.game.mechanic.game(game.fight);
    }
    let is_asked =
        request.text("fight").is_none() && study.map_or(Ok(false), Study::judges_fights)?;
    let is_fight = game.fight || is_asked || !game.reads_a_table();
    request.fights(game.mechanic.game(is_fight), study, Fights::usual)
}

/// From a study, and then the flags.
pub fn limits(request: &Request, study: Option<&Study>) -> Result<Limits> {
    let mut limits = study.map_or(Ok(Limits::new()), Limits::of)?;
    for name in Limits::KEYS.map(|key| key.0).into_iter().chain(["by"]) {
        if let Some(text) = request.text(name) {
            limits = limits.set(name, text)?;
        }
    }
    Ok(limits)
}

/// The table and the limits, with notes on them.
pub fn subject(
    request: &Request,
    study: Option<&Study>,
    fights: &Fights,
    console: &mut Console,
) -> Result<(Subject, Limits)> {
    let limits = limits(request, study)?;
    let options = request.options(study)?;
    let subject = limits.subject(fights, &options)?;

    console.notes(fights.assumption());
    let is_own_table = BUILT_IN.iter().all(|(name, _)| *name != subject.name);
    console.notes((is_own_table && subject.assumes_cancelling()).then_some(
        "a side's score is taken to be cancel-and-sum's: dice that match the enemy's cancel, and \
         the rest are added up. If your game rolls otherwise, say so, as in --cancel none or \
         --total 2d6",
    ));
    console.notes(&subject.notes);
    let is_idle = subject.is_fight() && request.text("by").is_some();
    console.notes(is_idle.then_some(IDLE_FIGURE));
    let unnamed = study.filter(|_| !fights.grids().any(|grid| grid.is_given(&TABLE)));
    let own = unnamed.and_then(|study| {
        study
            .rulebook
            .tables
            .names(Kind::Table)
            .get(BUILT_IN.len())
            .copied()
    });
    console.notes(own.map(|name| {
        format!(
            "no table was named, so this judges '{}': for the study's own, add --table {name}",
            subject.name
        )
    }));
    console.notes((!subject.has_losses()).then_some(
        "the table has no SP losses: a loss is written '1 SP', and all else is a condition",
    ));
    Ok((subject, limits))
}
