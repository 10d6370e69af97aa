//! What advantages and special rules are worth in dice.

use super::Variants;
use super::advantage::{next_for, unnamed};
use super::pace::Pace;
use super::sizing::{ROUNDING, Sizing, search};
use crate::dice::{Force, Side};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::settings::{Setting, Value};
use crate::study::{Figure, Grid, Runner};

const ENOUGH_TRIALS: u64 = 100_000;

/// What changing one setting does for a side.
pub struct Worth {
    pub setting: &'static Setting,
    /// The value that is priced, unless it is just one step more.
    pub value: Option<Value>,
    pub without: Estimate,
    pub with: Estimate,
    /// The dice that change the figure as much, read off between whole numbers.
    pub dice: f64,
    /// What those are called.
    pub noun: &'static str,
    /// It is worth more than `dice`, and how much more is not known.
    pub beyond: bool,
}

impl Worth {
    /// One more of each advantage, and then the whole of each rule that the side already has.
    pub fn all(
        battle: &Grid,
        side: Side,
        figure: &Figure,
        options: &Options,
        runner: &Runner,
    ) -> Result<Vec<Self>> {
        let battle = &unnamed(battle);
        let (cell, defaults) = (battle.cell(0), battle.game.defaults());
        let mut settings: Vec<_> = battle.game.settings().collect();
        settings.retain(|own| match own.side() {
            Some(owner) => owner == side && !own.is_a_side(),
            None => own.advantage.is_some(),
        });
        // A tenth of a die needs fewer trials than a chance does.
        let trials = (options.trials / 10).max(options.trials.min(ENOUGH_TRIALS));
        let options = &options.clone().trials(trials);
        let runner = runner.part(1.0 / (2 * settings.len() + 1) as f64);
        let price = |battle, setting, to: Option<Value>| {
            let sizing = Sizing {
                battle: &battle,
                side,
                figure,
                options,
                pace: Pace::new(&runner),
            };
            Self::of(sizing, setting, to)
        };

        let mut worths = Vec::new();
        for &setting in &settings {
            let next = setting.advantage.and_then(|_| next_for(&cell, setting));
            let worth = price(battle.clone(), setting, next)?;
            worths.extend(worth.map(|worth| Self {
                value: None,
                ..worth
            }));
        }
        // Dice that are not plain d6 are a special rule too.
        let (size, mut without, mut has) = (battle.game.size(side), battle.clone(), None);
        if let Value::Force(force) = cell.get(size) {
            without.put(size, vec![Force::new().resized(force.units()).into()]);
            has = force.plain().is_none().then(|| cell.get(size).clone());
        }
        worths.extend(price(without, size, has)?);
        for setting in settings {
            let (has, usual) = (cell.get(setting), defaults.get(setting));
            let without = battle.with(setting, vec![usual.clone()]);
            let has = (has != usual).then(|| has.clone());
            worths.extend(price(without, setting, has)?);
        }
        Ok(worths)
    }

    /// `None` if there is no such value, the battle does not allow it, or the figure does not apply.
    fn of(
        mut sizing: Sizing,
        setting: &'static Setting,
        to: Option<Value>,
    ) -> Result<Option<Self>> {
        let worth = to.map_or(Ok(None), |to| Self::find(&mut sizing, setting, to));
        sizing.pace.finish();
        match worth {
            Err(Error::Limit { .. } | Error::Setting { .. }) => Ok(None),
            worth => worth,
        }
    }

    fn find(sizing: &mut Sizing, setting: &'static Setting, to: Value) -> Result<Option<Self>> {
        let (battle, options) = (sizing.battle, sizing.options);
        let with = sizing.figure_in(&battle.with(setting, vec![to.clone()]), options)?;
        let (Some(without), Some(with)) = (sizing.figure_in(battle, options)?, with) else {
            return Ok(None);
        };
        let (wanted, before) = (with.value(), without.value());
        let value = |figure: Option<Estimate>| figure.map_or(before, Estimate::value);
        let mut worth = Self {
            setting,
            value: Some(to),
            without,
            with,
            dice: 0.0,
            noun: battle.game.counted_in,
            beyond: false,
        };
        if (wanted - before).abs() < ROUNDING {
            return Ok(Some(worth));
        }

        // From the force's own size, in the direction that moves the figure the same way.
        let units = battle
            .cell(0)
            .get(battle.game.size(sizing.side))
            .size()
            .unwrap_or(0) as usize;
        let mut sizes = sizing.sizes();
        let dice_raise_it = match sizing.figure.favours() {
            Some(favours) => favours == sizing.side,
            None => !sizes.contains(&(units + 1)) || value(sizing.figure_at(units + 1)?) >= before,
        };
        if dice_raise_it == (wanted > before) {
            sizes.retain(|size| (units + 1..=units + units.max(24)).contains(size));
        } else {
            sizes.retain(|&size| size < units);
            sizes.reverse();
        }

        let found = search(&sizes, |size| {
            let moved = value(sizing.figure_beside(size, wanted)?) - before;
            Ok(moved / (wanted - before) >= 1.0)
        })?;
        sizes.insert(0, units);
        let mut size = sizes[sizes.len() - 1] as f64;
        if let Some(at) = found {
            let (near, far) = (sizes[at], sizes[at + 1]);
            let short = value(sizing.figure_at(near)?);
            let past = value(sizing.figure_at(far)?);
            size = near as f64 + (far as f64 - near as f64) * (wanted - short) / (past - short);
        }
        // A simulation that never saw a loss cannot say how many more dice would do as well.
        let is_certain =
            sizing.figure.scale() == Scale::Chance && !with.is_exact() && wanted == 1.0;
        (worth.dice, worth.beyond) = (size - units as f64, found.is_none() || is_certain);
        worth.dice -= f64::from(found.is_some() && is_certain);
        Ok(Some(worth))
    }
}

/// What each value of a compared setting is worth beside the first, in the middle matchup.
pub struct Worths {
    pub battle: Grid,
    pub side: Side,
    pub worths: Vec<Worth>,
}

impl Worths {
    /// `None` unless the setting is a side's own, or an advantage.
    pub fn of(variants: &Variants, figure: &Figure, runner: &Runner) -> Result<Option<Self>> {
        let (setting, plan) = (variants.setting, &variants.plans[0][0]);
        let side = setting
            .side()
            .or(setting.advantage.and(Some(Side::Attacker)));
        // One unit in place of another changes far more than its dice.
        let side = side.filter(|_| !plan.grid.game.is_battle());
        let Some(side) = side.filter(|_| variants.values.iter().all(|own| own.army().is_none()))
        else {
            runner.task.advance(1.0);
            return Ok(None);
        };
        let (grid, options) = (&plan.grid, &plan.options);
        let axes = grid.axes().iter().enumerate();
        let middle = axes.map(|(at, axis)| (axis.values.len() - 1) / 2 * grid.stride(at));
        let battle = grid.at(middle.sum());

        let plain = unnamed(&battle);
        let (others, mut worths) = (&variants.values[1..], Vec::new());
        for value in others {
            let pace = Pace::new(&runner.part(1.0 / others.len() as f64));
            let sizing = Sizing {
                battle: &plain,
                side,
                figure,
                options,
                pace,
            };

            worths.extend(Worth::of(sizing, setting, Some(value.clone()))?);
        }
        Ok(Some(Self {
            battle,
            side,
            worths,
        }))
    }
}
