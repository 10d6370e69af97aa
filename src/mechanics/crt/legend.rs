//! What a code means: as a legend says, or as the cell itself shows.

use std::fmt;

use crate::dice::Side;
use crate::error::{Error, Result};
use crate::settings::numbers::whole;
use crate::words::{excerpt, fold, joined, tidy};

pub const EXAMPLE: &str = "D1=defender 1; BR=attacker retreat + defender retreat";
/// Words that make a sentence of a meaning, without changing it.
const FILLER: &str = "the is are must lose loses loss losses take takes suffer suffers side sides \
                      step steps sp strength point points hit hits its of";
const NUMBERS: [&str; 7] = ["zero", "one", "two", "three", "four", "five", "six"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Points(u16),
    All,
    /// Rounded up.
    Half,
    /// The smaller side's strength.
    Match,
}

impl Loss {
    pub fn of(self, own: u16, enemy: u16) -> u16 {
        match self {
            Self::Points(points) => points,
            Self::All => own,
            Self::Half => own.div_ceil(2),
            Self::Match => own.min(enemy),
        }
    }

    fn read(word: &str) -> Option<Self> {
        let spelt = NUMBERS.iter().position(|&number| number == word);
        Some(match word {
            "all" | "eliminated" | "destroyed" => Self::All,
            "half" => Self::Half,
            "match" => Self::Match,
            _ => Self::Points(spelt.map(|number| number as u16).or(points(word))?),
        })
    }
}

fn points(text: &str) -> Option<u16> {
    let number = whole(text).filter(|_| !text.starts_with(['+', '-']))?;
    number.try_into().ok()
}

/// What a code does to the side that rolled, and to its enemy. `Side::Attacker` is the roller.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meaning {
    pub losses: [Vec<Loss>; 2],
    /// In lower case.
    pub conditions: [Vec<String>; 2],
}

impl Meaning {
    /// `defender 1 + defender retreat`, or the same as a key would put it: `Defender loses 1 step
    /// and retreats`. Anything that is not plainly one of these is `None`.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut meaning = Self::default();
        if ["none", "no effect", "nothing", "no result"].contains(&text.trim()) {
            return Some(meaning);
        }
        let mut sides: &[Side] = &[];
        for clause in text.replace(" and ", "+").split(['+', ',']) {
            let mut words = Vec::from_iter(clause.split_whitespace());
            words.retain(|&word| FILLER.split_whitespace().all(|filler| filler != word));
            let named: &[Side] = match words.first()?.trim_end_matches('s') {
                "attacker" => &[Side::Attacker],
                "defender" => &[Side::Defender],
                "both" | "each" => &Side::BOTH,
                _ => &[],
            };
            if !named.is_empty() {
                sides = named;
                words.remove(0);
            }
            let word = match words[..] {
                // How far it goes changes no odds.
                ["retreat" | "retreats"] => "retreat",
                ["retreat" | "retreats", far] | ["retreat" | "retreats", far, "hex" | "hexes"]
                    if matches!(Loss::read(far), Some(Loss::Points(_))) =>
                {
                    "retreat"
                }
                [word] => word,
                _ => return None,
            };
            sides.first()?;
            for &side in sides {
                match Loss::read(word) {
                    Some(loss) => meaning.losses[side].push(loss),
                    None if word.starts_with(char::is_alphabetic) => {
                        meaning.conditions[side].push(word.to_owned());
                    }
                    None => return None,
                }
            }
        }
        Some(meaning)
    }

    /// The same, from the sentences of a table's key: `Exchange. Each side loses one step.`
    pub fn of_a_key(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut sentences = Vec::from_iter(text.split(['.', ':']).map(str::trim));
        // Who may advance changes no odds, and a word by itself is only the result's name.
        sentences.retain(|sentence| !sentence.contains("may advance") && !sentence.is_empty());
        if sentences.len() > 1 && !sentences[0].contains(' ') {
            sentences.remove(0);
        }
        let text = sentences.join("+").replace("routs", "routed + retreat");
        let meaning = Self::read(&text.replace("surrenders", "all"))?;
        // `Defender holds` is no condition.
        let mut conditions = meaning.conditions.iter().flatten();
        conditions
            .all(|word| !word.ends_with('s'))
            .then_some(meaning)
    }

    /// That of a number, an empty cell, or one of the few codes that every game uses alike.
    pub fn usual(code: &str) -> Option<Self> {
        Self::read(match fold(code).as_str() {
            "" | "ne" | "•" | "·" => "none",
            dashes if dashes.chars().all(|c| c == '-') => "none",
            "ae" => "attacker all",
            "de" => "defender all",
            "ar" => "attacker retreat",
            "dr" => "defender retreat",
            "ex" => "both match",
            number => {
                return Some(Self::of_losses([
                    Loss::Points(0),
                    Loss::Points(points(number)?),
                ]));
            }
        })
    }

    pub fn of_losses(losses: [Loss; 2]) -> Self {
        let unless_none = |loss| Vec::from_iter((loss != Loss::Points(0)).then_some(loss));
        Self {
            losses: losses.map(unless_none),
            ..Self::default()
        }
    }
}

/// The losses of a cell such as `2/1`, `2-1` or `-/K`, as they are written.
pub fn pair(code: &str) -> Option<[Loss; 2]> {
    let (first, second) = code.split_once('/').or(code.split_once('-'))?;
    let loss = |text: &str| match text.trim() {
        "-" => Some(Loss::Points(0)),
        "K" | "k" => Some(Loss::All),
        number => points(number).map(Loss::Points),
    };
    Some([loss(first)?, loss(second)?])
}

/// `the defender loses 1 and retreats`.
impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let harms = Side::both(|side| {
            let losses = self.losses[side].iter().map(|loss| match loss {
                Loss::Points(points) => format!("loses {points}"),
                Loss::All => "is eliminated".to_owned(),
                Loss::Half => "loses half".to_owned(),
                Loss::Match => "loses the smaller side's strength".to_owned(),
            });
            let conditions = self.conditions[side].iter().map(|name| suffers(name));
            joined(losses.chain(conditions), " and ")
        });
        match harms.each_ref().map(String::as_str) {
            ["", ""] => f.write_str("no effect"),
            [ours, theirs] if ours == theirs => write!(f, "each side {ours}"),
            [ours, ""] => write!(f, "the attacker {ours}"),
            ["", theirs] => write!(f, "the defender {theirs}"),
            [ours, theirs] => write!(f, "the attacker {ours}, and the defender {theirs}"),
        }
    }
}

/// What a side does that has a condition.
pub fn suffers(condition: &str) -> String {
    match condition {
        "retreat" => "retreats".to_owned(),
        _ if condition.ends_with("ed") || condition.ends_with("en") => format!("is {condition}"),
        _ => format!("suffers {condition}"),
    }
}

/// Codes, and what the user says that they mean.
#[derive(Default)]
pub struct Legend(pub Vec<LegendEntry>);

pub struct LegendEntry {
    pub code: String,
    pub words: String,
    pub meaning: Meaning,
}

impl Legend {
    pub fn read(text: &str) -> Result<Self> {
        let wrong = |problem: String| Error::setting("legend", problem);
        let mut legend = Self::default();
        for entry in text
            .split([';', '\n'])
            .map(tidy)
            .filter(|own| !own.is_empty())
        {
            let (code, words) = entry.split_once('=').unwrap_or_default();
            let (code, words) = (code.trim().to_owned(), words.trim().to_owned());
            let Some(meaning) = Meaning::read(&words) else {
                return Err(wrong(format!(
                    "'{}' is not a code and its meaning. Name a side, and then a loss (a number, \
                     all, half or match) or one word for a condition, as in \"{EXAMPLE}; X=none\"",
                    excerpt(&entry)
                )));
            };
            if legend.0.iter().any(|own| own.code == code) {
                return Err(wrong(format!(
                    "'{}' is given twice: keep one",
                    excerpt(&code)
                )));
            }
            legend.0.push(LegendEntry {
                code,
                words,
                meaning,
            });
        }
        Ok(legend)
    }

    /// Capitals matter only where the table has both spellings, such as `Dr` and `DR`.
    pub fn entry(&self, code: &str, all: &[&str]) -> Option<&LegendEntry> {
        let exactly = self.0.iter().find(|own| own.code == code);
        let is_like = |own: &&LegendEntry| {
            own.code.to_lowercase() == code.to_lowercase() && !all.contains(&own.code.as_str())
        };
        exactly.or(self.0.iter().find(is_like))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_meaning_is_read_only_where_it_is_plain() {
        for (text, said) in [
            (
                "defender 1 + defender retreat",
                "the defender loses 1 and retreats",
            ),
            (
                "Defender loses one step and retreats",
                "the defender loses 1 and retreats",
            ),
            ("Defender retreats 2 hexes", "the defender retreats"),
            ("both sides lose half", "each side loses half"),
            ("attacker pinned", "the attacker is pinned"),
            ("No Effect", "no effect"),
        ] {
            assert_eq!(Meaning::read(text).unwrap().to_string(), said);
        }
        for (text, said) in [
            ("Exchange. Each side loses one step.", "each side loses 1"),
            ("Engaged: no effect", "no effect"),
            (
                "Defender retreats 2. Attacker may advance",
                "the defender retreats",
            ),
            ("Defender routs", "the defender is routed and retreats"),
            ("Defender surrenders", "the defender is eliminated"),
        ] {
            assert_eq!(Meaning::of_a_key(text).unwrap().to_string(), said);
        }
        assert_eq!(Meaning::of_a_key("Defender holds"), None);
        for text in [
            "",
            "2",
            "retreat",
            "defender",
            "defender 2 retreat",
            "defender -1",
            "defender may retreat",
        ] {
            assert_eq!(Meaning::read(text), None, "{text}");
        }
    }
}
