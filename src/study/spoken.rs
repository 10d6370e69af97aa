//! Settings and their values as a sentence has them, rather than as they are typed.

use super::{Axis, Figure, Grid, SideNames, Test};
use crate::mechanics::Shape;
use crate::settings::{Kind, Setting, Value};
use crate::words::{list, shorten};

impl Value {
    pub fn spoken(&self) -> String {
        match self {
            Self::YesNo(true) => "on".to_owned(),
            Self::YesNo(false) => "off".to_owned(),
            value => value.to_string(),
        }
    }
}

impl Setting {
    /// `defender's Grit 2`, `ties "ignore"`.
    pub fn phrase(&'static self, value: &Value, names: &SideNames) -> String {
        Axis {
            setting: self,
            values: vec![value.clone()],
        }
        .phrase(names)
    }

    /// A word would run on from its label without quotation marks.
    pub fn quoted(&self, value: &Value) -> String {
        let text = shorten(&value.spoken(), 60);
        match self.kind {
            Kind::Conditions => format!("\"{}\"", text.replace('+', ", ")),
            Kind::Choice(_) => format!("\"{text}\""),
            kind if kind.needs_the_rulebook() => format!("\"{text}\""),
            _ => text,
        }
    }
}

impl Axis {
    /// `defender's Grit 2 to 5`, `break point 50%`.
    pub fn phrase(&self, names: &SideNames) -> String {
        let values = shorten(&self.spoken(), 100);
        match self.label().strip_suffix(" (%)") {
            Some(label) => format!("{} {values}%", names.label(label)),
            None => format!("{} {values}", names.label(self.label())),
        }
    }

    /// `0, 2 or 4 to 8`.
    pub fn spoken(&self) -> String {
        list(&self.runs(" to ", |value| self.setting.quoted(value)), "or")
    }
}

impl Figure {
    /// Whether its label takes `are`.
    pub fn is_plural(&self) -> bool {
        let is_counted = self.test == Test::Mean && self.measure.shape != Shape::Length;
        let label = self.label();
        is_counted && label.ends_with('s') && !label.contains(" by ")
    }

    /// Its label, and `is` or `are`.
    pub fn label_is(&self) -> String {
        self.label() + if self.is_plural() { " are" } else { " is" }
    }
}

impl Grid {
    /// The axes as people are shown them. The attacker's force comes before the defender's, mixed
    /// or not.
    pub(crate) fn axes_to_read(&self) -> Vec<usize> {
        let mut order = self.axes_to_show();
        let is_force = |&at: &usize| self.axes()[at].setting.is_a_side();
        let forces = order.iter().take_while(|at| is_force(at)).count();
        order[..forces].sort_unstable();
        order
    }
}
