//! A comparison, for people and as rows.

mod chart;
mod rows;
mod summary;

pub use rows::rows;

use super::document::shown;
use super::{Block, Document, Listing, method};
use crate::balance::{Compared, Comparison};
use crate::mechanics::Shape;
use crate::odds::{Estimate, Scale};
use crate::settings::Value;
use crate::study::{SideNames, Test};
use crate::words::{capital, count, list, shorten};

fn names(comparison: &Comparison) -> Vec<String> {
    let name = |value: &Value| shorten(&value.spoken(), 40);
    comparison.values.iter().map(name).collect()
}

fn difference(values: &[Option<Estimate>], at: usize) -> Option<Estimate> {
    Some(values[at]?.minus(values[0]?))
}

/// The chance of each outcome of a measure.
fn chances(comparison: &Comparison, measure: usize) -> Vec<&Compared> {
    let is_a_chance = |compared: &&Compared| {
        compared.figure.place == measure && compared.figure.test != Test::Mean
    };
    comparison.figures.iter().filter(is_a_chance).collect()
}

fn assumptions(comparison: &Comparison) -> String {
    let cells = comparison.fights.cells();
    let all = cells * comparison.values.len();
    let engine = method::engine(comparison.exact_cells, all, &comparison.options);
    let settings = comparison.fights.describe(|own| own == comparison.setting);
    let mut text = comparison.game.title();
    if cells > 1 {
        text += &format!(", averaged over {}", count(cells, "matchup"));
    }
    if !settings.concat().is_empty() {
        text += &format!(": {}", shorten(&settings.join(". "), 500));
    }
    format!("{text}. {engine}")
}

fn label(compared: &Compared, sides: &SideNames) -> String {
    match (&compared.figure.test, &compared.effect) {
        (Test::Is(outcome), Some(effect)) => format!("{outcome}: {effect}"),
        (Test::Is(outcome), None) => shorten(
            &method::outcome(compared.figure.measure, outcome, sides),
            40,
        ),
        _ => compared.figure.label_for(sides),
    }
}

/// An empty table, with a column for each value and for each one's difference from the first.
fn listing(title: &str, names: &[String]) -> Listing {
    let mut listing = Listing::new(Some(capital(title)), &[""], 1);
    listing.head.extend_from_slice(names);
    for name in &names[1..] {
        listing.head.push(match names.len() {
            2 => "difference".into(),
            _ => format!("from {} to {name}", names[0]),
        });
    }
    listing
}

fn row(label: &str, values: &[Option<Estimate>], scale: Scale) -> Vec<String> {
    let mut row = vec![label.to_owned()];
    row.extend(values.iter().map(|&value| shown(value, scale, 2)));
    for at in 1..values.len() {
        row.push(difference(values, at).map_or("-".into(), |change| change.show_change(scale)));
    }
    row
}

pub fn document(comparison: &Comparison) -> Document {
    let names = names(comparison);
    let figure = &comparison.headline.figure;
    let mut parts = listing(&figure.label(), &names);
    for (name, values) in &comparison.breakdown {
        parts.rows.push(row(name, values, figure.scale()));
    }
    let mut means = listing("averages", &names);
    for Compared { figure, values, .. } in &comparison.figures {
        let is_telling = figure.measure.shape != Shape::Row && !figure.measure.is_aside;
        if figure.test == Test::Mean && is_telling {
            means
                .rows
                .push(row(figure.measure.label, values, Scale::Mean));
        }
    }
    let mut listings = vec![parts, means];
    for (place, measure) in comparison.game.measures.iter().enumerate() {
        if !matches!(measure.shape, Shape::Names | Shape::Events | Shape::Row) {
            continue;
        }
        let figures = chances(comparison, place);
        let mut values = figures
            .iter()
            .flat_map(|compared| compared.values.iter().flatten());
        if values.all(|chance| chance.value() < 1e-12) {
            continue;
        }
        let mut chances = listing(measure.label, &names);
        for compared in figures {
            chances.rows.push(row(
                &label(compared, comparison.side_names()),
                &compared.values,
                Scale::Chance,
            ));
        }
        listings.push(chances);
    }
    listings.retain(|listing| !listing.rows.is_empty());

    let mut blocks = vec![
        Block::List(summary::sentences(comparison)),
        Block::Note(assumptions(comparison)),
        Block::Chart(chart::of(comparison)),
    ];
    blocks.extend(listings.into_iter().map(Block::Listing));
    let values = shorten(&list(&names, "and"), 120);
    let title = format!(
        "Comparing {}: {values}",
        comparison.setting.label.trim_end_matches(" as")
    );
    Document { title, blocks }
}
