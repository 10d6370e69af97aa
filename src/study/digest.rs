//! What is kept of a grid for its tables and charts, once its cells have streamed by.

use std::collections::{BTreeMap, BTreeSet};

use super::{Agreement, Answer, Figure, Grid, Odds, Plan, Runner, Test};
use crate::dice::Side;
use crate::engine::Options;
use crate::error::Result;
use crate::mechanics::{Reading, Shape};
use crate::odds::Estimate;
use crate::settings::{Cell, Setting};

/// The most cells along one axis whose whole odds are kept.
const MOST_KEPT: usize = 12;

pub struct Kept {
    pub reading: Reading,
    pub odds: Odds,
}

pub struct Digest {
    pub grid: Grid,
    pub options: Options,
    pub figure: Figure,
    /// The figure in every cell.
    pub values: Vec<Option<Estimate>>,
    /// The results and then the means of every cell, if the grid has just one axis.
    pub lines: Vec<Vec<Option<Estimate>>>,
    /// The cell that stands for the grid where a chart has room for only one.
    pub focus: usize,
    /// The focus, and cells along each axis through it.
    pub kept: BTreeMap<usize, Kept>,
    /// What the figure is in an even matchup, if that can be told.
    pub even: Option<f64>,
    pub exact_cells: usize,
    /// The cells in which fights can stall.
    pub stalemates: usize,
    pub battles: u64,
    pub agreement: Agreement,
}

/// What a digest takes from one cell.
struct Extract {
    value: Option<Estimate>,
    kept: Option<Box<Kept>>,
    line: Option<Vec<Option<Estimate>>>,
    is_exact: bool,
    stalls: bool,
    is_even: bool,
    level_chance: f64,
    agreement: Agreement,
}

impl Extract {
    fn new(answer: &Answer, figure: &Figure, pairs: &[[&Setting; 2]], is_wanted: bool) -> Self {
        let odds = answer.odds();
        let keep = || Kept {
            reading: answer.reading.clone(),
            odds: odds.clone(),
        };
        let has_one_axis = answer.plan.grid.axes().len() == 1;
        Self {
            value: figure.of(odds),
            kept: is_wanted.then(|| Box::new(keep())),
            line: has_one_axis.then(|| odds.results().map(Some).chain(odds.means()).collect()),
            is_exact: answer.tally.exact,
            stalls: odds.undecided_because().as_deref() == Some("stalemate"),
            is_even: is_even(answer.cell, pairs),
            level_chance: level_chance(odds),
            agreement: Agreement::of(answer),
        }
    }
}

/// At most `most` of `0..count`, evenly spaced, with both ends.
pub fn spread(count: usize, most: usize) -> Vec<usize> {
    let taken = count.min(most);
    (0..taken)
        .map(|at| (at * (count - 1) + (taken - 1) / 2) / (taken - 1).max(1))
        .collect()
}

impl Digest {
    /// Runs a plan. `write` reads whatever else is wanted from each cell, for `take` to have in order.
    pub fn gather<T: Send>(
        plan: &Plan,
        figure: &Figure,
        runner: &Runner,
        write: impl Fn(&Answer) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<Self> {
        let grid = &plan.grid;
        let mut digest = Self::empty(plan, figure);
        let axes = 0..grid.axes().len();
        let wanted: BTreeSet<usize> = axes
            .flat_map(|axis| digest.along(axis))
            .chain([digest.focus])
            .collect();
        let pairs = mirrored_settings(grid);
        let read = |answer: &Answer| {
            let cell = Extract::new(answer, figure, &pairs, wanted.contains(&answer.place));
            (cell, write(answer))
        };
        let mut even = Vec::new();
        let mut level = 0.0;
        digest.battles = plan.run(runner, read, |(cell, written)| {
            let place = digest.values.len();
            digest.kept.extend(cell.kept.map(|kept| (place, *kept)));
            digest.values.push(cell.value);
            digest.lines.extend(cell.line);
            digest.exact_cells += usize::from(cell.is_exact);
            digest.stalemates += usize::from(cell.stalls);
            digest.agreement.add(cell.agreement);
            even.extend(cell.value.filter(|_| cell.is_even).map(Estimate::value));
            level += cell.level_chance;
            take(written)
        })?;
        digest.even = match figure.measure.shape {
            Shape::Net if figure.test == Test::Mean => Some(0.0),
            _ if !even.is_empty() => Some(even.iter().sum::<f64>() / even.len() as f64),
            _ => figure.winner().map(|_| level / grid.cells() as f64),
        };
        Ok(digest)
    }

    /// Runs a plan for its digest alone.
    pub fn of(plan: &Plan, figure: &Figure, runner: &Runner) -> Result<Self> {
        Self::gather(plan, figure, runner, |_| (), Ok)
    }

    /// The cell chosen, or else the one that has each default, or each axis's middle.
    pub fn focus_of(grid: &Grid, chosen: Option<usize>) -> usize {
        let defaults = grid.game.defaults();
        // At its default, as on open ground, the axis that acts on it would have nothing to show.
        let is_acted_on = |setting: &Setting| {
            let mut acts = grid.axes().iter().filter_map(|axis| axis.setting.acts_on);
            acts.any(|(name, _)| name == setting.name)
        };
        let steps = grid.axes().iter().enumerate().map(|(at, axis)| {
            let is_default = |value| value == defaults.get(axis.setting);
            let default = axis.values.iter().position(is_default);
            let default = default.filter(|_| !is_acted_on(axis.setting));
            default.unwrap_or(axis.values.len() / 2) * grid.stride(at)
        });
        chosen
            .filter(|&place| place < grid.cells())
            .unwrap_or_else(|| steps.sum())
    }

    fn empty(plan: &Plan, figure: &Figure) -> Self {
        let grid = &plan.grid;
        Self {
            grid: grid.clone(),
            options: plan.options.clone(),
            figure: figure.clone(),
            values: Vec::with_capacity(grid.cells()),
            lines: Vec::new(),
            focus: Self::focus_of(grid, plan.focus),
            kept: BTreeMap::new(),
            even: None,
            exact_cells: 0,
            stalemates: 0,
            battles: 0,
            agreement: Agreement::default(),
        }
    }

    /// The kept cells along an axis.
    pub fn along(&self, axis: usize) -> Vec<usize> {
        let steps = spread(self.grid.axes()[axis].values.len(), MOST_KEPT);
        steps
            .into_iter()
            .map(|step| self.grid.moved(self.focus, axis, step))
            .collect()
    }

    pub fn focused(&self) -> &Kept {
        &self.kept[&self.focus]
    }
}

/// Each setting of the attacker's, with the defender's like it.
fn mirrored_settings(grid: &Grid) -> Vec<[&'static Setting; 2]> {
    let twin = |ours: &'static Setting| {
        let rest = ours.name.strip_prefix("attacker")?;
        Some([ours, grid.game.find(&format!("defender{rest}"))?])
    };
    grid.game.settings().filter_map(twin).collect()
}

fn is_even(cell: &Cell, pairs: &[[&Setting; 2]]) -> bool {
    let is_alike = |[ours, theirs]: &[&Setting; 2]| cell.get(ours) == cell.get(theirs);
    !pairs.is_empty() && pairs.iter().all(is_alike)
}

/// What each side's chance of winning would be if they were level, with as many draws.
fn level_chance(odds: &Odds) -> f64 {
    let results = odds.game.results.iter().zip(odds.results());
    results
        .filter(|(name, _)| Side::named(name).is_some())
        .map(|(_, chance)| chance.value() / 2.0)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::spread;

    #[test]
    fn a_spread_keeps_both_ends_and_repeats_nothing() {
        assert_eq!(spread(1, 5), [0]);
        assert_eq!(spread(3, 5), [0, 1, 2]);
        assert_eq!(spread(11, 3), [0, 5, 10]);
        assert_eq!(
            spread(13, 12)
                .into_iter()
                .collect::<std::collections::BTreeSet<_>>()
                .len(),
            12
        );
    }
}
