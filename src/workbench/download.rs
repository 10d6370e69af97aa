//! Files for the page to save. A name here chooses what is made: it is never a path.

use super::state::{State, table_of};
use super::{Faults, Reply, Workbench, balance, odds};
use crate::error::Error;
use crate::report::sweep_rows::Rows;
use crate::report::{self, Encoding, Matrix, chart};
use crate::study::{Answer, Digest, Runner, Sweep};

const MOST_BYTES: usize = 64 << 20;
const TEXT: &str = "text/plain; charset=utf-8";
const CSV: &str = "text/csv; charset=utf-8";

pub fn file(
    workbench: &Workbench,
    state: &State,
    name: &str,
    runner: &Runner,
) -> Result<Reply, Faults> {
    let sweep = state.sweep(workbench)?;
    let digest = || {
        Ok::<_, Faults>(Digest::of(
            &odds::plan(&sweep, state)?,
            &sweep.figure,
            runner,
        )?)
    };
    let csv = match name {
        "study.toml" => return Ok(Reply::of(TEXT, study(workbench, state, &sweep)?)),
        "table.csv" => table_of(&sweep.grid)?.1.to_csv().into(),
        "summary.csv" => rows(&sweep, state, None, runner)?,
        "distributions.csv" => rows(&sweep, state, Some(&sweep.measures), runner)?,
        "matrix.csv" => Matrix::new(&digest()?).csv(),
        "audit.csv" => {
            let (_, audit) = balance::audit(workbench, state, runner)?;
            report::audit::rows(&audit, Encoding::Csv)
        }
        "audit.png" | "audit.svg" => {
            let (subject, audit) = balance::audit(workbench, state, runner)?;
            return Ok(picture(name, &[report::audit::chart(&subject, &audit)]));
        }
        "before-after.png" | "before-after.svg" => {
            let (subject, tuning) = balance::tuning(workbench, state, runner)?;
            return Ok(picture(name, &[report::tune::chart(&subject, &tuning)]));
        }
        _ => return Ok(picture(name, &chart::of_sweep(&digest()?))),
    };
    Ok(Reply::of(CSV, csv))
}

fn picture(name: &str, charts: &[chart::Chart]) -> Reply {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    match (charts.iter().find(|chart| chart.name == stem), ending) {
        (Some(chart), "png") => Reply::of("image/png", chart.png()),
        (Some(chart), "svg") => Reply::of("image/svg+xml", chart.svg()),
        _ => Reply::refusal(404, "there is no such file"),
    }
}

fn rows(
    sweep: &Sweep,
    state: &State,
    measures: Option<&[usize]>,
    runner: &Runner,
) -> Result<Vec<u8>, Faults> {
    let rows = Rows::new(sweep.grid.game, measures, Encoding::Csv);
    let mut csv = rows.sheet.file([]);
    let keep = |more| {
        csv.extend(more);
        if csv.len() > MOST_BYTES {
            return Err(Error::Limit {
                what: "that file".into(),
                limit: "64 MiB".into(),
                fix: "download the study, and run it from the command line",
            });
        }
        Ok(())
    };
    odds::plan(sweep, state)?.run(runner, |answer: &Answer| rows.encode(answer), keep)?;
    Ok(csv)
}

fn study(workbench: &Workbench, state: &State, sweep: &Sweep) -> Result<String, Faults> {
    odds::plan(sweep, state)?;
    if sweep.grid.game.fight || table_of(&sweep.grid).is_err() {
        return Ok(sweep.to_study(&[], &[]));
    }
    state.goals()?;
    let mut audit = vec![("by", sweep.figure.to_string())];
    let limits = workbench
        .study
        .iter()
        .flat_map(|study| &study.audit)
        .filter(|entry| entry.key != "by");
    audit.extend(limits.map(|entry| (entry.key.as_str(), entry.values.concat())));
    let tune: Vec<_> = state
        .goal_lines()
        .map(|(name, line)| (name, line.to_owned()))
        .collect();
    let scenarios = state.fights(workbench, &sweep.grid)?.scenarios;
    Ok(sweep.to_study(&scenarios, &[("audit", &audit), ("tune", &tune)]))
}
