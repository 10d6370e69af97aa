//! The built-in mechanics, and those that are declared while the program runs.

use std::fmt;
use std::hash::Hash;
use std::str::FromStr;
use std::sync::{PoisonError, RwLock};

use super::{Game, cancel_sum, crt, edna, hits, scrud};
use crate::engine::Key;
use crate::error::{Error, Result};
use crate::words::{fold, position};

/// A built-in set of rules for resolving a battle.
///
/// ```
/// use battleodds::Mechanic;
///
/// assert_eq!("cancel-sum".parse::<Mechanic>()?, Mechanic::CancelSum);
/// assert_eq!(Mechanic::Scrud.to_string(), "scrud");
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mechanic {
    /// Tim Price's SCRUD: the lower die of each pair suffers a defeat.
    Scrud,
    /// Matching dice cancel, and the rest are read on a table.
    CancelSum,
    /// Graham Hockley's morale track, in Mark Hannan's 2d6 form.
    Edna,
    /// Buckets of dice: roll to hit, to wound and to save.
    Hits,
    /// A board wargame's combat results table: strengths pick a column, and a die picks a row.
    Crt,
}

impl Mechanic {
    pub(crate) const ALL: [Self; 5] = [
        Self::Scrud,
        Self::CancelSum,
        Self::Edna,
        Self::Hits,
        Self::Crt,
    ];
    pub(crate) const NAMES: [&str; 5] = ["scrud", "cancel-sum", "edna", "hits", "crt"];

    /// One round of it, or fights to the finish.
    pub(crate) fn game(self, fight: bool) -> &'static Game {
        let games = match self {
            Self::Scrud => &scrud::GAMES,
            Self::CancelSum => &cancel_sum::GAMES,
            Self::Edna => &edna::GAMES,
            Self::Hits => &hits::GAMES,
            Self::Crt => &crt::GAMES,
        };
        &games[usize::from(fight)]
    }
}

impl fmt::Display for Mechanic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

impl FromStr for Mechanic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = position(&fold(text).replace("-and-", "-"), &Self::NAMES);
        found
            .map(|at| Self::ALL[at])
            .ok_or_else(|| Error::unknown("mechanic", text, &Self::NAMES))
    }
}

/// A mechanic, built in or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyMechanic {
    BuiltIn(Mechanic),
    /// Its place among those that have been declared.
    Declared(usize),
}

struct Declared {
    /// What it is called in a study or on the command line.
    name: &'static str,
    signature: Key,
    /// One round of it, and its fights.
    games: &'static [Game; 2],
}

/// Grids and results refer to their settings and measures without owning them, so declarations are
/// kept for good. They are small, and alike ones are kept once.
static DECLARED: RwLock<Vec<Declared>> = RwLock::new(Vec::new());

impl AnyMechanic {
    /// Makes a mechanic with its own settings and measures. `signature` is all that `games` makes
    /// them from: if it has been seen before, so has the mechanic.
    pub fn declare<S: Hash + Clone + 'static>(
        name: &str,
        signature: &S,
        games: impl FnOnce(Self) -> [Game; 2],
    ) -> Self {
        let signature = Key::of(&(name.to_owned(), signature.clone()));
        let mut all = DECLARED.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(place) = all.iter().position(|known| known.signature == signature) {
            return Self::Declared(place);
        }
        let mechanic = Self::Declared(all.len());
        all.push(Declared {
            name: name.to_owned().leak(),
            signature,
            games: Box::leak(Box::new(games(mechanic))),
        });
        mechanic
    }

    /// One round of it, or fights to the finish.
    pub fn game(self, fight: bool) -> &'static Game {
        match self {
            Self::BuiltIn(mechanic) => mechanic.game(fight),
            Self::Declared(place) => &declared(place, |own| own.games)[usize::from(fight)],
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        self.game(false).name
    }
}

fn declared<T>(place: usize, part: impl FnOnce(&Declared) -> T) -> T {
    part(&DECLARED.read().unwrap_or_else(PoisonError::into_inner)[place])
}

impl fmt::Display for AnyMechanic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BuiltIn(mechanic) => mechanic.fmt(f),
            Self::Declared(place) => f.write_str(declared(place, |own| own.name)),
        }
    }
}
