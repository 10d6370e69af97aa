//! The force that a win needs.

use super::pace::Pace;
use super::sizing::{ROUNDING, Sizing, search};
use super::worth::Worth;
use crate::dice::Side;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::odds::Estimate;
use crate::study::{Figure, Grid, Plan, Runner};

pub struct Need {
    /// The battle with the smallest force that does it, or else with the one that comes nearest.
    /// With no chance to reach, it is the battle as given.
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
    pub fn check(grid: &Grid) -> Result<Vec<String>> {
        // Each is tried at up to 200 sizes, which makes the million cells of any other grid.
        const MOST_CELLS: usize = 5000;
        if !grid.game.has_sides() {
            let mechanic = grid.game.mechanic;
            let problem =
                format!("{mechanic} has no forces to size: use scrud, cancel-sum, hits or crt");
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

    /// Advantages are priced by the figure `by`.
    pub fn find(
        battle: &Grid,
        side: Side,
        chance: Option<f64>,
        by: &Figure,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        battle.split(&battle.cell(0))?;
        let figure = &Figure::result(battle.game, side.name());
        let pace = Pace::new(&runner.part(0.5));
        let mut sizing = Sizing {
            battle,
            side,
            figure,
            options,
            pace,
        };
        let never = Estimate::exactly(0.0);

        let (mut sized, mut reached, mut one_fewer) = (battle.clone(), false, None);
        if let Some(chance) = chance {
            let enough = if chance < 1.0 { chance - ROUNDING } else { 1.0 };
            let sizes = sizing.sizes();
            let (mut best, mut best_wins) = (sizes[0], never);
            let found = search(&sizes, |units| {
                let wins = sizing.figure_beside(units, enough)?.unwrap_or(never);
                if wins.value() > best_wins.high() + 1e-4 {
                    (best, best_wins) = (units, wins);
                }
                Ok(wins.value() >= enough)
            })?;
            if let Some(at @ 1..) = found {
                one_fewer = sizing.figure_at(sizes[at - 1])?;
            }
            sized = sizing.at(found.map_or(best, |at| sizes[at]));
            reached = found.is_some();
        }
        let wins = sizing.figure_in(&sized, options)?.unwrap_or(never);
        sizing.pace.finish();

        // A name says what kind of unit, and not how many.
        let is_given = battle.is_given(battle.game.size(side)) && !battle.names_units(side);
        let priced_in = if reached && !is_given { &sized } else { battle }.clone();
        let worths = Worth::all(&priced_in, side, by, options, &runner.part(0.5))?;
        Ok(Self {
            battle: sized,
            side,
            reached,
            wins,
            one_fewer,
            priced_in,
            worths,
        })
    }
}
