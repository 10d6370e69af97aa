//! Findings about a table's rows and about single rounds, in sentences.

use super::survey::{ColumnSurvey, Survey};
use super::{Finding, Kind, Limits, example, order};
use crate::balance::Subject;
use crate::balance::average::Average;
use crate::balance::harm::Mishap;
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::study::Fights;
use crate::table::{Column, Table};
use crate::words::{capital, shorten, thousands};

pub fn shown(chance: Estimate) -> String {
    chance.show(Scale::Chance, if chance.value() < 0.01 { 2 } else { 1 })
}

/// ` It is worst at 8 v 4 (61%).`, unless there is only one matchup.
pub fn extreme(fights: &Fights, average: &Average, most: &str) -> String {
    match average.highest {
        Some((chance, place)) if chance.value() > 0.0 && fights.cells() > 1 => {
            format!(
                " It is {most} at {} ({}).",
                place.name(fights),
                shown(chance)
            )
        }
        _ => String::new(),
    }
}

/// The chance, if the whole of its interval is past a limit.
pub fn over(average: &Average, limit: f64) -> Option<Estimate> {
    average.mean.filter(|chance| chance.low() > limit)
}

impl Column {
    /// Who inflicts its rows.
    pub(crate) fn reader(self) -> &'static str {
        match self {
            Self::Winner => "the winner of a melee",
            Self::Loser => "the loser of a melee",
            Self::Ranged => "a side that fires",
        }
    }

    /// What its rows' chances are taken among.
    pub(crate) fn among(self) -> &'static str {
        match self {
            Self::Ranged => "shots",
            _ => "melees that have a winner",
        }
    }
}

/// `row 4 (Retire and 2 SP)`.
pub fn row_name(table: &Table, column: Column, row: usize) -> String {
    format!(
        "row {row} ({})",
        shorten(&table.ladder(column).brief(row), 60)
    )
}

pub fn of_rows(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let all_exact = survey.exact_cells == subject.fights.cells();
    let mut findings = Vec::new();
    for (&column, own) in &survey.columns {
        for row in 1..own.rows.len() {
            if let Some(mut finding) = of_row(subject, column, row, own, all_exact, limits) {
                finding.row = Some(row);
                findings.push(finding.about(column));
            }
        }
    }
    findings
}

fn of_row(
    subject: &Subject,
    column: Column,
    row: usize,
    own: &ColumnSurvey,
    all_exact: bool,
    limits: &Limits,
) -> Option<Finding> {
    let (table, reached) = (&subject.table, &own.rows[row].at_least);
    // With no winner in any melee, only draws read the table.
    let chance = reached.mean.unwrap_or(Estimate::exactly(0.0));
    let needs = table.thresholds(column)[row - 1];
    let name = row_name(table, column, row);
    let (who, whose, among) = (capital(column.reader()), column.adjective(), column.among());
    let is_top = row == table.thresholds(column).len();
    let lower = format!("Lower the top of the {whose} column, or end the column sooner.");
    let dead_row = |kind, evidence| Some(Finding::new(kind, chance.value(), &lower, evidence));

    if all_exact && row > own.highest_row {
        let why = match own.highest_score {
            most if most < needs => {
                format!("that needs a score of {needs}, and its best is {most}")
            }
            _ => "shifts always move its result lower".to_owned(),
        };
        let evidence = format!("{who} can never inflict {name}: {why}.");
        dead_row(Kind::ImpossibleRow, evidence)
    } else if chance.value() < limits.rare {
        let (how, or_higher) = (how_seldom(chance), if is_top { "" } else { " or higher" });
        let evidence = match chance.value() {
            0.0 => format!("{who} inflicts {name} {how}."),
            _ => format!(
                "{who} hardly ever inflicts {name}{or_higher}, which needs a score of {needs}: \
                 {how} {among}.{}",
                extreme(&subject.fights, reached, "likeliest")
            ),
        };
        dead_row(Kind::RareRow, evidence)
    } else if is_top && chance.low() > limits.saturated {
        let action = format!("Raise the {whose} thresholds, or add rows at the top.");
        let evidence = format!(
            "{who} inflicts the top row, {name}, in {} of {among}, so a better roll does no more.{}",
            shown(chance),
            extreme(&subject.fights, reached, "worst")
        );
        let finding = Finding::new(Kind::SaturatedRow, chance.value(), &action, evidence);
        Some(finding.in_brief(format!("the {whose} column ({})", shown(chance))))
    } else {
        None
    }
}

/// To stand before what the chance is taken among.
pub fn how_seldom(chance: Estimate) -> String {
    match (chance.value(), chance.is_exact()) {
        (0.0, true) => "only in a draw".into(),
        (0.0, _) => "in none of the rounds rolled, which cannot tell rare from impossible".into(),
        (..1e-9, true) => "less than once in a billion".into(),
        (value @ ..1e-4, true) => {
            let unit = 10_f64.powf((1.0 / value).log10().floor() - 1.0);
            let rounds = thousands(((1.0 / value / unit).round() * unit) as u64);
            format!("about once in {rounds}")
        }
        _ => format!("in {} of", shown(chance)),
    }
}

pub fn of_order(subject: &Subject, survey: &Survey, limits: &Limits) -> Option<Finding> {
    let fault = order::fault(subject, limits)?;
    let (column, milder) = (subject.columns[0], &fault.milder);
    let reached = survey.columns[&column].rows.get(fault.row);
    let chance = reached
        .and_then(|row| row.at_least.mean)
        .unwrap_or(Estimate::exactly(0.0));
    let effects = if column == Column::Ranged {
        "ranged"
    } else {
        "melee"
    };
    let action = format!(
        "Move {milder} below {}, or if it ends a fight too, name it under \"quits on\" (--quit-on).",
        fault.ending
    );
    let evidence = format!(
        "Among the {effects} effects {fault}: row {} or higher comes up in {} of {}.",
        fault.row,
        shown(chance),
        column.among()
    );
    let mut finding =
        Finding::new(Kind::OutOfOrder, chance.value(), &action, evidence).about(column);
    finding.row = Some(fault.row);
    Some(finding)
}

pub fn of_mishaps(subject: &Subject, survey: &Survey, limits: &Limits) -> Vec<Finding> {
    let mut findings = Vec::new();
    let worst = |average| extreme(&subject.fights, average, "worst");
    for (&column, own) in &survey.columns {
        let whose = column.adjective();
        let rounds = match column {
            Column::Ranged => "rounds of fire",
            _ => "rounds of melee",
        };
        let mut add = |kind, average, limit, action: String, what: &str| {
            if let Some(chance) = over(average, limit) {
                let often = shown(chance);
                let evidence = format!("{what} in {often} of {rounds}.{}", worst(average));
                let finding = Finding::new(kind, chance.value(), &action, evidence).about(column);
                findings.push(finding.in_brief(format!("{often} of {rounds}")));
            }
        };
        let action = format!("Lower the first {whose} threshold, or give units less Grit.");
        add(
            Kind::NoEffect,
            &own.no_effect,
            limits.no_effect,
            action,
            "Nothing at all happens",
        );
        let action =
            format!("Raise the {whose} threshold for quitting, or rule on who goes first.");
        add(
            Kind::BothQuit,
            &own.both_quit,
            limits.both_quit,
            action,
            "Both sides quit the field at once",
        );
    }

    for side in Side::BOTH {
        let average = survey.mishap(Mishap::worse_off(side));
        if let Some(chance) = over(average, limits.winner_worse_off)
            && let Some((_, place)) = average.highest
        {
            let battle = subject.plans[place.scenario].grid.at(place.cell);
            let example = example::worse_off(&battle, &subject.table, side).unwrap_or_default();
            let (often, worst) = (shown(chance), worst(average));
            let action = "Make winning pay: find the winner after Grit is taken off, shift the \
                          winner's result up, or make the loser's column harder.";
            let evidence = format!(
                "The {side} suffers a higher row than it inflicts in {often} of the melees it \
                 wins.{worst}{example}"
            );
            let finding = Finding::new(Kind::WinnerWorseOff, chance.value(), action, evidence);
            let brief = format!("the {side} ({often})");
            findings.push(finding.about(Column::Winner).in_brief(brief));
        }
    }
    findings
}

/// What the table does to the ends of whole fights.
pub fn of_endings(subject: &Subject, survey: &Survey) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (&column, own) in &survey.columns {
        let Some(last) = own.deciding_row.filter(|_| column != Column::Loser) else {
            continue;
        };
        let top = subject.table.ladder(column).top();
        let rows = match top - last {
            0 => continue,
            1 => format!("Row {top}"),
            _ => format!("Rows {} to {top}", last + 1),
        };
        let of = if column == Column::Ranged {
            " of the ranged column"
        } else {
            ""
        };
        let action = "If the top rows should decide fights, move the effects that end one higher.";
        let evidence = format!(
            "{rows}{of} cannot change who wins, only what it costs: {} already ends the fight.",
            row_name(&subject.table, column, last)
        );
        let chance = own.rows.get(last + 1).and_then(|row| row.at_least.mean);
        let chance = chance.map_or(0.0, Estimate::value);
        let mut finding = Finding::new(Kind::IdleRows, chance, action, evidence).about(column);
        finding.row = Some(last + 1);
        findings.push(finding.in_brief(format!("{}{of}", rows.to_lowercase())));
    }
    findings
}
