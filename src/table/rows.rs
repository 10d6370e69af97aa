//! Reads the rows of one half of a results table, and checks them.

use super::headings::Places;
use super::score::Score;
use super::{Column, Effects, Ladder, MOST_ROWS, MOST_THRESHOLD};
use crate::sheet::{Fault, SheetLine, is_a_date};
use crate::words::{excerpt, position};

const DITTO: [&str; 10] = [
    "ditto",
    "\"",
    "''",
    "”",
    "“",
    "〃",
    "do.",
    "same",
    "as above",
    "same as above",
];

struct Row<'a> {
    line: &'a SheetLine,
    /// One for each of the half's columns, unless that has stopped short.
    scores: Vec<Option<Score>>,
    effects: Effects,
}

/// Reads the melee half of the table, or the ranged half.
pub fn half(
    body: &[SheetLine],
    places: &Places,
    thresholds: &mut [Vec<i32>],
) -> Result<Ladder, Fault> {
    let mut rows = rows(body, places)?;
    let downwards = runs_downwards(&rows);
    if downwards {
        rows.reverse();
    }

    // "0-3: no effect" is row 0, which every table has without saying so.
    let is_row_0 =
        |row: &Row| row.effects.is_empty() && row.scores.iter().flatten().all(Score::is_lowest);
    let first = usize::from(rows.first().is_some_and(is_row_0));
    if let Some(over) = rows.get(first + MOST_ROWS) {
        let problem = format!("the table is over the limit of {MOST_ROWS} rows");
        return Err(over.line.fault(problem));
    }

    for (at, &(column, _)) in places.scores.iter().enumerate() {
        let mut scores = Vec::new();
        let mut below: Option<(&SheetLine, Score)> = None;
        for (number, row) in rows.iter().enumerate() {
            let Some(mut score) = row.scores[at] else {
                let goes_on = rows[number..].iter().any(|row| row.scores[at].is_some());
                if number == first || number > first && goes_on {
                    return Err(row.line.fault(missing(column)));
                }
                continue;
            };
            if let Some((line, lower)) = below {
                // In "3 or less, 6 or less", each band starts where the last one ended.
                if score.from == 0 && score.to > lower.to {
                    score.from = lower.to.map_or(0, |to| to + 1);
                }
                let later = if downwards { line } else { row.line };
                check_order(lower, score, downwards, column).map_err(|p| later.fault(p))?;
            }
            below = Some((row.line, score));
            scores.extend((number >= first).then_some(score.from));
        }
        thresholds[column as usize] = scores;
    }
    Ok(Ladder::new(
        rows.into_iter().skip(first).map(|row| row.effects),
    ))
}

/// The rows in the order in which they are written.
fn rows<'a>(body: &'a [SheetLine], places: &Places) -> Result<Vec<Row<'a>>, Fault> {
    let (mut rows, mut above) = (Vec::<Row>::new(), String::new());
    for line in body {
        let mut scores = Vec::new();
        for &(column, at) in &places.scores {
            scores.push(score(&line.text(at)?, column).map_err(|p| line.fault(p))?);
        }
        let text = |at: Option<usize>| at.map_or(Ok(String::new()), |at| line.text(at));
        let (mut effect, losses) = (text(places.effect)?, text(places.losses)?);
        if position(&effect, &DITTO).is_some() {
            effect = above;
        }
        let mut effects = Effects::read(&effect).map_err(|p| line.fault(p))?;
        effects.add_losses(&losses).map_err(|p| line.fault(p))?;

        let has_scores = scores.iter().any(Option::is_some);
        let shares_scores = places.scores.iter().all(|(_, at)| line.merged.contains(at));
        match rows.last_mut() {
            Some(_) if shares_scores && places.results().all(|at| line.merged.contains(&at)) => {}
            Some(last) if shares_scores => {
                last.effects.join(&effects).map_err(|p| line.fault(p))?
            }
            // One half of a table may be shorter than the other.
            _ if !has_scores && effects.is_empty() => {}
            _ if !has_scores => return Err(line.fault(missing(places.scores[0].0))),
            _ if effect.is_empty() && losses.is_empty() && places.effect.is_some() => {
                let problem = "this row has a score and no effect: name one, or write 'No effect'";
                return Err(line.fault(problem));
            }
            _ => rows.push(Row {
                line,
                scores,
                effects,
            }),
        }
        above = effect;
        // One more than the limit may yet prove to be row 0.
        if rows.len() > MOST_ROWS + 1 {
            break;
        }
    }
    Ok(rows)
}

fn runs_downwards(rows: &[Row]) -> bool {
    let mut rises = 0;
    for [before, after] in rows.array_windows() {
        for pair in before.scores.iter().zip(&after.scores) {
            if let (Some(before), Some(after)) = pair {
                rises += (after.from, after.to).cmp(&(before.from, before.to)) as i32;
            }
        }
    }
    rises < 0
}

/// `None` is an empty cell or a dash.
fn score(text: &str, column: Column) -> Result<Option<Score>, String> {
    if text.chars().all(|c| c == '-') || position(text, &["n/a", "none"]).is_some() {
        return Ok(None);
    }
    let (name, shown) = (column.adjective(), excerpt(text));
    match Score::read(text) {
        None if is_a_date(text) => Err(format!(
            "the {name} score '{shown}' looks like a band that a spreadsheet took for a date: \
             write only its lowest score, such as 4"
        )),
        None => Err(format!(
            "the {name} score '{shown}' cannot be read: write a whole number from 0 to \
             {MOST_THRESHOLD}, such as 8 or 8+"
        )),
        score => Ok(score),
    }
}

fn missing(column: Column) -> String {
    format!(
        "the {} score is missing: write one. A column may stop short of the top rows, but each \
         row needs a score from one side, and a column can have no gaps",
        column.adjective()
    )
}

fn check_order(lower: Score, upper: Score, downwards: bool, column: Column) -> Result<(), String> {
    let name = column.adjective();
    if lower.from >= upper.from {
        let (before, after, way) = match downwards {
            true => (upper.from, lower.from, "fall"),
            false => (lower.from, upper.from, "rise"),
        };
        return Err(format!(
            "the {name} {after} comes after {before}: scores must {way} from each row to the next"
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
