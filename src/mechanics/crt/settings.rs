//! The settings of a combat results table.

use crate::mechanics::forces::{MAX_ROUNDS, MODIFIERS};
use crate::settings::{Kind, Setting, each_side};

pub const MOST_STRENGTH: i32 = 200;
/// The choice that leaves it to the table's headings.
pub const AUTO: &str = "auto";

pub const ALL: &[&Setting] = &[
    &STRENGTH[0],
    &STRENGTH[1],
    &SHIFT[0],
    &SHIFT[1],
    &MODIFIER[0],
    &MODIFIER[1],
    &MULTIPLIER[0],
    &MULTIPLIER[1],
    &FACTOR[0],
    &FACTOR[1],
    &COLUMNS,
    &TABLE,
    &DIE,
    &ROLL,
    &PAIRS,
    &LEGEND,
    &QUIT_ON,
    &MAX_ROUNDS,
];

/// Those that say what the table is, rather than who attacks on it.
pub const OF_THE_TABLE: [&Setting; 6] = [&TABLE, &COLUMNS, &DIE, &ROLL, &PAIRS, &LEGEND];

pub static STRENGTH: [Setting; 2] = [
    Setting::new(
        "attacker",
        "attacker's strength",
        Kind::Number(1, MOST_STRENGTH),
        "6",
        "The attacker's strength points",
    )
    .ordinary("2..16"),
    Setting::new(
        "defender",
        "defender's strength",
        Kind::Number(1, MOST_STRENGTH),
        "3",
        "The defender's strength points",
    )
    .ordinary("3..5"),
];
pub static SHIFT: [Setting; 2] = each_side!(
    "shift",
    "shift",
    MODIFIERS,
    "0",
    "Columns by which the roll is moved in that side's favour",
    advantage("a shift of one column"),
);
pub static MODIFIER: [Setting; 2] = each_side!(
    "modifier",
    "modifier",
    MODIFIERS,
    "0",
    "Added to that side's roll. Where there is one roll, the defender's is taken off it",
    advantage("+1 on the die"),
);
pub static MULTIPLIER: [Setting; 2] = each_side!(
    "multiplier",
    "multiplier",
    Kind::Decimal(100),
    "1",
    "Multiplies the number that picks the column, as for a defender in a town",
);
pub static FACTOR: [Setting; 2] = each_side!(
    "factor",
    "factor",
    Kind::Optional(0, 10_000),
    "none",
    "The number that picks the column, if it is not the side's strength",
);
pub static COLUMNS: Setting = Setting::new(
    "columns",
    "columns by",
    Kind::Choice(&[AUTO, "ratio", "difference", "fire", "both-fire"]),
    AUTO,
    "What picks the column: the attacker's strength over the defender's, less the defender's, by \
     itself, or each side's by itself for a roll of its own",
);
pub static TABLE: Setting = Setting::new(
    "table",
    "table",
    Kind::CombatTable,
    "classic",
    "The combat results table",
);
pub static DIE: Setting = Setting::new(
    "die",
    "rolls run",
    Kind::Choice(&[AUTO, "down", "across"]),
    AUTO,
    "Whether the rolls run down the side of the table or across its top",
);
pub static ROLL: Setting = Setting::new(
    "roll",
    "roll",
    Kind::Roll,
    "none",
    "The dice that pick the row, if the rows do not show which",
);
pub static PAIRS: Setting = Setting::new(
    "pairs",
    "pairs of losses",
    Kind::Choice(&["attacker-first", "defender-first"]),
    "attacker-first",
    "Whose loss comes first in a cell such as 2/1",
);
pub static LEGEND: Setting = Setting::new(
    "legend",
    "legend",
    Kind::Legend,
    "none",
    "What the table's codes mean",
);
pub static QUIT_ON: Setting = Setting::new(
    "quit_on",
    "quits on",
    Kind::Conditions,
    "retreat",
    "The conditions that make a side give up the ground",
);
