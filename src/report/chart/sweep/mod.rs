//! Which charts a grid gets, and what goes in each.

mod armies;
mod figure;
mod outcomes;

use super::{Chart, Picture};
use crate::mechanics::Shape;
use crate::report::{Matrix, crt};
use crate::study::{Digest, spread};

const MOST_LINES: usize = 6;

/// Every chart that suits a grid, and has something to show.
pub fn of_sweep(digest: &Digest) -> Vec<Chart> {
    let of_a_grid = ["heatmap", "line"]
        .into_iter()
        .filter(|_| digest.grid.cells() > 1);
    let names =
        of_a_grid.chain("columns rows at-least histogram survivors length ending".split(' '));
    let mut charts = Vec::from_iter(names.filter_map(|name| named(digest, name)));
    charts.retain(|chart| shows_something(&chart.picture));
    charts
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
        "columns" => {
            crt::subject_of(&digest.grid.at(digest.focus)).map(|own| crt::columns_chart(&own))
        }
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
