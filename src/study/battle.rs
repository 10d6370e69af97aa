//! One battle: its forces and its rules.

use std::fmt::Display;
use std::sync::Arc;

use super::{Grid, Odds, Plan, Roll, Roster, Runner};
use crate::dice::Side;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::{Mechanic, Rolls, Rulebook, RulesFile};
use crate::table::Table;

/// One battle: a mechanic, and one value for each of its settings.
///
/// Settings have the names and the values that they have in a study file.
///
/// ```
/// use battleodds::{Battle, Engine, Force, Mechanic, Options};
///
/// let risk = Battle::fight(Mechanic::Scrud)
///     .set("attacker", Force::new().with(10, 6, 0)?)?
///     .set("defender", 10)?
///     .set("defeats_per_loss", 1)?
///     .set("ties", "defender")?
///     .set("attacker_max_dice", 3)?
///     .set("defender_max_dice", 2)?;
/// let odds = risk.odds(&Options::new().engine(Engine::Exact))?;
/// assert_eq!(format!("{:.3}", odds.measure("result")?.chance("attacker").value()), "0.568");
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Battle(pub(crate) Grid);

impl Battle {
    /// One round of a mechanic, with every setting at its default.
    pub fn round(mechanic: Mechanic) -> Self {
        Self(Grid::round(mechanic))
    }

    /// A fight to the finish, with every setting at its default.
    pub fn fight(mechanic: Mechanic) -> Self {
        Self(Grid::fight(mechanic))
    }

    /// A battle between armies of named units, with every setting at its default.
    ///
    /// ```
    /// use battleodds::{Battle, Mechanic, Options, Roster};
    ///
    /// let roster = Roster::from_bytes("army", b"name,dice,charge\nFoot,5,\nHorse,4,3")?;
    /// let battle = Battle::armies(Mechanic::CancelSum)?
    ///     .units(&roster)
    ///     .set("attacker", "4 Foot + 2 Horse")?
    ///     .set("defender", "3 Foot")?;
    /// let odds = battle.odds(&Options::new().trials(1000))?;
    /// assert!(odds.measure("result")?.chance("attacker").value() > 0.9);
    /// assert!(odds.measure("attacker_left")?.chance("Horse=2").value() > 0.0);
    /// # Ok::<(), battleodds::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the mechanic has no sides.
    pub fn armies(mechanic: Mechanic) -> Result<Self> {
        Grid::battle(mechanic).map(Self)
    }

    /// Gives a setting its value.
    ///
    /// # Errors
    /// If the mechanic has no such setting, or the value is not allowed or is several.
    pub fn set(self, setting: &str, value: impl Display) -> Result<Self> {
        Self::of(self.0.set(setting, value)?)
    }

    /// Uses this results table, under this name.
    ///
    /// # Errors
    /// If the mechanic reads no table.
    pub fn table(self, name: &str, table: Table) -> Result<Self> {
        self.0.table(name, table).map(Self)
    }

    /// Adds or changes a terrain, as [`Grid::terrain`] does.
    ///
    /// # Errors
    /// If the Grit is outside −1,000 to 1,000, or the shift outside −20 to 20.
    pub fn terrain(self, name: &str, grit: i32, shift: i32) -> Result<Self> {
        self.0.terrain(name, grit, shift).map(Self)
    }

    /// Lets its forces name these units, as [`Grid::units`] does.
    pub fn units(self, roster: &Roster) -> Self {
        Self(self.0.units(roster))
    }

    /// A setting's value, in words that [`Self::set`] reads. Where a force names units,
    /// `attacker_dice` and `defender_dice` give its dice.
    ///
    /// # Errors
    /// If the mechanic has no such setting.
    pub fn get(&self, setting: &str) -> Result<String> {
        if let Some(side) = setting.strip_suffix("_dice").and_then(Side::named) {
            let force = self.0.game.setting(side.name())?;
            return Ok(self.0.cell(0).force(force).to_string());
        }
        let setting = self.0.game.setting(setting)?;
        Ok(self.0.cell(0).get(setting).to_string())
    }

    /// What was left out or guessed in reading its table and its roster, as in [`Grid::notes`].
    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    /// The odds of each of its measures.
    ///
    /// # Errors
    /// If the settings do not go together, or exact odds would cost too much.
    pub fn odds(&self, options: &Options) -> Result<Odds> {
        let plan = Plan::new(&self.0, options)?;
        Ok(plan.odds(&Runner::new(&()))?.remove(0))
    }

    /// Resolves it once. A side whose faces are given needs no force: it has the d6 to roll them.
    ///
    /// # Errors
    /// If the settings do not go together, or the faces given do not suit the dice.
    pub fn roll(&self, rolls: &Rolls) -> Result<Roll> {
        Roll::new(self.0.clone(), rolls)
    }

    /// The one battle of a grid that has no axes.
    pub(crate) fn of(grid: Grid) -> Result<Self> {
        match grid.axes().first() {
            Some(axis) => Err(Error::setting(
                axis.setting.name,
                format!("one battle takes one value, such as {}", axis.values[0]),
            )),
            None => Ok(Self(grid)),
        }
    }
}

impl RulesFile {
    /// One round of these rules, with every setting at its default. [`Grid::from`] makes a grid of it.
    pub fn round(&self) -> Battle {
        self.lasting(false)
    }

    /// A fight to the finish, likewise.
    pub fn fight(&self) -> Battle {
        self.lasting(true)
    }

    /// A battle between armies of named units, likewise.
    ///
    /// # Errors
    /// As for [`Battle::armies`].
    pub fn armies(&self) -> Result<Battle> {
        Ok(Battle(self.fight().0.in_game(self.mechanic.battle()?)))
    }

    fn lasting(&self, to_the_finish: bool) -> Battle {
        let mut rulebook = Rulebook::default();
        rulebook.add_rules(self.clone());
        Battle(Grid::new(
            self.mechanic.game(to_the_finish),
            Arc::new(rulebook),
        ))
    }
}

impl From<Battle> for Grid {
    fn from(battle: Battle) -> Self {
        battle.0
    }
}
