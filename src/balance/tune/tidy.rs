//! The recommendation when there are no goals: even steps, no dead row, and no new kind of fault.

use super::draft::{Constraints, Draft, movement};
use super::edits::{progression, vary};
use super::gauge::Gauge;
use super::judge::Judge;
use super::measured::Goal;
use crate::balance::Audit;
use crate::balance::audit::{Finding, Kind, fight_rules};
use crate::balance::harm::Mishap;
use crate::balance::pace::Pace;
use crate::error::{Error, Result};
use crate::study::{Figure, Runner};
use crate::table::Column;

/// The most ways of setting one column that are listed.
const MOST_WAYS: i32 = 2000;
const MOST_DRAFTS: usize = 40_000;
/// The most winner's columns among them, which leaves room to pair each with many of the loser's.
const MOST_WINNERS: usize = 300;
/// The most tables, with any one number of rows, that are screened and that are audited in full,
/// times the matchups.
const MOST_SCREENED: usize = 400_000;
const MOST_AUDITED: usize = 4_000;

pub struct Tidied {
    pub audit: Audit,
    /// Whether every table that would rank higher was tried.
    pub proven: bool,
}

/// `None` if no such table was found. A column that is even and has no dead row is kept if it can
/// be, since a designer would not thank us for redrawing it to find room for a row in another.
pub fn recommend(
    judge: &Judge,
    rules: &Constraints,
    before: &Audit,
    runner: &Runner,
) -> Result<Option<Tidied>> {
    let mut pace = Pace::new(runner);
    let (subject, goals) = (judge.subject, screens(judge, before));
    let screen = Judge::new(subject, goals, Vec::new(), judge.limits, &pace.next(0.1))?;
    let mut search = Tidying {
        screen,
        before,
        pace,
        proven: true,
    };

    // Melee and fire read different columns, so each is settled in turn.
    let (mut draft, mut found) = (Draft::of(rules.original), None);
    for columns in rules.columns.chunk_by(|_, &next| next != Column::Ranged) {
        let rules = Constraints {
            columns,
            ..rules.clone()
        };
        found = search.best(&rules, &draft, true)?;
        if found.is_none() {
            found = search.best(&rules, &draft, false)?;
        }
        match &found {
            Some((tidied, _)) => draft = tidied.clone(),
            None => break,
        }
    }
    search.pace.finish();
    let proven = search.proven;
    Ok(found.map(|(_, audit)| Tidied { audit, proven }))
}

/// The audit's limits as goals, which are far quicker to check than a whole audit.
fn screens(judge: &Judge, before: &Audit) -> Vec<Goal> {
    let (limits, grid) = (judge.limits, &judge.subject.fights.scenarios[0].grid);
    let mut screens = Vec::new();
    let mut screen = |kind, gauge, limit| {
        if !before.has(kind) {
            screens.push(Goal::between(gauge, f64::NEG_INFINITY, limit));
        }
    };
    if judge.subject.is_fight() {
        for (kind, limit, ..) in fight_rules(limits) {
            if let Ok(figure) = Figure::read(grid, "goal", Some(kind.name())) {
                screen(kind, Gauge::Fight(figure), limit);
            }
        }
    } else {
        let worse_off = limits.winner_worse_off;
        for (kind, mishap, limit) in [
            (Kind::NoEffect, Mishap::NoEffect, limits.no_effect),
            (Kind::BothQuit, Mishap::BothQuit, limits.both_quit),
            (Kind::WinnerWorseOff, Mishap::AttackerWorseOff, worse_off),
            (Kind::WinnerWorseOff, Mishap::DefenderWorseOff, worse_off),
        ] {
            screen(kind, Gauge::Mishap(mishap), limit);
        }
    }
    screens
}

struct Tidying<'a> {
    screen: Judge<'a>,
    before: &'a Audit,
    pace: Pace<'a>,
    proven: bool,
}

impl Tidying<'_> {
    /// With `keeps`, a sound column stays as it is.
    fn best(
        &mut self,
        rules: &Constraints,
        so_far: &Draft,
        keeps: bool,
    ) -> Result<Option<(Draft, Audit)>> {
        let (subject, drafts) = (self.screen.subject, self.drafts(rules, so_far, keeps)?);
        let cells = subject.fights.cells().max(20);
        let audits = (MOST_AUDITED / cells).max(3);
        let screenings = (MOST_SCREENED / self.screen.effort() as usize).max(audits);
        let rows = |draft: &Draft| rules.form(draft).changed_rows;
        for alike in drafts.chunk_by(|a, b| rows(a) == rows(b)) {
            let mut audited = 0;
            for (screened, draft) in alike.iter().enumerate() {
                if audited == audits || screened == screenings {
                    self.proven = false;
                    break;
                }
                let table = rules.table(draft);
                let audit = self.screen.score(&table).and_then(|score| {
                    let mut goals = self.screen.goals.iter().zip(score.values);
                    if goals.any(|(goal, value)| value > goal.band.high) {
                        return Ok(None);
                    }
                    audited += 1;
                    let runner = self.pace.next(0.2);
                    Audit::of(&subject.on(&table), self.screen.limits, &runner).map(Some)
                });
                match audit {
                    Ok(Some(audit)) if self.is_sound(rules, &audit) => {
                        return Ok(Some((draft.clone(), audit)));
                    }
                    // A table may have lost a condition that the matchups name.
                    Ok(_) | Err(Error::Setting { .. }) => self.pace.next(0.001).task.advance(1.0),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(None)
    }

    /// Those with the most rows come first, and then those that move least.
    fn drafts(&mut self, rules: &Constraints, so_far: &Draft, keeps: bool) -> Result<Vec<Draft>> {
        let mut drafts = vec![so_far.clone()];
        for column in rules.free_columns() {
            let mut ways = self.ways(rules, column, keeps)?;
            let mut most = MOST_DRAFTS / drafts.len().max(1);
            if column == Column::Winner {
                most = most.min(MOST_WINNERS);
            }
            if ways.len() > most {
                // Too many to pair up, so only the nearest of each length are kept.
                let was = rules.original.thresholds(column);
                ways.sort_by_cached_key(|way| (way.len(), movement(was, way)));
                let alike = || ways.chunk_by(|a, b| a.len() == b.len());
                let each = (most / alike().count()).max(1);
                ways = alike()
                    .flat_map(|own| own.iter().take(each))
                    .cloned()
                    .collect();
                self.proven = false;
            }
            let set = |draft: &mut Draft, way: &Vec<i32>| draft.column_mut(column).clone_from(way);
            drafts = vary(drafts, &ways, usize::MAX, set).unwrap_or_default();
        }
        self.screen.runner.task.check()?;
        let mut drafts: Vec<Draft> = drafts
            .into_iter()
            .filter_map(|own| rules.complete(own))
            .collect();
        drafts.sort_by_cached_key(|draft| {
            let form = rules.form(draft);
            (form.changed_rows, form.moved)
        });
        Ok(drafts)
    }

    /// Each way in which a column can rise evenly with no dead row, locked rows aside.
    fn ways(&mut self, rules: &Constraints, column: Column, keeps: bool) -> Result<Vec<Vec<i32>>> {
        let judge = &self.screen;
        let (was, gap) = (rules.original.thresholds(column), rules.goals.min_gap);
        let is_even = was
            .array_windows()
            .all(|[a, b, c]| b - a == c - b && b - a >= gap);
        let is_locked = (1..=was.len()).all(|row| rules.lock(column, row).is_some());
        if is_locked || keeps && is_even && self.before.dead_rows(column).is_empty() {
            return Ok(vec![was.to_vec()]);
        }

        let reach = judge.profile.highest_score().max(1);
        let stride = (reach.saturating_mul(reach) / 2 / MOST_WAYS + 1).isqrt() as usize;
        self.proven &= stride == 1;
        let (mut ways, mut draft) = (Vec::new(), Draft::of(rules.original));
        let last_locked = (1..=was.len()).rfind(|&row| rules.lock(column, row).is_some());
        for start in (rules.floor(column)..=reach)
            .step_by(stride)
            .chain([was[0]])
        {
            judge.runner.task.check()?;
            for step in (gap..=gap.max(reach + 1 - start)).step_by(stride) {
                let mut way = progression(start, step, was.len());
                for (row, own) in (1..).zip(&mut way) {
                    *own = rules.lock(column, row).unwrap_or(*own);
                }
                draft.column_mut(column).clone_from(&way);
                let table = rules.table(&draft);
                let is_alive = |&row: &usize| {
                    let reached = judge.reached(&table, column, row);
                    Some(row) <= last_locked
                        || reached.is_some_and(|own| own >= judge.limits.rare.max(1e-12))
                };
                for rows in (1..=was.len()).take_while(is_alive) {
                    ways.push(way[..rows].to_vec());
                }
            }
        }
        ways.sort_unstable();
        ways.dedup();
        Ok(ways)
    }

    /// A dead row is allowed only where a lock holds it, or a row above it, in place, or in a
    /// column that is still to be settled.
    fn is_sound(&self, rules: &Constraints, audit: &Audit) -> bool {
        let is_allowed = |finding: &Finding| match (finding.column(), finding.row()) {
            (Some(column), Some(row)) if finding.kind.is_dead_row() => {
                let mut rows = row..=rules.most_rows(column);
                let is_held = rows.any(|own| rules.lock(column, own).is_some());
                is_held || column > rules.columns[rules.columns.len() - 1]
            }
            _ => self.before.has(finding.kind),
        };
        audit.findings().iter().all(is_allowed)
    }
}
