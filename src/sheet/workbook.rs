//! Takes the cells out of a spreadsheet's own file.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::cell::SheetCell;
use super::line::Fault;
use super::ods;
use super::page::{Area, MOST_BYTES, Page, spend, unreadable};

pub fn pages(bytes: &[u8]) -> Result<Vec<Page>, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (content, mut room) = (archive.index_for_name("content.xml"), MOST_BYTES);
    let (settings, mut is_stale) = (archive.index_for_name("xl/workbook.xml"), false);
    for index in 0..archive.len() {
        let mut unpacked = Vec::new();
        let file = archive.by_index(index).map_err(unreadable)?;
        let read = file.take(room as u64 + 1).read_to_end(&mut unpacked);
        spend(&mut room, read.map_err(unreadable)?)?;
        if content == Some(index) {
            return ods::pages(&String::from_utf8_lossy(&unpacked));
        }
        if settings == Some(index) {
            let text = String::from_utf8_lossy(&unpacked);
            let marks = ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""];
            is_stale = marks.iter().any(|mark| text.contains(mark));
        }
    }
    xlsx(bytes, is_stale)
}

/// A program that cannot work formulas out saves no value for them. Or it saves 0 for every one,
/// and marks the workbook as stale, to be worked out when it is opened.
fn xlsx(bytes: &[u8], is_stale: bool) -> Result<Vec<Page>, Fault> {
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
        let (mut first_formula, mut are_all_zero) = (None, true);
        while let Some(cell) = cells
            .next_cell_with_formula_metadata()
            .map_err(unreadable)?
        {
            let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
            let value = Data::from(cell.value);
            if cell.formula.is_some() {
                first_formula.get_or_insert(row);
                are_all_zero &= match &value {
                    Data::String(text) => text == "0",
                    value => *value == Data::Float(0.0) || *value == Data::Int(0),
                };
                if value == Data::Empty {
                    page.unsaved.get_or_insert(row);
                }
            }
            page.put(row, column, &cell_of(value), &mut room)?;
        }
        if is_stale && are_all_zero {
            page.unsaved = first_formula;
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

fn cell_of(value: Data) -> SheetCell {
    match value {
        Data::Float(number) => SheetCell::number(number),
        // Both are counted in days, and 3 million is past the year 9999.
        Data::DateTime(date) if date.is_datetime() && (1.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            SheetCell::date(year.into(), month.into(), day.into())
        }
        Data::DateTime(time) => {
            let minutes = (time.as_f64() * 24.0 * 60.0).round() as u32;
            SheetCell::time(minutes / 60, minutes % 60)
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => SheetCell::of_iso(&text),
        value => value.to_string().into(),
    }
}
