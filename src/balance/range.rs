//! The values that `solve` tries when it is left to choose them, and when it must look further.

use crate::dice::MOST_DICE;
use crate::settings::{Army, Kind, Value};

/// The fewest steps that are tried on each side of a present value.
const LEAST_REACH: i32 = 4;

/// The values near a present one. There are none for a name, such as a table's.
pub fn around(kind: Kind, present: &Value) -> Vec<Value> {
    let mut values = Vec::new();
    match kind {
        Kind::YesNo => return vec![Value::YesNo(false), Value::YesNo(true)],
        Kind::Choice(choices) => return choices.iter().copied().map(Value::Choice).collect(),
        Kind::Optional(..) | Kind::Limit(_) => values.push(Value::NoLimit),
        _ => {}
    }
    let middle = present.size().unwrap_or(LEAST_REACH);
    let reach = middle.abs().max(LEAST_REACH);
    // What is above zero is taken to be meant so, until nothing there will do.
    let least = if middle > 0 { 0 } else { middle - reach };
    values.extend((least..=middle + reach).filter_map(|own| resized(kind, present, own)));
    values
}

/// Twice as many sizes, by adding beyond whichever end has one of the `best` values.
pub fn widened(kind: Kind, values: &[Value], best: &[&Value]) -> Vec<Value> {
    let sized = || values.iter().filter_map(|own| Some((own.size()?, own)));
    let (Some((least, lowest)), Some((most, highest))) = (
        sized().min_by_key(|&(size, _)| size),
        sized().max_by_key(|&(size, _)| size),
    ) else {
        return values.to_vec();
    };
    let reach = (most - least + 1).max(LEAST_REACH);
    let mut wider = Vec::new();
    if best.contains(&lowest) {
        wider.extend((least - reach..least).filter_map(|own| resized(kind, lowest, own)));
    }
    wider.extend_from_slice(values);
    if best.contains(&highest) {
        wider.extend((most + 1..=most + reach).filter_map(|own| resized(kind, highest, own)));
    }
    wider
}

/// A value like this one, if that size is allowed. A force changes by the last kind in it.
fn resized(kind: Kind, like: &Value, size: i32) -> Option<Value> {
    let (least, most) = match kind {
        Kind::Number(least, most) | Kind::Optional(least, most) => (least, most),
        Kind::Limit(most) | Kind::Decimal(most) => (1, most),
        Kind::Force | Kind::Dice => (1, MOST_DICE as i32),
        _ => return None,
    };
    if !(least..=most).contains(&size) {
        return None;
    }
    match like {
        Value::Force(force) => force.with_last_kind_making(size as usize).map(Value::from),
        Value::Army(army) => {
            let mut kinds = army.kinds.clone();
            let last = kinds.last_mut()?;
            let others = army.units() - last.count;
            last.count = (size as usize).checked_sub(others).filter(|&own| own > 0)?;
            Some(Army::new(kinds).into())
        }
        _ => Some(Value::Number(size)),
    }
}
