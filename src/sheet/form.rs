//! How a reader knows its own header among a file's lines.

use super::line::SheetLine;

/// What the caller's kind of sheet looks like.
pub struct Form {
    /// `table` or `roster`.
    pub noun: &'static str,
    /// What to say of a file with no header.
    pub missing: &'static str,
    pub is_heading: fn(&str) -> bool,
    pub is_header: fn(&SheetLine) -> bool,
    pub is_row: fn(&SheetLine) -> bool,
    /// Whether a header is as likely to be another kind of sheet's, which a workbook may hold too.
    pub is_doubtful: fn(&SheetLine) -> bool,
    /// Ways to split text with no separators, which need to know what the words mean.
    pub pasted: &'static [fn(&str) -> Vec<SheetLine>],
}

/// Lines among which a header was found.
pub struct Found {
    pub lines: Vec<SheetLine>,
    pub top: usize,
    pub has_rows: bool,
    /// Whether it was split in a way that cannot see an empty cell.
    pub is_blind_to_gaps: bool,
    headings: usize,
}

impl Found {
    fn is_all_headings(&self) -> bool {
        self.headings == self.lines[self.top].filled().count()
    }

    /// Of two ways to read a file, the one with more of this is meant.
    pub fn merit(&self) -> (bool, usize) {
        (self.has_rows, self.headings)
    }
}

impl Form {
    /// Finds the header, along a line or down the first column.
    pub fn find(&self, mut lines: Vec<SheetLine>) -> Option<Found> {
        lines.retain(|line| line.filled().next().is_some());
        let sideways = turned(&lines).and_then(|lines| self.upright(lines));
        let Some(sideways) = sideways.filter(|found| found.has_rows) else {
            return self.upright(lines);
        };
        // A first column of `Result`, `Lose`, `Draw` and `Win` looks like headings too.
        let is_as_plain = |found: &Found| found.is_all_headings() || !sideways.is_all_headings();
        match self.upright(lines) {
            Some(upright) if upright.has_rows && is_as_plain(&upright) => Some(upright),
            _ => Some(sideways),
        }
    }

    /// A title can hold the words of a header too, so it is the last such line before the rows.
    fn upright(&self, lines: Vec<SheetLine>) -> Option<Found> {
        let first = lines.iter().position(self.is_header)?;
        let rows = lines[first + 1..].iter().position(self.is_row);
        let before_rows = &lines[..=first + rows.unwrap_or(0)];
        let top = before_rows.iter().rposition(self.is_header)?;
        let headings = lines[top].filled().filter(|cell| (self.is_heading)(cell));
        Some(Found {
            top,
            has_rows: rows.is_some(),
            is_blind_to_gaps: false,
            headings: headings.count(),
            lines,
        })
    }
}

/// The columns as lines. A line of one cell is a title or a footnote, and comes first as it is.
fn turned(lines: &[SheetLine]) -> Option<Vec<SheetLine>> {
    const MOST_LINES: usize = 64;
    const MOST_COLUMNS: usize = 1024;
    let width = lines.iter().map(|line| line.cells.len()).max()?;
    if lines.len() > MOST_LINES || width > MOST_COLUMNS {
        return None;
    }
    let is_alone = |line: &SheetLine| line.filled().count() == 1;
    let (mut turned, across): (Vec<_>, Vec<_>) = lines.iter().cloned().partition(is_alone);
    for at in 0..width {
        let cell = |line: &SheetLine| line.cells.get(at).cloned().unwrap_or_default();
        let mut column = SheetLine::new(at + 1, across.iter().map(cell).collect());
        column.sideways = true;
        turned.push(column);
    }
    turned.retain(|line| line.filled().next().is_some());
    Some(turned)
}
