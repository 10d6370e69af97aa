//! What an army may spend, on what, and whom it is to face.

use crate::error::{Error, Result};
use crate::settings::numbers;
#[cfg(feature = "report")]
use crate::study::Study;
use crate::study::points;
use crate::words::{excerpt, tidy};

/// What [`best_armies`](crate::best_armies) looks for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    pub(super) points: Option<f64>,
    pub(super) against: Option<String>,
    pub(super) most: Vec<(String, usize)>,
    pub(super) least: Vec<(String, usize)>,
}

impl Budget {
    pub(crate) const KEYS: [&str; 4] = ["points", "against", "most", "least"];

    /// Any army that these points buy at the roster's costs, against random armies of as many.
    pub fn new(points: f64) -> Self {
        Self {
            points: Some(points),
            ..Self::default()
        }
    }

    /// It is to attack this army, such as `4 Foot + 2 Horse`.
    pub fn against(mut self, army: &str) -> Self {
        self.against = Some(army.to_owned());
        self
    }

    /// It may have no more than so many of a unit, or of the units of a type together.
    pub fn most(mut self, kind: &str, units: usize) -> Self {
        self.most.push((kind.to_owned(), units));
        self
    }

    /// It must have at least so many of a unit, or of the units of a type together.
    pub fn least(mut self, kind: &str, units: usize) -> Self {
        self.least.push((kind.to_owned(), units));
        self
    }

    /// That of a study's `[army]`.
    #[cfg(feature = "report")]
    pub(crate) fn of(study: &Study) -> Result<Self> {
        let mut budget = Self::default();
        for entry in study.army.iter().flat_map(|asked| &asked.keys) {
            let read = budget.set(&entry.key, &entry.values.join(","));
            read.map_err(|error| study.blame(entry.line, &error))?;
        }
        Ok(budget)
    }

    /// Reads one of [`Self::KEYS`] as a user would write it. Limits are `Guns=2`, with commas between.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let wrong = |problem| Error::setting(key, problem);
        let limit = |text: &str| {
            let read = text.rsplit_once('=').and_then(|(kind, units)| {
                let units = usize::try_from(numbers::whole(&tidy(units))?).ok()?;
                Some((kind.trim().to_owned(), units))
            });
            let fix = "write a unit or a type, and a number, as in Guns=2";
            read.ok_or_else(|| wrong(format!("'{}' is not a limit: {fix}", excerpt(text))))
        };
        match key {
            "points" => self.points = Some(points(text).map_err(wrong)?),
            "against" => self.against = Some(text.to_owned()),
            "most" => self.most = text.split(',').map(limit).collect::<Result<_>>()?,
            _ => self.least = text.split(',').map(limit).collect::<Result<_>>()?,
        }
        Ok(())
    }
}
