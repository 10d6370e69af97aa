//! Text or a workbook, as people save them, into cells. It knows nothing of what they mean.

mod cell;
mod form;
mod line;
mod ods;
mod page;
mod shield;
mod text;
mod workbook;

use std::collections::BTreeMap;

pub use cell::{SheetCell, Stored, is_a_date, unmarked};
pub use form::Form;
pub use line::{Fault, SheetLine};
pub use shield::{shield, unshield};
pub use text::{numbered, to_csv};

use self::form::Found;
use crate::input;
use crate::words::{excerpt, list, list_some, tidy};

/// The lines that say something, around a header.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub titles: Vec<SheetLine>,
    pub header: SheetLine,
    pub body: Vec<SheetLine>,
    pub footnotes: Vec<SheetLine>,
    is_blind_to_gaps: bool,
    /// The other sheets of a workbook.
    left_out: Vec<String>,
    /// What had to be guessed, as notes.
    pub guesses: Vec<String>,
}

impl Sheet {
    pub fn read(bytes: &[u8], form: &Form) -> Result<Self, Fault> {
        let mut sheet = Self::default();
        let mut found = match bytes {
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(Fault::anywhere(
                    "this is an old or password-protected workbook: save it as xlsx, ods or CSV",
                ));
            }
            [b'P', b'K', 3, 4, ..] => only_page(bytes, form, &mut sheet.left_out)?,
            _ => {
                let decoded = input::decode(bytes);
                sheet.guesses.extend(decoded.note);
                text::find(
                    &input::without_fences(&decoded.text),
                    form,
                    &mut sheet.guesses,
                )?
            }
        };
        sheet.body = found.lines.split_off(found.top + 1);
        sheet.header = found.lines.remove(found.top);
        sheet.titles = found.lines;
        sheet.is_blind_to_gaps = found.is_blind_to_gaps;
        Ok(sheet)
    }

    /// Sets aside the lines at the end that are footnotes. `is_one` sees the line before, too.
    pub fn drop_footnotes(
        &mut self,
        is_one: impl Fn(&SheetLine, &SheetLine) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let mut rows = self.body.len();
        while rows > 1 && is_one(&self.body[rows - 2], &self.body[rows - 1])? {
            rows -= 1;
        }
        self.footnotes = self.body.split_off(rows);
        Ok(())
    }

    /// What was guessed, and every filled cell but those under the headings that are `used`.
    pub fn notes(&self, used: impl Fn(usize) -> bool) -> Vec<String> {
        let mut parts: Vec<String> = self.titles.iter().map(SheetLine::quoted).collect();
        let is_sideways = self.header.sideways;
        let kind = if is_sideways { "row" } else { "column" };
        let mut filled = BTreeMap::new();
        for line in &self.body {
            for at in (0..line.cells.len()).filter(|&at| !used(at) && line.is_filled(at)) {
                filled.entry(at).or_insert(&line.cells[at]);
            }
        }
        for (at, first) in filled {
            parts.push(match self.header.is_filled(at) {
                true => format!("the {kind} '{}'", excerpt(&tidy(&self.header.cells[at]))),
                false => format!("the {kind} with no heading ('{}')", excerpt(&tidy(first))),
            });
        }
        parts.extend(self.footnotes.iter().map(SheetLine::quoted));
        parts.extend(self.left_out.iter().cloned());

        let mut notes = self.guesses.clone();
        if !parts.is_empty() {
            let parts = list_some(parts);
            notes.push(format!("left out as titles or notes: {parts}"));
        }
        notes
    }

    /// For a sheet that stands so many lines down its file.
    pub fn move_down(&mut self, lines: usize) {
        let above = self.titles.iter_mut().chain([&mut self.header]);
        let all = above.chain(&mut self.body);
        for line in all.filter(|line| !line.sideways) {
            line.number += lines;
        }
    }

    /// Refuses a short row where there is no telling which of its cells are empty.
    pub fn check_gaps(&self, line: &SheetLine) -> Result<(), Fault> {
        if self.is_blind_to_gaps && line.cells.len() < self.header.cells.len() {
            return Err(line.fault(
                "this row is short, and spaces do not show which cells are empty: write a dash in \
                 each, or save the sheet as CSV",
            ));
        }
        Ok(())
    }

    /// Refuses a row that reaches past the headings.
    pub fn check_width(&self, line: &SheetLine) -> Result<(), Fault> {
        let mut beyond = line.cells.iter().skip(self.header.cells.len());
        if beyond.any(|cell| !tidy(cell).is_empty()) {
            return Err(line.fault(
                "this row has more cells than there are headings: put quotation marks around a \
                 cell that holds a comma, or add a 'notes' heading",
            ));
        }
        Ok(())
    }
}

/// The one page of a workbook that has a header of this form.
fn only_page(bytes: &[u8], form: &Form, left_out: &mut Vec<String>) -> Result<Found, Fault> {
    let never_worked_out = |row: usize| {
        SheetLine::new(row.saturating_add(1), Vec::new()).fault(
            "a formula here was never worked out: open the workbook in a spreadsheet, let it \
             recalculate, and save it",
        )
    };
    let (mut candidates, mut names, mut any_unsaved) = (Vec::new(), Vec::new(), None);
    for page in workbook::pages(bytes)? {
        let (name, unsaved) = (format!("'{}'", excerpt(&page.name)), page.unsaved);
        names.extend((!page.is_empty()).then(|| name.clone()));
        any_unsaved = any_unsaved.or(unsaved);
        candidates.extend(form.find(page.lines()?).map(|found| (name, found, unsaved)));
    }
    let is_sure = |found: &Found| !(form.is_doubtful)(&found.lines[found.top]);
    if candidates.iter().any(|(_, found, _)| is_sure(found)) {
        candidates.retain(|(_, found, _)| is_sure(found));
    }
    if candidates.len() > 1 {
        let names = Vec::from_iter(candidates.iter().map(|(name, ..)| name));
        return Err(Fault::anywhere(format!(
            "sheets {} each hold a {}: save the one you mean by itself",
            list(&names, "and"),
            form.noun
        )));
    }
    match candidates.pop() {
        Some((_, _, Some(row))) => Err(never_worked_out(row)),
        Some((name, found, None)) => {
            names.retain(|other| *other != name);
            left_out.extend(names.iter().map(|name| format!("the sheet {name}")));
            Ok(found)
        }
        // The headings may be formulas too.
        None => Err(any_unsaved.map_or(Fault::anywhere(form.missing), never_worked_out)),
    }
}
