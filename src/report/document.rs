//! A report for people, before it is set as text, Markdown or HTML.

use std::collections::BTreeMap;

use super::drawing::Chart;
use crate::odds::{Estimate, Scale};
use crate::study::Lettering;

#[derive(Clone, Default)]
pub struct Listing {
    pub title: Option<String>,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many of the first columns are words. The rest are figures, and are set to the right.
    pub words: usize,
    /// For each row, the length of its bar, from 0 to 1.
    pub bars: Vec<f64>,
    /// By row and column, a word of warning that a page sets in a cell.
    pub marks: BTreeMap<(usize, usize), String>,
}

impl Listing {
    pub fn new<S: ToString>(title: Option<String>, head: &[S], words: usize) -> Self {
        Self {
            title,
            head: head.iter().map(S::to_string).collect(),
            words,
            ..Self::default()
        }
    }

    /// Itself, or several that each have its words and at most so many columns of figures.
    pub fn in_bands(&self, most: usize) -> Vec<Self> {
        let figures = self.head.len().saturating_sub(self.words);
        if figures <= most {
            return vec![self.clone()];
        }
        let width = figures.div_ceil(figures.div_ceil(most));
        let band = |first: usize| {
            let cut = |row: &Vec<String>| {
                let figures = row.iter().skip(first).take(width);
                row.iter()
                    .take(self.words)
                    .chain(figures)
                    .cloned()
                    .collect::<Vec<_>>()
            };
            let mut band = Self::new(self.title.clone(), &cut(&self.head), self.words);
            band.rows = self.rows.iter().map(cut).collect();
            band
        };
        (self.words..self.head.len())
            .step_by(width)
            .map(band)
            .collect()
    }
}

#[derive(Clone)]
pub struct Link {
    pub text: String,
    pub address: String,
}

#[derive(Clone)]
pub enum Block {
    Heading(String),
    Text(String),
    /// What undermines the figures below it.
    Warning(String),
    /// Assumptions and method, in smaller type.
    Note(String),
    List(Vec<String>),
    /// Things to do, in order.
    Numbered(Vec<String>),
    Listing(Listing),
    /// Words and then links, which only a page shows.
    Links(String, Vec<Link>),
    /// Only a page shows it.
    Chart(Chart),
    /// Detail that a page keeps closed until it is asked for.
    Folded(String, Vec<Block>),
}

#[derive(Clone, Default)]
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Block {
    /// Unless there is nothing to fold.
    pub fn folded(title: &str, blocks: Vec<Self>) -> Option<Self> {
        (!blocks.is_empty()).then(|| Self::Folded(title.into(), blocks))
    }

    /// Puts a designer's words on every chart.
    pub fn letter(blocks: &mut [Self], lettering: &Lettering) {
        for block in blocks {
            match block {
                Self::Chart(chart) => chart.letter(lettering, None),
                Self::Folded(_, blocks) => Self::letter(blocks, lettering),
                _ => {}
            }
        }
    }
}

impl Document {
    /// Those that are not folded away.
    pub fn charts(&self) -> Vec<Chart> {
        let charts = self.blocks.iter().filter_map(|block| match block {
            Block::Chart(chart) => Some(chart.clone()),
            _ => None,
        });
        charts.collect()
    }
}

/// A figure for a table, or a dash where it does not apply.
pub fn shown(value: impl Into<Option<Estimate>>, scale: Scale, decimals: usize) -> String {
    value
        .into()
        .map_or("-".to_owned(), |value| value.show(scale, decimals))
}

/// The same, with one decimal for a chance and two for a mean.
pub fn brief(value: impl Into<Option<Estimate>>, scale: Scale) -> String {
    shown(value, scale, if scale == Scale::Chance { 1 } else { 2 })
}

/// How a goal fared, for a table.
pub fn met(is_met: bool) -> String {
    if is_met { "met" } else { "missed" }.into()
}

/// A figure for a sentence.
pub fn rounded(value: Estimate, scale: Scale) -> String {
    let is_small = scale == Scale::Mean || value.value() < 0.01;
    value.show(scale, if is_small { 2 } else { 1 })
}
