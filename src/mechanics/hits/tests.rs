//! Both engines against the plain rules of buckets of dice.

use proptest::prelude::*;

use crate::engine::{Options, Task, exact, simulate};
use crate::mechanics::Mechanic::Hits;
use crate::mechanics::proofs::*;
use crate::odds::Ending;
use crate::testing::{self, rules};
use crate::{Grid, Roster};

/// Every setting of one round that both sides have, for the side that `SIDE` stands for.
const SIDE: &str = "SIDE_attacks=[1112];SIDE_hit_on=[1-3];SIDE_wound_on=(none|none|none|3);SIDE_save_on=(none|none|none|5);\
    SIDE_pierce=(0|1|-1);SIDE_blocks=(0|0|1d2);SIDE_block_on=[12];SIDE_damage=[112];SIDE_toughness=[1123];SIDE_soak=[001];\
    SIDE_critical=(none|extra-hit|unstoppable);SIDE_charge=[0001];SIDE_modifier=(0|0|1|-1)";
const ORDER: &str =
    "strikes=(together|attacker-first|defender-first|attacker-only);loss_order=(worst|best)";
const FIGHT: &str = "attacker_volley=(0|0|1d2);defender_volley=(0|0|1d3@1);carry_damage=(true|false);break_point=(100|50)";

fn switches() -> impl Strategy<Value = String> {
    (SIDE, SIDE, ORDER, testing::REROLLS).prop_map(|(ours, theirs, order, rerolls)| {
        format!(
            "{};{};{order};{rerolls}",
            ours.replace("SIDE", "attacker"),
            theirs.replace("SIDE", "defender")
        )
    })
}

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn an_exact_round_is_the_list_of_every_roll(forces in testing::TINY, switches in switches()) {
        let settings = format!("{forces};{switches}");
        prop_assume!(is_held_to_every_roll(Hits, false, &settings));
    }

    #[test]
    fn an_exact_fight_is_the_list_of_every_roll(forces in testing::TINY, switches in switches(), fight in FIGHT) {
        let settings = format!("{forces};{switches};{fight};max_rounds=2");
        prop_assume!(is_held_to_every_roll(Hits, true, &settings));
    }

    #[test]
    fn the_engines_agree(ours in testing::force(4, 8), theirs in testing::force(4, 20), switches in switches(), fight in FIGHT) {
        let settings = format!("attacker={ours};defender={theirs};{switches}");
        assert_engines_agree(Hits, false, &settings, 50_000);
        assert_engines_agree(Hits, true, &format!("{settings};{fight};max_rounds=40"), 10_000);
    }
}

#[test]
fn the_largest_buckets_fit_the_lanes_on_every_vector_level() {
    let largest = "attacker=200d2;attacker_hit_on=1;attacker_critical=extra-hit;attacker_damage=20;defender=200;\
                   defender_toughness=200;defender_soak=20;defender_save_on=6;defender_blocks=200;defender_block_on=6";
    assert_engines_agree(Hits, false, largest, 20_000);
    let (fight, options) = (rules(Hits, true, largest), Options::new().trials(300));
    let tally =
        |level| simulate::tally_at(level, fight.matchup(), &options, Task::UNWATCHED).unwrap();
    assert!(
        levels()
            .into_iter()
            .all(|level| tally(level) == tally(levels()[0]))
    );
}

#[test]
fn a_fight_in_which_nothing_can_last_is_a_stalemate() {
    let fight = rules(
        Hits,
        true,
        "attacker=2;defender=2;attacker_toughness=3;defender_toughness=3;carry_damage=false",
    );
    let simulated = simulate::tally(fight.matchup(), &Options::new(), Task::UNWATCHED).unwrap();
    for tally in [simulated, worked_out(fight.matchup())] {
        assert_eq!(
            tally
                .lengths()
                .map(|(ending, round, _)| (ending, round))
                .collect::<Vec<_>>(),
            [(Ending::Stalemate, 0)]
        );
    }
}

#[test]
fn smaller_armies_win_as_often_as_in_fights_of_their_own() {
    let fight = |[ours, theirs]: [usize; 2]| {
        rules(
            Hits,
            true,
            &format!(
                "attacker={ours};defender={theirs};defender_toughness=2;strikes=attacker-first"
            ),
        )
    };
    let wins = exact::smaller_armies(fight([5, 4]).matchup(), None, Task::UNWATCHED)
        .unwrap()
        .unwrap();
    for units in [[1, 1], [3, 4], [5, 2]] {
        let alone =
            worked_out(fight(units).matchup()).by_ending[Ending::AttackerWins as usize].total();
        assert!((wins.of(units)[0] - alone).abs() < 1e-9, "{units:?}");
    }
}

/// Kinds that differ in everything that they may, with dice small enough to list every roll.
const MIXED: &str = "name,cost,dice,hit_on,save_on,pierce,damage,toughness,critical,soak,volley,charge,blocks,block_on
    Levy,1,d2,2,,,,,,,,,,
    Mail,2,d2,1,5,,,2,,,,,,
    Axe,3,d2,1,,1,2,,unstoppable,,,,,
    Bow,2,d3,3,,,,,extra-hit,1,1d2,,,
    Lance,4,d2,2,,,,,,,,1,,
    Shield,1,d2,3,,,,,,,,,1d2,2
    Pavise,2,d2,3,6,,,,,,,,1d2,2";

#[test]
fn mixed_kinds_are_the_list_of_every_roll_in_both_engines() -> Result<(), crate::Error> {
    let roster = Roster::from_bytes("mixed", MIXED.as_bytes())?;
    for (attacker, defender, switch, value) in [
        ("Axe + Levy", "Levy + Mail", "loss_order", "worst"),
        ("Levy + Axe", "Levy + Mail", "loss_order", "best"),
        ("Lance + Levy", "Axe + Levy", "strikes", "defender-first"),
        ("Axe + Levy", "Shield + Pavise", "loss_order", "listed"),
        ("Bow + Levy", "1d2", "defender_charge", "1"),
    ] {
        for grid in [Grid::round(Hits), Grid::fight(Hits)] {
            let mut grid = grid.units(&roster).set(switch, value)?;
            grid = grid.set("attacker", attacker)?.set("defender", defender)?;
            let (is_fight, about) = (grid.game.fight, format!("{attacker} v {defender}"));
            let rules = |grid: &Grid| grid.split(&grid.cell(0));
            assert_agree_on(rules(&grid)?.matchup(), is_fight, &about, 10_000);
            if is_fight {
                grid = grid.set("carry_damage", false)?;
                assert_agree_on(rules(&grid)?.matchup(), true, &about, 10_000);
                grid = grid.set("max_rounds", 1)?;
            }
            assert!(is_listed_rightly(&*rules(&grid)?), "{about}");
        }
    }
    Ok(())
}

#[test]
fn listed_dice_are_lost_as_the_worst_are_if_they_are_written_so() {
    let forces = "attacker=2d4 1d6@1;defender=1d3 2d8;attacker_charge=2;defender_volley=2;defender_save_on=5;\
                  attacker_critical=unstoppable;defender_blocks=1;attacker_toughness=2;attacker_soak=1;strikes=defender-first";
    let [worst, listed] = ["worst", "listed"].map(|order| {
        worked_out(
            rules(
                Hits,
                true,
                &format!("{forces};loss_order={order};max_rounds=9"),
            )
            .matchup(),
        )
    });
    assert_same(&listed.sides, &worst.sides);
    assert_same(&listed.endings, &worst.endings);
}
