//! The vector reader: each node of a round's graph is worked out for a batch of battles at once.

mod pools;
mod rolls;

use std::ops::RangeInclusive;

use fearless_simd::dispatch;

use self::rolls::{Die, Rolls};
use super::cluster::clusters;
use super::graph::{Bounds, Entry, Id, Input, Node};
use super::mistake::{Fault, Mistake};
use super::round::{Check, Round};
use super::tree::{CEILING, Op};
use super::{Combatant, Formula, Want};
use crate::dice::Side;
use crate::engine::simulate::{LANES, Lanes, Rolling, VectorRoller};

/// Counts of dice that a batch may keep for each lane, which come to 50 MB.
const MOST_COUNTS: usize = 200_000;

/// Rolls one round in every lane.
#[derive(Clone)]
pub struct Batch {
    steps: Vec<Step>,
    /// By node, the place of its number or its pool.
    places: Vec<usize>,
    #[expect(
        clippy::vec_box,
        reason = "boxes are swapped, where lanes would be copied"
    )]
    numbers: Vec<Box<Lanes<i32>>>,
    /// Where the next number is made, before it changes places with the one that it replaces.
    spare: Box<Lanes<i32>>,
    /// For each band of a pool, highest first, how many of its dice reach that band.
    pools: Vec<Vec<Lanes<u8>>>,
    inputs: Vec<(Side, Input, usize)>,
    wanted: Vec<(usize, RangeInclusive<i32>)>,
    checks: Vec<Check>,
    rolls: Rolls,
    effort: usize,
}

#[derive(Clone)]
struct Step {
    /// It reads places, and not nodes.
    node: Node,
    place: usize,
    bands: Vec<i32>,
    /// For each band, how many faces of a roll reach it, or what a score gains by it.
    by_band: Vec<i32>,
    bounds: Bounds,
}

impl Batch {
    /// Every lane has the same two sides.
    pub fn new(
        formula: &Formula,
        sides: &[Combatant; 2],
        wants: &[Want],
    ) -> crate::error::Result<Self> {
        Ok(Self::of(
            formula,
            Round::new(formula, sides, wants, false)?,
        )?)
    }

    /// The sides have at most these dice, units and support. [`Self::stand`] says what they have in
    /// each lane.
    pub fn varying(
        formula: &Formula,
        sides: &[Combatant; 2],
        wants: &[Want],
    ) -> crate::error::Result<Self> {
        Ok(Self::of(formula, Round::new(formula, sides, wants, true)?)?)
    }

    fn of(formula: &Formula, round: Round) -> Result<Self, Mistake> {
        let Round {
            graph,
            wanted,
            checks,
        } = round;
        let mut roots = wanted.clone();
        roots.extend(checks.iter().map(|check| check.fails));
        let needed = graph.needed_for(roots.iter().copied());
        let (mut bands, mut counts) = (vec![Vec::new(); graph.entries.len()], 0);
        for cluster in clusters(&graph, &needed) {
            counts += cluster.members.len() * cluster.bands.len();
            if counts > MOST_COUNTS {
                let last = &formula.lines[formula.lines.len() - 1];
                return Err(last.source.mistake(last.at, Fault::Intricate.problem()));
            }
            for member in cluster.members {
                bands[member] = cluster.bands.clone();
            }
        }
        let mut batch = Self {
            steps: Vec::new(),
            places: vec![0; graph.entries.len()],
            numbers: Vec::new(),
            spare: Box::default(),
            pools: Vec::new(),
            inputs: Vec::new(),
            wanted: Vec::new(),
            checks,
            rolls: Rolls::default(),
            effort: counts / 2,
        };
        let mut last_reader = vec![0; graph.entries.len()];
        for &id in &needed {
            graph[id].inputs().for_each(|input| last_reader[input] = id);
        }
        for root in roots {
            last_reader[root] = Id::MAX;
        }
        // A number's place is used again after its last reader, so that all stay in the nearest cache.
        let mut free = Vec::new();
        for id in needed {
            for input in graph[id].inputs() {
                let node = &graph[input].node;
                let is_made =
                    !node.is_pool() && !matches!(node, Node::Constant(_) | Node::Input(..));
                if is_made && last_reader[input] == id {
                    last_reader[input] = Id::MAX;
                    free.push(batch.places[input]);
                }
            }
            batch.add(id, &graph[id], std::mem::take(&mut bands[id]), &mut free);
        }
        for id in wanted {
            let bounds = graph[id].bounds;
            batch
                .wanted
                .push((batch.places[id], bounds.low..=bounds.high));
        }
        Ok(batch)
    }

    fn add(&mut self, id: Id, entry: &Entry, bands: Vec<i32>, free: &mut Vec<usize>) {
        let mut node = entry.node.clone();
        node.inputs_mut()
            .for_each(|input| *input = self.places[*input]);
        let place = if node.is_pool() {
            self.pools.push(vec![Lanes::default(); bands.len()]);
            self.pools.len() - 1
        } else if let Some(place) =
            free.pop_if(|_| !matches!(node, Node::Constant(_) | Node::Input(..)))
        {
            place
        } else {
            self.numbers
                .push(Box::new(Lanes::splat(entry.constant().unwrap_or(0))));
            self.numbers.len() - 1
        };
        self.places[id] = place;
        match node {
            Node::Constant(_) => return,
            Node::Input(side, input) => return self.inputs.push((side, input, place)),
            Node::Roll { .. } => {
                self.effort += entry.bounds.high as usize * bands.len().div_ceil(6)
            }
            Node::Extra { .. } => self.effort += 4 * bands.len(),
            _ => self.effort += 1,
        }
        let of_band = |band: usize| match &node {
            Node::Roll { faces, .. } | Node::Extra { faces, .. } => {
                faces.iter().filter(|&&face| face >= bands[band]).count() as i32
            }
            Node::Score(_, worth) => {
                worth.of(bands[band]) - bands.get(band + 1).map_or(0, |&below| worth.of(below))
            }
            _ => 0,
        };
        self.steps.push(Step {
            by_band: (0..bands.len()).map(of_band).collect(),
            bounds: entry.bounds,
            node,
            place,
            bands,
        });
    }

    /// Says how a side stands in each lane, for the rolls that follow.
    pub fn stand(
        &mut self,
        side: Side,
        rolling: &Rolling,
        units: &Lanes<u8>,
        first_round: &Lanes<bool>,
        support: &Lanes<u8>,
    ) {
        for &(_, input, place) in self.inputs.iter().filter(|input| input.0 == side) {
            let bytes = match input {
                Input::FirstRank => &rolling.first,
                Input::EndRank => &rolling.end,
                Input::Units => units,
                Input::FirstRound => &Lanes(first_round.map(u8::from)),
                Input::Support => support,
            };
            for (number, &byte) in self.numbers[place].iter_mut().zip(bytes.iter()) {
                *number = byte.into();
            }
        }
    }

    /// It fails if any lane divides by 0 or passes a limit.
    pub fn roll(&mut self, roller: &mut VectorRoller) -> Result<(), Mistake> {
        for Step {
            node,
            place,
            bands,
            by_band,
            bounds,
        } in &self.steps
        {
            if node.is_pool() {
                let (pools, rest) = self.pools.split_at_mut(*place);
                let (numbers, made) = (&self.numbers[..], &mut rest[0][..]);
                match node {
                    Node::Roll {
                        count,
                        faces,
                        again,
                    } => {
                        let die = Die {
                            sides: faces.len(),
                            reaching: by_band,
                            again: again.clone(),
                        };
                        self.rolls.roll(roller, &numbers[*count], &die, made);
                    }
                    Node::Extra {
                        count,
                        faces,
                        op,
                        target,
                    } => {
                        let die = Die {
                            sides: faces.len(),
                            reaching: by_band,
                            again: 0..0,
                        };
                        let test = (*op, &*numbers[*target]);
                        self.rolls
                            .explode(roller, &numbers[*count], &die, test, bands, made);
                    }
                    _ => {
                        dispatch!(roller.level, _ => pools::make(node, bands, pools, numbers, made))
                    }
                }
            } else {
                let (numbers, pools, made) = (&self.numbers[..], &self.pools[..], &mut *self.spare);
                dispatch!(roller.level, _ => match *node {
                    Node::Apply(op, a, b) => apply(op, &numbers[a], &numbers[b], *bounds, made),
                    Node::If(test, a, b) => select(&numbers[test], &numbers[a], &numbers[b], made),
                    Node::Score(pool, _) => pools::score(&pools[pool], by_band, *bounds, made),
                    Node::Beats(ours, theirs) => pools::beats(&pools[ours], &pools[theirs], made),
                    _ => {}
                });
                std::mem::swap(&mut self.spare, &mut self.numbers[*place]);
            }
        }
        for check in &self.checks {
            let fails = &self.numbers[self.places[check.fails]];
            if fails.iter().fold(0, |any, lane| any | lane) != 0 {
                return Err(check.mistake.clone());
            }
        }
        Ok(())
    }

    /// What the last roll gave for one of the wants.
    #[inline]
    pub fn values(&self, want: usize) -> &Lanes<i32> {
        &self.numbers[self.wanted[want].0]
    }

    /// No value of that want lies outside it.
    pub fn range(&self, want: usize) -> RangeInclusive<i32> {
        self.wanted[want].1.clone()
    }

    /// Roughly how many dice could be rolled in the time that one battle takes.
    pub fn effort(&self) -> usize {
        self.effort
    }
}

/// Each operation has its own loop, so that none decides what to do lane by lane.
#[inline(always)]
fn apply(op: Op, a: &Lanes<i32>, b: &Lanes<i32>, bounds: Bounds, made: &mut Lanes<i32>) {
    macro_rules! loops {
        ($($op:ident)*) => {
            match op {
                // Only a product of values within the limit can overflow.
                Op::Add => for lane in 0..LANES {
                    made[lane] = a[lane].wrapping_add(b[lane]);
                },
                Op::Subtract => for lane in 0..LANES {
                    made[lane] = a[lane].wrapping_sub(b[lane]);
                },
                Op::Multiply if bounds.low > -CEILING && bounds.high < CEILING => for lane in 0..LANES {
                    made[lane] = a[lane].wrapping_mul(b[lane]);
                },
                Op::Divide => for lane in 0..LANES {
                    made[lane] = divide(a[lane], b[lane]);
                },
                $(Op::$op => for lane in 0..LANES {
                    made[lane] = Op::$op.apply(a[lane], b[lane]);
                },)*
            }
        };
    }
    loops!(Multiply Min Max And Or Equal Unequal Less AtMost More AtLeast);
}

/// Vectors cannot divide whole numbers, but an `f32` is exact up to the limit on values.
#[inline(always)]
fn divide(a: i32, b: i32) -> i32 {
    // Adding 1.5 × 2²³ rounds to a whole number, and leaves it in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let nearest = (a as f32 / b as f32 + ROUNDER)
        .to_bits()
        .wrapping_sub(ROUNDER.to_bits()) as i32;
    let over = a.wrapping_sub(nearest.wrapping_mul(b));
    let quotient = nearest.wrapping_sub(((over != 0) & (over ^ b < 0)).into());
    if b == 0 { 0 } else { quotient }
}

#[inline(always)]
fn select<T: Copy>(test: &Lanes<i32>, then: &Lanes<T>, otherwise: &Lanes<T>, made: &mut Lanes<T>) {
    for lane in 0..LANES {
        made[lane] = std::hint::select_unpredictable(test[lane] != 0, then[lane], otherwise[lane]);
    }
}

#[cfg(test)]
mod tests {
    use super::{Op, divide};

    #[test]
    fn dividing_by_floats_rounds_down_exactly() {
        let numbers = || {
            (-40..=40)
                .chain(999_960..=1_000_000)
                .chain(-1_000_000..-999_960)
                .chain([333_333, 500_000])
        };
        for a in numbers() {
            for b in numbers() {
                assert_eq!(divide(a, b), Op::Divide.apply(a, b), "{a} / {b}");
            }
        }
    }
}
