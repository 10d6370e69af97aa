//! What is wrong with a results table, what its numbers should be, and what an advantage is worth.

mod advantage;
mod audit;
mod average;
mod compare;
mod need;
#[cfg(feature = "report")]
mod study;
mod subject;
mod tune;
mod variants;

pub use audit::{Audit, Finding, Limits, audit};
pub use compare::{Comparison, Line};
pub use need::{Need, Worth};
pub use subject::Subject;
pub use tune::{Goals, Proposal, Tuning, tune};
pub use variants::Variants;
