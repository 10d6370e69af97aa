//! Tallies, distributions and intervals.

mod distribution;
mod estimate;
mod tally;

pub use distribution::{Distribution, Histogram, Outcome};
pub use estimate::{Estimate, Scale, Z_95, percent};
pub use tally::{Causes, Ending, Joint, Marginal, Tally, VANISHING, Weights, product};
