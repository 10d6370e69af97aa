//! A few matchups that stand for them all, so that thousands of tables can be fought to the finish.

use std::sync::Arc;

use crate::balance::Subject;
use crate::balance::average::{Place, Readings};
use crate::engine::{Engine, Options, exact};
use crate::error::Result;
use crate::odds::Estimate;
use crate::study::{Figure, Grid, Odds, Plan, Runner};
use crate::table::Table;

const MATCHUPS: f64 = 8.0;
/// A fight whose exact odds take more seconds than this is simulated, with so many trials.
const PATIENCE: f64 = 0.5;
const TRIALS: u64 = 4000;

struct Matchup {
    battle: Grid,
    scenario: usize,
    weight: f64,
    is_exact: bool,
}

pub struct Sample {
    matchups: Vec<Matchup>,
    options: Options,
    /// About how many microseconds one table takes.
    pub effort: u64,
}

impl Sample {
    /// Matchups are taken evenly from the shortest fights to the longest, in each scenario.
    pub fn of(subject: &Subject, runner: &Runner) -> Result<Self> {
        let (fights, options) = (&subject.fights, subject.options());
        let length = Figure::read(&fights.scenarios[0].grid, "goal", Some("rounds"))?;
        let mut cells = Readings::of(fights, &fights.plans(options)?, &[length], runner)?.cells;
        let rounds = |at: &[Option<Estimate>]| at[0].map_or(f64::INFINITY, |own| own.value());
        cells.sort_by(|a, b| rounds(&a.values).total_cmp(&rounds(&b.values)));

        let (mut matchups, mut seconds) = (Vec::new(), 0.0);
        for (scenario, grid) in fights.grids().enumerate() {
            let places = cells.iter().map(|cell| cell.place);
            let places: Vec<Place> = places.filter(|own| own.scenario == scenario).collect();
            let share = fights.cell_weight(scenario) * grid.cells() as f64;
            let taken = ((share * MATCHUPS).ceil() as usize).min(places.len());
            for at in 0..taken {
                let battle = grid.at(places[(2 * at + 1) * places.len() / (2 * taken)].cell);
                let reading = battle.split(&battle.cell(0))?;
                let is_exact = exact::is_cheap(reading.matchup(), PATIENCE);
                // The cost of a chain is reckoned for far longer fights than most.
                seconds += if is_exact {
                    1e-4 + reading.matchup().own_cost().seconds / 5.0
                } else {
                    3e-3
                };
                matchups.push(Matchup {
                    battle,
                    scenario,
                    weight: share / taken as f64,
                    is_exact,
                });
            }
        }
        let mut options = options.clone().engine(Engine::Simulate).trials(TRIALS);
        options.threads = None;
        Ok(Self {
            matchups,
            options,
            effort: (seconds * 1e6) as u64,
        })
    }

    /// The odds of each of its matchups, fought on a table.
    pub fn fight(&self, table: Table, runner: &Runner) -> Result<Vec<Odds>> {
        let (table, mut all) = (Arc::new(table), Vec::new());
        for matchup in &self.matchups {
            let mut battle = matchup.battle.clone();
            Arc::make_mut(&mut battle.rulebook).try_out(table.clone());
            if matchup.is_exact {
                // Straight to the engine, which then keeps the rounds but not these many fights.
                let reading = battle.split(&battle.cell(0))?;
                let tallies = exact::tallies(&[reading.matchup()], runner.cache, runner.task)?;
                all.push(Odds::new(battle.game, &reading, &tallies[0]));
            } else {
                all.extend(Plan::new(&battle, &self.options)?.odds(runner)?);
            }
        }
        Ok(all)
    }

    /// It is not a number if the figure applies to none of the fights.
    pub fn mean(&self, odds: &[Odds], figure: &Figure, scenario: Option<usize>) -> f64 {
        let (mut sum, mut weight) = (0.0, 0.0);
        for (matchup, odds) in self.matchups.iter().zip(odds) {
            if scenario.is_none_or(|own| own == matchup.scenario)
                && let Some(value) = figure.of(odds)
            {
                sum += matchup.weight * value.value();
                weight += matchup.weight;
            }
        }
        sum / weight
    }
}
