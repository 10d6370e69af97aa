//! Solves a fight as a Markov chain in which a round either changes nothing or moves on for good.
//!
//! States are taken in order. Each holds the chance of reaching it in each round, so a state is
//! visited once however long the fight.

use std::collections::BTreeMap;

use super::counts::add_scaled;
use crate::mechanics::Ending;
use crate::odds::{Tally, VANISHING};

pub trait Chain {
    /// A round never leads to a lower state.
    type State: Ord + Clone;

    fn start(&self) -> Self::State;
    fn ending(&self, state: &Self::State) -> Option<Ending>;
    fn record(&self, state: &Self::State) -> [u16; 2];
    /// Where one round can lead, and with what chance.
    fn moves(&self, state: &Self::State) -> Vec<(Self::State, f64)>;
}

/// A state's late rounds are followed until their chance is this share of its likeliest round's.
pub const FADED: f64 = 1e-30;

/// Chances by round, from the earliest that is possible.
#[derive(Default)]
struct Rounds {
    first: usize,
    chances: Vec<f64>,
}

impl Rounds {
    fn add(&mut self, first: usize, chances: &[f64], weight: f64) {
        if self.chances.is_empty() {
            self.first = first;
        } else if first < self.first {
            self.chances
                .splice(..0, std::iter::repeat_n(0.0, self.first - first));
            self.first = first;
        }
        let offset = first - self.first;
        self.chances
            .resize(self.chances.len().max(offset + chances.len()), 0.0);
        add_scaled(&mut self.chances[offset..], chances, weight);
    }

    /// From the chances of arriving to those of being there, when a round may change nothing.
    fn linger(&mut self, stay: f64, last: usize, faded: f64) {
        let mut there = 0.0;
        for chance in &mut self.chances {
            there = there * stay + *chance;
            *chance = there;
        }
        let least = self.chances.iter().copied().fold(0.0, f64::max) * faded;
        while self.first + self.chances.len() <= last && there * stay > least.max(VANISHING) {
            there *= stay;
            self.chances.push(there);
        }
        let kept = self
            .chances
            .iter()
            .rposition(|&chance| chance >= least)
            .unwrap_or(0);
        self.chances.truncate(kept + 1);
    }
}

pub fn solve<C: Chain>(chain: &C, max_rounds: usize, faded: f64) -> Tally {
    let mut waiting = BTreeMap::from([(
        chain.start(),
        Rounds {
            first: 0,
            chances: vec![1.0],
        },
    )]);
    let mut sides: BTreeMap<[u16; 2], f64> = BTreeMap::new();
    let mut endings: BTreeMap<u16, Rounds> = BTreeMap::new();
    while let Some((state, mut rounds)) = waiting.pop_first() {
        rounds.chances[0] = rounds.chances[0].max(VANISHING);
        let mut end = |ending: Ending, first, chances: &[f64]| {
            *sides.entry(chain.record(&state)).or_default() += chances.iter().sum::<f64>();
            endings
                .entry(ending as u16)
                .or_default()
                .add(first, chances, 1.0);
        };
        if let Some(ending) = chain.ending(&state) {
            end(ending, rounds.first, &rounds.chances);
            continue;
        }
        let moves = chain.moves(&state);
        let stay: f64 = moves
            .iter()
            .filter(|step| step.0 == state)
            .map(|step| step.1)
            .sum();
        rounds.linger(stay, max_rounds, faded);
        let (going_on, out_of_time) = rounds
            .chances
            .split_at(rounds.chances.len().min(max_rounds - rounds.first));
        // However faint, a fight that can stand still can still be here at the end.
        if stay > 0.0 || !out_of_time.is_empty() {
            end(
                Ending::OutOfRounds,
                max_rounds,
                &[out_of_time.iter().sum::<f64>().max(VANISHING)],
            );
        }
        for (next, chance) in moves
            .into_iter()
            .filter(|step| step.0 != state && !going_on.is_empty())
        {
            waiting
                .entry(next)
                .or_default()
                .add(rounds.first + 1, going_on, chance);
        }
    }
    let endings = endings.iter().flat_map(|(&ending, rounds)| {
        (rounds.first..)
            .zip(&rounds.chances)
            .map(move |(round, &chance)| ([ending, round as u16], chance))
    });
    Tally {
        sides: sides.into_iter().collect(),
        endings: endings.collect(),
        exact: true,
    }
}
