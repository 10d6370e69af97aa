//! Stacked bars of the rows of the results table, winner beside loser.

use super::canvas::{Canvas, MARGIN, Type, WIDTH};
use super::{Chart, caption, palette};
use crate::mechanics::Shape;
use crate::odds::Scale;
use crate::report::Matrix;
use crate::words::capital;

const BAR: f64 = 26.0;
const MOST_IN_KEY: usize = 16;

pub fn stacked(matrix: &Matrix) -> Option<Chart> {
    let (digest, focus) = (matrix.digest, matrix.digest.focused());
    let (scoring, rows) = (focus.reading.scoring()?, focus.odds.shaped(Shape::Row));
    // What each side suffers, then what the winner and the loser inflict.
    let measures = match scoring.is_ranged() {
        true if scoring.armed[1] => vec![rows[1], rows[0]],
        true => vec![rows[1]],
        false => rows[2..].to_vec(),
    };
    // Bars can share a key only if they read the same effects.
    let same_rows = |&axis: &usize| {
        digest.along(axis).iter().all(|at| {
            digest.kept[at]
                .reading
                .scoring()
                .is_some_and(|s| s.ladder() == scoring.ladder())
        })
    };
    let axis = matrix.grid.axes_to_show().into_iter().find(same_rows);
    let places = axis.map_or(vec![digest.focus], |axis| digest.along(axis));
    let odds = |place: usize, measure: usize| &digest.kept[&place].odds.distributions[measure];
    let (ladder, top) = (scoring.ladder(), scoring.ladder().top());

    let mut canvas = Canvas::new(
        WIDTH,
        "Which row of the results table comes up",
        &matrix.grid.title(),
    );
    let shows = |&row: &usize| {
        places.iter().any(|&p| {
            measures
                .iter()
                .any(|&m| odds(p, m).chance(row as i32).value() >= 0.02)
        })
    };
    let keyed = (0..=top).filter(|row| top < MOST_IN_KEY || shows(row));
    canvas.legend(
        "",
        keyed.map(|row| (ladder.numbered(row), palette::row(row, top))),
    );
    let labels: Vec<String> = places
        .iter()
        .map(|&p| {
            axis.map_or(String::new(), |axis| {
                Type::TICK.fit(&matrix.label(p, axis), 150.0)
            })
        })
        .collect();
    let left = MARGIN + axis.map_or(0.0, |_| 28.0 + Type::TICK.widest(&labels));
    let stride = (WIDTH - MARGIN - left + 16.0) / measures.len() as f64;
    let bar = BAR.max(120.0 / places.len() as f64).min(60.0);
    let (width, head, foot) = (
        stride - 30.0,
        canvas.bottom + 22.0,
        canvas.bottom + 22.0 + bar * places.len() as f64,
    );
    for (panel, &measure) in measures.iter().enumerate() {
        let left = left + panel as f64 * stride;
        canvas.text(
            (left + width / 2.0, head - 13.0),
            &capital(matrix.grid.game.measures[measure].label),
            Type::PANEL,
        );
        for (line, &place) in places.iter().enumerate() {
            let (mut x, y) = (left, head + line as f64 * bar);
            if panel == 0 {
                canvas.text(
                    (left - 6.0, y + bar / 2.0 - 1.5),
                    &labels[line],
                    Type::TICK.right(),
                );
            }
            for (row, chance) in odds(place, measure).outcomes() {
                let (colour, length) = (
                    palette::row(row.number()? as usize, top),
                    chance.value() * width,
                );
                let (text, style) = (
                    chance.show(Scale::Chance, 0).replace('%', ""),
                    Type {
                        size: 10.5,
                        colour: palette::ink_on(colour),
                        ..Type::TICK
                    },
                );
                canvas.block(
                    (x, y),
                    (length - if length > 3.0 { 0.5 } else { 0.0 }, bar - 3.0),
                    colour,
                );
                if style.width(&text) + 4.0 < length {
                    canvas.text((x + length / 2.0, y + bar / 2.0 - 1.5), &text, style);
                }
                x += length;
            }
        }
        for quarter in 0..=4 {
            canvas.text(
                (left + width * f64::from(quarter) / 4.0, foot + 9.0),
                &format!("{}%", 25 * quarter),
                Type {
                    anchor: [0.0, 0.5, 0.5, 0.5, 1.0][quarter as usize],
                    ..Type::TICK
                },
            );
        }
        let among = if scoring.is_ranged() {
            "Share of the fire"
        } else {
            "Share of melees that had a winner"
        };
        canvas.text((left + width / 2.0, foot + 28.0), among, Type::LABEL);
    }
    if let Some(axis) = axis {
        let label = capital(matrix.axis(axis).setting.label);
        canvas.text(
            (MARGIN + 6.0, head.midpoint(foot)),
            &label,
            Type {
                turned: true,
                ..Type::LABEL
            },
        );
    }
    canvas.bottom = foot + 38.0;
    let rare = if top < MOST_IN_KEY {
        ""
    } else {
        " The key leaves out rows that stay under 2%."
    };
    let remark = format!("A row inflicts every row below it too.{rare}");
    Some(canvas.finish("rows", &caption(matrix, axis.as_slice(), &remark)))
}
