//! One more of something.

use crate::dice::MOST_DICE;
use crate::settings::{Kind, Setting, Value};

/// The value one step up, if that is allowed.
pub fn one_more(setting: &Setting, value: &Value) -> Option<Value> {
    match (setting.kind, value) {
        (_, Value::Force(force)) if (1..MOST_DICE).contains(&force.units()) => {
            Some(force.resized(force.units() + 1).into())
        }
        (Kind::Number(_, most), &Value::Number(n)) if n < most => Some(Value::Number(n + 1)),
        _ => None,
    }
}
