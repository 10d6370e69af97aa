//! Cancel-and-sum fought to the finish, the plain way.

use super::{Round, Scoring};
use crate::dice::Side;
use crate::mechanics::Ending;

#[derive(Clone, Debug)]
pub struct Fight {
    pub first: Round,
    pub scoring: Scoring,
    pub strength: [u16; 2],
    /// The lowest row that makes a side quit.
    pub quit_row: Option<usize>,
    /// The lowest row that disorders a side, if that costs it dice.
    pub disorder_row: Option<usize>,
    pub disorder_dice: usize,
    pub max_rounds: usize,
}

/// One side between rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standing {
    pub lost: u16,
    /// Whether it has stopped rolling some dice.
    pub disordered: bool,
    pub quits: bool,
}

impl Fight {
    pub fn key(&self, key: &mut Vec<i32>) {
        self.first.key(key);
        self.scoring.key(key);
        key.extend(self.strength.map(i32::from));
        key.extend([self.quit_row, self.disorder_row].map(|row| row.map_or(-1, |row| row as i32)));
        key.extend([self.disorder_dice as i32, self.max_rounds as i32]);
    }

    /// Which of the four [`Self::phases`] a fight is in.
    #[inline]
    pub fn phase(sides: &[Standing; 2]) -> usize {
        usize::from(sides[0].disordered) + 2 * usize::from(sides[1].disordered)
    }

    /// The dice and their scoring when neither side is disordered, the attacker, the defender,
    /// and both.
    pub fn phases(&self) -> [(Round, Scoring); 4] {
        std::array::from_fn(|phase| {
            let pools = Side::BOTH.map(|side| {
                let (pool, disordered) = (&self.first.pools[side], phase >> side as usize & 1);
                pool.ranks(0..pool.len().saturating_sub(disordered * self.disorder_dice))
            });
            let round = Round {
                pools,
                ..self.first
            };
            let scoring = Scoring {
                armed: round.armed(),
                ..self.scoring.clone()
            };
            (round, scoring)
        })
    }

    /// A side after it suffers a row.
    #[inline]
    pub fn suffer(&self, side: Side, before: Standing, row: usize) -> Standing {
        let reaches = |first: Option<usize>| first.is_some_and(|first| row >= first);
        let lost = i32::from(before.lost) + self.scoring.ladder().losses(row);
        let lost = lost.min(self.strength[side].into()) as u16;
        let has_dice = !self.first.pools[side].is_empty();
        Standing {
            lost,
            disordered: before.disordered || has_dice && reaches(self.disorder_row),
            quits: lost == self.strength[side] || reaches(self.quit_row),
        }
    }

    /// Both sides after each inflicts a row.
    #[inline]
    pub fn after(&self, sides: [Standing; 2], inflicts: [usize; 2]) -> [Standing; 2] {
        Side::BOTH.map(|side| self.suffer(side, sides[side], inflicts[side.enemy()]))
    }

    #[inline]
    pub fn ending(sides: &[Standing; 2]) -> Option<Ending> {
        Ending::of([sides[0].quits, sides[1].quits])
    }
}
