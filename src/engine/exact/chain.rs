//! Solves a fight as a Markov chain in which a round either changes nothing or moves on for good.
//!
//! States are taken in order. Each holds the chance of reaching it in each round, so a state is
//! visited once however long the fight.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::counts::add_scaled;
use crate::engine::Task;
use crate::error::Result;
use crate::odds::{Ending, Tally, VANISHING};

pub trait Chain {
    /// A round never leads to a lower state.
    type State: Ord + Hash + Clone;

    /// A state's late rounds are followed until their chance is this share of its likeliest's.
    fn faded(&self) -> f64 {
        1e-30
    }

    fn start(&self) -> Self::State;

    fn quits(&self, state: &Self::State) -> [bool; 2];

    fn losses(&self, state: &Self::State) -> [u16; 2];

    /// The number of the reason for which each side has quit, where there are several. 0 is none.
    fn causes(&self, _state: &Self::State) -> Option<[u16; 2]> {
        None
    }

    /// Where one round can lead, and with what chance.
    fn moves(&self, state: &Self::State, task: Task) -> Result<Vec<(Self::State, f64)>>;

    /// About what share of all the work lies in this state's moves.
    fn share(&self, state: &Self::State) -> f64;
}

/// What one round can do to a state in which neither side has quit.
pub(super) struct Exits<S> {
    /// The chance that nothing changes.
    pub stay: f64,
    /// There are none in a stalemate.
    pub moves: Vec<(S, f64)>,
}

pub(super) fn exits<C: Chain>(chain: &C, state: &C::State, task: Task) -> Result<Exits<C::State>> {
    task.check()?;
    let mut moves = chain.moves(state, task)?;
    let stays = moves.extract_if(.., |(next, _)| next == state);
    let stay = stays.map(|(_, chance)| chance).sum();
    Ok(Exits { stay, moves })
}

/// Chances by round, from the earliest that is possible.
#[derive(Default)]
struct ByRound {
    first: usize,
    chances: Vec<f64>,
}

impl ByRound {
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

pub fn solve<C: Chain>(chain: &C, max_rounds: usize, task: Task) -> Result<Tally> {
    let certain = ByRound {
        first: 0,
        chances: vec![1.0],
    };
    // A state is looked up far more often than it is queued.
    let mut waiting = FxHashMap::from_iter([(chain.start(), certain)]);
    let mut queue = BinaryHeap::from([Reverse(chain.start())]);
    let mut losses = BTreeMap::<(Ending, [u16; 2]), f64>::new();
    let mut lengths = BTreeMap::<Ending, ByRound>::new();
    let mut causes = BTreeMap::<[[u16; 2]; 2], f64>::new();
    let (mut undone, mut can_linger) = (1.0, false);
    while let Some((state, mut rounds)) = queue.pop().and_then(|next| waiting.remove_entry(&next.0))
    {
        rounds.chances[0] = rounds.chances[0].max(VANISHING);
        let mut end = |ending: Ending, first, chances: &[f64]| {
            let chance: f64 = chances.iter().sum();
            *losses.entry((ending, chain.losses(&state))).or_default() += chance;
            if let Some(pair) = chain.causes(&state) {
                *causes.entry([chain.losses(&state), pair]).or_default() += chance;
            }
            lengths.entry(ending).or_default().add(first, chances, 1.0);
        };
        if let Some(ending) = Ending::of(chain.quits(&state)) {
            end(ending, rounds.first, &rounds.chances);
            continue;
        }

        let Exits { stay, moves } = exits(chain, &state, task)?;
        if moves.is_empty() {
            end(Ending::Stalemate, rounds.first, &rounds.chances);
            continue;
        }
        can_linger |= stay > 0.0;
        rounds.linger(stay, max_rounds, chain.faded());
        let in_time = rounds.chances.len().min(max_rounds - rounds.first);
        let (going_on, out_of_time) = rounds.chances.split_at(in_time);
        // However faint, a fight that can stand still can still be here at the end.
        if stay > 0.0 || !out_of_time.is_empty() {
            let chance = out_of_time.iter().sum::<f64>().max(VANISHING);
            end(Ending::OutOfRounds, max_rounds, &[chance]);
        }
        for same in moves.chunk_by(|a, b| a.0 == b.0).filter(|_| in_time > 0) {
            let chance = same.iter().map(|(_, chance)| chance).sum();
            let next = waiting.entry(same[0].0.clone()).or_insert_with_key(|next| {
                queue.push(Reverse(next.clone()));
                ByRound::default()
            });
            next.add(rounds.first + 1, going_on, chance);
        }

        let share = chain.share(&state).min(undone);
        undone -= share;
        task.advance(share);
    }
    task.advance(undone);

    let lengths = lengths.iter().flat_map(|(&ending, rounds)| {
        let chances = (rounds.first..).zip(&rounds.chances);
        chances.map(move |(round, &chance)| (ending, round, chance))
    });
    let losses = losses
        .into_iter()
        .map(|((ending, losses), chance)| (ending, losses, chance));
    let mut tally = Tally::of_fights(losses, lengths, true);
    tally.fades_until = can_linger.then_some(max_rounds as u16);
    if !causes.is_empty() {
        tally = tally.with_causes(causes.into_iter().collect());
    }
    Ok(tally)
}
