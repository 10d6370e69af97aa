//! A repair as a list of edits, each with the fault that it cures and what it does to play.

use super::draft::Draft;
use super::evaluator::Evaluator;
use super::quantity::rows_with;
use super::rounds::Inflicted;
use super::search::Search;
use super::wanted::show;
use crate::balance::audit::{how_seldom, order};
use crate::balance::{Audit, Edit};
use crate::error::Result;
use crate::odds::{Estimate, Scale};
use crate::table::Column;
use crate::words::{capital, count, distinct, joined, list, shorten};

/// A change in a chance that nobody would feel.
const UNFELT: f64 = 0.005;

/// What a change does for the faults and the goals.
#[derive(Default)]
struct Gains {
    /// Clauses on how things stood.
    faults: Vec<String>,
    /// What becomes of each figure in those.
    figures: Vec<String>,
    /// Whether any is put right altogether.
    cures: bool,
    /// Whether any goal or limit is further from being met.
    harms: bool,
}

/// Edits that change play come first, and then those that only end a column below its dead rows.
pub fn explain(search: &mut Search, repair: &Draft, before: &Audit) -> Result<Vec<Edit>> {
    let (evaluator, constraints) = (search.evaluator, search.moves.constraints.clone());
    let original = &evaluator.original;
    let (mut stages, mut ended) = (Vec::new(), Vec::new());
    let mut draft = original.clone();
    draft.order.clone_from(&repair.order);
    stages.extend(reordering(evaluator, repair).map(|change| (change, draft.clone())));
    for &column in constraints.free_columns() {
        let (was, now) = (&original[column], &repair[column]);
        let is_shared = constraints.goals.one_column;
        let is_redrawn =
            constraints.is_redrawn(repair, column) || is_shared && original[Column::Loser] != *was;
        let name = if is_shared {
            "melee"
        } else {
            column.adjective()
        };
        let [old, scores] = [was, now].map(|own| shorten(&joined(own, ", "), 200));
        let change = match (is_redrawn, now.len() < was.len()) {
            (false, false) => continue,
            (false, true) => format!(
                "end the {name} column at row {}, so that it reads {scores}",
                now.len()
            ),
            (true, false) => format!("make the {name} column {scores}, in place of {old}"),
            (true, true) => format!(
                "make the {name} column {scores}, ending at row {}, in place of {old}",
                now.len()
            ),
        };
        if !is_redrawn && was.len() - now.len() <= evaluator.dead_rows(original, column) {
            ended.push(ending(evaluator, before, repair, column, &change));
            continue;
        }
        draft[column].clone_from(now);
        if is_shared {
            draft[Column::Loser].clone_from(now);
        }
        stages.push((change, draft.clone()));
    }

    // Changes that cure nothing until they are made together are one edit.
    let (mut edits, mut changes, mut from) = (Vec::new(), Vec::new(), original.clone());
    for (change, to) in stages {
        changes.push(change);
        let mut own = gains(search, &from, &to)?;
        if to != draft {
            let rest = gains(search, &to, &draft)?;
            if !constraints.allow(&to) || !own.cures || own.harms || !rest.cures {
                continue;
            }
        }
        if own.faults.is_empty() {
            own.faults
                .push("it brings the table a little nearer to what is wanted".into());
        }
        let mut effect = match &own.figures[..] {
            [] => Vec::new(),
            [figure] => vec![format!("That becomes {figure}.")],
            figures => vec![format!("Those become {}.", list(figures, "and"))],
        };
        effect.extend(in_play(evaluator, &from, &to));
        effect.extend(lost_conditions(evaluator, &from, &to, repair));
        let faults = own.faults.iter().map(|fault| capital(fault) + ".");
        edits.push(Edit {
            change: capital(&std::mem::take(&mut changes).join("; ")) + ".",
            fault: joined(faults, " "),
            effect: effect.join(" "),
        });
        from = to;
    }
    edits.extend(ended);
    Ok(edits)
}

fn reordering(evaluator: &Evaluator, repair: &Draft) -> Option<String> {
    let (subject, columns) = (&evaluator.subject, &evaluator.subject.columns);
    let height = columns.iter().map(|&column| repair[column].len()).max()?;
    let rows = subject.ladder().rows();
    let effects = Vec::from_iter(repair.order[..height].iter().map(|&row| rows[row].clone()));
    let kind = if columns[0] == Column::Ranged {
        "ranged"
    } else {
        "melee"
    };
    let names = shorten(
        &joined(repair.order.iter().map(|&row| rows[row].as_written()), ", "),
        300,
    );
    (!rows.starts_with(&effects))
        .then(|| format!("put the {kind} effects in this order, from row 1 up: {names}"))
}

fn gains(search: &mut Search, from: &Draft, to: &Draft) -> Result<Gains> {
    let (before, after) = (search.score(from)?, search.score(to)?);
    let (evaluator, moves) = (search.evaluator, &search.moves);
    let mut gains = Gains::default();
    if moves.is_mended(to) && !moves.is_mended(from) {
        let fault = order::fault(&evaluator.subject, evaluator.limits);
        gains.faults.extend(fault.map(|fault| fault.to_string()));
        gains.cures = true;
    }
    if !moves.constraints.allow(from) {
        let goals = &moves.constraints.goals;
        gains.faults.push(
            match goals.one_column && from[Column::Winner] != from[Column::Loser] {
                true => "you asked for one column for both sides".into(),
                false => format!("you asked for steps of {} or more", goals.min_gap),
            },
        );
        gains.cures = true;
    }
    for &column in moves.constraints.free_columns() {
        let dead = evaluator.dead_rows(from, column);
        if evaluator.dead_rows(to, column) < dead {
            let rows = count(dead, "row");
            gains.faults.push(format!(
                "the {} column has {rows} that can hardly come up",
                column.adjective()
            ));
        }
    }

    for (at, goal) in evaluator.wanted.all().enumerate() {
        let (was, now) = (before.values[at], after.values[at]);
        gains.harms |= goal.band.broken_by(now) > goal.band.broken_by(was) && !now.is_nan();
        if goal.band.broken_by(now) < goal.band.broken_by(was) - 0.01
            || goal.band.holds(now) && !goal.band.holds(was)
        {
            let bounds = goal.band.bounds(goal.quantity.scale());
            let whose = if goal.band.is_the_designers() {
                "your goal is"
            } else {
                "it should be"
            };
            let place = goal
                .band
                .scenario
                .as_ref()
                .map(|name| format!(" in {name}"));
            let (label, place) = (&goal.label, place.unwrap_or_default());
            gains.faults.push(format!(
                "the {label}{place} is {}, where {whose} {bounds}",
                goal.show(was)
            ));
            gains.figures.push(goal.show(now));
            gains.cures |= goal.band.holds(now);
        }
    }
    for (target, (was, now)) in evaluator
        .wanted
        .targets
        .iter()
        .zip(before.fits.iter().zip(&after.fits))
    {
        if now.impossible < was.impossible && now.miss >= was.miss {
            gains.faults.push(format!(
                "the {} column has rows that can never come up",
                target.column.adjective()
            ));
        } else if now.miss < was.miss - 1e-9 {
            let (whose, miss) = (target.column.adjective(), show(was.miss, Scale::Chance));
            let ideal = if moves.constraints.goals.like.is_empty() {
                "your target asks"
            } else {
                "in the old game"
            };
            gains.faults.push(format!(
                "{miss} of the {whose} results fall on another row than {ideal}"
            ));
            gains.figures.push(show(now.miss, Scale::Chance));
            gains.cures = true;
        }
    }
    Ok(gains)
}

/// For each column, the effects whose chances fall and rise most.
fn in_play(evaluator: &Evaluator, from: &Draft, to: &Draft) -> Vec<String> {
    let (subject, rounds) = (&evaluator.subject, evaluator.rounds());
    let mut effects = vec![("an SP loss".to_owned(), None)];
    let conditions = subject.ladder().conditions();
    effects.extend(conditions.map(|(name, _)| (capital(name), Some(rows_with(subject, name)))));

    let mut sentences = Vec::new();
    for &column in &subject.columns {
        let chances = effects.iter().map(|(name, rows)| {
            let has = |own: &Inflicted| rows.map_or(own.losses > 0, |rows| own.rows & rows != 0);
            let [was, now] = [from, to].map(|draft| {
                let each = rounds
                    .rows(column, &draft[column])
                    .into_iter()
                    .zip(rounds.inflicted(draft));
                each.filter(|(_, own)| has(own))
                    .map(|(chance, _)| chance)
                    .sum::<f64>()
            });
            (
                now - was,
                name,
                [was, now].map(|own| show(own, Scale::Chance)),
            )
        });
        let mut chances = Vec::from_iter(chances);
        chances.sort_by(|a, b| a.0.total_cmp(&b.0));
        let falls = chances.first().filter(|own| own.0 < -UNFELT);
        let rises = chances.last().filter(|own| own.0 > UNFELT);
        for (_, name, [was, now]) in falls.into_iter().chain(rises) {
            let who = capital(column.reader());
            let (within, rounds) = if subject.is_fight() {
                ("in ", "first rounds")
            } else {
                ("", "the time")
            };
            sentences.push(format!(
                "{who} inflicts {name} {within}{now} of {rounds}, where it was {was}."
            ));
        }
    }
    if sentences.is_empty() {
        sentences.push("Little else changes.".into());
    }
    sentences
}

/// The conditions that one change cuts from the first column, and that the repair has nowhere.
fn lost_conditions(
    evaluator: &Evaluator,
    from: &Draft,
    to: &Draft,
    repair: &Draft,
) -> Option<String> {
    let (subject, main) = (&evaluator.subject, evaluator.subject.columns[0]);
    let (table, rows) = (repair.put_in(&subject.table), subject.ladder().rows());
    let cut = repair.order[to[main].len()..from[main].len()].iter();
    let names = cut.flat_map(|&row| rows[row].conditions());
    let lost = distinct(names.filter(|name| table.ladder(main).first_with(name).is_none()));
    let (drops, it) = if lost.len() == 1 {
        ("drops", "it")
    } else {
        ("drop", "them")
    };
    let names = shorten(&list(&lost, "and"), 200);
    let keep = format!("To keep {it}, set a goal for {it}, or take one of the other proposals.");
    (!lost.is_empty()).then(|| format!("{names} {drops} out of the column. {keep}"))
}

fn ending(
    evaluator: &Evaluator,
    before: &Audit,
    repair: &Draft,
    column: Column,
    change: &str,
) -> Edit {
    let (who, top) = (capital(column.reader()), repair[column].len());
    let chance = before
        .reached(column, top + 1)
        .unwrap_or(Estimate::exactly(0.0));
    let rows = match evaluator.original[column].len() - top {
        1 => format!("row {}", top + 1),
        _ => format!("row {} or higher", top + 1),
    };
    let (fault, mut effect) = match chance.value() {
        0.0 if chance.is_exact() => (
            format!("{who} never reaches {rows}."),
            "No roll's result changes.".to_owned(),
        ),
        0.0 => (
            format!("{who} reached {rows} in none of the rounds rolled."),
            "Next to nothing changes.".into(),
        ),
        _ => (
            format!(
                "{who} hardly ever reaches {rows}: {} {}.",
                how_seldom(chance),
                column.among()
            ),
            format!("Those few get row {top} instead, and nothing else changes."),
        ),
    };
    let mut longer = repair.clone();
    longer[column].clone_from(&evaluator.original[column]);
    if let Some(lost) = lost_conditions(evaluator, &longer, repair, repair) {
        effect += &format!(" {lost}");
    }
    Edit {
        change: capital(change) + ".",
        fault,
        effect,
    }
}
