//! A grid's cells as rows.

use super::{Encoding, Field, Sheet};
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::mechanics::Game;
use crate::settings::Cell;
use crate::study::Answer;

pub fn setting_columns(game: &Game) -> impl Iterator<Item = String> + use<> {
    ["mechanic"]
        .into_iter()
        .chain(game.settings().map(|setting| setting.name))
        .map(str::to_owned)
}

pub fn setting_fields(game: &Game, cell: &Cell) -> Vec<Field> {
    let settings = game
        .settings()
        .map(|setting| Field::setting(cell.get(setting)));
    [Field::text(game.mechanic)]
        .into_iter()
        .chain(settings)
        .collect()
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
    pub fn new(game: &Game, measures: Option<&[usize]>, encoding: Encoding) -> Self {
        let mut columns: Vec<String> = setting_columns(game)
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
            columns.extend(
                game.measures
                    .iter()
                    .filter(|m| m.is_numeric())
                    .map(|m| format!("mean_{}", m.name)),
            );
            columns.extend(game.fight.then(|| "undecided_because".to_owned()));
        }
        Self {
            sheet: Sheet::new(encoding, columns),
            measures: measures.map(<[usize]>::to_vec),
        }
    }

    pub fn encode(&self, answer: &Answer) -> Vec<u8> {
        let (game, odds) = (answer.plan.grid.game, answer.odds());
        let mut shared = setting_fields(game, answer.cell);
        shared.extend(engine_fields(answer.tally.exact, &answer.plan.options));
        let Some(measures) = &self.measures else {
            let mut row: Vec<Field> = odds.results().flat_map(Field::interval).collect();
            row.extend(odds.means().map(Field::value));
            row.extend(
                game.fight
                    .then(|| odds.undecided_because().map_or(Field::Empty, Field::Text)),
            );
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
