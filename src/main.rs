//! The `battleodds` command.

use std::io::{self, IsTerminal};
use std::process::{self, ExitCode};

use battleodds::cli;

/// What a shell reports for Ctrl-C.
const INTERRUPTED: i32 = 130;

fn main() -> ExitCode {
    // Without the handler, an interruption still harms nothing: it only leaves `.part` files.
    let _ = ctrlc::set_handler(|| cli::abandon_unfinished_files(|| process::exit(INTERRUPTED)));
    let on_terminal = io::stderr().is_terminal();
    cli::run(
        std::env::args_os(),
        &mut io::stdout(),
        &mut io::stderr(),
        on_terminal,
    )
}
