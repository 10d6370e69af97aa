//! What the rows of a results table do.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::sheet::is_a_date;
use crate::words::{excerpt, fold, joined, list, position, shorten, tidy};

const MOST_LOSSES: i32 = 1000;
const MOST_CONDITIONS: usize = 10;
const MOST_LETTERS: usize = 200;
/// The conditions of the standard table.
const KNOWN: [&str; 4] = ["disordered", "retire", "retreat", "surrender"];
/// What other games call a strength point.
const LOSS_WORDS: &str = "hit step casualty casualties loss losses wound damage hp kill figure";

/// What one row adds to those below it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effects {
    /// As their author wrote them.
    conditions: Vec<String>,
    losses: i32,
    wording: Wording,
}

/// A row's losses in its author's words, if those are not SP: `1 hit`. They make no row differ from another.
#[derive(Clone, Debug, Default, Eq)]
struct Wording(Option<String>);

impl PartialEq for Wording {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Wording {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Effects {
    /// Reads `Retire + 2 SP`.
    pub fn read(text: &str) -> Result<Self, String> {
        let mut effects = Self::default();
        for part in tidy(text).split('+').map(str::trim) {
            // A comma or an "and" may be part of a name, unless what it joins is known.
            let joined = part.replace(" and ", ",");
            let mut pieces: Vec<&str> = joined.split([',', ';', '&']).collect();
            let is_known = |piece: &&str| KNOWN.contains(&bare(piece).as_str());
            let has_losses = mentions_losses(part) || pieces.iter().any(|p| losses(p).is_some());
            if !has_losses && !pieces.iter().all(is_known) {
                pieces = vec![part];
            }
            for piece in pieces.into_iter().filter(|piece| !says_nothing(piece)) {
                // A full stop or a footnote's mark is no part of a name.
                let name = piece.trim_end_matches(['.', '!', '*', '†', ' ']);
                effects.add(name.trim_start())?;
            }
        }
        Ok(effects)
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let shown = excerpt(text);
        if is_a_date(text) || position(text, &["true", "false"]).is_some() {
            return Err(format!(
                "'{shown}' is not an effect: a spreadsheet may have changed what you typed. Write \
                 a loss or a condition, as in '2 SP' or 'Retire'"
            ));
        } else if let Some(losses) = losses(text) {
            self.lose(losses, Some(text).filter(|text| !mentions_losses(text)));
        } else if mentions_losses(text) {
            return Err(format!(
                "'{shown}' is not a plain SP loss: write a whole number, with + between effects, \
                 as in 'Retire + 2 SP'"
            ));
        } else if !text.contains(|c: char| !c.is_ascii_digit() && !matches!(c, '-' | '.' | ',')) {
            return Err(format!(
                "the effect '{shown}' is only a number: write '{shown} SP' if it is a loss, or \
                 check that the cells are under the right headings"
            ));
        } else {
            self.conditions.push(text.to_owned());
        }
        self.check_size()
    }

    fn lose(&mut self, losses: i32, written: Option<&str>) {
        if losses != 0 {
            self.wording = Wording(written.filter(|_| self.losses == 0).map(str::to_owned));
            self.losses = self.losses.saturating_add(losses);
        }
    }

    /// As it is shown, but with its author's words for its losses.
    pub fn as_written(&self) -> String {
        match &self.wording.0 {
            Some(losses) => joined(self.conditions.iter().chain([losses]), " + "),
            None => self.to_string(),
        }
    }

    fn check_size(&self) -> Result<(), String> {
        let is_long = |name: &String| name.chars().count() > MOST_LETTERS;
        if self.losses > MOST_LOSSES
            || self.conditions.len() > MOST_CONDITIONS
            || self.conditions.iter().any(is_long)
        {
            return Err(format!(
                "a row can hold at most {MOST_LOSSES} SP and {MOST_CONDITIONS} conditions, each \
                 of {MOST_LETTERS} letters or fewer"
            ));
        }
        Ok(())
    }

    /// Reads a cell of a column of losses: `2`, or `2 SP`.
    pub fn add_losses(&mut self, text: &str) -> Result<(), String> {
        if says_nothing(text) || text == "0" {
            return Ok(());
        }
        if self.losses > 0 {
            return Err(
                "this row has losses in its effect and in the column of losses: keep one".into(),
            );
        }
        self.add(&match losses(text) {
            Some(_) => text.to_owned(),
            None => format!("{text} SP"),
        })
    }

    /// Adds the effects of a further line of the same row.
    pub fn join(&mut self, more: &Self) -> Result<(), String> {
        self.conditions.extend_from_slice(&more.conditions);
        self.lose(more.losses, more.wording.0.as_deref());
        self.check_size()
    }

    /// The conditions that sound like losses, such as `D3 hits`.
    pub fn doubtful(&self) -> impl Iterator<Item = &String> {
        let is_doubtful = |name: &&String| words(name).iter().any(|word| is_loss_word(word));
        self.conditions.iter().filter(is_doubtful)
    }

    pub fn conditions(&self) -> &[String] {
        &self.conditions
    }

    pub fn losses(&self) -> i32 {
        self.losses
    }

    pub fn is_empty(&self) -> bool {
        self.losses == 0 && self.conditions.is_empty()
    }
}

impl fmt::Display for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.conditions.clone();
        parts.extend((self.losses > 0).then(|| format!("{} SP loss", self.losses)));
        if parts.is_empty() {
            return f.write_str("No effect");
        }
        f.write_str(&parts.join(" + "))
    }
}

/// The form in which conditions are matched: `Surrender!` is `surrender`.
fn bare(text: &str) -> String {
    let marks = ['-', '.', '*', '†', '!', '(', ')'];
    fold(text).trim_matches(marks).to_owned()
}

pub fn says_nothing(text: &str) -> bool {
    let nothing = [
        "",
        "no-effect",
        "no-result",
        "none",
        "nothing",
        "nil",
        "n/a",
    ];
    nothing.contains(&bare(text).as_str())
}

/// The runs of letters and the runs of anything else, so that `1SP` is two words.
fn words(text: &str) -> Vec<String> {
    let mut text = text.to_lowercase().replace("strength point", "sp");
    if text.contains(|c: char| c.is_ascii_digit()) {
        text = text.replace("strength", "sp");
    }
    let chars: Vec<char> = text.replace("s.p", "sp").chars().collect();
    let mut words = Vec::new();
    for run in chars.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()) {
        let run = String::from_iter(run);
        words.push(run.trim_matches([' ', '-', '(', ')', ':', '!']).to_owned());
    }
    words.retain(|word| !word.is_empty() && word != ".");
    words
}

fn mentions_losses(text: &str) -> bool {
    words(text).iter().any(|word| word == "sp" || word == "sps")
}

pub fn is_loss_word(word: &str) -> bool {
    let single = word.strip_suffix('s').unwrap_or(word);
    let mut names = LOSS_WORDS.split(' ');
    single == "sp" || names.any(|name| name == word || name == single)
}

/// The SP of `1SP`, `2 SP loss`, `Lose a step`, `3 hits` or `SP loss`.
pub fn losses(text: &str) -> Option<i32> {
    const FILLER: &str = "lose loses lost take takes suffer suffers of x";
    const NUMBERS: [&str; 6] = ["one", "two", "three", "four", "five", "six"];
    let all = words(text);
    let mut rest = all.clone();
    rest.retain(|word| !is_loss_word(word) && FILLER.split(' ').all(|filler| filler != word));
    match &rest[..] {
        _ if !all.iter().any(|word| is_loss_word(word)) => None,
        // `Step loss` is one step, but `Casualties` may be anything.
        [] => (mentions_losses(text) || all.len() > 1 && !all[0].ends_with('s')).then_some(1),
        [number] if number == "a" => Some(1),
        [number] => match position(number, &NUMBERS) {
            Some(at) => Some(at as i32 + 1),
            None => number.parse().ok(),
        },
        _ => None,
    }
}

/// The effects of a table's rows, from row 1 up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ladder {
    rows: Vec<Effects>,
    /// The SP lost in all, from row 0 up.
    losses: Vec<i32>,
    /// Each condition in lower case, and the lowest row that has it.
    conditions: Vec<(String, usize)>,
    /// Whether a row inflicts every row below it too.
    is_cumulative: bool,
}

impl Ladder {
    pub fn new(rows: impl IntoIterator<Item = Effects>) -> Self {
        let rows = Vec::from_iter(rows);
        let mut losses = vec![0];
        let mut conditions: Vec<(String, usize)> = Vec::new();
        for (below, effects) in rows.iter().enumerate() {
            losses.push(losses[below] + effects.losses);
            for name in effects.conditions.iter().map(|name| name.to_lowercase()) {
                if conditions.iter().all(|known| bare(&known.0) != bare(&name)) {
                    conditions.push((name, below + 1));
                }
            }
        }
        Self {
            rows,
            losses,
            conditions,
            is_cumulative: true,
        }
    }

    /// The same rows, each standing alone.
    pub fn with_own_rows(&self) -> Self {
        let own = self.rows.iter().map(|effects| effects.losses);
        Self {
            losses: [0].into_iter().chain(own).collect(),
            is_cumulative: false,
            ..self.clone()
        }
    }

    pub fn is_cumulative(&self) -> bool {
        self.is_cumulative
    }

    /// The effects of a row, and of any that it includes.
    fn included(&self, row: usize) -> &[Effects] {
        match self.is_cumulative {
            true => &self.rows[..row],
            false => &self.rows[row.saturating_sub(1)..row],
        }
    }

    /// Whether each row, from row 0 up, inflicts any of these conditions.
    pub fn rows_with<S: AsRef<str>>(&self, names: &[S]) -> Vec<bool> {
        self.highest_of(names).iter().map(Option::is_some).collect()
    }

    /// For each row from 0 up, which of some conditions is the highest that it inflicts. Within a
    /// row, that is the first written.
    pub fn highest_of<S: AsRef<str>>(&self, names: &[S]) -> Vec<Option<usize>> {
        let names: Vec<String> = names.iter().map(|name| bare(name.as_ref())).collect();
        let mut rows = vec![None];
        for (below, effects) in self.rows.iter().enumerate() {
            let place = |own: &String| names.iter().position(|name| *name == bare(own));
            let own = effects.conditions.iter().find_map(place);
            rows.push(own.or(rows[below].filter(|_| self.is_cumulative)));
        }
        rows
    }

    /// A condition as this ladder spells it, in lower case, if it has it.
    pub fn spelling(&self, condition: &str) -> Option<&str> {
        let mut names = self.conditions().map(|(name, _)| name);
        names.find(|name| bare(name) == bare(condition))
    }

    pub fn does_nothing(&self, row: usize) -> bool {
        self.included(row).iter().all(Effects::is_empty)
    }

    /// Each condition, and a test of whether a row inflicts it.
    pub fn inflicting(&self) -> impl Iterator<Item = (&str, impl Fn(usize) -> bool)> {
        self.conditions().map(|(name, first)| {
            let own_rows = (!self.is_cumulative).then(|| self.rows_with(&[name]));
            (name, move |row| {
                own_rows.as_ref().map_or(row >= first, |rows| rows[row])
            })
        })
    }

    pub fn rows(&self) -> &[Effects] {
        &self.rows
    }

    pub fn top(&self) -> usize {
        self.rows.len()
    }

    pub fn losses(&self, row: usize) -> i32 {
        self.losses[row]
    }

    pub fn conditions(&self) -> impl Iterator<Item = (&str, usize)> {
        self.conditions
            .iter()
            .map(|(name, row)| (name.as_str(), *row))
    }

    /// The lowest row that inflicts a condition.
    pub fn first_with(&self, condition: &str) -> Option<usize> {
        let mut conditions = self.conditions();
        conditions.find_map(|(name, row)| (bare(name) == bare(condition)).then_some(row))
    }

    /// The lowest row that does anything.
    pub fn first_effect(&self) -> Option<usize> {
        (1..=self.top()).find(|row| !self.rows[row - 1].is_empty())
    }

    /// What a row adds, for a label.
    pub fn label(&self, row: usize) -> String {
        match row {
            0 => Effects::default().to_string(),
            _ => self.rows[row - 1].to_string(),
        }
    }

    /// A row's worst conditions and all of its SP: `Retire, 2 SP`.
    pub fn brief(&self, row: usize) -> String {
        let mut from_the_top = self.included(row).iter().rev().map(|row| &row.conditions);
        let worst = from_the_top.find(|conditions| !conditions.is_empty());
        let mut parts = Vec::from_iter(worst.map(|names| shorten(&names.join(", "), 34)));
        parts.extend((self.losses[row] > 0).then(|| format!("{} SP", self.losses[row])));
        if parts.is_empty() {
            return Effects::default().to_string();
        }
        parts.join(", ")
    }

    /// The same after the row's number: `4: Retire, 2 SP`.
    pub fn numbered(&self, row: usize) -> String {
        format!("{row}: {}", self.brief(row))
    }

    /// Everything that a row inflicts: `Disordered, Retire and 2 SP`.
    pub fn inflicted(&self, row: usize) -> String {
        let mut parts: Vec<String> = Vec::new();
        for name in self.included(row).iter().flat_map(|row| &row.conditions) {
            if position(name, &parts).is_none() {
                parts.push(name.clone());
            }
        }
        parts.extend((self.losses[row] > 0).then(|| format!("{} SP", self.losses[row])));
        if parts.is_empty() {
            "no effect".to_owned()
        } else {
            list(&parts, "and")
        }
    }
}
