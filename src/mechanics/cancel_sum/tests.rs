//! Both engines against the plain rules of cancel-and-sum.

use proptest::prelude::*;

use super::Exchange;
use super::kernel::Summing;
use crate::dice::Die;
use crate::engine::simulate::{LANES, Pairs};
use crate::engine::{Task, exact};
use crate::mechanics::Mechanic::CancelSum;
use crate::mechanics::proofs::*;
use crate::testing::{self, rules};

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn the_kernel_matches_the_plain_rules(
        settings in prop_oneof![testing::cancel_sum(5, 8, 2), testing::cancel_sum(50, 20, 50), Just("attacker=200d20;defender=200".to_owned())],
        rerolls in testing::REROLLS,
    ) {
        let rules = rules(CancelSum, false, &format!("{settings};{rerolls}"));
        let round = &rules.of_type::<Exchange>().unwrap().round;
        let ranks = some_ranks(&round.pools, 0);
        for (mut roller, rolling) in [None, Some(&ranks)].into_iter().flat_map(|r| rollers().map(move |roller| (roller, r))) {
            let mut sums = Pairs::default();
            Summing::new(round, rolling.is_some()).roll_ranks(&mut roller, rolling, &mut sums);
            for lane in 0..LANES {
                let mut thrown = Thrown::in_lane(&roller, lane);
                let scores = thrown.scores(&round.pools, true, rolling);
                let guns = round.artillery.map(|guns| (0..guns).map(|_| thrown.face(6)).collect());
                prop_assert_eq!([sums[0][lane], sums[1][lane]], round.sums(&scores, &guns), "{:?}", roller.level);
            }
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn an_exact_round_is_the_list_of_every_roll(settings in testing::cancel_sum(2, 4, 1)) {
        let rules = rules(CancelSum, false, &settings);
        let round = &rules.of_type::<Exchange>().unwrap().round;
        let guns = std::iter::repeat_n(Die::D6, round.artillery[0] + round.artillery[1]);
        let dice: Vec<Die> = round.pools.iter().flat_map(|pool| pool.dice()).chain(guns).collect();
        prop_assume!(rolls(&dice) <= 30_000);
        let listed = every_roll(&dice, true).map(|scores| {
            let mut scores = scores.into_iter();
            let units = round.pools.each_ref().map(|pool| scores.by_ref().take(pool.len()).collect());
            let guns = round.artillery.map(|guns| scores.by_ref().take(guns).map(|face| face as u8).collect());
            (round.sums(&units, &guns), 1.0 / rolls(&dice) as f64)
        });
        assert_same(&worked_out(round).sides, &listed.collect());
    }
}

/// Each special rule of a round, and of a fight. Tiny dice need a negative Grit to do any harm.
const ROUND_RULES: &str = "attacker_charge=[001];defender_uncancelled=(none|2);attacker_bonus=(0|2|-3);\
    winner_by=(sum|score);ties=(both-lose|no-effect|attacker);effects=(cumulative|own-row);\
    attacker_grit=-(2|5|9);defender_grit=-(0|3|7);table=(standard|sixes);cancel=(one-for-one|all-matching)";
const FIGHT_RULES: &str = "defender_volley=(0|1d2);attacker_volley=(0|0|1d\\[0,9\\]);defender_charge=[001];\
    attacker_reserves=[0-3];defender_reserves=[01];support=(true|false);disorder_dice=[01];\
    attacker_strength=[12];defender_strength=[13];quit_on=(none|retreat|retire)";

#[test]
fn each_special_rule_alone_is_the_list_of_every_roll() {
    for rule in [
        "attacker=1d[0,5,5]@1",
        "attacker_reroll=1",
        "attacker_charge=1",
        "defender_volley=1d3;attacker_grit=-3",
        "attacker_uncancelled=2",
        "defender_bonus=2",
        "effects=own-row",
        "attacker_reserves=1",
        "attacker_reserves=1;support=true",
    ] {
        let small = "attacker=1d3;defender=1d2;attacker_grit=-10;defender_grit=-7;max_rounds=2";
        let [without, with] = ["", rule].map(|rule| format!("{small};{rule}"));
        assert!(is_held_to_every_roll(CancelSum, true, &with), "{rule}");
        let [without, with] =
            [without, with].map(|all| worked_out(rules(CancelSum, true, &all).matchup()));
        assert_ne!(without, with, "{rule}");
    }
}

proptest! {
    #![proptest_config(testing::seeded(40))]

    #[test]
    fn special_rules_together_are_the_list_of_every_roll(
        forces in testing::TINY, rerolls in testing::REROLLS, round in ROUND_RULES, fight in FIGHT_RULES,
    ) {
        let settings = format!("{forces};{rerolls};{round}");
        prop_assume!(is_held_to_every_roll(CancelSum, false, &settings));
        prop_assume!(is_held_to_every_roll(CancelSum, true, &format!("{settings};{fight};max_rounds=2")));
    }

    #[test]
    fn the_engines_agree_on_special_rules(
        forces in testing::cancel_sum(2, 6, 1), rerolls in testing::REROLLS, round in ROUND_RULES, fight in FIGHT_RULES,
    ) {
        assert_engines_agree(CancelSum, true, &format!("{forces};{rerolls};{round};{fight};max_rounds=40"), 20_000);
    }
}

#[test]
fn many_dice_have_the_same_odds_by_either_way_of_working_them_out() {
    for forces in [
        "attacker=14;defender=13;attacker_artillery=1",
        "attacker=13d4@1;defender=16d[0,1,1,3];defender_reroll=1",
        "attacker=15d3;defender=13@2",
    ] {
        // No die reaches 20, so this changes nothing but the way.
        let [quick, general] = ["", "attacker_uncancelled=20"]
            .map(|more| rules(CancelSum, false, &format!("{forces};{more}")));
        assert!(super::surplus::suits(
            &quick.of_type::<Exchange>().unwrap().round
        ));
        assert_same(
            &worked_out(quick.matchup()).sides,
            &worked_out(general.matchup()).sides,
        );
    }
    let sizes = [13, 14, 15].map(|dice| {
        rules(
            CancelSum,
            false,
            &format!("attacker={dice}d4;defender=14d4"),
        )
    });
    let matchups = sizes.each_ref().map(|rules| rules.matchup());
    assert!(exact::tallies(&matchups, None, Task::UNWATCHED).unwrap() == matchups.map(worked_out));
}

#[test]
fn nothing_is_pruned_however_rare() {
    let tally = worked_out(rules(CancelSum, false, "attacker=16;defender=16").matchup());
    let (_, chance) = tally
        .sides
        .iter()
        .find(|&(sums, _)| sums == [96, 80])
        .unwrap();
    assert!((chance * 6_f64.powi(32) - 1.0).abs() < 1e-9);
}

#[test]
fn a_side_ends_in_the_highest_condition_that_made_it_quit() {
    // Against no dice, a die that always shows 20 wins with its bonus and less the Grit.
    let ending = |more: &str| {
        let rules = rules(
            CancelSum,
            true,
            &format!("attacker=1d[20,20];defender=0;{more}"),
        );
        let mut measures = rules.read(&worked_out(rules.matchup()));
        let endings = measures.split_off(measures.len() - 2);
        let only = |odds: &crate::Distribution| {
            crate::words::joined(odds.outcomes().map(|(outcome, _)| outcome), " or ")
        };
        assert_eq!(only(&endings[0]), "stands");
        only(&endings[1])
    };
    assert_eq!(ending("defender_grit=8"), "retire");
    assert_eq!(ending("defender_grit=4;defender_strength=1"), "retire");
    assert_eq!(ending(""), "retreat");
    assert_eq!(ending("quit_on=retire"), "retire");
    assert_eq!(ending("attacker_bonus=8"), "surrender");
    assert_eq!(ending("defender_grit=12"), "destroyed");
    assert_eq!(ending("defender_grit=4;effects=own-row"), "destroyed");
    assert_eq!(ending("defender_grit=20"), "stands");
}
