//! The command line. It serves the `battleodds` binary, and is no part of the library's interface.

mod audit;
mod commands;
mod compare;
mod console;
mod crt;
mod dice;
mod flags;
mod folder;
mod init;
mod need;
mod odds;
mod output;
mod own_rules;
mod progress;
mod request;
mod roll;
mod run;
mod serve;
mod signals;
mod solve;
mod sweep;
mod tune;
mod units;
mod usage;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind as Usage};

use self::console::Console;
pub use self::folder::abandon_unfinished_files;
use self::own_rules::OwnRules;
use self::request::Request;
pub use self::signals::stop_tidily_on_signals;
use crate::error::Error;
use crate::mechanics::Game;

const BAD_INPUT: u8 = 2;

/// Runs one command. Data goes to `out`, and notes and errors to `err`.
pub fn run(
    arguments: impl IntoIterator<Item = OsString>,
    out: &mut dyn Write,
    err: &mut dyn Write,
    show_progress: bool,
) -> ExitCode {
    let mut console = Console::new(out, err, show_progress);
    let mut arguments: Vec<OsString> = arguments.into_iter().map(mend_dashes).collect();
    dice::protect_minus_signs(&mut arguments);
    // To build every command's flags takes longer than a small question does.
    let asked = arguments
        .get(1)
        .and_then(|name| commands::named(name.to_str()?));
    let entries = asked.map_or(commands::ALL, std::slice::from_ref);
    let mut line = commands::line(entries);
    let mut own_rules = OwnRules::default();
    if let Some(command) = asked.and_then(|entry| line.find_subcommand(entry.name)) {
        let name = command.get_name().to_owned();
        match OwnRules::find(command, &arguments[2..]) {
            Ok(found) => own_rules = found,
            Err(error) => return refuse(&error, &mut console),
        }
        line = line.mut_subcommand(name, |command| own_rules.add_flags(command));
    }
    let done = match line.try_get_matches_from(arguments) {
        Ok(matches) => {
            let request = Request::new(&matches, own_rules);
            let command = commands::named(&request.command).expect("clap knows no other");
            (command.obey)(&request, &mut console)
        }
        Err(help) if !help.use_stderr() => console.print(help.render().to_string()),
        Err(usage) => {
            console.note(explain(&usage));
            return ExitCode::from(BAD_INPUT);
        }
    };
    match done.and_then(|()| console.finish()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading has all they want.
        Err(Error::Write { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => refuse(&error, &mut console),
    }
}

fn refuse(error: &Error, console: &mut Console) -> ExitCode {
    console.note(format!("error: {}", as_typed(error)));
    match error.is_bad_input() {
        true => ExitCode::from(BAD_INPUT),
        false => ExitCode::FAILURE,
    }
}

/// An error's message, with its setting spelt as the flag that it is here.
fn as_typed(error: &Error) -> String {
    if let Error::Setting { setting, problem } = error {
        let commands = commands::line(commands::ALL);
        let mut args = commands
            .get_subcommands()
            .flat_map(clap::Command::get_arguments);
        if let Some(flag) = args.find_map(|arg| arg.get_long().filter(|_| arg.get_id() == setting))
        {
            return format!("--{flag}: {problem}");
        }
    }
    error.to_string()
}

/// A blog turns the `--` of a flag into a long dash.
fn mend_dashes(argument: OsString) -> OsString {
    let rest = argument
        .to_str()
        .and_then(|text| text.strip_prefix(['\u{2013}', '\u{2014}']));
    match rest.filter(|rest| rest.starts_with(char::is_alphabetic)) {
        Some(flag) => format!("--{flag}").into(),
        None => argument,
    }
}

/// clap's message, with tips that suit people who are not programmers.
fn explain(usage: &clap::Error) -> String {
    let mut text = usage.render().to_string();
    for what in ["argument", "subcommand"] {
        text = text.replace(&format!("tip: a similar {what} exists:"), "did you mean");
    }
    let mut paragraphs: Vec<String> = text.trim_end().split("\n\n").map(str::to_owned).collect();
    paragraphs.retain(|paragraph| !paragraph.contains("as a value, use"));
    let word = usage
        .get(ContextKind::InvalidArg)
        .map(ToString::to_string)
        .unwrap_or_default();
    let tip = match (usage.kind(), word.strip_prefix("--")) {
        (Usage::MissingRequiredArgument, _) if word.contains("MECHANIC") => Some(format!(
            "Name the mechanic: {}.",
            flags::mechanics()
        )),
        (Usage::UnknownArgument, Some(flag)) => {
            let sided = format!("attacker_{}", flag.replace('-', "_"));
            let is_sided = Game::all().any(|game| game.find(&sided).is_some());
            is_sided
                .then(|| format!("Each side has its own: --attacker-{flag} and --defender-{flag}."))
        }
        (Usage::UnknownArgument, None) if word.ends_with(".rules") => Some(
            "A rules file has no results table. To find the stats that meet a goal, use 'solve'.".into(),
        ),
        (Usage::UnknownArgument, None) if Path::new(&word).is_file() => {
            Some("A results table goes after --table, a roster after --units, and a study after --study.".to_owned())
        }
        (Usage::UnknownArgument, None) if !word.starts_with('-') => Some(
            "Put quotation marks around a value with spaces: --attacker \"2d6@+1 3d6\".".into(),
        ),
        _ => None,
    };
    paragraphs.splice(1..1, tip);
    paragraphs.join("\n\n")
}
