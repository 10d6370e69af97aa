//! A study's own terrains, tables and rules.

use std::path::Path;

use super::sections::{Section, Sections};
use crate::error::{Error, Result};
use crate::mechanics::{AnyTable, Mechanic, Rulebook, RulesFile, Terrain};
use crate::settings::numbers;
use crate::words::{excerpt, fold, tidy};

pub fn read(sections: &Sections, folder: Option<&Path>) -> Result<Rulebook> {
    let mut rulebook = Rulebook::default();
    rulebook.look_in(folder);
    check_names(&sections.terrains)?;
    check_names(&sections.tables)?;
    for (name, section) in &sections.terrains {
        section.check_keys(&["grit", "shift"])?;
        let mut known = rulebook.terrains().iter();
        let known = known.find(|(own, _)| fold(own) == fold(name));
        let Terrain { grit, shift } = known.map(|&(_, terrain)| terrain).unwrap_or_default();
        let number = |key: &str, before: i32| {
            let read = |text: &str| {
                let problem = format!("'{}' is not one whole number", excerpt(text));
                numbers::whole(&tidy(text)).ok_or_else(|| Error::setting(key, problem))
            };
            Ok::<_, Error>(section.parse(key, read)?.unwrap_or(before.into()))
        };
        let terrain = Terrain::checked(number("grit", grit)?, number("shift", shift)?);
        rulebook.add_terrain(name, terrain.map_err(|error| section.blame(&error))?);
    }
    for (name, section) in &sections.tables {
        section.check_keys(&["csv", "file"])?;
        add_table(name, section, &mut rulebook)?;
    }
    add_rules(sections, &mut rulebook)?;
    Ok(rulebook)
}

/// A `[tables.NAME]`, of whichever kind it turns out to be.
fn add_table(name: &str, section: &Section, rulebook: &mut Rulebook) -> Result<()> {
    match (section.get("csv"), section.get("file")) {
        (Some(csv), None) => match AnyTable::read(name, csv.text()?.as_bytes()) {
            // The text starts on the line after its key.
            Err(Error::File { line, problem, .. }) => {
                let problem = format!("table '{}': {problem}", excerpt(name));
                return Err(Error::file("", Some(csv.line + line.unwrap_or(0)), problem));
            }
            read => drop(rulebook.tables.add(name, read?)),
        },
        (None, Some(file)) => file.parse(|path| rulebook.open_table(name, path))?,
        _ => {
            let problem = "give either 'csv' or 'file'";
            return Err(section.blame(&Error::setting(&excerpt(name), problem)));
        }
    }
    Ok(())
}

/// Each `[rules.NAME]`, and each rules file that is named as a mechanic.
fn add_rules(sections: &Sections, rulebook: &mut Rulebook) -> Result<()> {
    check_names(&sections.rules)?;
    for (name, section) in &sections.rules {
        section.check_keys(&["text", "file"])?;
        let refuse = |problem| section.blame(&Error::setting(&excerpt(name), problem));
        if name.parse::<Mechanic>().is_ok() {
            return Err(refuse(
                "a built-in mechanic has this name: give your rules another",
            ));
        }
        match (section.get("text"), section.get("file")) {
            (Some(text), None) => match RulesFile::from_text(name, text.text()?) {
                // The text starts on the line after its key.
                Err(Error::File { line, problem, .. }) => {
                    let problem = format!("rules '{}': {problem}", excerpt(name));
                    return Err(Error::file(
                        "",
                        Some(text.line + line.unwrap_or(0)),
                        problem,
                    ));
                }
                read => rulebook.add_rules(read?),
            },
            (None, Some(file)) => file.parse(|path| rulebook.open_rules(name, path))?,
            _ => return Err(refuse("give either 'text' or 'file'")),
        }
    }
    let questions = sections.sweeps.iter().chain(&sections.scenarios);
    let questions = questions.chain(&sections.matchups).chain(&sections.cost);
    for section in questions.chain([&sections.defaults]) {
        section.parse("mechanic", |name| {
            match RulesFile::is_named_by(name) && rulebook.mechanic(name).is_err() {
                true => rulebook.open_rules(name, name),
                false => Ok(()),
            }
        })?;
    }
    Ok(())
}

fn check_names(named: &[(String, Section)]) -> Result<()> {
    const MOST: usize = 1000;
    let mut seen = std::collections::HashSet::new();
    for (at, (name, section)) in named.iter().enumerate() {
        let problem = if fold(name).is_empty() || name.contains(',') {
            "a name cannot be empty or hold a comma"
        } else if at >= MOST {
            "a study can have at most 1,000 terrains and as many tables and rules"
        } else if !seen.insert(fold(name)) {
            "it is defined twice: keep one"
        } else {
            continue;
        };
        return Err(section.blame(&Error::setting(&format!("'{}'", excerpt(name)), problem)));
    }
    Ok(())
}
