//! Two sides under a rules file, and one round between them by the plain rules.

use std::ops::Range;
use std::sync::Arc;

use crate::dice::{Die, Side};
use crate::error::Result;
use crate::formula::{Combatant, Form, Formula, Played, Want, plain};
use crate::mechanics::{Game, Look, Mark, Roller, Rulebook, Story, forces};
use crate::settings::{Cell, Scope, Setting};

pub static LOSS_ORDER: Setting = Setting {
    scope: Scope::Fight,
    ..forces::LOSS_ORDER
};

const ROLLED: Mark = Mark::new("rolled", Look::Solid);

#[derive(Clone, Debug, Hash)]
pub struct Meeting {
    pub formula: Arc<Formula>,
    /// As they start.
    pub sides: [Combatant; 2],
    /// Whether a side loses its best unit first.
    pub best_first: bool,
}

/// Those who have a name: both sides together, or each.
pub fn owners(is_shared: bool) -> Vec<Option<Side>> {
    match is_shared {
        true => vec![None],
        false => Side::BOTH.map(Some).into(),
    }
}

/// `attacker_skill`.
pub fn full_name(side: Option<Side>, name: &str) -> String {
    side.map_or_else(|| name.to_owned(), |side| format!("{side}_{name}"))
}

impl Meeting {
    pub fn new(game: &Game, cell: &Cell, rulebook: &Rulebook) -> Result<Self> {
        let formula = rulebook.rules_of(game.mechanic)?.formula.clone();
        let mut sides = forces::armies(cell)?.map(|dice| Combatant {
            units: dice.len(),
            start: dice.len(),
            dice,
            first_round: true,
            ..Combatant::default()
        });
        for stat in formula.stats() {
            for side in Side::BOTH {
                let name = full_name((!stat.is_shared).then_some(side), &stat.name);
                sides[side].stats.push(cell.number(game.setting(&name)?));
            }
        }
        Ok(Self {
            formula,
            sides,
            best_first: cell.word(&LOSS_ORDER) == "best",
        })
    }

    /// Both sides' values of a line, if the file has it.
    pub fn wants(&self, name: &str, form: Form) -> Option<[Want; 2]> {
        let line = self.formula.line(name)?;
        Some(Side::both(|side| Want { line, side, form }))
    }

    /// The ranks of a side's units that are left after some losses.
    pub fn ranks(&self, side: Side, lost: usize) -> Range<usize> {
        let start = self.sides[side].start;
        if self.best_first {
            lost..start
        } else {
            0..start - lost
        }
    }

    /// Rolls a round between sides that stand so, and tells each line.
    pub fn tell(
        &self,
        sides: &[Combatant; 2],
        roller: &mut Roller,
        story: &mut Story,
    ) -> Result<Played> {
        let mut faces = <[Vec<(Die, u8)>; 2]>::default();
        for side in Side::BOTH.into_iter().filter(|_| self.formula.uses_dice()) {
            let hand = roller.units(side, &sides[side].dice)?;
            story.say_rolled(side, &hand, true);
            faces[side] = hand.iter().map(|own| (own.die, own.face)).collect();
        }
        let shown = |&(die, face): &(Die, u8)| (die.score(face, true), ROLLED);
        story
            .dice
            .push(Side::both(|side| faces[side].iter().map(shown).collect()));
        let played = plain(&self.formula, sides, &faces, &mut |sides| {
            roller.face(sides)
        })?;
        for worked in &played.lines {
            story.say(worked.tell(&self.formula) + ".");
        }
        Ok(played)
    }
}
