//! Goals, checked against the fights and turned into formulas.

use super::goals::{Band, Goals};
use super::profile::{Formula, Profile, View};
use crate::balance::Subject;
use crate::error::{Error, Result};
use crate::mechanics::Shape;
use crate::odds::{Outcome, Scale, percent};
use crate::study::{Figure, Test};
use crate::table::{Column, Table};
use crate::words::{capital, count, excerpt, fold, hint, position};

/// A band, ready to be worked out for any thresholds.
#[derive(Clone, Debug)]
pub struct Goal {
    pub text: String,
    pub scale: Scale,
    pub formula: Formula,
    pub low: f64,
    pub high: f64,
}

impl Goal {
    fn new(label: &str, scale: Scale, formula: Formula, low: f64, high: f64) -> Self {
        let shown = |bound: f64| match scale {
            Scale::Chance => percent(bound),
            Scale::Mean => bound.to_string(),
        };
        let bounds = match (low.is_finite(), high.is_finite()) {
            (true, true) => format!("{} to {}", shown(low), shown(high)),
            (true, false) => format!("at least {}", shown(low)),
            (false, _) => format!("at most {}", shown(high)),
        };
        let text = format!("{}: {bounds}", capital(label));
        Self {
            text,
            scale,
            formula,
            low,
            high,
        }
    }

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
        let off = |(row, share): &(Formula, f64)| (row.value(table) - share).abs();
        self.rows.iter().map(off).sum::<f64>() / 2.0
    }
}

/// What a band measures.
enum Gauge {
    /// The sides that suffer a condition.
    Condition(String),
    Figure(Figure),
}

/// A band whose names have been checked, so that a slip is refused before any work.
pub struct Checked<'a> {
    band: &'a Band,
    scenario: Option<usize>,
    gauge: Gauge,
}

pub fn check<'a>(subject: &Subject, goals: &'a Goals) -> Result<Vec<Checked<'a>>> {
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
    let mut checked = Vec::new();
    for band in &goals.bands {
        let scenario = band.scenario.as_ref().map(|name| subject.fights.find(name));
        let (scenario, gauge) = (scenario.transpose()?, gauge(subject, band)?);
        checked.push(Checked {
            band,
            scenario,
            gauge,
        });
    }
    Ok(checked)
}

fn gauge(subject: &Subject, band: &Band) -> Result<Gauge> {
    let (grid, mut known) = (&subject.plans[0].grid, subject.table.conditions());
    let name = excerpt(&band.figure);
    let wrong = |problem: &str| Error::setting("goal", format!("`{name}` {problem}"));
    let text = match fold(&band.figure).as_str() {
        "sp" => "total_losses",
        _ => &band.figure,
    };
    let gauge = match (
        position(text, &known),
        Figure::read(grid, "goal", Some(text)),
    ) {
        (Some(at), _) => Gauge::Condition(known[at].to_owned()),
        (_, Err(Error::Unknown { .. })) if !text.contains('=') => {
            known.push("sp");
            known.extend(grid.game.measures.iter().map(|measure| measure.name));
            let hint = hint(text, &known);
            return Err(wrong(&format!("is no condition or measure: {hint}")));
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
    let is_no_chance = |bound: f64| bound.is_finite() && !(0.0..=1.0).contains(&bound);
    if is_chance && (is_no_chance(band.low) || is_no_chance(band.high)) {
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
        Some((_, "score")) => Vec::new(),
        Some(("attacker", _)) => vec![(View::Defender, 1.0)],
        Some(("defender", _)) => vec![(View::Attacker, 1.0)],
        _ => Vec::new(),
    }
}

/// The profile of each scenario, and of all of them together.
pub struct Profiles<'a> {
    pub table: &'a Table,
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
        let view = View::Reader(column);
        self.all.weigh(&mut formula, self.table, view, worth)?;
        Some(formula)
    }

    pub fn targets(&self, goals: &Goals) -> Result<Vec<Target>> {
        let mut targets = Vec::new();
        for &(column, ref shares) in &goals.targets {
            let mut rows = Vec::new();
            for (row, &share) in shares.iter().enumerate() {
                let formula = self.rows(column, |own| own == row);
                rows.push((formula.ok_or_else(|| no_winner("target"))?, share));
            }
            targets.push(Target { column, rows });
        }
        Ok(targets)
    }

    pub fn goals(&self, checked: &[Checked]) -> Result<Vec<Goal>> {
        let mut goals = Vec::new();
        for Checked {
            band,
            scenario,
            gauge,
        } in checked
        {
            let profile = scenario.map_or(&self.all, |at| &self.each[at]);
            let (views, mut label, scale) = match gauge {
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
                let weighed = profile.weigh(&mut formula, self.table, view, worth);
                weighed.ok_or_else(|| no_winner("goal"))?;
            }
            label.extend(band.scenario.iter().map(|name| format!(" in \"{name}\"")));
            goals.push(Goal::new(&label, scale, formula, band.low, band.high));
        }
        Ok(goals)
    }

    /// With no goal: that each of the loser's rows is at least not rare.
    pub fn lively_loser(&self, rare: f64) -> Vec<Goal> {
        let goals = (1..=self.table.thresholds(Column::Loser).len()).filter_map(|row| {
            let formula = self.rows(Column::Loser, |reached| reached >= row)?;
            let label = format!("The loser's row {row}");
            Some(Goal::new(
                &label,
                Scale::Chance,
                formula,
                rare,
                f64::INFINITY,
            ))
        });
        goals.collect()
    }

    /// What inflicting a row adds to a gauge.
    fn worth(&self, gauge: &Gauge, column: Column, row: usize) -> f64 {
        let ladder = self.table.ladder(column);
        let suffers = |name: &str| {
            let mut conditions = ladder.inflicting();
            f64::from(conditions.any(|(own, inflicts)| own == name && inflicts(row)))
        };
        let figure = match gauge {
            Gauge::Condition(name) => return suffers(name),
            Gauge::Figure(figure) => figure,
        };
        let number = match figure.measure.shape {
            Shape::Row => row as i32,
            _ => ladder.losses(row),
        };
        match &figure.test {
            Test::Mean => number.into(),
            Test::AtLeast(least) => f64::from(number >= *least),
            Test::Is(Outcome::Number(own)) => f64::from(number == *own),
            Test::Is(Outcome::Name(name)) => suffers(name),
        }
    }
}

fn no_winner(setting: &str) -> Error {
    let problem = "none of its fights is a melee with a winner: change the fights or `combat`";
    Error::setting(setting, problem)
}
