//! The odds of the page's grid: a heatmap to click, the chosen cell, and the charts.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::state::State;
use super::{Faults, Workbench};
use crate::mechanics::Shape;
use crate::odds::Scale;
use crate::report::chart::{self, Shades, palette};
use crate::report::{Block, Document, Matrix, sweep};
use crate::study::{Digest, Figure, Plan, Runner, Sweep};
use crate::words::capital;

pub fn plan(sweep: &Sweep, state: &State) -> Result<Plan, Faults> {
    Ok(Plan {
        focus: state.cell,
        ..Plan::new(&sweep.grid, &sweep.options)?
    })
}

pub fn odds(workbench: &Workbench, state: &State, runner: &Runner) -> Result<Json, Faults> {
    let sweep = state.sweep(workbench)?;
    let plan = plan(&sweep, state)?;
    let digest = Digest::of(&plan, &sweep.figure, runner)?;
    let (matrix, kept) = (Matrix::new(&digest), digest.focused());
    let mut notes = vec![sweep::assumptions(&digest)];
    notes.extend(
        plan.notes
            .iter()
            .map(|note| capital(note) + ".")
            .chain(sweep::stalemates(&digest))
            .map(Block::Note),
    );
    let charts: Vec<Block> = chart::of_sweep(&digest)
        .into_iter()
        .map(Block::Chart)
        .collect();
    let distributions = sweep::distributions(&kept.odds, &kept.reading, &sweep.measures);
    Ok(json!({
        "heatmap": heatmap(&matrix).into_string() + &Document::fragment(&notes),
        "cell": capital(&digest.grid.name(digest.focus)),
        "distributions": Document::fragment(&distributions.into_iter().map(folded_if_long).collect::<Vec<_>>()),
        "charts": Document::fragment(&charts),
        "figures": figures(&digest),
    }))
}

fn folded_if_long(block: Block) -> Block {
    const LONG: usize = 14;
    let Block::Listing(mut listing) = block else {
        return block;
    };
    // The measure's name is for flags, and the page has none.
    listing.head[0] = "outcome".into();
    match listing.title.take_if(|_| listing.rows.len() > LONG) {
        Some(title) => Block::Folded(title, vec![Block::Listing(listing)]),
        None => Block::Listing(listing),
    }
}

/// What `by` could be, each with its name in words.
fn figures(digest: &Digest) -> Vec<[String; 2]> {
    let grid = &digest.grid;
    let texts = grid
        .game
        .measures
        .iter()
        .flat_map(|measure| match measure.shape {
            Shape::Names | Shape::Events => Figure::outcomes(grid, measure)
                .iter()
                .map(|name| format!("{}={name}", measure.name))
                .collect(),
            _ => vec![measure.name.to_owned()],
        });
    texts
        .filter_map(|text| {
            Some([
                capital(&Figure::read(grid, "by", Some(&text)).ok()?.label()),
                text,
            ])
        })
        .collect()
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
    let css = |[red, green, blue]: palette::Colour| format!("#{red:02x}{green:02x}{blue:02x}");
    let label = |axis: usize| capital(matrix.axis(axis).setting.label);
    html! {
        h2 { (capital(&digest.figure.label())) @if digest.figure.scale() == Scale::Chance { ", in percent" } }
        .held { @for &axis in &matrix.others {
            label { (label(axis)) " "
                select id={ "held-" (axis) } {
                    @for place in matrix.line(focus, Some(axis)) {
                        option value=(place) selected[place == focus] { (matrix.label(place, axis)) }
                    }
                }
            }
        } }
        .scroll { table.heatmap {
            @if let Some(across) = across { thead {
                tr { @if down.is_some() { td colspan="2" {} } th.axis colspan=(rows[0].len()) { (label(across)) } }
                tr {
                    @if down.is_some() { td colspan="2" {} }
                    @for &place in &rows[0] { th scope="col" { (matrix.label(place, across)) } }
                }
            } }
            tbody { @for (number, row) in rows.iter().enumerate() { tr {
                @if let Some(down) = down.filter(|_| number == 0) { th.axis rowspan=(rows.len()) { (label(down)) } }
                @if let Some(down) = down { th scope="row" { (matrix.label(row[0], down)) } }
                @for &place in row {
                    @let (text, colour) = shades.tile(digest.values[place]);
                    td { button type="button" id={ "cell-" (place) } data-cell=(place) aria-pressed=(place == focus)
                        tabindex=(if place == focus { 0 } else { -1 })
                        style={ "background:" (css(colour)) ";color:" (css(palette::ink_on(colour))) } { (text) } }
                }
            } } }
        } }
    }
}
