//! Fair costs for a roster.

use super::fair::{Fair, Unpriced};
use super::question::{Armies, Pricing, check_points};
use super::round_robin::{Purchase, RoundRobin};
use super::{Matchups, faults, in_full};
use crate::engine::Options;
use crate::error::{Error, Result, place_of};
use crate::study::{Cache, Grid, Roster, Runner};

const USUAL_COST: f64 = 10.0;
/// Rounded costs are fine enough if they leave every unit's average score this near to 50%.
pub(super) const NEAR_ENOUGH: f64 = 0.02;
/// A unit that scores less than this against another, at their fair costs, is countered by it.
const COUNTERED: f64 = 0.4;
const LARGER_SCALES: [f64; 7] = [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 1000.0];
/// What a sheet's costs may be multiples of. The last is the least cost that a roster may have.
const STEPS: [f64; 7] = [1.0, 0.5, 0.25, 0.125, 0.1, 0.05, 0.01];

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
/// As for [`matchups`](crate::matchups), or if the anchor is no unit's name or cannot win, or the
/// points buy more of it than a side can field.
pub fn cost(grid: &Grid, pricing: &Pricing, options: &Options) -> Result<Costs> {
    let cache = Cache::default();
    Costs::of(
        grid,
        pricing,
        options,
        &Runner::new(&()).remembering(&cache),
    )
}

/// What a roster's units should cost.
#[derive(Clone, Debug)]
pub struct Costs {
    /// In the roster's order.
    pub(crate) prices: Vec<Price>,
    pub(crate) anchor: usize,
    pub(crate) anchor_cost: f64,
    pub(crate) points: f64,
    /// Whether the question gave the points.
    pub(super) is_size_given: bool,
    /// What the new costs are multiples of.
    pub(crate) step: f64,
    /// The least factor on all costs at which that step is fine enough, if 1 is not, and each unit's
    /// cost then.
    pub(super) larger_scale: Option<(f64, Vec<Option<f64>>)>,
    /// Whether the fair costs do even the units out.
    pub(super) is_settled: bool,
    /// Whether the worst matchup at the new costs is lopsided at the fair costs too.
    pub(super) has_a_counter: bool,
    pub(crate) at_new_costs: Matchups,
    at_whole_costs: Matchups,
    roster: Roster,
}

#[derive(Clone, Debug)]
pub(crate) struct Price {
    pub name: String,
    pub listed: Option<f64>,
    pub fair: Option<f64>,
    pub whole: Option<u64>,
    /// The fair cost to the sheet's own precision.
    pub new: Option<f64>,
    pub unpriced: Option<Unpriced>,
    /// The most of it that a side can field.
    pub most: usize,
}

impl Costs {
    /// A unit's fair cost. It has none if no number of it that a side can field is enough, if it
    /// is worth more than the whole army, or if it never wins.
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
        &self.at_whole_costs
    }

    /// The roster with new costs, and all its other columns as they were. The anchor keeps its
    /// cost, and the others are as fine as the sheet's own: whole, unless it has halves or the like.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub(crate) fn of(
        grid: &Grid,
        pricing: &Pricing,
        options: &Options,
        runner: &Runner,
    ) -> Result<Self> {
        let mut fights = RoundRobin::new(grid, options)?;
        let roster = fights.roster.clone();
        let anchor = match &pricing.anchor {
            Some(name) => place(&roster, "anchor", name)?,
            None => 0,
        };
        let anchor_cost = pricing.cost.or(roster.cost(anchor)).unwrap_or(USUAL_COST);
        let anchor_cost = check_points("anchor", anchor_cost)?;
        let size = |points| anchors_bought(&fights, anchor, anchor_cost, points);
        let size = pricing.points.map(size).transpose()?;

        let fair = Fair::find(&mut fights, anchor, anchor_cost, size, &runner.part(0.85))?;
        let points = pricing
            .points
            .unwrap_or(tidied(fair.anchor.count * anchor_cost));
        let fair_armies = fair.armies();
        let is_settled = are_even(&mut fights, &fair_armies, runner)?;
        let warnings = faults::warnings(&fights, &fair_armies, &runner.part(0.05))?;

        let mut list = PriceList {
            roster: &roster,
            fair: &fair,
            anchor_cost,
            points,
        };
        let mut matchups = |costs: &[Option<f64>]| {
            let armies = list.armies(costs);
            fights.fight(&armies, &armies, &runner.part(0.05))?;
            let size = Armies::Points(points);
            Ok::<_, Error>(Matchups::new(&fights, &armies, size, warnings.clone()))
        };
        let (whole, new) = (list.rounded(1.0), list.new_costs());
        let (at_whole_costs, at_new_costs) = (matchups(&whole)?, matchups(&new)?);
        let fair_army = |place: usize| fair.army(at_new_costs.entrants[place].unit);
        let worst = at_new_costs.worst_pair();
        let worst = worst.and_then(|(own, enemy)| fair_army(own).zip(fair_army(enemy)));
        let has_a_counter =
            worst.is_some_and(|(own, enemy)| fights.score(own, enemy).value() < COUNTERED);

        let mut prices = Vec::new();
        for (unit, name) in roster.names().enumerate() {
            prices.push(Price {
                name: name.to_owned(),
                listed: roster.cost(unit),
                fair: list.fair_cost(unit),
                whole: whole[unit].map(|whole| whole as u64),
                new: new[unit],
                unpriced: fair.counts[unit].err(),
                most: fair.most[unit],
            });
        }

        let (step, mut larger_scale) = (list.step(), None);
        for scale in [1.0].into_iter().chain(LARGER_SCALES) {
            (list.anchor_cost, list.points) = (scale * anchor_cost, scale * points);
            if are_even(&mut fights, &list.armies(&list.new_costs()), runner)? {
                larger_scale = (scale > 1.0).then(|| (scale, list.new_costs()));
                break;
            }
        }

        let mut costs = Self {
            prices,
            anchor,
            anchor_cost,
            points,
            is_size_given: size.is_some(),
            step,
            larger_scale,
            is_settled,
            has_a_counter,
            at_new_costs,
            at_whole_costs,
            roster: roster.clone(),
        };
        costs.roster = costs.priced(&roster)?;
        Ok(costs)
    }

    /// A unit with no fair cost keeps its listed one. This is that on the others' scale, if theirs
    /// has changed.
    pub(crate) fn kept_cost(&self, price: &Price) -> Option<f64> {
        let scaled = self.scaled_from().and(self.listed(price))?;
        Some(to_step(scaled, self.step).max(self.step))
    }

    fn priced(&self, roster: &Roster) -> Result<Roster> {
        let mut costs = Vec::new();
        for price in &self.prices {
            let cost = price.new.or(self.kept_cost(price));
            if cost.is_some_and(|cost| !(0.01..=1e6).contains(&cost)) {
                let problem = format!(
                    "{} would cost {} points, and a roster's costs run from 0.01 to 1000000: give \
                     the anchor another cost",
                    price.name,
                    cost.unwrap_or_default()
                );
                return Err(Error::setting("anchor", problem));
            }
            costs.push(cost);
        }
        roster.priced(&costs)
    }
}

/// Fair counts as costs, for one cost of the anchor.
struct PriceList<'a> {
    roster: &'a Roster,
    fair: &'a Fair,
    anchor_cost: f64,
    points: f64,
}

impl PriceList<'_> {
    fn fair_cost(&self, unit: usize) -> Option<f64> {
        Some(to_six_figures(self.points / self.fair.army(unit)?.count))
    }

    /// The largest step of which the listed costs and the anchor's are all multiples.
    fn step(&self) -> f64 {
        let listed = (0..self.fair.counts.len()).filter_map(|unit| self.roster.cost(unit));
        let costs = Vec::from_iter(listed.chain([self.anchor_cost]));
        let fits = |&step: &f64| {
            costs
                .iter()
                .all(|&cost| to_step(cost, step) == tidied(cost))
        };
        STEPS.into_iter().find(fits).unwrap_or(0.01)
    }

    /// The nearest costs in some step at which the armies can still be fielded.
    fn rounded(&self, step: f64) -> Vec<Option<f64>> {
        let cost = |(unit, &most): (usize, &usize)| {
            let least = tidied((self.points / most as f64 / step).ceil() * step);
            Some(to_step(self.fair_cost(unit)?, step).max(least))
        };
        self.fair.most.iter().enumerate().map(cost).collect()
    }

    fn new_costs(&self) -> Vec<Option<f64>> {
        let mut costs = self.rounded(self.step());
        costs[self.fair.anchor.unit] = Some(self.anchor_cost);
        costs
    }

    /// What the points buy of each unit that has a cost.
    fn armies(&self, costs: &[Option<f64>]) -> Vec<Purchase> {
        let army = |(unit, &cost): (usize, &Option<f64>)| {
            let count = (self.points / cost?).min(self.fair.most[unit] as f64);
            Some(Purchase { unit, count })
        };
        costs.iter().enumerate().filter_map(army).collect()
    }
}

/// How many of the anchor some points buy, if a side can field them.
fn anchors_bought(fights: &RoundRobin, anchor: usize, cost: f64, points: f64) -> Result<f64> {
    let (count, most) = (check_points("points", points)? / cost, fights.most(anchor));
    if (1.0..=most as f64).contains(&count) {
        return Ok(count);
    }
    let problem = format!(
        "an army must buy 1 to {most} of the anchor, {}: use {cost} to {} points",
        fights.units[anchor].name,
        in_full(cost * most as f64)
    );
    Err(Error::setting("points", problem))
}

/// Whether each army's average score against the others is near enough to 50%.
fn are_even(fights: &mut RoundRobin, armies: &[Purchase], runner: &Runner) -> Result<bool> {
    for &army in armies {
        if (fights.means(army, armies, runner)?.score - 0.5).abs() > NEAR_ENOUGH {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The nearest multiple of a step.
pub fn to_step(cost: f64, step: f64) -> f64 {
    tidied((cost / step).round() * step)
}

/// Without what arithmetic on tenths leaves behind.
pub(super) fn tidied(points: f64) -> f64 {
    (points * 1e8).round() / 1e8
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
