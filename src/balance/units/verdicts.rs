//! What a roster's fair costs mean for its designer, in plain sentences.

use super::Costs;
use super::costs::{NEAR_ENOUGH, Price};
use super::findings::{percent, some_of};
use crate::odds::{self, Estimate, Scale};

/// A listed cost that is within this share of the fair one is about right.
const ABOUT_RIGHT: f64 = 0.05;
const MOST_NAMED: usize = 12;

/// A number of points, to as many decimals as matter.
pub fn in_points(points: f64) -> String {
    let scale = if points < 1.0 { 100.0 } else { 10.0 };
    ((points * scale).round() / scale).to_string()
}

impl Costs {
    /// In plain sentences: bargains, overpriced units, units with no fair cost, whether whole
    /// points are fine enough, and the worst matchup that is left.
    pub fn findings(&self) -> Vec<String> {
        let mut findings = self.listed_costs();
        findings.extend(self.unpriced());
        findings.extend(self.too_dear());
        findings.extend(self.coarseness());
        findings.extend(self.worst_matchup());
        findings
    }

    /// The costs to change, in one sentence.
    pub(crate) fn advice(&self) -> Option<String> {
        let mut changes = Vec::new();
        let is_right =
            |price| self.excess(price) == Some(0.0) || price.name == self.prices[self.anchor].name;
        for price in self.prices.iter().filter(|price| !is_right(price)) {
            if let Some(whole) = price.whole {
                changes.push(format!("{} at {whole}", price.name));
            }
        }
        let (anchor, cost) = (&self.prices[self.anchor].name, in_points(self.anchor_cost));
        (!changes.is_empty()).then(|| {
            format!(
                "With {anchor} at {cost} points, price {}.",
                some_of(changes, MOST_NAMED, "unit")
            )
        })
    }

    /// A sentence for each unit that has no fair cost.
    pub(crate) fn unpriced(&self) -> impl Iterator<Item = String> {
        self.prices.iter().filter(|price| price.fair.is_none()).map(|price| {
            format!(
                "There is no fair cost for {}: even {} of them, the most that a side can field, \
                 score under 50% against the others. Make the unit stronger. It is left out of \
                 the other units' costs.",
                price.name, price.most
            )
        })
    }

    /// The anchor's listed cost, if it was given another.
    pub(crate) fn scaled_from(&self) -> Option<f64> {
        let listed = self.prices[self.anchor].listed;
        listed.filter(|&listed| listed != self.anchor_cost)
    }

    /// A unit's listed cost, on the scale that the anchor was given.
    pub(crate) fn listed(&self, price: &Price) -> Option<f64> {
        let anchor = self.prices[self.anchor].listed.unwrap_or(self.anchor_cost);
        Some(price.listed? * self.anchor_cost / anchor)
    }

    /// By what share of its fair cost a unit is listed too high, unless it is about right.
    fn excess(&self, price: &Price) -> Option<f64> {
        let (listed, fair) = (self.listed(price)?, price.fair?);
        let is_right = (listed / fair - 1.0).abs() <= ABOUT_RIGHT
            || price.whole.is_some_and(|whole| whole as f64 == listed);
        Some(if is_right { 0.0 } else { listed / fair - 1.0 })
    }

    /// A word on a unit's listed cost.
    pub(crate) fn verdict(&self, price: &Price) -> &'static str {
        match self.excess(price) {
            _ if price.fair.is_none() => "no fair cost",
            _ if price.name == self.prices[self.anchor].name => "the anchor",
            None => "not listed",
            Some(0.0) => "about right",
            Some(..0.0) => "a bargain",
            Some(_) => "overpriced",
        }
    }

    fn listed_costs(&self) -> Vec<String> {
        let anchor = &self.prices[self.anchor];
        let others = self.prices.iter().filter(|price| price.name != anchor.name);
        let mut judged =
            Vec::from_iter(others.filter_map(|price| Some((price, self.excess(price)?))));
        if judged.is_empty() {
            return Vec::new();
        }
        judged.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));

        let mut findings = Vec::new();
        for (verdict, sign) in [("Bargains", -1.0), ("Overpriced", 1.0)] {
            let mut units = Vec::new();
            for (price, _) in judged.iter().filter(|(_, excess)| excess * sign > 0.0) {
                let [listed, fair] =
                    [self.listed(price), price.fair].map(|p| in_points(p.unwrap_or_default()));
                units.push(format!("{} (listed at {listed}, worth {fair})", price.name));
            }
            if !units.is_empty() {
                findings.push(format!(
                    "{verdict}: {}.",
                    some_of(units, MOST_NAMED, "unit")
                ));
            }
        }
        if findings.is_empty() {
            findings.push(
                "The listed costs are about right: no unit is a bargain, or overpriced.".to_owned(),
            );
        }
        if let Some(listed) = self.scaled_from() {
            findings.push(format!(
                "To compare them, the listed costs were scaled as {} was, from {} to {}.",
                anchor.name,
                in_points(listed),
                in_points(self.anchor_cost)
            ));
        }
        findings
    }

    fn too_dear(&self) -> Option<String> {
        let is_dear = |price: &&Price| price.fair > Some(self.points);
        let dear = || self.prices.iter().filter(is_dear);
        let dearest = dear().filter_map(|price| price.fair).reduce(f64::max)?;
        let names = dear().map(|price| price.name.clone()).collect();
        Some(format!(
            "An army of {} points is too small to price {}: it often cannot afford even one. For \
             costs to trust, use armies of {} points or more.",
            in_points(self.points),
            some_of(names, MOST_NAMED, "unit"),
            (0.3 * dearest).ceil() * 10.0
        ))
    }

    fn coarseness(&self) -> Option<String> {
        let miss = |mean: Estimate| (mean.value() - 0.5).abs();
        let entrants = self.matchups().entrants.iter();
        let furthest = entrants.max_by(|a, b| miss(a.mean).total_cmp(&miss(b.mean)))?;
        if miss(furthest.mean) <= NEAR_ENOUGH {
            return None;
        }
        let left = format!(
            "{} with an average score of {}",
            furthest.name,
            furthest.mean.show(Scale::Chance, 1)
        );
        let anchor = &self.prices[self.anchor].name;
        Some(match self.larger_scale {
            Some(scale) => format!(
                "Whole points are too coarse: they leave {left}. With {anchor} at {} and armies \
                 of {} points, every unit would be between {} and {}.",
                in_points(scale * self.anchor_cost),
                in_points(scale * self.points),
                odds::percent(0.5 - NEAR_ENOUGH),
                odds::percent(0.5 + NEAR_ENOUGH)
            ),
            None if self.is_settled => {
                format!("No whole costs even these units out: the nearest leave {left}.")
            }
            None => format!(
                "The search did not settle, so these costs are only the nearest found: they leave {left}."
            ),
        })
    }

    fn worst_matchup(&self) -> Option<String> {
        let matchups = self.matchups();
        let pairs = (0..matchups.entrants.len())
            .filter_map(|unit| Some((unit, matchups.worst_enemy(unit)?)));
        let score = |&(unit, enemy): &(usize, usize)| matchups.score_at(unit, enemy);
        let worst = pairs.min_by(|a, b| score(a).value().total_cmp(&score(b).value()))?;
        if score(&worst).value() >= 0.495 {
            return Some("At the new costs every matchup is even.".to_owned());
        }
        let reason = match score(&worst).value() < 0.4 {
            true => {
                " No costs can even out units that counter each other: if that is too lopsided, change their rules."
            }
            false => "",
        };
        Some(format!(
            "The worst matchup left is {} against {}, with a score of {}.{reason}",
            matchups.entrants[worst.0].name,
            matchups.entrants[worst.1].name,
            percent(score(&worst))
        ))
    }
}
