//! Attacks repeated with the strengths that are left, until a side quits.

use super::attack::{Attack, Effect, Strengths};
use super::roll::ThrowKernel;
use super::tell;
use crate::dice::Side;
use crate::engine::exact::{self, AnyWalk, Chain, Cost};
use crate::engine::simulate::{
    FightKernel, Kernel, LANES, Lanes, Pairs, Simulation, Standings, VectorRoller,
};
use crate::engine::{Matchup, Outline, Task};
use crate::error::Result;
use crate::mechanics::fight_measures::{read_causes, read_fight};
use crate::mechanics::{Roller, Rules, Story};
use crate::odds::{Distribution, Joint, Tally};

#[derive(Clone, Debug, Hash)]
pub struct Fight {
    pub attack: Attack,
    pub max_rounds: usize,
}

/// How a fight stands between rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    pub losses: [u16; 2],
    /// As an [`Effect`] numbers them.
    pub causes: [u16; 2],
}

impl Standing {
    pub fn quits(self) -> [bool; 2] {
        self.causes.map(|cause| cause > 0)
    }

    pub fn after(self, effect: Effect) -> Self {
        Self {
            losses: Side::both(|side| self.losses[side] + effect.losses[side]),
            causes: effect.causes,
        }
    }
}

/// A fight, with the odds of its rolls.
#[derive(Clone)]
pub struct Rounds<'a> {
    attack: &'a Attack,
    rows: Joint,
}

impl Attack {
    pub fn left(&self, standing: Standing) -> Strengths {
        Side::both(|side| self.strengths[side] - standing.losses[side])
    }

    fn next(&self, standing: Standing, rows: [u16; 2]) -> Standing {
        standing.after(self.round(self.left(standing), rows))
    }

    /// Whether none of these rolls could change anything.
    pub fn is_stalled(&self, standing: Standing, rows: &Joint) -> bool {
        rows.iter()
            .all(|(rows, _)| self.next(standing, rows) == standing)
    }
}

impl Rules for Fight {
    fn matchup(&self) -> &dyn Matchup {
        self
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let mut measures = read_fight(tally, self.attack.strengths.map(usize::from));
        measures.extend(read_causes(tally, self.quit_on()));
        measures
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        tell::fight(self, roller)
    }

    fn quit_on(&self) -> &[String] {
        self.attack.quit_on()
    }
}

impl Matchup for Fight {
    fn outline(&self) -> Outline {
        Outline {
            dice: Vec::new(),
            most: self.attack.strengths.map(usize::from),
            max_rounds: self.max_rounds,
            effort: 600,
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let kernel = LaneFights {
            attack: self.attack.clone(),
            possible: self.attack.throw.odds(),
            throw: self.attack.throw.kernel()?,
            standings: vec![Standing::default(); LANES],
        };
        simulation.fights(&|| Box::new(kernel.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        let (attack, [ours, theirs]) = (&self.attack, self.attack.strengths.map(f64::from));
        let states = match attack.table.codes.has_numbered_losses() {
            true => ours * theirs,
            false => ours + theirs,
        };
        let rolls = attack
            .table
            .dice
            .rows
            .len()
            .pow(attack.rollers().len() as u32) as f64;
        let rounds = self.max_rounds.min(100 + (ours + theirs) as usize);
        Cost::of_chain(states, states * rolls, rounds)
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        let rounds = Rounds {
            attack: &self.attack,
            rows: self.attack.throw.odds(),
        };
        exact::solve(&rounds, self.max_rounds, task)
    }
}

impl Chain for Rounds<'_> {
    type State = Standing;

    fn start(&self) -> Standing {
        Standing::default()
    }

    fn quits(&self, standing: &Standing) -> [bool; 2] {
        standing.quits()
    }

    fn losses(&self, standing: &Standing) -> [u16; 2] {
        standing.losses
    }

    fn causes(&self, standing: &Standing) -> Option<[u16; 2]> {
        Some(standing.causes)
    }

    fn moves(&self, &standing: &Standing, _: Task) -> Result<Vec<(Standing, f64)>> {
        let step = |(rows, chance)| (self.attack.next(standing, rows), chance);
        let mut moves = Vec::from_iter(self.rows.iter().map(step));
        moves.sort_by_key(|own| own.0);
        Ok(moves)
    }

    fn share(&self, _: &Standing) -> f64 {
        1.0 / self.attack.strengths.map(f64::from).iter().product::<f64>()
    }
}

/// The dice are rolled in all lanes at once, and the table is read for one lane at a time.
#[derive(Clone)]
struct LaneFights {
    attack: Attack,
    possible: Joint,
    throw: ThrowKernel,
    standings: Vec<Standing>,
}

impl FightKernel for LaneFights {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let mut rows = Pairs::default();
        self.throw.roll(roller, &mut rows);
        for (lane, standing) in self.standings.iter_mut().enumerate() {
            let before = if fresh[lane] {
                Standing::default()
            } else {
                *standing
            };
            *standing = self.attack.next(before, [rows[0][lane], rows[1][lane]]);
            for side in Side::BOTH {
                standings.losses[side][lane] = standing.losses[side];
                standings.causes[side][lane] = standing.causes[side];
                standings.quits[side][lane] = standing.causes[side] > 0;
            }
        }
    }

    fn check(&mut self) -> Result<()> {
        self.throw.check()
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        self.attack.is_stalled(self.standings[lane], &self.possible)
    }

    fn causes(&self) -> Option<usize> {
        Some(1 + self.attack.table.codes.conditions.len())
    }
}
