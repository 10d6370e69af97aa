//! The `battleodds` command.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use battleodds::cli;

fn main() -> ExitCode {
    cli::stop_tidily_on_signals();
    let on_terminal = io::stderr().is_terminal();
    cli::run(
        std::env::args_os(),
        &mut io::stdout(),
        &mut io::stderr(),
        on_terminal,
    )
}
