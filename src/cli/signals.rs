//! Ends the program tidily when it is told to.

use std::process;

use super::folder::abandon_unfinished_files;

/// Call it before any thread starts. If it fails, an interruption only leaves a `.part` folder.
#[cfg(unix)]
pub fn stop_tidily_on_signals() {
    use std::io::{self, IsTerminal};

    use nix::sys::signal::{SigSet, Signal, raise};

    let mut signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM]);
    // A job under `nohup` has no terminal here, and must go on ignoring hang-ups.
    if io::stderr().is_terminal() {
        signals.add(Signal::SIGHUP);
    }
    if signals.thread_block().is_err() {
        return;
    }
    std::thread::spawn(move || {
        let Ok(signal) = signals.wait() else { return };
        abandon_unfinished_files(|| {
            // A shell stops its loop only if the program dies by the signal itself.
            let _ = signals.thread_unblock().and_then(|()| raise(signal));
            // It is still here if it was started with that signal ignored.
            process::exit(128 + signal as i32);
        });
    });
}

/// If it fails, an interruption only leaves a `.part` folder.
#[cfg(not(unix))]
pub fn stop_tidily_on_signals() {
    const STATUS_CONTROL_C_EXIT: i32 = 0xc000_013a_u32.cast_signed();
    let stop = || abandon_unfinished_files(|| process::exit(STATUS_CONTROL_C_EXIT));
    let _ = ctrlc::set_handler(stop);
}
