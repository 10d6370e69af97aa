//! Finds a table's headings and rows among its titles and footnotes.

use super::headings::{Layout, is_header};
use super::read::{Fault, Line};
use super::score::Score;
use crate::words::tidy;

pub const NO_HEADER: &str = "no results table was found. It needs a row of headings, such as \
                             `winner,loser,melee_effect,ranged,ranged_effect`, above its \
                             rows, with a line for each row";

pub struct Frame<'a> {
    pub header: &'a Line,
    pub layout: Layout,
    pub body: Vec<&'a Line>,
}

impl Line {
    /// The cells that say something. Rules drawn with dashes do not.
    pub fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells
            .iter()
            .filter(|cell| tidy(cell).contains(|c| !"-=:+| ".contains(c)))
    }

    fn is_row(&self) -> bool {
        self.filled().nth(1).is_some() && self.filled().any(|cell| Score::read(cell).is_some())
    }
}

/// The place of the headings, and whether any row follows them. A title can hold the words of a
/// header too, so they are the last such line before the rows.
pub fn header(lines: &[Line]) -> Option<(usize, bool)> {
    let first = lines.iter().position(|line| is_header(&line.cells))?;
    let rows = lines[first..].iter().position(Line::is_row);
    let last = rows.and_then(|rows| {
        lines[..first + rows]
            .iter()
            .rposition(|line| is_header(&line.cells))
    });
    Some((last.unwrap_or(first), rows.is_some()))
}

impl<'a> Frame<'a> {
    pub fn of(lines: &'a [Line]) -> Result<Self, Fault> {
        let (top, _) = header(lines).ok_or_else(|| Fault::anywhere(NO_HEADER))?;
        let says_something = |line: &&Line| line.filled().next().is_some();
        let (header, above) = (&lines[top], lines[..top].iter().rfind(says_something));
        let layout = Layout::of(&header.cells, above.map_or(&[], |line| &line.cells));
        let layout = layout.map_err(|problem| header.fault(problem))?;
        let mut body: Vec<&Line> = lines[top + 1..].iter().filter(says_something).collect();
        while let [.., before, last] = body[..]
            && is_footnote(last, last.number > before.number + 1, &layout)
        {
            body.pop();
        }
        for line in &body {
            if is_header(&line.cells) {
                return Err(line.fault("a second table starts here: keep one table to a file"));
            }
            if line
                .cells
                .iter()
                .skip(header.cells.len())
                .any(|cell| !tidy(cell).is_empty())
            {
                return Err(line.fault(
                    "this row has more cells than there are headings: put quotation marks around \
                     a cell that holds a comma, or add a `notes` heading",
                ));
            }
        }
        Ok(Self {
            header,
            layout,
            body,
        })
    }
}

/// A line with no score is a footnote, unless it could be a row that was left unfinished.
fn is_footnote(line: &Line, stands_apart: bool, layout: &Layout) -> bool {
    let effects = [
        layout.melee.map(|melee| melee.1),
        layout.ranged.map(|ranged| ranged.1),
    ];
    let has_effect = effects.into_iter().flatten().any(|at| {
        line.cells
            .get(at)
            .is_some_and(|cell| !tidy(cell).is_empty())
    });
    let first = line.cells.first().map_or(String::new(), |cell| tidy(cell));
    let is_prose =
        first.split(' ').count() > 4 || first.contains(':') || first.starts_with(['*', '†']);
    let has_score = line.filled().any(|cell| Score::read(cell).is_some());
    !has_score && (!has_effect || is_prose || stands_apart && !first.is_empty())
}
