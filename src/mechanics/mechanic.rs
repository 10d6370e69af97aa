//! The list of built-in mechanics.

use std::fmt;
use std::str::FromStr;

use super::{Game, cancel_sum, edna, hits, scrud};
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
}

impl Mechanic {
    pub(crate) const ALL: [Self; 4] = [Self::Scrud, Self::CancelSum, Self::Edna, Self::Hits];
    pub(crate) const NAMES: [&str; 4] = ["scrud", "cancel-sum", "edna", "hits"];

    /// One round of it, or fights to the finish.
    pub(crate) fn game(self, fight: bool) -> &'static Game {
        let games = match self {
            Self::Scrud => &scrud::GAMES,
            Self::CancelSum => &cancel_sum::GAMES,
            Self::Edna => &edna::GAMES,
            Self::Hits => &hits::GAMES,
        };
        &games[usize::from(fight)]
    }

    pub(crate) fn title(self) -> &'static str {
        self.game(false).name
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
