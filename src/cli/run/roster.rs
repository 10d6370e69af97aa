//! What a study asks about its roster.

use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::cli::console::Console;
use crate::cli::folder::Folder;
use crate::cli::request::Request;
use crate::error::{Error, Result};
use crate::report::study::Report;
use crate::report::{Document, Encoding, cost, matchups};
use crate::study::{Cache, Lettering, RosterQuestion, Runner, Study};

/// They are answered before any sweep, so that a fault in the roster wastes no time.
#[derive(Default)]
pub struct Answers {
    matchups: Option<Matchups>,
    costs: Option<Costs>,
}

pub fn prepare(study: &Study, folder: &Folder) -> Result<()> {
    if study.matchups.is_some() {
        folder.prepare("matchups", &["matchups.csv"])?;
    }
    if study.cost.is_some() {
        folder.prepare("cost", &["cost.csv", cost::ROSTER])?;
    }
    Ok(())
}

impl Answers {
    pub fn of(study: &Study, request: &Request, runner: Runner) -> Result<Self> {
        let (armies, pricing, cache) = (Armies::of(study)?, Pricing::of(study)?, Cache::default());
        let runner = runner.remembering(&cache);
        let share = if study.matchups.is_some() && study.cost.is_some() {
            0.5
        } else {
            1.0
        };
        let blame = |asked: &RosterQuestion, error| match error {
            Error::Setting { .. } | Error::Unknown { .. } | Error::Limit { .. } => {
                study.blame(asked.line, &error)
            }
            error => error,
        };

        let mut answers = Self::default();
        if let Some(asked) = &study.matchups {
            let options = request.options_over(&asked.options)?;
            let found = Matchups::of(&asked.grid, armies, &options, &runner.part(share));
            answers.matchups = Some(found.map_err(|error| blame(asked, error))?);
        }
        if let Some(asked) = &study.cost {
            let options = request.options_over(&asked.options)?;
            let found = Costs::of(&asked.grid, &pricing, &options, &runner.part(share));
            answers.costs = Some(found.map_err(|error| blame(asked, error))?);
        }
        Ok(answers)
    }

    pub fn write(
        &self,
        folder: &mut Folder,
        report: &mut Report,
        lettering: &Lettering,
        console: &mut Console,
    ) -> Result<()> {
        // The report letters its own copies of the charts.
        let mut write = |name: &str, document: &Document, rows: Vec<u8>| {
            let mut charts = document.charts();
            for chart in &mut charts {
                chart.letter(lettering, None);
            }
            folder.write(format!("{name}/{name}.csv"), &rows)?;
            folder.write_charts(name, &charts)
        };
        if let Some(found) = &self.matchups {
            let document = matchups::document(found);
            write("matchups", &document, matchups::rows(found, Encoding::Csv))?;
            report.add_units(document, &found.grid, &found.findings(), Vec::new());
        }
        if let Some(costs) = &self.costs {
            let document = cost::document(costs);
            write("cost", &document, cost::rows(costs, Encoding::Csv))?;
            let roster = costs.roster().to_csv();
            folder.write(format!("cost/{}", cost::ROSTER), roster.as_bytes())?;
            let grid = &costs.matchups().grid;
            report.add_units(document, grid, &costs.findings(), costs.advice());
        }
        let all = self
            .matchups
            .iter()
            .chain(self.costs.iter().map(Costs::matchups));
        console.notes(all.flat_map(Matchups::notes));
        console.notes(self.costs.iter().flat_map(Costs::warnings));
        Ok(())
    }
}
