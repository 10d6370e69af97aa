//! The results table of cancel-and-sum.

mod edit;
mod effects;
mod headings;
mod notes;
mod pasted;
mod read;
mod rows;
mod score;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

pub use effects::{Effects, Ladder};

use self::notes::Notes;
use crate::error::{Error, Result};
use crate::words::distinct;
use crate::{input, sheet};

/// What to say of the other kind of table.
pub const FOR_CRT: &str = "this is a combat results table, of die rolls against odds ratios or \
                           strengths, and not of scores: use the mechanic crt, as in 'audit crt'";
pub const MOST_ROWS: usize = 100;
/// Above any score: 200 d20 against a Grit of −1,000, in the most exposed terrain.
pub const MOST_THRESHOLD: i32 = 10_000;

/// A column of thresholds in a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Column {
    /// Read by the winner of a melee.
    Winner,
    /// Read by the loser of a melee.
    Loser,
    /// Read by both sides in ranged fire and bombardment.
    Ranged,
}

impl Column {
    pub(crate) const ALL: [Self; 3] = [Self::Winner, Self::Loser, Self::Ranged];
    pub(crate) const NAMES: [&str; 3] = ["winner", "loser", "ranged"];

    /// `winner's`, `loser's` or `ranged`, to stand before "column" or "row".
    pub(crate) fn adjective(self) -> &'static str {
        ["winner's", "loser's", "ranged"][self as usize]
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

/// A results table: the score that each row needs, and what the row does.
///
/// ```
/// use battleodds::{Column, Table};
///
/// let pasted = "Melee Score\tMelee Results\n10+\tRetire + 1 SP\n5+\tDisordered\n";
/// let table = Table::from_bytes("my draft", pasted.as_bytes())?;
/// assert_eq!(table.thresholds(Column::Loser), [5, 10]);
/// assert_eq!(table.effect(Column::Winner, 2).as_deref(), Some("Retire + 1 SP loss"));
/// assert_eq!(Table::from_bytes("saved", table.to_csv().as_bytes())?, table);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    thresholds: [Vec<i32>; 3],
    melee: Ladder,
    ranged: Ladder,
    notes: Notes,
}

/// The built-in tables, by name.
pub static BUILT_IN: LazyLock<[(&str, Table); 2]> = LazyLock::new(|| {
    let read = |csv| Table::from_bytes("", csv).expect("a built-in table");
    [
        ("standard", read(include_bytes!("standard.csv"))),
        ("sixes", read(include_bytes!("sixes.csv"))),
    ]
});

impl Table {
    /// The table as its author first published it.
    pub fn standard() -> Self {
        BUILT_IN[0].1.clone()
    }

    /// The author's second draft, meant for `winner_shift = 1`.
    pub fn sixes() -> Self {
        BUILT_IN[1].1.clone()
    }

    /// Reads a file: CSV, TSV, pasted text, xlsx or ods.
    ///
    /// # Errors
    /// If it cannot be read, or is wrong or ambiguous: the error names the line and the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&path.display().to_string(), &input::read(path)?)
    }

    /// Reads what [`Table::open`] would find in a file. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`Table::open`].
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        input::check_size(name, bytes)?;
        read::table(name, bytes).map_err(|fault| fault.in_file(name))
    }

    /// What was left out or guessed in reading it, and what its author may not mean. Show them
    /// these. Tables that differ only in their notes are equal.
    ///
    /// ```
    /// let table = battleodds::Table::from_bytes("mine", b"Roll,Result\n4,Retire\n\nDraft 2")?;
    /// assert_eq!(table.notes(), ["mine: left out as titles or notes: line 4 ('Draft 2')"]);
    /// # Ok::<(), battleodds::Error>(())
    /// ```
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.notes_on_reading();
        notes.extend(self.notes.rising_losses.clone());
        notes
    }

    /// The same, without the warning that its losses add up.
    pub(crate) fn notes_on_reading(&self) -> Vec<String> {
        self.notes.on_reading.clone()
    }

    /// The score that each row needs, from row 1 up. Empty if the table lacks the column, and
    /// shorter than the table if the column stops short of the top.
    pub fn thresholds(&self, column: Column) -> &[i32] {
        &self.thresholds[column as usize]
    }

    /// What a row, counted from 1, adds to those below it.
    pub fn effect(&self, column: Column, row: usize) -> Option<String> {
        let effects = self.ladder(column).rows().get(row.checked_sub(1)?)?;
        Some(effects.to_string())
    }

    /// The same table with other thresholds in one column.
    ///
    /// # Errors
    /// Unless there is one for each row, and they rise from 0 or more to 10,000 or less.
    pub fn with_thresholds(&self, column: Column, thresholds: &[i32]) -> Result<Self> {
        let rows = self.thresholds(column).len();
        let refuse = |problem| Err(Error::setting(&column.to_string(), problem));
        if thresholds.len() != rows {
            return refuse(format!(
                "the column has {rows} rows, so give {rows} thresholds"
            ));
        }
        if thresholds.iter().any(|n| !(0..=MOST_THRESHOLD).contains(n)) {
            return refuse(format!("thresholds run from 0 to {MOST_THRESHOLD}"));
        }
        for (row, [below, needs]) in (2..).zip(thresholds.array_windows()) {
            if needs <= below {
                return refuse(format!(
                    "row {row} must need more than the {below} of the row below it"
                ));
            }
        }
        let mut table = self.clone();
        table.thresholds[column as usize] = thresholds.to_vec();
        Ok(table)
    }

    /// The table as CSV, which opens safely in a spreadsheet and reads back unchanged.
    pub fn to_csv(&self) -> String {
        let mut columns = self.columns();
        for (heading, cells) in &mut columns {
            for cell in cells.iter_mut().filter(|_| heading.ends_with("effect")) {
                *cell = sheet::shield(cell).into_owned();
            }
            cells.resize(self.height(), String::new());
            cells.insert(0, (*heading).to_owned());
        }
        let row = |row: usize| columns.iter().map(|(_, c)| c[row].clone()).collect();
        sheet::to_csv((0..=self.height()).map(row))
    }

    /// The heading and the cells, from row 1 up, of each column that the table has.
    pub(crate) fn columns(&self) -> Vec<(&'static str, Vec<String>)> {
        let scores = |column| self.thresholds(column).iter().map(i32::to_string).collect();
        let effects = |ladder: &Ladder| ladder.rows().iter().map(Effects::as_written).collect();
        let mut columns: Vec<(_, Vec<_>)> = vec![
            ("winner", scores(Column::Winner)),
            ("loser", scores(Column::Loser)),
            ("melee_effect", effects(&self.melee)),
            ("ranged", scores(Column::Ranged)),
            ("ranged_effect", effects(&self.ranged)),
        ];
        columns.retain(|column| !column.1.is_empty());
        columns
    }

    pub(crate) fn height(&self) -> usize {
        self.melee.top().max(self.ranged.top())
    }

    /// The table as it is read when a row inflicts only its own effects.
    pub(crate) fn with_own_rows(&self) -> Self {
        Self {
            melee: self.melee.with_own_rows(),
            ranged: self.ranged.with_own_rows(),
            ..self.clone()
        }
    }

    pub(crate) fn ladder(&self, column: Column) -> &Ladder {
        if column == Column::Ranged {
            &self.ranged
        } else {
            &self.melee
        }
    }

    /// The highest row that a score reaches, or 0.
    #[inline]
    pub(crate) fn row_reached(&self, column: Column, score: i32) -> usize {
        let thresholds = self.thresholds(column).iter();
        thresholds.take_while(|&&needed| needed <= score).count()
    }

    pub(crate) fn has(&self, condition: &str) -> bool {
        let has = |ladder: &Ladder| ladder.first_with(condition).is_some();
        has(&self.melee) || has(&self.ranged)
    }

    /// Every condition that the table names, in lower case.
    pub(crate) fn conditions(&self) -> Vec<&str> {
        let both = self.melee.conditions().chain(self.ranged.conditions());
        distinct(both.map(|(name, _)| name))
    }
}
