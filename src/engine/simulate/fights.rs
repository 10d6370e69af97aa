//! Fights on the vector path: every lane rolls a round at once, and a lane whose fight has ended
//! starts another. Each fight that starts is finished, so long ones are not under-counted.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::counter::Counter;
use super::lanes::{LANES, Lanes, vectors};
use super::{Pairs, VectorRoller};
use crate::engine::{Outline, Task};
use crate::error::Result;
use crate::odds::{Ending, Tally};

/// Looking for a stalemate is slow, so it is done only after every so many rounds.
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
    /// The ending, and the two sides' losses.
    losses: Counter<3>,
    /// The ending, and the round in which it came.
    lengths: Counter<2>,
    /// The two sides' losses, and why each quit.
    causes: Option<Counter<4>>,
}

impl FightBatch {
    pub fn new(kernel: Box<dyn FightKernel>, outline: &Outline) -> Self {
        let last_ending = Ending::ALL.len() - 1;
        Self {
            causes: kernel
                .causes()
                .map(|last| Counter::new([outline.most[0], outline.most[1], last, last])),
            kernel,
            max_rounds: outline.max_rounds as u16,
            losses: Counter::new([last_ending, outline.most[0], outline.most[1]]),
            lengths: Counter::new([last_ending, outline.max_rounds]),
        }
    }

    pub fn fight(&mut self, roller: &mut VectorRoller, trials: usize, task: Task) -> Result<()> {
        let (mut standings, mut progress) = (Standings::default(), Progress::new(trials));
        let (mut unfinished, mut ended, mut lanes) = (trials, [0; LANES], [0; LANES]);
        while unfinished > 0 {
            task.check()?;
            self.kernel.round(roller, &progress.fresh, &mut standings);
            self.kernel.check()?;
            let (decided, doubtful) = dispatch!(roller.level, simd => {
                progress.count_the_round(simd, &standings, self.max_rounds)
            });
            let mut count = decided.list(&mut ended);
            let doubts = doubtful.list(&mut lanes);
            for &lane in &lanes[..doubts] {
                if self.ends_undecided(&mut progress, lane.into()) {
                    ended[count] = lane;
                    count += 1;
                }
            }
            let (ended, [attacker, defender]) = (&ended[..count], &standings.losses);
            let Progress {
                endings, rounds, ..
            } = &progress;
            if count > 0 {
                self.losses
                    .add_some(roller.level, [endings, attacker, defender], ended);
                self.lengths
                    .add_some(roller.level, [endings, rounds], ended);
                if let Some(causes) = &mut self.causes {
                    let [ours, theirs] = &standings.causes;
                    causes.add_some(roller.level, [attacker, defender, ours, theirs], ended);
                }
            }

            // The last fights of the batch have no others to follow them.
            let to_start = unfinished.saturating_sub(LANES);
            for &lane in ended.iter().skip(to_start) {
                progress.is_counted[usize::from(lane)] = false;
            }
            unfinished -= count;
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
        let (losses, lengths) = (self.losses.finish(), self.lengths.finish());
        let tally = Tally::of_fights(
            losses.map(|([number, losses @ ..], count)| (ending(number), losses, count)),
            lengths.map(|([number, rounds], count)| (ending(number), rounds.into(), count)),
            false,
        );
        match self.causes {
            Some(causes) => {
                let paired = |([a, b, c, d], count): ([u16; 4], f64)| ([[a, b], [c, d]], count);
                tally.with_causes(causes.finish().map(paired).collect())
            }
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

    /// Marks as fresh the lanes whose fights may be over. Gives those in which a side has quit,
    /// and those that may have stalled or run out of rounds.
    #[inline(always)]
    fn count_the_round<S: Simd>(
        &mut self,
        simd: S,
        standings: &Standings,
        max_rounds: u16,
    ) -> (Chosen, Chosen) {
        let (mut decided, mut doubtful) = (Lanes::default(), Lanes::default());
        for lane in 0..LANES {
            let quits = [standings.quits[0][lane], standings.quits[1][lane]];
            let fought = self.rounds[lane] * u16::from(!self.fresh[lane]) + 1;
            let is_decided = quits[0] | quits[1];
            let is_due = (fought == max_rounds) | fought.is_multiple_of(QUIET);
            // `Ending::of`, without a branch.
            self.endings[lane] = (u16::from(quits[0]) + 2 * u16::from(quits[1])).saturating_sub(1);
            self.rounds[lane] = fought;
            self.fresh[lane] = is_decided | is_due;
            decided[lane] = u8::from(self.is_counted[lane] & is_decided);
            doubtful[lane] = u8::from(self.is_counted[lane] & !is_decided & is_due);
        }
        (Chosen::of(simd, &decided), Chosen::of(simd, &doubtful))
    }
}

/// Some lanes, as a bit each.
struct Chosen([u64; LANES / 64]);

impl Chosen {
    #[inline(always)]
    fn of<S: Simd>(simd: S, ones: &Lanes<u8>) -> Self {
        let mut bits = [0; LANES / 64];
        for at in vectors(simd) {
            let first = at * S::u8s::LEN;
            bits[first / 64] |= ones.vector(simd, at).simd_eq(1).to_bitmask() << (first % 64);
        }
        Self(bits)
    }

    /// Writes them at the start of `lanes`, and says how many there are.
    #[inline(always)]
    fn list(self, lanes: &mut [u8; LANES]) -> usize {
        let mut count = 0;
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                lanes[count % LANES] = (64 * word) as u8 + bits.trailing_zeros() as u8;
                bits &= bits - 1;
                count += 1;
            }
        }
        count
    }
}
