//! Flags that several commands share. Those of the settings follow from their declarations.

use clap::{Arg, ArgAction};

use crate::mechanics::{Game, Mechanic};
use crate::settings::{Kind, Setting};
use crate::words::{distinct, list};

/// A flag that takes a value, and is known by its name in a study file too.
pub fn flag(name: &'static str, value: &'static str, help: &str) -> Arg {
    Arg::new(name)
        .long(name.replace('_', "-"))
        .aliases(name.contains('_').then_some(name))
        .value_name(value)
        .help(help.to_owned())
        .allow_hyphen_values(true)
}

/// A flag that means `true` by itself.
pub fn switch(name: &'static str, help: &str) -> Arg {
    let arg = flag(name, "YES|NO", help).allow_hyphen_values(false);
    arg.num_args(0..=1)
        .default_missing_value("true")
        .action(ArgAction::Set)
}

pub fn mechanic() -> Arg {
    Arg::new("mechanic")
        .value_name("MECHANIC")
        .required(true)
        .help(mechanics())
}

/// What may be named as a mechanic.
pub fn mechanics() -> String {
    let own = ["a file of your own rules, such as melee.rules"];
    list(&[&Mechanic::NAMES[..], &own].concat(), "or")
}

pub fn by() -> Arg {
    let help = "The figure to show or judge by: a chance (result=attacker, defender_effects=retreat, \
                \"winner_row>=4\") or a measure's average (net_losses)";
    flag("by", "FIGURE", help)
}

pub fn common(engine: &str) -> [Arg; 6] {
    let engine = format!("simulate, exact or auto [default: {engine}]");
    let trials = "Battles to roll for each matchup: 1000000, 1e6 or 1M [default: 1,000,000]";
    let precision = "Enough trials for chances to within this, such as 0.05%";
    let format = "table, csv, json or markdown [default: table]";
    [
        flag("engine", "ENGINE", &engine),
        flag("trials", "N", trials),
        flag("precision", "POINTS", precision).conflicts_with("trials"),
        flag("seed", "N", "The seed of the dice [default: 1991]"),
        flag("threads", "N", "Threads to use [default: every core]"),
        flag("format", "FORMAT", format),
    ]
    .map(|arg| arg.help_heading("Common options"))
}

/// Every mechanic's settings. Those that no `offered` game has are hidden, and are there so that
/// giving one gets an explanation.
pub fn settings(offered: impl Fn(&Game) -> bool) -> Vec<Arg> {
    let names = Game::all_with_battles().flat_map(Game::settings);
    let names = distinct(names.map(|own| own.name));
    let arg = |name: &'static str| {
        let games = Game::all_with_battles().filter(|game| offered(game));
        let owner = |game: &Game| {
            let (mechanic, setting) = (game.mechanic, game.find(name)?);
            Some(
                match game.is_battle() && !mechanic.game(true).has(setting) {
                    true => ("units that pair off".to_owned(), setting),
                    false => (mechanic.to_string(), setting),
                },
            )
        };
        let owners = distinct(games.filter_map(owner));
        let Some(&(ref mechanic, first)) = owners.first() else {
            return flag(name, "VALUES", "").num_args(0..=1).hide(true);
        };
        let help = match owners.iter().all(|owner| owner.1 == first) {
            true => help(first),
            false => owners
                .iter()
                .map(|(mechanic, own)| format!("{mechanic}: {}", help(own)))
                .collect::<Vec<_>>()
                .join("\n"),
        };
        let heading = match owners.len() {
            1 => format!("Settings of {mechanic}"),
            _ => "Settings (several values, as in 1..12, 0..9:3 or 0,2,5, make a grid)".to_owned(),
        };
        if first.kind == Kind::YesNo {
            switch(name, &help)
        } else {
            flag(name, "VALUES", &help)
        }
        .help_heading(heading)
    };
    names.into_iter().map(arg).collect()
}

pub fn setting(setting: &Setting) -> Arg {
    flag(setting.name, "VALUES", &help(setting))
}

fn help(setting: &Setting) -> String {
    format!(
        "{}. Use {} [default: {}]",
        setting.help,
        setting.allowed(),
        setting.default
    )
}
