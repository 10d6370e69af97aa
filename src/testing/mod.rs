//! What the unit tests share.

mod fuzz;

use proptest::prelude::*;

pub use self::fuzz::{damage, seeded, share_accepted};
use crate::mechanics::{Game, Mechanic, Reading, Rulebook};

/// The rules of `attacker=3;ties=defender`.
pub fn rules(mechanic: Mechanic, fight: bool, settings: &str) -> Reading {
    rules_in(mechanic.game(fight), Rulebook::default(), settings)
}

pub fn rules_in(game: &Game, mut rulebook: Rulebook, settings: &str) -> Reading {
    let mut cell = game.defaults();
    for (name, text) in settings.split(';').filter_map(|pair| pair.split_once('=')) {
        let setting = game.setting(name).unwrap();
        cell.set(setting, rulebook.read(setting, text).unwrap().remove(0));
    }
    (game.adjust)(&mut cell);
    game.rules(&cell, &rulebook).unwrap()
}

/// Up to three groups, each of so many dice of up to so many sides.
pub fn force(most: usize, sides: u8) -> impl Strategy<Value = String> {
    let plain = (2..=sides).prop_map(|sides| sides.to_string());
    let listed = prop::collection::vec(0..=sides, 2..=usize::from(sides))
        .prop_map(|faces| format!("{faces:?}"));
    let group = (1..=most, prop_oneof![3 => plain, 1 => listed], -3..=3)
        .prop_map(|(n, die, by)| format!("{n}d{die}@{by}"));
    prop_oneof![
        (1..=most).prop_map(|n| n.to_string()),
        prop::collection::vec(group, 1..=3).prop_map(|g| g.join(" "))
    ]
}

/// Two forces, and every switch of a round of SCRUD.
pub fn scrud(most: usize, sides: u8) -> impl Strategy<Value = String> {
    let switches = "ties=(ignore|attacker|defender);extra_dice=(ignore|overlap);clamp=(true|false);\
                    attacker_modifier=(0|0|1|-2|20);defender_max_dice=(none|none|2)";
    (force(most, sides), force(most, sides), switches)
        .prop_map(|(a, d, rest)| format!("attacker={a};defender={d};{rest}"))
}

/// The same for cancel-and-sum, with up to so many guns a side.
pub fn cancel_sum(most: usize, sides: u8, guns: usize) -> impl Strategy<Value = String> {
    let defender = prop_oneof![1 => Just("0".to_owned()), 6 => force(most, sides)];
    let switches = "cancel=(one-for-one|all-matching|none);defender_modifier=(0|0|1|-2);attacker_uncancelled=(none|none|3)";
    (force(most, sides), defender, [0..=guns, 0..=guns], switches).prop_map(|(a, d, [ours, theirs], rest)| {
        format!("attacker={a};defender={d};attacker_artillery={ours};defender_artillery={theirs};{rest}")
    })
}

/// Forces with so few rolls that whole fights can be listed.
pub const TINY: &str =
    r"attacker=(1d2|2d2|1d3@1|1d\[0,2,2\]|1d2@1 1d\[1,3\]);defender=(1d2|1d3|1d\[2,4\]@-1)";

pub const REROLLS: &str = "attacker_reroll=(none|none|1|2);defender_reroll=(none|none|none|0|1)";

/// The switches of a SCRUD fight.
pub const FIGHT: &str = "defeats_per_loss=(1|2|3);carry_defeats=(true|true|false);loss_order=(worst|best);\
                         break_point=(100|50);max_rounds=(1000|4)";
