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
    comparison
        .values
        .iter()
        .map(|value| shorten(&value.to_string(), 40))
        .collect()
}

fn difference(values: &[Option<Estimate>], at: usize) -> Option<Estimate> {
    Some(values[at]?.minus(values[0]?))
}

pub fn rows(comparison: &Comparison, encoding: Encoding) -> Vec<u8> {
    let columns = [
        "measure",
        "outcome",
        "probability",
        "mean",
        "low",
        "high",
        "difference",
    ];
    let exact = comparison.exact_cells == comparison.fights.cells() * comparison.values.len();
    let shared: Vec<_> = comparison
        .values
        .iter()
        .map(|value| settings(comparison, value))
        .collect();
    let rows = comparison
        .lines
        .iter()
        .flat_map(|Line { figure, values, .. }| {
            shared.iter().enumerate().map(move |(at, shared)| {
                let [figured, low, high] = Field::interval(values[at]);
                let middle = match &figure.test {
                    Test::Is(outcome) => [Field::outcome(outcome), figured, Field::Empty],
                    _ => [Field::Empty, Field::Empty, figured],
                };
                let named = shared
                    .iter()
                    .cloned()
                    .chain([Field::text(figure.measure.name)])
                    .chain(middle);
                named
                    .chain([low, high, Field::value(difference(values, at))])
                    .chain(engine_fields(exact, &comparison.options))
                    .collect()
            })
        });
    let columns = columns.into_iter().chain(ENGINE_COLUMNS).map(str::to_owned);
    Sheet::new(encoding, setting_columns(comparison.game).chain(columns)).file(rows)
}

/// Each setting under one of the values: its one value, or all that it has in the fights.
fn settings(comparison: &Comparison, value: &Value) -> Vec<Field> {
    let field = |setting| {
        let mut values: Vec<Value> = Vec::new();
        for own in comparison
            .fights
            .grids()
            .flat_map(|grid| grid.axis(setting).values)
        {
            values.extend(Some(own).filter(|own| !values.contains(own)));
        }
        match &values[..] {
            _ if setting == comparison.setting => Field::setting(value),
            [only] => Field::setting(only),
            _ => Field::text(Axis { setting, values }.written()),
        }
    };
    [Field::text(comparison.game.mechanic)]
        .into_iter()
        .chain(comparison.game.settings().map(field))
        .collect()
}

fn assumptions(comparison: &Comparison) -> String {
    let (fights, cells) = (&comparison.fights, comparison.fights.cells());
    let engine = method::engine(
        comparison.exact_cells,
        cells * comparison.values.len(),
        &comparison.options,
    );
    let settings = fights
        .describe(|setting| setting == comparison.setting)
        .join(". ");
    let settings = if settings.is_empty() {
        settings
    } else {
        format!(": {settings}")
    };
    format!(
        "{}, over {}{settings}. {engine}",
        comparison.game.title(),
        count(cells, "fight")
    )
}

/// The lines of each measure that is shown outcome by outcome.
fn outcomes(comparison: &Comparison) -> impl Iterator<Item = Vec<&Line>> {
    let measures = comparison
        .lines
        .chunk_by(|a, b| a.figure.place == b.figure.place);
    let listed = measures.filter(|lines| {
        matches!(
            lines[0].figure.measure.shape,
            Shape::Names | Shape::Events | Shape::Row
        )
    });
    listed.map(|lines| {
        lines
            .iter()
            .filter(|line| line.figure.test != Test::Mean)
            .collect()
    })
}

fn label(line: &Line) -> String {
    match (&line.figure.test, &line.effect) {
        (Test::Is(outcome), Some(effect)) => format!("{outcome}: {effect}"),
        (Test::Is(outcome), None) => shorten(&outcome.to_string(), 40),
        _ => line.figure.label(),
    }
}

pub fn chart(comparison: &Comparison) -> Chart {
    let mut measures: Vec<Vec<&Line>> = outcomes(comparison).collect();
    measures.retain(|lines| lines[0].figure.measure.shape == Shape::Row);
    // Top row first, as the table is printed.
    measures.iter_mut().for_each(|lines| lines.reverse());
    if measures.is_empty() {
        let telling = comparison
            .lines
            .iter()
            .filter(|line| line.figure.place == 0 && line.figure.test != Test::Mean);
        measures.push(telling.collect());
    }
    let panels = measures[measures.len().saturating_sub(2)..]
        .iter()
        .map(|lines| {
            let series = (0..comparison.values.len())
                .map(|at| lines.iter().map(|line| line.values[at]).collect());
            chart::Panel {
                title: capital(lines[0].figure.measure.label),
                names: lines.iter().map(|line| label(line)).collect(),
                series: series.collect(),
            }
        });
    let names = names(comparison);
    let title = format!(
        "{} {}",
        capital(comparison.setting.label),
        shorten(&names.join(" against "), 120)
    );
    let caption = format!(
        "{} {}",
        assumptions(comparison),
        method::our_readings(&comparison.fights.scenarios[0].grid)
    );
    chart::side_by_side(
        "before-after",
        &title,
        &names,
        &panels.collect::<Vec<_>>(),
        &caption,
    )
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
            .find(|line| line.figure.to_string() == "total_losses")
            .map(tell),
    );
    let mut chances: Vec<&Line> = others()
        .filter(|line| !line.figure.measure.is_numeric() && size(line) >= 0.001)
        .collect();
    chances.sort_by(|a, b| size(b).total_cmp(&size(a)));
    sentences.extend(chances.into_iter().take(3).map(tell));
    if let Some((fight, at, pair)) = comparison
        .widest
        .as_ref()
        .filter(|_| comparison.fights.cells() > 1)
    {
        let [first, other] = pair.map(|value| rounded(value, comparison.headline.figure.scale()));
        sentences.push(format!(
            "The choice matters most at {fight}, where the {} is {first} with {} and {other} with {}.",
            comparison.headline.figure.label(), names[0], names[*at]
        ));
    }
    let label = comparison.headline.figure.label();
    sentences.extend(
        (!differs).then(|| format!("Over all the fights, the {label} shows no difference.")),
    );
    sentences
}

pub fn document(comparison: &Comparison) -> Document {
    let names = names(comparison);
    let changes = names[1..].iter().map(|name| {
        if names.len() > 2 {
            format!("{name} less {}", names[0])
        } else {
            "difference".into()
        }
    });
    let head: Vec<String> = [String::new()]
        .into_iter()
        .chain(names.clone())
        .chain(changes)
        .collect();
    let listing = |title: String, rows: Vec<(String, Scale, &[Option<Estimate>])>| {
        let rows = rows.into_iter().map(|(label, scale, values)| {
            let changes = (1..values.len())
                .map(|at| difference(values, at).map_or("-".into(), |d| d.show_change(scale)));
            [label]
                .into_iter()
                .chain(values.iter().map(|value| shown(*value, scale, 2)))
                .chain(changes)
                .collect()
        });
        Block::Listing(Listing {
            rows: rows.collect(),
            ..Listing::new(Some(capital(&title)), &head, 1)
        })
    };
    let mut blocks = vec![
        Block::List(summary(comparison)),
        Block::Note(assumptions(comparison)),
        Block::Chart(chart(comparison)),
    ];
    let figure = &comparison.headline.figure;
    if !comparison.breakdown.is_empty() {
        let rows = comparison
            .breakdown
            .iter()
            .map(|(name, values)| (name.clone(), figure.scale(), &values[..]));
        blocks.push(listing(figure.label(), rows.collect()));
    }
    let means = comparison
        .lines
        .iter()
        .filter(|line| line.figure.test == Test::Mean && line.figure.measure.shape != Shape::Row);
    blocks.push(listing(
        "means".into(),
        means
            .map(|line| {
                (
                    line.figure.measure.label.to_owned(),
                    Scale::Mean,
                    &line.values[..],
                )
            })
            .collect(),
    ));
    for lines in outcomes(comparison) {
        let rows = lines
            .iter()
            .map(|line| (label(line), Scale::Chance, &line.values[..]));
        blocks.push(listing(
            lines[0].figure.measure.label.to_owned(),
            rows.collect(),
        ));
    }
    Document {
        title: format!(
            "Comparing {}: {}",
            comparison.setting.name,
            shorten(&list(&names, "and"), 120)
        ),
        blocks,
    }
}
