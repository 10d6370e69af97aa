//! The force that a win needs, and what other advantages are worth in dice.

use super::advantage::one_more;
use crate::dice::{MOST_DICE, Side};
use crate::engine::{Engine, Options};
use crate::error::{Error, Result};
use crate::mechanics::forces::FORCE;
use crate::odds::{Estimate, Outcome};
use crate::settings::Setting;
use crate::study::{Figure, Grid, Plan, Runner, Test};

/// The trials of a first look at a size.
const FIRST_LOOK: u64 = 1000;
/// So many sizes are tried one by one, since among few dice one more does not always help.
const ONE_BY_ONE: usize = 12;
/// An exact 75% may come out this far short.
const ROUNDING: f64 = 1e-12;

/// One figure of one battle, as one side's force changes size.
#[derive(Clone, Copy)]
struct Sizing<'a> {
    battle: &'a Grid,
    side: Side,
    figure: &'a Figure,
    options: &'a Options,
    runner: &'a Runner<'a>,
}

impl Sizing<'_> {
    fn at(&self, units: usize) -> Grid {
        let setting = &FORCE[self.side];
        let force = self.battle.cell(0).force(setting).resized(units);
        self.battle.with(setting, vec![force.into()])
    }

    /// The sizes that the force can have, smallest first.
    fn sizes(&self) -> Vec<usize> {
        let core = self.battle.cell(0).force(&FORCE[self.side]).core();
        let mut sizes: Vec<usize> = (if core > 1 { core } else { 0 }..=MOST_DICE).collect();
        sizes.retain(|&units| self.battle.split(&self.at(units).cell(0)).is_ok());
        sizes
    }

    fn figure_in(&self, battle: &Grid, options: &Options) -> Result<Option<Estimate>> {
        Ok(self
            .figure
            .of(&Plan::new(battle, options)?.odds(self.runner)?[0]))
    }

    fn figure_at(&self, units: usize) -> Result<Option<Estimate>> {
        self.figure_in(&self.at(units), self.options)
    }

    /// The figure, only as closely as it takes to tell which side of a mark it lies. Most sizes
    /// are so far off that a few trials show it, by six standard errors.
    fn figure_beside(&self, units: usize, mark: f64) -> Result<Option<Estimate>> {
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
fn search(sizes: &[usize], mut passes: impl FnMut(usize) -> Result<bool>) -> Result<Option<usize>> {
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

pub struct Need {
    /// The battle with the smallest force that does it, or else with the one that comes nearest.
    pub battle: Grid,
    pub side: Side,
    pub reached: bool,
    pub wins: Estimate,
    /// The chance with one unit fewer.
    pub one_fewer: Option<Estimate>,
    /// The battle in which advantages are priced.
    pub priced_in: Grid,
    pub worths: Vec<Worth>,
}

impl Need {
    /// Refuses a grid whose forces cannot be sized, and gives the notes on one whose can.
    pub fn check(grid: &Grid, side: Side) -> Result<Vec<String>> {
        // Each is tried at up to 200 sizes, which makes the million cells of any other grid.
        const MOST_CELLS: usize = 5000;
        if grid.game.find(side.name()).is_none() {
            let mechanic = grid.game.mechanic;
            let problem = format!("{mechanic} has no forces to size: use scrud or cancel-sum");
            return Err(Error::setting("mechanic", problem));
        }
        if grid.cells() > MOST_CELLS {
            return Err(Error::Limit {
                what: format!("sizing {} battles", grid.cells()),
                limit: "5,000".into(),
                fix: "use fewer values",
            });
        }
        Ok(Plan::new(grid, &Options::new())?.notes)
    }

    pub fn find(
        battle: &Grid,
        side: Side,
        chance: f64,
        by: &Figure,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let figure = &Figure::new(battle.game, 0, Test::Is(Outcome::from(side.name())));
        let sizing = Sizing {
            battle,
            side,
            figure,
            options,
            runner,
        };
        let never = Estimate::exactly(0.0);
        let enough = if chance < 1.0 { chance - ROUNDING } else { 1.0 };
        battle.split(&battle.cell(0))?;

        let sizes = sizing.sizes();
        let (mut best, mut best_wins) = (sizes[0], never);
        let found = search(&sizes, |units| {
            let wins = sizing.figure_beside(units, enough)?.unwrap_or(never);
            if wins.value() > best_wins.high() + 1e-4 {
                (best, best_wins) = (units, wins);
            }
            Ok(wins.value() >= enough)
        })?;

        let units = found.map_or(best, |at| sizes[at]);
        let one_fewer = match found {
            Some(at @ 1..) => sizing.figure_at(sizes[at - 1])?,
            _ => None,
        };
        let priced_in = match battle.is_given(&FORCE[side]) || found.is_none() {
            true => battle.clone(),
            false => sizing.at(units),
        };
        Ok(Self {
            battle: sizing.at(units),
            side,
            reached: found.is_some(),
            wins: sizing.figure_at(units)?.unwrap_or(never),
            one_fewer,
            worths: Worth::all(&priced_in, side, by, options, runner)?,
            priced_in,
        })
    }
}

/// What one more of an advantage does for a side.
pub struct Worth {
    pub setting: &'static Setting,
    pub without: Estimate,
    pub with: Estimate,
    /// The dice that change the figure as much, read off between whole numbers.
    pub dice: f64,
    /// No number of dice that was tried does as much, and `dice` is the most that was.
    pub beyond: bool,
}

impl Worth {
    pub fn all(
        battle: &Grid,
        side: Side,
        figure: &Figure,
        options: &Options,
        runner: &Runner,
    ) -> Result<Vec<Self>> {
        let sizing = Sizing {
            battle,
            side,
            figure,
            options,
            runner,
        };
        let (cell, mut worths) = (battle.cell(0), Vec::new());
        for setting in battle.game.settings() {
            if setting.advantage.is_some()
                && setting.side() == Some(side)
                && let Some(next) = one_more(setting, cell.get(setting))
            {
                match sizing.figure_in(&battle.with(setting, vec![next]), options) {
                    Ok(Some(with)) => worths.extend(Self::of(setting, with, &sizing)?),
                    Ok(None) | Err(Error::Limit { .. }) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(worths)
    }

    fn of(setting: &'static Setting, with: Estimate, sizing: &Sizing) -> Result<Option<Self>> {
        let units = sizing.battle.cell(0).force(&FORCE[sizing.side]).units();
        let Some(without) = sizing.figure_at(units)? else {
            return Ok(None);
        };
        let (wanted, before) = (with.value(), without.value());
        let value = |figure: Option<Estimate>| figure.map_or(before, Estimate::value);
        let mut worth = Self {
            setting,
            without,
            with,
            dice: 0.0,
            beyond: false,
        };
        if (wanted - before).abs() < ROUNDING {
            return Ok(Some(worth));
        }

        // From the force's own size, in the direction that moves the figure the same way.
        let mut sizes = sizing.sizes();
        let dice_raise_it = match sizing.figure.favours() {
            Some(favours) => favours == sizing.side,
            None => !sizes.contains(&(units + 1)) || value(sizing.figure_at(units + 1)?) >= before,
        };
        if dice_raise_it == (wanted > before) {
            sizes.retain(|size| (units..=units + units.max(24)).contains(size));
        } else {
            sizes.retain(|&size| size <= units);
            sizes.reverse();
        }

        let found = search(&sizes[1..], |size| {
            let moved = value(sizing.figure_beside(size, wanted)?) - before;
            Ok(moved / (wanted - before) >= 1.0)
        })?;
        let mut size = sizes[sizes.len() - 1] as f64;
        if let Some(at) = found {
            let (near, far) = (sizes[at], sizes[at + 1]);
            let (short, past) = (
                value(sizing.figure_at(near)?),
                value(sizing.figure_at(far)?),
            );
            size = near as f64 + (far as f64 - near as f64) * (wanted - short) / (past - short);
        }
        (worth.dice, worth.beyond) = (size - units as f64, found.is_none());
        Ok(Some(worth))
    }
}
