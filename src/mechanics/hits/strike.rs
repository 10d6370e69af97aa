//! What one side's dice go through to become wounds, and the exact odds of that.

use crate::dice::{Die, Pool};
use crate::engine::Task;
use crate::error::Result;
use crate::odds::product;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Critical {
    None,
    ExtraHit,
    Unstoppable,
}

impl Critical {
    pub fn named(word: &str) -> Self {
        match word {
            "extra-hit" => Self::ExtraHit,
            "unstoppable" => Self::Unstoppable,
            _ => Self::None,
        }
    }
}

/// The striker's rolls, and its target's.
#[derive(Clone, Debug, Hash)]
pub struct Strike {
    pub hit_on: i8,
    pub critical: Critical,
    pub wound_on: Option<i8>,
    /// With the striker's pierce.
    pub save_on: Option<i8>,
    pub blocks: Pool,
    pub block_on: i8,
    pub damage: u16,
}

/// The chances of 0, 1 and 2 wounds that can be blocked, and of one that cannot.
struct OneDie {
    blockable: [f64; 3],
    unstoppable: f64,
}

impl Strike {
    pub fn hits(&self, die: &Die, face: u8) -> bool {
        die.score(face, false) >= self.hit_on
    }

    pub fn is_critical(&self, die: &Die, face: u8) -> bool {
        self.critical != Critical::None
            && self.hits(die, face)
            && die.pips(face) == die.pips(die.sides)
    }

    /// The faces of a d6 with which a hit wounds, and with which a wound is not saved.
    pub fn faces_through(&self) -> [u8; 2] {
        let reaching = |least: i8| Die::D6.faces_reaching(least, false);
        [
            self.wound_on.map_or(6, reaching),
            6 - self.save_on.map_or(0, reaching),
        ]
    }

    /// Whether unstoppable wounds have to be counted apart, because others may be blocked.
    pub fn is_two_fold(&self) -> bool {
        self.critical == Critical::Unstoppable && !self.blocks.is_empty()
    }

    /// The chance of each number of wounds from some dice, up to the most that is possible.
    pub fn wounds(&self, dice: &Pool, task: Task) -> Result<Vec<f64>> {
        let chances = self.before_blocks(dice, self.is_two_fold(), task)?;
        let blocked = blocked(&self.blocks, self.block_on);
        let mut wounds = Vec::new();
        for (unstoppable, row) in chances.iter().enumerate() {
            for (blocks, &chance) in blocked.iter().enumerate() {
                let (stopped, through) = row.split_at(blocks.min(row.len()));
                add(&mut wounds, unstoppable, &[stopped.iter().sum()], chance);
                add(&mut wounds, unstoppable, through, chance);
            }
        }
        while wounds.pop_if(|chance| *chance == 0.0).is_some() {}
        Ok(wounds)
    }

    /// The chances by the wounds that cannot be stopped, if those are counted `apart`, and then by
    /// the rest.
    pub fn before_blocks(&self, dice: &Pool, apart: bool, task: Task) -> Result<Vec<Vec<f64>>> {
        let mut chances = vec![vec![1.0]];
        for die in dice.dice() {
            task.check()?;
            let OneDie {
                blockable,
                unstoppable,
            } = self.of_one(&die, apart);
            let mut next: Vec<Vec<f64>> = chances
                .iter()
                .map(|row| convolve(row, &blockable))
                .collect();
            if unstoppable > 0.0 {
                next.push(Vec::new());
                for (row, more) in chances.iter().zip(&mut next[1..]) {
                    add(more, 0, row, unstoppable);
                }
            }
            chances = next;
        }
        Ok(chances)
    }

    /// Nothing is found by subtraction, so that what is impossible is exactly 0.
    fn of_one(&self, die: &Die, apart: bool) -> OneDie {
        let [wounding, unsaved] = self.faces_through();
        let through = f64::from(wounding * unsaved) / 36.0;
        let stopped = f64::from(36 - wounding * unsaved) / 36.0;
        let critical = die.chance(|face| self.is_critical(die, face));
        let ordinary = die.chance(|face| self.hits(die, face) && !self.is_critical(die, face));
        let none = die.chance(|face| !self.hits(die, face)) + ordinary * stopped;
        let one = ordinary * through;
        let (blockable, unstoppable) = match self.critical {
            Critical::ExtraHit => {
                let neither = critical * (stopped * stopped);
                let either = critical * (2.0 * stopped * through);
                let both = critical * (through * through);
                ([none + neither, one + either, both], 0.0)
            }
            _ if apart => ([none, one, 0.0], critical),
            Critical::Unstoppable | Critical::None => ([none, one + critical, 0.0], 0.0),
        };
        OneDie {
            blockable,
            unstoppable,
        }
    }
}

/// The chance of each number of blocks.
pub fn blocked(blocks: &Pool, block_on: i8) -> Vec<f64> {
    let mut blocked = vec![1.0];
    for die in blocks.dice() {
        let blocks = |face| die.score(face, false) >= block_on;
        let fails = die.chance(|face| !blocks(face));
        blocked = convolve(&blocked, &[fails, die.chance(blocks)]);
    }
    blocked
}

fn convolve(chances: &[f64], more: &[f64]) -> Vec<f64> {
    let mut sums = Vec::new();
    for (extra, &chance) in more.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
        add(&mut sums, extra, chances, chance);
    }
    sums
}

fn add(sums: &mut Vec<f64>, from: usize, chances: &[f64], weight: f64) {
    sums.resize(sums.len().max(from + chances.len()), 0.0);
    for (sum, &chance) in sums[from..].iter_mut().zip(chances) {
        *sum += product(chance, weight);
    }
}
