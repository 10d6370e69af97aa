//! Why a goal was missed.

use super::goals::Goals;
use super::judge::{Judge, Score};
use super::local::{Search, Taste};
use super::measured::Goal;
use super::problem::Problem;
use super::search::{self, QUICK};
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::table::Table;
use crate::words::capital;

/// The most missed goals whose cause is searched for, and the most rivals tried for each.
const MOST_EXPLAINED: usize = 4;
const MOST_RIVALS: usize = 12;

struct Inquiry<'a, 's> {
    judge: &'a Judge<'a>,
    search: &'s mut Search<'a>,
    /// The designer's constraints.
    rules: Goals,
    is_exact: bool,
    effort: u64,
}

/// A sentence for each goal and target that `nearest` misses.
pub fn explain<'a>(
    judge: &'a Judge<'a>,
    search: &mut Search<'a>,
    nearest: &Table,
    is_exact: bool,
    effort: u64,
) -> Result<Vec<String>> {
    let (score, rules) = (judge.score(nearest)?, search.rules.goals.clone());
    let mut inquiry = Inquiry {
        judge,
        search,
        rules,
        is_exact,
        effort,
    };
    let shown = |at: usize| judge.goals[at].show(score.values[at]);
    let is_missed = |&at: &usize| !judge.is_met(at, &score);

    let (mut conflicts, mut named) = (Vec::new(), Vec::new());
    for (number, at) in (0..judge.goals.len()).filter(is_missed).enumerate() {
        let text = judge.goals[at].text();
        let cause = inquiry.cause(at, number < MOST_EXPLAINED)?;
        conflicts.push(match cause {
            Cause::Rival(other, _) if named.contains(&(other, at)) => continue,
            Cause::Rival(other, why) => {
                named.push((at, other));
                format!(
                    "\"{text}\" conflicts with \"{}\"{why}. The nearest that can be had together is {} and {}.",
                    judge.goals[other].text(),
                    shown(at),
                    shown(other)
                )
            }
            Cause::Alone(why) => format!("\"{text}\" {why}. The nearest is {}.", shown(at)),
        });
    }

    for (at, (target, fit)) in judge.targets.iter().zip(&score.fits).enumerate() {
        if fit.is_met {
            continue;
        }
        let alone = inquiry.best(&inquiry.rules.clone(), &[], Some(at))?;
        let why = match alone.is_some_and(|own| own.fits[at].is_met) {
            true => "conflicts with the other goals".to_owned(),
            false => match inquiry.constraint(&[], Some(at))? {
                Some(constraint) => format!("cannot be had: {constraint}"),
                None => {
                    "cannot be had with these dice, whose scores are too few or too lumpy".into()
                }
            },
        };
        let whose = target.column.adjective();
        let miss = Estimate::exactly(fit.miss).show(Scale::Chance, 1);
        conflicts.push(format!(
            "The {whose} target {why}. The nearest puts {miss} of results on another row."
        ));
    }
    Ok(conflicts)
}

enum Cause {
    Alone(String),
    /// The other goal, and what follows "conflicts with" it.
    Rival(usize, String),
}

impl Inquiry<'_, '_> {
    fn cause(&mut self, at: usize, in_depth: bool) -> Result<Cause> {
        let goals = &self.judge.goals;
        for (other, rival) in goals.iter().enumerate() {
            let why = self
                .plain_clash(&goals[at], rival)
                .or_else(|| self.plain_clash(rival, &goals[at]));
            if let Some(why) = why {
                return Ok(Cause::Rival(other, format!(": {why}")));
            }
        }

        if !in_depth {
            return Ok(Cause::Alone("is missed too".into()));
        }

        let rules = self.rules.clone();
        if goals.len() + self.judge.targets.len() == 1 || !self.can_have(&rules, &[at], None)? {
            let why = match (self.constraint(&[at], None)?, self.is_exact) {
                (Some(constraint), _) => format!("cannot be had: {constraint}"),
                (None, true) => "cannot be had with any thresholds".into(),
                (None, false) => "was met by no table that was tried, even by itself".into(),
            };
            return Ok(Cause::Alone(why));
        }
        let rivals = (0..goals.len()).filter(|&other| other != at);
        for other in rivals.take(MOST_RIVALS) {
            if !self.can_have(&rules, &[at, other], None)?
                && self.can_have(&rules, &[other], None)?
            {
                let why = match (self.constraint(&[at, other], None)?, self.is_exact) {
                    (Some(constraint), _) => format!(": {constraint}"),
                    (None, true) => String::new(),
                    (None, false) => " in every table that was tried".into(),
                };
                return Ok(Cause::Rival(other, why));
            }
        }
        Ok(Cause::Alone(
            "conflicts with the other goals together".into(),
        ))
    }

    /// Why one goal cannot be as high as it asks, while the other is as low.
    fn plain_clash(&self, high: &Goal, low: &Goal) -> Option<String> {
        if high.scenario != low.scenario || high.band.low <= low.band.high {
            return None;
        }
        if high.gauge == low.gauge {
            return Some("the bands do not overlap".into());
        }
        let ((upper, side), (lower, other_side)) =
            (high.gauge.condition()?, low.gauge.condition()?);
        let table = self.search.rules.original;
        let follows = self.judge.subject.columns.iter().all(|&column| {
            let mut rows = 0..=table.ladder(column).top();
            rows.all(|row| {
                high.gauge.worth(table, column, row) <= low.gauge.worth(table, column, row)
            })
        });
        let (upper, lower) = (capital(upper), capital(lower));
        (follows && side == other_side && !self.rules.reorder).then(|| {
            let why = match table.ladder(self.judge.subject.columns[0]).is_cumulative() {
                true => "also inflicts every row below it".to_owned(),
                false => format!("always comes with {lower}"),
            };
            format!("{upper} {why}, so {lower} cannot be rarer")
        })
    }

    /// The constraint without which some goals, or a target, could be had.
    fn constraint(&mut self, goals: &[usize], target: Option<usize>) -> Result<Option<String>> {
        let rules = self.rules.clone();
        let without = |ease: &dyn Fn(&mut Goals)| {
            let mut eased = rules.clone();
            ease(&mut eased);
            eased
        };
        let mut tries = Vec::new();
        for lock in rules.locks.iter().take(MOST_RIVALS) {
            let eased = without(&|own| own.locks.retain(|other| other != lock));
            tries.push((eased, format!("the lock on {lock} prevents it")));
        }
        let gap = format!(
            "the least gap of {} between rows prevents it",
            rules.min_gap
        );
        let order =
            "the loser's column may not be easier than the winner's (--free-loser allows that)";
        tries.extend([
            (
                without(&|own| own.locks.retain(|_| rules.locks.len() == 1)),
                "the locks together prevent it".into(),
            ),
            (without(&|own| own.min_gap = 1), gap),
            (
                without(&|own| own.one_column = false),
                "one column for both sides prevents it".into(),
            ),
            (without(&|own| own.free_loser = true), order.into()),
        ]);
        for (eased, why) in tries {
            if eased != rules && self.can_have(&eased, goals, target)? {
                return Ok(Some(why));
            }
        }
        Ok(None)
    }

    fn can_have(&mut self, rules: &Goals, goals: &[usize], target: Option<usize>) -> Result<bool> {
        let Some(score) = self.best(rules, goals, target)? else {
            return Ok(false);
        };
        let is_met = |&at: &usize| self.judge.is_met(at, &score);
        Ok(goals.iter().all(is_met) && target.is_none_or(|at| score.fits[at].is_met))
    }

    /// How the best table does that aims at only some goals, or at one target.
    fn best(
        &mut self,
        rules: &Goals,
        goals: &[usize],
        target: Option<usize>,
    ) -> Result<Option<Score>> {
        let (judge, search) = (self.judge, &mut *self.search);
        if self.is_exact || goals.is_empty() {
            let problem = match Problem::new(judge.subject, rules, judge.runner.task) {
                Err(Error::Setting { .. }) => return Ok(None),
                problem => problem?,
            };
            let goals: Vec<Goal> = goals.iter().map(|&at| judge.goals[at].clone()).collect();
            let targets = target.map_or(&[][..], |at| &judge.targets[at..=at]);
            let best = search::best(&judge.problem(&problem, targets, &goals), QUICK)?;
            return judge.score(&problem.table(&best.point)?).map(Some);
        }

        (search.rules.goals, search.wanted, search.with_targets) =
            (rules.clone(), goals.to_vec(), false);
        if search.goals_met()?.len() < goals.len() {
            search.phase(self.effort, judge.runner.task, |own| {
                own.explore(Taste::Least, false)
            })?;
        }
        match search.best(Taste::Least, false) {
            Some((draft, _)) => search.score(&draft),
            None => Ok(None),
        }
    }
}
