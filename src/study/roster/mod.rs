//! A game's named units.

mod cautions;
pub mod columns;
mod fielding;
mod forces;
mod lines;
mod listing;
mod notes;
mod priced;
mod units;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use fielding::{field, fields_in_turn, grows_with_its_count};
pub use listing::{Row, points};

use self::columns::{COST, FORM, LOOSER_FORM};
use self::lines::{Sorted, Source};
use self::listing::Listed;
use crate::error::{Error, Result};
use crate::input;
use crate::mechanics::AnyMechanic;
use crate::sheet::{Fault, Sheet, SheetLine};
use crate::words::tidy;

/// A game's units: for each a name, perhaps a type and a cost, and one side's settings.
///
/// Give it to a [`Battle`](crate::Battle) or a [`Grid`](crate::Grid), and names serve as forces.
/// A mechanic reads the columns that it knows, when a name is first used.
///
/// ```
/// use battleodds::{Battle, Mechanic, Roster};
///
/// let sheet = "name,type,against,dice,grit\nPikes,foot,,4,4\nPikes,,horse,7,\nCavalry,horse,,6,1";
/// let roster = Roster::from_bytes("army", sheet.as_bytes())?;
/// let charge = Battle::fight(Mechanic::CancelSum)
///     .units(&roster)
///     .set("attacker", "Cavalry")?
///     .set("defender", "Pikes")?;
/// assert_eq!(charge.get("defender_grit")?, "4");
/// assert_eq!(charge.get("defender_dice")?, "7");
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roster(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    name: String,
    path: Option<PathBuf>,
    /// As it was written, so that it can be written back whole.
    sheet: Sheet,
    /// Among those of the built-in mechanics.
    columns: Vec<Option<&'static str>>,
    /// A study's `[unit.NAME]` sections, if it was made of those. Each cell has its own line.
    sections: Vec<Row>,
    units: Vec<Listed>,
    /// Notes on what was guessed, and on the lines that are not units.
    other_lines: Vec<String>,
    notes: Vec<String>,
    /// What [`Roster::account`] has said.
    accounts: Mutex<HashMap<AnyMechanic, Vec<String>>>,
}

impl Contents {
    /// Those of the units' rows in the sheet's body, in order.
    fn places(&self) -> Vec<usize> {
        let mut places = Vec::from_iter(self.units.iter().flat_map(Listed::places));
        places.sort_unstable();
        places.dedup();
        places
    }

    /// The row at a place, as a mechanic with these columns reads it.
    fn row(&self, place: usize, columns: &[Option<&'static str>]) -> Row {
        let section = self.sections.get(place).cloned();
        section.unwrap_or_else(|| Row::of(&self.sheet.body[place], columns))
    }

    fn named(&self, notes: Vec<String>) -> Vec<String> {
        let named = |note: String| format!("{}: {note}", self.name);
        notes.into_iter().map(named).collect()
    }
}

impl Roster {
    /// Reads a file, in any form that [`Table::open`](crate::Table::open) takes.
    ///
    /// # Errors
    /// If it cannot be read, or is wrong: the error names the line, the column and the fix.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let sheet = sheet_of(&input::read(path)?).map_err(|fault| fault.in_file(&name))?;
        Self::of_sheet(&name, Some(path), sheet)
    }

    /// Reads what [`Roster::open`] would find in a file. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`Roster::open`].
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        input::check_size(name, bytes)?;
        let sheet = sheet_of(bytes).map_err(|fault| fault.in_file(name))?;
        Self::of_sheet(name, None, sheet)
    }

    /// Its units' names, in the order listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.units.iter().map(|unit| unit.name.as_str())
    }

    /// What was renamed, left out or guessed in reading it. Show these to its author.
    /// [`Grid::notes`](crate::Grid::notes) also says how one mechanic takes it.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The `csv` of a study's `[units]`, which starts after so many of its lines.
    pub(crate) fn in_study(name: &str, csv: &str, lines_before: usize) -> Result<Self> {
        input::check_size(name, csv.as_bytes())?;
        let sheet = sheet_of(csv.as_bytes());
        let mut sheet = sheet.map_err(|fault| fault.after(lines_before).in_file(name))?;
        sheet.move_down(lines_before);
        Self::new(name, None, sheet, Source::Study, Vec::new())
    }

    fn of_sheet(name: &str, path: Option<&Path>, sheet: Sheet) -> Result<Self> {
        Self::new(name, path, sheet, Source::File, Vec::new())
    }

    /// A roster of a study's `[unit.NAME]` sections.
    pub(crate) fn of_rows(
        name: &str,
        mut headings: Vec<&'static str>,
        rows: Vec<Row>,
    ) -> Result<Self> {
        headings.retain(|column| rows.iter().any(|row| !row.raw(column).is_empty()));
        let line =
            |row: &Row| SheetLine::new(0, headings.iter().map(|c| row.raw(c).into()).collect());

        let mut sheet = Sheet::default();
        sheet.header.cells = headings.iter().map(|&heading| heading.into()).collect();
        sheet.body = rows.iter().map(line).collect();
        Self::new(name, None, sheet, Source::Study, rows)
    }

    fn new(
        name: &str,
        path: Option<&Path>,
        sheet: Sheet,
        source: Source,
        sections: Vec<Row>,
    ) -> Result<Self> {
        let in_file = |fault: Fault| fault.in_file(name);
        let columns = columns::read(&sheet.header, None).map_err(in_file)?;
        let Sorted { rows, notes } = match sections.is_empty() {
            true => lines::sort(&sheet, &columns, source).map_err(in_file)?,
            false => Sorted {
                rows: sections.iter().cloned().enumerate().collect(),
                notes: Vec::new(),
            },
        };
        let units = listing::units(rows).map_err(in_file)?;
        if units.is_empty() {
            let problem = "there are no units under the headings: add at least one";
            return Err(in_file(sheet.header.fault(problem)));
        }

        // The statement names the columns that have headings.
        let mut other_lines = sheet.notes(|at| sheet.header.is_filled(at));
        other_lines.extend(notes);
        let mut contents = Contents {
            name: name.to_owned(),
            path: path.map(Path::to_owned),
            sheet,
            columns,
            sections,
            units,
            other_lines,
            notes: Vec::new(),
            accounts: Mutex::default(),
        };
        let (statement, is_news) = contents.statement(None);
        let mut notes = Vec::from_iter(is_news.then_some(statement));
        notes.extend(contents.other_lines.iter().cloned());
        contents.notes = contents.named(notes);
        Ok(Self(Arc::new(contents)))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The headings, by their own names where they have one, and then the units' rows.
    pub(crate) fn cells(&self) -> Vec<Vec<String>> {
        let Contents { sheet, columns, .. } = &*self.0;
        let headings = sheet.header.cells.iter().zip(columns);
        let headings =
            headings.map(|(own, column)| column.map_or_else(|| tidy(own), str::to_owned));
        let mut rows = vec![Vec::from_iter(headings)];
        for place in self.0.places() {
            let cells = sheet.body[place].cells.iter().map(|cell| cell.to_string());
            rows.push_mut(cells.collect())
                .resize(columns.len(), String::new());
        }
        rows
    }

    /// The listed cost of the unit at this place.
    pub(crate) fn cost(&self, unit: usize) -> Option<f64> {
        self.0.units[unit].cost
    }

    /// Puts an error down to a unit's cost.
    pub(crate) fn blame_cost(&self, unit: usize, problem: &str) -> Error {
        let fault = self.0.units[unit].row.fault(COST, problem);
        fault.in_file(&self.0.name)
    }
}

fn sheet_of(bytes: &[u8]) -> Result<Sheet, Fault> {
    let mut sheet = Sheet::read(bytes, &FORM).or_else(|_| Sheet::read(bytes, &LOOSER_FORM))?;
    columns::head_the_names(&mut sheet)?;
    sheet.drop_footnotes(|_, line| Ok(lines::is_footnote(line)))?;
    Ok(sheet)
}
