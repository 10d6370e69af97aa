//! Which searches find the three proposals and the recommendation.

use super::draft::{Constraints, Draft};
use super::judge::Judge;
use super::local::{Search, Shortfall, Taste};
use super::measured::NEVER;
use super::problem::{Point, Problem};
use super::proposal::Verdict;
use super::tidy::Tidied;
use super::{conflicts, even, search, tidy};
use crate::balance::Audit;
use crate::engine::Task;
use crate::error::{Error, Result};
use crate::odds::percent;
use crate::study::Runner;
use crate::table::{Column, Table};

/// Where even the best fit misses by more than the tolerance, the others may miss by this much more.
const SLACK: f64 = 0.02;
/// The work that a local search may do, and the fewest and most tables that it may try.
const EFFORT: u64 = 1_600_000;
const FEWEST_TRIED: u64 = 150;
const MOST_TRIED: u64 = 150_000;

pub struct Found {
    /// In the order of [`super::Tuning::NAMES`], with a sentence on each.
    pub tables: Vec<Table>,
    pub abouts: Vec<String>,
    pub verdict: Verdict,
    /// Whether no table meets the goals better than the best fit.
    pub proven: bool,
    pub conflicts: Vec<String>,
}

/// The three proposals, for the targets and the goals that add up.
struct Exact {
    tables: Vec<Table>,
    is_even: bool,
    proven: bool,
    /// Whether no table that meets the goals as well moves less than the best fit.
    least: bool,
}

pub fn unguided(
    judge: &mut Judge,
    rules: &Constraints,
    problem: Problem,
    audits: &mut Vec<Audit>,
    runner: &Runner,
) -> Result<Found> {
    let problem = keeping_the_winner(problem)?;
    let exact = exact(judge, &problem, true, runner.task.part(0.1))?;
    let (before, runner) = (&audits[0], runner.part(0.9));
    let is_sound = before.findings().is_empty() && rules.allow(&Draft::of(rules.original));

    let (audit, verdict) = if is_sound {
        runner.task.step(1.0)?;
        (before.clone(), Verdict::NothingWrong)
    } else if let Some(Tidied { audit, proven }) = tidy::recommend(judge, rules, before, &runner)? {
        (audit, Verdict::Tidied { proven })
    } else {
        (before.clone(), Verdict::NoneFound)
    };
    let abouts = [
        "Each of the loser's rows comes down until it is no longer rare, or meets the winner's.",
        about_even(exact.is_even),
        "Only the rows that can be brought to life are moved.",
        "Even steps, no dead row, and no new kind of fault.",
    ];
    let mut tables = exact.tables;
    tables.push(Table::clone(&audit.table));
    audits.push(audit);
    let abouts = abouts.map(str::to_owned).into();
    Ok(Found {
        tables,
        abouts,
        verdict,
        proven: exact.proven,
        conflicts: Vec::new(),
    })
}

pub fn guided(
    judge: &mut Judge,
    rules: &Constraints,
    problem: &Problem,
    task: Task,
) -> Result<Found> {
    let is_exact = judge.adds_up() && !rules.goals.reorder;
    let share = if is_exact { 0.5 } else { 0.0 };
    let mut exact = exact(judge, problem, false, task.part(share))?;
    let task = task.part(1.0 - share);

    let judge = &*judge;
    let effort = EFFORT.clamp(FEWEST_TRIED * judge.effort(), MOST_TRIED * judge.effort());
    let effort = if is_exact { effort / 10 } else { effort };
    let mut search = Search::new(judge, rules.clone());
    for table in exact.tables.iter().chain([rules.original]) {
        search.score(&Draft::of(table))?;
    }
    let exhausted = explore(&mut search, is_exact, effort, task.part(0.9))?;

    let best = |search: &Search, taste, even| search.best(taste, even).map(|(draft, _)| draft);
    let (fit, shortfall) = search.best(Taste::Fit, false).ok_or(Error::Stopped)?;
    if !is_exact {
        let even = best(&search, Taste::Fit, true);
        exact.is_even = even.is_some();
        let drafts = [Some(fit.clone()), even, best(&search, Taste::Least, false)];
        exact.tables = drafts
            .map(|draft| rules.table(draft.as_ref().unwrap_or(&fit)))
            .into();
        exact.proven = exhausted || shortfall == Shortfall::default() && judge.targets.is_empty();
        exact.least = exhausted;
    }

    let as_it_is = Draft::of(rules.original);
    let is_met = rules.allow(&as_it_is)
        && search
            .score(&as_it_is)?
            .is_some_and(|own| judge.meets(&own));
    let (recommended, verdict) = if is_met {
        (as_it_is, Verdict::AlreadyMet)
    } else {
        let regular = best(&search, Taste::Regular, false).unwrap_or(fit);
        let is_regular = exhausted || rules.form(&regular).kinks == 0;
        let verdict = Verdict::Tuned {
            proven: exact.proven,
            is_regular,
        };
        (trimmed(regular, &mut search, judge)?, verdict)
    };

    let mut tables = exact.tables.clone();
    tables.push(rules.table(&recommended));
    let conflicts = conflicts::explain(judge, &mut search, &tables[3], is_exact, effort / 32)?;
    task.advance(0.1);
    let abouts = abouts(&exact, rules);
    Ok(Found {
        tables,
        abouts,
        verdict,
        proven: exact.proven,
        conflicts,
    })
}

/// Runs the local search, and says whether it tried every table.
fn explore<'a>(
    search: &mut Search<'a>,
    is_exact: bool,
    effort: u64,
    task: Task<'a>,
) -> Result<bool> {
    let phase = |search: &mut Search<'a>, share: f64, work: &dyn Fn(&mut Search) -> Result<()>| {
        search.phase((effort as f64 * share) as u64, task.part(share), work)
    };
    if !is_exact && search.phase(effort, task.part(0.0), Search::exhaust)? {
        return task.step(1.0).map(|()| true);
    }
    phase(search, 0.35, &|search| search.explore(Taste::Regular, true))?;

    let shortfall = |search: &Search, even| search.best(Taste::Regular, even).map(|own| own.1);
    let is_met = |search: &Search, even| shortfall(search, even) == Some(Shortfall::default());
    phase(search, 0.35, &|search| match is_met(search, true) {
        _ if is_exact => Ok(()),
        true => search.polish(Taste::Fit),
        false => search.explore(Taste::Fit, false),
    })?;

    // A table that is nearest to all of the goals may miss one that it need not.
    let all = search.wanted.clone();
    for &goal in &all {
        let kept = search.goals_met()?;
        let is_missed = !is_exact && !kept.contains(&goal) && all.len() > 1;
        search.wanted = [kept, vec![goal]].concat();
        phase(search, 0.15 / all.len() as f64, &|search| match is_missed {
            true => search.explore(Taste::Fit, false),
            false => Ok(()),
        })?;
        search.wanted.clone_from(&all);
    }
    task.advance(if all.is_empty() { 0.15 } else { 0.0 });

    phase(search, 0.15, &|search| {
        if shortfall(search, true) != shortfall(search, false) {
            search.polish(Taste::Regular)?;
        }
        if !is_exact {
            search.polish(Taste::Least)?;
        }
        Ok(())
    })?;
    Ok(false)
}

/// Ends each column below its dead rows, where no goal suffers by it.
fn trimmed(mut draft: Draft, search: &mut Search, judge: &Judge) -> Result<Draft> {
    let rules = search.rules.clone();
    let Some(shortfall) = search.score(&draft)?.map(|score| search.shortfall(&score)) else {
        return Ok(draft);
    };
    for column in rules.free_columns() {
        loop {
            let top = draft.column(column).len();
            let reached = judge.reached(&rules.table(&draft), column, top);
            let mut targets = judge.targets.iter().filter(|own| own.column == column);
            let is_asked =
                targets.any(|own| own.shares.get(top).is_some_and(|&share| share > NEVER));
            let mut shorter = draft.clone();
            shorter.column_mut(column).pop();
            match rules.complete(shorter) {
                Some(shorter)
                    if reached.is_some_and(|own| own < judge.limits.rare)
                        && !is_asked
                        && !judge.names_only_in(&rules.table(&draft), &rules.table(&shorter))
                        && search
                            .score(&shorter)?
                            .is_some_and(|own| search.shortfall(&own) <= shortfall) =>
                {
                    draft = shorter;
                }
                _ => break,
            }
        }
    }
    Ok(draft)
}

/// It also settles what miss of each target will do.
fn exact(judge: &mut Judge, rules: &Problem, unguided: bool, task: Task) -> Result<Exact> {
    let problem = judge.problem(rules, &judge.targets, &judge.goals);
    let best = search::best(&problem, search::THOROUGH)?;
    task.step(0.5)?;
    let mut memorable = best.point.clone();
    let is_even = even::even_out(&problem, &mut memorable)?;
    if !judge.adds_up() {
        let tables = vec![rules.table(&best.point)?, rules.table(&memorable)?];
        return Ok(Exact {
            tables,
            is_even,
            proven: false,
            least: false,
        });
    }

    // The smallest change keeps each band that the best fit meets, and gives up no more of the rest.
    let score = judge.score(&rules.table(&best.point)?)?;
    for (target, fit) in judge.targets.iter_mut().zip(&score.fits) {
        if fit.miss > target.allowed {
            target.allowed = fit.miss + SLACK;
        }
    }
    let mut goals = judge.goals.clone();
    for (goal, &reached) in goals.iter_mut().zip(&score.values) {
        if unguided && !goal.band.holds(reached) {
            goal.band.low = 0.0;
        }
        (goal.band.low, goal.band.high) = (goal.band.low.min(reached), goal.band.high.max(reached));
    }
    let will_do = |point: &Point| {
        let own = judge.score(&rules.table(point)?)?;
        let mut bands = goals.iter().zip(own.values);
        let mut fits = own.fits.iter().zip(&score.fits).zip(&judge.targets);
        Ok(bands.all(|(goal, value)| goal.band.holds(value))
            && fits.all(|((own, best), target)| {
                own.miss <= target.allowed && own.impossible <= best.impossible
            }))
    };
    let loose = judge.problem(rules, &judge.targets, &goals);
    let smallest = search::smallest_change(&loose, best.point.clone(), will_do)?;
    task.step(0.5)?;

    // A search that was cut short may have been bettered by either of the others.
    let points = [&best.point, &memorable, &smallest];
    let fit = points.into_iter().min_by_key(|point| problem.cost(point));
    let tables =
        [fit.unwrap_or(&best.point), &memorable, &smallest].map(|point| rules.table(point));
    Ok(Exact {
        tables: tables.into_iter().collect::<Result<_>>()?,
        is_even,
        proven: best.proven,
        least: best.least,
    })
}

/// Pins the winner's column where it is, or as near as the other rules allow.
fn keeping_the_winner(rules: Problem) -> Result<Problem> {
    let stages = rules.stages.iter();
    let as_it_is: Point = stages.map(|stage| [stage.cells[0].was, 0]).collect();
    if !rules.original.thresholds(Column::Winner).is_empty()
        && let Ok(pinned) = rules.pinned(0, &as_it_is)
    {
        return Ok(pinned);
    }
    let nearest = search::best(&rules, search::QUICK)?.point;
    Ok(rules.pinned(0, &nearest).unwrap_or(rules))
}

fn about_even(is_even: bool) -> &'static str {
    match is_even {
        true => "The best table found whose thresholds rise in even steps, locked rows aside.",
        false => "The constraints leave no table in even steps, so this is the best fit again.",
    }
}

fn abouts(exact: &Exact, rules: &Constraints) -> Vec<String> {
    let best = match (exact.proven, exact.least) {
        (true, true) => {
            "No table within the constraints meets the goals better, or as well with less movement."
        }
        (true, false) => {
            "No table within the constraints meets the goals better. It is not proven that none meets them as well with less movement."
        }
        _ => "The best table found. It is not proven best: there are too many to try.",
    };
    let smallest = match rules.goals.targets.is_empty() {
        true => {
            "The least movement found that meets the goals as well as the best fit does.".into()
        }
        false => format!(
            "The least movement found that misses by no more than {}, or by two points more than \
             the best fit where that misses by more. It is not proven least.",
            percent(rules.goals.tolerance)
        ),
    };
    let regular = "The most regular table found that meets the goals, ending below any dead rows.";
    vec![
        best.into(),
        about_even(exact.is_even).into(),
        smallest,
        regular.into(),
    ]
}
