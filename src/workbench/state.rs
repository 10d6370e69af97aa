//! All that the page has been told, which it sends with each question and keeps in its address.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{Faults, Workbench};
use crate::balance::Goals;
use crate::engine::{Engine, Options};
use crate::error::Error;
use crate::mechanics::Mechanic;
use crate::settings::{choice, numbers};
use crate::study::{Fights, Figure, Grid, Sweep};
use crate::table::{Column, Table};
use crate::words::{excerpt, thousands};

const MOST_CELLS: usize = 10_000;
pub const PASTED: &str = "pasted";
const EDITED: &str = "edited";

type Texts = BTreeMap<String, String>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct State {
    mechanic: String,
    fight: bool,
    settings: Texts,
    /// `by`, and the common options.
    options: Texts,
    /// The table that the name `pasted` stands for.
    pasted: String,
    /// Thresholds typed over the table's, by column.
    edits: BTreeMap<String, Vec<String>>,
    /// A line for each value of each key of [`Goals`].
    goals: Texts,
    /// Whether a table is judged over the study's scenarios rather than the grid.
    scenarios: bool,
    pub cell: Option<usize>,
    /// The faces given for a roll, and its `seed`.
    pub roll: Texts,
    /// Which part of the page is open, and whether it shows proposals: only the page's business.
    #[serde(rename = "tab")]
    _tab: String,
    #[serde(rename = "tuned")]
    _tuned: bool,
}

/// The fields that are filled in.
pub fn filled(texts: &Texts) -> impl Iterator<Item = (&str, &str)> {
    texts
        .iter()
        .map(|(name, text)| (name.as_str(), text.trim()))
        .filter(|field| !field.1.is_empty())
}

impl State {
    pub fn read(body: &[u8]) -> Result<Self, Faults> {
        serde_json::from_slice(body).map_err(|error| {
            let problem = format!(
                "the address is damaged ({}): start again from the first page",
                excerpt(&error.to_string())
            );
            Faults::said("", &problem)
        })
    }

    /// The grid before any threshold is edited.
    pub fn unedited(&self, workbench: &Workbench) -> Result<Grid, Faults> {
        let game = self.mechanic.parse::<Mechanic>()?.game(self.fight);
        let (mut grid, mut faults) = (
            Grid::new(game, workbench.rulebook.clone()),
            Faults::default(),
        );
        if !self.pasted.is_empty()
            && let Some(table) = faults.note(
                PASTED,
                Table::from_bytes("The table", self.pasted.as_bytes()),
            )
        {
            Arc::make_mut(&mut grid.rulebook).add_table(PASTED, table);
        }
        for (name, text) in filled(&self.settings) {
            faults.note(name, grid.read(name, &[text]));
        }
        if grid.cells() > MOST_CELLS {
            let too_large = Error::Limit {
                what: format!("a grid of {} cells", thousands(grid.cells() as u64)),
                limit: "10,000 in the workbench".into(),
                fix: "use fewer values, or run it from the command line",
            };
            return Err(too_large.into());
        }
        faults.or(grid)
    }

    pub fn sweep(&self, workbench: &Workbench) -> Result<Sweep, Faults> {
        let (mut grid, mut faults) = (self.unedited(workbench)?, Faults::default());
        if !self.edits.is_empty() && grid.game.find("table").is_some() {
            let mut table = table_of(&grid)?.1;
            for (name, texts) in &self.edits {
                table = faults
                    .note(name, edited(&table, name, texts))
                    .unwrap_or(table);
            }
            grid = grid.table(EDITED, table)?;
        }
        // Threads of its own, so that a quick question never queues behind a slow one.
        let mut options = Options::new().engine(Engine::Auto);
        options.threads = cfg!(not(target_family = "wasm")).then(rayon::current_num_threads);
        for (name, text) in filled(&self.options) {
            match name {
                "by" => {}
                "engine" | "trials" | "seed" => drop(faults.note(name, options.set(name, text))),
                _ => {
                    let known = ["by", "engine", "trials", "seed"];
                    return Err(Error::unknown("option", name, &known).into());
                }
            }
        }
        let Some(figure) = faults.note("by", Figure::read(&grid, "by", self.by())) else {
            return Err(faults);
        };
        let measures = (0..grid.game.measures.len()).collect();
        faults.or(Sweep {
            name: "workbench".into(),
            title: None,
            grid,
            options,
            figure,
            measures,
            line: 0,
        })
    }

    pub fn by(&self) -> Option<&str> {
        filled(&self.options).find_map(|(name, text)| (name == "by").then_some(text))
    }

    /// The fights over which a grid's table is judged.
    pub fn fights(&self, workbench: &Workbench, grid: &Grid) -> Result<Fights, Faults> {
        let (name, table) = table_of(grid)?;
        Ok(match workbench.study.as_ref().filter(|_| self.scenarios) {
            Some(study) => study
                .fights
                .changed(|grid| grid.table(&name, table.clone()))?,
            None => Fights::new().scenario("all", 1.0, grid.clone())?,
        })
    }

    /// Each key of [`Goals`], once for each of its values.
    pub fn goal_lines(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = filled(&self.goals)
            .flat_map(|(name, text)| text.lines().map(move |line| (name, line.trim())));
        lines.filter(|line| !line.1.is_empty())
    }

    pub fn goals(&self) -> Result<Goals, Faults> {
        self.goal_lines()
            .try_fold(Goals::new(), |goals, (name, line)| {
                goals.set(name, line).map_err(|e| Faults::at(name, e))
            })
    }
}

/// The one table that a grid reads, and its name.
pub fn table_of(grid: &Grid) -> Result<(String, Table), Error> {
    match &grid.axis(grid.game.setting("table")?).values[..] {
        [only] => Ok((
            only.to_string(),
            Table::clone(grid.rulebook.table(&only.to_string())?),
        )),
        _ => Err(Error::setting("table", "choose one table to edit")),
    }
}

fn edited(table: &Table, name: &str, texts: &[String]) -> Result<Table, Error> {
    let column = Column::ALL
        [choice(name, &Column::NAMES).map_err(|problem| Error::setting(name, problem))?];
    let thresholds = (1..).zip(texts).map(|(row, text)| {
        let number = numbers::whole(text).and_then(|number| i32::try_from(number).ok());
        number.ok_or_else(|| Error::setting(name, format!("row {row} needs a whole number")))
    });
    table.with_thresholds(column, &thresholds.collect::<Result<Vec<_>, _>>()?)
}
