//! A game's named units.

pub mod columns;
mod fielding;
mod forces;
mod listing;
mod notes;
mod priced;
mod units;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use fielding::{field, fields_in_turn, grows_with_its_count};
pub use listing::{Row, points};

use self::columns::{COST, FORM};
use self::listing::Listed;
use crate::error::{Error, Result};
use crate::input;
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
    columns: Vec<Option<&'static str>>,
    units: Vec<Listed>,
    notes: Vec<String>,
}

impl Roster {
    /// Reads a file, in any form that [`Table::open`](crate::Table::open) takes.
    ///
    /// # Errors
    /// If it cannot be read, or is wrong: the error names the line, the column and the fix.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        Self::read(&name, &input::read(path)?, Some(path), 0)
    }

    /// Reads what [`Roster::open`] would find in a file. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`Roster::open`].
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        input::check_size(name, bytes)?;
        Self::read(name, bytes, None, 0)
    }

    /// Its units' names, in the order listed.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.units.iter().map(|unit| unit.name.as_str())
    }

    /// What was left out or guessed in reading it. Show these to its author.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// `lines_before` is for a roster that stands inside a study.
    pub(crate) fn read(
        name: &str,
        bytes: &[u8],
        path: Option<&Path>,
        lines_before: usize,
    ) -> Result<Self> {
        let in_file = |fault: Fault| fault.after(lines_before).in_file(name);
        let mut sheet = Sheet::read(bytes, &FORM).map_err(in_file)?;
        sheet.move_down(lines_before);
        let in_file = |fault: Fault| fault.in_file(name);
        sheet
            .drop_footnotes(|_, line| Ok(is_footnote(line)))
            .map_err(in_file)?;
        sheet.check_body(&FORM).map_err(in_file)?;
        sheet.check_gaps().map_err(in_file)?;
        Self::of_sheet(name, path, sheet)
    }

    fn of_sheet(name: &str, path: Option<&Path>, sheet: Sheet) -> Result<Self> {
        let columns = columns::read(&sheet.header).map_err(|fault| fault.in_file(name))?;
        let rows = Vec::from_iter(sheet.body.iter().map(|line| Row::of(line, &columns)));
        Self::new(name, path, sheet, rows)
    }

    /// A roster of a study's `[unit.NAME]` sections.
    pub(crate) fn of_rows(name: &str, rows: Vec<Row>) -> Result<Self> {
        let mut headings = columns::all().to_vec();
        headings.retain(|column| rows.iter().any(|row| !row.raw(column).is_empty()));
        let line =
            |row: &Row| SheetLine::new(0, headings.iter().map(|c| row.raw(c).into()).collect());

        let mut sheet = Sheet::default();
        sheet.header.cells = headings.iter().map(|&heading| heading.into()).collect();
        sheet.body = rows.iter().map(line).collect();
        Self::new(name, None, sheet, rows)
    }

    fn new(name: &str, path: Option<&Path>, sheet: Sheet, rows: Vec<Row>) -> Result<Self> {
        let in_file = |fault: Fault| fault.in_file(name);
        let columns = columns::read(&sheet.header).map_err(in_file)?;
        let units = listing::units(rows).map_err(in_file)?;
        if units.is_empty() {
            let problem = "there are no units under the headings: add at least one";
            return Err(in_file(sheet.header.fault(problem)));
        }

        let notes = notes::on_reading(&sheet, &columns, &units);
        Ok(Self(Arc::new(Contents {
            name: name.to_owned(),
            path: path.map(Path::to_owned),
            notes: notes.iter().map(|note| format!("{name}: {note}")).collect(),
            sheet,
            columns,
            units,
        })))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The headings, by their own names where they have one, and then the rows.
    pub(crate) fn cells(&self) -> Vec<Vec<String>> {
        let Contents { sheet, columns, .. } = &*self.0;
        let mut headings = sheet.header.cells.clone();
        for (heading, column) in headings.iter_mut().zip(columns) {
            *heading = column.map_or_else(|| tidy(heading), str::to_owned);
        }
        let mut rows = vec![headings];
        for line in &sheet.body {
            rows.push_mut(line.cells.clone())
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

/// A unit may have nothing but a name, so a footnote has to read like one.
fn is_footnote(line: &SheetLine) -> bool {
    let text = tidy(line.filled().next().map_or("", String::as_str));
    let is_marked = text.contains([':', '=']) || text.starts_with(['*', '†', '`']);
    !(FORM.is_row)(line) && (is_marked || text.split(' ').count() > 4 && line.filled().count() == 1)
}
