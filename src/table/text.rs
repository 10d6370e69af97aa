//! Splits a table saved or pasted as text into cells.

use super::frame;
use super::headings::{Heading, is_header};
use super::read::{Fault, Line};
use crate::input::line_of;
use crate::words::tidy;

/// Tries each way of separating cells, and keeps the first whose header has rows under it and
/// the most headings.
pub fn lines(text: &str) -> Result<Vec<Line>, Fault> {
    let merit = |lines: &[Line]| {
        let (at, has_rows) = frame::header(lines)?;
        Some((
            has_rows,
            lines[at]
                .cells
                .iter()
                .filter_map(|cell| Heading::of(cell))
                .count(),
        ))
    };
    let separators = b"\t;,|:~^"
        .iter()
        .copied()
        .filter(|&byte| text.contains(char::from(byte)));
    let splits = separators
        .rev()
        .map(|separator| (separator, delimited(text, separator)));
    let best = splits
        .max_by_key(|split| merit(&split.1))
        .filter(|split| merit(&split.1).is_some());
    let has_rows = |lines: &Vec<Line>| merit(lines).is_some_and(|merit| merit.0);
    if !best.as_ref().is_some_and(|best| has_rows(&best.1))
        && let Some(pasted) = [aligned, stacked, spaced]
            .into_iter()
            .map(|split| split(text))
            .find(has_rows)
    {
        return Ok(pasted);
    }
    let Some((separator, mut lines)) = best else {
        return Ok(Vec::new());
    };
    check_quotes(&lines, separator)?;
    if separator == b'\t' {
        close_up(&mut lines);
    }
    Ok(lines)
}

/// Drops the extra tabs with which columns were lined up by eye. A spreadsheet's rows are all of
/// one width, and here every row has just as many cells as there are headings.
fn close_up(lines: &mut [Line]) {
    let top = frame::header(lines).map_or(0, |header| header.0);
    let (header, rows) = (&lines[top], || {
        lines[top..]
            .iter()
            .filter(|line| line.filled().next().is_some())
    });
    let is_full =
        |line: &Line| !line.cells[0].is_empty() && line.filled().count() == header.filled().count();
    let has_gaps = |line: &Line| {
        line.cells
            .iter()
            .rev()
            .skip_while(|cell| cell.is_empty())
            .any(String::is_empty)
    };
    if rows().all(is_full)
        && rows().any(has_gaps)
        && rows().any(|line| line.cells.len() != header.cells.len())
    {
        lines[top..]
            .iter_mut()
            .for_each(|line| line.cells.retain(|cell| !cell.is_empty()));
    }
}

fn delimited(text: &str, separator: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(separator)
        .has_headers(false)
        .flexible(true);
    // The reader takes a quote for text if a space stands before it.
    let mark = char::from(separator);
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let (mut counted, mut number) = (0, 1);
    let records = reader
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok);
    let lines = records.map(|record| {
        // A record's position is that of any empty lines before it.
        let from = record
            .position()
            .map_or(counted, |position| position.byte() as usize);
        let start = from
            + text[from..]
                .bytes()
                .take_while(|&byte| byte == b'\n')
                .count();
        number += line_of(&text[counted..], start - counted) - 1;
        counted = start;
        Line {
            number,
            cells: record.iter().map(str::to_owned).collect(),
        }
    });
    lines.collect()
}

/// A quote that is never closed swallows whole rows into one cell.
fn check_quotes(lines: &[Line], separator: u8) -> Result<(), Fault> {
    let width = frame::header(lines).map_or(2, |(at, _)| lines[at].cells.len());
    let holds_a_row = |cell: &String| {
        cell.lines()
            .skip(1)
            .any(|inner| inner.split(char::from(separator)).count() >= width)
            || cell.ends_with('\n') && cell.contains(char::from(separator))
    };
    match lines.iter().find(|line| line.cells.iter().any(holds_a_row)) {
        Some(line) => Err(line.fault("a quotation mark is never closed: close it or remove it")),
        None => Ok(()),
    }
}

fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !tidy(line).is_empty())
}

/// Columns lined up with runs of spaces.
fn aligned(text: &str) -> Vec<Line> {
    let lines = numbered(text).map(|(number, line)| {
        let line = line.replace('\u{a0}', " ");
        let cells = line.split("  ").map(tidy).filter(|cell| !cell.is_empty());
        Line {
            number,
            cells: cells.collect(),
        }
    });
    lines.collect()
}

/// One cell a line, as some browsers copy a table.
fn stacked(text: &str) -> Vec<Line> {
    let cells: Vec<(usize, String)> = numbered(text).map(|(n, line)| (n, tidy(line))).collect();
    let Some(first) = cells.iter().position(|cell| is_score(&cell.1)) else {
        return Vec::new();
    };
    let headed = cells[..first]
        .iter()
        .rev()
        .map_while(|cell| Heading::of(&cell.1));
    // A title such as "Combat results" reads as a heading too: a repeat shows where it starts.
    let mut kinds: Vec<Heading> = Vec::new();
    for heading in headed {
        let effects = kinds.iter().filter(|kind| kind.is_effect()).count();
        if heading == Heading::Effect && effects > 0 && kinds.len() >= 2 * effects {
            break;
        }
        kinds.push(heading);
    }
    let rows = cells[first - kinds.len()..].chunks(kinds.len().max(1));
    rows.map(|row| Line {
        number: row[0].0,
        cells: row.iter().map(|c| c.1.clone()).collect(),
    })
    .collect()
}

/// Single spaces between cells as well as between words.
fn spaced(text: &str) -> Vec<Line> {
    let mut header: Vec<String> = Vec::new();
    let lines = numbered(text).map(|(number, line)| {
        let line = tidy(line);
        let words: Vec<&str> = line.split(' ').collect();
        if is_header(&header) {
            return Line {
                number,
                cells: spaced_row(&words, &header),
            };
        }
        header = spaced_header(&words);
        Line {
            number,
            cells: header.clone(),
        }
    });
    lines.collect()
}

fn spaced_header(words: &[&str]) -> Vec<String> {
    use Heading::*;
    let mut cells: Vec<String> = Vec::new();
    for word in words {
        let last = cells.last_mut().map(|last| (Heading::of(last), last));
        match (last, Heading::of(word)) {
            (Some((Some(Winner | Loser | Melee | Ranged), last)), Some(Score))
            | (Some((Some(Winner | Loser), last)), Some(Melee))
                if !last.to_lowercase().ends_with("score") =>
            {
                *last += &format!(" {word}");
            }
            (Some((Some(Melee | Ranged), last)), Some(Effect)) if !last.contains(' ') => {
                *last += &format!(" {word}");
            }
            _ => cells.push((*word).to_owned()),
        }
    }
    // Only a line of nothing but headings can be trusted to split this way.
    if cells.iter().all(|cell| Heading::of(cell).is_some()) {
        cells
    } else {
        Vec::new()
    }
}

fn spaced_row(mut words: &[&str], header: &[String]) -> Vec<String> {
    if !words.iter().any(|word| is_score(word)) {
        return vec![words.join(" ")];
    }
    let mut cells = Vec::new();
    while !words.is_empty() {
        let effect = header
            .get(cells.len())
            .and_then(|h| Heading::of(h))
            .is_some_and(Heading::is_effect);
        let starts_a_score = |at: &usize| {
            let counts_sp = words
                .get(at + 1)
                .is_some_and(|w| w.to_lowercase().starts_with("sp"));
            is_score(words[*at]) && !counts_sp
        };
        let length = if effect {
            (1..words.len()).find(starts_a_score)
        } else {
            Some(1)
        };
        let (cell, rest) = words.split_at(length.unwrap_or(words.len()));
        cells.push(cell.join(" "));
        words = rest;
    }
    cells
}

fn is_score(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
}
