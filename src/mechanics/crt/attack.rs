//! One attack: who reads which column, and what the cells do to them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::codes::Conditions;
use super::roll::Throw;
use super::settings::{FACTOR, MODIFIER, MULTIPLIER, QUIT_ON, SHIFT, STRENGTH};
use super::table::{Columns, Crt};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::Rulebook;
use crate::settings::Cell;

/// Each side's strength points.
pub type Strengths = [u16; 2];

#[derive(Clone, Debug, Hash)]
pub struct Attack {
    pub table: Arc<Crt>,
    pub throw: Throw,
    /// At the start.
    pub strengths: Strengths,
    pub factors: [Factor; 2],
    /// One for each side that rolls.
    pub shifts: Vec<i32>,
    /// The conditions that make a side quit.
    quit_on: Conditions,
}

/// What picks a side's column.
#[derive(Clone, Copy, Debug)]
pub struct Factor {
    /// Without one, it is the side's strength.
    fixed: Option<i32>,
    multiplier: f64,
}

impl Hash for Factor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.fixed, self.multiplier.to_bits()).hash(state);
    }
}

impl Factor {
    pub fn at(self, strength: u16) -> f64 {
        f64::from(self.fixed.unwrap_or(strength.into())) * self.multiplier
    }
}

/// What one round does to the two sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub losses: [u16; 2],
    pub conditions: [Conditions; 2],
    /// 0 if the side stands, 1 if it has nothing left, and from 2 up for each of the conditions.
    pub causes: [u16; 2],
}

impl Effect {
    pub fn quits(&self) -> [bool; 2] {
        self.causes.map(|cause| cause > 0)
    }

    /// Who has the better of a single round.
    pub fn winner(&self) -> Option<Side> {
        match self.quits() {
            [false, false] => Side::higher(self.losses).map(Side::enemy),
            quits => Side::higher(quits).map(Side::enemy),
        }
    }
}

impl Attack {
    pub fn new(cell: &Cell, rulebook: &Rulebook) -> Result<Self> {
        let table = Crt::of(cell, rulebook)?;
        let for_each_roller = |[ours, theirs]: [i32; 2]| match table.picked_by {
            Columns::BothFire => vec![ours, theirs],
            _ => vec![ours - theirs],
        };
        let quits_on = |name: &str| cell.word(&QUIT_ON).split('+').any(|own| own == name);
        Ok(Self {
            throw: Throw {
                dice: table.dice.clone(),
                modifiers: for_each_roller(Side::both(|side| cell.number(&MODIFIER[side]))),
            },
            strengths: Side::both(|side| cell.count(&STRENGTH[side]) as u16),
            factors: Side::both(|side| Factor {
                fixed: cell.get(&FACTOR[side]).number(),
                multiplier: cell.decimal(&MULTIPLIER[side]),
            }),
            shifts: for_each_roller(Side::both(|side| cell.number(&SHIFT[side]))),
            quit_on: table.codes.named(quits_on),
            table,
        })
    }

    pub fn has_a_condition_to_quit_on(&self) -> bool {
        self.quit_on != 0
    }

    /// The sides that roll.
    pub fn rollers(&self) -> &'static [Side] {
        &Side::BOTH[..self.shifts.len()]
    }

    /// The column that a side's strength picks, before its shift.
    pub fn unshifted(&self, roller: Side, strengths: Strengths) -> usize {
        let factor = |side: Side| self.factors[side].at(strengths[side]);
        self.table
            .column_for(factor(roller), factor(roller.enemy()))
    }

    pub fn column(&self, roller: Side, strengths: Strengths) -> usize {
        let shifted = self.unshifted(roller, strengths) as i32 + self.shifts[roller as usize];
        shifted.clamp(0, self.table.columns.len() as i32 - 1) as usize
    }

    /// The place of the code that a side reads in a row.
    pub fn code(&self, roller: Side, strengths: Strengths, row: u16) -> usize {
        self.table.columns[self.column(roller, strengths)].cells[usize::from(row)]
    }

    /// A round in which the sides rolled these rows.
    pub fn round(&self, strengths: Strengths, rows: [u16; 2]) -> Effect {
        let rollers = self.rollers().iter();
        self.effect(
            strengths,
            rollers.map(|&side| self.code(side, strengths, rows[side])),
        )
    }

    /// What the attacker's code does, together with the defender's if there is one.
    pub fn effect(&self, strengths: Strengths, codes: impl IntoIterator<Item = usize>) -> Effect {
        let mut effect = Effect::default();
        for (roller, code) in Side::BOTH.into_iter().zip(codes) {
            let code = &self.table.codes.all[code];
            for (role, side) in Side::BOTH.into_iter().zip([roller, roller.enemy()]) {
                let (own, enemy) = (strengths[side], strengths[side.enemy()]);
                for loss in code
                    .meaning
                    .iter()
                    .flat_map(|meaning| &meaning.losses[role])
                {
                    effect.losses[side] = effect.losses[side]
                        .saturating_add(loss.of(own, enemy))
                        .min(own);
                }
                effect.conditions[side] |= code.conditions[role];
            }
        }
        effect.causes = Side::both(|side| match effect.conditions[side] & self.quit_on {
            0 => u16::from(effect.losses[side] == strengths[side]),
            conditions => 2 + conditions.trailing_zeros() as u16,
        });
        effect
    }
}
