//! The plain way to roll battles, as a careful programmer would first write it: a fast generator,
//! arrays on the stack whose size the compiler knows, and no allocation in the loop.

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

/// Each side's sum once matching dice have cancelled, by counting faces.
#[inline(always)]
fn cancelled_sums<const DICE: usize>(rng: &mut Xoshiro256PlusPlus) -> [usize; 2] {
    let mut counts = [[0_usize; 7]; 2];
    for side in &mut counts {
        (0..DICE).for_each(|_| side[usize::from(rng.random_range(1..=6_u8))] += 1);
    }
    let sum = |side: usize| -> usize {
        (1..=6)
            .map(|face| face * counts[side][face].saturating_sub(counts[1 - side][face]))
            .sum()
    };
    [sum(0), sum(1)]
}

/// The same for cancel-and-sum.
pub fn cancel_sum<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), vec![[0; 80]; 80]);
    for _ in 0..trials {
        let [attacker, defender] = cancelled_sums::<DICE>(&mut rng);
        tally[defender][attacker] += 1;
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

/// Cancel-and-sum fought to the finish on the standard table, at Grit 2 and 4 SP a side.
pub fn cancel_sum_fight<const DICE: usize>(trials: u64) -> f64 {
    const GRIT: usize = 2;
    const STRENGTH: usize = 4;
    /// The SP that each row costs in all. From Retire up, a row makes a side quit.
    const LOSSES: [usize; 8] = [0, 0, 1, 1, 2, 2, 3, 3];
    const RETIRE: usize = 3;
    let (mut rng, mut tally) = (generator(), [[0; 2]; 2]);
    for _ in 0..trials {
        let (mut lost, mut quits) = ([0; 2], [false; 2]);
        while quits == [false; 2] {
            let sums = cancelled_sums::<DICE>(&mut rng);
            for side in 0..2 {
                let score = sums[side].saturating_sub(GRIT);
                let row = if sums[side] > sums[1 - side] {
                    score / 4
                } else {
                    score / 6
                }
                .min(7);
                lost[1 - side] += LOSSES[row];
                quits[1 - side] = row >= RETIRE || lost[1 - side] >= STRENGTH;
            }
        }
        tally[usize::from(quits[0])][usize::from(quits[1])] += 1;
    }
    share_lower(&tally, trials)
}

/// The wounds of so many attacks that hit on 4, wound on 4, and are saved on 5.
#[inline]
fn wounds(rng: &mut Xoshiro256PlusPlus, attacks: usize) -> usize {
    let mut reaching = |dice: usize, least: u8| {
        (0..dice)
            .filter(|_| rng.random_range(1..=6) >= least)
            .count()
    };
    let hits = reaching(attacks, 4);
    let wounds = reaching(hits, 4);
    wounds - reaching(wounds, 5)
}

/// The attacker's chance of winning one round of buckets of dice.
pub fn hits<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 24]; 24]);
    for _ in 0..trials {
        tally[wounds(&mut rng, DICE)][wounds(&mut rng, DICE)] += 1;
    }
    share_lower(&tally, trials)
}

/// The same, fought to the finish.
pub fn hits_fight<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 24]; 24]);
    for _ in 0..trials {
        let mut units = [DICE; 2];
        while units[0] > 0 && units[1] > 0 {
            let inflicted = units.map(|units| wounds(&mut rng, units));
            units = [
                units[0].saturating_sub(inflicted[1]),
                units[1].saturating_sub(inflicted[0]),
            ];
        }
        tally[units[1]][units[0]] += 1;
    }
    share_lower(&tally, trials)
}

#[inline]
fn morale_test(rng: &mut Xoshiro256PlusPlus, rating: u8) -> u8 {
    let roll: u8 = rng.random_range(1..=6) + rng.random_range(1..=6);
    rating.saturating_sub(roll.saturating_sub(rating))
}

/// The chance that an EDNA rating of 8 is still 6 or more after three tests.
pub fn edna(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [0_u64; 9]);
    for _ in 0..trials {
        tally[usize::from((0..3).fold(8, |rating, _| morale_test(&mut rng, rating)))] += 1;
    }
    tally[6..].iter().sum::<u64>() as f64 / trials as f64
}

/// The chance that it takes six tests or more to break.
pub fn edna_fight(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [0_u64; 64]);
    for _ in 0..trials {
        let (mut rating, mut tests) = (8, 0);
        while rating > 0 {
            (rating, tests) = (morale_test(&mut rng, rating), tests + 1);
        }
        tally[tests.min(63)] += 1;
    }
    tally[6..].iter().sum::<u64>() as f64 / trials as f64
}

/// The attacker's chance of winning one round of `warband.rules`, with both sides at full strength.
pub fn warband(trials: u64) -> f64 {
    const SKILL: u8 = 4;
    const ARMOUR: usize = 2;
    const NERVE: usize = 4;
    let (mut rng, mut tally, mut quitters) = (generator(), [[0; 8]; 8], [0_u64; 2]);
    for _ in 0..trials {
        let mut hits = || (0..8).filter(|_| rng.random_range(1..=6) >= SKILL).count();
        let losses = [hits() / ARMOUR, hits() / ARMOUR];
        for side in 0..2 {
            let roll: u8 = rng.random_range(1..=6) + rng.random_range(1..=6);
            quitters[side] +=
                u64::from((losses[side] > 0) & (usize::from(roll) < NERVE + losses[side]));
        }
        tally[losses[0]][losses[1]] += 1;
    }
    std::hint::black_box(quitters);
    share_lower(&tally, trials)
}

/// The same for `volley.rules`.
pub fn volley<const UNITS: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 24]; 24]);
    for _ in 0..trials {
        let mut losses = [0; 2];
        for lost in &mut losses {
            let mut roll = |sides: u8| rng.random_range(1..=sides);
            let mut hits = 0;
            for _ in 0..2 * UNITS {
                let first = roll(6);
                let aim = if first == 1 { roll(6) } else { first };
                hits += usize::from(aim >= 3) + usize::from(aim == 6);
            }
            let wounds = (0..hits).filter(|_| roll(6) >= 4).count();
            let unsaved = (0..wounds).filter(|_| roll(6) < 5).count();
            let damage: usize = (0..unsaved).map(|_| usize::from(roll(3))).sum();
            *lost = damage.min(UNITS);
        }
        tally[losses[0]][losses[1]] += 1;
    }
    share_lower(&tally, trials)
}

/// The same for cancel-and-sum, when each side adds only the best three dice that it has left.
pub fn keep_three<const DICE: usize>(trials: u64) -> f64 {
    let (mut rng, mut tally) = (generator(), [[0; 19]; 19]);
    for _ in 0..trials {
        let mut counts = [[0_usize; 7]; 2];
        for side in &mut counts {
            (0..DICE).for_each(|_| side[usize::from(rng.random_range(1..=6_u8))] += 1);
        }
        let total = |side: usize| {
            let (mut wanted, mut total) = (3, 0);
            for face in (1..=6).rev() {
                let kept = counts[side][face]
                    .saturating_sub(counts[1 - side][face])
                    .min(wanted);
                (wanted, total) = (wanted - kept, total + kept * face);
            }
            total
        };
        tally[total(1)][total(0)] += 1;
    }
    share_lower(&tally, trials)
}
