//! The fields of the page, and the states that it can start from.

use serde_json::{Map, Value as Json, json};

use super::Workbench;
use crate::balance::Goals;
use crate::engine::Options;
use crate::mechanics::{Game, Mechanic};
use crate::settings::{Kind, Setting};
use crate::study::{Fights, Grid, Study};
use crate::words::{capital, joined};

/// The name under which a study's table file is offered. Commas would make it a list.
pub fn table_name(file: &str) -> String {
    file.replace(',', " ")
}

pub fn form(workbench: &Workbench) -> Json {
    let games = Game::all().map(|game| {
        let settings: Vec<Json> = game.settings().map(|setting| field(workbench, setting)).collect();
        let reads_table = game.find("table").is_some();
        json!({ "mechanic": game.mechanic.to_string(), "title": game.mechanic.title(), "fight": game.fight,
                "settings": settings, "by": game.by, "balances": reads_table && !game.fight })
    });
    let study = workbench.study.as_ref();
    let ordinary = Fights::ordinary(Grid::round(Mechanic::CancelSum));
    let mut starts = Vec::new();
    for sweep in study.iter().flat_map(|study| &study.sweeps) {
        starts.push(start(
            &sweep.name,
            &sweep.grid,
            &sweep.options,
            Some(sweep.figure.to_string()),
        ));
    }
    for (study, scenario) in study
        .iter()
        .flat_map(|study| study.fights.scenarios.iter().map(move |s| (study, s)))
    {
        starts.push(start(
            &format!("scenario: {}", scenario.name),
            &scenario.grid,
            &study.options,
            None,
        ));
    }
    starts.push(start(
        "ordinary melee",
        &ordinary.scenarios[0].grid,
        &Options::new(),
        None,
    ));
    let weighs = study.is_some_and(|study| {
        study.fights.cells() > 0 && study.fights.check_reads_a_table().is_ok()
    });
    json!({ "games": games.collect::<Vec<_>>(), "starts": starts, "scenarios": weighs,
            "goals": study.map(goals).unwrap_or_default(), "help": Map::from_iter(Goals::KEYS.map(|(name, help)| (name.into(), help.into()))) })
}

fn field(workbench: &Workbench, setting: &Setting) -> Json {
    let rulebook = &workbench.rulebook;
    let choices: Vec<&str> = match setting.kind {
        Kind::YesNo => vec!["true", "false"],
        Kind::Choice(choices) => choices.to_vec(),
        Kind::Terrain => rulebook
            .terrains()
            .iter()
            .map(|terrain| terrain.0.as_str())
            .collect(),
        Kind::Table => rulebook
            .tables()
            .iter()
            .map(|table| table.0.as_str())
            .collect(),
        _ => Vec::new(),
    };
    let default: i32 = setting.default.parse().unwrap_or(1);
    // What the field's button offers as an axis.
    let range = match setting.kind {
        _ if !choices.is_empty() => Some(choices.join(",")),
        Kind::Number(least, _) if default < 50 => {
            Some(format!("{}..{}", (default - 2).max(least), default + 2))
        }
        Kind::Number(..) => Some(format!("{}..{default}:{}", default / 4, default / 4)),
        Kind::Limit(_) => Some("1..4".to_owned()),
        _ => None,
    };
    json!({ "name": setting.name, "label": capital(setting.label), "help": setting.help, "default": setting.default,
            "ours": setting.ours && setting.kind != Kind::Force, "choices": choices,
            "range": setting.ordinary.map(str::to_owned).or(range) })
}

fn start(name: &str, grid: &Grid, options: &Options, by: Option<String>) -> Json {
    let settings = grid.given().map(|axis| {
        let text = match axis.setting.kind {
            Kind::Table => joined(
                axis.values.iter().map(|name| table_name(&name.to_string())),
                ",",
            ),
            _ if axis.is_numeric() => axis.written(),
            _ => joined(&axis.values, ","),
        };
        (axis.setting.name.to_owned(), text.into())
    });
    let usual = Options::new();
    let chosen = [
        ("by", by.filter(|by| by != grid.game.by)),
        ("engine", options.engine.map(|engine| engine.to_string())),
        (
            "trials",
            (options.trials != usual.trials).then(|| options.trials.to_string()),
        ),
        (
            "seed",
            (options.seed != usual.seed).then(|| options.seed.to_string()),
        ),
    ];
    let options = chosen
        .into_iter()
        .filter_map(|(name, text)| Some((name.to_owned(), text?.into())));
    json!({ "name": name, "state": { "mechanic": grid.game.mechanic.to_string(), "fight": grid.game.fight,
            "settings": settings.collect::<Map<_, _>>(), "options": options.collect::<Map<_, _>>() } })
}

/// A study's goals, as the lines of the page's fields.
fn goals(study: &Study) -> Map<String, Json> {
    let mut lines: Vec<(&str, String)> = Vec::new();
    for entry in &study.tune {
        for value in &entry.values {
            lines.push((&entry.key, value.clone()));
        }
    }
    for goal in &study.goals {
        let bounds = match [&goal.min, &goal.max] {
            [Some(low), Some(high)] => format!("{low}..{high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, high] => format!("at most {}", high.as_deref().unwrap_or_default()),
        };
        let scenario = goal
            .scenario
            .as_ref()
            .map_or(String::new(), |name| format!("{name}: "));
        lines.push(("goal", format!("{scenario}{} {bounds}", goal.figure)));
    }
    let mut fields = Map::new();
    for (key, _) in Goals::KEYS {
        let own = lines.iter().filter(|line| line.0 == key);
        let text = joined(own.map(|line| &line.1), "\n");
        if !text.is_empty() {
            fields.insert(key.into(), text.into());
        }
    }
    fields
}
