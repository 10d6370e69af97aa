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

/// A change as small as this is only rounding.
const NO_CHANGE: f64 = 1e-9;

/// One figure under each value.
#[derive(Clone, Debug)]
pub struct Compared {
    pub figure: Figure,
    /// For a row of the results table, what it does.
    pub effect: Option<String>,
    pub values: Vec<Option<Estimate>>,
}

impl Compared {
    /// The furthest that any value takes it from the first's.
    fn change(&self) -> f64 {
        let values = Vec::from_iter(self.values.iter().flatten().map(|own| own.value()));
        let changes = values.iter().map(|value| (value - values[0]).abs());
        changes.fold(0.0, f64::max)
    }

    /// Whether the setting moves it, and it is an outcome rather than a step on the way to one.
    pub fn is_telling(&self) -> bool {
        let measure = self.figure.measure;
        let is_outcome = match measure.shape {
            Shape::Score | Shape::Row => false,
            Shape::Names | Shape::Events => true,
            _ => self.figure.test == Test::Mean,
        };
        is_outcome && !measure.is_aside && self.change() > NO_CHANGE
    }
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
        let work_out = |figure: &Figure, share: f64| -> Result<Vec<Variant>> {
            let runner = runner.part(share / values.len() as f64);
            let variant = |plans: &Vec<Plan>| Variant::of(&fights, plans, figure, &runner);
            variants.plans.iter().map(variant).collect()
        };
        let mut figure = variants.figure.clone();
        let mut each = work_out(&figure, 0.9)?;
        let figures = figures(&each, &variants.plans);

        // Cover never changes who wins a round, and is not worthless for that.
        let usual = Figure::read(&first.grid, "by", None)?;
        let is_unmoved = widest(&each, variants).is_none();
        let better = most_telling(&figures, &usual).filter(|_| is_unmoved);
        let is_blind = better.is_some() && variants.is_figure_chosen;
        if let Some(better) = better.filter(|_| !is_blind) {
            figure = better;
            each = work_out(&figure, 0.0)?;
        }
        let pricing = Worths::of(variants, &figure, &runner.part(0.1))?;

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
                figure,
                effect: None,
                values: each.iter().map(|own| own.headline.mean).collect(),
            },
            is_by_request: variants.is_figure_chosen && usual != variants.figure,
            figures,
            breakdown,
            pricing: pricing.filter(|_| !is_blind),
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

/// Of the figures that the setting moves for one side: the game's usual one, or the most moved.
fn most_telling(figures: &[Compared], usual: &Figure) -> Option<Figure> {
    let is_of_use = |own: &&Compared| own.is_telling() && own.figure.favours().is_some();
    let telling = || figures.iter().filter(is_of_use);
    let most_moved = telling().max_by(|a, b| a.change().total_cmp(&b.change()));
    let found = telling().find(|own| own.figure == *usual).or(most_moved);
    found.map(|own| own.figure.clone())
}

fn widest(each: &[Variant], variants: &Variants) -> Option<Widest> {
    let (mut widest, mut width) = (None, NO_CHANGE);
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
