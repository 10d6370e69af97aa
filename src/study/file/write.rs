//! Writes a sweep as a study that stands alone.

use toml::{Table, Value};

use super::Sweep;
use super::sections::VERSION;
use crate::mechanics::Rulebook;
use crate::settings::Kind;
use crate::study::{Fights, Grid, Scenario};

/// A section, and its keys, some of which may be repeated.
type Keys<'a> = (&'a str, Vec<(&'a str, String)>);

impl Sweep {
    /// A study of this sweep. `balance` gives it scenarios on the same table, and further sections.
    pub fn to_study(&self, balance: Option<(&Fights, [Keys; 2])>) -> String {
        let mut study = rulebook(&self.grid);
        let text = |text: &dyn ToString| Value::from(text.to_string());
        let mut defaults = Table::new();
        defaults.extend(
            self.options
                .engine
                .map(|engine| ("engine".into(), text(&engine))),
        );
        defaults.insert("trials".into(), (self.options.trials as i64).into());
        let seed = i64::try_from(self.options.seed);
        defaults.insert(
            "seed".into(),
            seed.map_or(text(&self.options.seed), Value::from),
        );
        study.insert("defaults".into(), defaults.into());
        let mut sweep = Table::new();
        sweep.insert("name".into(), text(&self.name));
        sweep.insert("mechanic".into(), text(&self.grid.game.mechanic));
        sweep.insert("fight".into(), self.grid.game.fight.into());
        sweep.extend(settings(&self.grid));
        sweep.insert("by".into(), text(&self.figure));
        study.insert("sweep".into(), vec![sweep].into());
        if let Some((fights, sections)) = balance {
            let scenarios = fights
                .scenarios
                .iter()
                .map(|Scenario { name, weight, grid }| {
                    let own = [
                        ("name".into(), text(name)),
                        ("weight".into(), (*weight).into()),
                    ];
                    own.into_iter().chain(settings(grid)).collect::<Table>()
                });
            study.insert("scenario".into(), scenarios.collect::<Vec<_>>().into());
            for (name, keys) in sections.into_iter().filter(|section| !section.1.is_empty()) {
                let section = keys.chunk_by(|a, b| a.0 == b.0).map(|same| match same {
                    [(key, only)] => ((*key).to_owned(), text(only)),
                    _ => (
                        same[0].0.to_owned(),
                        same.iter()
                            .map(|key| text(&key.1))
                            .collect::<Vec<_>>()
                            .into(),
                    ),
                });
                study.insert(name.into(), section.collect::<Table>().into());
            }
        }
        format!("# Run with: battleodds run study.toml\nversion = {VERSION}\n\n{study}")
    }
}

fn settings(grid: &Grid) -> Table {
    let settings = grid.given().map(|axis| {
        let value = match &axis.values[..] {
            [only] => only.number().map_or(only.to_string().into(), Value::from),
            _ if axis.is_numeric() => axis.written().into(),
            values => values
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .into(),
        };
        (axis.setting.name.to_owned(), value)
    });
    settings.collect()
}

/// The terrains and tables that are not built in.
fn rulebook(grid: &Grid) -> Table {
    let (own, built_in) = (&grid.rulebook, Rulebook::default());
    let terrains = own
        .terrains()
        .iter()
        .filter(|terrain| !built_in.terrains().contains(terrain));
    let terrains = terrains.map(|(name, terrain)| {
        let numbers = [
            ("grit".into(), terrain.grit.into()),
            ("shift".into(), terrain.shift.into()),
        ];
        (name.clone(), Table::from_iter(numbers).into())
    });
    let setting = grid
        .game
        .settings()
        .find(|setting| setting.kind == Kind::Table);
    let names = setting
        .map(|setting| grid.axis(setting).values)
        .unwrap_or_default();
    let tables = names.iter().map(ToString::to_string).filter_map(|name| {
        let table = own
            .table(&name)
            .ok()
            .filter(|table| built_in.table(&name).ok() != Some(table))?;
        Some((
            name,
            Table::from_iter([("csv".into(), table.to_csv().into())]).into(),
        ))
    });
    let sections = [
        ("terrain", terrains.collect::<Table>()),
        ("tables", tables.collect()),
    ];
    let used = sections
        .into_iter()
        .filter(|section| setting.is_some() && !section.1.is_empty());
    used.map(|(name, section)| (name.to_owned(), section.into()))
        .collect()
}
