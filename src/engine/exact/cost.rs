//! What exact odds would take, worked out before any of the work is done.

use std::iter::Sum;
use std::ops::Add;

use crate::error::{Error, Result};

pub const MOST_SECONDS: f64 = 60.0;
const MOST_BYTES: f64 = 2e9;
/// Work that needs more memory than this is not cheap, and does not run beside other such work.
pub const HEAVY_BYTES: f64 = 1e8;

/// Seconds on one core of an ordinary desktop, and bytes at the peak. The figures come from
/// counting steps, so they are the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

impl Cost {
    pub const ENDLESS: Self = Self {
        seconds: f64::INFINITY,
        bytes: f64::INFINITY,
    };

    pub fn new(nanoseconds: f64, bytes: f64) -> Self {
        Self {
            seconds: nanoseconds * 1e-9,
            bytes,
        }
    }

    /// The same, for a walk that sweeps all of its memory again and again. Past the processor's
    /// caches that measured up to six times as slow.
    pub fn sweeping(nanoseconds: f64, bytes: f64) -> Self {
        Self::new(nanoseconds * (1.0 + bytes / 6e7).min(6.0), bytes)
    }

    /// A chain with so many moves, each of which carries so many rounds' chances.
    pub fn of_chain(states: f64, moves: f64, rounds: usize) -> Self {
        let rounds = rounds as f64;
        let nanoseconds = moves * (40.0 + 0.3 * rounds) + states * (100.0 + 4.0 * rounds);
        Self::new(nanoseconds, states * (60.0 + 6.0 * rounds))
    }

    pub fn is_under(self, seconds: f64) -> bool {
        self.seconds <= seconds && self.bytes <= HEAVY_BYTES
    }

    pub fn check(self) -> Result<()> {
        let need = if self.seconds > 1e6 || self.bytes > 1e13 {
            "far more than the limits of a minute and 2 GB".to_owned()
        } else if self.seconds > MOST_SECONDS {
            let (amount, unit) = match self.seconds {
                ..300.0 => (self.seconds, "seconds"),
                ..18_000.0 => (self.seconds / 60.0, "minutes"),
                _ => (self.seconds / 3600.0, "hours"),
            };
            format!("about {amount:.0} {unit}, and the limit is a minute")
        } else if self.bytes > MOST_BYTES {
            format!(
                "about {:.1} GB of memory, and the limit is 2 GB",
                self.bytes / 1e9
            )
        } else {
            return Ok(());
        };
        Err(Error::TooCostly { need })
    }
}

/// One piece of work after another.
impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            bytes: self.bytes.max(other.bytes),
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}
