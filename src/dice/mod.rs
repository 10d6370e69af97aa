//! Dice, forces and their notation.

mod force;
mod notation;
mod pool;
mod side;

pub use force::{Force, MOST_DICE, MOST_MODIFIER};
pub use pool::{Die, Group, Pool};
pub(crate) use side::Side;
