//! The settings of SCRUD.

use crate::dice::MOST_DICE;
use crate::mechanics::forces::{self, BREAK_POINT, FORCE, MAX_ROUNDS, MODIFIER, REROLL};
use crate::settings::{Kind, Scope, Setting, each_side};

pub const ALL: &[&Setting] = &[
    &FORCE[0],
    &FORCE[1],
    &MODIFIER[0],
    &MODIFIER[1],
    &TIES,
    &EXTRA_DICE,
    &DEFEATS_PER_LOSS,
    &CLAMP,
    &MAX_DICE[0],
    &MAX_DICE[1],
    &REROLL[0],
    &REROLL[1],
    &CARRY_DEFEATS,
    &LOSS_ORDER,
    &BREAK_POINT,
    &ATTRITION,
    &MAX_ROUNDS,
];

pub static TIES: Setting = Setting::new(
    "ties",
    "ties",
    Kind::Choice(&["ignore", "defender", "attacker"]),
    "ignore",
    "Who wins a pair of equal dice",
);
pub static EXTRA_DICE: Setting = Setting::new(
    "extra_dice",
    "extra dice",
    Kind::Choice(&["ignore", "overlap"]),
    "ignore",
    "With overlap, each unpaired die that beats the enemy's lowest inflicts a defeat too",
)
.ours();
pub static DEFEATS_PER_LOSS: Setting = Setting::new(
    "defeats_per_loss",
    "defeats per loss",
    Kind::Number(0, 200),
    "3",
    "Defeats that eliminate a unit; 1 is the small action, and 0 (never) needs attrition",
)
.reading();
pub static CLAMP: Setting = Setting::new(
    "clamp",
    "clamp",
    Kind::YesNo,
    "true",
    "Whether modified dice stay on their faces",
);
pub static MAX_DICE: [Setting; 2] = each_side!(
    "max_dice",
    "frontage",
    Kind::Limit(MOST_DICE as i32),
    "none",
    "Frontage: only this many of the side's best units roll",
);
pub static CARRY_DEFEATS: Setting = Setting::new(
    "carry_defeats",
    "carry defeats",
    Kind::YesNo,
    "true",
    "Whether defeats short of a loss count towards the next round",
)
.ours()
.only(Scope::Fight);
pub static LOSS_ORDER: Setting = Setting {
    scope: Scope::Fight,
    ..forces::LOSS_ORDER
};
pub static ATTRITION: Setting = Setting::new(
    "attrition",
    "attrition",
    Kind::YesNo,
    "false",
    "Whether a defeated unit takes -1, and is removed if already at -2",
)
.only(Scope::Fight);
