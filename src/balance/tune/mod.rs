//! What a table's numbers should be.
//!
//! Melee and fire read different columns, so each is tuned by itself (`combat`). A `search` ranks
//! drafts (`rank`) by what an `evaluator` makes of them, and the best is told as `edits`.

mod combat;
mod conflicts;
mod draft;
mod edits;
mod evaluator;
mod fit;
mod like;
mod moves;
mod otherwise;
mod proposal;
mod quantity;
mod rank;
mod rounds;
mod sample;
mod search;
#[cfg(test)]
mod tests;
mod wanted;

pub use like::Likeness;
pub use proposal::{Mark, Proposal};
pub use wanted::show;

use self::draft::Constraints;
use self::like::OldGame;
use self::wanted::Wanted;
use super::{Audit, Edit, Goals, Limits, Subject};
use crate::engine::Options;
use crate::error::Result;
use crate::odds::percent;
use crate::study::{Cache, Fights, Runner};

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
    let subject = Subject::new(fights, None, options)?;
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
    /// What turns the table into the recommended one.
    pub(crate) edits: Vec<Edit>,
    /// What else could be changed, to meet the goals that no table does.
    pub(crate) otherwise: Vec<String>,
    pub(crate) likeness: Option<Likeness>,
    /// One for each of [`Self::NAMES`].
    pub(crate) tables: Vec<Proposal>,
    proven: bool,
    conflicts: Vec<String>,
}

impl Tuning {
    pub(crate) const NAMES: [&str; 4] = ["best-fit", "memorable", "smallest-change", "recommended"];

    /// The one table to take: the printable table that meets the goals, cures what faults it can,
    /// and changes play least. Its columns may stop short, and its effects may have changed rows.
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

    /// A sentence for each goal that the recommended table misses: why, and by how much.
    pub fn conflicts(&self) -> &[String] {
        &self.conflicts
    }

    /// Refuses goals that do not suit the subject, without doing any of the work.
    pub(crate) fn check(subject: &Subject, goals: &Goals) -> Result<()> {
        let combats = subject.by_combat()?;
        Wanted::of(subject, &combats, goals, &Limits::new())?;
        like::subject(subject, goals)?;
        goals
            .locks
            .iter()
            .try_for_each(|lock| lock.check(&subject.table))?;
        let has_room = |combat| fit::nearest(&Constraints::new(combat, goals), &[]).map(drop);
        combats.iter().try_for_each(has_room)
    }

    pub(crate) fn of(
        subject: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Self> {
        Self::check(subject, goals)?;
        let quiet = runner.part(0.0);
        let old_game = OldGame::of(subject, goals, limits, &runner.part(0.05))?;
        let scale = |old: &OldGame| old.scale(subject, goals, limits, &quiet);
        let (scaled, scaling) = old_game.as_ref().map_or(Ok(None), scale)?.unzip();
        let subject = scaled.as_ref().unwrap_or(subject);

        let combats = subject.by_combat()?;
        let mut wanted = Wanted::of(subject, &combats, goals, limits)?;
        for (combat, wanted) in combats.iter().zip(&mut wanted) {
            let targets = old_game.iter().flat_map(|old| &old.targets);
            wanted.targets.extend(
                targets
                    .filter(|own| combat.columns.contains(&own.column))
                    .cloned(),
            );
        }

        // Fire comes first, as a fight that opens with volleys reads the ranged column too.
        let (mut tuned, mut before) = (Vec::<combat::Tuned>::new(), Vec::new());
        let has_volleys = combats[0].has_volleys();
        for (combat, wanted) in combats.iter().zip(wanted).rev() {
            let runner = runner.part(0.95 / combats.len() as f64);
            let mut mended = None;
            if let Some(fire) = tuned.first_mut().filter(|_| has_volleys) {
                fire.proposals = vec![fire.proposals[3].clone(); 4];
                mended = Some(combat.on(&fire.proposals[3].draft.put_in(&combat.table)));
            }
            let own = combat::tune(
                mended.as_ref().unwrap_or(combat),
                wanted,
                goals,
                limits,
                goals.is_unguided(),
                &runner,
            )?;
            before.insert(
                0,
                match mended {
                    Some(_) => Audit::of_combat(combat, limits, &quiet)?,
                    None => own.before.clone(),
                },
            );
            tuned.insert(0, own);
        }

        let proven = tuned.iter().all(|own| own.proven);
        let mut tables = Vec::new();
        for (at, about) in abouts(goals, proven).into_iter().enumerate() {
            let parts = Vec::from_iter(tuned.iter().map(|own| &own.proposals[at]));
            tables.push(Proposal::new(
                Self::NAMES[at],
                about,
                &subject.table,
                &parts,
            ));
        }
        let before = Audit::joined(subject.table.clone(), before);
        let likeness =
            old_game.map(|old| old.beside(subject, [&before, tables[3].audit()], &quiet));
        Ok(Self {
            unguided: goals.is_unguided(),
            edits: scaling
                .into_iter()
                .chain(tuned.iter().flat_map(|own| own.edits.clone()))
                .collect(),
            otherwise: tuned
                .iter()
                .flat_map(|own| own.conflicts.otherwise.clone())
                .collect(),
            conflicts: tuned
                .into_iter()
                .flat_map(|own| own.conflicts.causes)
                .collect(),
            likeness: likeness.transpose()?,
            before,
            tables,
            proven,
        })
    }
}

/// A sentence on each proposal.
fn abouts(goals: &Goals, proven: bool) -> [String; 4] {
    let recommended = "The smallest repair that is fit to print.".into();
    if goals.is_unguided() {
        return [
            "The dead rows are kept, and each comes down until it is alive or can come no further."
                .into(),
            "The dead rows are kept, and as many are brought to life as can be in even steps."
                .into(),
            "Only the dead rows that can be brought to life are moved.".into(),
            recommended,
        ];
    }
    let best = match proven {
        true => "No table within the constraints meets the goals better.",
        false => {
            "The table that was found to meet the goals best, however irregular. It is not proven best."
        }
    };
    let memorable =
        "The best table found in even steps, or the best fit again if the locks leave none.";
    let smallest = match goals.targets.is_empty() && goals.like.is_empty() {
        true => {
            "The least movement found that meets the goals as well as the best fit does.".into()
        }
        false => format!(
            "The least movement found that misses by no more than {}, or by two points more than \
             the best fit where that misses by more.",
            percent(goals.tolerance)
        ),
    };
    [best.into(), memorable.into(), smallest, recommended]
}
