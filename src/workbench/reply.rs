//! What a question comes back with: an answer, or what is wrong with it.

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::error::Error;
use crate::words::{capital, excerpt};

#[derive(Debug)]
pub struct Reply {
    /// As in HTTP.
    pub status: u16,
    /// Its media type.
    pub kind: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub(super) fn of(kind: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status: 200,
            kind,
            body: body.into(),
        }
    }

    pub(crate) fn json(value: Json) -> Self {
        Self::of("application/json", value.to_string())
    }

    pub fn refusal(status: u16, message: &str) -> Self {
        Self {
            status,
            ..Faults::from(Fault::said(message)).into()
        }
    }
}

/// What is wrong, and the field that it concerns.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Fault {
    /// The section of the study, such as `sweep`, `2`.
    pub at: Vec<String>,
    pub field: String,
    pub message: String,
    /// Where the field is a list, the one item of it that is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    /// Where the field is a table, a roster or rules, the row or line that is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
}

impl Fault {
    pub fn said(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Setting { setting, problem } => Self {
                field: setting,
                ..Self::said(problem)
            },
            Error::Unknown { what, .. } => Self {
                field: what.into(),
                ..Self::said(error.to_string())
            },
            Error::Stopped => Self::said(
                "that was stopped, as it took too long here: ask for less, or save the study and \
                 run it from the command line",
            ),
            Error::TooCostly { need } => Self {
                field: "engine".into(),
                ..Self::said(format!(
                    "exact odds would need {need}: let them be found by rolling dice"
                ))
            },
            error => Self::said(error.to_string()),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Faults(pub Vec<Fault>);

impl<T: Into<Fault>> From<T> for Faults {
    fn from(fault: T) -> Self {
        Self(vec![fault.into()])
    }
}

impl From<Faults> for Reply {
    fn from(faults: Faults) -> Self {
        Self {
            status: 400,
            ..Self::json(json!({ "faults": faults.0 }))
        }
    }
}

pub fn damaged(error: serde_json::Error) -> Fault {
    let problem = excerpt(&error.to_string());
    Fault::said(format!(
        "the address is damaged ({problem}): try copying it again, whole"
    ))
}

pub fn sentence(text: &str) -> String {
    capital(text.trim_end_matches('.')) + "."
}
