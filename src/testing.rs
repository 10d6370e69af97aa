//! What the unit tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::mechanics::{Mechanic, Reading, Rulebook};

/// Property tests try the same cases on every run. `PROPTEST_CASES` asks for more, to fuzz.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1991),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The rules of `attacker=3;ties=defender`.
pub fn rules(mechanic: Mechanic, fight: bool, settings: &str) -> Reading {
    let (game, mut rulebook) = (mechanic.game(fight), Rulebook::default());
    let mut cell = game.defaults();
    for (name, text) in settings.split(';').filter_map(|pair| pair.split_once('=')) {
        let setting = game.setting(name).unwrap();
        cell.set(setting, rulebook.read(setting, text).unwrap().remove(0));
    }
    (game.adjust)(&mut cell);
    (game.split)(&cell, &rulebook).unwrap()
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

/// The text with a few pieces cut out or typed over.
pub fn damage(text: &str) -> impl Strategy<Value = String> + use<> {
    let letters: Vec<char> = text.chars().collect();
    let typed = "[0-9]{1,2}|[-,;.=@+\\[\\]\t\"\n\r 0-9]{0,3}|\\PC|[a-z]{4}";
    prop::collection::vec((0..letters.len(), 0..4_usize, typed), 1..4).prop_map(move |cuts| {
        let mut letters = letters.clone();
        for (at, length, typed) in cuts {
            letters.splice(
                at.min(letters.len())..letters.len().min(at + length),
                typed.chars(),
            );
        }
        letters.into_iter().collect()
    })
}
