//! The chance of each outcome of a measure.

use std::borrow::Cow;
use std::fmt;

use super::{Estimate, Z_95};

/// One way that a measure can turn out.
///
/// ```
/// use battleodds::Outcome;
///
/// assert_eq!(Outcome::from(2).number(), Some(2));
/// assert_eq!(Outcome::from("draw").to_string(), "draw");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A count, a score or a row.
    Number(i32),
    /// A result or a condition, in lower case, what is left of a kind of unit (`Horse=2`), or a
    /// code or a column as a combat results table writes it.
    Name(Cow<'static, str>),
}

impl Outcome {
    /// The number, if it is one.
    pub fn number(&self) -> Option<i32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(_) => None,
        }
    }

    /// A unit's name and a table's code keep their capitals, which need not be typed.
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self == other => true,
            (Self::Name(own), Self::Name(other)) if own.contains(char::is_uppercase) => {
                own.to_lowercase() == **other
            }
            _ => false,
        }
    }
}

impl From<i32> for Outcome {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Outcome {
    fn from(name: &str) -> Self {
        Self::Name(name.to_lowercase().into())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// The chance of each outcome of one measure.
///
/// Under the exact engine an outcome is absent only if it cannot happen. A simulation lists what
/// it saw. A measure taken among some battles is empty if there were none.
///
/// ```
/// use battleodds::{Battle, Engine, Mechanic, Options};
///
/// let duel = Battle::round(Mechanic::Scrud).set("attacker", 1)?.set("defender", 1)?;
/// let odds = duel.odds(&Options::new().engine(Engine::Exact))?;
/// let defeats = odds.measure("defender_defeats")?;
/// assert!((defeats.at_least(1).value() - 15.0 / 36.0).abs() < 1e-12);
/// assert_eq!(defeats.chance(2).value(), 0.0);
/// assert_eq!(defeats.outcomes().count(), 2);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    entries: Vec<Entry>,
    total: f64,
    exact: bool,
    /// Numbers above those listed, up to this, are possible, but too unlikely to have been followed.
    fades_until: Option<i32>,
}

/// The weight against is kept too, because `total - hits` would round a rare miss away.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    outcome: Outcome,
    hits: f64,
    misses: f64,
}

impl Distribution {
    /// Each outcome and its chance. Numbers come in rising order.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Outcome, Estimate)> {
        self.entries
            .iter()
            .map(|e| (&e.outcome, Estimate::share(e.hits, e.misses, self.exact)))
    }

    /// The chance of one outcome.
    pub fn chance(&self, outcome: impl Into<Outcome>) -> Estimate {
        let outcome = outcome.into();
        match self.entries.iter().find(|entry| entry.outcome.is(&outcome)) {
            Some(entry) => Estimate::share(entry.hits, entry.misses, self.exact),
            None => Estimate::share(
                outcome.number().map_or(0.0, |n| self.faded(n)),
                self.total,
                self.exact,
            ),
        }
    }

    /// The chance of an outcome that is not listed.
    pub(crate) fn never(&self) -> Estimate {
        Estimate::share(0.0, self.total, self.exact)
    }

    /// The chance of this number or a higher one.
    pub fn at_least(&self, number: i32) -> Estimate {
        let mut weights = [0.0, self.faded(number)];
        for entry in &self.entries {
            weights[usize::from(entry.outcome.number() >= Some(number))] += entry.hits;
        }
        Estimate::share(weights[1], weights[0], self.exact)
    }

    /// The mean, if there are outcomes and they are numbers.
    pub fn mean(&self) -> Option<Estimate> {
        self.entries.first()?.outcome.number()?;
        let average = |of: &dyn Fn(f64) -> f64| {
            self.numbers()
                .map(|(n, weight)| of(n.into()) * weight)
                .sum::<f64>()
                / self.total
        };
        let mean = average(&|n| n);
        if self.exact {
            return Some(Estimate::exactly(mean).without_residue(average(&f64::abs)));
        }
        let variance = average(&|n| (n - mean).powi(2));
        Some(Estimate::around(mean, margin_of_mean(variance, self.total)))
    }

    /// Whether there were no battles to take the measure among.
    pub fn is_empty(&self) -> bool {
        self.total == 0.0
    }

    pub(crate) fn fading_until(self, fades_until: Option<i32>) -> Self {
        Self {
            fades_until,
            ..self
        }
    }

    /// The weight of a number that is past those listed.
    fn faded(&self, number: i32) -> f64 {
        let last = self.entries.last().and_then(|entry| entry.outcome.number());
        let is_possible =
            last.is_some_and(|last| last < number) && Some(number) <= self.fades_until;
        if is_possible { super::VANISHING } else { 0.0 }
    }

    /// The battles that a simulated measure was taken among.
    pub(crate) fn weight(&self) -> f64 {
        self.total
    }

    /// Outcomes of which exactly one happens.
    pub(crate) fn of(weights: impl IntoIterator<Item = (Outcome, f64)>, exact: bool) -> Self {
        let weights = weights.into_iter();
        let mut entries = Vec::with_capacity(weights.size_hint().1.unwrap_or(0));
        let mut total = 0.0;
        for (outcome, hits) in weights.filter(|entry| entry.1 > 0.0) {
            entries.push(Entry {
                outcome,
                hits,
                misses: total,
            });
            total += hits;
        }
        let mut above = 0.0;
        for entry in entries.iter_mut().rev() {
            entry.misses += above;
            above += entry.hits;
        }
        Self {
            entries,
            total,
            exact,
            fades_until: None,
        }
    }

    /// Names of which exactly one happens.
    pub(crate) fn named(names: &[&'static str], weights: &[f64], exact: bool) -> Self {
        let names = names.iter().map(|&name| Outcome::Name(name.into()));
        Self::of(names.zip(weights.iter().copied()), exact)
    }

    /// Named things that follow from this distribution's number, and may happen together.
    pub(crate) fn events<'a, F: Fn(i32) -> bool>(
        &self,
        events: impl IntoIterator<Item = (&'a str, F)>,
    ) -> Self {
        let entries = events.into_iter().map(|(name, happens)| {
            let mut weights = [0.0; 2];
            self.numbers()
                .for_each(|(n, weight)| weights[usize::from(happens(n))] += weight);
            Entry {
                outcome: name.into(),
                hits: weights[1],
                misses: weights[0],
            }
        });
        Self {
            entries: entries.filter(|entry| entry.hits > 0.0).collect(),
            ..*self
        }
    }

    /// A number for each kind of unit, over the same battles, as outcomes such as `Horse=2`.
    pub(crate) fn by_kind<'a>(kinds: impl Iterator<Item = (&'a str, Self)>, exact: bool) -> Self {
        let mut all = Self::of([], exact);
        for (kind, odds) in kinds {
            all.total = odds.total;
            all.entries
                .extend(odds.entries.into_iter().map(|entry| Entry {
                    outcome: Outcome::Name(format!("{kind}={}", entry.outcome).into()),
                    ..entry
                }));
        }
        all
    }

    /// One kind's part of [`Self::by_kind`].
    pub(crate) fn of_kind(&self, kind: &str) -> Self {
        let own = self.entries.iter().filter_map(|entry| {
            let name = entry.outcome.to_string();
            let (_, number) = name.rsplit_once('=').filter(|(name, _)| *name == kind)?;
            Some((Outcome::Number(number.parse().ok()?), entry.hits))
        });
        Self::of(own, self.exact)
    }

    /// The distribution of a number that follows from this one's.
    pub(crate) fn map(&self, to: impl Fn(i32) -> i32) -> Distribution {
        let mut mapped = Histogram::default();
        self.numbers()
            .for_each(|(number, weight)| mapped.add(to(number), weight));
        mapped.finish(self.exact)
    }

    /// `at_least` for each outcome in turn, in one pass.
    pub(crate) fn tails(&self) -> Vec<Option<f64>> {
        let mut above = 0.0;
        let mut tails = vec![None; self.entries.len()];
        for (index, entry) in self.entries.iter().enumerate().rev() {
            above += entry.hits;
            let below = if index == 0 {
                0.0
            } else {
                (self.total - above).max(super::VANISHING)
            };
            tails[index] = entry
                .outcome
                .number()
                .map(|_| Estimate::share(above, below, true).value());
        }
        tails
    }

    /// The smallest number that at least this share of the battles do not pass.
    pub(crate) fn quantile(&self, share: f64) -> Option<i32> {
        let mut below = 0.0;
        let reached = self.numbers().find(|(_, weight)| {
            below += weight;
            below >= share * self.total
        });
        reached.or(self.numbers().last()).map(|(number, _)| number)
    }

    fn numbers(&self) -> impl Iterator<Item = (i32, f64)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((entry.outcome.number()?, entry.hits)))
    }
}

/// Half the 95% interval of the mean of some trials.
fn margin_of_mean(variance: f64, trials: f64) -> f64 {
    /// Student's t for 2, 3 and 4 trials. Past them the series below is within 1% of it.
    const FEW: [f64; 3] = [12.706, 4.303, 3.182];
    let (z, freedom) = (Z_95, trials - 1.0);
    if freedom < 1.0 {
        return f64::INFINITY;
    }
    if variance == 0.0 {
        // An outcome one away may just not have come up yet.
        return Estimate::share(0.0, trials, false).high();
    }
    if trials >= 1000.0 {
        return z * (variance / trials).sqrt();
    }
    let first = (z.powi(3) + z) / 4.0;
    let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
    let series = z + first / freedom + second / (freedom * (freedom - 1.0));
    FEW.get(freedom as usize - 1).unwrap_or(&series) * (variance / freedom).sqrt()
}

/// Adds up the weight of each number on the way to a [`Distribution`].
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    lowest: i32,
    weights: Vec<f64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, number: i32, weight: f64) {
        match self.weights.get_mut((number - self.lowest) as usize) {
            Some(slot) => *slot += weight,
            None => self.grow(number, weight),
        }
    }

    #[cold]
    fn grow(&mut self, number: i32, weight: f64) {
        // Room for the neighbours too, which usually follow.
        const SPARE: i32 = 8;
        if self.weights.is_empty() {
            self.lowest = number;
        }
        if number < self.lowest {
            self.weights
                .splice(..0, vec![0.0; (self.lowest - number + SPARE) as usize]);
            self.lowest = number - SPARE;
        } else {
            self.weights
                .resize((number - self.lowest + SPARE) as usize, 0.0);
        }
        self.add(number, weight);
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, f64)> {
        (self.lowest..)
            .zip(self.weights.iter().copied())
            .filter(|entry| entry.1 > 0.0)
    }

    pub fn finish(&self, exact: bool) -> Distribution {
        Distribution::of(
            self.iter().map(|(number, weight)| (number.into(), weight)),
            exact,
        )
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, StudentsT};

    use super::margin_of_mean;

    #[test]
    fn a_means_interval_is_students_and_never_has_no_width() {
        for trials in [2.0, 3.0, 4.0, 5.0, 6.0, 30.0, 999.0, 1000.0_f64] {
            let t = StudentsT::new(0.0, 1.0, trials - 1.0)
                .unwrap()
                .inverse_cdf(0.975);
            let ratio = margin_of_mean(1.0, trials) * (trials - 1.0).sqrt() / t;
            assert!((ratio - 1.0).abs() < 0.01, "{trials}: {ratio}");
        }
        assert_eq!(margin_of_mean(0.0, 1.0), f64::INFINITY);
        assert!(margin_of_mean(0.0, 100.0) > 0.03);
    }
}
