//! A study's TOML, as keys and texts that know their lines.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::words::{excerpt, fold};

/// The newest format that this release reads.
pub const VERSION: &str = "1";
const TOP_KEYS: [&str; 10] = [
    "version", "title", "defaults", "terrain", "tables", "sweep", "scenario", "goal", "audit",
    "tune",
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
        match &self.values[..] {
            [only] => Ok(only),
            _ => Err(fault(
                self.line,
                format!("{}: it takes one value, not a list", self.key),
            )),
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
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key)
            .map(|entry| entry.text().map(str::to_owned))
            .transpose()
    }

    pub fn blame(&self, error: &Error) -> Error {
        fault(self.line.max(1), error.to_string())
    }

    pub fn blame_key(&self, key: &str, error: &Error) -> Error {
        self.get(key)
            .map_or_else(|| self.blame(error), |entry| entry.blame(error))
    }

    pub fn check_keys(&self, known: &[&str]) -> Result<()> {
        match self
            .entries
            .iter()
            .find(|entry| !known.contains(&entry.key.as_str()))
        {
            Some(entry) => Err(entry.blame(&Error::unknown("key", &entry.key, known))),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
pub struct Sections {
    pub title: Option<String>,
    pub defaults: Section,
    pub terrains: Vec<(String, Section)>,
    pub tables: Vec<(String, Section)>,
    pub sweeps: Vec<Section>,
    pub scenarios: Vec<Section>,
    pub goals: Vec<Section>,
    pub audit: Section,
    pub tune: Section,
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
            fault(
                line,
                format!("{}. {}", error.message().trim_end(), mend(written)),
            )
        })?;
        let mut sections = Self::default();
        let mut keys: Vec<_> = top
            .get_ref()
            .iter()
            .map(|(key, node)| (normal(key.get_ref()), key, node))
            .collect();
        // A newer study may hold anything, so its version is the fault to name.
        keys.sort_by_key(|(key, ..)| key != "version");
        for (at, (key, written, node)) in keys.iter().enumerate() {
            let line = lines.at(written.span().start);
            if keys[..at].iter().any(|earlier| earlier.0 == *key) {
                return Err(fault(
                    line,
                    format!("`{key}` is spelt in two ways: use one"),
                ));
            }
            match key.as_str() {
                "version" => lines.entry(key, line, node)?.parse(check_version)?,
                "title" => sections.title = Some(lines.entry(key, line, node)?.text()?.to_owned()),
                "defaults" => sections.defaults = lines.section(key, node)?,
                "audit" => sections.audit = lines.section(key, node)?,
                "tune" => sections.tune = lines.section(key, node)?,
                "terrain" => sections.terrains = lines.named(key, node)?,
                "tables" => sections.tables = lines.named(key, node)?,
                "sweep" => sections.sweeps = lines.list(key, node)?,
                "scenario" => sections.scenarios = lines.list(key, node)?,
                "goal" => sections.goals = lines.list(key, node)?,
                _ if node.get_ref().is_table()
                    || node.get_ref().is_array() && tables(node).is_some() =>
                {
                    return Err(fault(
                        line,
                        Error::unknown("section", key, &TOP_KEYS[2..]).to_string(),
                    ));
                }
                _ => {
                    let unknown = Error::unknown("key", key, &TOP_KEYS[..2]);
                    return Err(fault(
                        line,
                        format!("{unknown}. Settings go under [defaults] or [[sweep]]"),
                    ));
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
        let items = node
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(node), |items| items);
        let values = items.iter().map(|item| match item.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) if number.radix() == 10 => Ok(number.as_str().to_owned()),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(yes) => Ok(yes.to_string()),
            _ => Err(fault(
                line,
                format!(
                    "{}: write a number, text in quotes, or a [list] of them",
                    excerpt(key)
                ),
            )),
        });
        Ok(Entry {
            key: key.to_owned(),
            values: values.collect::<Result<_>>()?,
            line,
        })
    }

    fn section(&self, name: &str, node: &Node) -> Result<Section> {
        let line = self.at(node.span().start);
        let heading = || {
            fault(
                line,
                format!(
                    "write [{}] on a line of its own, above its keys",
                    excerpt(name)
                ),
            )
        };
        let mut section = Section {
            line,
            entries: Vec::new(),
        };
        let mut seen = std::collections::HashSet::new();
        for (key, node) in node.get_ref().as_table().ok_or_else(heading)? {
            let entry = self.entry(&normal(key.get_ref()), self.at(key.span().start), node)?;
            if !seen.insert(entry.key.clone()) {
                return Err(fault(
                    entry.line,
                    format!("`{}` is given twice: keep one", excerpt(&entry.key)),
                ));
            }
            section.entries.push(entry);
        }
        Ok(section)
    }

    fn named(&self, kind: &str, node: &Node) -> Result<Vec<(String, Section)>> {
        let heading = || {
            fault(
                self.at(node.span().start),
                format!("give it a name: write [{kind}.NAME]"),
            )
        };
        let table = node
            .get_ref()
            .as_table()
            .filter(|t| t.values().all(|v| v.get_ref().is_table()));
        let sections = table.ok_or_else(heading)?.iter();
        sections
            .map(|(name, node)| Ok((name.get_ref().to_string(), self.section(kind, node)?)))
            .collect()
    }

    fn list(&self, kind: &str, node: &Node) -> Result<Vec<Section>> {
        let heading = || {
            fault(
                self.at(node.span().start),
                format!("write [[{kind}]], with two pairs of brackets"),
            )
        };
        tables(node)
            .ok_or_else(heading)?
            .iter()
            .map(|node| self.section(kind, node))
            .collect()
    }
}

fn tables<'a, 'b>(node: &'a Node<'b>) -> Option<&'a [Node<'b>]> {
    let items: &[Node] = node.get_ref().as_array()?;
    items
        .iter()
        .all(|item| item.get_ref().is_table())
        .then_some(items)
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
    let plain = line.replace(['“', '”', '„', '‘', '’', '\'', '"'], "");
    let Some((key, value)) = plain.split_once('=').or_else(|| plain.split_once(':')) else {
        return "Each line is a [heading], a `key = value` or a # comment".to_owned();
    };
    let (key, value) = (
        excerpt(&normal(key)),
        value.split('#').next().unwrap_or(value).trim(),
    );
    let value = excerpt(value.trim_start_matches('[').trim_end_matches(']'));
    let quote = if value.contains('\\') { '\'' } else { '"' };
    let mended = format!("{key} = {quote}{value}{quote}");
    match DeTable::parse(line) {
        Ok(_) => {
            "Check that no key or heading is repeated, and no quotation mark left open".to_owned()
        }
        Err(_) => format!("Write {mended}, with plain quotation marks"),
    }
}
