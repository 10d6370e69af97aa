//! Chances side by side: before and after, or under each value of a setting.

use super::Chart;
use super::canvas::{Canvas, MARGIN, Type, WIDTH};
use super::palette::{self, FAINT};
use crate::balance::Audit;
use crate::odds::{Estimate, Scale};
use crate::study::spread;
use crate::words::capital;

const MOST_SERIES: usize = 7;
const MOST_NAMES: usize = 40;

pub struct Panel {
    pub title: String,
    pub names: Vec<String>,
    /// For each series, the chance of each name.
    pub series: Vec<Vec<Option<Estimate>>>,
}

/// The rows of each column that the fights read, under each audit's table.
pub fn of_audits(
    name: &'static str,
    title: &str,
    audits: &[(&str, &Audit)],
    caption: &str,
) -> Chart {
    let first = audits[0].1;
    let panels = first.columns.iter().map(|&column| {
        let rows = || (0..first.rows[column as usize].len()).rev();
        let chances = |audit: &Audit| {
            rows()
                .map(|row| Some(audit.rows[column as usize].get(row)?[0]))
                .collect()
        };
        Panel {
            title: capital(&format!("{} column", column.adjective())),
            names: rows()
                .map(|row| first.table.ladder(column).numbered(row))
                .collect(),
            series: audits.iter().map(|audit| chances(audit.1)).collect(),
        }
    });
    let series: Vec<String> = audits.iter().map(|audit| audit.0.to_owned()).collect();
    side_by_side(name, title, &series, &panels.collect::<Vec<_>>(), caption)
}

pub fn side_by_side(
    name: &'static str,
    title: &str,
    series: &[String],
    panels: &[Panel],
    caption: &str,
) -> Chart {
    let mut canvas = Canvas::new(WIDTH, title, "");
    let drawn = spread(series.len(), MOST_SERIES);
    // The first is what there was before, so it stands back.
    let colour = |at: usize| {
        if at == 0 && drawn.len() > 1 {
            [160, 166, 178]
        } else {
            palette::distinct(at.max(1), MOST_SERIES)
        }
    };
    if series.len() > 1 {
        canvas.legend(
            "",
            drawn
                .iter()
                .enumerate()
                .map(|(at, &own)| (series[own].clone(), colour(at))),
        );
    }
    let chances = panels
        .iter()
        .flat_map(|panel| panel.series.iter().flatten().flatten());
    let longest = chances.map(|chance| chance.value()).fold(1e-3, f64::max);
    let (bar, style) = (
        if drawn.len() > 1 { 14.0 } else { 20.0 },
        Type {
            size: 10.5,
            ..Type::TICK
        }
        .left(),
    );
    let group = bar * drawn.len() as f64 + 8.0;
    for abreast in panels.chunks(2) {
        let (top, stride) = (
            canvas.bottom + 24.0,
            (WIDTH - 2.0 * MARGIN) / abreast.len() as f64,
        );
        for (at, panel) in abreast.iter().enumerate() {
            let (x, lines) = (
                MARGIN + at as f64 * stride,
                spread(panel.names.len(), MOST_NAMES),
            );
            let names = Type {
                size: 12.0,
                ..Type::LABEL
            }
            .left();
            let labels: Vec<String> = lines
                .iter()
                .map(|&line| {
                    names.fit(
                        &panel.names[line],
                        if abreast.len() > 1 { 190.0 } else { 380.0 },
                    )
                })
                .collect();
            let left = x + names.widest(&labels) + 10.0;
            let (width, height) = (x + stride - 62.0 - left, group * lines.len() as f64);
            canvas.text((x, top - 14.0), &panel.title, Type::PANEL.left());
            for (number, &line) in lines.iter().enumerate() {
                let y = top + number as f64 * group + 4.0;
                canvas.text((x, y + group / 2.0 - 4.0), &labels[number], names);
                for (at, chance) in drawn
                    .iter()
                    .enumerate()
                    .filter_map(|(at, &own)| Some((at, panel.series[own][line]?)))
                {
                    let (y, length) = (y + at as f64 * bar, width * chance.value() / longest);
                    canvas.block((left, y), (length, bar - 1.0), colour(at));
                    let decimals = if chance.value() < 0.01 { 2 } else { 1 };
                    canvas.text(
                        (left + length + 5.0, y + bar / 2.0 - 0.5),
                        &chance.show(Scale::Chance, decimals),
                        style,
                    );
                }
            }
            canvas.block((left - 1.0, top), (1.0, height), FAINT);
            canvas.text((left, top + height + 12.0), "Chance", Type::TICK.left());
            canvas.bottom = canvas.bottom.max(top + height + 26.0);
        }
    }
    canvas.finish(name, caption)
}
