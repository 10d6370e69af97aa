//! Who wins a fight, for every smaller army at once. No rounds are counted, so each state is
//! solved once, from the states that follow it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Chain;
use crate::engine::Task;
use crate::error::Result;
use crate::odds::Ending;

/// The most that the chance of running out of rounds may be, for that to be ignored.
const NEGLIGIBLE: f64 = 1e-7;
/// A fight that lasts all its rounds weighs e to this power.
const STEEPNESS: f64 = 25.0;

/// Each side's chance of winning, by the units that each starts with.
pub struct Wins {
    units: [usize; 2],
    chances: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Outlook {
    wins: [f64; 2],
    /// The mean of a weight that grows with each round to come, which bounds the chance of a long
    /// fight (Chernoff).
    length: f64,
}

/// A state that is being solved.
struct Open<S> {
    state: S,
    unseen: Vec<(S, f64)>,
    /// Over the moves seen that lead elsewhere.
    leaves: f64,
    sum: Outlook,
}

impl Wins {
    /// For 1 or more units a side, up to the fight's own.
    pub fn of(&self, [attacker, defender]: [usize; 2]) -> [f64; 2] {
        self.chances[(attacker - 1) * self.units[1] + defender - 1]
    }

    /// `None` if a fight might well run out of rounds.
    pub fn find<C: Chain<State: Hash>>(
        chain: &C,
        units: [usize; 2],
        start_with: impl Fn([usize; 2]) -> C::State,
        max_rounds: usize,
        task: Task,
    ) -> Result<Option<Self>> {
        let growth = (STEEPNESS / max_rounds as f64).exp();
        let (mut solved, mut chances) = (FxHashMap::default(), Vec::new());
        for attacker in 1..=units[0] {
            for defender in 1..=units[1] {
                let start = start_with([attacker, defender]);
                let Outlook { wins, length } = solve(chain, start, growth, &mut solved, task)?;
                if length > NEGLIGIBLE * STEEPNESS.exp() {
                    return Ok(None);
                }
                chances.push(wins);
            }
            task.advance(1.0 / units[0] as f64);
        }
        Ok(Some(Self { units, chances }))
    }
}

fn solve<C: Chain<State: Hash>>(
    chain: &C,
    start: C::State,
    growth: f64,
    solved: &mut FxHashMap<C::State, Outlook>,
    task: Task,
) -> Result<Outlook> {
    let open = |state: C::State| -> Result<Open<C::State>> {
        task.check()?;
        let mut unseen = chain.moves(&state, task)?;
        unseen.retain(|(next, _)| *next != state);
        Ok(Open {
            state,
            unseen,
            leaves: 0.0,
            sum: Outlook::default(),
        })
    };
    let mut path = vec![open(start.clone())?];
    while let Some(top) = path.last_mut() {
        let Some((next, chance)) = top.unseen.last() else {
            solved.insert(top.state.clone(), top.outlook(growth));
            path.pop();
            continue;
        };
        let outlook = match Ending::of(chain.quits(next)) {
            Some(ending) => {
                let wins = [Ending::AttackerWins, Ending::DefenderWins]
                    .map(|win| f64::from(ending == win));
                Outlook { wins, length: 1.0 }
            }
            None => match solved.get(next) {
                Some(&outlook) => outlook,
                None => {
                    let next = open(next.clone())?;
                    path.push(next);
                    continue;
                }
            },
        };
        top.leaves += chance;
        top.sum.wins[0] += chance * outlook.wins[0];
        top.sum.wins[1] += chance * outlook.wins[1];
        top.sum.length += chance * outlook.length;
        top.unseen.pop();
    }
    Ok(solved[&start])
}

impl<S> Open<S> {
    fn outlook(&self, growth: f64) -> Outlook {
        // A stalemate is undecided however many rounds there are.
        if self.leaves == 0.0 {
            return Outlook::default();
        }
        let fading = 1.0 - growth * (1.0 - self.leaves);
        let length = if fading > 0.0 {
            growth * self.sum.length / fading
        } else {
            f64::INFINITY
        };
        Outlook {
            wins: self.sum.wins.map(|wins| wins / self.leaves),
            length,
        }
    }
}
