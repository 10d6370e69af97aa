//! A study's roster.

use std::path::Path;

use super::sections::{Entry, Sections};
use crate::error::{Error, Result};
use crate::input;
use crate::mechanics::Rulebook;
use crate::study::Roster;
use crate::study::roster::{Row, columns};
use crate::words::distinct;

pub fn read(
    sections: &Sections,
    study: &str,
    rulebook: &Rulebook,
    folder: Option<&Path>,
) -> Result<Option<Roster>> {
    let Some(section) = &sections.roster else {
        return (!sections.units.is_empty())
            .then(|| of_sections(sections, study, rulebook))
            .transpose();
    };
    let refuse = |problem| Err(section.blame(&Error::setting("units", problem)));
    if !sections.units.is_empty() {
        return refuse("a study has one roster: keep either this or its [unit.NAME] sections");
    }
    section.check_keys(&["csv", "file"])?;
    match (section.get("csv"), section.get("file")) {
        (Some(csv), None) => Roster::in_study(study, csv.text()?, csv.line).map(Some),
        (None, Some(file)) => open(file, folder).map(Some),
        _ => refuse("give either 'csv' or 'file'"),
    }
}

pub fn open(file: &Entry, folder: Option<&Path>) -> Result<Roster> {
    file.parse(|name| {
        let problem = "no file can be read here: put the units in the study itself";
        let folder = folder.ok_or_else(|| Error::setting("units", problem))?;
        Roster::open(input::named_in(folder, name))
    })
}

fn of_sections(sections: &Sections, study: &str, rulebook: &Rulebook) -> Result<Roster> {
    let stats = rulebook.games().flat_map(columns::stats);
    let known = columns::all().iter().copied();
    let known = distinct(known.chain(stats.map(|(column, _)| column)));
    let mut rows = Vec::new();
    for section in &sections.units {
        let mut row = Row::default();
        for entry in &section.entries {
            let Some(column) = known.iter().find(|column| **column == entry.key) else {
                return Err(entry.blame(&Error::unknown("key", &entry.key, &known[1..])));
            };
            if !row.raw(column).is_empty() {
                let problem = "the section's heading gives it: leave it out";
                return Err(section.blame_key(column, &Error::setting(column, problem)));
            }
            row.put(column, entry.line, entry.text()?);
        }
        rows.push(row);
    }
    Roster::of_rows(study, known, rows)
}
