//! What is wrong with a results table, what its numbers should be, and what an advantage is worth.

mod advantage;
mod armies;
mod audit;
mod average;
mod compare;
mod crt;
mod edit;
mod goals;
mod harm;
mod need;
mod pace;
mod range;
mod sizing;
mod solve;
#[cfg(feature = "report")]
mod study;
mod subject;
mod tune;
mod units;
mod variable;
mod variants;
mod worth;

pub use armies::{ArmyList, BattleCosts, BestArmies, Budget, best_armies, cost_in_battle};
pub use audit::{Advice, Audit, FightAudit, Finding, Limits, Statistic, audit, audit_fights};
pub use compare::{Compared, Comparison};
pub use crt::{CrtAudit, CrtFinding, CrtSubject, CrtTuning, show_exactly};
pub use edit::Edit;
pub use goals::Goals;
pub use need::Need;
pub use solve::{Candidate, Puzzle, Solution};
pub use subject::Subject;
pub use tune::{Likeness, Mark, Proposal, Tuning, show, tune};
pub use units::{Armies, Costs, Matchups, Pricing, cost, in_full, in_points, matchups};
pub use variants::Variants;
pub use worth::Worth;
