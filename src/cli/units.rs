//! `matchups` and `cost`.

use super::console::{Console, Format};
use super::output::Output;
use super::request::Request;
use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::engine::Options;
use crate::error::Result;
use crate::report::{cost, matchups};
use crate::study::{Cache, Grid, RosterQuestion, Runner, Study};

pub fn matchups(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let asked = asked(
        request,
        study.as_ref().and_then(|study| study.matchups.as_ref()),
    )?;
    let (grid, options) = rules(request, study.as_ref(), asked)?;
    let mut armies = study
        .as_ref()
        .filter(|_| asked.is_some())
        .map_or(Ok(Armies::Usual), Armies::of)?;
    for key in Armies::KEYS {
        if let Some(text) = request.text(key) {
            armies.set(key, text)?;
        }
    }
    let output = Output::open(request, console, study.as_ref(), [&grid], "matchups.csv")?;

    let (progress, cache) = (console.progress(), Cache::default());
    let runner = Runner::new(&progress).remembering(&cache);
    let found = Matchups::of(&grid, armies, &options, &runner)?;
    console.notes(found.notes());
    let output = output.under_rules(&found.grid);
    output.deliver(console, matchups::document(&found), |encoding| {
        matchups::rows(&found, encoding)
    })
}

pub fn cost(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let asked = asked(
        request,
        study.as_ref().and_then(|study| study.cost.as_ref()),
    )?;
    let (grid, options) = rules(request, study.as_ref(), asked)?;
    let mut pricing = study
        .as_ref()
        .filter(|_| asked.is_some())
        .map_or(Ok(Pricing::new()), Pricing::of)?;
    for key in Pricing::KEYS {
        if let Some(text) = request.text(key) {
            pricing.set(key, text)?;
        }
    }
    let mut output = Output::open(request, console, study.as_ref(), [&grid], "cost.csv")?;
    if let Some(folder) = &output.folder {
        folder.prepare("", &[cost::ROSTER])?;
    }

    let (progress, cache) = (console.progress(), Cache::default());
    let runner = Runner::new(&progress).remembering(&cache);
    let costs = Costs::of(&grid, &pricing, &options, &runner)?;
    console.notes(costs.matchups().notes());
    let is_for_people = matches!(request.format(study.as_ref())?, Format::People(_));
    let mut document = cost::document(&costs);
    match &mut output.folder {
        Some(folder) => folder.write(cost::ROSTER, costs.roster().to_csv().as_bytes())?,
        None => document.blocks.push(crate::report::Block::Note(
            "To save your roster with the new costs as a new file, add --out and a folder's name."
                .to_owned(),
        )),
    }
    if !is_for_people {
        console.notes(costs.unpriced());
    }
    let output = output.under_rules(&costs.matchups().grid);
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
            request.options(Some(&asked.options))?,
        ),
        None => (
            request.grid(study)?,
            request.options(study.map(|study| &study.options))?,
        ),
    })
}
