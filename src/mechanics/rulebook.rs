//! The terrains, results tables and rules files that a question can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cancel_sum::settings::MOST_GRIT;
use super::crt::{CLASSIC, Legend, Printed};
use super::{AnyMechanic, Game, Mechanic, RulesFile};
use crate::dice::MOST_MODIFIER;
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::input;
use crate::settings::{Kind, Setting, Value, choice};
use crate::table::{BUILT_IN, FOR_CRT, Table};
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

/// A results table, of whichever kind a file holds.
pub enum AnyTable {
    Thresholds(Table),
    Combat(Printed),
}

impl AnyTable {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        match Table::from_bytes(name, bytes) {
            Err(error) if Printed::is_in(bytes) || error.to_string().ends_with(FOR_CRT) => {
                Printed::from_bytes(name, bytes).map(Self::Combat)
            }
            table => table.map(Self::Thresholds),
        }
    }

    /// As a study keeps it.
    pub fn to_csv(&self) -> String {
        match self {
            Self::Thresholds(table) => table.to_csv(),
            Self::Combat(table) => table.to_plain_csv(),
        }
    }

    /// What was left out or guessed in reading it.
    pub fn notes(&self) -> Vec<String> {
        match self {
            Self::Thresholds(table) => table.notes(),
            Self::Combat(table) => table.named(table.notes.clone()),
        }
    }
}

/// A combat results table. It has a path if it was read from a file of its own.
#[derive(Clone, Debug)]
struct CombatTable {
    name: String,
    path: Option<PathBuf>,
    table: Arc<Printed>,
}

#[derive(Clone, Debug)]
pub struct Rulebook {
    terrains: Vec<(String, Terrain)>,
    tables: Vec<(String, Arc<Table>)>,
    files: Vec<TableFile>,
    combat_tables: Vec<CombatTable>,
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
            combat_tables: vec![CombatTable {
                name: CLASSIC.name.clone(),
                path: None,
                table: CLASSIC.clone(),
            }],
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

    pub fn add_any_table(&mut self, name: &str, table: AnyTable) {
        match table {
            AnyTable::Thresholds(table) => drop(self.add_table(name, table)),
            AnyTable::Combat(table) => self.add_combat_table(name, table, None),
        }
    }

    /// Adds the table that a file holds, of either kind, under a name.
    pub fn open_as(&mut self, name: &str, file: &str) -> Result<()> {
        let path = self
            .path(file)
            .ok_or_else(|| self.no_table(file, &names(&self.tables)))?;
        match AnyTable::read(&path.display().to_string(), &input::read(&path)?)? {
            AnyTable::Combat(table) => self.add_combat_table(name, table, Some(path)),
            AnyTable::Thresholds(table) => {
                self.add_table(name, table.clone());
                let (name, table) = (file.to_owned(), Arc::new(table));
                self.files.push(TableFile { name, path, table });
            }
        }
        Ok(())
    }

    /// It stands in front of any other of that name.
    fn add_combat_table(&mut self, name: &str, table: Printed, path: Option<PathBuf>) {
        let (name, table) = (name.to_owned(), Arc::new(table));
        self.combat_tables
            .insert(0, CombatTable { name, path, table });
    }

    /// One by the name that [`Self::read`] gave it.
    pub fn combat_table(&self, name: &str) -> Result<&Arc<Printed>> {
        let found = self.combat_tables.iter().find(|own| own.name == name);
        found
            .map(|own| &own.table)
            .ok_or_else(|| self.no_table(name, &self.combat_names()))
    }

    fn combat_names(&self) -> Vec<&str> {
        self.combat_tables
            .iter()
            .map(|own| own.name.as_str())
            .collect()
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
        let tables = tables.chain(
            self.combat_tables
                .iter()
                .filter_map(|own| own.path.as_deref()),
        );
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
            .ok_or_else(|| self.no_table(name, &names(&self.tables)))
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
            let name = match setting.kind {
                Kind::Table => self.load(&value.to_string())?,
                Kind::CombatTable => self.load_combat_table(&value.to_string())?,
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
    fn open(&mut self, file: &str) -> Result<Arc<Table>> {
        let path = self
            .path(file)
            .ok_or_else(|| self.no_table(file, &names(&self.tables)))?;
        let mut files = self.files.iter();
        if let Some(known) = files.rfind(|known| known.name == file && known.path == path) {
            return Ok(known.table.clone());
        }
        let is_a_crt = || input::read(&path).is_ok_and(|bytes| Printed::is_in(&bytes));
        let table = match Table::open(&path) {
            Err(Error::File { file, line, .. }) if is_a_crt() => {
                return Err(Error::file(&file, line, FOR_CRT));
            }
            table => Arc::new(table?),
        };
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
        if position(name, &self.combat_names()).is_some() {
            return Err(Error::setting(
                "table",
                format!("'{}': {FOR_CRT}", excerpt(name)),
            ));
        }
        if !self.path(name).is_some_and(|path| path.exists()) {
            return Err(self.no_table(name, &names(&self.tables)));
        }
        self.open(name).map(|_| name.to_owned())
    }

    fn load_combat_table(&mut self, name: &str) -> Result<String> {
        let known = self.combat_names();
        let is_named = |&at: &usize| known[at] == name || self.combat_tables[at].path.is_none();
        if let Some(at) = position(name, &known).filter(is_named) {
            return Ok(known[at].to_owned());
        }
        let Some(path) = self.path(name).filter(|path| path.exists()) else {
            return match position(name, &known) {
                Some(at) => Ok(known[at].to_owned()),
                None => Err(self.no_table(name, &known)),
            };
        };
        let table = match Printed::open(&path) {
            Err(_) if Table::open(&path).is_ok() => {
                let problem = "this table gives an effect for each score, as the mechanic cancel-sum reads them: use that in place of crt";
                return Err(Error::file(&path.display().to_string(), None, problem));
            }
            table => table?,
        };
        self.add_combat_table(name, table, Some(path));
        Ok(name.to_owned())
    }

    fn path(&self, file: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| !file.is_empty())?;
        Some(input::named_in(folder, file))
    }

    fn no_table(&self, name: &str, known: &[&str]) -> Error {
        let (shown, hint) = (excerpt(name), hint(name, known));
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
