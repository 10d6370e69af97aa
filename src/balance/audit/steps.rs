//! What one more die or point of Grit does: cliffs, dead spots, and advantages that hurt.

use std::collections::BTreeMap;

use super::{Finding, Kind, Limits};
use crate::balance::Subject;
use crate::balance::average::Spot;
use crate::dice::{MOST_DICE, Side};
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::GRIT;
use crate::mechanics::forces::FORCE;
use crate::odds::{Estimate, Scale};
use crate::settings::{self, Setting, Value};
use crate::study::{Answer, Figure, Grid, Plan, Runner};
use crate::words::capital;

/// What is compared between neighbouring cells.
#[derive(Clone, Copy)]
pub struct Figures {
    by: Option<Estimate>,
    wins: [Estimate; 2],
    armed: [bool; 2],
}

impl Figures {
    pub fn of(answer: &Answer, figure: &Figure) -> Self {
        let odds = answer.odds();
        let wins = Side::BOTH.map(|side| odds.distributions[0].chance(side.name()));
        let armed = answer
            .reading
            .scoring()
            .map_or([true; 2], |scoring| scoring.armed);
        Self {
            by: figure.of(odds),
            wins,
            armed,
        }
    }
}

/// One more of something, for one side.
#[derive(Clone, Copy)]
struct Step {
    setting: &'static Setting,
    side: Side,
}

/// The worst case of one kind of fault, and the share of the fights that have it.
struct Fault {
    step: Step,
    share: f64,
    size: f64,
    spot: Spot,
    change: [Estimate; 2],
    /// Whether it is the side's chance of winning that changes, rather than the figure.
    of_wins: bool,
}

#[derive(Default)]
pub struct Steps(BTreeMap<(Kind, &'static str), Fault>);

impl Steps {
    pub fn add(
        &mut self,
        subject: &Subject,
        scenario: usize,
        figures: &[Figures],
        limits: &Limits,
        runner: &Runner,
    ) -> Result<()> {
        let (plan, weight) = (
            &subject.plans[scenario],
            subject.fights.cell_weight(scenario),
        );
        for step in steps(&plan.grid) {
            neighbours(
                plan,
                step,
                figures,
                &subject.figure,
                runner,
                |place, after| {
                    for (kind, size, change, of_wins) in
                        faults(step, &figures[place], after, &subject.figure, limits)
                    {
                        let found = Fault {
                            step,
                            share: weight,
                            size,
                            spot: (scenario, place),
                            change,
                            of_wins,
                        };
                        let key = (kind, step.setting.name);
                        let fault = match self.0.remove(&key) {
                            Some(known) if known.size >= size => Fault {
                                share: known.share + weight,
                                ..known
                            },
                            Some(known) => Fault {
                                share: known.share + weight,
                                ..found
                            },
                            None => found,
                        };
                        self.0.insert(key, fault);
                    }
                },
            )?;
        }
        Ok(())
    }

    pub fn findings(self, subject: &Subject, limits: &Limits) -> impl Iterator<Item = Finding> {
        self.0.into_iter().map(move |((kind, _), fault)| {
            let Step { setting, side } = fault.step;
            let (label, scale) = match fault.of_wins {
                true => ("its chance of winning".to_owned(), Scale::Chance),
                false => (format!("the {}", subject.figure.label()), subject.figure.scale()),
            };
            let step =
                capital(&format!("{} for the {side}", setting.advantage.unwrap_or("one more die")));
            let [before, after] = fault
                .change
                .map(|value| value.show(scale, if scale == Scale::Mean { 3 } else { 1 }));
            let probability = if fault.share > 1.0 - 1e-9 { 1.0 } else { fault.share };
            let share =
                Estimate::exactly(probability).show(Scale::Chance, usize::from(probability < 0.1));
            let worst = format!(
                "in {share} of these fights. It is worst at {}: {before} becomes {after}",
                subject.name_of(fault.spot)
            );
            let message = match kind {
                Kind::Cliff => {
                    let limit = Estimate::exactly(limits.cliff(scale)).show(scale, 1);
                    format!(
                        "{step} moves {label} by more than {limit} {worst}. Space the thresholds \
                         further apart, or spread heavy effects over more rows."
                    )
                }
                Kind::DeadSpot => {
                    let advice = match subject.figure.measure.name {
                        "result" if setting.reading => "It changes what a melee costs and not who wins, so judge by net_losses",
                        name if name.ends_with("losses") && !subject.has_losses() => {
                            "The table has no SP losses, so judge by an effect instead (--by)"
                        }
                        _ => "If it should matter there, bring a threshold within reach of those scores",
                    };
                    format!("{step} makes next to no difference to {label} {worst}. {advice}.")
                }
                _ => format!(
                    "{step} works against it, judged by {label}, {worst}. Check that the loser's \
                     column is no easier than the winner's, and how dice cancel."
                ),
            };
            Finding { kind, column: None, row: None, probability, message }
        })
    }
}

/// Dice and Grit always, and any other advantage that the grid varies.
fn steps(grid: &Grid) -> Vec<Step> {
    let varied = grid
        .axes()
        .iter()
        .map(|axis| axis.setting)
        .filter(|s| s.advantage.is_some());
    let mut settings: Vec<&'static Setting> = FORCE.iter().chain(&GRIT).collect();
    settings.extend(varied.filter(|setting| !GRIT.contains(setting)));
    settings
        .into_iter()
        .filter_map(|setting| {
            Some(Step {
                setting,
                side: setting.side()?,
            })
        })
        .collect()
}

fn one_more(setting: &Setting, value: &Value) -> Option<Value> {
    match (setting.kind, value) {
        (_, Value::Force(force)) if (1..MOST_DICE).contains(&force.units()) => {
            Some(force.resized(force.units() + 1).into())
        }
        (settings::Kind::Number(_, most), &Value::Number(n)) if n < most => {
            Some(Value::Number(n + 1))
        }
        _ => None,
    }
}

/// Gives each cell the figures of the cell one step on, working out those that the grid lacks.
fn neighbours(
    plan: &Plan,
    step: Step,
    figures: &[Figures],
    figure: &Figure,
    runner: &Runner,
    mut each: impl FnMut(usize, &Figures),
) -> Result<()> {
    let (grid, setting) = (&plan.grid, step.setting);
    let values = grid.axis(setting).values;
    let axis = grid.axes().iter().position(|axis| axis.setting == setting);
    let stride = axis.map_or(grid.cells(), |axis| grid.stride(axis));
    // The places of the cells that have one of the setting's values.
    let count = values.len();
    let places = |at: usize| {
        (0..grid.cells() / count).map(move |n| (n / stride * count + at) * stride + n % stride)
    };
    let (mut from, mut beyond) = (Vec::new(), Vec::new());
    for (at, next) in values
        .iter()
        .enumerate()
        .filter_map(|(at, v)| Some((at, one_more(setting, v)?)))
    {
        match values.iter().position(|value| *value == next) {
            Some(to) => places(at)
                .zip(places(to))
                .for_each(|(place, next)| each(place, &figures[next])),
            None => {
                from.push(at);
                beyond.push(next);
            }
        }
    }
    if beyond.is_empty() {
        return Ok(());
    }
    let further = match Plan::new(&grid.with(setting, beyond), &plan.options) {
        // A step past a limit is no fight at all.
        Err(Error::Limit { .. } | Error::TooCostly { .. }) => return Ok(()),
        further => further?,
    };
    let read = |answer: &Answer| (answer.place, Figures::of(answer, figure));
    further.run(runner, read, |(n, after)| {
        let at = from[n / stride % from.len()];
        each(
            (n / stride / from.len() * count + at) * stride + n % stride,
            &after,
        );
        Ok(())
    })?;
    Ok(())
}

/// Each kind of fault in one step: its size, the change, and whether that is in the win chance.
/// A simulated change counts only if its whole interval does.
fn faults(
    step: Step,
    before: &Figures,
    after: &Figures,
    figure: &Figure,
    limits: &Limits,
) -> Vec<(Kind, f64, [Estimate; 2], bool)> {
    let side = step.side;
    let idle = if GRIT.contains(step.setting) {
        !before.armed[side.enemy()]
    } else {
        !before.armed[side]
    };
    let mut found = Vec::new();
    if idle {
        return found;
    }
    if let (Some(from), Some(to)) = (before.by, after.by) {
        let change = to.minus(from);
        // Cells that differ only in their reading share their luck.
        let (size, margin) = (
            change.value().abs(),
            if step.setting.reading {
                0.0
            } else {
                change.margin()
            },
        );
        let hurts = figure
            .favours()
            .is_some_and(|wants| (wants == side) == (change.value() < 0.0));
        let kinds = [
            (
                Kind::Cliff,
                size,
                size - margin > limits.cliff(figure.scale()),
            ),
            (
                Kind::DeadSpot,
                -size,
                size + margin < limits.dead_spot && could_matter(step, figure),
            ),
            (
                Kind::MoreHurts,
                size,
                hurts && size - change.margin() > limits.more_hurts + ROUNDING,
            ),
        ];
        found.extend(
            kinds
                .into_iter()
                .filter(|k| k.2)
                .map(|(kind, size, _)| (kind, size, [from, to], false)),
        );
    }
    let wins = [before.wins[side], after.wins[side]];
    let drop = wins[0].minus(wins[1]);
    if drop.low() > limits.more_hurts + ROUNDING
        && found.iter().all(|fault| fault.0 != Kind::MoreHurts)
    {
        found.push((Kind::MoreHurts, drop.value(), wins, true));
    }
    found
}

/// A side's Grit has nothing to do with its own score, or with what its enemy suffers.
fn could_matter(step: Step, figure: &Figure) -> bool {
    let one_sided = figure
        .measure
        .name
        .split_once('_')
        .is_some_and(|(side, _)| Side::named(side).is_some());
    !(GRIT.contains(step.setting) && one_sided && figure.measure.favours == Some(step.side))
}

/// Two exact figures that differ by less than this may be the same.
const ROUNDING: f64 = 1e-12;
