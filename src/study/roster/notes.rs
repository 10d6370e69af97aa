//! What a roster's author should be told of how it was read.

use super::Roster;
use super::columns::{self, AGAINST, COST, NAME, TYPE};
use super::listing::Listed;
use crate::mechanics::Game;
use crate::sheet::Sheet;
use crate::words::{excerpt, list, position, tidy};

const MOST_NAMED: usize = 12;

pub fn on_reading(sheet: &Sheet, columns: &[Option<&str>], units: &[Listed]) -> Vec<String> {
    // Words under an unknown heading are remarks, but numbers were probably meant to count.
    let holds_numbers = |&at: &usize| {
        let mut cells = sheet.body.iter().filter_map(|line| line.cells.get(at));
        cells.any(|cell| columns::is_a_figure(cell))
    };
    let unknown =
        (0..columns.len()).filter(|&at| columns[at].is_none() && sheet.header.is_filled(at));
    let stats = Vec::from_iter(unknown.filter(holds_numbers).take(MOST_NAMED));
    let mut notes =
        sheet.notes(|at| stats.contains(&at) || columns.get(at).is_some_and(Option::is_some));

    for at in stats {
        let heading = excerpt(&tidy(&sheet.header.cells[at]));
        let fix = match columns::likeliest(&heading) {
            Some(column) => format!("If it means '{column}', head it so"),
            None => {
                "If they should, head it with one side's setting, such as 'modifier'".to_owned()
            }
        };
        notes.push(format!(
            "the numbers under '{heading}' are NOT USED, and change no odds or costs. {fix}"
        ));
    }

    let is_bare = |unit: &&Listed| sheet.body[unit.place].filled().count() == 1;
    let bare = units.iter().filter(is_bare).take(MOST_NAMED);
    let bare = Vec::from_iter(bare.map(|unit| format!("'{}'", excerpt(&unit.name))));
    if !bare.is_empty() && columns.contains(&Some(COST)) {
        notes.push(format!(
            "only a name is given for {}, which is read as a unit with every default. If it is a \
             heading, remove it",
            list(&bare, "and")
        ));
    }
    let is_a_total = |unit: &&Listed| position(&unit.name, &["total", "totals", "sum"]).is_some();
    if let Some(total) = units.iter().find(is_a_total) {
        notes.push(format!(
            "'{}' is read as a unit. If that row only adds up the others, remove it",
            total.name
        ));
    }
    notes
}

impl Roster {
    /// A note on the filled columns that belong to other mechanics.
    pub(crate) fn unused_in(&self, game: &Game) -> Option<String> {
        let mut used = vec![NAME, TYPE, AGAINST, COST];
        used.extend(game.declared.iter().copied().filter_map(columns::of));

        let sheet = &self.0.sheet;
        let mut unused = Vec::new();
        for (at, column) in self.0.columns.iter().enumerate() {
            let is_filled = sheet.body.iter().any(|line| line.is_filled(at));
            if is_filled && column.is_some_and(|column| !used.contains(&column)) {
                unused.push(format!("'{}'", tidy(&sheet.header.cells[at])));
            }
        }
        (!unused.is_empty()).then(|| {
            format!(
                "{}: the rules of {} have no {}, so the values there are not used",
                self.0.name,
                game.mechanic,
                list(&unused, "or")
            )
        })
    }
}
