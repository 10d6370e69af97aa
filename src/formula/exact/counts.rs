//! The chance that so many like dice do something.

use super::outcomes::both;
use crate::formula::graph::FULL;
use crate::odds::product;

/// Explosions are followed until less than this is left. It is well under the 10⁻¹² that is
/// promised, as a round may have many.
const TAIL: f64 = 1e-15;

/// For each number of dice that fall in these bands, the chance that so many fall in the first.
pub fn binomials_up_to(most: i32, weights: &[u32]) -> Vec<Vec<f64>> {
    let all: u32 = weights.iter().sum();
    let [here, below] =
        [weights[0], all - weights[0]].map(|weight| f64::from(weight) / f64::from(all));
    let mut rows = vec![vec![1.0]];
    for dice in 0..most as usize {
        let mut row = vec![0.0; dice + 2];
        for (fallen, &chance) in rows[dice].iter().enumerate() {
            row[fallen] += product(chance, below);
            row[fallen + 1] += product(chance, here);
        }
        rows.push(row);
    }
    rows
}

/// The chance of each number of dice that pass before so many have failed. Numbers that would take
/// the pool past its limit are counted as one.
pub fn passes_before(failures: i32, passing: f64) -> Vec<(i32, f64)> {
    if failures == 0 || passing == 0.0 {
        return vec![(0, 1.0)];
    }
    let mut chance = (0..failures).fold(1.0, |all, _| both(all, 1.0 - passing));
    let (mut chances, mut rest) = (Vec::new(), 1.0);
    for passes in 0..FULL - failures {
        chances.push((passes, chance));
        rest -= chance;
        // Each chance is this many times the one before, and that ratio only falls.
        let ratio = passing * f64::from(failures + passes) / f64::from(passes + 1);
        chance = both(chance, ratio);
        if chance < TAIL * (1.0 - ratio) {
            return chances;
        }
    }
    chances.push((FULL - failures, f64::max(rest, chance)));
    chances
}
