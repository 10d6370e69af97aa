//! Finds a combat results table among its titles, and takes in the key beneath it.

use std::collections::HashSet;
use std::ops::Range;

use super::dates::Typed;
use super::headings::{Heading, is_heading};
use super::printed::{KeyEntry, Printed, names_the_roll};
use crate::sheet::{Fault, Form, Sheet, SheetCell, SheetLine, numbered};
use crate::table::MOST_ROWS;
use crate::words::{distinct, excerpt, joined, list_some, tidy};

const FORM: Form = Form {
    noun: "combat results table",
    missing: "no combat results table was found. It needs a row of headings, such as \
              'die,1:2,1:1,2:1', above a line for each roll, such as '1,AE,AR,EX'",
    is_heading: |cell| is_heading(&tidy(cell)),
    is_header: |line| !line.sideways && headings_in(line).is_some(),
    is_row: |line| line.cells.len() > 2 && line.filled().take(2).any(heads_something),
    is_doubtful: |line| {
        let places = headings_in(line).unwrap_or_default();
        !line.cells[places].iter().all(heads_something)
    },
    pasted: &[spaced],
};
const RETYPE: &str = "format the cells as text, and type it again";

pub fn table(name: &str, bytes: &[u8]) -> Result<Printed, Fault> {
    of_sheet(name, Sheet::read(bytes, &FORM)?).or_else(|fault| {
        // Where wide cells leave only one space between columns, runs of spaces mislead.
        let mut closed_up = bytes.to_vec();
        closed_up.dedup_by(|a, b| *a == b' ' && *b == b' ');
        let again = Sheet::read(&closed_up, &FORM).and_then(|sheet| of_sheet(name, sheet));
        again.map_err(|_| fault)
    })
}

/// Whether there is a line of nothing but headings, with a row under it that has a heading too.
pub fn has_headings(bytes: &[u8]) -> bool {
    Sheet::read(bytes, &FORM).is_ok_and(|mut sheet| {
        let side = columns(&mut sheet).ok().map(|places| places.start - 1);
        let first = sheet.body.first().and_then(|row| row.cells.get(side?));
        first.is_some_and(heads_something) && !(FORM.is_doubtful)(&sheet.header)
    })
}

fn heads_something(cell: &SheetCell) -> bool {
    Typed::of(cell).is_heading()
}

/// From the first heading of a line to the last cell that has a digit, if most of those are
/// headings. What follows is a second die column, or notes.
fn headings_in(line: &SheetLine) -> Option<Range<usize>> {
    let first = line.cells.iter().position(heads_something)?;
    let is_a_figure = |cell: &SheetCell| {
        let names_the_dice = cell.contains(['d', 'D']) && !heads_something(cell);
        cell.contains(char::is_numeric) && !names_the_dice
    };
    let last = line.cells.iter().rposition(is_a_figure)?;
    let cells = line.cells.get(first..=last)?;
    let headings = cells.iter().filter(|cell| heads_something(cell)).count();
    (headings >= 2 && 2 * headings > cells.len()).then_some(first..last + 1)
}

/// The places of the cells that hold results. The one before them holds the heading of a line.
fn columns(sheet: &mut Sheet) -> Result<Range<usize>, Fault> {
    let places = headings_in(&sheet.header).ok_or(Fault::anywhere(FORM.missing))?;
    if places.start > 0 {
        return Ok(places);
    }
    // An empty corner is often lost in pasting.
    let width = sheet.header.cells.len();
    if sheet
        .body
        .first()
        .is_none_or(|row| row.cells.len() <= width)
    {
        return Err(Fault::anywhere(FORM.missing));
    }
    sheet.header.cells.insert(0, SheetCell::default());
    Ok(1..places.end + 1)
}

fn of_sheet(name: &str, mut sheet: Sheet) -> Result<Printed, Fault> {
    let places = columns(&mut sheet)?;
    let side = places.start - 1;
    set_notes_aside(&mut sheet, &places)?;
    if sheet.body.is_empty() {
        let problem = "there are no rows under the headings: start each line with its roll";
        return Err(sheet.header.fault(problem));
    }
    if places.len().max(sheet.body.len()) > MOST_ROWS {
        let problem = format!("a table can have at most {MOST_ROWS} rows and as many columns");
        return Err(Fault::anywhere(problem));
    }
    let text = |line: &SheetLine, at: usize| line.cells.get(at).map(SheetCell::plain);
    let mut rows = sheet.body.iter();
    let has_both_sides = rows.all(|line| text(line, places.end) == text(line, side));
    if has_both_sides && sheet.header.cells.len() == places.end {
        sheet.header.cells.push(SheetCell::default());
    }
    let mut notes = Vec::new();
    for line in &sheet.body {
        sheet.check_gaps(line)?;
        sheet.check_width(line)?;
        if line.cells.len() < places.end {
            notes.push(format!(
                "{} stops short, and its missing cells were taken as no effect",
                line.name()
            ));
        }
    }
    if !has_both_sides {
        check_is_no_column(&sheet, &places)?;
    }

    let mut cells = as_typed(&sheet, side..places.end, &mut notes)?;
    let mut top = cells.remove(0);
    let (corner, headings) = (top.remove(0), cells.iter_mut().map(|line| line.remove(0)));
    let headings = headings.collect();
    let corner = match sheet
        .titles
        .last()
        .map(|title| joined(title.filled().map(SheetCell::plain), " "))
    {
        Some(title) if names_the_roll(&title) && !corner.is_empty() && !names_the_roll(&corner) => {
            sheet.titles.pop();
            format!("{corner} \\ {title}")
        }
        _ => corner,
    };
    let key = take_the_key(&mut sheet.footnotes, &cells);
    let is_used = |at| (side..places.end + usize::from(has_both_sides)).contains(&at);
    notes.extend(sheet.notes(is_used));
    Ok(Printed {
        name: name.to_owned(),
        corner,
        top,
        side: headings,
        cells,
        key,
        notes,
    })
}

/// Refuses codes under a heading that was not understood, rather than taking them for notes.
fn check_is_no_column(sheet: &Sheet, places: &Range<usize>) -> Result<(), Fault> {
    let is_a_code = |row: &&SheetLine| {
        let cell = row.cells.get(places.end).filter(|cell| cell.is_filled());
        cell.is_some_and(|cell| is_a_code_of(&sheet.body, places, cell))
    };
    if 2 * sheet.body.iter().filter(is_a_code).count() < sheet.body.len() {
        return Ok(());
    }
    let shown = excerpt(&sheet.header.text(places.end)?);
    Err(sheet.header.fault(format!(
        "'{shown}' cannot head a column, and there are results under it: head them with odds or a \
         number, or take them out"
    )))
}

fn is_a_code_of(rows: &[SheetLine], places: &Range<usize>, cell: &SheetCell) -> bool {
    let results = |row: &SheetLine| {
        row.cells
            .iter()
            .take(places.end)
            .skip(places.start)
            .any(|own| own.trim() == cell.trim())
    };
    rows.iter().take(MOST_ROWS).any(results)
}

/// Leaves only rows in the body. A line that has codes and no words must be one.
fn set_notes_aside(sheet: &mut Sheet, places: &Range<usize>) -> Result<(), Fault> {
    let words = |line: &SheetLine| Vec::from_iter(line.filled().map(SheetCell::plain));
    let (headings, mut rows) = (words(&sheet.header), Vec::new());
    for line in std::mem::take(&mut sheet.body) {
        let label = line.cells.get(places.start - 1);
        // Text that does not start like a row has not been split into cells.
        let parts = line.filled().flat_map(|cell| cell.split_whitespace());
        let parts = Vec::from_iter(parts.take(4 * MOST_ROWS).map(SheetCell::from));
        let is_a_code = |part: &SheetCell| is_a_code_of(&rows, places, part);
        let is_prose =
            |part: &SheetCell| part.contains('=') || part.chars().count() > 3 && !is_a_code(part);
        let is_a_row = || {
            parts.len() > 2 && parts[1..].iter().any(is_a_code) && !parts[1..].iter().any(is_prose)
        };
        if words(&line) == headings {
            continue;
        } else if label.is_some_and(heads_something) {
            rows.push(line);
        } else if rows.is_empty() && headings_in(&line).is_some() {
            return Err(line.fault(
                "this is a second row of headings, as for another terrain: keep one row, and give \
                 the other terrains as shifts",
            ));
        } else if is_a_row() {
            let shown = excerpt(&parts[0]);
            return Err(line.fault(format!(
                "'{shown}' cannot head a row: write a roll such as 4, 2-3 or 7+. If another table \
                 starts here, keep one to a file"
            )));
        } else {
            sheet.footnotes.push(line);
        }
    }
    sheet.body = rows;
    Ok(())
}

/// The header and the rows, with times and dates turned back into what was typed.
fn as_typed(
    sheet: &Sheet,
    places: Range<usize>,
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<String>>, Fault> {
    let lines = Vec::from_iter([&sheet.header].into_iter().chain(&sheet.body));
    let mut typed = Vec::new();
    for line in &lines {
        let mut cells = Vec::new();
        for at in places.clone() {
            cells.push(
                match Typed::of(&line.cells.get(at).cloned().unwrap_or_default()) {
                    Typed::Unchanged(_) => Typed::Unchanged(line.text(at)?),
                    changed => changed,
                },
            );
        }
        typed.push(cells);
    }
    let texts = |is_turned: bool| -> Vec<Vec<String>> {
        let line = |cells: &Vec<Typed>| cells.iter().map(|cell| cell.text(is_turned)).collect();
        typed.iter().map(line).collect()
    };
    let [kept, turned] = [texts(false), texts(true)];
    let fits = [&kept, &turned].map(|texts| headings_make_sense(texts));

    // A date in another year than the rest had part of what was typed taken for its year.
    let year = typed.iter().flatten().find_map(Typed::year);
    let (mut recovered, is_turned) = (Vec::new(), fits[1] && !fits[0]);
    for (line, cells) in lines.iter().zip(&typed) {
        for (at, cell) in places.clone().zip(cells) {
            let [one, other] = [cell.text(false), cell.text(true)];
            let cause = match cell {
                Typed::Unchanged(_) => continue,
                _ if *cell == Typed::Lost || cell.year().is_some_and(|own| Some(own) != year) => {
                    "a date or a time, and what was typed is lost".to_owned()
                }
                _ if one != other && fits[0] == fits[1] => {
                    format!("a date, which could have been {one} or {other}")
                }
                _ => {
                    recovered.push(cell.text(is_turned));
                    continue;
                }
            };
            let (number, shown) = (at + 1, excerpt(&line.cells[at]));
            return Err(line.fault(format!(
                "a spreadsheet turned cell {number} into '{shown}', {cause}: {RETYPE}"
            )));
        }
    }
    if !recovered.is_empty() {
        let texts = list_some(distinct(recovered));
        notes.push(format!(
            "a spreadsheet had made dates or times of some cells, which were read as {texts}"
        ));
    }
    Ok(if is_turned { turned } else { kept })
}

/// Whether those of the top, and those of the side, are each bands or else rising ratios.
fn headings_make_sense(lines: &[Vec<String>]) -> bool {
    let top = Vec::from_iter(lines[0].iter().skip(1));
    let side = Vec::from_iter(lines.iter().skip(1).map(|line| &line[0]));
    [top, side].iter().all(|texts| {
        let ratios = texts.iter().map(|text| Some(Heading::ratio(text)?.least()));
        let ratios: Option<Vec<f64>> = ratios.collect();
        texts.iter().all(|text| Heading::band(text).is_some())
            || ratios.is_some_and(|ratios| ratios.is_sorted_by(|a, b| a < b))
    })
}

/// Takes out the lines that explain the table's codes, as `AE = Attacker eliminated` does.
fn take_the_key(footnotes: &mut Vec<SheetLine>, cells: &[Vec<String>]) -> Vec<KeyEntry> {
    let codes: HashSet<&str> = cells.iter().flatten().map(String::as_str).collect();
    let mut key: Vec<KeyEntry> = Vec::new();
    footnotes.retain(|line| {
        let text = joined(line.filled().map(SheetCell::plain), " = ");
        let text = text.replace(['=', ':'], " = ").replace(" - ", " = ");
        let words = Vec::from_iter(text.split_whitespace());
        let is_explained = |&at: &usize| {
            let is_marked = words.get(at + 1) == Some(&"=");
            let opens_the_line = at == 0 && words[0].starts_with(char::is_uppercase);
            codes.contains(words[at]) && (is_marked || opens_the_line)
        };
        let starts = Vec::from_iter((0..words.len()).filter(is_explained).take(MOST_ROWS));
        for (number, &start) in starts.iter().enumerate() {
            let end = starts.get(number + 1).copied().unwrap_or(words.len());
            let said = words[start + 1..end].join(" ");
            let said = said
                .trim_matches([' ', '=', ';', ',', '.'])
                .replace(" =", ":");
            if !said.is_empty() && key.iter().all(|entry| entry.code != words[start]) {
                let code = words[start].to_owned();
                key.push(KeyEntry { code, words: said });
            }
        }
        starts.is_empty()
    });
    key
}

/// Single spaces between cells, and also within `Die roll`, `0 or less` and `2 to 3`.
fn spaced(text: &str) -> Vec<SheetLine> {
    let line = |(number, line): (usize, &str)| {
        let line = tidy(line);
        let (mut cells, mut has_begun) = (Vec::<String>::new(), false);
        let mut words = line.split(' ');
        while let Some(word) = words.next() {
            let is_a_link = ["or", "to", "and", "than"].contains(&word.to_lowercase().as_str());
            has_begun |= is_heading(word);
            match cells.last_mut() {
                Some(last) if !has_begun => *last += &format!(" {word}"),
                Some(last) if is_a_link => {
                    *last += &format!(" {word} {}", words.next().unwrap_or(""))
                }
                _ => cells.push(word.to_owned()),
            }
        }
        let starts_a_row = is_heading(&cells[0]) && cells.get(1).is_some_and(|next| next != "=");
        let split = SheetLine::new(number, cells.into_iter().map(From::from).collect());
        match starts_a_row || headings_in(&split).is_some() {
            true => split,
            false => SheetLine::new(number, vec![line.into()]),
        }
    };
    numbered(text).map(line).collect()
}
