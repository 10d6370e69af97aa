//! Lines of cells, and how a reader knows its own among them.

use crate::error::Error;
use crate::formula;
use crate::words::{excerpt, tidy};

/// A line of text or a row of a workbook, counted from 1.
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn new(number: usize, cells: Vec<String>) -> Self {
        Self { number, cells }
    }

    /// The cells that say something. Rules drawn with dashes do not.
    pub fn filled(&self) -> impl Iterator<Item = &String> {
        let says_something = |cell: &&String| tidy(cell).contains(|c| !"-=:+| ".contains(c));
        self.cells.iter().filter(says_something)
    }

    /// A cell without the marks that spreadsheets and Markdown add.
    pub fn text(&self, at: usize) -> Result<String, Fault> {
        let cell = self.cells.get(at).map_or("", |cell| cell.trim());
        let text = tidy(&formula::unshield(cell).replace("**", ""));
        let is_error = text.starts_with('#') && (text.ends_with(['?', '!']) || text == "#N/A");
        if is_error || text.starts_with("Err:") {
            return Err(self.fault(format!(
                "`{}` is a spreadsheet's error: it probably took text that starts with + for a \
                 formula. Type the cell again without the leading +",
                excerpt(&text)
            )));
        }
        Ok(text)
    }

    pub fn fault(&self, problem: impl Into<String>) -> Fault {
        let (line, problem) = (Some(self.number), problem.into());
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

    pub fn in_file(self, name: &str) -> Error {
        Error::file(name, self.line, self.problem)
    }
}

/// What the caller's kind of sheet looks like.
pub struct Form {
    /// What to say of a file with no header.
    pub missing: &'static str,
    pub is_heading: fn(&str) -> bool,
    pub is_header: fn(&Line) -> bool,
    pub is_row: fn(&Line) -> bool,
    /// Ways to split text with no separators, which need to know what the words mean.
    pub pasted: &'static [fn(&str) -> Vec<Line>],
}

impl Form {
    /// The place of the header. A title can hold the same words, so it is the last such line
    /// before the rows.
    pub fn find(&self, lines: &[Line]) -> Option<usize> {
        let first = lines.iter().position(self.is_header)?;
        let rows = lines[first + 1..].iter().position(self.is_row).unwrap_or(0);
        lines[..=first + rows].iter().rposition(self.is_header)
    }
}
