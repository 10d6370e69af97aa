//! A roster's rows gathered into units, whatever mechanic is to read them.

use std::collections::BTreeMap;

use super::columns::{AGAINST, COST, NAME, TYPE};
use crate::mechanics::forces::FORCE;
use crate::settings::numbers::decimal;
use crate::sheet::{Fault, SheetLine, is_a_date};
use crate::words::{excerpt, fold, hint, position};

const MOST_UNITS: usize = 200;
const MOST_LETTERS: usize = 60;
const MOST_COST: f64 = 1e6;

/// The cells of one row by their columns. Each is a line of its own, as it is in a study.
#[derive(Clone, Debug, Default)]
pub struct Row(BTreeMap<&'static str, SheetLine>);

impl Row {
    pub fn of(line: &SheetLine, columns: &[Option<&'static str>]) -> Self {
        let mut row = Self::default();
        for (at, column) in columns.iter().enumerate() {
            if let Some(column) = column {
                let text = line.cells.get(at).cloned().unwrap_or_default();
                let mut cell = SheetLine::new(line.number, vec![text]);
                cell.sideways = line.sideways;
                row.0.insert(column, cell);
            }
        }
        row
    }

    pub fn put(&mut self, column: &'static str, line: usize, text: &str) {
        self.0
            .insert(column, SheetLine::new(line, vec![text.to_owned()]));
    }

    pub fn raw(&self, column: &str) -> &str {
        self.0.get(column).map_or("", |cell| &cell.cells[0])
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
    pub row: Row,
    place: usize,
    names_units: bool,
}

impl Listed {
    /// Of all its rows.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let exceptions = self.against.iter().map(|exception| exception.place);
        exceptions.chain([self.place])
    }
}

pub fn units(rows: Vec<Row>) -> Result<Vec<Listed>, Fault> {
    let (mut units, mut exceptions) = (Vec::<Listed>::new(), Vec::new());
    let mut above = None;
    for (place, row) in rows.into_iter().enumerate() {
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

    for (name, against, place, row) in exceptions {
        let is_its_own = |unit: &Listed| fold(&unit.name) == fold(&name);
        let Some(unit) = units.iter().position(is_its_own) else {
            let problem = format!(
                "'{}' has no row of its own: add one with 'against' left empty, or correct the name",
                excerpt(&name)
            );
            return Err(row.fault(NAME, &problem));
        };
        check_unchanged(&units[unit], &row)?;
        for exception in exceptions_of(&against, place, &row, &units)? {
            let own = &mut units[unit].against;
            let is_the_same = |other: &Exception| {
                other.enemies == exception.enemies && other.names_units == exception.names_units
            };
            if own.iter().any(is_the_same) {
                let problem = "another row says what changes against this enemy: make them one";
                return Err(row.fault(AGAINST, problem));
            }
            own.push(exception);
            own.sort_by_key(|exception| exception.names_units);
        }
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
    let cost = row.text(COST)?.map(|text| points(&text));
    cost.transpose()
        .map_err(|problem| row.fault(COST, &problem))
}

/// `12`, `7.5` or `12 pts`.
pub fn points(text: &str) -> Result<f64, String> {
    let (lower, shown) = (text.to_lowercase(), excerpt(text));
    let mut suffixes = ["points", "point", "pts.", "pts", "pt"].into_iter();
    let digits = suffixes
        .find_map(|suffix| lower.strip_suffix(suffix))
        .unwrap_or(&lower)
        .trim();
    if let Some((units, thousands)) = digits.split_once(['.', ','])
        && thousands.len() == 3
        && units != "0"
    {
        return Err(format!(
            "'{shown}' could be a fraction or thousands: write {units}{thousands} or \
             {units}.{thousands}0"
        ));
    }
    let points = decimal(digits).filter(|points| (0.01..=MOST_COST).contains(points));
    points.filter(|_| !digits.ends_with('%')).ok_or_else(|| {
        format!("'{shown}' is not a number of points: write one from 0.01 to 1000000, such as 12")
    })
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

/// One for the units that `horse, Guards` names, and one for all that it covers.
fn exceptions_of(
    against: &str,
    place: usize,
    row: &Row,
    units: &[Listed],
) -> Result<Vec<Exception>, Fault> {
    let wanted: Vec<String> = against.split([',', '+']).map(fold).collect();
    let mut known: Vec<&str> = Vec::new();
    let (mut named, mut covered) = (Vec::new(), Vec::new());
    for (at, unit) in units.iter().enumerate() {
        let is_named = wanted.contains(&fold(&unit.name));
        let is_of_the_type = unit.kind.iter().any(|kind| wanted.contains(&fold(kind)));
        named.extend(is_named.then_some(at));
        covered.extend((is_named || is_of_the_type).then_some(at));
        known.extend(unit.kind.as_deref().filter(|kind| !known.contains(kind)));
    }
    known.extend(units.iter().map(|unit| unit.name.as_str()));
    let mut written = against.split([',', '+']);
    if let Some(stray) = written.find(|name| position(name, &known).is_none()) {
        let (shown, hint) = (excerpt(stray.trim()), hint(stray, &known));
        let problem = format!("'{shown}' is no unit's name or type: {hint}");
        return Err(row.fault(AGAINST, &problem));
    }

    let exception = |enemies, names_units| Exception {
        enemies,
        row: row.clone(),
        place,
        names_units,
    };
    let mut exceptions = Vec::new();
    if covered != named {
        exceptions.push(exception(covered, false));
    }
    if !named.is_empty() {
        exceptions.push(exception(named, true));
    }
    Ok(exceptions)
}
