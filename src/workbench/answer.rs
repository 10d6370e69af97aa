//! An answer, as it is put together for the page.

use serde_json::Value as Json;

use super::question::Asked;
use super::reply::sentence;
use super::tree::Tree;
use crate::report::chart::Chart;
use crate::report::{Block, Document, Terms};
use crate::study::Lettering;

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
