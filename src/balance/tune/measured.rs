//! Goals and targets, checked against the matchups.

use super::gauge::Gauge;
use super::goals::{Band, Goals};
use crate::balance::Subject;
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::study::Test;
use crate::table::Column;
use crate::words::count;

/// A band whose names have been checked.
#[derive(Clone, Debug)]
pub struct Goal {
    pub gauge: Gauge,
    pub scenario: Option<usize>,
    pub band: Band,
}

impl Goal {
    pub fn all(subject: &Subject, goals: &Goals) -> Result<Vec<Self>> {
        let mut checked = Vec::new();
        for band in &goals.bands {
            let gauge = Gauge::read(subject, &band.figure)?;
            let scenario = band.check(&subject.fights, gauge.scale())?;
            checked.push(Self {
                gauge,
                scenario,
                band: band.clone(),
            });
        }
        Ok(checked)
    }

    /// That a row, or a higher one, comes up at least so often.
    pub fn alive(column: Column, row: usize, rare: f64) -> Self {
        let gauge = Gauge::Rows(column, Test::AtLeast(row as i32));
        Self::between(gauge, rare, f64::INFINITY)
    }

    pub fn between(gauge: Gauge, low: f64, high: f64) -> Self {
        let band = Band {
            scenario: None,
            figure: String::new(),
            low,
            high,
        };
        Self {
            gauge,
            scenario: None,
            band,
        }
    }

    pub fn text(&self) -> String {
        self.band.describe(&self.gauge.label(), self.gauge.scale())
    }

    pub fn show(&self, value: f64) -> String {
        show(value, self.gauge.scale())
    }
}

/// A value for people. The sums behind it carry rounding errors.
pub fn show(value: f64, scale: Scale) -> String {
    match scale {
        _ if value.is_nan() => "-".into(),
        // Two sides' chances, added, are no chance once they pass 1.
        Scale::Chance if value > 1.0 + 1e-9 => format!("{value:.2} times a round"),
        _ if value.abs() < 1e-15 => Estimate::exactly(0.0).show(scale, 2),
        Scale::Chance => Estimate::exactly(value.min(1.0 - 1e-15)).show(scale, 2),
        Scale::Mean => Estimate::exactly(value).show(scale, 2),
    }
}

/// How often each row of a column should come up.
#[derive(Clone, Debug)]
pub struct Target {
    pub column: Column,
    /// From row 0 up.
    pub shares: Vec<f64>,
    /// The miss at which it counts as met, and the miss that will do if that cannot be had.
    tolerance: f64,
    pub allowed: f64,
}

/// How a table does against a target.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The total-variation distance.
    pub miss: f64,
    /// Whether that is within the tolerance.
    pub is_met: bool,
    /// The rows that were asked to come up, and cannot.
    pub impossible: u16,
}

/// A chance under this is a rounding error.
pub const NEVER: f64 = 1e-11;

impl Target {
    pub fn new(column: Column, shares: Vec<f64>, goals: &Goals) -> Self {
        Self {
            column,
            shares,
            tolerance: goals.tolerance,
            allowed: goals.tolerance,
        }
    }

    pub fn all(subject: &Subject, goals: &Goals) -> Result<Vec<Self>> {
        let mut targets = Vec::new();
        for (column, shares) in goals.targets.iter().cloned() {
            let (rows, whose) = (subject.table.thresholds(column).len(), column.adjective());
            let problem = if !subject.columns.contains(&column) {
                format!("these matchups never read the {whose} column: change the kind of combat")
            } else if shares.len() != rows + 1 {
                let (given, wanted) = (count(shares.len(), "percentage"), rows + 1);
                format!(
                    "{given} for the {whose} column: give {wanted}, one for each of rows 0 to {rows}"
                )
            } else {
                targets.push(Self::new(column, shares, goals));
                continue;
            };
            return Err(Error::setting("target", problem));
        }
        Ok(targets)
    }

    pub fn gauge(&self, row: usize) -> Gauge {
        Gauge::Rows(self.column, Test::Is((row as i32).into()))
    }

    /// `chances` are those of each row, from row 0 up.
    pub fn fit(&self, chances: &[f64]) -> Fit {
        let (mut off, mut impossible) = (0.0, 0);
        for row in 0..chances.len().max(self.shares.len()) {
            let [chance, share] = [chances, &self.shares].map(|all| *all.get(row).unwrap_or(&0.0));
            off += (chance - share).abs();
            impossible += u16::from(share > NEVER && chance < NEVER);
        }
        let miss = off / 2.0;
        Fit {
            miss,
            is_met: miss <= self.tolerance + 1e-9,
            impossible,
        }
    }
}

pub fn no_winner(setting: &str) -> Error {
    let problem =
        "none of its matchups is a melee with a winner: change them, or the kind of combat";
    Error::setting(setting, problem)
}
