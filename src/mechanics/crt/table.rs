//! A combat results table as it is played: its columns, its rolls, and what its codes do.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use super::codes::Codes;
use super::headings::{Heading, is_a_ratio, is_negative};
use super::printed::{CLASSIC, KeyEntry, Printed, dice_in};
use super::roll::{Dice, Row};
use super::settings::{AUTO, COLUMNS, DIE, LEGEND, PAIRS, ROLL, TABLE};
use crate::error::{Error, Result};
use crate::mechanics::Rulebook;
use crate::settings::Cell;
use crate::words::{count, excerpt};

/// A multiplier such as 0.1 is not exact, and must not cost a side its column.
const ROUNDING: f64 = 1e-9;
const MOST_KEPT: usize = 16;

/// Every cell of a grid asks for its table, so the last few are kept.
static KEPT: Mutex<Vec<Arc<Crt>>> = Mutex::new(Vec::new());

/// What picks the column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Columns {
    Ratio,
    Difference,
    Fire,
    BothFire,
}

#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub heading: Heading,
    /// For each row, the place of its code.
    pub cells: Vec<usize>,
}

/// The settings that say how a table is to be taken.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choices {
    columns: String,
    die: String,
    roll: Option<String>,
    pub is_defender_first: bool,
    pub legend: Option<String>,
}

#[derive(Debug)]
pub struct Crt {
    pub printed: Arc<Printed>,
    choices: Choices,
    pub picked_by: Columns,
    /// Whether the rolls are printed along the top.
    pub is_across: bool,
    pub columns: Vec<Column>,
    pub dice: Arc<Dice>,
    pub codes: Codes,
}

impl Hash for Crt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Printed {
            top,
            side,
            cells,
            key,
            ..
        } = &*self.printed;
        (top, side, cells, key, &self.choices).hash(state);
    }
}

impl Crt {
    /// The table that a cell of settings names, taken as the cell says.
    pub fn of(cell: &Cell, rulebook: &Rulebook) -> Result<Arc<Self>> {
        let printed = rulebook.combat_table(cell.word(&TABLE))?;
        let choices = Choices {
            columns: cell.word(&COLUMNS).to_owned(),
            die: cell.word(&DIE).to_owned(),
            roll: cell.formula(&ROLL).map(str::to_owned),
            is_defender_first: cell.word(&PAIRS) == "defender-first",
            legend: cell.formula(&LEGEND).map(str::to_owned),
        };
        let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |own: &&Arc<Self>| Arc::ptr_eq(&own.printed, printed) && own.choices == choices;
        if let Some(known) = kept().iter().find(is_it) {
            return Ok(known.clone());
        }
        let table = Arc::new(Self::new(printed.clone(), choices)?);
        let mut kept = kept();
        kept.truncate(MOST_KEPT);
        kept.insert(0, table.clone());
        Ok(table)
    }

    fn new(printed: Arc<Printed>, choices: Choices) -> Result<Self> {
        let is_fire = choices.columns.ends_with("fire");
        // A modified roll can be negative, and a fire factor cannot.
        let could_be_columns = |headings: &[String]| {
            let mut headings = headings.iter();
            headings.any(|text| is_a_ratio(text) || is_negative(text) && !is_fire)
        };
        let is_across = match choices.die.as_str() {
            AUTO if could_be_columns(&printed.top) => false,
            AUTO => could_be_columns(&printed.side) || printed.has_rolls_on_top(),
            chosen => chosen == "across",
        };
        let (names, rolls) = match is_across {
            true => (&printed.side, &printed.top),
            false => (&printed.top, &printed.side),
        };
        let wrong = |problem: String| Error::file(&printed.name, None, problem);
        let picked_by = picked_by(&choices.columns, names)?;
        let rows = Row::all(rolls).map_err(wrong)?;
        let codes = Codes::new(&printed, &choices)?;

        let mut columns: Vec<Column> = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let heading = heading(picked_by, name, columns.last()).map_err(wrong)?;
            let code = |row: &Row| match is_across {
                true => codes.place(&printed.cells[at][row.printed_at]),
                false => codes.place(&printed.cells[row.printed_at][at]),
            };
            columns.push(Column {
                name: name.clone(),
                heading,
                cells: rows.iter().map(code).collect(),
            });
        }
        Ok(Self {
            dice: Arc::new(Dice::new(
                choices.roll.as_deref(),
                dice_in(&printed.corner),
                rows,
            )?),
            printed,
            choices,
            picked_by,
            is_across,
            columns,
            codes,
        })
    }

    /// The same table with other codes, given for each column and row. The legend joins its key.
    pub fn with_cells(&self, cells: &[Vec<usize>]) -> Printed {
        let mut printed = Printed::clone(&self.printed);
        for (column, codes) in cells.iter().enumerate() {
            for (row, &code) in codes.iter().enumerate() {
                let [line, at] = self.printed_at(column, row);
                if code != self.columns[column].cells[row] {
                    printed.cells[line][at].clone_from(&self.codes.all[code].text);
                }
            }
        }
        for code in &self.codes.all {
            if let Some(words) = code.in_the_legend.clone() {
                printed.key.retain(|entry| entry.code != code.text);
                printed.key.push(KeyEntry {
                    code: code.text.clone(),
                    words,
                });
            }
        }
        printed
    }

    /// Which line of the printed table has a cell, and where in that line.
    pub fn printed_at(&self, column: usize, row: usize) -> [usize; 2] {
        let roll = self.dice.rows[row].printed_at;
        if self.is_across {
            [column, roll]
        } else {
            [roll, column]
        }
    }

    /// The column that a side's factor picks against its enemy's, before any shift.
    pub fn column_for(&self, own: f64, enemy: f64) -> usize {
        let value = match self.picked_by {
            Columns::Ratio if enemy == 0.0 => f64::INFINITY,
            Columns::Ratio => own / enemy,
            Columns::Difference => own - enemy,
            Columns::Fire | Columns::BothFire => own,
        };
        let is_reached = |column: &Column| column.heading.least() <= value + ROUNDING;
        self.columns.partition_point(is_reached).saturating_sub(1)
    }

    /// The column that a user means by some text.
    pub fn column_named(&self, text: &str) -> Option<usize> {
        let heading = heading(self.picked_by, text.trim(), None).ok()?;
        self.columns
            .iter()
            .position(|own| own.heading.low == heading.low)
    }

    pub fn is_fire(&self) -> bool {
        matches!(self.picked_by, Columns::Fire | Columns::BothFire)
    }

    /// How it was taken, for its author to check.
    pub fn account(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (first, last) = (&self.columns[0], &self.columns[self.columns.len() - 1]);
        let picker = match self.picked_by {
            Columns::Ratio => "the attacker's strength over the defender's, rounded down",
            Columns::Difference => "the attacker's strength less the defender's",
            Columns::Fire => "the attacker's strength alone",
            Columns::BothFire => "each side's own strength, for a roll of its own",
        };
        if !Arc::ptr_eq(&self.printed, &CLASSIC) {
            notes.push(format!(
                "read as {} from '{}' to '{}', picked by {picker}. The roll is {}, and runs {}",
                count(self.columns.len(), "column"),
                excerpt(&first.name),
                excerpt(&last.name),
                self.dice.text(),
                if self.is_across {
                    "across the top"
                } else {
                    "down the side"
                },
            ));
        }
        if !notes.is_empty() || self.choices.legend.is_some() {
            notes.extend(self.codes.account());
        }
        notes.extend(self.dice.doubt.clone());
        notes.extend_from_slice(&self.codes.notes);
        notes.extend_from_slice(&self.printed.notes);
        self.printed.named(notes)
    }
}

fn picked_by(chosen: &str, names: &[String]) -> Result<Columns> {
    Ok(match chosen {
        "ratio" => Columns::Ratio,
        "difference" => Columns::Difference,
        "fire" => Columns::Fire,
        "both-fire" => Columns::BothFire,
        _ if names.iter().any(|name| is_a_ratio(name)) => Columns::Ratio,
        _ if names.iter().any(|name| is_negative(name)) => Columns::Difference,
        _ => {
            let problem = format!(
                "the headings ({}) do not show what picks the column. Choose fire for the \
                 attacker's strength alone, both-fire if each side rolls on its own, difference \
                 for the attacker's less the defender's, or ratio",
                excerpt(&names.join(", "))
            );
            return Err(Error::setting(COLUMNS.name, problem));
        }
    })
}

fn heading(picked_by: Columns, name: &str, before: Option<&Column>) -> Result<Heading, String> {
    let (heading, example) = match picked_by {
        // Some tables head a column `3` for three to one.
        Columns::Ratio => (
            Heading::ratio(name).or(Heading::band(name).filter(|band| band.low > 0.0)),
            "a ratio such as 1:2, 3:2 or 6:1+",
        ),
        _ => (
            Heading::band(name),
            "a number or a band such as -2, 3-5 or 41+",
        ),
    };
    let shown = excerpt(name);
    let heading = heading.ok_or(format!("'{shown}' cannot head a column: write {example}"))?;
    match before {
        Some(before) if before.heading.least() >= heading.least() => Err(format!(
            "the column '{shown}' comes after '{}', and columns must rise from first to last: put \
             them in order, or mend the heading",
            excerpt(&before.name)
        )),
        _ => Ok(heading),
    }
}
