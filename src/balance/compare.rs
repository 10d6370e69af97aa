//! Several values of one setting, over the same fights.

use std::collections::BTreeMap;

use super::Variants;
use super::average::Average;
use crate::engine::Options;
use crate::error::Result;
use crate::mechanics::{Game, Shape};
use crate::odds::{Estimate, Outcome};
use crate::settings::{Setting, Value};
use crate::study::{Answer, Fights, Figure, Grid, Odds, Plan, Runner, Test};
use crate::words::shorten;

/// One figure under each value.
#[derive(Clone, Debug)]
pub struct Line {
    pub figure: Figure,
    /// For a row of the results table, what it does.
    pub effect: Option<String>,
    pub values: Vec<Option<Estimate>>,
}

pub struct Comparison {
    pub game: &'static Game,
    pub setting: &'static Setting,
    pub values: Vec<Value>,
    /// The fights under the first value.
    pub fights: Fights,
    pub options: Options,
    /// The `--by` figure.
    pub headline: Line,
    /// Each measure's mean, and the chance of each of its outcomes.
    pub lines: Vec<Line>,
    /// The `--by` figure for each value of each axis that is not a number.
    pub breakdown: Vec<(String, Vec<Option<Estimate>>)>,
    /// The fight in which the `--by` figure differs most from the first value's, and how.
    pub widest: Option<(String, usize, [Estimate; 2])>,
    pub exact_cells: usize,
}

/// Each measure's weight, and its weighted chances.
type Totals = Vec<(f64, Average, BTreeMap<Outcome, (f64, Average)>)>;

impl Comparison {
    pub fn new(variants: &Variants, runner: &Runner) -> Result<Self> {
        let Variants {
            fights,
            setting,
            values,
            plans,
            figure,
        } = variants;
        let mut comparison = Self {
            game: plans[0][0].grid.game,
            setting,
            values: values.clone(),
            fights: fights.changed(|grid| Ok(grid.with(setting, values[..1].to_vec())))?,
            options: plans[0][0].options.clone(),
            headline: Line {
                figure: figure.clone(),
                effect: None,
                values: Vec::new(),
            },
            lines: Vec::new(),
            breakdown: Vec::new(),
            widest: None,
            exact_cells: 0,
        };
        let mut firsts = Vec::new();
        let totals = plans
            .iter()
            .map(|plans| comparison.weigh(plans, &mut firsts, runner));
        let totals: Vec<Totals> = totals.collect::<Result<_>>()?;
        comparison.lines = lines(&totals, plans);
        Ok(comparison)
    }

    /// Runs the fights under the next value. `firsts` holds each one's figure under the first.
    fn weigh(
        &mut self,
        plans: &[Plan],
        firsts: &mut Vec<Option<Estimate>>,
        runner: &Runner,
    ) -> Result<Totals> {
        let variant = self.headline.values.len();
        let mut totals: Totals = vec![Default::default(); self.game.measures.len()];
        let (mut headline, mut parts) = (Average::default(), Vec::<(String, Average)>::new());
        let mut seen = 0;
        for (scenario, plan) in plans.iter().enumerate() {
            let (grid, weight) = (&plan.grid, self.fights.cell_weight(scenario));
            let read = |answer: &Answer| (answer.place, answer.odds().clone());
            plan.run(runner, read, |(place, odds)| {
                let (value, spot) = (self.headline.figure.of(&odds), (scenario, place));
                headline.add(value, weight, spot);
                add(&mut totals, &odds, weight);
                for name in parts_of(grid, place) {
                    let at = parts
                        .iter()
                        .position(|part| part.0 == name)
                        .unwrap_or(parts.len());
                    parts.resize(parts.len().max(at + 1), (name, Average::default()));
                    parts[at].1.add(value, weight, spot);
                }
                firsts.extend((variant == 0).then_some(value));
                let width = |[a, b]: [Estimate; 2]| (a.value() - b.value()).abs();
                let widest = self.widest.as_ref().map_or(1e-9, |widest| width(widest.2));
                if let Some(pair) = firsts[seen]
                    .zip(value)
                    .map(<[_; 2]>::from)
                    .filter(|&p| width(p) > widest)
                {
                    let unvaried = grid.with(
                        self.setting,
                        vec![self.game.defaults().get(self.setting).clone()],
                    );
                    self.widest = Some((unvaried.name(place), variant, pair));
                }
                self.exact_cells += usize::from(odds.trials().is_none());
                seen += 1;
                Ok(())
            })?;
        }
        self.headline.values.push(headline.mean);
        self.breakdown.resize(parts.len(), Default::default());
        for (line, (name, part)) in self.breakdown.iter_mut().zip(parts) {
            line.0 = name;
            line.1.push(part.mean);
        }
        Ok(totals)
    }
}

fn parts_of(grid: &Grid, place: usize) -> impl Iterator<Item = String> {
    let worded = grid
        .axes()
        .iter()
        .enumerate()
        .filter(|(_, axis)| !axis.is_numeric());
    worded.map(move |(at, axis)| {
        format!(
            "{} {}",
            axis.setting.label,
            axis.values[grid.step(place, at)]
        )
    })
}

fn add(totals: &mut Totals, odds: &Odds, weight: f64) {
    for ((total, mean, chances), odds) in totals
        .iter_mut()
        .zip(&odds.distributions)
        .filter(|m| !m.1.is_empty())
    {
        *total += weight;
        mean.add(odds.mean(), weight, (0, 0));
        for (outcome, chance) in odds.outcomes() {
            let (seen, average) = chances.entry(outcome.clone()).or_default();
            *seen += weight;
            average.add(chance, weight, (0, 0));
        }
    }
}

fn lines(totals: &[Totals], plans: &[Vec<Plan>]) -> Vec<Line> {
    let grids: Vec<&Grid> = plans.iter().map(|plans| &plans[0].grid).collect();
    let all_exact = totals
        .iter()
        .flatten()
        .flat_map(|m| m.2.values())
        .all(|c| c.1.mean.is_none_or(Estimate::is_exact));
    let absent = if all_exact {
        Estimate::exactly(0.0)
    } else {
        Estimate::share(0.0, plans[0][0].options.trials as f64, false)
    };
    let mut lines = Vec::new();
    for (place, &measure) in grids[0].game.measures.iter().enumerate() {
        let under = || totals.iter().map(|totals| &totals[place]);
        let mut line = |test, effect, values| {
            lines.push(Line {
                figure: Figure {
                    place,
                    measure,
                    test,
                },
                effect,
                values,
            })
        };
        if measure.is_numeric() && under().any(|measure| measure.0 > 0.0) {
            line(
                Test::Mean,
                None,
                under().map(|measure| measure.1.mean).collect(),
            );
        }
        let mut outcomes: Vec<Outcome> = under()
            .flat_map(|measure| measure.2.keys().cloned())
            .collect();
        outcomes.sort_by_key(|outcome| {
            (
                grids[0]
                    .game
                    .results
                    .iter()
                    .position(|&r| *outcome == r.into()),
                outcome.clone(),
            )
        });
        outcomes.dedup();
        for outcome in outcomes {
            let chances = under().map(|(total, _, chances)| {
                let (seen, average) = chances.get(&outcome).copied().unwrap_or_default();
                Estimate::blend(
                    average
                        .mean
                        .map(|mean| (mean, seen))
                        .into_iter()
                        .chain([(absent, total - seen)]),
                )
            });
            let row = outcome.number().filter(|_| measure.shape == Shape::Row);
            let chances = chances.collect();
            line(
                Test::Is(outcome),
                row.map(|row| effect(&grids, row as usize)),
                chances,
            );
        }
    }
    lines
}

/// What a row does, in each table that is compared.
fn effect(grids: &[&Grid], row: usize) -> String {
    let labels = grids.iter().filter_map(|grid| {
        let (_, reading) = grid.split(&grid.cell(0)).ok()?;
        let ladder = reading.scoring()?.ladder();
        (row <= ladder.top()).then(|| shorten(&ladder.label(row), 30))
    });
    let mut labels: Vec<String> = labels.collect();
    labels.dedup();
    labels.join(" / ")
}
