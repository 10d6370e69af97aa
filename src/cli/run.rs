//! `run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::console::{Console, Format};
use super::progress::Progress;
use super::request::Request;
use super::{audit, tune};
use crate::balance::{Audit, Goals, Limits, Subject, Tuning, Worth};
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::error::{Error, Result};
use crate::report::study::{PAGE, Report};
use crate::report::{Block, Field, Folder, Markup, Sheet, chart, method, sweep_rows};
use crate::study::{Agreement, Cache, Convergence, Digest, Fights, Plan, Runner, Study};
use crate::words::{count, thousands};

const BALANCE: &str = "balance";
/// The seconds that the report may spend on a step that the study did not ask for.
const PATIENCE: f64 = 2.0;
/// The most cells of a sweep that are audited unasked.
const MOST_UNASKED: usize = 2000;

pub fn run(request: &Request, console: &mut Console) -> Result<()> {
    let started = Instant::now();
    let study = request.study()?.map_or_else(Study::built_in, Ok)?;
    let (format, options) = (
        request.format(Some(&study))?,
        request.options(Some(&study.options))?,
    );
    let plans = study.sweeps.iter().map(|sweep| {
        Plan::new(&sweep.grid, &request.options(Some(&sweep.options))?)
            .map_err(|error| study.blame(sweep.line, &error))
    });
    let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
    let balance = balance(&study, &options)?;
    if plans.is_empty() && balance.is_none() {
        return Err(Error::file(
            &study.name,
            None,
            "there is nothing to run: add a [[sweep]], or see `battleodds init`",
        ));
    }
    let notes = study
        .sweeps
        .iter()
        .zip(&plans)
        .flat_map(|(s, plan)| plan.notes.iter().map(|note| format!("{}: {note}", s.name)));
    console.notes(
        notes.chain(
            balance
                .iter()
                .filter_map(|balance| balance.0.fights.assumption()),
        ),
    );
    let judged = balance.iter().flat_map(|balance| balance.0.fights.grids());
    let mut folder = request
        .folder(Some("output"), Some(&study), judged, console)?
        .expect("there is a default");
    folder.prepare("", &[PAGE])?;
    study
        .sweeps
        .iter()
        .try_for_each(|sweep| folder.prepare(&sweep.name, &sweep_rows::FILES))?;
    balance
        .iter()
        .try_for_each(|_| tune::prepare(&folder, BALANCE))?;

    let progress = console.progress(Some(
        plans
            .iter()
            .fold(0, |sum, plan| plan.trials.saturating_add(sum)),
    ));
    let mut job = Job {
        folder: &mut folder,
        progress: &progress,
        report: Report::default(),
        convergence: None,
        rolled: Vec::new(),
    };
    job.sweeps(&study, &plans)?;
    progress.doing("the results table");
    match &balance {
        Some((subject, limits, goals)) => job.balance(subject, limits, goals)?,
        None => job.audit_unasked(&plans),
    }
    let Job {
        report,
        convergence,
        rolled,
        ..
    } = job;
    let (agreement, chart) = (
        report.agreement,
        convergence.as_ref().map(chart::convergence),
    );
    folder.write_charts("", chart.as_slice())?;
    let title = study
        .title
        .clone()
        .unwrap_or_else(|| "Battle odds".to_owned());
    folder.write(PAGE, report.document(&title, chart).page().as_bytes())?;
    let root = folder.root().to_owned();
    let files = folder.commit()?;

    let battles =
        rolled.iter().map(|rolled| rolled.1).sum::<u64>() + convergence.map_or(0, |c| c.battles);
    let mut blocks = vec![
        Block::Text(format!(
            "Wrote {} to {}:",
            count(files.len(), "file"),
            root.display()
        )),
        written(&root, &files),
    ];
    blocks.push(Block::Text(speed(battles, started.elapsed().as_secs_f64())));
    blocks.extend((battles > 0).then(|| Block::Text(method::agreement(&agreement))));
    blocks.push(Block::Text(format!(
        "Open {} to read the results.",
        root.join(PAGE).display()
    )));
    match format {
        Format::People(markup) => {
            console.print(markup.blocks(&blocks).trim_end().to_owned() + "\n")
        }
        Format::Rows(encoding) => {
            console.note(Markup::Terminal.blocks(&blocks).trim_end());
            let sheet = Sheet::new(
                encoding,
                [
                    "sweep",
                    "cells",
                    "battles",
                    "cells_compared",
                    "intervals",
                    "intervals_held",
                    "largest_error",
                ],
            );
            console.print(sheet.file(study.sweeps.iter().zip(rolled).map(
                |(sweep, (checked, battles))| {
                    let counts = [
                        sweep.grid.cells() as u64,
                        battles,
                        checked.cells,
                        checked.intervals,
                        checked.held,
                    ]
                    .map(Field::bare);
                    [Field::text(&sweep.name)]
                        .into_iter()
                        .chain(counts)
                        .chain([Field::number(checked.largest_error)])
                        .collect()
                },
            )))
        }
    }
}

/// The table to audit and tune, if the study asks for that, with all of its goals checked.
fn balance(study: &Study, options: &Options) -> Result<Option<(Subject, Limits, Goals)>> {
    // Scenarios of another mechanic are there for `compare`.
    if !study.balances()
        || study.fights.check_reads_a_table().is_err() && study.goals.len() + study.tune.len() == 0
    {
        return Ok(None);
    }
    let (limits, goals) = (Limits::of(study)?, Goals::of(study)?);
    let fights = if study.fights.cells() > 0 {
        study.fights.clone()
    } else {
        Fights::ordinary(study.melee()?)
    };
    let subject = Subject::new(&goals.fights(&fights)?, limits.by.as_deref(), options)?;
    Tuning::check(&subject, &goals)?;
    Ok(Some((subject, limits, goals)))
}

struct Job<'a> {
    folder: &'a mut Folder,
    progress: &'a Progress,
    report: Report,
    convergence: Option<Convergence>,
    /// For each sweep, how its check went and the battles that it rolled.
    rolled: Vec<(Agreement, u64)>,
}

impl Job<'_> {
    fn sweeps(&mut self, study: &Study, plans: &[Plan]) -> Result<()> {
        let runner = Runner {
            cross_check: true,
            ..Runner::new(self.progress)
        };
        for (number, (sweep, plan)) in study.sweeps.iter().zip(plans).enumerate() {
            self.progress.doing(&sweep.name);
            let (digest, charts) =
                sweep_rows::write(self.folder, sweep, plan, &runner, |_| (), Ok)?;
            let first_of_its_game = plans[..number]
                .iter()
                .all(|other| !std::ptr::eq(other.grid.game, plan.grid.game));
            let worths = if first_of_its_game {
                worths(&digest)
            } else {
                Vec::new()
            };
            if self.convergence.is_none() && digest.agreement.cells > 0 {
                self.convergence =
                    Convergence::measure(&plan.grid.at(digest.focus), &plan.options)?;
            }
            self.rolled.push((digest.agreement, digest.battles));
            self.report.add_sweep(sweep, &digest, charts, &worths);
        }
        Ok(())
    }

    fn balance(&mut self, subject: &Subject, limits: &Limits, goals: &Goals) -> Result<()> {
        let tuning = Tuning::of(
            subject,
            goals,
            limits,
            &Runner::new(&()).remembering(&Cache::default()),
        )?;
        audit::write(self.folder, BALANCE, subject, &tuning.before)?;
        tune::write(self.folder, BALANCE, subject, &tuning)?;
        self.report.add_audit(subject, &tuning.before);
        self.report.add_tuning(subject, &tuning);
        Ok(())
    }

    /// With no scenarios, the report audits the first sweep that reads one table, if that is quick.
    fn audit_unasked(&mut self, plans: &[Plan]) {
        let found = plans
            .iter()
            .filter(|plan| plan.grid.cells() <= MOST_UNASKED)
            .find_map(|plan| {
                let fights = Fights::new()
                    .scenario("sweep", 1.0, plan.grid.clone())
                    .ok()?;
                let subject =
                    Subject::new(&fights, None, &plan.options.clone().engine(Engine::Auto)).ok()?;
                let audit = patiently(|runner| Audit::of(&subject, &Limits::new(), runner))?;
                Some((subject, audit))
            });
        found.inspect(|(subject, audit)| self.report.add_audit(subject, audit));
    }
}

/// Work for the report, which is left out if it would be slow.
fn patiently<T>(work: impl FnOnce(&Runner) -> Result<T>) -> Option<T> {
    work(&Runner {
        patience: Some(PATIENCE),
        ..Runner::new(&()).remembering(&Cache::default())
    })
    .ok()
}

fn worths(digest: &Digest) -> Vec<Worth> {
    let (battle, options) = (
        digest.grid.at(digest.focus),
        digest.options.clone().engine(Engine::Auto),
    );
    let has_forces = battle.game.find(Side::Attacker.name()).is_some();
    let priced = has_forces.then(|| {
        patiently(|runner| Worth::all(&battle, Side::Attacker, &digest.figure, &options, runner))
    });
    priced.flatten().unwrap_or_default()
}

fn written(root: &Path, files: &[PathBuf]) -> Block {
    let folders = files
        .chunk_by(|a, b| a.parent() == b.parent())
        .map(|files| {
            let names: Vec<_> = files
                .iter()
                .filter_map(|file| file.file_name())
                .map(|name| name.to_string_lossy())
                .collect();
            match files[0]
                .parent()
                .filter(|&folder| folder != root)
                .and_then(Path::file_name)
            {
                Some(folder) => format!("{}/: {}", folder.display(), names.join(", ")),
                None => names.join(", "),
            }
        });
    Block::List(folders.collect())
}

fn speed(battles: u64, seconds: f64) -> String {
    match battles {
        0 => format!("Rolled no battles, as the odds are exact. It took {seconds:.1} s."),
        _ => format!(
            "Rolled {} battles in {seconds:.1} s: {} a second, with checks, tables and charts included.",
            thousands(battles),
            match battles as f64 / seconds {
                rate @ 1e6.. => format!("{:.0} million", rate / 1e6),
                rate => thousands(rate as u64),
            }
        ),
    }
}
