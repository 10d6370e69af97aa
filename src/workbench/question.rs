//! What the page sends with each question: its study, and what it is looking at.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::reply::{Fault, Faults};
use super::tree::{self, Place, Texts, Tree};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::{AnyMechanic, Game, Mechanic};
use crate::report::chart::Chart;
use crate::settings::yes_or_no;
use crate::study::{Digest, Figure, Grid, Plan, Runner, Study, Sweep};
use crate::words::{excerpt, thousands};

const MOST_CELLS: usize = 10_000;
/// The most faults that are looked for at once.
const MOST_FAULTS: usize = 12;
/// What errors call the page's study.
const NAME: &str = "the study";

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Question {
    pub study: Tree,
    pub view: View,
    /// The file that the study was opened from, for its comments.
    pub source: String,
    /// For a download, the question whose answer it is part of.
    pub from: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct View {
    pub tab: String,
    /// `sweep` or `scenario`, and which.
    pub at: (String, usize),
    /// The chosen cell's value of each setting that varies.
    pub held: Texts,
    /// The figure to show of a scenario, which has none of its own.
    pub by: Option<String>,
    /// The faces given for a roll, and its `seed` if that is not the study's.
    pub roll: Texts,
    /// The table that the one in use was made from.
    pub origin: Option<String>,
    /// The same as CSV, if it is not among the study's tables.
    pub original: Option<String>,
    /// The name of the table in use.
    pub table: String,
    /// What to compare, as `SETTING=VALUES`, and the figure that was chosen to judge it by.
    pub vary: String,
    pub compare_by: Option<String>,
    /// What to solve for, likewise, and a goal to a line.
    pub free: Vec<String>,
    pub goals: String,
}

/// A question whose study has been read just as the command line would read it.
pub struct Asked {
    pub study: Study,
    /// The study's file.
    pub text: String,
    pub view: View,
    pub from: String,
    /// The sweep or scenario in the form.
    pub sweep: Sweep,
    /// The chosen cell.
    pub focus: usize,
    /// What could not be taken as it was asked.
    pub notes: Vec<String>,
    /// The keys of the study that had to be left out, as they were written.
    pub left_out: Vec<String>,
}

impl Asked {
    pub fn new(question: Question) -> Result<Self, Faults> {
        let (mut tree, view) = (question.study, question.view);
        let (mut faults, mut notes, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        // Reading stops at the first fault, so each is taken out to find the next.
        let (mut study, text) = loop {
            let text = tree::write(&tree, &question.source);
            let fault = match Study::read(NAME, &text, None) {
                Ok(study) if faults.is_empty() => break (study, text),
                Ok(_) => return Err(Faults(faults)),
                Err(error) => located(&text, error),
            };
            let is_idle = fault.at == ["defaults"] && is_idle(&tree, &fault.field);
            let is_needed = ["csv", "text", "name", "mechanic"].contains(&fault.field.as_str());
            let taken =
                tree::section_mut(&mut tree, &fault.at).and_then(|own| own.remove(&fault.field));
            match taken {
                Some(value) if is_idle || ["by", "measures"].contains(&fault.field.as_str()) => {
                    left_out.push(format!("{} = {value}", fault.field));
                    notes.extend((!is_idle).then(|| shown_instead(&fault.message)));
                }
                Some(_) if !is_needed && faults.len() < MOST_FAULTS => faults.push(fault),
                _ => {
                    faults.push(fault);
                    return Err(Faults(faults));
                }
            }
        };
        give_threads(&mut study.options);
        for section in study
            .matchups
            .iter_mut()
            .chain(&mut study.cost)
            .chain(&mut study.army)
        {
            give_threads(&mut section.options);
        }
        let missing = || Fault::said("the study has no such question: choose another");
        let mut sweep = match &view.at {
            (kind, at) if kind == "scenario" => {
                let grid = &study.fights.scenarios.get(*at).ok_or_else(missing)?.grid;
                let figure = Figure::read(grid, "by", view.by.as_deref()).or_else(|error| {
                    notes.push(shown_instead(&Fault::from(error).message));
                    Figure::read(grid, "by", None)
                });
                Sweep {
                    name: String::new(),
                    title: None,
                    lettering: study.lettering.clone(),
                    grid: grid.clone(),
                    options: study.options.clone(),
                    figure: figure?,
                    measures: (0..grid.game.measures.len()).collect(),
                    line: 0,
                }
            }
            (_, at) => study.sweeps.get(*at).ok_or_else(missing)?.clone(),
        };
        give_threads(&mut sweep.options);
        let focus = focus(&sweep.grid, &view.held, &mut notes);
        Ok(Self {
            study,
            text,
            view,
            from: question.from,
            sweep,
            focus,
            notes,
            left_out,
        })
    }

    pub fn plan(&self, runner: &Runner) -> Result<Plan> {
        check_size(self.sweep.grid.cells())?;
        let mut plan = Plan::watched(&self.sweep.grid, &self.sweep.options, runner.task)?;
        plan.focus = Some(self.focus);
        Ok(plan)
    }

    pub fn digest(&self, runner: &Runner) -> Result<Digest> {
        Digest::of(&self.plan(runner)?, &self.sweep.figure, runner)
    }

    pub fn lettered(&self, mut chart: Chart) -> Chart {
        chart.letter(&self.sweep.lettering, self.sweep.title.as_deref());
        chart
    }

    pub fn blame(&self, error: Error) -> Faults {
        located(&self.text, error).into()
    }
}

pub fn check_size(cells: usize) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    Err(Error::Limit {
        what: format!("a grid of {} matchups", thousands(cells as u64)),
        limit: format!("{} in the workbench", thousands(MOST_CELLS as u64)),
        fix: "use fewer values, or save the study and run it from the command line",
    })
}

/// Each question has threads of its own, so that a quick one never queues behind a slow one.
fn give_threads(options: &mut Options) {
    options.threads = cfg!(not(target_family = "wasm")).then(rayon::current_num_threads);
}

fn shown_instead(problem: &str) -> String {
    format!("the usual figure is shown, as the one that was chosen does not apply now: {problem}")
}

/// Whether a default is a setting of games other than those that the study now plays.
fn is_idle(tree: &Tree, key: &str) -> bool {
    let defaults = &tree["defaults"];
    let mut played = Vec::new();
    if let Some(mechanic) = defaults["mechanic"].as_str() {
        // A study's own rules may have any setting.
        let Ok(mechanic) = mechanic.parse().map(AnyMechanic::BuiltIn) else {
            return false;
        };
        played.extend([mechanic.game(false), mechanic.game(true)]);
        played.extend(mechanic.battle().ok());
    }
    for (kind, inherited) in [("sweep", defaults), ("scenario", &Json::Null)] {
        for part in tree
            .get(kind)
            .and_then(Json::as_array)
            .into_iter()
            .flatten()
        {
            let text = |key: &str| {
                part[key]
                    .as_str()
                    .or(inherited[key].as_str())
                    .unwrap_or_default()
            };
            let mechanic = text("mechanic").parse().unwrap_or(Mechanic::CancelSum);
            played.push(mechanic.game(yes_or_no(text("fight")).unwrap_or(false)));
        }
    }
    Game::all().any(|game| game.find(key).is_some())
        && played.iter().all(|game| game.find(key).is_none())
}

/// The page has fields where a file has lines.
fn located(text: &str, error: Error) -> Fault {
    let (line, problem) = match error {
        Error::File {
            file,
            line,
            problem,
        } if file == NAME => (line.unwrap_or(0), problem),
        error => return error.into(),
    };
    let place = Place::of(text, line);
    let (subject, rest) = problem.split_once(": ").unwrap_or(("", &problem));
    if place.key == "text" {
        let row = line.checked_sub(place.line).filter(|&row| row > 0);
        let problem = if subject.starts_with("rules ") {
            rest
        } else {
            &problem
        };
        let message = row.map_or(problem.to_owned(), |row| format!("line {row}: {problem}"));
        return Fault {
            at: place.section,
            field: place.key,
            row,
            ..Fault::said(message)
        };
    }
    let is_sheet = place.key == "csv";
    let rest = if subject == place.key || subject.starts_with("table ") && is_sheet {
        rest
    } else {
        &problem
    };
    // The text of a table or a roster starts on the line after its key, with the headings.
    let row = line.checked_sub(place.line + 1);
    let row = row.filter(|&row| is_sheet && row > 0);
    let message = match row {
        Some(row) => format!("row {row}: {rest}"),
        None => rest.to_owned(),
    };
    Fault {
        at: place.section,
        field: place.key,
        message,
        item: None,
        row,
    }
}

fn focus(grid: &Grid, held: &Texts, notes: &mut Vec<String>) -> usize {
    let mut focus = Digest::focus_of(grid, None);
    for (at, axis) in grid.axes().iter().enumerate() {
        let Some(wanted) = held.get(axis.setting.name) else {
            continue;
        };
        match axis
            .values
            .iter()
            .position(|value| value.to_string() == *wanted)
        {
            Some(step) => focus = grid.moved(focus, at, step),
            None => notes.push(format!(
                "you chose {} {}, which is no longer among its values, so {} is shown",
                axis.setting.label,
                excerpt(wanted),
                axis.values[grid.step(focus, at)],
            )),
        }
    }
    focus
}
