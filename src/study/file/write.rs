//! Writes a sweep as a study that stands alone.

use toml::{Table, Value, toml};

use super::Sweep;
use super::sections::VERSION;
use crate::mechanics::Rulebook;
use crate::settings::Kind;
use crate::study::{Grid, Scenario};

/// Keys and their values. A key may be repeated.
type Keys<'a> = [(&'a str, String)];

impl Sweep {
    /// A study of this sweep, with any scenarios on the same table, and further sections by name.
    pub fn to_study(&self, scenarios: &[Scenario], sections: &[(&str, &Keys)]) -> String {
        let mut study = rulebook(&self.grid);

        let mut defaults = Table::new();
        if let Some(engine) = self.options.engine {
            put(&mut defaults, "engine", engine.to_string());
        }
        put(&mut defaults, "trials", self.options.trials as i64);
        match i64::try_from(self.options.seed) {
            Ok(seed) => put(&mut defaults, "seed", seed),
            Err(_) => put(&mut defaults, "seed", self.options.seed.to_string()),
        }
        put(&mut study, "defaults", defaults);

        let mut sweep = Table::new();
        put(&mut sweep, "name", self.name.as_str());
        put(&mut sweep, "mechanic", self.grid.game.mechanic.to_string());
        put(&mut sweep, "fight", self.grid.game.fight);
        put_settings(&mut sweep, &self.grid);
        put(&mut sweep, "by", self.figure.to_string());
        put(&mut study, "sweep", vec![sweep]);

        if !scenarios.is_empty() {
            put(
                &mut study,
                "scenario",
                Vec::from_iter(scenarios.iter().map(scenario)),
            );
        }
        for (name, keys) in sections.iter().filter(|(_, keys)| !keys.is_empty()) {
            put(&mut study, name, section(keys));
        }
        format!("# Run with: battleodds run study.toml\nversion = {VERSION}\n\n{study}")
    }
}

fn put(table: &mut Table, key: &str, value: impl Into<Value>) {
    table.insert(key.to_owned(), value.into());
}

fn scenario(scenario: &Scenario) -> Table {
    let mut table = Table::new();
    put(&mut table, "name", scenario.name.as_str());
    put(&mut table, "weight", scenario.weight);
    put_settings(&mut table, &scenario.grid);
    table
}

/// A key that is repeated becomes a list.
fn section(keys: &Keys) -> Table {
    let mut table = Table::new();
    for same in keys.chunk_by(|a, b| a.0 == b.0) {
        let values: Vec<&str> = same.iter().map(|(_, value)| value.as_str()).collect();
        match values[..] {
            [only] => put(&mut table, same[0].0, only),
            _ => put(&mut table, same[0].0, values),
        }
    }
    table
}

fn put_settings(table: &mut Table, grid: &Grid) {
    for axis in grid.given() {
        let value = match &axis.values[..] {
            [only] => only.number().map_or(only.to_string().into(), Value::from),
            _ if axis.is_numeric() => axis.written().into(),
            values => Vec::from_iter(values.iter().map(ToString::to_string)).into(),
        };
        put(table, axis.setting.name, value);
    }
}

/// The terrains and tables that are not built in.
fn rulebook(grid: &Grid) -> Table {
    let Some(setting) = grid.game.settings().find(|s| s.kind == Kind::Table) else {
        return Table::new();
    };
    let (own, built_in) = (&grid.rulebook, Rulebook::default());

    let mut terrains = Table::new();
    for named @ (name, terrain) in own.terrains() {
        if !built_in.terrains().contains(named) {
            let (grit, shift) = (terrain.grit, terrain.shift);
            put(&mut terrains, name, toml! { grit = grit shift = shift });
        }
    }

    let mut tables = Table::new();
    for name in grid.axis(setting).values.iter().map(ToString::to_string) {
        if let Ok(table) = own.table(&name)
            && built_in.table(&name).ok() != Some(table)
        {
            let csv = table.to_csv();
            put(&mut tables, &name, toml! { csv = csv });
        }
    }

    let mut study = toml! { terrain = terrains tables = tables };
    study.retain(|_, section| section.as_table().is_some_and(|s| !s.is_empty()));
    study
}
