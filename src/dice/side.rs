//! The two sides of a battle.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Index, IndexMut};

/// The attacker or the defender. It indexes any pair, attacker first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    /// Something for each side. An array's own `map` is slow in a build for tests.
    #[inline(always)]
    pub fn both<T>(mut of: impl FnMut(Self) -> T) -> [T; 2] {
        [of(Self::Attacker), of(Self::Defender)]
    }

    #[inline]
    pub fn enemy(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }

    pub fn name(self) -> &'static str {
        ["attacker", "defender"][self]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| side.name() == name)
    }

    /// The side with the higher of two numbers.
    pub fn higher<T: Ord>([attacker, defender]: [T; 2]) -> Option<Self> {
        match attacker.cmp(&defender) {
            Ordering::Greater => Some(Self::Attacker),
            Ordering::Equal => None,
            Ordering::Less => Some(Self::Defender),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
