//! A round or a fight, as the engines take it.

use super::clash::{Clash, Troops};
use super::kernel::Striking;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Chain, Cost, Wins};
use crate::engine::simulate::Simulation;
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::odds::{Joint, Tally, product};

impl Clash {
    /// About how many amounts of damage a side can have taken, and still fight.
    fn states(&self, side: Side) -> f64 {
        let troops = &self.sides[side];
        let damage = usize::from(self.sides[side.enemy()].strike.damage);
        let steps = match self.carry {
            true => (troops.breaks_at * usize::from(troops.toughness)).div_ceil(damage),
            false => troops.breaks_at,
        };
        let is_struck = self.sides[side.enemy()].most_wounds() > 0;
        if is_struck {
            (steps + usize::from(troops.soak).div_ceil(damage)) as f64
        } else {
            1.0
        }
    }

    fn all_states(&self) -> f64 {
        self.states(Side::Attacker) * self.states(Side::Defender)
    }

    /// The losses after which a side may have to strike.
    fn sizes(&self, side: Side) -> usize {
        let is_struck_first = self.max_rounds.is_some() || self.first == Some(side.enemy());
        if is_struck_first {
            self.sides[side].breaks_at
        } else {
            1
        }
    }
}

impl Matchup for Clash {
    fn outline(&self) -> Outline {
        let dice = Side::both(|side| self.dice(side, 0, true));
        let mut effort = 10;
        for (troops, dice) in self.sides.iter().zip(&dice) {
            let faces_through = troops.strike.faces_through();
            let rolls = 1 + faces_through.iter().filter(|&&faces| faces < 6).count();
            effort += (dice.len() + troops.volley.len()) * rolls + troops.strike.blocks.len();
        }
        let (most, rounds) = match self.max_rounds {
            Some(most) => (
                self.sides.each_ref().map(|side| side.units.len()),
                most.min(8),
            ),
            None => (Side::both(|side| self.sides[side.enemy()].most_wounds()), 1),
        };
        Outline {
            dice: dice.into(),
            most,
            max_rounds: self.max_rounds.unwrap_or(0),
            effort: effort * rounds,
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        match self.max_rounds {
            Some(_) => simulation.fights(&|| Box::new(Striking::new(self))),
            None => simulation.rounds(&|| Box::new(Striking::new(self))),
        }
    }

    /// The sides' strikes are independent, and quick to work out afresh.
    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        let dice = Side::both(|side| self.sides[side].most_wounds() as f64 / 2.0 + 1.0);
        let strikes = Side::BOTH.into_iter().map(|side| {
            let strike = &self.sides[side].strike;
            let rows = if strike.is_two_fold() {
                dice[side] / 3.0 + 1.0
            } else {
                1.0
            };
            let each =
                dice[side] * rows * (100.0 + 2.0 * (dice[side] + strike.blocks.len() as f64));
            Cost::new(self.sizes(side) as f64 * each, 0.0)
        });
        let volley = |side: &Troops| side.volley.len() as f64 + 1.0;
        let volleys: f64 = self.sides.iter().map(volley).product();
        let rest = match self.max_rounds {
            Some(most) => {
                let outcomes = dice[0].min(self.states(Side::Defender))
                    * dice[1].min(self.states(Side::Attacker));
                let moves = outcomes * (self.all_states() / 3.0 + volleys.min(self.all_states()));
                Cost::of_chain(self.all_states(), moves, most.min(200))
            }
            None => Cost::new(40.0 * dice[0] * dice[1], 40.0 * dice[0] * dice[1]),
        };
        strikes.sum::<Cost>() + rest
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        let wounds = Wounds::new(self, task)?;
        if let Some(max_rounds) = self.max_rounds {
            return exact::solve(&wounds, max_rounds, task);
        }
        let mut suffered = Vec::new();
        wounds.exchange([0; 2], true, |wounds, chance| {
            suffered.push((wounds.map(|n| n as u16), chance))
        });
        task.step(1.0)?;
        Ok(Tally::of_round(suffered.into_iter().collect(), true))
    }

    /// Soak, charges, volleys and blocks all go with the size of a roster's force.
    fn holds_smaller_armies(&self) -> bool {
        let is_plain = self.sides.iter().all(|side| {
            side.units.groups().len() == 1
                && side.soak == 0
                && side.strike.blocks.is_empty()
                && side.breaks_at == side.units.len()
        });
        is_plain
            && !self.has_an_opening()
            && self.max_rounds.is_some()
            && self.own_cost().is_under(5.0)
    }

    fn smaller_armies(&self, _: &[&Joint], task: Task) -> Result<Option<Wins>> {
        let all = self.sides.each_ref().map(|side| side.units.len());
        let start = |units: [usize; 2]| State {
            is_under_way: true,
            taken: Side::both(|side| (all[side] - units[side]) as u16 * self.sides[side].toughness),
        };
        let wounds = Wounds::new(self, task)?;
        Wins::find(&wounds, all, start, self.max_rounds.unwrap_or(1), task)
    }
}

/// A clash, and the chance of each number of wounds that each side can inflict.
struct Wounds<'a> {
    clash: &'a Clash,
    volleys: [Vec<f64>; 2],
    /// By the side's own losses.
    usual: [Vec<Vec<f64>>; 2],
    charging: [Vec<Vec<f64>>; 2],
    states: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    /// Whether any volleys and charges are over.
    is_under_way: bool,
    taken: [u16; 2],
}

impl<'a> Wounds<'a> {
    fn new(clash: &'a Clash, task: Task) -> Result<Self> {
        let (volleys, usual, charging) = Default::default();
        let mut all = Self {
            clash,
            volleys,
            usual,
            charging,
            states: clash.all_states(),
        };
        for side in Side::BOTH {
            let troops = &clash.sides[side];
            all.volleys[side] = troops.strike.wounds(&troops.volley, task)?;
            for lost in 0..clash.sizes(side) {
                let wounds = |charges| troops.strike.wounds(&clash.dice(side, lost, charges), task);
                all.usual[side].push(wounds(false)?);
                all.charging[side].extend((troops.charge > 0).then(|| wounds(true)).transpose()?);
            }
        }
        Ok(all)
    }

    /// Each number of wounds that a side can inflict after taking some damage, and its chance.
    fn strike(&self, side: Side, taken: u16, charges: bool) -> impl Iterator<Item = (usize, f64)> {
        let troops = &self.clash.sides[side];
        let by_losses = if charges && troops.charge > 0 {
            &self.charging
        } else {
            &self.usual
        };
        let chances = by_losses[side].get(troops.lost(taken));
        possible(chances.map_or(&[1.0], Vec::as_slice))
    }

    /// Gives `each` the wounds that both sides can suffer in one exchange of blows.
    fn exchange(&self, taken: [u16; 2], charges: bool, mut each: impl FnMut([usize; 2], f64)) {
        let first = self.clash.first.unwrap_or(Side::Attacker);
        let (second, mut suffered) = (first.enemy(), [0; 2]);
        for (wounds, chance) in self.strike(first, taken[first], charges) {
            // Sides that strike together have not yet felt each other's blows.
            let felt = self.clash.first.map_or(0, |_| wounds);
            let hurt = self.clash.wounded(second, taken[second], felt);
            for (reply, other) in self.strike(second, hurt, charges) {
                (suffered[second], suffered[first]) = (wounds, reply);
                each(suffered, product(chance, other));
            }
        }
    }
}

fn possible(chances: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    chances
        .iter()
        .copied()
        .enumerate()
        .filter(|&(_, chance)| chance > 0.0)
}

impl Chain for Wounds<'_> {
    type State = State;

    fn start(&self) -> State {
        State {
            is_under_way: !self.clash.has_an_opening(),
            taken: [0; 2],
        }
    }

    fn quits(&self, state: &State) -> [bool; 2] {
        self.clash.quits(state.taken)
    }

    fn losses(&self, state: &State) -> [u16; 2] {
        self.clash.losses(state.taken)
    }

    fn moves(&self, state: &State, task: Task) -> Result<Vec<(State, f64)>> {
        let (is_under_way, taken) = (state.is_under_way, state.taken);
        let (clash, mut moves) = (self.clash, Vec::<(State, f64)>::new());
        let most = clash.sides.each_ref().map(|side| side.most_damage());
        let damage = Side::both(|side| clash.sides[side.enemy()].strike.damage);
        let wounded = |taken: [u16; 2], wounds: [usize; 2]| {
            Side::both(|side| most[side].min(taken[side] + wounds[side] as u16 * damage[side]))
        };
        let fire = |side: Side| match is_under_way {
            true => possible(&[1.0]),
            false => possible(&self.volleys[side]),
        };
        let mut end_round = |taken: [u16; 2], chance| {
            let state = State {
                is_under_way: true,
                taken: Side::both(|side| clash.kept(side, taken[side])),
            };
            match moves.last_mut() {
                Some((last, sum)) if *last == state => *sum += chance,
                _ => moves.push((state, chance)),
            }
        };
        for (on_defender, one) in fire(Side::Attacker) {
            for (on_attacker, other) in fire(Side::Defender) {
                task.check()?;
                let shot = wounded(taken, [on_attacker, on_defender]);
                let so_far = product(one, other);
                if clash.quits(shot) != [false; 2] {
                    end_round(shot, so_far);
                    continue;
                }
                self.exchange(shot, !is_under_way, |wounds, chance| {
                    end_round(wounded(shot, wounds), product(so_far, chance))
                });
            }
        }
        Ok(moves)
    }

    fn share(&self, _: &State) -> f64 {
        1.0 / self.states
    }
}
