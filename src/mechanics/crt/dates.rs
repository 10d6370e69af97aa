//! Gets back what was typed, where a spreadsheet took `3:1` for a time or `1-2` for a date.

use super::headings::is_heading;
use crate::settings::numbers::decimal;
use crate::sheet::{SheetCell, Stored, is_a_date};

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// What a cell was before a spreadsheet changed it.
#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    Unchanged(String),
    Ratio(String),
    /// Two numbers. All of one sheet's were typed in this order, or all in the other.
    Date {
        numbers: [u32; 2],
        year: Option<u32>,
    },
    /// There is no telling.
    Lost,
}

impl Typed {
    pub fn of(cell: &SheetCell) -> Self {
        let text = cell.plain();
        // A time that has lost its format is a share of a day.
        if let (9.., Some(days @ 0.04..1.0)) = (text.len(), decimal(&text)) {
            let minutes = days * 24.0 * 60.0;
            if (minutes - minutes.round()).abs() < 1e-3 {
                let minutes = minutes.round() as u32;
                return Self::Ratio(format!("{}:{}", minutes / 60, minutes % 60));
            }
        }
        if cell.stored == Stored::AsWritten && (is_heading(&text) || !is_a_date(&text)) {
            return Self::Unchanged(text);
        }
        let text = text.to_lowercase();
        let parts = text.split(|c: char| !c.is_ascii_digit());
        let numbers = Vec::from_iter(parts.filter_map(|part| part.parse::<u32>().ok()));
        let month = (1..).zip(MONTHS).find(|(_, name)| text.contains(name));
        let date = |numbers, year| Self::Date { numbers, year };
        match (&numbers[..], month) {
            (&[hours @ (1..), minutes @ (1..), 0], None) if text.contains(':') => {
                let is_afternoon = text.ends_with("pm") && hours < 12;
                let hours = hours + if is_afternoon { 12 } else { 0 };
                Self::Ratio(format!("{hours}:{minutes}"))
            }
            _ if text.contains(':') => Self::Lost,
            // `2-0` becomes the first of February 2000.
            ([2000, ..] | [.., 0 | 2000], _) => Self::Lost,
            (&[day], Some((month, _))) => date([month, day], None),
            (&[day, year], Some((month, _))) | (&[year @ (32..), month, day], None) => {
                date([month, day], Some(year))
            }
            (&[first, second, year], None) => date([first, second], Some(year)),
            _ => Self::Lost,
        }
    }

    /// Its text, if dates were typed in the order that they are kept in, or else in the other.
    pub fn text(&self, is_turned: bool) -> String {
        match self {
            Self::Unchanged(text) | Self::Ratio(text) => text.clone(),
            Self::Date {
                numbers: [a, b], ..
            } if is_turned => format!("{b}-{a}"),
            Self::Date {
                numbers: [a, b], ..
            } => format!("{a}-{b}"),
            Self::Lost => String::new(),
        }
    }

    pub fn year(&self) -> Option<u32> {
        match self {
            Self::Date { year, .. } => *year,
            _ => None,
        }
    }

    /// Whether it is the heading of a row or a column, or may have been.
    pub fn is_heading(&self) -> bool {
        match self {
            Self::Unchanged(text) => is_heading(text),
            _ => true,
        }
    }
}
