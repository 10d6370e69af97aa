//! Which charts a grid gets, and what goes in each.

mod armies;
mod figure;
mod outcomes;

use super::{Chart, Picture};
use crate::mechanics::Shape;
use crate::mechanics::fight_measures::ENDING;
use crate::report::Matrix;
use crate::study::{Digest, Grid, spread};

const MOST_LINES: usize = 6;

/// The charts that a grid may get, which is known before it is run.
pub fn names_for(grid: &Grid) -> Vec<&'static str> {
    let has = |shape| grid.game.measures.iter().any(|own| own.shape == shape);
    let kinds = [
        ("heatmap", grid.cells() > 1),
        ("line", grid.cells() > 1),
        ("rows", has(Shape::Row)),
        ("at-least", has(Shape::Score)),
        ("histogram", has(Shape::Count)),
        ("survivors", has(Shape::Survivors) || grid.game.is_battle()),
        ("length", has(Shape::Length)),
        ("ending", grid.game.measures.contains(&&ENDING[0])),
    ];
    kinds
        .into_iter()
        .filter_map(|(name, suits)| suits.then_some(name))
        .collect()
}

/// Every chart that suits a grid, and has something to show.
pub fn of_sweep(digest: &Digest) -> Vec<Chart> {
    let names = names_for(&digest.grid).into_iter();
    let charts = names.filter_map(|name| named(digest, name));
    charts
        .filter(|chart| shows_something(&chart.picture))
        .collect()
}

fn shows_something(picture: &Picture) -> bool {
    match picture {
        Picture::Heatmap(heatmap) => {
            let mut rows = heatmap.panels.iter().flat_map(|panel| &panel.rows);
            rows.any(|row| row.iter().any(Option::is_some))
        }
        // Several sets of loose dots are harder to read than their heatmap.
        Picture::Lines(lines) if lines.curves.len() > 1 && !lines.curves[0].is_joined => false,
        Picture::Lines(lines) => lines.curves.iter().any(|line| !line.points.is_empty()),
        Picture::Stacks(stacks) => !stacks.panels.is_empty(),
        Picture::Bars(_) | Picture::Histogram(_) => true,
    }
}

/// One chart, even if it would say too little to be offered.
pub fn named(digest: &Digest, name: &str) -> Option<Chart> {
    let matrix = &Matrix::new(digest);
    match name {
        "heatmap" => Some(figure::heatmap(matrix)),
        "line" => figure::line(matrix),
        "rows" => outcomes::rows(matrix),
        "at-least" => outcomes::at_least(matrix),
        "histogram" => outcomes::histogram(matrix, "histogram", Shape::Count),
        "survivors" if digest.grid.game.is_battle() => armies::survivors(matrix),
        "survivors" => outcomes::histogram(matrix, "survivors", Shape::Survivors),
        "length" => outcomes::histogram(matrix, "length", Shape::Length),
        "ending" => outcomes::ending(matrix),
        _ => None,
    }
}

fn some_of(places: &[usize], most: usize) -> Vec<usize> {
    let taken = spread(places.len(), most);
    taken.into_iter().map(|at| places[at]).collect()
}

/// Gives a chart its assumptions. It shows some axes, and holds the others at the focus.
fn captioned(chart: Chart, matrix: &Matrix, shown: &[Option<usize>], remark: &str) -> Chart {
    let caption = format!("{remark} {}", matrix.assumptions(shown));
    chart.subtitle(&matrix.grid.title()).caption(&caption)
}
