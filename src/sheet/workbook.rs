//! Takes the cells out of a spreadsheet's own file.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetVisible, Xlsx};

use super::line::Fault;
use super::ods;
use super::page::{DATE, MOST_BYTES, Page, spend, unreadable};

/// The visible sheets: a hidden one is an old draft.
pub fn pages(bytes: &[u8]) -> Result<Vec<Page>, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (content, mut room) = (archive.index_for_name("content.xml"), MOST_BYTES);
    for index in 0..archive.len() {
        let mut unpacked = Vec::new();
        let file = archive.by_index(index).map_err(unreadable)?;
        let read = file.take(room as u64 + 1).read_to_end(&mut unpacked);
        spend(&mut room, read.map_err(unreadable)?)?;
        if content == Some(index) {
            return ods::pages(&String::from_utf8_lossy(&unpacked));
        }
    }
    xlsx(bytes)
}

fn xlsx(bytes: &[u8]) -> Result<Vec<Page>, Fault> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.visible == SheetVisible::Visible);

    let (mut pages, mut room) = (Vec::new(), MOST_BYTES);
    for sheet in sheets {
        // A sheet that holds only a chart has no cells to read.
        let Ok(mut reader) = book.worksheet_cells_reader(&sheet.name) else {
            continue;
        };
        let mut page = Page::default();
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let text = match cell.get_value().clone().into() {
                Data::DateTime(_) | Data::DateTimeIso(_) => DATE.to_owned(),
                data => data.to_string(),
            };
            let (row, column) = cell.get_position();
            page.put(row as usize, column as usize, &text, &mut room)?;
        }
        page.name = sheet.name;
        pages.push(page);
    }
    Ok(pages)
}
