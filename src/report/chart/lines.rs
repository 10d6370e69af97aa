//! Line charts: the figure against one axis, and the chance of at least each score.

use super::canvas::{Canvas, Type, WIDTH};
use super::palette::{self, FAINT, INK};
use super::plot::{Plot, Ruler};
use super::{Chart, caption};
use crate::mechanics::Shape;
use crate::odds::Scale;
use crate::report::Matrix;
use crate::settings::Kind;
use crate::study::spread;
use crate::table::Column;

const MOST_LINES: usize = 7;
const MOST_NAMES: usize = 10;

/// Draws the key for a line through each of some cells along an axis, and gives their colours.
fn key(
    canvas: &mut Canvas,
    matrix: &Matrix,
    axis: Option<usize>,
    places: &[usize],
) -> Vec<palette::Colour> {
    let Some(axis) = axis else {
        return vec![palette::distinct(1, 2)];
    };
    let colour = if matrix.axis(axis).is_numeric() {
        palette::ordered
    } else {
        palette::distinct
    };
    let colours: Vec<_> = (0..places.len())
        .map(|at| colour(at, places.len()))
        .collect();
    let labels = places.iter().map(|&place| matrix.label(place, axis));
    canvas.legend(matrix.axis(axis).setting.label, labels.zip(colours.clone()));
    colours
}

fn some_of(places: Vec<usize>, most: usize) -> Vec<usize> {
    spread(places.len(), most)
        .into_iter()
        .map(|at| places[at])
        .collect()
}

/// Against a modifier or Grit if there is one, or else whatever the grid has.
pub fn figure(matrix: &Matrix) -> Option<Chart> {
    let (digest, axes) = (matrix.digest, matrix.grid.axes_to_show());
    let rank = |&at: &usize| {
        let axis = matrix.axis(at);
        (
            axis.setting.kind != Kind::Force,
            axis.is_numeric(),
            axis.values.len(),
        )
    };
    let along = axes.iter().rev().copied().max_by_key(rank)?;
    let others = || axes.iter().copied().filter(|&axis| axis != along);
    let series = others()
        .find(|&axis| !matrix.axis(axis).is_numeric())
        .or(others().next());
    let (axis, firsts) = (
        matrix.axis(along),
        some_of(matrix.line(digest.focus, series), MOST_LINES),
    );
    let steps = spread(
        axis.values.len(),
        if axis.is_numeric() { 400 } else { MOST_NAMES },
    );
    let numbers: Option<Vec<i32>> = steps
        .iter()
        .map(|&step| axis.values[step].number())
        .collect();
    let lines = firsts.iter().map(|&first| {
        let points = steps.iter().enumerate().filter_map(|(at, &step)| {
            let value = digest.values[matrix.grid.moved(first, along, step)]?.value();
            Some((
                numbers
                    .as_ref()
                    .filter(|_| axis.is_numeric())
                    .map_or(at as f64, |numbers| numbers[at].into()),
                value,
            ))
        });
        let mut points: Vec<(f64, f64)> = points.collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    });
    let lines: Vec<_> = lines.collect();
    let across = match numbers.filter(|_| axis.is_numeric()) {
        Some(numbers) => Ruler::whole(
            axis.setting.label,
            *numbers.iter().min()?,
            *numbers.iter().max()?,
            0.2,
        ),
        None => Ruler::names(
            axis.setting.label,
            steps
                .iter()
                .map(|&step| axis.values[step].to_string())
                .collect(),
        ),
    };
    let [least, most] =
        [f64::min, f64::max].map(|end| lines.iter().flatten().map(|point| point.1).fold(0.0, end));
    let label = digest.figure.label();
    let title = format!("{label}, by {}", axis.setting.label);
    let mut canvas = Canvas::new(WIDTH, &title, &matrix.grid.title());
    let colours = key(&mut canvas, matrix, series, &firsts);
    let short = label.split(" (").next().unwrap_or_default();
    let plot = Plot::new(
        &mut canvas,
        &across,
        &Ruler::figures(short, least, most, digest.figure.scale()),
    );
    for (points, colour) in lines.iter().zip(colours) {
        let spots: Vec<_> = points.iter().map(|&(x, y)| plot.at(x, y)).collect();
        spots
            .iter()
            .filter(|_| steps.len() <= 30)
            .for_each(|&spot| canvas.dot(spot, 3.5, colour));
        // Mixed forces come in no order, so there is no trend to draw.
        if axis.is_numeric() || axis.setting.kind != Kind::Force {
            canvas.line(spots, 2.2, colour);
        }
    }
    Some(canvas.finish(
        "line",
        &caption(
            matrix,
            &[along].into_iter().chain(series).collect::<Vec<_>>(),
            "",
        ),
    ))
}

/// The attacker's score, for several cells along the first axis, with the table's thresholds.
pub fn at_least(matrix: &Matrix) -> Option<Chart> {
    let (digest, focus) = (matrix.digest, matrix.digest.focused());
    let (scoring, measure) = (
        focus.reading.scoring()?,
        *focus.odds.shaped(Shape::Score).first()?,
    );
    let places = matrix.down.map_or(vec![digest.focus], |axis| {
        some_of(digest.along(axis), MOST_LINES)
    });
    let scores: Vec<_> = places
        .iter()
        .map(|place| &digest.kept[place].odds.distributions[measure])
        .collect();
    let column = scoring.columns()[0];
    let thresholds = scoring.table.thresholds(column);
    let likely = scores
        .iter()
        .filter_map(|scores| scores.quantile(0.998))
        .max()?;
    // Rows that are out of reach are worth seeing, unless they would squeeze the curves flat.
    let most = thresholds
        .iter()
        .copied()
        .filter(|&score| score <= 2 * likely + 6)
        .fold(likely, i32::max)
        + 2;
    let label = matrix.grid.game.measures[measure].label;
    let mut canvas = Canvas::new(
        WIDTH,
        &format!("How often the {label} reaches each row"),
        &matrix.grid.title(),
    );
    let colours = key(&mut canvas, matrix, matrix.down, &places);
    canvas.bottom += 26.0;
    let up = Ruler::figures("chance of at least this score", 0.0, 1.0, Scale::Chance);
    let plot = Plot::new(&mut canvas, &Ruler::whole(label, 0, most, 0.0), &up);
    let (style, mut taken) = (
        Type {
            size: 10.5,
            colour: INK,
            ..Type::TICK
        },
        [0.0; 2],
    );
    for (row, &needs) in (1..).zip(thresholds).filter(|row| *row.1 <= most) {
        let (x, top) = plot.at(needs.into(), 1.0);
        let text = style.fit(&format!("{needs}: {}", scoring.ladder().label(row)), 130.0);
        let half = style.width(&text) / 2.0;
        let middle = x.min(WIDTH - 8.0 - half);
        let tier = taken.iter().position(|&end| middle - half > end + 6.0);
        if let Some(tier) = tier {
            canvas.text((middle, top - 11.0 - 14.0 * tier as f64), &text, style);
            taken[tier] = middle + half;
        }
        canvas.block((x - 0.5, top - 3.0), (1.0, plot.size.1 + 3.0), FAINT);
    }
    let losers = scoring
        .table
        .thresholds(Column::Loser)
        .iter()
        .filter(|_| !scoring.is_ranged());
    for &needs in losers.filter(|&&needs| needs <= most && !thresholds.contains(&needs)) {
        let (x, top) = plot.at(needs.into(), 1.0);
        (0..40).for_each(|dash| {
            canvas.block((x - 0.5, top + 8.0 * f64::from(dash)), (1.0, 3.0), FAINT)
        });
    }
    for (scores, colour) in scores.iter().zip(colours) {
        let points = spread(most as usize + 1, 400)
            .into_iter()
            .map(|score| plot.at(score as f64, scores.at_least(score as i32).value()));
        canvas.line(points.collect(), 2.2, colour);
    }
    let remark = match scoring.is_ranged() {
        true => "The upright lines are the ranged thresholds, before shifts.",
        false => {
            "The upright lines are the winner's thresholds, before shifts; dotted ones are the loser's where they differ."
        }
    };
    Some(canvas.finish("at-least", &caption(matrix, matrix.down.as_slice(), remark)))
}
