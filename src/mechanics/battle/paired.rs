//! A battle in which units pair off, as grids and engines take it.

use std::hash::{Hash, Hasher};
use std::iter::repeat_n;

use rustc_hash::FxHashMap;

use super::driver::{Driver, Field};
use super::measures::{self, Toll, Troops};
use super::{BREAK_POINT, FRONTAGE, PAIRING, SUPPORT, tell};
use crate::dice::Side;
use crate::engine::exact::{AnyWalk, Cost};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::{Error, Result};
use crate::mechanics::forces::MAX_ROUNDS;
use crate::mechanics::step::{MOST_SUPPORT, Pair};
use crate::mechanics::{Reading, Roller, Rules, Story};
use crate::odds::{Distribution, Ending, Histogram, Joint, Tally};
use crate::settings::Cell;

#[derive(Clone, Copy, Debug, Hash)]
pub struct BattleRules {
    /// Whether free units are taken in the order in which they were written.
    pub is_listed: bool,
    pub(super) frontage: usize,
    pub support: bool,
    break_point: usize,
    pub(super) max_rounds: usize,
}

/// How a side's free units help: so many in every pair, and one more in `odd` of them.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub each: u8,
    pub odd: usize,
}

impl Share {
    /// The least and the most that a pair can have.
    pub fn range(self) -> [u8; 2] {
        [self.each, self.each + u8::from(self.odd > 0)]
    }
}

impl BattleRules {
    pub fn of(cell: &Cell) -> Self {
        Self {
            is_listed: cell.word(&PAIRING) == "listed",
            frontage: cell.optional(&FRONTAGE).map_or(usize::MAX, usize::from),
            support: cell.yes(&SUPPORT),
            break_point: cell.count(&BREAK_POINT),
            max_rounds: cell.count(&MAX_ROUNDS),
        }
    }

    /// The losses at which an army of so many units quits.
    #[inline]
    pub(super) fn breaks_at(&self, units: usize) -> usize {
        (units * self.break_point).div_ceil(100)
    }

    /// Five free units give two pairs two each, and one of them a third.
    #[inline]
    pub(super) fn share_out(&self, free: usize, pairs: usize) -> Share {
        let mut share = Share {
            each: 0,
            odd: free * usize::from(self.support),
        };
        for _ in 0..MOST_SUPPORT {
            let is_enough = share.odd >= pairs;
            share.each += u8::from(is_enough);
            share.odd -= pairs * usize::from(is_enough);
        }
        share.odd *= usize::from(share.each < MOST_SUPPORT);
        share
    }

    /// Every support that a pair can have. Only a frontage leaves both sides with free units.
    pub(super) fn supports(&self) -> Vec<[u8; 2]> {
        let most = u8::from(self.support) * MOST_SUPPORT;
        let all = (0..=most).flat_map(|ours| (0..=most).map(move |theirs| [ours, theirs]));
        all.filter(|support| self.frontage < usize::MAX || support.contains(&0))
            .collect()
    }
}

/// The fight of each of the attacker's kinds with each of the defender's, one unit a side.
#[derive(Clone, Debug)]
pub struct Pairs {
    fights: Vec<Reading>,
    kinds: [usize; 2],
}

impl Pairs {
    pub fn new(kinds: [usize; 2], fight: impl Fn([usize; 2]) -> Result<Reading>) -> Result<Self> {
        let fights = Vec::new();
        let mut pairs = Self { fights, kinds };
        pairs.fights = pairs.all().map(fight).collect::<Result<_>>()?;
        if pairs.fights.iter().any(|fight| fight.pair().is_none()) {
            return Err(Error::setting(
                "mechanic",
                "its units cannot pair off in a battle",
            ));
        }
        Ok(pairs)
    }

    pub fn get(&self, kinds: [usize; 2]) -> &dyn Pair {
        self.fights[self.place(kinds)]
            .pair()
            .expect("each was asked when it was made")
    }

    pub(super) fn all(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [ours, theirs] = self.kinds;
        (0..ours).flat_map(move |own| (0..theirs).map(move |enemy| [own, enemy]))
    }

    pub(super) fn place(&self, [ours, theirs]: [usize; 2]) -> usize {
        ours * self.kinds[1] + theirs
    }

    /// That of each of a side's kinds, which is the same against any enemy.
    pub(super) fn strengths(&self, side: Side) -> Vec<u8> {
        let strength = |kind: usize| {
            let mut kinds = [0; 2];
            kinds[side] = kind;
            self.get(kinds).strength()[side]
        };
        (0..self.kinds[side]).map(strength).collect()
    }
}

#[derive(Debug)]
pub struct Paired {
    pub armies: [Vec<Troops>; 2],
    pub pairs: Pairs,
    pub rules: BattleRules,
}

impl Hash for Paired {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for army in &self.armies {
            let kinds = army
                .iter()
                .map(|kind| (kind.count, kind.cost.map(f64::to_bits)));
            Vec::from_iter(kinds).hash(state);
        }
        for fight in &self.pairs.fights {
            fight.matchup().key().hash(state);
        }
        self.rules.hash(state);
    }
}

impl Paired {
    /// The kind of each of a side's units, in the order written.
    pub(super) fn units(&self, side: Side) -> Vec<u8> {
        let kinds = (0..).zip(&self.armies[side]);
        kinds
            .flat_map(|(at, kind)| repeat_n(at, kind.count))
            .collect()
    }

    fn sizes(&self) -> [usize; 2] {
        Side::both(|side| self.armies[side].iter().map(|kind| kind.count).sum())
    }
}

/// Battles on their way to a tally.
pub(super) struct Count<'a> {
    armies: &'a [Vec<Troops>; 2],
    has_costs: [bool; 2],
    losses: FxHashMap<(u8, [u16; 2]), u32>,
    turns: [Histogram; Ending::ALL.len()],
    points: [FxHashMap<i32, u32>; 2],
    left: [Vec<Histogram>; 2],
}

impl<'a> Count<'a> {
    pub fn new(armies: &'a [Vec<Troops>; 2]) -> Self {
        Self {
            armies,
            has_costs: Side::both(|side| Troops::points(&armies[side]).is_some()),
            losses: FxHashMap::default(),
            turns: Default::default(),
            points: Default::default(),
            left: Side::both(|side| vec![Histogram::default(); armies[side].len()]),
        }
    }

    #[inline]
    pub fn add(&mut self, ending: Ending, turns: usize, lost: [usize; 2], left: &[Vec<usize>; 2]) {
        *self
            .losses
            .entry((ending as u8, lost.map(|lost| lost as u16)))
            .or_default() += 1;
        self.turns[ending as usize].add(turns as i32, 1.0);
        for side in Side::BOTH {
            if self.has_costs[side] {
                let points = Troops::points_lost(&self.armies[side], &left[side]);
                *self.points[side].entry(points).or_default() += 1;
            }
            for (kind, &left) in self.left[side].iter_mut().zip(&left[side]) {
                kind.add(left as i32, 1.0);
            }
        }
    }

    /// Its `others` are, for each side in turn, the points lost and what is left of each kind.
    pub fn finish(self) -> Tally {
        let losses = self.losses.into_iter().map(|((ending, lost), battles)| {
            (Ending::ALL[usize::from(ending)], lost, battles.into())
        });
        let mut lengths = Vec::new();
        for (ending, turns) in Ending::ALL.into_iter().zip(&self.turns) {
            lengths.extend(
                turns
                    .iter()
                    .map(|(turns, battles)| (ending, turns as usize, battles)),
            );
        }
        let mut tally = Tally::of_fights(losses, lengths, false);
        for (points, left) in self.points.into_iter().zip(self.left) {
            let points = points
                .into_iter()
                .map(|(points, battles)| (points, battles.into()));
            tally.others.push(points.collect());
            tally
                .others
                .extend(left.iter().map(|kind| kind.iter().collect()));
        }
        tally
    }
}

impl Matchup for Paired {
    fn outline(&self) -> Outline {
        /// As many dice as the vector kernels roll in the time that one unit's battle takes.
        const EFFORT_A_UNIT: usize = 250;
        let sizes = self.sizes();
        Outline {
            dice: Vec::new(),
            most: sizes,
            max_rounds: self.rules.max_rounds,
            effort: EFFORT_A_UNIT * (sizes[0] + sizes[1]),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let task = simulation.task;
        let driver = Driver::new(&self.pairs, self.rules, task)?;
        let units = Side::both(|side| self.units(side));
        simulation.one_by_one(&|rng, trials| {
            let (mut count, mut field) = (Count::new(&self.armies), Field::default());
            let mut left = Side::both(|side| vec![0; self.armies[side].len()]);
            for trial in 0..trials {
                if trial % 16 == 0 {
                    task.check()?;
                }
                let (ending, turns) =
                    driver.fight([&units[0], &units[1]], &mut field, rng, task)?;
                for side in Side::BOTH {
                    driver.count_left(&field, side, &mut left[side]);
                }
                count.add(ending, turns, field.lost, &left);
            }
            Ok(count.finish())
        })
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        Cost::ENDLESS
    }

    fn work_out(&self, _: &[&Joint], _: Task) -> Result<Tally> {
        Err(Self::is_never_exact())
    }
}

impl Paired {
    pub fn is_never_exact() -> Error {
        let problem = "a battle in which units pair off has no exact odds: use simulate or auto";
        Error::setting("engine", problem)
    }
}

impl Rules for Paired {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let mut others = tally.others.iter().cloned();
        let tolls = Side::both(|side| Toll {
            points: others.next().unwrap_or_default(),
            left: others.by_ref().take(self.armies[side].len()).collect(),
        });
        measures::read(tally, &self.armies, tolls)
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::battle(self, roller)
    }
}
