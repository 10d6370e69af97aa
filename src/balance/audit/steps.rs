//! What one more die or point of Grit does: cliffs, dead spots, and advantages that hurt.

use std::collections::BTreeMap;

use super::{Finding, Kind, Limits};
use crate::balance::Subject;
use crate::balance::advantage::{one_more, unnamed};
use crate::balance::average::Place;
use crate::balance::pace::Pace;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::Shape;
use crate::mechanics::cancel_sum::settings::GRIT;
use crate::mechanics::forces::FORCE;
use crate::odds::{Estimate, Scale};
use crate::settings::Setting;
use crate::study::{Answer, Figure, Grid, Plan, Runner};
use crate::words::capital;

/// The most that one step should move a chance, unless the user says otherwise.
const CLIFF: f64 = 0.3;

/// Two exact figures that differ by less than this may be the same.
const ROUNDING: f64 = 1e-12;

/// What is compared between neighbouring cells.
#[derive(Clone, Copy)]
pub struct Figures {
    by: Option<Estimate>,
    wins: [Estimate; 2],
    armed: [bool; 2],
    /// What a simulation of so many trials could fail to see at all, by the rule of three.
    unseen: f64,
}

impl Figures {
    pub fn of(subject: &Subject, answer: &Answer) -> Self {
        let scoring = subject.scoring(answer);
        let odds = answer.odds_from(|| scoring.read(answer.tally));
        Self {
            by: subject.figure.of(odds),
            wins: Side::both(|side| odds.distributions[0].chance(side.name())),
            armed: scoring.armed,
            unseen: odds.trials().map_or(0.0, |trials| 3.0 / trials as f64),
        }
    }
}

/// One more of something, for one side.
#[derive(Clone, Copy)]
struct Step {
    setting: &'static Setting,
    side: Side,
}

/// Something wrong with one step in one cell.
#[derive(Clone, Copy)]
struct Fault {
    kind: Kind,
    before: Estimate,
    after: Estimate,
    /// Whether it is the side's chance of winning that changes, rather than the figure.
    of_wins: bool,
}

impl Fault {
    fn badness(&self) -> f64 {
        let size = (self.after.value() - self.before.value()).abs();
        if self.kind == Kind::DeadSpot {
            -size
        } else {
            size
        }
    }
}

/// The share of the fights that have one kind of fault, and the worst of them.
#[derive(Clone, Copy)]
struct Extent {
    share: f64,
    worst: Fault,
    place: Place,
}

/// `figures` are the survey's.
pub fn findings(
    subject: &Subject,
    figures: &[Vec<Figures>],
    limits: &Limits,
    runner: &Runner,
) -> Result<Vec<Finding>> {
    // Dice and Grit always, and any other advantage that a grid varies.
    let is_stepped = |setting: &'static Setting, plan: &Plan| {
        let varied = setting.advantage.is_some() && plan.grid.axis(setting).values.len() > 1;
        varied || FORCE.contains(setting) || GRIT.contains(setting)
    };
    let mut settings: Vec<_> = subject.plans[0].grid.game.settings().collect();
    settings.retain(|setting| subject.plans.iter().any(|plan| is_stepped(setting, plan)));

    let mut findings = Vec::new();
    for &setting in &settings {
        let mut extents = BTreeMap::<Kind, Extent>::new();
        let runner = runner.part(1.0 / settings.len() as f64);
        let Some(side) = setting.side() else { continue };
        let step = Step { setting, side };
        for (scenario, plan) in subject.plans.iter().enumerate() {
            let runner = &runner.part(subject.fights.share(scenario));
            if !is_stepped(setting, plan) {
                runner.task.advance(1.0);
                continue;
            }
            let figures = &figures[scenario];
            for (cell, after) in one_step_on(subject, plan, setting, figures, runner)? {
                let place = Place { scenario, cell };
                for worst in step.faults(&figures[cell], &after, &subject.figure, limits) {
                    let extent = extents.entry(worst.kind).or_insert(Extent {
                        share: 0.0,
                        worst,
                        place,
                    });
                    extent.share += subject.fights.cell_weight(scenario);
                    if worst.badness() > extent.worst.badness() {
                        (extent.worst, extent.place) = (worst, place);
                    }
                }
            }
        }
        findings.extend(extents.values().map(|e| step.finding(e, subject, limits)));
    }
    Ok(findings)
}

/// Each cell, and the figures of the cell one step on. Those that the grid lacks are worked out.
fn one_step_on(
    subject: &Subject,
    plan: &Plan,
    setting: &'static Setting,
    figures: &[Figures],
    runner: &Runner,
) -> Result<Vec<(usize, Figures)>> {
    let (grid, mut pairs, mut pace) = (&plan.grid, Vec::new(), Pace::new(runner));
    let mut work_out = |further: Grid, share: f64| {
        let mut after = Vec::new();
        match Plan::watched(&further, &plan.options, runner.task.part(0.0)) {
            // A step past a limit is no fight at all.
            Err(Error::Limit { .. } | Error::TooCostly { .. }) => {}
            further => {
                let keep = |figures| {
                    after.push(figures);
                    Ok(())
                };
                let read = |answer: &Answer| Figures::of(subject, answer);
                further?.run(&pace.next(share), read, keep)?;
            }
        }
        Ok::<_, Error>(after)
    };

    if Side::BOTH.into_iter().any(|side| grid.names_units(side)) {
        // Each unit has a value of its own.
        for cell in 0..grid.cells() {
            let battle = unnamed(&grid.at(cell));
            if let Some(next) = one_more(setting, battle.cell(0).get(setting)) {
                let share = 1.0 / (grid.cells() - cell) as f64;
                let after = work_out(battle.with(setting, vec![next]), share)?;
                pairs.extend(after.first().map(|&after| (cell, after)));
            }
        }
    } else {
        let values = grid.axis(setting).values;
        let axis = grid.axes().iter().position(|axis| axis.setting == setting);
        let cells_with = |value| {
            (0..grid.cells())
                .filter(move |&cell| axis.is_none_or(|at| grid.step(cell, at) == value))
        };
        for (from, value) in values.iter().enumerate() {
            let Some(next) = one_more(setting, value) else {
                continue;
            };
            let after = match values.iter().position(|value| *value == next) {
                Some(to) => cells_with(to).map(|cell| figures[cell]).collect(),
                None => work_out(grid.with(setting, vec![next]), 0.9)?,
            };
            pairs.extend(cells_with(from).zip(after));
        }
    }
    pace.finish();
    Ok(pairs)
}

impl Step {
    /// A simulated change counts only if its whole interval does.
    fn faults(self, from: &Figures, to: &Figures, figure: &Figure, limits: &Limits) -> Vec<Fault> {
        let Self { setting, side } = self;
        let mut found = Vec::new();
        let roller = if GRIT.contains(setting) {
            side.enemy()
        } else {
            side
        };
        if !from.armed[roller] {
            return found;
        }
        let fault = |kind, before, after, of_wins| Fault {
            kind,
            before,
            after,
            of_wins,
        };

        if let (Some(before), Some(after)) = (from.by, to.by) {
            let change = after.minus(before);
            let size = change.value().abs();
            let margin = change.margin().max(from.unseen).max(to.unseen);
            if size - margin > limits.cliff(figure.scale(), CLIFF) {
                found.push(fault(Kind::Cliff, before, after, false));
            }
            if size + margin < limits.dead_spot && self.could_matter(figure) {
                found.push(fault(Kind::DeadSpot, before, after, false));
            }
            let gainer = if change.value() < 0.0 {
                side
            } else {
                side.enemy()
            };
            if figure.favours() == Some(gainer) && size - margin > limits.more_hurts + ROUNDING {
                found.push(fault(Kind::MoreHurts, before, after, false));
                return found;
            }
        }
        let (before, after) = (from.wins[side], to.wins[side]);
        if before.minus(after).low() > limits.more_hurts + ROUNDING {
            found.push(fault(Kind::MoreHurts, before, after, true));
        }
        found
    }

    /// A side's Grit has nothing to do with its own score, or with what its enemy suffers.
    fn could_matter(self, figure: &Figure) -> bool {
        let measure = figure.measure;
        let one_sided = Side::BOTH
            .iter()
            .any(|s| measure.name.starts_with(s.name()));
        !(GRIT.contains(self.setting) && one_sided && measure.favours == Some(self.side))
    }

    fn finding(self, extent: &Extent, subject: &Subject, limits: &Limits) -> Finding {
        let (worst, share, figure) = (extent.worst, extent.share, &subject.figure);
        let (label, scale) = match worst.of_wins {
            true => ("its chance of winning".to_owned(), Scale::Chance),
            false => (format!("the {}", figure.label()), figure.scale()),
        };
        let more = self.setting.advantage.unwrap_or("one more die");
        let step = format!("{more} for the {}", self.side);
        let decimals = if scale == Scale::Mean { 3 } else { 1 };
        let share = if share > 1.0 - 1e-9 { 1.0 } else { share };
        let often = Estimate::exactly(share).show(Scale::Chance, usize::from(share < 0.1));

        let (does, action) = match worst.kind {
            Kind::Cliff => {
                let limit = Estimate::exactly(limits.cliff(scale, CLIFF)).show(scale, 1);
                let action =
                    "Space the thresholds further apart, or spread heavy effects over more rows.";
                (format!("moves {label} by more than {limit}"), action)
            }
            Kind::DeadSpot => {
                let shape = figure.measure.shape;
                let counts_losses = matches!(shape, Shape::Count | Shape::Net);
                let action = if shape == Shape::Names && self.setting.reading {
                    "Judge the table by its losses, as it never changes who wins a round."
                } else if counts_losses && !subject.has_losses() {
                    "Judge this table by one of its effects (--by), as it has no SP losses."
                } else {
                    "Bring a threshold within reach of the usual scores, so that advantages tell."
                };
                (format!("makes next to no difference to {label}"), action)
            }
            _ => (
                format!("works against that side, judged by {label},"),
                "Check that the loser's column is no easier than the winner's, and how dice cancel.",
            ),
        };
        let how_many = match subject.fights.cells() {
            1 => "at".to_owned(),
            _ => format!("in {often} of these matchups. It is worst at"),
        };
        let evidence = format!(
            "{} {does} {how_many} {}: {} becomes {}.",
            capital(&step),
            extent.place.name(&subject.fights),
            worst.before.show(scale, decimals),
            worst.after.show(scale, decimals),
        );
        Finding::new(worst.kind, share, action, evidence).in_brief(step)
    }
}
