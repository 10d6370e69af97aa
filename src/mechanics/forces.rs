//! The settings that say who is fighting, and for how long.

use super::{Measure, Shape};
use crate::dice::{MOST_MODIFIER, Pool, Side};
use crate::settings::{Cell, Kind, Scope, Setting};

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

pub static MAX_ROUNDS: Setting = Setting::new(
    "max_rounds",
    "most rounds",
    Kind::Number(1, 10_000),
    "1000",
    "A fight still going after this many rounds is undecided",
)
.only(Scope::Fight);

pub static LOSSES: [Measure; 2] = [
    Measure::new("attacker_losses", "attacker's losses", Shape::Count).favours(Side::Defender),
    Measure::new("defender_losses", "defender's losses", Shape::Count).favours(Side::Attacker),
];

const fn force(name: &'static str, label: &'static str, help: &'static str) -> Setting {
    Setting::new(name, label, Kind::Force, "6", help)
        .ours()
        .ordinary("4..8")
}

const fn modifier(name: &'static str, label: &'static str, help: &'static str) -> Setting {
    Setting::new(name, label, MODIFIERS, "0", help).advantage("+1 on every die")
}

/// Each side's dice, with its modifier.
pub fn pools(cell: &Cell) -> [Pool; 2] {
    Side::BOTH.map(|side| cell.force(&FORCE[side]).pool(cell.number(&MODIFIER[side])))
}
