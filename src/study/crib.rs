//! The cells of a grid that go on a crib sheet, and what it says of each.

use super::{Grid, Odds, spread};
use crate::mechanics::Shape;

/// As many as a column of a page holds.
pub const CRIB_LINES: usize = 48;

pub struct CribLine {
    /// For each result, how many of a d100's faces give it.
    pub faces: Vec<u32>,
    /// The medians for each of [`Usual::columns`].
    pub usual: Vec<Vec<Option<i32>>>,
}

/// A column of what usually happens.
pub struct Usual {
    /// The result that it goes with, unless it goes with all.
    pub after: Option<&'static str>,
    pub measures: Vec<usize>,
}

impl Usual {
    /// The losses for each winner where those are known, or else the losses, or else what a game
    /// without sides counts.
    pub fn columns(odds: &Odds) -> Vec<Self> {
        let column = |after, names: [&str; 2]| {
            let measures = names
                .iter()
                .map(|name| odds.game.measures.iter().position(|own| own.name == *name));
            Some(Self {
                after,
                measures: measures.collect::<Option<_>>()?,
            })
        };
        let won = column(
            Some("attacker"),
            ["attacker_losses_if_won", "defender_losses_if_lost"],
        );
        let lost = column(
            Some("defender"),
            ["attacker_losses_if_lost", "defender_losses_if_won"],
        );
        if let (Some(won), Some(lost)) = (won, lost) {
            return vec![won, lost];
        }
        let measures = [odds.shaped(Shape::Count), odds.shaped(Shape::Length)].concat();
        let losses = column(None, ["attacker_losses", "defender_losses"]);
        vec![losses.unwrap_or(Self {
            after: None,
            measures,
        })]
    }
}

impl CribLine {
    pub fn new(odds: &Odds) -> Self {
        let chances: Vec<f64> = odds.results().map(|chance| chance.value()).collect();
        let median = |&at: &usize| odds.distributions[at].quantile(0.5);
        let medians = |column: Usual| column.measures.iter().map(median).collect();
        Self {
            faces: share_out(&chances),
            usual: Usual::columns(odds).into_iter().map(medians).collect(),
        }
    }
}

/// A hundred faces, with those left over going to the largest remainders.
fn share_out(chances: &[f64]) -> Vec<u32> {
    let whole = |chance: &f64| (chance * 100.0) as u32;
    let mut faces: Vec<u32> = chances.iter().map(whole).collect();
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
        let lengths = values.map(|value| value.to_string().chars().count());
        lengths.fold(3, usize::max)
    };
    let room = |axes: &[usize]| match axes.iter().map(letters).sum::<usize>() {
        ..=6 if !grid.game.fight => 3 * CRIB_LINES,
        ..=24 => 2 * CRIB_LINES,
        _ => CRIB_LINES,
    };
    while axes.len() > 4
        || axes.len() > 2 && axes.iter().map(length).product::<usize>() > room(&axes)
    {
        axes.pop();
    }

    let room = room(&axes);
    let mut kept: Vec<usize> = axes.iter().map(|axis| length(axis).min(room)).collect();
    while kept.iter().product::<usize>() > room
        && let Some(longest) = kept.iter_mut().max()
    {
        *longest -= 1;
    }
    let mut places = vec![focus];
    for (axis, most) in axes.iter().zip(kept) {
        let steps = spread(length(axis), most);
        for place in std::mem::take(&mut places) {
            places.extend(steps.iter().map(|&step| grid.moved(place, *axis, step)));
        }
    }
    (axes, places)
}
