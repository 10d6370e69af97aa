//! A setting's values, and reading them from text.

use std::fmt;
use std::sync::Arc;

use super::numbers::{backwards_advice, decimal, forwards, span, whole};
use super::{Army, Kind, Setting};
use crate::dice::{Force, MOST_DICE, sum_advice};
use crate::error::{Error, Result};
use crate::words::{excerpt, fold, hint, joined, position, tidy};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Force(Arc<Force>),
    /// A force of a roster's units.
    Army(Arc<Army>),
    Number(i32),
    NoLimit,
    YesNo(bool),
    Choice(&'static str),
    /// A terrain, a table, conditions or a formula, which the rulebook gives a meaning. Or a number
    /// that is not whole.
    Name(Arc<str>),
}

impl Value {
    pub fn army(&self) -> Option<&Army> {
        match self {
            Self::Army(army) => Some(army),
            _ => None,
        }
    }

    /// A number, or the units of a force.
    pub fn size(&self) -> Option<i32> {
        match self {
            Self::Force(force) => Some(force.units() as i32),
            Self::Army(army) => Some(army.units() as i32),
            other => other.number(),
        }
    }

    /// Its place on a numeric axis, if it has one.
    pub fn number(&self) -> Option<i32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Force(force) => force.plain().map(|units| units as i32),
            _ => None,
        }
    }
}

impl From<Force> for Value {
    fn from(force: Force) -> Self {
        Self::Force(Arc::new(force))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Force(force) => force.fmt(f),
            Self::Army(army) => army.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::NoLimit => f.write_str("none"),
            Self::YesNo(yes) => yes.fmt(f),
            Self::Choice(choice) => choice.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

impl Setting {
    /// Reads one value, a range, or a list of either. Names are left for the rulebook to check.
    pub fn read(&self, text: &str) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        let mut seen = std::collections::HashSet::new();
        let wrong = |problem| Error::setting(self.name, problem);
        let items = self.items(text).map_err(wrong)?;
        self.check_slips(text, &items).map_err(wrong)?;
        for item in items {
            let read = self.item(item.trim()).map_err(wrong)?;
            values.extend(read.into_iter().filter(|value| seen.insert(value.clone())));
        }
        Ok(values)
    }

    /// Refuses ranges that run backwards and forces that read as sums, with the whole list put right.
    fn check_slips(&self, text: &str, items: &[String]) -> Result<(), String> {
        if self.kind.needs_the_rulebook() || self.kind == Kind::Conditions {
            return Ok(());
        }
        let (mut runs_backwards, mut has_a_sum, mut whole) = (false, false, Vec::new());
        for item in items {
            let (counts, die) = split_counts(item.trim());
            let turned = forwards(counts).map(|counts| counts + die);
            runs_backwards |= turned.is_some();
            let item = turned.unwrap_or_else(|| item.trim().to_owned());
            let mended = self.mended(&item);
            has_a_sum |= mended.is_some();
            whole.push(mended.unwrap_or(item));
        }
        match (has_a_sum, runs_backwards) {
            (true, _) => Err(sum_advice(text, &joined(whole, ","))),
            (_, true) => Err(backwards_advice(text, &joined(whole, ","))),
            _ => Ok(()),
        }
    }

    /// What was meant by a force, or a range of them, that reads as a sum.
    fn mended(&self, text: &str) -> Option<String> {
        if !matches!(self.kind, Kind::Force | Kind::Dice) || forces(text).is_ok() {
            return None;
        }
        let (counts, die) = split_counts(text);
        match span(counts) {
            Some(Ok(span)) if span.first != span.last => {
                let one = Force::mended(&format!("1{die}"))?;
                Some(one.to_string().replacen('1', counts, 1))
            }
            Some(_) if die.is_empty() => None,
            _ => Force::mended(text).map(|force| force.to_string()),
        }
    }

    /// Splits at commas, other than those of `1,000` and of a die's faces.
    fn items(&self, text: &str) -> Result<Vec<String>, String> {
        let most = match self.kind {
            Kind::Legend => return Ok(vec![text.to_owned()]),
            Kind::Number(_, most) | Kind::Optional(_, most) => most,
            _ => MOST_DICE as i32,
        };
        let mut items: Vec<String> = Vec::new();
        for item in between_commas(text) {
            let digits = item.bytes().take_while(u8::is_ascii_digit).count();
            match items
                .last_mut()
                .filter(|last| last.ends_with(|c: char| c.is_ascii_digit()))
            {
                Some(last) if digits == 3 && item.starts_with('0') => last.push_str(item),
                Some(last)
                    if digits == 3
                        && whole(&format!("{last}{item}"))
                            .is_some_and(|one| (1000..=most.into()).contains(&one)) =>
                {
                    let pair = format!("{last},{item}");
                    let one = text.replacen(&pair, &format!("{last}{item}"), 1);
                    let two = text.replacen(&pair, &format!("{last}, {item}"), 1);
                    return Err(format!(
                        "'{pair}' could be one number or two: write {one} or \"{two}\""
                    ));
                }
                _ => items.push(item.to_owned()),
            }
        }
        Ok(items)
    }

    fn item(&self, text: &str) -> Result<Vec<Value>, String> {
        let may_be_none = matches!(self.kind, Kind::Limit(_) | Kind::Optional(..));
        if text.is_empty() && !may_be_none && !self.kind.is_written_out() {
            return Err(format!("a value is missing: use {}", self.allowed()));
        }
        let unlimited = || position(text, &["", "none", "no-limit", "unlimited", "all"]).is_some();
        Ok(match self.kind {
            Kind::Dice if position(text, &["none"]).is_some() => vec![Force::new().into()],
            Kind::Force | Kind::Dice => forces(text)?,
            Kind::Optional(..) if position(text, &["", "none", "no", "-"]).is_some() => {
                vec![Value::NoLimit]
            }
            Kind::Optional(least, most) | Kind::Number(least, most) => {
                self.numbers(text, least, most)?
            }
            Kind::Limit(_) if unlimited() => vec![Value::NoLimit],
            Kind::Limit(most) => self.numbers(text, 1, most)?,
            Kind::YesNo => vec![Value::YesNo(yes_or_no(text)?)],
            Kind::Choice(choices) => vec![Value::Choice(choices[choice(text, choices)?])],
            Kind::Decimal(most) => match decimal(text).filter(|own| own.fract() != 0.0) {
                Some(number) if 0.0 < number && number < most.into() => {
                    vec![Value::Name(number.to_string().into())]
                }
                _ => self.numbers(text, 1, most)?,
            },
            kind if kind.is_written_out() && position(text, &["", "none"]).is_some() => {
                vec![Value::NoLimit]
            }
            Kind::Terrain
            | Kind::Table
            | Kind::CombatTable
            | Kind::Formula
            | Kind::Roll
            | Kind::Legend => vec![Value::Name(text.into())],
            Kind::Conditions => {
                let names = text.split('+').map(|name| tidy(name).to_lowercase());
                vec![Value::Name(joined(names, "+").into())]
            }
        })
    }

    fn numbers(&self, text: &str, least: i32, most: i32) -> Result<Vec<Value>, String> {
        let (shown, allowed) = (excerpt(text), || self.allowed());
        let text = if self.lower_is_better {
            text.replace('+', " ")
        } else if self.may_be_a_score {
            text.trim_end_matches('+').to_owned()
        } else {
            text.to_owned()
        };
        let Some(span) = span(&text).transpose()? else {
            let problem = "is not a whole number or a range such as 1..3";
            return Err(format!("'{shown}' {problem}: use {}", allowed()));
        };
        if span.first < least.into() || span.last > most.into() {
            return Err(format!("'{shown}' is past the limit: use {}", allowed()));
        }
        Ok(span
            .values()
            .map(|number| Value::Number(number as i32))
            .collect())
    }
}

/// Splits at commas, other than those inside brackets.
pub fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    })
}

/// One force, or a range of counts that may end in a kind of die: `4..8`, `4..8d8@+1`.
fn forces(text: &str) -> Result<Vec<Value>, String> {
    let (counts, die) = split_counts(text);
    match span(counts).transpose()? {
        Some(span) if span.first < 0 => Err(format!("a side can have 0 to {MOST_DICE} dice")),
        Some(span) => span
            .values()
            .map(|units| Ok(Force::read(&format!("{units}{die}"))?.into()))
            .collect(),
        None => Ok(vec![Force::read(text)?.into()]),
    }
}

fn split_counts(text: &str) -> (&str, &str) {
    text.split_at(text.find(['d', 'D', '@']).unwrap_or(text.len()))
}

pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match fold(text).as_str() {
        "true" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(not_allowed(text, &["true", "false"])),
    }
}

/// The position of the choice that `text` names.
pub fn choice<S: AsRef<str>>(text: &str, choices: &[S]) -> Result<usize, String> {
    position(text, choices).ok_or_else(|| not_allowed(text, choices))
}

fn not_allowed<S: AsRef<str>>(text: &str, choices: &[S]) -> String {
    let hint = hint(text, choices);
    format!("'{}' is not allowed: {hint}", excerpt(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: Kind, text: &str) -> String {
        match Setting::new("it", "", kind, "", "").read(text) {
            Ok(values) => joined(values, "|"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn lists_and_ranges_mix() {
        assert_eq!(read(Kind::Number(0, 9), "0..2, 5,2"), "0|1|2|5");
        assert_eq!(
            read(Kind::Force, "1-2d8@+1,3, 1@-1 2"),
            "1d8@+1|2d8@+1|3|1d6@-1 2d6"
        );
        assert_eq!(read(Kind::Limit(200), "3,none"), "3|none");
        assert_eq!(read(Kind::YesNo, "Yes,off"), "true|false");
    }

    #[test]
    fn a_range_of_forces_can_be_of_any_die() {
        assert_eq!(read(Kind::Force, "1..1d8"), "1d8");
        assert_eq!(
            read(Kind::Force, "1..2d[0,100],3"),
            "it: list 2 to 20 faces, each from 0 to 20, as in 4d[2,3,3,4,4,5]"
        );
        assert_eq!(read(Kind::Force, "1..2d{0, 1},3"), "1d[0,1]|2d[0,1]|3");
        assert!(read(Kind::Force, "3, 4..6d8+1").ends_with("write 3,4..6d8@+1"));
    }

    #[test]
    fn a_comma_in_a_number_is_never_guessed_at() {
        let rounds = Kind::Number(1, 10_000);
        assert_eq!(read(rounds, "1,000"), "1000");
        assert_eq!(read(rounds, "50,100"), "50|100");
        assert!(read(rounds, "1,500").contains("one number or two"));
        assert_eq!(read(rounds, "1, 500"), "1|500");
    }

    #[test]
    fn a_huge_range_is_refused_without_being_listed() {
        assert!(read(Kind::Number(-20, 20), "0..99999999999999").contains("-20 to 20"));
        assert!(read(Kind::Force, "1..99999999999999").contains("at most 200"));
    }
}
