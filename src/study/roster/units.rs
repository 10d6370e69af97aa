//! A roster's units, as one mechanic reads them.

use std::sync::Arc;

use super::columns::{self, DICE, MEANS_TWO_THINGS};
use super::notes::{Headed, left_out};
use super::{Roster, Row, fields_in_turn};
use crate::error::{Error, Result};
use crate::mechanics::{Game, Rulebook};
use crate::settings::numbers::whole;
use crate::settings::{Against, Profile, Setting, Unit, Value};
use crate::sheet::{Fault, is_a_date, unmarked};
use crate::words::{excerpt, list};

impl Roster {
    pub(crate) fn units(&self, game: &Game, rulebook: &Rulebook) -> Result<Vec<Arc<Unit>>> {
        let in_file = |fault: Fault| fault.in_file(&self.0.name);
        let header = &self.0.sheet.header;
        let columns = self.0.columns_in(Some(game)).map_err(in_file)?;
        let headed = self.0.headed(Some(game)).map_err(in_file)?;
        check_clash(&headed).map_err(|problem| in_file(header.fault(problem)))?;

        // It is only asked for terrains, which change nothing in it.
        let mut rulebook = rulebook.clone();
        let mut profile =
            |place| profile(&self.0.row(place, &columns), game, &mut rulebook).map_err(in_file);

        let mut units = Vec::new();
        for (place, listed) in self.0.units.iter().enumerate() {
            let mut unit = Unit {
                name: listed.name.clone(),
                profile: profile(listed.place)?,
                place,
                against: Vec::new(),
            };
            for exception in &listed.against {
                unit.against.push(Against {
                    enemies: exception.enemies.clone(),
                    role: exception.role,
                    changes: profile(exception.place)?,
                });
            }
            units.push(Arc::new(unit));
        }
        Ok(units)
    }

    /// The same, unless they read alike only because their stats were not read.
    pub(crate) fn units_to_rank(&self, game: &Game, rulebook: &Rulebook) -> Result<Vec<Arc<Unit>>> {
        let units = self.units(game, rulebook)?;
        let headed = self.0.headed(Some(game)).unwrap_or_default();
        let are_alike = units.len() > 1
            && (units.iter())
                .all(|unit| unit.profile == units[0].profile && unit.against.is_empty());
        let cause = if headed.iter().all(|own| own.stat.is_none()) {
            "no stat was read, so every unit would fight alike"
        } else if are_alike
            && headed
                .iter()
                .any(|own| !own.is_used() && own.holds_numbers())
        {
            "the units differ in no stat that was read"
        } else {
            return Ok(units);
        };

        let mut sentences = vec![format!("{cause}, and none can be ranked or priced")];
        sentences.extend(left_out(&headed, Some(game)));
        let stats = Vec::from_iter(columns::stats(game).into_iter().map(|(column, _)| column));
        sentences.push(format!(
            "Head each stat with its name in {}: {}",
            game.mechanic,
            list(&stats, "or")
        ));
        Err(Error::file(&self.0.name, None, sentences.join(". ")))
    }
}

/// Refuses `Toughness` beside `Wounds`, where the second is what we mean by the first.
fn check_clash(headed: &[Headed]) -> Result<(), String> {
    let is_taken = |own: &&Headed| own.column == Some(MEANS_TWO_THINGS) && own.is_used();
    let Some(taken) = headed.iter().find(is_taken) else {
        return Ok(());
    };
    let values = |own: &Headed| Vec::from_iter(own.cells.iter().map(|(at, c)| (*at, c.plain())));
    let is_a_rival = |own: &&Headed| {
        let is_like =
            own.column.is_none() && columns::is_another_word(&own.heading, MEANS_TWO_THINGS);
        is_like && own.holds_numbers() && values(own) != values(taken)
    };
    let Some(rival) = headed.iter().find(is_a_rival) else {
        return Ok(());
    };
    let (taken, rival) = (taken.quoted(), rival.quoted());
    Err(format!(
        "{taken} would be read as the damage that removes a unit, which is what {rival} usually \
         means. If it does here, change the heading {taken} to 'T', which is left out, and {rival} \
         to '{MEANS_TWO_THINGS}'. If not, remove the column {rival}"
    ))
}

fn profile(row: &Row, game: &Game, rulebook: &mut Rulebook) -> Result<Profile, Fault> {
    let mut profile = Profile::new();
    for (column, setting) in columns::stats(game) {
        let Some(text) = row.text(column)? else {
            continue;
        };
        let value = value(unmarked(&text), setting, rulebook).map_err(|p| row.fault(column, &p))?;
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
    // Some write +4 for 4+, but no one needs a score of +1.
    if setting.lower_is_better
        && text.starts_with(['+', '-'])
        && whole(text).is_some_and(|n| n <= 1)
    {
        return Err(format!(
            "'{shown}' looks like a modifier, and this is the score that a die must reach: write \
             one such as 4+"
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
