//! The state that the first release's page kept in its address and sent to its routes. It is turned
//! into a study, and answered like any other.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::open::{Opened, table_in, table_name};
use super::question::{Asked, Question, View};
use super::reply::{Fault, Faults, damaged};
use super::tree::{self, Texts, Tree};
use crate::balance::Goals;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::{Mechanic, Rolls};
use crate::settings::{Kind, choice, numbers};
use crate::sheet;
use crate::study::{Fights, Grid, Scenario, Study};
use crate::table::{BUILT_IN, Column, Table};
use crate::words::joined;

const PASTED: &str = "pasted";
const EDITED: &str = "edited";

#[derive(Default, Deserialize)]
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
    /// A line for each value of each key of `[tune]`.
    goals: Texts,
    /// Whether a table is judged over the served study's scenarios rather than the grid.
    scenarios: bool,
    cell: Option<usize>,
    roll: Texts,
    tab: String,
    #[serde(rename = "tuned")]
    _tuned: bool,
}

impl State {
    pub fn read(body: &[u8]) -> Result<Self, Fault> {
        serde_json::from_slice(body).map_err(damaged)
    }

    /// For a route, which names the column of a bad edit, and rolls fresh dice.
    pub fn checked_question(mut self, served: Option<&Opened>) -> Result<Question, Faults> {
        let seed = self.roll.entry("seed".into()).or_default();
        if seed.trim().is_empty() {
            *seed = Rolls::fresh().seed.to_string();
        }
        let (edits, question) = (self.edits.clone(), self.question(served));
        let origin = question.view.origin.as_ref();
        if let Some(table) = origin.and_then(|name| table_in(&question.study, name)) {
            for (name, texts) in &edits {
                check_edit(&table, name, texts)?;
            }
        }
        Ok(question)
    }

    /// All of it is kept, even what is at fault.
    pub fn question(self, served: Option<&Opened>) -> Question {
        let served = served
            .map(|served| served.study.clone())
            .unwrap_or_default();
        let game = self
            .mechanic
            .parse::<Mechanic>()
            .map(|own| own.game(self.fight));
        let reads_table = game.is_ok_and(|game| game.reads_a_table());
        let mut study = served.clone();
        study.retain(|key, _| ["terrain", "tables", "audit"].contains(&key.as_str()));
        study.insert("version".into(), "1".into());

        let mut settings = self.settings.clone();
        let origin = self.add_tables(&mut study, &mut settings, reads_table);
        let mut defaults = json!({ "engine": "auto" });
        let mut sweep = json!(settings);
        for (name, text) in self.options.iter().filter(|own| !own.1.trim().is_empty()) {
            let section = if name == "by" {
                &mut sweep
            } else {
                &mut defaults
            };
            section[name] = text.as_str().into();
        }
        if reads_table {
            study.insert("scenario".into(), self.judged(&served, &settings));
        }
        if let Some(by) = sweep.get("by").filter(|_| reads_table && !self.fight) {
            tree::named_mut(&mut study, "audit").insert("by".into(), by.clone());
        }
        for (key, lines) in &self.goals {
            tree::named_mut(&mut study, "tune").insert(key.clone(), lines.lines().collect());
        }
        sweep["name"] = "workbench".into();
        sweep["mechanic"] = self.mechanic.as_str().into();
        sweep["fight"] = self.fight.to_string().into();
        study.insert("sweep".into(), json!([sweep]));
        study.insert("defaults".into(), defaults);

        let view = View {
            held: held(&study, self.cell),
            tab: self.tab,
            at: ("sweep".into(), 0),
            roll: self.roll,
            origin,
            ..View::default()
        };
        Question {
            study,
            view,
            ..Question::default()
        }
    }

    /// Gives the name of the table that was edited, if one was.
    fn add_tables(
        &self,
        study: &mut Tree,
        settings: &mut Texts,
        reads_table: bool,
    ) -> Option<String> {
        if !self.pasted.is_empty() {
            let read = Table::from_bytes(PASTED, self.pasted.as_bytes());
            let csv = read.map_or(self.pasted.clone(), |table| table.to_csv());
            tree::named_mut(study, "tables").insert(PASTED.into(), json!({ "csv": csv }));
        }
        let named = settings.get("table").filter(|name| !name.trim().is_empty());
        let origin = named.map_or(BUILT_IN[0].0, |name| name.trim()).to_owned();
        let table = table_in(study, &origin).filter(|_| !self.edits.is_empty())?;
        let mut columns = table.columns();
        for (heading, cells) in &mut columns {
            *cells = self.edits.get(*heading).unwrap_or(cells).clone();
        }
        let headings = columns.iter().map(|column| column.0.to_owned()).collect();
        let cell = |row: usize, cells: &[String]| cells.get(row).cloned().unwrap_or_default();
        let rows =
            (0..table.height()).map(|row| columns.iter().map(|own| cell(row, &own.1)).collect());
        let csv = sheet::to_csv([headings].into_iter().chain(rows));
        tree::named_mut(study, "tables").insert(EDITED.into(), json!({ "csv": csv }));
        if reads_table {
            settings.insert("table".into(), EDITED.into());
        }
        Some(origin)
    }

    /// The scenarios over which its table was judged.
    fn judged(&self, served: &Tree, settings: &Texts) -> Json {
        let round = Mechanic::CancelSum.game(false);
        let mut own = json!(settings);
        own["name"] = "all".into();
        let mut scenarios = match served.get("scenario").filter(|_| self.scenarios) {
            Some(scenarios) => scenarios.clone(),
            None => {
                own["fight"] = self.fight.then_some("true").into();
                return json!([own]);
            }
        };
        let defaults = served.get("defaults").and_then(Json::as_object);
        let mut defaults = defaults.cloned().unwrap_or_default();
        defaults.retain(|key, _| round.find(key).is_some());
        let each = scenarios.as_array_mut().into_iter().flatten();
        for scenario in each.filter_map(Json::as_object_mut) {
            for (key, value) in &defaults {
                scenario.entry(key).or_insert(value.clone());
            }
            scenario.insert("table".into(), own["table"].clone());
        }
        scenarios
    }
}

fn check_edit(table: &Table, name: &str, texts: &[String]) -> Result<()> {
    let column = choice(name, &Column::NAMES).map_err(|problem| Error::setting(name, problem))?;
    let mut thresholds = Vec::new();
    for (row, text) in (1..).zip(texts) {
        let number = numbers::whole(text).and_then(|number| i32::try_from(number).ok());
        let wrong = || Error::setting(name, format!("row {row} needs a whole number"));
        thresholds.push(number.ok_or_else(wrong)?);
    }
    table
        .with_thresholds(Column::ALL[column], &thresholds)
        .map(drop)
}

/// The values of the cell at a place in the study's sweep.
fn held(study: &Tree, cell: Option<usize>) -> Texts {
    let Some(cell) = cell else {
        return Texts::new();
    };
    let question = Question {
        study: study.clone(),
        ..Question::default()
    };
    let grid = Asked::new(question).ok().map(|asked| asked.sweep.grid);
    let Some(grid) = grid.filter(|grid| cell < grid.cells()) else {
        return Texts::new();
    };
    let mut held = Texts::new();
    for (at, axis) in grid.axes().iter().enumerate() {
        let value = &axis.values[grid.step(cell, at)];
        held.insert(axis.setting.name.to_owned(), value.to_string());
    }
    held
}

/// The keys of the form that offered states to start from.
pub fn form(study: Option<&Study>) -> Json {
    let mut starts = Vec::new();
    if let Some(study) = study {
        for sweep in &study.sweeps {
            let by = Some(sweep.figure.to_string());
            starts.push(start(&sweep.name, &sweep.grid, &sweep.options, by));
        }
        for Scenario { name, grid, .. } in &study.fights.scenarios {
            let name = format!("scenario: {name}");
            starts.push(start(&name, grid, &study.options, None));
        }
    }
    let ordinary = Fights::ordinary(Grid::round(Mechanic::CancelSum));
    let grid = &ordinary.scenarios[0].grid;
    starts.push(start("ordinary melee", grid, &Options::new(), None));
    let weighs = study.is_some_and(|study| {
        study.fights.cells() > 0 && study.fights.check_reads_a_table().is_ok()
    });
    json!({ "starts": starts, "scenarios": weighs, "goals": study.map(goals).unwrap_or_default() })
}

fn start(name: &str, grid: &Grid, options: &Options, by: Option<String>) -> Json {
    let settings = grid.given().map(|axis| {
        let text = match axis.setting.kind {
            Kind::Table => joined(
                axis.values.iter().map(|name| table_name(&name.to_string())),
                ",",
            ),
            _ if axis.is_numeric() => axis.written(),
            _ => joined(&axis.values, ","),
        };
        (axis.setting.name.to_owned(), text.into())
    });
    let usual = Options::new();
    let chosen = [
        ("by", by.filter(|by| by != grid.game.by)),
        ("engine", options.engine.map(|engine| engine.to_string())),
        (
            "trials",
            (options.trials != usual.trials).then(|| options.trials.to_string()),
        ),
        (
            "seed",
            (options.seed != usual.seed).then(|| options.seed.to_string()),
        ),
    ];
    let options = chosen
        .into_iter()
        .filter_map(|(name, text)| Some((name.to_owned(), text?.into())));
    json!({ "name": name, "state": { "mechanic": grid.game.mechanic.to_string(), "fight": grid.game.fight,
            "settings": settings.collect::<Tree>(), "options": options.collect::<Tree>() } })
}

/// A study's goals, as the lines of the page's fields.
fn goals(study: &Study) -> Tree {
    let mut lines: Vec<(&str, String)> = Vec::new();
    for entry in &study.tune {
        for value in &entry.values {
            lines.push((&entry.key, value.clone()));
        }
    }
    for goal in &study.goals {
        let bounds = match [&goal.min, &goal.max] {
            [Some(low), Some(high)] => format!("{low}..{high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, high] => format!("at most {}", high.as_deref().unwrap_or_default()),
        };
        let scenario = goal
            .scenario
            .as_ref()
            .map_or(String::new(), |name| format!("{name}: "));
        lines.push(("goal", format!("{scenario}{} {bounds}", goal.figure)));
    }
    let mut fields = Tree::new();
    for (key, _) in Goals::KEYS {
        let own = lines.iter().filter(|line| line.0 == key);
        let text = joined(own.map(|line| &line.1), "\n");
        if !text.is_empty() {
            fields.insert(key.into(), text.into());
        }
    }
    fields
}
