//! Advice in the form that a designer can act on.

use std::fmt;

/// One change to a game. Each field is whole sentences.
#[derive(Clone, Debug)]
pub struct Edit {
    /// What to do.
    pub change: String,
    /// What is wrong as things stand.
    pub fault: String,
    /// What the change does to play.
    pub effect: String,
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} Why: {} In play: {}",
            self.change, self.fault, self.effect
        )
    }
}
