//! The exact engine. It walks scores and their counts, never rolls, and prunes nothing from a
//! round: an outcome is absent only if it cannot happen.

mod attrition;
mod cancel_sum;
mod chain;
mod cost;
mod counts;
mod family;
mod fights;
mod scrud;
mod sheet;

pub use cost::Cost;

use self::family::Walk;
use crate::error::Result;
use crate::mechanics::{Matchup, cancel_sum as cancel_sum_rules, scrud as scrud_rules};
use crate::odds::Tally;

/// What one matchup would cost by itself.
pub fn cost(matchup: &Matchup) -> Cost {
    match matchup {
        Matchup::Scrud(round) => family::cost(&[round]),
        Matchup::CancelSum(round) => family::cost(&[round]),
        fight => fights::cost(fight),
    }
}

/// What these would cost together, sharing what they can.
pub fn joint_cost(matchups: &[&Matchup]) -> Cost {
    let (scrud, cancel_sum, fights) = sort(matchups);
    let fights = fights.iter().map(|fight| fights::cost(fight));
    fights
        .chain([family::cost(&scrud), family::cost(&cancel_sum)])
        .sum()
}

/// The tally of each matchup, in order. A matchup's chances are the same to the last bit
/// whatever others it shares work with.
pub fn tallies(matchups: &[&Matchup]) -> Result<Vec<Tally>> {
    let (scrud, cancel_sum, fights) = sort(matchups);
    fights
        .iter()
        .try_for_each(|fight| fights::cost(fight).check())?;
    let mut scrud = rounds(&scrud)?;
    let mut cancel_sum = rounds(&cancel_sum)?;
    let mut fights = fights::tallies(&fights).into_iter();
    let tallies = matchups.iter().filter_map(|matchup| match matchup {
        Matchup::Scrud(_) => scrud.next(),
        Matchup::CancelSum(_) => cancel_sum.next(),
        _ => fights.next(),
    });
    Ok(tallies.collect())
}

fn rounds<W: Walk>(rounds: &[&W]) -> Result<impl Iterator<Item = Tally> + use<W>> {
    // A run's total time is judged before it starts. Here each pass need only fit in memory.
    Cost {
        seconds: 0.0,
        ..family::cost(rounds)
    }
    .check()?;
    Ok(family::joints(rounds)
        .into_iter()
        .map(|joint| Tally::of_round(joint, true)))
}

type Sorted<'a> = (
    Vec<&'a scrud_rules::Round>,
    Vec<&'a cancel_sum_rules::Round>,
    Vec<&'a Matchup>,
);

fn sort<'a>(matchups: &[&'a Matchup]) -> Sorted<'a> {
    let mut sorted = Sorted::default();
    for matchup in matchups {
        match matchup {
            Matchup::Scrud(round) => sorted.0.push(round),
            Matchup::CancelSum(round) => sorted.1.push(round),
            fight => sorted.2.push(fight),
        }
    }
    sorted
}
