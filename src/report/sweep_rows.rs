//! A grid's cells as rows.

use super::{Encoding, Field, Sheet};
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::mechanics::Game;
use crate::mechanics::forces::FORCE;
use crate::settings::Cell;
use crate::study::{Answer, Grid};

pub fn setting_columns(game: &Game) -> impl Iterator<Item = String> + use<> {
    ["mechanic"]
        .into_iter()
        .chain(game.settings().map(|setting| setting.name))
        .map(str::to_owned)
}

/// The sides that have a column for their dice: both, if either names units.
fn named_sides(grid: &Grid) -> impl Iterator<Item = Side> + use<> {
    let is_named = Side::BOTH.into_iter().any(|side| grid.names_units(side));
    // Units that pair off roll no dice together.
    let is_named = is_named && !grid.game.pairs_off();
    Side::BOTH.into_iter().filter(move |_| is_named)
}

pub fn cell_columns(grid: &Grid) -> impl Iterator<Item = String> + use<> {
    setting_columns(grid.game).chain(named_sides(grid).map(|side| format!("{side}_dice")))
}

pub fn cell_fields(grid: &Grid, cell: &Cell) -> Vec<Field> {
    // With room for the engine's fields, which follow.
    let mut fields = Vec::with_capacity(grid.game.declared.len() + 6);
    fields.push(Field::text(grid.game.mechanic));
    for setting in grid.game.settings() {
        let army = setting
            .side()
            .and_then(|side| cell.get(grid.game.force(side)?).army());
        fields.push(
            match army.is_some_and(|army| army.varies_in(setting.stat_name())) {
                true => Field::Empty,
                false => Field::setting(cell.get(setting)),
            },
        );
    }
    let dice = |side: Side| Field::setting(&cell.force(&FORCE[side]).clone().into());
    fields.extend(named_sides(grid).map(dice));
    fields
}

const OUTCOME_COLUMNS: &str = "measure outcome probability low high at_least";
pub const ENGINE_COLUMNS: [&str; 3] = ["engine", "trials", "seed"];

/// Exact odds have no trials and no seed.
pub fn engine_fields(exact: bool, options: &Options) -> [Field; 3] {
    match exact {
        true => [Field::text(Engine::Exact), Field::Empty, Field::Empty],
        false => [
            Field::text(Engine::Simulate),
            Field::bare(options.trials),
            Field::bare(options.seed),
        ],
    }
}

/// A row for each cell, or for each outcome of some measures.
pub struct Rows {
    pub sheet: Sheet,
    measures: Option<Vec<usize>>,
}

impl Rows {
    pub fn new(grid: &Grid, measures: Option<&[usize]>, encoding: Encoding) -> Self {
        let game = grid.game;
        let mut columns: Vec<String> = cell_columns(grid)
            .chain(ENGINE_COLUMNS.map(str::to_owned))
            .collect();
        if measures.is_some() {
            columns.extend(OUTCOME_COLUMNS.split(' ').map(str::to_owned));
        } else {
            for result in game.results {
                let wins = if Side::named(result).is_some() {
                    "_wins"
                } else {
                    ""
                };
                columns.extend(["", "_low", "_high"].map(|end| format!("{result}{wins}{end}")));
            }
            let numeric = game.measures.iter().filter(|own| own.is_numeric());
            columns.extend(numeric.map(|measure| format!("mean_{}", measure.name)));
            columns.extend(game.fight.then(|| "undecided_because".to_owned()));
        }
        Self {
            sheet: Sheet::new(encoding, columns),
            measures: measures.map(<[usize]>::to_vec),
        }
    }

    pub fn encode(&self, answer: &Answer) -> Vec<u8> {
        let (game, odds) = (answer.plan.grid.game, answer.odds());
        let mut shared = cell_fields(&answer.plan.grid, answer.cell);
        shared.extend(engine_fields(answer.tally.exact, &answer.plan.options));
        let Some(measures) = &self.measures else {
            let mut row = Vec::with_capacity(3 * game.results.len() + game.measures.len());
            row.extend(odds.results().flat_map(Field::interval));
            row.extend(odds.means().map(Field::value));
            if game.fight {
                row.push(odds.undecided_because().map_or(Field::Empty, Field::Text));
            }
            return self.sheet.encode(&shared, [row]);
        };
        let mut rows = Vec::new();
        for &place in measures {
            let odds = &odds.distributions[place];
            for ((outcome, chance), at_least) in odds.outcomes().zip(odds.tails()) {
                let mut row = vec![
                    Field::text(game.measures[place].name),
                    Field::outcome(outcome),
                ];
                row.extend(Field::interval(chance));
                row.push(Field::number(at_least));
                rows.push(row);
            }
        }
        self.sheet.encode(&shared, rows)
    }
}
