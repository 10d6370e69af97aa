//! Histograms of one cell: defeats or losses, survivors, and the length of a fight.

use super::canvas::{Canvas, Type, WIDTH};
use super::plot::{Plot, Ruler};
use super::{Chart, caption, palette};
use crate::mechanics::Shape;
use crate::odds::{Distribution, Scale};
use crate::report::Matrix;
use crate::words::capital;

const MOST_BARS: i32 = 60;
/// The chance that is left off at each end.
const TAIL: f64 = 0.0002;

pub fn all(matrix: &Matrix) -> impl Iterator<Item = Chart> {
    let kinds = [
        ("histogram", Shape::Count),
        ("survivors", Shape::Survivors),
        ("length", Shape::Length),
    ];
    kinds
        .into_iter()
        .filter_map(|(name, shape)| histogram(matrix, name, shape))
}

fn histogram(matrix: &Matrix, name: &'static str, shape: Shape) -> Option<Chart> {
    let (odds, game) = (&matrix.digest.focused().odds, matrix.grid.game);
    let measures: Vec<usize> = odds.shaped(shape).into_iter().take(2).collect();
    let series: Vec<&Distribution> = measures.iter().map(|&at| &odds.distributions[at]).collect();
    let least = series.iter().filter_map(|odds| odds.quantile(TAIL)).min()?;
    let most = series
        .iter()
        .filter_map(|odds| odds.quantile(1.0 - TAIL))
        .max()?;
    let bin = (most - least) / MOST_BARS + 1;
    let firsts: Vec<i32> = (least..=most).step_by(bin as usize).collect();
    let binned: Vec<Distribution> = series
        .iter()
        .map(|odds| odds.map(|n| n - (n - least).rem_euclid(bin)))
        .collect();
    let tallest = binned
        .iter()
        .flat_map(Distribution::outcomes)
        .map(|(_, chance)| chance.value())
        .fold(0.0, f64::max);

    let label = game.measures[measures[0]].label;
    let (title, label) = match (
        label.strip_prefix("attacker's "),
        label.split_once(" the attacker"),
    ) {
        (Some(what), _) => (format!("each side's {what}"), what.to_owned()),
        (_, Some((what, _))) => (
            format!("{what} that each side loses"),
            format!("{what} lost"),
        ),
        _ => (label.to_owned(), label.to_owned()),
    };
    let subtitle = format!(
        "{}: {}",
        matrix.grid.title(),
        matrix.grid.at(matrix.digest.focus).name(0)
    );
    let mut canvas = Canvas::new(WIDTH, &title, &subtitle);
    let colours: Vec<_> = (0..series.len())
        .map(|at| palette::distinct(at + 2 - series.len(), 2))
        .collect();
    let key = measures.iter().zip(&series).map(|(&at, odds)| {
        let mean = odds.mean().map_or(String::new(), |mean| {
            format!(" (mean {})", mean.show(Scale::Mean, 2))
        });
        capital(game.measures[at].label) + &mean
    });
    canvas.legend("", key.zip(colours.clone()));
    let across = Ruler::whole(&label, least, firsts[firsts.len() - 1] + bin - 1, 0.6);
    let plot = Plot::new(
        &mut canvas,
        &across,
        &Ruler::figures("chance", 0.0, (tallest * 1.05).min(1.0), Scale::Chance),
    );
    let (width, style) = (
        f64::from(bin) * 0.84 / series.len() as f64,
        Type {
            size: 10.0,
            ..Type::TICK
        },
    );
    for (at, (odds, colour)) in binned.iter().zip(colours).enumerate() {
        for &first in &firsts {
            let (chance, x) = (
                odds.chance(first),
                f64::from(first) - 0.5 + f64::from(bin) * 0.08 + at as f64 * width,
            );
            let (top, foot) = (plot.at(x, chance.value()), plot.at(x + width, 0.0));
            canvas.block(top, (foot.0 - top.0, foot.1 - top.1), colour);
            let text = chance.show(Scale::Chance, 0);
            if chance.value() > 0.0 && style.width("100%") < foot.0 - top.0 + 4.0 {
                canvas.text((top.0.midpoint(foot.0), top.1 - 8.0), &text, style);
            }
        }
    }
    let mut remark = if shape == Shape::Length {
        "Among fights that ended.".to_owned()
    } else {
        String::new()
    };
    if bin > 1 {
        remark += &format!(" Each bar holds {bin} values.");
    }
    Some(canvas.finish(name, &caption(matrix, &[], remark.trim())))
}
