//! Exact one-for-one cancelling of many dice, of one kind a side.
//!
//! On some set of scores the attacker has more dice than the defender, and on the rest it has not.
//! Given that set, each side's sum comes from its own scores alone, and all that ties the two is
//! that the dice must add up. So the work grows as the fifth power of the dice, not the sixth. It
//! is done once for each set, which is why it suits only dice with few scores.

use fearless_simd::{Level, dispatch};

use super::round::{Cancel, Round};
use super::sums::Sums;
use crate::dice::{Pool, Side};
use crate::engine::Task;
use crate::engine::exact::{Cost, add_scaled, weights};
use crate::error::Result;

/// Whether this way is the quicker. It depends on the round alone, and so do its odds' last bits.
pub fn suits(round: &Round) -> bool {
    /// With six scores. Each further one doubles the work here, and not in the walk.
    const FEWEST_DICE: usize = 13;
    let dice = round.pools[0].len().min(round.pools[1].len());
    round.cancel == Cancel::OneForOne
        && round.uncancelled.is_none()
        && round.pools.iter().all(|pool| pool.groups().len() == 1)
        && dice >= FEWEST_DICE
        && dice >= FEWEST_DICE << Pool::scores(&round.pools, true).len().saturating_sub(6)
}

pub fn cost(pools: &[Pool; 2], members: &[&Round]) -> Cost {
    let scores = Pool::scores(pools, true);
    let sets = 2_f64.powi(scores.len() as i32);
    let spread = f64::from(scores[0] - scores[scores.len() - 1]) + 1.0;
    let size = |pools: &[Pool; 2]| {
        let [ours, theirs] = pools.each_ref().map(|pool| pool.len() as f64);
        (ours.min(theirs), ours.max(theirs))
    };
    let (fewer, more) = size(pools);
    let mut nanoseconds = sets * (fewer * more).powi(2) * (0.25 + more * spread / 700.0);
    let mut bytes = 4.0 * scores.len() as f64 * fewer * more * more * spread;
    for member in members {
        let (fewer, more) = size(&member.pools);
        nanoseconds += sets * fewer.powi(3) * spread * (0.2 + more * spread / 300.0);
        let [ours, theirs] = member.pools.each_ref().map(Pool::highest_sum);
        bytes += 8.0 * (ours * theirs) as f64;
    }
    Cost::new(nanoseconds, bytes)
}

/// The weight of each pair of sums, for each member.
pub fn sums(pools: &[Pool; 2], members: &[&Round], task: Task) -> Result<Vec<Sums>> {
    let mut scores = Pool::scores(pools, true);
    scores.reverse();
    let sums = members
        .iter()
        .map(|round| Sums::new(round.pools.each_ref().map(Pool::highest_sum)));
    let task = task.part(0.5_f64.powi(scores.len() as i32));
    let mut search = Search {
        pools,
        members,
        sums: sums.collect(),
        level: Level::new(),
        task,
    };
    search.share_out(&scores, [&Surplus::none(), &Surplus::none()])?;
    Ok(search.sums)
}

/// What one side has left over on its own scores.
struct Surplus {
    /// The lowest of those scores.
    lowest: Option<usize>,
    /// By its dice that are left.
    by_left: Vec<Weights>,
}

/// A row for each number of pairs that cancelled, with the weight of each sum, up from that of all
/// the dice on the lowest score. It is empty if so many dice cannot be left.
struct Weights {
    width: usize,
    rows: Vec<f64>,
}

impl Surplus {
    fn none() -> Self {
        let rows = vec![1.0];
        Self {
            lowest: None,
            by_left: vec![Weights { width: 1, rows }],
        }
    }
}

struct Search<'a> {
    pools: &'a [Pool; 2],
    members: &'a [&'a Round],
    sums: Vec<Sums>,
    level: Level,
    task: Task<'a>,
}

impl Search<'_> {
    /// Gives each of the remaining scores, lowest first, to one side and then to the other.
    fn share_out(&mut self, scores: &[i8], [ours, theirs]: [&Surplus; 2]) -> Result<()> {
        let Some((&score, later)) = scores.split_first() else {
            for (round, sums) in self.members.iter().zip(&mut self.sums) {
                self.task.check()?;
                let dice = round.pools.each_ref().map(Pool::len);
                dispatch!(self.level, _ => add_products([ours, theirs], dice, sums));
            }
            return self.task.step(1.0);
        };
        let longer = self.extended(ours, Side::Attacker, score)?;
        self.share_out(later, [&longer, theirs])?;
        let longer = self.extended(theirs, Side::Defender, score)?;
        self.share_out(later, [ours, &longer])
    }

    fn extended(&self, before: &Surplus, side: Side, score: i8) -> Result<Surplus> {
        let [own, enemy] =
            [side, side.enemy()].map(|side| weights(self.pools[side].groups()[0], score, true));
        let (dice, most_pairs) = (self.pools[side].len(), self.pools[side.enemy()].len());
        // Scores on which the sides are level count as the defender's.
        let fewest = usize::from(side == Side::Attacker);
        let lowest = before.lowest.unwrap_or(score as usize);
        let rise = score as usize - lowest;

        let (mut by_left, mut paired) = (Vec::new(), Vec::new());
        for left in 0..=dice {
            self.task.check()?;
            let (width, height) = (left * rise + 1, most_pairs.min(dice - left) + 1);
            let mut rows = Vec::new();
            for (earlier, from) in before.by_left.iter().enumerate().take(left + 1 - fewest) {
                let more = left - earlier;
                if from.rows.is_empty() || more >= own.len() {
                    continue;
                }
                rows.resize(height * width, 0.0);
                paired.clear();
                paired.resize(height * from.width, 0.0);
                dispatch!(self.level, _ => {
                    // More pairs move all of the rows down alike, which is one long loop.
                    for (pairs, (own, enemy)) in own[more..].iter().zip(&enemy).enumerate().take(height) {
                        add_scaled(&mut paired[pairs * from.width..], &from.rows, own * enemy);
                    }
                    for (sums, row) in rows.chunks_exact_mut(width).zip(paired.chunks_exact(from.width)) {
                        add_scaled(&mut sums[more * rise..], row, 1.0);
                    }
                });
            }
            by_left.push(Weights { width, rows });
        }
        Ok(Surplus {
            lowest: Some(lowest),
            by_left,
        })
    }
}

/// Adds every way in which two surpluses, and the pairs between them, use up both sides' dice.
#[inline(always)]
fn add_products([ours, theirs]: [&Surplus; 2], dice: [usize; 2], sums: &mut Sums) {
    for pairs in 0..=dice[0].min(dice[1]) {
        let left = [dice[0] - pairs, dice[1] - pairs];
        let (Some(our), Some(their)) = (ours.by_left.get(left[0]), theirs.by_left.get(left[1]))
        else {
            continue;
        };
        let down = left[0] * ours.lowest.unwrap_or(0);
        let along = left[1] * theirs.lowest.unwrap_or(0);
        for (our_pairs, our_sums) in our.rows.chunks_exact(our.width).enumerate().take(pairs + 1) {
            let Some(their_sums) = their.rows.chunks_exact(their.width).nth(pairs - our_pairs)
            else {
                continue;
            };
            for (row, &weight) in (down..).zip(our_sums) {
                if weight > 0.0 {
                    let start = row * sums.width + along;
                    add_scaled(&mut sums.weights[start..], their_sums, weight);
                }
            }
        }
    }
}
