//! What can go wrong.

use std::io;
use std::path::PathBuf;

use crate::words::{excerpt, hint, position};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question could not be answered. Its message names the cause and the fix.
///
/// ```
/// use battleodds::{Battle, Error, Mechanic};
///
/// let error = Battle::round(Mechanic::Scrud).set("attacker", "2d6+1").unwrap_err();
/// assert!(matches!(&error, Error::Setting { setting, .. } if setting == "attacker"));
/// assert!(error.to_string().contains("2d6@+1"));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or option has a value that is not allowed, alone or beside the others.
    #[error("{setting}: {problem}")]
    #[non_exhaustive]
    Setting {
        /// The setting's name, as a study file spells it.
        setting: String,
        /// What is wrong, and what is allowed.
        problem: String,
    },
    /// A name that means nothing here.
    #[error("unknown {what} '{name}': {hint}")]
    #[non_exhaustive]
    Unknown {
        /// The kind of thing that was expected, such as "setting".
        what: &'static str,
        /// The name as it was given.
        name: String,
        /// The nearest name, or those allowed.
        hint: String,
    },
    /// A results table, a roster or a study file is wrong or ambiguous.
    #[error("{file}{}: {problem}", line.map_or(String::new(), |n| format!(", line {n}")))]
    #[non_exhaustive]
    File {
        /// The file's name.
        file: String,
        /// The line or spreadsheet row, counted from 1.
        line: Option<usize>,
        /// What is wrong, and how to mend it.
        problem: String,
    },
    /// The question is larger than battleodds accepts.
    #[error("{what} is over the limit of {limit}: {fix}")]
    #[non_exhaustive]
    Limit {
        /// What was asked for.
        what: String,
        /// The most that is allowed.
        limit: String,
        /// How to ask for less.
        fix: &'static str,
    },
    /// Exact odds would take too long, or too much memory.
    #[error(
        "exact odds would need {need}. Use the simulator instead: '--engine simulate', or \
         '--engine auto' to keep exact odds where they are cheap"
    )]
    #[non_exhaustive]
    TooCostly {
        /// The estimate, and the limit that it passes.
        need: String,
    },
    /// A file could not be read.
    #[error("cannot read {}: {source}. Check the name and the folder", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A file could not be written.
    #[error(
        "cannot write {}: {source}. Check that the folder is writable and the disk has room",
        path.display()
    )]
    #[non_exhaustive]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Writing would destroy a table or study of the user's.
    #[error(
        "{} is your own work and will not be overwritten: rename it, or choose another folder",
        path.display()
    )]
    #[non_exhaustive]
    WouldOverwrite {
        /// The file in the way.
        path: PathBuf,
    },
    /// The system refused something that the work needs, such as threads or a port.
    #[error("cannot {action}: {source}")]
    #[non_exhaustive]
    System {
        /// What was being attempted.
        action: String,
        /// What the system said.
        source: io::Error,
    },
    /// The work was called off before it finished.
    #[error("the work was stopped before it finished")]
    Stopped,
}

impl Error {
    /// Whether the fault lies in what was asked, rather than in the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self,
            Self::Write { .. } | Self::System { .. } | Self::Stopped
        )
    }

    pub(crate) fn setting(setting: &str, problem: impl Into<String>) -> Self {
        Self::Setting {
            setting: setting.to_owned(),
            problem: problem.into(),
        }
    }

    pub(crate) fn unknown<S: AsRef<str>>(what: &'static str, name: &str, known: &[S]) -> Self {
        Self::Unknown {
            what,
            name: excerpt(name),
            hint: hint(name, known),
        }
    }

    pub(crate) fn file(file: &str, line: Option<usize>, problem: impl Into<String>) -> Self {
        Self::File {
            file: file.to_owned(),
            line,
            problem: problem.into(),
        }
    }
}

/// Where a name that a user typed stands among those that are known.
pub(crate) fn place_of<S: AsRef<str>>(
    what: &'static str,
    name: &str,
    known: &[S],
) -> Result<usize> {
    position(name, known).ok_or_else(|| Error::unknown(what, name, known))
}
