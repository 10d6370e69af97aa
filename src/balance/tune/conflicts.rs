//! Why a goal was missed.

use super::problem::Problem;
use super::proposal::Judge;
use super::solve::{self, QUICK};
use super::wishes::{Target, Wish};
use crate::engine::Watch;
use crate::error::{Error, Result};
use crate::odds::{Estimate, Scale};
use crate::table::Table;

/// The most missed bands that are each tried against every other.
const MOST_EXPLAINED: usize = 5;

pub fn explain(
    rules: &Problem,
    judge: &Judge,
    best: &Table,
    watch: &dyn Watch,
) -> Result<Vec<String>> {
    let best_for = |targets: &[Target], wishes: &[Wish]| match watch.stopped() {
        true => Err(Error::Stopped),
        false => rules.table(
            judge.original,
            &solve::best(&rules.aiming(targets, wishes), QUICK).0,
        ),
    };
    let shown = |wish: &Wish, table: &Table| {
        Estimate::exactly(wish.formula.value(table)).show(wish.scale, 2)
    };
    let (mut conflicts, mut named) = (Vec::new(), Vec::new());
    let missed = judge
        .wishes
        .iter()
        .enumerate()
        .filter(|(_, wish)| !wish.is_met(best));
    for (number, (at, wish)) in missed.enumerate() {
        let alone = best_for(&[], std::slice::from_ref(wish))?;
        if !wish.is_met(&alone) {
            let (text, nearest) = (&wish.text, shown(wish, &alone));
            conflicts.push(format!(
                "\"{text}\" cannot be had even by itself. The nearest is {nearest}."
            ));
            continue;
        }
        let mut rival = None;
        for (other, wish_too) in judge
            .wishes
            .iter()
            .enumerate()
            .filter(|o| o.0 != at && number < MOST_EXPLAINED)
        {
            let both = best_for(&[], &[wish.clone(), wish_too.clone()])?;
            if !(wish.is_met(&both) && wish_too.is_met(&both))
                && wish_too.is_met(&best_for(&[], std::slice::from_ref(wish_too))?)
            {
                rival = Some((other, wish_too));
                break;
            }
        }
        match rival {
            Some((other, _)) if named.contains(&(other, at)) => {}
            Some((other, rival)) => {
                named.push((at, other));
                conflicts.push(format!(
                    "\"{}\" conflicts with \"{}\". The nearest that can be had together is {} and {}.",
                    wish.text, rival.text, shown(wish, best), shown(rival, best)
                ));
            }
            None => conflicts.push(format!(
                "\"{}\" conflicts with the other goals together. The nearest beside them is {}.",
                wish.text,
                shown(wish, best)
            )),
        }
    }
    for target in judge
        .targets
        .iter()
        .filter(|target| target.miss(best) > judge.tolerance)
    {
        let least = target.miss(&best_for(std::slice::from_ref(target), &[])?);
        let [alone, now] =
            [least, target.miss(best)].map(|miss| Estimate::exactly(miss).show(Scale::Chance, 1));
        let whose = target.column.adjective();
        conflicts.push(match alone == now {
            true => format!("The {whose} target cannot be had within the constraints. The nearest misses it by {now}."),
            false => format!("The {whose} target conflicts with the other goals. Beside them the nearest misses it by {now}; by itself, by {alone}."),
        });
    }
    Ok(conflicts)
}
