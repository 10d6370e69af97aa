//! Fights on the vector path: every lane rolls a round at once, and a lane whose fight has ended
//! starts another. Each fight that starts is finished, so long ones are not under-counted.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::counter::Counter;
use super::lanes::{EVERY_LANE, LANES, Lanes, vectors};
use super::{Pairs, VectorRoller};
use crate::engine::{Outline, Task};
use crate::error::Result;
use crate::odds::{Ending, Tally};

/// Looking for a stalemate is slow, so it is done only after every so many rounds: a power of 2.
const QUIET: u16 = 16;

/// How the fight in each lane stands.
#[derive(Default)]
pub struct Standings {
    pub losses: Pairs,
    pub quits: [Lanes<bool>; 2],
    /// The number of the reason for which each side has quit, or 0.
    pub causes: Pairs,
}

/// A fight in each lane. A new kernel stands at the start in all of them.
pub trait FightKernel: Send {
    /// Goes back to the start in the `fresh` lanes, and fights one round in every lane.
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings);

    /// Fails if the last round could not be worked out, as when a formula divides by 0.
    fn check(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether no roll could change a fight in which neither side has quit.
    fn is_stalled(&mut self, lane: usize) -> bool;

    /// How many reasons there are for a side to quit, if it tells them apart.
    fn causes(&self) -> Option<usize> {
        None
    }
}

/// One thread's fights.
pub struct FightBatch {
    kernel: Box<dyn FightKernel>,
    max_rounds: u16,
    /// The ending, the two sides' losses, and why each quit.
    outcomes: Counter<5>,
    /// The ending, and the round in which it came.
    lengths: Counter<2>,
}

impl FightBatch {
    pub fn new(kernel: Box<dyn FightKernel>, outline: &Outline, trials: u64) -> Self {
        let (last_ending, last_cause) = (Ending::ALL.len() - 1, kernel.causes().unwrap_or(0));
        let [attacker, defender] = outline.most;
        Self {
            kernel,
            max_rounds: outline.max_rounds as u16,
            outcomes: Counter::new(
                [last_ending, attacker, defender, last_cause, last_cause],
                trials,
            ),
            lengths: Counter::new([last_ending, outline.max_rounds], trials),
        }
    }

    pub fn fight(&mut self, roller: &mut VectorRoller, trials: usize, task: Task) -> Result<()> {
        let (mut standings, mut progress) = (Standings::default(), Progress::new(trials));
        let (mut unfinished, mut ended, mut doubtful) = (trials, Chosen::NONE, Chosen::NONE);
        while unfinished > 0 {
            task.check()?;
            self.kernel.round(roller, &progress.fresh, &mut standings);
            self.kernel.check()?;
            dispatch!(roller.level, simd => {
                progress.count_the_round(simd, &standings, self.max_rounds, &mut ended, &mut doubtful);
            });
            for &lane in doubtful.lanes() {
                if self.ends_undecided(&mut progress, lane.into()) {
                    ended.push(lane);
                }
            }
            let (ended, endings) = (ended.lanes(), &progress.endings);
            if !ended.is_empty() {
                let ([attacker, defender], [ours, theirs]) = (&standings.losses, &standings.causes);
                self.outcomes.add(
                    roller.level,
                    [endings, attacker, defender, ours, theirs],
                    ended,
                );
                self.lengths
                    .add(roller.level, [endings, &progress.rounds], ended);
            }

            // The last fights of the batch have no others to follow them.
            let to_start = unfinished.saturating_sub(LANES);
            for &lane in ended.iter().skip(to_start) {
                progress.is_counted[usize::from(lane)] = false;
            }
            unfinished -= ended.len();
        }
        Ok(())
    }

    fn ends_undecided(&mut self, progress: &mut Progress, lane: usize) -> bool {
        if self.kernel.is_stalled(lane) {
            progress.endings[lane] = Ending::Stalemate as u16;
        } else if progress.rounds[lane] == self.max_rounds {
            progress.endings[lane] = Ending::OutOfRounds as u16;
        } else {
            progress.fresh[lane] = false;
        }
        progress.fresh[lane]
    }

    pub fn finish(self) -> Tally {
        let ending = |number: u16| Ending::ALL[usize::from(number)];
        let (outcomes, lengths) = (
            Vec::from_iter(self.outcomes.finish()),
            self.lengths.finish(),
        );
        let tally = Tally::of_fights(
            outcomes
                .iter()
                .map(|&([number, a, b, ..], count)| (ending(number), [a, b], count)),
            lengths.map(|([number, rounds], count)| (ending(number), rounds.into(), count)),
            false,
        );
        let paired = |([_, a, b, c, d], count): ([u16; 5], f64)| ([[a, b], [c, d]], count);
        match self.kernel.causes() {
            Some(_) => tally.with_causes(outcomes.into_iter().map(paired).collect()),
            None => tally,
        }
    }
}

/// How far the fight in each lane has come.
struct Progress {
    fresh: Lanes<bool>,
    is_counted: Lanes<bool>,
    rounds: Lanes<u16>,
    /// The number of its ending, once it has one.
    endings: Lanes<u16>,
}

impl Progress {
    fn new(trials: usize) -> Self {
        Self {
            fresh: Lanes::splat(true),
            is_counted: Lanes(std::array::from_fn(|lane| lane < trials)),
            rounds: Lanes::default(),
            endings: Lanes::default(),
        }
    }

    /// Marks as fresh the lanes whose fights may be over. Lists those in which a side has quit,
    /// and those that may have stalled or run out of rounds.
    #[inline(always)]
    fn count_the_round<S: Simd>(
        &mut self,
        simd: S,
        standings: &Standings,
        max_rounds: u16,
        decided: &mut Chosen,
        doubtful: &mut Chosen,
    ) {
        let (none, first) = (S::u8s::splat(simd, 0), S::u16s::splat(simd, 1));
        (decided.count, doubtful.count) = (0, 0);
        for at in vectors(simd) {
            let (fresh, before) = (
                self.fresh.mask(simd, at).widen(),
                self.rounds.halves(simd, at),
            );
            let (low, high) = (
                fresh.0.select(first, before.0 + 1),
                fresh.1.select(first, before.1 + 1),
            );
            self.rounds.set_halves(simd, at, (low, high));
            let is_due = (low.simd_eq(max_rounds) | (low & (QUIET - 1)).simd_eq(0))
                .narrow(high.simd_eq(max_rounds) | (high & (QUIET - 1)).simd_eq(0));

            let quits = [
                standings.quits[0].mask(simd, at),
                standings.quits[1].mask(simd, at),
            ];
            // `Ending::of`, without a branch.
            let endings = quits[1].select(quits[0].select(none + 2, none + 1), none);
            self.endings.set_halves(simd, at, endings.widen());
            let (is_decided, is_counted) = (quits[0] | quits[1], self.is_counted.mask(simd, at));
            self.fresh.set_mask(simd, at, is_decided | is_due);
            decided.extend(simd, at, is_counted & is_decided);
            if is_due.any_true() {
                doubtful.extend(simd, at, is_counted & is_due & !is_decided);
            }
        }
    }
}

/// Some lanes.
struct Chosen {
    lanes: [u8; LANES],
    count: usize,
}

impl Chosen {
    const NONE: Self = Self {
        lanes: [0; LANES],
        count: 0,
    };

    fn lanes(&self) -> &[u8] {
        &self.lanes[..self.count]
    }

    fn push(&mut self, lane: u8) {
        self.lanes[self.count] = lane;
        self.count += 1;
    }

    /// Adds those of the next vector's lanes that a mask picks.
    #[inline(always)]
    fn extend<S: Simd>(&mut self, simd: S, at: usize, picks: S::mask8s) {
        let lanes = S::u8s::from_slice(simd, &EVERY_LANE[at * S::u8s::LEN..][..S::u8s::LEN]);
        lanes
            .compress(picks)
            .store_slice(&mut self.lanes[self.count..][..S::u8s::LEN]);
        self.count += picks.to_bitmask().count_ones() as usize;
    }
}
