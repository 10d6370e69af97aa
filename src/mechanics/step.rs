//! One round between two units, as a step that a fight or a battle can drive.

use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Roller, Story};
use crate::engine::Task;
use crate::error::Result;

/// The most units that can help in one pair.
pub const MOST_SUPPORT: u8 = 3;

/// What state a unit is in. It only ever rises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Status(pub u8);

impl Status {
    pub const STEADY: Self = Self(0);
    /// It has stopped rolling some dice.
    pub const DISORDERED: Self = Self(1);
    /// It has quit for its losses alone. Any higher status is a condition that made it quit.
    pub const DESTROYED: Self = Self(2);
    /// How many conditions can be told apart.
    pub const MOST_CONDITIONS: usize = (u8::MAX - Self::DESTROYED.0) as usize;

    /// A unit has quit for this one of the conditions that make it quit.
    pub fn quit_on(condition: usize) -> Self {
        Self(Self::DESTROYED.0 + 1 + condition as u8)
    }

    #[inline(always)]
    pub fn has_quit(self) -> bool {
        self.0 >= Self::DESTROYED.0
    }

    /// Why it quit: 0 if it has not, 1 if it is destroyed, and from 2 up for each condition.
    #[inline(always)]
    pub fn cause(self) -> u16 {
        self.0.saturating_sub(Self::DISORDERED.0).into()
    }
}

/// What a unit suffers in one blow, or has suffered in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hurt {
    pub losses: u8,
    pub status: Status,
}

impl Hurt {
    /// All that a unit of some strength has suffered, after it suffers more.
    #[inline]
    pub fn and(self, more: Self, strength: u8) -> Self {
        let losses = self.losses.saturating_add(more.losses).min(strength);
        let mut status = self.status.max(more.status);
        if losses == strength {
            status = status.max(Status::DESTROYED);
        }
        Self { losses, status }
    }
}

/// A unit in the field, between rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fighter {
    /// Whether whatever is special about its first round is over.
    pub is_engaged: bool,
    pub hurt: Hurt,
}

impl Fighter {
    #[inline]
    pub fn has_quit(self) -> bool {
        self.hurt.status.has_quit()
    }
}

/// Two kinds of unit, and the odds of what one round does to them.
pub trait Step {
    /// Each as it takes the field.
    fn fresh(&self) -> [Fighter; 2];

    /// What each has to lose.
    fn strength(&self) -> [u8; 2];

    /// Gives `each` every way in which a round can leave two units, and its chance. `support` is
    /// how many others help each.
    fn outcomes(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        task: Task,
        each: &mut dyn FnMut([Fighter; 2], f64),
    ) -> Result<()>;
}

/// Two kinds of unit that may meet in a battle. A unit comes to it as [`Fighter::default`], or
/// engaged and as its last round left it, perhaps against another kind.
pub trait Pair: Send + Sync {
    /// What each has to lose.
    fn strength(&self) -> [u8; 2];

    /// The roster's column that gives that, which no `against` row may change in a battle.
    fn strength_column(&self) -> &'static str;

    /// Its exact odds with any of these amounts of support, unless they would be slow to find.
    fn odds(&self, supports: &[[u8; 2]], task: Task)
    -> Result<Option<Box<dyn Step + Send + Sync>>>;

    /// One round, with every die rolled.
    fn roll(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<[Fighter; 2]>;

    /// The same in words, which call the two units the attacker and the defender.
    fn tell(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        roller: &mut Roller,
        story: &mut Story,
    ) -> Result<[Fighter; 2]>;
}
