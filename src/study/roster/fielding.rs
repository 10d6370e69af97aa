//! From a force of named units to one side's settings.

use super::columns::{self, DICE, MODIFIER, RESERVES};
use crate::dice::{Force, Side};
use crate::error::{Error, Result};
use crate::mechanics::forces::FORCE;
use crate::mechanics::{Formation, Game};
use crate::settings::{Apart, Army, Cell, Profile, Setting, Unit, Value};

/// Where units stand together, a roster gives these for each of them.
const FOR_EACH_UNIT: [&str; 3] = ["charge", "volley", "blocks"];

/// Kinds that stand together must agree in these.
const FOR_THE_SIDE: [&str; 2] = ["blocks", "block_on"];

/// Whether a side's units fight one after another, rather than standing together with a die each.
pub fn fields_in_turn(game: &Game) -> bool {
    game.formation == Formation::InTurn
}

/// Whether a larger force of a unit differs by more than having more of it to lose.
pub fn grows_with_its_count(game: &Game, unit: &Unit) -> bool {
    let changes = unit.against.iter().map(|against| &against.changes);
    let mut profiles = changes.chain([&unit.profile]);
    let grows = |(column, value): (&&str, &Value)| {
        FOR_EACH_UNIT.contains(column) && value.number() != Some(0)
    };
    !fields_in_turn(game) && profiles.any(|profile| profile.iter().any(grows))
}

/// The settings that a side's units give it in a cell, its force among them. There are none if
/// the side is plain dice.
pub fn field(game: &Game, cell: &Cell, side: Side) -> Result<Vec<(&'static Setting, Value)>> {
    let army = |side: Side| game.force(side).and_then(|force| cell.get(force).army());
    let Some(own) = army(side) else {
        return Ok(Vec::new());
    };
    let refuse = |problem: String| Error::setting(side.name(), format!("'{own}': {problem}"));
    let in_turn = fields_in_turn(game);
    let enemy = army(side.enemy());
    let profiles = Vec::from_iter(own.kinds.iter().map(|kind| kind.unit.facing(side, enemy)));

    let mut dice = Force::new();
    for (kind, profile) in own.kinds.iter().zip(&profiles) {
        let has_a_pool = in_turn && !game.needs_a_battle();
        let usual = Force::read(if has_a_pool {
            FORCE[side].default
        } else {
            "d6"
        });
        let usual = usual.map_err(refuse)?;
        let each = match profile.get(DICE) {
            Some(Value::Force(force)) => force,
            _ => &usual,
        };
        let modifier = profile.get(MODIFIER).and_then(Value::number).unwrap_or(0);
        let times = if in_turn { 1 } else { kind.count };
        dice = dice.plus(each, times, modifier).map_err(refuse)?;
    }
    let mut stats = game.settings().filter(|own| own.side() == Some(side));
    let is_mixed = stats.any(|setting| match columns::of(setting) {
        None | Some(DICE | MODIFIER) => false,
        Some("charge") if side == Side::Defender => false,
        Some(column) => !in_turn && differ(&profiles, column, cell.get(setting)),
    });
    let mut mix = vec![Apart::default(); if is_mixed { profiles.len() } else { 0 }];
    let mut settings = Vec::new();

    for setting in game.settings().filter(|own| own.side() == Some(side)) {
        let value = match columns::of(setting) {
            None | Some(DICE | MODIFIER) => None,
            Some("charge") if side == Side::Defender => None,
            Some(RESERVES) => (own.units() > 1).then(|| Value::Number(own.units() as i32 - 1)),
            Some(column) => {
                let given = profiles.iter().find_map(|profile| profile.get(column));
                let differ = differ(&profiles, column, cell.get(setting));
                let grows = !in_turn && FOR_EACH_UNIT.contains(&column);
                let is_the_sides = FOR_THE_SIDE.contains(&column);
                if is_the_sides && differ {
                    return Err(refuse(format!(
                        "these units differ in '{column}', but a side rolls its blocks together: \
                         give every kind the same"
                    )));
                }
                let times = if is_mixed && !is_the_sides && (differ || grows) {
                    for (kind, profile) in mix.iter_mut().zip(&profiles) {
                        kind.stats
                            .extend(profile.get(column).map(|value| (column, value.clone())));
                    }
                    // The kinds' own charges and volleys take the place of a study's default.
                    grows.then_some(0)
                } else {
                    Some(if grows { own.units() } else { 1 })
                };
                let value = given
                    .zip(times)
                    .map(|(value, times)| repeated(value, times));
                let in_column = |problem| refuse(format!("too much under '{column}': {problem}"));
                value.transpose().map_err(in_column)?
            }
        };
        settings.extend(value.map(|value| (setting, value)));
    }
    let kinds = own.kinds.clone();
    settings.insert(0, (&FORCE[side], Army { kinds, dice, mix }.into()));
    Ok(settings)
}

/// Whether some kinds have different values in a column, where an empty cell is the default.
fn differ(profiles: &[Profile], column: &str, default: &Value) -> bool {
    let mut values = profiles
        .iter()
        .map(|profile| profile.get(column).unwrap_or(default));
    let first = values.next();
    values.any(|value| Some(value) != first)
}

fn repeated(value: &Value, times: usize) -> Result<Value, String> {
    Ok(match value {
        Value::Number(number) => Value::Number(number * times as i32),
        Value::Force(force) => Force::new().plus(force, times, 0)?.into(),
        other => other.clone(),
    })
}
