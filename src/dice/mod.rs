//! Dice, forces and their notation.

mod die;
mod force;
mod notation;
mod pool;
mod shorthand;
mod side;

pub use die::{Die, MOST_FACES};
pub use force::{Force, MOST_DICE, MOST_MODIFIER};
pub use notation::sum_advice;
pub use pool::{Group, Pool};
pub use shorthand::{from_words, our_way};
pub(crate) use side::Side;
