//! How a measure is declared.

use crate::dice::Side;

/// What a measure's outcomes are, which decides how it is summarised and charted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Names, of which exactly one happens.
    Names,
    /// Names that may happen together, or not at all.
    Events,
    /// Defeats, losses or a rating.
    Count,
    /// One side's count less the other's, so that 0 is an even fight.
    Net,
    Score,
    /// A row of the results table.
    Row,
    Survivors,
    /// Rounds fought.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Noun {
    pub one: &'static str,
    pub many: &'static str,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Measure {
    pub name: &'static str,
    /// Its name in a sentence or on a chart.
    pub label: &'static str,
    /// What it counts, whichever side's it is, if each side has one like it.
    pub counts: Option<Noun>,
    pub shape: Shape,
    /// The side that wants more of it.
    pub favours: Option<Side>,
    /// People are shown it only if they ask.
    pub is_aside: bool,
    /// The names that it can come to. Those of `result` are its game's.
    pub outcomes: &'static [&'static str],
    /// Whether it can also come to any condition of the results table.
    pub has_conditions: bool,
}

impl Measure {
    pub const fn new(name: &'static str, label: &'static str, shape: Shape) -> Self {
        Self {
            name,
            label,
            counts: None,
            shape,
            favours: None,
            is_aside: false,
            outcomes: &[],
            has_conditions: false,
        }
    }

    pub const fn favours(mut self, side: Side) -> Self {
        self.favours = Some(side);
        self
    }

    pub const fn counting(mut self, one: &'static str, many: &'static str) -> Self {
        self.counts = Some(Noun { one, many });
        self
    }

    pub const fn aside(mut self) -> Self {
        self.is_aside = true;
        self
    }

    pub const fn of(mut self, outcomes: &'static [&'static str]) -> Self {
        self.outcomes = outcomes;
        self
    }

    pub const fn or_conditions(mut self) -> Self {
        self.has_conditions = true;
        self
    }

    pub fn is_numeric(&self) -> bool {
        !matches!(self.shape, Shape::Names | Shape::Events)
    }
}
