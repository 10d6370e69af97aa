//! Charts of whole distributions, at a grid's focus and along an axis through it.

use super::{Chart, MOST_LINES, Picture, captioned, some_of};
use crate::mechanics::Shape;
use crate::mechanics::fight_measures::{DESTROYED, ENDING, STANDS};
use crate::odds::{Distribution, Outcome, Scale};
use crate::report::Matrix;
use crate::report::drawing::histogram::Histogram;
use crate::report::drawing::lines::{Curve, Lines};
use crate::report::drawing::palette;
use crate::report::drawing::plot::{Ruler, Tick};
use crate::report::drawing::stacks::Stacks;
use crate::settings::Kind;
use crate::study::{Figure, spread};
use crate::words::capital;

/// The kept cells along an axis, or else the focus.
fn kept(matrix: &Matrix, axis: Option<usize>) -> Vec<usize> {
    axis.map_or(vec![matrix.digest.focus], |axis| matrix.digest.along(axis))
}

fn distributions(matrix: &Matrix, places: &[usize], measure: usize) -> Vec<Distribution> {
    let odds = places.iter().map(|place| &matrix.digest.kept[place].odds);
    odds.map(|odds| odds.distributions[measure].clone())
        .collect()
}

/// The rows of the results table, winner beside loser.
pub fn rows(matrix: &Matrix) -> Option<Chart> {
    let (digest, game) = (matrix.digest, matrix.grid.game);
    let ladder = digest.focused().reading.scoring()?.ladder();
    // Bars can share a key only if they read the same effects.
    let has_these_rows = |place: &usize| {
        let own = digest.kept[place].reading.scoring();
        own.is_some_and(|own| own.ladder() == ladder)
    };
    // Terrain or another choice by name is what a sweep that has one is about.
    let mut axes = matrix.grid.axes_to_read();
    axes.sort_by_key(|&axis| matrix.axis(axis).is_numeric() || matrix.axis(axis).values.len() < 3);
    let axis = axes
        .into_iter()
        .find(|&axis| digest.along(axis).iter().all(has_these_rows));
    let places = kept(matrix, axis);

    let panels_of = |names: [&str; 2]| {
        let mut panels = Vec::new();
        for measure in names.into_iter().flat_map(|name| game.measure(name)) {
            let title = capital(&matrix.grid.names.label(game.measures[measure].label));
            panels.push((title, distributions(matrix, &places, measure)));
        }
        panels
    };
    // Ranged fire has no winner's column, and some melees never have a winner. Cover
    // protects a side, whether it wins or not.
    let mut panels = panels_of(["winner_row", "loser_row"]);
    let mut among = "Share of melees that had a winner";
    let lacks_winners = panels
        .iter()
        .flat_map(|(_, bars)| bars)
        .any(Distribution::is_empty);
    if lacks_winners || axis.is_some_and(|axis| matrix.axis(axis).setting.kind == Kind::Terrain) {
        panels = panels_of(["defender_suffers", "attacker_suffers"]);
        among = "Share of rounds";
    }
    panels.retain(|(_, bars)| bars.iter().any(|bar| bar.at_least(1).value() > 0.0));
    let outcome = |row: usize| {
        let colour = palette::row(row, ladder.top());
        (Outcome::from(row as i32), ladder.numbered(row), colour)
    };
    let stacks = Stacks {
        outcomes: (0..=ladder.top()).map(outcome).collect(),
        axis: matrix.title(axis),
        labels: matrix.labels(&places, axis),
        panels,
        among: among.into(),
        names_its_blocks: false,
    };
    let title = "Which row of the results table comes up";
    let chart = Chart::new("rows", title, Picture::Stacks(stacks));
    let remark = match ladder.is_cumulative() {
        true => {
            "A row inflicts every row below it too, and is named by its worst condition and all of its SP."
        }
        false => "",
    };
    Some(captioned(chart, matrix, &[axis], remark))
}

/// Whether each side stands at the end of a fight, or else why it quit.
pub fn ending(matrix: &Matrix) -> Option<Chart> {
    let (game, axis) = (matrix.grid.game, matrix.down);
    let places = kept(matrix, axis);
    let mut panels = Vec::new();
    for ending in &ENDING {
        let measure = game.measures.iter().position(|own| *own == ending)?;
        let title = capital(&matrix.grid.names.label(ending.label));
        panels.push((title, distributions(matrix, &places, measure)));
    }
    let mut names = Figure::outcomes(matrix.grid, &ENDING[0]);
    names.retain(|name| {
        let mut bars = panels.iter().flat_map(|(_, bars)| bars);
        name == STANDS || bars.any(|odds| odds.chance(name.as_str()).value() > 0.0)
    });
    names.sort_by_key(|name| name == DESTROYED);
    let outcome = |(at, name): (usize, &String)| {
        let colour = palette::row(at, names.len() - 1);
        (Outcome::from(name.as_str()), capital(name), colour)
    };
    let stacks = Stacks {
        outcomes: names.iter().enumerate().map(outcome).collect(),
        axis: matrix.title(axis),
        labels: matrix.labels(&places, axis),
        panels,
        among: "Share of fights".into(),
        names_its_blocks: false,
    };
    let title = "How the fight ends for each side";
    let chart = Chart::new("ending", title, Picture::Stacks(stacks));
    let remark = "A side stands if it did not quit. One that ran out of strength with no condition to make it quit is destroyed.";
    Some(captioned(chart, matrix, &[axis], remark))
}

/// The attacker's score, for several cells along the first axis, with the table's thresholds.
pub fn at_least(matrix: &Matrix) -> Option<Chart> {
    let focus = matrix.digest.focused();
    let scoring = focus.reading.scoring()?;
    let measure = *focus.odds.shaped(Shape::Score).first()?;
    let places = some_of(&kept(matrix, matrix.down), MOST_LINES);
    let scores = distributions(matrix, &places, measure);
    let column = scoring.columns()[0];

    let likely = scores
        .iter()
        .filter_map(|odds| odds.quantile(0.998))
        .max()?;
    let mut most = likely + 2;
    let mut posts = Vec::new();
    for (row, &needs) in (1..).zip(scoring.table.thresholds(column)) {
        // Rows that are out of reach are worth seeing, unless they would squeeze the curves flat.
        if needs <= 2 * likely + 6 {
            most = most.max(needs + 2);
            let text = scoring.ladder().numbered(row);
            posts.push(Tick {
                at: needs.into(),
                text,
            });
        }
    }
    let mut curves = Vec::new();
    for (odds, label) in scores.iter().zip(matrix.labels(&places, matrix.down)) {
        let point = |score| (score as f64, odds.at_least(score as i32).value());
        let points = spread(most as usize + 1, 400).into_iter().map(point);
        curves.push(Curve {
            label,
            points: points.collect(),
            is_joined: true,
        });
    }

    let (names, label) = (&matrix.grid.names, matrix.grid.game.measures[measure].label);
    let lines = Lines {
        across: Ruler::whole(&names.label(label), 0, most, 0.0),
        up: Ruler::figures("chance of at least this score", 0.0, 1.0, Scale::Chance),
        key: matrix.title(matrix.down),
        curves,
        posts,
    };
    let title = format!("How often {} reaches each row", names.the_label(label));
    let remark = format!(
        "Each upright line is the score that a row of the {} column needs, before shifts. Where a curve crosses it is the chance of scoring enough for that row or higher.",
        column.adjective()
    );
    let chart = Chart::new("at-least", &title, Picture::Lines(lines));
    Some(captioned(chart, matrix, &[matrix.down], &remark))
}

/// Defeats or losses, survivors, or the length of a fight.
pub fn histogram(matrix: &Matrix, name: &'static str, shape: Shape) -> Option<Chart> {
    let odds = &matrix.digest.focused().odds;
    let measures = odds.shaped(shape);
    let first = odds.game.measures[*measures.first()?];
    let (title, label) = match first.counts {
        Some(noun) => (format!("{} on each side", noun.many), noun.many),
        None => (first.label.to_owned(), first.label),
    };
    let mut histogram = Histogram::new(label);
    for &measure in measures.iter().take(2) {
        let own = Some(&odds.distributions[measure]).filter(|own| !own.is_empty())?;
        let name = matrix.grid.names.label(odds.game.measures[measure].label);
        histogram.add(&capital(&name), own.clone());
    }
    let chart = histogram.chart(name, &title);
    let remark = match shape {
        Shape::Length => "Among fights that ended.",
        _ => "",
    };
    let matchup = matrix.grid.at(matrix.digest.focus).name(0);
    let subtitle = format!("{}: {matchup}", matrix.grid.title());
    Some(captioned(chart, matrix, &[], remark).subtitle(&subtitle))
}
