//! The odds of the page's grid: a heatmap to click, the chosen cell, and the charts.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::reply::sentence;
use super::{Answer, Asked};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::Shape;
use crate::odds::Scale;
use crate::report::chart::{self, Shades, palette};
use crate::report::{Block, Document, Matrix, Terms, brief, survivors, sweep};
use crate::study::{Digest, Figure, Grid, Runner, Test};
use crate::words::{capital, list};

pub fn odds(asked: &Asked, runner: &Runner) -> Result<Answer> {
    let plan = asked.plan(runner)?;
    let digest = Digest::of(&plan, &asked.sweep.figure, runner)?;
    let kept = digest.focused();
    let mut notes = vec![sweep::assumptions(&digest)];
    let stalemates = sweep::stalemates(&digest);
    let warnings = asked.notes.iter().chain(&plan.notes).chain(&stalemates);
    let all = digest.grid.game.measures;
    let measures: Vec<usize> = (0..all.len())
        .filter(|&at| kept.reading.is_worth_showing(all[at]))
        .collect();
    let mut distributions = sweep::distributions(&kept.odds, &kept.reading, &measures);
    distributions.extend(survivors::by_kind(&digest));
    let distributions: Vec<Block> = distributions.into_iter().map(folded_if_long).collect();
    let charts: Vec<Block> = chart::of_sweep(&digest)
        .into_iter()
        .map(|chart| Block::Chart(asked.lettered(chart)))
        .collect();

    let mut answer = Answer::new(asked, warnings.cloned());
    let headline = headline(&digest);
    let opening = Document {
        title: headline.clone(),
        blocks: notes.clone(),
    };
    notes.extend(Terms::footnote(&opening));
    answer.put("sentence", headline);
    answer.put(
        "heatmap",
        heatmap(&Matrix::new(&digest)).into_string() + &Document::fragment(&notes),
    );
    answer.put("cell", capital(&digest.grid.name(digest.focus)));
    answer.put("axes", axes(&digest.grid));
    answer.put("by", digest.figure.to_string());
    answer.put("figures", figures(&digest.grid, &measures, &digest.figure));
    answer.show("distributions", &distributions);
    answer.put("charts", Document::fragment(&charts));
    Ok(answer)
}

/// The chosen cell in a sentence.
fn headline(digest: &Digest) -> String {
    let (game, odds) = (digest.grid.game, &digest.focused().odds);
    let mut clauses = Vec::new();
    for (&result, chance) in game.results.iter().zip(odds.results()) {
        let of = match (clauses.is_empty(), game.fight) {
            (false, _) => "",
            (true, true) => " of fights",
            (true, false) => " of rounds",
        };
        let share = chance.show(Scale::Chance, 0) + of;
        clauses.push(match Side::named(result) {
            Some(side) => format!("the {side} wins {share}"),
            None if chance.value() < 0.005 => continue,
            None if result == "draw" => format!("{share} are drawn"),
            None => format!("{share} end {result}"),
        });
    }
    let mut sentences = Vec::new();
    if !clauses.is_empty() {
        sentences.push(list(&clauses, "and"));
    }
    let figure = &digest.figure;
    if let Some(value) = digest.values[digest.focus].filter(|_| figure.measure.name != "result") {
        let value = brief(value, figure.scale());
        sentences.push(format!("the {} {value}", figure.label_is()));
    }
    let name = digest.grid.name(digest.focus);
    sentence(&format!("{name}: {}", sentences.join("; ")))
}

/// Enough for the page to tell a cell's values from its place.
fn axes(grid: &Grid) -> Json {
    let axes = grid.axes().iter().enumerate().map(|(at, axis)| {
        let values: Json = axis.values.iter().map(ToString::to_string).collect();
        json!({ "name": axis.setting.name, "values": values, "stride": grid.stride(at) })
    });
    axes.collect()
}

fn folded_if_long(block: Block) -> Block {
    const LONG: usize = 14;
    let Block::Listing(mut listing) = block else {
        return block;
    };
    match listing.title.take_if(|_| listing.rows.len() > LONG) {
        Some(title) => Block::Folded(title, vec![Block::Listing(listing)]),
        None => Block::Listing(listing),
    }
}

/// What could be shown, each with its name in words.
fn figures(grid: &Grid, measures: &[usize], shown: &Figure) -> Json {
    let mut figures = Vec::new();
    for &place in measures {
        let measure = grid.game.measures[place];
        let tests = match measure.shape {
            Shape::Names | Shape::Events => {
                let names = Figure::outcomes(grid, measure);
                names
                    .iter()
                    .map(|name| Test::Is(name.as_str().into()))
                    .collect()
            }
            _ => vec![Test::Mean],
        };
        for test in tests {
            figures.push(Figure::new(grid.game, place, test));
        }
    }
    if !figures.contains(shown) {
        figures.push(shown.clone());
    }
    let named = |figure: &Figure| json!([capital(&figure.label()), figure.to_string()]);
    figures.iter().map(named).collect()
}

fn heatmap(matrix: &Matrix) -> Markup {
    let (digest, focus) = (matrix.digest, matrix.digest.focus);
    let (down, across) = if matrix.across.is_some() {
        (matrix.down, matrix.across)
    } else {
        (None, matrix.down)
    };
    let rows: Vec<Vec<usize>> = matrix
        .line(focus, down)
        .into_iter()
        .map(|first| matrix.line(first, across))
        .collect();
    let shades = Shades::new(digest, rows.iter().flatten().copied());
    html! {
        .held { @for &axis in &matrix.others {
            label { (matrix.title(Some(axis))) " "
                select id={ "held-" (axis) } {
                    @for place in matrix.line(focus, Some(axis)) {
                        option value=(place) selected[place == focus] { (matrix.label(place, axis)) }
                    }
                }
            }
        } }
        @if let Some(across) = across { .scroll { table.heatmap {
            caption {
                @if digest.figure.scale() == Scale::Chance { "In percent. " }
                @if let Some(down) = down { "With " (matrix.axis(down).label()) " down the side, and " } @else { "With " }
                (matrix.axis(across).label()) " along the top. Choose one to see more of it."
            }
            thead { tr {
                @if down.is_some() { td {} }
                @for &place in &rows[0] { th scope="col" { (matrix.label(place, across)) } }
            } }
            tbody { @for row in &rows { tr {
                @if let Some(down) = down { th scope="row" { (matrix.label(row[0], down)) } }
                @for &place in row {
                    @let (text, colour) = shades.tile(digest.values[place]);
                    td { button type="button" id={ "cell-" (place) } data-cell=(place) aria-pressed=(place == focus)
                        tabindex=(if place == focus { 0 } else { -1 })
                        style={ "background:" (palette::css(colour)) ";color:" (palette::css(palette::ink_on(colour))) } { (text) } }
                }
            } } }
        } } }
    }
}
