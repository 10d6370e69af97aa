//! What one more of an advantage is: a die, a point of Grit, or the next face to be rolled again.

use crate::dice::{MOST_DICE, Side};
use crate::mechanics::cancel_sum::settings::UNCANCELLED;
use crate::mechanics::forces::{REROLL, pools};
use crate::settings::{Cell, Kind, Setting, Value};
use crate::study::Grid;

/// The value that is one step better, if that is allowed.
pub fn one_more(setting: &Setting, value: &Value) -> Option<Value> {
    match (setting.kind, value) {
        (kind, Value::Force(force)) => {
            let can_grow = force.units() < MOST_DICE && (force.units() > 0 || kind == Kind::Dice);
            can_grow.then(|| force.resized(force.units() + 1).into())
        }
        (_, Value::YesNo(false)) => Some(Value::YesNo(true)),
        // The first step from none is the last face of a d6, or its first.
        (Kind::Optional(..), Value::NoLimit) if setting.lower_is_better => Some(Value::Number(6)),
        (Kind::Optional(..), Value::NoLimit) => Some(Value::Number(1)),
        (_, &Value::Number(now)) => better(setting, now, now + 1, now - 1),
        _ => None,
    }
}

/// The same, but a rule about faces goes to the next face that the side's dice really have.
pub fn next_for(cell: &Cell, setting: &Setting) -> Option<Value> {
    let now = cell.get(setting).number();
    let dice = |side: Side| pools(cell)[side].dice().collect::<Vec<_>>();
    let next = match setting.side() {
        Some(side) if REROLL.contains(setting) => {
            let faces = dice(side).into_iter().flat_map(|die| die.faces().to_vec());
            faces.map(i32::from).filter(|&face| Some(face) > now).min()
        }
        Some(side) if UNCANCELLED.contains(setting) => {
            let scores = dice(side).into_iter().flat_map(|die| die.scores(true));
            scores
                .map(i32::from)
                .filter(|&score| score > 0 && now.is_none_or(|now| score < now))
                .max()
        }
        _ => return one_more(setting, cell.get(setting)),
    };
    next.map(Value::Number)
}

/// Far more of a stat that a side has: five times the number, half as many dice again, or a score
/// to reach that is three lower.
pub fn far_more(setting: &Setting, value: &Value) -> Option<Value> {
    match value {
        Value::Force(force) if (1..MOST_DICE).contains(&force.units()) => {
            let units = force.units() + (force.units() / 2).max(2);
            Some(force.resized(units.min(MOST_DICE)).into())
        }
        &Value::Number(now @ 1..) => better(setting, now, 5 * now, now - 3),
        _ => None,
    }
}

/// Whichever is the better for a setting, within its limits, unless that is no change.
fn better(setting: &Setting, now: i32, higher: i32, lower: i32) -> Option<Value> {
    let (Kind::Number(least, most) | Kind::Optional(least, most)) = setting.kind else {
        return None;
    };
    let better = if setting.lower_is_better {
        lower
    } else {
        higher
    }
    .clamp(least, most);
    (better != now).then_some(Value::Number(better))
}

/// One battle, with its named units spelt out as dice and settings, so that each can be changed
/// by itself.
pub fn unnamed(battle: &Grid) -> Grid {
    let (cell, mut plain) = (battle.cell(0), battle.clone());
    for setting in battle.game.settings().filter(|own| cell.is_given(own)) {
        let value = cell.get(setting);
        let dice = value.army().map(|army| army.dice.clone().into());
        plain.put(setting, vec![dice.unwrap_or_else(|| value.clone())]);
    }
    plain
}
