//! A combat results table as it is printed, before anything is made of its words.

use std::sync::{Arc, LazyLock};

use super::read;
use crate::error::Result;
use crate::{input, sheet};

pub static CLASSIC: LazyLock<Arc<Printed>> = LazyLock::new(|| {
    let table = Printed::from_bytes("classic", include_bytes!("classic.csv"));
    Arc::new(table.expect("a built-in table"))
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Printed {
    /// What messages call it.
    pub name: String,
    pub corner: String,
    /// The headings along the top, and those down the side.
    pub top: Vec<String>,
    pub side: Vec<String>,
    /// A line for each heading of `side`.
    pub cells: Vec<Vec<String>>,
    /// What the key beneath it says of some codes.
    pub key: Vec<KeyEntry>,
    /// What was left out or recovered in reading it.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeyEntry {
    pub code: String,
    pub words: String,
}

/// Whether some words head the rolls: `Die roll`, `2d6`.
pub fn names_the_roll(text: &str) -> bool {
    let is_a_name = |word: &str| ["die", "dice", "roll", "dr"].contains(&word);
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .any(is_a_name)
        || dice_in(text).is_some()
}

/// Such as `2d6` or `d10`.
pub fn dice_in(text: &str) -> Option<String> {
    let is_dice = |word: &&str| {
        let (count, sides) = word.split_once('d').unwrap_or_default();
        count.bytes().all(|c| c.is_ascii_digit()) && matches!(sides.parse(), Ok(2..=100))
    };
    let text = text.to_lowercase();
    text.split(|c: char| !c.is_alphanumeric())
        .find(is_dice)
        .map(str::to_owned)
}

impl Printed {
    /// Whether its corner says that the rolls are along the top, as `Firepower \ Die roll` does.
    pub fn has_rolls_on_top(&self) -> bool {
        let (side, top) = self.corner.split_once('\\').unwrap_or_default();
        names_the_roll(top) && !names_the_roll(side)
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        input::check_size(name, bytes)?;
        read::table(name, bytes).map_err(|fault| fault.in_file(name))
    }

    /// Whether a file has the shape of one, whatever its mistakes.
    pub fn is_in(bytes: &[u8]) -> bool {
        input::check_size("", bytes).is_ok() && read::has_headings(bytes)
    }

    /// What the key says of a code.
    pub fn words_for(&self, code: &str) -> Option<&str> {
        let entry = self.key.iter().find(|entry| entry.code == code);
        entry.map(|entry| entry.words.as_str())
    }

    /// Notes on it, each after its name.
    pub fn named(&self, notes: Vec<String>) -> Vec<String> {
        notes
            .iter()
            .map(|note| format!("{}: {note}", self.name))
            .collect()
    }

    /// Its headings, and then each line with its own.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let headed = |first: &String, rest: &[String]| [std::slice::from_ref(first), rest].concat();
        let mut lines = vec![headed(&self.corner, &self.top)];
        lines.extend(
            self.side
                .iter()
                .zip(&self.cells)
                .map(|(h, cells)| headed(h, cells)),
        );
        lines
    }

    /// With its key, as a spreadsheet can open it without making times and dates of it.
    pub fn to_csv(&self) -> String {
        self.written(|text| match text.parse::<u32>().is_ok() || text == "-" {
            true => text.to_owned(),
            false => sheet::shield(text).into_owned(),
        })
    }

    /// The same with every cell as it is, for inside a study.
    pub fn to_plain_csv(&self) -> String {
        self.written(str::to_owned)
    }

    fn written(&self, cell: impl Fn(&str) -> String) -> String {
        let mut lines = self.lines();
        for KeyEntry { code, words } in &self.key {
            let line = lines.push_mut(vec![format!("{code} = {words}")]);
            line.resize(self.top.len() + 1, String::new());
        }
        let line = |cells: &Vec<String>| cells.iter().map(|text| cell(text)).collect();
        sheet::to_csv(lines.iter().map(line))
    }
}
