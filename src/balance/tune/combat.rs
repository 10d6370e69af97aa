//! The four proposals for one kind of combat: for the melee columns, or for the ranged one.

use super::conflicts::{self, Conflicts};
use super::draft::{Constraints, Draft};
use super::edits;
use super::evaluator::Evaluator;
use super::fit::{self, Fitting};
use super::moves::Moves;
use super::proposal::Part;
use super::quantity::Quantity;
use super::rank::{Aim, Purpose, WORSE_FINDING};
use super::search::{QUICK, Search, THOROUGH};
use super::wanted::{Goal, Wanted};
use crate::balance::audit::Kind;
use crate::balance::goals::{Band, Lock};
use crate::balance::pace::Pace;
use crate::balance::{Audit, Edit, Goals, Limits, Subject};
use crate::error::Result;
use crate::study::Runner;
use crate::table::Column;

/// Where even the best fit misses by more than the tolerance, the smallest change may miss by
/// this much more.
const SLACK: f64 = 0.02;
/// The matchups that may be audited in looking for a repair that makes no finding worse.
const MOST_AUDITED: usize = 4000;

pub struct Tuned {
    pub before: Audit,
    /// In the order of [`super::Tuning::NAMES`].
    pub proposals: Vec<Part>,
    pub edits: Vec<Edit>,
    pub conflicts: Conflicts,
    /// Whether no table meets the goals better than the best fit.
    pub proven: bool,
}

/// The audits that have been made, so that none is made twice.
struct Audits<'a> {
    evaluator: &'a Evaluator<'a>,
    known: Vec<Audit>,
    pace: Pace<'a>,
}

impl Audits<'_> {
    fn of(&mut self, draft: &Draft) -> Result<Audit> {
        let Evaluator {
            subject, limits, ..
        } = self.evaluator;
        let table = draft.put_in(&subject.table);
        if let Some(audit) = self.known.iter().find(|audit| *audit.table == table) {
            return Ok(audit.clone());
        }
        let audit = Audit::of_combat(&subject.on(&table), limits, &self.pace.next(0.3))?;
        Ok(self.known.push_mut(audit).clone())
    }
}

/// With `revives`, the three other proposals bring dead rows to life, as there are no goals at all.
pub fn tune(
    subject: &Subject,
    mut wanted: Wanted,
    goals: &Goals,
    limits: &Limits,
    revives: bool,
    runner: &Runner,
) -> Result<Tuned> {
    // A copy of a game is to play as that does, faults and all.
    if goals.like.is_empty() {
        wanted.keep_within(subject, limits);
    }
    let evaluator = Evaluator::new(subject, wanted, limits, &runner.part(0.05))?.with_sample()?;
    let pace = Pace::new(&runner.part(0.35));
    let mut audits = Audits {
        evaluator: &evaluator,
        known: Vec::new(),
        pace,
    };
    let before = audits.of(&evaluator.original)?;

    let constraints = Constraints::new(subject, goals);
    let targets = evaluator.wanted.targets.iter();
    let fittings = Vec::from_iter(targets.map(|target| Fitting::new(target, evaluator.rounds())));
    let nearest = fit::nearest(&constraints, &fittings)?;
    let moves = Moves::new(&evaluator, constraints);
    let mut search = Search::new(&evaluator, moves.clone(), &runner.part(0.6))?;

    // One heading for both sides stays one.
    let has_losers_target = goals
        .targets
        .iter()
        .any(|(column, _)| *column == Column::Loser);
    let is_shared =
        subject.table.has_one_melee_heading() && !goals.free_loser && !has_losers_target;
    search.moves.constraints.goals.one_column |=
        is_shared && subject.columns.contains(&Column::Loser);
    let recommended = repair(&mut search, &nearest, &before, &mut audits)?;
    let edits = edits::explain(&mut search, &recommended, &before)?;
    let conflicts = conflicts::explain(&mut search, &recommended)?;
    search.moves = moves;

    let (mut proposals, mut proven) = (Vec::new(), true);
    if revives {
        let (reviver, constraints) = reviver(&evaluator, goals)?;
        let moves = Moves::new(&reviver, constraints);
        let start = fit::nearest(&moves.constraints, &[])?;
        let mut search = Search::new(&reviver, moves, &runner.part(0.0))?;
        for draft in others(&mut search, &start)? {
            proposals.push(Part::new(&mut search, audits.of(&draft)?, draft)?);
        }
        proven = proposals[0].meets_goals();
    } else {
        let drafts = others(&mut search, &nearest)?;
        let best = search.score(&drafts[0])?;
        for (fitting, fit) in fittings.iter().zip(&best.fits) {
            proven &= fitting.is_best(&search.moves.constraints, evaluator.rounds(), *fit);
        }
        let mut bands = evaluator.wanted.goals.iter().zip(&best.values);
        proven &= bands.all(|(goal, &value)| goal.band.holds(value));
        for draft in drafts {
            proposals.push(Part::new(&mut search, audits.of(&draft)?, draft)?);
        }
    }
    proposals.push(Part::new(
        &mut search,
        audits.of(&recommended)?,
        recommended,
    )?);
    search.pace.finish();
    audits.pace.finish();
    Ok(Tuned {
        before,
        proposals,
        edits,
        conflicts,
        proven,
    })
}

/// The smallest printable repair. `nearest` keeps the constraints, and is the last resort.
fn repair(
    search: &mut Search,
    nearest: &Draft,
    before: &Audit,
    audits: &mut Audits,
) -> Result<Draft> {
    let (evaluator, constraints) = (search.evaluator, search.moves.constraints.clone());
    let (wanted, original) = (&evaluator.wanted, &evaluator.original);
    let aim = Aim::new(Purpose::Repair, evaluator, &constraints);
    let mut starts = search.moves.starts();
    starts.push(nearest.clone());

    let is_past = |(goal, &value): (&Goal, &f64)| value > goal.band.high;
    let has_faults =
        wanted.all().zip(&search.before.values).any(is_past) || search.moves.mended_order.is_some();
    let must_change = wanted.is_guided() || !constraints.allow(original);
    if !must_change && !has_faults {
        search.try_all(&aim, starts.clone())?;
    } else if let Some((_, found)) = search.explore(&aim, &starts, THOROUGH)? {
        // The table that is nearest to all of the goals may miss one that it need not.
        let score = search.score(&found)?;
        for goal in wanted.missed(&score.values).take(conflicts::MOST_EXPLAINED) {
            search.explore(&aim.insisting_on(goal), &[], QUICK)?;
        }
    }

    // Only an audit finds cliffs, dead spots and the like, so it has the last word.
    let (mut best, mut accepted) = (None, None);
    let matchups = evaluator.subject.fights.cells() * if must_change { 4 } else { 1 };
    for _ in 0..(MOST_AUDITED / matchups).clamp(3, 30) {
        let Some((rank, draft)) = search.best(&aim)? else {
            break;
        };
        let (top, _) = best.get_or_insert((rank, draft.clone()));
        if must_change && (rank.unmet > top.unmet || rank.cost() > top.cost() + WORSE_FINDING) {
            break;
        }
        let worse = audits.of(&draft)?.worse_than(before);
        if worse.is_empty() || !constraints.goals.like.is_empty() {
            accepted = Some(draft);
            break;
        }
        // Dead spots come of losses that are out of reach, so drafts like this one would fail too.
        let mut columns = constraints.columns.iter();
        if worse.iter().any(|own| own.kind == Kind::DeadSpot)
            && let Some(&column) = columns.find(|&&own| evaluator.delays_losses(&draft, own))
        {
            search.moves.keep_their_losses.push(column);
            search.explore(&aim, &starts, QUICK)?;
        }
        search.rejected.insert(draft);
    }
    search.rejected.clear();
    search.moves.keep_their_losses.clear();

    if let Some(draft) = accepted {
        return Ok(draft);
    }
    if must_change {
        return Ok(best.map_or(nearest.clone(), |(_, draft)| draft));
    }
    let ended = search.without_dead_rows(original.clone());
    let is_harmless = audits.of(&ended)?.worse_than(before).is_empty();
    Ok(if is_harmless { ended } else { original.clone() })
}

/// The best fit, the best in even steps, and the smallest change.
fn others(search: &mut Search, nearest: &Draft) -> Result<[Draft; 3]> {
    let (evaluator, constraints) = (search.evaluator, search.moves.constraints.clone());
    if !evaluator.wanted.is_guided() {
        return Ok([(); 3].map(|()| nearest.clone()));
    }
    let purposes = [
        Purpose::BestFit,
        Purpose::Memorable,
        Purpose::SmallestChange,
    ];
    let mut aims = purposes.map(|purpose| Aim::new(purpose, evaluator, &constraints));
    let mut level = nearest.clone();
    if level[Column::Loser].len() == level[Column::Winner].len() {
        level[Column::Loser] = level[Column::Winner].clone();
    }
    let starts = [nearest.clone(), evaluator.original.clone(), level];

    let best_fit = search.explore(&aims[0], &starts, 2 * QUICK)?;
    let score = search.score(best_fit.as_ref().map_or(nearest, |(_, draft)| draft))?;
    for (tolerance, fit) in aims[2].tolerances.iter_mut().zip(&score.fits) {
        if fit.miss > *tolerance {
            *tolerance = fit.miss + SLACK;
        }
    }
    if !evaluator
        .wanted
        .goals
        .iter()
        .any(|goal| goal.band.is_the_designers())
    {
        // A row that cannot be brought to life need not move at all.
        evaluator
            .wanted
            .missed(&score.values)
            .for_each(|goal| aims[2].weights[goal] = 0);
    }
    search.explore(&aims[1], &starts, QUICK)?;
    if !evaluator.wanted.targets.is_empty() || aims[2].weights != aims[0].weights {
        search.explore(&aims[2], &starts, QUICK)?;
    }

    // Each search may have bettered another.
    let mut drafts = [(); 3].map(|()| nearest.clone());
    for at in 0..3 {
        drafts[at] = search
            .best(&aims[at])?
            .map_or(drafts[0].clone(), |(_, draft)| draft);
    }
    Ok(drafts)
}

/// Goals that every row be alive, in each column that has a dead one. A sound winner's column stays.
fn reviver<'a>(evaluator: &Evaluator<'a>, goals: &Goals) -> Result<(Evaluator<'a>, Constraints)> {
    let Evaluator {
        subject,
        limits,
        original,
        runner,
        ..
    } = evaluator;
    let (mut wanted, mut constraints) = (Wanted::default(), Constraints::new(subject, goals));
    for &column in &subject.columns {
        if evaluator.dead_rows(original, column) > 0 {
            let alive = Band::between(limits.rare..=f64::INFINITY);
            let goal = |row| Goal::new(subject, Quantity::Row(column, row), alive.clone());
            wanted.goals.extend((1..=original[column].len()).map(goal));
        } else if column == Column::Winner {
            constraints.original[column] = fit::nearest(&constraints, &[])?[column].clone();
            constraints.goals.locks.push(Lock::of(column));
        }
    }
    Ok((
        Evaluator::new(subject, wanted, limits, runner)?,
        constraints,
    ))
}
