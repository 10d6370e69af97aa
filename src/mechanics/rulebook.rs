//! The terrains, results tables and rules files that a question can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cancel_sum::settings::MOST_GRIT;
use super::crt::{Legend, Printed};
use super::tables::{AnyTable, Tables};
use super::{AnyMechanic, Game, Mechanic, RulesFile};
use crate::dice::MOST_MODIFIER;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::input;
use crate::settings::{Kind, Setting, Value, choice};
use crate::table::Table;
use crate::words::{distinct, excerpt, position};

/// The cover that a side stands in, under either reading of `cover`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terrain {
    pub grit: i32,
    /// Rows down, for results against the side.
    pub shift: i32,
}

impl Terrain {
    pub fn checked(grit: i64, shift: i64) -> Result<Self> {
        let within = |name, number: i64, most: i32| match i32::try_from(number) {
            Ok(number) if (-most..=most).contains(&number) => Ok(number),
            _ => Err(Error::setting(
                name,
                format!("{number} is past the limit: use -{most} to {most}"),
            )),
        };
        Ok(Self {
            grit: within("grit", grit, MOST_GRIT)?,
            shift: within("shift", shift, MOST_MODIFIER)?,
        })
    }
}

const TERRAINS: [(&str, i32, i32); 5] = [
    ("open", 0, 0),
    ("woods", 2, 1),
    ("hasty-works", 3, 1),
    ("field-fortification", 5, 2),
    ("fortress", 9, 3),
];

#[derive(Clone, Debug)]
pub struct Rulebook {
    terrains: Vec<(String, Terrain)>,
    pub tables: Tables,
    rules: Vec<RulesFile>,
    /// The folder that paths start from. Without one, no file is read.
    folder: Option<PathBuf>,
    /// A table on trial. It has no name, and is read whichever one the settings name.
    candidate: Option<Arc<Table>>,
}

impl Default for Rulebook {
    fn default() -> Self {
        let terrains = TERRAINS.map(|(name, grit, shift)| (name.into(), Terrain { grit, shift }));
        Self {
            terrains: terrains.into(),
            tables: Tables::default(),
            rules: Vec::new(),
            folder: Some(PathBuf::new()),
            candidate: None,
        }
    }
}

impl Rulebook {
    pub fn look_in(&mut self, folder: Option<&Path>) {
        self.folder = folder.map(Path::to_owned);
    }

    /// Adds a terrain, or changes the one of that name.
    pub fn add_terrain(&mut self, name: &str, terrain: Terrain) {
        match position(name, &self.terrain_names()) {
            Some(at) => self.terrains[at].1 = terrain,
            None => self.terrains.push((name.to_owned(), terrain)),
        }
    }

    /// Adds the table that a file holds, under a name.
    pub fn open_table(&mut self, name: &str, file: &str) -> Result<()> {
        self.tables.open(name, file, self.path(file))
    }

    /// Adds a rules file, or replaces the one of that name.
    pub fn add_rules(&mut self, file: RulesFile) {
        let name = file.mechanic.to_string();
        self.rules.retain(|own| own.mechanic.to_string() != name);
        self.rules.push(file);
    }

    /// Adds the rules that a file holds, under a name.
    pub fn open_rules(&mut self, name: &str, file: &str) -> Result<()> {
        let Some(path) = self.path(file) else {
            let problem = format!("'{}' cannot be opened here: give its text", excerpt(file));
            return Err(Error::setting("mechanic", problem));
        };
        self.add_rules(RulesFile::open_as(name, &path)?);
        Ok(())
    }

    /// Those of the built-in mechanics, and then of its own rules.
    pub fn games(&self) -> impl Iterator<Item = &'static Game> {
        let spans = |own: &RulesFile| [own.mechanic.game(false), own.mechanic.game(true)];
        let battles = self
            .rules
            .iter()
            .filter_map(|own| own.mechanic.battle().ok());
        Game::all_with_battles()
            .chain(self.rules.iter().flat_map(spans))
            .chain(battles)
    }

    /// The rules from which a mechanic was declared.
    pub fn rules_of(&self, mechanic: AnyMechanic) -> Result<&RulesFile> {
        let file = self.rules.iter().find(|own| own.mechanic == mechanic);
        file.ok_or_else(|| Error::unknown("mechanic", &mechanic.to_string(), &Mechanic::NAMES))
    }

    /// A built-in mechanic, or rules that have been added.
    pub fn mechanic(&self, name: &str) -> Result<AnyMechanic> {
        if let Ok(built_in) = name.parse() {
            return Ok(AnyMechanic::BuiltIn(built_in));
        }
        let mut names = Vec::from_iter(self.rules.iter().map(|own| own.mechanic.to_string()));
        let exactly = names.iter().position(|own| own == name);
        if let Some(at) = exactly.or_else(|| position(name, &names)) {
            return Ok(self.rules[at].mechanic);
        }
        names.extend(Mechanic::NAMES.map(str::to_owned));
        Err(Error::unknown("mechanic", name, &names))
    }

    pub fn try_out(&mut self, candidate: Arc<Table>) {
        self.candidate = Some(candidate);
    }

    pub fn terrains(&self) -> &[(String, Terrain)] {
        &self.terrains
    }

    fn terrain_names(&self) -> Vec<&str> {
        self.terrains.iter().map(|own| own.0.as_str()).collect()
    }

    /// Every file that a table or rules were read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.tables
            .files()
            .chain(self.rules.iter().filter_map(|own| own.path.as_deref()))
    }

    /// A terrain by the name that [`Self::read`] gave it.
    pub fn terrain(&self, name: &str) -> Terrain {
        let found = self.terrains.iter().find(|own| own.0 == name);
        found.map(|own| own.1).unwrap_or_default()
    }

    /// The table on trial, or else one by the name that [`Self::read`] gave it.
    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        match (&self.candidate, self.tables.get(Kind::Table, name)) {
            (Some(table), _) | (_, Some(AnyTable::Thresholds(table))) => Ok(table),
            _ => Err(self.tables.missing(Kind::Table, name, self.path(name))),
        }
    }

    /// One by the name that [`Self::read`] gave it.
    pub fn combat_table(&self, name: &str) -> Result<&Arc<Printed>> {
        match self.tables.get(Kind::CombatTable, name) {
            Some(AnyTable::Combat(table)) => Ok(table),
            _ => Err(self
                .tables
                .missing(Kind::CombatTable, name, self.path(name))),
        }
    }

    /// Reads a setting's values, checking names and loading the tables that it names.
    pub fn read(&mut self, setting: &Setting, text: &str) -> Result<Vec<Value>> {
        let whole_is_a_file = || self.path(text).is_some_and(|path| path.exists());
        let values = match setting.kind {
            Kind::Table | Kind::CombatTable if whole_is_a_file() => vec![Value::Name(text.into())],
            Kind::Table | Kind::CombatTable | Kind::Terrain => setting.read(text)?,
            Kind::Formula | Kind::Roll | Kind::Legend => return checked(setting, text),
            _ => return setting.read(text),
        };
        let mut named = Vec::new();
        for value in values {
            let text = value.to_string();
            let name = if setting.kind.is_a_table() {
                self.tables.load(setting.kind, &text, self.path(&text))?
            } else {
                let names = self.terrain_names();
                let found = choice(&text, &names);
                names[found.map_err(|problem| Error::setting(setting.name, problem))?].into()
            };
            named.push(Value::Name(name.into()));
        }
        Ok(distinct(named))
    }

    fn path(&self, file: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| !file.is_empty())?;
        Some(input::named_in(folder, file))
    }
}

/// Reads a setting's formulas or legends, and refuses any that has a mistake.
fn checked(setting: &Setting, text: &str) -> Result<Vec<Value>> {
    let values = setting.read(text)?;
    for value in &values {
        match (value, setting.kind) {
            (Value::Name(text), Kind::Legend) => drop(Legend::read(text)?),
            (Value::Name(text), Kind::Roll) => drop(Formula::lone_as(setting.name, text)?),
            (Value::Name(text), _) => drop(Formula::total(setting.name, text)?),
            _ => {}
        }
    }
    Ok(values)
}
