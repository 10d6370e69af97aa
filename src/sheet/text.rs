//! Splits saved or pasted text into cells.

use super::form::{Form, Found};
use super::line::{Fault, SheetLine};
use crate::input::line_of;
use crate::words::tidy;

/// Tries each way of separating cells, and keeps the first whose header has rows under it and
/// the most headings.
pub fn find(text: &str, form: &Form) -> Result<Found, Fault> {
    let best = "^~:|,;\t"
        .chars()
        .filter(|&separator| text.contains(separator))
        .filter_map(|separator| Some((separator, form.find(delimited(text, separator))?)))
        .max_by_key(|(_, found)| found.merit());

    if !best.as_ref().is_some_and(|(_, found)| found.has_rows) {
        for pasted in [aligned as fn(&str) -> _].iter().chain(form.pasted) {
            if let Some(mut found) = form.find(pasted(text)).filter(|found| found.has_rows) {
                found.is_blind_to_gaps = true;
                return Ok(found);
            }
        }
    }

    let (separator, mut found) = best.ok_or(Fault::anywhere(form.missing))?;
    check_quotes(&found.lines, separator, form)?;
    if separator == '\t' {
        close_up(&mut found.lines[found.top..]);
    }
    Ok(found)
}

/// A quote that is never closed swallows whole rows into one cell.
fn check_quotes(lines: &[SheetLine], separator: char, form: &Form) -> Result<(), Fault> {
    let is_a_row = |inner: &str| {
        let cells = inner.split(separator).map(From::from).collect();
        (form.is_row)(&SheetLine::new(0, cells))
    };
    for line in lines {
        for cell in &line.cells {
            let runs_on =
                (cell.starts_with('\n') || cell.ends_with('\n')) && cell.contains(separator);
            if runs_on || cell.lines().skip(1).any(is_a_row) {
                let problem = "a quotation mark is never closed: close it or remove it";
                return Err(line.fault(problem));
            }
        }
    }
    Ok(())
}

/// Drops the extra tabs with which columns were lined up by eye. A spreadsheet's rows are all of
/// one width, and here every row has just as many cells as there are headings.
fn close_up(lines: &mut [SheetLine]) {
    let (width, headings) = (lines[0].cells.len(), lines[0].filled().count());
    let is_full = |line: &SheetLine| line.is_filled(0) && line.filled().count() == headings;
    if lines.iter().all(is_full) && lines.iter().any(|line| line.cells.len() != width) {
        for line in lines {
            line.cells.retain(|cell| !cell.is_empty());
        }
    }
}

fn delimited(text: &str, separator: char) -> Vec<SheetLine> {
    // The reader takes a quote for text if a space stands before it.
    let text = text.replace(&format!("{separator} \""), &format!("{separator}\""));
    // A ditto mark at the end of a line opens no quotation, unless one is open already.
    let ditto = format!("{separator}\"");
    let mut text_lines = Vec::new();
    let mut is_open = false;
    for line in text.split('\n') {
        let is_ditto = !is_open && line.ends_with(&ditto) && line.matches('"').count() == 1;
        is_open ^= !is_ditto && line.matches('"').count() % 2 == 1;
        text_lines.push(line.to_owned() + if is_ditto { "\"\"\"" } else { "" });
    }
    let text = text_lines.join("\n");

    let reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    let (mut lines, mut counted, mut number) = (Vec::new(), 0, 1);
    for record in reader.into_records().map_while(Result::ok) {
        // A record's position is that of any empty lines before it.
        let from = record.position().map_or(counted, |at| at.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches('\n').len();
        number += line_of(&text[counted..], start - counted) - 1;
        counted = start;
        lines.push(SheetLine::new(
            number,
            record.iter().map(From::from).collect(),
        ));
    }
    lines
}

/// The lines that are not blank, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines());
    lines.filter(|(_, line)| !tidy(line).is_empty())
}

/// Columns lined up with runs of spaces.
fn aligned(text: &str) -> Vec<SheetLine> {
    let mut lines = Vec::new();
    for (number, line) in numbered(&text.replace('\u{a0}', " ")) {
        let cells = line.split("  ").map(tidy).filter(|cell| !cell.is_empty());
        lines.push(SheetLine::new(number, cells.collect()));
    }
    lines
}

/// Rows of one length, as CSV.
pub fn to_csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in rows {
        csv.write_record(row).expect("rows of one length");
    }
    String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).into_owned()
}
