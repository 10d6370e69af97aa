//! Exact fights: the odds of each round that can occur, found once, and a chain over them.

use std::collections::HashMap;

use rayon::prelude::*;

use super::attrition;
use super::chain::{Chain, FADED, solve};
use super::cost::{Cost, HEAVY_BYTES};
use super::family::{self, Walk};
use crate::dice::Side;
use crate::engine::contest::{self, Contest};
use crate::mechanics::{Ending, Matchup, cancel_sum, scrud};
use crate::odds::{Joint, Tally};

/// A contest, and the odds of its pair in each state.
struct Chained<'a, C, F>(&'a C, F);

impl<'a, C: Contest, F: Fn(C::State) -> &'a Joint> Chain for Chained<'a, C, F> {
    type State = C::State;

    fn start(&self) -> C::State {
        self.0.start()
    }

    fn ending(&self, state: &C::State) -> Option<Ending> {
        self.0.ending(*state)
    }

    fn record(&self, state: &C::State) -> [u16; 2] {
        self.0.record(*state)
    }

    fn moves(&self, &state: &C::State) -> Vec<(C::State, f64)> {
        let mut moves: Vec<_> = self.1(state)
            .iter()
            .map(|(pair, p)| (self.0.after(state, pair), p))
            .collect();
        moves.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        moves
    }
}

/// The round of a fight without attrition after each pair of losses, attacker's major.
fn scrud_rounds(fight: &scrud::Fight) -> impl Iterator<Item = scrud::Round> {
    let [attacker, defender] = fight.breaks_at;
    (0..attacker * defender).map(move |at| fight.round_after([at / defender, at % defender]))
}

/// The rounds that a cancel-and-sum fight can come to.
fn cancel_sum_rounds(fight: &cancel_sum::Fight) -> impl Iterator<Item = cancel_sum::Round> + use<> {
    fight
        .phases()
        .into_iter()
        .map(|phase| phase.0)
        .take(if fight.disorder_row.is_some() { 4 } else { 1 })
}

/// Distinct rounds, each with a place among their odds.
struct Book<R> {
    places: HashMap<R, usize>,
}

impl<R: Walk + Eq + std::hash::Hash> Book<R> {
    fn new() -> Self {
        Self {
            places: HashMap::new(),
        }
    }

    fn enter(&mut self, rounds: impl Iterator<Item = R>) -> Vec<usize> {
        let place = |round| {
            let next = self.places.len();
            *self.places.entry(round).or_insert(next)
        };
        rounds.map(place).collect()
    }

    fn rounds(&self) -> Vec<&R> {
        let mut rounds: Vec<_> = self.places.iter().collect();
        rounds.sort_by_key(|entry| entry.1);
        rounds.into_iter().map(|entry| entry.0).collect()
    }
}

/// The cost of a chain with so many moves, each of which carries so many rounds' chances.
pub fn chain_cost(states: f64, moves: f64, rounds: usize) -> Cost {
    let rounds = rounds as f64;
    Cost::new(
        moves * (40.0 + 0.3 * rounds) + states * (100.0 + 4.0 * rounds),
        states * (60.0 + 6.0 * rounds),
    )
}

pub fn cost(fight: &Matchup) -> Cost {
    match fight {
        Matchup::ScrudFight(fight) if fight.attrition => attrition::cost(fight),
        Matchup::ScrudFight(fight) => scrud_cost(fight),
        Matchup::CancelSumFight(fight) => {
            let rounds: Vec<_> = cancel_sum_rounds(fight).collect();
            let states =
                rounds.len() as f64 * f64::from(fight.strength[0]) * f64::from(fight.strength[1]);
            let moves = states * (fight.scoring.ladder().top() as f64 + 1.0).powi(2) / 2.0;
            family::cost(&rounds.iter().collect::<Vec<_>>())
                + chain_cost(states, moves, fight.max_rounds)
        }
        Matchup::Edna(track) => chain_cost(12.0, 100.0, track.tests),
        Matchup::Scrud(_) | Matchup::CancelSum(_) => super::cost(fight),
    }
}

fn scrud_cost(fight: &scrud::Fight) -> Cost {
    let remainders = if fight.carry {
        fight.defeats_per_loss.pow(2)
    } else {
        1
    } as f64;
    let rolling = Side::BOTH.map(|side| {
        (0..fight.breaks_at[side])
            .map(|lost| fight.rolling(side, lost).len() as f64)
            .collect::<Vec<_>>()
    });
    let outcomes = rolling[0].iter().flat_map(|ours| {
        rolling[1].iter().map(move |&theirs| {
            let (pairs, most) = (ours.min(theirs) + 1.0, ours.max(theirs) + 1.0);
            let across = if fight.all.overlap { most } else { pairs };
            across
                * if fight.all.ties.is_some() {
                    1.0
                } else {
                    pairs / 2.0 + 0.5
                }
        })
    });
    let (outcomes, losses): (f64, _) =
        (outcomes.sum(), (rolling[0].len() * rolling[1].len()) as f64);
    let defeats = (fight.breaks_at[0] + fight.breaks_at[1]) * fight.defeats_per_loss;
    let narrowest = fight.frontage[0].min(fight.frontage[1]);
    let length = if fight.carry {
        40 + 10 * fight.defeats_per_loss + defeats / narrowest
    } else {
        usize::MAX
    };
    let chain = chain_cost(
        losses * remainders,
        outcomes * remainders,
        length.min(fight.max_rounds),
    );
    let chain = Cost {
        seconds: chain.seconds + losses * 2e-6,
        bytes: chain.bytes + 16.0 * outcomes,
    };
    if chain.check().is_err() {
        return chain;
    }
    let mut book = Book::new();
    book.enter(scrud_rounds(fight));
    chain + family::cost(&book.rounds())
}

pub fn tallies(fights: &[&Matchup]) -> Vec<Tally> {
    let (mut tallies, mut first, mut bytes) = (Vec::new(), 0, 0.0);
    for (place, fight) in fights.iter().enumerate() {
        bytes += cost(fight).bytes;
        if bytes > HEAVY_BYTES && place > first {
            tallies.extend(together(&fights[first..place]));
            (first, bytes) = (place, cost(fight).bytes);
        }
    }
    tallies.extend(together(&fights[first..]));
    tallies
}

/// Fights that fit in memory at once, and so can share the odds of their rounds.
fn together(fights: &[&Matchup]) -> Vec<Tally> {
    let (mut scrud, mut cancel_sum) = (Book::new(), Book::new());
    let places = fights.iter().map(|fight| match fight {
        Matchup::ScrudFight(fight) if !fight.attrition => scrud.enter(scrud_rounds(fight)),
        Matchup::CancelSumFight(fight) => cancel_sum.enter(cancel_sum_rounds(fight)),
        _ => Vec::new(),
    });
    let places: Vec<_> = places.collect();
    let (defeats, sums) = (
        family::joints(&scrud.rounds()),
        family::joints(&cancel_sum.rounds()),
    );
    let tally = |(fight, places): (&&Matchup, Vec<usize>)| match fight {
        Matchup::ScrudFight(fight) if fight.attrition => attrition::tally(fight),
        Matchup::ScrudFight(fight) => {
            let odds = |[ours, theirs]: [contest::Damage; 2]| {
                &defeats
                    [places[usize::from(ours.lost) * fight.breaks_at[1] + usize::from(theirs.lost)]]
            };
            solve(
                &Chained(&contest::Scrud::new(fight), odds),
                fight.max_rounds,
                FADED,
            )
        }
        Matchup::CancelSumFight(fight) => {
            let contest = contest::CancelSum::new(fight);
            let rows = places.iter().enumerate().map(|(phase, &place)| {
                sums[place]
                    .iter()
                    .map(|(sums, chance)| (contest.rows(phase, sums), chance))
                    .collect()
            });
            let rows: Vec<Joint> = rows.collect();
            let odds = |state| &rows[cancel_sum::Fight::phase(&state)];
            solve(&Chained(&contest, odds), fight.max_rounds, FADED)
        }
        Matchup::Edna(track) => {
            let dice: Joint = (0..36)
                .map(|roll| ([roll / 6 + 1, roll % 6 + 1], 1.0 / 36.0))
                .collect();
            solve(
                &Chained(track, |_| &dice),
                track.tests,
                if track.fight { FADED } else { 0.0 },
            )
        }
        Matchup::Scrud(_) | Matchup::CancelSum(_) => {
            unreachable!("single rounds are sorted out first")
        }
    };
    fights.par_iter().zip(places).map(tally).collect()
}
