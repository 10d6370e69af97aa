//! Charts of a grid's figure.

use super::{Chart, MOST_LINES, Picture, captioned, some_of};
use crate::dice::Side;
use crate::mechanics::Shape;
use crate::odds::Scale;
use crate::report::Matrix;
use crate::report::drawing::heatmap::{Edge, Heatmap, Tiles};
use crate::report::drawing::lines::{Curve, Lines};
use crate::report::drawing::plot::Ruler;
use crate::report::drawing::shades::Shades;
use crate::settings::{Kind, Value};
use crate::study::{Axis, Figure, Test};
use crate::words::capital;

const MOST_ALONG: usize = 100;
const MOST_PANELS: usize = 12;
const MOST_TILES: usize = 10_000;
const MOST_NAMES: usize = 10;
const MOST_POINTS: usize = 400;

/// Over two axes, in small multiples over a third.
pub fn heatmap(matrix: &Matrix) -> Chart {
    let digest = matrix.digest;
    // A lone axis of a few values reads better across.
    let (down, across) = match matrix.across {
        None if matrix.line(0, matrix.down).len() <= 16 => (None, matrix.down),
        _ => (matrix.down, matrix.across),
    };
    let along = |from, axis| some_of(&matrix.line(from, axis), MOST_ALONG);
    let third = matrix.others.first().copied();
    let in_a_panel = along(0, down).len() * along(0, across).len();
    let corners = match (MOST_TILES / in_a_panel).min(MOST_PANELS) {
        0 | 1 => vec![digest.focus],
        most => some_of(&matrix.line(digest.focus, third), most),
    };

    let mut places = Vec::new();
    let mut panels = Vec::new();
    for &corner in &corners {
        let mut rows = Vec::new();
        for first in along(corner, down) {
            let row = along(first, across);
            rows.push(row.iter().map(|&place| digest.values[place]).collect());
            places.extend(row);
        }
        let title = capital(&matrix.held(corner, third.as_slice()));
        panels.push(Tiles { title, rows });
    }
    let edge = |axis| Edge {
        title: matrix.title(axis),
        labels: matrix.labels(&along(0, axis), axis),
    };
    let heatmap = Heatmap {
        down: edge(down),
        across: edge(across),
        panels,
        shades: Shades::new(digest, places.iter().copied()),
    };

    let shown = [down, across, third];
    let mut remarks = Vec::new();
    let lengths = shown.iter().map(|&axis| matrix.line(0, axis).len());
    if places.len() < lengths.product() {
        remarks.push("Only some values are drawn: matrix.csv has them all.");
    }
    if places.iter().any(|&place| digest.values[place].is_none()) {
        remarks.push("A dash is a matchup with nothing to count, as when no fight ends.");
    }
    let mut title = title(matrix);
    if digest.figure.scale() == Scale::Chance {
        title += " (%)";
    }
    for (word, axis) in [", by", " and"]
        .iter()
        .zip([down, across].into_iter().flatten())
    {
        title += &format!(
            "{word} {}",
            matrix.grid.names.label(matrix.axis(axis).label())
        );
    }
    let chart = Chart::new("heatmap", &title, Picture::Heatmap(heatmap));
    explained(captioned(chart, matrix, &shown, &remarks.join(" ")), matrix)
}

fn is_a_lead(figure: &Figure) -> bool {
    figure.measure.shape == Shape::Net && figure.test == Test::Mean
}

fn title(matrix: &Matrix) -> String {
    let figure = &matrix.digest.figure;
    match is_a_lead(figure) {
        true => "Who comes off better".into(),
        false => figure.label_for(&matrix.grid.names),
    }
}

/// Says what a lead is, since the title does not.
fn explained(chart: Chart, matrix: &Matrix) -> Chart {
    let figure = &matrix.digest.figure;
    if !is_a_lead(figure) {
        return chart;
    }
    let names = &matrix.grid.names;
    let (rules, label) = (matrix.grid.title(), capital(&figure.label_for(names)));
    let [attacker, defender] = Side::both(|side| names.the(side));
    chart.subtitle(&format!(
        "{rules}. {label}: above 0 favours {attacker}, and below 0 {defender}."
    ))
}

/// Whether its forces are all numbers of the same unit.
fn is_one_kind(axis: &Axis) -> bool {
    let unit = |value: &Value| match &value.army()?.kinds[..] {
        [only] => Some(only.unit.name.clone()),
        _ => None,
    };
    let first = unit(&axis.values[0]);
    first.is_some() && axis.values.iter().all(|value| unit(value) == first)
}

/// Against a modifier or Grit if there is one, or else whatever the grid has.
pub fn line(matrix: &Matrix) -> Option<Chart> {
    let digest = matrix.digest;
    let mut axes = matrix.grid.axes_to_read();
    let along = axes.iter().rev().copied().max_by_key(|&at| {
        let axis = matrix.axis(at);
        match axis.setting.kind {
            // Of two forces it is always the attacker's, which comes first.
            _ if axis.setting.is_a_side() => (1, 0),
            _ if axis.is_numeric() => (3, axis.values.len()),
            // A few names do better as a line each.
            _ if axis.values.len() <= 3 => (0, axis.values.len()),
            _ => (2, axis.values.len()),
        }
    })?;
    axes.retain(|&axis| axis != along);
    let worded = axes.iter().find(|&&axis| !matrix.axis(axis).is_numeric());
    let series = worded.or(axes.first()).copied();

    let axis = matrix.axis(along);
    let is_numeric = axis.is_numeric();
    let most = if is_numeric { MOST_POINTS } else { MOST_NAMES };
    let cells = |first| some_of(&matrix.line(first, Some(along)), most);
    // Mixed forces come in no order, so there is no trend to draw.
    let is_joined = is_numeric || axis.setting.kind != Kind::Force || is_one_kind(axis);
    let firsts = some_of(&matrix.line(digest.focus, series), MOST_LINES);
    let mut curves = Vec::new();
    for (&first, label) in firsts.iter().zip(matrix.labels(&firsts, series)) {
        let mut points = Vec::new();
        for (at, place) in (0..).zip(cells(first)) {
            let number = matrix.value(place, along).number().filter(|_| is_numeric);
            let x = f64::from(number.unwrap_or(at));
            points.extend(digest.values[place].map(|value| (x, value.value())));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        curves.push(Curve {
            label,
            points,
            is_joined,
        });
    }

    let numbers = || axis.values.iter().filter_map(|value| value.number());
    let along_label = matrix.grid.names.label(axis.label());
    let across = match is_numeric {
        true => Ruler::whole(&along_label, numbers().min()?, numbers().max()?, 0.2),
        false => Ruler::names(&along_label, matrix.labels(&cells(0), Some(along))),
    };
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let heights = || points().map(|point| point.1);
    let (least, most) = (heights().fold(0.0, f64::min), heights().fold(0.0, f64::max));
    let label = digest.figure.label_for(&matrix.grid.names);
    let lines = Lines {
        across,
        up: Ruler::figures(&label, least, most, digest.figure.scale()),
        key: matrix.title(series),
        curves,
        posts: Vec::new(),
    };
    let title = format!("{}, by {along_label}", title(matrix));
    let chart = Chart::new("line", &title, Picture::Lines(lines));
    let chart = captioned(chart, matrix, &[Some(along), series], "");
    Some(explained(chart, matrix))
}
