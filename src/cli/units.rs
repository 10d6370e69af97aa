//! `matchups`, `cost` and `army`.

use super::console::{Console, Format};
use super::output::Output;
use super::request::Request;
use crate::balance::{Armies, BattleCosts, BestArmies, Budget, Costs, Matchups, Pricing};
use crate::engine::Options;
use crate::error::Result;
use crate::report::{Block, Document, armies, cost, matchups};
use crate::study::{Grid, Roster, RosterQuestion, Study};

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

    if is_mixed(request, asked)? {
        let costs = console.work(|runner| BattleCosts::of(&grid, &pricing, &options, runner))?;
        console.notes(costs.notes());
        let document = with_roster(armies::of_costs(&costs), costs.roster(), &mut output)?;
        if matches!(output.format, Format::Rows(_)) {
            console.notes(costs.warnings().into_iter().chain(costs.unpriced()));
        }
        output.grids = vec![costs.grid.clone()];
        return output.deliver(console, document, |encoding| {
            armies::cost_rows(&costs, encoding)
        });
    }

    let costs = console.work(|runner| Costs::of(&grid, &pricing, &options, runner))?;
    console.notes(costs.matchups().notes());

    let document = with_roster(cost::document(&costs), costs.roster(), &mut output)?;
    if matches!(output.format, Format::Rows(_)) {
        console.notes(costs.warnings().into_iter().chain(costs.unpriced()));
    }
    output.grids = vec![costs.matchups().grid.clone()];
    output.deliver(console, document, |encoding| cost::rows(&costs, encoding))
}

pub fn army(request: &Request, console: &mut Console) -> Result<()> {
    let study = request.study()?;
    let study = study.as_ref();
    let asked = asked(request, study.and_then(|study| study.army.as_ref()))?;
    let (grid, options) = rules(request, study, asked)?;
    let own = study.filter(|_| asked.is_some());
    let mut budget = own.map_or(Ok(Budget::default()), Budget::of)?;
    for key in Budget::KEYS
        .into_iter()
        .filter(|key| request.text(key).is_some())
    {
        budget.set(key, &request.texts(key).join(","))?;
    }
    let mut output = Output::open(request, console, study, [&grid], "army.csv")?;

    let best = console.work(|runner| BestArmies::of(&grid, &budget, &options, runner))?;
    console.notes(best.notes());
    if matches!(output.format, Format::Rows(_)) {
        console.notes(&best.warnings);
    }
    output.grids = vec![best.grid.clone()];
    output.deliver(console, armies::of_lists(&best), |encoding| {
        armies::list_rows(&best, encoding)
    })
}

/// Writes the priced roster, or else ends a document by saying how to.
fn with_roster(mut document: Document, roster: &Roster, output: &mut Output) -> Result<Document> {
    match &mut output.folder {
        Some(folder) => folder.write(cost::ROSTER, roster.to_csv().as_bytes())?,
        None => document.blocks.push(Block::Note(
            "To save your roster with the new costs as a new file, add --out and a folder's name."
                .to_owned(),
        )),
    }
    Ok(document)
}

/// Whether the question is about mixed armies. The flag overrides a study.
fn is_mixed(request: &Request, asked: Option<&RosterQuestion>) -> Result<bool> {
    match request.text("battles") {
        Some(_) => request.yes("battles"),
        None => Ok(asked.is_some_and(|asked| asked.is_mixed)),
    }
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
        Some(asked) => {
            let grid = match request.text("battles") {
                Some(_) => asked.grid.in_game(request.game()?),
                None => asked.grid.clone(),
            };
            (
                request.settings(grid)?,
                request.options_over(&asked.options)?,
            )
        }
        None => (request.grid(study)?, request.options(study)?),
    })
}
