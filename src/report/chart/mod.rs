//! Charts. Each is laid out once, as shapes, and then drawn as PNG or SVG.

mod bars;
mod canvas;
mod convergence;
mod draw;
mod font;
mod heatmap;
mod histogram;
mod lines;
pub mod palette;
mod plot;
mod rows;

pub use bars::{Panel, of_audits, side_by_side};
pub use convergence::convergence;
pub use heatmap::Shades;

use self::canvas::Canvas;
use super::{Matrix, method};
use crate::study::Digest;
use crate::words::capital;

#[derive(Clone)]
pub struct Chart {
    /// Its file's name, without the extension.
    pub name: &'static str,
    pub title: String,
    canvas: Canvas,
}

/// Every chart that suits a grid's axes and its mechanic's measures.
pub fn of_sweep(digest: &Digest) -> Vec<Chart> {
    let matrix = Matrix::new(digest);
    let mut charts = vec![heatmap::heatmap(&matrix)];
    charts.extend(lines::figure(&matrix));
    charts.extend(rows::stacked(&matrix));
    charts.extend(lines::at_least(&matrix));
    charts.extend(histogram::all(&matrix));
    charts
}

/// The assumptions of a chart that shows some axes, and holds the others at the focus.
fn caption(matrix: &Matrix, shown: &[usize], remark: &str) -> String {
    let (digest, grid) = (matrix.digest, matrix.grid);
    let held = grid.at(digest.focus);
    let settings = held.describe(|setting| {
        shown
            .iter()
            .any(|&axis| matrix.axis(axis).setting == setting)
    });
    let engine = method::engine(digest.exact_cells, grid.cells(), &digest.options);
    let settings = if settings.is_empty() {
        settings
    } else {
        capital(&settings) + "."
    };
    let parts = [remark, &settings, &method::our_readings(grid), &engine];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
