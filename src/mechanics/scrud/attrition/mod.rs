//! SCRUD with attrition, in which it matters which unit rolled which die.

mod chain;
mod kernel;

pub use chain::{cost, work_out};
pub use kernel::Attrition;
