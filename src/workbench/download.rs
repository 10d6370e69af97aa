//! Files for the page to save. A name here chooses what is made: it is never a path.

use super::http::Reply;
use super::state::{Faults, State, table_of};
use super::{Workbench, balance, odds};
use crate::error::Error;
use crate::report::sweep_rows::Rows;
use crate::report::{self, Encoding, Matrix, chart};
use crate::study::{Answer, Digest, Runner, Sweep};

const MOST_BYTES: usize = 64 << 20;
const CSV: &str = "text/csv; charset=utf-8";

pub fn file(
    workbench: &Workbench,
    state: &State,
    name: &str,
    runner: &Runner,
) -> Result<Reply, Faults> {
    let sweep = state.sweep(workbench)?;
    let (kind, body) = match name {
        "table.csv" => (CSV, table_of(&sweep.grid)?.1.to_csv().into()),
        "study.toml" => (
            "text/plain; charset=utf-8",
            study(workbench, state, &sweep)?.into(),
        ),
        "summary.csv" => (CSV, rows(&sweep, state, None, runner)?),
        "distributions.csv" => (CSV, rows(&sweep, state, Some(&sweep.measures), runner)?),
        "matrix.csv" => {
            let digest = Digest::of(&odds::plan(&sweep, state)?, &sweep.figure, runner)?;
            (CSV, Matrix::new(&digest).csv())
        }
        "audit.csv" => (
            CSV,
            report::audit::rows(
                &balance::audit(workbench, state, &sweep, runner)?.1,
                Encoding::Csv,
            ),
        ),
        _ => {
            let Some((stem, ending @ ("png" | "svg"))) = name.rsplit_once('.') else {
                return Ok(Reply::refusal(404, "there is no such file"));
            };
            let charts = match stem {
                "audit" => balance::audit(workbench, state, &sweep, runner)
                    .map(|(s, audit)| vec![report::audit::chart(&s, &audit)])?,
                "before-after" => balance::tuning(workbench, state, runner)
                    .map(|(s, tuning)| vec![report::tune::chart(&s, &tuning)])?,
                _ => chart::of_sweep(&Digest::of(
                    &odds::plan(&sweep, state)?,
                    &sweep.figure,
                    runner,
                )?),
            };
            match charts.iter().find(|chart| chart.name == stem) {
                Some(chart) if ending == "png" => ("image/png", chart.png()),
                Some(chart) => ("image/svg+xml", chart.svg().into()),
                None => return Ok(Reply::refusal(404, "there is no such chart")),
            }
        }
    };
    Ok(Reply {
        status: 200,
        kind,
        body,
    })
}

fn rows(
    sweep: &Sweep,
    state: &State,
    measures: Option<&[usize]>,
    runner: &Runner,
) -> Result<Vec<u8>, Faults> {
    let rows = Rows::new(sweep.grid.game, measures, Encoding::Csv);
    let mut csv = rows.sheet.file([]);
    odds::plan(sweep, state)?.run(
        runner,
        |answer: &Answer| rows.encode(answer),
        |more| {
            csv.extend(more);
            let fix = "download the study, and run it from the command line";
            let too_large = || Error::Limit {
                what: "that file".into(),
                limit: "64 MiB".into(),
                fix,
            };
            if csv.len() > MOST_BYTES {
                Err(too_large())
            } else {
                Ok(())
            }
        },
    )?;
    Ok(csv)
}

fn study(workbench: &Workbench, state: &State, sweep: &Sweep) -> Result<String, Faults> {
    odds::plan(sweep, state)?;
    if sweep.grid.game.fight || table_of(&sweep.grid).is_err() {
        return Ok(sweep.to_study(None));
    }
    state.goals()?;
    let mut audit = vec![("by", sweep.figure.to_string())];
    let limits = workbench
        .study
        .iter()
        .flat_map(|study| &study.audit)
        .filter(|entry| entry.key != "by");
    audit.extend(limits.map(|entry| (entry.key.as_str(), entry.values.concat())));
    let tune = state
        .goal_lines()
        .map(|(name, line)| (name, line.to_owned()))
        .collect();
    Ok(sweep.to_study(Some((
        &state.fights(workbench, &sweep.grid)?,
        [("audit", audit), ("tune", tune)],
    ))))
}
