//! Cancel-and-sum fought to the finish, the plain way.

use super::round::Round;
use super::scoring::Scoring;
use crate::dice::Side;
use crate::engine::{Task, exact};
use crate::error::Result;

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    pub first: Round,
    pub scoring: Scoring,
    pub strength: [u8; 2],
    /// What each row does, from row 0 up.
    pub hurts: Vec<Hurt>,
    pub disorder_dice: usize,
    pub max_rounds: usize,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hurt {
    pub losses: u8,
    pub status: Status,
}

/// One side between rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub lost: u8,
    pub status: Status,
}

impl Standing {
    #[inline(always)]
    pub fn after(self, hurt: Hurt, strength: u8) -> Self {
        let lost = self.lost.saturating_add(hurt.losses).min(strength);
        let worse = if self.status as u8 > hurt.status as u8 {
            self.status
        } else {
            hurt.status
        };
        Self {
            lost,
            status: if lost == strength {
                Status::Quit
            } else {
                worse
            },
        }
    }
}

impl Fight {
    /// A phase has a bit for each side that is disordered.
    pub fn phase(sides: [Status; 2]) -> usize {
        usize::from(sides[0] == Status::Disordered)
            + 2 * usize::from(sides[1] == Status::Disordered)
    }

    pub fn phases(&self) -> usize {
        if self
            .hurts
            .iter()
            .any(|hurt| hurt.status == Status::Disordered)
        {
            4
        } else {
            1
        }
    }

    pub fn round_in(&self, phase: usize) -> (Round, Scoring) {
        let pools = Side::BOTH.map(|side| {
            let (pool, disordered) = (&self.first.pools[side], phase >> side as usize & 1);
            pool.ranks(0..pool.len().saturating_sub(disordered * self.disorder_dice))
        });
        let round = Round {
            pools,
            ..self.first
        };
        let scoring = Scoring {
            armed: round.armed(),
            ..self.scoring.clone()
        };
        (round, scoring)
    }

    /// What a row does to a side. One with no dice to lose is none the worse for Disorder.
    pub fn hurt(&self, side: Side, row: usize) -> Hurt {
        match self.hurts[row] {
            Hurt {
                losses,
                status: Status::Disordered,
            } if self.first.pools[side].is_empty() => Hurt {
                losses,
                status: Status::Steady,
            },
            hurt => hurt,
        }
    }

    /// Both sides after each inflicts a row.
    pub fn after(&self, sides: [Standing; 2], inflicts: [usize; 2]) -> [Standing; 2] {
        Side::BOTH.map(|side| {
            sides[side].after(self.hurt(side, inflicts[side.enemy()]), self.strength[side])
        })
    }

    /// Whether nothing can change, in each phase.
    pub fn stalled_phases(&self, task: Task) -> Result<Vec<bool>> {
        (0..self.phases())
            .map(|phase| self.is_stalled(phase, task))
            .collect()
    }

    fn is_stalled(&self, phase: usize, task: Task) -> Result<bool> {
        /// The seconds worth spending on listing every pair of sums.
        const PATIENCE: f64 = 1.0;
        let (round, scoring) = self.round_in(phase);
        let status = |bit| {
            if phase & bit == 0 {
                Status::Steady
            } else {
                Status::Disordered
            }
        };
        let sides = [1, 2].map(|bit| Standing {
            lost: 0,
            status: status(bit),
        });
        let changes = |rows| self.after(sides, rows) != sides;
        let changed_by = |sums| changes(scoring.inflicts(&scoring.verdict(sums)));
        if Side::BOTH
            .into_iter()
            .any(|side| changed_by(round.sums_at_best(side)))
        {
            return Ok(false);
        }
        let at_most = Side::BOTH.map(|side| {
            let score = scoring.score(side, round.highest_sums()[side] as u16);
            let columns = scoring.columns().iter().filter(|_| scoring.armed[side]);
            columns
                .map(|&column| scoring.row(side, column, score))
                .max()
                .unwrap_or(0)
        });
        if (0..=at_most[0]).all(|row| !changes([row, 0]))
            && (0..=at_most[1]).all(|row| !changes([0, row]))
        {
            return Ok(true);
        }
        if !exact::is_cheap(&round, PATIENCE) {
            return Ok(false);
        }
        let listed = exact::tallies(&[&round], None, task.part(0.0))?;
        Ok(!listed[0].sides.iter().any(|(sums, _)| changed_by(sums)))
    }
}
