//! Which lines under a roster's header are units, and which are headings, totals or notes.

use super::columns::{self, ABOUT_THE_UNIT, AGAINST, COST, FORM, NAME, is_a_figure};
use super::listing::{MOST_UNITS, Row};
use crate::settings::numbers::decimal;
use crate::sheet::{Fault, Sheet, SheetCell, SheetLine};
use crate::words::{excerpt, fold, list_some, tidy};

const TOTALS: &str = "total totals subtotal subtotals gesamt gesamtsumme zwischensumme totaal \
                      totale totalt totaux razem итого всего 合計 合计";
/// These count only by themselves: `Mean Machine` is a unit.
const SUMS_AND_AVERAGES: &str = "sum summe suma somme average averages avg mean durchschnitt \
                                 mittelwert moyenne promedio median min minimum max maximum";
/// What else the label of a total or an average may say.
const FILLER: &str = "grand sub army force list roster overall all of the per unit units cost \
                      costs point points pts value";

/// Where a roster was written.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A file, laid out for people.
    File,
    /// A study. The workbench saves a new unit there with nothing but its name.
    Study,
}

/// The rows of units, each with its place in the sheet's body, and notes on the other lines.
pub struct Sorted {
    pub rows: Vec<(usize, Row)>,
    pub notes: Vec<String>,
}

/// A unit may have nothing but a name, so a footnote has to read like one.
pub fn is_footnote(line: &SheetLine) -> bool {
    let text = tidy(line.filled().next().map_or("", |cell| cell));
    let is_marked = text.contains([':', '=']) || text.starts_with(['*', '†', '‡', '`']);
    !(FORM.is_row)(line) && (is_marked || text.split(' ').count() > 4 && line.filled().count() == 1)
}

pub fn sort(
    sheet: &Sheet,
    columns: &[Option<&'static str>],
    source: Source,
) -> Result<Sorted, Fault> {
    let lines = Lines::new(sheet, columns);
    let has_sections = source == Source::File;
    let mut rows = Vec::new();
    let mut units: Vec<&SheetLine> = Vec::new();
    let (mut headings, mut remarks, mut totals) = (Vec::new(), Vec::new(), Vec::new());
    let (mut bare, mut like_totals) = (Vec::new(), Vec::new());
    for (place, line) in sheet.body.iter().enumerate() {
        let name = lines.cell(line, NAME);
        let shown = format!(
            "'{}'",
            excerpt(&name.map(SheetCell::plain).unwrap_or_default())
        );
        let is_exception = lines.cell(line, AGAINST).is_some();
        let label = match Label::of(name.or(line.filled().next()).map_or("", |cell| cell)) {
            Label::Unit if name.is_none() && lines.cell(line, COST).is_some() => Label::Unsure,
            label => label,
        };

        if lines.repeats_the_header(line)? {
            let section = name.filter(|name| columns::named(name, columns::all()) != Some(NAME));
            remarks.extend(section.map(|_| format!("{} ({shown})", line.name())));
        } else if has_sections && lines.is_a_heading(place) {
            headings.push(shown);
        } else if !is_exception && lines.sums_up(line, label, &units) {
            totals.push(line.quoted());
        } else if name.is_none() && !is_exception && !lines.gives_a_stat(line) {
            remarks.push(line.quoted());
        } else {
            sheet.check_width(line)?;
            sheet.check_gaps(line)?;
            rows.push((place, Row::of(line, columns)));
            if !is_exception {
                units.push(line);
                let is_bare = lines.stats(line).is_empty() && !has_a_dash(line);
                bare.extend((is_bare && !lines.gives_a_stat(line)).then(|| shown.clone()));
                like_totals.extend((label != Label::Unit).then_some(shown));
            }
            // The roster is refused, so the rest need not be compared with all these.
            if units.len() > MOST_UNITS {
                break;
            }
        }
    }

    // Where no unit has a stat, the statement says so.
    if bare.len() == units.len() {
        bare.clear();
    }
    let mut notes = Vec::new();
    let mut note = |before: &str, parts: Vec<String>, after: &str| {
        notes.extend((!parts.is_empty()).then(|| format!("{before}{}{after}", list_some(parts))));
    };
    note("left out as totals or averages: ", totals, "");
    note("left out as titles or notes: ", remarks, "");
    note(
        "left out as headings: ",
        headings,
        ". To make a unit of one, fill in any of its cells",
    );
    note(
        "no stat is given for ",
        bare,
        ", so every default applies. If that row is no unit, remove it",
    );
    note(
        "",
        like_totals,
        " is read as a unit. If that row only sums up the others, remove it",
    );
    Ok(Sorted { rows, notes })
}

/// A dash is how a unit says that it has the default.
fn has_a_dash(line: &SheetLine) -> bool {
    line.cells.iter().any(SheetCell::is_a_dash)
}

/// What a row's name suggests.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Unit,
    /// `TOTAL:` or `Cavalry subtotal`.
    Total,
    /// `Total cavalry`, a cost with no name, or `Average`, which is also a grade of troops. Its
    /// figures decide.
    Unsure,
}

impl Label {
    fn of(name: &str) -> Self {
        let name = fold(&excerpt(name));
        let is_among = |words: &str, word: &str| words.split(' ').any(|own| own == word);
        let words = name.split(|c: char| !c.is_alphabetic());
        let words = Vec::from_iter(words.filter(|w| !w.is_empty() && !is_among(FILLER, w)));
        match words[..] {
            [.., last] if is_among(TOTALS, last) => Self::Total,
            [first, ..] if is_among(TOTALS, first) => Self::Unsure,
            [only] if is_among(SUMS_AND_AVERAGES, only) => Self::Unsure,
            _ => Self::Unit,
        }
    }
}

/// A sheet's body, with what is known of it as a whole.
struct Lines<'a> {
    sheet: &'a Sheet,
    columns: &'a [Option<&'static str>],
    /// Each heading, folded.
    headings: Vec<String>,
    /// Where the columns of [`ABOUT_THE_UNIT`] stand.
    about: Vec<(&'static str, usize)>,
    /// Whether units give only the odd stat in which they differ, so that one may give none.
    is_sparse: bool,
    has_small_letters: bool,
}

impl<'a> Lines<'a> {
    fn new(sheet: &'a Sheet, columns: &'a [Option<&'static str>]) -> Self {
        let place = |name| Some((name, columns.iter().position(|&own| own == Some(name))?));
        let mut lines = Self {
            sheet,
            columns,
            headings: sheet.header.cells.iter().map(|cell| fold(cell)).collect(),
            about: ABOUT_THE_UNIT.into_iter().filter_map(place).collect(),
            is_sparse: false,
            has_small_letters: false,
        };
        let is_a_unit = |line: &&SheetLine| {
            let is_named = lines.cell(line, NAME).is_some();
            is_named && lines.cell(line, AGAINST).is_none() && !lines.has_only_words(line)
        };
        let units = Vec::from_iter(sheet.body.iter().filter(is_a_unit));
        let gives_one_stat =
            |line: &&SheetLine| line.filled().count() == 2 && lines.cell(line, COST).is_none();
        let is_sparse = units.is_empty() || units.iter().any(gives_one_stat);
        let mut names = units.iter().filter_map(|line| lines.cell(line, NAME));
        let has_small_letters = names.any(|name| name.contains(char::is_lowercase));
        (lines.is_sparse, lines.has_small_letters) = (is_sparse, has_small_letters);
        lines
    }

    /// A filled cell of one of the columns about the unit.
    fn cell<'l>(&self, line: &'l SheetLine, column: &str) -> Option<&'l SheetCell> {
        let &(_, at) = self.about.iter().find(|&&(own, _)| own == column)?;
        line.cells.get(at).filter(|cell| cell.is_filled())
    }

    /// The figures of a line that may be stats, with their places.
    fn stats<'l>(&self, line: &'l SheetLine) -> Vec<(usize, &'l SheetCell)> {
        let is_a_stat = |&(at, cell): &(usize, &SheetCell)| {
            is_a_figure(cell) && !cell.is_garbled() && self.about.iter().all(|own| own.1 != at)
        };
        line.cells.iter().enumerate().filter(is_a_stat).collect()
    }

    /// The known columns, other than the name, that a line fills.
    fn filled(&self, line: &SheetLine) -> Vec<&'static str> {
        let cells = line.cells.iter().zip(self.columns);
        let known = cells.filter_map(|(cell, column)| column.filter(|_| cell.is_filled()));
        known.filter(|&column| column != NAME).collect()
    }

    fn gives_a_stat(&self, line: &SheetLine) -> bool {
        let filled = self.filled(line);
        filled.iter().any(|column| !ABOUT_THE_UNIT.contains(column))
    }

    /// Whether it holds no more than a name and remarks.
    fn has_only_words(&self, line: &SheetLine) -> bool {
        self.filled(line).is_empty() && self.stats(line).is_empty() && !has_a_dash(line)
    }

    /// Whether a line stands over a section.
    fn is_a_heading(&self, place: usize) -> bool {
        let line = &self.sheet.body[place];
        let name = self.cell(line, NAME).filter(|name| !name.is_garbled());
        let Some(name) = name.filter(|_| self.has_only_words(line)) else {
            return false;
        };
        let name = name.plain();
        let has_an_exception = self.sheet.body.get(place + 1).is_some_and(|next| {
            let is_its_own = self
                .cell(next, NAME)
                .is_none_or(|next| fold(&next.plain()) == fold(&name));
            is_its_own && self.cell(next, AGAINST).is_some()
        });
        let is_in_capitals =
            name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        let stands_out = name.ends_with(':')
            || !name.starts_with(char::is_alphanumeric)
            || is_in_capitals && self.has_small_letters;
        !has_an_exception && (stands_out || !self.is_sparse && line.filled().count() == 1)
    }

    /// Its first cell may be a section's name. Other headings than the first are refused.
    fn repeats_the_header(&self, line: &SheetLine) -> Result<bool, Fault> {
        let (mut heads_a_value, mut is_the_same) = (false, true);
        for (at, cell) in line.cells.iter().enumerate() {
            let column = self.columns.get(at).copied().flatten();
            if !cell.is_filled() || column == Some(NAME) {
                continue;
            }
            let meant = columns::named(cell, columns::all());
            let is_spelt_alike = self.headings.get(at) == Some(&fold(cell));
            if !is_spelt_alike && is_a_figure(cell) {
                return Ok(false);
            }
            is_the_same &= is_spelt_alike || meant.is_some() && meant == column;
            // A unit's type may well be Artillery, but its cost or its dice cannot be.
            let holds_values = column.is_some_and(|c| c == COST || !ABOUT_THE_UNIT.contains(&c));
            heads_a_value |= is_spelt_alike || holds_values && meant.is_some();
        }
        if heads_a_value && !is_the_same {
            return Err(line.fault(format!(
                "these headings are not those of {}: give every part of the roster the same \
                 columns, in the same order",
                self.sheet.header.name()
            )));
        }
        Ok(heads_a_value)
    }

    /// Whether a line is a total or an average of the units above it.
    fn sums_up(&self, line: &SheetLine, label: Label, above: &[&SheetLine]) -> bool {
        match label {
            Label::Total => true,
            Label::Unit => false,
            Label::Unsure => {
                let stats = self.stats(line);
                let mut sums = vec![0.0; stats.len()];
                // Its section may start anywhere, so each run of units that ends here is tried.
                for (count, unit) in (1_u32..).zip(above.iter().rev()) {
                    let mut fits = count > 1 || stats.is_empty();
                    for (sum, &(at, cell)) in sums.iter_mut().zip(&stats) {
                        *sum += unit
                            .cells
                            .get(at)
                            .and_then(|own| decimal(own))
                            .unwrap_or(0.0);
                        let mean = *sum / f64::from(count);
                        fits &= decimal(cell).is_some_and(|figure| {
                            (figure - *sum).abs() < 0.01 || (figure - mean).abs() <= 0.5
                        });
                    }
                    if fits {
                        return true;
                    }
                }
                false
            }
        }
    }
}
