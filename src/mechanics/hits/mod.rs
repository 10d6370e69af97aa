//! Buckets of dice: roll to hit, to wound and to save.

mod chain;
mod clash;
mod kernel;
mod measures;
mod mixed;
mod settings;
mod strike;
mod tell;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::clash::{Clash, Troops};
use self::settings::*;
use self::strike::{Critical, Strike};
use super::fight_measures::{FIGHT_MEASURES, FIGHT_RESULTS, ROUND_RESULTS, TO_THE_FINISH};
use super::forces::{self, CHARGE, MAX_ROUNDS, MODIFIER, REROLL, VOLLEY};
use super::{AnyMechanic, Formation, Game, Idle, Mechanic, Reading};
use crate::dice::{Pool, Side};
use crate::error::Result;
use crate::settings::Cell;

const ROUND: Game = Game {
    mechanic: AnyMechanic::BuiltIn(Mechanic::Hits),
    fight: false,
    name: "Buckets of dice",
    explained: "In buckets of dice each unit rolls to hit and to wound, and its target rolls to save.",
    assumes: None,
    counted_in: "unit",
    formation: Formation::Together,
    table: None,
    span: "one round",
    declared: ALL,
    measures: measures::MEASURES,
    results: ROUND_RESULTS,
    by: "result=attacker",
    adjust: |_| (),
    surprise: |cell| negative_pierce(cell).or_else(|| mixed::lacks_costs(cell)),
    split: |_, cell, _| clash(cell, None),
    idle: &[
        forces::IDLE_ATTACKER_REROLL,
        forces::IDLE_DEFENDER_REROLL,
        Idle {
            settings: &[&LOSS_ORDER],
            when: |cell, book| !mixed::is_mixed(cell) && (forces::IDLE_LOSS_ORDER.when)(cell, book),
            ..forces::IDLE_LOSS_ORDER
        },
        Idle {
            settings: &[&PIERCE[0]],
            when: |cell, _| cell.optional(&SAVE_ON[1]).is_none() && !mixed::is_mixed(cell),
            because: "the defender has no save",
        },
        Idle {
            settings: &[&PIERCE[1]],
            when: |cell, _| cell.optional(&SAVE_ON[0]).is_none() && !mixed::is_mixed(cell),
            because: "the attacker has no save",
        },
        Idle {
            settings: &[&BLOCK_ON[0]],
            when: |cell, _| cell.force(&BLOCKS[0]).units() == 0,
            because: "the attacker has no blocks",
        },
        Idle {
            settings: &[&BLOCK_ON[1]],
            when: |cell, _| cell.force(&BLOCKS[1]).units() == 0,
            because: "the defender has no blocks",
        },
        Idle {
            settings: &[
                &ATTACKS[1],
                &MODIFIER[1],
                &REROLL[1],
                &HIT_ON[1],
                &WOUND_ON[1],
                &PIERCE[1],
                &DAMAGE[1],
                &CRITICAL[1],
                &CHARGE[1],
                &VOLLEY[1],
                &SAVE_ON[0],
                &BLOCKS[0],
                &TOUGHNESS[0],
                &SOAK[0],
            ],
            when: |cell, _| cell.word(&STRIKES) == "attacker-only",
            because: "only the attacker strikes",
        },
        Idle {
            settings: &[&CARRY_DAMAGE],
            when: |cell, _| {
                TOUGHNESS.iter().all(|toughness| cell.count(toughness) == 1)
                    && !mixed::is_mixed(cell)
            },
            because: "no damage is ever left over",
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
        split: |_, cell, _| clash(cell, Some(cell.count(&MAX_ROUNDS))),
        ..ROUND
    },
];

fn negative_pierce(cell: &Cell) -> Option<String> {
    let mut pierces = PIERCE.iter().map(|own| cell.number(own));
    let pierce = pierces.find(|&own| own < 0)?;
    Some(format!(
        "a pierce of {pierce} makes the enemy's save easier: for AP {pierce}, write {}",
        -pierce
    ))
}

fn clash(cell: &Cell, max_rounds: Option<usize>) -> Result<Reading> {
    if mixed::is_mixed(cell) {
        return Ok(Arc::new(mixed::melee(cell, max_rounds)?));
    }
    let units = forces::armies(cell)?;
    let breaks_at = forces::breaks_at(cell, &units);
    let mut sides = Side::both(|side| Troops {
        units: units[side].clone(),
        attacks: cell.count(&ATTACKS[side]),
        charge: cell.count(&CHARGE[side]),
        volley: cell.force(&VOLLEY[side]).pool(0),
        strike: strike(cell, side),
        toughness: cell.count(&TOUGHNESS[side]) as u16,
        soak: (cell.count(&SOAK[side]) * units[side].len()) as u16,
        breaks_at: breaks_at[side],
    });
    let strikes = cell.word(&STRIKES);
    if strikes == "attacker-only" {
        let defender = &mut sides[Side::Defender];
        (defender.attacks, defender.charge, defender.volley) = (0, 0, Pool::default());
    }
    for side in Side::BOTH {
        let dice = sides[side].units.len() * sides[side].attacks + sides[side].charge;
        let fix = "use fewer units, attacks or charge";
        forces::check_dice(side, dice, "attacks and charge", fix)?;
    }
    Ok(Arc::new(Clash {
        sides,
        first: strikes.strip_suffix("-first").and_then(Side::named),
        best_first: cell.word(&LOSS_ORDER) == "best",
        carry: cell.yes(&CARRY_DAMAGE),
        max_rounds,
    }))
}

fn strike(cell: &Cell, side: Side) -> Strike {
    let target = side.enemy();
    let save_on = cell.optional(&SAVE_ON[target]);
    Strike {
        hit_on: cell.number(&HIT_ON[side]) as i8,
        critical: Critical::named(cell.word(&CRITICAL[side])),
        wound_on: cell.optional(&WOUND_ON[side]).map(|least| least as i8),
        save_on: save_on.map(|least| least as i8 + cell.number(&PIERCE[side]) as i8),
        blocks: cell.force(&BLOCKS[target]).pool(0),
        block_on: cell.number(&BLOCK_ON[target]) as i8,
        damage: cell.count(&DAMAGE[side]) as u16,
    }
}
