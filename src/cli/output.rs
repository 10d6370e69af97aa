//! Where a command's results go: to standard output, and to the folder of `--out`.

use super::console::{Console, Format};
use super::folder::Folder;
use super::request::Request;
use crate::error::Result;
use crate::report::study::{PAGE, page};
use crate::report::{Document, Encoding};
use crate::study::{Grid, Study};

pub struct Output {
    /// For a command that has more files to write.
    pub folder: Option<Folder>,
    format: Format,
    /// The name of the CSV file.
    sheet: &'static str,
    grids: Vec<Grid>,
}

impl Output {
    /// Call it before the work, so that a folder which cannot be used wastes no time.
    pub fn open<'a>(
        request: &Request,
        console: &mut Console,
        study: Option<&Study>,
        grids: impl IntoIterator<Item = &'a Grid>,
        sheet: &'static str,
    ) -> Result<Self> {
        let format = request.format(study)?;
        let grids: Vec<Grid> = grids.into_iter().cloned().collect();
        let folder = request.folder(study, &grids, console)?;
        if let Some(folder) = &folder {
            folder.prepare("", &[sheet, PAGE])?;
        }
        Ok(Self {
            folder,
            format,
            sheet,
            grids,
        })
    }

    /// Prints the document or the rows. A folder gets the rows, the document's charts and its page.
    pub fn deliver(
        self,
        console: &mut Console,
        document: Document,
        rows: impl Fn(Encoding) -> Vec<u8>,
    ) -> Result<()> {
        match self.format {
            Format::People(markup) => console.print_last(&markup.document(&document))?,
            Format::Rows(encoding) => console.print(rows(encoding))?,
        }
        let Some(mut folder) = self.folder else {
            return Ok(());
        };
        folder.write(self.sheet, &rows(Encoding::Csv))?;
        folder.write_charts("", &document.charts())?;
        folder.write(PAGE, page(document, &self.grids).as_bytes())?;
        console.commit(folder)
    }
}
