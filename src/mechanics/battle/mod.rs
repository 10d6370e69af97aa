//! Battles between armies of named units: a third span, derived from any mechanic's fights.

mod draw;
mod driver;
pub mod measures;
mod paired;
mod tell;
#[cfg(test)]
mod tests;
mod together;

use std::sync::{Mutex, PoisonError};

pub use driver::{Driver, Field};
pub use measures::Troops;
pub use paired::{BattleRules, Paired, Pairs};
pub use together::Together;

use super::cancel_sum::settings::RESERVES;
use super::forces::{self, MAX_ROUNDS};
use super::{AnyMechanic, Formation, Game, Idle};
use crate::dice::MOST_DICE;
use crate::error::{Error, Result};
use crate::settings::{Kind, Scope, Setting};

/// The most kinds of unit on a side. Every two kinds have odds of their own, which take memory.
pub const MOST_KINDS: usize = 40;
const SPAN: &str = "a battle of armies";

pub static PAIRING: Setting = Setting::new(
    "pairing",
    "pairing",
    Kind::Choice(&["random", "listed"]),
    "random",
    "Whether free units meet at random, or in the order in which they were written",
)
.ours()
.only(Scope::Fight);
pub static FRONTAGE: Setting = Setting::new(
    "frontage",
    "frontage",
    Kind::Limit(MOST_DICE as i32),
    "none",
    "The most pairs of units that fight at once",
)
.only(Scope::Fight);
pub static SUPPORT: Setting = Setting::new(
    "support",
    "support",
    Kind::YesNo,
    "true",
    "Whether units with no opponent help in their side's pairs, at most three in each",
)
.ours()
.only(Scope::Fight);
pub static BREAK_POINT: Setting = Setting {
    help: "An army quits once this percentage of its starting units have left the field",
    ..forces::BREAK_POINT
};

/// The settings of a battle in which units pair off. They hide any of the fight's of these names.
static OF_PAIRING_OFF: [&Setting; 5] = [&PAIRING, &FRONTAGE, &SUPPORT, &BREAK_POINT, &MAX_ROUNDS];

/// Like a mechanic's other games, each is kept for good.
static BATTLES: Mutex<Vec<&'static Game>> = Mutex::new(Vec::new());

impl AnyMechanic {
    /// Its battles of armies.
    pub fn battle(self) -> Result<&'static Game> {
        let fight = self.game(true);
        fight.check_has_units()?;
        let mut all = BATTLES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = all.iter().find(|game| game.mechanic == self) {
            return Ok(known);
        }
        let battle = Box::leak(Box::new(battle_of(fight)));
        all.push(battle);
        Ok(battle)
    }
}

impl Game {
    /// Those of [`Self::all`], and then their battles.
    pub fn all_with_battles() -> impl Iterator<Item = &'static Self> {
        let fights = Self::all().filter(|game| game.fight);
        Self::all().chain(fights.filter_map(|game| game.mechanic.battle().ok()))
    }

    pub fn is_battle(&self) -> bool {
        self.span == SPAN
    }

    /// Whether it is a battle in which units pair off.
    pub fn pairs_off(&self) -> bool {
        self.is_battle() && self.formation == Formation::InTurn
    }

    /// Whether its mechanic has no way but a battle to field several units.
    pub fn needs_a_battle(&self) -> bool {
        self.formation == Formation::InTurn && !self.mechanic.game(true).has(&RESERVES[0])
    }
}

/// For a force of plain dice.
pub fn needs_names(setting: &str) -> Error {
    let problem = "a battle is between armies of named units: give a roster (--units FILE), and \
                   each side an army such as \"4 Foot + 2 Horse\"";
    Error::setting(setting, problem)
}

fn battle_of(fight: &'static Game) -> Game {
    let battle = Game {
        span: SPAN,
        measures: measures::MEASURES,
        ..*fight
    };
    if fight.formation == Formation::Together {
        return battle;
    }

    let is_hidden = |setting: &Setting| {
        RESERVES.contains(setting) || OF_PAIRING_OFF.iter().any(|own| own.name == setting.name)
    };
    let mut declared = fight.declared.to_vec();
    declared.retain(|setting| !is_hidden(setting));
    declared.extend(OF_PAIRING_OFF);
    let idle = fight.idle.iter();
    let idle = idle.filter(|idle| !idle.settings.iter().any(|setting| is_hidden(setting)));
    Game {
        declared: declared.leak(),
        idle: Vec::from_iter(idle.map(|idle| Idle { ..*idle })).leak(),
        surprise: |_| None,
        // Only a grid, which has the roster, can set each kind against each.
        split: |_, _, _| Err(needs_names("attacker")),
        ..battle
    }
}
