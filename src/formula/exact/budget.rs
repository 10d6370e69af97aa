//! Counts the steps that exact odds take, so that the same question is refused on every machine.

use crate::engine::Task;
use crate::engine::exact::Cost;
use crate::error::{Error, Result};

/// One table may take this much. A few are held at once.
const MOST_BYTES: f64 = 5e8;
/// How often to see whether the work has been called off.
const NANOSECONDS_UNWATCHED: f64 = 5e6;

pub struct Budget<'a> {
    task: Task<'a>,
    /// These three are in nanoseconds.
    allowed: f64,
    spent: f64,
    next_look: f64,
    peak_bytes: f64,
}

impl<'a> Budget<'a> {
    pub fn new(seconds: f64, task: Task<'a>) -> Self {
        Self {
            task,
            allowed: seconds * 1e9,
            spent: 0.0,
            next_look: 0.0,
            peak_bytes: 0.0,
        }
    }

    pub fn spent(&self) -> Cost {
        Cost::new(self.spent, self.peak_bytes)
    }

    /// Refuses work before it is begun, if it would pass the budget.
    #[inline]
    pub fn foresee(&mut self, nanoseconds: f64, bytes: f64) -> Result<()> {
        if self.spent + nanoseconds > self.allowed || bytes > MOST_BYTES {
            return Err(too_costly());
        }
        if bytes > self.peak_bytes {
            self.peak_bytes = bytes;
        }
        Ok(())
    }

    #[inline]
    pub fn spend(&mut self, nanoseconds: f64) -> Result<()> {
        self.spent += nanoseconds;
        if self.spent >= self.next_look {
            self.next_look = self.spent + NANOSECONDS_UNWATCHED;
            self.foresee(0.0, 0.0)?;
            self.task.check()?;
        }
        Ok(())
    }
}

pub fn too_costly() -> Error {
    Error::TooCostly {
        need: "more time or memory than is allowed".to_owned(),
    }
}
