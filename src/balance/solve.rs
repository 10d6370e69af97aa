//! The values of any settings that meet goals. It sees only grids and figures.

use std::cmp::Ordering;

use super::average::Readings;
use super::goals::Band;
use super::variable::Variable;
use super::{Goals, range};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::odds::Estimate;
use crate::study::{Fights, Figure, Runner};
use crate::words::thousands;

const MOST_CANDIDATES: usize = 20_000;
const MOST_CELLS: usize = 1_000_000;
/// The trials of a first look at a candidate that must be simulated.
const FIRST_LOOK: u64 = 10_000;
/// The most candidates that are simulated in full when a first look finds none that could do.
const NEAREST: usize = 5;
/// How many times the values to try may be doubled.
const MOST_WIDENINGS: usize = 3;

/// What is free, and what it is to bring about.
pub struct Puzzle {
    pub fights: Fights,
    pub options: Options,
    pub variables: Vec<Variable>,
    pub bands: Vec<Band>,
    /// For each band, its figure and its scenario.
    pub figures: Vec<Figure>,
    scenarios: Vec<Option<usize>>,
}

pub struct Candidate {
    /// For each variable, the place of its value.
    pub choices: Vec<usize>,
    /// For each band.
    pub values: Vec<Option<Estimate>>,
    pub meets_goals: bool,
    /// How far the bands are broken, and how far the values are from the present ones.
    broken: f64,
    distance: f64,
}

pub struct Solution {
    /// Best first: those that meet the goals, nearest to the present values first, and then the
    /// nearest misses.
    pub candidates: Vec<Candidate>,
    /// Each figure as things stand.
    pub present: Vec<Option<Estimate>>,
    /// The first candidate's figures on a fresh seed, if they were simulated and meet the goals.
    pub rechecked: Option<Vec<Option<Estimate>>>,
    /// The candidates that the rules do not allow, and the reason for the first.
    pub refused: Option<(usize, String)>,
    /// Whether more values were tried than were asked for at first.
    pub is_widened: bool,
}

impl Puzzle {
    /// Each of `free` is `SETTING=VALUES`.
    pub fn new(fights: &Fights, free: &[&str], goals: &Goals, options: &Options) -> Result<Self> {
        let plans = fights.plans(options)?;
        let mut variables: Vec<Variable> = Vec::new();
        for text in free {
            let variable = Variable::read(fights, text)?;
            if variables.iter().any(|other| other.name == variable.name) {
                let problem = format!("{} is given twice: keep one", variable.name);
                return Err(Error::setting("for", problem));
            }
            variables.push(variable);
        }
        if variables.is_empty() {
            let problem = "name what may change, as in defender_grit=0..12";
            return Err(Error::setting("for", problem));
        }
        if goals.bands.is_empty() {
            let problem = "say what you want, as in \"result=attacker 45%..55%\"";
            return Err(Error::setting("goal", problem));
        }

        let (mut figures, mut scenarios) = (Vec::new(), Vec::new());
        for band in &goals.bands {
            let figure = Band::read_figure(&plans[0].grid, &band.figure)?;
            scenarios.push(band.check(fights, figure.scale())?);
            figures.push(figure);
        }
        let puzzle = Self {
            fights: fights.clone(),
            options: plans[0].options.clone(),
            variables,
            bands: goals.bands.clone(),
            figures,
            scenarios,
        };
        let most = puzzle.most_candidates();
        if puzzle.size() > most {
            return Err(Error::Limit {
                what: format!("trying {} sets of values", thousands(puzzle.size() as u64)),
                limit: format!("{} for these matchups", thousands(most as u64)),
                fix: "use fewer values, or a step as in 0..12:2",
            });
        }
        Ok(puzzle)
    }

    fn size(&self) -> usize {
        let counts = self.variables.iter().map(Variable::count);
        counts.fold(1, usize::saturating_mul)
    }

    fn most_candidates(&self) -> usize {
        MOST_CANDIDATES.min(MOST_CELLS / self.fights.cells())
    }

    /// While nothing meets the goals, the variables that may widen are given more values.
    pub fn solve(&mut self, runner: &Runner) -> Result<Solution> {
        let may_widen = self.variables.iter().any(|variable| variable.may_widen);
        let mut work_left = if may_widen { 0.5 } else { 0.0 };
        let mut solution = self.try_all(&runner.part(1.0 - work_left))?;
        for _ in 0..MOST_WIDENINGS {
            if solution.candidates[0].meets_goals || !self.widen(&solution.candidates) {
                break;
            }
            work_left /= 2.0;
            solution = self.try_all(&runner.part(work_left))?;
            solution.is_widened = true;
        }
        runner.task.advance(work_left);
        Ok(solution)
    }

    /// Adds values beyond the ends at which the nearest misses lie, and says whether it could.
    fn widen(&mut self, candidates: &[Candidate]) -> bool {
        let is_nearest = |own: &&Candidate| own.miss() == candidates[0].miss();
        let mut all = Vec::new();
        for (at, variable) in self.variables.iter().enumerate() {
            let nearest = candidates.iter().take_while(is_nearest);
            let best = Vec::from_iter(nearest.map(|own| &variable.values[own.choices[at]]));
            all.push(match variable.may_widen {
                true => range::widened(variable.kind, &variable.values, &best),
                false => variable.values.clone(),
            });
        }
        let size = all.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if size == self.size() || size > self.most_candidates() {
            return false;
        }
        for (variable, values) in self.variables.iter_mut().zip(all) {
            variable.values = values;
        }
        true
    }

    fn try_all(&self, runner: &Runner) -> Result<Solution> {
        let few = self.options.trials.min(FIRST_LOOK);
        let first_look = self.options.clone().trials(few);
        let (mut candidates, mut refusals) = (Vec::new(), Vec::new());
        let each = runner.part(0.5 / self.size() as f64);
        for mut number in 0..self.size() {
            let mut choices = vec![0; self.variables.len()];
            for (choice, variable) in choices.iter_mut().zip(&self.variables).rev() {
                (*choice, number) = (number % variable.count(), number / variable.count());
            }
            match self.candidate(choices, &first_look, &each) {
                Ok(candidate) => candidates.push(candidate),
                Err(error @ (Error::Setting { .. } | Error::Limit { .. })) => {
                    each.task.advance(1.0);
                    refusals.push(error);
                }
                Err(error) => return Err(error),
            }
        }
        if candidates.is_empty() {
            return Err(refusals.swap_remove(0));
        }
        candidates.sort_by(Candidate::best_first);

        let is_rough = |own: &Candidate| own.values.iter().flatten().any(|value| !value.is_exact());
        let mut again: Vec<usize> = (0..candidates.len()).collect();
        again.retain(|&at| {
            is_rough(&candidates[at]) && (at < NEAREST || self.is_in_doubt(&candidates[at]))
        });
        for &at in &again {
            let choices = candidates[at].choices.clone();
            let each = runner.part(0.4 / again.len() as f64);
            candidates[at] = self.candidate(choices, &self.options, &each)?;
        }
        runner
            .task
            .advance(if again.is_empty() { 0.4 } else { 0.0 });
        candidates.sort_by(Candidate::best_first);

        // The best of many may only have been lucky, so it must do it again with other dice.
        let fresh = self.options.clone().seed(self.options.seed.wrapping_add(1));
        let mut rechecked = None;
        while candidates[0].meets_goals && is_rough(&candidates[0]) && rechecked.is_none() {
            let second =
                self.candidate(candidates[0].choices.clone(), &fresh, &runner.part(0.0))?;
            match second.meets_goals {
                true => rechecked = Some(second.values),
                false => candidates[0] = second,
            }
            candidates.sort_by(Candidate::best_first);
        }

        Ok(Solution {
            candidates,
            present: self.values(&self.fights, &self.options, &runner.part(0.1))?,
            rechecked,
            refused: refusals
                .first()
                .map(|first| (refusals.len(), first.to_string())),
            is_widened: false,
        })
    }

    /// Whether a closer look could change whether it meets the goals, by six standard errors.
    fn is_in_doubt(&self, candidate: &Candidate) -> bool {
        let (mut could_meet, mut could_miss) = (true, false);
        for (band, value) in self.bands.iter().zip(&candidate.values) {
            let Some(value) = value else { return false };
            let low = value.value() - 3.0 * value.margin();
            let high = value.value() + 3.0 * value.margin();
            could_meet &= low <= band.high && high >= band.low;
            could_miss |= low < band.low || high > band.high;
        }
        could_meet && could_miss
    }

    fn values(
        &self,
        fights: &Fights,
        options: &Options,
        runner: &Runner,
    ) -> Result<Vec<Option<Estimate>>> {
        let readings = Readings::of(fights, &fights.plans(options)?, &self.figures, runner)?;
        let scenarios = self.scenarios.iter().enumerate();
        Ok(scenarios
            .map(|(at, &scenario)| readings.average(at, scenario).mean)
            .collect())
    }

    fn candidate(
        &self,
        choices: Vec<usize>,
        options: &Options,
        runner: &Runner,
    ) -> Result<Candidate> {
        let (mut fights, mut distance) = (self.fights.clone(), 0.0);
        for (variable, &choice) in self.variables.iter().zip(&choices) {
            fights = fights.changed(|grid| variable.apply(grid, choice))?;
            distance += variable.distance(choice);
        }
        let values = self.values(&fights, options, runner)?;
        let bands = self.bands.iter().zip(&values);
        let broken: f64 = bands
            .map(|(band, own)| band.broken_by(own.map_or(f64::NAN, Estimate::value)))
            .sum();
        Ok(Candidate {
            choices,
            values,
            meets_goals: broken == 0.0,
            broken,
            distance,
        })
    }
}

impl Candidate {
    /// How far the goals are missed. Rounding errors must not outrank the nearer values.
    fn miss(&self) -> f64 {
        (self.broken * 1e9).ceil()
    }

    fn best_first(&self, other: &Self) -> Ordering {
        let by_goals = self.miss().total_cmp(&other.miss());
        by_goals.then(self.distance.total_cmp(&other.distance))
    }
}
