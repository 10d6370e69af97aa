//! What a roster's fair costs mean for its designer, in plain sentences.

use super::Costs;
use super::costs::{NEAR_ENOUGH, Price, tidied, to_step};
use super::fair::{ALL_DRAWS, Unpriced};
use super::findings::{percent, some_of};
use super::matchups::Entrant;
use crate::odds::{self, Scale};

/// A listed cost that is within this share of the fair one is about right.
const ABOUT_RIGHT: f64 = 0.05;
/// New costs that leave an average score further than this from 50% are not fit to use.
const FAR_OFF: f64 = 0.1;
const MOST_NAMED: usize = 12;

/// A number of points, to as many decimals as matter.
pub fn in_points(points: f64) -> String {
    let scale = if points < 1.0 { 100.0 } else { 10.0 };
    ((points * scale).round() / scale).to_string()
}

/// A number of points that someone chose, and so is not rounded.
pub fn in_full(points: f64) -> String {
    tidied(points).to_string()
}

impl Costs {
    /// In plain sentences: first anything that undermines the costs, and then bargains, overpriced
    /// units, units with no fair cost, whether the new costs are fine enough, and the worst matchup
    /// that is left.
    pub fn findings(&self) -> Vec<String> {
        [self.warnings(), self.remarks()].concat()
    }

    /// What undermines the costs, and so belongs above them.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.at_new_costs.warnings.clone();
        warnings.extend(self.lone_units());
        warnings.extend(self.coarseness().filter(|_| self.is_far_off()));
        warnings
    }

    /// The findings that are not warnings.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.listed_costs();
        remarks.extend(self.unpriced());
        remarks.extend(self.coarseness().filter(|_| !self.is_far_off()));
        remarks.extend(self.worst_matchup());
        remarks
    }

    /// Any warnings, and then the costs to change in one sentence.
    pub(crate) fn advice(&self) -> Vec<String> {
        let anchor = &self.prices[self.anchor];
        let mut changes = Vec::new();
        for price in self.prices.iter().filter(|price| price.name != anchor.name) {
            if let Some(new) = price.new.filter(|_| self.excess(price) != Some(0.0)) {
                changes.push(format!("{} at {new}", price.name));
            }
        }
        let mut advice = self.warnings();
        // The warning has better costs to offer.
        let is_bettered = self.is_far_off() && self.larger_scale.is_some();
        if !changes.is_empty() && !is_bettered {
            advice.push(format!(
                "With {} at {} points, price {}.",
                anchor.name,
                in_full(self.anchor_cost),
                some_of(changes, MOST_NAMED, "unit")
            ));
        }
        advice
    }

    /// A sentence or two for each unit that has no fair cost.
    pub(crate) fn unpriced(&self) -> impl Iterator<Item = String> {
        self.prices.iter().filter_map(|price| {
            let anchor = &self.prices[self.anchor];
            let why = match price.unpriced? {
                Unpriced::TooWeak => format!(
                    "even {} of them, the most that a side can field, score under 50% against the \
                     others. Make the unit stronger, or the armies smaller",
                    price.most
                ),
                Unpriced::TooDear => format!(
                    "one is worth more than a whole army of {} points. Give the armies more \
                     points, or leave the points out to get an army that is large enough",
                    in_full(self.points)
                ),
                Unpriced::TooStrong => format!(
                    "one is worth more than {} {}, the most that a side can field. Make the unit \
                     weaker, or choose a stronger anchor",
                    anchor.most, anchor.name
                ),
                Unpriced::NeverWins => format!("{ALL_DRAWS}. Check its stats"),
            };
            Some(format!(
                "There is no fair cost for {}: {why}. It is left out of the other units' costs, \
                 and gets no new one.",
                price.name
            ))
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

    /// The same in words: as it was typed, unless it was scaled.
    pub(crate) fn listed_as_shown(&self, price: &Price) -> Option<String> {
        match self.scaled_from() {
            Some(_) => self.listed(price).map(in_points),
            None => price.listed.map(in_full),
        }
    }

    /// By what share of its fair cost a unit is listed too high, unless it is about right.
    fn excess(&self, price: &Price) -> Option<f64> {
        let (listed, fair) = (self.listed(price)?, price.fair?);
        let is_right = (listed / fair - 1.0).abs() <= ABOUT_RIGHT
            || to_step(fair, self.step) == tidied(listed);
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
                let listed = self.listed_as_shown(price).unwrap_or_default();
                let fair = in_points(price.fair.unwrap_or_default());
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
                in_full(listed),
                in_full(self.anchor_cost)
            ));
        }
        findings
    }

    /// One large unit fights at full strength to the last, which two do not.
    fn lone_units(&self) -> Option<String> {
        let is_lone = |price: &&Price| price.fair > Some(self.points / 2.0);
        let lone = self.prices.iter().filter(is_lone);
        let names = Vec::from_iter(lone.map(|price| price.name.clone()));
        (!self.is_size_given && !names.is_empty()).then(|| {
            format!(
                "An army of {} points cannot afford two of {}, and costs can be quite different in \
                 a larger one. Price the units again with the points of your own game.",
                in_full(self.points),
                some_of(names, MOST_NAMED, "unit")
            )
        })
    }

    /// The unit that the new costs leave furthest from 50%, and how far.
    fn furthest(&self) -> Option<(&Entrant, f64)> {
        let entrants = self.at_new_costs.entrants.iter();
        let misses = entrants.map(|entrant| (entrant, (entrant.mean.value() - 0.5).abs()));
        misses.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn is_far_off(&self) -> bool {
        !self.is_settled || self.furthest().is_some_and(|(_, miss)| miss > FAR_OFF)
    }

    fn coarseness(&self) -> Option<String> {
        let (furthest, _) = self.furthest().filter(|&(_, miss)| miss > NEAR_ENOUGH)?;
        let left = format!(
            "{} with an average score of {}",
            furthest.name,
            furthest.mean.show(Scale::Chance, 1)
        );
        let steps = match self.step {
            1.0 => "Whole points".to_owned(),
            step => format!("Steps of {step} points"),
        };
        let priced = |costs: &[Option<f64>]| {
            let mut units = Vec::from_iter(self.prices.iter().zip(costs));
            units.remove(self.anchor);
            let told = |(price, cost): (&Price, &Option<f64>)| {
                Some(format!("{} at {}", price.name, in_full((*cost)?)))
            };
            some_of(
                units.into_iter().filter_map(told).collect(),
                MOST_NAMED,
                "unit",
            )
        };
        Some(match &self.larger_scale {
            Some((scale, costs)) => format!(
                "{steps} are too coarse: they leave {left}. With {} at {} and armies of {} \
                 points, every unit would be between {} and {}: price {}.",
                self.prices[self.anchor].name,
                in_full(scale * self.anchor_cost),
                in_full(scale * self.points),
                odds::percent(0.5 - NEAR_ENOUGH),
                odds::percent(0.5 + NEAR_ENOUGH),
                priced(costs)
            ),
            None if self.is_settled => {
                format!("{steps} cannot even these units out: the nearest costs leave {left}.")
            }
            None => format!(
                "No costs were found that even these units out: the nearest leave {left}. Try \
                 armies of another size."
            ),
        })
    }

    fn worst_matchup(&self) -> Option<String> {
        let matchups = &self.at_new_costs;
        let (unit, enemy) = matchups.worst_pair()?;
        let score = matchups.score_at(unit, enemy);
        if score.value() >= 0.495 {
            return Some("At the new costs every matchup is even.".to_owned());
        }
        let mut sentence = format!(
            "The worst matchup left is {} against {}, with a score of {}.",
            matchups.entrants[unit].name,
            matchups.entrants[enemy].name,
            percent(score)
        );
        if self.has_a_counter {
            sentence += " No costs can even out units that counter each other: if that is too \
                         lopsided, change their rules.";
        }
        Some(sentence)
    }
}
