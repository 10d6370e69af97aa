//! Reads the rows of a results table, and checks them.

use super::headings::{Heading, Layout, Places, is_header};
use super::score::Score;
use super::{Column, Effects, Ladder, MOST_ROWS, MOST_THRESHOLD, Table, pasted};
use crate::sheet::{Fault, Form, Line, Sheet};
use crate::words::{excerpt, tidy};

const FORM: Form = Form {
    missing: "no results table was found. It needs a row of headings, such as \
              `winner,loser,melee_effect,ranged,ranged_effect`, above its rows, with a line for \
              each row",
    is_heading: |cell| Heading::of(cell).is_some(),
    is_header,
    is_row: |line| line.filled().count() > 1 && has_score(line),
    pasted: &[pasted::stacked, pasted::spaced],
};

pub fn table(bytes: &[u8]) -> Result<Table, Fault> {
    let mut sheet = Sheet::read(bytes, &FORM)?;
    let banner = sheet.titles.last().map_or(&[][..], |line| &line.cells);
    let layout = Layout::of(&sheet.header.cells, banner).map_err(|p| sheet.header.fault(p))?;
    while let [.., before, last] = &sheet.body[..]
        && is_footnote(last, last.number > before.number + 1, &layout)
    {
        sheet.body.pop();
    }
    sheet.check_body(&FORM)?;

    let mut table = Table {
        thresholds: Default::default(),
        melee: Ladder::new([]),
        ranged: Ladder::new([]),
    };
    if let Some(places) = &layout.melee {
        table.melee = half(&sheet.body, places, &mut table.thresholds)?;
    }
    if let Some(places) = &layout.ranged {
        table.ranged = half(&sheet.body, places, &mut table.thresholds)?;
    }
    if table.height() == 0 {
        let problem = "there are no rows under the headings: add at least one";
        return Err(sheet.header.fault(problem));
    }
    Ok(table)
}

fn has_score(line: &Line) -> bool {
    line.filled().any(|cell| Score::read(cell).is_some())
}

/// A line with no score is a footnote, unless it could be a row that was left unfinished.
fn is_footnote(line: &Line, stands_apart: bool, layout: &Layout) -> bool {
    let text = |at: usize| line.cells.get(at).map_or(String::new(), |cell| tidy(cell));
    let mut halves = layout.melee.iter().chain(&layout.ranged);
    let has_effect = halves.any(|places| !text(places.effect).is_empty());
    let first = text(0);
    let is_prose =
        first.split(' ').count() > 4 || first.contains(':') || first.starts_with(['*', '†']);
    !has_score(line) && (!has_effect || is_prose || stands_apart && !first.is_empty())
}

struct Row<'a> {
    line: &'a Line,
    scores: Vec<Score>,
    effects: Effects,
}

/// Reads the melee half of the table, or the ranged half.
fn half(body: &[Line], places: &Places, thresholds: &mut [Vec<i32>]) -> Result<Ladder, Fault> {
    let mut rows = Vec::new();
    for line in body {
        rows.extend(row(line, places)?);
        // One more than the limit may yet prove to be row 0.
        if rows.len() > MOST_ROWS + 1 {
            break;
        }
    }

    let falls = |pair: &&[Row]| pair[0].scores[0].from > pair[1].scores[0].from;
    let downwards = rows.windows(2).filter(falls).count() * 2 >= rows.len().max(1);
    for [before, after] in rows.array_windows() {
        for (at, &(column, _)) in places.scores.iter().enumerate() {
            check_order(before.scores[at], after.scores[at], downwards, column)
                .map_err(|problem| after.line.fault(problem))?;
        }
    }
    if downwards {
        rows.reverse();
    }

    // "0-3: no effect" is row 0, which every table has without saying so.
    let is_row_0 = |row: &Row| row.effects.is_empty() && row.scores.iter().all(Score::is_lowest);
    if rows.first().is_some_and(is_row_0) {
        rows.remove(0);
    }
    if let Some(over) = rows.get(MOST_ROWS) {
        let problem = format!("the table is over the limit of {MOST_ROWS} rows");
        return Err(over.line.fault(problem));
    }
    for (at, &(column, _)) in places.scores.iter().enumerate() {
        thresholds[column as usize] = rows.iter().map(|row| row.scores[at].from).collect();
    }
    Ok(Ladder::new(rows.into_iter().map(|row| row.effects)))
}

/// `None` if this half of the line is blank, as where one half is the shorter.
fn row<'a>(line: &'a Line, places: &Places) -> Result<Option<Row<'a>>, Fault> {
    let effect = line.text(places.effect)?;
    let effects = Effects::read(&effect).map_err(|problem| line.fault(problem));
    let is_blank = |&(_, at): &(_, usize)| line.text(at).is_ok_and(|t| t.chars().all(|c| c == '-'));
    if places.scores.iter().all(is_blank) && effects.as_ref().is_ok_and(Effects::is_empty) {
        return Ok(None);
    }

    let mut scores = Vec::new();
    for &(column, at) in &places.scores {
        let text = line.text(at)?;
        scores.push(Score::read(&text).ok_or_else(|| line.fault(no_score(column, &text)))?);
    }
    if effect.is_empty() {
        let problem = "this row has a score and no effect: name one, or write `No effect`";
        return Err(line.fault(problem));
    }
    Ok(Some(Row {
        line,
        scores,
        effects: effects?,
    }))
}

fn no_score(column: Column, text: &str) -> String {
    let (name, shown) = (column.adjective(), excerpt(text));
    if text.chars().all(|c| c == '-') {
        format!(
            "the {name} score is missing: write one, or for a row that this side should never \
             reach, one that is out of reach, such as 999"
        )
    } else if is_a_date(text) {
        format!(
            "the {name} score `{shown}` looks like a band that a spreadsheet took for a date: \
             write only its lowest score, such as 4"
        )
    } else {
        format!(
            "the {name} score `{shown}` cannot be read: write a whole number from 0 to \
             {MOST_THRESHOLD}, such as 8 or 8+"
        )
    }
}

/// `04-Jul`, `4/7/2026`, or a workbook's own date.
fn is_a_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec date";
    let text = text.to_lowercase();
    MONTHS.split(' ').any(|month| text.contains(month)) || text.matches(['/', '-']).count() == 2
}

fn check_order(before: Score, after: Score, downwards: bool, column: Column) -> Result<(), String> {
    let name = column.adjective();
    let (lower, upper, way) = match downwards {
        true => (after, before, "fall"),
        false => (before, after, "rise"),
    };
    if lower.from >= upper.from {
        return Err(format!(
            "the {name} {} comes after {}: scores must {way} from each row to the next",
            after.from, before.from
        ));
    }
    match lower.to.filter(|to| to + 1 != upper.from) {
        Some(to) => Err(format!(
            "the {name} band that ends at {to} does not meet the one that starts at {}: close \
             the gap or the overlap",
            upper.from
        )),
        None => Ok(()),
    }
}
