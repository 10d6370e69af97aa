//! Battles, grids of them and study files, and running them.

mod agreement;
mod battle;
mod chunk;
#[cfg(feature = "report")]
pub mod crib;
mod dice;
mod digest;
mod fights;
mod figure;
#[cfg(feature = "report")]
mod file;
mod grid;
mod lettering;
mod odds;
mod plan;
mod roll;
mod roster;
mod spoken;

pub use crate::engine::Cache;
pub use agreement::{Agreement, Convergence};
pub use battle::Battle;
pub use dice::{FormulaOdds, dice};
pub use digest::{Digest, spread};
pub use fights::{Fights, Scenario};
pub use figure::{Figure, Test};
#[cfg(feature = "report")]
pub use file::{Entry, RosterQuestion, Study, Sweep};
pub use grid::{Axis, Grid};
pub use lettering::{Label, Lettering, SideNames};
pub use odds::Odds;
pub use plan::{Answer, Plan, Runner};
pub use roll::Roll;
#[cfg(feature = "report")]
pub use roster::columns;
pub use roster::{Roster, fields_in_turn, grows_with_its_count, points};
