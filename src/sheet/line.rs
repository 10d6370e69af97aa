//! A line of cells, and what can be wrong with one.

use super::cell::{SheetCell, Stored, is_an_error};
use crate::error::Error;
use crate::words::{excerpt, joined, tidy};

/// A line of text or a row of a workbook, counted from 1. In a sheet laid sideways, a column.
#[derive(Clone, Debug, Default)]
pub struct SheetLine {
    pub number: usize,
    pub cells: Vec<SheetCell>,
    pub sideways: bool,
    /// The places of the cells that are merged with the one above.
    pub merged: Vec<usize>,
}

impl SheetLine {
    pub fn new(number: usize, cells: Vec<SheetCell>) -> Self {
        Self {
            number,
            cells,
            ..Self::default()
        }
    }

    /// `line 5`, for a message.
    pub fn name(&self) -> String {
        let kind = if self.sideways { "column" } else { "line" };
        format!("{kind} {}", self.number)
    }

    /// Its name and its words, for a note.
    pub fn quoted(&self) -> String {
        let words = joined(self.filled().map(|cell| tidy(cell)), ", ");
        format!("{} ('{}')", self.name(), excerpt(&words))
    }

    pub fn filled(&self) -> impl Iterator<Item = &SheetCell> {
        self.cells.iter().filter(|cell| cell.is_filled())
    }

    pub fn is_filled(&self, at: usize) -> bool {
        self.cells.get(at).is_some_and(SheetCell::is_filled)
    }

    /// A cell's plain text, unless a spreadsheet has lost what was typed.
    pub fn text(&self, at: usize) -> Result<String, Fault> {
        let Some(cell) = self.cells.get(at) else {
            return Ok(String::new());
        };
        let text = cell.plain();
        let shown = excerpt(&text);
        let retype = "format the cell as text, and type it again";
        Err(self.fault(match cell.stored {
            Stored::Date { month, day } => {
                let (low, high) = (month.min(day), month.max(day));
                format!("a spreadsheet turned something like '{low}-{high}' into a date: {retype}")
            }
            Stored::Time { hours, minutes } => format!(
                "a spreadsheet turned something like '{hours}:{minutes}' into a time: {retype}"
            ),
            _ if is_an_error(&text) => format!(
                "'{shown}' is a spreadsheet's error: mend that cell's formula. If it held text \
                 that starts with +, which is taken for a formula, type it again without the +"
            ),
            _ => return Ok(text),
        }))
    }

    pub fn fault(&self, problem: impl Into<String>) -> Fault {
        let (line, problem) = (Some(self.number), problem.into());
        if self.sideways {
            return Fault::anywhere(format!("{}: {problem}", self.name()));
        }
        Fault { line, problem }
    }
}

pub struct Fault {
    line: Option<usize>,
    problem: String,
}

impl Fault {
    pub fn anywhere(problem: impl Into<String>) -> Self {
        let (line, problem) = (None, problem.into());
        Self { line, problem }
    }

    /// Names the heading of the cell at fault.
    pub fn about(mut self, heading: &str) -> Self {
        self.problem = format!("column '{heading}': {}", self.problem);
        self
    }

    /// For a sheet that stands so many lines down its file.
    pub fn after(mut self, lines: usize) -> Self {
        self.line = self
            .line
            .map(|line| line + lines)
            .or((lines > 0).then_some(lines));
        self
    }

    pub fn in_file(self, name: &str) -> Error {
        Error::file(name, self.line, self.problem)
    }
}
