//! A roster's units, as one mechanic reads them.

use std::sync::Arc;

use super::columns::{self, DICE, RESERVES};
use super::{Roster, Row, fields_in_turn};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::{Game, Rulebook};
use crate::settings::{Against, Profile, Setting, Unit, Value};
use crate::sheet::{Fault, is_a_date};
use crate::words::excerpt;

impl Roster {
    pub(crate) fn units(&self, game: &Game, rulebook: &Rulebook) -> Result<Vec<Arc<Unit>>> {
        // It is only asked for terrains, which change nothing in it.
        let mut rulebook = rulebook.clone();
        let mut profile =
            |row| profile(row, game, &mut rulebook).map_err(|f| f.in_file(&self.0.name));

        let mut units = Vec::new();
        for (place, listed) in self.0.units.iter().enumerate() {
            let mut unit = Unit {
                name: listed.name.clone(),
                profile: profile(&listed.row)?,
                place,
                against: Vec::new(),
            };
            for exception in &listed.against {
                let (enemies, changes) = (exception.enemies.clone(), profile(&exception.row)?);
                unit.against.push(Against { enemies, changes });
            }
            units.push(Arc::new(unit));
        }
        Ok(units)
    }
}

fn profile(row: &Row, game: &Game, rulebook: &mut Rulebook) -> Result<Profile, Fault> {
    let mut profile = Profile::new();
    let declared = game.declared.iter();
    for setting in declared.filter(|own| own.side() == Some(Side::Attacker)) {
        let Some(column) = columns::of(setting).filter(|&column| column != RESERVES) else {
            continue;
        };
        let Some(text) = row.text(column)? else {
            continue;
        };
        let value = value(&text, setting, rulebook).map_err(|p| row.fault(column, &p))?;
        let is_one_die = matches!(&value, Value::Force(force) if force.units() == 1);
        if column == DICE && !is_one_die && !fields_in_turn(game) {
            let problem = format!(
                "in {} a unit rolls one die, and '{}' is not one: write d6, d8 or the like. For \
                 several units, give a count in the force, as in \"3 Line\"",
                game.mechanic.title(),
                excerpt(&text)
            );
            return Err(row.fault(column, &problem));
        }
        profile.insert(column, value);
    }
    Ok(profile)
}

fn value(text: &str, setting: &Setting, rulebook: &mut Rulebook) -> Result<Value, String> {
    let shown = excerpt(text);
    if is_a_date(text) {
        return Err(format!(
            "'{shown}' looks like a date: use {}",
            setting.allowed()
        ));
    }
    // Where decimals follow a comma, a spreadsheet saves 4 as `4,0`.
    let text = match text.split_once([',', '.']) {
        Some((whole, "0" | "00")) => whole,
        _ => text,
    };
    match rulebook.read(setting, text) {
        Ok(mut values) if values.len() == 1 => Ok(values.remove(0)),
        Ok(_) => Err(format!(
            "'{shown}' is several values, or a fraction: give one whole value"
        )),
        Err(Error::Setting { problem, .. }) => Err(problem),
        Err(error) => Err(error.to_string()),
    }
}
