//! How a setting is declared, read and limited.

mod army;
mod cell;
mod declaration;
pub mod numbers;
mod values;

pub use army::{Against, Apart, Army, Contingent, Profile, Unit};
pub use cell::Cell;
pub(crate) use declaration::each_side;
pub use declaration::{Kind, Scope, Setting};
pub use values::{Value, between_commas, choice, yes_or_no};
