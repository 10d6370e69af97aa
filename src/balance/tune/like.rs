//! Copying the feel of a game that has other dice: `--like`.

use std::collections::BTreeSet;

use super::draft::Constraints;
use super::fit::{self, Fitting};
use super::rounds::Rounds;
use super::wanted::{Target, show};
use crate::balance::advantage::one_more;
use crate::balance::audit::Statistic;
use crate::balance::average::Readings;
use crate::balance::{Audit, Edit, Goals, Limits, Subject};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::{COVER, GRIT, TERRAIN};
use crate::mechanics::forces::FORCE;
use crate::odds::{Estimate, Scale};
use crate::settings::Value;
use crate::study::{Fights, Figure, Grid, Runner};
use crate::words::{joined, list, shorten};

/// The fractions by which Grit may be scaled, which a designer can do in the head.
const FRACTIONS: [(i32, i32); 10] = [
    (3, 4),
    (2, 3),
    (1, 2),
    (1, 3),
    (1, 4),
    (5, 4),
    (4, 3),
    (3, 2),
    (2, 1),
    (3, 1),
];
/// Scaling must bring the worth of Grit so many rows closer.
const LEAST_GAIN: f64 = 0.05;

/// The game that is to be copied.
pub struct OldGame {
    subject: Subject,
    name: String,
    audit: Audit,
    pub targets: Vec<Target>,
}

/// The old game beside the new.
#[derive(Clone, Debug)]
pub struct Likeness {
    pub name: String,
    /// Each figure in the old game, and then with the new dice before and after the edits.
    pub figures: Vec<(Statistic, [Estimate; 2])>,
    /// A sentence on what an extra die is worth.
    pub extra_die: Option<String>,
    pub audit: Audit,
}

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
    let same_height = |&column: &_| {
        other.table.thresholds(column).len() == subject.table.thresholds(column).len()
    };
    if other.columns != subject.columns || !subject.columns.iter().all(same_height) {
        let problem = "those matchups read other columns or rows: change dice or Grit instead";
        return Err(Error::setting("like", problem));
    }
    Ok(Some(other))
}

impl OldGame {
    pub fn of(
        own: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Option<Self>> {
        let Some(subject) = subject(own, goals)? else {
            return runner.task.step(1.0).map(|()| None);
        };
        let audit = Audit::of(&subject, limits, runner)?;
        let mut targets = Vec::new();
        for (&column, rows) in &audit.rows {
            // Rows that are dead there need not be brought to life here.
            let alive = rows
                .iter()
                .take_while(|row| row.at_least.value() >= limits.rare);
            let mut shares = Vec::from_iter(alive.map(|row| row.exactly.value()));
            if shares.is_empty() {
                return Err(Error::setting(
                    "like",
                    "none of those matchups is a melee with a winner: change them",
                ));
            }
            shares.resize(rows.len(), 0.0);
            targets.push(Target { column, shares });
        }
        let game = &subject.fights.scenarios[0].grid.game;
        let label = |name: &String| game.find(name).map_or("", |setting| setting.label);
        let settings = goals
            .like
            .iter()
            .map(|(name, values)| format!("{} {values}", label(name)));
        let name = list(&Vec::from_iter(settings), "and");
        Ok(Some(Self {
            subject,
            name,
            audit,
            targets,
        }))
    }

    /// The new game with its Grit and cover scaled, if they then count for more nearly as much as
    /// they did.
    pub fn scale(
        &self,
        own: &Subject,
        goals: &Goals,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Option<(Subject, Edit)>> {
        let mut grids = own.fights.grids().zip(self.subject.fights.grids());
        let is_its_own = |(new, old): (&Grid, &Grid)| {
            GRIT.iter()
                .chain(&TERRAIN)
                .any(|setting| new.axis(setting).values != old.axis(setting).values)
                || Side::BOTH.into_iter().any(|side| new.names_units(side))
        };
        if grids.any(is_its_own) {
            return Ok(None);
        }

        // What Grit and cover take off the average row, on the table that fits best.
        let (old, new) = (
            self.subject.by_combat()?.swap_remove(0),
            own.by_combat()?.swap_remove(0),
        );
        let (target, constraints) = (&self.targets[0], Constraints::new(&new, goals));
        let rounds = |subject: &Subject, by| {
            Rounds::of(
                &subject.in_fights(scaled(&subject.fights, by)?)?,
                limits,
                runner,
            )
        };
        let worth = |bare: &Rounds, rounds: &Rounds, thresholds: &[i32]| {
            let reached = |own: &Rounds, row| own.reached(target.column, thresholds, row);
            (1..=thresholds.len())
                .map(|row| reached(bare, row) - reached(rounds, row))
                .sum::<f64>()
        };
        let wanted = worth(
            &rounds(&old, (0, 1))?,
            &rounds(&old, (1, 1))?,
            old.table.thresholds(target.column),
        );
        let bare = rounds(&new, (0, 1))?;
        let fitted_worth = |by| -> Result<f64> {
            let rounds = rounds(&new, by)?;
            let draft = fit::nearest(&constraints, &[Fitting::new(target, &rounds)])?;
            Ok(worth(&bare, &rounds, &draft[target.column]))
        };
        let unscaled = fitted_worth((1, 1))?;
        let (mut best, mut gap) = (None, (unscaled - wanted).abs());
        for by in FRACTIONS
            .into_iter()
            .filter(|by| (by.0 < by.1) == (unscaled.abs() > wanted.abs()))
        {
            let found = fitted_worth(by)?;
            if (found - wanted).abs() < gap - LEAST_GAIN {
                (best, gap) = (Some((by, found)), (found - wanted).abs());
            }
        }
        let Some((by, found)) = best else {
            return Ok(None);
        };
        let edit = Edit {
            change: scaling(&own.fights, by),
            fault: format!(
                "Beside the new dice, Grit and cover would take {unscaled:.1} rows off the average \
                 result. In the old game they took {wanted:.1}."
            ),
            effect: format!("They take {found:.1}. The figures below are all with the new Grit."),
        };
        Ok(Some((own.in_fights(scaled(&own.fights, by)?)?, edit)))
    }

    /// `audits` are of the new game, before and after the edits.
    pub fn beside(self, new: &Subject, audits: [&Audit; 2], runner: &Runner) -> Result<Likeness> {
        let (old, new) = (
            self.subject.by_combat()?.swap_remove(0),
            new.by_combat()?.swap_remove(0),
        );
        let [before, after] = audits.map(Audit::overview);
        let beside = |there: Statistic| {
            let here =
                |all: &[Statistic]| Some(all.iter().find(|own| own.label == there.label)?.value);
            let values = [here(&before)?, here(&after)?];
            Some((there, values))
        };
        let mut figures = Vec::from_iter(self.audit.overview().into_iter().filter_map(beside));

        // No table changes who wins a round.
        let (there, here) = (
            results(&old, &old.fights, runner)?,
            results(&new, &new.fights, runner)?,
        );
        for (at, label) in [
            "chance that the attacker wins a round",
            "chance of a drawn round",
        ]
        .into_iter()
        .enumerate()
        {
            figures.extend(
                Statistic::of(label, Scale::Chance, Some(there[at]))
                    .map(|own| (own, [here[at]; 2])),
            );
        }
        let mut extra_die = None;
        if let (Some(old_more), Some(new_more)) =
            (with_a_die_more(&old.fights), with_a_die_more(&new.fights))
        {
            let then = [there[0], results(&old, &old_more, runner)?[0]].map(Estimate::value);
            let now = [here[0], results(&new, &new_more, runner)?[0]].map(Estimate::value);
            let [from, to, old_from, old_to] =
                [now[0], now[1], then[0], then[1]].map(|own| show(own, Scale::Chance));
            extra_die = (then[1] - then[0] > 0.005).then(|| {
                format!(
                    "An extra die is now worth about {:.1} of the old ones: it takes the attacker's chance \
                     of winning a round from {from} to {to}, where it took it from {old_from} to {old_to}.",
                    (now[1] - now[0]) / (then[1] - then[0])
                )
            });
        }
        Ok(Likeness {
            name: self.name,
            figures,
            extra_die,
            audit: self.audit,
        })
    }
}

/// The chances that the attacker wins a round, and that it is drawn.
fn results(subject: &Subject, fights: &Fights, runner: &Runner) -> Result<[Estimate; 2]> {
    let plans = fights.lasting(false).plans(subject.options())?;
    let figures = ["attacker", "draw"].map(|result| Figure::result(plans[0].grid.game, result));
    let readings = Readings::of(fights, &plans, &figures, runner)?;
    Ok([0, 1].map(|at| {
        readings
            .average(at, None)
            .mean
            .unwrap_or(Estimate::exactly(0.0))
    }))
}

fn with_a_die_more(fights: &Fights) -> Option<Fights> {
    let (force, mut more) = (&FORCE[Side::Attacker], fights.clone());
    for scenario in &mut more.scenarios {
        let values = scenario.grid.axis(force).values;
        let values: Option<Vec<Value>> =
            values.iter().map(|value| one_more(force, value)).collect();
        scenario.grid.put(force, values?);
    }
    Some(more)
}

fn times(number: i32, (above, below): (i32, i32)) -> i32 {
    (f64::from(number * above) / f64::from(below))
        .round()
        .clamp(-1000.0, 1000.0) as i32
}

fn scaled(fights: &Fights, by: (i32, i32)) -> Result<Fights> {
    fights.changed(|mut grid| {
        for setting in &GRIT {
            let numbers = grid
                .axis(setting)
                .values
                .into_iter()
                .filter_map(|value| value.number());
            grid.put(
                setting,
                numbers.map(|grit| Value::Number(times(grit, by))).collect(),
            );
        }
        let mut terrains = grid.rulebook.terrains().to_vec().into_iter();
        terrains.try_fold(grid, |grid, (name, own)| {
            grid.terrain(&name, times(own.grit, by), own.shift)
        })
    })
}

fn scaling(fights: &Fights, by: (i32, i32)) -> String {
    let values = fights
        .grids()
        .flat_map(|grid| GRIT.iter().flat_map(|setting| grid.axis(setting).values));
    let grits = BTreeSet::from_iter(
        values
            .filter_map(|value| value.number())
            .filter(|&grit| grit != times(grit, by)),
    );
    let mut parts = Vec::from_iter(
        grits
            .iter()
            .map(|&grit| format!("{grit} becomes {}", times(grit, by))),
    );
    let grid = &fights.scenarios[0].grid;
    let terrains = grid
        .rulebook
        .terrains()
        .iter()
        .filter(|_| grid.cell(0).word(&COVER) == "grit");
    let terrains = terrains.filter(|(_, own)| own.grit != times(own.grit, by));
    parts.extend(terrains.map(|(name, own)| format!("{name} gives {}", times(own.grit, by))));
    let factor = if by.1 == 1 {
        by.0.to_string()
    } else {
        format!("{}/{}", by.0, by.1)
    };
    format!(
        "Multiply Grit and cover by {factor}: {}.",
        shorten(&joined(parts, ", "), 300)
    )
}
