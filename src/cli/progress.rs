//! Progress on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Watch;

/// The steps of a bar: so many that the smallest share still moves it.
const WHOLE: u64 = 1 << 50;

#[derive(Clone, Default)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn new(trials: Option<u64>, shown: bool) -> Self {
        Self(shown.then(|| {
            let (bar, template) = match trials {
                Some(_) => (
                    ProgressBar::new(WHOLE),
                    "{bar:30} {percent:>3}%  {eta} left  {wide_msg}",
                ),
                None => (
                    ProgressBar::new_spinner(),
                    "{spinner} working, {elapsed} so far",
                ),
            };
            let style = ProgressStyle::with_template(template).expect("a valid template");
            let bar = bar.with_style(style.tick_chars("|/-\\ "));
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

impl Watch for Progress {
    fn advance(&self, share: f64) {
        let steps = (share * WHOLE as f64) as u64;
        self.0.iter().for_each(|bar| bar.inc(steps));
    }
}
