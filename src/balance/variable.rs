//! A number or a rule that `solve` may change.

use std::sync::Arc;

use super::range;
use crate::dice::Side;
use crate::error::{Error, Result, place_of};
use crate::mechanics::Terrain;
use crate::mechanics::cancel_sum::settings::{COVER, GRIT, SHIFT};
use crate::mechanics::forces::FORCE;
use crate::settings::{Army, Kind, Setting, Unit, Value};
use crate::study::{Fights, Grid};
use crate::words::{excerpt, fold, hint, position};

pub struct Variable {
    /// Its column in CSV: `defender_grit`, `fortress.grit` or `Pikes.strength`.
    pub name: String,
    /// Its name in a sentence, after "the".
    pub label: String,
    pub values: Vec<Value>,
    /// What it is now.
    pub present: Vec<Value>,
    /// Whether values beyond its own are tried, if none of those will do.
    pub may_widen: bool,
    pub(super) kind: Kind,
    part: Part,
}

enum Part {
    Setting(&'static Setting),
    TerrainGrit(String),
    TerrainShift(String),
    /// A unit's name, and a column of its roster.
    Stat(String, &'static str),
}

impl Variable {
    /// Reads `SETTING=VALUES`, or `NAME.STAT=VALUES` for a terrain or a unit. The values may be
    /// `any`, which starts from those around the present one.
    pub fn read(fights: &Fights, text: &str) -> Result<Self> {
        let mut variable = Self::as_written(fights, text)?;
        if variable.values.is_empty() {
            variable.may_widen = true;
            variable.values = range::around(variable.kind, &variable.present[0]);
        }
        if variable.values.is_empty() {
            let problem = "list the values to try, with commas between";
            return Err(Error::setting(&variable.name, problem));
        }
        Ok(variable)
    }

    /// It has no values if they are `any`.
    fn as_written(fights: &Fights, text: &str) -> Result<Self> {
        let grid = &fights.scenarios[0].grid;
        let wrong = |problem: String| Error::setting("for", problem);
        let Some((name, values)) = text.split_once('=') else {
            let fix = "write, say, defender_grit=0..12 or fortress.grit=0..12";
            return Err(wrong(format!(
                "'{}' is not SETTING=VALUES: {fix}",
                excerpt(text)
            )));
        };
        let (name, values) = (name.trim(), Some(values).filter(|own| fold(own) != "any"));
        let split = name.rsplit_once('.').or(name.rsplit_once([' ', '_', '-']));
        let (owner, stat) = split
            .filter(|_| grid.game.find(name).is_none())
            .unwrap_or_default();
        let owner = owner
            .trim_start_matches("terrain.")
            .trim_start_matches("unit.");

        let units: Vec<Arc<Unit>> = fights.grids().flat_map(fielded).collect();
        if let Some(unit) = units.iter().find(|unit| fold(&unit.name) == fold(owner)) {
            return Self::of_unit(grid, unit, stat, values);
        }
        let terrains = match grid.game.has(&COVER) {
            true => grid.rulebook.terrains(),
            false => &[],
        };
        let mut names: Vec<&str> = terrains.iter().map(|(name, _)| name.as_str()).collect();
        if let Some(at) = position(owner, &names) {
            return Self::of_terrain(names[at], terrains[at].1, stat, values);
        }
        if name.contains('.') {
            names.extend(units.iter().map(|unit| unit.name.as_str()));
            names.sort_unstable();
            names.dedup();
            let (shown, hint) = (excerpt(owner), hint(owner, &names));
            return Err(wrong(format!(
                "'{shown}' is no terrain, and no unit of these matchups: {hint}"
            )));
        }

        let setting = grid.game.setting(name)?;
        Ok(Self {
            name: setting.name.to_owned(),
            label: setting.label.to_owned(),
            values: values_of(grid.clone(), setting, values)?,
            present: grid.axis(setting).values,
            may_widen: false,
            kind: setting.kind,
            part: Part::Setting(setting),
        })
    }

    fn of_unit(grid: &Grid, unit: &Unit, stat: &str, values: Option<&str>) -> Result<Self> {
        let mut stats: Vec<_> = grid.game.settings().collect();
        stats.retain(|own| own.side() == Some(Side::Attacker) && own.stat_name() != "reserves");
        let columns: Vec<&str> = stats.iter().map(|own| own.stat_name()).collect();
        let at = place_of("stat", stat, &columns)?;

        let (setting, name) = (stats[at], format!("{}.{}", unit.name, columns[at]));
        let read = values_of(Grid::new(grid.game, grid.rulebook.clone()), setting, values);
        let usual = grid.game.defaults().get(setting).clone();
        Ok(Self {
            label: format!("{} of {}", setting.stat_label(), unit.name),
            values: read.map_err(|error| renamed(error, &name))?,
            may_widen: false,
            kind: setting.kind,
            present: vec![unit.profile.get(columns[at]).cloned().unwrap_or(usual)],
            part: Part::Stat(unit.name.clone(), columns[at]),
            name,
        })
    }

    fn of_terrain(name: &str, terrain: Terrain, stat: &str, values: Option<&str>) -> Result<Self> {
        let (label, like, present, part) = match fold(stat).as_str() {
            "grit" => ("Grit", &GRIT, terrain.grit, Part::TerrainGrit(name.into())),
            "shift" => (
                "shift",
                &SHIFT,
                terrain.shift,
                Part::TerrainShift(name.into()),
            ),
            _ => {
                let problem = format!(
                    "a terrain has no '{}': use {name}.grit or {name}.shift",
                    excerpt(stat)
                );
                return Err(Error::setting("for", problem));
            }
        };
        let full_name = format!("{name}.{}", fold(stat));
        let read = values.map_or(Ok(Vec::new()), |values| like[0].read(values));
        Ok(Self {
            values: read.map_err(|error| renamed(error, &full_name))?,
            name: full_name,
            label: format!("{label} of {name} terrain"),
            present: vec![Value::Number(present)],
            may_widen: false,
            kind: like[0].kind,
            part,
        })
    }

    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// The grid with one of its values.
    pub fn apply(&self, mut grid: Grid, choice: usize) -> Result<Grid> {
        let value = &self.values[choice];
        let number = value.number().unwrap_or(0);
        match &self.part {
            // A table from a file is known only to the grid that read it.
            Part::Setting(setting) => match value {
                Value::Name(name) => grid.set(setting.name, name),
                _ => Ok(grid.with(setting, vec![value.clone()])),
            },
            Part::Stat(name, column) => {
                for side in Side::BOTH {
                    let mut forces = grid.axis(&FORCE[side]).values;
                    for force in &mut forces {
                        if let Some(army) = force.army() {
                            *force = with_stat(army, name, column, value).into();
                        }
                    }
                    grid.put(&FORCE[side], forces);
                }
                Ok(grid)
            }
            Part::TerrainGrit(name) => {
                let shift = grid.rulebook.terrain(name).shift;
                grid.terrain(name, number, shift)
            }
            Part::TerrainShift(name) => {
                let grit = grid.rulebook.terrain(name).grit;
                grid.terrain(name, grit, number)
            }
        }
    }

    /// The steps from the present value to one of its own. Any other word is one step away.
    pub fn distance(&self, choice: usize) -> f64 {
        let value = &self.values[choice];
        let steps = |present: &Value| match present.size().zip(value.size()) {
            Some((from, to)) if from != to => from.abs_diff(to),
            _ => u32::from(present != value),
        };
        self.present.iter().map(steps).min().unwrap_or(0).into()
    }
}

fn values_of(grid: Grid, setting: &'static Setting, text: Option<&str>) -> Result<Vec<Value>> {
    match text {
        Some(text) => Ok(grid.set(setting.name, text)?.axis(setting).values),
        None => Ok(Vec::new()),
    }
}

/// Every unit that a grid names.
fn fielded(grid: &Grid) -> Vec<Arc<Unit>> {
    let mut units = Vec::new();
    for side in Side::BOTH {
        if grid.names_units(side) {
            let forces = grid.axis(&FORCE[side]).values;
            for army in forces.iter().filter_map(Value::army) {
                units.extend(army.kinds.iter().map(|kind| kind.unit.clone()));
            }
        }
    }
    units
}

fn with_stat(army: &Army, name: &str, column: &'static str, value: &Value) -> Army {
    let mut kinds = army.kinds.clone();
    for kind in kinds.iter_mut().filter(|kind| kind.unit.name == name) {
        Arc::make_mut(&mut kind.unit)
            .profile
            .insert(column, value.clone());
    }
    Army::new(kinds)
}

/// An error in a value that was read as another setting's, put down to the variable.
fn renamed(error: Error, name: &str) -> Error {
    match error {
        Error::Setting { problem, .. } => Error::setting(name, problem),
        other => other,
    }
}
