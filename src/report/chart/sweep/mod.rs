//! Which charts a grid gets, and what goes in each.

mod figure;
mod outcomes;

use super::{Chart, Picture};
use crate::mechanics::Shape;
use crate::report::{Matrix, method};
use crate::settings::Setting;
use crate::study::{Digest, Grid, spread};
use crate::words::capital;

const MOST_LINES: usize = 7;

/// The charts that a grid may get, which is known before it is run.
pub fn names_for(grid: &Grid) -> Vec<&'static str> {
    let has = |shape| grid.game.measures.iter().any(|own| own.shape == shape);
    let kinds = [
        ("heatmap", true),
        ("line", grid.cells() > 1),
        ("rows", has(Shape::Row)),
        ("at-least", has(Shape::Score)),
        ("histogram", has(Shape::Count)),
        ("survivors", has(Shape::Survivors)),
        ("length", has(Shape::Length)),
    ];
    kinds
        .into_iter()
        .filter_map(|(name, suits)| suits.then_some(name))
        .collect()
}

/// Every chart that suits a grid's axes and its mechanic's measures.
pub fn of_sweep(digest: &Digest) -> Vec<Chart> {
    let names = names_for(&digest.grid).into_iter();
    names.filter_map(|name| named(digest, name)).collect()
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
        "survivors" => outcomes::histogram(matrix, "survivors", Shape::Survivors),
        "length" => outcomes::histogram(matrix, "length", Shape::Length),
        _ => None,
    }
}

fn some_of(places: &[usize], most: usize) -> Vec<usize> {
    let taken = spread(places.len(), most);
    taken.into_iter().map(|at| places[at]).collect()
}

/// Gives a chart its assumptions. It shows some axes, and holds the others at the focus.
fn captioned(chart: Chart, matrix: &Matrix, shown: &[Option<usize>], remark: &str) -> Chart {
    let (digest, grid) = (matrix.digest, matrix.grid);
    let is_shown = |setting: &Setting| {
        shown
            .iter()
            .flatten()
            .any(|&axis| matrix.axis(axis).setting == setting)
    };
    let mut held = grid.clone();
    for (at, axis) in grid.axes().iter().enumerate() {
        if !is_shown(axis.setting) {
            held.put(axis.setting, vec![matrix.value(digest.focus, at).clone()]);
        }
    }
    let mut settings = capital(&held.describe(is_shown));
    if !settings.is_empty() {
        settings.push('.');
    }
    let readings = method::our_readings(grid);
    let engine = method::engine(digest.exact_cells, grid.cells(), &digest.options);
    let mut parts = vec![remark, &settings, &readings, &engine];
    parts.retain(|part| !part.is_empty());
    chart.subtitle(&grid.title()).caption(&parts.join(" "))
}
