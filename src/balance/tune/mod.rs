//! What a table's numbers should be.

mod branch;
mod conflicts;
mod cost;
mod dynamic;
mod even;
mod goals;
mod measured;
mod notation;
mod problem;
mod profile;
mod proposal;
mod search;
#[cfg(test)]
mod tests;

pub use goals::Goals;
pub use proposal::Proposal;

use self::measured::{Profiles, Target};
use self::problem::{Point, Problem};
use self::profile::Profile;
use self::proposal::Judge;
use super::{Audit, Limits, Subject};
use crate::engine::Options;
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::COMBAT;
use crate::odds::percent;
use crate::study::{Cache, Fights, Runner};
use crate::table::{Column, Table};

/// Where even the best fit misses by more than the tolerance, the smallest change may miss by
/// this much more.
const SLACK: f64 = 0.02;

/// Finds thresholds for the results table that some fights read.
///
/// ```
/// use battleodds::{Column, Fights, Goals, Grid, Mechanic, Options, tune};
///
/// let fights = Fights::ordinary(Grid::round(Mechanic::CancelSum));
/// let goals = Goals::new().set("goal", "surrender 1%..3%")?;
/// let tuning = tune(&fights, &goals, &Options::new())?;
/// let best = tuning.best_fit();
/// assert!(best.meets_goals() && tuning.is_proven() && tuning.conflicts().is_empty());
/// assert!(best.table().thresholds(Column::Winner)[6] < 28);
/// # Ok::<(), battleodds::Error>(())
/// ```
///
/// # Errors
/// As for [`audit`](crate::audit), or if a goal does not suit the table, or the locks leave no table.
pub fn tune(fights: &Fights, goals: &Goals, options: &Options) -> Result<Tuning> {
    let subject = Subject::new(&goals.fights(fights)?, None, options)?;
    let cache = Cache::default();
    let runner = Runner::new(&()).remembering(&cache);
    Tuning::of(&subject, goals, &Limits::new(), &runner)
}

/// What [`tune`] found.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) before: Audit,
    /// Whether the designer set no goal.
    pub(crate) unguided: bool,
    proposals: Vec<Proposal>,
    proven: bool,
    conflicts: Vec<String>,
}

impl Tuning {
    pub(crate) const NAMES: [&str; 3] = ["best-fit", "memorable", "smallest-change"];

    /// The table that meets the goals best.
    pub fn best_fit(&self) -> &Proposal {
        &self.proposals[0]
    }

    /// The best fit, the best in even steps, and the smallest change that will do.
    pub fn proposals(&self) -> &[Proposal] {
        &self.proposals
    }

    /// Whether it is proven that no table meets the goals better than the best fit.
    pub fn is_proven(&self) -> bool {
        self.proven
    }

    /// A sentence for each goal that cannot be had, with the nearest that can.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Refuses goals that do not suit the subject, without doing any of the work.
    pub(crate) fn check(subject: &Subject, goals: &Goals) -> Result<()> {
        measured::check(subject, goals)?;
        Problem::new(&subject.table, &subject.columns, goals).map(drop)
    }

    pub(crate) fn of(
        subject: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Self> {
        let (original, bands) = (&*subject.table, measured::check(subject, goals)?);
        let unguided = goals.targets.is_empty() && goals.bands.is_empty();
        let mut rules = Problem::new(original, &subject.columns, goals)?;
        let profiles = Profiles::new(original, Profile::all(subject, runner)?);
        let mut judge = Judge {
            targets: profiles.targets(goals)?,
            goals: profiles.goals(&bands)?,
            tolerance: goals.tolerance,
            profiles,
        };
        if unguided {
            rules = keeping_the_winner(rules);
            judge.goals = judge.profiles.lively_loser(limits.rare);
        }

        let problem = rules.aiming(&judge.targets, &judge.goals);
        let best = search::best(&problem, search::THOROUGH);
        let mut memorable = best.point.clone();
        let is_even = even::even_out(&problem, &mut memorable);
        let smallest = smallest_change(&rules, &judge, &best.point, unguided)?;

        let before = Audit::of(subject, limits, runner)?;
        let abouts = abouts(best.proven, is_even, unguided, goals);
        let mut proposals: Vec<Proposal> = Vec::new();
        for (at, point) in [best.point, memorable, smallest].iter().enumerate() {
            let table = rules.table(point)?;
            let known = || proposals.iter().map(Proposal::audit).chain([&before]);
            let audit = match known().find(|audit| *audit.table == table) {
                Some(audit) => audit.clone(),
                None => Audit::of(&subject.on(&table), limits, runner)?,
            };
            proposals.push(Proposal {
                name: Self::NAMES[at],
                about: abouts[at].clone(),
                marks: judge.marks(&table),
                nudges: judge.nudges(&table, &subject.columns),
                audit,
            });
        }
        let conflicts = match unguided {
            true => Vec::new(),
            false => conflicts::explain(&rules, &judge, proposals[0].table(), runner.task)?,
        };
        Ok(Self {
            before,
            unguided,
            proposals,
            proven: best.proven,
            conflicts,
        })
    }
}

impl Goals {
    /// The fights, made to read the ranged column if it has a target and they name no combat.
    pub(crate) fn fights(&self, fights: &Fights) -> Result<Fights> {
        fights.check_reads_a_table()?;
        let ranged = self.targets.iter().any(|(to, _)| *to == Column::Ranged);
        if !ranged || fights.grids().any(|grid| grid.is_given(&COMBAT)) {
            return Ok(fights.clone());
        }
        let combat = match self.targets.len() {
            1 => "ranged",
            _ => "melee,ranged",
        };
        fights.changed(|grid| grid.set(COMBAT.name, combat))
    }
}

/// Pins the winner's column where it is, or as near as the other rules allow.
fn keeping_the_winner(rules: Problem) -> Problem {
    let stages = rules.stages.iter();
    let as_it_is: Point = stages.map(|stage| [stage.cells[0].was, 0]).collect();
    let nearest = |_| rules.pinned(0, &search::best(&rules, search::QUICK).point);
    rules.pinned(0, &as_it_is).or_else(nearest).unwrap_or(rules)
}

/// Keeps each band that the best fit meets, and gives up no more of the others than it does.
fn smallest_change(rules: &Problem, judge: &Judge, best: &Point, unguided: bool) -> Result<Point> {
    let best_table = rules.table(best)?;
    let mut goals = judge.goals.clone();
    goals.retain(|goal| !unguided || goal.is_met(&best_table));
    for goal in &mut goals {
        let reached = goal.formula.value(&best_table);
        (goal.low, goal.high) = (goal.low.min(reached), goal.high.max(reached));
    }
    let is_near = |target: &Target, table: &Table| match target.miss(&best_table) {
        least if least <= judge.tolerance => target.miss(table) <= judge.tolerance,
        least => target.miss(table) <= least + SLACK,
    };
    let will_do = |point: &Point| {
        rules.table(point).is_ok_and(|table| {
            goals.iter().all(|goal| goal.is_met(&table))
                && judge.targets.iter().all(|target| is_near(target, &table))
        })
    };
    let problem = rules.aiming(&judge.targets, &goals);
    Ok(search::smallest_change(&problem, best.clone(), will_do))
}

fn abouts(proven: bool, is_even: bool, unguided: bool, goals: &Goals) -> [String; 3] {
    let best = match (unguided, proven) {
        (true, _) => {
            "Each of the loser's rows comes down until it is no longer rare, or meets the winner's."
        }
        (_, true) => "No table within the constraints meets the goals better.",
        _ => "The best table found. It is not proven best: the search was too large to finish.",
    };
    let memorable = match is_even {
        true => "The best table whose thresholds rise in even steps, locked rows aside.",
        false => "The constraints leave no table in even steps, so this is the best fit again.",
    };
    let smallest = match (unguided, goals.targets.is_empty()) {
        (true, _) => "Only the rows that can be brought to life are moved.".to_owned(),
        (_, true) => {
            "The least movement found that meets the bands as well as the best fit does.".to_owned()
        }
        _ => format!(
            "The least movement found that misses by no more than {}, or by two points more than \
             the best fit where that misses by more. It is not proven least.",
            percent(goals.tolerance)
        ),
    };
    [best.to_owned(), memorable.to_owned(), smallest]
}
