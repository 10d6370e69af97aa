//! Reads forces that name units: `Pikes`, `1..3 Pikes`, `2 Guards + 4 Line`, `all`.

use std::sync::Arc;

use super::{Roster, fields_in_turn, listing};
use crate::dice::MOST_DICE;
use crate::error::{Error, Result};
use crate::mechanics::{Game, Rulebook};
use crate::settings::{Army, Contingent, Setting, Unit, Value, between_commas, numbers};
use crate::words::{excerpt, fold, hint, position, tidy};

/// The most that the ranges in one mixed army can stand for.
const MOST_ARMIES: usize = 5000;

impl Roster {
    /// The place of the unit that has a name, or else those of the units of that type.
    pub(crate) fn named(&self, name: &str) -> Result<Vec<usize>, String> {
        let units = &self.0.units;
        if let Some(place) = position(name, &Vec::from_iter(self.names())) {
            return Ok(vec![place]);
        }
        let is_of_it = |&place: &usize| units[place].kind.as_deref().map(fold) == Some(fold(name));
        let places = Vec::from_iter((0..units.len()).filter(is_of_it));
        if places.is_empty() {
            return Err(listing::unknown(name, units));
        }
        Ok(places)
    }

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
    let has_choices = terms.len() > 1 && terms.iter().any(|choices| choices.len() > 1);
    if has_choices && !game.is_battle() {
        return Err(format!(
            "'{shown}' has 'all' or a range in a mixed force: list each force, with commas \
             between, or make it a battle (the 'battle' command)"
        ));
    }
    let combinations = terms.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if has_choices && combinations > MOST_ARMIES {
        return Err(format!(
            "'{shown}' stands for over {MOST_ARMIES} armies: use shorter ranges, or let the \
             'army' command find the best"
        ));
    }

    let mut armies = Vec::new();
    for mut combination in 0..combinations {
        let mut chosen = Vec::new();
        for choices in terms.iter().rev() {
            chosen.insert(0, &choices[combination % choices.len()]);
            combination /= choices.len();
        }
        let army = together(&chosen);
        // Ranges that all start at 0 mean every army but the empty one.
        if army.units() > 0 || !has_choices {
            check_army(&army, game).map_err(|problem| format!("'{shown}'{problem}"))?;
            armies.push(army);
        }
    }
    Ok(armies)
}

/// An army has each kind once, and none that it has no units of.
fn together(contingents: &[&Contingent]) -> Army {
    let mut kinds: Vec<Contingent> = Vec::new();
    for &added in contingents.iter().filter(|added| added.count > 0) {
        match kinds.iter_mut().find(|kind| kind.unit == added.unit) {
            Some(kind) => kind.count += added.count,
            None => kinds.push(added.clone()),
        }
    }
    Army::new(kinds)
}

/// The problem follows the army as it was written.
fn check_army(army: &Army, game: &Game) -> Result<(), String> {
    const FIX: &str =
        "use the 'battle' command ('--battle' with other commands; 'battle = true' in a study)";
    check_count(army.units() as i64, 1).map_err(|problem| format!(": {problem}"))?;
    let mechanic = game.mechanic;
    if game.is_battle() || !fields_in_turn(game) {
        Ok(())
    } else if army.units() > 1 && game.needs_a_battle() {
        Err(format!(
            " is several units, which in {mechanic} fight only as a battle: {FIX}"
        ))
    } else if army.kinds.len() > 1 {
        Err(format!(
            " mixes kinds of unit, which in {mechanic} only a battle can: {FIX}"
        ))
    } else {
        Ok(())
    }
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
    check_count(counts.first, 0)?;
    check_count(counts.last, 0)?;

    let mut choices = Vec::new();
    for unit in kinds {
        for count in counts.values() {
            let (unit, count) = (unit.clone(), count as usize);
            choices.push(Contingent { unit, count });
        }
    }
    Ok(choices)
}

fn check_count(count: i64, least: i64) -> Result<(), String> {
    match (least..=MOST_DICE as i64).contains(&count) {
        true => Ok(()),
        false => Err(format!("a force can have 1 to {MOST_DICE} named units")),
    }
}
