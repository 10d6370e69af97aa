//! What a comparison comes to, with the largest change first.

use super::{chances, difference, names};
use crate::balance::{Compared, Comparison};
use crate::mechanics::Shape;
use crate::odds::Estimate;
use crate::report::document::rounded;
use crate::report::need;
use crate::study::Test;
use crate::words::{list, shorten};

const MOST_CHANGES: usize = 4;
/// Under this, a change is not worth a sentence: about a quarter of a point of an even chance.
const SLIGHT: f64 = 0.005;

/// How plain a change would be at the table, in standard deviations, so that chances and averages
/// can be ranked together. For a chance it is Cohen's h. What luck could explain does not count.
fn size(comparison: &Comparison, compared: &Compared) -> f64 {
    let mut largest: f64 = 0.0;
    for at in 1..compared.values.len() {
        let (Some(first), Some(change)) = (compared.values[0], difference(&compared.values, at))
        else {
            continue;
        };
        let sure = (change.value().abs() - change.margin()).max(0.0);
        let angle = |chance: f64| 2.0 * chance.clamp(0.0, 1.0).sqrt().asin();
        largest = largest.max(match compared.figure.test {
            Test::Mean => {
                let variance =
                    variance(comparison, compared, 0) + variance(comparison, compared, at);
                sure / (variance / 2.0).sqrt().max(1e-6)
            }
            _ => {
                (angle(first.value() + sure.copysign(change.value())) - angle(first.value())).abs()
            }
        });
    }
    largest
}

fn variance(comparison: &Comparison, mean: &Compared, at: usize) -> f64 {
    let centre = mean.values[at].map_or(0.0, Estimate::value);
    let mut variance = 0.0;
    for compared in chances(comparison, mean.figure.place) {
        if let (Test::Is(outcome), Some(chance)) = (&compared.figure.test, compared.values[at]) {
            let number = outcome.number().unwrap_or(0);
            variance += chance.value() * (f64::from(number) - centre).powi(2);
        }
    }
    variance
}

/// The figures that change, largest first, and one for each measure.
pub fn changes(comparison: &Comparison) -> Vec<&Compared> {
    let tells_something = |compared: &&Compared| match compared.figure.measure.shape {
        _ if compared.figure.measure.is_aside => false,
        Shape::Names | Shape::Events => compared.figure.measure.name != "undecided_because",
        // Scores and rows are only steps on the way, and survivors mirror losses.
        Shape::Score | Shape::Row | Shape::Survivors => false,
        _ => compared.figure.test == Test::Mean,
    };
    let figures = comparison.figures.iter().filter(tells_something);
    let mut sized: Vec<(f64, &Compared)> = figures
        .map(|compared| (size(comparison, compared), compared))
        .collect();
    sized.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut changes: Vec<&Compared> = Vec::new();
    for (size, compared) in sized {
        if size >= SLIGHT
            && changes
                .iter()
                .all(|told| told.figure.place != compared.figure.place)
        {
            changes.push(compared);
        }
    }
    changes.truncate(MOST_CHANGES);
    changes
}

pub fn sentences(comparison: &Comparison) -> Vec<String> {
    let (setting, headline) = (comparison.setting, &comparison.headline);
    let tell = |compared: &Compared| {
        let mut parts = Vec::new();
        for (figure, value) in compared.values.iter().zip(&comparison.values) {
            let under = if parts.is_empty() {
                setting.phrase(value, comparison.side_names())
            } else {
                setting.quoted(value)
            };
            let figure = figure.map(|figure| rounded(figure, compared.figure.scale()));
            parts.extend(figure.map(|figure| format!("{figure} with {under}")));
        }
        format!(
            "{} {}.",
            compared.figure.label_is(),
            shorten(&list(&parts, "and"), 600)
        )
    };

    let changes = changes(comparison);
    let mut sentences = Vec::new();
    for compared in &changes {
        let opening = if sentences.is_empty() {
            "The largest change: the"
        } else {
            "The"
        };
        sentences.push(format!("{opening} {}", tell(compared)));
    }
    let label = headline.figure.label();
    if changes
        .iter()
        .all(|compared| compared.figure != headline.figure)
    {
        sentences.push(match size(comparison, headline) < 1e-9 {
            true => format!("Overall, it makes no difference to the {label}."),
            false => format!("The {}", tell(headline)),
        });
    }
    sentences.extend(need::in_comparison(comparison));
    if let Some(widest) = comparison
        .widest
        .as_ref()
        .filter(|_| comparison.fights.cells() > 1)
    {
        let names = names(comparison);
        let show = |value| rounded(value, headline.figure.scale());
        sentences.push(format!(
            "The choice matters most at {}, where the {} {} with {} and {} with {}.",
            widest.fight,
            headline.figure.label_is(),
            show(widest.first),
            names[0],
            show(widest.other),
            names[widest.variant]
        ));
    }
    sentences
}
