//! Buckets of dice between forces whose kinds differ in more than their dice, or are lost in the
//! order written. Wounds then land one at a time.

mod exact;
mod melee;
mod plain;
mod rules;

use self::melee::{Kind, Melee, Ranks};
use super::settings::*;
use super::strike::{Critical, Strike};
use crate::dice::{Die, Force, Pool, Side};
use crate::error::Result;
use crate::mechanics::forces::{self, CHARGE, FORCE, MODIFIER, REROLL, VOLLEY};
use crate::settings::{Apart, Cell, Value};

fn mix(cell: &Cell, side: Side) -> &[Apart] {
    cell.get(&FORCE[side]).army().map_or(&[], |army| &army.mix)
}

pub fn is_mixed(cell: &Cell) -> bool {
    let has_kinds = |pool: &Pool| pool.groups().len() > 1;
    Side::BOTH.iter().any(|&side| !mix(cell, side).is_empty())
        || cell.word(&LOSS_ORDER) == "listed" && forces::pools(cell).iter().any(has_kinds)
}

pub fn lacks_costs(cell: &Cell) -> Option<String> {
    let lacks = |&side: &Side| mix(cell, side).iter().any(|kind| kind.cheaper.is_none());
    let side = Side::BOTH.into_iter().find(lacks)?;
    (cell.word(&LOSS_ORDER) != "listed").then(|| {
        format!(
            "not all of the {side}'s units have a cost, so they are lost in the order written: give \
             each a cost to lose the cheapest first"
        )
    })
}

pub fn melee(cell: &Cell, max_rounds: Option<usize>) -> Result<Melee> {
    let breaks_at = forces::breaks_at(cell, &forces::armies(cell)?);
    let strikes = cell.word(&STRIKES);
    let mut sides = Side::both(|side| ranks(cell, side, breaks_at[side]));
    if strikes == "attacker-only" {
        let defender = &mut sides[Side::Defender];
        defender.charge = 0;
        for kind in &mut defender.kinds {
            (kind.attacks, kind.charge, kind.volley) = (0, 0, Pool::default());
        }
    }
    for side in Side::BOTH {
        let fix = "use fewer units, attacks or charge";
        forces::check_dice(side, sides[side].most_dice(), "attacks and charge", fix)?;
        let volley = sides[side].kinds.iter().map(|kind| kind.volley.len()).sum();
        forces::check_dice(side, volley, "every unit's volley", "use fewer units")?;
    }
    Ok(Melee {
        sides,
        first: strikes.strip_suffix("-first").and_then(Side::named),
        carry: cell.yes(&CARRY_DAMAGE),
        max_rounds,
    })
}

fn ranks(cell: &Cell, side: Side, breaks_at: usize) -> Ranks {
    let dice = cell.force(&FORCE[side]).dice(cell.number(&MODIFIER[side]));
    let dice = Vec::from_iter(dice);
    let written: Vec<(String, usize)> = match cell.get(&FORCE[side]).army() {
        Some(army) => (army.kinds.iter())
            .map(|kind| (kind.unit.name.clone(), kind.count))
            .collect(),
        None => (dice.chunk_by(|a, b| a == b))
            .map(|run| (run[0].to_string(), run.len()))
            .collect(),
    };
    let (mut kinds, mut first, mut soak) = (Vec::new(), 0, 0);
    for (place, (name, count)) in written.into_iter().enumerate() {
        let own = own_settings(cell, side, mix(cell, side).get(place));
        let die = dice.get(first).copied().unwrap_or(Die::D6);
        let volley = own.force(&VOLLEY[side]).dice(0).map(|die| (die, count));
        kinds.push(Kind {
            name,
            place,
            count,
            die: die.rerolling(own.optional(&REROLL[side])),
            attacks: own.count(&ATTACKS[side]),
            charge: own.count(&CHARGE[side]) * count,
            volley: Pool::new(volley),
            strike: strike(&own, side),
            pierce: own.number(&PIERCE[side]) as i8,
            save_on: own.optional(&SAVE_ON[side]).map(|least| least as i8),
            toughness: own.count(&TOUGHNESS[side]) as u16,
        });
        first += count;
        soak += own.count(&SOAK[side]) * count;
    }
    kinds.retain(|kind| kind.count > 0);

    // The sort is stable, so kinds that tie stay in the order written.
    let order = cell.word(&LOSS_ORDER);
    let worse_first = |a: &Kind, b: &Kind| match mix(cell, side) {
        [] => a.die.cmp(&b.die),
        mix => mix[a.place].cheaper.cmp(&mix[b.place].cheaper),
    };
    match order {
        "worst" => kinds.sort_by(worse_first),
        "best" => kinds.sort_by(|a, b| worse_first(b, a)),
        _ => {}
    }
    // A volley that is given for the whole side is fired by its best kind.
    if let Some(best) = kinds.iter_mut().max_by_key(|kind| kind.die) {
        let all = best.volley.dice().chain(cell.force(&VOLLEY[side]).dice(0));
        best.volley = Pool::new(all.map(|die| (die, 1)));
    }
    Ranks {
        kinds,
        charge: cell.count(&CHARGE[side]),
        soak: soak as u16,
        blocks: cell.force(&BLOCKS[side]).pool(0),
        block_on: cell.number(&BLOCK_ON[side]) as i8,
        breaks_at,
    }
}

/// The settings of one unit of a kind. The side's own charge and volley are not the unit's.
fn own_settings(cell: &Cell, side: Side, apart: Option<&Apart>) -> Cell {
    let mut own = cell.clone();
    own.set(&CHARGE[side], Value::Number(0));
    own.set(&VOLLEY[side], Force::new().into());
    for setting in ALL.iter().filter(|setting| setting.side() == Some(side)) {
        if let Some(value) = apart.and_then(|apart| apart.stats.get(setting.stat_name())) {
            own.set(setting, value.clone());
        }
    }
    own
}

/// As far as the wound roll. Saves and blocks depend on whom each wound finds.
fn strike(own: &Cell, side: Side) -> Strike {
    Strike {
        hit_on: own.number(&HIT_ON[side]) as i8,
        critical: Critical::named(own.word(&CRITICAL[side])),
        wound_on: own.optional(&WOUND_ON[side]).map(|least| least as i8),
        save_on: None,
        blocks: Pool::default(),
        block_on: 0,
        damage: own.count(&DAMAGE[side]) as u16,
    }
}
