//! Text or a workbook, as people save them, into cells. It knows nothing of what they mean.

mod form;
mod line;
mod ods;
mod page;
mod shield;
mod text;
mod workbook;

use std::collections::BTreeMap;

pub use form::Form;
pub use line::{DATE, Fault, SheetLine, is_a_date};
pub use shield::{shield, unshield};
pub use text::{numbered, to_csv};

use self::form::Found;
use crate::input;
use crate::words::{excerpt, list, tidy};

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
    guess: Option<String>,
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
                sheet.guess = decoded.note;
                text::find(&decoded.text, form)?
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
        const MOST_NAMED: usize = 12;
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
        if parts.len() > MOST_NAMED {
            let more = parts.split_off(MOST_NAMED).len();
            parts.push(format!("{more} more"));
        }

        let mut notes = Vec::from_iter(self.guess.clone());
        if !parts.is_empty() {
            let parts = list(&parts, "and");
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
    pub fn check_gaps(&self) -> Result<(), Fault> {
        let is_short = |line: &&SheetLine| line.cells.len() < self.header.cells.len();
        match self.body.iter().find(is_short) {
            Some(line) if self.is_blind_to_gaps => Err(line.fault(
                "this row is short, and spaces do not show which cells are empty: write a dash in \
                 each, or save the sheet as CSV",
            )),
            _ => Ok(()),
        }
    }

    /// Refuses lines that do not belong under the header.
    pub fn check_body(&self, form: &Form) -> Result<(), Fault> {
        for line in &self.body {
            if (form.is_header)(line) {
                return Err(line.fault("a second table starts here: keep one table to a file"));
            }
            let mut beyond = line.cells.iter().skip(self.header.cells.len());
            if beyond.any(|cell| !tidy(cell).is_empty()) {
                return Err(line.fault(
                    "this row has more cells than there are headings: put quotation marks around \
                     a cell that holds a comma, or add a 'notes' heading",
                ));
            }
        }
        Ok(())
    }
}

/// The one page of a workbook that has a header.
fn only_page(bytes: &[u8], form: &Form, left_out: &mut Vec<String>) -> Result<Found, Fault> {
    let (mut names, mut only, mut unsaved) = (Vec::new(), None, None);
    for page in workbook::pages(bytes)? {
        let (name, is_empty) = (format!("'{}'", excerpt(&page.name)), page.is_empty());
        let formula = page
            .unsaved
            .map(|row| SheetLine::new(row.saturating_add(1), Vec::new()));
        match form.find(page.lines()?) {
            Some(found) => {
                names.push(name);
                (only, unsaved) = (Some(found), formula);
            }
            None => {
                left_out.extend((!is_empty).then(|| format!("the sheet {name}")));
                // Its headings may be formulas too.
                unsaved = unsaved.or(formula.filter(|_| only.is_none()));
            }
        }
    }
    if names.len() > 1 {
        let names = list(&names, "and");
        return Err(Fault::anywhere(format!(
            "sheets {names} each hold a table: save the one you mean by itself"
        )));
    }
    if let Some(line) = unsaved {
        return Err(line.fault(
            "a formula here has no saved value: open the workbook in a spreadsheet, and save it",
        ));
    }
    only.ok_or(Fault::anywhere(form.missing))
}
