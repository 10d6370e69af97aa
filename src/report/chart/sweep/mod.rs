//! Which charts a grid gets, and what goes in each.

mod figure;
mod outcomes;

use super::{Chart, Picture};
use crate::mechanics::Shape;
use crate::report::{Matrix, method};
use crate::settings::Setting;
use crate::study::{Digest, spread};
use crate::words::capital;

const MOST_LINES: usize = 7;

/// Every chart that suits a grid's axes and its mechanic's measures.
pub fn of_sweep(digest: &Digest) -> Vec<Chart> {
    let matrix = Matrix::new(digest);
    let charts = [
        Some(figure::heatmap(&matrix)),
        figure::line(&matrix),
        outcomes::rows(&matrix),
        outcomes::at_least(&matrix),
        outcomes::histogram(&matrix, "histogram", Shape::Count),
        outcomes::histogram(&matrix, "survivors", Shape::Survivors),
        outcomes::histogram(&matrix, "length", Shape::Length),
    ];
    charts.into_iter().flatten().collect()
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
    let mut settings = capital(&grid.at(digest.focus).describe(is_shown));
    if !settings.is_empty() {
        settings.push('.');
    }
    let readings = method::our_readings(grid);
    let engine = method::engine(digest.exact_cells, grid.cells(), &digest.options);
    let mut parts = vec![remark, &settings, &readings, &engine];
    parts.retain(|part| !part.is_empty());
    chart.subtitle(&grid.title()).caption(&parts.join(" "))
}
