//! Several values of one setting, over the same fights.

use std::collections::BTreeMap;

use super::Variants;
use super::average::{Average, Place, each_cell};
use super::worth::Worths;
use crate::engine::Options;
use crate::error::Result;
use crate::mechanics::{Game, Shape};
use crate::odds::{Distribution, Estimate, Outcome};
use crate::settings::{Setting, Value};
use crate::study::{Answer, Fights, Figure, Grid, Plan, Runner, SideNames, Test};

/// One figure under each value.
#[derive(Clone, Debug)]
pub struct Compared {
    pub figure: Figure,
    /// For a row of the results table, what it does.
    pub effect: Option<String>,
    pub values: Vec<Option<Estimate>>,
}

/// The fight in which the `--by` figure differs most from the first value's.
pub struct Widest {
    pub fight: String,
    /// The place of the other value.
    pub variant: usize,
    pub first: Estimate,
    pub other: Estimate,
}

pub struct Comparison {
    pub game: &'static Game,
    pub setting: &'static Setting,
    pub values: Vec<Value>,
    /// The fights under the first value.
    pub fights: Fights,
    pub options: Options,
    /// The `--by` figure.
    pub headline: Compared,
    /// Whether that is other than the game's usual one.
    pub is_by_request: bool,
    /// Each measure's mean, and the chance of each of its outcomes.
    pub figures: Vec<Compared>,
    /// The `--by` figure for each value of each axis that is not a number.
    pub breakdown: Vec<(String, Vec<Option<Estimate>>)>,
    pub widest: Option<Widest>,
    pub exact_cells: usize,
    /// What the other values are worth beside the first, where the setting is one side's.
    pub pricing: Option<Worths>,
}

/// The fights under one value.
#[derive(Default)]
struct Variant {
    /// The `--by` figure: in each cell, over them all, and for each value that is a word.
    cells: Vec<(Place, Option<Estimate>)>,
    headline: Average,
    parts: Vec<(String, Average)>,
    measures: Vec<MeasureTotal>,
    exact_cells: usize,
}

/// One measure, over the cells in which it applies.
#[derive(Clone, Default)]
struct MeasureTotal {
    mean: Average,
    chances: BTreeMap<Outcome, Average>,
    /// The chance of any outcome that has not come up.
    unseen: Average,
}

impl Comparison {
    pub fn side_names(&self) -> &SideNames {
        &self.fights.scenarios[0].grid.names
    }

    pub fn new(variants: &Variants, runner: &Runner) -> Result<Self> {
        let (setting, first) = (variants.setting, &variants.plans[0][0]);
        let values = variants.values.clone();
        let fights = &variants.fights;
        let fights = fights.changed(|grid| Ok(grid.with(setting, values[..1].to_vec())))?;
        let mut each = Vec::new();
        for plans in &variants.plans {
            let runner = runner.part(0.9 / values.len() as f64);
            each.push(Variant::of(&fights, plans, &variants.figure, &runner)?);
        }

        let mut breakdown = Vec::new();
        for (at, (name, _)) in each[0].parts.iter().enumerate() {
            let means = each.iter().map(|own| own.parts.get(at)?.1.mean);
            breakdown.push((name.clone(), means.collect()));
        }
        Ok(Self {
            game: first.grid.game,
            setting,
            values,
            fights,
            options: first.options.clone(),
            headline: Compared {
                figure: variants.figure.clone(),
                effect: None,
                values: each.iter().map(|own| own.headline.mean).collect(),
            },
            is_by_request: Figure::read(&first.grid, "by", None)? != variants.figure,
            figures: figures(&each, &variants.plans),
            breakdown,
            pricing: Worths::of(variants, &runner.part(0.1))?,
            widest: widest(&each, variants),
            exact_cells: each.iter().map(|own| own.exact_cells).sum(),
        })
    }
}

impl Variant {
    fn of(fights: &Fights, plans: &[Plan], figure: &Figure, runner: &Runner) -> Result<Self> {
        let mut variant = Self {
            measures: vec![MeasureTotal::default(); plans[0].grid.game.measures.len()],
            ..Self::default()
        };
        let read = |answer: &Answer| answer.odds().clone();
        each_cell(fights, plans, runner, read, |odds, place, weight| {
            let (grid, value) = (&plans[place.scenario].grid, figure.of(&odds));
            variant.cells.push((place, value));
            variant.headline.add(value, weight, place);
            variant.exact_cells += usize::from(odds.trials().is_none());
            for (total, odds) in variant.measures.iter_mut().zip(&odds.distributions) {
                total.add(odds, weight, place);
            }
            for (at, axis) in grid.axes().iter().enumerate() {
                if !axis.is_numeric() {
                    let word = &axis.values[grid.step(place.cell, at)];
                    let name = axis.setting.phrase(word, &grid.names);
                    variant.part(name).add(value, weight, place);
                }
            }
            Ok(())
        })?;
        Ok(variant)
    }

    fn part(&mut self, name: String) -> &mut Average {
        let known = self.parts.iter().position(|(own, _)| *own == name);
        let at = known.unwrap_or(self.parts.len());
        self.parts
            .extend(known.is_none().then(|| (name, Average::default())));
        &mut self.parts[at].1
    }
}

impl MeasureTotal {
    fn add(&mut self, odds: &Distribution, weight: f64, place: Place) {
        if odds.is_empty() {
            return;
        }
        self.mean.add(odds.mean(), weight, place);
        let own: BTreeMap<&Outcome, Estimate> = odds.outcomes().collect();
        for &outcome in own.keys() {
            self.chances.entry(outcome.clone()).or_insert(self.unseen);
        }
        let never = odds.never();
        for (outcome, average) in &mut self.chances {
            average.add(*own.get(outcome).unwrap_or(&never), weight, place);
        }
        self.unseen.add(never, weight, place);
    }

    fn chance(&self, outcome: &Outcome) -> Option<Estimate> {
        self.chances.get(outcome).unwrap_or(&self.unseen).mean
    }
}

fn widest(each: &[Variant], variants: &Variants) -> Option<Widest> {
    let (mut widest, mut width) = (None, 1e-9);
    for (variant, own) in each.iter().enumerate() {
        for (&(place, first), &(_, other)) in each[0].cells.iter().zip(&own.cells) {
            if let (Some(first), Some(other)) = (first, other)
                && other.minus(first).value().abs() > width
            {
                width = other.minus(first).value().abs();
                let grid = &variants.plans[variant][place.scenario].grid;
                let unvaried = grid.game.defaults().get(variants.setting).clone();
                let fight = grid.with(variants.setting, vec![unvaried]).name(place.cell);
                widest = Some(Widest {
                    fight,
                    variant,
                    first,
                    other,
                });
            }
        }
    }
    widest
}

fn figures(each: &[Variant], plans: &[Vec<Plan>]) -> Vec<Compared> {
    let grids: Vec<&Grid> = plans.iter().map(|plans| &plans[0].grid).collect();
    let game = grids[0].game;

    let mut figures = Vec::new();
    for (place, &measure) in game.measures.iter().enumerate() {
        let totals = || each.iter().map(|own| &own.measures[place]);
        let mut add = |test, effect, values| {
            figures.push(Compared {
                figure: Figure::new(game, place, test),
                effect,
                values,
            });
        };
        if measure.is_numeric() && totals().any(|total| total.unseen.weight > 0.0) {
            add(Test::Mean, None, totals().map(|t| t.mean.mean).collect());
        }

        let mut outcomes: Vec<&Outcome> = totals().flat_map(|t| t.chances.keys()).collect();
        let order = |outcome: &Outcome| game.results.iter().position(|&r| *outcome == r.into());
        outcomes.sort_by_key(|&outcome| (order(outcome), outcome));
        outcomes.dedup();
        for outcome in outcomes {
            let row = outcome.number().filter(|_| measure.shape == Shape::Row);
            let effect = row.map(|row| effect(&grids, row as usize));
            let chances = totals().map(|total| total.chance(outcome));
            add(Test::Is(outcome.clone()), effect, chances.collect());
        }
    }
    figures
}

/// What a row does, in each table that is compared.
fn effect(grids: &[&Grid], row: usize) -> String {
    let labels = grids.iter().filter_map(|grid| {
        let reading = grid.split(&grid.cell(0)).ok()?;
        let ladder = reading.scoring()?.ladder();
        (row <= ladder.top()).then(|| ladder.brief(row))
    });
    let mut labels: Vec<String> = labels.collect();
    labels.dedup();
    labels.join(" / ")
}
