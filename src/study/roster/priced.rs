//! A roster written back, perhaps with new costs, as a sheet that reads the same.

use super::Roster;
use super::columns::COST;
use crate::error::Result;
use crate::sheet::{self, SheetCell};
use crate::words::printable;

impl Roster {
    /// The roster as CSV, with every column and note that it was read with.
    pub fn to_csv(&self) -> String {
        let sheet = &self.0.sheet;
        let above = sheet.titles.iter().chain([&sheet.header]);
        let lines = Vec::from_iter(above.chain(&sheet.body).chain(&sheet.footnotes));
        let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
        sheet::to_csv(lines.iter().map(|line| {
            let mut cells: Vec<String> = line.cells.iter().map(|cell| safe(cell)).collect();
            cells.resize(width, String::new());
            cells
        }))
    }

    /// The same roster with new costs. A unit that is given none keeps what it had.
    pub(crate) fn priced(&self, costs: &[Option<f64>]) -> Result<Self> {
        let (columns, units) = (&self.0.columns, &self.0.units);
        let mut sheet = self.0.sheet.clone();
        let at = columns.iter().position(|&column| column == Some(COST));
        let at = at.unwrap_or_else(|| {
            sheet.header.cells.push(COST.into());
            columns.len()
        });
        for (unit, cost) in units.iter().zip(costs) {
            let Some(cost) = cost else { continue };
            for place in unit.places() {
                let cells = &mut sheet.body[place].cells;
                cells.resize(cells.len().max(at + 1), SheetCell::default());
                if place == unit.place || !cells[at].trim().is_empty() {
                    cells[at] = SheetCell::number(*cost);
                }
            }
        }
        Self::of_sheet(&self.0.name, None, sheet)
    }
}

/// A cell that a spreadsheet will not take for a formula. A dash or a signed number is safe as it is.
fn safe(cell: &str) -> String {
    let cell = printable(cell);
    let text = cell.trim();
    let is_plain = text.chars().all(|c| c == '-') || text.parse::<f64>().is_ok();
    match text.starts_with(['=', '+', '-', '@']) && !is_plain {
        true => sheet::shield(&cell).into_owned(),
        false => cell,
    }
}
