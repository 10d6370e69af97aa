//! Progress on a terminal.

use std::fmt;
use std::time::Duration;

use indicatif::{FormattedDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::engine::Watch;

/// The steps of a bar: so many that the smallest share still moves it.
const WHOLE: u64 = 1 << 50;

#[derive(Clone, Default)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(shown: bool) -> Self {
        Self(shown.then(|| {
            let write = |state: &ProgressState, out: &mut dyn fmt::Write| {
                let share = state.pos() as f64 / WHOLE as f64;
                let _ = out.write_str(&status(share, state.elapsed()));
            };
            let style = ProgressStyle::with_template("{spinner} {status}  {wide_msg}");
            let style = style.expect("a valid template").with_key("status", write);
            let bar = ProgressBar::new(WHOLE).with_style(style.tick_chars("|/-\\ "));
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        }))
    }

    pub fn doing(&self, what: &str) {
        self.0
            .iter()
            .for_each(|bar| bar.set_message(what.to_owned()));
    }

    pub fn end(&self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Takes the bar away while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

/// It gives a share only once some is done, and a time only when there is enough to judge by.
fn status(share: f64, elapsed: Duration) -> String {
    const WIDTH: usize = 24;
    let so_far = FormattedDuration(elapsed);
    if share <= 0.0 {
        return format!("working, {so_far} so far");
    }
    if share > 0.9999 {
        return format!("finishing, {so_far} so far");
    }
    let done = (share * WIDTH as f64) as usize;
    let bar = "█".repeat(done) + &"░".repeat(WIDTH - done);
    let percent = (share * 1000.0).floor() / 10.0;
    let mut status = format!("{bar} {percent:4.1}%, {so_far} so far");
    if elapsed.as_secs() >= 2 && (share >= 0.01 || elapsed.as_secs() >= 10) {
        let left = (elapsed.as_secs_f64() * (1.0 - share) / share).ceil();
        status += &format!(
            ", about {} left",
            FormattedDuration(Duration::from_secs(left as u64))
        );
    }
    status
}

impl Watch for Progress {
    fn advance(&self, share: f64) {
        let steps = (share * WHOLE as f64) as u64;
        self.0.iter().for_each(|bar| bar.inc(steps));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_claims_only_what_it_knows() {
        let at = |share, seconds| status(share, Duration::from_secs(seconds));
        assert_eq!(at(0.0, 5), "working, 00:00:05 so far");
        assert!(at(0.001, 3).ends_with(" 0.1%, 00:00:03 so far"));
        assert!(at(0.25, 20).ends_with("25.0%, 00:00:20 so far, about 00:01:00 left"));
        assert!(at(0.999, 20).ends_with("about 00:00:01 left"));
        assert_eq!(at(1.0, 21), "finishing, 00:00:21 so far");
    }
}
