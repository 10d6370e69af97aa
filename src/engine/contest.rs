//! A fight as both engines see it: a small state, and what one round's pair of numbers does to it.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::exact;
use crate::dice::{MOST_DICE, Side};
use crate::mechanics::cancel_sum::{self, Scoring, Standing};
use crate::mechanics::edna::Track;
use crate::mechanics::{Ending, Matchup, scrud};

pub trait Contest: Sync {
    /// A round never takes a fight to a lower state, so states can be solved in order.
    type State: Copy + Ord;

    fn start(&self) -> Self::State;
    fn after(&self, state: Self::State, pair: [u16; 2]) -> Self::State;
    /// Any ending but running out of rounds.
    fn ending(&self, state: Self::State) -> Option<Ending>;
    /// What goes into the tally's `sides`.
    fn record(&self, state: Self::State) -> [u16; 2];
    fn max_rounds(&self) -> usize;
}

/// SCRUD without attrition. The pair is the defeats that each side suffers.
pub struct Scrud<'a> {
    pub fight: &'a scrud::Fight,
    units: [usize; 2],
    /// [`scrud::Fight::toll`], without its division.
    tolls: Vec<(u16, u8)>,
    /// By the two sides' losses. Looking for a stalemate is slow, and few states are reached.
    endings: Vec<OnceLock<Option<Ending>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Damage {
    pub lost: u8,
    carried: u8,
}

impl<'a> Scrud<'a> {
    pub fn new(fight: &'a scrud::Fight) -> Self {
        let units = fight.units();
        let tolls = (0..=2 * MOST_DICE).map(|defeats| fight.toll(defeats));
        Self {
            fight,
            units,
            tolls: tolls
                .map(|(lost, carried)| (lost as u16, carried as u8))
                .collect(),
            endings: vec![OnceLock::new(); (units[0] + 1) * (units[1] + 1)],
        }
    }
}

impl Contest for Scrud<'_> {
    type State = [Damage; 2];

    fn start(&self) -> Self::State {
        Default::default()
    }

    #[inline(always)]
    fn after(&self, mut state: Self::State, defeats: [u16; 2]) -> Self::State {
        for side in Side::BOTH {
            let (lost, carried) =
                self.tolls[usize::from(state[side].carried) + usize::from(defeats[side])];
            let lost = (u16::from(state[side].lost) + lost).min(self.units[side] as u16) as u8;
            state[side] = Damage { lost, carried };
        }
        state
    }

    #[inline(always)]
    fn ending(&self, state: Self::State) -> Option<Ending> {
        let lost = [usize::from(state[0].lost), usize::from(state[1].lost)];
        *self.endings[lost[0] * (self.units[1] + 1) + lost[1]].get_or_init(|| {
            let stalled = || self.fight.is_stalled(&self.fight.round_after(lost));
            self.fight
                .ending(lost)
                .or_else(|| stalled().then_some(Ending::Stalemate))
        })
    }

    fn record(&self, state: Self::State) -> [u16; 2] {
        state.map(|side| side.lost.into())
    }

    fn max_rounds(&self) -> usize {
        self.fight.max_rounds
    }
}

/// Cancel-and-sum. The pair is the row that each side inflicts.
pub struct CancelSum<'a> {
    pub fight: &'a cancel_sum::Fight,
    pub phases: [(cancel_sum::Round, Scoring); 4],
    stalled: [bool; 4],
}

impl<'a> CancelSum<'a> {
    pub fn new(fight: &'a cancel_sum::Fight) -> Self {
        Self {
            fight,
            phases: fight.phases(),
            stalled: stalled_phases(fight),
        }
    }

    #[inline]
    pub fn rows(&self, phase: usize, sums: [u16; 2]) -> [u16; 2] {
        let scoring = &self.phases[phase].1;
        scoring
            .inflicts(&scoring.verdict(sums))
            .map(|row| row as u16)
    }
}

impl Contest for CancelSum<'_> {
    type State = [Standing; 2];

    fn start(&self) -> Self::State {
        Default::default()
    }

    #[inline]
    fn after(&self, state: Self::State, rows: [u16; 2]) -> Self::State {
        self.fight.after(state, rows.map(usize::from))
    }

    #[inline]
    fn ending(&self, state: Self::State) -> Option<Ending> {
        let stalled = self.stalled[cancel_sum::Fight::phase(&state)];
        cancel_sum::Fight::ending(&state).or(stalled.then_some(Ending::Stalemate))
    }

    fn record(&self, state: Self::State) -> [u16; 2] {
        state.map(|side| side.lost)
    }

    fn max_rounds(&self) -> usize {
        self.fight.max_rounds
    }
}

/// Whether nothing can change, in each of a fight's phases.
pub fn stalled_phases(fight: &cancel_sum::Fight) -> [bool; 4] {
    /// The seconds worth spending on listing every pair of sums.
    const PATIENCE: f64 = 1.0;
    let phases = fight.phases();
    let mut stalled = [false; 4];
    for (phase, (round, scoring)) in phases.iter().enumerate() {
        let sides = [1, 2].map(|bit| Standing {
            disordered: phase & bit != 0,
            ..Standing::default()
        });
        let changes = |rows| fight.after(sides, rows) != sides;
        let changed_by = |sums| changes(scoring.inflicts(&scoring.verdict(sums)));
        let at_most = Side::BOTH.map(|side| {
            let score = scoring.score(side, round.highest_sums()[side] as u16);
            let columns = scoring.columns().iter().filter(|_| scoring.armed[side]);
            columns
                .map(|&column| scoring.row(side, column, score))
                .max()
                .unwrap_or(0)
        });
        let matchup = Matchup::CancelSum(round.clone());
        stalled[phase] = if Side::BOTH
            .into_iter()
            .any(|side| changed_by(round.sums_at_best(side)))
        {
            false
        } else if !changes(at_most) {
            true
        } else if exact::cost(&matchup).is_under(PATIENCE) {
            let listed = exact::tallies(&[&matchup]);
            listed.is_ok_and(|tallies| !tallies[0].sides.iter().any(|(sums, _)| changed_by(sums)))
        } else {
            false
        };
        if fight.disorder_row.is_none() {
            return [stalled[0]; 4];
        }
    }
    stalled
}

/// EDNA. The pair is the two dice.
impl Contest for Track {
    type State = Reverse<u8>;

    fn start(&self) -> Self::State {
        Reverse(self.rating)
    }

    #[inline]
    fn after(&self, Reverse(rating): Self::State, dice: [u16; 2]) -> Self::State {
        Reverse(Self::after(rating, (dice[0] + dice[1]) as u8))
    }

    #[inline]
    fn ending(&self, Reverse(rating): Self::State) -> Option<Ending> {
        Self::ending(rating)
    }

    fn record(&self, Reverse(rating): Self::State) -> [u16; 2] {
        [rating.into(), 0]
    }

    fn max_rounds(&self) -> usize {
        self.tests
    }
}
