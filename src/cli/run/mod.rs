//! `run`: a study's sweeps and its table, into a folder and a report.

mod judge;
mod roster;
mod summary;

use std::path::Path;
use std::time::Instant;

use self::judge::Asked;
use self::summary::{Rolled, Summary};
use super::console::Console;
use super::request::Request;
use super::sweep;
use crate::error::{Error, Result};
use crate::report::chart;
use crate::report::study::{PAGE, Report};
use crate::study::{Convergence, Plan, Runner, Study};

/// The part of the progress bar that is kept for auditing and tuning.
const TABLE_SHARE: f64 = 0.1;
/// The same for matchups and costs.
const UNITS_SHARE: f64 = 0.1;

pub fn run(request: &Request, console: &mut Console) -> Result<()> {
    let started = Instant::now();
    let mut study = request.study()?.map_or_else(Study::built_in, Ok)?;
    study.override_lettering(|key| request.text(key).map(str::to_owned));
    let lettering = study.lettering.clone();
    let format = request.format(Some(&study))?;
    let plans = plans(request, &study, console)?;
    let asked = Asked::of(&study, &request.options(Some(&study))?)?;
    let has_units = study.matchups.is_some() || study.cost.is_some() || study.army.is_some();
    if plans.is_empty() && asked.is_none() && !has_units {
        let problem = "there is nothing to run: add a [[sweep]], or see 'battleodds init'";
        return Err(Error::file(&study.name, None, problem));
    }

    let judged = asked.iter().flat_map(Asked::grids);
    let folder = request.folder(Some(&study), judged, console)?;
    let mut folder = folder.expect("--out has a default");
    folder.study = Path::new(&study.name)
        .file_name()
        .map(|name| name.display().to_string());
    folder.prepare("", &[PAGE])?;
    roster::prepare(&study, &folder)?;
    let mut bytes = 0.0;
    for (own, plan) in study.sweeps.iter().zip(&plans) {
        bytes += sweep::prepare(&folder, own, plan)?;
    }
    console.foretell(bytes);
    if let Some(asked) = &asked {
        let is_new = |note: &&String| plans.iter().all(|plan| !plan.notes.contains(note));
        console.notes(asked.notes().iter().filter(is_new));
        asked.prepare(&folder)?;
    }

    let trials = plans
        .iter()
        .map(|plan| plan.trials)
        .fold(0, u64::saturating_add);
    let progress = console.progress();
    let on_the_units = match has_units {
        true if plans.is_empty() && asked.is_none() => 1.0,
        true => UNITS_SHARE,
        false => 0.0,
    };
    progress.doing("the units");
    let units = roster::Answers::of(&study, request, Runner::new(&progress).part(on_the_units))?;

    let rest = Runner::new(&progress).part(1.0 - on_the_units);
    let mut runner = rest;
    runner.cross_check = true;
    let on_the_table = match &asked {
        Some(_) if plans.is_empty() => 1.0,
        Some(_) => TABLE_SHARE,
        None => 0.0,
    };
    let mut report = Report::default();
    let mut rolled = Vec::new();
    let mut convergence = None;
    for (own, plan) in study.sweeps.iter().zip(&plans) {
        progress.doing(&own.name);
        let runner = runner.part((1.0 - on_the_table) * plan.trials as f64 / trials as f64);
        let (digest, charts) = sweep::write(&mut folder, own, plan, &runner, |_| (), Ok)?;
        let worths = if report.has_game(plan.grid.game) {
            Vec::new()
        } else {
            judge::worths(&digest)
        };
        if convergence.is_none() && digest.agreement.cells > 0 {
            convergence = Convergence::measure(&plan.grid.at(digest.focus), &plan.options)?;
        }
        rolled.push(Rolled::of(own, &digest));
        report.add_sweep(own, &digest, charts, &worths);
    }

    progress.doing("the results table");
    match &asked {
        Some(asked) => {
            let runner = rest.part(on_the_table);
            asked.judge(&mut folder, &mut report, &lettering, runner)?;
        }
        None => judge::unasked(&plans, &mut report),
    }

    units.write(&mut folder, &mut report, &lettering, console)?;

    let agreement = report.agreement;
    let mut chart = convergence.as_ref().map(chart::convergence);
    if let Some(chart) = &mut chart {
        chart.letter(&lettering, None);
    }
    folder.write_charts("", chart.as_slice())?;
    folder.write(PAGE, report.page(&lettering, chart).as_bytes())?;
    let summary = Summary {
        root: folder.root.clone(),
        changes: folder.commit()?,
        rolled,
        other_battles: convergence.map_or(0, |convergence| convergence.battles),
        agreement,
        seconds: started.elapsed().as_secs_f64(),
    };
    summary.print(format, console)
}

fn plans(request: &Request, study: &Study, console: &mut Console) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    for sweep in &study.sweeps {
        let options = request.options_over(&sweep.options)?;
        let plan =
            Plan::new(&sweep.grid, &options).map_err(|error| study.blame(sweep.line, &error))?;
        let named = |note| format!("{}: {note}", sweep.name);
        console.notes(plan.notes.iter().map(named));
        plans.push(plan);
    }
    Ok(plans)
}
