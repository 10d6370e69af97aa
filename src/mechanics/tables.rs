//! The results tables of both kinds that a question can name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::crt::{CLASSIC, Printed};
use crate::error::{Error, Result};
use crate::input;
use crate::settings::Kind;
use crate::table::{BUILT_IN, FOR_CRT, Table};
use crate::words::{excerpt, fold, hint};

const FOR_CANCEL_SUM: &str = "this table gives an effect for each score, and is no combat results \
                              table: use the mechanic cancel-sum";

/// A results table, of whichever kind a file holds.
#[derive(Clone, Debug)]
pub enum AnyTable {
    Thresholds(Arc<Table>),
    Combat(Arc<Printed>),
}

impl AnyTable {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        match Table::from_bytes(name, bytes) {
            Err(error) if Printed::is_in(bytes) || error.to_string().ends_with(FOR_CRT) => {
                Ok(Self::Combat(Printed::from_bytes(name, bytes)?.into()))
            }
            table => Ok(Self::Thresholds(table?.into())),
        }
    }

    /// The same, but it must suit a setting of this kind.
    fn read_as(kind: Kind, name: &str, bytes: &[u8]) -> Result<Self> {
        let refuse = |problem| Err(Error::file(name, None, problem));
        match (kind, Table::from_bytes(name, bytes)) {
            (Kind::CombatTable, Ok(_)) => refuse(FOR_CANCEL_SUM),
            (Kind::CombatTable, _) => Ok(Self::Combat(Printed::from_bytes(name, bytes)?.into())),
            (_, Err(error)) if Printed::is_in(bytes) && !error.to_string().ends_with(FOR_CRT) => {
                refuse(FOR_CRT)
            }
            (_, table) => Ok(Self::Thresholds(table?.into())),
        }
    }

    /// That of the setting which can name it.
    fn kind(&self) -> Kind {
        match self {
            Self::Thresholds(_) => Kind::Table,
            Self::Combat(_) => Kind::CombatTable,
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

#[derive(Clone, Debug)]
struct TableFile {
    /// The text that named it.
    name: String,
    path: PathBuf,
    table: AnyTable,
}

#[derive(Clone, Debug)]
pub struct Tables {
    /// The built-in ones, and then a study's own.
    named: Vec<(String, AnyTable)>,
    files: Vec<TableFile>,
}

impl Default for Tables {
    fn default() -> Self {
        let built_in = |(name, table): &(&str, Table)| {
            ((*name).into(), AnyTable::Thresholds(table.clone().into()))
        };
        let mut named = Vec::from_iter(BUILT_IN.iter().map(built_in));
        named.push((CLASSIC.name.clone(), AnyTable::Combat(CLASSIC.clone())));
        Self {
            named,
            files: Vec::new(),
        }
    }
}

impl Tables {
    /// Adds a table, or replaces the one of that name and kind. Gives the name as it is kept.
    pub fn add(&mut self, name: &str, table: AnyTable) -> String {
        let is_it = |own: &&mut (String, AnyTable)| {
            own.1.kind() == table.kind() && fold(&own.0) == fold(name)
        };
        match self.named.iter_mut().find(is_it) {
            Some(own) => {
                own.1 = table;
                own.0.clone()
            }
            None => self.named.push_mut((name.to_owned(), table)).0.clone(),
        }
    }

    pub fn names(&self, kind: Kind) -> Vec<&str> {
        let of_the_kind = self.named.iter().filter(|own| own.1.kind() == kind);
        of_the_kind.map(|own| own.0.as_str()).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// One by the name that [`Self::add`] or [`Self::load`] gave it.
    pub fn get(&self, kind: Kind, name: &str) -> Option<&AnyTable> {
        let named = self.named.iter().map(|own| (&own.0, &own.1));
        let mut all = named.chain(self.files.iter().rev().map(|own| (&own.name, &own.table)));
        all.find(|own| own.0 == name && own.1.kind() == kind)
            .map(|own| own.1)
    }

    /// Finds the table that some text names, or reads it from `path`. Gives its name as it is kept.
    pub fn load(&mut self, kind: Kind, name: &str, path: Option<PathBuf>) -> Result<String> {
        let alike = || self.named.iter().filter(|own| fold(&own.0) == fold(name));
        if let Some((name, _)) = alike().find(|own| own.1.kind() == kind) {
            return Ok(name.clone());
        }
        let Some(path) = path.clone().filter(|path| path.exists()) else {
            let other = if kind == Kind::Table {
                FOR_CRT
            } else {
                FOR_CANCEL_SUM
            };
            return Err(match alike().next() {
                Some(_) => Error::setting("table", format!("'{}': {other}", excerpt(name))),
                None => self.missing(kind, name, path),
            });
        };
        let is_read =
            |own: &TableFile| own.name == name && own.path == path && own.table.kind() == kind;
        if !self.files.iter().any(is_read) {
            let table = AnyTable::read_as(kind, &path.display().to_string(), &input::read(&path)?)?;
            let name = name.to_owned();
            self.files.push(TableFile { name, path, table });
        }
        Ok(name.to_owned())
    }

    /// Reads a table of either kind from the `file` at `path`, and adds it under a name.
    pub fn open(&mut self, name: &str, file: &str, path: Option<PathBuf>) -> Result<()> {
        let path = path.ok_or_else(|| self.missing(Kind::Table, file, None))?;
        let table = AnyTable::read(&path.display().to_string(), &input::read(&path)?)?;
        self.add(name, table.clone());
        let name = file.to_owned();
        self.files.push(TableFile { name, path, table });
        Ok(())
    }

    pub fn missing(&self, kind: Kind, name: &str, path: Option<PathBuf>) -> Error {
        let (shown, hint) = (excerpt(name), hint(name, &self.names(kind)));
        let problem = match path {
            Some(path) => format!(
                "'{shown}' is not a table's name, and there is no file {}: check the path, or {hint}",
                excerpt(&path.display().to_string())
            ),
            None => format!("'{shown}' is not a table's name: {hint}"),
        };
        Error::setting("table", problem)
    }
}
