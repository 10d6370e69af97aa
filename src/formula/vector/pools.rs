//! Pools in every lane. Each is kept as how many of its dice reach each band, so nothing is sorted.
//!
//! Counts wrap or saturate only in a pool that is past the limit. That lane either fails its check,
//! or is in a branch that it does not take.

use super::select;
use crate::engine::simulate::{LANES, Lanes};
use crate::formula::graph::{Bounds, Node};
use crate::formula::tree::Op;

type Pool = Vec<Lanes<u8>>;

static NONE: Lanes<u8> = Lanes([0; LANES]);

/// The dice above a band.
#[inline(always)]
fn above(pool: &[Lanes<u8>], band: usize) -> &Lanes<u8> {
    if band == 0 { &NONE } else { &pool[band - 1] }
}

/// Numbers of dice, as bytes.
#[inline(always)]
pub fn bytes(numbers: &Lanes<i32>) -> Lanes<u8> {
    let mut bytes = Lanes::default();
    for lane in 0..LANES {
        bytes[lane] = numbers[lane] as u8;
    }
    bytes
}

/// Makes a pool from others.
#[inline(always)]
pub fn make(
    node: &Node,
    bands: &[i32],
    pools: &[Pool],
    numbers: &[Box<Lanes<i32>>],
    made: &mut [Lanes<u8>],
) {
    match *node {
        Node::Only(from, op, target) => only(&pools[from], (op, &numbers[target]), bands, made),
        Node::Highest(from, kept) => {
            let kept = bytes(&numbers[kept]);
            for (made, from) in made.iter_mut().zip(&pools[from]) {
                for lane in 0..LANES {
                    made[lane] = from[lane].min(kept[lane]);
                }
            }
        }
        Node::Lowest(from, kept) => {
            let (kept, all) = (bytes(&numbers[kept]), &pools[from][bands.len() - 1]);
            for (made, from) in made.iter_mut().zip(&pools[from]) {
                for lane in 0..LANES {
                    made[lane] = from[lane].saturating_sub(all[lane].saturating_sub(kept[lane]));
                }
            }
        }
        Node::Join(a, b) => {
            for ((made, a), b) in made.iter_mut().zip(&pools[a]).zip(&pools[b]) {
                for lane in 0..LANES {
                    made[lane] = a[lane].saturating_add(b[lane]);
                }
            }
        }
        Node::Cancel(a, b) => cancel::<false>(&pools[a], &pools[b], made),
        Node::Unmatched(a, b) => cancel::<true>(&pools[a], &pools[b], made),
        Node::Either(test, a, b) => {
            for ((made, a), b) in made.iter_mut().zip(&pools[a]).zip(&pools[b]) {
                select(&numbers[test], a, b, made);
            }
        }
        _ => {}
    }
}

#[inline(always)]
pub fn only(
    from: &[Lanes<u8>],
    (op, target): (Op, &Lanes<i32>),
    bands: &[i32],
    made: &mut [Lanes<u8>],
) {
    let [if_under, if_equal, if_over] = [op.holds(0, 1), op.holds(0, 0), op.holds(1, 0)];
    let mut passed = Lanes::<u8>::default();
    for (band, &score) in bands.iter().enumerate() {
        let (reached, above) = (&from[band], above(from, band));
        for lane in 0..LANES {
            let target = target[lane];
            let passes = (score < target) & if_under
                | (score == target) & if_equal
                | (score > target) & if_over;
            let here = reached[lane].wrapping_sub(above[lane]);
            passed[lane] = passed[lane].wrapping_add(if passes { here } else { 0 });
        }
        made[band] = passed;
    }
}

#[inline(always)]
fn cancel<const ALL_MATCHING: bool>(a: &[Lanes<u8>], b: &[Lanes<u8>], made: &mut [Lanes<u8>]) {
    let mut left = Lanes::<u8>::default();
    for (band, made) in made.iter_mut().enumerate() {
        let (a, above_a, b, above_b) = (&a[band], above(a, band), &b[band], above(b, band));
        for lane in 0..LANES {
            let ours = a[lane].wrapping_sub(above_a[lane]);
            let theirs = b[lane].wrapping_sub(above_b[lane]);
            let cancelled = if ALL_MATCHING && theirs > 0 {
                ours
            } else {
                theirs
            };
            left[lane] = left[lane].wrapping_add(ours.saturating_sub(cancelled));
        }
        *made = left;
    }
}

/// What a pool is worth: a die gains something for each band that it reaches. It is added up in the
/// fewest bits that hold its bounds, as those take the fewest vectors.
#[inline(always)]
pub fn score(pool: &[Lanes<u8>], gains: &[i32], bounds: Bounds, made: &mut Lanes<i32>) {
    macro_rules! add_up {
        ($number:ty) => {{
            let mut sum = Lanes::<$number>::default();
            for band in 0..gains.len() {
                let reached = &pool[band];
                match gains[band] as $number {
                    0 => {}
                    1 => {
                        for lane in 0..LANES {
                            sum[lane] = sum[lane].wrapping_add(reached[lane].into());
                        }
                    }
                    gain => {
                        for lane in 0..LANES {
                            sum[lane] =
                                sum[lane].wrapping_add(gain.wrapping_mul(reached[lane].into()));
                        }
                    }
                }
            }
            for lane in 0..LANES {
                made[lane] = sum[lane].into();
            }
        }};
    }
    match (bounds.low, bounds.high) {
        (0.., ..=255) => add_up!(u8),
        (-32_768.., ..=32_767) => add_up!(i16),
        _ => add_up!(i32),
    }
}

/// In their line, the dice of a band stand between the count above it and the count that reach it.
/// Those that stand within the count of our better dice are beaten.
#[inline(always)]
pub fn beats(ours: &[Lanes<u8>], theirs: &[Lanes<u8>], made: &mut Lanes<i32>) {
    let mut beaten = Lanes::<u8>::default();
    for band in 1..theirs.len() {
        let (better, above, reached) = (&ours[band - 1], &theirs[band - 1], &theirs[band]);
        for lane in 0..LANES {
            let here = reached[lane].min(better[lane]).saturating_sub(above[lane]);
            beaten[lane] = beaten[lane].wrapping_add(here);
        }
    }
    for lane in 0..LANES {
        made[lane] = beaten[lane].into();
    }
}
