//! The odds of a cluster's readings, by walking its bands from the highest down.
//!
//! At each band, some of the dice that are left fall in it. All that has to be remembered is a few
//! counters, such as how many dice are left and how many `highest` still wants, and the readings
//! so far. icepool and eurydice walk pools in this way.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::counts::{binomials_up_to, passes_before};
use super::outcomes::{Outcomes, both};
use super::recipe::Recipe;
use super::sums::{Chances, Packing, Sums};
use crate::error::Result;
use crate::formula::graph::{Bounds, FULL, Node};

const NANOSECONDS_A_MOVE: f64 = 50.0;

/// Dice that are alike and independent. Its counter, of those that are left, has its own place.
struct Supply {
    node: usize,
    /// How often a die falls in each band.
    weights: Vec<u32>,
    /// The counter of a `highest` that is all that reads it. Dice past those wanted do not matter.
    keeper: Option<usize>,
}

/// Some of a supply's dice fall in a band.
#[derive(Clone, Copy)]
struct Fall {
    dice: i32,
    left: i32,
    chance: f64,
}

/// A way into a state, from one at the band above.
struct Move {
    from: usize,
    gain: u64,
    chance: f64,
}

struct State {
    counters: Vec<i32>,
    chances: Chances,
}

pub struct Walk<'a> {
    recipe: &'a Recipe,
    values: &'a [i32],
    supplies: Vec<Supply>,
    /// For each counter, the values that it may start at, and their chances.
    starts: Vec<Vec<(i32, f64)>>,
    /// For each reading and band, what a die adds.
    worths: Vec<Vec<i32>>,
    pub packing: Packing,
}

impl<'a> Walk<'a> {
    pub fn new(recipe: &'a Recipe, values: &'a [i32]) -> Result<Self> {
        let Recipe { nodes, bands, .. } = recipe;
        let mut sizes: Vec<Bounds> = values
            .iter()
            .map(|&value| Bounds::new(value, value))
            .collect();
        let (mut supplies, mut starts, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let (mut worths, mut ranges) = (Vec::new(), Vec::new());
        let (mut readers, mut keepers) = (vec![0; values.len() + nodes.len()], Vec::new());
        for node in nodes {
            let mut size = node.bounds(|id| sizes[id]);
            let mut supply = |faces: &[i32], weight: &dyn Fn(usize) -> usize, start| {
                let mut weights = vec![0; bands.len()];
                for (place, &face) in faces.iter().enumerate() {
                    weights[bands.partition_point(|&band| band > face)] += weight(place) as u32;
                }
                supplies.push(Supply {
                    node: sizes.len(),
                    weights,
                    keeper: None,
                });
                starts.push(start);
            };
            match *node {
                Node::Roll {
                    count,
                    ref faces,
                    ref again,
                } => {
                    let weight =
                        |place| again.len() + faces.len() * usize::from(!again.contains(&place));
                    supply(faces, &weight, vec![(values[count], 1.0)]);
                }
                // Each run of explosions ends in one die that fails, after any number that pass.
                Node::Extra {
                    count,
                    ref faces,
                    op,
                    target,
                } => {
                    let passes = |place: usize| op.holds(faces[place], values[target]);
                    let passing = (0..faces.len()).filter(|&place| passes(place)).count();
                    let runs = if passing < faces.len() {
                        values[count]
                    } else {
                        0
                    };
                    let passed = passes_before(runs, passing as f64 / faces.len() as f64);
                    size = Bounds::new(runs, runs + passed.len() as i32 - 1);
                    supply(faces, &|place| passes(place).into(), passed);
                    supply(faces, &|place| (!passes(place)).into(), vec![(runs, 1.0)]);
                }
                Node::Highest(from, kept) => {
                    keepers.push((from, others.len()));
                    others.push(vec![(values[kept], 1.0)]);
                }
                // It counts the dice still to come. Each number is tried, and the wrong ones fail.
                Node::Lowest(from, _) => {
                    let most = sizes[from].high.min(FULL * bands.len() as i32);
                    others.push((sizes[from].low..=most).map(|dice| (dice, 1.0)).collect());
                }
                Node::Beats(..) => {
                    others.push(vec![(0, 1.0)]);
                    worths.push(vec![1; bands.len()]);
                    ranges.push((0, size.high.into()));
                }
                Node::Score(pool, ref worth) => {
                    let worth: Vec<i32> = bands.iter().map(|&score| worth.of(score)).collect();
                    let at_most = |worth: i32| i64::from(worth) * i64::from(sizes[pool].high);
                    let (least, most) = worth
                        .iter()
                        .fold((0, 0), |(a, b), &worth| (worth.min(a), worth.max(b)));
                    ranges.push((at_most(least), at_most(most)));
                    worths.push(worth);
                }
                _ => {}
            }
            node.clone()
                .inputs_mut()
                .for_each(|input| readers[*input] += 1);
            sizes.push(size);
        }
        for supply in supplies
            .iter_mut()
            .filter(|supply| readers[supply.node] == 1)
        {
            let keeper = keepers.iter().find(|(from, _)| *from == supply.node);
            supply.keeper = keeper.map(|(_, counter)| starts.len() + counter);
        }
        starts.extend(others);
        let packing = Packing::new(ranges.into_iter())?;
        Ok(Self {
            recipe,
            values,
            supplies,
            starts,
            worths,
            packing,
        })
    }

    pub fn run(&self, sums: &mut Sums, budget: &mut Budget) -> Result<Outcomes> {
        let ways: f64 = self.starts.iter().map(|start| start.len() as f64).product();
        budget.foresee(200.0 * ways, ways * self.bytes_a_state())?;
        budget.spend(2000.0 + 200.0 * ways)?;
        let (mut states, mut picks) = (Vec::new(), vec![0; self.starts.len()]);
        loop {
            let picked = || {
                picks
                    .iter()
                    .zip(&self.starts)
                    .map(|(&pick, start)| start[pick])
            };
            let chance = picked().fold(1.0, |all, (_, chance)| both(all, chance));
            states.push(State {
                counters: picked().map(|(value, _)| value).collect(),
                chances: vec![(self.packing.nothing(), chance)],
            });
            if !advance(&mut picks, &self.starts) {
                break;
            }
        }
        for band in 0..self.recipe.bands.len() {
            states = self.cross(band, &states, sums, budget)?;
        }
        let chances = states.pop().map(|state| state.chances).unwrap_or_default();
        budget.spend(15.0 * chances.len() as f64)?;
        Ok(self.packing.unpack(&chances))
    }

    /// What one die of the first supply may add to the readings, and the chance of each.
    pub fn one_die(&self) -> Chances {
        let weights = &self.supplies[0].weights;
        let (all, mut die) = (weights.iter().sum::<u32>(), Vec::new());
        for (band, &weight) in weights
            .iter()
            .enumerate()
            .filter(|(_, weight)| **weight > 0)
        {
            let gains = self
                .worths
                .iter()
                .enumerate()
                .map(|(reading, worth)| self.packing.gain(reading, worth[band]));
            die.push((
                gains.fold(0, u64::wrapping_add),
                f64::from(weight) / f64::from(all),
            ));
        }
        die
    }

    fn bytes_a_state(&self) -> f64 {
        (150 + 8 * self.starts.len()) as f64
    }

    /// The states after a band. After the last there is only one.
    fn cross(
        &self,
        band: usize,
        states: &[State],
        sums: &mut Sums,
        budget: &mut Budget,
    ) -> Result<Vec<State>> {
        let bands_left = self.recipe.bands.len() - band;
        let mut binomials = Vec::new();
        for (place, supply) in self.supplies.iter().enumerate() {
            let most = states
                .iter()
                .map(|state| state.counters[place])
                .max()
                .unwrap_or(0);
            budget.spend(f64::from(100 + 40 * most + most * most))?;
            binomials.push(binomials_up_to(most, &supply.weights[band..]));
        }
        let mut falls = vec![Vec::new(); self.supplies.len()];
        let a_move = NANOSECONDS_A_MOVE + 3.0 * self.recipe.nodes.len() as f64;
        let (mut all_moves, mut nanoseconds) = (0.0, 0.0);
        for state in states {
            let moves = self.list_falls(&state.counters, &binomials, &mut falls);
            all_moves += moves;
            nanoseconds +=
                moves * (a_move + state.chances.len() as f64 * self.packing.nanoseconds());
        }
        // The bands below are seldom much cheaper, and a refusal should come before the work.
        let foreseen = nanoseconds * (bands_left as f64 / 2.0).max(1.0);
        let mut bytes = all_moves * size_of::<Move>() as f64;
        budget.foresee(foreseen, bytes)?;

        let (mut places, mut ways_in) = (FxHashMap::default(), Vec::<(Vec<i32>, Vec<Move>)>::new());
        let (mut picks, mut counters) = (vec![0; falls.len()], vec![0; self.starts.len()]);
        let mut dice = vec![0; self.values.len() + self.recipe.nodes.len()];
        for (from, state) in states.iter().enumerate() {
            self.list_falls(&state.counters, &binomials, &mut falls);
            loop {
                budget.spend(a_move)?;
                counters.copy_from_slice(&state.counters);
                dice.fill(0);
                let mut chance = 1.0;
                for (place, supply) in self.supplies.iter().enumerate() {
                    let fall = falls[place][picks[place]];
                    dice[supply.node] += fall.dice;
                    (counters[place], chance) = (fall.left, both(chance, fall.chance));
                }
                if let Some(gain) = self.follow(band, &mut dice, &mut counters[falls.len()..]) {
                    if bands_left == 1 {
                        counters.fill(0);
                    }
                    let place = places.get(&counters).copied().unwrap_or(ways_in.len());
                    if place == ways_in.len() {
                        bytes += self.bytes_a_state();
                        budget.foresee(0.0, bytes)?;
                        budget.spend(200.0)?;
                        places.insert(counters.clone(), place);
                        ways_in.push((counters.clone(), Vec::new()));
                    }
                    ways_in[place].1.push(Move { from, gain, chance });
                }
                if !advance(&mut picks, &falls) {
                    break;
                }
            }
        }

        let mut next = Vec::new();
        for (counters, moves) in ways_in {
            for Move { from, gain, chance } in moves {
                let before = &states[from].chances;
                budget.spend(before.len() as f64 * self.packing.nanoseconds())?;
                budget.foresee(0.0, bytes + sums.bytes())?;
                sums.add(&self.packing, before, gain, chance);
            }
            let chances = sums.take(&self.packing);
            bytes += size_of_val(&chances[..]) as f64;
            next.push(State { counters, chances });
        }
        Ok(next)
    }

    /// Lists how each supply's dice can fall in a band, and says in how many ways they all can.
    fn list_falls(
        &self,
        counters: &[i32],
        binomials: &[Vec<Vec<f64>>],
        falls: &mut [Vec<Fall>],
    ) -> f64 {
        for (place, falls) in falls.iter_mut().enumerate() {
            let wanted = self.supplies[place]
                .keeper
                .map_or(i32::MAX, |keeper| counters[keeper]);
            let (all, mut enough) = (counters[place], 0.0);
            falls.clear();
            for (dice, &chance) in (0..).zip(&binomials[place][all as usize]) {
                if dice >= wanted {
                    enough += chance;
                } else if chance > 0.0 {
                    falls.push(Fall {
                        dice,
                        left: all - dice,
                        chance,
                    });
                }
            }
            if enough > 0.0 {
                falls.push(Fall {
                    dice: wanted,
                    left: 0,
                    chance: enough,
                });
            }
        }
        falls.iter().map(|falls| falls.len() as f64).product()
    }

    /// From the supplies' dice in a band, finds each pool's, and gives what the readings gain.
    /// There is nothing if that shows a `lowest` to have tried the wrong number of dice.
    #[inline]
    fn follow(&self, band: usize, dice: &mut [i32], counters: &mut [i32]) -> Option<u64> {
        let Self { recipe, values, .. } = self;
        let (mut counters, mut reading, mut gain) = (counters.iter_mut(), 0, 0_u64);
        for (id, node) in (values.len()..).zip(&recipe.nodes) {
            dice[id] = match *node {
                Node::Only(from, op, target) => {
                    dice[from] * op.apply(recipe.bands[band], values[target])
                }
                Node::Join(a, b) => (dice[a] + dice[b]).min(FULL),
                Node::Cancel(a, b) => (dice[a] - dice[b]).max(0),
                Node::Unmatched(a, b) => dice[a] * i32::from(dice[b] == 0),
                Node::Either(test, a, b) => dice[if values[test] != 0 { a } else { b }],
                Node::Highest(from, _) => {
                    let wanted = counters.next()?;
                    let kept = dice[from].min(*wanted);
                    *wanted -= kept;
                    kept
                }
                Node::Lowest(from, kept) => {
                    let to_come = counters.next()?;
                    let before = values[kept].min(*to_come);
                    *to_come -= dice[from];
                    if *to_come < 0 || *to_come > 0 && band + 1 == recipe.bands.len() {
                        return None;
                    }
                    before - values[kept].min(*to_come)
                }
                // The counter is how much longer our line is than theirs so far.
                Node::Beats(ours, theirs) => {
                    let lead = counters.next()?;
                    let beaten = dice[theirs].min(*lead).max(0);
                    *lead += dice[ours] - dice[theirs];
                    beaten
                }
                Node::Score(pool, _) => dice[pool],
                _ => dice[id],
            };
            if node.is_reading() {
                gain = gain.wrapping_add(
                    self.packing
                        .gain(reading, dice[id] * self.worths[reading][band]),
                );
                reading += 1;
            }
        }
        Some(gain)
    }
}

/// Turns to the next way to pick one from each list. After the last it is back at the first.
#[inline]
fn advance<T>(picks: &mut [usize], lists: &[Vec<T>]) -> bool {
    for (pick, list) in picks.iter_mut().zip(lists) {
        *pick += 1;
        if *pick < list.len() {
            return true;
        }
        *pick = 0;
    }
    false
}
