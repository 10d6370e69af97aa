//! Attrition on the vector path. Counts of faces will not do, so each lane's units are really
//! sorted, by a network of comparisons that is the same in every lane.

use fearless_simd::dispatch;

use super::super::fight::{Army, Fight, WORN_OUT};
use crate::dice::{Die, Side};
use crate::engine::simulate::{Divisor, FightKernel, LANES, Lanes, Standings, VectorRoller};

/// A unit in each lane, as a number that sorts as its die does: seven bits for its score, six for
/// its modifier and three for its kind of die. One that is not rolling has no score, and one that
/// is gone is 0.
type Units = Lanes<u16>;
const SCORE: u32 = 9;
const MODIFIER: u32 = 3;
const UNSCORED: u16 = (1 << SCORE) - 1;
pub const MOST_KINDS: u16 = (1 << MODIFIER) - 1;
/// Added to scores, to keep them above 0.
const BIAS: i16 = 41;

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

pub struct Attrition {
    fight: Fight,
    hosts: [Host; 2],
}

impl Attrition {
    pub fn new(fight: &Fight) -> Self {
        Self {
            fight: fight.clone(),
            hosts: fight.start().each_ref().map(Host::new),
        }
    }
}

impl FightKernel for Attrition {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let fight = &self.fight;
        for side in Side::BOTH {
            let host = &mut self.hosts[side];
            dispatch!(roller.level, _ => host.line_up(roller, fresh, fight.frontage[side], fight.all.clamp));
        }
        for side in Side::BOTH {
            let [attacker, defender] = &mut self.hosts;
            let (own, enemy) = if side == Side::Attacker {
                (attacker, defender)
            } else {
                (defender, attacker)
            };
            let loses_ties = fight.all.ties == Some(side.enemy());
            dispatch!(roller.level, _ => own.meet(enemy, loses_ties, fight.all.overlap));
        }
        for side in Side::BOTH {
            dispatch!(roller.level, _ => self.hosts[side].suffer(fight, side, standings));
        }
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        self.hosts.iter().all(|host| host.defeats[lane] == 0)
            && self
                .fight
                .is_stalled_between(&self.hosts.each_ref().map(|host| host.army(lane)))
    }
}

/// A side's kinds of dice without their modifiers, worst first.
pub fn kinds(dice: impl Iterator<Item = Die>) -> Vec<Die> {
    let mut kinds: Vec<Die> = dice.map(|die| die.at(0)).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// One side, in every lane.
struct Host {
    kinds: Vec<Die>,
    /// The lowest modifier that a unit can have, from which the others are counted.
    floor: i8,
    start: Vec<u16>,
    /// Best first, after any gaps left by losing the best.
    units: Vec<Units>,
    gaps: Lanes<u16>,
    /// The defeats that fell on each place in the line, and on all of it.
    hits: Vec<Lanes<u16>>,
    defeats: Lanes<u16>,
    carried: Lanes<u16>,
    network: Vec<(usize, usize)>,
}

impl Host {
    fn new(army: &Army) -> Self {
        let kinds = kinds(army.units.iter().copied());
        let floor = army
            .units
            .iter()
            .map(|die| die.modifier)
            .fold(WORN_OUT, i8::min);
        let unit = |die: &Die| {
            ((die.modifier - floor) as u16) << MODIFIER
                | kinds.partition_point(|kind| *kind <= die.at(0)) as u16
        };
        let start: Vec<u16> = army.units.iter().map(unit).collect();
        Self {
            units: start.iter().map(|&unit| Lanes::splat(unit)).collect(),
            gaps: Lanes::default(),
            hits: vec![Lanes::default(); start.len()],
            defeats: Lanes::default(),
            carried: Lanes::default(),
            network: network(start.len()),
            kinds,
            floor,
            start,
        }
    }

    fn army(&self, lane: usize) -> Army {
        let standing = self
            .units
            .iter()
            .map(|units| units[lane])
            .filter(|&unit| unit > 0);
        let die = |unit: u16| {
            self.kinds[usize::from(unit & MOST_KINDS) - 1].at((unit >> MODIFIER) as i8 + self.floor)
        };
        Army {
            units: standing.map(die).collect(),
            carried: self.carried[lane].into(),
        }
    }

    #[inline(always)]
    fn sort(&mut self) {
        for &(first, second) in &self.network {
            let (before, after) = self.units.split_at_mut(second);
            order(&mut before[first], &mut after[0]);
        }
    }

    /// Rolls a die of each kind for each place, gives each unit at the front its own, and lines up.
    #[inline(always)]
    fn line_up(
        &mut self,
        roller: &mut VectorRoller,
        fresh: &Lanes<bool>,
        frontage: usize,
        clamp: bool,
    ) {
        let (mut kept, mut front) = (Lanes::<u16>::default(), Lanes::<u16>::default());
        for lane in 0..LANES {
            kept[lane] = if fresh[lane] { 0 } else { u16::MAX };
            self.carried[lane] &= kept[lane];
            front[lane] = (self.gaps[lane] & kept[lane]) + frontage as u16;
        }
        for (units, &start) in self.units.iter_mut().zip(&self.start) {
            for lane in 0..LANES {
                units[lane] = units[lane] & kept[lane] | start & !kept[lane];
            }
        }
        let lift = BIAS + i16::from(self.floor);
        for (kind, die) in (1..).zip(&self.kinds) {
            let [least, most] = match clamp {
                true => [1, die.sides].map(|face| BIAS + i16::from(die.pips(face))),
                false => [0, i16::MAX],
            };
            let is_plain = die.is_plain();
            for (place, units) in (0..).zip(&mut self.units) {
                let pips = pips(die, is_plain, &roller.roll(die, 1)[0]);
                for lane in 0..LANES {
                    let score = i16::from(pips[lane]) + (units[lane] >> MODIFIER) as i16 + lift;
                    let rolls = (units[lane] & MOST_KINDS == kind) & (place < front[lane]);
                    units[lane] |= if rolls {
                        (score.max(least).min(most) as u16) << SCORE
                    } else {
                        0
                    };
                }
            }
        }
        self.sort();
    }

    /// Marks the dice that lose.
    #[inline(always)]
    fn meet(&mut self, enemy: &Self, loses_ties: bool, overlap: bool) {
        let (edge, none) = (u16::from(loses_ties), Lanes::default());
        let mut defeats = none;
        for (place, (ours, hits)) in self.units.iter().zip(&mut self.hits).enumerate() {
            let theirs = enemy.units.get(place).unwrap_or(&none);
            for lane in 0..LANES {
                let (own, other) = (ours[lane] >> SCORE, theirs[lane] >> SCORE);
                hits[lane] = u16::from((own > 0) & (other + edge > own));
                defeats[lane] += hits[lane];
            }
        }
        self.defeats = defeats;
        if !overlap {
            return;
        }
        let (mut lowest, mut overlaps) = (none, none);
        for (place, theirs) in enemy.units.iter().enumerate() {
            let ours = self.units.get(place).unwrap_or(&none);
            for lane in 0..LANES {
                let (own, other) = (ours[lane] >> SCORE, theirs[lane] >> SCORE);
                lowest[lane] = if own > 0 { own } else { lowest[lane] };
                overlaps[lane] += u16::from((own == 0) & (other + edge > lowest[lane]));
            }
        }
        for (place, hits) in self.hits.iter_mut().enumerate() {
            let (ours, next) = (
                &self.units[place],
                self.units.get(place + 1).unwrap_or(&none),
            );
            for lane in 0..LANES {
                let is_lowest = (ours[lane] > UNSCORED) & (next[lane] <= UNSCORED);
                let more = if is_lowest { overlaps[lane] } else { 0 };
                hits[lane] += more;
                self.defeats[lane] += more;
            }
        }
    }

    /// Wears down the units that were hit, ranks the survivors, and removes those that the defeats
    /// eliminate.
    #[inline(always)]
    fn suffer(&mut self, fight: &Fight, side: Side, standings: &mut Standings) {
        let (mut standing, worn_out) = (Lanes::<u16>::default(), i16::from(WORN_OUT - self.floor));
        for (units, hits) in self.units.iter_mut().zip(&self.hits) {
            for lane in 0..LANES {
                let worn = (units[lane] & UNSCORED) as i16 - (hits[lane] << MODIFIER) as i16;
                let removed = (hits[lane] > 0) & (worn >> MODIFIER < worn_out);
                units[lane] = if removed { 0 } else { worn as u16 };
                standing[lane] += u16::from(units[lane] > 0);
            }
        }
        self.sort();

        let (per_loss, best_first) = (Divisor::new(fight.defeats_per_loss), fight.best_first);
        let carry = fight.carry && fight.defeats_per_loss > 0;
        let (units, breaks_at, mut ends) = (
            self.start.len() as u16,
            fight.breaks_at[side] as u16,
            standing,
        );
        for lane in 0..LANES {
            let (lost, carried) = per_loss.divide(self.carried[lane] + self.defeats[lane]);
            let lost = standing[lane].min(lost);
            self.carried[lane] = carried * u16::from(carry);
            self.gaps[lane] = if best_first { lost } else { 0 };
            ends[lane] -= if best_first { 0 } else { lost };
            standings.losses[side][lane] = units - standing[lane] + lost;
            standings.quits[side][lane] = standings.losses[side][lane] >= breaks_at;
        }
        let gaps = self.gaps;
        for (place, units) in (0..).zip(&mut self.units) {
            for lane in 0..LANES {
                let stays = (gaps[lane] <= place) & (place < ends[lane]);
                units[lane] *= u16::from(stays);
            }
        }
    }
}

/// What is written on faces that are counted from the best.
#[inline(always)]
fn pips(die: &Die, is_plain: bool, faces: &Lanes<u8>) -> Lanes<u8> {
    let mut pips = Lanes::splat(die.pips(die.sides));
    if is_plain {
        for lane in 0..LANES {
            pips[lane] -= faces[lane];
        }
        return pips;
    }
    for (face, &own) in (0..).zip(die.faces().iter().rev()) {
        for lane in 0..LANES {
            pips[lane] = if faces[lane] == face { own } else { pips[lane] };
        }
    }
    pips
}

#[inline(always)]
fn order(high: &mut Units, low: &mut Units) {
    for lane in 0..LANES {
        (high[lane], low[lane]) = (high[lane].max(low[lane]), high[lane].min(low[lane]));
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
