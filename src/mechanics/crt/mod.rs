//! Combat results tables: strengths pick a column, a die picks a row, and the cell says what happens.

mod attack;
mod codes;
mod dates;
mod fight;
mod headings;
mod legend;
mod printed;
mod read;
mod roll;
mod round;
pub mod settings;
mod table;
mod tell;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use attack::{Attack, Strengths};
pub use legend::{Legend, Loss};
pub use printed::{CLASSIC, KeyEntry, Printed};
pub use round::{CODE, COLUMN, ELIMINATED, QUITS, Way};
pub use table::{Columns, Crt};

use self::fight::Fight;
use self::settings::{FACTOR, MULTIPLIER, PAIRS, QUIT_ON};
use super::fight_measures::{FIGHT_RESULTS, ROUND_RESULTS, TO_THE_FINISH, WITH_ENDINGS};
use super::forces::MAX_ROUNDS;
use super::{AnyMechanic, Formation, Game, Idle, Mechanic};

const ROUND: Game = Game {
    mechanic: AnyMechanic::BuiltIn(Mechanic::Crt),
    fight: false,
    name: "Combat results table",
    explained: "On a combat results table, the two sides' strengths pick a column and a die picks a row. A side quits if it is eliminated or gives up the ground, and wins if only its enemy quits, or else if it loses less.",
    assumes: None,
    counted_in: "strength point",
    formation: Formation::Strength,
    table: None,
    span: "one round",
    declared: settings::ALL,
    measures: round::MEASURES,
    results: ROUND_RESULTS,
    by: "result=attacker",
    adjust: |_| (),
    surprise: |_| None,
    split: |_, cell, rulebook| Ok(Arc::new(Attack::new(cell, rulebook)?)),
    idle: &[
        Idle {
            settings: &[&FACTOR[1], &MULTIPLIER[1]],
            when: |cell, rulebook| {
                Crt::of(cell, rulebook).is_ok_and(|table| table.picked_by == Columns::Fire)
            },
            because: "only the attacker's strength picks the column",
        },
        Idle {
            settings: &[&PAIRS],
            when: |cell, rulebook| {
                Crt::of(cell, rulebook).is_ok_and(|table| !table.codes.has_pairs)
            },
            because: "no cell is a pair of unequal losses",
        },
        Idle {
            settings: &[&QUIT_ON],
            when: |cell, rulebook| {
                let is_chosen = cell.is_given(&QUIT_ON) && cell.word(&QUIT_ON) != "none";
                is_chosen
                    && Attack::new(cell, rulebook)
                        .is_ok_and(|attack| !attack.has_a_condition_to_quit_on())
            },
            because: "no code inflicts such a condition, so a side quits only when it has no strength left",
        },
    ],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        span: TO_THE_FINISH,
        measures: WITH_ENDINGS,
        results: FIGHT_RESULTS,
        split: |_, cell, rulebook| {
            let attack = Attack::new(cell, rulebook)?;
            attack.table.codes.check_all_known(&attack.table.printed)?;
            let max_rounds = cell.count(&MAX_ROUNDS);
            Ok(Arc::new(Fight { attack, max_rounds }))
        },
        ..ROUND
    },
];
