//! Progress through work whose length is not known beforehand.

use crate::study::Runner;

/// Hands out shares of what is left, so that progress never runs back or past its end.
pub struct Pace<'a> {
    runner: Runner<'a>,
    left: f64,
}

impl<'a> Pace<'a> {
    pub fn new(runner: &Runner<'a>) -> Self {
        Self {
            runner: *runner,
            left: 1.0,
        }
    }

    /// A runner for this fraction of what is left.
    pub fn next(&mut self, fraction: f64) -> Runner<'a> {
        let share = self.left * fraction;
        self.left -= share;
        self.runner.part(share)
    }

    pub fn finish(&mut self) {
        self.next(1.0).task.advance(1.0);
    }
}
