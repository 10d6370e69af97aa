//! Finds a results table among its titles and footnotes.

use super::headings::{
    Heading, Layout, Places, blank_corner, could_head_a_roster, is_header, is_odds,
};
use super::notes::Notes;
use super::score::Score;
use super::{FOR_CRT, Ladder, Table, effects, pasted, rows};
use crate::sheet::{Fault, Form, Sheet, SheetCell, SheetLine};
use crate::words::{excerpt, fold, tidy};

const FORM: Form = Form {
    noun: "table",
    missing: "no results table was found. It needs a row of headings, such as \
              'winner,loser,melee_effect,ranged,ranged_effect', above its rows, with a line for \
              each row",
    is_heading: |cell| Heading::of(cell).is_some(),
    is_header: |line| is_header(line) || is_odds(line),
    is_row: |line| line.filled().count() > 1 && has_score(line),
    is_doubtful: could_head_a_roster,
    pasted: &[pasted::stacked, pasted::spaced],
};

/// Tried only where [`FORM`] finds nothing, since `,Result` may be a title.
const WITH_A_BLANK_CORNER: Form = Form {
    is_header: |line| (FORM.is_header)(line) || blank_corner(line).is_some(),
    ..FORM
};

const SECOND_TABLE: &str = "a second table starts here: keep one table to a file";

pub fn table(name: &str, bytes: &[u8]) -> Result<Table, Fault> {
    let mut sheet =
        Sheet::read(bytes, &FORM).or_else(|_| Sheet::read(bytes, &WITH_A_BLANK_CORNER))?;
    if is_odds(&sheet.header) {
        return Err(sheet.header.fault(FOR_CRT));
    }
    join_headings(&mut sheet);
    if let Some(corner) = blank_corner(&sheet.header).filter(|_| !is_header(&sheet.header)) {
        sheet.header.cells[corner] = "Score".into();
        let guess = "the first column has no heading, so it was read as the scores";
        sheet.guesses.push(guess.to_owned());
    }
    let banner = sheet.titles.last().map_or(&[][..], |line| &line.cells);
    let layout = Layout::of(&sheet.header.cells, banner).map_err(|p| sheet.header.fault(p))?;
    sheet.drop_footnotes(|before, line| is_footnote(before, line, &layout))?;
    drop_section_rows(&mut sheet, &layout);
    drop_repeated_headings(&mut sheet, &layout);
    for line in &sheet.body {
        if (FORM.is_header)(line) {
            return Err(line.fault(SECOND_TABLE));
        }
        sheet.check_width(line)?;
    }

    let mut thresholds: [Vec<i32>; 3] = Default::default();
    let mut half = |places: &Option<Places>| match places {
        Some(places) => rows::half(&sheet.body, places, &mut thresholds),
        None => Ok(Ladder::new([])),
    };
    let (melee, ranged) = (half(&layout.melee)?, half(&layout.ranged)?);
    if melee.top() + ranged.top() == 0 {
        let problem = "there are no rows under the headings: add at least one";
        return Err(sheet.header.fault(problem));
    }
    Ok(Table {
        notes: Notes::new(name, sheet.notes(|at| layout.uses(at)), [&melee, &ranged])
            .with_headings(&layout, |at| &sheet.header.cells[at]),
        thresholds,
        melee,
        ranged,
    })
}

fn has_score(line: &SheetLine) -> bool {
    line.filled().any(|cell| Score::read(cell).is_some())
}

/// Headings are repeated at the top of a page. Then the scores run on in order, which a second
/// table's do not.
fn drop_repeated_headings(sheet: &mut Sheet, layout: &Layout) {
    let is_in_order = |&(_, at): &(_, usize)| {
        let cells = sheet.body.iter().filter_map(|line| line.cells.get(at));
        let scores = Vec::from_iter(cells.filter_map(|cell| Some(Score::read(cell)?.from)));
        scores.is_sorted_by(|a, b| a < b) || scores.is_sorted_by(|a, b| a > b)
    };
    if layout
        .halves()
        .flat_map(|half| &half.scores)
        .all(is_in_order)
    {
        let words = |line: &SheetLine| Vec::from_iter(line.filled().map(|cell| fold(cell)));
        let header = words(&sheet.header);
        sheet.body.retain(|line| words(line) != header);
    }
}

/// Sets aside words that stand alone among the scores, such as `Heavy losses`.
fn drop_section_rows(sheet: &mut Sheet, layout: &Layout) {
    let is_a_section = |line: &mut SheetLine| {
        let [cell] = Vec::from_iter(line.filled().take(2))[..] else {
            return false;
        };
        let mut results = layout.halves().flat_map(Places::results);
        // `Ranged` starts another table, and a small letter carries on the row above.
        let starts_a_table = Heading::of(cell).is_some_and(|heading| !heading.is_effect());
        let is_words = !cell.contains(char::is_numeric) && !cell.is_garbled();
        let is_capital = cell
            .plain()
            .starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
        is_words && is_capital && !starts_a_table && !results.any(|at| line.is_filled(at))
    };
    let sections = Vec::from_iter(sheet.body.extract_if(.., is_a_section));
    sheet.footnotes.splice(..0, sections);
}

/// Headings may take two lines, as where "Score" was merged over "Winner" and "Loser".
fn join_headings(sheet: &mut Sheet) {
    let are_headings = |line: &SheetLine| line.filled().all(|cell| Heading::of(cell).is_some());
    if sheet.body.first().is_some_and(are_headings) {
        let below = sheet.body.remove(0);
        for (heading, more) in sheet.header.cells.iter_mut().zip(below.cells) {
            *heading = format!("{} {}", &**heading, &*more).into();
        }
    }
}

/// A line with no score is a footnote, unless it could be a row, or the rest of the one before.
fn is_footnote(before: &SheetLine, line: &SheetLine, layout: &Layout) -> Result<bool, Fault> {
    let texts: Vec<String> = line.filled().map(|cell| tidy(cell)).collect();
    let first = &texts[0];
    let is_marked = first.contains([':', '=']) || first.starts_with(['*', '†', '‡', '(', '[']);
    // `4:05` and `Err:502` were scores once, and are not the label of a note.
    let mut scores = layout.halves().flat_map(|half| &half.scores);
    let was_a_score = scores.any(|&(_, at)| line.cells.get(at).is_some_and(SheetCell::is_garbled))
        || first.chars().all(|c| c.is_ascii_digit() || c == ':');
    if has_score(line) || is_marked && !was_a_score {
        return Ok(!has_score(line));
    }

    let follows_on = line.number == before.number + 1;
    if follows_on && texts.len() == 1 && has_score(before) && runs_on(before, first) {
        return Err(line.fault(format!(
            "'{}' looks like the rest of the row above: join the two, or leave an empty line \
             before it if it is a note",
            excerpt(first)
        )));
    }

    let is_short = |at: usize| line.is_filled(at) && tidy(&line.cells[at]).split(' ').count() <= 4;
    let could_be_a_row = |half: &Places| {
        let has_result = half.results().any(|at| line.is_filled(at));
        let is_unfinished = follows_on && half.results().any(is_short);
        has_result && (half.scores.iter().any(|&(_, at)| is_short(at)) || is_unfinished)
    };
    Ok(!layout.halves().any(could_be_a_row))
}

fn runs_on(before: &SheetLine, text: &str) -> bool {
    let is_cut = |cell: &SheetCell| {
        let cell = tidy(cell).to_lowercase();
        let endings = [" and", " or", " then", " +", " &", ",", " lose"];
        Score::read(&cell).is_none() && endings.iter().any(|ending| cell.ends_with(ending))
    };
    let is_short = text.split(' ').count() <= 4;
    before.filled().any(is_cut)
        || effects::losses(text.trim_start_matches('+')).is_some()
        || is_short && text.starts_with(|c: char| c.is_lowercase() || c == '+' || c == '&')
}
