//! Goals, checked against the fights and turned into formulas.

use super::goals::{Band, Goals};
use super::profile::{Formula, Profile, View};
use crate::balance::Subject;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::odds::{Scale, percent};
use crate::study::{Figure, Test};
use crate::table::{Column, Table};
use crate::words::{capital, count, excerpt, fold, hint, position};

/// A band, ready to be worked out for any thresholds.
#[derive(Clone, Debug)]
pub struct Wish {
    pub text: String,
    pub scale: Scale,
    pub formula: Formula,
    pub low: f64,
    pub high: f64,
}

impl Wish {
    pub fn is_met(&self, table: &Table) -> bool {
        const ROUNDING: f64 = 1e-9;
        (self.low - ROUNDING..=self.high + ROUNDING).contains(&self.formula.value(table))
    }
}

/// A column's target: each row's formula and share.
#[derive(Clone, Debug)]
pub struct Target {
    pub column: Column,
    pub rows: Vec<(Formula, f64)>,
}

impl Target {
    /// The total-variation distance.
    pub fn miss(&self, table: &Table) -> f64 {
        self.rows
            .iter()
            .map(|(formula, share)| (formula.value(table) - share).abs())
            .sum::<f64>()
            / 2.0
    }
}

/// What a band measures.
enum Gauge {
    /// The sides that suffer a condition.
    Condition(String),
    Figure(Figure),
}

/// Bands whose names have all been checked, so that a slip is refused before any work.
pub struct Checked<'a>(Vec<(&'a Band, Option<usize>, Gauge)>);

pub fn check<'a>(subject: &Subject, goals: &'a Goals) -> Result<Checked<'a>> {
    for (column, shares) in &goals.targets {
        let (rows, whose) = (subject.table.thresholds(*column).len(), column.adjective());
        let problem = if !subject.columns.contains(column) {
            format!("these fights never read the {whose} column: change `combat`")
        } else if shares.len() != rows + 1 {
            let given = count(shares.len(), "percentage");
            format!(
                "{given} for the {whose} column: give {}, one for each of rows 0 to {rows}",
                rows + 1
            )
        } else {
            continue;
        };
        return Err(Error::setting("target", problem));
    }
    let names: Vec<&str> = subject
        .fights
        .scenarios
        .iter()
        .map(|s| s.name.as_str())
        .collect();
    let bands = goals.bands.iter().map(|band| {
        let find = |name: &String| {
            position(name, &names).ok_or_else(|| Error::unknown("scenario", name, &names))
        };
        Ok((
            band,
            band.scenario.as_ref().map(find).transpose()?,
            gauge(subject, band)?,
        ))
    });
    bands.collect::<Result<_>>().map(Checked)
}

fn gauge(subject: &Subject, band: &Band) -> Result<Gauge> {
    let (grid, conditions) = (&subject.plans[0].grid, subject.table.conditions());
    let wrong =
        |problem: &str| Error::setting("goal", format!("`{}` {problem}", excerpt(&band.figure)));
    let text = if fold(&band.figure) == "sp" {
        "total_losses"
    } else {
        &band.figure
    };
    let gauge = match (
        position(text, &conditions),
        Figure::read(grid, "goal", Some(text)),
    ) {
        (Some(at), _) => Gauge::Condition(conditions[at].to_owned()),
        (_, Err(Error::Unknown { .. })) if !text.contains('=') => {
            let known = [
                &conditions[..],
                &["sp"],
                &grid
                    .game
                    .measures
                    .iter()
                    .map(|m| m.name)
                    .collect::<Vec<_>>(),
            ]
            .concat();
            return Err(wrong(&format!(
                "is no condition or measure: {}",
                hint(text, &known)
            )));
        }
        (_, figure) => Gauge::Figure(figure?),
    };
    let is_chance = match &gauge {
        Gauge::Figure(figure) if parts(figure).is_empty() => {
            return Err(wrong(
                "does not depend on the thresholds: choose an effect, a row or losses",
            ));
        }
        Gauge::Figure(figure) if parts(figure).len() > 1 && figure.test != Test::Mean => {
            return Err(wrong(
                "depends on both sides at once, which cannot be tuned: use its mean, or one side's losses",
            ));
        }
        Gauge::Figure(figure) => figure.scale() == Scale::Chance,
        Gauge::Condition(_) => true,
    };
    if is_chance
        && [band.low, band.high]
            .iter()
            .any(|bound| bound.is_finite() && !(0.0..=1.0).contains(bound))
    {
        return Err(wrong("is a chance: write its bounds as 3% or 0.03"));
    }
    Ok(gauge)
}

/// The rows that a figure looks at, each with its sign.
fn parts(figure: &Figure) -> Vec<(View, f64)> {
    let name = figure.measure.name;
    match name.split_once('_') {
        Some(("net", _)) => vec![(View::Attacker, 1.0), (View::Defender, -1.0)],
        Some(("total", _)) => vec![(View::Attacker, 1.0), (View::Defender, 1.0)],
        Some(("winner", _)) => vec![(View::Reader(Column::Winner), 1.0)],
        Some(("loser", _)) => vec![(View::Reader(Column::Loser), 1.0)],
        Some((side, what)) if what != "score" => Side::named(side)
            .map(|side| (View::inflicted_by(side.enemy()), 1.0))
            .into_iter()
            .collect(),
        _ => Vec::new(),
    }
}

/// The profile of each scenario, and of all of them together.
pub struct Profiles<'a> {
    table: &'a Table,
    each: Vec<Profile>,
    all: Profile,
}

impl<'a> Profiles<'a> {
    pub fn new(table: &'a Table, each: Vec<Profile>) -> Self {
        let mut all = Profile::default();
        each.iter().for_each(|profile| all.add(profile, 1.0));
        Self { table, each, all }
    }

    /// The chance that whoever reads a column inflicts one of some rows.
    pub fn rows(&self, column: Column, counts: impl Fn(usize) -> bool) -> Option<Formula> {
        let mut formula = Formula::default();
        let worth = |_, row| f64::from(counts(row));
        self.all
            .weigh(&mut formula, self.table, View::Reader(column), worth)
            .then_some(formula)
    }

    pub fn targets(&self, goals: &Goals) -> Result<Vec<Target>> {
        let targets = goals.targets.iter().map(|(column, shares)| {
            let rows = shares
                .iter()
                .enumerate()
                .map(|(row, &share)| Some((self.rows(*column, |r| r == row)?, share)));
            let rows = rows
                .collect::<Option<_>>()
                .ok_or_else(|| no_winner("target"))?;
            Ok(Target {
                column: *column,
                rows,
            })
        });
        targets.collect()
    }

    pub fn wishes(&self, checked: &Checked) -> Result<Vec<Wish>> {
        let wishes = checked.0.iter().map(|(band, scenario, gauge)| {
            let profile = scenario.map_or(&self.all, |at| &self.each[at]);
            let (views, label, scale) = match gauge {
                Gauge::Condition(name) => (
                    vec![(View::Attacker, 1.0), (View::Defender, 1.0)],
                    format!("{name} (both sides' chances added)"),
                    Scale::Chance,
                ),
                Gauge::Figure(figure) => (parts(figure), figure.label(), figure.scale()),
            };
            let mut formula = Formula::default();
            for (view, sign) in views {
                let worth = |column, row| sign * self.worth(gauge, column, row);
                profile
                    .weigh(&mut formula, self.table, view, worth)
                    .then_some(())
                    .ok_or_else(|| no_winner("goal"))?;
            }
            let place = band
                .scenario
                .as_ref()
                .map_or(String::new(), |name| format!(" in \"{name}\""));
            let text = format!(
                "{}{place}: {}",
                capital(&label),
                bounds(band.low, band.high, scale)
            );
            Ok(Wish {
                text,
                scale,
                formula,
                low: band.low,
                high: band.high,
            })
        });
        wishes.collect()
    }

    /// With no goal: that each of the loser's rows is at least not rare.
    pub fn lively_loser(&self, rare: f64) -> Vec<Wish> {
        let wishes = (1..=self.table.thresholds(Column::Loser).len()).filter_map(|row| {
            let formula = self.rows(Column::Loser, |reached| reached >= row)?;
            let text = format!(
                "The loser's row {row}: {}",
                bounds(rare, f64::INFINITY, Scale::Chance)
            );
            Some(Wish {
                text,
                scale: Scale::Chance,
                formula,
                low: rare,
                high: f64::INFINITY,
            })
        });
        wishes.collect()
    }

    /// What inflicting a row adds to a gauge.
    fn worth(&self, gauge: &Gauge, column: Column, row: usize) -> f64 {
        let ladder = self.table.ladder(column);
        let suffers = |name: &str| {
            f64::from(
                ladder
                    .conditions()
                    .any(|(own, first)| own == name && row >= first),
            )
        };
        let figure = match gauge {
            Gauge::Condition(name) => return suffers(name),
            Gauge::Figure(figure) => figure,
        };
        let number = if figure.measure.name.ends_with("losses") {
            ladder.losses(row)
        } else {
            row as i32
        };
        match &figure.test {
            Test::Mean => number.into(),
            Test::AtLeast(least) => f64::from(number >= *least),
            Test::Is(outcome) => outcome
                .number()
                .map_or_else(|| suffers(&outcome.to_string()), |n| f64::from(n == number)),
        }
    }
}

fn no_winner(setting: &str) -> Error {
    Error::setting(
        setting,
        "none of its fights is a melee with a winner: change the fights or `combat`",
    )
}

fn bounds(low: f64, high: f64, scale: Scale) -> String {
    let shown = |bound: f64| {
        if scale == Scale::Chance {
            percent(bound)
        } else {
            bound.to_string()
        }
    };
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("{} to {}", shown(low), shown(high)),
        (true, false) => format!("at least {}", shown(low)),
        (false, _) => format!("at most {}", shown(high)),
    }
}
