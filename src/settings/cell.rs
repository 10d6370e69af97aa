//! One value of every setting.

use super::{Setting, Value};
use crate::dice::Force;

/// One cell of a grid. A mechanic asks it only for its own settings, each by its declared kind,
/// so a mismatch is a fault in the mechanic and not in the user's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    settings: &'static [&'static Setting],
    slots: Vec<Slot>,
}

#[derive(Clone, Debug, PartialEq)]
struct Slot {
    value: Value,
    /// Whether the user chose it.
    is_given: bool,
}

impl Cell {
    pub fn new(settings: &'static [&'static Setting], values: Vec<Value>) -> Self {
        let is_given = false;
        let slots = values.into_iter().map(|value| Slot { value, is_given });
        Self {
            settings,
            slots: slots.collect(),
        }
    }

    fn place(&self, setting: &Setting) -> usize {
        let is_it = |own: &&Setting| std::ptr::eq(*own, setting);
        let place = self.settings.iter().position(is_it);
        place.expect("a mechanic reads only the settings that it declares")
    }

    pub fn get(&self, setting: &Setting) -> &Value {
        &self.slots[self.place(setting)].value
    }

    pub fn set(&mut self, setting: &Setting, value: Value) {
        let place = self.place(setting);
        self.slots[place] = Slot {
            value,
            is_given: true,
        };
    }

    /// Changes a setting unless the user chose it.
    pub fn set_default(&mut self, setting: &Setting, value: Value) {
        if !self.is_given(setting) {
            let place = self.place(setting);
            self.slots[place].value = value;
        }
    }

    pub fn with(&self, setting: &Setting, value: Value) -> Self {
        let mut cell = self.clone();
        cell.set(setting, value);
        cell
    }

    pub fn is_given(&self, setting: &Setting) -> bool {
        self.slots[self.place(setting)].is_given
    }

    pub fn force(&self, setting: &Setting) -> &Force {
        match self.get(setting) {
            Value::Force(force) => force,
            Value::Army(army) => &army.dice,
            _ => unreachable!("{} is not declared as a force", setting.name),
        }
    }

    pub fn number(&self, setting: &Setting) -> i32 {
        self.get(setting)
            .number()
            .expect("the setting is declared as a number")
    }

    pub fn decimal(&self, setting: &Setting) -> f64 {
        let number = self.get(setting).to_string().parse();
        number.expect("the setting is declared as a decimal")
    }

    /// A number that is declared never to be negative.
    pub fn count(&self, setting: &Setting) -> usize {
        self.number(setting) as usize
    }

    /// A number that may be `none`.
    pub fn optional(&self, setting: &Setting) -> Option<u8> {
        self.get(setting).number().map(|number| number as u8)
    }

    pub fn yes(&self, setting: &Setting) -> bool {
        *self.get(setting) == Value::YesNo(true)
    }

    /// A formula that may be `none`.
    pub fn formula(&self, setting: &Setting) -> Option<&str> {
        (*self.get(setting) != Value::NoLimit).then(|| self.word(setting))
    }

    pub fn word(&self, setting: &Setting) -> &str {
        match self.get(setting) {
            Value::Choice(choice) => choice,
            Value::Name(name) => name,
            _ => unreachable!("{} is not declared as a word", setting.name),
        }
    }
}
