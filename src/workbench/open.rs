//! Takes in users' files. A study is made to stand alone, with the files that it names inside it.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::reply::{Fault, Faults, damaged, sentence};
use super::tree::{self, Texts, Tree};
use crate::balance::{Goals, Limits};
use crate::error::{Error, Result};
use crate::input;
use crate::mechanics::{AnyTable, RulesFile};
use crate::sheet;
use crate::study::{Roster, Study};
use crate::table::{BUILT_IN, Column, Table};
use crate::words::{distinct, excerpt, position};

#[derive(Serialize)]
pub struct Opened {
    pub study: Tree,
    /// The file's own text.
    source: String,
    notes: Vec<String>,
    /// The study as it was read from the disk, if it was.
    #[serde(skip)]
    pub read: Option<Study>,
}

/// The bytes of a file that a study names, if there is such a file.
type Files<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

impl Opened {
    pub fn from_disk(path: &Path) -> Result<Self> {
        let study = Study::open(path)?;
        Goals::of(&study)?;
        Limits::of(&study)?;
        let folder = path.parent().unwrap_or(path);
        let files = |name: &str| {
            let paths = [name.to_owned(), name.replace('\\', "/")];
            paths
                .iter()
                .find_map(|path| input::read(&folder.join(path)).ok())
        };
        let opened = Self::new(&study.name, &input::read(path)?, &files)?;
        Ok(Self {
            read: Some(study),
            ..opened
        })
    }

    /// The body gives each chosen file under its name, with a letter for each of its bytes.
    pub fn from_page(body: &[u8]) -> Result<Self, Faults> {
        let chosen: Texts = serde_json::from_slice(body).map_err(damaged)?;
        let bytes = |letters: &str| Vec::from_iter(letters.chars().map(|letter| letter as u8));
        let is_study = |name: &str| chosen.len() == 1 || name.to_lowercase().ends_with(".toml");
        let studies: Vec<_> = chosen.iter().filter(|(name, _)| is_study(name)).collect();
        let [(name, study)] = studies[..] else {
            return Err(Fault::said(
                "Choose one study, whose name ends in .toml, and the files that it names.",
            )
            .into());
        };
        let files = |path: &str| {
            let name = path.rsplit(['/', '\\']).next()?;
            chosen.get(name).map(|letters| bytes(letters))
        };
        Ok(Self::new(name, &bytes(study), &files)?)
    }

    fn new(name: &str, bytes: &[u8], files: Files) -> Result<Self> {
        input::check_size(name, bytes)?;
        let input::Decoded { text, note } = input::decode(bytes);
        // A web page's spaces are not TOML's.
        let source = text.replace('\u{a0}', " ");
        let Some(study) = tree::read(&source).filter(is_shaped_as_a_study) else {
            let problem = "it is not a study. A table or a list of units is opened on its own tab";
            let error = Study::read(name, &source, None)
                .err()
                .filter(|_| name.ends_with(".toml"));
            return Err(error.unwrap_or_else(|| Error::file(name, None, problem)));
        };
        let mut opened = Self {
            study,
            source,
            notes: note.iter().map(|note| sentence(note)).collect(),
            read: None,
        };
        opened.take_in_tables(name, files)?;
        opened.take_in_rules(name, files)?;
        opened.take_in_units(name, files)?;
        Ok(opened)
    }

    /// The page saves a sheet with a mistake in it, and must have it back to be put right.
    fn is_half_edited(&self, section: &Json, is_sound: impl Fn(&str) -> bool) -> bool {
        let csv = section["csv"].as_str();
        self.study.contains_key("workbench") && csv.is_some_and(|csv| !is_sound(csv))
    }

    /// Afterwards every table is CSV inside the study, as the page's editor reads it.
    fn take_in_tables(&mut self, study: &str, files: Files) -> Result<()> {
        let mut tables = std::mem::take(tree::named_mut(&mut self.study, "tables"));
        for part in tree::parts_mut(&mut self.study) {
            let values = match part.get_mut("table") {
                Some(Json::Array(items)) => &mut items[..],
                value => value.map(std::slice::from_mut).unwrap_or_default(),
            };
            for value in values {
                let text = value.as_str().unwrap_or_default();
                let mut names = Vec::new();
                // A file's own name may hold commas.
                for file in text
                    .split(|letter| letter == ',' && files(text).is_none())
                    .map(str::trim)
                {
                    let known: Vec<&str> = BUILT_IN
                        .iter()
                        .map(|own| own.0)
                        .chain(tables.keys().map(String::as_str))
                        .collect();
                    if position(file, &known).is_none()
                        && (file.contains('.') || files(file).is_some())
                    {
                        tables.insert(table_name(file), json!({ "file": file }));
                    }
                    names.push(table_name(file));
                }
                *value = names.join(",").into();
            }
        }
        for (name, section) in &mut tables {
            if self.is_half_edited(section, |csv| AnyTable::read(name, csv.as_bytes()).is_ok()) {
                continue;
            }
            let table = match (section["file"].as_str(), section["csv"].as_str()) {
                (Some(file), _) => AnyTable::read(file, &named_file(study, file, files)?)?,
                (_, csv) => AnyTable::read(
                    &format!("{study}, table {}", excerpt(name)),
                    csv.unwrap_or_default().as_bytes(),
                )?,
            };
            self.notes
                .extend(table.notes().iter().map(|note| sentence(note)));
            *section = json!({ "csv": table.to_csv() });
        }
        self.study.remove("tables");
        if !tables.is_empty() {
            self.study.insert("tables".into(), tables.into());
        }
        Ok(())
    }

    /// Likewise each rules file, whether it has a section or is just named as a mechanic.
    fn take_in_rules(&mut self, study: &str, files: Files) -> Result<()> {
        let mut rules = std::mem::take(tree::named_mut(&mut self.study, "rules"));
        for part in tree::parts_mut(&mut self.study) {
            let mechanic = part.get("mechanic").and_then(Json::as_str);
            if let Some(file) = mechanic.filter(|name| RulesFile::is_named_by(name)) {
                rules.entry(file).or_insert(json!({ "file": file }));
            }
        }
        for section in rules.values_mut() {
            if let Some(file) = section["file"].as_str() {
                let bytes = named_file(study, file, files)?;
                input::check_size(file, &bytes)?;
                let text = input::decode(&bytes).text.replace("\r\n", "\n");
                *section = json!({ "text": text });
            }
        }
        self.study.remove("rules");
        if !rules.is_empty() {
            self.study.insert("rules".into(), rules.into());
        }
        Ok(())
    }

    /// Likewise the roster, in whichever way the study gives it.
    fn take_in_units(&mut self, study: &str, files: Files) -> Result<()> {
        let units = self.study.get("units").unwrap_or(&Json::Null);
        if self.is_half_edited(units, |csv| Roster::in_study(study, csv, 0).is_ok()) {
            return Ok(());
        }
        let mut given: Vec<Json> = self.study.remove("units").into_iter().collect();
        given.extend(tree::parts_mut(&mut self.study).filter_map(|part| part.remove("units")));
        given.dedup();
        let roster = match (&given[..], self.study.remove("unit")) {
            ([], None) => return Ok(()),
            ([], Some(_)) => {
                self.notes
                    .push("Your units are now one list, which is how they will be saved.".into());
                // The tree has lost their order, and the first unit is the one that anchors costs.
                let sections = tree::only(&self.source, "unit");
                Study::read(study, &sections, None)?.roster
            }
            ([units], None) => Some(match units.as_str().or(units["file"].as_str()) {
                Some(file) => Roster::from_bytes(file, &named_file(study, file, files)?)?,
                None => Roster::in_study(study, units["csv"].as_str().unwrap_or_default(), 0)?,
            }),
            _ => {
                let problem = "it has several rosters, and the workbench edits one: keep one, or run it from the command line";
                return Err(Error::file(study, None, problem));
            }
        };
        if let Some(roster) = roster {
            let (csv, notes) = as_a_grid(&roster);
            self.study.insert("units".into(), json!({ "csv": csv }));
            self.notes.extend(notes);
        }
        Ok(())
    }
}

/// A roster as the page edits it, and what its author should know.
pub fn as_a_grid(roster: &Roster) -> (String, Vec<String>) {
    let csv = sheet::to_csv(roster.cells().into_iter());
    let mut notes: Vec<String> = roster.notes().iter().map(|note| sentence(note)).collect();
    if csv.lines().count() < roster.to_csv().lines().count() {
        notes.push(
            "The lines above and below your units are not in the workbench's copy of them.".into(),
        );
    }
    (csv, notes)
}

fn named_file(study: &str, file: &str, files: Files) -> Result<Vec<u8>> {
    let problem = format!(
        "it reads the file {}: choose that file too, together with the study",
        excerpt(file)
    );
    files(file).ok_or_else(|| Error::file(study, None, problem))
}

/// Whether the page could draw it. What its keys say is judged later, beside their fields.
fn is_shaped_as_a_study(tree: &Tree) -> bool {
    let is_section = |node: &Json| {
        node.as_object()
            .is_some_and(|keys| !keys.values().any(Json::is_object))
    };
    let fits = |(key, node): (&String, &Json)| match key.as_str() {
        "defaults" | "audit" | "tune" | "matchups" | "cost" | "army" => is_section(node),
        "sweep" | "scenario" | "goal" => node
            .as_array()
            .is_some_and(|items| items.iter().all(is_section)),
        "terrain" | "tables" | "rules" => node
            .as_object()
            .is_some_and(|named| named.values().all(is_section)),
        "workbench" => node.is_object(),
        key => Study::has_room_for(key),
    };
    // Many a file that is no study has a title or a version.
    let has_substance = |(key, node): (&String, &Json)| key == "units" || !node.is_string();
    tree.iter().any(has_substance) && tree.iter().all(fits)
}

/// The name under which a study's table file is offered. Commas would make it a list.
pub fn table_name(file: &str) -> String {
    file.replace(',', " ")
}

/// A study's own table, or a built-in one, if it can be read.
pub fn table_in(study: &Tree, name: &str) -> Option<Table> {
    let own = study.get("tables");
    if let Some(csv) = own.and_then(|tables| tables[name]["csv"].as_str()) {
        return Table::from_bytes(name, csv.as_bytes()).ok();
    }
    let mut built_in = BUILT_IN.iter();
    let found = built_in.find(|own| position(name, &[own.0]).is_some());
    found.map(|own| own.1.clone())
}

/// A table's conditions, and those of its top rows, which are the likeliest to end a fight.
pub fn conditions(table: &Table) -> Json {
    let mut top = Vec::new();
    for ladder in Column::ALL.map(|column| table.ladder(column)) {
        let highest = ladder.conditions().filter(|&(_, row)| row == ladder.top());
        top.extend(highest.map(|(name, _)| name));
    }
    json!({ "all": table.conditions(), "top": distinct(top) })
}

pub fn table(bytes: &[u8]) -> Result<Json, Fault> {
    let table = AnyTable::read("The table", bytes);
    let table = table.map_err(|error| Fault {
        field: "pasted".into(),
        ..error.into()
    })?;
    let (mut read, mut notes) = (json!({ "csv": table.to_csv() }), table.notes());
    if let AnyTable::Thresholds(table) = &table {
        read["conditions"] = conditions(table);
        notes.extend(table.dice_in_a_heading().map(|dice| {
            format!(
                "the table is headed {dice}. If a side just rolls that, type {dice} as each side's \
                 dice, and set cancelling to none and Grit to 0"
            )
        }));
    }
    read["notes"] = notes.iter().map(|note| sentence(note)).collect();
    Ok(read)
}

pub fn units(bytes: &[u8]) -> Result<Json> {
    let (csv, notes) = as_a_grid(&Roster::from_bytes("The roster", bytes)?);
    Ok(json!({ "csv": csv, "notes": notes }))
}
