//! Who beats whom among a roster's units, and what they should cost.

mod costs;
mod fair;
mod faults;
mod findings;
mod matchups;
mod question;
mod round_robin;
mod verdicts;

pub(super) use costs::to_step;
pub use costs::{Costs, cost};
pub(super) use faults::warnings_of_duels;
pub(super) use findings::some_of;
pub use matchups::{Matchups, matchups};
pub(super) use question::check_points;
pub use question::{Armies, Pricing};
pub(super) use round_robin::RoundRobin;
pub use verdicts::{in_full, in_points};
