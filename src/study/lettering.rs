//! The words that a designer puts on charts.

use crate::dice::Side;
use crate::words::tidy;

#[derive(Clone, Debug, Default)]
pub struct Lettering {
    /// Of a whole study or command. A sweep may have one of its own beneath it.
    pub title: Option<String>,
    pub names: SideNames,
    pub caption: Option<String>,
}

impl Lettering {
    /// As flags and in studies, each with its help.
    pub const KEYS: [(&str, &str); 4] = [
        ("title", "A title for the report and every chart"),
        (
            "attacker_name",
            "What charts call the attacker, such as Royalists",
        ),
        ("defender_name", "What charts call the defender"),
        (
            "caption",
            "A line at the foot of every chart, such as a credit",
        ),
    ];

    /// Takes each key that has a text. An empty one takes the words away.
    pub fn overridden(mut self, text: impl Fn(&str) -> Option<String>) -> Self {
        let [attacker, defender] = &mut self.names.0;
        let fields = [&mut self.title, attacker, defender, &mut self.caption];
        for (field, (key, _)) in fields.into_iter().zip(Self::KEYS) {
            if let Some(text) = text(key) {
                let text = text.replace(char::is_control, " ").trim().to_owned();
                *field = Some(text).filter(|text| !tidy(text).is_empty());
            }
        }
        self
    }
}

/// What a designer calls each side, if anything. A name may be one or many, so no verb follows it.
#[derive(Clone, Debug, Default)]
pub struct SideNames([Option<String>; 2]);

impl SideNames {
    pub fn of(&self, side: Side) -> Option<&str> {
        self.0[side].as_deref()
    }

    /// `the attacker`, or `Royalists`.
    pub fn the(&self, side: Side) -> String {
        self.of(side).map_or(format!("the {side}"), str::to_owned)
    }

    /// `attacker's`, or `Royalists'`.
    pub fn whose(&self, side: Side) -> String {
        match self.of(side).unwrap_or(side.name()) {
            name if name.ends_with('s') => format!("{name}'"),
            name => format!("{name}'s"),
        }
    }

    /// The label that a setting or a measure is declared with, for these sides.
    pub fn label(&self, declared: &str) -> String {
        match Label::of(declared) {
            Label::Side(side) => self.of(side).unwrap_or(declared).to_owned(),
            Label::Owned(side, what) => format!("{} {what}", self.whose(side)),
            Label::Before(what, side) => format!("{what} {}", self.the(side)),
            Label::Neutral => declared.to_owned(),
        }
    }

    /// The same after "the", which a name does without.
    pub fn the_label(&self, declared: &str) -> String {
        match Label::of(declared) {
            Label::Owned(side, _) if self.of(side).is_some() => self.label(declared),
            _ => format!("the {}", self.label(declared)),
        }
    }
}

/// The parts of a declared label.
pub enum Label<'a> {
    /// `attacker`.
    Side(Side),
    /// `attacker's Grit`.
    Owned(Side, &'a str),
    /// `SP lost by the attacker`.
    Before(&'a str, Side),
    Neutral,
}

impl<'a> Label<'a> {
    pub fn of(declared: &'a str) -> Self {
        if let Some((whose, what)) = declared.split_once("'s ")
            && let Some(side) = Side::named(whose)
        {
            Self::Owned(side, what)
        } else if let Some((what, whom)) = declared.rsplit_once(" the ")
            && let Some(side) = Side::named(whom)
        {
            Self::Before(what, side)
        } else {
            Side::named(declared).map_or(Self::Neutral, Self::Side)
        }
    }
}
