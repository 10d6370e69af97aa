//! Each command's flags and help.

use std::path::PathBuf;

use clap::ArgAction::Append;
use clap::{Arg, Command, value_parser};

use super::flags::{self, flag, switch};
use crate::balance::{Goals, Limits};
use crate::dice::Side;
use crate::mechanics::{Game, Rolls, RulesFile};
use crate::study::Lettering;

const WITH_A_CHART: &str = "Write CSV, a chart and a page to this folder";

pub fn examples(lines: &[&str]) -> String {
    lines.iter().fold("Examples:".to_owned(), |text, line| {
        text + "\n  battleodds " + line
    })
}

fn about(command: Command, job: &'static str, lines: &[&str]) -> Command {
    command.about(job).after_help(examples(lines))
}

fn path(arg: Arg) -> Arg {
    arg.value_parser(value_parser!(PathBuf))
        .allow_hyphen_values(false)
}

fn out(help: &str) -> Vec<Arg> {
    let mut args = vec![
        path(flag("out", "DIR", help)),
        switch("svg", "Write each chart as SVG too"),
    ];
    args.extend(
        Lettering::KEYS
            .map(|(name, help)| flag(name, "TEXT", help).help_heading("Words on charts")),
    );
    args
}

fn out_without_charts() -> Arg {
    path(flag("out", "DIR", "Write CSV and a page to this folder"))
}

/// Where a designer's own rules and units come from.
fn sources() -> [Arg; 2] {
    let study = "A study, for its defaults, tables, terrains and units, and for its scenarios where \
                 many fights are judged. Settings given here override it";
    let units = "A roster, whose units' names can then be forces: --attacker \"3 Pikes\"";
    [
        path(flag("study", "FILE", study)),
        path(flag("units", "FILE", units)),
    ]
}

fn to_the_finish() -> Arg {
    switch("fight", "Fight to the finish, rather than one round")
}

fn in_battle() -> Arg {
    switch(
        "battle",
        "Fight a battle between armies of a roster's units",
    )
}

pub fn run(command: Command) -> Command {
    let job = "Run every sweep of a study, into CSV tables, charts and a report";
    about(
        command,
        job,
        &["run", "run --trials 10000 --out quick-look"],
    )
    .arg(path(
        Arg::new("study")
            .value_name("STUDY.toml")
            .help("Without one, the built-in study"),
    ))
    .args(out("The output folder"))
    .mut_arg("out", |out| out.default_value("output"))
    .args(flags::common("simulate"))
}

fn sweep(command: Command, offered: fn(&Game) -> bool) -> Command {
    let measure = flag(
        "measure",
        "NAME",
        "List the outcomes of these measures, or of all",
    );
    (command
        .arg(flags::mechanic())
        .args([flags::by(), measure.action(Append)]))
    .args(out("Write CSV, charts and a crib sheet to this folder"))
    .args(flags::common("simulate"))
    .args(sources())
    .args(flags::settings(offered))
}

pub fn odds(command: Command) -> Command {
    let job = "The odds of one round, or of a grid of them";
    let lines = [
        "odds scrud --attacker \"2d6@+1 3d6\" --defender 6",
        "odds scrud --attacker 1..6 --defender 1..6 --engine exact --out crib",
        "odds cancel-sum --defender-terrain woods --measure winner_row --format csv",
        "odds edna --rating 8 --tests 3",
    ];
    sweep(about(command, job, &lines), |game| !game.fight)
}

pub fn fight(command: Command) -> Command {
    let job = "The odds of a fight to the finish, or of a grid of them";
    let lines = [
        "fight scrud --attacker 8 --defender 6 --break-point 50",
        "fight cancel-sum --attacker 4..8 --engine exact",
    ];
    sweep(about(command, job, &lines), |game| {
        game.fight && !game.is_battle()
    })
}

pub fn battle(command: Command) -> Command {
    let lines = [
        "init war",
        "battle cancel-sum --units war/roster.csv --attacker Line+Pikes --defender \"2 Cavalry\"",
    ];
    let job = "The odds of a battle between two mixed armies, or of a grid of them";
    let army =
        "An army of the roster's units, in which any count may be a range: \"4 Foot + 0..2 Guns\"";
    sweep(about(command, job, &lines), Game::is_battle)
        .mut_arg("attacker", |arg| arg.help(army))
        .mut_arg("defender", |arg| arg.help(army))
}

pub fn roll(command: Command) -> Command {
    let lines = [
        "roll scrud --attacker-rolls 6,5,3,3,1 --defender-rolls 6,4,4",
        "roll cancel-sum --fight --seed 7",
    ];
    let rolls = Rolls::NAMES.map(|name| match name {
        "rolls" => flag(name, "TOTALS", "The 2d6 total of each EDNA test"),
        _ => flag(
            name,
            "FACES",
            "Faces rolled at the table, before modifiers, in the order of the force",
        ),
    });
    let unused = flags::common("")
        .into_iter()
        .map(|arg| match arg.get_id().as_str() {
            "seed" => arg.help("Repeat an earlier roll [default: a fresh one]"),
            "format" => arg,
            _ => arg.hide(true),
        });
    about(command, "Resolve one battle, step by step", &lines)
        .args([flags::mechanic(), to_the_finish(), in_battle()])
        .args(sources())
        .args(rolls)
        .arg(out_without_charts())
        .args(unused)
        .args(flags::settings(|_| true))
}

pub fn dice(command: Command) -> Command {
    let job = "The odds of any roll, or of several side by side";
    let lines = [
        "dice 2d6",
        "dice 3d6 \"highest(4d6, 3)\" --out best-three",
        "dice \"count(explode(8d6 = 6) >= 5)\" --format csv",
    ];
    let formula = "Dice, + - * /, tests such as 2d6 >= 7, and roll, count, only, highest, lowest, \
                   reroll, explode, join, cancel, beats, if, choose, min, max and abs. Put \
                   quotation marks round one that has spaces, brackets, < or >";
    let formulas = Arg::new("formula").value_name("FORMULA").help(formula);
    about(command, job, &lines)
        .arg(formulas.required(true).action(Append))
        .arg(path(flag(
            "study",
            "FILE",
            "A study, for its options and its words on charts",
        )))
        .args(out(WITH_A_CHART))
        .args(flags::common("auto"))
}

fn on_a_table(command: Command, out_help: &str, offered: fn(&Game) -> bool) -> Command {
    let limits = Limits::KEYS
        .map(|(name, help)| flag(name, "VALUE", help).help_heading("Limits of the audit"));
    let settings = flags::settings(offered);
    (command
        .args([to_the_finish(), flags::by()])
        .args(sources())
        .args(out(out_help))
        .args(flags::common("auto"))
        .args(limits))
    .args(
        settings
            .into_iter()
            .filter(|arg| Limits::KEYS.iter().all(|key| arg.get_id() != key.0)),
    )
}

pub fn audit(command: Command) -> Command {
    let job = "Say what is wrong with a results table, or with whole fights";
    let lines = [
        "audit",
        "audit --table sixes --winner-shift 1",
        "audit --combat ranged --attacker 2..6 --defender 0",
        "audit --fight --attacker-strength 3 --defender-strength 3",
        "audit crt --attacker-modifier 0..1",
        "audit scrud --fight --carry-defeats false",
    ];
    on_a_table(
        about(command, job, &lines).arg(flags::mechanic().required(false)),
        WITH_A_CHART,
        |game| !game.is_battle(),
    )
}

pub fn tune(command: Command) -> Command {
    let job = "Recommend the thresholds or the cells that a results table should have";
    let lines = [
        "tune",
        "tune --fight --goal \"fights last 2 to 4 rounds\" --goal \"draws under 5%\"",
        "tune --attacker 3 --defender 3 --like attacker=6 --like defender=6",
        "tune --target winner=10,20,25,20,12,7,4,2",
        "tune --goal \"surrender 1%..3%\" --goal \"sp 0.8..1.2\" --min-gap 2",
        "tune crt --goal \"3:1: defender quits 60%..70%\"",
    ];
    let goals = Goals::KEYS.map(|(name, help)| match name {
        "target" | "goal" | "lock" | "like" => flag(name, "TEXT", help).action(Append),
        "reorder" | "one_column" | "free_loser" => switch(name, help),
        _ => flag(name, "VALUE", help),
    });
    let mechanic = "cancel-sum, or crt for a combat results table [default: cancel-sum]";
    let tune = about(command, job, &lines).arg(flags::mechanic().required(false).help(mechanic));
    on_a_table(
        tune.args(goals.map(|arg| arg.help_heading("Goals and constraints"))),
        "The folder for the tuned tables",
        |game| game.is_a_crt() || game.reads_a_table() && !game.is_battle(),
    )
    .arg(switch(
        "details",
        "Show each row's odds, and three other proposals",
    ))
    .mut_arg("out", |out| out.default_value("output/tune"))
}

pub fn solve(command: Command) -> Command {
    let job = "Find the values of any settings that meet goals";
    let lines = [
        "solve scrud --fight --for attacker=6..12 --goal \"the attacker wins more than 75%\"",
        "solve cancel-sum --fight --for defender_grit=0..9 --goal \"result=attacker 25%..35%\"",
    ];
    let free = "What may change, and its values: a setting, a terrain's grit or shift \
                (fortress.grit=0..12), or a unit's stat (Pikes.grit=0..6). With 'any' \
                for the values, it looks as far as it needs to";
    let goal = "What a figure should be: \"the attacker wins 45% to 55%\", \"rounds under 4\"";
    let asked = [
        flag("for", "SETTING=VALUES", free).required(true),
        flag("goal", "TEXT", goal),
    ];
    about(command, job, &lines)
        .args([flags::mechanic(), to_the_finish(), in_battle()])
        .args(sources())
        .args(asked.map(|arg| arg.action(Append)))
        .arg(out_without_charts())
        .args(flags::common("auto"))
        .args(flags::settings(|_| true))
}

pub fn compare(command: Command) -> Command {
    let job = "Set two tables, or two values of any setting, side by side";
    let lines = [
        "compare cancel-sum --vary cover=grit,shift",
        "compare cancel-sum --vary table=standard,sixes",
        "compare scrud --fight --vary ties=ignore,defender",
    ];
    about(command, job, &lines)
        .args([
            flags::mechanic(),
            flag("vary", "SETTING=A,B", "The setting, and its values").required(true),
        ])
        .args([to_the_finish(), in_battle(), flags::by()])
        .args(sources())
        .args(out(WITH_A_CHART))
        .args(flags::common("auto"))
        .args(flags::settings(|_| true))
}

pub fn need(command: Command) -> Command {
    let lines = [
        "need cancel-sum --fight --attacker 5 --defender 5",
        "need scrud --defender 6 --chance 75%",
        "need cancel-sum --fight --defender 4..6 --defender-terrain fortress --chance 50%",
    ];
    about(command, "The smallest force that reaches a chance of winning, and what advantages are worth", &lines)
        .args([flags::mechanic(), flag("chance", "P", "The chance of winning, such as 75%. Without it, advantages are only priced")])
        .arg(flag("side", "SIDE", "The side to size. If its force is given, that is its kind of dice, and where advantages are priced [default: attacker]"))
        .args([to_the_finish(), flags::by(), out_without_charts()])
        .args(sources())
        .args(flags::common("auto"))
        .args(flags::settings(|game| game.has_sides() && !game.is_battle()))
}

fn of_a_roster(command: Command, own: Vec<Arg>, out_help: &str) -> Command {
    let is_the_rosters = |arg: &Arg| {
        let name = arg.get_id().as_str();
        Side::named(name).is_some() || name.ends_with("_reserves")
    };
    let settings = flags::settings(|game| game.fight && game.has_units());
    command
        .arg(flags::mechanic())
        .args(sources())
        .mut_arg("units", |units| {
            units.help("The roster: a sheet with a row for each unit")
        })
        .args(own)
        .args(out(out_help))
        .args(flags::common("auto"))
        .args(settings.into_iter().map(|arg| match is_the_rosters(&arg) {
            true => arg.hide(true),
            false => arg,
        }))
        .mut_arg("support", |arg| {
            arg.help(
                "cancel-sum: whether numbers tell, by adding artillery dice [default here: true]",
            )
        })
}

pub fn matchups(command: Command) -> Command {
    let job = "Who beats whom among the units of a roster";
    let lines = [
        "init my-units",
        "matchups cancel-sum --units my-units/roster.csv",
        "matchups cancel-sum --units my-units/roster.csv --points 60 --out who-wins",
    ];
    let count = "The units on each side [default: 1 in cancel-sum, and 6 elsewhere]";
    let points = "Give each side as many units as these points buy";
    of_a_roster(
        about(command, job, &lines),
        vec![
            flag("count", "N", count),
            flag("points", "P", points).conflicts_with("count"),
        ],
        WITH_A_CHART,
    )
}

pub fn cost(command: Command) -> Command {
    let job = "Propose fair points for the units of a roster";
    let lines = [
        "init my-list",
        "cost cancel-sum --units my-list/roster.csv --anchor Line=100 --out priced",
    ];
    let anchor = "The unit whose cost is fixed [default: the first, at its listed cost or 10]";
    let points = "The points of each army [default: six of the anchor, or one of the dearest unit]";
    of_a_roster(
        about(command, job, &lines),
        vec![
            switch(
                "battles",
                "Find costs that are fair in mixed armies, from battles between them",
            ),
            flag("anchor", "NAME=COST", anchor),
            flag("points", "P", points),
        ],
        "Write the priced roster, CSV, charts and a page to this folder",
    )
}

pub fn army(command: Command) -> Command {
    let job = "Find the best army lists that some points buy";
    let lines = [
        "init list",
        "army cancel-sum --units list/roster.csv --points 30 --most horse=1",
        "army cancel-sum --units list/roster.csv --points 30 --against \"2 Line + 1 Cavalry\"",
    ];
    let against = "The army that it is to attack [default: random armies, attacking and defending]";
    let limit = |name, help| flag(name, "KIND=N", help).action(Append);
    of_a_roster(
        about(command, job, &lines),
        vec![
            flag("points", "P", "The points to spend, at the roster's costs"),
            flag("against", "ARMY", against),
            limit(
                "most",
                "No more than this many of a unit, or of a type: Guns=2",
            ),
            limit(
                "least",
                "At least this many of a unit, or of a type: foot=3",
            ),
        ],
        WITH_A_CHART,
    )
    .mut_arg("trials", |arg| {
        arg.help("Battles that confirm each of the best lists [default: 60,000; 15,000 in scrud and hits]")
    })
}

pub fn serve(command: Command) -> Command {
    let job = "Open the workbench, a page for trying numbers and looking";
    about(command, job, &["serve", "serve --port 8080 study.toml"])
        .arg(path(
            Arg::new("study")
                .value_name("STUDY.toml")
                .help("A study whose sweeps, tables and goals to offer"),
        ))
        .arg(flag(
            "port",
            "N",
            "The port on 127.0.0.1; 0 is any free one [default: 1991, if it is free]",
        ))
}

pub fn init(command: Command) -> Command {
    let job = "Write a commented study, a table and a roster to start from";
    let families = RulesFile::EXAMPLES.map(|(name, _)| name).join(", ");
    let rules = format!("Write a rules file instead, one of: {families}");
    about(
        command,
        job,
        &["init my-game", "init my-rule --rules opposed"],
    )
    .arg(flag("rules", "FAMILY", &rules))
    .arg(path(
        Arg::new("folder")
            .value_name("DIR")
            .help("Where to put them [default: here]"),
    ))
}

pub fn completions(command: Command) -> Command {
    let job = "Print completions for a shell";
    let shells = ["bash", "elvish", "fish", "powershell", "zsh"];
    about(command, job, &["completions bash"])
        .arg(Arg::new("shell").required(true).value_parser(shells))
}
