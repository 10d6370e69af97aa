//! Fights on the vector path: every lane rolls a round at once, and a lane whose fight has ended
//! starts another. Each fight that starts is finished, so long ones are not under-counted.

use fearless_simd::prelude::*;

use super::cancel_sum::Summing;
use super::hand::Tray;
use super::scrud::Pairing;
use super::stream::Dice;
use super::{Counters, Kernel, LANES, Pairs};
use crate::dice::Side;
use crate::engine::Watch;
use crate::engine::contest::{self, Contest};
use crate::mechanics::edna::Track;
use crate::mechanics::{Ending, cancel_sum};

type States<F> = [<<F as Field>::Contest as Contest>::State; LANES];

/// A contest, and the kernel that rolls its rounds.
pub trait Field: Sync {
    type Contest: Contest;

    fn contest(&self) -> &Self::Contest;

    /// Rolls the pair that [`Contest::after`] takes, in each lane.
    fn roll<S: Simd>(
        &self,
        states: &States<Self>,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        pairs: &mut Pairs,
    );

    fn max_rounds(&self) -> usize {
        self.contest().max_rounds()
    }
}

#[inline(always)]
pub fn fight<S: Simd, F: Field>(
    simd: S,
    field: &F,
    mut dice: impl Dice<S>,
    trials: usize,
    counters: &mut Counters,
    watch: &dyn Watch,
) {
    /// The round count of a lane with no fight in it.
    const IDLE: u16 = u16::MAX;
    let (contest, last_round) = (field.contest(), field.max_rounds() as u16);
    let start = contest.start();
    let (mut tray, mut pairs) = (Tray::new(simd), [[0; LANES]; 2]);
    let (mut states, mut rounds) = ([start; LANES], [IDLE; LANES]);
    let (mut started, mut finished) = (trials.min(LANES), 0);
    rounds[..started].fill(0);
    while finished < trials && !watch.stopped() {
        field.roll(&states, &mut tray, &mut dice, &mut pairs);
        for lane in 0..LANES {
            if rounds[lane] == IDLE {
                continue;
            }
            let state = contest.after(states[lane], [pairs[0][lane], pairs[1][lane]]);
            (states[lane], rounds[lane]) = (state, rounds[lane] + 1);
            let out_of_rounds = (rounds[lane] == last_round).then_some(Ending::OutOfRounds);
            if let Some(ending) = contest.ending(state).or(out_of_rounds) {
                counters.add(contest.record(state), ending, rounds[lane].into());
                (states[lane], rounds[lane]) = (start, if started < trials { 0 } else { IDLE });
                (started, finished) = (started + 1, finished + 1);
            }
        }
    }
}

impl Counters {
    #[inline]
    pub(super) fn add(&mut self, losses: [u16; 2], ending: Ending, rounds: usize) {
        self.sides.add(losses);
        self.endings.add(ending.after(rounds));
    }
}

impl<'a> Field for (contest::Scrud<'a>, Pairing) {
    type Contest = contest::Scrud<'a>;

    fn contest(&self) -> &Self::Contest {
        &self.0
    }

    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        states: &States<Self>,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        pairs: &mut Pairs,
    ) {
        let fight = self.0.fight;
        let mut rolling = [[[0; LANES]; 2]; 2];
        for side in Side::BOTH {
            let (units, frontage) = (fight.units()[side] as u8, fight.frontage[side] as u8);
            let [firsts, ends] = &mut rolling[side];
            // `Fight::rolling`, in bytes so that it vectorises.
            for lane in 0..LANES {
                let lost = states[lane][side].lost;
                firsts[lane] = if fight.best_first { lost } else { 0 };
                ends[lane] = firsts[lane] + (units - lost).min(frontage);
            }
        }
        self.1.roll(tray, dice, Some(&rolling), pairs);
    }
}

impl<'a> Field for (contest::CancelSum<'a>, Summing) {
    type Contest = contest::CancelSum<'a>;

    fn contest(&self) -> &Self::Contest {
        &self.0
    }

    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        states: &States<Self>,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        pairs: &mut Pairs,
    ) {
        let mut rolling = [[[0; LANES]; 2]; 2];
        for side in Side::BOTH {
            let [fresh, disordered] =
                [0, 3].map(|phase| self.0.phases[phase].0.pools[side].len() as u8);
            for (end, state) in rolling[side][1].iter_mut().zip(states) {
                *end = if state[side].disordered {
                    disordered
                } else {
                    fresh
                };
            }
        }
        self.1.roll(tray, dice, Some(&rolling), pairs);
        for (lane, state) in states.iter().enumerate() {
            let sums = [pairs[0][lane], pairs[1][lane]];
            [pairs[0][lane], pairs[1][lane]] = self.0.rows(cancel_sum::Fight::phase(state), sums);
        }
    }
}

impl Field for (Track, ()) {
    type Contest = Track;

    fn contest(&self) -> &Track {
        &self.0
    }

    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        _: &States<Self>,
        tray: &mut Tray<S>,
        dice: &mut impl Dice<S>,
        pairs: &mut Pairs,
    ) {
        dice.fill(6, tray.faces[..2].as_flattened_mut());
        for (die, shown) in tray.faces.iter().zip(pairs) {
            for (faces, shown) in die.iter().zip(shown.as_chunks_mut::<32>().0) {
                *shown = faces.to_array().map(|face| u16::from(face) + 1);
            }
        }
    }
}
