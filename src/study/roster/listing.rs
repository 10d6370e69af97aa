//! A roster's rows gathered into units, whatever mechanic is to read them.

use std::collections::{BTreeMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::columns::{AGAINST, COST, NAME, TYPE};
use crate::dice::Side;
use crate::mechanics::forces::FORCE;
use crate::settings::numbers::decimal;
use crate::sheet::{Fault, SheetCell, SheetLine, is_a_date, unmarked};
use crate::words::{distinct, excerpt, fold, hint, position};

pub const MOST_UNITS: usize = 200;
const MOST_LETTERS: usize = 60;
const MOST_COST: f64 = 1e6;

/// The cells of one row by their columns. Each is a line of its own, as it is in a study.
#[derive(Clone, Debug, Default)]
pub struct Row(BTreeMap<&'static str, SheetLine>);

impl Row {
    pub fn of(line: &SheetLine, columns: &[Option<&'static str>]) -> Self {
        let mut row = Self::default();
        let mut put = |column, cell: SheetCell| {
            let mut alone = SheetLine::new(line.number, vec![cell]);
            alone.sideways = line.sideways;
            row.0.insert(column, alone);
        };
        // Even a row that stops short of its name has a line to blame.
        put(NAME, SheetCell::default());
        for (cell, column) in line.cells.iter().zip(columns) {
            if let Some(column) = *column {
                put(column, cell.clone());
            }
        }
        row
    }

    pub fn put(&mut self, column: &'static str, line: usize, text: &str) {
        self.0
            .insert(column, SheetLine::new(line, vec![text.into()]));
    }

    pub fn raw(&self, column: &str) -> &str {
        self.0.get(column).map_or("", |cell| &cell.cells[0])
    }

    pub fn is_a_dash(&self, column: &str) -> bool {
        self.0
            .get(column)
            .is_some_and(|cell| cell.cells[0].is_a_dash())
    }

    /// `None` is an empty cell or a dash.
    pub fn text(&self, column: &str) -> Result<Option<String>, Fault> {
        match self.0.get(column) {
            Some(cell) if cell.is_filled(0) => cell.text(0).map(Some).map_err(|f| f.about(column)),
            _ => Ok(None),
        }
    }

    pub fn fault(&self, column: &str, problem: &str) -> Fault {
        match self.0.get(column).or(self.0.get(NAME)) {
            Some(cell) => cell.fault(problem).about(column),
            None => Fault::anywhere(problem),
        }
    }
}

#[derive(Debug)]
pub struct Listed {
    pub name: String,
    pub cost: Option<f64>,
    pub row: Row,
    /// Of its own row, among all the rows.
    pub place: usize,
    /// Those for types first, since a name beats a type.
    pub against: Vec<Exception>,
    pub kind: Option<String>,
}

/// A row with `against`.
#[derive(Debug)]
pub struct Exception {
    /// Their places among the units.
    pub enemies: Vec<usize>,
    /// The side that `attackers` or `defenders` names.
    pub role: Option<Side>,
    pub place: usize,
    names_units: bool,
}

impl Listed {
    /// Of all its rows.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let exceptions = self.against.iter().map(|exception| exception.place);
        exceptions.chain([self.place])
    }
}

/// Each row comes with its place among the sheet's.
pub fn units(rows: Vec<(usize, Row)>) -> Result<Vec<Listed>, Fault> {
    let (mut units, mut exceptions) = (Vec::<Listed>::new(), Vec::new());
    let mut above = None;
    for (place, row) in rows {
        let against = row.text(AGAINST)?;
        // A spreadsheet leaves a merged name out of every row but the first.
        let Some(name) = row.text(NAME)?.or(above.filter(|_| against.is_some())) else {
            return Err(row.fault(NAME, "this row has no name: give it one, or remove it"));
        };
        above = Some(name.clone());
        if let Some(against) = against {
            exceptions.push((name, against, place, row));
            continue;
        }
        check_name(&name, &units).map_err(|problem| row.fault(NAME, &problem))?;
        units.push(Listed {
            name,
            cost: cost(&row)?,
            kind: row.text(TYPE)?,
            place,
            against: Vec::new(),
            row,
        });
    }

    let names = Vec::from_iter(units.iter().map(|unit| fold(&unit.name)));
    let kinds = Vec::from_iter(units.iter().map(|unit| unit.kind.as_deref().map(fold)));
    let mut seen = HashSet::new();
    for (name, against, place, row) in exceptions {
        let folded = fold(&name);
        let Some(unit) = names.iter().position(|own| *own == folded) else {
            let problem = format!(
                "'{}' has no row of its own: add one with 'against' left empty, or correct the name",
                excerpt(&name)
            );
            return Err(row.fault(NAME, &problem));
        };
        check_unchanged(&units[unit], &row)?;
        let exceptions = exceptions_of(&against, place, &names, &kinds);
        let exceptions = exceptions.map_err(|stray| row.fault(AGAINST, &unknown(stray, &units)))?;
        for exception in exceptions {
            let whom = (
                exception.enemies.clone(),
                exception.role,
                exception.names_units,
            );
            if !seen.insert((unit, whom)) {
                let problem = "another row says what changes against this enemy: make them one";
                return Err(row.fault(AGAINST, problem));
            }
            units[unit].against.push(exception);
        }
    }
    for unit in &mut units {
        unit.against
            .sort_by_key(|exception| (exception.role.is_none(), exception.names_units));
    }
    Ok(units)
}

fn check_name(name: &str, earlier: &[Listed]) -> Result<(), String> {
    let problem = if earlier.len() >= MOST_UNITS {
        return Err(format!(
            "the roster is over the limit of {MOST_UNITS} units: split it"
        ));
    } else if name.chars().count() > MOST_LETTERS {
        &format!("is over {MOST_LETTERS} letters long: shorten it")
    } else if name.contains(['+', ',', '@']) {
        "holds a +, a comma or an @, which mean something in a force: write it without"
    } else if position(name, &["all", "none"]).is_some() {
        "means something else in a force: choose another name"
    } else if FORCE[0].read(name).is_ok() || is_a_date(name) {
        "reads as dice or a date: add a word to it"
    } else if earlier.iter().any(|unit| fold(&unit.name) == fold(name)) {
        "is listed twice: rename one, or fill in 'against' if this row is for one kind of enemy"
    } else {
        return Ok(());
    };
    Err(format!("'{}' {problem}", excerpt(name)))
}

fn cost(row: &Row) -> Result<Option<f64>, Fault> {
    let cost = row.text(COST)?.map(|text| points(unmarked(&text)));
    cost.transpose()
        .map_err(|problem| row.fault(COST, &problem))
}

/// `12`, `7.5`, `7½` or `12 pts`.
pub fn points(text: &str) -> Result<f64, String> {
    let (lower, shown) = (text.to_lowercase(), excerpt(text));
    let mut suffixes = ["points", "point", "pts.", "pts", "pt"].into_iter();
    let digits = suffixes
        .find_map(|suffix| lower.strip_suffix(suffix))
        .unwrap_or(&lower)
        .trim_matches([' ', '$', '£', '€']);
    if let Some((units, thousands)) = digits.split_once(['.', ','])
        && thousands.len() == 3
        && units.len() <= 3
        && units != "0"
    {
        return Err(format!(
            "'{shown}' could be a fraction or thousands: write {units}{thousands} or \
             {units}.{thousands}0"
        ));
    }
    // In `1 200`, the space only groups the digits.
    let grouped = || {
        let (thousands, rest) = digits.split_once([' ', '\u{a0}', '\u{202f}'])?;
        let units = rest.bytes().take_while(u8::is_ascii_digit).count();
        decimal(&format!("{thousands}{rest}")).filter(|_| units == 3)
    };
    let points = decimal(digits)
        .or_else(|| with_a_fraction(digits))
        .or_else(grouped);
    let points = points.filter(|points| (0.01..=MOST_COST).contains(points));
    points.filter(|_| !digits.ends_with('%')).ok_or_else(|| {
        format!("'{shown}' is not a number of points: write one from 0.01 to 1000000, such as 12")
    })
}

/// `7½`, `½` or `7 1/2`. By itself `1/2` may be two prices.
fn with_a_fraction(text: &str) -> Option<f64> {
    // Unicode spells each such character out, as `1⁄2`.
    let (units, fraction) = match text.rsplit_once(' ') {
        Some((units, fraction)) if fraction.contains(['/', '⁄']) => (units, fraction.to_owned()),
        _ => {
            let (at, last) = text.char_indices().last()?;
            (text[..at].trim(), last.nfkc().collect())
        }
    };
    let (above, below) = fraction.split_once(['/', '⁄'])?;
    let (above, below): (u8, u8) = (above.parse().ok()?, below.parse().ok()?);
    let units: u32 = if units.is_empty() {
        0
    } else {
        units.parse().ok()?
    };
    (above < below).then(|| f64::from(units) + f64::from(above) / f64::from(below))
}

/// A unit has one type and one cost, whomever it faces.
fn check_unchanged(unit: &Listed, row: &Row) -> Result<(), Fault> {
    let problem = "it cannot change with the enemy: leave it empty in a row with 'against'";
    if cost(row)?.is_some_and(|cost| Some(cost) != unit.cost) {
        return Err(row.fault(COST, problem));
    }
    match row.text(TYPE)? {
        Some(kind) if Some(fold(&kind)) != unit.kind.as_deref().map(fold) => {
            Err(row.fault(TYPE, problem))
        }
        _ => Ok(()),
    }
}

/// What to say of a word that is no unit's name or type.
pub fn unknown(enemy: &str, units: &[Listed]) -> String {
    let mut known = distinct(units.iter().filter_map(|unit| unit.kind.as_deref()));
    known.extend(units.iter().map(|unit| unit.name.as_str()));
    known.extend(["attackers", "defenders"]);
    let (shown, hint) = (excerpt(enemy.trim()), hint(enemy, &known));
    format!("'{shown}' is no unit's name or type: {hint}")
}

/// One for the units that `horse, Guards` names, and one for all that it covers, given each unit's
/// folded name and type. A role has one of its own. The error is an enemy that is none of these.
fn exceptions_of<'a>(
    against: &'a str,
    place: usize,
    names: &[String],
    kinds: &[Option<String>],
) -> Result<Vec<Exception>, &'a str> {
    let (mut wanted, mut exceptions) = (HashSet::new(), Vec::new());
    for enemy in against.split([',', '+']) {
        let folded = fold(enemy);
        if !names.contains(&folded) && !kinds.iter().flatten().any(|kind| *kind == folded) {
            let role = Side::named(folded.trim_end_matches('s')).ok_or(enemy)?;
            exceptions.push(Exception {
                enemies: Vec::new(),
                role: Some(role),
                place,
                names_units: false,
            });
        }
        wanted.insert(folded);
    }
    let (mut named, mut covered) = (Vec::new(), Vec::new());
    for (at, (name, kind)) in names.iter().zip(kinds).enumerate() {
        let is_named = wanted.contains(name);
        let is_of_the_type = kind.as_ref().is_some_and(|kind| wanted.contains(kind));
        named.extend(is_named.then_some(at));
        covered.extend((is_named || is_of_the_type).then_some(at));
    }

    let exception = |enemies, names_units| Exception {
        enemies,
        role: None,
        place,
        names_units,
    };
    if covered != named {
        exceptions.push(exception(covered, false));
    }
    if !named.is_empty() {
        exceptions.push(exception(named, true));
    }
    Ok(exceptions)
}
