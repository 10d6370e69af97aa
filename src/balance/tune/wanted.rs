//! Goals and targets, checked against the matchups and shared out between melee and fire.

use super::quantity::Quantity;
use crate::balance::audit::{Kind, fight_rules};
use crate::balance::goals::Band;
use crate::balance::harm::Mishap;
use crate::balance::{Goals, Limits, Subject};
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::study::Figure;
use crate::table::Column;
use crate::words::count;

/// A chance under this is a rounding error.
pub const NEVER: f64 = 1e-11;

/// A band whose names have been checked.
#[derive(Clone, Debug)]
pub struct Goal {
    pub quantity: Quantity,
    pub scenario: Option<usize>,
    pub band: Band,
    /// The quantity's name in a sentence, after "the".
    pub label: String,
}

/// How often each row of a column should come up.
#[derive(Clone, Debug)]
pub struct Target {
    pub column: Column,
    /// From row 0 up.
    pub shares: Vec<f64>,
}

/// How a table does against a target.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The total-variation distance.
    pub miss: f64,
    /// The rows that were asked to come up, and cannot.
    pub impossible: u32,
}

/// What is wanted of melee, or of fire.
#[derive(Clone, Default)]
pub struct Wanted {
    pub goals: Vec<Goal>,
    pub targets: Vec<Target>,
    /// The audit's limits, as goals that are far quicker to check than a whole audit.
    pub limits: Vec<(Kind, Goal)>,
}

impl Goal {
    pub fn new(subject: &Subject, quantity: Quantity, band: Band) -> Self {
        let is_fire = subject.columns[0] == Column::Ranged;
        let when = match &quantity {
            Quantity::Row(..) | Quantity::TopRow(_) if is_fire => "",
            Quantity::Fight(_) if is_fire => " under fire",
            Quantity::Fight(_) => "",
            _ if subject.is_fight() => " (first round only)",
            Quantity::Mishap(_) if is_fire => " of fire",
            _ if is_fire => " under fire",
            _ => "",
        };
        let label = match &quantity {
            Quantity::Round(figure, _) | Quantity::Fight(figure) => {
                figure.label_for(&subject.plans[0].grid.names)
            }
            _ => quantity.label(),
        };
        Self {
            label: label + when,
            quantity,
            scenario: None,
            band,
        }
    }

    pub fn text(&self) -> String {
        self.band.describe(&self.label, self.quantity.scale())
    }

    pub fn show(&self, value: f64) -> String {
        show(value, self.quantity.scale())
    }
}

/// A value for people. The sums behind it carry rounding errors.
pub fn show(value: f64, scale: Scale) -> String {
    let decimals = if scale == Scale::Mean || value < 0.1 {
        2
    } else {
        1
    };
    match scale {
        _ if value.is_nan() => "-".into(),
        // Two sides' chances, added, are no chance once they pass 1.
        Scale::Chance if value > 1.0 + 1e-9 => format!("{value:.2} times a round"),
        _ if value.abs() < 1e-15 => Estimate::exactly(0.0).show(scale, decimals),
        Scale::Chance => Estimate::exactly(value.min(1.0 - 1e-15)).show(scale, decimals),
        Scale::Mean => Estimate::exactly(value).show(scale, decimals),
    }
}

impl Target {
    /// `chances` are those of each row, from row 0 up.
    pub fn fit(&self, chances: &[f64]) -> Fit {
        let (mut off, mut impossible) = (0.0, 0);
        for row in 0..chances.len().max(self.shares.len()) {
            let [chance, share] = [chances, &self.shares].map(|all| *all.get(row).unwrap_or(&0.0));
            off += (chance - share).abs();
            impossible += u32::from(share > NEVER && chance < NEVER);
        }
        Fit {
            miss: off / 2.0,
            impossible,
        }
    }
}

impl Wanted {
    /// One for each kind of combat. A goal is for melee, unless it says "under fire" or can only be
    /// meant for fire.
    pub fn of(
        subject: &Subject,
        combats: &[Subject],
        goals: &Goals,
        limits: &Limits,
    ) -> Result<Vec<Self>> {
        let mut all = vec![Self::default(); combats.len()];
        for band in &goals.bands {
            band.check(&subject.fights, Scale::Mean)?;
            let (text, under_fire) = band.without_fire();
            let mut tries = combats.iter().zip(&mut all).filter(|(combat, _)| {
                let has_scenario = band.check(&combat.fights, Scale::Mean).is_ok();
                has_scenario && (!under_fire || combat.columns[0] == Column::Ranged)
            });
            let mut first_error = None;
            let found =
                tries.find_map(
                    |(combat, wanted)| match Quantity::read(combat, limits, &text) {
                        Ok(quantity) => Some((combat, wanted, quantity)),
                        Err(error) => {
                            first_error.get_or_insert(error);
                            None
                        }
                    },
                );
            let Some((combat, wanted, quantity)) = found else {
                let no_fire =
                    "these matchups never read the ranged column: change the kind of combat";
                return Err(first_error.unwrap_or_else(|| Error::setting("goal", no_fire)));
            };
            let scenario = band.check(&combat.fights, quantity.scale())?;
            wanted.goals.push(Goal {
                scenario,
                ..Goal::new(combat, quantity, band.clone())
            });
        }

        for (column, shares) in goals.targets.iter().cloned() {
            let (rows, whose) = (subject.table.thresholds(column).len(), column.adjective());
            let Some(at) = combats.iter().position(|own| own.columns.contains(&column)) else {
                let problem = format!(
                    "these matchups never read the {whose} column: change the kind of combat"
                );
                return Err(Error::setting("target", problem));
            };
            if shares.len() != rows + 1 {
                let (given, wanted) = (count(shares.len(), "percentage"), rows + 1);
                let problem = format!(
                    "{given} for the {whose} column: give {wanted}, one for each of rows 0 to {rows}"
                );
                return Err(Error::setting("target", problem));
            }
            all[at].targets.push(Target { column, shares });
        }
        Ok(all)
    }

    pub fn is_guided(&self) -> bool {
        self.goals.len() + self.targets.len() > 0
    }

    /// Adds the audit's limits, but for those on a quantity that the designer has a goal for.
    pub fn keep_within(&mut self, subject: &Subject, limits: &Limits) {
        let mut all = Vec::new();
        if subject.is_fight() {
            for (kind, limit, ..) in fight_rules(limits) {
                let figure =
                    Figure::read(&subject.fights.scenarios[0].grid, "goal", Some(kind.name()));
                all.extend(figure.map(|figure| (kind, Quantity::Fight(figure), limit)));
            }
        } else {
            let mishaps = [
                (Kind::NoEffect, Mishap::NoEffect, limits.no_effect),
                (Kind::BothQuit, Mishap::BothQuit, limits.both_quit),
                (
                    Kind::WinnerWorseOff,
                    Mishap::AttackerWorseOff,
                    limits.winner_worse_off,
                ),
                (
                    Kind::WinnerWorseOff,
                    Mishap::DefenderWorseOff,
                    limits.winner_worse_off,
                ),
            ];
            all.extend(mishaps.map(|(kind, own, limit)| (kind, Quantity::Mishap(own), limit)));
        }
        let top_row = |&column| {
            (
                Kind::SaturatedRow,
                Quantity::TopRow(column),
                limits.saturated,
            )
        };
        all.extend(subject.columns.iter().map(top_row));

        for (kind, quantity, limit) in all {
            if !self
                .goals
                .iter()
                .any(|goal| goal.quantity == quantity && goal.scenario.is_none())
            {
                let band = Band::between(f64::NEG_INFINITY..=limit);
                let mut goal = Goal::new(subject, quantity, band);
                if kind == Kind::MutualDestruction {
                    goal.label = "chance of mutual destruction".into();
                }
                self.limits.push((kind, goal));
            }
        }
    }

    /// The places of the goals that some values miss.
    pub fn missed(&self, values: &[f64]) -> impl Iterator<Item = usize> {
        (0..self.goals.len()).filter(move |&at| !self.goals[at].band.holds(values[at]))
    }

    /// The goals, and then the limits.
    pub fn all(&self) -> impl Iterator<Item = &Goal> {
        self.goals
            .iter()
            .chain(self.limits.iter().map(|(_, goal)| goal))
    }
}
