//! The mechanics: each one's settings, its plain rules for one roll, and its measures.

pub mod cancel_sum;
mod cup;
pub mod edna;
mod ending;
pub mod forces;
mod game;
mod matchup;
mod measure;
mod rulebook;
pub mod scrud;
mod story;

pub use cup::{Cup, Rolls, face};
pub use ending::Ending;
pub use game::{Game, Idle, Mechanic};
pub use matchup::{Matchup, Reading};
pub use measure::{Measure, Shape};
pub use rulebook::{Rulebook, Terrain};
pub use story::{Mark, Shown, Story};
