//! How many dice of each of a side's groups have been given a score so far.
//!
//! Placing `c` dice on a score of chance `p` has the weight `pᶜ/c!`, which does not depend on how
//! many dice there are in all. So one walk serves every smaller force: multiplying by each
//! group's `n!` at the end makes the weights chances.

use crate::dice::{Die, Pool};

/// Keeps `pᶜ/c!` within the range of an `f64` for 200 dice. A power of two adds no rounding.
const SCALE: f64 = 64.0;

/// Every combination of counts, numbered so that placing dice only ever raises the number.
pub struct Counts {
    /// Each kind of die, how many there are, and the step in the number for one more of it.
    pub groups: Vec<(Die, usize, usize)>,
    /// The dice placed in all, by number.
    pub placed: Vec<usize>,
}

impl Counts {
    pub fn new(pool: &Pool) -> Self {
        let (mut groups, mut placed) = (Vec::new(), vec![0]);
        for &(die, count) in pool.groups() {
            groups.push((die, count, placed.len()));
            placed = (0..=count)
                .flat_map(|more| placed.iter().map(move |so_far| so_far + more))
                .collect();
        }
        Self { groups, placed }
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    /// The dice of one group that are still to be placed.
    #[inline]
    pub fn unplaced(&self, number: usize, group: usize) -> usize {
        let (_, count, step) = self.groups[group];
        count - number / step % (count + 1)
    }

    /// The number at which just this pool is placed, and what turns its weights into chances.
    pub fn finish(&self, pool: &Pool) -> (usize, f64) {
        let (mut number, mut factor) = (0, 1.0);
        for (&(_, count), &(_, _, step)) in pool.groups().iter().zip(&self.groups) {
            number += count * step;
            factor *= (1..=count).map(|die| die as f64 / SCALE).product::<f64>();
        }
        (number, factor)
    }
}

/// The weight of placing 0, 1, … `most` dice on a score. Only 0 if the die cannot show it.
pub fn weights(die: Die, score: i8, clamp: bool, most: usize) -> Vec<f64> {
    let chance = die.chance_of(score, clamp) * SCALE;
    let mut weights = vec![1.0];
    for count in (1..=most).filter(|_| chance > 0.0) {
        weights.push(weights[count - 1] * chance / count as f64);
    }
    weights
}

/// For judging cost without listing the counts: at each total placed, the sum over its
/// combinations of the product of `each(group, unplaced)`.
pub fn census(pool: &Pool, each: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let mut totals = vec![1.0];
    for (group, &(_, count)) in pool.groups().iter().enumerate() {
        let mut next = vec![0.0; totals.len() + count];
        for placed in 0..=count {
            add_scaled(&mut next[placed..], &totals, each(group, count - placed));
        }
        totals = next;
    }
    totals
}

/// Whether the rarest roll of these dice is still a normal `f64`, with room for the scaling.
pub fn can_be_weighed(pools: &[Pool; 2]) -> bool {
    let groups = pools.iter().flat_map(Pool::groups);
    let rarest: f64 = groups
        .flat_map(|&(die, n)| std::iter::repeat_n(1.0 / f64::from(die.sides), n))
        .product();
    rarest > 1e-280
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f64], terms: &[f64], weight: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * weight;
    }
}
