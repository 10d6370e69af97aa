//! Text or a workbook, as people save them, into cells. It knows nothing of what they mean.

mod line;
mod ods;
mod page;
mod text;
mod workbook;

pub use line::{Fault, Form, Line};
pub use text::{numbered, to_csv};

use crate::input;
use crate::words::{excerpt, list, tidy};

/// The lines that say something, around a header.
pub struct Sheet {
    pub titles: Vec<Line>,
    pub header: Line,
    pub body: Vec<Line>,
}

impl Sheet {
    pub fn read(bytes: &[u8], form: &Form) -> Result<Self, Fault> {
        let mut titles = match bytes {
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err(Fault::anywhere(
                    "this is an old or password-protected workbook: save it as xlsx, ods or CSV",
                ));
            }
            [b'P', b'K', 3, 4, ..] => only_page(bytes, form)?,
            _ => text::lines(&input::decode(bytes), form)?,
        };
        titles.retain(|line| line.filled().next().is_some());

        let top = form.find(&titles).ok_or(Fault::anywhere(form.missing))?;
        let body = titles.split_off(top + 1);
        let header = titles.remove(top);
        Ok(Self {
            titles,
            header,
            body,
        })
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
                     a cell that holds a comma, or add a `notes` heading",
                ));
            }
        }
        Ok(())
    }
}

/// The one page of a workbook that has a header.
fn only_page(bytes: &[u8], form: &Form) -> Result<Vec<Line>, Fault> {
    let (mut names, mut found) = (Vec::new(), Vec::new());
    for page in workbook::pages(bytes)? {
        let name = format!("`{}`", excerpt(&page.name));
        let lines = page.lines();
        if form.find(&lines).is_some() {
            names.push(name);
            found = lines;
        }
    }
    if names.len() > 1 {
        let names = list(&names, "and");
        return Err(Fault::anywhere(format!(
            "sheets {names} each hold a table: save the one you mean by itself"
        )));
    }
    Ok(found)
}
