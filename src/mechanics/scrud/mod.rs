//! SCRUD: what a cell of its settings comes to.

mod attrition;
mod chain;
mod fight;
mod fight_kernel;
mod kernel;
mod measures;
mod round;
mod settings;
mod tell;
#[cfg(test)]
mod tests;
mod walk;

use std::sync::Arc;

use self::fight::Fight;
use self::round::{Clash, Round};
use self::settings::*;
use super::fight_measures::{FIGHT_MEASURES, FIGHT_RESULTS, ROUND_RESULTS, TO_THE_FINISH};
use super::forces::{self, IDLE_LOSS_ORDER, MAX_ROUNDS};
use super::{AnyMechanic, Formation, Game, Idle, Mechanic};
use crate::dice::{MOST_DICE, Side};
use crate::error::{Error, Result};
use crate::settings::Cell;

const ROUND: Game = Game {
    mechanic: AnyMechanic::BuiltIn(Mechanic::Scrud),
    fight: false,
    name: "SCRUD",
    explained: "In SCRUD each side rolls a die for each unit and lines them up, highest first; the lower die of each pair suffers a defeat.",
    assumes: Some("In SCRUD we also take the side that suffered fewer defeats to win a round."),
    counted_in: "die",
    formation: Formation::Together,
    table: None,
    span: "one round",
    declared: ALL,
    measures: measures::MEASURES,
    results: ROUND_RESULTS,
    by: "result=attacker",
    adjust: |_| (),
    surprise: |_| None,
    split: |_, cell, _| {
        let fight = fight(cell)?;
        Ok(Arc::new(Clash {
            round: fight.round_after([0; 2]),
            units: fight.units(),
            defeats_per_loss: fight.defeats_per_loss,
        }))
    },
    idle: &[
        forces::IDLE_ATTACKER_REROLL,
        forces::IDLE_DEFENDER_REROLL,
        Idle {
            settings: &[&CLAMP],
            when: |cell, _| {
                let pools = forces::pools(cell);
                let mut groups = pools.iter().flat_map(|pool| pool.groups());
                !cell.yes(&ATTRITION) && groups.all(|group| group.die.modifier == 0)
            },
            because: "no die is modified",
        },
        Idle {
            settings: &[&CARRY_DEFEATS],
            when: |cell, _| cell.number(&DEFEATS_PER_LOSS) <= 1,
            because: "no defeat is ever left over",
        },
        // Attrition makes like units differ.
        Idle {
            settings: &[&LOSS_ORDER],
            when: |cell, book| !cell.yes(&ATTRITION) && (IDLE_LOSS_ORDER.when)(cell, book),
            ..IDLE_LOSS_ORDER
        },
    ],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        span: TO_THE_FINISH,
        measures: FIGHT_MEASURES,
        results: FIGHT_RESULTS,
        split: |_, cell, _| Ok(Arc::new(fight(cell)?)),
        ..ROUND
    },
];

/// One round is the first round of a fight whose own settings are left alone.
fn fight(cell: &Cell) -> Result<Fight> {
    Side::BOTH
        .into_iter()
        .try_for_each(|side| check_kinds(cell, side))?;
    let pools = forces::armies(cell)?;
    let defeats_per_loss = cell.count(&DEFEATS_PER_LOSS);
    if defeats_per_loss == 0 && !cell.yes(&ATTRITION) {
        let problem = "0 is allowed only in a fight with attrition: use 1 to 200";
        return Err(Error::setting(DEFEATS_PER_LOSS.name, problem));
    }
    Ok(Fight {
        frontage: Side::both(|side| {
            let most = cell.optional(&MAX_DICE[side]);
            most.map_or(MOST_DICE, usize::from).min(pools[side].len())
        }),
        breaks_at: forces::breaks_at(cell, &pools),
        all: Round {
            pools,
            ties: Side::named(cell.word(&TIES)),
            overlap: cell.word(&EXTRA_DICE) == "overlap",
            clamp: cell.yes(&CLAMP),
        },
        defeats_per_loss,
        carry: cell.yes(&CARRY_DEFEATS),
        best_first: cell.word(&LOSS_ORDER) == "best",
        attrition: cell.yes(&ATTRITION),
        max_rounds: cell.count(&MAX_ROUNDS),
    })
}

/// A side has one reroll and one frontage, so its kinds may differ only in their dice.
fn check_kinds(cell: &Cell, side: Side) -> Result<()> {
    let Some(army) = cell.get(&forces::FORCE[side]).army() else {
        return Ok(());
    };
    let Some(column) = army.mix.iter().flat_map(|kind| kind.stats.keys()).next() else {
        return Ok(());
    };
    let problem = format!(
        "'{army}': these units differ in '{column}', and in SCRUD those that stand together may \
         differ only in dice, modifier, cost and type: give them the same, or field them apart"
    );
    Err(Error::setting(side.name(), problem))
}
