//! Both engines against the plain rules of SCRUD.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::attrition;
use super::fight::{Army, Fight, LineUp};
use super::kernel::Pairing;
use super::round::Clash;
use crate::dice::{Die, Side};
use crate::engine::simulate::{FightBatch, LANES, Pairs};
use crate::engine::{Matchup, Task};
use crate::mechanics::Mechanic::Scrud;
use crate::mechanics::proofs::*;
use crate::odds::{Ending, Tally};
use crate::testing::{self, rules};

fn ending(fight: &Fight, armies: &[Army; 2], rounds: usize) -> Option<Ending> {
    let stalled = || {
        fight
            .is_stalled_between(armies)
            .then_some(Ending::Stalemate)
    };
    let out_of_rounds = (rounds == fight.max_rounds).then_some(Ending::OutOfRounds);
    Ending::of(fight.quits(fight.lost(armies)))
        .or_else(stalled)
        .or(out_of_rounds)
}

/// One lane's fight under attrition, by the plain rules.
fn replay(fight: &Fight, mut thrown: Thrown) -> End {
    let (mut armies, mut gaps, mut rounds) = (fight.start(), [0; 2], 0);
    loop {
        if let Some(ending) = ending(fight, &armies, rounds) {
            return End {
                ending,
                losses: fight.lost(&armies).map(|lost| lost as u16),
                rounds,
                weight: 1.0,
            };
        }
        let lines = Side::both(|side| {
            let (pool, kind) = (&fight.all.pools[side], |die: Die| die.at(0));
            let mut faces = BTreeMap::<Die, Vec<u8>>::new();
            for kind in pool.dice().map(kind).collect::<BTreeSet<Die>>() {
                faces.insert(kind, pool.dice().map(|_| thrown.face_of(kind)).collect());
            }
            let front = (gaps[side]..).zip(fight.front(side, &armies[side]));
            LineUp::of(
                front.map(|(place, &die)| die.score(faces[&kind(die)][place], fight.all.clamp)),
            )
        });
        let carried = armies.each_ref().map(|army| army.carried);
        let defeats = fight.clash(&mut armies, lines.each_ref());
        gaps = Side::both(|side| match fight.best_first {
            true => fight.toll(carried[side] + defeats[side]).lost,
            false => 0,
        });
        rounds += 1;
    }
}

#[test]
fn attrition_takes_any_modifiers_and_any_number_of_kinds_of_dice() {
    for forces in [
        "attacker=d2 d3 d4 d5 d6 d7 d8 d9;attacker_max_dice=1;defender=1;max_rounds=3",
        "attacker=d20@20 d20@-20;attacker_modifier=20;defender=d20@20;defender_modifier=20;clamp=false;max_rounds=2",
        "attacker=d[0,2]@-20 d2@20;attacker_modifier=-20;defender=d2@-20;defender_modifier=-20;clamp=false;max_rounds=3",
    ] {
        assert_engines_agree(
            Scrud,
            true,
            &format!("{forces};attrition=true;defeats_per_loss=2"),
            3000,
        );
    }
}

struct End {
    ending: Ending,
    losses: [u16; 2],
    rounds: usize,
    weight: f64,
}

fn tally_of(ends: &[End]) -> Tally {
    let losses = ends.iter().map(|end| (end.ending, end.losses, end.weight));
    Tally::of_fights(
        losses,
        ends.iter().map(|end| (end.ending, end.rounds, end.weight)),
        false,
    )
}

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn the_kernel_matches_the_plain_rules(settings in prop_oneof![testing::scrud(5, 8), testing::scrud(66, 20)], rerolls in testing::REROLLS) {
        let rules = rules(Scrud, false, &format!("{settings};{rerolls}"));
        let round = &rules.of_type::<Clash>().unwrap().round;
        let ranks = some_ranks(&round.pools, 1);
        for (mut roller, rolling) in [None, Some(&ranks)].into_iter().flat_map(|r| rollers().map(move |roller| (roller, r))) {
            let mut defeats = Pairs::default();
            Pairing::new(round).roll_ranks(&mut roller, rolling, &mut defeats);
            for lane in 0..LANES {
                let scores = Thrown::in_lane(&roller, lane).scores(&round.pools, round.clamp, rolling);
                prop_assert_eq!([defeats[0][lane], defeats[1][lane]], round.defeats(scores), "{:?}", roller.level);
            }
        }
    }

    #[test]
    fn the_attrition_kernel_matches_the_plain_rules(settings in testing::scrud(6, 8), switches in testing::FIGHT, rerolls in testing::REROLLS, never_lost: bool) {
        let per_loss = if never_lost { "defeats_per_loss=0" } else { "" };
        let rules = rules(Scrud, true, &format!("{settings};{switches};{rerolls};attrition=true;{per_loss};max_rounds=12"));
        let fight = rules.of_type::<Fight>().unwrap();
        prop_assume!(!fight.is_stalled_between(&fight.start()));
        for mut roller in rollers() {
            let mut fights = FightBatch::new(attrition::kernel(fight), &fight.outline(), 1);
            fights.fight(&mut roller, LANES, Task::UNWATCHED).unwrap();
            let plain: Vec<End> = (0..LANES).map(|lane| replay(fight, Thrown::in_lane(&roller, lane))).collect();
            prop_assert_eq!(fights.finish(), tally_of(&plain));
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn an_exact_round_is_the_list_of_every_roll(settings in testing::scrud(3, 4)) {
        let rules = rules(Scrud, false, &settings);
        let round = &rules.of_type::<Clash>().unwrap().round;
        let dice: Vec<Die> = round.pools.iter().flat_map(|pool| pool.dice()).collect();
        prop_assume!(rolls(&dice) <= 50_000);
        let listed = every_roll(&dice, round.clamp).map(|mut scores| {
            let theirs = scores.split_off(round.pools[0].len());
            (round.defeats([scores, theirs]), 1.0 / rolls(&dice) as f64)
        });
        assert_same(&worked_out(round).sides, &listed.collect());
    }

    #[test]
    fn exact_attrition_is_the_list_of_every_roll(settings in testing::scrud(1, 3), switches in testing::FIGHT, per_loss in 0..3) {
        let rules = rules(Scrud, true, &format!("{settings};{switches};attrition=true;defeats_per_loss={per_loss};max_rounds=5"));
        let fight = rules.of_type::<Fight>().unwrap();
        prop_assume!(fight.units()[0] + fight.units()[1] <= 5);
        let (mut going, mut ends) = (BTreeMap::from([(fight.start(), 1.0)]), Vec::new());
        for rounds in 0..=fight.max_rounds {
            for (armies, weight) in std::mem::take(&mut going) {
                if let Some(ending) = ending(fight, &armies, rounds) {
                    ends.push(End { ending, losses: fight.lost(&armies).map(|lost| lost as u16), rounds, weight });
                    continue;
                }
                let fronts = Side::both(|side| fight.front(side, &armies[side]));
                let dice = fronts.concat();
                for scores in every_roll(&dice, fight.all.clamp) {
                    let lines = <[&[i8]; 2]>::from(scores.split_at(fronts[0].len())).map(|line| LineUp::of(line.to_vec()));
                    let mut after = armies.clone();
                    fight.clash(&mut after, lines.each_ref());
                    *going.entry(after).or_default() += weight / rolls(&dice) as f64;
                }
            }
        }
        let (exact, listed) = (worked_out(fight), tally_of(&ends));
        assert_same(&exact.sides, &listed.sides);
        assert_same(&exact.endings, &listed.endings);
    }
}

proptest! {
    #![proptest_config(testing::seeded(40))]

    #[test]
    fn rerolls_and_listed_faces_are_the_list_of_every_roll(
        forces in testing::TINY, rerolls in testing::REROLLS, fight: bool,
        switches in "ties=(ignore|defender);extra_dice=(ignore|overlap);clamp=(true|false);defeats_per_loss=[12]",
        of_fights in "attrition=(true|false);loss_order=(worst|best);max_rounds=2",
    ) {
        let settings = format!("{forces};{rerolls};{switches};{}", if fight { &of_fights } else { "" });
        prop_assume!(is_held_to_every_roll(Scrud, fight, &settings));
    }
}
