//! What a round of a fight does to two units, by the plain rules.

use super::round::Round;
use crate::dice::Side;
use crate::engine::{Task, exact};
use crate::error::Result;
use crate::mechanics::Scoring;
use crate::mechanics::step::{Fighter, Hurt, Status};

#[derive(Clone, Debug, Hash)]
pub struct Duel {
    /// The dice of two fresh units, with their charges and no support.
    pub first: Round,
    pub charge: [usize; 2],
    pub melee: Effect,
    pub volleys: Round,
    pub fire: Effect,
    pub strength: [u8; 2],
    pub disorder_dice: usize,
    /// The table's conditions that make a unit quit, in the order of [`Status::quit_on`].
    pub quit_on: Vec<String>,
}

/// What sums do.
#[derive(Clone, Debug, Hash)]
pub struct Effect {
    pub scoring: Scoring,
    /// From row 0 up.
    pub hurts: Vec<Hurt>,
}

/// All that decides which dice roll in a melee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    pub charges: [bool; 2],
    pub is_disordered: [bool; 2],
    pub support: [u8; 2],
}

impl Duel {
    /// A unit with no charge or volley to come is as good as engaged.
    pub fn fresh(&self) -> [Fighter; 2] {
        Side::both(|side| Fighter {
            is_engaged: self.charge[side] == 0 && !self.fire.scoring.armed[side],
            hurt: Hurt::default(),
        })
    }

    /// What a row does to a side. One with no dice to lose is none the worse for Disorder.
    pub fn hurt(&self, effect: &Effect, side: Side, row: usize) -> Hurt {
        let mut hurt = effect.hurts[row];
        if hurt.status == Status::DISORDERED && self.first.pools[side].is_empty() {
            hurt.status = Status::STEADY;
        }
        hurt
    }

    /// What the rows that the sides inflict do to each.
    pub fn hurts(&self, effect: &Effect, inflicts: [usize; 2]) -> [Hurt; 2] {
        Side::both(|side| self.hurt(effect, side, inflicts[side.enemy()]))
    }

    #[inline]
    pub fn suffer(&self, units: [Fighter; 2], hurts: [Hurt; 2]) -> [Fighter; 2] {
        Side::both(|side| Fighter {
            hurt: units[side].hurt.and(hurts[side], self.strength[side]),
            ..units[side]
        })
    }

    /// After a round, no volley or charge is to come.
    #[inline]
    pub fn engaged(units: [Fighter; 2]) -> [Fighter; 2] {
        Side::both(|side| Fighter {
            is_engaged: true,
            ..units[side]
        })
    }

    pub fn phase(&self, units: [Fighter; 2], support: [u8; 2]) -> Phase {
        Phase {
            charges: Side::both(|side| !units[side].is_engaged && self.charge[side] > 0),
            is_disordered: units.map(|unit| unit.hurt.status == Status::DISORDERED),
            support,
        }
    }

    pub fn can_disorder(&self) -> bool {
        let mut hurts = self.melee.hurts.iter().chain(&self.fire.hurts);
        hurts.any(|hurt| hurt.status == Status::DISORDERED)
    }

    /// Every phase that it might come to, when either side can have up to so much support.
    pub fn phases(&self, most: [u8; 2]) -> Vec<Phase> {
        let supports = (0..=most[0]).map(|dice| [dice, 0]);
        self.phases_with(supports.chain((1..=most[1]).map(|dice| [0, dice])))
    }

    /// Every phase that it might come to with any of these amounts of support.
    pub fn phases_with(&self, supports: impl Iterator<Item = [u8; 2]>) -> Vec<Phase> {
        let pairs = |can: [bool; 2]| {
            let all = [[false, false], [true, false], [false, true], [true, true]];
            all.into_iter()
                .filter(move |pair| pair[0] <= can[0] && pair[1] <= can[1])
        };
        let mut phases = Vec::new();
        for support in supports {
            for charges in pairs(self.charge.map(|dice| dice > 0)) {
                for is_disordered in pairs([self.can_disorder(); 2]) {
                    phases.push(Phase {
                        charges,
                        is_disordered,
                        support,
                    });
                }
            }
        }
        phases
    }

    pub fn round_in(&self, phase: Phase) -> Round {
        let pools = Side::both(|side| {
            let pool = &self.first.pools[side];
            let spent = if phase.charges[side] {
                0
            } else {
                self.charge[side]
            };
            let idle = if phase.is_disordered[side] {
                self.disorder_dice
            } else {
                0
            };
            pool.ranks(spent..pool.len().saturating_sub(idle))
        });
        let artillery =
            Side::both(|side| self.first.artillery[side] + usize::from(phase.support[side]));
        Round {
            pools,
            artillery,
            totals: self.first.totals.clone(),
            ..self.first
        }
    }

    pub fn scoring_of(&self, round: &Round) -> Scoring {
        Scoring {
            armed: round.armed(),
            ..self.melee.scoring.clone()
        }
    }

    /// Whether two units are stuck, given the phases that [`Self::is_stalled`] has found.
    pub fn is_stalled_at(&self, units: [Fighter; 2], support: [u8; 2], stalled: &[Phase]) -> bool {
        units[0].is_engaged && units[1].is_engaged && stalled.contains(&self.phase(units, support))
    }

    /// Whether no melee in this phase can change anything.
    pub fn is_stalled(&self, phase: Phase, task: Task) -> Result<bool> {
        /// The seconds worth spending on listing every pair of sums.
        const PATIENCE: f64 = 1.0;
        let round = self.round_in(phase);
        let scoring = self.scoring_of(&round);
        let changes = |side: Side, row: usize| {
            let Hurt { losses, status } = self.hurt(&self.melee, side, row);
            let is_new = status == Status::DISORDERED && !phase.is_disordered[side];
            losses > 0 || status.has_quit() || is_new
        };
        let changed_by = |sums| {
            let inflicts = scoring.inflicts(&scoring.verdict(sums));
            let is_changed = |side: Side| changes(side, inflicts[side.enemy()]);
            Side::BOTH.into_iter().any(is_changed)
        };
        let hurts_at_best = |side| changed_by(round.sums_at_best(side));
        // Under a designer's own total, high dice need not be the best.
        if round.totals.is_none() && Side::BOTH.into_iter().any(hurts_at_best) {
            return Ok(false);
        }
        let might_hurt = |side: Side| {
            let score = scoring.score(side, round.highest_sums()[side] as u16);
            let columns = scoring.columns().iter().filter(|_| scoring.armed[side]);
            let highest = columns
                .map(|&column| scoring.row(side, column, score))
                .max();
            (1..=highest.unwrap_or(0)).any(|row| changes(side.enemy(), row))
        };
        if !Side::BOTH.into_iter().any(might_hurt) {
            return Ok(true);
        }
        if !exact::is_cheap(&round, PATIENCE) {
            return Ok(false);
        }
        let listed = exact::tallies(&[&round], None, task.part(0.0))?;
        Ok(!listed[0].sides.iter().any(|(sums, _)| changed_by(sums)))
    }
}
