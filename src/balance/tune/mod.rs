//! What a table's numbers should be.

mod branch;
mod conflicts;
mod cost;
mod draft;
mod dynamic;
mod edits;
mod even;
#[cfg(test)]
mod fight_tests;
mod gauge;
mod goals;
mod judge;
mod like;
mod local;
mod measured;
mod mishaps;
mod notation;
mod plan;
mod problem;
mod profile;
mod proposal;
mod search;
#[cfg(test)]
mod tests;
mod tidy;

pub use goals::{Band, Goals};
pub use like::Likeness;
pub use measured::show;
pub use proposal::{Proposal, Verdict};

use self::draft::Constraints;
use self::judge::Judge;
use self::like::Reference;
use self::measured::{Goal, Target};
use self::problem::Problem;
use super::{Audit, Limits, Subject};
use crate::engine::{Options, Task};
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::COMBAT;
use crate::study::{Cache, Fights, Runner};
use crate::table::{Column, Table};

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
/// assert!(tuning.recommended().meets_goals());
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
    pub(crate) verdict: Verdict,
    /// How the recommendation differs from the matchups that it was to feel like.
    pub(crate) likeness: Option<Likeness>,
    /// One for each of [`Self::NAMES`].
    pub(crate) tables: Vec<Proposal>,
    proven: bool,
    conflicts: Vec<String>,
}

impl Tuning {
    pub(crate) const NAMES: [&str; 4] = ["best-fit", "memorable", "smallest-change", "recommended"];

    /// The one table to take: with goals, the most regular that meets them. With none, it rises in
    /// even steps, and has no dead row and no kind of finding that the original lacked. Its columns
    /// may stop short.
    pub fn recommended(&self) -> &Proposal {
        &self.tables[3]
    }

    /// The table that meets the goals best.
    pub fn best_fit(&self) -> &Proposal {
        &self.tables[0]
    }

    /// The best fit, the best in even steps, and the smallest change that will do.
    pub fn proposals(&self) -> &[Proposal] {
        &self.tables[..3]
    }

    /// Whether it is proven that no table meets the goals better than the best fit.
    pub fn is_proven(&self) -> bool {
        self.proven
    }

    /// A sentence for each goal that cannot be had: why not, and the nearest that can.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Refuses goals that do not suit the subject, without doing any of the work.
    pub(crate) fn check(subject: &Subject, goals: &Goals) -> Result<()> {
        Goal::all(subject, goals)?;
        Target::all(subject, goals)?;
        like::subject(subject, goals)?;
        if goals.reorder && goals.is_unguided() {
            let problem = "the order of the effects is chosen to meet goals: add one (--goal)";
            return Err(Error::setting("reorder", problem));
        }
        Problem::new(subject, goals, Task::UNWATCHED).map(drop)
    }

    pub(crate) fn of(
        subject: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Self> {
        Self::check(subject, goals)?;
        let before = Audit::of(subject, limits, &runner.part(0.1))?;
        let reference = Reference::of(subject, goals, limits, &runner.part(0.05))?;
        let mut targets = Target::all(subject, goals)?;
        targets.extend(reference.iter().flat_map(|own| own.targets.clone()));
        let (rules, unguided) = (Constraints::new(subject, goals), goals.is_unguided());

        let mut wanted = Goal::all(subject, goals)?;
        if unguided && subject.columns.contains(&Column::Loser) {
            let rows = 1..=subject.table.thresholds(Column::Loser).len();
            wanted.extend(rows.map(|row| Goal::alive(Column::Loser, row, limits.rare)));
        }
        let mut judge = Judge::new(subject, wanted, targets, limits, &runner.part(0.05))?;
        if unguided && judge.rows(&subject.table, Column::Loser).is_none() {
            judge.goals.clear();
        }
        let mut audits = vec![before.clone()];
        let problem = Problem::new(subject, goals, judge.runner.task)?;
        let found = match unguided {
            true => plan::unguided(&mut judge, &rules, problem, &mut audits, &runner.part(0.6))?,
            false => plan::guided(&mut judge, &rules, &problem, runner.task.part(0.6))?,
        };

        let mut proposals = Vec::new();
        for ((name, about), table) in Self::NAMES.into_iter().zip(found.abouts).zip(&found.tables) {
            let audit = audited(subject, table, limits, &mut audits, &runner.part(0.05))?;
            proposals.push(Proposal::new(name, about, audit, &judge)?);
        }
        if unguided {
            proposals[3].answer_for_no_goal(found.verdict);
        }
        let likeness =
            reference.map(|own| own.beside(subject, proposals[3].audit(), &judge.runner));
        Ok(Self {
            before,
            unguided,
            verdict: found.verdict,
            likeness: likeness.transpose()?,
            tables: proposals,
            proven: found.proven,
            conflicts: found.conflicts,
        })
    }
}

/// A table's audit, which is worked out only if it is not among those known.
fn audited(
    subject: &Subject,
    table: &Table,
    limits: &Limits,
    known: &mut Vec<Audit>,
    runner: &Runner,
) -> Result<Audit> {
    if let Some(audit) = known.iter().find(|audit| *audit.table == *table) {
        runner.task.advance(1.0);
        return Ok(audit.clone());
    }
    let audit = Audit::of(&subject.on(table), limits, runner)?;
    known.push(audit.clone());
    Ok(audit)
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
