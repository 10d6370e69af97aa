//! A line of cells, and what can be wrong with one.

use super::unshield;
use crate::error::Error;
use crate::words::{excerpt, joined, tidy};

/// What stands for a workbook's date, whose number would mislead.
pub const DATE: &str = "(a date)";

/// A line of text or a row of a workbook, counted from 1. In a sheet laid sideways, a column.
#[derive(Clone, Debug, Default)]
pub struct SheetLine {
    pub number: usize,
    pub cells: Vec<String>,
    pub sideways: bool,
    /// The places of the cells that are merged with the one above.
    pub merged: Vec<usize>,
}

impl SheetLine {
    pub fn new(number: usize, cells: Vec<String>) -> Self {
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

    /// The cells that say something. Rules drawn with dashes do not.
    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| says_something(cell))
    }

    pub fn is_filled(&self, at: usize) -> bool {
        self.cells.get(at).is_some_and(|cell| says_something(cell))
    }

    /// A cell without the marks that spreadsheets and Markdown add.
    pub fn text(&self, at: usize) -> Result<String, Fault> {
        let cell = self.cells.get(at).map_or("", |cell| cell.trim());
        let text = tidy(&unshield(cell).replace("**", ""));
        let is_error = text.starts_with('#') && (text.ends_with(['?', '!']) || text == "#N/A");
        if is_error || text.starts_with("Err:") {
            return Err(self.fault(format!(
                "'{}' is a spreadsheet's error: it probably took text that starts with + for a \
                 formula. Type the cell again without the leading +",
                excerpt(&text)
            )));
        }
        Ok(text)
    }

    pub fn fault(&self, problem: impl Into<String>) -> Fault {
        let (line, problem) = (Some(self.number), problem.into());
        if self.sideways {
            return Fault::anywhere(format!("{}: {problem}", self.name()));
        }
        Fault { line, problem }
    }
}

fn says_something(cell: &str) -> bool {
    tidy(cell).contains(|c| !"-=:+| ".contains(c))
}

/// `04-Jul`, `4/7/2026`, `2026-07-04`, or a workbook's own date.
pub fn is_a_date(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
                          november december";
    let is_month = |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|m| m.starts_with(word));
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower
        .split(['-', '/', '.', ' ', ',', ':'])
        .filter(|part| !part.is_empty())
        .collect();
    let numbers = parts
        .iter()
        .filter(|part| part.parse::<u32>().is_ok())
        .count();
    let months = parts.iter().filter(|part| is_month(part)).count();
    let has_three_parts = text.matches(['-', '/', '.']).count() == 2 && numbers >= 3;
    text == DATE
        || numbers + months == parts.len() && (has_three_parts || months == 1 && numbers > 0)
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
