//! The terrains, results tables and rules files that a question can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cancel_sum::settings::MOST_GRIT;
use super::{AnyMechanic, Game, Mechanic, RulesFile};
use crate::dice::MOST_MODIFIER;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::input;
use crate::settings::{Kind, Setting, Value, choice};
use crate::table::{BUILT_IN, Table};
use crate::words::{distinct, excerpt, hint, position};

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
struct TableFile {
    /// The text that named it.
    name: String,
    path: PathBuf,
    table: Arc<Table>,
}

#[derive(Clone, Debug)]
pub struct Rulebook {
    terrains: Vec<(String, Terrain)>,
    tables: Vec<(String, Arc<Table>)>,
    files: Vec<TableFile>,
    rules: Vec<RulesFile>,
    /// The folder that paths start from. Without one, no file is read.
    folder: Option<PathBuf>,
    /// A table on trial. It has no name, and is read whichever one the settings name.
    candidate: Option<Arc<Table>>,
}

impl Default for Rulebook {
    fn default() -> Self {
        let terrains = TERRAINS.map(|(name, grit, shift)| (name.into(), Terrain { grit, shift }));
        let tables = BUILT_IN
            .iter()
            .map(|(name, table)| ((*name).into(), Arc::new(table.clone())));
        Self {
            terrains: terrains.into(),
            tables: tables.collect(),
            files: Vec::new(),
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
        put(&mut self.terrains, name, terrain);
    }

    /// Adds a table, or replaces the one of that name. Gives the name as it is kept.
    pub fn add_table(&mut self, name: &str, table: Table) -> String {
        put(&mut self.tables, name, Arc::new(table))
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

    pub fn tables(&self) -> &[(String, Arc<Table>)] {
        &self.tables
    }

    /// Every file that a table or rules were read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let tables = self.files.iter().map(|file| file.path.as_path());
        tables.chain(self.rules.iter().filter_map(|own| own.path.as_deref()))
    }

    /// A terrain by the name that [`Self::read`] gave it.
    pub fn terrain(&self, name: &str) -> Terrain {
        let found = self.terrains.iter().find(|own| own.0 == name);
        found.map(|own| own.1).unwrap_or_default()
    }

    /// The table on trial, or else one by the name that [`Self::read`] gave it.
    pub fn table(&self, name: &str) -> Result<&Arc<Table>> {
        if let Some(candidate) = &self.candidate {
            return Ok(candidate);
        }
        if let Some((_, table)) = self.tables.iter().find(|own| own.0 == name) {
            return Ok(table);
        }
        let file = self.files.iter().rfind(|own| own.name == name);
        file.map(|own| &own.table)
            .ok_or_else(|| self.no_table(name))
    }

    /// Reads a setting's values, checking names and loading the tables that it names.
    pub fn read(&mut self, setting: &Setting, text: &str) -> Result<Vec<Value>> {
        let whole_is_a_file = || self.path(text).is_some_and(|path| path.exists());
        let values = match setting.kind {
            Kind::Table if whole_is_a_file() => vec![Value::Name(text.into())],
            Kind::Table | Kind::Terrain => setting.read(text)?,
            Kind::Formula => return formulas(setting, text),
            _ => return setting.read(text),
        };
        let mut named = Vec::new();
        for value in values {
            let name = match setting.kind {
                Kind::Table => self.load(&value.to_string())?,
                _ => {
                    let names = names(&self.terrains);
                    let found = choice(&value.to_string(), &names);
                    names[found.map_err(|problem| Error::setting(setting.name, problem))?].into()
                }
            };
            named.push(Value::Name(name.into()));
        }
        Ok(distinct(named))
    }

    /// Reads a table from a file, whatever else has its name.
    pub fn open(&mut self, file: &str) -> Result<Arc<Table>> {
        let path = self.path(file).ok_or_else(|| self.no_table(file))?;
        let mut files = self.files.iter();
        if let Some(known) = files.rfind(|known| known.name == file && known.path == path) {
            return Ok(known.table.clone());
        }
        let table = Arc::new(Table::open(&path)?);
        self.files.push(TableFile {
            name: file.to_owned(),
            path,
            table: table.clone(),
        });
        Ok(table)
    }

    fn load(&mut self, name: &str) -> Result<String> {
        if let Some(at) = position(name, &names(&self.tables)) {
            return Ok(self.tables[at].0.clone());
        }
        if !self.path(name).is_some_and(|path| path.exists()) {
            return Err(self.no_table(name));
        }
        self.open(name).map(|_| name.to_owned())
    }

    fn path(&self, file: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| !file.is_empty())?;
        Some(input::named_in(folder, file))
    }

    fn no_table(&self, name: &str) -> Error {
        let (shown, hint) = (excerpt(name), hint(name, &names(&self.tables)));
        let problem = match self.path(name) {
            Some(path) => format!(
                "'{shown}' is not a table's name, and there is no file {}: check the path, or {hint}",
                excerpt(&path.display().to_string())
            ),
            None => format!("'{shown}' is not a table's name: {hint}"),
        };
        Error::setting("table", problem)
    }
}

/// Reads a setting's formulas, and refuses any that has a mistake.
fn formulas(setting: &Setting, text: &str) -> Result<Vec<Value>> {
    let values = setting.read(text)?;
    for value in &values {
        if let Value::Name(formula) = value {
            Formula::total(setting.name, formula)?;
        }
    }
    Ok(values)
}

fn names<T>(entries: &[(String, T)]) -> Vec<&str> {
    entries.iter().map(|entry| entry.0.as_str()).collect()
}

fn put<T>(entries: &mut Vec<(String, T)>, name: &str, item: T) -> String {
    let Some(at) = position(name, &names(entries)) else {
        entries.push((name.to_owned(), item));
        return name.to_owned();
    };
    entries[at].1 = item;
    entries[at].0.clone()
}
