//! Files for the page to save. A name here chooses what is made: it is never a path.

use super::{Asked, Reply, save, units, view};
use crate::balance::Subject;
use crate::error::{Error, Result};
use crate::mechanics::crt::settings::TABLE;
use crate::report::sweep_rows::Rows;
use crate::report::{Encoding, Matrix, chart, crib, for_spreadsheet};
use crate::study::{Answer, Digest, Roster, Runner};

const MOST_BYTES: usize = 64 << 20;

pub fn file(asked: &Asked, name: &str, runner: &Runner) -> Result<Reply> {
    let csv = match name {
        "study.toml" => {
            return Ok(Reply::of(
                "text/plain; charset=utf-8",
                save::if_it_runs(asked)?,
            ));
        }
        "table.csv" => table(asked)?.into(),
        "crib.html" => {
            let (crib, mut cards) = (crib::Crib::new(&asked.sweep), Vec::new());
            let keep = |card| {
                cards.extend(card);
                Ok(())
            };
            let (plan, figure) = (asked.plan(runner)?, &asked.sweep.figure);
            let digest = Digest::gather(&plan, figure, runner, |answer| crib.card(answer), keep)?;
            let page = crib.page(&digest, cards);
            return Ok(Reply::of("text/html; charset=utf-8", page));
        }
        "units.csv" => {
            let csv = asked.study.roster.as_ref().map(Roster::to_csv);
            csv.unwrap_or_default().into()
        }
        "priced-roster.csv" => units::priced(asked, runner)?.1.to_csv().into(),
        "summary.csv" => rows(asked, None, runner)?,
        "distributions.csv" => rows(asked, Some(&asked.sweep.measures), runner)?,
        "matrix.csv" => Matrix::new(&asked.digest(runner)?).csv(),
        _ => return part_of_an_answer(asked, name, runner),
    };
    Ok(spreadsheet(csv))
}

fn table(asked: &Asked) -> Result<String> {
    if let Some(fights) = asked.study.crt_fights()? {
        let grid = &fights.scenarios[0].grid;
        return Ok(grid
            .rulebook
            .combat_table(grid.cell(0).word(&TABLE))?
            .to_csv());
    }
    let subject = Subject::new(&asked.study.judged()?, None, &asked.sweep.options)?;
    Ok(subject.table.to_csv())
}

fn part_of_an_answer(asked: &Asked, name: &str, runner: &Runner) -> Result<Reply> {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let from = match (asked.from.as_str(), stem) {
        ("", "audit") => "table",
        ("", "before-after") => "tune",
        ("", _) => "odds",
        (from, _) => from,
    };
    let (chart, csv) = match view(from) {
        // A chart that the page leaves out, as it shows little, is still made when it is named.
        _ if from == "odds" => {
            let chart = chart::named(&asked.digest(runner)?, stem);
            (chart.map(|chart| asked.lettered(chart)), None)
        }
        Some(view) => {
            let answer = view(asked, runner)?;
            let chart = answer.charts.into_iter().find(|chart| chart.name == stem);
            (chart, answer.csv)
        }
        None => (None, None),
    };
    Ok(match (ending, chart, csv) {
        ("png", Some(chart), _) => Reply::of("image/png", chart.png(&[])),
        ("svg", Some(chart), _) => Reply::of("image/svg+xml", chart.svg()),
        ("csv", _, Some(csv)) => spreadsheet(csv),
        _ => Reply::refusal(404, "there is no such file"),
    })
}

fn spreadsheet(csv: Vec<u8>) -> Reply {
    let mut marked = Vec::new();
    let is_marked = !csv.is_ascii() && for_spreadsheet(&csv[..], &mut marked).is_ok();
    let body = if is_marked { marked } else { csv };
    Reply::of("text/csv; charset=utf-8", body)
}

fn rows(asked: &Asked, measures: Option<&[usize]>, runner: &Runner) -> Result<Vec<u8>> {
    let rows = Rows::new(&asked.sweep.grid, measures, Encoding::Csv);
    let mut csv = rows.sheet.file([]);
    let keep = |more| {
        csv.extend(more);
        if csv.len() > MOST_BYTES {
            return Err(Error::Limit {
                what: "that file".into(),
                limit: "64 MiB".into(),
                fix: "save the study, and run it from the command line",
            });
        }
        Ok(())
    };
    asked
        .plan(runner)?
        .run(runner, |answer: &Answer| rows.encode(answer), keep)?;
    Ok(csv)
}
