//! Charts of a roster's units.

use super::{Chart, Panel, Picture, Shades, side_by_side};
use crate::balance::{Costs, Matchups};
use crate::odds::{Estimate, Scale};
use crate::report::drawing::heatmap::{Edge, Heatmap, Tiles};
use crate::study::spread;

const MOST_UNITS: usize = 60;

pub fn who_beats_whom(matchups: &Matchups, title: &str) -> Chart {
    let units = spread(matchups.entrants.len(), MOST_UNITS);
    let scores_of = |&unit: &usize| {
        let score = |&enemy: &usize| (enemy != unit).then(|| matchups.score_at(unit, enemy));
        units.iter().map(score).collect()
    };
    let rows: Vec<Vec<Option<Estimate>>> = units.iter().map(scores_of).collect();

    let scores: Vec<Estimate> = rows.iter().flatten().flatten().copied().collect();
    let mut shades = Shades::around(&scores, Scale::Chance, 0.5, "an even matchup");
    shades.meaning =
        "Each figure is the score, in percent, of the row's unit against the column's.".to_owned();
    if units.len() < matchups.entrants.len() {
        shades.meaning += " There is room for only some of the units.";
    }
    let edge = |title: &str| Edge {
        title: title.to_owned(),
        labels: units
            .iter()
            .map(|&unit| matchups.entrants[unit].name.clone())
            .collect(),
    };
    let heatmap = Heatmap {
        down: edge("Unit, strongest first"),
        across: edge("Enemy"),
        panels: vec![Tiles {
            title: String::new(),
            rows,
        }],
        shades,
    };
    Chart::new("matchups", title, Picture::Heatmap(heatmap))
}

pub fn costs(costs: &Costs) -> Chart {
    let (mut series, mut bars) = (Vec::new(), Vec::new());
    let listed = Vec::from_iter(costs.prices.iter().map(|price| costs.listed(price)));
    let fair = Vec::from_iter(costs.prices.iter().map(|price| price.fair));
    for (name, points) in [("listed cost", listed), ("fair cost", fair)] {
        if points.iter().any(Option::is_some) {
            series.push(name.to_owned());
            let exactly = |points: &Option<f64>| points.map(Estimate::exactly);
            bars.push(points.iter().map(exactly).collect());
        }
    }
    let names = costs.prices.iter().map(|price| price.name.clone());
    let panel = Panel {
        title: String::new(),
        names: names.collect(),
        series: bars,
    };
    let title = "What each unit should cost, in points";
    side_by_side("costs", title, series, vec![panel], Scale::Mean)
}
