//! What is wrong with a combat results table, and the fewest cells to change.

mod audit;
mod drafts;
mod goals;
mod subject;
#[cfg(test)]
mod tests;
mod tune;

pub use audit::{CrtAudit, CrtFinding, show as show_exactly};
pub use subject::CrtSubject;
pub use tune::CrtTuning;
