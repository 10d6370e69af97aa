//! One cell of a sheet, and what a spreadsheet may have done to it.

use std::ops::Deref;

use super::unshield;
use crate::words::tidy;

/// A cell's text, as a spreadsheet would save it in CSV.
#[derive(Clone, Debug, Default)]
pub struct SheetCell {
    text: String,
    pub stored: Stored,
    /// Kept, since every reader asks, and for each row asks it of the heading too.
    is_filled: bool,
}

/// How a workbook holds a cell. It takes `4-5` for a date and `3:1` for a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stored {
    /// Text or a number, and every cell of a text file.
    #[default]
    AsWritten,
    /// Which of the two was typed first depends on the author's country.
    Date {
        month: u32,
        day: u32,
    },
    Time {
        hours: u32,
        minutes: u32,
    },
}

impl SheetCell {
    /// A workbook's number, to the 15 digits that a spreadsheet shows: 50 × 1.1 is 55.
    pub fn number(value: f64) -> Self {
        let shown: f64 = format!("{value:.14e}").parse().unwrap_or(value);
        let text = shown.to_string();
        // As text, 7.125 could be seven thousand, and 7.1250 could not.
        match text.split_once('.') {
            Some((_, decimals)) if decimals.len() == 3 => (text + "0").into(),
            _ => text.into(),
        }
    }

    pub fn date(year: u32, month: u32, day: u32) -> Self {
        Self {
            stored: Stored::Date { month, day },
            ..format!("{year}-{month:02}-{day:02}").into()
        }
    }

    pub fn time(hours: u32, minutes: u32) -> Self {
        Self {
            stored: Stored::Time { hours, minutes },
            ..format!("{hours}:{minutes:02}:00").into()
        }
    }

    /// A workbook's `2026-04-05`, `03:01:00` or `PT03H01M00S`.
    pub fn of_iso(text: &str) -> Self {
        let parts = text.split(|c: char| !c.is_ascii_digit());
        let numbers: Vec<u32> = parts.filter_map(|part| part.parse().ok()).collect();
        match numbers[..] {
            [year, month, day, ..] if text.find('-') > Some(0) => Self::date(year, month, day),
            [hours, minutes, ..] => Self::time(hours, minutes),
            _ => text.into(),
        }
    }

    /// Whether it says something. Rules drawn with dashes do not.
    pub fn is_filled(&self) -> bool {
        self.is_filled
    }

    pub fn is_a_dash(&self) -> bool {
        !self.is_filled() && self.plain() == "-"
    }

    /// Its text without the marks that spreadsheets and Markdown add.
    pub fn plain(&self) -> String {
        let text = unshield(self.trim());
        // `="1-2"` is how a CSV file tells a spreadsheet to leave text alone.
        let guarded = text.strip_prefix("=\"").and_then(|t| t.strip_suffix('"'));
        tidy(&guarded.unwrap_or(text).replace("**", ""))
    }

    /// Whether a spreadsheet has put a date, a time or an error in place of what was meant, or
    /// left a formula there.
    pub fn is_garbled(&self) -> bool {
        is_a_date(self) || is_an_error(self.trim()) || is_a_formula(self.trim())
    }
}

impl Deref for SheetCell {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<String> for SheetCell {
    fn from(text: String) -> Self {
        let mut cell = Self {
            text,
            ..Self::default()
        };
        cell.is_filled = cell.contains(|c: char| c.is_ascii_alphanumeric())
            || !cell.is_empty() && cell.plain().contains(|c| !"-=:+| ".contains(c));
        cell
    }
}

impl From<&str> for SheetCell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// `#DIV/0!`, `#NV`, `#Н/Д`, `###` or `Err:502`. Each language has its own words, in these shapes.
pub fn is_an_error(text: &str) -> bool {
    if let Some(name) = text.strip_prefix('#') {
        let is_capitals = !name.contains(|c: char| c.is_lowercase() || c.is_whitespace());
        let is_a_word = name.chars().filter(|c| c.is_alphabetic()).count() >= 2
            && !name.starts_with(|c: char| c.is_ascii_digit() || c == '#');
        let is_too_narrow = name.len() >= 2 && name.chars().all(|c| c == '#');
        return is_capitals && is_a_word || is_too_narrow || name.ends_with(['?', '!']);
    }
    text.split_once(':').is_some_and(|(word, code)| {
        let is_a_word = !word.is_empty() && word.trim_end().chars().all(char::is_alphabetic);
        is_a_word && matches!(code.parse(), Ok(501..=540_u16))
    })
}

/// `=D2-1` or `=SUM(B2:B4)`, which a program wrote and no spreadsheet has worked out.
fn is_a_formula(text: &str) -> bool {
    text.strip_prefix('=').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_uppercase() || c == '$')
            && rest.contains(|c: char| c.is_ascii_digit())
    })
}

/// `04-Jul`, `4/7/2026`, `2026-07-04` or `03:01:00 AM`.
pub fn is_a_date(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
                          november december";
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|m| m.starts_with(word));
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower
        .split(['-', '/', '.', ' ', ',', ':'])
        .filter(|part| !["", "am", "pm"].contains(part))
        .collect();
    let numbers = parts
        .iter()
        .filter(|part| part.parse::<u32>().is_ok())
        .count();
    let months = parts.iter().filter(|part| is_month(part)).count();
    let has_three_parts = numbers >= 3
        && (text.matches(['-', '/', '.']).count() == 2 || text.matches(':').count() == 2);
    numbers + months == parts.len() && (has_three_parts || months == 1 && numbers > 0)
}

/// A value without its footnote's mark: `13*`, `4+†`, `13¹` or `13[a]`.
pub fn unmarked(text: &str) -> &str {
    let mut value = text.trim_end_matches(|c| "*†‡§⁰¹²³⁴⁵⁶⁷⁸⁹ ".contains(c));
    if let Some((before, mark)) = value.strip_suffix(']').and_then(|v| v.rsplit_once('['))
        && mark.len() <= 2
        // A die lists its faces in brackets too.
        && !before.ends_with(['d', 'D'])
    {
        value = before.trim_end();
    }
    if value.is_empty() { text } else { value }
}
