//! What is wrong with a formula, where, and how to mend it.

use std::fmt;
use std::sync::Arc;

use super::tree::Span;
use crate::error::Error;

/// One line of text, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// A file's name, or a setting's.
    origin: Arc<str>,
    /// From 1, if it is in a file.
    number: Option<usize>,
    pub text: Arc<str>,
}

impl Source {
    pub fn new(origin: &str, number: Option<usize>, text: &str) -> Self {
        Self {
            origin: origin.into(),
            number,
            text: text.replace(char::is_control, " ").into(),
        }
    }

    pub fn number(&self) -> usize {
        self.number.unwrap_or(1)
    }

    pub fn quote(&self, at: Span) -> &str {
        &self.text[at.start..at.end]
    }

    pub fn mistake(&self, at: Span, problem: impl Into<String>) -> Mistake {
        Mistake(Box::new(Details {
            source: self.clone(),
            at,
            problem: problem.into(),
        }))
    }
}

/// It is shown as the problem and its fix, then the line, and then a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    source: Source,
    at: Span,
    problem: String,
}

impl Mistake {
    /// From 1.
    #[cfg(test)]
    pub fn line(&self) -> usize {
        self.0.source.number()
    }

    /// From 1, in letters.
    pub fn column(&self) -> usize {
        self.0.source.text[..self.0.at.start].chars().count() + 1
    }

    pub fn problem(&self) -> &str {
        &self.0.problem
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A line that wrapped in a terminal would leave the mark under the wrong place.
        const WIDTH: usize = 76;
        let Details { source, at, .. } = &*self.0;
        let mut letters: Vec<char> = source.text.trim_end().chars().collect();
        let mut before = self.column() - 1;
        if letters.len() > WIDTH && before > WIDTH / 2 {
            let cut = (before - WIDTH / 2).min(letters.len() - WIDTH + 1);
            letters.splice(..cut, ['…']);
            before = before - cut + 1;
        }
        if letters.len() > WIDTH {
            letters.splice(WIDTH - 1.., ['…']);
        }
        let before = before.min(letters.len());
        let marked = source.quote(*at).chars().count();
        let marks = "^".repeat(marked.min(letters.len() - before).max(1));
        let line = String::from_iter(letters);
        write!(f, "{}\n  {line}\n  {:before$}{marks}", self.problem(), "")
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        let Source { origin, number, .. } = &mistake.0.source;
        match number {
            Some(_) => Self::file(origin, *number, mistake.to_string()),
            None => Self::setting(origin, mistake.to_string()),
        }
    }
}

/// A mistake that shows only when a formula is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    DivisionByZero,
    LargeValue,
    LargeTotal,
    LargePool,
    EndlessExplosion,
    MixedKinds,
    Intricate,
}

impl Fault {
    pub fn problem(self) -> &'static str {
        match self {
            Self::DivisionByZero => {
                "this can divide by 0: divide by max(1, …), or test for 0 first with if(…)"
            }
            Self::LargeValue => {
                "this can pass the limit of 1,000,000 either side of 0: use smaller numbers"
            }
            Self::LargeTotal => {
                "a total can be at most 4,000, and this can be more: use min(4000, …)"
            }
            Self::LargePool => "this can pass the limit of 200 dice in a pool: roll fewer",
            Self::EndlessExplosion => {
                "every face of a die passes this test, so it would explode for ever: leave out at \
                 least one face"
            }
            Self::MixedKinds => {
                "a reroll with a limit takes dice of one kind, and this force has several: leave \
                 out the limit, or give the side one kind of die"
            }
            Self::Intricate => {
                "by here there are too many pools and kinds of die to keep track of: use fewer"
            }
        }
    }
}
