//! One sheet of a workbook, gathered a cell at a time within a budget.

use std::collections::BTreeMap;

use super::line::{Fault, Line};

/// A small file can unpack to gigabytes, and no table or roster comes near this.
pub const MOST_BYTES: usize = 16 << 20;
pub const MOST_COLUMNS: usize = 256;
/// What stands for a date, whose number would mislead.
pub const DATE: &str = "(a date)";

pub fn unreadable(cause: impl std::fmt::Display) -> Fault {
    Fault::anywhere(format!(
        "not a readable xlsx or ods file ({cause}): save it again, or as CSV"
    ))
}

/// Takes some bytes from those left for a whole workbook.
pub fn spend(room: &mut usize, bytes: usize) -> Result<(), Fault> {
    let problem = "the workbook holds far more than a table: save the table by itself";
    *room = room.checked_sub(bytes).ok_or(Fault::anywhere(problem))?;
    Ok(())
}

#[derive(Default)]
pub struct Page {
    pub name: String,
    rows: BTreeMap<usize, Vec<String>>,
    width: usize,
}

impl Page {
    /// Rows and columns count from 0.
    pub fn put(
        &mut self,
        row: usize,
        at: usize,
        text: &str,
        room: &mut usize,
    ) -> Result<(), Fault> {
        if text.is_empty() || at >= MOST_COLUMNS {
            return Ok(());
        }
        let area = self.rows.len() * self.width;
        self.width = self.width.max(at + 1);
        let cells = self.rows.entry(row).or_default();
        cells.resize(self.width, String::new());
        cells[at] = text.to_owned();

        let added = self.rows.len() * self.width - area;
        spend(room, text.len() + added * size_of::<String>())
    }

    /// Every line is as wide as the sheet, as it would be if saved as CSV.
    pub fn lines(self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (row, mut cells) in self.rows {
            cells.resize(self.width, String::new());
            lines.push(Line::new(row.saturating_add(1), cells));
        }
        lines
    }
}
