//! Where a command's results go: to standard output, and to the folder of `--out`.

use super::console::{Console, Format};
use super::folder::Folder;
use super::request::Request;
use crate::error::Result;
use crate::report::study::{PAGE, page};
use crate::report::{Block, Document, Encoding, Terms};
use crate::study::{Grid, Lettering, Study};

pub struct Output {
    /// For a command that has more files to write.
    pub folder: Option<Folder>,
    pub format: Format,
    /// The name of the CSV file.
    sheet: &'static str,
    /// Those whose rules the page tells. A command may fill in some rules of its own.
    pub grids: Vec<Grid>,
    lettering: Lettering,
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
        let lettering = request.lettering(study.map(|study| &study.lettering));
        Ok(Self {
            lettering,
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
        mut document: Document,
        rows: impl Fn(Encoding) -> Vec<u8>,
    ) -> Result<()> {
        if let Some(title) = &self.lettering.title {
            document.title = format!("{title}: {}", document.title);
        }
        match self.format {
            Format::People(markup) => {
                let terms = markup.blocks(Terms::footnote(&document).as_slice());
                console.print_last(&(markup.document(&document) + &terms))?;
            }
            Format::Rows(encoding) => console.print(rows(encoding))?,
        }
        self.save(console, document, rows)
    }

    /// Fills the folder, if there is one.
    pub fn save(
        self,
        console: &mut Console,
        mut document: Document,
        rows: impl Fn(Encoding) -> Vec<u8>,
    ) -> Result<()> {
        let Some(mut folder) = self.folder else {
            return Ok(());
        };
        Block::letter(&mut document.blocks, &self.lettering);
        folder.write(self.sheet, &rows(Encoding::Csv))?;
        folder.write_charts("", &document.charts())?;
        folder.write(PAGE, page(document, &self.grids).as_bytes())?;
        console.commit(folder)
    }
}
