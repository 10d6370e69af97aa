//! The settings of cancel-and-sum.

use crate::dice::MOST_DICE;
use crate::mechanics::forces::{FORCE, MAX_ROUNDS, MODIFIER, MODIFIERS};
use crate::settings::{Kind, Scope, Setting};

pub const MOST_GRIT: i32 = 1000;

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
    &STRENGTH[0],
    &STRENGTH[1],
    &QUIT_ON,
    &DISORDER_DICE,
    &MAX_ROUNDS,
];

pub static COMBAT: Setting = Setting::new(
    "combat",
    "combat",
    Kind::Choice(&["melee", "ranged", "bombardment"]),
    "melee",
    "Ranged fire reads the ranged column; in a bombardment nothing cancels, and the defender \
     has no dice unless given some",
);
pub static ARTILLERY: [Setting; 2] = [
    artillery("attacker_artillery", "attacker's artillery"),
    artillery("defender_artillery", "defender's artillery"),
];
pub static GRIT: [Setting; 2] = [
    grit("attacker_grit", "attacker's Grit"),
    grit("defender_grit", "defender's Grit"),
];
pub static TERRAIN: [Setting; 2] = [
    terrain("attacker_terrain", "attacker's terrain"),
    terrain("defender_terrain", "defender's terrain"),
];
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
pub static SHIFT: [Setting; 2] = [
    shift("attacker_shift", "attacker's shift"),
    shift("defender_shift", "defender's shift"),
];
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
pub static STRENGTH: [Setting; 2] = [
    strength("attacker_strength", "attacker's strength"),
    strength("defender_strength", "defender's strength"),
];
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

const fn artillery(name: &'static str, label: &'static str) -> Setting {
    let help = "Supporting d6, which are never modified or cancelled";
    Setting::new(name, label, Kind::Number(0, MOST_DICE as i32), "0", help)
        .advantage("an artillery die")
}

const fn grit(name: &'static str, label: &'static str) -> Setting {
    let help = "The side's own Grit and Gear, which is taken off the enemy's sum";
    Setting::new(name, label, Kind::Number(-MOST_GRIT, MOST_GRIT), "0", help)
        .reading()
        .advantage("a point of Grit")
        .ordinary("2..5")
}

const fn terrain(name: &'static str, label: &'static str) -> Setting {
    Setting::new(
        name,
        label,
        Kind::Terrain,
        "open",
        "The cover that the side stands in",
    )
    .reading()
}

const fn shift(name: &'static str, label: &'static str) -> Setting {
    let help = "Rows up (or, negative, down) for the results that the side inflicts";
    Setting::new(name, label, MODIFIERS, "0", help)
        .reading()
        .advantage("a row's shift")
}

const fn strength(name: &'static str, label: &'static str) -> Setting {
    Setting::new(
        name,
        label,
        Kind::Number(1, 200),
        "4",
        "Strength points; the side quits at 0",
    )
    .ours()
    .only(Scope::Fight)
    .advantage("a strength point")
}
