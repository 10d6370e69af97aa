//! A threshold as its author wrote it.

use super::MOST_THRESHOLD;
use crate::settings::numbers::{decimal, ends_of, whole};
use crate::sheet::unmarked;
use crate::words::tidy;

const UNDER: &str = "<#|under#|below#|less than#|fewer than#";
const AT_MOST: &str = "<=#|≤#|up to#|at most#|#-|#or less|#or fewer|#or lower|#or under|#or below|\
                       #and under|#and below|#and less";
const OVER: &str = ">#|over#|above#|more than#|greater than#|higher than#";
const AT_LEAST: &str = "#|>=#|≥#|at least#|#+|#plus|#or more|#or higher|#or greater|#or over|\
                        #or above|#or better|#and up|#and over|#and above|#and more";

/// `8`, `8+`, `>7`, `8-11`, `8,9,10` or `3 or less`.
#[derive(Clone, Copy)]
pub struct Score {
    pub from: i32,
    pub to: Option<i32>,
}

impl Score {
    pub fn read(text: &str) -> Option<Self> {
        if !text.contains(char::is_numeric) {
            return None;
        }
        let text = tidy(text).to_lowercase().replace("**", "");
        let text = unmarked(&text);
        // The number that stands for the `#` of one of these forms.
        let written = |forms: &str| {
            forms.split('|').find_map(|form| {
                let (before, after) = form.split_once('#')?;
                number(text.strip_prefix(before)?.strip_suffix(after)?)
            })
        };
        let (from, to) = if let Some(limit) = written(UNDER) {
            (0, Some(limit - 1))
        } else if let Some(to) = written(AT_MOST) {
            (0, Some(to))
        } else if let Some(limit) = written(OVER).filter(|&limit| limit < MOST_THRESHOLD) {
            (limit + 1, None)
        } else if let Some(from) = written(AT_LEAST) {
            (from, None)
        } else if let Some((from, to)) = ends_of(text) {
            // A table that runs downwards may write its bands so too.
            let (from, to) = (number(from)?, number(to)?);
            (from.min(to), Some(from.max(to)))
        } else {
            let text = text.replace(" or ", ",").replace(" and ", ",");
            let listed: Vec<i32> = text.split([',', ';']).map(number).collect::<Option<_>>()?;
            let follow_on = listed.is_sorted_by(|a, b| a + 1 == *b);
            (listed[0], Some(*listed.last().filter(|_| follow_on)?))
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
