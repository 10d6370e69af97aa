//! Makes sweeps, scenarios and goals of a study's sections.

use std::path::PathBuf;
use std::sync::Arc;

use super::sections::{Entry, Section};
use super::{RosterQuestion, Sweep, WrittenGoal, units};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::{AnyMechanic, Game, Mechanic, Rulebook};
use crate::settings::{Kind, numbers, yes_or_no};
use crate::study::{Fights, Figure, Grid, Lettering, Roster, SideNames};
use crate::words::{excerpt, fold};

/// What a sweep takes besides its mechanic's settings and the common options.
pub const SWEEP_KEYS: [&str; 10] = [
    "name",
    "title",
    "attacker_name",
    "defender_name",
    "caption",
    "mechanic",
    "fight",
    "battle",
    "by",
    "measures",
];

/// Whether a question about a roster is about mixed armies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mixing {
    Never,
    /// With `battles = true`.
    IfAsked,
    Always,
}

/// What every grid of a study starts from.
#[derive(Clone, Debug)]
pub struct Reader {
    pub defaults: Section,
    pub rulebook: Arc<Rulebook>,
    pub roster: Option<Roster>,
    /// Where its paths start.
    pub folder: Option<PathBuf>,
    /// What was guessed in reading it.
    pub guess: Option<Arc<str>>,
    pub names: SideNames,
}

impl Reader {
    fn get<'a>(&'a self, section: &'a Section, key: &str) -> Option<&'a Entry> {
        section.get(key).or_else(|| self.defaults.get(key))
    }

    /// The mechanic that an entry names, or else cancel-and-sum.
    pub fn mechanic(&self, entry: Option<&Entry>) -> Result<AnyMechanic> {
        match entry {
            Some(entry) => entry.parse(|name| self.rulebook.mechanic(name)),
            None => Ok(AnyMechanic::BuiltIn(Mechanic::CancelSum)),
        }
    }

    /// `[matchups]`, `[cost]` or `[army]`, which takes these keys besides settings and options.
    pub fn roster_question(
        &self,
        section: &Section,
        keys: &[&str],
        mixing: Mixing,
    ) -> Result<RosterQuestion> {
        let mechanic = self.mechanic(self.get(section, "mechanic"))?;
        let mut own = [keys, &["mechanic"], &Options::NAMES].concat();
        own.extend((mixing == Mixing::IfAsked).then_some("battles"));
        let is_mixed = match mixing {
            Mixing::IfAsked => is_yes(section.get("battles"))?,
            _ => mixing == Mixing::Always,
        };
        let mut game = mechanic.game(true);
        if is_mixed || game.needs_a_battle() {
            game = mechanic.battle().map_err(|error| section.blame(&error))?;
        }
        let is_a_key = |entry: &&Entry| keys.contains(&entry.key.as_str());
        Ok(RosterQuestion {
            grid: self.grid(game, section, &own)?,
            is_mixed,
            options: self.options(section)?,
            keys: section.entries.iter().filter(is_a_key).cloned().collect(),
            line: section.line,
        })
    }

    pub fn sweep(&self, section: &Section, lettering: &Lettering) -> Result<Sweep> {
        let own = [&SWEEP_KEYS[..], &Options::NAMES].concat();
        let missing = |key: &str, example: &str| {
            // The likelier fault is a misspelling of the missing key.
            let settings = self
                .rulebook
                .games()
                .flat_map(Game::settings)
                .map(|s| s.name);
            section.check_keys(&Vec::from_iter(own.iter().copied().chain(settings)))?;
            let problem = format!("this sweep has none: add {key} = \"{example}\"");
            Err(section.blame(&Error::setting(key, problem)))
        };
        let Some(mechanic) = self.get(section, "mechanic") else {
            return missing("mechanic", "scrud");
        };
        let Some(name) = section.text("name")? else {
            return missing("name", "my-sweep");
        };

        let mechanic = self.mechanic(Some(mechanic))?;
        let game = match self.get(section, "battle") {
            Some(entry) if is_yes(Some(entry))? => {
                mechanic.battle().map_err(|error| entry.blame(&error))?
            }
            _ => mechanic.game(is_yes(self.get(section, "fight"))?),
        };
        let mut grid = self.grid(game, section, &own)?;
        let lettering = section.lettering(lettering.clone())?;
        grid.names.clone_from(&lettering.names);
        let figure = match self.get(section, "by") {
            Some(by) => by.parse(|text| Figure::read(&grid, "by", Some(text)))?,
            None => Figure::read(&grid, "by", None)?,
        };
        let measures = match self.get(section, "measures") {
            Some(entry) => game
                .measures_named(&entry.values)
                .map_err(|e| entry.blame(&e))?,
            None => (0..game.measures.len()).collect(),
        };
        Ok(Sweep {
            name: name.trim().to_owned(),
            title: section.text("title")?,
            lettering,
            grid,
            options: self.options(section)?,
            figure,
            measures,
            line: section.line,
        })
    }

    pub fn scenario(&self, section: &Section, number: usize, fights: Fights) -> Result<Fights> {
        let mechanic = self.mechanic(section.get("mechanic"))?;
        let game = mechanic.game(is_yes(section.get("fight"))?);
        if let Some(entry) = Options::NAMES.iter().find_map(|name| section.get(name)) {
            let problem = "all scenarios share it, so move it to [defaults]";
            return Err(entry.blame(&Error::setting(&entry.key, problem)));
        }
        let grid = self.grid(game, section, &["name", "weight", "mechanic", "fight"])?;
        let weight = |text: &str| {
            let problem = || format!("'{}' is not a number: write weight = 2", excerpt(text));
            numbers::decimal(text).ok_or_else(|| Error::setting("weight", problem()))
        };
        let weight = section.parse("weight", weight)?.unwrap_or(1.0);
        let name = section.text("name")?;
        fights
            .scenario(&name.unwrap_or(format!("scenario {number}")), weight, grid)
            .map_err(|error| match &error {
                Error::Setting { setting, .. } => section.blame_key(setting, &error),
                _ => section.blame(&error),
            })
    }

    /// The grid of a section, whose keys are `own` and its game's settings.
    pub fn grid(&self, game: &'static Game, section: &Section, own: &[&str]) -> Result<Grid> {
        let mut grid = Grid::new(game, self.rulebook.clone());
        grid.guess.clone_from(&self.guess);
        grid.names.clone_from(&self.names);
        grid.roster = match section.get("units") {
            Some(file) => Some(units::open(file, self.folder.as_deref())?),
            None => self.roster.clone(),
        };
        let inherited = (self.defaults.entries.iter())
            .filter(|entry| game.find(&entry.key).is_some() && section.get(&entry.key).is_none());
        for entry in inherited.chain(&section.entries) {
            if own.contains(&entry.key.as_str()) || entry.key == "units" {
                continue;
            }
            let Some(setting) = game.find(&entry.key) else {
                return Err(entry.blame(&unknown_key(game, &entry.key, own)));
            };
            match grid.read(&entry.key, &entry.values) {
                // A fault in the study's own roster has its line already.
                Err(error @ Error::File { .. }) if setting.kind == Kind::Force => {
                    return Err(error);
                }
                read => read.map_err(|error| entry.blame(&error))?,
            }
            if section.get(&entry.key).is_none() {
                grid.yield_to_units(setting);
            }
        }
        grid.check_size().map_err(|error| section.blame(&error))?;
        Ok(grid)
    }

    pub fn options(&self, section: &Section) -> Result<Options> {
        let mut options = Options::new();
        for section in [&self.defaults, section] {
            if let (Some(_), Some(precision)) = (section.get("trials"), section.get("precision")) {
                let problem = "it fixes the trials, which are given too: keep one or the other";
                return Err(precision.blame(&Error::setting("precision", problem)));
            }
            for entry in Options::NAMES.iter().filter_map(|name| section.get(name)) {
                entry.parse(|text| options.set(&entry.key, text))?;
            }
        }
        Ok(options)
    }
}

fn is_yes(entry: Option<&Entry>) -> Result<bool> {
    let Some(entry) = entry else { return Ok(false) };
    entry.parse(|text| yes_or_no(text).map_err(|problem| Error::setting(&entry.key, problem)))
}

pub fn unknown_key(game: &Game, key: &str, own: &[&str]) -> Error {
    match game.setting(key) {
        Err(error @ Error::Setting { .. }) => error,
        _ => {
            let mut known = own.to_vec();
            known.extend(game.settings().map(|setting| setting.name));
            Error::unknown("key", key, &known)
        }
    }
}

pub fn goal(section: &Section) -> Result<WrittenGoal> {
    section.check_keys(&["scenario", "measure", "outcome", "at_least", "min", "max"])?;
    let (measure, outcome) = (section.text("measure")?, section.text("outcome")?);
    let figure = match (measure, outcome, section.text("at_least")?) {
        (Some(measure), Some(outcome), None) => format!("{measure}={outcome}"),
        (Some(measure), None, Some(number)) => format!("{measure}>={number}"),
        (Some(alone), None, None) | (None, Some(alone), None) => alone,
        _ => {
            let problem = "a goal needs a 'measure', with an 'outcome' or 'at_least' or neither";
            return Err(section.blame(&Error::setting("goal", problem)));
        }
    };
    let scenario = section.text("scenario")?;
    Ok(WrittenGoal {
        scenario: scenario.filter(|name| !fold(name).is_empty()),
        figure,
        min: section.text("min")?,
        max: section.text("max")?,
        line: section.line,
    })
}
