//! Finds a results table among its titles and footnotes.

use super::headings::{Heading, Layout, Places, is_header, is_odds};
use super::notes::Notes;
use super::score::Score;
use super::{Ladder, Table, effects, pasted, rows};
use crate::sheet::{Fault, Form, Sheet, SheetLine};
use crate::words::{excerpt, tidy};

const FORM: Form = Form {
    missing: "no results table was found. It needs a row of headings, such as \
              'winner,loser,melee_effect,ranged,ranged_effect', above its rows, with a line for \
              each row",
    is_heading: |cell| Heading::of(cell).is_some(),
    is_header: |line| is_header(line) || is_odds(line),
    is_row: |line| line.filled().count() > 1 && has_score(line),
    pasted: &[pasted::stacked, pasted::spaced],
};

pub fn table(name: &str, bytes: &[u8]) -> Result<Table, Fault> {
    let mut sheet = Sheet::read(bytes, &FORM)?;
    if is_odds(&sheet.header) {
        return Err(sheet.header.fault(
            "this is a table of die rolls against odds ratios, which battleodds does not read \
             yet. It reads tables that give an effect for each score",
        ));
    }
    join_headings(&mut sheet);
    let banner = sheet.titles.last().map_or(&[][..], |line| &line.cells);
    let layout = Layout::of(&sheet.header.cells, banner).map_err(|p| sheet.header.fault(p))?;
    sheet.drop_footnotes(|before, line| is_footnote(before, line, &layout))?;
    sheet.check_body(&FORM)?;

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

/// Headings may take two lines, as where "Score" was merged over "Winner" and "Loser".
fn join_headings(sheet: &mut Sheet) {
    let are_headings = |line: &SheetLine| line.filled().all(|cell| Heading::of(cell).is_some());
    if sheet.body.first().is_some_and(are_headings) {
        let below = sheet.body.remove(0);
        for (heading, more) in sheet.header.cells.iter_mut().zip(below.cells) {
            *heading = format!("{heading} {more}");
        }
    }
}

/// A line with no score is a footnote, unless it could be a row, or the rest of the one before.
fn is_footnote(before: &SheetLine, line: &SheetLine, layout: &Layout) -> Result<bool, Fault> {
    let texts: Vec<String> = line.filled().map(|cell| tidy(cell)).collect();
    let first = &texts[0];
    let is_marked = first.contains([':', '=']) || first.starts_with(['*', '†', '(']);
    if has_score(line) || is_marked {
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
    let is_cut = |cell: &String| {
        let cell = tidy(cell).to_lowercase();
        let endings = [" and", " or", " then", " +", " &", ",", " lose"];
        Score::read(&cell).is_none() && endings.iter().any(|ending| cell.ends_with(ending))
    };
    let is_short = text.split(' ').count() <= 4;
    before.filled().any(is_cut)
        || effects::losses(text.trim_start_matches('+')).is_some()
        || is_short && text.starts_with(|c: char| c.is_lowercase() || c == '+' || c == '&')
}
