//! Fights on the vector path: every lane rolls a round at once, and a lane whose fight has ended
//! starts another. Each fight that starts is finished, so long ones are not under-counted.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::counter::Counter;
use super::lanes::{LANES, Lanes, VECTORS};
use super::{Pairs, Tray};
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
}

/// A fight in each lane. A new kernel stands at the start in all of them.
pub trait FightKernel: Send {
    /// Goes back to the start in the `fresh` lanes, and fights one round in every lane.
    fn round(&mut self, tray: &mut Tray, fresh: &Lanes<bool>, standings: &mut Standings);

    /// Whether no roll could change a fight in which neither side has quit.
    fn is_stalled(&mut self, lane: usize) -> bool;
}

/// One thread's fights.
pub struct Fights {
    kernel: Box<dyn FightKernel>,
    max_rounds: u16,
    /// For each ending.
    losses: [Counter; Ending::ALL.len()],
    lengths: Counter,
    /// By whether each side has quit. Looking it up spares a branch that cannot be foreseen.
    endings: [[Option<Ending>; 2]; 2],
}

impl Fights {
    pub fn new(kernel: Box<dyn FightKernel>, outline: &Outline) -> Self {
        Self {
            kernel,
            max_rounds: outline.max_rounds as u16,
            losses: Ending::ALL.map(|_| Counter::new(outline.most)),
            lengths: Counter::new([Ending::ALL.len(), outline.max_rounds]),
            endings: [false, true].map(|one| [false, true].map(|other| Ending::of([one, other]))),
        }
    }

    pub fn fight(&mut self, tray: &mut Tray, trials: usize, task: Task) -> Result<()> {
        let mut standings = Standings::default();
        let (mut fresh, mut rounds) = (Lanes::splat(true), Lanes::default());
        let mut is_counted = Lanes(std::array::from_fn(|lane| lane < trials));
        let mut unfinished = trials;
        while unfinished > 0 {
            task.check()?;
            self.kernel.round(tray, &fresh, &mut standings);
            let due = dispatch!(tray.level, simd => {
                count_the_round(simd, &standings, self.max_rounds, &mut fresh, &mut rounds)
            });
            for (vector, mut bits) in due.into_iter().enumerate() {
                while bits != 0 {
                    let lane = (vector * 64 + bits.trailing_zeros() as usize) % LANES;
                    bits &= bits - 1;
                    if !is_counted[lane] {
                        continue;
                    }
                    let Some(ending) = self.ending(&standings, lane, rounds[lane]) else {
                        fresh[lane] = false;
                        continue;
                    };
                    let losses = [standings.losses[0][lane], standings.losses[1][lane]];
                    self.losses[ending as usize].add(losses, lane);
                    self.lengths.add([ending as u16, rounds[lane]], lane);
                    unfinished -= 1;
                    is_counted[lane] = unfinished >= LANES;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ending(&mut self, standings: &Standings, lane: usize, rounds: u16) -> Option<Ending> {
        let quits = |side: usize| usize::from(standings.quits[side][lane]);
        match self.endings[quits(0)][quits(1)] {
            Some(ending) => Some(ending),
            None if self.kernel.is_stalled(lane) => Some(Ending::Stalemate),
            None => (rounds == self.max_rounds).then_some(Ending::OutOfRounds),
        }
    }

    pub fn finish(self) -> Tally {
        let losses = self.losses.map(Counter::finish);
        let losses = Ending::ALL.into_iter().flat_map(|ending| {
            losses[ending as usize]
                .iter()
                .map(move |(losses, count)| (ending, losses, count))
        });
        let lengths = self.lengths.finish();
        let lengths = lengths.iter().map(|([ending, rounds], count)| {
            (Ending::ALL[usize::from(ending)], rounds.into(), count)
        });
        Tally::of_fights(losses, lengths, false)
    }
}

/// Marks as fresh the lanes whose fights may be over, and gives a bit for each of them.
#[inline(always)]
fn count_the_round<S: Simd>(
    simd: S,
    standings: &Standings,
    max_rounds: u16,
    fresh: &mut Lanes<bool>,
    rounds: &mut Lanes<u16>,
) -> [u64; VECTORS] {
    let mut due = Lanes::<u8>::default();
    for lane in 0..LANES {
        let fought = rounds[lane] * u16::from(!fresh[lane]) + 1;
        let quits = standings.quits[0][lane] | standings.quits[1][lane];
        rounds[lane] = fought;
        fresh[lane] = quits | (fought == max_rounds) | fought.is_multiple_of(QUIET);
        due[lane] = fresh[lane].into();
    }
    let mut bits = [0; VECTORS];
    for (at, bits) in bits.iter_mut().enumerate() {
        *bits = due.vector(simd, at).simd_eq(1).to_bitmask();
    }
    bits
}
