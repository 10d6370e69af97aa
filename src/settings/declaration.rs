//! The one declaration from which flags, study keys, columns, form fields and the manual follow.

use crate::dice::Side;
use crate::words::list;

/// What a setting holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A side's units.
    Force,
    /// Other dice, written as a force is.
    Dice,
    Number(i32, i32),
    /// A number, or none.
    Optional(i32, i32),
    /// From 1 to this, or no limit.
    Limit(i32),
    YesNo,
    Choice(&'static [&'static str]),
    /// The name of a terrain in the rulebook.
    Terrain,
    /// The name of a table in the rulebook, or a file.
    Table,
    /// Names of conditions, joined by `+`.
    Conditions,
    /// A formula, or none. The rulebook checks it.
    Formula,
    /// Above 0 and up to this, whole or not.
    Decimal(i32),
    /// The name of a combat results table in the rulebook, or a file.
    CombatTable,
    /// A formula of fresh dice alone, or none. The rulebook checks it.
    Roll,
    /// What the codes of a combat results table mean, or none. The rulebook checks it.
    Legend,
}

impl Kind {
    /// Whether it is the rulebook that gives its text a meaning.
    pub fn needs_the_rulebook(self) -> bool {
        self.is_a_table() || self.is_written_out() || self == Self::Terrain
    }

    pub fn is_a_table(self) -> bool {
        matches!(self, Self::Table | Self::CombatTable)
    }

    /// Whether it is text in a language of its own, or none.
    pub fn is_written_out(self) -> bool {
        matches!(self, Self::Formula | Self::Roll | Self::Legend)
    }
}

/// Whether a setting belongs to one round, to fights to the finish, or to both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Both,
    Round,
    Fight,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: &'static str,
    /// Its name on a chart.
    pub label: &'static str,
    pub kind: Kind,
    /// The default, as a user would write it.
    pub default: &'static str,
    pub help: &'static str,
    pub scope: Scope,
    /// The default is our reading of the rules, and not their author's.
    pub ours: bool,
    /// It is applied after the dice are rolled, so cells that differ only in it share a tally.
    pub reading: bool,
    /// One more of it is an advantage to its side that can be priced in dice: its name for that.
    pub advantage: Option<&'static str>,
    /// It is a score to be reached, which may be written `4+`. Lower is better, and none is worst.
    pub lower_is_better: bool,
    /// Only its author knows what it is, so it may be written `4+` too.
    pub may_be_a_score: bool,
    /// Its values in ordinary play, for when a designer names no fights.
    pub ordinary: Option<&'static str>,
    /// Another setting, and values of it, without which this one has nothing to act on.
    pub acts_on: Option<(&'static str, &'static str)>,
}

/// Declares a setting that each side has, as `attacker_NAME` and `defender_NAME`.
macro_rules! each_side {
    ($name:literal, $label:literal, $kind:expr, $default:literal, $help:expr $(, $with:ident($($value:expr),*))* $(,)?) => {[
        Setting::new(concat!("attacker_", $name), concat!("attacker's ", $label), $kind, $default, $help)
            $(.$with($($value),*))*,
        Setting::new(concat!("defender_", $name), concat!("defender's ", $label), $kind, $default, $help)
            $(.$with($($value),*))*,
    ]};
}

pub(crate) use each_side;

impl Setting {
    pub const fn new(
        name: &'static str,
        label: &'static str,
        kind: Kind,
        default: &'static str,
        help: &'static str,
    ) -> Self {
        Self {
            name,
            label,
            kind,
            default,
            help,
            scope: Scope::Both,
            ours: false,
            reading: false,
            advantage: None,
            lower_is_better: false,
            may_be_a_score: false,
            ordinary: None,
            acts_on: None,
        }
    }

    pub const fn ours(self) -> Self {
        Self { ours: true, ..self }
    }

    pub const fn reading(mut self) -> Self {
        self.reading = true;
        self
    }

    pub const fn only(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub const fn advantage(mut self, name: &'static str) -> Self {
        self.advantage = Some(name);
        self
    }

    pub const fn lower_is_better(mut self) -> Self {
        self.lower_is_better = true;
        self
    }

    pub const fn ordinary(mut self, values: &'static str) -> Self {
        self.ordinary = Some(values);
        self
    }

    pub const fn acts_on(mut self, setting: &'static str, values: &'static str) -> Self {
        self.acts_on = Some((setting, values));
        self
    }

    pub fn applies(&self, fight: bool) -> bool {
        self.scope != if fight { Scope::Round } else { Scope::Fight }
    }

    /// Whether it is a side itself: its units, or its strength.
    pub fn is_a_side(&self) -> bool {
        Side::named(self.name).is_some()
    }

    /// The side whose setting it is.
    pub fn side(&self) -> Option<Side> {
        Side::named(self.name.split('_').next()?)
    }

    /// A side's setting as a unit has it: `attacker_grit` is `grit`, and `attacker` is `dice`.
    pub fn stat_name(&self) -> &'static str {
        self.name.split_once('_').map_or("dice", |name| name.1)
    }

    /// The same in a sentence: "attacker's Grit" is "Grit".
    pub fn stat_label(&self) -> &'static str {
        match self.label.split_once("'s ") {
            Some((_, stat)) if self.side().is_some() => stat,
            _ => self.label,
        }
    }

    /// What is allowed, in words.
    pub fn allowed(&self) -> String {
        match self.kind {
            Kind::Force | Kind::Dice => "a count, or groups such as \"2d6@+1 3d6\"".to_owned(),
            Kind::Number(least, most) => format!("{least} to {most}"),
            Kind::Optional(least, most) => format!("{least} to {most}, or none"),
            Kind::Limit(most) => format!("1 to {most}, or none"),
            Kind::YesNo => "true or false".to_owned(),
            Kind::Choice(choices) => list(choices, "or"),
            Kind::Terrain => {
                "open, woods, hasty-works, field-fortification, fortress, or a study's own".into()
            }
            Kind::Table => "standard, sixes, a study's own, or a file".to_owned(),
            Kind::Formula => "a formula such as \"highest(dice, 3)\", or none".to_owned(),
            Kind::Decimal(most) => format!("a number above 0 and up to {most}, such as 2 or 0.5"),
            Kind::CombatTable => "classic, a study's own, or a file".to_owned(),
            Kind::Roll => "a formula such as 2d6 or d10-1, or none".to_owned(),
            Kind::Legend => "entries such as \"D1=defender 1; X=none\", or none".to_owned(),
            Kind::Conditions => "conditions joined by +, or none".to_owned(),
        }
    }
}
