//! The language of formulas and rules files. It knows no mechanic.
//!
//! Text is parsed once into a typed tree, which has three readers. [`plain`] rolls one battle die
//! by die, and is the reference for the other two. For those, both sides' lines become one graph
//! with a few kinds of node: [`Batch`] rolls it in every lane, and [`Exact`] works out its odds.

mod cluster;
mod exact;
mod graph;
mod mistake;
mod parse;
mod plain;
mod round;
mod slips;
#[cfg(test)]
mod tests;
mod tree;
mod vector;

use std::hash::{Hash, Hasher};

pub use exact::Exact;
pub(crate) use mistake::Mistake;
pub use plain::{Played, plain};
pub use tree::Fact;
pub use vector::Batch;

use self::mistake::Source;
use self::parse::Dialect;
use self::tree::{Body, Span, Symbols, Used, Whose};
use crate::dice::{Pool, Side};
use crate::odds::{Distribution, Outcome};

/// No value may be further from 0.
pub const MOST_VALUE: i32 = 1_000_000;
pub const MOST_TOTAL: i32 = 4_000;
/// In a pool.
const MOST_DICE: i32 = crate::dice::MOST_DICE as i32;

/// A lone formula, a total or a rules file.
#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    stats: Vec<Stat>,
    lines: Vec<Line>,
    /// Whether a side can read its enemy's `dice`.
    sees_enemy: bool,
}

/// A number that a rules file leaves to be set.
#[derive(Clone, Debug)]
pub struct Stat {
    pub name: String,
    pub default: i32,
    /// Whether it is a `setting`, which is one number for both sides.
    pub is_shared: bool,
    pub comment: String,
}

/// A named formula.
#[derive(Clone, Debug)]
pub struct Line {
    pub name: String,
    /// Whether it is worked out once, and not for each side.
    pub is_shared: bool,
    /// The names of its values, if it is built only from symbols.
    pub symbols: Option<Symbols>,
    source: Source,
    at: Span,
    body: Body,
    /// One entry for each mention.
    uses: Vec<(Whose, Used)>,
    /// The only side that works it out, if it is one of two totals.
    only_for: Option<Side>,
}

/// A side, as it stands at the start of a round.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Combatant {
    pub dice: Pool,
    /// One for each of [`Formula::stats`].
    pub stats: Vec<i32>,
    pub units: usize,
    pub start: usize,
    pub first_round: bool,
    pub support: usize,
}

/// A value that is asked of a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Want {
    pub line: usize,
    /// It makes no difference to a shared line.
    pub side: Side,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// As written, or the sum of a pool.
    Number,
    /// 1 for any number but 0.
    Truth,
    /// Kept within 0 and the side's units.
    Losses,
}

impl Formula {
    /// A formula by itself, which has no sides and so only fresh dice.
    pub fn lone(text: &str) -> Result<Self, Mistake> {
        Self::lone_as("formula", text)
    }

    /// The same, where `origin` is the setting that messages name.
    pub fn lone_as(origin: &str, text: &str) -> Result<Self, Mistake> {
        parse::one_line(origin, text, Dialect::Lone)
    }

    /// What a side's dice come to. `origin` is the setting that messages name.
    pub fn total(origin: &str, text: &str) -> Result<Self, Mistake> {
        parse::one_line(origin, text, Dialect::Total)
    }

    /// A total that no user wrote. It may use `unmatched(A, B)`: the dice of `A` that show a score
    /// which no die of `B` does.
    pub fn built_in_total(text: &str) -> Result<Self, Mistake> {
        parse::one_line("total", text, Dialect::BuiltInTotal)
    }

    /// The attacker's total and the defender's, over the same dice: see [`Want::TOTALS`].
    pub fn totals(totals: [&Self; 2], sees_enemy: bool) -> Self {
        let line = |side: Side| Line {
            only_for: Some(side),
            ..totals[side].lines[0].clone()
        };
        Self {
            text: format!("{}\n{}", totals[0].text, totals[1].text),
            stats: Vec::new(),
            lines: Side::both(line).into(),
            sees_enemy,
        }
    }

    /// A rules file, which may define none of the `reserved` names.
    pub fn rules(origin: &str, text: &str, reserved: &[&str]) -> Result<Self, Mistake> {
        parse::rules(origin, text, reserved)
    }

    #[cfg(test)]
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn stats(&self) -> &[Stat] {
        &self.stats
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn line(&self, name: &str) -> Option<usize> {
        self.lines.iter().position(|line| line.name == name)
    }

    pub fn uses_dice(&self) -> bool {
        self.mentions(Used::Force)
    }

    pub fn uses(&self, fact: Fact) -> bool {
        self.mentions(Used::Fact(fact))
    }

    fn mentions(&self, wanted: Used) -> bool {
        let mut uses = self.lines.iter().flat_map(|line| &line.uses);
        uses.any(|&(_, used)| used == wanted)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.sees_enemy) == (&other.text, other.sees_enemy)
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.text, self.sees_enemy).hash(state);
    }
}

impl Line {
    pub fn is_a_pool(&self) -> bool {
        matches!(self.body, Body::Dice(_))
    }

    /// As it was written, without its name or comment.
    pub fn formula(&self) -> &str {
        self.source.quote(self.at)
    }

    /// From the chance or the count of each of its values.
    pub fn distribution(
        &self,
        weights: impl IntoIterator<Item = (i32, f64)>,
        exact: bool,
    ) -> Distribution {
        let mut weights: Vec<(i32, f64)> = weights.into_iter().collect();
        weights.sort_by_key(|&(value, _)| value);
        let outcome = |value| match tree::symbol(self.symbols.as_deref(), value) {
            Some(name) => Outcome::from(name),
            None => Outcome::from(value),
        };
        let outcomes = weights
            .iter()
            .map(|&(value, weight)| (outcome(value), weight));
        Distribution::of(outcomes, exact)
    }

    /// The sides that work it out. A shared line is kept as the attacker's.
    fn sides(&self) -> impl Iterator<Item = Side> {
        let only = self.only_for.or(self.is_shared.then_some(Side::Attacker));
        let sides = Side::BOTH.into_iter();
        sides.filter(move |&side| only.is_none_or(|only| only == side))
    }

    /// The side under which its value for a side is kept.
    fn keeper(&self, side: Side) -> Side {
        if self.is_shared { Side::Attacker } else { side }
    }
}

impl Combatant {
    fn fact(&self, fact: Fact, side: Side) -> i32 {
        match fact {
            Fact::Units => self.units as i32,
            Fact::Start => self.start as i32,
            Fact::Attacking => (side == Side::Attacker).into(),
            Fact::FirstRound => self.first_round.into(),
            Fact::Support => self.support as i32,
        }
    }
}

impl Want {
    pub const LONE: Self = Self::number(0, Side::Attacker);
    pub const TOTALS: [Self; 2] = [
        Self::number(0, Side::Attacker),
        Self::number(1, Side::Defender),
    ];

    pub const fn number(line: usize, side: Side) -> Self {
        Self {
            line,
            side,
            form: Form::Number,
        }
    }
}
