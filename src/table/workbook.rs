//! Takes the cells out of a spreadsheet's own file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, Sheet, SheetVisible, Xlsx};

use super::read::{Fault, Line};

/// A small file can unpack to gigabytes, and no results table comes near these.
const MOST_UNPACKED: u64 = 16 << 20;
const MOST_CELLS: usize = 1 << 20;
const MOST_COLUMNS: u32 = 256;

/// Each sheet's name and lines.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>, Fault> {
    match unpack(bytes)? {
        Some(content) if ods_cells(&content) > MOST_CELLS => Err(too_large()),
        Some(_) => ods(bytes),
        None => xlsx(bytes),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Fault {
    Fault::anywhere(format!(
        "not a readable xlsx or ods file ({cause}): save it again, or as CSV"
    ))
}

fn too_large() -> Fault {
    Fault::anywhere("the workbook holds far more than a results table: save the table by itself")
}

/// Checks the unpacked size, and gives the content of an ods file.
fn unpack(bytes: &[u8]) -> Result<Option<String>, Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = MOST_UNPACKED;
    let content = archive.index_for_name("content.xml");
    let mut text = None;
    for index in 0..archive.len() {
        let mut unpacked = Vec::new();
        let file = archive.by_index(index).map_err(unreadable)?;
        file.take(room + 1)
            .read_to_end(&mut unpacked)
            .map_err(unreadable)?;
        room = room
            .checked_sub(unpacked.len() as u64)
            .ok_or_else(too_large)?;
        if content == Some(index) {
            text = Some(String::from_utf8_lossy(&unpacked).into_owned());
        }
    }
    Ok(text)
}

/// The area out to each sheet's last value, which the ods reader holds in memory whole.
fn ods_cells(content: &str) -> usize {
    let repeats = |tag: &str| {
        let count = tag
            .split_once("-repeated=")
            .map(|(_, rest)| rest.trim_matches(['"', '\'']));
        count
            .and_then(|count| count.split(['"', '\'']).next()?.parse().ok())
            .unwrap_or(1_u32)
    };
    let (mut cells, mut row, mut column, mut width, mut area) = (0_usize, 0_u32, 0_u32, 0, 0);
    for tag in content.split('<') {
        if tag.starts_with("table:table ") {
            (cells, row, width, area) = (cells.saturating_add(area), 0, 0, 0);
        } else if tag.starts_with("table:table-row") {
            (row, column) = (row.saturating_add(repeats(tag)), 0);
        } else if tag.starts_with("table:table-cell") || tag.starts_with("table:covered-") {
            column = column.saturating_add(repeats(tag));
            if tag.contains("value") || tag.contains("formula") {
                width = width.max(column);
                area = (row as usize).saturating_mul(width as usize);
            }
        }
    }
    cells.saturating_add(area)
}

/// A hidden sheet is an old draft.
fn visible(sheets: &[Sheet]) -> Vec<String> {
    let shown = sheets
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible);
    shown.map(|sheet| sheet.name.clone()).collect()
}

fn ods(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>, Fault> {
    let mut book = Ods::new(Cursor::new(bytes)).map_err(unreadable)?;
    let shown = visible(book.sheets_metadata());
    let sheets = book
        .worksheets()
        .into_iter()
        .filter(|sheet| shown.contains(&sheet.0))
        .map(|(name, range)| {
            // A range starts at its first used cell.
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = Cells::default();
            for (row, column, data) in range.used_cells() {
                cells.add((top + row as u32, left + column as u32), data)?;
            }
            Ok((name, cells.lines()))
        });
    sheets.collect()
}

fn xlsx(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>, Fault> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in visible(book.sheets_metadata()) {
        // A sheet that holds only a chart has no cells to read.
        let Ok(mut reader) = book.worksheet_cells_reader(&name) else {
            continue;
        };
        let mut cells = Cells::default();
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            cells.add(cell.get_position(), &cell.get_value().clone().into())?;
        }
        sheets.push((name, cells.lines()));
    }
    Ok(sheets)
}

#[derive(Default)]
struct Cells {
    rows: BTreeMap<u32, Vec<String>>,
    bytes: usize,
}

impl Cells {
    fn add(&mut self, (row, column): (u32, u32), data: &Data) -> Result<(), Fault> {
        let text = match data {
            Data::DateTime(_) | Data::DateTimeIso(_) => "(a date)".to_owned(),
            data => data.to_string(),
        };
        if text.is_empty() || column >= MOST_COLUMNS {
            return Ok(());
        }
        self.bytes += text.len() + column as usize * size_of::<String>();
        if self.bytes > MOST_UNPACKED as usize {
            return Err(too_large());
        }
        let cells = self.rows.entry(row).or_default();
        cells.resize(cells.len().max(column as usize + 1), String::new());
        cells[column as usize] = text;
        Ok(())
    }

    /// Every line is as wide as the sheet, as it would be if saved as CSV.
    fn lines(self) -> Vec<Line> {
        let width = self.rows.values().map(Vec::len).max().unwrap_or(0);
        let lines =
            self.rows
                .into_iter()
                .take(MOST_CELLS / width.max(1))
                .map(|(row, mut cells)| {
                    cells.resize(width, String::new());
                    Line {
                        number: row as usize + 1,
                        cells,
                    }
                });
        lines.collect()
    }
}
