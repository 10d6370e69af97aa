//! How many dice of each of a side's groups have been given a score so far.
//!
//! Placing `c` dice on a score of chance `p` has the weight `pᶜ/c!`, which does not depend on how
//! many dice there are in all. So one walk serves every smaller force: multiplying by each
//! group's `n!` at the end makes the weights chances.

use crate::dice::{Group, Pool};

/// Keeps `pᶜ/c!` within the range of an `f64` for 200 dice. A power of two adds no rounding.
const SCALE: f64 = 64.0;

/// Every combination of counts, numbered so that placing dice only ever raises the number.
pub struct Counts {
    pub groups: Vec<Group>,
    /// For each group, the step in the number for one more of it.
    pub steps: Vec<usize>,
    /// The dice placed in all, by number.
    pub placed: Vec<usize>,
}

/// Where a walk has placed all of a pool.
pub struct Finish {
    pub number: usize,
    /// What turns its weights into chances.
    pub factor: f64,
}

impl Counts {
    pub fn new(pool: &Pool) -> Self {
        let (mut steps, mut placed) = (Vec::new(), vec![0]);
        for group in pool.groups() {
            let step = placed.len();
            steps.push(step);
            for number in 0..group.count * step {
                placed.push(placed[number] + 1);
            }
        }
        Self {
            groups: pool.groups().to_vec(),
            steps,
            placed,
        }
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    /// The dice of one group that are still to be placed.
    #[inline]
    pub fn unplaced(&self, number: usize, group: usize) -> usize {
        let count = self.groups[group].count;
        count - number / self.steps[group] % (count + 1)
    }

    pub fn finish(&self, pool: &Pool) -> Finish {
        let mut finish = Finish {
            number: 0,
            factor: 1.0,
        };
        for (group, step) in pool.groups().iter().zip(&self.steps) {
            finish.number += group.count * step;
            finish.factor *= (1..=group.count)
                .map(|die| die as f64 / SCALE)
                .product::<f64>();
        }
        finish
    }
}

/// The weight of placing none, one, … or all of a group on a score. Only none, if it cannot show.
pub fn weights(group: Group, score: i8, clamp: bool) -> Vec<f64> {
    let chance = group.die.chance_of(score, clamp) * SCALE;
    let mut weights = vec![1.0];
    for count in (1..=group.count).filter(|_| chance > 0.0) {
        weights.push(weights[count - 1] * chance / count as f64);
    }
    weights
}

/// For judging cost without listing the counts: at each total placed, the sum over its
/// combinations of the product of `each(group, unplaced)`.
pub fn census(pool: &Pool, each: impl Fn(Group, usize) -> f64) -> Vec<f64> {
    let mut totals = vec![1.0];
    for &group in pool.groups() {
        let mut next = vec![0.0; totals.len() + group.count];
        for placed in 0..=group.count {
            add_scaled(
                &mut next[placed..],
                &totals,
                each(group, group.count - placed),
            );
        }
        totals = next;
    }
    totals
}

/// Whether the rarest roll of these dice is still a normal `f64`, with room for the scaling.
pub fn can_be_weighed(pools: &[Pool; 2]) -> bool {
    let dice = pools.iter().flat_map(Pool::dice);
    dice.map(|die| die.chance(|face| face == 1))
        .product::<f64>()
        > 1e-280
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f64], terms: &[f64], weight: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * weight;
    }
}
