//! Two sides, and what damage does to them.

use std::ops::Range;

use super::strike::Strike;
use crate::dice::{Pool, Side};
use crate::engine::Task;
use crate::error::Result;

/// One round, or a fight.
#[derive(Clone, Debug, Hash)]
pub struct Clash {
    pub sides: [Troops; 2],
    /// Without one, the sides strike together.
    pub first: Option<Side>,
    /// Whether the best unit is the one lost.
    pub best_first: bool,
    pub carry: bool,
    /// `None` for one round.
    pub max_rounds: Option<usize>,
}

/// How a side stands is one number: the damage that it has taken, what it soaked included.
#[derive(Clone, Debug, Hash)]
pub struct Troops {
    pub units: Pool,
    pub attacks: usize,
    pub charge: usize,
    pub volley: Pool,
    pub strike: Strike,
    pub toughness: u16,
    /// For the whole side.
    pub soak: u16,
    /// The losses at which it quits.
    pub breaks_at: usize,
}

impl Troops {
    /// The damage that removes every unit.
    pub fn most_damage(&self) -> u16 {
        self.soak + self.toughness * self.units.len() as u16
    }

    /// With a soak of 2 and a toughness of 3, damage of 7 removes one unit.
    pub fn lost(&self, taken: u16) -> usize {
        usize::from(taken.saturating_sub(self.soak) / self.toughness).min(self.units.len())
    }

    pub fn quits(&self, taken: u16) -> bool {
        self.lost(taken) >= self.breaks_at
    }

    /// Every unit's attacks, best first.
    pub fn attacks_of(&self, units: &Pool) -> Pool {
        let groups = units.groups().iter();
        Pool::new(groups.map(|group| (group.die, group.count * self.attacks)))
    }

    pub fn most_wounds(&self) -> usize {
        2 * (self.units.len() * self.attacks + self.charge)
    }
}

impl Clash {
    /// Whether the first round differs from the rest.
    pub fn has_an_opening(&self) -> bool {
        self.sides
            .iter()
            .any(|side| side.charge > 0 || !side.volley.is_empty())
    }

    /// The ranks of the units that stand after so many losses.
    pub fn standing(&self, side: Side, lost: usize) -> Range<usize> {
        let units = self.sides[side].units.len();
        if self.best_first {
            lost..units
        } else {
            0..units - lost
        }
    }

    /// The dice with which a side strikes after so many losses.
    pub fn dice(&self, side: Side, lost: usize, charges: bool) -> Pool {
        let troops = &self.sides[side];
        if lost >= troops.breaks_at {
            return Pool::default();
        }
        let units = troops.units.ranks(self.standing(side, lost));
        let extra = if charges { troops.charge } else { 0 };
        let charge = units.dice().take(1).map(|best| (best, extra));
        let attacks = troops.attacks_of(&units);
        let attacks = attacks.groups().iter().map(|own| (own.die, own.count));
        Pool::new(attacks.chain(charge))
    }

    /// What so many wounds do to a side, before any soak.
    pub fn damage(&self, side: Side, wounds: usize) -> u16 {
        wounds as u16 * self.sides[side.enemy()].strike.damage
    }

    /// The damage that a side has taken after so many more wounds.
    pub fn wounded(&self, side: Side, taken: u16, wounds: usize) -> u16 {
        (taken + self.damage(side, wounds)).min(self.sides[side].most_damage())
    }

    /// The damage that is kept at the end of a round.
    pub fn kept(&self, side: Side, taken: u16) -> u16 {
        let troops = &self.sides[side];
        match self.carry {
            true => taken,
            false => taken - taken.saturating_sub(troops.soak) % troops.toughness,
        }
    }

    pub fn losses(&self, taken: [u16; 2]) -> [u16; 2] {
        Side::both(|side| self.sides[side].lost(taken[side]) as u16)
    }

    pub fn quits(&self, taken: [u16; 2]) -> [bool; 2] {
        Side::both(|side| self.sides[side].quits(taken[side]))
    }

    /// Whether no roll could change anything, once any opening is over.
    pub fn is_stalled(&self, taken: [u16; 2]) -> Result<bool> {
        for side in Side::BOTH {
            let (troops, enemy) = (&self.sides[side], side.enemy());
            let dice = self.dice(side, troops.lost(taken[side]), false);
            let most = troops.strike.wounds(&dice, Task::UNWATCHED)?.len() - 1;
            if self.kept(enemy, self.wounded(enemy, taken[enemy], most)) != taken[enemy] {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
