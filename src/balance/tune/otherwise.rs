//! Another number that would meet the goals, where no table does: strength, Grit or `quit_on`.

use super::draft::Draft;
use super::evaluator::Evaluator;
use super::moves::Moves;
use super::quantity::{Quantity, rows_with};
use super::rank::{Aim, Purpose};
use super::rounds::row_set;
use super::search::{QUICK, Search};
use crate::balance::Subject;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::{GRIT, QUIT_ON, STRENGTH};
use crate::settings::{Kind, Setting, Value};
use crate::study::Grid;
use crate::words::{as_typed, capital, list};

/// How far a number is moved, one try after another, for as long as that helps.
const DISTANCES: [i32; 6] = [1, 2, 3, 4, 6, 9];
/// The most changes for which another table is looked for as well.
const MOST_RETUNED: usize = 2;

/// A change to the matchups, and what it is called.
struct Change {
    name: String,
    subject: Subject,
}

pub fn find(search: &Search, nearest: &Draft) -> Result<String> {
    let evaluator = search.evaluator;
    let tables = [
        (nearest, "the table below"),
        (&evaluator.original, "your table as it is"),
    ];
    let tables = &tables[..1 + usize::from(*nearest != evaluator.original)];
    let mut helpful = Vec::new();
    for series in changes(evaluator) {
        let (mut least, mut best) = (f64::INFINITY, None);
        for change in series {
            let Some(changed) = allowed(on(evaluator, &change.subject))? else {
                break;
            };
            let before = least;
            for (draft, table) in tables {
                let Some(score) = allowed(changed.measure(draft))? else {
                    continue;
                };
                let goals = evaluator.wanted.goals.iter().zip(score.values);
                let distance: f64 = goals
                    .map(|(goal, own)| goal.band.broken_by(own).ln_1p())
                    .sum();
                if distance == 0.0 {
                    return Ok(format!(
                        "Another change would: {}, with {table}.",
                        change.name
                    ));
                }
                least = least.min(distance);
            }
            if least > before - 1e-3 {
                break;
            }
            best = Some(change);
        }
        helpful.extend(best.map(|change| (least, change)));
    }

    helpful.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, change) in helpful.iter().take(MOST_RETUNED) {
        let changed = on(evaluator, &change.subject)?.with_sample()?;
        let moves = Moves::new(&changed, search.moves.constraints.clone());
        let aim = Aim::new(Purpose::Repair, &changed, &moves.constraints);
        let starts = [moves.starts(), vec![nearest.clone()]].concat();
        let mut again = Search::new(&changed, moves, &evaluator.runner)?;
        if again
            .explore(&aim, &starts, 2 * QUICK)?
            .is_some_and(|(rank, _)| rank.unmet == 0)
        {
            return Ok(format!(
                "Another change would: {}, and then tune again.",
                change.name
            ));
        }
    }
    let tried = if evaluator.subject.is_fight() {
        "strength, Grit or what makes a side quit"
    } else {
        "Grit"
    };
    Ok(format!(
        "No one change to {tried} was found that would meet them all."
    ))
}

fn on<'a>(evaluator: &Evaluator<'a>, subject: &Subject) -> Result<Evaluator<'a>> {
    Evaluator::new(
        subject,
        evaluator.wanted.clone(),
        evaluator.limits,
        &evaluator.runner,
    )
}

/// `None` if the rules refuse it.
fn allowed<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Setting { .. } | Error::Limit { .. } | Error::TooCostly { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// Each series goes further and further in one direction.
fn changes<'a>(evaluator: &'a Evaluator) -> Vec<Box<dyn Iterator<Item = Change> + 'a>> {
    let subject = &evaluator.subject;
    let changed = move |name: String, change: &dyn Fn(Grid) -> Result<Grid>| {
        let subject = subject
            .in_fights(subject.fights.changed(change).ok()?)
            .ok()?;
        Some(Change { name, subject })
    };
    let is_lopsided = evaluator
        .wanted
        .goals
        .iter()
        .any(|goal| match &goal.quantity {
            Quantity::Fight(figure) | Quantity::Round(figure, _) => figure.favours().is_some(),
            _ => false,
        });
    let mut holders = vec![("each side", &Side::BOTH[..])];
    holders.extend(is_lopsided.then_some(("the defender", &Side::BOTH[1..])));
    // A setting of the grid's own would wipe out the differences between named units.
    holders.retain(|(_, sides)| {
        !subject
            .fights
            .grids()
            .any(|grid| sides.iter().any(|&side| grid.names_units(side)))
    });

    let mut all: Vec<Box<dyn Iterator<Item = Change>>> = Vec::new();
    let numbers = [(&STRENGTH, "SP of strength"), (&GRIT, "Grit")];
    for (settings, noun) in numbers.into_iter().skip(usize::from(!subject.is_fight())) {
        for &(who, sides) in &holders {
            for (sign, direction) in [(1, "more"), (-1, "less")] {
                all.push(Box::new(DISTANCES.into_iter().map_while(move |by| {
                    let add = |grid, &side: &Side| raised(grid, &settings[side], sign * by);
                    changed(format!("give {who} {by} {direction} {noun}"), &|grid| {
                        sides.iter().try_fold(grid, add)
                    })
                })));
            }
        }
    }

    if subject.is_fight() {
        let quitting = row_set(subject.quitting_rows(evaluator.limits));
        let names = Vec::from_iter(subject.ladder().conditions().map(|(name, _)| name));
        let first = names
            .iter()
            .position(|name| rows_with(subject, name) & quitting != 0)
            .unwrap_or(names.len());
        for from in (first + 1..=names.len())
            .take(3)
            .chain(first.checked_sub(1))
        {
            let (value, name) = match &names[from..] {
                [] => ("none".to_owned(), "let only losses end a fight".to_owned()),
                rest => (
                    rest.join("+"),
                    format!(
                        "let a side quit on {}",
                        list(&Vec::from_iter(rest.iter().map(|own| capital(own))), "or")
                    ),
                ),
            };
            let change = changed(
                format!("{name} (--quit-on {})", as_typed(&value)),
                &|grid| grid.set(QUIT_ON.name, &value),
            );
            all.push(Box::new(change.into_iter()));
        }
    }
    all
}

/// Strength stays over 0, and Grit is not taken under it.
fn raised(grid: Grid, setting: &'static Setting, by: i32) -> Result<Grid> {
    let Kind::Number(least, most) = setting.kind else {
        return Ok(grid);
    };
    let values = grid.axis(setting).values.into_iter();
    let numbers = Vec::from_iter(values.filter_map(|value| Some(value.number()? + by)));
    match numbers
        .iter()
        .all(|own| (least.max(0)..=most).contains(own))
    {
        true => Ok(grid.with(setting, numbers.into_iter().map(Value::Number).collect())),
        false => Err(Error::setting(setting.name, "it cannot go so far")),
    }
}
