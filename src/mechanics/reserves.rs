//! A fight in which each side's units take the field one after another.

use super::step::{Fighter, MOST_SUPPORT, Step};
use crate::dice::Side;
use crate::engine::Task;
use crate::engine::exact::Chain;
use crate::error::Result;

#[derive(Clone, Copy, Debug, Hash)]
pub struct Reserves {
    /// Each side's, the first included.
    pub units: [u8; 2],
    /// Whether numbers tell.
    pub support: bool,
}

/// One side between rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    /// How many of its units have left the field and been followed by another.
    pub replaced: u8,
    pub unit: Fighter,
}

impl Standing {
    pub fn first(unit: Fighter) -> Self {
        Self { replaced: 0, unit }
    }

    pub fn losses(self, strength: u8) -> u16 {
        u16::from(self.replaced) * u16::from(strength) + u16::from(self.unit.hurt.losses)
    }
}

/// The support that a side has for having so many units left against so many.
#[inline(always)]
pub fn support(own: u8, enemy: u8) -> u8 {
    let (own, enemy) = (u16::from(own), u16::from(enemy));
    u8::from(own >= 2 * enemy) + u8::from(own >= 3 * enemy) + u8::from(own >= 4 * enemy)
}

impl Reserves {
    pub fn support(&self, sides: &[Standing; 2]) -> [u8; 2] {
        let left = Side::both(|side| self.units[side] - sides[side].replaced);
        Side::both(|side| u8::from(self.support) * support(left[side], left[side.enemy()]))
    }

    /// The most support that each side can come to have.
    pub fn most_support(&self) -> [u8; 2] {
        Side::both(|side| u8::from(self.support) * MOST_SUPPORT.min(self.units[side] - 1))
    }

    /// How the sides stand once a round has left their units so. A fresh unit replaces each that
    /// has quit, while there are any.
    #[inline]
    pub fn after(
        &self,
        before: &[Standing; 2],
        units: [Fighter; 2],
        fresh: [Fighter; 2],
    ) -> [Standing; 2] {
        Side::both(|side| {
            let (replaced, unit) = (before[side].replaced, units[side]);
            match unit.has_quit() && replaced + 1 < self.units[side] {
                true => Standing {
                    replaced: replaced + 1,
                    unit: fresh[side],
                },
                false => Standing { replaced, unit },
            }
        })
    }
}

/// Drives a step until one side's last unit quits.
pub struct InTurn<S> {
    pub step: S,
    pub reserves: Reserves,
    /// About how many it can be in, for showing progress.
    pub states: f64,
}

impl<S: Step> InTurn<S> {
    /// The start of the same fight with fewer units.
    pub fn start_with(&self, units: [usize; 2]) -> [Standing; 2] {
        Side::both(|side| Standing {
            replaced: self.reserves.units[side] - units[side] as u8,
            unit: self.step.fresh()[side],
        })
    }
}

impl<S: Step> Chain for InTurn<S> {
    type State = [Standing; 2];

    fn start(&self) -> Self::State {
        self.step.fresh().map(Standing::first)
    }

    fn quits(&self, sides: &Self::State) -> [bool; 2] {
        Side::both(|side| sides[side].unit.has_quit())
    }

    fn losses(&self, sides: &Self::State) -> [u16; 2] {
        Side::both(|side| sides[side].losses(self.step.strength()[side]))
    }

    fn causes(&self, sides: &Self::State) -> Option<[u16; 2]> {
        Some(Side::both(|side| sides[side].unit.hurt.status.cause()))
    }

    fn moves(&self, sides: &Self::State, task: Task) -> Result<Vec<(Self::State, f64)>> {
        let (units, fresh) = (Side::both(|side| sides[side].unit), self.step.fresh());
        let mut moves = Vec::with_capacity(64);
        let mut add =
            |units, chance| moves.push((self.reserves.after(sides, units, fresh), chance));
        let support = self.reserves.support(sides);
        self.step.outcomes(units, support, task, &mut add)?;
        Ok(moves)
    }

    fn share(&self, _: &Self::State) -> f64 {
        1.0 / self.states
    }
}
