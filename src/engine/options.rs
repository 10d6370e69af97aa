//! How odds are to be found.

use std::fmt;

use crate::error::{Error, Result};
use crate::odds::Z_95;
use crate::settings::{choice, numbers};
use crate::words::{excerpt, thousands};

const MOST_TRIALS: u64 = 1_000_000_000_000;
const MOST_THREADS: usize = 1024;

/// A way of finding odds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Roll the dice many times.
    Simulate,
    /// Work the odds out, or refuse if that would take over about a minute or 2 GB.
    Exact,
    /// Exact where that is cheap, and simulated elsewhere.
    Auto,
}

impl Engine {
    const ALL: [Self; 3] = [Self::Simulate, Self::Exact, Self::Auto];
    pub(crate) const NAMES: [&str; 3] = ["simulate", "exact", "auto"];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

/// The engine, trials, seed and threads. One seed gives the same odds on any number of threads.
///
/// ```
/// use battleodds::{Battle, Engine, Mechanic, Options};
///
/// let options = Options::new().engine(Engine::Simulate).trials(10_000).seed(7);
/// let odds = Battle::round(Mechanic::Scrud).odds(&options)?;
/// assert_eq!(odds.trials(), Some(10_000));
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) engine: Option<Engine>,
    pub(crate) trials: u64,
    /// Whether those were chosen.
    has_trials: bool,
    pub(crate) seed: u64,
    pub(crate) threads: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        // The seed is the year in which SCRUD was published.
        Self {
            engine: None,
            trials: 1_000_000,
            has_trials: false,
            seed: 1991,
            threads: None,
        }
    }
}

impl Options {
    pub(crate) const NAMES: [&str; 5] = ["engine", "trials", "precision", "seed", "threads"];

    /// A million trials a cell, from a fixed seed, on every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// The engine. Without one, odds and grids are simulated, and audits, tuning and costs use
    /// [`Engine::Auto`].
    pub fn engine(self, engine: Engine) -> Self {
        Self {
            engine: Some(engine),
            ..self
        }
    }

    /// Battles a cell, from 1 to 10¹². Any other number is refused when odds are asked for.
    pub fn trials(self, trials: u64) -> Self {
        Self {
            trials,
            has_trials: true,
            ..self
        }
    }

    /// The seed of the dice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Threads, from 1 to 1,024. Without it, work runs on the caller's rayon pool.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// These options, with an engine for when none was chosen.
    pub(crate) fn or_engine(&self, engine: Engine) -> Self {
        self.clone().engine(self.engine.unwrap_or(engine))
    }

    /// These options, with trials for when none were chosen.
    pub(crate) fn or_trials(&self, trials: u64) -> Self {
        self.clone()
            .trials(if self.has_trials { self.trials } else { trials })
    }

    /// Reads one of [`Self::NAMES`] as a user would write it.
    pub(crate) fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let wrong = |allowed: &str| Error::setting(name, format!("'{}' {allowed}", excerpt(text)));
        let large = |allowed| numbers::large(text).ok_or_else(|| wrong(allowed));
        self.has_trials |= ["trials", "precision"].contains(&name);
        match name {
            "engine" => {
                let found = choice(text, &Engine::NAMES).map_err(|p| Error::setting(name, p))?;
                self.engine = Some(Engine::ALL[found]);
            }
            "trials" => {
                self.trials = large("is not one count: write 1000000, 1,000,000, 1e6 or 1M")?
            }
            "precision" => {
                let points = numbers::decimal(text.trim().trim_end_matches('%'));
                let points = points.filter(|points| (0.0001..=50.0).contains(points));
                let points = points.ok_or_else(|| wrong("is not allowed: use 0.0001% to 50%"))?;
                self.trials = (Z_95 * 50.0 / points).powi(2).ceil() as u64;
            }
            "seed" => {
                let seed = text.trim().replace('_', "").parse();
                self.seed =
                    seed.map_err(|_| wrong("is not allowed: use one whole number from 0 up"))?;
            }
            _ => self.threads = Some(large("is not one count: use 1 to 1024")? as usize),
        }
        self.check()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let past = |name, most: u64| {
            Err(Error::setting(
                name,
                format!("that is past the limit: use 1 to {}", thousands(most)),
            ))
        };
        if !(1..=MOST_TRIALS).contains(&self.trials) {
            return past("trials", MOST_TRIALS);
        }
        if self
            .threads
            .is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads))
        {
            return past("threads", MOST_THREADS as u64);
        }
        Ok(())
    }

    /// The threads asked for, if they are not the ones that the caller is already on.
    pub(crate) fn thread_pool(&self) -> Result<Threads> {
        self.check()?;
        let pool = self
            .threads
            .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        pool.transpose()
            .map(Threads)
            .map_err(|error| Error::System {
                action: "start that many threads".into(),
                source: std::io::Error::other(error),
            })
    }
}

/// The threads that do a piece of work.
pub struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let (mut work, mut result) = (Some(work), None);
        self.install(&mut || result = work.take().map(|work| work()));
        result.expect("the work is done once")
    }

    /// Not generic, so that rayon's jobs are compiled once.
    fn install(&self, work: &mut (dyn FnMut() + Send)) {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
