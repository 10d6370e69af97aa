//! Reads targets, bands and locks as designers write them.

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
        let problem = || format!("the {whose} has {rows} rows, so it has no row {row}");
        (row <= rows)
            .then_some(())
            .ok_or_else(|| Error::setting("lock", problem()))
    }
}

fn column(text: &str) -> Result<Column, String> {
    let text = text.trim().trim_end_matches("_row").trim_end_matches("'s");
    choice(text, &Column::NAMES).map(|at| Column::ALL[at])
}

pub fn target(text: &str) -> Result<(Column, Vec<f64>), String> {
    let wrong = || {
        format!(
            "`{}` is not a target: write winner=10,20,25,20,12,7,4,2",
            excerpt(text)
        )
    };
    let (name, shares) = text.split_once(['=', ':']).ok_or_else(wrong)?;
    let shares = shares
        .split([',', ';', ' '])
        .filter(|share| !["", "%"].contains(share));
    let shares = shares.map(|share| numbers::decimal(share.trim_end_matches('%')));
    Ok((
        column(name)?,
        shares.collect::<Option<_>>().ok_or_else(wrong)?,
    ))
}

/// `[SCENARIO:] FIGURE BOUNDS`. The figure may hold spaces, so the bounds are the longest tail that
/// reads as bounds. They may come first instead.
pub fn band(text: &str) -> Result<(Option<&str>, &str, RangeInclusive<f64>), String> {
    let (scenario, rest) = text
        .split_once(':')
        .map_or((None, text), |(name, rest)| (Some(name), rest));
    let endings = [" a melee", " per melee", " a fight", " per fight"];
    let rest = endings
        .iter()
        .find_map(|ending| rest.strip_suffix(ending))
        .unwrap_or(rest)
        .trim();
    let cuts = || {
        rest.match_indices([' ', '<', '>', '='])
            .map(|(at, _)| rest.split_at(at))
    };
    let last = cuts().filter_map(|(figure, tail)| Some((figure, bounds(tail)?)));
    let first = cuts()
        .rev()
        .filter_map(|(head, figure)| Some((figure, bounds(head)?)));
    match last.chain(first).find(|(figure, _)| !figure.is_empty()) {
        Some((figure, bounds)) => Ok((scenario, figure, bounds)),
        None => Err(format!(
            "`{}` is not a figure and its bounds: write \"surrender 1%..3%\", \"sp 0.8..1.2\" or \
             \"even: retreat <10%\"",
            excerpt(text)
        )),
    }
}

fn bounds(text: &str) -> Option<RangeInclusive<f64>> {
    let text = text.trim().trim_start_matches('=').to_lowercase();
    let after = |marks: [&str; 5]| {
        marks
            .iter()
            .find_map(|mark| numbers::decimal(text.strip_prefix(mark)?))
    };
    if let Some(most) = after(["<=", "<", "≤", "under", "at most"]) {
        return Some(f64::NEG_INFINITY..=most);
    } else if let Some(least) = after([">=", ">", "≥", "over", "at least"]) {
        return Some(least..=f64::INFINITY);
    }
    let (low, high) = numbers::ends_of(&text)?;
    // In `1-3%`, both are percentages.
    let unit = if high.ends_with('%') && !low.contains('%') {
        100.0
    } else {
        1.0
    };
    Some(numbers::decimal(low)? / unit..=numbers::decimal(high)?)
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
            .ok_or_else(|| format!("`{}` is not a row or rows: write 7 or 1..3", excerpt(rows)))?;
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
