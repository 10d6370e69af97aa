//! Following long work, and calling it off.

use crate::error::{Error, Result};

/// Follows a long piece of work, and may call it off.
pub trait Watch: Sync {
    /// So much more of it is done. The shares of the whole work add up to 1.
    fn advance(&self, _share: f64) {}

    fn stopped(&self) -> bool {
        false
    }
}

/// Nobody is watching.
impl Watch for () {}

/// A share of some watched work. Whoever is given one reports it as if it were the whole.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    watch: &'a dyn Watch,
    share: f64,
}

impl<'a> Task<'a> {
    pub const UNWATCHED: Self = Self::new(&());

    pub const fn new(watch: &'a dyn Watch) -> Self {
        Self { watch, share: 1.0 }
    }

    pub fn part(self, fraction: f64) -> Self {
        Self {
            share: self.share * fraction,
            ..self
        }
    }

    pub fn advance(self, fraction: f64) {
        self.watch.advance(self.share * fraction);
    }

    /// Fails if the work has been called off. No long loop goes a tenth of a second without it.
    pub fn check(self) -> Result<()> {
        match self.watch.stopped() {
            true => Err(Error::Stopped),
            false => Ok(()),
        }
    }

    /// Advances, and then checks.
    pub fn step(self, fraction: f64) -> Result<()> {
        self.advance(fraction);
        self.check()
    }
}
