//! A study's TOML, as keys and texts that know their lines.

use std::collections::{HashMap, HashSet};

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

use crate::error::{Error, Result};
use crate::study::Lettering;
use crate::words::{excerpt, fold, joined, printable};

/// The newest format that this release reads.
pub const VERSION: &str = "1";
const QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '\'', '"'];
const TOP_KEYS: [&str; 6] = [
    "version",
    "title",
    "units",
    "attacker_name",
    "defender_name",
    "caption",
];
const SECTIONS: [&str; 14] = [
    "units", "defaults", "terrain", "tables", "rules", "unit", "sweep", "scenario", "goal",
    "audit", "tune", "matchups", "cost", "army",
];

/// The study's name is filled in by [`named`].
fn fault(line: usize, problem: impl Into<String>) -> Error {
    Error::file("", Some(line), problem)
}

pub fn named(error: Error, study: &str) -> Error {
    match error {
        Error::File {
            file,
            line,
            problem,
        } if file.is_empty() => Error::file(study, line, problem),
        error => error,
    }
}

/// A key, and its value or the items of its list.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub values: Vec<String>,
    pub line: usize,
}

impl Entry {
    pub(super) fn blame(&self, error: &Error) -> Error {
        fault(self.line, error.to_string())
    }

    pub(super) fn text(&self) -> Result<&str> {
        let problem = || format!("{}: it takes one value, not a list", self.key);
        match &self.values[..] {
            [only] => Ok(only),
            _ => Err(fault(self.line, problem())),
        }
    }

    pub(super) fn parse<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(self.text()?).map_err(|error| self.blame(&error))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub line: usize,
    pub entries: Vec<Entry>,
}

impl Section {
    fn with(mut self, key: &str, value: &str) -> Self {
        let (key, values, line) = (key.to_owned(), vec![value.to_owned()], self.line);
        self.entries.push(Entry { key, values, line });
        self
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn take(&mut self, key: &str) -> Option<Entry> {
        let at = self.entries.iter().position(|entry| entry.key == key)?;
        Some(self.entries.remove(at))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.parse(key, |text| Ok(text.to_owned()))
    }

    /// The one value of a key, if it is there.
    pub fn parse<T>(&self, key: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|entry| entry.parse(read)).transpose()
    }

    /// Words for charts, with this section's names and caption in place of any before.
    pub fn lettering(&self, before: Lettering) -> Result<Lettering> {
        let mut texts = HashMap::new();
        for (key, _) in &Lettering::KEYS[1..] {
            texts.insert(*key, self.text(key)?);
        }
        Ok(before.overridden(|key| texts.get(key).cloned()?))
    }

    pub fn blame(&self, error: &Error) -> Error {
        fault(self.line.max(1), error.to_string())
    }

    pub fn blame_key(&self, key: &str, error: &Error) -> Error {
        self.get(key)
            .map_or_else(|| self.blame(error), |entry| entry.blame(error))
    }

    pub fn check_keys(&self, known: &[&str]) -> Result<()> {
        for entry in &self.entries {
            if !known.contains(&entry.key.as_str()) {
                return Err(entry.blame(&Error::unknown("key", &entry.key, known)));
            }
        }
        Ok(())
    }
}

/// Whether a study can have this key or section at its top.
pub fn is_known(key: &str) -> bool {
    TOP_KEYS.contains(&key) || SECTIONS.contains(&key) || key == "workbench"
}

#[derive(Default)]
pub struct Sections {
    pub title: Option<String>,
    /// The names and the caption that stand above every section.
    pub top: Section,
    pub defaults: Section,
    pub terrains: Vec<(String, Section)>,
    pub tables: Vec<(String, Section)>,
    pub rules: Vec<(String, Section)>,
    pub sweeps: Vec<Section>,
    pub scenarios: Vec<Section>,
    pub goals: Vec<Section>,
    pub audit: Section,
    pub tune: Section,
    /// `file` or `csv`.
    pub roster: Option<Section>,
    /// A row of a roster each, with its `name` and any `against`.
    pub units: Vec<Section>,
    pub matchups: Option<Section>,
    pub cost: Option<Section>,
    pub army: Option<Section>,
}

type Node<'a> = Spanned<DeValue<'a>>;

/// Where each line but the first starts.
struct Lines(Vec<usize>);

impl Sections {
    pub fn read(text: &str) -> Result<Self> {
        let lines = Lines(text.match_indices('\n').map(|(at, _)| at + 1).collect());
        let top = DeTable::parse(text).map_err(|error| {
            let line = lines.at(error.span().map_or(0, |span| span.start));
            let written = text.lines().nth(line - 1).unwrap_or_default();
            let cause = error.message().trim_end();
            fault(line, format!("{cause}. {}", mend(written)))
        })?;

        let mut keys = Vec::from_iter(top.get_ref());
        // A newer study may hold anything, so its version is the fault to name.
        keys.sort_by_key(|(key, _)| normal(key.get_ref()) != "version");
        let (mut sections, mut seen) = (Self::default(), HashSet::new());
        for (written, node) in keys {
            let (key, line) = (&normal(written.get_ref()), lines.at(written.span().start));
            if !seen.insert(key.clone()) {
                let problem = format!("'{key}' is spelt in two ways: use one");
                return Err(fault(line, problem));
            }
            match key.as_str() {
                "version" => lines.entry(key, line, node)?.parse(check_version)?,
                "title" => sections.title = Some(lines.entry(key, line, node)?.text()?.to_owned()),
                "attacker_name" | "defender_name" | "caption" => {
                    sections.top.entries.push(lines.entry(key, line, node)?)
                }
                "defaults" => sections.defaults = lines.section(key, node)?,
                "audit" => sections.audit = lines.section(key, node)?,
                "tune" => sections.tune = lines.section(key, node)?,
                "matchups" => sections.matchups = Some(lines.section(key, node)?),
                "cost" => sections.cost = Some(lines.section(key, node)?),
                "army" => sections.army = Some(lines.section(key, node)?),
                "units" if node.get_ref().is_table() => {
                    sections.roster = Some(lines.section(key, node)?)
                }
                "units" => {
                    let entries = vec![lines.entry("file", line, node)?];
                    sections.roster = Some(Section { line, entries });
                }
                "unit" => sections.units = lines.units(node)?,
                "terrain" => sections.terrains = lines.named(key, node)?,
                "tables" => sections.tables = lines.named(key, node)?,
                "rules" => sections.rules = lines.named(key, node)?,
                "sweep" => sections.sweeps = lines.list(key, node)?,
                "scenario" => sections.scenarios = lines.list(key, node)?,
                "goal" => sections.goals = lines.list(key, node)?,
                // What the workbench was showing, which changes no result.
                "workbench" if node.get_ref().is_table() => {}
                _ if node.get_ref().is_table() || tables(node).is_some() => {
                    let unknown = Error::unknown("section", key, &SECTIONS);
                    return Err(fault(line, unknown.to_string()));
                }
                _ => {
                    let unknown = Error::unknown("key", key, &TOP_KEYS);
                    let problem = format!("{unknown}. Settings go under [defaults] or [[sweep]]");
                    return Err(fault(line, problem));
                }
            }
        }
        Ok(sections)
    }
}

impl Lines {
    fn at(&self, byte: usize) -> usize {
        self.0.partition_point(|&start| start <= byte) + 1
    }

    fn entry(&self, key: &str, line: usize, node: &Node) -> Result<Entry> {
        let items = match node.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(node),
        };
        let mut values = Vec::new();
        for item in items {
            values.push(match item.get_ref() {
                DeValue::String(text) => printable(text),
                DeValue::Integer(number) if number.radix() == 10 => number.as_str().to_owned(),
                DeValue::Float(number) => number.as_str().to_owned(),
                DeValue::Boolean(yes) => yes.to_string(),
                _ => {
                    let fix = "write a number, text in quotes, or a [list] of them";
                    return Err(fault(line, format!("{}: {fix}", excerpt(key))));
                }
            });
        }
        let key = key.to_owned();
        Ok(Entry { key, values, line })
    }

    fn section(&self, name: &str, node: &Node) -> Result<Section> {
        let (line, name) = (self.at(node.span().start), excerpt(name));
        let Some(keys) = node.get_ref().as_table() else {
            let problem = format!("write [{name}] on a line of its own, above its keys");
            return Err(fault(line, problem));
        };
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for (key, node) in keys {
            if name == "unit" && normal(key.get_ref()) == "against" {
                continue;
            }
            if name == "units" && node.get_ref().is_table() {
                let problem = format!("write [unit.{}], without the s", excerpt(key.get_ref()));
                return Err(fault(self.at(key.span().start), problem));
            }
            let entry = self.entry(&normal(key.get_ref()), self.at(key.span().start), node)?;
            if !seen.insert(entry.key.clone()) {
                let problem = format!("'{}' is given twice: keep one", excerpt(&entry.key));
                return Err(fault(entry.line, problem));
            }
            entries.push(entry);
        }
        Ok(Section { line, entries })
    }

    fn named(&self, kind: &str, node: &Node) -> Result<Vec<(String, Section)>> {
        let table = node.get_ref().as_table();
        let Some(table) = table.filter(|t| t.values().all(|v| v.get_ref().is_table())) else {
            let problem = format!("give it a name: write [{kind}.NAME]");
            return Err(fault(self.at(node.span().start), problem));
        };
        let mut sections = Vec::new();
        for (name, node) in table {
            sections.push((printable(name.get_ref()), self.section(kind, node)?));
        }
        Ok(sections)
    }

    /// Each `[unit.NAME]`, followed by its `[unit.NAME.against.ENEMY]`.
    fn units(&self, node: &Node) -> Result<Vec<Section>> {
        let mut rows = Vec::new();
        let table = node.get_ref().as_table();
        let nodes = table.into_iter().flat_map(|table| table.values());
        for ((name, own), node) in self.named("unit", node)?.into_iter().zip(nodes) {
            rows.push(own.with("name", &name));
            for (key, node) in node.get_ref().as_table().into_iter().flatten() {
                if normal(key.get_ref()) == "against" {
                    for (enemy, changes) in self.named("unit.NAME.against", node)? {
                        rows.push(changes.with("name", &name).with("against", &enemy));
                    }
                }
            }
        }
        Ok(rows)
    }

    fn list(&self, kind: &str, node: &Node) -> Result<Vec<Section>> {
        let Some(tables) = tables(node) else {
            let problem = format!("write [[{kind}]], with two pairs of brackets");
            return Err(fault(self.at(node.span().start), problem));
        };
        tables.iter().map(|node| self.section(kind, node)).collect()
    }
}

fn tables<'a, 'b>(node: &'a Node<'b>) -> Option<&'a [Node<'b>]> {
    let items: &[Node] = node.get_ref().as_array()?;
    let all_tables = items.iter().all(|item| item.get_ref().is_table());
    all_tables.then_some(items)
}

fn normal(key: &str) -> String {
    fold(key).trim_start_matches('-').replace('-', "_")
}

fn check_version(version: &str) -> Result<()> {
    if version.trim().trim_end_matches(".0") == VERSION {
        return Ok(());
    }
    let shown = excerpt(version);
    let problem =
        format!("this battleodds reads version {VERSION}, not {shown}: install a newer one");
    Err(Error::setting("version", problem))
}

/// How to put right a line that is not TOML.
fn mend(line: &str) -> String {
    let line = line.trim();
    let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(':')) else {
        return "Each line is a [heading], a 'key = value' or a # comment".to_owned();
    };
    if DeTable::parse(line).is_ok() {
        return "Check that no key or heading is repeated, and no quotation mark left open".into();
    }
    let unquoted = |text: &str| printable(text.trim().trim_matches(QUOTES));
    let quoted = |text: &str| Value::from(unquoted(text)).to_string();

    // A `#` between quotation marks starts no comment.
    let end = value.rfind(QUOTES).unwrap_or(0);
    let value = value[..value[end..].find('#').map_or(value.len(), |at| end + at)].trim();
    let value = match value.strip_prefix('[') {
        Some(items) => {
            let items = items.trim_end_matches([']', ',']).split(',');
            format!("[{}]", joined(items.map(quoted), ", "))
        }
        None => quoted(value),
    };
    let mended = format!("{} = {value}", normal(&unquoted(key)));
    match mended.len() {
        ..=400 => format!("Write {mended}, with plain quotation marks"),
        _ => "Put text between plain quotation marks".to_owned(),
    }
}
