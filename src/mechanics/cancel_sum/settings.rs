//! The settings of cancel-and-sum.

use crate::dice::MOST_DICE;
use crate::mechanics::forces::{CHARGE, FORCE, MAX_ROUNDS, MODIFIER, MODIFIERS, REROLL, VOLLEY};
use crate::settings::{Kind, Scope, Setting, each_side};

pub const MOST_GRIT: i32 = 1000;

const GRITS: Kind = Kind::Number(-MOST_GRIT, MOST_GRIT);

pub const ALL: &[&Setting] = &[
    &COMBAT,
    &FORCE[0],
    &FORCE[1],
    &MODIFIER[0],
    &MODIFIER[1],
    &ARTILLERY[0],
    &ARTILLERY[1],
    &GRIT[0],
    &GRIT[1],
    &TERRAIN[0],
    &TERRAIN[1],
    &COVER,
    &SHIFT[0],
    &SHIFT[1],
    &WINNER_SHIFT,
    &CANCEL,
    &WINNER_BY,
    &TIES,
    &TABLE,
    &EFFECTS,
    &REROLL[0],
    &REROLL[1],
    &CHARGE[0],
    &CHARGE[1],
    &UNCANCELLED[0],
    &UNCANCELLED[1],
    &BONUS[0],
    &BONUS[1],
    &STRENGTH[0],
    &STRENGTH[1],
    &QUIT_ON,
    &DISORDER_DICE,
    &VOLLEY[0],
    &VOLLEY[1],
    &RESERVES[0],
    &RESERVES[1],
    &SUPPORT,
    &MAX_ROUNDS,
    &TOTAL,
    &OWN_TOTAL[0],
    &OWN_TOTAL[1],
];

pub static COMBAT: Setting = Setting::new(
    "combat",
    "combat",
    Kind::Choice(&["melee", "ranged", "bombardment"]),
    "melee",
    "Ranged fire reads the ranged column; in a bombardment nothing cancels, and the defender \
     has no dice unless given some",
);
pub static ARTILLERY: [Setting; 2] = each_side!(
    "artillery",
    "artillery",
    Kind::Number(0, MOST_DICE as i32),
    "0",
    "Supporting d6, which are never modified or cancelled",
    advantage("an artillery die"),
);
pub static GRIT: [Setting; 2] = each_side!(
    "grit",
    "Grit",
    GRITS,
    "0",
    "The side's own Grit and Gear, which is taken off the enemy's sum",
    reading(),
    advantage("a point of Grit"),
    ordinary("2..5"),
);
pub static TERRAIN: [Setting; 2] = each_side!(
    "terrain",
    "terrain",
    Kind::Terrain,
    "open",
    "The cover that the side stands in",
    reading(),
);
pub static COVER: Setting = Setting::new(
    "cover",
    "cover as",
    Kind::Choice(&["grit", "shift"]),
    "grit",
    "Whether terrain adds Grit, or moves results against that side down the table",
)
.ours()
.reading()
.acts_on(
    "defender_terrain",
    "woods,hasty-works,field-fortification,fortress",
);
pub static SHIFT: [Setting; 2] = each_side!(
    "shift",
    "shift",
    MODIFIERS,
    "0",
    "Rows up (or, negative, down) for the results that the side inflicts",
    reading(),
    advantage("a row's shift"),
);
pub static WINNER_SHIFT: Setting = Setting::new(
    "winner_shift",
    "winner's shift",
    MODIFIERS,
    "0",
    "Rows up for whoever reads the winner's column",
)
.reading();
pub static CANCEL: Setting = Setting::new(
    "cancel",
    "cancelling",
    Kind::Choice(&["one-for-one", "all-matching", "none"]),
    "one-for-one",
    "5,5,5 against 5 leaves 5,5, or nothing at all, or everything",
)
.ours();
pub static TOTAL: Setting = Setting::new(
    "total",
    "total",
    Kind::Formula,
    "none",
    "A rule of your own for what each side's dice come to, in place of cancelling and adding",
);
pub static OWN_TOTAL: [Setting; 2] = each_side!(
    "total",
    "total",
    Kind::Formula,
    "none",
    "A rule of your own for what that side's dice come to, in place of 'total'",
);
pub static WINNER_BY: Setting = Setting::new(
    "winner_by",
    "winner by",
    Kind::Choice(&["sum", "score"]),
    "sum",
    "Whether the winner is found before Grit is taken off, or after",
)
.ours()
.reading();
pub static TIES: Setting = Setting::new(
    "ties",
    "ties",
    Kind::Choice(&["both-lose", "both-win", "no-effect", "attacker", "defender"]),
    "both-lose",
    "In a drawn melee: the column that both read, or nothing, or the side that wins",
)
.ours()
.reading();
pub static TABLE: Setting = Setting::new(
    "table",
    "table",
    Kind::Table,
    "standard",
    "The results table",
)
.reading();
pub static EFFECTS: Setting = Setting::new(
    "effects",
    "effects",
    Kind::Choice(&["cumulative", "own-row"]),
    "cumulative",
    "Whether a row also inflicts every row below it, or only its own effects",
)
.reading();
pub static UNCANCELLED: [Setting; 2] = each_side!(
    "uncancelled",
    "uncancelled score",
    Kind::Optional(1, 20),
    "none",
    "Dice that score this or more, after modifiers, are never cancelled and cancel nothing",
    lower_is_better(),
    advantage("one more uncancelled face"),
);
pub static BONUS: [Setting; 2] = each_side!(
    "bonus",
    "bonus",
    GRITS,
    "0",
    "Added to the sum of a side that rolls any dice, before the winner is found",
    reading(),
    advantage("+1 on the sum"),
);
pub static STRENGTH: [Setting; 2] = each_side!(
    "strength",
    "strength",
    Kind::Number(1, 200),
    "4",
    "Strength points; a unit quits at 0",
    ours(),
    only(Scope::Fight),
    advantage("a strength point"),
);
pub static RESERVES: [Setting; 2] = each_side!(
    "reserves",
    "reserves",
    Kind::Number(0, 199),
    "0",
    "More units of the same kind, each of which takes the place of one that quits",
    only(Scope::Fight),
    advantage("a unit in reserve"),
);
pub static SUPPORT: Setting = Setting::new(
    "support", "support", Kind::YesNo, "false",
    "Whether numbers tell: with twice the enemy's units a side adds an artillery die, with three times two, and with four times three",
).only(Scope::Fight).advantage("support from numbers");
pub static QUIT_ON: Setting = Setting::new(
    "quit_on",
    "quits on",
    Kind::Conditions,
    "retire+retreat+surrender",
    "The conditions that make a side quit",
)
.ours()
.only(Scope::Fight);
pub static DISORDER_DICE: Setting = Setting::new(
    "disorder_dice",
    "dice lost to disorder",
    Kind::Number(0, MOST_DICE as i32),
    "0",
    "Dice (the worst; never artillery) that a side stops rolling once it is Disordered",
)
.only(Scope::Fight);
