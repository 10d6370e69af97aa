//! Findings about rows, and about how fights come out, in sentences.

use super::survey::Survey;
use super::{Finding, Kind, Limits, example};
use crate::balance::Subject;
use crate::balance::average::Average;
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::table::Column;
use crate::words::{shorten, thousands};

fn shown(chance: Estimate) -> String {
    chance.show(Scale::Chance, if chance.value() < 0.01 { 2 } else { 1 })
}

/// ` It is worst at 8 v 4 (61%).`, unless there is only one fight.
fn extreme(subject: &Subject, average: &Average, most: &str) -> String {
    match average.highest {
        Some((chance, place)) if chance.value() > 0.0 && subject.fights.cells() > 1 => {
            let name = subject.name_of(place);
            format!(" It is {most} at {name} ({}).", shown(chance))
        }
        _ => String::new(),
    }
}

pub fn of_rows(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let all_exact = survey.exact_cells == subject.fights.cells();
    let mut findings = Vec::new();
    for (&column, own) in &survey.columns {
        let thresholds = subject.table.thresholds(column);
        for (row, &needs) in (1..).zip(thresholds) {
            // With no winner in any melee, only draws read the table.
            let reached = &own.rows[row].at_least;
            let chance = reached.mean.unwrap_or(Estimate::exactly(0.0));
            let effect = shorten(&subject.table.ladder(column).label(row), 60);
            let name = format!(
                "The {} row {row} ({effect}, at {needs})",
                column.adjective()
            );

            let (kind, message) = if all_exact && row > own.highest_row {
                let why = match own.highest_score {
                    most if most < needs => {
                        format!("no score in that column passes {most}. Lower it")
                    }
                    _ => "shifts always move the result below it. Ease them".to_owned(),
                };
                let message =
                    format!("{name} cannot happen in these fights: {why}, or drop the row.");
                (Kind::ImpossibleRow, message)
            } else if chance.value() < limits.rare {
                let (how, best) = (how_seldom(chance), extreme(subject, reached, "likeliest"));
                let advice = "Lower it, unless it is meant as a freak result.";
                (Kind::RareRow, format!("{name} {how}.{best} {advice}"))
            } else if row == thresholds.len() && chance.value() > limits.saturated {
                let (often, worst) = (shown(chance), extreme(subject, reached, "worst"));
                let message = format!(
                    "{name} is the top row and the usual result, {often} of the time, so a better \
                     roll does no more.{worst} Raise the thresholds, or add rows above it."
                );
                (Kind::SaturatedRow, message)
            } else {
                continue;
            };
            let mut finding = Finding::new(kind, chance.value(), message).about(column);
            finding.row = Some(row);
            findings.push(finding);
        }
    }
    findings
}

fn how_seldom(chance: Estimate) -> String {
    match (chance.value(), chance.is_exact()) {
        (0.0, true) => "comes up only in a draw".into(),
        (0.0, _) => {
            "never came up in the simulation, which cannot tell rare from impossible".into()
        }
        (..1e-9, true) => "is reached less than once in a billion fights".into(),
        (value @ ..1e-4, true) => {
            let unit = 10_f64.powf((1.0 / value).log10().floor() - 1.0);
            let fights = thousands(((1.0 / value / unit).round() * unit) as u64);
            format!("is reached about once in {fights} fights")
        }
        _ => format!("is reached {} of the time", shown(chance)),
    }
}

pub fn of_fights(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let mut findings = Vec::new();
    let over = |average: &Average, limit| {
        let chance = average.mean.filter(|chance| chance.value() > limit)?;
        Some((
            chance.value(),
            shown(chance),
            extreme(subject, average, "worst"),
        ))
    };

    for (&column, own) in &survey.columns {
        let whose = column.adjective();
        let fights = match column {
            Column::Ranged => "exchanges of fire",
            _ => "melees",
        };
        if let Some((chance, often, worst)) = over(&own.no_effect, limits.no_effect) {
            let message = format!(
                "Nothing at all happens in {often} of {fights}.{worst} Lower the first {whose} \
                 threshold, or give units less Grit."
            );
            findings.push(Finding::new(Kind::NoEffect, chance, message).about(column));
        }
        if let Some((chance, often, worst)) = over(&own.both_quit, limits.both_quit) {
            let message = format!(
                "Both sides quit the field at once in {often} of {fights}.{worst} Raise the \
                 {whose} thresholds for quitting, or rule on who goes first."
            );
            findings.push(Finding::new(Kind::BothQuit, chance, message).about(column));
        }
    }

    for side in Side::BOTH {
        let average = &survey.worse_off[side];
        if let Some((chance, often, worst)) = over(average, limits.winner_worse_off)
            && let Some((_, place)) = average.highest
        {
            let battle = subject.plans[place.scenario].grid.at(place.cell);
            let example = example::worse_off(&battle, &subject.table, side).unwrap_or_default();
            let message = format!(
                "The {side} suffers a higher row than it inflicts in {often} of the melees it \
                 wins.{worst}{example} Try winner_by = score, a winner_shift, or a harder loser's \
                 column."
            );
            findings
                .push(Finding::new(Kind::WinnerWorseOff, chance, message).about(Column::Winner));
        }
    }
    findings
}
