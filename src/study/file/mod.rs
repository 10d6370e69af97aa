//! Study files.

mod names;
mod rulebook;
mod sections;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::sections::Entry;
use self::sections::{Section, Sections};
use super::{Fights, Figure, Grid};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::input;
use crate::rules::{Game, Mechanic, Rulebook};
use crate::settings::{numbers, yes_or_no};
use crate::words::{excerpt, fold};

const BUILT_IN: &str = include_str!("built-in.toml");
/// What a sweep takes besides its mechanic's settings and the common options.
const SWEEP_KEYS: [&str; 6] = ["name", "title", "mechanic", "fight", "by", "measures"];

/// A named grid, and how it is to be run and shown.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub name: String,
    pub title: Option<String>,
    pub grid: Grid,
    pub options: Options,
    pub figure: Figure,
    /// The measures of its distributions file.
    pub measures: Vec<usize>,
    /// Where it starts in its study.
    pub line: usize,
}

/// A `[[goal]]` in the words of `--goal`, and its line.
#[derive(Clone, Debug)]
pub struct WrittenGoal {
    pub scenario: Option<String>,
    pub figure: String,
    pub band: [Option<String>; 2],
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Study {
    /// The file's name, for messages.
    pub name: String,
    pub title: Option<String>,
    pub rulebook: Arc<Rulebook>,
    pub sweeps: Vec<Sweep>,
    /// Those of its scenarios. Empty if it has none.
    pub fights: Fights,
    /// The common options of its defaults.
    pub options: Options,
    pub by: Option<Entry>,
    pub format: Option<Entry>,
    pub goals: Vec<WrittenGoal>,
    pub audit: Vec<Entry>,
    pub tune: Vec<Entry>,
    defaults: Section,
    /// Its own file, if it has one.
    path: Option<PathBuf>,
}

impl Study {
    pub fn built_in() -> Result<Self> {
        Self::read("the built-in study", BUILT_IN, None)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let text = input::decode(&input::read(path)?);
        let study = Self::read(&path.display().to_string(), &text, path.parent())?;
        Ok(Self { path: Some(path.to_owned()), ..study })
    }

    /// Paths start from `folder`. Without one, no file is read.
    pub fn read(name: &str, text: &str, folder: Option<&Path>) -> Result<Self> {
        Self::of(name, Sections::read(text), folder).map_err(|error| sections::named(error, name))
    }

    /// A melee under its defaults, for when it has no scenarios.
    pub fn melee(&self) -> Result<Grid> {
        let reader = Reader { defaults: &self.defaults, rulebook: &self.rulebook };
        let melee = reader.grid(Mechanic::CancelSum.game(false), &Section::default(), &[]);
        melee.map_err(|error| sections::named(error, &self.name))
    }

    /// Those of its sweeps and scenarios.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.sweeps.iter().map(|sweep| &sweep.grid).chain(self.fights.grids())
    }

    /// Every file that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        let books = self.grids().map(|grid| &grid.rulebook).chain([&self.rulebook]);
        books.flat_map(|book| book.files()).map(Path::to_owned).chain(self.path.clone()).collect()
    }

    /// Whether it asks for a table to be audited and tuned.
    pub fn balances(&self) -> bool {
        self.fights.cells() + self.goals.len() + self.audit.len() + self.tune.len() > 0
    }

    /// Puts an error down to a line of this study.
    pub fn blame(&self, line: usize, error: &Error) -> Error {
        Error::file(&self.name, Some(line), error.to_string())
    }

    fn of(name: &str, sections: Result<Sections>, folder: Option<&Path>) -> Result<Self> {
        let sections = sections?;
        let rulebook = Arc::new(rulebook::read(&sections, folder)?);
        let defaults = &sections.defaults;
        let reader = Reader { defaults, rulebook: &rulebook };
        let mut sweeps: Vec<Sweep> = Vec::new();
        for section in &sections.sweeps {
            let sweep = reader.sweep(section)?;
            let taken = sweeps.iter().map(|other| other.name.as_str());
            names::check(&sweep.name, taken)
                .map_err(|e| section.get("name").map_or(section.blame(&e), |n| n.blame(&e)))?;
            sweeps.push(sweep);
        }
        let mut fights = Fights::new();
        for (number, section) in (1..).zip(&sections.scenarios) {
            fights = reader.scenario(section, number, fights)?;
        }
        let study = Self {
            name: name.to_owned(),
            title: sections.title.clone(),
            defaults: defaults.clone(),
            options: reader.options(&Section::default())?,
            by: defaults.get("by").cloned(),
            format: defaults.get("format").cloned(),
            goals: sections.goals.iter().map(goal).collect::<Result<_>>()?,
            audit: sections.audit.entries.clone(),
            tune: sections.tune.entries.clone(),
            rulebook: rulebook.clone(),
            sweeps,
            fights,
            path: None,
        };
        study.check_defaults_are_used(defaults)?;
        Ok(study)
    }

    /// A default serves the sweeps that have such a setting, and there must be one.
    fn check_defaults_are_used(&self, defaults: &Section) -> Result<()> {
        let mut games: Vec<&Game> = self.grids().map(|grid| grid.game).collect();
        if games.is_empty() || self.balances() {
            games.push(Mechanic::CancelSum.game(false));
        }
        let others = [&Options::NAMES[..], &SWEEP_KEYS[2..], &["format"]].concat();
        for entry in defaults.entries.iter().filter(|entry| !others.contains(&entry.key.as_str())) {
            if games.iter().all(|game| game.find(&entry.key).is_none()) {
                return Err(entry.blame(&unknown_key(games[0], &entry.key, &others)));
            }
        }
        Ok(())
    }
}

struct Reader<'a> {
    defaults: &'a Section,
    rulebook: &'a Arc<Rulebook>,
}

impl<'a> Reader<'a> {
    fn get(&self, section: &'a Section, key: &str) -> Option<&'a Entry> {
        section.get(key).or_else(|| self.defaults.get(key))
    }

    fn sweep(&self, section: &'a Section) -> Result<Sweep> {
        let missing = |key: &str, example: &str| {
            section.blame(&Error::setting(
                key,
                format!("this sweep has none: add {key} = \"{example}\""),
            ))
        };
        let mechanic = self.get(section, "mechanic").ok_or_else(|| missing("mechanic", "scrud"));
        let name = section.get("name").ok_or_else(|| missing("name", "my-sweep"));
        let own = [&SWEEP_KEYS[..], &Options::NAMES].concat();
        if mechanic.is_err() || name.is_err() {
            // The likelier fault is a misspelling of the missing key.
            section.check_keys(
                &[own.clone(), Game::all().flat_map(Game::settings).map(|s| s.name).collect()]
                    .concat(),
            )?;
        }
        let game =
            mechanic?.parse(str::parse::<Mechanic>)?.game(fight(self.get(section, "fight"))?);
        let grid = self.grid(game, section, &own)?;
        let figure = match self.get(section, "by") {
            Some(by) => by.parse(|text| Figure::read(&grid, "by", Some(text)))?,
            None => Figure::read(&grid, "by", None)?,
        };
        let measures = match self.get(section, "measures") {
            Some(entry) => {
                game.measures_named(&entry.values).map_err(|error| entry.blame(&error))?
            }
            None => (0..game.measures.len()).collect(),
        };
        let (name, title) = (name?.text()?.trim().to_owned(), section.text("title")?);
        Ok(Sweep {
            name,
            title,
            grid,
            options: self.options(section)?,
            figure,
            measures,
            line: section.line,
        })
    }

    fn scenario(&self, section: &Section, number: usize, fights: Fights) -> Result<Fights> {
        let mechanic = section.get("mechanic").map(|entry| entry.parse(str::parse)).transpose()?;
        let game = mechanic.unwrap_or(Mechanic::CancelSum).game(fight(section.get("fight"))?);
        if let Some(entry) =
            section.entries.iter().find(|e| Options::NAMES.contains(&e.key.as_str()))
        {
            let problem = "all scenarios share it, so move it to [defaults]";
            return Err(entry.blame(&Error::setting(&entry.key, problem)));
        }
        let grid = self.grid(game, section, &["name", "weight", "mechanic", "fight"])?;
        let weight = |text: &str| {
            let problem = || format!("`{}` is not a number: write weight = 2", excerpt(text));
            numbers::decimal(text).ok_or_else(|| Error::setting("weight", problem()))
        };
        let weight = section.get("weight").map(|entry| entry.parse(weight)).transpose()?;
        let name = section.text("name")?.unwrap_or_else(|| format!("scenario {number}"));
        fights.scenario(&name, weight.unwrap_or(1.0), grid).map_err(|error| section.blame(&error))
    }

    /// The grid of a section, whose keys are `own` and its game's settings.
    fn grid(&self, game: &'static Game, section: &Section, own: &[&str]) -> Result<Grid> {
        let mut grid = Grid::new(game, self.rulebook.clone());
        let inherited = (self.defaults.entries.iter())
            .filter(|entry| game.find(&entry.key).is_some() && section.get(&entry.key).is_none());
        for entry in inherited.chain(&section.entries).filter(|e| !own.contains(&e.key.as_str())) {
            if game.find(&entry.key).is_none() {
                return Err(entry.blame(&unknown_key(game, &entry.key, own)));
            }
            grid.read(&entry.key, &entry.values).map_err(|error| entry.blame(&error))?;
        }
        grid.check_size().map_err(|error| section.blame(&error))?;
        Ok(grid)
    }

    fn options(&self, section: &Section) -> Result<Options> {
        let mut options = Options::new();
        for section in [self.defaults, section] {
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

fn fight(entry: Option<&Entry>) -> Result<bool> {
    let read = |text: &str| yes_or_no(text).map_err(|problem| Error::setting("fight", problem));
    entry.map_or(Ok(false), |entry| entry.parse(read))
}

fn unknown_key(game: &Game, key: &str, own: &[&str]) -> Error {
    match game.setting(key) {
        Err(error @ Error::Setting { .. }) => error,
        _ => {
            let known: Vec<&str> =
                own.iter().copied().chain(game.settings().map(|s| s.name)).collect();
            Error::unknown("key", key, &known)
        }
    }
}

fn goal(section: &Section) -> Result<WrittenGoal> {
    section.check_keys(&["scenario", "measure", "outcome", "at_least", "min", "max"])?;
    let [measure, outcome, at_least] =
        ["measure", "outcome", "at_least"].map(|key| section.text(key));
    let figure = match (measure?, outcome?, at_least?) {
        (Some(measure), Some(outcome), None) => format!("{measure}={outcome}"),
        (Some(measure), None, Some(number)) => format!("{measure}>={number}"),
        (Some(alone), None, None) | (None, Some(alone), None) => alone,
        _ => {
            let problem = "a goal needs a `measure`, with an `outcome` or `at_least` or neither";
            return Err(section.blame(&Error::setting("goal", problem)));
        }
    };
    let scenario = section.text("scenario")?.filter(|name| !fold(name).is_empty());
    Ok(WrittenGoal {
        scenario,
        figure,
        band: [section.text("min")?, section.text("max")?],
        line: section.line,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{damage, seeded};

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_damaged_study_is_read_or_refused_with_a_line(text in damage(BUILT_IN)) {
            match Study::read("s", &text, None) {
                Ok(study) => prop_assert!(study.sweeps.iter().all(|sweep| !sweep.name.contains(['/', '\\']))),
                Err(error) => prop_assert!(error.to_string().starts_with("s, line "), "{}", error),
            }
        }
    }
}
