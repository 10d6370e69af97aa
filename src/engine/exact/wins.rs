//! Who wins a fight, for every smaller army at once. The chain is read backwards and no rounds are
//! counted, so each state is worked out once, however many armies can come to it.

use rustc_hash::FxHashMap;

use super::chain::{Chain, Exits, exits};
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

/// What lies ahead of a state.
#[derive(Clone, Copy, Default)]
struct Outlook {
    wins: [f64; 2],
    /// The mean of a weight that grows with each round to come, which bounds the chance of a long
    /// fight (Chernoff).
    length: f64,
}

impl Wins {
    /// For 1 or more units a side, up to the fight's own.
    pub fn of(&self, [attacker, defender]: [usize; 2]) -> [f64; 2] {
        self.chances[(attacker - 1) * self.units[1] + defender - 1]
    }

    /// `None` if a fight might well run out of rounds.
    pub fn find<C: Chain>(
        chain: &C,
        units: [usize; 2],
        start_with: impl Fn([usize; 2]) -> C::State,
        max_rounds: usize,
        task: Task,
    ) -> Result<Option<Self>> {
        let growth = (STEEPNESS / max_rounds as f64).exp();
        let (mut known, mut chances) = (FxHashMap::default(), Vec::new());
        for attacker in 1..=units[0] {
            for defender in 1..=units[1] {
                let start = start_with([attacker, defender]);
                let Outlook { wins, length } = outlook(chain, start, growth, &mut known, task)?;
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

/// A state whose outlook waits for those of the states that follow it.
struct Waiting<S> {
    state: S,
    unseen: Vec<(S, f64)>,
    /// The chance that a round changes anything.
    leaves: f64,
    /// Over the moves seen so far, each times its chance.
    sum: Outlook,
}

fn outlook<C: Chain>(
    chain: &C,
    start: C::State,
    growth: f64,
    known: &mut FxHashMap<C::State, Outlook>,
    task: Task,
) -> Result<Outlook> {
    let wait = |state: C::State| -> Result<Waiting<C::State>> {
        let Exits { moves, .. } = exits(chain, &state, task)?;
        Ok(Waiting {
            state,
            leaves: moves.iter().map(|(_, chance)| chance).sum(),
            unseen: moves,
            sum: Outlook::default(),
        })
    };
    let mut path = vec![wait(start.clone())?];
    while let Some(top) = path.last_mut() {
        let Some((next, chance)) = top.unseen.last() else {
            known.insert(top.state.clone(), top.finish(growth));
            path.pop();
            continue;
        };
        let ended = Ending::of(chain.quits(next)).map(|ending| Outlook {
            wins: [Ending::AttackerWins, Ending::DefenderWins].map(|win| f64::from(ending == win)),
            length: 1.0,
        });
        let Some(outlook) = ended.or_else(|| known.get(next).copied()) else {
            let next = wait(next.clone())?;
            path.push(next);
            continue;
        };
        top.sum.wins[0] += chance * outlook.wins[0];
        top.sum.wins[1] += chance * outlook.wins[1];
        top.sum.length += chance * outlook.length;
        top.unseen.pop();
    }
    Ok(known[&start])
}

impl<S> Waiting<S> {
    fn finish(&self, growth: f64) -> Outlook {
        // A stalemate is undecided however many rounds there are.
        if self.leaves == 0.0 {
            return Outlook::default();
        }
        let fading = 1.0 - growth * (1.0 - self.leaves);
        Outlook {
            wins: self.sum.wins.map(|wins| wins / self.leaves),
            length: match fading > 0.0 {
                true => growth * self.sum.length / fading,
                false => f64::INFINITY,
            },
        }
    }
}
