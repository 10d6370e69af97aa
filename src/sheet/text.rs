//! Splits saved or pasted text into cells.

use super::line::{Fault, Form, Line};
use crate::input::line_of;
use crate::words::tidy;

/// One way of splitting a text, in which a header was found.
struct Split {
    lines: Vec<Line>,
    top: usize,
    has_rows: bool,
    headings: usize,
}

impl Split {
    fn new(lines: Vec<Line>, form: &Form) -> Option<Self> {
        let top = form.find(&lines)?;
        let headings = lines[top].filled().filter(|cell| (form.is_heading)(cell));
        Some(Self {
            top,
            has_rows: lines[top + 1..].iter().any(form.is_row),
            headings: headings.count(),
            lines,
        })
    }

    /// A quote that is never closed swallows whole rows into one cell.
    fn check_quotes(&self, separator: char) -> Result<(), Fault> {
        let width = self.lines[self.top].cells.len();
        let is_a_row = |inner: &str| inner.split(separator).count() >= width;
        for line in &self.lines {
            for cell in &line.cells {
                let runs_on = cell.ends_with('\n') && cell.contains(separator);
                if runs_on || cell.lines().skip(1).any(is_a_row) {
                    let problem = "a quotation mark is never closed: close it or remove it";
                    return Err(line.fault(problem));
                }
            }
        }
        Ok(())
    }

    /// Drops the extra tabs with which columns were lined up by eye. A spreadsheet's rows are all
    /// of one width, and here every row has just as many cells as there are headings.
    fn close_up(&mut self) {
        let lines = &mut self.lines[self.top..];
        let (width, headings) = (lines[0].cells.len(), lines[0].filled().count());
        let mut ragged = false;
        for line in lines.iter().filter(|line| line.filled().count() > 0) {
            if line.cells[0].is_empty() || line.filled().count() != headings {
                return;
            }
            ragged |= line.cells.len() != width;
        }
        for line in lines.iter_mut().filter(|_| ragged) {
            line.cells.retain(|cell| !cell.is_empty());
        }
    }
}

/// Tries each way of separating cells, and keeps the first whose header has rows under it and
/// the most headings.
pub fn lines(text: &str, form: &Form) -> Result<Vec<Line>, Fault> {
    let best = "^~:|,;\t"
        .chars()
        .filter(|&separator| text.contains(separator))
        .filter_map(|separator| Some((separator, Split::new(delimited(text, separator), form)?)))
        .max_by_key(|(_, split)| (split.has_rows, split.headings));

    if !best.as_ref().is_some_and(|(_, split)| split.has_rows) {
        for pasted in [aligned as fn(&str) -> _].iter().chain(form.pasted) {
            if let Some(split) = Split::new(pasted(text), form).filter(|split| split.has_rows) {
                return Ok(split.lines);
            }
        }
    }

    let (separator, mut split) = best.ok_or(Fault::anywhere(form.missing))?;
    split.check_quotes(separator)?;
    if separator == '\t' {
        split.close_up();
    }
    Ok(split.lines)
}

fn delimited(text: &str, separator: char) -> Vec<Line> {
    // The reader takes a quote for text if a space stands before it.
    let text = text.replace(&format!("{separator} \""), &format!("{separator}\""));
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
        lines.push(Line::new(number, record.iter().map(From::from).collect()));
    }
    lines
}

/// The lines that are not blank, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines());
    lines.filter(|(_, line)| !tidy(line).is_empty())
}

/// Columns lined up with runs of spaces.
fn aligned(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    for (number, line) in numbered(&text.replace('\u{a0}', " ")) {
        let cells = line.split("  ").map(tidy).filter(|cell| !cell.is_empty());
        lines.push(Line::new(number, cells.collect()));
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
