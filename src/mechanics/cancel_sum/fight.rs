//! Cancel-and-sum fought to the finish, the plain way.

use super::round::Round;
use super::scoring::Scoring;
use crate::dice::Side;
use crate::engine::{Task, exact};
use crate::error::Result;

pub const MOST_SUPPORT: u8 = 3;

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    /// The dice of two fresh units, with their charges and no support.
    pub first: Round,
    pub charge: [usize; 2],
    pub melee: Effect,
    pub volleys: Round,
    pub fire: Effect,
    /// Of one unit.
    pub strength: [u8; 2],
    /// With the reserves.
    pub units: [u8; 2],
    pub support: bool,
    pub disorder_dice: usize,
    pub max_rounds: usize,
}

/// What sums do.
#[derive(Clone, Debug, Hash)]
pub struct Effect {
    pub scoring: Scoring,
    /// From row 0 up.
    pub hurts: Vec<Hurt>,
}

/// It only ever gets worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    #[default]
    Steady,
    /// It has stopped rolling some dice.
    Disordered,
    Quit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hurt {
    pub losses: u8,
    pub status: Status,
}

/// One side, and its unit in the field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    pub replaced: u8,
    /// Whether the unit has no volley or charge to come.
    pub is_engaged: bool,
    pub hurt: Hurt,
}

/// All that decides which dice roll in a melee.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    pub charges: [bool; 2],
    pub is_disordered: [bool; 2],
    pub support: [u8; 2],
}

impl Hurt {
    /// All that a unit of some strength has suffered, after it suffers more.
    pub fn and(self, more: Self, strength: u8) -> Self {
        let losses = self.losses.saturating_add(more.losses).min(strength);
        let status = match losses == strength {
            true => Status::Quit,
            false => self.status.max(more.status),
        };
        Self { losses, status }
    }
}

/// The dice that a side adds for having so many units left against so many.
#[inline(always)]
pub fn support(own: u8, enemy: u8) -> u8 {
    let (own, enemy) = (u16::from(own), u16::from(enemy));
    u8::from(own >= 2 * enemy) + u8::from(own >= 3 * enemy) + u8::from(own >= 4 * enemy)
}

impl Fight {
    pub fn whole_strength(&self) -> [usize; 2] {
        Side::both(|side| usize::from(self.strength[side]) * usize::from(self.units[side]))
    }

    /// A side when a unit takes the field, after so many have left it.
    pub fn fresh(&self, side: Side, replaced: u8) -> Standing {
        let is_engaged = self.charge[side] == 0 && !self.fire.scoring.armed[side];
        Standing {
            replaced,
            is_engaged,
            hurt: Hurt::default(),
        }
    }

    pub fn losses(&self, sides: &[Standing; 2]) -> [u16; 2] {
        Side::both(|side| {
            let Standing { replaced, hurt, .. } = sides[side];
            u16::from(replaced) * u16::from(self.strength[side]) + u16::from(hurt.losses)
        })
    }

    /// What a row does to a side. One with no dice to lose is none the worse for Disorder.
    pub fn hurt(&self, effect: &Effect, side: Side, row: usize) -> Hurt {
        let mut hurt = effect.hurts[row];
        if hurt.status == Status::Disordered && self.first.pools[side].is_empty() {
            hurt.status = Status::Steady;
        }
        hurt
    }

    /// What the rows that the sides inflict do to each.
    pub fn hurts(&self, effect: &Effect, inflicts: [usize; 2]) -> [Hurt; 2] {
        Side::both(|side| self.hurt(effect, side, inflicts[side.enemy()]))
    }

    #[inline]
    pub fn suffer(&self, mut sides: [Standing; 2], hurts: [Hurt; 2]) -> [Standing; 2] {
        for side in Side::BOTH {
            sides[side].hurt = sides[side].hurt.and(hurts[side], self.strength[side]);
        }
        sides
    }

    /// Replaces each unit that has quit, if there is a reserve.
    #[inline]
    pub fn end_round(&self, mut sides: [Standing; 2]) -> [Standing; 2] {
        for side in Side::BOTH {
            let Standing { replaced, hurt, .. } = sides[side];
            sides[side].is_engaged = true;
            if hurt.status == Status::Quit && replaced + 1 < self.units[side] {
                sides[side] = self.fresh(side, replaced + 1);
            }
        }
        sides
    }

    pub fn quits(sides: &[Standing; 2]) -> [bool; 2] {
        sides.map(|side| side.hurt.status == Status::Quit)
    }

    pub fn phase(&self, sides: &[Standing; 2]) -> Phase {
        let left = Side::both(|side| self.units[side] - sides[side].replaced);
        Phase {
            charges: Side::both(|side| !sides[side].is_engaged && self.charge[side] > 0),
            is_disordered: sides.map(|side| side.hurt.status == Status::Disordered),
            support: match self.support {
                true => [support(left[0], left[1]), support(left[1], left[0])],
                false => [0; 2],
            },
        }
    }

    pub fn can_disorder(&self) -> bool {
        let mut hurts = self.melee.hurts.iter().chain(&self.fire.hurts);
        hurts.any(|hurt| hurt.status == Status::Disordered)
    }

    /// Every phase that it, or a fight between smaller armies, might come to.
    pub fn phases(&self) -> Vec<Phase> {
        let pairs = |can: [bool; 2]| {
            let all = [[false, false], [true, false], [false, true], [true, true]];
            all.into_iter()
                .filter(move |pair| pair[0] <= can[0] && pair[1] <= can[1])
        };
        let most = match self.support {
            true => self.units.map(|units| MOST_SUPPORT.min(units - 1)),
            false => [0; 2],
        };
        let supports = (0..=most[0])
            .map(|dice| [dice, 0])
            .chain((1..=most[1]).map(|dice| [0, dice]));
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
            ..self.first
        }
    }

    pub fn scoring_of(&self, round: &Round) -> Scoring {
        Scoring {
            armed: round.armed(),
            ..self.melee.scoring.clone()
        }
    }

    /// The phases in which no melee can change anything.
    pub fn stalled_phases(&self, task: Task) -> Result<Vec<Phase>> {
        let mut stalled = Vec::new();
        for phase in self.phases() {
            if phase.charges == [false; 2] && self.is_stalled(phase, task)? {
                stalled.push(phase);
            }
        }
        Ok(stalled)
    }

    pub fn is_stalled_at(&self, sides: &[Standing; 2], stalled: &[Phase]) -> bool {
        sides[0].is_engaged && sides[1].is_engaged && stalled.contains(&self.phase(sides))
    }

    fn is_stalled(&self, phase: Phase, task: Task) -> Result<bool> {
        /// The seconds worth spending on listing every pair of sums.
        const PATIENCE: f64 = 1.0;
        let round = self.round_in(phase);
        let scoring = self.scoring_of(&round);
        let changes = |side: Side, row: usize| {
            let Hurt { losses, status } = self.hurt(&self.melee, side, row);
            let is_new = status == Status::Disordered && !phase.is_disordered[side];
            losses > 0 || status == Status::Quit || is_new
        };
        let changed_by = |sums| {
            let inflicts = scoring.inflicts(&scoring.verdict(sums));
            let is_changed = |side: Side| changes(side, inflicts[side.enemy()]);
            Side::BOTH.into_iter().any(is_changed)
        };
        let hurts_at_best = |side| changed_by(round.sums_at_best(side));
        if Side::BOTH.into_iter().any(hurts_at_best) {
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
