//! What a question comes back with: an answer, or what is wrong with it.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Asked;
use super::tree::Tree;
use crate::error::Error;
use crate::report::chart::Chart;
use crate::report::{Block, Document, Terms};
use crate::study::Lettering;
use crate::words::capital;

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

/// An answer, for the page to show and to save.
pub(crate) struct Answer {
    pub json: Tree,
    pub charts: Vec<Chart>,
    /// What it has for a spreadsheet, if that takes no more work.
    pub csv: Option<Vec<u8>>,
    lettering: Lettering,
}

impl Answer {
    pub fn new(asked: &Asked, notes: impl IntoIterator<Item = String>) -> Self {
        let notes = notes.into_iter().map(|note| sentence(&note)).collect();
        Self {
            json: Tree::from_iter([("notes".to_owned(), notes)]),
            charts: Vec::new(),
            csv: None,
            lettering: asked.study.lettering.clone(),
        }
    }

    pub fn put(&mut self, key: &str, value: impl Into<Json>) {
        self.json.insert(key.to_owned(), value.into());
    }

    /// Sets some blocks as HTML, and keeps their charts.
    pub fn html(&mut self, blocks: &[Block]) -> String {
        let mut blocks = blocks.to_vec();
        Block::letter(&mut blocks, &self.lettering);
        self.keep_charts(&blocks);
        Document::fragment(&blocks)
    }

    pub fn show(&mut self, key: &str, blocks: &[Block]) {
        let html = self.html(blocks);
        self.put(key, html);
    }

    /// The whole of what a command would print, and its rows.
    pub fn report(mut self, document: Document, csv: Vec<u8>) -> Self {
        let Document { title, mut blocks } = Terms::explain(document);
        blocks.insert(0, Block::Heading(title));
        self.show("html", &blocks);
        Self {
            csv: Some(csv),
            ..self
        }
    }

    fn keep_charts(&mut self, blocks: &[Block]) {
        for block in blocks {
            match block {
                Block::Chart(chart) => self.charts.push(chart.clone()),
                Block::Folded(_, inner) => self.keep_charts(inner),
                _ => {}
            }
        }
    }
}

pub fn sentence(text: &str) -> String {
    capital(text.trim_end_matches('.')) + "."
}
