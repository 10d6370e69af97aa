//! The mechanics, a folder each, and what they have in common.

// A kernel reads best as a loop over lanes.
#![allow(clippy::needless_range_loop)]

pub mod battle;
pub mod cancel_sum;
pub mod crt;
mod edna;
pub mod fight_measures;
pub mod forces;
mod game;
mod hits;
mod measure;
mod mechanic;
#[cfg(test)]
mod proofs;
pub mod reserves;
mod roller;
mod rulebook;
mod rules;
mod rules_file;
mod scoring;
mod scrud;
pub mod step;
mod story;
mod tables;
#[cfg(test)]
mod tests;
mod trial;

pub use game::{Formation, Game, Idle};
pub use measure::{Measure, Shape};
pub use mechanic::{AnyMechanic, Mechanic};
pub use roller::{Rolled, Roller, Rolls};
pub use rulebook::{Rulebook, Terrain};
pub use rules::{Reading, Rules};
pub use rules_file::RulesFile;
pub use scoring::Scoring;
pub use story::{Look, Mark, Shown, Story};
pub use tables::AnyTable;
