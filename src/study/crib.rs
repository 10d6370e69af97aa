//! The cells of a grid that go on a crib sheet, and what it says of each.

use super::{Grid, Odds, spread};
use crate::mechanics::Shape;
use crate::settings::Value;

/// As many as a column of a page holds.
pub const CRIB_LINES: usize = 48;

pub struct CribLine {
    /// For each result, how many of a d100's faces give it.
    pub faces: Vec<u32>,
    /// The median of each measure of [`CribLine::measures`].
    pub usual: Vec<Option<i32>>,
}

impl CribLine {
    pub fn new(odds: &Odds) -> Self {
        let chances: Vec<f64> = odds.results().map(|chance| chance.value()).collect();
        let medians = Self::measures(odds)
            .into_iter()
            .map(|at| odds.distributions[at].quantile(0.5));
        Self {
            faces: share_out(&chances),
            usual: medians.collect(),
        }
    }

    /// Each side's losses, or else what a game without sides counts.
    pub fn measures(odds: &Odds) -> Vec<usize> {
        let losses = ["attacker_losses", "defender_losses"].map(|name| odds.game.measure(name));
        match losses {
            [Ok(attackers), Ok(defenders)] => vec![attackers, defenders],
            _ => [odds.shaped(Shape::Count), odds.shaped(Shape::Length)].concat(),
        }
    }
}

/// A hundred faces, with those left over going to the largest remainders.
fn share_out(chances: &[f64]) -> Vec<u32> {
    let mut faces: Vec<u32> = chances
        .iter()
        .map(|chance| (chance * 100.0) as u32)
        .collect();
    let mut order: Vec<usize> = (0..chances.len()).collect();
    let remainder = |&at: &usize| (chances[at] * 100.0).fract();
    order.sort_by(|a, b| remainder(b).total_cmp(&remainder(a)));
    let spare = 100_u32.saturating_sub(faces.iter().sum());
    for at in order.into_iter().take(spare as usize) {
        faces[at] += 1;
    }
    faces
}

/// The axes that a page has room for, and the cells. Other axes are held at the focus.
pub fn choose(grid: &Grid, focus: usize) -> (Vec<usize>, Vec<usize>) {
    let mut axes = grid.axes_to_read();
    let length = |&axis: &usize| grid.axes()[axis].values.len();
    let letters = |&axis: &usize| {
        let values = grid.axes()[axis].values.iter();
        values
            .map(|value: &Value| value.to_string().chars().count().max(3))
            .max()
            .unwrap_or(0)
    };
    let room = |axes: &[usize]| match axes.iter().map(letters).sum::<usize>() {
        ..=6 => 3 * CRIB_LINES,
        7..=24 => 2 * CRIB_LINES,
        _ => CRIB_LINES,
    };
    while axes.len() > 4
        || axes.len() > 2 && axes.iter().map(length).product::<usize>() > room(&axes)
    {
        axes.pop();
    }

    let mut kept: Vec<usize> = axes
        .iter()
        .map(length)
        .map(|length| length.min(room(&axes)))
        .collect();
    while kept.iter().product::<usize>() > room(&axes) {
        kept.iter_mut()
            .max()
            .into_iter()
            .for_each(|longest| *longest -= 1);
    }
    let mut places = vec![focus];
    for (axis, most) in axes.iter().zip(kept) {
        let steps = spread(length(axis), most);
        let along = |&place: &usize| {
            steps
                .iter()
                .map(move |&step| grid.moved(place, *axis, step))
        };
        places = places.iter().flat_map(along).collect();
    }
    (axes, places)
}
