//! The best armies that some points buy, and what units should cost in mixed armies.

mod best;
mod budget;
mod buying;
mod contest;
mod costs;
mod even;
mod lists;
mod search;
mod verdicts;

pub use best::{ArmyList, BestArmies, best_armies};
pub use budget::Budget;
pub use costs::{BattleCosts, cost_in_battle};
