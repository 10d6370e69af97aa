//! The settings of buckets of dice. No one game's rules are meant, so every default is ours.

use crate::dice::MOST_DICE;
use crate::mechanics::forces::{
    BREAK_POINT, CHARGE, FORCE, MAX_ROUNDS, MODIFIER, MODIFIERS, REROLL, VOLLEY,
};
use crate::settings::{Kind, Scope, Setting, each_side};

/// The best that a d20 can do with a modifier.
const TARGET: Kind = Kind::Number(1, 40);
/// No d6 reaches 7, but a designer may well write it.
const TARGET_OR_NONE: Kind = Kind::Optional(1, 7);

pub const ALL: &[&Setting] = &[
    &FORCE[0],
    &FORCE[1],
    &MODIFIER[0],
    &MODIFIER[1],
    &ATTACKS[0],
    &ATTACKS[1],
    &HIT_ON[0],
    &HIT_ON[1],
    &WOUND_ON[0],
    &WOUND_ON[1],
    &SAVE_ON[0],
    &SAVE_ON[1],
    &PIERCE[0],
    &PIERCE[1],
    &BLOCKS[0],
    &BLOCKS[1],
    &BLOCK_ON[0],
    &BLOCK_ON[1],
    &DAMAGE[0],
    &DAMAGE[1],
    &TOUGHNESS[0],
    &TOUGHNESS[1],
    &SOAK[0],
    &SOAK[1],
    &CRITICAL[0],
    &CRITICAL[1],
    &REROLL[0],
    &REROLL[1],
    &CHARGE[0],
    &CHARGE[1],
    &VOLLEY[0],
    &VOLLEY[1],
    &STRIKES,
    &LOSS_ORDER,
    &CARRY_DAMAGE,
    &BREAK_POINT,
    &MAX_ROUNDS,
];

pub static ATTACKS: [Setting; 2] = each_side!(
    "attacks",
    "attacks",
    Kind::Number(0, MOST_DICE as i32),
    "1",
    "The dice that each unit rolls to hit",
    advantage("another attack for each unit"),
);
pub static HIT_ON: [Setting; 2] = each_side!(
    "hit_on",
    "score to hit",
    TARGET,
    "4",
    "A die hits if its face and its modifiers reach this",
    lower_is_better(),
    advantage("a score to hit that is one better"),
);
pub static WOUND_ON: [Setting; 2] = each_side!(
    "wound_on",
    "score to wound",
    TARGET_OR_NONE,
    "none",
    "Each hit wounds if a d6 reaches this; with none, every hit wounds",
    lower_is_better(),
);
pub static SAVE_ON: [Setting; 2] = each_side!(
    "save_on",
    "save",
    TARGET_OR_NONE,
    "none",
    "The side stops a wound if a d6 reaches this, plus its enemy's pierce",
    lower_is_better(),
    advantage("a save that is one better"),
);
pub static PIERCE: [Setting; 2] = each_side!(
    "pierce",
    "pierce",
    MODIFIERS,
    "0",
    "Added to the score that the enemy needs to save",
    advantage("a point of pierce"),
);
pub static BLOCKS: [Setting; 2] = each_side!(
    "blocks",
    "blocks",
    Kind::Dice,
    "0",
    "Defence dice, rolled afresh whenever the side is struck",
    advantage("a block die"),
);
pub static BLOCK_ON: [Setting; 2] = each_side!(
    "block_on",
    "score to block",
    TARGET,
    "5",
    "Each defence die that reaches this stops a wound",
    lower_is_better(),
);
pub static DAMAGE: [Setting; 2] = each_side!(
    "damage",
    "damage",
    Kind::Number(1, 20),
    "1",
    "The damage of each wound that the side inflicts",
    advantage("a point of damage"),
);
pub static TOUGHNESS: [Setting; 2] = each_side!(
    "toughness",
    "toughness",
    Kind::Number(1, 200),
    "1",
    "The damage that removes one of the side's units",
    advantage("a point of toughness"),
);
pub static SOAK: [Setting; 2] = each_side!(
    "soak",
    "soak",
    Kind::Number(0, 20),
    "0",
    "This much damage for each starting unit is absorbed, once a fight, before any unit is hurt",
    advantage("a point of soak"),
);
pub static CRITICAL: [Setting; 2] = each_side!(
    "critical",
    "critical",
    Kind::Choice(&["none", "extra-hit", "unstoppable"]),
    "none",
    "A die that hits with its highest face scores two hits, or wounds with no wound roll, save or block",
);
pub static STRIKES: Setting = Setting::new(
    "strikes",
    "order of striking",
    Kind::Choice(&[
        "together",
        "attacker-first",
        "defender-first",
        "attacker-only",
    ]),
    "together",
    "A side that strikes second does so with its survivors",
)
.ours();
pub static LOSS_ORDER: Setting = Setting::new(
    "loss_order",
    "loss order",
    Kind::Choice(&["worst", "best", "listed"]),
    "worst",
    "Which unit is eliminated: the worst, the best or the first written. Among kinds that differ \
     in more than their dice, the worst is the cheapest",
);
pub static CARRY_DAMAGE: Setting = Setting::new(
    "carry_damage",
    "carry damage",
    Kind::YesNo,
    "true",
    "Whether damage short of a unit is kept at the end of a round",
)
.ours()
.only(Scope::Fight);
