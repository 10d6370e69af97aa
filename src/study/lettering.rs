//! The words that a designer puts on charts.

use crate::dice::Side;
use crate::words::tidy;

#[derive(Clone, Debug, Default)]
pub struct Lettering {
    /// Of a whole study or command. A sweep may have one of its own beneath it.
    pub title: Option<String>,
    pub names: [Option<String>; 2],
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
        let [attacker, defender] = &mut self.names;
        let fields = [&mut self.title, attacker, defender, &mut self.caption];
        for (field, (key, _)) in fields.into_iter().zip(Self::KEYS) {
            if let Some(text) = text(key) {
                let text = text.replace(char::is_control, " ").trim().to_owned();
                *field = Some(text).filter(|text| !tidy(text).is_empty());
            }
        }
        self
    }

    /// Our words, with the sides' names in place of "the attacker" and "the defender".
    pub fn rename(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| self.names[side].is_some())
        {
            // A name may be one or many, so no verb may follow it.
            text = text.replace(
                &format!("that the {side} wins"),
                &format!("of a win for the {side}"),
            );
            text = text.replace(
                &format!("that the {side} suffers"),
                &format!("for the {side} of suffering"),
            );
            text = text.replace(&format!("{side} wins"), &format!("win for the {side}"));
        }
        let mut renamed = String::new();
        for piece in text.split_inclusive(|c: char| !c.is_alphanumeric() && !"'_-".contains(c)) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let stem = word.strip_suffix("'s").unwrap_or(word);
            let side = Side::named(&stem.to_lowercase());
            let Some(name) = side.and_then(|side| self.names[side].as_ref()) else {
                renamed += piece;
                continue;
            };
            let last = renamed.rsplit(' ').nth(1).unwrap_or_default();
            if last.eq_ignore_ascii_case("the") && renamed.ends_with(' ') {
                renamed.truncate(renamed.len() - "the ".len());
            }
            renamed += name;
            if stem != word {
                renamed += if name.ends_with('s') { "'" } else { "'s" };
            }
            renamed += &piece[word.len()..];
        }
        renamed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_the_sides_places_and_nothing_else() {
        let names = ["Royalists", "The defender of Hull"].map(|name| Some(name.to_owned()));
        let lettering = Lettering {
            names,
            ..Lettering::default()
        };
        for (ours, theirs) in [
            (
                "Attacker's dice 6; defender's Grit 2",
                "Royalists' dice 6; The defender of Hull's Grit 2",
            ),
            (
                "Chance that the attacker wins",
                "Chance of a win for Royalists",
            ),
            (
                "SP lost by the attacker (average 1)",
                "SP lost by Royalists (average 1)",
            ),
            ("strikes attacker-first", "strikes attacker-first"),
        ] {
            assert_eq!(lettering.rename(ours), theirs);
        }
    }
}
