//! The fights that a game will really see.

use super::roster::fields_in_turn;
use super::{Grid, Plan};
use crate::dice::Side;
use crate::engine::{Engine, Options};
use crate::error::{Error, Result, place_of};
use crate::settings::Setting;
use crate::words::{excerpt, joined, shorten};

/// A named grid, whose cells share its weight.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub weight: f64,
    pub grid: Grid,
}

/// The fights over which a results table is judged: grids, each with a name and a weight.
///
/// ```
/// use battleodds::{Fights, Grid, Mechanic};
///
/// let melee = Grid::round(Mechanic::CancelSum).set("defender_grit", "2..4")?;
/// let even = melee.clone().set("attacker", 6)?.set("defender", 6)?;
/// let storm = melee.set("attacker", 10)?.set("defender", 5)?;
/// let fights = Fights::new().scenario("even", 3.0, even)?.scenario("two to one", 1.0, storm)?;
/// assert_eq!(fights.cells(), 6);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Fights {
    pub(crate) scenarios: Vec<Scenario>,
    /// What was assumed because the designer named no fights.
    pub(crate) assumed: Vec<String>,
}

impl Fights {
    /// No fights yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The battles of a grid. If it sets no force and no Grit, they are those of ordinary play:
    /// 4 to 8 dice a side, and Grit from 2 to 5.
    pub fn ordinary(mut grid: Grid) -> Self {
        let ordinary = |setting: &'static Setting| Some((setting, setting.ordinary?));
        let mut settings: Vec<_> = grid.game.settings().filter_map(ordinary).collect();
        if settings.iter().any(|(setting, _)| grid.is_given(setting)) {
            settings.clear();
        }
        // A default that another setting has changed stands: nobody answers a bombardment.
        let (cell, defaults) = (grid.cell(0), grid.game.defaults());
        settings.retain(|(setting, _)| cell.get(setting) == defaults.get(setting));
        let mut assumed = Vec::new();
        for (setting, values) in settings {
            let read = setting.read(values).expect("ordinary values are allowed");
            grid.put(setting, read);
            assumed.push(grid.axis(setting).phrase(&grid.names));
        }
        Self {
            assumed,
            ..Self::of(grid)
        }
    }

    /// With a roster and no forces, every unit against every other. Otherwise, ordinary play.
    pub(crate) fn usual(mut grid: Grid) -> Result<Self> {
        let is_unset = |side: Side| {
            let force = grid.game.force(side);
            force.is_some_and(|force| !grid.is_given(force))
        };
        if grid.roster.is_none() || !Side::BOTH.into_iter().all(is_unset) {
            return Ok(Self::ordinary(grid));
        }
        let (all, assumed) = match fields_in_turn(grid.game) {
            true => ("all", "every unit against every other"),
            false => ("6 all", "six of every unit against six of every other"),
        };
        for side in Side::BOTH {
            grid.read(side.name(), &[all])?;
        }
        Ok(Self {
            assumed: vec![assumed.into()],
            ..Self::of(grid)
        })
    }

    /// Just the battles of a grid.
    pub(crate) fn of(grid: Grid) -> Self {
        let (name, weight) = ("all".into(), 1.0);
        Self {
            scenarios: vec![Scenario { name, weight, grid }],
            assumed: Vec::new(),
        }
    }

    /// Adds a grid. Its cells share its weight, and a goal can name it.
    ///
    /// # Errors
    /// If the name is taken, or the weight is not a positive number.
    pub fn scenario(mut self, name: &str, weight: f64, grid: Grid) -> Result<Self> {
        if !(1e-9..=1e9).contains(&weight) {
            let problem = format!("{weight} is not allowed: use a number above 0, up to a billion");
            return Err(Error::setting("weight", problem));
        }
        if self.find(name).is_ok() {
            let problem = format!("two scenarios are called '{}': rename one", excerpt(name));
            return Err(Error::setting("name", problem));
        }
        self.scenarios.push(Scenario {
            name: name.to_owned(),
            weight,
            grid,
        });
        Ok(self)
    }

    /// How many battles there are in all.
    pub fn cells(&self) -> usize {
        self.grids().map(Grid::cells).fold(0, usize::saturating_add)
    }

    /// The place of a scenario.
    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let names: Vec<&String> = self.scenarios.iter().map(|own| &own.name).collect();
        place_of("scenario", name, &names)
    }

    pub(crate) fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.scenarios.iter().map(|scenario| &scenario.grid)
    }

    /// Each scenario's plan, under `auto` unless an engine was chosen.
    pub(crate) fn plans(&self, options: &Options) -> Result<Vec<Plan>> {
        if self.scenarios.is_empty() {
            let problem = "there are no fights to judge: add a scenario";
            return Err(Error::setting("scenario", problem));
        }
        let options = options.or_engine(Engine::Auto);
        self.grids().map(|grid| Plan::new(grid, &options)).collect()
    }

    /// The share of all the fights that each cell of a scenario has.
    pub(crate) fn cell_weight(&self, scenario: usize) -> f64 {
        let total: f64 = self.scenarios.iter().map(|scenario| scenario.weight).sum();
        let Scenario { weight, grid, .. } = &self.scenarios[scenario];
        weight / total / grid.cells() as f64
    }

    /// The same fights, with a change to every grid.
    pub(crate) fn changed(&self, mut change: impl FnMut(Grid) -> Result<Grid>) -> Result<Self> {
        let mut fights = self.clone();
        for scenario in &mut fights.scenarios {
            scenario.grid = change(scenario.grid.clone())?;
        }
        Ok(fights)
    }

    /// The share of the work that a scenario is.
    pub(crate) fn share(&self, scenario: usize) -> f64 {
        self.scenarios[scenario].grid.cells() as f64 / self.cells() as f64
    }

    pub(crate) fn are_to_the_finish(&self) -> bool {
        self.grids().any(|grid| grid.game.fight)
    }

    /// The same matchups, fought to the finish or for one round.
    pub(crate) fn lasting(&self, to_the_finish: bool) -> Self {
        let mut fights = self.clone();
        for Scenario { grid, .. } in &mut fights.scenarios {
            *grid = grid.in_game(grid.game.mechanic.game(to_the_finish));
        }
        fights
    }

    /// Refuses a mechanic that has no results table.
    pub(crate) fn check_reads_a_table(&self) -> Result<()> {
        match self.grids().find(|grid| !grid.game.reads_a_table()) {
            None => Ok(()),
            Some(grid) if grid.game.is_a_crt() => {
                let problem = "a combat results table has no thresholds, and is judged by 'audit crt' and 'tune crt'";
                Err(Error::setting("mechanic", problem))
            }
            Some(grid) => {
                let title = grid.game.mechanic.title();
                let problem = format!("{title} has no results table: use cancel-sum, or try solve");
                Err(Error::setting("mechanic", problem))
            }
        }
    }

    /// A sentence for each scenario. Settings that `shown` picks out are left to the caller.
    pub(crate) fn describe(&self, shown: impl Fn(&Setting) -> bool) -> Vec<String> {
        const MOST_DESCRIBED: usize = 4;
        let describe = |Scenario { name, weight, grid }: &Scenario| match self.scenarios.len() {
            1 => grid.describe(&shown),
            _ => format!("{name} (weight {weight}): {}", grid.describe(&shown)),
        };
        if self.scenarios.len() <= MOST_DESCRIBED {
            return self.scenarios.iter().map(describe).collect();
        }
        let names = self.scenarios.iter().map(|own| &own.name);
        let (count, names) = (self.scenarios.len(), shorten(&joined(names, ", "), 160));
        vec![format!("the study's {count} scenarios ({names})")]
    }

    /// Says what was assumed, if anything was.
    pub(crate) fn assumption(&self) -> Option<String> {
        let assumed = joined(&self.assumed, "; ");
        (!assumed.is_empty()).then(|| format!("assuming, as none were given: {assumed}"))
    }
}
