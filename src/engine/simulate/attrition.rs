//! SCRUD with attrition. Which unit rolled which die matters, so counts of faces will not do: each
//! lane's units are really sorted, by a network of comparisons that is the same in every lane.

use fearless_simd::prelude::*;

use super::hand::{Row, row};
use super::stream::Dice;
use super::{Counters, LANES};
use crate::dice::{Die, Side};
use crate::engine::Watch;
use crate::mechanics::Ending;
use crate::mechanics::scrud::{Army, Fight, WORN_OUT};

/// A unit in each lane, as a number that sorts as its die does: a byte each for its score, its
/// modifier and its sides. One that is not rolling has no score, and one that is gone is 0.
type Units = [i32; LANES];
/// Added to scores and modifiers, to keep them above 0.
const BIAS: i32 = 64;
const UNIT: i32 = 0xffff;

fn unit(die: Die) -> i32 {
    (i32::from(die.modifier) + BIAS) << 8 | i32::from(die.sides)
}

/// The pairs of places to compare, in turn, to sort so many things (Batcher's odd-even merge).
fn network(count: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for merged in (0..8)
        .map(|power| 1 << power)
        .take_while(|&merged| merged < count)
    {
        for gap in std::iter::successors(Some(merged), |gap| Some(gap / 2).filter(|&gap| gap > 0)) {
            let firsts =
                (gap % merged..count - gap).filter(|first| (first - gap % merged) / gap % 2 == 0);
            let within =
                firsts.filter(|first| first / (2 * merged) == (first + gap) / (2 * merged));
            pairs.extend(within.map(|first| (first, first + gap)));
        }
    }
    pairs
}

/// One side, in every lane.
struct Host<S: Simd> {
    start: Vec<i32>,
    /// Best first, after any gaps left by losing the best.
    units: Vec<Units>,
    gaps: [i32; LANES],
    /// The defeats that fell on each place in the line.
    hits: Vec<Units>,
    carried: [usize; LANES],
    network: Vec<(usize, usize)>,
    sizes: Vec<u8>,
    faces: Vec<Row<S>>,
}

impl<S: Simd> Host<S> {
    fn new(simd: S, army: &Army) -> Self {
        let start: Vec<i32> = army.units.iter().map(|&die| unit(die)).collect();
        let mut sizes: Vec<u8> = army.units.iter().map(|die| die.sides).collect();
        sizes.sort_unstable();
        sizes.dedup();
        Self {
            units: start.iter().map(|&unit| [unit; LANES]).collect(),
            gaps: [0; LANES],
            hits: vec![[0; LANES]; start.len()],
            carried: [0; LANES],
            network: network(start.len()),
            faces: vec![row(simd, 0); start.len()],
            sizes,
            start,
        }
    }

    fn restart(&mut self, lane: usize) {
        self.units
            .iter_mut()
            .zip(&self.start)
            .for_each(|(units, &unit)| units[lane] = unit);
        (self.gaps[lane], self.carried[lane]) = (0, 0);
    }

    fn army(&self, lane: usize) -> Army {
        let standing = self
            .units
            .iter()
            .map(|units| units[lane])
            .filter(|&unit| unit > 0);
        let units = standing.map(|unit| Die {
            modifier: ((unit >> 8) - BIAS) as i8,
            sides: unit as u8,
        });
        Army {
            units: units.collect(),
            carried: self.carried[lane],
        }
    }

    #[inline(always)]
    fn sort(&mut self) {
        for &(first, second) in &self.network {
            let (before, after) = self.units.split_at_mut(second);
            for (high, low) in before[first].iter_mut().zip(&mut after[0]) {
                (*high, *low) = ((*high).max(*low), (*high).min(*low));
            }
        }
    }

    /// Rolls a die of each size for each place, gives each unit at the front its own, and lines up.
    #[inline(always)]
    fn line_up(&mut self, dice: &mut impl Dice<S>, frontage: usize, clamp: bool) {
        for &sides in &self.sizes {
            dice.fill(sides, self.faces.as_flattened_mut());
            let (least, most) = if clamp {
                (BIAS + 1, BIAS + i32::from(sides))
            } else {
                (0, 255)
            };
            for ((place, units), faces) in (0..).zip(&mut self.units).zip(&self.faces) {
                let mut shown = [[0; 32]; LANES / 32];
                for (shown, faces) in shown.iter_mut().zip(faces) {
                    *shown = faces.to_array();
                }
                for ((unit, &face), &gaps) in
                    units.iter_mut().zip(shown.as_flattened()).zip(&self.gaps)
                {
                    let score = (i32::from(face) + 1 + (*unit >> 8 & 0xff))
                        .max(least)
                        .min(most);
                    let rolls =
                        (*unit & 0xff == i32::from(sides)) & (place < gaps + frontage as i32);
                    *unit |= if rolls { score << 16 } else { 0 };
                }
            }
        }
        self.sort();
    }

    /// Marks the dice that lose, and gives the defeats in each lane.
    #[inline(always)]
    fn meet(&mut self, enemy: &Self, loses_ties: bool, overlap: bool) -> Units {
        let (edge, none) = (i32::from(loses_ties), [0; LANES]);
        let (mut defeats, mut lowest, mut overlaps) = (none, none, none);
        for place in 0..self.units.len().max(enemy.units.len()) {
            let [ours, theirs] =
                [&self.units, &enemy.units].map(|line| line.get(place).unwrap_or(&none));
            let mut hits = none;
            for lane in 0..LANES {
                let (own, other) = (ours[lane] >> 16, theirs[lane] >> 16);
                lowest[lane] = if own > 0 { own } else { lowest[lane] };
                let beaten = i32::from(other + edge > lowest[lane]);
                hits[lane] = if own > 0 { beaten } else { 0 };
                overlaps[lane] += beaten - hits[lane];
                defeats[lane] += hits[lane];
            }
            self.hits
                .get_mut(place)
                .into_iter()
                .for_each(|own| *own = hits);
        }
        for (place, hits) in self.hits.iter_mut().enumerate().filter(|_| overlap) {
            let next = self.units.get(place + 1).unwrap_or(&none);
            for lane in 0..LANES {
                let is_lowest = (self.units[place][lane] > UNIT) & (next[lane] <= UNIT);
                let more = if is_lowest { overlaps[lane] } else { 0 };
                hits[lane] += more;
                defeats[lane] += more;
            }
        }
        defeats
    }

    /// Wears down the units that were hit, ranks the survivors, and removes those that the defeats
    /// eliminate. Gives the units left in each lane.
    #[inline(always)]
    fn suffer(&mut self, fight: &Fight, tolls: &[(usize, usize)], defeats: &Units) -> Units {
        let mut standing = [0; LANES];
        for (units, hits) in self.units.iter_mut().zip(&self.hits) {
            for lane in 0..LANES {
                let worn = (units[lane] & UNIT) - (hits[lane] << 8);
                let removed = (hits[lane] > 0) & (worn >> 8 < BIAS + i32::from(WORN_OUT));
                units[lane] = if removed { 0 } else { worn };
                standing[lane] += i32::from(units[lane] > 0);
            }
        }
        self.sort();
        let mut ends = standing;
        for lane in 0..LANES {
            let (lost, carried) = tolls[self.carried[lane] + defeats[lane] as usize];
            let lost = standing[lane].min(lost as i32);
            (standing[lane], self.carried[lane]) = (standing[lane] - lost, carried);
            (self.gaps[lane], ends[lane]) = if fight.best_first {
                (lost, ends[lane])
            } else {
                (0, standing[lane])
            };
        }
        for (place, units) in (0..).zip(&mut self.units) {
            for lane in 0..LANES {
                let stays = (self.gaps[lane] <= place) & (place < ends[lane]);
                units[lane] = if stays { units[lane] } else { 0 };
            }
        }
        standing
    }
}

#[inline(always)]
pub fn fight<S: Simd>(
    simd: S,
    fight: &Fight,
    mut dice: impl Dice<S>,
    trials: usize,
    counters: &mut Counters,
    watch: &dyn Watch,
) {
    /// The quiet rounds after which it is worth looking for a stalemate, which is slow.
    const QUIET: usize = 6;
    let (start, units) = (fight.start(), fight.units());
    let tolls: Vec<_> = (0..=fight.defeats_per_loss + units[0].max(units[1]))
        .map(|defeats| fight.toll(defeats))
        .collect();
    let [mut attacker, mut defender] = start.each_ref().map(|army| Host::new(simd, army));
    // For each lane with a fight in it: the rounds fought, and the one in which a defeat last fell.
    let mut clocks = [None; LANES];
    let (mut started, mut finished) = (trials.min(LANES), 0);
    clocks[..started].fill(Some((0, 0)));
    while finished < trials && !watch.stopped() {
        attacker.line_up(&mut dice, fight.frontage[0], fight.all.clamp);
        defender.line_up(&mut dice, fight.frontage[1], fight.all.clamp);
        let defeats = [
            attacker.meet(
                &defender,
                fight.all.ties == Some(Side::Defender),
                fight.all.overlap,
            ),
            defender.meet(
                &attacker,
                fight.all.ties == Some(Side::Attacker),
                fight.all.overlap,
            ),
        ];
        let left = [
            attacker.suffer(fight, &tolls, &defeats[0]),
            defender.suffer(fight, &tolls, &defeats[1]),
        ];
        for (lane, clock) in clocks.iter_mut().enumerate() {
            let Some((rounds, changed)) = clock else {
                continue;
            };
            *rounds += 1;
            *changed = if defeats[0][lane] + defeats[1][lane] > 0 {
                *rounds
            } else {
                *changed
            };
            let (lost, last) = (
                Side::BOTH.map(|side| units[side] - left[side][lane] as usize),
                *rounds == fight.max_rounds,
            );
            let stalled = || fight.is_stalled_between(&[attacker.army(lane), defender.army(lane)]);
            let (ending, rounds) = match fight.ending(lost) {
                Some(ending) => (ending, *rounds),
                None if (last || *rounds == *changed + QUIET) && stalled() => {
                    (Ending::Stalemate, *changed)
                }
                None if last => (Ending::OutOfRounds, *rounds),
                None => continue,
            };
            counters.add(lost.map(|lost| lost as u16), ending, rounds);
            attacker.restart(lane);
            defender.restart(lane);
            *clock = (started < trials).then_some((0, 0));
            (started, finished) = (started + 1, finished + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::network;

    #[test]
    fn the_network_sorts_at_every_size() {
        for count in 1..=200 {
            let network = network(count);
            for stride in [1, 7, 101, 199] {
                let mut things: Vec<usize> =
                    (0..count).map(|at| (at * at + at) * stride % 211).collect();
                for &(first, second) in &network {
                    if things[first] < things[second] {
                        things.swap(first, second);
                    }
                }
                assert!(things.is_sorted_by(|a, b| a >= b), "{count} things");
            }
        }
    }
}
