//! What a designer wants of a table, and what may not change.

mod notation;
mod phrases;

use std::fmt::Display;
use std::ops::RangeInclusive;

pub use notation::Lock;
pub use phrases::says;

use self::notation::{band, like, locks, target};
use crate::error::{Error, Result, place_of};
use crate::odds::{Scale, percent};
use crate::settings::{numbers, yes_or_no};
use crate::study::Fights;
use crate::table::Column;
use crate::words::{capital, excerpt, tidy};

const MOST_BANDS: usize = 100;
const MOST_GAP: i64 = 1000;

/// A figure that should lie between two bounds.
#[derive(Clone, Debug)]
pub struct Band {
    /// Without one, the band is for all the fights together.
    pub scenario: Option<String>,
    pub figure: String,
    pub low: f64,
    pub high: f64,
    /// The whole goal, if it was given in words.
    pub written: Option<String>,
    /// The one number that was given in place of two bounds.
    pub about: Option<f64>,
}

/// How a band was written is no part of what it asks.
impl PartialEq for Band {
    fn eq(&self, other: &Self) -> bool {
        (&self.scenario, &self.figure, self.low, self.high)
            == (&other.scenario, &other.figure, other.low, other.high)
    }
}

impl Band {
    /// Bounds of our own, on a figure that the designer did not name.
    pub fn between(bounds: RangeInclusive<f64>) -> Self {
        let (low, high) = bounds.into_inner();
        Self {
            scenario: None,
            figure: String::new(),
            low,
            high,
            written: None,
            about: None,
        }
    }

    pub fn is_the_designers(&self) -> bool {
        !self.figure.is_empty()
    }

    /// Its figure without any words that say it is for ranged fire, and whether there were some.
    pub fn without_fire(&self) -> (String, bool) {
        let phrases = ["under fire", "by fire", "of fire", "ranged "];
        let lower = self.figure.to_lowercase();
        let said = phrases
            .iter()
            .find(|phrase| lower.contains(*phrase) && !lower.contains("ranged row"));
        match said {
            Some(phrase) => (tidy(&lower.replace(phrase, "")), true),
            None => (self.figure.clone(), false),
        }
    }

    /// Refuses bounds that the figure cannot have, and gives the place of the scenario.
    pub fn check(&self, fights: &Fights, scale: Scale) -> Result<Option<usize>> {
        self.check_bounds(scale)?;
        self.scenario
            .as_ref()
            .map(|name| fights.find(name))
            .transpose()
    }

    pub fn check_bounds(&self, scale: Scale) -> Result<()> {
        let is_no_chance = |bound: f64| bound.is_finite() && !(0.0..=1.0).contains(&bound);
        if scale == Scale::Chance && (is_no_chance(self.low) || is_no_chance(self.high)) {
            let problem = format!(
                "'{}' is a chance: write its bounds as 3% or 0.03",
                excerpt(&self.figure)
            );
            return Err(Error::setting("goal", problem));
        }
        Ok(())
    }

    pub fn holds(&self, value: f64) -> bool {
        self.broken_by(value) == 0.0
    }

    /// How far a value is outside it, as a share of the bound, so that a band about 1% counts like
    /// one about 1 SP. A figure that applies to no fight is as far as can be.
    pub fn broken_by(&self, value: f64) -> f64 {
        const ROUNDING: f64 = 1e-9;
        const FURTHEST: f64 = 1000.0;
        if value.is_nan() {
            return FURTHEST;
        }
        let bound = value.clamp(self.low, self.high);
        match (value - bound).abs() {
            ..=ROUNDING => 0.0,
            off => (off / bound.abs().max(0.001)).min(FURTHEST),
        }
    }

    /// `at most 5%`.
    pub fn bounds(&self, scale: Scale) -> String {
        let [low, high] = [self.low, self.high].map(|bound| match scale {
            Scale::Chance => percent(bound),
            Scale::Mean => ((bound * 1e9).round() / 1e9).to_string(),
        });
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => format!("{low} to {high}"),
            (true, false) => format!("at least {low}"),
            (false, _) => format!("at most {high}"),
        }
    }

    /// `Chance of a draw in even: at most 5%`.
    pub fn describe(&self, label: &str, scale: Scale) -> String {
        let place = self.scenario.as_ref().map(|name| format!(" in {name}"));
        format!(
            "{}{}: {}",
            capital(label),
            place.unwrap_or_default(),
            self.bounds(scale)
        )
    }
}

/// What a table should do, and what may not change.
///
/// With no target and no band, the recommendation only cures the table's faults.
///
/// ```
/// use battleodds::{Column, Goals};
///
/// let typed = Goals::new()
///     .target(Column::Winner, &[10.0, 20.0, 25.0, 20.0, 12.0, 7.0, 4.0, 2.0])?
///     .band(None, "surrender", 0.01..=0.03)?
///     .set("min_gap", 2)?;
/// let written = Goals::new()
///     .set("target", "winner=10,20,25,20,12,7,4,2")?
///     .set("goal", "surrender 1%..3%")?
///     .set("min_gap", 2)?;
/// assert_eq!(typed, written);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Goals {
    /// Shares that sum to 1, from row 0 up.
    pub(crate) targets: Vec<(Column, Vec<f64>)>,
    pub(crate) bands: Vec<Band>,
    pub(crate) locks: Vec<Lock>,
    /// Settings, and their values in the matchups that the table should feel like.
    pub(crate) like: Vec<(String, String)>,
    pub(crate) reorder: bool,
    pub(crate) min_gap: i32,
    pub(crate) one_column: bool,
    pub(crate) free_loser: bool,
    pub(crate) tolerance: f64,
}

impl Default for Goals {
    fn default() -> Self {
        Self {
            targets: Vec::new(),
            bands: Vec::new(),
            locks: Vec::new(),
            like: Vec::new(),
            reorder: false,
            min_gap: 1,
            one_column: false,
            free_loser: false,
            tolerance: 0.05,
        }
    }
}

impl Goals {
    /// Each name, and its help.
    pub(crate) const KEYS: [(&str, &str); 9] = [
        (
            "target",
            "How often each row should come up, in percent from row 0: winner=10,20,25,20,12,7,4,2",
        ),
        (
            "goal",
            "What a figure should be: \"a rout 2% to 5% of the time\", \"fights last 2 to 4 rounds\", \"no effect under 10%\"",
        ),
        (
            "lock",
            "Thresholds that may not move: winner, loser=1..3, or 7 for that row of every column",
        ),
        (
            "like",
            "Copy how the table plays with a setting changed: attacker=6",
        ),
        (
            "reorder",
            "Let the tuner move the losses among the conditions",
        ),
        (
            "min_gap",
            "The least step from one row to the next [default: 1]",
        ),
        (
            "one_column",
            "Give the winner and the loser the same thresholds",
        ),
        (
            "free_loser",
            "Let the loser's column be easier than the winner's",
        ),
        (
            "tolerance",
            "The miss at which a target counts as met [default: 5%]",
        ),
    ];

    /// No goals, and no row locked.
    pub fn new() -> Self {
        Self::default()
    }

    /// How often each row of a column should come up: percentages, from row 0 up.
    ///
    /// # Errors
    /// Unless they add up to 100, give or take rounding, or if the column has a target already.
    pub fn target(mut self, column: Column, percentages: &[f64]) -> Result<Self> {
        let total: f64 = percentages.iter().sum();
        if percentages.iter().any(|share| *share < 0.0) || !(98.0..=102.0).contains(&total) {
            let total = (total * 1e6).round() / 1e6;
            let fix = "make them 0 or more, and 100 in all";
            let problem = format!("the {column} percentages add up to {total}: {fix}");
            return Err(Error::setting("target", problem));
        }
        if self.targets.iter().any(|(own, _)| *own == column) {
            let problem = format!("the {} column has two: keep one", column.adjective());
            return Err(Error::setting("target", problem));
        }
        let shares = percentages.iter().map(|share| share / total);
        self.targets.push((column, shares.collect()));
        Ok(self)
    }

    /// Bounds for a figure, in one scenario or over all the fights. The figure is written as for
    /// `--by`, or is a condition by itself, `sp` for the SP that both sides lose, or a figure
    /// of an audit, such as `no effect`.
    ///
    /// # Errors
    /// If the bounds are the wrong way round, or there are over 100 bands.
    pub fn band(
        mut self,
        scenario: Option<&str>,
        figure: &str,
        bounds: RangeInclusive<f64>,
    ) -> Result<Self> {
        if bounds.is_empty() {
            let problem = format!(
                "the bounds of '{}' run backwards: put the lower first",
                excerpt(figure)
            );
            return Err(Error::setting("goal", problem));
        }
        if self.bands.len() == MOST_BANDS {
            let (what, limit) = ("the number of goals".into(), MOST_BANDS.to_string());
            return Err(Error::Limit {
                what,
                limit,
                fix: "keep those that matter most",
            });
        }
        self.bands.push(Band {
            scenario: scenario.map(tidy),
            figure: tidy(figure),
            ..Band::between(bounds)
        });
        Ok(self)
    }

    pub(crate) fn is_unguided(&self) -> bool {
        self.targets.is_empty() && self.bands.is_empty() && self.like.is_empty()
    }

    /// Adds a `target`, `goal`, `lock` or `like`, or sets `reorder`, `min_gap`, `one_column`,
    /// `free_loser` or `tolerance`, as the flags of `battleodds tune` do.
    ///
    /// # Errors
    /// If there is no such key, or the value is not allowed.
    pub fn set(mut self, name: &str, value: impl Display) -> Result<Self> {
        let names = Self::KEYS.map(|key| key.0);
        let name = names[place_of("key", name, &names)?];
        let text = tidy(&value.to_string());
        let wrong = |problem| Error::setting(name, problem);
        match name {
            "target" => {
                let (column, shares) = target(&text).map_err(wrong)?;
                return self.target(column, &shares);
            }
            "goal" => {
                let written = band(&text).map_err(wrong)?;
                self = self.band(written.scenario.as_deref(), &written.figure, written.bounds)?;
                if let Some(band) = self.bands.last_mut() {
                    (band.written, band.about) = (Some(text), written.about);
                }
            }
            "lock" => self.locks.extend(locks(&text).map_err(wrong)?),
            "min_gap" => {
                let gap = numbers::whole(&text).filter(|gap| (1..=MOST_GAP).contains(gap));
                let problem = format!("'{}' is not allowed: use 1 to {MOST_GAP}", excerpt(&text));
                self.min_gap = gap.ok_or_else(|| wrong(problem))? as i32;
            }
            "like" => self.like.extend(like(&text).map_err(wrong)?),
            "reorder" => self.reorder = yes_or_no(&text).map_err(wrong)?,
            "one_column" => self.one_column = yes_or_no(&text).map_err(wrong)?,
            "free_loser" => self.free_loser = yes_or_no(&text).map_err(wrong)?,
            _ => self.tolerance = numbers::chance(&text).map_err(wrong)?,
        }
        Ok(self)
    }
}
