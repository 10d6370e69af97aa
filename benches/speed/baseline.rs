//! The plain way to roll battles, as a careful programmer would first write it: the same generator
//! as ours, arrays on the stack whose size the compiler knows, and no allocation in the loop.

use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn generator() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

/// Rolls each line, sorts it, and pairs from the top. Gives the defeats that each side suffers.
#[inline]
fn pair(rng: &mut Xoshiro256PlusPlus, attacker: &mut [u8], defender: &mut [u8]) -> [usize; 2] {
    for line in [&mut *attacker, &mut *defender] {
        line.fill_with(|| rng.random_range(1..=6));
        line.sort_unstable();
    }
    let mut defeats = [0; 2];
    for (ours, theirs) in attacker.iter().rev().zip(defender.iter().rev()) {
        defeats[0] += usize::from(ours < theirs);
        defeats[1] += usize::from(theirs < ours);
    }
    defeats
}

/// The share of a tally's battles in which the first number is the lower.
fn share_lower<const N: usize>(tally: &[[u64; N]], trials: u64) -> f64 {
    let rows = tally
        .iter()
        .enumerate()
        .map(|(first, row)| row[first + 1..].iter().sum::<u64>());
    rows.sum::<u64>() as f64 / trials as f64
}

/// The attacker's chance of winning one round of SCRUD.
pub fn scrud<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 16]; 16]);
    for _ in 0..trials {
        let [attacker, defender] = pair(&mut rng, &mut [0; DICE], &mut [0; DICE]);
        tally[attacker][defender] += 1;
    }
    share_lower(&tally, trials)
}

/// The same for cancel-and-sum, by counting faces.
pub fn cancel_sum<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), vec![[0; 80]; 80]);
    for _ in 0..trials {
        let mut counts = [[0_usize; 7]; 2];
        for side in &mut counts {
            (0..DICE).for_each(|_| side[usize::from(rng.random_range(1..=6_u8))] += 1);
        }
        let sum = |side: usize| -> usize {
            (1..=6)
                .map(|face| face * counts[side][face].saturating_sub(counts[1 - side][face]))
                .sum()
        };
        tally[sum(1)][sum(0)] += 1;
    }
    share_lower(&tally, trials)
}

/// The same for SCRUD fought to the finish, at three defeats a loss.
pub fn fight<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 16]; 16]);
    let (mut attacker, mut defender) = ([0; DICE], [0; DICE]);
    for _ in 0..trials {
        let (mut units, mut defeats) = ([DICE; 2], [0; 2]);
        while units[0] > 0 && units[1] > 0 {
            let more = pair(
                &mut rng,
                &mut attacker[..units[0]],
                &mut defender[..units[1]],
            );
            defeats = [defeats[0] + more[0], defeats[1] + more[1]];
            units = defeats.map(|defeats| DICE.saturating_sub(defeats / 3));
        }
        tally[units[1]][units[0]] += 1;
    }
    share_lower(&tally, trials)
}

/// The same with attrition.
pub fn attrition<const DICE: usize>(trials: u64) -> f64 {
    const REMOVED: i8 = -3;
    let (mut rng, mut tally) = (generator(), [[0; 16]; 16]);
    for _ in 0..trials {
        // Each unit's modifier, best first.
        let (mut modifiers, mut units, mut carried) = ([[0_i8; DICE]; 2], [DICE; 2], [0; 2]);
        while units[0] > 0 && units[1] > 0 {
            // A die's score and its unit, so that sorting puts the highest and the best first.
            let mut lines = [[(0, 0); DICE]; 2];
            for side in 0..2 {
                for unit in 0..units[side] {
                    let score = (rng.random_range(1..=6) + modifiers[side][unit]).max(1);
                    lines[side][unit] = (-score, unit as u8);
                }
                lines[side][..units[side]].sort_unstable();
            }
            for (ours, theirs) in lines[0][..units[0]].iter().zip(&lines[1][..units[1]]) {
                if ours.0 != theirs.0 {
                    let (side, unit) = if ours.0 > theirs.0 {
                        (0, ours.1)
                    } else {
                        (1, theirs.1)
                    };
                    modifiers[side][usize::from(unit)] -= 1;
                    carried[side] += 1;
                }
            }
            for side in 0..2 {
                let army = &mut modifiers[side][..units[side]];
                army.sort_unstable_by(|a, b| b.cmp(a));
                let standing = army.partition_point(|&modifier| modifier > REMOVED);
                units[side] = standing.saturating_sub(carried[side] / 3);
                carried[side] %= 3;
            }
        }
        tally[units[1]][units[0]] += 1;
    }
    share_lower(&tally, trials)
}

/// The least that any simulator can do for a battle: one random number, and one increment.
pub fn floor(trials: u64) -> [u64; 64] {
    let (mut rng, mut tally) = (generator(), [0; 64]);
    for _ in 0..trials {
        tally[(rng.next_u64() >> 58) as usize] += 1;
    }
    tally
}
