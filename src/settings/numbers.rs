//! Numbers and ranges as people type them.

use crate::words::{as_typed, excerpt, tidy};

/// `1..12:3`, before it is checked against any limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: i64,
    pub last: i64,
    step: usize,
}

impl Span {
    pub fn values(self) -> impl Iterator<Item = i64> {
        (self.first..=self.last).step_by(self.step)
    }
}

/// Reads `5`, `1..12`, `1..=12`, `1-12`, `1 to 12` or `0..9:3`. It is `None` if the text has none
/// of these shapes, and an error if it has one but cannot be meant.
pub fn span(text: &str) -> Option<Result<Span, String>> {
    let text = tidy(text).to_lowercase();
    if let Some(only) = whole(&text) {
        return Some(Ok(Span {
            first: only,
            last: only,
            step: 1,
        }));
    }
    let (ends, step) = text.split_once(':').unwrap_or((&text, "1"));
    let (first, last) = ends_of(ends)?;
    let (first, last, step) = (whole(first)?, whole(last)?, whole(step)?);
    Some(if last < first {
        Err(backwards_advice(&text, &forwards(&text)?))
    } else if step < 1 {
        Err(format!(
            "the step of '{}' must be 1 or more, as in 0..9:3",
            excerpt(&text)
        ))
    } else {
        Ok(Span {
            first,
            last,
            step: usize::try_from(step).unwrap_or(usize::MAX),
        })
    })
}

/// A range that runs backwards, turned round.
pub fn forwards(text: &str) -> Option<String> {
    let text = tidy(text).to_lowercase();
    let (ends, step) = text.split_at(text.find(':').unwrap_or(text.len()));
    let (first, last) = ends_of(ends)?;
    let (first, last) = (whole(first)?, whole(last)?);
    (last < first).then(|| format!("{last}..{first}{step}"))
}

pub fn backwards_advice(text: &str, mended: &str) -> String {
    let (shown, mended) = (excerpt(text), as_typed(mended));
    format!("'{shown}' runs backwards: write {mended}")
}

/// The two ends of a range, whichever way it is written.
pub fn ends_of(text: &str) -> Option<(&str, &str)> {
    let marked = ["..=", "...", "..", " to "]
        .iter()
        .find_map(|mark| text.split_once(mark));
    marked.or_else(|| {
        // A dash at the very start is a minus sign.
        let (dash, _) = text.match_indices('-').find(|(at, _)| *at > 0)?;
        Some((&text[..dash], &text[dash + 1..]))
    })
}

/// A whole number. One too long to hold saturates, so that it fails on the limit it passes.
pub fn whole(text: &str) -> Option<i64> {
    let text = text.trim().replace('_', "");
    let text = text.strip_suffix(".0").unwrap_or(&text);
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).trim_start();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let size = digits.parse().unwrap_or(i64::MAX);
    Some(if text.starts_with('-') { -size } else { size })
}

/// A large count: `1000000`, `1,000,000`, `1 000 000`, `1_000_000`, `5e6`, `5M`, `2.5 million`.
pub fn large(text: &str) -> Option<u64> {
    let text = tidy(text).to_lowercase();
    let suffixes = [
        ("k thousand", 1e3),
        ("m million", 1e6),
        ("b g billion", 1e9),
    ];
    let counted = suffixes.into_iter().find_map(|(words, unit)| {
        let digits = words.split(' ').find_map(|word| text.strip_suffix(word))?;
        Some((digits.trim_end(), unit))
    });
    let (digits, unit) = counted.unwrap_or((&text, 1.0));
    let groups: Vec<&str> = digits.split([',', ' ', '\'', '.']).collect();
    let grouped = groups[1..]
        .iter()
        .all(|g| g.len() == 3 && whole(g).is_some());
    let digits = match digits.matches('.').count() {
        // 1.000 is one in Britain and a thousand in Germany.
        1 if grouped && unit == 1.0 => return None,
        1 => digits.to_owned(),
        _ if grouped => groups.concat(),
        _ => return None,
    };
    let value = digits.replace('_', "").parse::<f64>().ok()? * unit;
    (value >= 0.0 && (value - value.round()).abs() < 1e-4).then_some(value.round() as u64)
}

/// A finite number, with a decimal point or comma. `12%` is 0.12.
pub fn decimal(text: &str) -> Option<f64> {
    let text = tidy(text).replace(',', ".");
    let (digits, unit) = text
        .strip_suffix('%')
        .map_or((&*text, 1.0), |digits| (digits, 100.0));
    let value: f64 = digits.trim().parse().ok()?;
    value.is_finite().then_some(value / unit)
}

/// A chance: `75%` or `0.75`.
pub fn chance(text: &str) -> Result<f64, String> {
    let chance = decimal(text).filter(|value| (0.0..=1.0).contains(value));
    chance.ok_or_else(|| {
        let shown = excerpt(text);
        format!("'{shown}' is not a chance: write 0% to 100%, such as 75% or 0.75")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_however_they_are_written() {
        let values = |text| span(text).unwrap().unwrap().values().collect::<Vec<_>>();
        for text in [
            "1..3",
            "1..=3",
            "1-3",
            "1\u{2013}3",
            "1 to 3",
            "1 .. 3",
            "1…3",
        ] {
            assert_eq!(values(text), [1, 2, 3], "{text}");
        }
        for text in ["-2..-1", "\u{2212}2..\u{2212}1", "-2--1"] {
            assert_eq!(values(text), [-2, -1], "{text}");
        }
        assert_eq!(values("0..9:3"), [0, 3, 6, 9]);
        assert!(span("3..1").unwrap().unwrap_err().contains("1..3"));
        assert!(span("1..3:0").unwrap().is_err());
    }

    #[test]
    fn large_counts_are_read_or_refused_but_never_guessed() {
        for text in [
            "5e6",
            "5M",
            "5_000_000",
            "5,000,000",
            "5 000 000",
            "5.000.000",
            "5 million",
        ] {
            assert_eq!(large(text), Some(5_000_000), "{text}");
        }
        assert_eq!(large("2.5k"), Some(2500));
        for text in ["1.000", "1,5", "1.5", "nan", "inf", "-1", ""] {
            assert_eq!(large(text), None, "{text}");
        }
    }
}
