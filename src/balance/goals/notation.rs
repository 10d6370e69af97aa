//! Reads targets, bands and locks as designers write them.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::Error;
use crate::settings::{choice, numbers};
use crate::table::{Column, MOST_ROWS, Table};
use crate::words::excerpt;

/// Thresholds that may not move. Without a column or a row, it is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lock {
    column: Option<Column>,
    row: Option<usize>,
}

impl Lock {
    pub fn of(column: Column) -> Self {
        Self {
            column: Some(column),
            row: None,
        }
    }

    pub fn holds(&self, column: Column, row: usize) -> bool {
        self.column.is_none_or(|own| own == column) && self.row.is_none_or(|own| own == row)
    }

    pub fn check(&self, table: &Table) -> Result<(), Error> {
        let (whose, rows) = match self.column {
            Some(own) => (
                format!("{} column", own.adjective()),
                table.thresholds(own).len(),
            ),
            None => ("table".into(), table.height()),
        };
        let row = self.row.unwrap_or(1);
        if row > rows {
            let problem = format!("the {whose} has {rows} rows, so it has no row {row}");
            return Err(Error::setting("lock", problem));
        }
        Ok(())
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = self.column.map(|own| format!("the {} ", own.adjective()));
        match self.row {
            Some(row) => write!(f, "{}row {row}", whose.unwrap_or_default()),
            None => write!(f, "{}column", whose.unwrap_or_default()),
        }
    }
}

/// `attacker=6`, or several: `attacker=6, defender=4..6`.
pub fn like(text: &str) -> Result<Vec<(String, String)>, String> {
    let wrong = || {
        format!(
            "'{}' is not SETTING=VALUE: write, say, attacker=6",
            excerpt(text)
        )
    };
    let (mut name, mut rest) = text.split_once('=').ok_or_else(wrong)?;
    let mut settings = Vec::new();
    while let Some((between, after)) = rest.split_once('=') {
        let (values, next) = between
            .trim()
            .rsplit_once([' ', ',', ';'])
            .ok_or_else(wrong)?;
        let values = values.trim_matches([' ', ',', ';']);
        settings.push((name.trim().into(), values.into()));
        (name, rest) = (next, after);
    }
    settings.push((name.trim().into(), rest.trim().into()));
    Ok(settings)
}

fn column(text: &str) -> Result<Column, String> {
    let text = text.trim().trim_end_matches("_row").trim_end_matches("'s");
    choice(text, &Column::NAMES).map(|at| Column::ALL[at])
}

pub fn target(text: &str) -> Result<(Column, Vec<f64>), String> {
    let wrong = || {
        format!(
            "'{}' is not a target: write winner=10,20,25,20,12,7,4,2",
            excerpt(text)
        )
    };
    let (name, shares) = text.split_once(['=', ':']).ok_or_else(wrong)?;
    let shares = shares
        .split([',', ';', ' '])
        .filter(|share| !["", "%"].contains(share));
    let shares = shares.map(|share| numbers::decimal(share.trim_end_matches('%')));
    let shares: Option<Vec<f64>> = shares.collect();
    Ok((column(name)?, shares.ok_or_else(wrong)?))
}

pub struct WrittenBand {
    pub scenario: Option<String>,
    pub figure: String,
    pub bounds: RangeInclusive<f64>,
    pub about: Option<f64>,
}

/// Words after the bounds that do not change them.
const ENDINGS: [&str; 15] = [
    ".",
    " a melee",
    " per melee",
    " a round",
    " per round",
    " a fight",
    " per fight",
    " of the time",
    " of fights",
    " of all fights",
    " of rounds",
    " of melees",
    " of shots",
    " of exchanges",
    " on average",
];

/// `[SCENARIO:] FIGURE BOUNDS`. The figure may hold spaces, so the bounds are the longest tail that
/// reads as bounds. They may come first instead.
pub fn band(text: &str) -> Result<WrittenBand, String> {
    let in_percent = odds_in_percent(text);
    let (mut rest, mut fire) = (in_percent.as_str(), "");
    loop {
        if let Some(shorter) = ENDINGS.iter().find_map(|ending| rest.strip_suffix(ending)) {
            rest = shorter;
        } else if let Some(shorter) = rest
            .strip_suffix(" under fire")
            .or(rest.strip_suffix(" of fire"))
        {
            (rest, fire) = (shorter, " under fire");
        } else {
            break;
        }
    }
    // The colon of `3:1` is part of a name.
    let is_in_a_ratio = |at: usize| {
        rest[..at].ends_with(char::is_numeric) && rest[at + 1..].starts_with(char::is_numeric)
    };
    let colon = rest.match_indices(':').find(|&(at, _)| !is_in_a_ratio(at));
    let (scenario, rest) = match colon.map(|(at, _)| (&rest[..at], &rest[at + 1..])) {
        // In `rout: 2%..5%`, what stands before the colon is the figure.
        Some((name, rest)) if bounds(rest).is_none() => (Some(name.to_owned()), rest.trim()),
        _ => (None, rest.trim()),
    };
    let rest = match rest.strip_prefix("most ").or(rest.strip_prefix("Most ")) {
        Some(fights) => format!("over 50% of {fights}"),
        None => rest.to_owned(),
    };

    // In `fights last 2 to 4 rounds`, the bounds stand before their unit.
    let units = [" rounds", " round", " SP", " sp"];
    let before_a_unit = || {
        let (shorter, unit) = units
            .iter()
            .find_map(|unit| Some((rest.strip_suffix(unit)?, unit)))?;
        let (figure, bounds) = figure_and_bounds(shorter)?;
        let is_length = unit.contains("round");
        Some((if is_length { figure } else { figure + unit }, bounds))
    };
    match figure_and_bounds(&rest).or_else(before_a_unit) {
        Some((figure, (bounds, about))) => Ok(WrittenBand {
            scenario,
            figure: figure + fire,
            bounds,
            about,
        }),
        None => Err(format!(
            "'{}' is not a figure and its bounds: write \"a rout 2% to 5% of the time\", \"fights \
             last 2 to 4 rounds\" or \"sp 0.8..1.2\"",
            excerpt(text)
        )),
    }
}

/// Some text with `5%` in place of `1 in 20`, `once in 20 rounds` or `one time in 20`.
fn odds_in_percent(text: &str) -> String {
    const OCCASIONS: &str = "time times round rounds fight fights melee melees shot shots";
    let is_occasion = |word: &&str| OCCASIONS.split(' ').any(|own| own == *word);
    let number = |word: &str| match word.to_lowercase().as_str() {
        "one" | "once" => Some(1),
        digits => numbers::whole(digits.trim_end_matches('.')).filter(|&whole| whole > 0),
    };
    let mut words = Vec::from_iter(text.split(' ').map(str::to_owned));
    for at in (1..words.len()).rev() {
        let word = |at: usize| words.get(at).map_or("", String::as_str);
        let first = at - 1 - usize::from(at > 1 && is_occasion(&word(at - 1)));
        let odds = number(word(first)).zip(number(word(at + 1)));
        if let Some((some, all)) = odds.filter(|(some, all)| word(at) == "in" && some < all) {
            let last = at + 1 + usize::from(is_occasion(&word(at + 2).trim_end_matches('.')));
            let percent = (1e8 * some as f64 / all as f64).round() / 1e6;
            words.splice(first..=last, [format!("{percent}%")]);
        }
    }
    words.join(" ")
}

/// A range, and the one number that it is about, if it was written so.
type Bounds = (RangeInclusive<f64>, Option<f64>);

fn figure_and_bounds(text: &str) -> Option<(String, Bounds)> {
    let cuts = || {
        text.match_indices([' ', '<', '>', '=', ':', '≤', '≥'])
            .map(|(at, _)| text.split_at(at))
    };
    let last = cuts().filter_map(|(figure, tail)| Some((figure, bounds(tail)?)));
    let first = cuts()
        .rev()
        .filter_map(|(head, figure)| Some((figure, bounds(head)?)));
    let (figure, bounds) = last.chain(first).find(|(figure, _)| !figure.is_empty())?;
    Some((figure.trim_end_matches(" is").to_owned(), bounds))
}

pub fn bounds(text: &str) -> Option<Bounds> {
    let text = text
        .trim_start_matches(['=', ':', ' '])
        .trim()
        .to_lowercase()
        .replace("half", "50%");
    let after = |marks: &[&str]| {
        let mut numbers = marks.iter().filter_map(|mark| text.strip_prefix(mark));
        numbers.find_map(numbers::decimal)
    };
    let before = |mark| numbers::decimal(text.strip_suffix(mark)?);
    let at_most = [
        "<=",
        "<",
        "≤",
        "under",
        "below",
        "at most",
        "less than",
        "fewer than",
        "no more than",
        "up to",
    ];
    let at_least = [
        ">=",
        ">",
        "≥",
        "over",
        "above",
        "at least",
        "more than",
        "no less than",
    ];
    if let Some(most) = after(&at_most).or(before("or less")).or(before("or fewer")) {
        return Some((f64::NEG_INFINITY..=most, None));
    }
    if let Some(least) = after(&at_least).or(before("or more")) {
        return Some((least..=f64::INFINITY, None));
    }
    if let Some(value) = after(&["", "about", "around", "roughly", "~"]) {
        return Some((about(value, &text), Some(value)));
    }

    let range = text
        .trim_start_matches("between")
        .trim_start_matches("from")
        .trim();
    let (low, high) = range.split_once(" and ").or(numbers::ends_of(range))?;
    // In `1-3%`, both are percentages.
    let unit = if high.ends_with('%') && !low.contains('%') {
        100.0
    } else {
        1.0
    };
    Some((
        numbers::decimal(low)? / unit..=numbers::decimal(high)?,
        None,
    ))
}

/// The values that round to a single number as it was written, or are within a twentieth of it.
fn about(value: f64, text: &str) -> RangeInclusive<f64> {
    let decimals = text.split_once(['.', ',']).map_or("", |(_, after)| after);
    let places =
        decimals.bytes().filter(u8::is_ascii_digit).count() + 2 * usize::from(text.ends_with('%'));
    let leeway = (0.5 * 0.1_f64.powi(places as i32)).max(value.abs() / 20.0);
    match text.ends_with('%') {
        true => (value - leeway).max(0.0)..=(value + leeway).min(value.max(1.0)),
        false => value - leeway..=value + leeway,
    }
}

pub fn locks(text: &str) -> Result<Vec<Lock>, String> {
    let (mut locks, mut within) = (Vec::new(), None);
    let lock = |column, row| Lock { column, row };
    for item in text.split(',').map(str::trim) {
        let (name, rows) = match item.split_once(['=', ':']) {
            _ if item.starts_with(|c: char| c.is_ascii_digit()) => (None, Some(item)),
            Some((name, rows)) => (Some(name), Some(rows)),
            None => (Some(item), None),
        };
        within = name.map(column).transpose()?.or(within);
        let Some(rows) = rows else {
            locks.push(lock(within, None));
            continue;
        };
        let span = numbers::span(rows)
            .transpose()?
            .filter(|s| s.first >= 1 && s.last <= MOST_ROWS as i64);
        let span = span
            .ok_or_else(|| format!("'{}' is not a row or rows: write 7 or 1..3", excerpt(rows)))?;
        locks.extend(span.values().map(|row| lock(within, Some(row as usize))));
    }
    Ok(locks)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balance::Goals;

    #[test]
    fn bands_are_read_as_designers_say_them() {
        let open = f64::INFINITY;
        for (text, scenario, figure, bounds) in [
            ("Surrender 1\u{2013}3%", None, "Surrender", 0.01..=0.03),
            ("surrender=1%..3%", None, "surrender", 0.01..=0.03),
            (
                "two to one: falls back over 20%",
                Some("two to one"),
                "falls back",
                0.2..=open,
            ),
            (
                "defender_effects=retire<1%",
                None,
                "defender_effects=retire",
                -open..=0.01,
            ),
            ("winner_row>=4 10% to 20%", None, "winner_row>=4", 0.1..=0.2),
            ("0.8\u{2013}1.2 SP a melee", None, "SP", 0.8..=1.2),
            ("rout between 2% and 5%", None, "rout", 0.02..=0.05),
            ("rout: 2%..5%", None, "rout", 0.02..=0.05),
            (
                "even: rout: less than 5%",
                Some("even"),
                "rout",
                -open..=0.05,
            ),
            ("no effect at most 10%", None, "no effect", -open..=0.1),
            ("rounds=2..4", None, "rounds", 2.0..=4.0),
            ("rounds 3", None, "rounds", 2.5..=3.5),
            ("rounds=2..4 at least 85%", None, "rounds=2..4", 0.85..=open),
            ("rounds<=4 50% or more", None, "rounds<=4", 0.5..=open),
            ("rout under 1 in 20", None, "rout", -open..=0.05),
            ("rout 1 in 50 to 1 in 20 fights.", None, "rout", 0.02..=0.05),
            ("rout over one time in 8", None, "rout", 0.125..=open),
            ("net_losses -0.5..0.5", None, "net_losses", -0.5..=0.5),
        ] {
            let expected = Goals::new().band(scenario, figure, bounds).unwrap();
            assert_eq!(Goals::new().set("goal", text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_lock_names_a_column_or_rows_or_both() {
        let (winner, loser) = (Some(Column::Winner), Some(Column::Loser));
        let lock = |(column, row)| Lock { column, row };
        assert_eq!(locks("7").unwrap(), [lock((None, Some(7)))]);
        assert_eq!(
            locks("winner,loser=1,3").unwrap(),
            [(winner, None), (loser, Some(1)), (loser, Some(3))].map(lock)
        );
    }
}
