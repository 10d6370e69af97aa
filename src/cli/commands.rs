//! The list of commands.

use clap::Command;
use clap_complete::Shell;

use super::console::Console;
use super::request::Request;
use super::usage;
use crate::error::Result;

/// A command: its name, its flags and help, and its work.
pub struct Entry {
    pub name: &'static str,
    flags: fn(Command) -> Command,
    pub obey: Obey,
}

type Obey = fn(&Request, &mut Console) -> Result<()>;

const fn entry(name: &'static str, flags: fn(Command) -> Command, obey: Obey) -> Entry {
    Entry { name, flags, obey }
}

pub const ALL: &[Entry] = &[
    entry("run", usage::run, super::run::run),
    entry("odds", usage::odds, super::odds::odds),
    entry("fight", usage::fight, super::odds::odds),
    entry("battle", usage::battle, super::odds::odds),
    entry("roll", usage::roll, super::roll::roll),
    entry("dice", usage::dice, super::dice::dice),
    entry("audit", usage::audit, super::audit::audit),
    entry("compare", usage::compare, super::compare::compare),
    entry("tune", usage::tune, super::tune::tune),
    entry("solve", usage::solve, super::solve::solve),
    entry("need", usage::need, super::need::need),
    entry("matchups", usage::matchups, super::units::matchups),
    entry("cost", usage::cost, super::units::cost),
    entry("army", usage::army, super::units::army),
    entry("serve", usage::serve, super::serve::serve),
    entry("init", usage::init, super::init::init),
    entry("completions", usage::completions, print_completions),
];

pub fn named(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name)
}

/// The command line, with these of its commands.
pub fn line(entries: &[Entry]) -> Command {
    let commands = entries
        .iter()
        .map(|own| (own.flags)(Command::new(own.name)));
    Command::new("battleodds")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(usage::examples(&[
            "run",
            "odds scrud --attacker 6 --defender 4",
            "odds cancel-sum --attacker 4..8 --defender-grit 0..5",
            "audit",
            "serve",
        ]))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands)
}

fn print_completions(request: &Request, console: &mut Console) -> Result<()> {
    let shell = request.required("shell").parse().unwrap_or(Shell::Bash);
    // To memory, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut line(ALL), "battleodds", &mut script);
    console.print(script)
}
