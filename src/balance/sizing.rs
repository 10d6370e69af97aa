//! Searching the sizes of a force.

use super::pace::Pace;
use crate::dice::{MOST_DICE, Side};
use crate::engine::{Engine, Options};
use crate::error::Result;
use crate::odds::Estimate;
use crate::settings::{Army, Value};
use crate::study::{Figure, Grid, Plan};

/// The trials of a first look at a size.
const FIRST_LOOK: u64 = 1000;
/// So many sizes are tried one by one, since among few dice one more does not always help.
const ONE_BY_ONE: usize = 12;
/// An exact 75% may come out this far short.
pub const ROUNDING: f64 = 1e-12;

/// One figure of one battle, as one side's force changes size.
pub struct Sizing<'a> {
    pub battle: &'a Grid,
    pub side: Side,
    pub figure: &'a Figure,
    pub options: &'a Options,
    pub pace: Pace<'a>,
}

impl Sizing<'_> {
    pub fn at(&self, units: usize) -> Grid {
        let setting = self.battle.game.size(self.side);
        let force = match self.battle.cell(0).get(setting) {
            Value::Force(force) => force.resized(units).into(),
            // A force of named units grows by the last kind that it names.
            Value::Army(army) => {
                let (mut kinds, others) = (army.kinds.clone(), self.least() - 1);
                if let Some(last) = kinds.last_mut() {
                    last.count = units - others;
                }
                Army::new(kinds).into()
            }
            _ => Value::Number(units as i32),
        };
        self.battle.with(setting, vec![force])
    }

    fn least(&self) -> usize {
        match self.battle.cell(0).get(self.battle.game.size(self.side)) {
            Value::Army(army) => army.units() + 1 - army.kinds.last().map_or(0, |last| last.count),
            Value::Force(force) if force.core() >= 2 => force.core(),
            Value::Force(_) => 0,
            _ => 1,
        }
    }

    /// The sizes that the force can have, smallest first.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes: Vec<usize> = (self.least()..=MOST_DICE).collect();
        sizes.retain(|&units| self.battle.split(&self.at(units).cell(0)).is_ok());
        sizes
    }

    pub fn figure_in(&mut self, battle: &Grid, options: &Options) -> Result<Option<Estimate>> {
        let effort = options.trials as f64 / self.options.trials as f64;
        let runner = self.pace.next(0.01 + 0.1 * effort);
        let plan = Plan::watched(battle, options, runner.task.part(0.0))?;
        Ok(self.figure.of(&plan.odds(&runner)?[0]))
    }

    pub fn figure_at(&mut self, units: usize) -> Result<Option<Estimate>> {
        self.figure_in(&self.at(units), self.options)
    }

    /// The figure, only as closely as it takes to tell which side of a mark it lies. Most sizes
    /// are so far off that a few trials show it, by six standard errors.
    pub fn figure_beside(&mut self, units: usize, mark: f64) -> Result<Option<Estimate>> {
        let mut few = self.options.clone().trials(FIRST_LOOK);
        if self.battle.game.fight && few.engine == Some(Engine::Auto) {
            few = few.engine(Engine::Simulate);
        }
        while few.trials * 10 <= self.options.trials {
            let rough = self.figure_in(&self.at(units), &few)?;
            if rough.is_none_or(|rough| (rough.value() - mark).abs() >= 3.0 * rough.margin()) {
                return Ok(rough);
            }
            few.trials *= 10;
        }
        self.figure_at(units)
    }
}

/// The place of the first size that passes: by strides that lengthen, and then by bisection.
pub fn search(
    sizes: &[usize],
    mut passes: impl FnMut(usize) -> Result<bool>,
) -> Result<Option<usize>> {
    let (mut low, mut high) = (0, 0);
    while low < sizes.len() && !passes(sizes[high])? {
        low = high + 1;
        high = (if low < ONE_BY_ONE { low } else { low * 3 / 2 }).min(sizes.len() - 1);
    }
    while low < high {
        let middle = low.midpoint(high);
        match passes(sizes[middle])? {
            true => high = middle,
            false => low = middle + 1,
        }
    }
    Ok((low < sizes.len()).then_some(low))
}
