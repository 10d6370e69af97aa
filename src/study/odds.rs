//! The measures of one battle.

use crate::error::Result;
use crate::mechanics::{Game, Reading, Shape};
use crate::odds::{Distribution, Estimate, Outcome, Tally};

/// The odds of one battle: a [`Distribution`] for each of its mechanic's measures.
///
/// ```
/// use battleodds::{Battle, Engine, Mechanic, Options};
///
/// let odds = Battle::round(Mechanic::CancelSum).odds(&Options::new().engine(Engine::Exact))?;
/// assert!(odds.measures().any(|(name, _)| name == "winner_row"));
/// assert!(odds.measure("defender_effects")?.chance("retire").value() > 0.1);
/// assert_eq!(odds.trials(), None);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Odds {
    pub(crate) game: &'static Game,
    /// In the order of the game's measures.
    pub(crate) distributions: Vec<Distribution>,
    trials: Option<u64>,
}

impl Odds {
    /// One measure, by the name that it has in CSV.
    ///
    /// # Errors
    /// If the mechanic has no such measure.
    pub fn measure(&self, name: &str) -> Result<&Distribution> {
        Ok(&self.distributions[self.game.measure(name)?])
    }

    /// Every measure and its name.
    pub fn measures(&self) -> impl Iterator<Item = (&str, &Distribution)> {
        let names = self.game.measures.iter().map(|measure| measure.name);
        names.zip(&self.distributions)
    }

    /// The battles that were simulated, or `None` if the odds are exact.
    pub fn trials(&self) -> Option<u64> {
        self.trials
    }

    pub(crate) fn new(game: &'static Game, reading: &Reading, tally: &Tally) -> Self {
        Self::of(game, reading.read(tally), tally)
    }

    pub(crate) fn of(game: &'static Game, distributions: Vec<Distribution>, tally: &Tally) -> Self {
        let trials = (!tally.exact).then(|| tally.sides.total() as u64);
        Self {
            game,
            distributions,
            trials,
        }
    }

    /// The chance of each of the game's results.
    pub(crate) fn results(&self) -> impl Iterator<Item = Estimate> {
        self.game
            .results
            .iter()
            .map(|&result| self.distributions[0].chance(Outcome::Name(result.into())))
    }

    /// The mean of each numeric measure.
    pub(crate) fn means(&self) -> impl Iterator<Item = Option<Estimate>> {
        let measures = self.game.measures.iter().zip(&self.distributions);
        measures
            .filter(|(measure, _)| measure.is_numeric())
            .map(|(_, odds)| odds.mean())
    }

    /// The places of the measures of one shape.
    pub(crate) fn shaped(&self, shape: Shape) -> Vec<usize> {
        (0..self.distributions.len())
            .filter(|&at| self.game.measures[at].shape == shape)
            .collect()
    }

    /// The usual reason for which a fight is undecided, if it ever is to speak of.
    pub(crate) fn undecided_because(&self) -> Option<String> {
        const NEGLIGIBLE: f64 = 1e-12;
        if !self.game.fight {
            return None;
        }
        let reasons = self.measure("undecided_because").ok()?.outcomes();
        let likeliest = reasons.max_by(|a, b| a.1.value().total_cmp(&b.1.value()))?;
        (likeliest.1.value() >= NEGLIGIBLE).then(|| likeliest.0.to_string())
    }
}
