//! Rolls a side's dice in every lane, and keeps only how many reach each score.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, u8x32};

use super::stream::Dice;
use super::{LANES, Rolling};
use crate::dice::{Pool, Side};

/// Eight vectors of running counts, and a threshold, fit the registers of AVX2.
pub const VECTORS: usize = LANES / 32;
/// Dice rolled at a time. Their faces stay in the first-level cache, and a count of them fits
/// half a byte.
pub const HANDFUL: usize = 15;
/// With fewer dice than this, taking a lookup's two counts apart costs more than it saves.
const WORTH_A_LOOKUP: usize = 4;

/// A byte in each lane.
pub type Row<S> = [u8x32<S>; VECTORS];

/// A batch's working space.
pub struct Tray<S: Simd> {
    pub simd: S,
    pub faces: Vec<Row<S>>,
    /// For each side and score, highest first: the dice that show it or more.
    pub at_least: [Vec<Row<S>>; 2],
}

impl<S: Simd> Tray<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            simd,
            faces: vec![row(simd, 0); HANDFUL],
            at_least: [Vec::new(), Vec::new()],
        }
    }
}

#[inline(always)]
pub fn row<S: Simd>(simd: S, byte: u8) -> Row<S> {
    [u8x32::splat(simd, byte); VECTORS]
}

/// Dice of one kind.
struct Group {
    sides: u8,
    ranks: Range<usize>,
    /// For each score, the lowest face, counted from 0, that reaches it.
    needs: Vec<u8>,
    /// For pairs of neighbouring scores: the first, and for each face half a byte for each that
    /// it reaches. A vector can look up 16 entries.
    lookups: Vec<(usize, [u8; 32])>,
}

impl Group {
    fn new(sides: u8, ranks: Range<usize>, needs: Vec<u8>) -> Self {
        let uncertain = needs.partition_point(|&needs| needs == sides)
            ..needs.partition_point(|&needs| needs > 0);
        let firsts = uncertain
            .clone()
            .step_by(2)
            .filter(|score| sides <= 16 && score + 1 < uncertain.end);
        let lookup = |score: usize| {
            let reaches = |face: usize, score: usize| u8::from(face % 16 >= needs[score].into());
            (
                score,
                std::array::from_fn(|face| reaches(face, score) | reaches(face, score + 1) << 4),
            )
        };
        Self {
            sides,
            ranks,
            lookups: firsts.map(lookup).collect(),
            needs,
        }
    }
}

/// Both sides' dice.
pub struct Hands {
    /// Every score that can show, highest first.
    pub scores: Vec<i8>,
    groups: [Vec<Group>; 2],
}

impl Hands {
    pub fn new(pools: &[Pool; 2], clamp: bool) -> Self {
        let scores = Pool::scores(pools, clamp);
        let groups = pools.each_ref().map(|pool| {
            let mut first = 0;
            let groups = pool.groups().iter().map(|&(die, count)| {
                let short_of = |&score: &i8| die.scores(clamp).filter(|&s| s < score).count() as u8;
                first += count;
                Group::new(
                    die.sides,
                    first - count..first,
                    scores.iter().map(short_of).collect(),
                )
            });
            groups.collect()
        });
        Self { scores, groups }
    }

    /// Fills the tray's counts: the attacker's dice best first, then the defender's.
    #[inline(always)]
    pub fn roll<S: Simd>(
        &self,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        rolling: Option<&[Rolling; 2]>,
    ) {
        let simd = tray.simd;
        for side in Side::BOTH {
            let counts = &mut tray.at_least[side];
            if counts.len() != self.scores.len() {
                counts.resize(self.scores.len(), row(simd, 0));
            }
            counts
                .as_flattened_mut()
                .iter_mut()
                .for_each(|count| *count = u8x32::splat(simd, 0));
            let wanted = match rolling {
                Some(rolling) => ranks_in_use(&rolling[side]),
                None => 0..usize::MAX,
            };
            for group in &self.groups[side] {
                let end = group.ranks.end.min(wanted.end);
                for first in (group.ranks.start.max(wanted.start)..end).step_by(HANDFUL) {
                    let faces = &mut tray.faces[..HANDFUL.min(end - first)];
                    dice.fill(group.sides, faces.as_flattened_mut());
                    if let Some(rolling) = rolling {
                        set_aside(simd, faces, first, &rolling[side]);
                    }
                    let by_lookup = rolling.is_none() && faces.len() >= WORTH_A_LOOKUP;
                    let lookups = if by_lookup { &group.lookups[..] } else { &[] };
                    for (score, lookup) in lookups {
                        count_two(simd, faces, lookup, &mut counts[*score..*score + 2]);
                    }
                    let looked_up = lookups
                        .first()
                        .map_or(0..0, |first| first.0..first.0 + 2 * lookups.len());
                    for (score, (count, &needs)) in counts.iter_mut().zip(&group.needs).enumerate()
                    {
                        if needs == 0 && rolling.is_none() {
                            for count in count {
                                *count += faces.len() as u8;
                            }
                        } else if needs < group.sides && !looked_up.contains(&score) {
                            count_from(simd, faces, needs, count);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
pub fn ranks_in_use([firsts, ends]: &Rolling) -> Range<usize> {
    let (mut first, mut end) = (u8::MAX, 0);
    for lane in 0..LANES {
        (first, end) = (first.min(firsts[lane]), end.max(ends[lane]));
    }
    first.into()..end.into()
}

/// Turns the dice of units that do not roll in a lane to −1, which reaches no score.
#[inline(always)]
fn set_aside<S: Simd>(simd: S, faces: &mut [Row<S>], first: usize, [firsts, ends]: &Rolling) {
    for (rank, die) in (first..).zip(faces) {
        let rank = u8x32::splat(simd, rank as u8);
        for (at, face) in die.iter_mut().enumerate() {
            let first = u8x32::load_array(simd, firsts.as_chunks().0[at]);
            let end = u8x32::load_array(simd, ends.as_chunks().0[at]);
            *face |= (rank.simd_lt(first) | rank.simd_ge(end))
                .to_vector()
                .bitcast::<u8x32<S>>();
        }
    }
}

#[inline(always)]
fn count_from<S: Simd>(simd: S, faces: &[Row<S>], lowest: u8, counts: &mut Row<S>) {
    let short = i8x32::splat(simd, lowest as i8 - 1);
    let mut sums = *counts;
    for die in faces {
        for (sum, face) in sums.iter_mut().zip(die) {
            // A comparison that holds is −1.
            *sum -= face
                .bitcast::<i8x32<S>>()
                .simd_gt(short)
                .to_vector()
                .bitcast::<u8x32<S>>();
        }
    }
    *counts = sums;
}

/// Counts for two scores at once.
#[inline(always)]
fn count_two<S: Simd>(simd: S, faces: &[Row<S>], lookup: &[u8; 32], counts: &mut [Row<S>]) {
    let (lookup, mut both) = (u8x32::load_array(simd, *lookup), row(simd, 0));
    for die in faces {
        for (both, face) in both.iter_mut().zip(die) {
            *both += lookup.swizzle_dyn_within_blocks(*face);
        }
    }
    for (at, both) in both.into_iter().enumerate() {
        counts[0][at] += both & 0x0f;
        counts[1][at] += both >> 4;
    }
}
