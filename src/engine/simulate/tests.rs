//! The vector kernels against the plain rules, on the same dice.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use proptest::prelude::*;

use super::*;
use crate::dice::{Die, Pool};
use crate::mechanics::Mechanic;
use crate::mechanics::scrud::Line;
use crate::testing;

/// Every vector level that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[allow(unused_mut)]
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ]
        .into_iter()
        .flatten(),
    );
    levels
}

/// Each die that a kernel drew: its sides, and its face in each lane.
type Drawn = VecDeque<(u8, Vec<u8>)>;

struct Recorded<'a, S: Simd>(Stream<S>, &'a mut Drawn);

impl<S: Simd> Dice<S> for Recorded<'_, S> {
    #[inline(always)]
    fn fill(&mut self, sides: u8, faces: &mut [u8x32<S>]) {
        self.0.fill(sides, faces);
        for die in faces.chunks(hand::VECTORS) {
            self.1.push_back((
                sides,
                die.iter()
                    .flat_map(|lanes| lanes.to_array())
                    .map(|face| face + 1)
                    .collect(),
            ));
        }
    }
}

fn roll_once(level: Level, kernel: &impl Kernel, rolling: Option<&[Rolling; 2]>) -> (Pairs, Drawn) {
    let (mut pairs, mut drawn) = ([[0; LANES]; 2], Drawn::new());
    dispatch!(level, simd => {
        let mut dice = Recorded(Stream::new(simd, StreamKey::new(7, &[]), 0), &mut drawn);
        kernel.roll(&mut hand::Tray::new(simd), &mut dice, rolling, &mut pairs);
    });
    (pairs, drawn)
}

fn lanes([firsts, seconds]: &Pairs) -> impl Iterator<Item = (usize, [u16; 2])> {
    firsts
        .iter()
        .zip(seconds)
        .map(|(&first, &second)| [first, second])
        .enumerate()
}

/// The scores of both sides' units in a lane, by rank, from the dice that were drawn for them.
fn scores<'a>(
    pools: &[Pool; 2],
    clamp: bool,
    drawn: &mut impl Iterator<Item = &'a (u8, Vec<u8>)>,
    lane: usize,
) -> [Vec<i8>; 2] {
    let mut score = |die: Die| {
        let (sides, faces) = drawn.next().unwrap();
        assert!(*sides == die.sides && (1..=die.sides).contains(&faces[lane]));
        die.score(faces[lane], clamp)
    };
    pools
        .each_ref()
        .map(|pool| pool.dice().map(&mut score).collect())
}

/// In each lane, some ranks that roll. Lane 0 has them all, so that every die is drawn.
fn some_ranks(pools: &[Pool; 2], least: usize) -> [Rolling; 2] {
    pools.each_ref().map(|pool| {
        let first = |lane: usize| lane % pool.len().max(1);
        let end = |lane: usize| (pool.len() - lane / 7 % (pool.len() + 1)).max(first(lane) + least);
        [
            std::array::from_fn(|lane| first(lane) as u8),
            std::array::from_fn(|lane| end(lane) as u8),
        ]
    })
}

fn only(scores: [Vec<i8>; 2], rolling: Option<&[Rolling; 2]>, lane: usize) -> [Vec<i8>; 2] {
    let Some(rolling) = rolling else {
        return scores;
    };
    Side::BOTH.map(|side| {
        scores[side][rolling[side][0][lane].into()..rolling[side][1][lane].into()].to_vec()
    })
}

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn scrud_matches_the_plain_rules(settings in prop_oneof![testing::scrud(5, 8), testing::scrud(66, 20)]) {
        let Matchup::Scrud(round) = testing::matchup(Mechanic::Scrud, false, &settings) else { unreachable!() };
        let ranks = some_ranks(&round.pools, 1);
        for (level, rolling) in levels().into_iter().flat_map(|level| [(level, None), (level, Some(&ranks))]) {
            let (pairs, drawn) = roll_once(level, &scrud::Pairing::new(&round), rolling);
            for (lane, pair) in lanes(&pairs) {
                let scores = only(scores(&round.pools, round.clamp, &mut drawn.iter(), lane), rolling, lane);
                prop_assert_eq!(pair, round.defeats(scores), "{:?}", level);
            }
        }
    }

    #[test]
    fn cancel_sum_matches_the_plain_rules(
        settings in prop_oneof![testing::cancel_sum(5, 8, 2), testing::cancel_sum(50, 20, 50), Just("attacker=200d20;defender=200".to_owned())],
    ) {
        let Matchup::CancelSum(round) = testing::matchup(Mechanic::CancelSum, false, &settings) else { unreachable!() };
        let ranks = some_ranks(&round.pools, 0);
        for (level, rolling) in levels().into_iter().flat_map(|level| [(level, None), (level, Some(&ranks))]) {
            let (pairs, drawn) = roll_once(level, &cancel_sum::Summing::new(&round), rolling);
            for (lane, pair) in lanes(&pairs) {
                let mut drawn = drawn.iter();
                let scores = only(scores(&round.pools, true, &mut drawn, lane), rolling, lane);
                let guns = round.artillery.map(|guns| drawn.by_ref().take(guns).map(|die| die.1[lane]).collect());
                prop_assert_eq!(pair, round.sums(&scores, &guns), "{:?}", level);
            }
        }
    }

    #[test]
    fn attrition_matches_the_plain_rules(settings in testing::scrud(6, 8), switches in testing::FIGHT, never_lost: bool) {
        let per_loss = if never_lost { "defeats_per_loss=0" } else { "" };
        let settings = format!("{settings};{switches};attrition=true;{per_loss};max_rounds=12");
        let Matchup::ScrudFight(fight) = testing::matchup(Mechanic::Scrud, true, &settings) else { unreachable!() };
        prop_assume!(!fight.is_stalled_between(&fight.start()));
        for level in levels() {
            let mut drawn = Drawn::new();
            let mut counters = Counters { sides: Counter::new(fight.units()), endings: Counter::new([9, 12]) };
            dispatch!(level, simd => {
                let dice = Recorded(Stream::new(simd, StreamKey::new(7, &[]), 0), &mut drawn);
                attrition::fight(simd, &fight, dice, LANES, &mut counters, &());
            });
            let plain: Vec<_> = (0..LANES).map(|lane| replay(&fight, &drawn, lane)).collect();
            prop_assert_eq!(counters.sides.finish(), plain.iter().map(|end| (end.0, 1.0)).collect());
            prop_assert_eq!(counters.endings.finish(), plain.iter().map(|end| (end.1, 1.0)).collect());
        }
    }
}

/// One lane's fight under attrition, by the plain rules: its losses and its ending.
fn replay(
    fight: &crate::mechanics::scrud::Fight,
    drawn: &Drawn,
    lane: usize,
) -> ([u16; 2], [u16; 2]) {
    let (mut armies, mut drawn, mut gaps, mut rounds) = (fight.start(), drawn.iter(), [0; 2], 0);
    let ending =
        loop {
            match fight.ending(fight.lost(&armies)) {
                Some(ending) => break ending,
                None if fight.is_stalled_between(&armies) => break Ending::Stalemate,
                None if rounds == fight.max_rounds => break Ending::OutOfRounds,
                None => rounds += 1,
            }
            let lines =
                Side::BOTH.map(|side| {
                    let pool = &fight.all.pools[side];
                    let sizes: std::collections::BTreeSet<u8> =
                        pool.dice().map(|die| die.sides).collect();
                    let own: Vec<_> = drawn.by_ref().take(sizes.len() * pool.len()).collect();
                    Line::of(fight.front(side, &armies[side]).iter().enumerate().map(
                        |(rank, die)| {
                            let faces = own
                                .iter()
                                .filter(|drawn| drawn.0 == die.sides)
                                .nth(gaps[side] + rank)
                                .unwrap();
                            die.score(faces.1[lane], fight.all.clamp)
                        },
                    ))
                });
            let carried = armies.each_ref().map(|army| army.carried);
            let defeats = fight.clash(&mut armies, lines.each_ref());
            gaps = Side::BOTH.map(|side| {
                if fight.best_first {
                    fight.toll(carried[side] + defeats[side]).0
                } else {
                    0
                }
            });
        };
    (
        fight.lost(&armies).map(|lost| lost as u16),
        ending.after(rounds),
    )
}

#[test]
fn every_vector_level_gives_the_same_tally() {
    let options = Options::new().trials(70_001);
    for (mechanic, fight, settings) in [
        (Mechanic::Scrud, false, "attacker=3d20 2d7@1"),
        (
            Mechanic::CancelSum,
            false,
            "attacker=60;attacker_artillery=3",
        ),
        (Mechanic::Scrud, true, "attacker=4;defender=3"),
        (Mechanic::CancelSum, true, "disorder_dice=1"),
        (Mechanic::Edna, true, ""),
    ] {
        let matchup = testing::matchup(mechanic, fight, settings);
        let tallies: Vec<Tally> = levels()
            .into_iter()
            .map(|level| tally_at(level, &matchup, &options, &()))
            .collect();
        assert_eq!(tallies[0].battles(), 70_001);
        assert!(
            tallies.iter().all(|tally| *tally == tallies[0]),
            "{mechanic} {settings}"
        );
    }
}
