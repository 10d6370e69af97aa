//! Attrition by the plain rules, a lane at a time, for a side with more kinds of dice than the
//! vector path has room for.

use super::super::fight::{Army, Fight, LineUp};
use crate::dice::Side;
use crate::engine::simulate::{FightKernel, LANES, Lanes, Standings, VectorRoller};

pub struct OneByOne {
    fight: Fight,
    lanes: Vec<[Army; 2]>,
}

impl OneByOne {
    pub fn new(fight: &Fight) -> Self {
        Self {
            fight: fight.clone(),
            lanes: vec![fight.start(); LANES],
        }
    }
}

impl FightKernel for OneByOne {
    fn round(&mut self, roller: &mut VectorRoller, fresh: &Lanes<bool>, standings: &mut Standings) {
        let fight = &self.fight;
        for (lane, armies) in self.lanes.iter_mut().enumerate() {
            if fresh[lane] {
                *armies = fight.start();
            }
            let lines = Side::both(|side| {
                let front = fight.front(side, &armies[side]).iter();
                LineUp::of(front.map(|die| die.score(die.roll(&mut roller.rng), fight.all.clamp)))
            });
            fight.clash(armies, lines.each_ref());
            let lost = fight.lost(armies);
            for side in Side::BOTH {
                standings.losses[side][lane] = lost[side] as u16;
                standings.quits[side][lane] = fight.quits(lost)[side];
            }
        }
    }

    fn is_stalled(&mut self, lane: usize) -> bool {
        self.fight.is_stalled_between(&self.lanes[lane])
    }
}
