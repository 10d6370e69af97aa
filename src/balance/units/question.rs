//! How large the armies are, and what prices are measured against.

use crate::dice::MOST_DICE;
use crate::error::{Error, Result};
use crate::settings::numbers;
#[cfg(feature = "report")]
use crate::study::Study;
use crate::study::points;
use crate::words::{excerpt, tidy};

/// How many of its unit each side fields in [`matchups`](crate::matchups).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Armies {
    /// One where units fight in turn, as in cancel-and-sum, and six where they stand together.
    #[default]
    Usual,
    /// This many, from 1 to 200.
    Count(usize),
    /// As many as these points buy at the roster's costs. If that is 7.4, a side fields 7 in 60%
    /// of its fights and 8 in the rest.
    Points(f64),
}

impl Armies {
    pub(crate) const KEYS: [&str; 2] = ["count", "points"];

    /// Those of a study's `[matchups]`.
    #[cfg(feature = "report")]
    pub(crate) fn of(study: &Study) -> Result<Self> {
        let mut armies = Self::Usual;
        for entry in study.matchups.iter().flat_map(|asked| &asked.keys) {
            let read = match armies {
                Self::Usual => armies.set(&entry.key, &entry.values.join(",")),
                _ => Err(Error::setting(
                    &entry.key,
                    "give 'count' or 'points', not both",
                )),
            };
            read.map_err(|error| study.blame(entry.line, &error))?;
        }
        Ok(armies)
    }

    /// Reads one of [`Self::KEYS`] as a user would write it.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        *self = match key {
            "count" => {
                let count = numbers::whole(&tidy(text)).and_then(|n| usize::try_from(n).ok());
                let problem = format!("'{}' is not allowed: use 1 to {MOST_DICE}", excerpt(text));
                let count = count.filter(|count| (1..=MOST_DICE).contains(count));
                Self::Count(count.ok_or_else(|| Error::setting(key, problem))?)
            }
            _ => Self::Points(points(text).map_err(|problem| Error::setting(key, problem))?),
        };
        Ok(())
    }
}

/// What [`cost`](crate::cost) measures prices against.
///
/// Unless it is told otherwise, the anchor is the first unit at its listed cost or 10, and each
/// army has the points for six of the anchor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pricing {
    pub(super) anchor: Option<String>,
    pub(super) cost: Option<f64>,
    pub(super) points: Option<f64>,
}

impl Pricing {
    pub(crate) const KEYS: [&str; 2] = ["anchor", "points"];

    /// The usual anchor and points.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes one unit's cost, from which the others follow.
    pub fn anchor(mut self, unit: &str, cost: f64) -> Self {
        (self.anchor, self.cost) = (Some(unit.to_owned()), Some(cost));
        self
    }

    /// The points of each army.
    pub fn points(self, points: f64) -> Self {
        let points = Some(points);
        Self { points, ..self }
    }

    /// That of a study's `[cost]`.
    #[cfg(feature = "report")]
    pub(crate) fn of(study: &Study) -> Result<Self> {
        let mut pricing = Self::new();
        for entry in study.cost.iter().flat_map(|asked| &asked.keys) {
            let read = pricing.set(&entry.key, &entry.values.join(","));
            read.map_err(|error| study.blame(entry.line, &error))?;
        }
        Ok(pricing)
    }

    /// Reads one of [`Self::KEYS`] as a user would write it. An anchor is `Line=10`, or `Line`.
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let points = |text| points(text).map_err(|problem| Error::setting(key, problem));
        match (key, text.rsplit_once('=')) {
            ("points", _) => self.points = Some(points(text)?),
            (_, Some((unit, cost))) => *self = self.clone().anchor(unit, points(cost)?),
            (_, None) => (self.anchor, self.cost) = (Some(text.to_owned()), None),
        }
        Ok(())
    }
}

/// Refuses what the library was given for a cost or an army, unless it is a positive number.
pub fn check_points(key: &str, points: f64) -> Result<f64> {
    match points > 0.0 && points <= 1e9 {
        true => Ok(points),
        false => Err(Error::setting(
            key,
            format!("{points} is not allowed: use a number above 0, up to a billion"),
        )),
    }
}
