//! What a table's numbers should be.

mod chain;
mod conflicts;
mod even;
mod goals;
mod notation;
mod problem;
mod profile;
mod proposal;
mod solve;
#[cfg(test)]
mod tests;
mod wishes;

pub use goals::Goals;
pub use proposal::Proposal;

use self::problem::{Point, Problem};
use self::profile::Profile;
use self::proposal::Judge;
use self::wishes::{Profiles, Wish};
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
    Tuning::of(
        &subject,
        goals,
        &Limits::new(),
        &Runner::new(&()).remembering(&Cache::default()),
    )
}

/// What [`tune`] found.
#[derive(Clone, Debug)]
pub struct Tuning {
    pub(crate) before: Audit,
    /// Whether the designer set no goal.
    pub(crate) unguided: bool,
    proposals: [Proposal; 3],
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
        wishes::check(subject, goals)?;
        Problem::new(&subject.table, &subject.columns, goals).map(drop)
    }

    pub(crate) fn of(
        subject: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Self> {
        let (original, checked) = (&*subject.table, wishes::check(subject, goals)?);
        let unguided = goals.targets.is_empty() && goals.bands.is_empty();
        let mut rules = Problem::new(original, &subject.columns, goals)?;
        if unguided {
            rules = keeping_the_winner(rules);
        }
        let profiles = Profiles::new(original, Profile::all(subject, runner)?);
        let targets = profiles.targets(goals)?;
        let wishes = if unguided {
            profiles.lively_loser(limits.rare)
        } else {
            profiles.wishes(&checked)?
        };
        let problem = rules.aiming(&targets, &wishes);
        let (best, proven) = solve::best(&problem, solve::THOROUGH);
        let best_table = rules.table(original, &best)?;
        let mut memorable = best.clone();
        let is_even = even::even_out(&problem, &mut memorable);
        let judge = Judge {
            original,
            profiles: &profiles,
            targets: &targets,
            wishes: &wishes,
            tolerance: goals.tolerance,
        };
        let smallest = smallest_change(&rules, &judge, &best, &best_table, unguided);
        let before = Audit::of(subject, limits, runner)?;
        let mut audits = vec![before.clone()];
        let abouts = abouts(proven, is_even, unguided, goals);
        let mut proposals = Vec::new();
        for ((name, about), point) in Self::NAMES
            .into_iter()
            .zip(abouts)
            .zip([best, memorable, smallest])
        {
            let table = rules.table(original, &point)?;
            let audit = match audits.iter().find(|audit| *audit.table == table) {
                Some(audit) => audit.clone(),
                None => Audit::of(&subject.on(name, &table)?, limits, runner)?,
            };
            audits.push(audit.clone());
            let (marks, nudges) = (judge.marks(&table), judge.nudges(&table, &subject.columns));
            proposals.push(Proposal {
                name,
                table,
                audit,
                about,
                marks,
                nudges,
            });
        }
        let conflicts = if unguided {
            Vec::new()
        } else {
            conflicts::explain(&rules, &judge, &best_table, runner.watch)?
        };
        let proposals = proposals.try_into().expect("there are three names");
        Ok(Self {
            before,
            unguided,
            proposals,
            proven,
            conflicts,
        })
    }
}

impl Goals {
    /// The fights, made to read the ranged column if it has a target and they name no combat.
    pub(crate) fn fights(&self, fights: &Fights) -> Result<Fights> {
        fights.check_reads_a_table()?;
        let ranged = self.targets.iter().any(|target| target.0 == Column::Ranged);
        if !ranged
            || fights
                .scenarios
                .iter()
                .any(|scenario| scenario.grid.is_given(&COMBAT))
        {
            return Ok(fights.clone());
        }
        let combat = if self.targets.len() > 1 {
            "melee,ranged"
        } else {
            "ranged"
        };
        fights.changed(|grid| grid.set(COMBAT.name, combat))
    }
}

/// Pins the winner's column where it is, or as near as the other rules allow.
fn keeping_the_winner(rules: Problem) -> Problem {
    let pinned = |point: &Point| {
        let mut kept = rules.clone();
        let melee = kept
            .stages
            .iter_mut()
            .zip(point)
            .filter(|(stage, _)| stage.columns[0] == Column::Winner);
        melee.for_each(|(stage, pair)| stage.pin(0, pair[0]));
        kept.tightened()
    };
    let as_it_is = pinned(&rules.stages.iter().map(|stage| stage.was).collect());
    as_it_is
        .or_else(|_| pinned(&solve::best(&rules, solve::QUICK).0))
        .unwrap_or(rules)
}

/// Keeps each band that the best fit meets, and gives up no more of the others than it does.
fn smallest_change(
    rules: &Problem,
    judge: &Judge,
    best: &Point,
    best_table: &Table,
    unguided: bool,
) -> Point {
    let wanted = judge
        .wishes
        .iter()
        .filter(|wish| !unguided || wish.is_met(best_table));
    let widened = wanted.map(|wish| {
        let reached = wish.formula.value(best_table);
        Wish {
            low: wish.low.min(reached),
            high: wish.high.max(reached),
            ..wish.clone()
        }
    });
    let wishes: Vec<Wish> = widened.collect();
    let allowed = judge
        .targets
        .iter()
        .map(|target| match target.miss(best_table) {
            least if least <= judge.tolerance => judge.tolerance,
            least => least + SLACK,
        });
    let allowed: Vec<f64> = allowed.collect();
    solve::smallest_change(&rules.aiming(judge.targets, &wishes), best, |point| {
        rules.table(judge.original, point).is_ok_and(|table| {
            wishes.iter().all(|wish| wish.is_met(&table))
                && judge
                    .targets
                    .iter()
                    .zip(&allowed)
                    .all(|(target, most)| target.miss(&table) <= *most)
        })
    })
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
