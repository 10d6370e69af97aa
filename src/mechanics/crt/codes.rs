//! The codes in a table's cells, and where the meaning of each came from.

use std::collections::{BTreeSet, HashMap};

use super::legend::{EXAMPLE, Legend, Loss, Meaning, pair};
use super::printed::Printed;
use super::table::Choices;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::words::{excerpt, list_some};

/// A set of a table's conditions, with a bit for each.
pub type Conditions = u32;

#[derive(Debug)]
pub struct Code {
    /// As it is written, with a dash for an empty cell.
    pub text: String,
    pub meaning: Option<Meaning>,
    /// Whether it has no meaning but the one that the legend gives it.
    pub needs_the_legend: bool,
    /// Those of its meaning, for the roller and for its enemy.
    pub conditions: [Conditions; 2],
}

#[derive(Debug, Default)]
pub struct Codes {
    pub all: Vec<Code>,
    places: HashMap<String, usize>,
    /// Every condition that a code inflicts.
    pub conditions: Vec<String>,
    pub has_pairs: bool,
    /// How they were taken.
    pub notes: Vec<String>,
}

fn written(cell: &str) -> &str {
    if cell.is_empty() { "-" } else { cell }
}

impl Codes {
    pub fn new(printed: &Printed, choices: &Choices) -> Result<Self> {
        let legend = Legend::read(choices.legend.as_deref().unwrap_or_default())?;
        let cells = printed.cells.iter().flatten().map(|cell| written(cell));
        let texts = Vec::from_iter(BTreeSet::from_iter(cells));
        let does_nothing = |text: &str| Meaning::usual(text) == Some(Meaning::default());
        let is_all_pairs = texts
            .iter()
            .all(|text| pair(text).is_some() || does_nothing(text));

        let (mut codes, mut explained) = (Self::default(), Vec::new());
        for &text in &texts {
            let entry = printed.key.iter().find(|entry| entry.code == text);
            let losses = pair(text).filter(|losses| is_all_pairs || !losses.contains(&Loss::All));
            let as_a_pair = losses.map(|[first, second]| match choices.is_defender_first {
                true => Meaning::of_losses([second, first]),
                false => Meaning::of_losses([first, second]),
            });
            let unaided = entry.and_then(|entry| Meaning::read(&entry.words));
            let is_in_the_key = unaided.is_some();
            let unaided = unaided.or(as_a_pair.clone()).or(Meaning::usual(text));
            let chosen = legend.meaning(text, &texts).cloned();
            let meaning = chosen.clone().or(unaided.clone());

            let shown = excerpt(text);
            match (&meaning, entry) {
                (Some(meaning), Some(entry)) if !is_in_the_key && chosen.is_none() => {
                    codes
                        .notes
                        .extend((!entry.words.eq_ignore_ascii_case("exchange")).then(|| {
                        format!(
                            "the key's words for {shown} ('{}') were not understood, so it has its \
                         usual meaning: {meaning}. If that is wrong, give it a legend",
                            excerpt(&entry.words)
                        )
                    }));
                }
                _ => {}
            }
            if let Some(meaning) = &meaning {
                let is_a_pair = Some(meaning) == as_a_pair.as_ref() && chosen.is_none();
                let tells_the_order = is_a_pair && meaning.losses[0] != meaning.losses[1];
                let is_a_word =
                    !is_a_pair && (text.contains(char::is_alphabetic) || chosen.is_some());
                if is_a_word || tells_the_order && !codes.has_pairs {
                    explained.push(format!("{shown} as \"{meaning}\""));
                }
                codes.has_pairs |= tells_the_order;
            }
            codes.add(text, meaning, unaided.is_none())?;
        }

        if codes.has_pairs {
            let first = if choices.is_defender_first {
                "defender"
            } else {
                "attacker"
            };
            codes.notes.push(format!(
                "in a pair of losses, the {first}'s comes first ('pairs' changes that)"
            ));
        }
        let is_news = printed.name != "classic" || choices.legend.is_some();
        if is_news && !explained.is_empty() {
            codes
                .notes
                .insert(0, format!("codes were taken so: {}", list_some(explained)));
        }
        let is_unused = |code: &&String| {
            texts
                .iter()
                .all(|text| text.to_lowercase() != code.to_lowercase())
        };
        let unused = legend.0.iter().map(|entry| &entry.0).filter(is_unused);
        let unused = Vec::from_iter(unused.map(|code| excerpt(code)));
        if !unused.is_empty() {
            codes.notes.push(format!(
                "the legend explains {}, which no cell holds",
                list_some(unused)
            ));
        }
        Ok(codes)
    }

    fn add(&mut self, text: &str, meaning: Option<Meaning>, needs_the_legend: bool) -> Result<()> {
        let mut conditions = [0; 2];
        for side in Side::BOTH {
            for name in meaning.iter().flat_map(|meaning| &meaning.conditions[side]) {
                if !self.conditions.contains(name) {
                    self.conditions.push(name.clone());
                }
                if self.conditions.len() > Conditions::BITS as usize {
                    return Err(Error::Limit {
                        what: "the number of conditions in the legend".into(),
                        limit: Conditions::BITS.to_string(),
                        fix: "give those that play alike one name",
                    });
                }
                conditions[side] |= self.named(|own| own == name);
            }
        }
        self.places.insert(text.to_owned(), self.all.len());
        self.all.push(Code {
            text: text.to_owned(),
            meaning,
            needs_the_legend,
            conditions,
        });
        Ok(())
    }

    /// The place of the code in one of the table's cells.
    pub fn place(&self, cell: &str) -> usize {
        self.places[written(cell)]
    }

    /// The conditions whose names pass a test.
    pub fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Conditions {
        let places = (0..).zip(&self.conditions);
        places
            .filter(|(_, name)| is_wanted(name))
            .map(|(at, _)| 1 << at)
            .sum()
    }

    pub fn names_in(&self, conditions: Conditions) -> impl Iterator<Item = &str> {
        let places = (0..).zip(&self.conditions);
        places
            .filter(move |(at, _)| conditions & (1 << at) != 0)
            .map(|(_, name)| name.as_str())
    }

    /// Refuses to go on while any code has no meaning.
    pub fn check_all_known(&self, printed: &Printed) -> Result<()> {
        let unknown = self.all.iter().filter(|code| code.meaning.is_none());
        let unknown = Vec::from_iter(unknown.map(|code| {
            let shown = excerpt(&code.text);
            match printed.key.iter().find(|entry| entry.code == code.text) {
                Some(entry) => format!(
                    "{shown} (the key's '{}' was not understood)",
                    excerpt(&entry.words)
                ),
                None => shown,
            }
        }));
        if unknown.is_empty() {
            return Ok(());
        }
        let problem = format!(
            "say what the table means by {}, since games use the same codes for different things. \
             A legend is written like \"{EXAMPLE}; X=none\". Until then, only the chance of each code \
             can be found ('odds' with --measure code, and no --out)",
            list_some(unknown)
        );
        Err(Error::setting("legend", problem))
    }
}
