//! The exact engine against listing every roll, and the two engines against each other.

use std::collections::BTreeMap;

use proptest::prelude::*;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::*;
use crate::dice::{Die, Side};
use crate::mechanics::scrud::{Army, Line};
use crate::mechanics::{Ending, Mechanic};
use crate::odds::Joint;
use crate::testing::{self, matchup};

fn worked_out(matchup: &Matchup) -> Tally {
    exact::tallies(&[matchup]).unwrap().remove(0)
}

fn rolls(dice: &[Die]) -> usize {
    dice.iter()
        .fold(1, |rolls, die| rolls.saturating_mul(die.sides.into()))
}

/// The scores of every roll of some dice.
fn every_roll(dice: &[Die], clamp: bool) -> impl Iterator<Item = Vec<i8>> {
    (0..rolls(dice)).map(move |mut number| {
        let score = |die: &Die| {
            let face = number % usize::from(die.sides);
            number /= usize::from(die.sides);
            die.score(face as u8 + 1, clamp)
        };
        dice.iter().map(score).collect()
    })
}

/// The same outcomes, with the same chances.
fn assert_same(ours: &Joint, listed: &Joint) {
    assert_eq!(
        ours.iter().map(|e| e.0).collect::<Vec<_>>(),
        listed.iter().map(|e| e.0).collect::<Vec<_>>()
    );
    for ((pair, ours), (_, listed)) in ours.iter().zip(listed.iter()) {
        assert!(
            (ours - listed).abs() < 1e-11,
            "{pair:?}: {ours} against {listed}"
        );
    }
}

/// Pearson's test, at a level that a right simulator fails once in a million.
fn assert_fits(counts: &Joint, chances: &Joint, what: &str) {
    let (trials, seen) = (counts.total(), counts.iter().collect::<BTreeMap<_, _>>());
    let possible: BTreeMap<_, _> = chances.iter().collect();
    assert!(
        seen.keys().all(|pair| possible.contains_key(pair)),
        "{what}: something impossible was rolled"
    );
    // Rare outcomes are pooled until twenty are expected.
    let mut bins = vec![[0.0; 2]];
    for (pair, chance) in possible {
        if bins[bins.len() - 1][1] >= 20.0 {
            bins.push([0.0; 2]);
        }
        let bin = bins.last_mut().unwrap();
        *bin = [
            bin[0] + seen.get(&pair).unwrap_or(&0.0),
            bin[1] + chance * trials,
        ];
    }
    if let [.., before, last] = &mut bins[..] {
        *before = [before[0] + last[0], before[1] + last[1]];
        bins.pop();
    }
    let statistic: f64 = bins
        .iter()
        .map(|[seen, expected]| (seen - expected).powi(2) / expected)
        .sum();
    let bound = ChiSquared::new(bins.len().max(2) as f64 - 1.0)
        .unwrap()
        .inverse_cdf(1.0 - 1e-6);
    assert!(
        statistic < bound,
        "{what}: chi-square {statistic} over {} bins",
        bins.len()
    );
}

fn assert_engines_agree(mechanic: Mechanic, fight: bool, settings: &str, trials: u64) {
    let matchup = matchup(mechanic, fight, settings);
    let (exact, simulated) = (
        worked_out(&matchup),
        simulate::tally(&matchup, &Options::new().trials(trials), &()),
    );
    assert!((exact.sides.total() - 1.0).abs() < 1e-9, "{settings}");
    assert_fits(&simulated.sides, &exact.sides, settings);
    if fight {
        assert_fits(&simulated.endings, &exact.endings, settings);
    }
}

fn swapped(settings: &str) -> String {
    settings
        .replace("attacker", "\0")
        .replace("defender", "attacker")
        .replace('\0', "defender")
}

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn exact_scrud_is_the_list_of_every_roll(settings in testing::scrud(3, 4)) {
        let matchup = matchup(Mechanic::Scrud, false, &settings);
        let Matchup::Scrud(round) = &matchup else { unreachable!() };
        let dice: Vec<Die> = round.pools.iter().flat_map(|pool| pool.dice()).collect();
        prop_assume!(rolls(&dice) <= 50_000);
        let listed = every_roll(&dice, round.clamp).map(|mut scores| {
            let theirs = scores.split_off(round.pools[0].len());
            (round.defeats([scores, theirs]), 1.0 / rolls(&dice) as f64)
        });
        assert_same(&worked_out(&matchup).sides, &listed.collect());
    }

    #[test]
    fn exact_cancel_sum_is_the_list_of_every_roll(settings in testing::cancel_sum(2, 4, 1)) {
        let matchup = matchup(Mechanic::CancelSum, false, &settings);
        let Matchup::CancelSum(round) = &matchup else { unreachable!() };
        let guns = std::iter::repeat_n(Die::D6, round.artillery[0] + round.artillery[1]);
        let dice: Vec<Die> = round.pools.iter().flat_map(|pool| pool.dice()).chain(guns).collect();
        prop_assume!(rolls(&dice) <= 30_000);
        let listed = every_roll(&dice, true).map(|scores| {
            let mut scores = scores.into_iter();
            let units = round.pools.each_ref().map(|pool| scores.by_ref().take(pool.len()).collect());
            let guns = round.artillery.map(|guns| scores.by_ref().take(guns).map(|face| face as u8).collect());
            (round.sums(&units, &guns), 1.0 / rolls(&dice) as f64)
        });
        assert_same(&worked_out(&matchup).sides, &listed.collect());
    }

    #[test]
    fn exact_attrition_is_the_list_of_every_roll(
        settings in testing::scrud(1, 3), switches in testing::FIGHT, per_loss in 0..3,
    ) {
        let settings = format!("{settings};{switches};attrition=true;defeats_per_loss={per_loss};max_rounds=5");
        let matchup = matchup(Mechanic::Scrud, true, &settings);
        let Matchup::ScrudFight(fight) = &matchup else { unreachable!() };
        prop_assume!(fight.units()[0] + fight.units()[1] <= 5);
        let (mut going, mut ended) = (BTreeMap::from([(fight.start(), 1.0)]), Vec::new());
        for round in 0..=fight.max_rounds {
            let mut next: BTreeMap<[Army; 2], f64> = BTreeMap::new();
            for (armies, chance) in going {
                let stalled = || fight.is_stalled_between(&armies).then_some(Ending::Stalemate);
                let ending = fight.ending(fight.lost(&armies)).or_else(stalled);
                if let Some(ending) = ending.or((round == fight.max_rounds).then_some(Ending::OutOfRounds)) {
                    ended.push((fight.lost(&armies).map(|lost| lost as u16), ending.after(round), chance));
                    continue;
                }
                let fronts = Side::BOTH.map(|side| fight.front(side, &armies[side]));
                let dice = fronts.concat();
                for scores in every_roll(&dice, fight.all.clamp) {
                    let lines = <[&[i8]; 2]>::from(scores.split_at(fronts[0].len())).map(|line| Line::of(line.to_vec()));
                    let mut after = armies.clone();
                    fight.clash(&mut after, lines.each_ref());
                    *next.entry(after).or_default() += chance / rolls(&dice) as f64;
                }
            }
            going = next;
        }
        let exact = worked_out(&matchup);
        assert_same(&exact.sides, &ended.iter().map(|end| (end.0, end.2)).collect());
        assert_same(&exact.endings, &ended.iter().map(|end| (end.1, end.2)).collect());
    }
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn swapping_sides_mirrors_the_odds(scrud in testing::scrud(4, 8), melee in testing::cancel_sum(2, 6, 2)) {
        for (mechanic, settings) in [(Mechanic::Scrud, scrud), (Mechanic::CancelSum, melee)] {
            let [ours, theirs] = [settings.clone(), swapped(&settings)].map(|s| worked_out(&matchup(mechanic, false, &s)).sides);
            assert_same(&ours, &theirs.iter().map(|([a, d], chance)| ([d, a], chance)).collect());
            prop_assert!((ours.total() - 1.0).abs() < 1e-12);
        }
    }

    #[test]
    fn the_engines_agree_on_rounds(scrud in testing::scrud(4, 12), melee in testing::cancel_sum(2, 8, 2)) {
        assert_engines_agree(Mechanic::Scrud, false, &scrud, 300_000);
        assert_engines_agree(Mechanic::CancelSum, false, &melee, 300_000);
    }

    #[test]
    fn the_engines_agree_on_fights(
        scrud in testing::scrud(2, 6), switches in testing::FIGHT, melee in testing::cancel_sum(2, 6, 1),
        more in "disorder_dice=[0-2];quit_on=(none|retreat);defender_grit=[0-6];attacker_strength=[1-5];max_rounds=(3|60)",
    ) {
        assert_engines_agree(Mechanic::Scrud, true, &format!("{scrud};{switches}"), 30_000);
        assert_engines_agree(Mechanic::CancelSum, true, &format!("{melee};{more}"), 30_000);
    }
}

#[test]
fn the_engines_agree_on_attrition_and_edna() {
    assert_engines_agree(
        Mechanic::Scrud,
        true,
        "attacker=1@1 2;defender=2;attrition=true;loss_order=best",
        100_000,
    );
    assert_engines_agree(Mechanic::Edna, true, "rating=9", 200_000);
    assert_engines_agree(Mechanic::Edna, false, "tests=4", 200_000);
}

#[test]
fn every_size_of_die_is_fair_and_no_die_follows_another() {
    for sides in 2..=20 {
        let settings = format!("attacker=2d{sides};defender=1d{sides};cancel=none");
        assert_engines_agree(Mechanic::CancelSum, false, &settings, 2_000_000);
    }
}

#[test]
fn sharing_a_walk_changes_no_bit() {
    for mechanic in [Mechanic::Scrud, Mechanic::CancelSum] {
        let sizes =
            (1..=5).flat_map(|a| (1..=5).map(move |d| format!("attacker={a};defender={d}d8")));
        let matchups: Vec<Matchup> = sizes
            .map(|settings| matchup(mechanic, false, &settings))
            .collect();
        let shared = exact::tallies(&matchups.iter().collect::<Vec<_>>()).unwrap();
        assert_eq!(shared, matchups.iter().map(worked_out).collect::<Vec<_>>());
    }
}

#[test]
fn nothing_is_pruned_however_rare() {
    let tally = worked_out(&matchup(
        Mechanic::CancelSum,
        false,
        "attacker=16;defender=16",
    ));
    let (_, chance) = tally
        .sides
        .iter()
        .find(|entry| entry.0 == [96, 80])
        .unwrap();
    assert!((chance * 6_f64.powi(32) - 1.0).abs() < 1e-9);
}

#[test]
fn a_stalemate_ends_at_once_and_rolls_nothing() {
    for (mechanic, settings) in [
        (Mechanic::Scrud, "attacker=2;defender=2;carry_defeats=false"),
        (
            Mechanic::Scrud,
            "attacker_modifier=5;defender_modifier=5;attrition=true",
        ),
        (Mechanic::CancelSum, "attacker_grit=100;defender_grit=100"),
        (Mechanic::CancelSum, "attacker=3@5;defender=3@5"),
        (Mechanic::Edna, "rating=12"),
    ] {
        let matchup = matchup(mechanic, true, &format!("{settings};max_rounds=10000"));
        let simulated = simulate::tally(&matchup, &Options::new().trials(1_000_000_000_000), &());
        assert_eq!(simulated.battles(), 0);
        for tally in [simulated, worked_out(&matchup)] {
            assert_eq!(
                tally.endings.iter().map(|e| e.0).collect::<Vec<_>>(),
                [Ending::Stalemate.after(0)],
                "{settings}"
            );
        }
    }
}
