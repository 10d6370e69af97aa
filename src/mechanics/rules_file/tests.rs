//! Both engines against the plain reading of rules files.

use super::RulesFile;
use crate::mechanics::proofs::{assert_agree_on, is_listed_rightly};
use crate::mechanics::{Reading, Rulebook};
use crate::testing::rules_in;

/// Each of the lines that have a meaning, with and without the others.
const FILES: [&str; 5] = [
    "losses = beats(enemy.dice, dice)",
    "stat luck = 1\nscore = dice + luck\nwins = score > enemy.score\nquits = enemy.score > score + 1",
    "shared fog = d2\nlosses = first_round * fog + (highest(enemy.dice) > 2)\nquits = units < start and d2 = 1",
    "symbols held, broken\nfate = if(enemy.dice > 2 * units, broken, held)\nlosses = 5 * (fate = broken)",
    "losses = (units > 1) * (d2 - 1)",
];

fn reading(text: &str, fight: bool, settings: &str) -> Reading {
    let (file, mut rulebook) = (
        RulesFile::from_text("test", text).unwrap(),
        Rulebook::default(),
    );
    let game = file.mechanic.game(fight);
    rulebook.add_rules(file);
    rules_in(game, rulebook, settings)
}

#[test]
fn exact_odds_are_the_list_of_every_roll() {
    for text in FILES {
        let forces = "attacker=1d3@1 1d2;defender=1d3";
        assert!(is_listed_rightly(&*reading(text, false, forces)), "{text}");
        for order in ["worst", "best"] {
            let settings = format!("{forces};max_rounds=2;loss_order={order}");
            assert!(
                is_listed_rightly(&*reading(text, true, &settings)),
                "{text}"
            );
        }
    }
}

#[test]
fn the_engines_agree() {
    let forces = "attacker=2d4@1 2d3;defender=3d4;defender_reroll=1";
    for text in FILES {
        for (fight, more) in [
            (false, ""),
            (true, ""),
            (true, "loss_order=best;break_point=50"),
        ] {
            let rules = reading(text, fight, &format!("{forces};{more}"));
            assert_agree_on(rules.matchup(), fight, text, 20_000);
        }
    }
}
