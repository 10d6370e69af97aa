//! Findings about rows, and about how fights come out, in sentences.

use super::survey::Survey;
use super::{Finding, Kind, Limits, example};
use crate::balance::Subject;
use crate::balance::average::Average;
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::table::Column;
use crate::words::shorten;

fn shown(chance: Estimate) -> String {
    chance.show(Scale::Chance, if chance.value() < 0.01 { 2 } else { 1 })
}

/// ` It is worst at 8 v 4 (61%).`, unless there is only one fight.
fn extreme(subject: &Subject, average: &Average, words: &str) -> String {
    match average
        .highest
        .filter(|(chance, _)| chance.value() > 0.0 && subject.fights.cells() > 1)
    {
        Some((chance, spot)) => format!(" {words} {} ({}).", subject.name_of(spot), shown(chance)),
        None => String::new(),
    }
}

pub fn of_rows(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let all_exact = survey.exact_cells == subject.fights.cells();
    let mut findings = Vec::new();
    for &column in &subject.columns {
        let (thresholds, whose) = (subject.table.thresholds(column), column.adjective());
        let (highest_row, highest_score) = survey.highest[column as usize];
        for (row, [_, reached]) in survey.rows[column as usize].iter().enumerate().skip(1) {
            // With no winner in any melee, only draws read the table.
            let chance = reached.mean.unwrap_or(Estimate::exactly(0.0));
            let (needs, often) = (thresholds[row - 1], shown(chance));
            let effect = shorten(&subject.table.ladder(column).label(row), 60);
            let name = format!("The {whose} row {row} ({effect}, at {needs})");
            let (kind, message) = if all_exact && row > highest_row {
                let why = match needs > highest_score {
                    true => format!("no score in that column passes {highest_score}. Lower it"),
                    false => "shifts always move the result below it. Ease them".to_owned(),
                };
                (
                    Kind::ImpossibleRow,
                    format!("{name} cannot happen in these fights: {why}, or drop the row."),
                )
            } else if chance.value() < limits.rare {
                let how = match chance.value() {
                    0.0 if all_exact => "comes up only in a draw".to_owned(),
                    0.0 => {
                        "never came up in the simulation, which cannot tell rare from impossible"
                            .to_owned()
                    }
                    value if value < 1e-4 && chance.is_exact() => {
                        format!("is reached {}", one_in(value))
                    }
                    _ => format!("is reached {often} of the time"),
                };
                let best = extreme(subject, reached, "It is likeliest at");
                (
                    Kind::RareRow,
                    format!("{name} {how}.{best} Lower it, unless it is meant as a freak result."),
                )
            } else if row == thresholds.len() && chance.value() > limits.saturated {
                let worst = extreme(subject, reached, "It is worst at");
                let message = format!(
                    "{name} is the top row and the usual result, {often} of the time, so a better \
                     roll does no more.{worst} Raise the thresholds, or add rows above it."
                );
                (Kind::SaturatedRow, message)
            } else {
                continue;
            };
            let probability = chance.value();
            findings.push(Finding {
                kind,
                column: Some(column),
                row: Some(row),
                probability,
                message,
            });
        }
    }
    findings
}

/// `about once in 31,000 fights`.
fn one_in(chance: f64) -> String {
    if chance < 1e-9 {
        return "less than once in a billion fights".to_owned();
    }
    let unit = 10_f64.powf((1.0 / chance).log10().floor() - 1.0);
    format!(
        "about once in {} fights",
        crate::words::thousands(((1.0 / chance / unit).round() * unit) as u64)
    )
}

pub fn of_fights(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut judge =
        |kind, column, average: &Average, limit, say: &dyn Fn(String, String) -> String| {
            if let Some(chance) = average.mean.filter(|chance| chance.value() > limit) {
                let message = say(shown(chance), extreme(subject, average, "It is worst at"));
                findings.push(Finding {
                    kind,
                    column,
                    row: None,
                    probability: chance.value(),
                    message,
                });
            }
        };
    let kinds = [
        ("melees", Column::Winner, Column::Loser),
        ("exchanges of fire", Column::Ranged, Column::Ranged),
    ];
    for (at, (fights, first, second)) in kinds.into_iter().enumerate() {
        judge(
            Kind::NoEffect,
            Some(first),
            &survey.no_effect[at],
            limits.no_effect,
            &|often, worst| {
                format!(
                    "Nothing at all happens in {often} of {fights}.{worst} Lower the first {} threshold, \
                 or give units less Grit.",
                    first.adjective()
                )
            },
        );
        judge(
            Kind::BothQuit,
            Some(second),
            &survey.both_quit[at],
            limits.both_quit,
            &|often, worst| {
                format!(
                    "Both sides quit the field at once in {often} of {fights}.{worst} Raise the {} \
                 thresholds for quitting, or rule on who goes first.",
                    second.adjective()
                )
            },
        );
    }
    for side in Side::BOTH {
        let average = &survey.worse_off[side];
        judge(
            Kind::WinnerWorseOff,
            Some(Column::Winner),
            average,
            limits.winner_worse_off,
            &|often, worst| {
                let worst_fight = average
                    .highest
                    .map(|(_, (scenario, place))| subject.plans[scenario].grid.at(place));
                let example = worst_fight
                    .and_then(|battle| example::worse_off(&battle, side))
                    .unwrap_or_default();
                format!(
                    "The {side} suffers a higher row than it inflicts in {often} of the melees it \
                 wins.{worst}{example} Try winner_by = score, a winner_shift, or a harder loser's column."
                )
            },
        );
    }
    findings
}
