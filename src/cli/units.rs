//! `matchups` and `cost`.

use super::console::{Console, Format};
use super::output::Output;
use super::request::Request;
use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::engine::Options;
use crate::error::Result;
use crate::report::{Block, cost, matchups};
use crate::study::{Grid, RosterQuestion, Study};

pub fn matchups(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let asked = asked(request, study.and_then(|study| study.matchups.as_ref()))?;
    let (grid, options) = rules(request, study, asked)?;
    let mut armies = study
        .filter(|_| asked.is_some())
        .map_or(Ok(Armies::Usual), Armies::of)?;
    for key in Armies::KEYS {
        if let Some(text) = request.text(key) {
            armies.set(key, text)?;
        }
    }
    let mut output = Output::open(request, console, study, [&grid], "matchups.csv")?;

    let found = console.work(|runner| Matchups::of(&grid, armies, &options, runner))?;
    console.notes(found.notes());
    if matches!(output.format, Format::Rows(_)) {
        console.notes(&found.warnings);
    }
    output.grids = vec![found.grid.clone()];
    output.deliver(console, matchups::document(&found), |encoding| {
        matchups::rows(&found, encoding)
    })
}

pub fn cost(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let asked = asked(request, study.and_then(|study| study.cost.as_ref()))?;
    let (grid, options) = rules(request, study, asked)?;
    let mut pricing = study
        .filter(|_| asked.is_some())
        .map_or(Ok(Pricing::new()), Pricing::of)?;
    for key in Pricing::KEYS {
        if let Some(text) = request.text(key) {
            pricing.set(key, text)?;
        }
    }
    let mut output = Output::open(request, console, study, [&grid], "cost.csv")?;
    if let Some(folder) = &output.folder {
        folder.prepare("", &[cost::ROSTER])?;
    }

    let costs = console.work(|runner| Costs::of(&grid, &pricing, &options, runner))?;
    console.notes(costs.matchups().notes());

    let mut document = cost::document(&costs);
    match &mut output.folder {
        Some(folder) => folder.write(cost::ROSTER, costs.roster().to_csv().as_bytes())?,
        None => document.blocks.push(Block::Note(
            "To save your roster with the new costs as a new file, add --out and a folder's name."
                .to_owned(),
        )),
    }
    if matches!(output.format, Format::Rows(_)) {
        console.notes(costs.warnings().into_iter().chain(costs.unpriced()));
    }
    output.grids = vec![costs.matchups().grid.clone()];
    output.deliver(console, document, |encoding| cost::rows(&costs, encoding))
}

/// A study's own section for this command, if it is about the same mechanic.
fn asked<'a>(
    request: &Request,
    section: Option<&'a RosterQuestion>,
) -> Result<Option<&'a RosterQuestion>> {
    let mechanic = request.game()?.mechanic;
    Ok(section.filter(|asked| asked.grid.game.mechanic == mechanic))
}

fn rules(
    request: &Request,
    study: Option<&Study>,
    asked: Option<&RosterQuestion>,
) -> Result<(Grid, Options)> {
    Ok(match asked {
        Some(asked) => (
            request.settings(asked.grid.clone())?,
            request.options_over(&asked.options)?,
        ),
        None => (request.grid(study)?, request.options(study)?),
    })
}
