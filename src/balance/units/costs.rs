//! Fair costs for a roster.

use super::Matchups;
use super::fair::Fair;
use super::question::{Armies, Pricing, check_points};
use super::round_robin::{Purchase, RoundRobin};
use crate::engine::Options;
use crate::error::{Error, Result, place_of};
use crate::study::{Grid, Roster, Runner};

const USUAL_COST: f64 = 10.0;
const USUAL_COUNT: f64 = 6.0;
/// Whole points are fine enough if they leave every unit's average score this near to 50%.
pub(super) const NEAR_ENOUGH: f64 = 0.02;
const LARGER_SCALES: [f64; 7] = [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 1000.0];

/// Finds the costs at which, at equal points, each unit of a grid's roster has an average score of
/// 50% against the others. Settings and options are taken as in [`matchups`](crate::matchups).
///
/// ```
/// use battleodds::{Grid, Mechanic, Options, Pricing, Roster, cost};
///
/// let roster = Roster::from_bytes("army", b"name,modifier\nLine,0\nGuards,1")?;
/// let rules = Grid::fight(Mechanic::Scrud).units(&roster);
/// let costs = cost(&rules, &Pricing::new().anchor("Line", 10.0), &Options::new())?;
/// assert_eq!(costs.whole_cost("Guards")?, Some(14));
/// assert_eq!(costs.roster().to_csv(), "name,modifier,cost\nLine,0,10\nGuards,1,14\n");
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// As for [`matchups`](crate::matchups), or if the anchor is no unit's name, or the points buy
/// more of it than a side can field.
pub fn cost(grid: &Grid, pricing: &Pricing, options: &Options) -> Result<Costs> {
    Costs::of(grid, pricing, options, &Runner::new(&()))
}

/// What a roster's units should cost.
#[derive(Clone, Debug)]
pub struct Costs {
    /// In the roster's order.
    pub(crate) prices: Vec<Price>,
    pub(crate) anchor: usize,
    pub(crate) anchor_cost: f64,
    pub(crate) points: f64,
    /// The least factor on all costs at which whole points are fine enough, if 1 is not.
    pub(super) larger_scale: Option<f64>,
    pub(super) is_settled: bool,
    matchups: Matchups,
    roster: Roster,
}

#[derive(Clone, Debug)]
pub(crate) struct Price {
    pub name: String,
    pub listed: Option<f64>,
    pub fair: Option<f64>,
    pub whole: Option<u64>,
    /// The most of it that a side can field.
    pub most: usize,
}

impl Costs {
    /// A unit's fair cost, or `None` if no number of it that a side can field is enough.
    ///
    /// # Errors
    /// If the name is not a unit's.
    pub fn fair_cost(&self, unit: &str) -> Result<Option<f64>> {
        Ok(self.prices[place(&self.roster, "unit", unit)?].fair)
    }

    /// The same in whole points.
    ///
    /// # Errors
    /// If the name is not a unit's.
    pub fn whole_cost(&self, unit: &str) -> Result<Option<u64>> {
        Ok(self.prices[place(&self.roster, "unit", unit)?].whole)
    }

    /// Who beats whom at equal points and the whole costs, among the units that have one.
    pub fn matchups(&self) -> &Matchups {
        &self.matchups
    }

    /// The roster with the whole costs, and all its other columns as they were.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub(crate) fn of(
        grid: &Grid,
        pricing: &Pricing,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let mut round_robin = RoundRobin::new(grid, options)?;
        let roster = round_robin.roster.clone();
        let anchor = pricing
            .anchor
            .as_ref()
            .map_or(Ok(0), |name| place(&roster, "anchor", name))?;
        let anchor_cost = pricing.cost.or(roster.cost(anchor)).unwrap_or(USUAL_COST);
        let anchor_cost = check_points("anchor", anchor_cost)?;
        let points = pricing.points.unwrap_or(USUAL_COUNT * anchor_cost);
        let points = check_points("points", points)?;
        let (count, most) = (points / anchor_cost, round_robin.most(anchor));
        if !(1.0..=most as f64).contains(&count) {
            let problem = format!(
                "an army must buy 1 to {most} of the anchor, {}: use {anchor_cost} to {} points",
                round_robin.units[anchor].name,
                anchor_cost * most as f64
            );
            return Err(Error::setting("points", problem));
        }

        let purchase = Purchase {
            unit: anchor,
            count,
        };
        let found = Fair::find(&mut round_robin, purchase, &runner.part(0.9))?;
        let mut prices = Vec::new();
        for (unit, name) in roster.names().enumerate() {
            let fair = found.counts[unit].map(|count| to_six_figures(points / count));
            let mut price = Price {
                name: name.to_owned(),
                listed: roster.cost(unit),
                fair,
                whole: None,
                most: found.most[unit],
            };
            price.whole = price.in_whole_points(1.0, points);
            prices.push(price);
        }

        let mut at_scale = |scale: f64, runner: &Runner| {
            let mut purchases = Vec::new();
            for (unit, price) in prices.iter().enumerate() {
                let bought = |whole| Purchase {
                    unit,
                    count: scale * points / whole as f64,
                };
                purchases.extend(price.in_whole_points(scale, points).map(bought));
            }
            round_robin.fight(&purchases, &purchases, runner)?;
            let armies = Armies::Points(scale * points);
            Ok::<_, Error>(Matchups::new(&round_robin, &purchases, armies))
        };
        let matchups = at_scale(1.0, &runner.part(0.1))?;
        let mut larger_scale = None;
        for scale in LARGER_SCALES.into_iter().filter(|_| !is_fair(&matchups)) {
            if is_fair(&at_scale(scale, &runner.part(0.0))?) {
                larger_scale = Some(scale);
                break;
            }
        }

        Ok(Self {
            roster: roster.priced(&Vec::from_iter(prices.iter().map(|price| price.whole)))?,
            is_settled: found.is_settled,
            prices,
            anchor,
            anchor_cost,
            points,
            larger_scale,
            matchups,
        })
    }
}

impl Price {
    /// Its nearest whole cost when all are scaled, at which an army can still be fielded.
    fn in_whole_points(&self, scale: f64, points: f64) -> Option<u64> {
        let least = (scale * points / self.most as f64).ceil();
        Some((scale * self.fair?).round().max(least) as u64)
    }
}

fn is_fair(matchups: &Matchups) -> bool {
    let mut means = matchups.entrants.iter().map(|entrant| entrant.mean.value());
    means.all(|mean| (mean - 0.5).abs() <= NEAR_ENOUGH)
}

/// The search leaves noise in the digits after these.
fn to_six_figures(cost: f64) -> f64 {
    let scale = 10_f64.powi(5 - cost.log10().floor().min(5.0) as i32);
    (cost * scale).round() / scale
}

fn place(roster: &Roster, what: &'static str, name: &str) -> Result<usize> {
    let names = Vec::from_iter(roster.names());
    place_of(what, name, &names)
}
