//! The settings that say who is fighting, and for how long.

use super::{Idle, Measure, Shape};
use crate::dice::{MOST_DICE, MOST_MODIFIER, Pool, Side};
use crate::error::{Error, Result};
use crate::settings::{Cell, Kind, Scope, Setting, each_side};

pub const MODIFIERS: Kind = Kind::Number(-MOST_MODIFIER, MOST_MODIFIER);

pub static FORCE: [Setting; 2] = [
    force(
        "attacker",
        "attacker's dice",
        "The attacker's units, one die each",
    ),
    force(
        "defender",
        "defender's dice",
        "The defender's units, one die each",
    ),
];

pub static MODIFIER: [Setting; 2] = [
    modifier(
        "attacker_modifier",
        "attacker's modifier",
        "Added to each of the attacker's dice",
    ),
    modifier(
        "defender_modifier",
        "defender's modifier",
        "Added to each of the defender's dice",
    ),
];

pub static REROLL: [Setting; 2] = each_side!(
    "reroll",
    "reroll",
    Kind::Optional(0, 20),
    "none",
    "A unit's die that shows this or less, before modifiers, is rolled again, once",
    advantage("a reroll of the next lowest face"),
);
pub static CHARGE: [Setting; 2] = each_side!(
    "charge",
    "charge",
    Kind::Number(0, MOST_DICE as i32),
    "0",
    "Extra dice, each like the side's best, in a unit's first round",
    advantage("a charge die"),
);
pub static VOLLEY: [Setting; 2] = each_side!(
    "volley",
    "volley",
    Kind::Dice,
    "0",
    "Dice that a unit fires at the start of its first round",
    only(Scope::Fight),
    advantage("a volley die"),
);
pub static BREAK_POINT: Setting = Setting::new(
    "break_point",
    "break point (%)",
    Kind::Number(1, 100),
    "100",
    "A side quits once it has lost this percentage of its starting units",
)
.only(Scope::Fight);
pub static LOSS_ORDER: Setting = Setting::new(
    "loss_order",
    "loss order",
    Kind::Choice(&["worst", "best"]),
    "worst",
    "Which unit is eliminated",
);
pub static MAX_ROUNDS: Setting = Setting::new(
    "max_rounds",
    "most rounds",
    Kind::Number(1, 10_000),
    "1000",
    "A fight still going after this many rounds is undecided",
)
.only(Scope::Fight);

pub static LOSSES: [Measure; 2] = [
    Measure::new("attacker_losses", "attacker's losses", Shape::Count)
        .counting("loss", "losses")
        .favours(Side::Defender),
    Measure::new("defender_losses", "defender's losses", Shape::Count)
        .counting("loss", "losses")
        .favours(Side::Attacker),
];

const fn force(name: &'static str, label: &'static str, help: &'static str) -> Setting {
    Setting::new(name, label, Kind::Force, "6", help)
        .ours()
        .ordinary("4..8")
}

const fn modifier(name: &'static str, label: &'static str, help: &'static str) -> Setting {
    Setting::new(name, label, MODIFIERS, "0", help).advantage("+1 on every die")
}

/// Each side's dice, with its modifier and its rerolls.
pub fn pools(cell: &Cell) -> [Pool; 2] {
    Side::both(|side| {
        let pool = cell.force(&FORCE[side]).pool(cell.number(&MODIFIER[side]));
        pool.rerolling(cell.optional(&REROLL[side]))
    })
}

pub const IDLE_ATTACKER_REROLL: Idle = Idle {
    settings: &[&REROLL[0]],
    when: |cell, _| rerolls_in_vain(cell, Side::Attacker),
    because: "it takes in none of the dice's faces, or all of them",
};

pub const IDLE_DEFENDER_REROLL: Idle = Idle {
    settings: &[&REROLL[1]],
    when: |cell, _| rerolls_in_vain(cell, Side::Defender),
    ..IDLE_ATTACKER_REROLL
};

fn rerolls_in_vain(cell: &Cell, side: Side) -> bool {
    let rerolls = |pool: &Pool| pool.groups().iter().any(|group| group.die.rerolled > 0);
    cell.optional(&REROLL[side]).is_some() && !rerolls(&pools(cell)[side])
}

pub const IDLE_LOSS_ORDER: Idle = Idle {
    settings: &[&LOSS_ORDER],
    when: |cell, _| pools(cell).iter().all(|pool| pool.groups().len() == 1),
    because: "each side's units are all alike",
};

/// Each side's units, where a side cannot do without.
pub fn armies(cell: &Cell) -> Result<[Pool; 2]> {
    let pools = pools(cell);
    if let Some(side) = Side::BOTH.into_iter().find(|&side| pools[side].is_empty()) {
        let problem = format!("a side needs at least one unit: use 1 to {MOST_DICE}");
        return Err(Error::setting(side.name(), problem));
    }
    Ok(pools)
}

/// The losses at which each side quits.
pub fn breaks_at(cell: &Cell, pools: &[Pool; 2]) -> [usize; 2] {
    Side::both(|side| (pools[side].len() * cell.count(&BREAK_POINT)).div_ceil(100))
}

/// Refuses a side with more dice, of the kinds `counted`, than the limit.
pub fn check_dice(side: Side, dice: usize, counted: &str, fix: &'static str) -> Result<()> {
    if dice <= MOST_DICE {
        return Ok(());
    }
    let what = format!("the {side}'s {dice} dice, {counted} included,");
    Err(Error::Limit {
        what,
        limit: format!("{MOST_DICE} a side"),
        fix,
    })
}
