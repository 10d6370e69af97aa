//! What a study asks about its roster.

use crate::balance::{Armies, BattleCosts, BestArmies, Budget, Costs, Matchups, Pricing};
use crate::cli::console::Console;
use crate::cli::folder::Folder;
use crate::cli::request::Request;
use crate::error::{Error, Result};
use crate::report::study::Report;
use crate::report::{Document, Encoding, armies, cost, matchups};
use crate::study::{Cache, Lettering, RosterQuestion, Runner, Study};

/// They are answered before any sweep, so that a fault in the roster wastes no time.
#[derive(Default)]
pub struct Answers {
    matchups: Option<Matchups>,
    costs: Option<Costs>,
    battle_costs: Option<BattleCosts>,
    best: Option<BestArmies>,
}

pub fn prepare(study: &Study, folder: &Folder) -> Result<()> {
    if study.matchups.is_some() {
        folder.prepare("matchups", &["matchups.csv"])?;
    }
    if study.cost.is_some() {
        folder.prepare("cost", &["cost.csv", cost::ROSTER])?;
    }
    if study.army.is_some() {
        folder.prepare("army", &["army.csv"])?;
    }
    Ok(())
}

impl Answers {
    pub fn of(study: &Study, request: &Request, runner: Runner) -> Result<Self> {
        let (armies, pricing, cache) = (Armies::of(study)?, Pricing::of(study)?, Cache::default());
        let runner = runner.remembering(&cache);
        let budget = Budget::of(study)?;
        let questions = [&study.matchups, &study.cost, &study.army];
        let share = 1.0 / questions.into_iter().flatten().count().max(1) as f64;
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
            if asked.is_mixed {
                let found = BattleCosts::of(&asked.grid, &pricing, &options, &runner.part(share));
                answers.battle_costs = Some(found.map_err(|error| blame(asked, error))?);
            } else {
                let found = Costs::of(&asked.grid, &pricing, &options, &runner.part(share));
                answers.costs = Some(found.map_err(|error| blame(asked, error))?);
            }
        }
        if let Some(asked) = &study.army {
            let options = request.options_over(&asked.options)?;
            let found = BestArmies::of(&asked.grid, &budget, &options, &runner.part(share));
            answers.best = Some(found.map_err(|error| blame(asked, error))?);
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
        if let Some(best) = &self.best {
            let document = armies::of_lists(best);
            write("army", &document, armies::list_rows(best, Encoding::Csv))?;
            report.add_units(document, &best.grid, &best.findings(), Vec::new());
            console.notes(best.notes().iter().chain(&best.warnings));
        }
        if let Some(costs) = &self.battle_costs {
            let document = armies::of_costs(costs);
            write("cost", &document, armies::cost_rows(costs, Encoding::Csv))?;
            let advice = costs.warnings().into_iter().chain(costs.advice()).collect();
            report.add_units(document, &costs.grid, &costs.findings(), advice);
            console.notes(costs.notes().iter().chain(&costs.warnings()));
        }
        if let Some(costs) = &self.costs {
            let document = cost::document(costs);
            write("cost", &document, cost::rows(costs, Encoding::Csv))?;
            let grid = &costs.matchups().grid;
            report.add_units(document, grid, &costs.findings(), costs.advice());
        }
        let priced = self.costs.as_ref().map(Costs::roster);
        if let Some(roster) = priced.or(self.battle_costs.as_ref().map(BattleCosts::roster)) {
            folder.write(format!("cost/{}", cost::ROSTER), roster.to_csv().as_bytes())?;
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
