//! A round of cancel-and-sum on the vector path.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::round::{Cancel, Round};
use super::totals::Totalling;
use crate::dice::{Pool, Side};
use crate::engine::simulate::{Hand, Kernel, LANES, Lanes, Pairs, Rolling, VectorRoller, vectors};
use crate::engine::{OneRound, Outline};
use crate::error::Result;

/// Artillery dice that are thrown at a time. Their pips fit a byte.
const BATTERY: usize = 20;

impl OneRound for Round {
    fn outline(&self) -> Outline {
        let dice = self
            .pools
            .iter()
            .cloned()
            .chain(self.artillery.map(Pool::of_d6))
            .collect();
        let effort = self.dice(Side::Attacker) + self.dice(Side::Defender);
        Outline {
            dice,
            most: self.highest_sums(),
            max_rounds: 0,
            effort,
        }
    }

    fn kernel(&self) -> Box<dyn Kernel> {
        Box::new(Summing::new(self, false))
    }
}

#[derive(Clone)]
pub struct Summing {
    /// They count the dice that reach each number from the highest score down to 1.
    hands: [Hand; 2],
    /// How each of those numbers cancels.
    ladder: Vec<Cancel>,
    /// The rungs of it that are sure to add up within a byte.
    rungs: usize,
    /// Whether every score cancels one for one.
    is_plain: bool,
    artillery: [usize; 2],
    /// It takes the place of the hands.
    totalling: Option<Totalling>,
}

impl Summing {
    /// `dice_vary` is whether it will be told which ranks roll.
    pub fn new(round: &Round, dice_vary: bool) -> Self {
        let scores = Pool::scores(&round.pools, true);
        let numbers = Vec::from_iter((1..=scores.first().copied().unwrap_or(0)).rev());
        let ladder = Vec::from_iter(numbers.iter().map(|&number| round.cancel_at(number)));
        let units = round.pools[0].len().max(round.pools[1].len()).max(1);
        Self {
            hands: round
                .pools
                .each_ref()
                .map(|pool| Hand::reaching(pool, &numbers, true)),
            is_plain: ladder.iter().all(|&cancel| cancel == Cancel::OneForOne),
            ladder,
            rungs: usize::from(u8::MAX) / units,
            artillery: round.artillery,
            totalling: (round.totals.as_ref()).map(|own| Totalling::new(own, round, dice_vary)),
        }
    }

    pub fn roll_ranks(
        &mut self,
        roller: &mut VectorRoller,
        rolling: Option<&[Rolling; 2]>,
        sums: &mut Pairs,
    ) {
        match &mut self.totalling {
            Some(totalling) => totalling.roll(roller, rolling, sums),
            None => {
                for side in Side::BOTH {
                    self.hands[side].roll(roller, rolling.map(|rolling| &rolling[side]));
                }
            }
        }
        dispatch!(roller.level, simd => {
            match (&self.totalling, self.is_plain) {
                (Some(_), _) => {}
                (None, true) => self.sum_uncancelled::<_, true>(simd, sums),
                (None, false) => self.sum_uncancelled::<_, false>(simd, sums),
            }
            for side in Side::BOTH {
                for fired in (0..self.artillery[side]).step_by(BATTERY) {
                    add_pips(roller.throw(6, BATTERY.min(self.artillery[side] - fired)), &mut sums[side]);
                }
            }
        });
    }

    /// A die that shows 4 is counted at 4, 3, 2 and 1, so the sum needs no multiplying.
    #[inline(always)]
    fn sum_uncancelled<S: Simd, const IS_PLAIN: bool>(&self, simd: S, sums: &mut Pairs) {
        /// Vectors that are added up side by side.
        const ABREAST: usize = 2;
        let (ladder, most) = (&self.ladder[..], self.rungs);
        let attacker = &self.hands[0].passed()[..ladder.len()];
        let defender = &self.hands[1].passed()[..ladder.len()];
        let none = [[S::u8s::splat(simd, 0); 2]; ABREAST];
        for group in 0..vectors(simd).len() / ABREAST {
            let (mut above, mut uncancelled, mut first) = (none, none, 0);
            loop {
                let (mut pips, end) = (none, ladder.len().min(first + most));
                for rung in first..end {
                    let cancel = if IS_PLAIN {
                        Cancel::OneForOne
                    } else {
                        ladder[rung]
                    };
                    for own in 0..ABREAST {
                        let at = group * ABREAST + own;
                        let reached = [
                            attacker[rung].vector(simd, at),
                            defender[rung].vector(simd, at),
                        ];
                        let (ours, theirs) =
                            (reached[0] - above[own][0], reached[1] - above[own][1]);
                        uncancelled[own][0] += left(simd, cancel, ours, theirs);
                        uncancelled[own][1] += left(simd, cancel, theirs, ours);
                        pips[own] = [
                            pips[own][0] + uncancelled[own][0],
                            pips[own][1] + uncancelled[own][1],
                        ];
                        above[own] = reached;
                    }
                }
                for (at, pips) in (group * ABREAST..).zip(pips) {
                    for (sums, pips) in sums.iter_mut().zip(pips) {
                        let (mut low, mut high) = pips.widen();
                        if first > 0 {
                            let before = sums.halves(simd, at);
                            (low, high) = (low + before.0, high + before.1);
                        }
                        sums.set_halves(simd, at, (low, high));
                    }
                }
                first = end;
                if end == ladder.len() {
                    break;
                }
            }
        }
    }
}

impl Kernel for Summing {
    fn roll(&mut self, roller: &mut VectorRoller, sums: &mut Pairs) {
        self.roll_ranks(roller, None, sums);
    }

    fn check(&mut self) -> Result<()> {
        self.totalling.as_mut().map_or(Ok(()), Totalling::check)
    }
}

#[inline(always)]
fn left<S: Simd>(simd: S, cancel: Cancel, own: S::u8s, enemy: S::u8s) -> S::u8s {
    match cancel {
        Cancel::OneForOne => own.saturating_sub(enemy),
        Cancel::AllMatching => enemy.simd_eq(0).select(own, S::u8s::splat(simd, 0)),
        Cancel::None => own,
    }
}

#[inline(always)]
fn add_pips(guns: &[Lanes<u8>], sums: &mut Lanes<u16>) {
    let mut pips = Lanes::<u8>::default();
    for faces in guns {
        for lane in 0..LANES {
            pips[lane] += 6 - faces[lane];
        }
    }
    for lane in 0..LANES {
        sums[lane] += u16::from(pips[lane]);
    }
}
