//! What a question comes back with: an answer, or what is wrong with it.

use serde::Serialize;
use serde_json::json;

use crate::error::Error;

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

    pub(crate) fn json(value: serde_json::Value) -> Self {
        Self::of("application/json", value.to_string())
    }

    pub fn refusal(status: u16, message: &str) -> Self {
        Self {
            status,
            ..Faults::said("", message).into()
        }
    }
}

#[derive(Debug, Serialize)]
struct Fault {
    field: String,
    message: String,
}

/// What is wrong, each beside the field that it concerns.
#[derive(Debug, Default)]
pub(crate) struct Faults(Vec<Fault>);

impl Faults {
    pub fn said(field: &str, message: &str) -> Self {
        Self(vec![Fault {
            field: field.into(),
            message: message.into(),
        }])
    }

    pub fn at(field: &str, error: Error) -> Self {
        let message = match error {
            Error::Setting { setting, problem } if setting == field => problem,
            Error::Stopped => {
                "that was stopped, as it took too long here: ask for less, or run the study from the command line"
                    .into()
            }
            error => error.to_string(),
        };
        Self::said(field, &message)
    }

    /// Keeps what went wrong, so that the other fields can be checked too.
    pub fn note<T>(&mut self, field: &str, tried: Result<T, Error>) -> Option<T> {
        tried
            .map_err(|error| self.0.extend(Self::at(field, error).0))
            .ok()
    }

    pub fn or<T>(self, fine: T) -> Result<T, Self> {
        if self.0.is_empty() {
            Ok(fine)
        } else {
            Err(self)
        }
    }
}

impl From<Error> for Faults {
    fn from(error: Error) -> Self {
        match &error {
            Error::Setting { setting, problem } => Self::said(setting, problem),
            _ => Self::at("", error),
        }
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
