//! Ends the program tidily when it is told to.

use std::process;

use super::folder::abandon_unfinished_files;

/// What a shell reports for Ctrl-C.
const INTERRUPTED: i32 = 130;

fn stop() {
    abandon_unfinished_files(|| process::exit(INTERRUPTED));
}

/// Call it before any thread starts. If it fails, an interruption only leaves `.part` files.
pub fn stop_tidily_on_signals() {
    // This takes hang-ups too, so it declines if a signal is being ignored, as under `nohup`.
    if ctrlc::try_set_handler(stop).is_err() {
        #[cfg(unix)]
        stop_on_all_but_hang_ups();
    }
}

#[cfg(unix)]
fn stop_on_all_but_hang_ups() {
    use nix::sys::signal::{SigSet, Signal};

    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]);
    if signals.thread_block().is_ok() {
        std::thread::spawn(move || signals.wait().map(|_| stop()));
    }
}
