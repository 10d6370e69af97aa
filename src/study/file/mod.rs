//! Study files.

mod names;
mod reader;
mod rulebook;
mod sections;
mod units;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::reader::{Mixing, Reader, SWEEP_KEYS, goal, unknown_key};
pub use self::sections::Entry;
use self::sections::{Section, Sections};
use super::{Fights, Figure, Grid, Lettering, Roster};
use crate::engine::Options;
use crate::error::{Error, Result, place_of};
use crate::input::{self, Decoded};
use crate::mechanics::{Game, Mechanic, Rulebook};

const BUILT_IN: &str = include_str!("built-in.toml");

/// A named grid, and how it is to be run and shown.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub name: String,
    pub title: Option<String>,
    pub lettering: Lettering,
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
    pub min: Option<String>,
    pub max: Option<String>,
    pub line: usize,
}

/// `[matchups]`, `[cost]` or `[army]`: fights or battles between the units of a roster.
#[derive(Clone, Debug)]
pub struct RosterQuestion {
    pub grid: Grid,
    pub options: Options,
    /// Whether its armies are mixed.
    pub is_mixed: bool,
    /// Those that are its own, such as `points`.
    pub keys: Vec<Entry>,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Study {
    /// The file's name, for messages.
    pub name: String,
    pub lettering: Lettering,
    pub rulebook: Arc<Rulebook>,
    pub sweeps: Vec<Sweep>,
    /// Those of its scenarios, or of the sweep that `[audit]` names. Empty if it has neither.
    pub fights: Fights,
    has_scenarios: bool,
    /// The common options of its defaults.
    pub options: Options,
    pub by: Option<Entry>,
    pub format: Option<Entry>,
    pub goals: Vec<WrittenGoal>,
    pub audit: Vec<Entry>,
    pub tune: Vec<Entry>,
    pub roster: Option<Roster>,
    pub matchups: Option<RosterQuestion>,
    pub cost: Option<RosterQuestion>,
    pub army: Option<RosterQuestion>,
    reader: Reader,
    /// Its own file, if it has one.
    path: Option<PathBuf>,
}

impl Study {
    pub fn built_in() -> Result<Self> {
        Self::read("the built-in study", BUILT_IN, None)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let Decoded { text, note } = input::decode(&input::read(path)?);
        let name = path.display().to_string();
        let guess = note.map(|note| format!("{name}: {note}").into());
        // A web page's spaces are not TOML's.
        let study = Self::of(&name, &text.replace('\u{a0}', " "), path.parent(), guess);
        let mut study = study.map_err(|error| sections::named(error, &name))?;
        study.path = Some(path.to_owned());
        Ok(study)
    }

    /// Paths start from `folder`. Without one, no file is read.
    pub fn read(name: &str, text: &str, folder: Option<&Path>) -> Result<Self> {
        Self::of(name, text, folder, None).map_err(|error| sections::named(error, name))
    }

    /// A melee under its defaults, for when it has no scenarios.
    pub fn melee(&self) -> Result<Grid> {
        self.grid(Mechanic::CancelSum.game(false))
    }

    /// A game under its defaults, with its terrains, tables and units.
    pub fn grid(&self, game: &'static Game) -> Result<Grid> {
        let grid = self.reader.grid(game, &Section::default(), &[]);
        grid.map_err(|error| sections::named(error, &self.name))
    }

    /// The attacks on which its table is judged, if that is a combat results table: its scenarios,
    /// or else its first sweep on one, or else its defaults.
    pub fn crt_fights(&self) -> Result<Option<Fights>> {
        if let Some(first) = self.fights.grids().next() {
            return Ok(first.game.is_a_crt().then(|| self.fights.clone()));
        }
        let has_a_table = |grid: &&Grid| grid.game.is_a_crt() || grid.game.reads_a_table();
        let grid = match self
            .sweeps
            .iter()
            .map(|sweep| &sweep.grid)
            .find(has_a_table)
        {
            Some(grid) => grid.clone(),
            None => match self
                .reader
                .mechanic(self.reader.defaults.get("mechanic"))?
                .game(false)
            {
                game if game.is_a_crt() => self.grid(game)?,
                _ => return Ok(None),
            },
        };
        Ok(grid.game.is_a_crt().then(|| Fights::of(grid)))
    }

    /// Those of all its questions.
    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        let sweeps = self.sweeps.iter().map(|sweep| &sweep.grid);
        let questions = self.matchups.iter().chain(&self.cost).chain(&self.army);
        let of_the_roster = questions.map(|asked| &asked.grid);
        sweeps.chain(self.fights.grids()).chain(of_the_roster)
    }

    /// Every file that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.grids().flat_map(Grid::files));
        files.extend(self.rulebook.files());
        files.extend(self.roster.as_ref().and_then(Roster::path));
        files.extend(self.path.as_deref());
        files.into_iter().map(Path::to_owned).collect()
    }

    /// Whether it asks for a table to be audited and tuned.
    pub fn balances(&self) -> bool {
        self.has_scenarios || self.goals.len() + self.audit.len() + self.tune.len() > 0
    }

    /// Whether a study can have this key or section at its top.
    pub fn has_room_for(key: &str) -> bool {
        sections::is_known(key)
    }

    /// Puts other words on every chart, as [`Lettering::overridden`] does.
    pub fn override_lettering(&mut self, text: impl Fn(&str) -> Option<String>) {
        for sweep in &mut self.sweeps {
            sweep.lettering = sweep.lettering.clone().overridden(&text);
            sweep.grid.names.clone_from(&sweep.lettering.names);
        }
        self.lettering = self.lettering.clone().overridden(&text);
        self.reader.names.clone_from(&self.lettering.names);
        for scenario in &mut self.fights.scenarios {
            scenario.grid.names.clone_from(&self.lettering.names);
        }
        for question in self.matchups.iter_mut().chain(&mut self.cost) {
            question.grid.names.clone_from(&self.lettering.names);
        }
    }

    /// Puts an error down to a line of this study.
    pub fn blame(&self, line: usize, error: &Error) -> Error {
        Error::file(&self.name, Some(line), error.to_string())
    }

    fn of(name: &str, text: &str, folder: Option<&Path>, guess: Option<Arc<str>>) -> Result<Self> {
        let mut sections = Sections::read(text)?;
        let judged_sweep = sections.audit.take("sweep");
        let rulebook = Arc::new(rulebook::read(&sections, folder)?);
        let defaults = &sections.defaults;
        let roster = match defaults.get("units") {
            Some(file) if sections.roster.is_some() || !sections.units.is_empty() => {
                let problem = "a study has one roster: keep either this or the other";
                return Err(file.blame(&Error::setting("units", problem)));
            }
            Some(file) => Some(units::open(file, folder)?),
            None => units::read(&sections, name, &rulebook, folder)?,
        };
        let mut lettering = defaults.lettering(sections.top.lettering(Lettering::default())?)?;
        lettering.title.clone_from(&sections.title);
        let reader = Reader {
            names: lettering.names.clone(),
            defaults: defaults.clone(),
            rulebook: rulebook.clone(),
            roster: roster.clone(),
            folder: folder.map(Path::to_owned),
            guess,
        };
        let asked = |section: &Option<Section>, keys: &[&str], mixing| match section {
            Some(section) => reader.roster_question(section, keys, mixing).map(Some),
            None => Ok(None),
        };

        // These have folders beside the sweeps'.
        let others = [
            ("matchups", &sections.matchups),
            ("cost", &sections.cost),
            ("army", &sections.army),
        ];
        let others = others.iter().filter(|(_, section)| section.is_some());
        let mut sweeps: Vec<Sweep> = Vec::new();
        for section in &sections.sweeps {
            let sweep = reader.sweep(section, &lettering)?;
            let taken = sweeps.iter().map(|other| other.name.as_str());
            let taken = taken.chain(others.clone().map(|(name, _)| *name));
            names::check(&sweep.name, taken).map_err(|error| section.blame_key("name", &error))?;
            sweeps.push(sweep);
        }
        let mut fights = Fights::new();
        for (number, section) in (1..).zip(&sections.scenarios) {
            fights = reader.scenario(section, number, fights)?;
        }
        if let Some(entry) = judged_sweep {
            let names = Vec::from_iter(sweeps.iter().map(|sweep| &sweep.name));
            let sweep = &sweeps[entry.parse(|name| place_of("sweep", name, &names))?];
            let judged = fights.scenario(&sweep.name, 1.0, sweep.grid.clone());
            fights = judged.map_err(|error| entry.blame(&error))?;
        }
        let study = Self {
            has_scenarios: !sections.scenarios.is_empty(),
            name: name.to_owned(),
            lettering,
            options: reader.options(&Section::default())?,
            by: defaults.get("by").cloned(),
            format: defaults.get("format").cloned(),
            goals: sections.goals.iter().map(goal).collect::<Result<_>>()?,
            audit: sections.audit.entries.clone(),
            tune: sections.tune.entries.clone(),
            rulebook: rulebook.clone(),
            sweeps,
            fights,
            roster,
            matchups: asked(&sections.matchups, &["count", "points"], Mixing::Never)?,
            cost: asked(&sections.cost, &["anchor", "points"], Mixing::IfAsked)?,
            army: asked(
                &sections.army,
                &["points", "against", "most", "least"],
                Mixing::Always,
            )?,
            reader,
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
        // A study of tables, terrains and units is for any question that names it.
        if self.grids().next().is_none() || self.roster.is_some() {
            games.extend(self.rulebook.games());
        }
        // What ends a fight is part of the game, even while only single rounds are asked about.
        if let Ok(Some(mechanic)) = defaults.parse("mechanic", |name| self.rulebook.mechanic(name))
        {
            games.extend([false, true].map(|fight| mechanic.game(fight)));
            games.extend(mechanic.battle());
        }
        let others = [&Options::NAMES[..], &SWEEP_KEYS[2..], &["format", "units"]].concat();
        for entry in &defaults.entries {
            let is_setting = games.iter().any(|game| game.find(&entry.key).is_some());
            if !is_setting && !others.contains(&entry.key.as_str()) {
                return Err(entry.blame(&unknown_key(games[0], &entry.key, &others)));
            }
        }
        Ok(())
    }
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
