//! The chart of a comparison.

use super::{assumptions, chances, label, names, summary};
use crate::balance::Comparison;
use crate::mechanics::Shape;
use crate::odds::{Distribution, Scale};
use crate::report::chart::{Chart, Histogram, Panel, side_by_side};
use crate::study::{Test, spread};
use crate::words::{capital, shorten};

const NAME: &str = "before-after";
const MOST_HISTOGRAMS: usize = 4;

/// Of the measure that was asked for; or else of the table's rows, or of what changes most.
pub fn of(comparison: &Comparison) -> Chart {
    let (game, asked) = (comparison.game, &comparison.headline.figure);
    let is_a_row =
        |&at: &usize| game.measures[at].shape == Shape::Row && !chances(comparison, at).is_empty();
    let rows: Vec<usize> = (0..game.measures.len()).filter(is_a_row).collect();
    let measures = match summary::changes(comparison).first() {
        _ if comparison.is_by_request => vec![asked.place],
        _ if !rows.is_empty() => rows[rows.len().saturating_sub(2)..].to_vec(),
        Some(largest) => vec![largest.figure.place],
        None => vec![0],
    };

    let against = shorten(&names(comparison).join(" against "), 120);
    let sides = comparison.side_names();
    let measure = game.measures[measures[0]];
    let shown = match measures.len() {
        1 => sides.label(measure.label),
        _ => "how often each row comes up".to_owned(),
    };
    let title = format!(
        "{shown}: {} {against}",
        sides.label(comparison.setting.label)
    );
    let chart = match measure.is_numeric() && measure.shape != Shape::Row {
        true => histogram(comparison, measures[0]).chart(NAME, &title),
        false => bars(comparison, &measures, &title),
    };
    chart.caption(&assumptions(comparison))
}

fn histogram(comparison: &Comparison, measure: usize) -> Histogram {
    let (names, sides) = (names(comparison), comparison.side_names());
    let mut histogram = Histogram::new(&sides.label(comparison.game.measures[measure].label));
    for at in spread(names.len(), MOST_HISTOGRAMS) {
        let mut weights = Vec::new();
        for compared in chances(comparison, measure) {
            if let (Test::Is(outcome), Some(chance)) = (&compared.figure.test, compared.values[at])
            {
                let weight = chance.value() * comparison.options.trials as f64;
                weights.push((outcome.clone(), weight));
            }
        }
        let is_exact = comparison.exact_cells == comparison.fights.cells() * names.len();
        let name = comparison.setting.phrase(&comparison.values[at], sides);
        histogram.add(&capital(&name), Distribution::of(weights, is_exact));
    }
    histogram
}

fn bars(comparison: &Comparison, measures: &[usize], title: &str) -> Chart {
    let (names, sides) = (names(comparison), comparison.side_names());
    let mut panels = Vec::new();
    for &place in measures {
        let measure = comparison.game.measures[place];
        let mut figures = chances(comparison, place);
        if measure.shape == Shape::Row {
            // Top row first, as the table is printed.
            figures.reverse();
        }
        let under = |at: usize| figures.iter().map(|compared| compared.values[at]).collect();
        panels.push(Panel {
            title: capital(&sides.label(measure.label)),
            names: figures
                .iter()
                .map(|compared| label(compared, sides))
                .collect(),
            series: (0..names.len()).map(under).collect(),
        });
    }
    side_by_side(NAME, title, names, panels, Scale::Chance)
}
