//! Takes the cells out of a spreadsheet's own file.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::line::{DATE, Fault};
use super::ods;
use super::page::{Area, MOST_BYTES, Page, spend, unreadable};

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
    let (mut pages, mut room) = (Vec::new(), MOST_BYTES);
    for sheet in book.sheets_metadata().to_vec() {
        let page = Page::new(sheet.name, sheet.visible != SheetVisible::Visible);
        let page = pages.push_mut(page);
        // A sheet that holds only a chart has no cells to read.
        if page.hidden || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut cells = book
            .worksheet_cells_reader(&page.name)
            .map_err(unreadable)?;
        while let Some(cell) = cells
            .next_cell_with_formula_metadata()
            .map_err(unreadable)?
        {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            let value = Data::from(cell.value);
            if value == Data::Empty && cell.formula.is_some() {
                page.unsaved.get_or_insert(row);
            }
            let text = match value {
                Data::DateTime(_) | Data::DateTimeIso(_) => DATE.to_owned(),
                value => value.to_string(),
            };
            page.put(row, column, &text, &mut room)?;
        }
        drop(cells);

        let merged = book.merge_cells_by_sheet_name(&page.name);
        for Dimensions { start, end } in merged.map_err(unreadable)? {
            page.merged.push(Area {
                rows: start.0 as usize..(end.0 as usize).saturating_add(1),
                columns: start.1 as usize..(end.1 as usize).saturating_add(1),
            });
        }
    }
    Ok(pages)
}
