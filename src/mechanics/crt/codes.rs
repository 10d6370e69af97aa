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
    /// The legend's words for it.
    pub in_the_legend: Option<String>,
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

/// Whether a key's words give losses of their own, so that the code's usual meaning is ruled out.
fn counts_losses(words: &str) -> bool {
    let words = words.to_lowercase();
    ["step", "half", "%"]
        .iter()
        .any(|word| words.contains(word))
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

        let mut codes = Self::default();
        for &text in &texts {
            let losses = pair(text).filter(|losses| is_all_pairs || !losses.contains(&Loss::All));
            let as_a_pair = losses.map(|[first, second]| match choices.is_defender_first {
                true => Meaning::of_losses([second, first]),
                false => Meaning::of_losses([first, second]),
            });
            let chosen = legend.entry(text, &texts);
            codes.has_pairs |=
                chosen.is_none() && losses.is_some_and(|[first, second]| first != second);
            let (usual, words) = (as_a_pair.or(Meaning::usual(text)), printed.words_for(text));
            let unaided = match words.map(|words| (words, Meaning::of_a_key(words))) {
                Some((_, Some(meaning))) => Some(meaning),
                Some((words, None)) if counts_losses(words) => None,
                Some((words, None))
                    if chosen.is_none() && !words.eq_ignore_ascii_case("exchange") =>
                {
                    let (code, words) = (excerpt(text), excerpt(words));
                    codes.notes.extend(usual.as_ref().map(|meaning| format!(
                        "the key's words for {code} ('{words}') were not understood, so it has its \
                         usual meaning: {meaning}. If that is wrong, give it a legend"
                    )));
                    usual
                }
                _ => usual,
            };
            codes.add(Code {
                text: text.to_owned(),
                needs_the_legend: unaided.is_none(),
                in_the_legend: chosen.map(|entry| entry.words.clone()),
                meaning: chosen.map(|entry| entry.meaning.clone()).or(unaided),
                conditions: [0; 2],
            })?;
        }

        if codes.has_pairs {
            let [first, second] = if choices.is_defender_first {
                ["defender", "attacker"]
            } else {
                ["attacker", "defender"]
            };
            codes.notes.push(format!(
                "in a pair of losses the {first}'s comes first, so 2/1 costs it 2 and the {second} 1. 'pairs' changes that"
            ));
        }
        let is_unused = |code: &&String| {
            texts
                .iter()
                .all(|text| text.to_lowercase() != code.to_lowercase())
        };
        let unused = legend.0.iter().map(|entry| &entry.code).filter(is_unused);
        let unused = Vec::from_iter(unused.map(|code| excerpt(code)));
        if !unused.is_empty() {
            codes.notes.push(format!(
                "the legend explains {}, which no cell holds",
                list_some(unused)
            ));
        }
        Ok(codes)
    }

    /// What was made of each code that is more than a plain loss.
    pub fn account(&self) -> Option<String> {
        let tell = |code: &Code| {
            let is_a_word = code.in_the_legend.is_some() || code.text.contains(char::is_alphabetic);
            let meaning = code.meaning.as_ref().filter(|_| is_a_word)?;
            Some(format!("{} as \"{meaning}\"", excerpt(&code.text)))
        };
        let told = Vec::from_iter(self.all.iter().filter_map(tell));
        (!told.is_empty()).then(|| format!("codes were taken so: {}", list_some(told)))
    }

    fn add(&mut self, mut code: Code) -> Result<()> {
        for side in Side::BOTH {
            for name in code
                .meaning
                .iter()
                .flat_map(|meaning| &meaning.conditions[side])
            {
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
                code.conditions[side] |= self.named(|own| own == name);
            }
        }
        self.places.insert(code.text.clone(), self.all.len());
        self.all.push(code);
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

    /// The conditions that a side can suffer without suffering this one.
    pub fn inflicted_without(&self, condition: &str) -> impl Iterator<Item = &str> {
        let it = self.named(|name| name == condition);
        let suffered = self.all.iter().flat_map(|code| code.conditions);
        self.names_in(
            suffered
                .filter(|own| own & it == 0)
                .fold(0, |all, own| all | own),
        )
    }

    /// Every loss that a code inflicts.
    pub fn losses(&self) -> impl Iterator<Item = Loss> {
        let meanings = self.all.iter().flat_map(|code| &code.meaning);
        meanings.flat_map(|meaning| meaning.losses.iter().flatten().copied())
    }

    /// Whether any of those is a number of strength points.
    pub fn has_numbered_losses(&self) -> bool {
        self.losses().any(|loss| matches!(loss, Loss::Points(_)))
    }

    pub fn are_all_known(&self) -> bool {
        self.all.iter().all(|code| code.meaning.is_some())
    }

    /// Refuses to go on while any code has no meaning.
    pub fn check_all_known(&self, printed: &Printed) -> Result<()> {
        let unknown = self.all.iter().filter(|code| code.meaning.is_none());
        let unknown = Vec::from_iter(unknown.map(|code| {
            let shown = excerpt(&code.text);
            match printed.words_for(&code.text) {
                Some(words) => format!(
                    "{shown} (the key's '{}' was not understood)",
                    excerpt(words)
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
