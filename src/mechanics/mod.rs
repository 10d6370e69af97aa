//! The mechanics, a folder each, and what they have in common.

// A kernel reads best as a loop over lanes.
#![allow(clippy::needless_range_loop)]

mod cup;
mod fight_measures;
pub mod forces;
mod game;
mod measure;
#[cfg(test)]
mod proofs;
mod rulebook;
mod rules;
mod story;
#[cfg(test)]
mod tests;

pub use cup::{Cup, Rolled, Rolls, face};
pub use game::{Game, Idle};
pub use measure::{Measure, Shape};
pub use rulebook::{Rulebook, Terrain};
pub use rules::{Reading, Rules};
pub use story::{Look, Mark, Shown, Story};

/// Makes the modules, the public enum and the lists that go with it.
macro_rules! mechanics {
    ($($variant:ident, $name:literal, $folder:ident, $about:literal;)*) => {
        $(pub mod $folder;)*

        /// A set of rules for resolving a battle.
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
            $(#[doc = $about] $variant,)*
        }

        impl Mechanic {
            const COUNT: usize = [$($name),*].len();
            pub(crate) const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];
            pub(crate) const NAMES: [&str; Self::COUNT] = [$($name),*];
            const GAMES: [&[Game; 2]; Self::COUNT] = [$(&$folder::GAMES),*];
        }
    };
}

mechanics! {
    Scrud, "scrud", scrud, "Tim Price's SCRUD: the lower die of each pair suffers a defeat.";
    CancelSum, "cancel-sum", cancel_sum, "Matching dice cancel, and the rest are read on a table.";
    Edna, "edna", edna, "Graham Hockley's morale track, in Mark Hannan's 2d6 form.";
    Hits, "hits", hits, "Buckets of dice: roll to hit, to wound and to save.";
}
