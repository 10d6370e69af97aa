//! What a study asks about its roster.

use crate::balance::{Armies, Costs, Matchups, Pricing};
use crate::cli::console::Console;
use crate::cli::folder::Folder;
use crate::cli::request::Request;
use crate::error::{Error, Result};
use crate::report::study::Report;
use crate::report::{Block, Document, Encoding, cost, matchups};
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
        folder.prepare_charts("matchups", &["matchups"])?;
    }
    if study.cost.is_some() {
        folder.prepare("cost", &["cost.csv", cost::ROSTER])?;
        folder.prepare_charts("cost", &["costs", "matchups"])?;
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
            let options = request.options(Some(&asked.options))?;
            let found = Matchups::of(&asked.grid, armies, &options, &runner.part(share));
            answers.matchups = Some(found.map_err(|error| blame(asked, error))?);
        }
        if let Some(asked) = &study.cost {
            let options = request.options(Some(&asked.options))?;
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
        let mut write = |name: &str, mut document: Document, rows: Vec<u8>| {
            Block::letter(&mut document.blocks, lettering);
            folder.write(format!("{name}/{name}.csv"), &rows)?;
            folder.write_charts(name, &document.charts())?;
            Ok::<_, Error>(document)
        };
        if let Some(found) = &self.matchups {
            let document = write(
                "matchups",
                matchups::document(found),
                matchups::rows(found, Encoding::Csv),
            )?;
            report.add_units(document, &found.grid, None);
        }
        if let Some(costs) = &self.costs {
            let document = write(
                "cost",
                cost::document(costs),
                cost::rows(costs, Encoding::Csv),
            )?;
            folder.write(
                format!("cost/{}", cost::ROSTER),
                costs.roster().to_csv().as_bytes(),
            )?;
            report.add_units(document, &costs.matchups().grid, costs.advice());
        }
        let all = self
            .matchups
            .iter()
            .chain(self.costs.iter().map(Costs::matchups));
        console.notes(all.flat_map(Matchups::notes));
        Ok(())
    }
}
