//! Who beats whom among a roster's units, and what they should cost.

mod costs;
mod fair;
mod faults;
mod findings;
mod matchups;
mod question;
mod round_robin;
mod verdicts;

pub use costs::{Costs, cost};
pub use matchups::{Matchups, matchups};
pub use question::{Armies, Pricing};
pub use verdicts::{in_full, in_points};
