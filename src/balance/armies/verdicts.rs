//! What costs in battle mean for a roster's designer, in plain sentences.

use super::costs::{BattleCosts, BattlePrice, MUCH};
use super::even::Beyond;
use crate::balance::units::{in_full, in_points, some_of};
use crate::odds::{Estimate, Scale};

/// Rounded costs are fine enough if they leave every heavy army's score this near to the mean.
const NEAR_ENOUGH: f64 = 0.02;
/// Further than this, they are not fit to use.
const FAR_OFF: f64 = 0.1;
const MOST_NAMED: usize = 12;

impl BattleCosts {
    /// What undermines the costs, and so belongs above them.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.plain.at_new_costs.warnings.clone();
        if !self.is_settled {
            let warning = "These costs did not settle: the heavy armies still score differently. \
                           Try armies of another size.";
            warnings.push(warning.to_owned());
        }
        warnings.extend(self.coarseness(FAR_OFF));
        let is_loose = |price: &&BattlePrice| {
            price
                .fair
                .is_some_and(|fair| fair.high() > 1.1 * fair.value())
        };
        let loose = Vec::from_iter(
            self.prices
                .iter()
                .filter(is_loose)
                .map(|price| price.name.clone()),
        );
        if !loose.is_empty() {
            warnings.push(format!(
                "Luck could have moved the cost of {} by over a tenth. More trials will narrow \
                 that, unless the unit hardly matters to a battle.",
                some_of(loose, MOST_NAMED, "unit")
            ));
        }
        warnings
    }

    /// A sentence for each unit that has no fair cost.
    pub(crate) fn unpriced(&self) -> impl Iterator<Item = String> {
        self.prices.iter().filter_map(|price| {
            let why = match price.beyond? {
                Beyond::TooWeak => "however many an army buys, it would do better with other units. Make it stronger",
                Beyond::TooDear => "one is worth more than twice a whole army. Give the armies more points",
            };
            Some(format!("There is no fair cost in battle for {}: {why}. No army here bought it.", price.name))
        })
    }

    /// A word on a unit's listed cost.
    pub(crate) fn verdict(&self, kind: usize) -> &'static str {
        let (listed, price) = (
            self.plain.listed(&self.plain.prices[kind]),
            &self.prices[kind],
        );
        match (listed, price.fair) {
            (_, None) => "no fair cost",
            _ if kind == self.plain.anchor => "the anchor",
            (None, _) => "not listed",
            (Some(listed), Some(fair)) => {
                let is_right =
                    (listed / fair.value() - 1.0).abs() <= 0.05 || price.new.cost == Some(listed);
                match listed < fair.value() {
                    _ if is_right => "about right",
                    _ if (fair.low()..fair.high()).contains(&listed) => "too close to call",
                    true => "a bargain",
                    false => "overpriced",
                }
            }
        }
    }

    /// The costs to change, in one sentence.
    pub(crate) fn advice(&self) -> Option<String> {
        let is_wrong =
            |&kind: &usize| ["a bargain", "overpriced", "not listed"].contains(&self.verdict(kind));
        let changes = (0..self.prices.len())
            .filter(is_wrong)
            .map(|kind| &self.prices[kind]);
        let changes = Vec::from_iter(
            changes.filter_map(|price| Some(format!("{} at {}", price.name, price.new.cost?))),
        );
        (!changes.is_empty()).then(|| {
            format!(
                "For mixed armies, with {} at {} points, price {}.",
                self.prices[self.plain.anchor].name,
                in_full(self.plain.anchor_cost),
                some_of(changes, MOST_NAMED, "unit")
            )
        })
    }

    /// The findings that are not warnings.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let right = "The listed costs are about right for mixed armies.";
        let mut remarks = vec![self.advice().unwrap_or(right.to_owned())];
        remarks.extend(self.unpriced());
        remarks.extend(
            self.coarseness(NEAR_ENOUGH)
                .filter(|_| self.coarseness(FAR_OFF).is_none()),
        );
        remarks.extend((0..self.prices.len()).filter_map(|kind| self.why_it_differs(kind)));
        remarks.extend(self.by_size());
        let worst = self
            .prices
            .iter()
            .filter_map(|price| Some((price, price.worst?)));
        let worst = worst.min_by(|(_, a), (_, b)| a.1.value().total_cmp(&b.1.value()));
        remarks.extend(worst.map(|(price, (enemy, score))| {
            format!(
                "In whole points, the worst matchup left is an army heavy in {} against one heavy \
                 in {}, with a score of {}.",
                price.name,
                self.prices[enemy].name,
                score.show(Scale::Chance, 0)
            )
        }));
        remarks
    }

    /// The heavy army that rounding leaves furthest from the others, if luck cannot account for it.
    fn coarseness(&self, allowed: f64) -> Option<String> {
        let scores = self
            .prices
            .iter()
            .filter_map(|price| Some((price, price.new.score?)));
        let scores = Vec::from_iter(scores);
        let mean = scores.iter().map(|(_, score)| score.value()).sum::<f64>() / scores.len() as f64;
        let miss = |score: Estimate| (score.low() - mean).max(mean - score.high());
        let (price, score) = scores
            .into_iter()
            .max_by(|a, b| miss(a.1).total_cmp(&miss(b.1)))?;
        (self.is_settled && miss(score) > allowed).then(|| {
            format!(
                "The new costs are too coarse: rounding leaves an army heavy in {} with a score of \
                 {}. For finer ones, price the units again with {} at {} and armies of {} points.",
                price.name,
                score.show(Scale::Chance, 0),
                self.prices[self.plain.anchor].name,
                in_full(10.0 * self.plain.anchor_cost),
                in_full(10.0 * self.plain.points)
            )
        })
    }

    fn why_it_differs(&self, kind: usize) -> Option<String> {
        let (gap, price) = (self.gap(kind)?, &self.prices[kind]);
        let why = match price.reason {
            Some((reason, cost)) => {
                format!(
                    "The likeliest cause is {reason}, it would be worth about {}",
                    in_points(cost)
                )
            }
            None => {
                "No one rule of battles accounts for that: it comes of several together".to_owned()
            }
        };
        Some(format!(
            "The cost of {} is {:.0}% {} in battle than the plain one ({} against {}). {why}.",
            price.name,
            100.0 * gap.exp_m1().abs(),
            if gap > 0.0 { "higher" } else { "lower" },
            in_points(price.fair?.value()),
            in_points(self.plain.prices[kind].fair?),
        ))
    }

    /// The cost that moves most with the size of the armies.
    fn by_size(&self) -> Option<String> {
        let mut moves = Vec::new();
        for price in &self.prices {
            for (size, cost) in ["half", "twice"].into_iter().zip(price.at_other_sizes) {
                let change = cost
                    .zip(price.fair)
                    .map(|(cost, fair)| cost / fair.value() - 1.0);
                moves.extend(change.map(|change| (change.abs(), &price.name, size)));
            }
        }
        let (change, name, size) = moves.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let percent = (100.0 * change).ceil();
        Some(match change > MUCH {
            true => format!(
                "The size of the armies matters: at {size} the points, the cost of {name} moves by \
                 {percent}%. Price the units at the points of your own game."
            ),
            false => format!(
                "The costs hold in armies of half and twice the points: none moves by more than {percent}%."
            ),
        })
    }
}
