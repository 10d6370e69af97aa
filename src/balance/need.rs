//! The force that a win needs, and what other advantages are worth in dice.

use std::ops::ControlFlow;

use crate::dice::{MOST_DICE, Side};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::forces::FORCE;
use crate::odds::Estimate;
use crate::settings::Setting;
use crate::study::{Figure, Grid, Odds, Plan, Runner};

/// Sizes that are worked out together. They share work, and few are wasted on an early answer.
const BLOCK: usize = 8;

/// The trials of a first look at a size that must be simulated.
const SCREEN: u64 = 2000;

/// One battle, with one side's force to be sized.
#[derive(Clone, Copy)]
struct Muster<'a> {
    battle: &'a Grid,
    side: Side,
    options: &'a Options,
    runner: &'a Runner<'a>,
}

impl Muster<'_> {
    fn at(&self, sizes: &[usize]) -> Grid {
        let (setting, cell) = (&FORCE[self.side], self.battle.cell(0));
        self.battle.with(
            setting,
            sizes
                .iter()
                .map(|&units| cell.force(setting).resized(units).into())
                .collect(),
        )
    }

    /// The sizes that the force can have, smallest first.
    fn sizes(&self) -> Vec<usize> {
        let core = self.battle.cell(0).force(&FORCE[self.side]).core();
        let allowed = |&units: &usize| {
            let sized = self.at(&[units]);
            sized.split(&sized.cell(0)).is_ok()
        };
        (if core > 1 { core } else { 0 }..=MOST_DICE)
            .filter(allowed)
            .collect()
    }

    /// Looks at each size in turn, until one gives an answer.
    fn scan<T>(
        &self,
        sizes: &[usize],
        mut look: impl FnMut(usize, &Odds) -> ControlFlow<T>,
    ) -> Result<Option<T>> {
        for block in sizes.chunks(BLOCK) {
            for (&units, odds) in
                block
                    .iter()
                    .zip(all_odds(&self.at(block), self.options, self.runner)?)
            {
                if let ControlFlow::Break(found) = look(units, &odds) {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }
}

fn all_odds(grid: &Grid, options: &Options, runner: &Runner) -> Result<Vec<Odds>> {
    Plan::new(grid, options)?.odds(runner)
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
            let problem = format!(
                "{} has no forces to size: use scrud or cancel-sum",
                grid.game.mechanic
            );
            return Err(Error::setting("mechanic", problem));
        } else if grid.cells() > MOST_CELLS {
            let (what, limit) = (format!("sizing {} battles", grid.cells()), "5,000".into());
            return Err(Error::Limit {
                what,
                limit,
                fix: "use fewer values",
            });
        }
        Ok(Plan::new(grid, &Options::new())?.notes)
    }

    /// Every size is tried from the smallest up, since more dice do not always help.
    pub fn find(
        battle: &Grid,
        side: Side,
        chance: f64,
        figure: &Figure,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let muster = Muster {
            battle,
            side,
            options,
            runner,
        };
        let (sizes, chance_of) = (muster.sizes(), |odds: &Odds| {
            odds.distributions[0].chance(side.name())
        });
        let wins_with = |units| {
            Ok::<_, Error>(chance_of(
                &all_odds(&muster.at(&[units]), options, runner)?[0],
            ))
        };
        // Most sizes fall so far short that a few trials show it, by six standard errors.
        let few = options.clone().trials(options.trials.min(SCREEN));
        let mut best = None::<(usize, Estimate)>;
        let found = Muster {
            options: &few,
            ..muster
        }
        .scan(&sizes, |units, odds| {
            let rough = chance_of(odds);
            if best.is_none_or(|best| rough.value() > best.1.high() + 1e-4) {
                best = Some((units, rough));
            }
            let hopeless = rough.high() + 2.0 * rough.margin() < chance;
            // An exact 75% may come out a rounding error short.
            let reaches =
                |wins: &Estimate| wins.value() >= chance - if chance < 1.0 { 1e-12 } else { 0.0 };
            match if rough.is_exact() || hopeless {
                Ok(rough)
            } else {
                wins_with(units)
            } {
                Ok(wins) if !reaches(&wins) => ControlFlow::Continue(()),
                reached => ControlFlow::Break(reached.map(|_| units)),
            }
        })?;
        let found = found.transpose()?;
        let Some(units) = found.or(best.map(|best| best.0)) else {
            return Err(battle
                .split(&battle.cell(0))
                .err()
                .unwrap_or(Error::Stopped));
        };
        let smaller = sizes.iter().rfind(|&&size| size < units);
        let (wins, one_fewer) = (
            wins_with(units)?,
            smaller.map(|&size| wins_with(size)).transpose()?,
        );
        let sized = muster.at(&[units]);
        let own_size = battle.is_given(&FORCE[side]) || found.is_none();
        let priced_in = if own_size {
            battle.clone()
        } else {
            sized.clone()
        };
        let worths = Worth::all(&priced_in, side, figure, options, runner)?;
        Ok(Self {
            battle: sized,
            side,
            reached: found.is_some(),
            wins,
            one_fewer,
            priced_in,
            worths,
        })
    }
}

/// What one more of an advantage does for a side.
pub struct Worth {
    pub setting: &'static Setting,
    /// The figure without it, and with it.
    pub change: [Estimate; 2],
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
        let (cell, muster) = (
            battle.cell(0),
            Muster {
                battle,
                side,
                options,
                runner,
            },
        );
        let of = |grid: &Grid| Ok::<_, Error>(figure.of(&all_odds(grid, options, runner)?[0]));
        let Some(before) = of(battle)? else {
            return Ok(Vec::new());
        };
        let (units, sizes) = (cell.force(&FORCE[side]).units(), muster.sizes());
        let fewer: Vec<usize> = sizes
            .iter()
            .rev()
            .copied()
            .filter(|&size| size < units)
            .collect();
        let more: Vec<usize> = sizes
            .into_iter()
            .filter(|&size| size > units)
            .take(units.max(24))
            .collect();
        let rising = match figure.favours() {
            Some(favours) => favours == side,
            None => {
                more.is_empty()
                    || of(&muster.at(&more[..1]))?.is_none_or(|next| next.value() >= before.value())
            }
        };
        let mut worths = Vec::new();
        for setting in battle
            .game
            .settings()
            .filter(|s| s.advantage.is_some() && s.side() == Some(side))
        {
            let Ok(next) = setting.read(&(cell.number(setting) + 1).to_string()) else {
                continue;
            };
            let after = match of(&battle.with(setting, next)) {
                Ok(Some(after)) => after,
                Ok(None) | Err(Error::Limit { .. }) => continue,
                Err(error) => return Err(error),
            };
            let (wanted, mut last) = (after.value(), (units as f64, before.value()));
            let up = wanted > before.value();
            let matched = match (wanted - before.value()).abs() < 1e-12 {
                true => Some(units as f64),
                false => muster.scan(if up == rising { &more } else { &fewer }, |size, odds| {
                    let (size, value) =
                        (size as f64, figure.of(odds).map_or(last.1, Estimate::value));
                    if value == wanted || (value > wanted) == up {
                        return ControlFlow::Break(
                            last.0 + (size - last.0) * (wanted - last.1) / (value - last.1),
                        );
                    }
                    last = (size, value);
                    ControlFlow::Continue(())
                })?,
            };
            let dice = matched.unwrap_or(last.0) - units as f64;
            worths.push(Self {
                setting,
                change: [before, after],
                dice,
                beyond: matched.is_none(),
            });
        }
        Ok(worths)
    }
}
