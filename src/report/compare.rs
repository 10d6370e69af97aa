//! A comparison, for people and as rows.

use super::chart::{self, Chart};
use super::document::{rounded, shown};
use super::sweep_rows::{ENGINE_COLUMNS, engine_fields, setting_columns};
use super::{Block, Document, Encoding, Field, Listing, Sheet, method};
use crate::balance::{Comparison, Line};
use crate::mechanics::Shape;
use crate::odds::{Estimate, Scale};
use crate::settings::Value;
use crate::study::{Axis, Test};
use crate::words::{capital, count, list, shorten};

fn names(comparison: &Comparison) -> Vec<String> {
    let name = |value: &Value| shorten(&value.to_string(), 40);
    comparison.values.iter().map(name).collect()
}

fn difference(values: &[Option<Estimate>], at: usize) -> Option<Estimate> {
    Some(values[at]?.minus(values[0]?))
}

pub fn rows(comparison: &Comparison, encoding: Encoding) -> Vec<u8> {
    const COLUMNS: &str = "measure outcome probability mean low high difference";
    let exact = comparison.exact_cells == comparison.fights.cells() * comparison.values.len();
    let values = comparison.values.iter();
    let shared: Vec<_> = values.map(|value| settings(comparison, value)).collect();
    let mut rows = Vec::new();
    for Line { figure, values, .. } in &comparison.lines {
        for (at, shared) in shared.iter().enumerate() {
            let [value, low, high] = Field::interval(values[at]);
            let mut row = shared.clone();
            row.push(Field::text(figure.measure.name));
            row.extend(match &figure.test {
                Test::Is(outcome) => [Field::outcome(outcome), value, Field::Empty],
                _ => [Field::Empty, Field::Empty, value],
            });
            row.extend([low, high, Field::value(difference(values, at))]);
            row.extend(engine_fields(exact, &comparison.options));
            rows.push(row);
        }
    }
    let columns = COLUMNS.split(' ').chain(ENGINE_COLUMNS).map(str::to_owned);
    Sheet::new(encoding, setting_columns(comparison.game).chain(columns)).file(rows)
}

/// Each setting under one of the values: its one value, or all that it has in the fights.
fn settings(comparison: &Comparison, value: &Value) -> Vec<Field> {
    let mut fields = vec![Field::text(comparison.game.mechanic)];
    for setting in comparison.game.settings() {
        let mut values: Vec<Value> = Vec::new();
        for grid in comparison.fights.grids() {
            let mut fresh = grid.axis(setting).values;
            fresh.retain(|own| !values.contains(own));
            values.extend(fresh);
        }
        fields.push(match &values[..] {
            _ if setting == comparison.setting => Field::setting(value),
            [only] => Field::setting(only),
            _ => Field::text(Axis { setting, values }.written()),
        });
    }
    fields
}

fn assumptions(comparison: &Comparison) -> String {
    let cells = comparison.fights.cells();
    let all = cells * comparison.values.len();
    let engine = method::engine(comparison.exact_cells, all, &comparison.options);
    let settings = comparison.fights.describe(|own| own == comparison.setting);
    let mut text = format!(
        "{}, over {}",
        comparison.game.title(),
        count(cells, "fight")
    );
    if !settings.concat().is_empty() {
        text += &format!(": {}", settings.join(". "));
    }
    format!("{text}. {engine}")
}

/// The lines of each measure that is shown outcome by outcome.
fn outcomes(comparison: &Comparison) -> Vec<Vec<&Line>> {
    let mut measures = Vec::new();
    for lines in comparison
        .lines
        .chunk_by(|a, b| a.figure.place == b.figure.place)
    {
        if let Shape::Names | Shape::Events | Shape::Row = lines[0].figure.measure.shape {
            let chances = lines.iter().filter(|line| line.figure.test != Test::Mean);
            measures.push(chances.collect());
        }
    }
    measures
}

fn label(line: &Line) -> String {
    match (&line.figure.test, &line.effect) {
        (Test::Is(outcome), Some(effect)) => format!("{outcome}: {effect}"),
        (Test::Is(outcome), None) => shorten(&outcome.to_string(), 40),
        _ => line.figure.label(),
    }
}

pub fn chart(comparison: &Comparison) -> Chart {
    let mut measures = outcomes(comparison);
    measures.retain(|lines| lines[0].figure.measure.shape == Shape::Row);
    // Top row first, as the table is printed.
    measures.iter_mut().for_each(|lines| lines.reverse());
    if measures.is_empty() {
        let is_result = |line: &&Line| line.figure.place == 0 && line.figure.test != Test::Mean;
        measures.push(comparison.lines.iter().filter(is_result).collect());
    }
    let names = names(comparison);
    let mut panels = Vec::new();
    for lines in &measures[measures.len().saturating_sub(2)..] {
        let under = |at: usize| lines.iter().map(|line| line.values[at]).collect();
        panels.push(chart::Panel {
            title: capital(lines[0].figure.measure.label),
            names: lines.iter().map(|line| label(line)).collect(),
            series: (0..names.len()).map(under).collect(),
        });
    }
    let against = shorten(&names.join(" against "), 120);
    let title = format!("{} {against}", comparison.setting.label);
    let readings = method::our_readings(&comparison.fights.scenarios[0].grid);
    let caption = format!("{} {readings}", assumptions(comparison));
    chart::side_by_side("before-after", &title, &names, &panels, &caption)
}

fn summary(comparison: &Comparison) -> Vec<String> {
    let (names, setting) = (names(comparison), comparison.setting.name);
    let tell = |line: &Line| {
        let values = line.values.iter().zip(&names).filter_map(|(value, name)| {
            Some(format!(
                "{} with {setting} = {name}",
                rounded((*value)?, line.figure.scale())
            ))
        });
        format!(
            "The {} is {}.",
            line.figure.label(),
            shorten(&list(&values.collect::<Vec<_>>(), "and"), 600)
        )
    };
    let size = |line: &&Line| {
        let sizes = (1..names.len()).filter_map(|at| difference(&line.values, at));
        sizes
            .map(|change| change.value().abs() - change.margin())
            .fold(0.0, f64::max)
    };
    let (mut sentences, differs) = (Vec::new(), size(&&comparison.headline) >= 1e-9);
    sentences.extend(differs.then(|| tell(&comparison.headline)));
    let others = || {
        comparison
            .lines
            .iter()
            .filter(|line| line.figure != comparison.headline.figure)
    };
    sentences.extend(
        others()
            .find(|line| line.figure.measure.name == "total_losses")
            .map(tell),
    );
    let mut chances: Vec<&Line> = others()
        .filter(|line| !line.figure.measure.is_numeric() && size(line) >= 0.001)
        .collect();
    chances.sort_by(|a, b| size(b).total_cmp(&size(a)));
    sentences.extend(chances.into_iter().take(3).map(tell));
    if let Some(widest) = comparison
        .widest
        .as_ref()
        .filter(|_| comparison.fights.cells() > 1)
    {
        let [first, other] = [widest.first, widest.other]
            .map(|value| rounded(value, comparison.headline.figure.scale()));
        sentences.push(format!(
            "The choice matters most at {}, where the {} is {first} with {} and {other} with {}.",
            widest.fight,
            comparison.headline.figure.label(),
            names[0],
            names[widest.variant]
        ));
    }
    let label = comparison.headline.figure.label();
    sentences.extend(
        (!differs).then(|| format!("Over all the fights, the {label} shows no difference.")),
    );
    sentences
}

/// An empty table, with a column for each value and for each one's difference from the first.
fn listing(title: &str, names: &[String]) -> Listing {
    let mut listing = Listing::new(Some(capital(title)), &[""], 1);
    listing.head.extend_from_slice(names);
    for name in &names[1..] {
        listing.head.push(match names.len() {
            2 => "difference".into(),
            _ => format!("{name} less {}", names[0]),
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
    let mut means = listing("means", &names);
    for Line { figure, values, .. } in &comparison.lines {
        if figure.test == Test::Mean && figure.measure.shape != Shape::Row {
            means
                .rows
                .push(row(figure.measure.label, values, Scale::Mean));
        }
    }
    let mut listings = vec![parts, means];
    for lines in outcomes(comparison) {
        let mut chances = listing(lines[0].figure.measure.label, &names);
        for line in lines {
            chances
                .rows
                .push(row(&label(line), &line.values, Scale::Chance));
        }
        listings.push(chances);
    }
    listings.retain(|listing| !listing.rows.is_empty());

    let mut blocks = vec![
        Block::List(summary(comparison)),
        Block::Note(assumptions(comparison)),
        Block::Chart(chart(comparison)),
    ];
    blocks.extend(listings.into_iter().map(Block::Listing));
    let values = shorten(&list(&names, "and"), 120);
    let title = format!("Comparing {}: {values}", comparison.setting.name);
    Document { title, blocks }
}
