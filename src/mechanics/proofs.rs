//! What the mechanics' tests share: lists of every roll, and the dice that a kernel threw.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use fearless_simd::Level;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::{Mechanic, Roller, Rules};
use crate::dice::{Die, Pool, Side};
use crate::engine::simulate::{self, Lanes, Rolling, Stream, VectorRoller};
use crate::engine::{Matchup, Options, Task, exact};
use crate::odds::{Joint, Marginal, Tally};
use crate::testing::rules;

impl dyn Rules {
    /// The rules as one mechanic's own type, for a test of that mechanic.
    pub fn of_type<T: Rules>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

pub fn worked_out(matchup: &dyn Matchup) -> Tally {
    exact::tallies(&[matchup], None, Task::UNWATCHED)
        .unwrap()
        .remove(0)
}

pub fn rolls(dice: &[Die]) -> usize {
    dice.iter()
        .fold(1, |rolls, die| rolls.saturating_mul(die.sides.into()))
}

/// The scores of every roll of some dice.
pub fn every_roll(dice: &[Die], clamp: bool) -> impl Iterator<Item = Vec<i8>> {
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
pub fn assert_same(ours: &Joint, listed: &Joint) {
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

/// The faces of one way for a battle to go, each with its die's sides, and how many are used.
#[derive(Default)]
struct Script {
    faces: Vec<(u8, u8)>,
    used: usize,
}

/// Tells a battle once for each way that its dice can fall, unless there are over `most`.
fn every_story(rules: &dyn Rules, most: f64) -> Option<Vec<(Tally, f64)>> {
    let (script, mut stories) = (Rc::new(RefCell::new(Script::default())), Vec::new());
    loop {
        let shared = script.clone();
        let mut roller = Roller::from_source(move |sides| {
            let Script { faces, used } = &mut *shared.borrow_mut();
            faces.resize(faces.len().max(*used + 1), (1, sides));
            *used += 1;
            faces[*used - 1].0
        });
        let tally = rules.tell(&mut roller).unwrap().tally;
        let Script { faces, used } = &mut *script.borrow_mut();
        let ways: f64 = faces.iter().map(|&(_, sides)| f64::from(sides)).product();
        if ways > 100.0 * most || stories.len() as f64 > most {
            return None;
        }
        stories.push((tally, 1.0 / ways));
        while faces.pop_if(|(face, sides)| face == sides).is_some() {}
        let Some((face, _)) = faces.last_mut() else {
            return Some(stories);
        };
        (*face, *used) = (*face + 1, 0);
    }
}

/// Holds the exact odds to the plain rules. It is false if there were too many rolls to list.
pub fn is_held_to_every_roll(mechanic: Mechanic, fight: bool, settings: &str) -> bool {
    is_listed_rightly(&*rules(mechanic, fight, settings))
}

pub fn is_listed_rightly(rules: &dyn Rules) -> bool {
    let Some(stories) = every_story(rules, 3000.0) else {
        return false;
    };
    let exact = worked_out(rules.matchup());
    let assert_listed = |part: &dyn Fn(&Tally) -> &Joint| {
        let told = stories
            .iter()
            .flat_map(|(tally, chance)| part(tally).iter().map(|(pair, _)| (pair, *chance)));
        assert_same(part(&exact), &told.collect());
    };
    assert_listed(&|tally| &tally.sides);
    assert_listed(&|tally| &tally.endings);
    (0..exact.by_ending.len()).for_each(|ending| assert_listed(&|tally| &tally.by_ending[ending]));
    for (at, exact) in exact.others.iter().enumerate() {
        let told = stories.iter().flat_map(|(tally, chance)| {
            let own = as_joint(&tally.others[at]);
            Vec::from_iter(own.iter().map(|(pair, _)| (pair, *chance)))
        });
        assert_same(&as_joint(exact), &told.collect());
    }
    true
}

fn as_joint(marginal: &Marginal) -> Joint {
    let halves = |number: i32| [(number >> 16) as u16, number as u16];
    let entries = marginal.iter();
    entries.map(|(n, weight)| (halves(n), weight)).collect()
}

pub fn assert_engines_agree(mechanic: Mechanic, fight: bool, settings: &str, trials: u64) {
    let rules = rules(mechanic, fight, settings);
    assert_agree_on(rules.matchup(), fight, settings, trials);
}

pub fn assert_agree_on(matchup: &dyn Matchup, fight: bool, settings: &str, trials: u64) {
    let options = Options::new().trials(trials);
    let simulated = simulate::tally(matchup, &options, Task::UNWATCHED).unwrap();
    let exact = worked_out(matchup);
    assert!((exact.sides.total() - 1.0).abs() < 1e-9, "{settings}");
    assert_fits(&simulated.sides, &exact.sides, settings);
    assert_eq!(simulated.others.len(), exact.others.len(), "{settings}");
    for (simulated, exact) in simulated.others.iter().zip(&exact.others) {
        assert_fits(&as_joint(simulated), &as_joint(exact), settings);
    }
    if fight {
        assert_fits(&simulated.endings, &exact.endings, settings);
    }
}

/// Every vector level that this machine has.
pub fn levels() -> Vec<Level> {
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

/// A roller for each level, which remembers the dice that it rolls.
pub fn rollers() -> impl Iterator<Item = VectorRoller> {
    levels().into_iter().map(|level| {
        let mut roller = VectorRoller::new(level);
        roller.begin(Stream::new(7, &[]), 0);
        roller.thrown = Some(Vec::new());
        roller
    })
}

/// The faces that were thrown in one lane, in order.
pub struct Thrown<'a> {
    dice: std::slice::Iter<'a, (u8, Lanes<u8>)>,
    lane: usize,
}

impl<'a> Thrown<'a> {
    pub fn in_lane(roller: &'a VectorRoller, lane: usize) -> Self {
        Self {
            dice: roller.thrown.as_ref().unwrap().iter(),
            lane,
        }
    }

    pub fn face(&mut self, sides: u8) -> u8 {
        let (thrown, faces) = self.dice.next().unwrap();
        assert!(*thrown == sides && faces[self.lane] < sides);
        sides - faces[self.lane]
    }

    pub fn face_of(&mut self, die: Die) -> u8 {
        let first = self.face(die.sides);
        let second = if die.rerolled > 0 {
            self.face(die.sides)
        } else {
            first
        };
        if first <= die.rerolled { second } else { first }
    }

    /// The scores of each side's units that roll, by rank.
    pub fn scores(
        &mut self,
        pools: &[Pool; 2],
        clamp: bool,
        rolling: Option<&[Rolling; 2]>,
    ) -> [Vec<i8>; 2] {
        Side::both(|side| {
            let all: Vec<i8> = pools[side]
                .dice()
                .map(|die| die.score(self.face_of(die), clamp))
                .collect();
            match rolling.map(|rolling| &rolling[side]) {
                Some(ranks) => {
                    all[ranks.first[self.lane].into()..ranks.end[self.lane].into()].to_vec()
                }
                None => all,
            }
        })
    }
}

/// In each lane, some ranks that roll. Lane 0 has them all, so that every die is thrown.
pub fn some_ranks(pools: &[Pool; 2], least: usize) -> [Rolling; 2] {
    pools.each_ref().map(|pool| {
        let first = |lane: usize| lane % pool.len().max(1);
        let end = |lane: usize| (pool.len() - lane / 7 % (pool.len() + 1)).max(first(lane) + least);
        Rolling {
            first: Lanes(std::array::from_fn(|lane| first(lane) as u8)),
            end: Lanes(std::array::from_fn(|lane| end(lane) as u8)),
        }
    })
}
