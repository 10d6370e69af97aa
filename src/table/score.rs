//! A threshold as its author wrote it.

use super::MOST_THRESHOLD;
use crate::settings::numbers::{decimal, ends_of, whole};
use crate::words::tidy;

/// `8`, `8+`, `8-11` or `3 or less`.
#[derive(Clone, Copy)]
pub struct Score {
    pub from: i32,
    pub to: Option<i32>,
}

impl Score {
    pub fn read(text: &str) -> Option<Self> {
        let text = tidy(text).to_lowercase().replace("**", "");
        // The number that stands for the `#` of one of these forms.
        let written = |forms: &str| {
            forms.split('|').find_map(|form| {
                let (before, after) = form.split_once('#')?;
                number(text.strip_prefix(before)?.strip_suffix(after)?)
            })
        };
        let (from, to) = if let Some(limit) = written("<#|under#|below#|less than#") {
            (0, Some(limit - 1))
        } else if let Some(to) = written("<=#|≤#|up to#|#or less|#or lower") {
            (0, Some(to))
        } else if let Some(from) = written("#|>=#|≥#|#+|#or more|#or higher|#and up") {
            (from, None)
        } else {
            let (from, to) = ends_of(&text)?;
            (number(from)?, Some(number(to)?))
        };
        Some(Self { from, to })
    }

    /// Whether it takes in the lowest scores. Many authors start counting at 1.
    pub fn is_lowest(&self) -> bool {
        self.from == 0 || self.from == 1 && self.to.is_some()
    }
}

fn number(text: &str) -> Option<i32> {
    let text = text.trim();
    let (digits, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let number = if text.contains('e') {
        // A spreadsheet saves a cell as it shows it, which may be 2.8E+01.
        decimal(text).filter(|number| number.fract() == 0.0)? as i64
    } else {
        // Three decimals could as well be a thousand.
        whole(digits).filter(|_| decimals.len() != 3 && decimals.bytes().all(|b| b == b'0'))?
    };
    let allowed = (0..=MOST_THRESHOLD.into()).contains(&number);
    allowed.then_some(number as i32)
}
