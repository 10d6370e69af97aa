//! Targets taken from the same table in other matchups.

use super::goals::Goals;
use super::judge::Judge;
use super::measured::{Target, no_winner};
use crate::balance::audit::Statistic;
use crate::balance::average::Readings;
use crate::balance::{Audit, Limits, Subject};
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::study::{Figure, Runner};
use crate::table::Column;
use crate::words::list;

/// The matchups that the tuned table should feel like, if any were named.
pub fn subject(subject: &Subject, goals: &Goals) -> Result<Option<Subject>> {
    if goals.like.is_empty() {
        return Ok(None);
    }
    if !goals.targets.is_empty() {
        let problem = "feeling like other matchups settles how often each row should come up, so \
                       leave out your own targets for that (--target)";
        return Err(Error::setting("like", problem));
    }
    let (mut fights, mut changed) = (subject.fights.clone(), Vec::new());
    for (name, values) in &goals.like {
        let name = fights.scenarios[0].grid.game.setting(name)?.name;
        if changed.contains(&name) {
            let problem =
                format!("{name} is given twice: keep one, or list its values, as in {name}=A,B");
            return Err(Error::setting("like", problem));
        }
        changed.push(name);
        fights = fights.changed(|grid| grid.set(name, values))?;
    }
    let other = Subject::new(&fights, None, subject.options())?;
    let same_height = |&column: &Column| {
        other.table.thresholds(column).len() == subject.table.thresholds(column).len()
    };
    if other.columns != subject.columns || !subject.columns.iter().all(same_height) {
        let problem = "those matchups read other columns or rows: change dice or Grit instead";
        return Err(Error::setting("like", problem));
    }
    Ok(Some(other))
}

pub struct Reference {
    pub targets: Vec<Target>,
    name: String,
    figures: Vec<Statistic>,
}

/// Each figure in the other matchups, and then in these with the recommended table.
#[derive(Clone, Debug)]
pub struct Likeness {
    pub name: String,
    pub figures: Vec<(Statistic, Estimate)>,
}

impl Reference {
    pub fn of(
        own: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let Some(other) = subject(own, goals)? else {
            return runner.task.step(1.0).map(|()| None);
        };
        let judge = Judge::new(&other, Vec::new(), Vec::new(), limits, &runner.part(0.2))?;
        let mut targets = Vec::new();
        for &column in &other.columns {
            let mut shares = judge
                .rows(&other.table, column)
                .ok_or_else(|| no_winner("like"))?;
            // Rows that are dead there need not be brought to life here.
            let (mut above, top) = (0.0, shares.len());
            for share in shares[1..top].iter_mut().rev() {
                above += *share;
                *share = if above < limits.rare { 0.0 } else { *share };
            }
            targets.push(Target::new(column, shares, goals));
        }

        let game = other.fights.scenarios[0].grid.game;
        let label = |name: &String| game.find(name).map_or("", |setting| setting.label);
        let settings = goals
            .like
            .iter()
            .map(|(name, values)| format!("{} {values}", label(name)));
        let audit = Audit::of(&other, limits, &runner.part(0.8))?;
        Ok(Some(Self {
            targets,
            name: list(&settings.collect::<Vec<_>>(), "and"),
            figures: statistics(&other, &audit, &judge.runner)?,
        }))
    }

    pub fn beside(self, subject: &Subject, audit: &Audit, runner: &Runner) -> Result<Likeness> {
        let own = statistics(subject, audit, runner)?;
        let pair = |there: Statistic| {
            let here = own.iter().find(|here| here.label == there.label)?;
            Some((there, here.value))
        };
        let figures = self.figures.into_iter().filter_map(pair).collect();
        Ok(Likeness {
            name: self.name,
            figures,
        })
    }
}

/// An audit's figures, and who wins a round, which no table changes.
fn statistics(subject: &Subject, audit: &Audit, runner: &Runner) -> Result<Vec<Statistic>> {
    let game = subject.plans[0].grid.game;
    let figures = ["attacker", "draw"].map(|result| Figure::result(game, result));
    let readings = Readings::of(&subject.fights, &subject.plans, &figures, runner)?;
    let labels = [
        "chance that the attacker wins a round",
        "chance of a drawn round",
    ];

    let mut all = audit.overview();
    for (at, label) in labels.into_iter().enumerate() {
        let chance = readings.average(at, None).mean;
        all.extend(Statistic::of(label, Scale::Chance, chance));
    }
    Ok(all)
}
