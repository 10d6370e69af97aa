//! Why a goal was missed.

use super::draft::Draft;
use super::otherwise;
use super::quantity::{Count, Quantity};
use super::rank::{Aim, Purpose, is_further_off};
use super::search::{QUICK, Search};
use super::wanted::{Goal, show};
use crate::balance::Goals;
use crate::error::Result;
use crate::odds::{Scale, percent};
use crate::study::Test;
use crate::words::list;

/// The most missed goals whose cause is searched for, and the most locks that are tried.
pub const MOST_EXPLAINED: usize = 3;
const MOST_LOCKS: usize = 7;

#[derive(Default)]
pub struct Conflicts {
    /// A sentence for each goal that is missed.
    pub causes: Vec<String>,
    /// Which of them gave way to the rest, and what else could be changed to meet them.
    pub otherwise: Vec<String>,
}

pub fn explain(search: &mut Search, nearest: &Draft) -> Result<Conflicts> {
    let (evaluator, score) = (search.evaluator, search.score(nearest)?);
    let wanted = &evaluator.wanted;
    let aim = Aim::new(Purpose::Repair, evaluator, &search.moves.constraints);
    let missed = Vec::from_iter(wanted.missed(&score.values));
    let (mut causes, mut can_be_had) = (Vec::new(), true);
    for (number, &at) in missed.iter().enumerate() {
        let (goal, shown) = (&wanted.goals[at], wanted.goals[at].show(score.values[at]));
        let text = goal.text();
        let clash = wanted.goals.iter().enumerate().find_map(|(other, rival)| {
            Some((
                other,
                clash(search, goal, rival).or_else(|| clash(search, rival, goal))?,
            ))
        });
        if let Some((other, why)) = clash {
            let rival = &wanted.goals[other];
            can_be_had = false;
            if other > at || !missed.contains(&other) {
                causes.push(format!(
                    "\"{text}\" conflicts with \"{}\": {why}. The nearest table has {shown} and {}.",
                    rival.text(),
                    rival.show(score.values[other])
                ));
            }
        } else if number < MOST_EXPLAINED {
            causes.push(format!(
                "\"{text}\" {}",
                cause(search, &aim, at, &score.values)?
            ));
        } else {
            causes.push(format!(
                "\"{text}\" is missed too. The nearest table has {shown}."
            ));
        }
    }

    let mut otherwise = Vec::new();
    for &at in &missed {
        let (goal, was, now) = (
            &wanted.goals[at],
            search.before.values[at],
            score.values[at],
        );
        if is_further_off(goal.band.broken_by(was), goal.band.broken_by(now)) {
            otherwise.push(format!(
                "\"{}\" gives way to the rest: the table below is further from it than yours, \
                 with {} where yours has {}. To come nearer, ask for it alone.",
                goal.text(),
                goal.show(now),
                goal.show(was)
            ));
        }
    }

    let goals = search.moves.constraints.goals.clone();
    for (target, fit) in wanted.targets.iter().zip(&score.fits) {
        if fit.miss > goals.tolerance + 1e-9 {
            let (whose, miss) = (target.column.adjective(), show(fit.miss, Scale::Chance));
            let ideal = if goals.like.is_empty() {
                "your target asks"
            } else {
                "in the old game"
            };
            causes.push(format!(
                "In the nearest table {miss} of the {whose} results fall on another row than \
                 {ideal}, and the tolerance is {}. The best-fit proposal need not be printable, \
                 and may come nearer.",
                percent(goals.tolerance)
            ));
        }
    }
    if can_be_had && !missed.is_empty() {
        otherwise.insert(0, otherwise::find(search, nearest)?);
    }
    Ok(Conflicts { causes, otherwise })
}

/// Why one goal cannot be as high as it asks, while the other is as low.
fn clash(search: &Search, high: &Goal, low: &Goal) -> Option<String> {
    let (least, evaluator) = (high.band.low, search.evaluator);
    if high.scenario != low.scenario {
        return None;
    }
    if high.quantity == low.quantity {
        return (least > low.band.high).then(|| "the bands do not overlap".into());
    }
    let (Quantity::Round(_, Count::Condition(rows, side)), Quantity::Round(figure, count)) =
        (&high.quantity, &low.quantity)
    else {
        return None;
    };
    let inflicted = evaluator.rounds().inflicted(&evaluator.original);
    let mut with_it = inflicted.iter().filter(|own| own.rows & rows != 0);
    let (name, often) = (high.quantity.condition()?, percent(least));
    let covers = |other: &Option<_>| other.is_none() || other == side;
    match count {
        Count::Condition(lower, other) if covers(other) && search.moves.mended_order.is_none() => {
            let follows = least > low.band.high && with_it.all(|own| own.rows & lower != 0);
            let lower = low.quantity.condition()?;
            follows.then(|| format!("every {name} inflicts {lower} too, so {often} of {name} is at least {often} of {lower}"))
        }
        Count::Losses(other)
            if covers(other)
                && figure.test == Test::Mean
                && !search.moves.constraints.goals.reorder =>
        {
            let cost = with_it.map(|own| own.losses).min()?;
            let losses = (least * f64::from(cost) * 1e6).round() / 1e6;
            (losses > low.band.high).then(|| {
                format!(
                    "every {name} costs {cost} SP, so {often} of {name} is at least {losses} SP"
                )
            })
        }
        _ => None,
    }
}

/// What follows the name of a missed goal. `values` are those of the recommended table.
fn cause(search: &mut Search, aim: &Aim, at: usize, values: &[f64]) -> Result<String> {
    let goals = &search.evaluator.wanted.goals;
    let (goal, aim) = (&goals[at], aim.insisting_on(at));
    let shown = goal.show(values[at]);
    let Some(insisted) = values_if_met(search, &aim, at, 0)? else {
        let why = match constraint(search, &aim, at)? {
            Some(constraint) => format!("cannot be had: {constraint}"),
            None => "was met by no printable table that was tried".into(),
        };
        let nearest = match either_side(search, &aim, at)? {
            Some([below, above]) => format!("The nearest on either side are {below} and {above}"),
            None => format!("The nearest has {shown}"),
        };
        return Ok(format!("{why}. {nearest}."));
    };

    let is_given_up = |&other: &usize| {
        goals[other].band.holds(values[other]) && !goals[other].band.holds(insisted[other])
    };
    let rivals = Vec::from_iter((0..goals.len()).filter(is_given_up).take(MOST_EXPLAINED));
    if rivals.is_empty() {
        return Ok(format!(
            "can be met only at the price of your targets or of a worse fault. The nearest table has {shown}."
        ));
    }
    let names = Vec::from_iter(
        rivals
            .iter()
            .map(|&other| format!("\"{}\"", goals[other].text())),
    );
    let figures = |values: &[f64]| {
        let all = [at].into_iter().chain(rivals.iter().copied());
        list(
            &Vec::from_iter(all.map(|own| goals[own].show(values[own]))),
            "and",
        )
    };
    Ok(format!(
        "trades against {}. The nearest table has {}. One that meets the first has {}.",
        list(&names, "and"),
        figures(values),
        figures(&insisted)
    ))
}

/// The figures of the best table for an aim, if that meets a goal.
fn values_if_met(
    search: &mut Search,
    aim: &Aim,
    goal: usize,
    effort: u64,
) -> Result<Option<Vec<f64>>> {
    let best = match effort {
        0 => search.best(aim)?,
        _ => search.explore(aim, &search.moves.starts(), effort)?,
    };
    let Some((_, draft)) = best else {
        return Ok(None);
    };
    let values = search.score(&draft)?.values;
    Ok(search.evaluator.wanted.goals[goal]
        .band
        .holds(values[goal])
        .then_some(values))
}

/// The constraint without which a goal could be had.
fn constraint(search: &mut Search, aim: &Aim, goal: usize) -> Result<Option<String>> {
    let kept = search.moves.constraints.goals.clone();
    let mut tries = Vec::new();
    let mut ease = |why: String, change: &dyn Fn(&mut Goals)| {
        let mut eased = kept.clone();
        change(&mut eased);
        if eased != kept {
            tries.push((eased, why));
        }
    };
    for lock in kept.locks.iter().take(MOST_LOCKS) {
        ease(format!("the lock on {lock} prevents it"), &|own| {
            own.locks.retain(|other| other != lock)
        });
    }
    ease("the locks together prevent it".into(), &|own| {
        own.locks.retain(|_| kept.locks.len() == 1)
    });
    ease(
        format!("the least step of {} prevents it", kept.min_gap),
        &|own| own.min_gap = 1,
    );
    ease("one column for both sides prevents it".into(), &|own| {
        own.one_column = false
    });
    if search.moves.constraints.columns.len() > 1 {
        let why =
            "the loser's column may not be easier than the winner's (--free-loser allows that)";
        ease(why.into(), &|own| own.free_loser = true);
    }
    let why = "each loss must stay in its row (--reorder lets them move)";
    ease(why.into(), &|own| own.reorder = true);

    for (eased, why) in tries {
        search.moves.constraints.goals = eased;
        let values = values_if_met(search, aim, goal, QUICK);
        search.moves.constraints.goals = kept.clone();
        if values?.is_some() {
            return Ok(Some(why));
        }
    }
    Ok(None)
}

/// Where a goal is one number: the nearest values under it and over it.
fn either_side(search: &mut Search, aim: &Aim, at: usize) -> Result<Option<[String; 2]>> {
    let goal = &search.evaluator.wanted.goals[at];
    let Some(number) = goal.band.about else {
        return Ok(None);
    };
    let off = |(_, draft): (_, Draft)| Some((search.estimate(&draft)?.values[at] - number, draft));
    let mut drafts = Vec::from_iter(search.ranked(aim).into_iter().filter_map(off));
    drafts.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
    let [Some(below), Some(above)] =
        [-1.0, 1.0].map(|sign| drafts.iter().find(|own| own.0 * sign > 0.0))
    else {
        return Ok(None);
    };
    let (below, above) = (
        search.score(&below.1)?.values[at],
        search.score(&above.1)?.values[at],
    );
    Ok((below < number && number < above).then(|| [below, above].map(|value| goal.show(value))))
}
