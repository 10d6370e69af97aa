//! The exact odds of a mixed melee.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::melee::{Blow, Kind, Melee, Ranks};
use crate::dice::{Die, Side};
use crate::engine::Task;
use crate::engine::exact::{Chain, Cost};
use crate::error::Result;
use crate::mechanics::hits::strike::blocked;
use crate::odds::{Weights, product};

/// The chance of each amount of damage that a side may have taken.
type Taken = Weights<u16>;

/// A side while wounds land on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Struck {
    taken: u16,
    blocks_left: u8,
}

/// One side's blow, after so many losses, at an enemy that has taken so much.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Asked {
    side: Side,
    blow: Blow,
    lost: usize,
    enemy_taken: u16,
}

pub struct MeleeOdds<'a> {
    melee: &'a Melee,
    known: RefCell<FxHashMap<Asked, Rc<Taken>>>,
}

impl Melee {
    /// About how many amounts of damage a side can have taken, and still fight.
    fn states(&self, side: Side) -> f64 {
        let own = &self.sides[side];
        match self.carry {
            true => own.most_damage().into(),
            false => own.units() as f64 + f64::from(own.soak),
        }
    }

    pub fn cost(&self) -> Cost {
        let is_fight = self.max_rounds.is_some();
        let mut nanoseconds = 0.0;
        let mut outcomes = 1.0;
        for side in Side::BOTH {
            let (own, enemy) = (&self.sides[side], &self.sides[side.enemy()]);
            let volley: usize = own.kinds.iter().map(|kind| kind.volley.len()).sum();
            let dice = own.most_dice().max(volley) as f64 + 1.0;
            let spread = match is_fight {
                true => dice.min(self.states(side.enemy())),
                false => own.most_inflicted() as f64 / 2.0 + 1.0,
            };
            let rows = if own.kinds.iter().any(Kind::has_unstoppable_hits) {
                dice / 3.0
            } else {
                1.0
            };
            let one_blow = 60.0
                * rows
                * dice
                * (spread + dice + enemy.blocks.len() as f64 * own.kinds.len() as f64);
            let blows = match (is_fight, self.first == Some(side.enemy())) {
                (true, _) => own.units() as f64 * self.states(side.enemy()) / 2.0,
                (false, true) => own.units() as f64,
                (false, false) => 1.0,
            };
            nanoseconds += blows * one_blow;
            outcomes *= spread;
        }
        let states = self.states(Side::Attacker) * self.states(Side::Defender);
        let rest = match self.max_rounds {
            Some(most) => Cost::of_chain(
                states,
                outcomes * (states / 3.0 + outcomes.min(states)),
                most.min(200),
            ),
            None => Cost::new(40.0 * outcomes, 40.0 * outcomes),
        };
        Cost::new(nanoseconds, 0.0) + rest
    }
}

impl<'a> MeleeOdds<'a> {
    pub fn new(melee: &'a Melee) -> Self {
        let known = RefCell::default();
        Self { melee, known }
    }

    /// What a side's enemy may have taken once the side has struck.
    fn blow(&self, side: Side, blow: Blow, taken: [u16; 2], task: Task) -> Result<Rc<Taken>> {
        let (own, enemy) = (&self.melee.sides[side], &self.melee.sides[side.enemy()]);
        let enemy_taken = taken[side.enemy()];
        let asked = Asked {
            side,
            blow,
            lost: own.lost(taken[side]),
            enemy_taken,
        };
        if let Some(known) = self.known.borrow().get(&asked) {
            return Ok(known.clone());
        }
        // One round measures all the damage, but in a fight no more can matter than a side has.
        let most = self
            .melee
            .max_rounds
            .map_or(u16::MAX, |_| enemy.most_damage());
        let start = |(blocks_left, chance)| {
            (
                Struck {
                    taken: enemy_taken,
                    blocks_left,
                },
                chance,
            )
        };
        let mut struck: Weights<Struck> = (0..)
            .zip(blocked(&enemy.blocks, enemy.block_on))
            .map(start)
            .collect();
        for (kind, dice) in own.kinds.iter().zip(own.dice(taken[side], blow)) {
            let mut after = Vec::new();
            for (unstoppable, by_wounds) in (0..).zip(kind.strike.before_blocks(&dice, true, task)?)
            {
                let damage = unstoppable * kind.strike.damage;
                let mut so_far = Weights::from_iter(
                    struck
                        .iter()
                        .map(|(own, chance)| (own.hurt(damage, most), chance)),
                );
                for wounds in by_wounds {
                    task.check()?;
                    after.extend(
                        so_far
                            .iter()
                            .map(|(own, chance)| (own, product(chance, wounds))),
                    );
                    so_far = one_wound(&so_far, kind, enemy, most);
                }
            }
            struck = after.into_iter().collect();
        }
        let found: Rc<Taken> = Rc::new(
            struck
                .iter()
                .map(|(own, chance)| (own.taken, chance))
                .collect(),
        );
        self.known.borrow_mut().insert(asked, found.clone());
        Ok(found)
    }

    /// What both sides may have taken after an exchange of blows, which is in turn if one strikes `first`.
    pub fn exchange(
        &self,
        blow: Blow,
        first: Option<Side>,
        taken: [u16; 2],
        task: Task,
    ) -> Result<Vec<([u16; 2], f64)>> {
        if self.melee.quits(taken) != [false; 2] {
            return Ok(vec![(taken, 1.0)]);
        }
        let (leader, mut outcomes) = (first.unwrap_or(Side::Attacker), Vec::new());
        let second = leader.enemy();
        for (on_second, one) in self.blow(leader, blow, taken, task)?.iter() {
            let mut after = taken;
            after[second] = on_second;
            // Sides that strike together have not yet felt each other's blows.
            let felt = if first.is_some() { after } else { taken };
            for (on_leader, other) in self.blow(second, blow, felt, task)?.iter() {
                after[leader] = on_leader;
                outcomes.push((after, product(one, other)));
            }
        }
        Ok(outcomes)
    }
}

impl Struck {
    fn hurt(self, damage: u16, most: u16) -> Self {
        let taken = most.min(self.taken + damage);
        Self { taken, ..self }
    }
}

/// One more wound lands, and is saved, blocked or neither.
fn one_wound(
    before: &Weights<Struck>,
    striker: &Kind,
    target: &Ranks,
    most: u16,
) -> Weights<Struck> {
    let mut after = Vec::with_capacity(2 * before.len());
    for (own, chance) in before.iter() {
        let save_on = target.target(own.taken).save_on;
        let saving = save_on.map_or(0, |least| {
            Die::D6.faces_reaching(least + striker.pierce, false)
        });
        let unsaved = match own.blocks_left {
            0 => own.hurt(striker.strike.damage, most),
            blocks => Struck {
                blocks_left: blocks - 1,
                ..own
            },
        };
        after.push((own, product(chance, f64::from(saving) / 6.0)));
        after.push((unsaved, product(chance, f64::from(6 - saving) / 6.0)));
    }
    after.into_iter().collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// Whether any volleys and charges are over.
    is_under_way: bool,
    taken: [u16; 2],
}

impl Chain for MeleeOdds<'_> {
    type State = State;

    fn start(&self) -> State {
        State {
            is_under_way: !self.melee.has_an_opening(),
            taken: [0; 2],
        }
    }

    fn quits(&self, state: &State) -> [bool; 2] {
        self.melee.quits(state.taken)
    }

    fn losses(&self, state: &State) -> [u16; 2] {
        self.melee.losses(state.taken)
    }

    fn moves(&self, state: &State, task: Task) -> Result<Vec<(State, f64)>> {
        let (shot, blow) = match state.is_under_way {
            true => (vec![(state.taken, 1.0)], Blow::Usual),
            false => (
                self.exchange(Blow::Volley, None, state.taken, task)?,
                Blow::Charge,
            ),
        };
        let mut moves = Vec::new();
        for (taken, so_far) in shot {
            for (taken, chance) in self.exchange(blow, self.melee.first, taken, task)? {
                let (is_under_way, taken) = (true, self.melee.kept(taken));
                moves.push((
                    State {
                        is_under_way,
                        taken,
                    },
                    product(so_far, chance),
                ));
            }
        }
        Ok(moves)
    }

    fn share(&self, _: &State) -> f64 {
        1.0 / (self.melee.states(Side::Attacker) * self.melee.states(Side::Defender))
    }
}
