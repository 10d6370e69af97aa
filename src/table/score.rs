//! A threshold as its author wrote it.

use super::MOST_THRESHOLD;
use crate::settings::numbers::{decimal, ends_of, whole};
use crate::words::tidy;

/// `8`, `8+`, `8-11` or `3 or less`.
#[derive(Clone, Copy, Default)]
pub struct Score {
    pub from: i32,
    pub to: Option<i32>,
}

impl Score {
    pub fn read(text: &str) -> Option<Self> {
        let text = tidy(text).to_lowercase().replace("**", "");
        let after = |marks: &[&str]| {
            marks
                .iter()
                .find_map(|mark| number(text.strip_prefix(mark)?))
        };
        let before = |marks: &[&str]| {
            marks
                .iter()
                .find_map(|mark| number(text.strip_suffix(mark)?))
        };
        let under = after(&["<", "under", "below", "less than"]).map(|limit| limit - 1);
        if let Some(to) = under
            .or(after(&["<=", "≤", "up to"]))
            .or(before(&["or less", "or lower"]))
        {
            return Some(Self {
                from: 0,
                to: Some(to),
            });
        }
        let open = after(&[">=", "≥"]).or(before(&["+", "or more", "or higher", "and up"]));
        match open.or_else(|| number(&text)) {
            Some(from) => Some(Self { from, to: None }),
            None => ends_of(&text).and_then(|(from, to)| {
                Some(Self {
                    from: number(from)?,
                    to: Some(number(to)?),
                })
            }),
        }
    }

    /// Whether it takes in the lowest scores. Many authors start counting at 1.
    pub fn is_lowest(self) -> bool {
        self.from == 0 || self.from == 1 && self.to.is_some()
    }
}

fn number(text: &str) -> Option<i32> {
    // A spreadsheet saves a cell as it shows it, which may be 2.8E+01.
    let scientific = text
        .contains('e')
        .then(|| decimal(text))
        .flatten()
        .map(|n| n.to_string());
    let text = scientific.as_deref().unwrap_or(text).trim();
    let (digits, decimals) = text.split_once(['.', ',']).unwrap_or((text, ""));
    // Three decimals could as well be a thousand.
    let plain = decimals.len() != 3 && decimals.bytes().all(|byte| byte == b'0');
    let number = whole(digits).filter(|n| plain && (0..=MOST_THRESHOLD.into()).contains(n));
    number.map(|number| number as i32)
}
