//! What a row does to a side, and the things that should seldom happen in a round.

use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::cancel_sum::{Scoring, quitting_rows};
use crate::settings::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Harm {
    pub is_any: bool,
    pub losses: usize,
    pub quits: bool,
}

impl Harm {
    /// From row 0 up.
    pub fn of_rows(cell: &Cell, scoring: &Scoring) -> Result<Vec<Self>> {
        let (ladder, quits) = (scoring.ladder(), quitting_rows(cell, scoring)?);
        let harm = |row| Self {
            is_any: !ladder.does_nothing(row),
            losses: ladder.losses(row) as usize,
            quits: quits[row],
        };
        Ok((0..=ladder.top()).map(harm).collect())
    }

    /// Whether it puts a unit of this strength out of the fight.
    pub fn puts_out(self, strength: usize) -> bool {
        self.quits || self.losses >= strength
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    NoEffect,
    BothQuit,
    /// The winner of a melee suffers a higher row than it inflicts: whoever wins, or one side.
    WinnerWorseOff,
    AttackerWorseOff,
    DefenderWorseOff,
}

impl Mishap {
    pub const ALL: [Self; 5] = [
        Self::NoEffect,
        Self::BothQuit,
        Self::WinnerWorseOff,
        Self::AttackerWorseOff,
        Self::DefenderWorseOff,
    ];

    pub fn worse_off(side: Side) -> Self {
        [Self::AttackerWorseOff, Self::DefenderWorseOff][side]
    }

    /// Whether it happens when each side inflicts a row, which does some harm. `None` if the round does not count.
    #[inline]
    pub fn happens(self, harms: [Harm; 2], winner: Option<Side>, rows: [usize; 2]) -> Option<bool> {
        match self {
            Self::NoEffect => Some(harms.iter().all(|harm| !harm.is_any)),
            Self::BothQuit => Some(harms.iter().all(|harm| harm.quits)),
            _ => {
                let counts =
                    |&side: &Side| [Self::WinnerWorseOff, Self::worse_off(side)].contains(&self);
                winner
                    .filter(counts)
                    .map(|side| rows[side.enemy()] > rows[side])
            }
        }
    }

    /// Its name in a sentence, after "the".
    pub fn label(self) -> &'static str {
        match self {
            Self::NoEffect => "chance that nothing happens in a round",
            Self::BothQuit => "chance that both sides quit in the same round",
            Self::WinnerWorseOff => "chance that a melee's winner comes off worse",
            Self::AttackerWorseOff => "chance that an attacker who wins comes off worse",
            Self::DefenderWorseOff => "chance that a defender who wins comes off worse",
        }
    }
}
