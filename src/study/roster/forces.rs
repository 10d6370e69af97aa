//! Reads forces that name units: `Pikes`, `1..3 Pikes`, `2 Guards + 4 Line`, `all`.

use std::sync::Arc;

use super::{Roster, fields_in_turn};
use crate::dice::MOST_DICE;
use crate::error::{Error, Result};
use crate::mechanics::{Game, Rulebook};
use crate::settings::{Army, Contingent, Setting, Unit, Value, between_commas, numbers};
use crate::words::{excerpt, fold, hint, position, tidy};

impl Roster {
    /// The values of `attacker` or `defender`, which may mix names with plain dice.
    pub(crate) fn forces(
        &self,
        setting: &Setting,
        text: &str,
        game: &Game,
        rulebook: &Rulebook,
    ) -> Result<Vec<Value>> {
        let names: Vec<&str> = self.names().collect();
        let is_dice = |item: &str| {
            let has_words = item.contains(|c: char| c.is_alphabetic() && !"dD".contains(c));
            // A name may have no other letters, as a destroyer's `DD` has not.
            let ends_in_a_name = || names.iter().any(|name| fold(item).ends_with(&fold(name)));
            setting.read(item).is_ok() || !has_words && !ends_in_a_name()
        };
        if between_commas(text).all(is_dice) {
            return setting.read(text);
        }

        let units = self.units(game, rulebook)?;
        let mut values = Vec::new();
        for item in between_commas(text) {
            if is_dice(item) {
                values.extend(setting.read(item)?);
                continue;
            }
            let armies = armies(item, &units, game).map_err(|p| Error::setting(setting.name, p))?;
            values.extend(armies.into_iter().map(Value::from));
        }
        Ok(values)
    }
}

fn armies(text: &str, units: &[Arc<Unit>], game: &Game) -> Result<Vec<Army>, String> {
    let shown = excerpt(text.trim());
    let is_known = |text: &str| text.split('+').all(|text| term(&tidy(text), units).is_ok());
    let mended = with_plus_signs(text);
    if !is_known(text) && is_known(&mended) {
        return Err(format!(
            "'{shown}' needs a + between its kinds: write \"{mended}\""
        ));
    }

    let mut terms: Vec<Vec<Contingent>> = Vec::new();
    for text in text.split('+') {
        terms.push(term(&tidy(text), units)?);
    }
    if let [only] = &terms[..] {
        let army = |kind: &Contingent| Army::of(&kind.unit, kind.count);
        return Ok(only.iter().map(army).collect());
    }
    if terms.iter().any(|choices| choices.len() > 1) {
        return Err(format!(
            "'{shown}' has 'all' or a range in a mixed force: list each force, with commas between"
        ));
    }

    let mut kinds: Vec<Contingent> = Vec::new();
    for added in terms.into_iter().flatten() {
        match kinds.iter_mut().find(|kind| kind.unit == added.unit) {
            Some(kind) => kind.count += added.count,
            None => kinds.push(added),
        }
    }
    if kinds.len() > 1 && fields_in_turn(game) {
        return Err(format!(
            "'{shown}' mixes kinds of unit, which {} cannot: its units fight one at a time, each \
             followed by another of its kind",
            game.mechanic
        ));
    }
    let army = Army::new(kinds);
    check_count(army.units() as i64)?;
    Ok(vec![army])
}

/// `2 Guards 3 Line` and `2 Guards and 3 Line` as `2 Guards + 3 Line`.
fn with_plus_signs(text: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    for word in text.split_whitespace() {
        if word.parse::<u32>().is_ok() {
            words.pop_if(|last| ["and", "&", "+"].contains(last));
            words.extend((!words.is_empty()).then_some("+"));
        }
        words.push(word);
    }
    words.join(" ")
}

/// Each contingent that a name, with any count or range before it, can stand for.
fn term(text: &str, units: &[Arc<Unit>]) -> Result<Vec<Contingent>, String> {
    let names: Vec<&str> = units.iter().map(|unit| unit.name.as_str()).collect();
    let named = |name: &str| match position(name, &names) {
        Some(at) => Some(&units[at..=at]),
        None => (fold(name) == "all").then_some(units),
    };

    // A name may start with a number too, as `12 pounder` does.
    let (counts, name) = match text.split_once(' ').filter(|_| named(text).is_none()) {
        Some((counts, name)) if counts.starts_with(|c: char| c.is_ascii_digit()) => {
            (counts.trim_end_matches(['x', '×']), name)
        }
        _ => ("1", text),
    };
    let kinds = named(name).or_else(|| named(name.strip_prefix("x ").or(name.strip_prefix("× "))?));
    let (Some(counts), Some(kinds)) = (numbers::span(counts).transpose()?, kinds) else {
        let hint = hint(name, &names);
        return Err(format!(
            "'{}' is not dice, or units of the roster: {hint}",
            excerpt(text)
        ));
    };
    check_count(counts.first)?;
    check_count(counts.last)?;

    let mut choices = Vec::new();
    for unit in kinds {
        for count in counts.values() {
            let (unit, count) = (unit.clone(), count as usize);
            choices.push(Contingent { unit, count });
        }
    }
    Ok(choices)
}

fn check_count(count: i64) -> Result<(), String> {
    match (1..=MOST_DICE as i64).contains(&count) {
        true => Ok(()),
        false => Err(format!("a force can have 1 to {MOST_DICE} named units")),
    }
}
