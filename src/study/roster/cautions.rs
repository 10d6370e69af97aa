//! Cells that can be read, but may not mean what their author thinks.

use super::columns::{self, COST, DICE};
use super::listing::Row;
use super::{Roster, fields_in_turn};
use crate::mechanics::Game;
use crate::settings::numbers::whole;
use crate::settings::{Kind, Setting};
use crate::sheet::unmarked;
use crate::words::list_some;

/// The cells of each kind, named for a note.
#[derive(Default)]
struct Cautions {
    dashes: Vec<String>,
    signed: Vec<String>,
    certain: Vec<String>,
    replacing: Vec<String>,
    marked: Vec<String>,
}

pub fn all(roster: &Roster, game: &Game) -> Vec<String> {
    let Ok(columns) = columns::read(&roster.0.sheet.header, Some(game)) else {
        return Vec::new();
    };
    let (stats, mut found) = (columns::stats(game), Cautions::default());
    for unit in &roster.0.units {
        let own = roster.0.row(unit.place, &columns);
        found.check_mark(&unit.name, &own, COST);
        for &(column, setting) in &stats {
            // Where units stand together, the default force is the side's and not one unit's.
            let has_a_default = column != DICE || fields_in_turn(game);
            if own.is_a_dash(column) && has_a_default && is_something(setting.default) {
                let (name, default) = (&unit.name, setting.default);
                found.dashes.push(format!("{name}'s {column} ({default})"));
            }
        }
        for place in unit.places() {
            let row = roster.0.row(place, &columns);
            for &(column, setting) in &stats {
                let usual = (place != unit.place).then(|| own.raw(column));
                found.check_mark(&unit.name, &row, column);
                found.check_number(&unit.name, &row, (column, setting), usual);
            }
        }
    }
    found.notes()
}

fn is_something(text: &str) -> bool {
    whole(text).is_some_and(|number| number != 0)
}

impl Cautions {
    fn check_mark(&mut self, name: &str, row: &Row, column: &str) {
        if let Ok(Some(text)) = row.text(column)
            && unmarked(&text) != text
        {
            self.marked.push(format!("{name}'s {column} ({text})"));
        }
    }

    /// `usual` is the unit's own cell, if this is a row with `against`.
    fn check_number(&mut self, name: &str, row: &Row, stat: (&str, &Setting), usual: Option<&str>) {
        let (column, setting) = stat;
        let Ok(Some(text)) = row.text(column) else {
            return;
        };
        let is_signed = text.starts_with(['+', '-']);
        let replaces_something = usual.is_some_and(|usual| match usual.trim() {
            "" => is_something(setting.default),
            usual => is_something(usual),
        });
        let kind = if is_signed && replaces_something {
            &mut self.replacing
        } else if is_signed && (setting.lower_is_better || setting.kind == Kind::Force) {
            &mut self.signed
        } else if setting.lower_is_better && text == "1" {
            &mut self.certain
        } else {
            return;
        };
        kind.push(format!("{name}'s {column} ({text})"));
    }

    fn notes(self) -> Vec<String> {
        let kinds = [
            (
                "a dash is read as the default, and not as nothing, for",
                self.dashes,
                ". To mean something else, write the number, such as 0 for no attacks",
            ),
            (
                "the sign is ignored in",
                self.signed,
                ": it is read as the whole value, and not as a modifier",
            ),
            (
                "every roll succeeds with",
                self.certain,
                ". If a spreadsheet made that of +1, write the score to reach, such as 4+",
            ),
            (
                "a row with 'against' replaces the unit's value, and does not add to it. Check",
                self.replacing,
                "",
            ),
            ("the footnote's mark changes nothing in", self.marked, ""),
        ];
        let mut notes = Vec::new();
        for (before, cells, after) in kinds {
            if !cells.is_empty() {
                notes.push(format!("{before} {}{after}", list_some(cells)));
            }
        }
        notes
    }
}
