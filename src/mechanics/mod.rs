//! The mechanics, a folder each, and what they have in common.

// A kernel reads best as a loop over lanes.
#![allow(clippy::needless_range_loop)]

pub mod cancel_sum;
mod edna;
mod fight_measures;
pub mod forces;
mod game;
mod hits;
mod measure;
mod mechanic;
#[cfg(test)]
mod proofs;
mod roller;
mod rulebook;
mod rules;
mod scrud;
mod story;
#[cfg(test)]
mod tests;

pub use game::{Game, Idle};
pub use measure::{Measure, Shape};
pub use mechanic::Mechanic;
pub use roller::{Rolled, Roller, Rolls};
pub use rulebook::{Rulebook, Terrain};
pub use rules::{Reading, Rules};
pub use story::{Look, Mark, Shown, Story};
