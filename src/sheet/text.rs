//! Splits saved or pasted text into cells.

use super::form::{Form, Found};
use super::line::{Fault, SheetLine};
use crate::input::line_of;
use crate::words::tidy;

/// Tries each way of separating cells, and keeps the first whose header has rows under it and
/// the most headings. A doubt about the result is added to `notes`.
pub fn find(text: &str, form: &Form, notes: &mut Vec<String>) -> Result<Found, Fault> {
    let split = |separator| {
        let (text, unclosed) = mend_quotes(text, separator);
        Some((separator, form.find(delimited(&text, separator))?, unclosed))
    };
    let best = "^~:|,;\t"
        .chars()
        .filter(|&separator| text.contains(separator))
        .filter_map(split)
        .max_by_key(|(_, found, _)| found.merit());

    if !best.as_ref().is_some_and(|(_, found, _)| found.has_rows) {
        for pasted in [aligned as fn(&str) -> _].iter().chain(form.pasted) {
            if let Some(mut found) = form.find(pasted(text)).filter(|found| found.has_rows) {
                found.is_blind_to_gaps = true;
                return Ok(found);
            }
        }
    }

    let (separator, mut found, unclosed) = best.ok_or(Fault::anywhere(form.missing))?;
    if let Some(number) = unclosed {
        let problem = "a quotation mark is never closed: close it or remove it";
        return Err(SheetLine::new(number, Vec::new()).fault(problem));
    }
    notes.extend(swallowed_row(&found, separator, form));
    if separator == '\t' {
        close_up(&mut found.lines[found.top..]);
    }
    Ok(found)
}

/// Two stray quotation marks make valid CSV, with the rows between them in one cell.
fn swallowed_row(found: &Found, separator: char, form: &Form) -> Option<String> {
    let width = found.lines[found.top].filled().count();
    let is_a_row = |inner: &str| {
        let cells = Vec::from_iter(inner.split(separator).map(From::from));
        cells.len() >= width && (form.is_row)(&SheetLine::new(0, cells))
    };
    let holds_a_row = |line: &&SheetLine| {
        let mut inner = line.cells.iter().flat_map(|cell| cell.lines().skip(1));
        inner.any(is_a_row)
    };
    let line = found.lines.iter().find(holds_a_row)?.name();
    Some(format!(
        "a cell of {line} holds what looks like another row. If it is one, remove the quotation \
         marks around it"
    ))
}

/// Makes CSV of the quotation marks that people type: ditto marks, and those after a space. Also
/// gives the first line on which one opens a cell, and swallows the next lines without closing it.
fn mend_quotes(text: &str, separator: char) -> (String, Option<usize>) {
    let ends_a_cell = |rest: &str| rest.is_empty() || rest.starts_with([separator, '\n']);
    let (mut mended, mut unclosed, mut rest) = (String::new(), None, text);
    while !rest.is_empty() {
        if let Some(inner) = rest.trim_start_matches(' ').strip_prefix('"') {
            let end = closing_quote(inner);
            let (quoted, after) = inner.split_at(end.unwrap_or(inner.len()));
            let is_closed = end.is_some() && ends_a_cell(after[1..].trim_start_matches(' '));
            let runs_on = quoted.trim_end().contains('\n');
            // Two ditto marks, one under the other, look like one cell in quotation marks.
            if ends_a_cell(inner) && (!is_closed || runs_on && quoted.ends_with(separator)) {
                mended += "\"\"\"\"";
                rest = inner;
            } else if runs_on && !is_closed {
                unclosed = unclosed.or_else(|| Some(line_of(text, text.len() - inner.len())));
                rest = inner;
            } else {
                mended.extend(["\"", quoted]);
                rest = after;
            }
        }
        let end = rest.find([separator, '\n']).map_or(rest.len(), |at| at + 1);
        mended += &rest[..end];
        rest = &rest[end..];
    }
    (mended, unclosed)
}

/// Where the first quotation mark stands that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut marks = text.match_indices('"').map(|(at, _)| at).peekable();
    loop {
        let at = marks.next()?;
        if marks.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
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
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    let (mut lines, mut counted, mut number) = (Vec::new(), 0, 1);
    // The reader's iterator would copy room for the widest record into every other.
    let mut record = csv::StringRecord::new();
    while let Ok(true) = reader.read_record(&mut record) {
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
        lines.push(SheetLine::new(number, cells.map(From::from).collect()));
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
