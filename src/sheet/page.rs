//! One sheet of a workbook, gathered a cell at a time within a budget.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cell::SheetCell;
use super::line::{Fault, SheetLine};

/// A small file can unpack to gigabytes, and no table or roster comes near this.
pub const MOST_BYTES: usize = 16 << 20;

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

/// The rows and columns of some cells, counted from 0.
pub struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

#[derive(Default)]
pub struct Page {
    pub name: String,
    /// A hidden sheet is an old draft, and its cells are not read.
    pub hidden: bool,
    /// The first row with a formula whose value was not saved.
    pub unsaved: Option<usize>,
    pub merged: Vec<Area>,
    rows: BTreeMap<usize, SheetLine>,
    width: usize,
}

impl Page {
    pub fn new(name: String, hidden: bool) -> Self {
        Self {
            name,
            hidden,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && !self.hidden
    }

    pub fn put(
        &mut self,
        row: usize,
        at: usize,
        cell: &SheetCell,
        room: &mut usize,
    ) -> Result<(), Fault> {
        if cell.is_empty() {
            return Ok(());
        }
        let before = self.rows.len() * self.width;
        self.width = self.width.max(at.saturating_add(1));
        let line = SheetLine::new(row.saturating_add(1), Vec::new());
        self.rows.entry(row).or_insert(line);

        let added = self.rows.len().saturating_mul(self.width) - before;
        spend(room, added.saturating_mul(size_of::<SheetCell>()))?;
        spend(room, cell.len() + size_of::<SheetLine>())?;
        self.rows.entry(row).and_modify(|line| {
            line.cells.resize(self.width, SheetCell::default());
            line.cells[at] = cell.clone();
        });
        Ok(())
    }

    /// Every line is as wide as the sheet, as it would be if saved as CSV.
    pub fn lines(mut self) -> Result<Vec<SheetLine>, Fault> {
        for line in self.rows.values_mut() {
            line.cells.resize(self.width, SheetCell::default());
        }
        let mut room = MOST_BYTES;
        for area in std::mem::take(&mut self.merged) {
            self.fill(&area, &mut room)?;
        }
        Ok(self.rows.into_values().collect())
    }

    /// A merged cell speaks for each row that it spans. Across columns only a number does: words
    /// that span them are a title, a banner or a note.
    fn fill(&mut self, Area { rows, columns }: &Area, room: &mut usize) -> Result<(), Fault> {
        let Some(top) = self.rows.get(&rows.start).filter(|_| !rows.is_empty()) else {
            return Ok(());
        };
        let Some(text) = top.cells.get(columns.start).cloned() else {
            return Ok(());
        };
        let is_number = text.contains(|c: char| c.is_ascii_digit()) && text.len() <= 16;
        let spreads = is_number && top.filled().nth(1).is_some();
        let end = if spreads {
            columns.end
        } else {
            columns.start + 1
        };
        spend(room, self.width)?;

        for (&row, line) in self.rows.range_mut(rows.clone()) {
            for at in columns.start..end.min(self.width) {
                spend(room, text.len() + size_of::<usize>())?;
                line.cells[at].clone_from(&text);
                line.merged.extend((row > rows.start).then_some(at));
            }
        }
        Ok(())
    }
}
