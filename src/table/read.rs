//! Reads the rows of a results table, and checks them.

use super::frame::{Frame, NO_HEADER};
use super::headings::is_header;
use super::score::Score;
use super::{Effects, Ladder, MOST_ROWS, MOST_THRESHOLD, Table, text, workbook};
use crate::words::{excerpt, list, tidy};
use crate::{formula, input};

/// A line of text or a row of a sheet.
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

pub struct Fault {
    pub line: Option<usize>,
    pub problem: String,
}

impl Fault {
    pub fn anywhere(problem: impl Into<String>) -> Self {
        Self {
            line: None,
            problem: problem.into(),
        }
    }
}

impl Line {
    pub fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault {
            line: Some(self.number),
            problem: problem.into(),
        }
    }

    fn cell(&self, at: usize) -> Result<String, Fault> {
        let text = self
            .cells
            .get(at)
            .map_or(String::new(), |cell| tidy(formula::unshield(cell.trim())));
        // Markdown's bold is no part of a name.
        let text = tidy(&text.replace("**", ""));
        let error = text.starts_with('#') && (text.ends_with(['?', '!']) || text == "#N/A");
        if error || text.starts_with("Err:") {
            return Err(self.fault(format!(
                "`{}` is a spreadsheet's error: it probably took text such as `+1 SP Loss` for a \
                 formula. Type the cell again without the leading +",
                excerpt(&text)
            )));
        }
        Ok(text)
    }
}

pub fn table(bytes: &[u8]) -> Result<Table, Fault> {
    if bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        let problem = "this is an old or password-protected workbook: save it as xlsx, ods or CSV";
        return Err(Fault::anywhere(problem));
    }
    if !bytes.starts_with(b"PK\x03\x04") {
        return from_lines(&text::lines(&input::decode(bytes))?);
    }
    let mut sheets = workbook::sheets(bytes)?;
    sheets.retain(|(_, lines)| lines.iter().any(|line| is_header(&line.cells)));
    match &sheets[..] {
        [] => Err(Fault::anywhere(NO_HEADER)),
        [(_, lines)] => from_lines(lines),
        _ => {
            let names: Vec<_> = sheets
                .iter()
                .map(|s| format!("`{}`", excerpt(&s.0)))
                .collect();
            let names = list(&names, "and");
            Err(Fault::anywhere(format!(
                "sheets {names} each hold a table: save the one you mean by itself"
            )))
        }
    }
}

fn from_lines(lines: &[Line]) -> Result<Table, Fault> {
    let Frame {
        header,
        layout,
        body,
    } = Frame::of(lines)?;
    let ([winner, loser], melee) = half(&body, layout.melee, ["winner's", "loser's"])?;
    let ([scores], ranged) = half(&body, layout.ranged, ["ranged"])?;
    if melee.top() + ranged.top() == 0 {
        return Err(header.fault("there are no rows under the headings: add at least one"));
    }
    Ok(Table {
        thresholds: [winner, loser, scores],
        melee,
        ranged,
    })
}

struct Row<'a, const N: usize> {
    line: &'a Line,
    scores: [Score; N],
    effects: Effects,
}

/// Reads the melee half of the table, or the ranged half.
fn half<const N: usize>(
    body: &[&Line],
    places: Option<([usize; N], usize)>,
    names: [&str; N],
) -> Result<([Vec<i32>; N], Ladder), Fault> {
    let mut rows = Vec::new();
    for (line, (scores, effect)) in body.iter().filter_map(|line| Some((line, places?))) {
        rows.extend(row(line, scores, effect, names)?);
        // One more than the limit may yet prove to be row 0.
        if rows.len() > MOST_ROWS + 1 {
            break;
        }
    }
    let falls = rows
        .windows(2)
        .filter(|pair| pair[0].scores[0].from > pair[1].scores[0].from);
    let downwards = falls.count() * 2 >= rows.len().max(1);
    for pair in rows.windows(2) {
        for (at, name) in names.iter().enumerate() {
            check_order(pair[0].scores[at], pair[1].scores[at], downwards, name)
                .map_err(|problem| pair[1].line.fault(problem))?;
        }
    }
    if downwards {
        rows.reverse();
    }
    // "0-3: no effect" is row 0, which every table has without saying so.
    if rows
        .first()
        .is_some_and(|r| r.effects.is_empty() && r.scores.iter().all(|s| s.is_lowest()))
    {
        rows.remove(0);
    }
    if let Some(over) = rows.get(MOST_ROWS) {
        return Err(over
            .line
            .fault(format!("the table is over the limit of {MOST_ROWS} rows")));
    }
    let thresholds = std::array::from_fn(|at| rows.iter().map(|row| row.scores[at].from).collect());
    Ok((
        thresholds,
        Ladder::new(rows.into_iter().map(|row| row.effects).collect()),
    ))
}

/// `None` if this half of the line is blank, as where one half is the shorter.
fn row<'a, const N: usize>(
    line: &'a Line,
    places: [usize; N],
    effect: usize,
    names: [&str; N],
) -> Result<Option<Row<'a, N>>, Fault> {
    let blank = |text: &str| text.chars().all(|c| c == '-');
    let texts = places
        .iter()
        .map(|&at| line.cell(at))
        .collect::<Result<Vec<_>, _>>()?;
    let effect = line.cell(effect)?;
    if texts.iter().all(|text| blank(text))
        && Effects::read(&effect).is_ok_and(|none| none.is_empty())
    {
        return Ok(None);
    }
    let mut scores = [Score::default(); N];
    for (at, text) in texts.iter().enumerate() {
        let name = names[at];
        scores[at] = Score::read(text).ok_or_else(|| {
            let shown = excerpt(text);
            line.fault(match () {
                () if blank(text) => format!(
                    "the {name} score is missing: write one, or for a row that this side should \
                     never reach, one that is out of reach, such as 999"
                ),
                () if is_a_date(text) => format!(
                    "the {name} score `{shown}` looks like a band that a spreadsheet took for a \
                     date: write only its lowest score, such as 4"
                ),
                () => format!(
                    "the {name} score `{shown}` cannot be read: write a whole number from 0 to \
                     {MOST_THRESHOLD}, such as 8 or 8+"
                ),
            })
        })?;
    }
    if effect.is_empty() {
        return Err(
            line.fault("this row has a score and no effect: name one, or write `No effect`")
        );
    }
    let effects = Effects::read(&effect).map_err(|problem| line.fault(problem))?;
    Ok(Some(Row {
        line,
        scores,
        effects,
    }))
}

/// `04-Jul`, `4/7/2026`, or a workbook's own date.
fn is_a_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec date";
    let text = text.to_lowercase();
    MONTHS.split(' ').any(|month| text.contains(month)) || text.matches(['/', '-']).count() == 2
}

fn check_order(before: Score, after: Score, downwards: bool, name: &str) -> Result<(), String> {
    let (lower, upper) = if downwards {
        (after, before)
    } else {
        (before, after)
    };
    if lower.from >= upper.from {
        let way = if downwards { "fall" } else { "rise" };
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
