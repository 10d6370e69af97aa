//! The simulator: battles in fixed batches, each batch with a random stream of its own.

mod attrition;
mod cancel_sum;
mod counter;
mod fights;
mod hand;
mod scrud;
mod stream;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use self::counter::Counter;
use self::stream::{Dice, Stream, StreamKey};
use super::contest::Contest;
use super::{Options, Watch, contest};
use crate::dice::Side;
use crate::mechanics::{Ending, Matchup};
use crate::odds::Tally;

/// Battles that are rolled side by side. Like the batch sizes, it is part of what a seed means.
const LANES: usize = 256;
const ROUND_BATCH: u64 = 1 << 16;
const FIGHT_BATCH: u64 = 1 << 14;
/// Batches to a counter, so that no `u32` in it overflows.
const MOST_BATCHES: usize = 1 << 10;

/// A number for each side, in each lane.
type Pairs = [[u16; LANES]; 2];

/// The ranks of the dice that roll in each lane: from the first, up to but not including the second.
type Rolling = [[u8; LANES]; 2];

/// Rolls one round in every lane.
trait Kernel: Sync {
    fn roll<S: Simd>(
        &self,
        tray: &mut hand::Tray<S>,
        dice: &mut impl Dice<S>,
        rolling: Option<&[Rolling; 2]>,
        pairs: &mut Pairs,
    );
}

/// What a batch leaves behind.
struct Counters {
    sides: Counter,
    endings: Counter,
}

/// Rolls `trials` battles. If the watch calls the work off, the tally is short.
pub fn tally(matchup: &Matchup, options: &Options, watch: &dyn Watch) -> Tally {
    tally_at(Level::new(), matchup, options, watch)
}

fn tally_at(level: Level, matchup: &Matchup, options: &Options, watch: &dyn Watch) -> Tally {
    let key = StreamKey::new(options.seed, &matchup.key());
    let run = Run {
        level,
        key,
        trials: options.trials,
        watch,
    };
    match matchup {
        Matchup::Scrud(round) => run.rounds(&scrud::Pairing::new(round), round.most_defeats()),
        Matchup::CancelSum(round) => {
            run.rounds(&cancel_sum::Summing::new(round), round.highest_sums())
        }
        Matchup::ScrudFight(fight) if fight.is_stalled_between(&fight.start()) => run.stalled([0; 2]),
        Matchup::ScrudFight(fight) if fight.attrition => {
            run.batches(FIGHT_BATCH, fight.units(), fight.max_rounds, |batch, trials, counters| {
                dispatch!(level, simd => {
                    attrition::fight(simd, fight, Stream::new(simd, key, batch), trials, counters, watch);
                });
            })
        }
        Matchup::ScrudFight(fight) => run
            .fights(&(contest::Scrud::new(fight), scrud::Pairing::new(&fight.all)), fight.units()),
        Matchup::CancelSumFight(fight) => run.fights(
            &(contest::CancelSum::new(fight), cancel_sum::Summing::new(&fight.first)),
            fight.strength.map(usize::from),
        ),
        Matchup::Edna(track) => run.fights(&(*track, ()), [track.rating.into(), 0]),
    }
}

/// Roughly how long a matchup's trials take on one core. It counts dice, so it is the same on
/// every machine.
pub fn seconds(matchup: &Matchup, trials: u64) -> f64 {
    const SECONDS_A_DIE: f64 = 1.5e-10;
    // A lane of a fight costs about this many dice a round in bookkeeping.
    const UPKEEP: usize = 40;
    let (dice, rounds) = match matchup {
        Matchup::Scrud(round) => (round.pools[0].len() + round.pools[1].len(), 1),
        Matchup::CancelSum(round) => (round.dice(Side::Attacker) + round.dice(Side::Defender), 1),
        Matchup::ScrudFight(fight) => {
            let dice = fight.frontage[0] + fight.frontage[1];
            let defeats =
                fight.breaks_at[0].min(fight.breaks_at[1]) * fight.defeats_per_loss.max(1);
            let rounds = 5 + 3 * defeats / fight.frontage[0].min(fight.frontage[1]);
            (
                if fight.attrition {
                    (10 + dice / 8) * dice
                } else {
                    dice + UPKEEP
                },
                rounds.min(fight.max_rounds),
            )
        }
        Matchup::CancelSumFight(fight) => {
            let dice = fight.first.dice(Side::Attacker) + fight.first.dice(Side::Defender);
            (dice + UPKEEP, fight.max_rounds.min(5))
        }
        Matchup::Edna(track) => (UPKEEP, track.tests.min(10)),
    };
    (dice * rounds) as f64 * trials as f64 * SECONDS_A_DIE
}

struct Run<'a> {
    level: Level,
    key: StreamKey,
    trials: u64,
    watch: &'a dyn Watch,
}

impl Run<'_> {
    fn rounds(&self, kernel: &impl Kernel, most: [usize; 2]) -> Tally {
        self.batches(ROUND_BATCH, most, 0, |batch, trials, counters| {
            dispatch!(self.level, simd => {
                rounds(simd, kernel, Stream::new(simd, self.key, batch), trials, &mut counters.sides);
            });
        })
    }

    fn fights(&self, field: &impl fights::Field, most: [usize; 2]) -> Tally {
        let (contest, start) = (field.contest(), field.contest().start());
        if contest.ending(start).is_some() {
            return self.stalled(contest.record(start));
        }
        self.batches(
            FIGHT_BATCH,
            most,
            field.max_rounds(),
            |batch, trials, counters| {
                dispatch!(self.level, simd => {
                    let stream = Stream::new(simd, self.key, batch);
                    fights::fight(simd, field, stream, trials, counters, self.watch);
                });
            },
        )
    }

    /// Fights in which nothing can change from the start, and so nothing is rolled.
    fn stalled(&self, record: [u16; 2]) -> Tally {
        self.watch.advance(self.trials);
        let always = |pair| [(pair, self.trials as f64)].into_iter().collect();
        Tally {
            sides: always(record),
            endings: always(Ending::Stalemate.after(0)),
            exact: false,
        }
    }

    /// Counts are whole numbers, so how rayon groups the batches cannot change their sum.
    fn batches(
        &self,
        size: u64,
        most: [usize; 2],
        rounds: usize,
        roll: impl Fn(u64, usize, &mut Counters) + Sync,
    ) -> Tally {
        let counters = || Counters {
            sides: Counter::new(most),
            endings: Counter::new([Ending::OutOfRounds as usize, rounds]),
        };
        let batches = (0..self.trials.div_ceil(size) as usize).into_par_iter();
        let counted =
            batches
                .with_max_len(MOST_BATCHES)
                .try_fold(counters, |mut counters, batch| {
                    let trials = size.min(self.trials - batch as u64 * size);
                    roll(batch as u64, trials as usize, &mut counters);
                    self.watch.advance(trials);
                    (!self.watch.stopped()).then_some(counters)
                });
        let tallies = counted.map(|counters| {
            counters.map(|c| Tally {
                sides: c.sides.finish(),
                endings: c.endings.finish(),
                exact: false,
            })
        });
        let sum = tallies.try_reduce(Tally::default, |a, b| {
            let sides = a.sides.iter().chain(b.sides.iter()).collect();
            Some(Tally {
                sides,
                endings: a.endings.iter().chain(b.endings.iter()).collect(),
                exact: false,
            })
        });
        sum.unwrap_or_default()
    }
}

#[inline(always)]
fn rounds<S: Simd>(
    simd: S,
    kernel: &impl Kernel,
    mut stream: Stream<S>,
    trials: usize,
    counter: &mut Counter,
) {
    let (mut tray, mut pairs) = (hand::Tray::new(simd), [[0; LANES]; 2]);
    for done in (0..trials).step_by(LANES) {
        kernel.roll(&mut tray, &mut stream, None, &mut pairs);
        counter.add_lanes(&pairs, LANES.min(trials - done));
    }
}
