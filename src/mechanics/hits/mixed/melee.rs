//! Two mixed forces, and what damage does to them.

use crate::dice::{Die, Pool, Side};
use crate::mechanics::hits::strike::{Critical, Strike};

/// One round, or a fight. How a side stands is the damage that it has taken, what it soaked included.
#[derive(Clone, Debug, Hash)]
pub struct Melee {
    pub sides: [Ranks; 2],
    /// Without one, the sides strike together.
    pub first: Option<Side>,
    pub carry: bool,
    /// `None` for one round.
    pub max_rounds: Option<usize>,
}

/// One side's units.
#[derive(Clone, Debug, Hash)]
pub struct Ranks {
    /// In the order in which they are lost. There is at least one.
    pub kinds: Vec<Kind>,
    /// Dice like the best unit that still stands, besides the kinds' own.
    pub charge: usize,
    pub soak: u16,
    pub blocks: Pool,
    pub block_on: i8,
    /// The losses at which it quits.
    pub breaks_at: usize,
}

#[derive(Clone, Debug, Hash)]
pub struct Kind {
    pub name: String,
    /// Its place in the force as that was written.
    pub place: usize,
    pub count: usize,
    pub die: Die,
    /// Of each unit that stands.
    pub attacks: usize,
    /// Of all of its starting units together.
    pub charge: usize,
    pub volley: Pool,
    pub strike: Strike,
    pub pierce: i8,
    pub save_on: Option<i8>,
    pub toughness: u16,
}

/// Which of a side's dice strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blow {
    Volley,
    Charge,
    Usual,
}

impl Kind {
    pub fn has_unstoppable_hits(&self) -> bool {
        self.strike.critical == Critical::Unstoppable
    }
}

impl Ranks {
    pub fn units(&self) -> usize {
        self.kinds.iter().map(|kind| kind.count).sum()
    }

    pub fn most_dice(&self) -> usize {
        let own = |kind: &Kind| kind.count * kind.attacks + kind.charge;
        self.charge + self.kinds.iter().map(own).sum::<usize>()
    }

    /// The most damage that one of its blows can do.
    pub fn most_inflicted(&self) -> usize {
        let damage = self.kinds.iter().map(|kind| kind.strike.damage).max();
        2 * self.most_dice() * usize::from(damage.unwrap_or(0))
    }

    /// The damage that removes every unit.
    pub fn most_damage(&self) -> u16 {
        let own = |kind: &Kind| kind.toughness * kind.count as u16;
        self.soak + self.kinds.iter().map(own).sum::<u16>()
    }

    /// The units that so much damage removes, and the damage left over on the next.
    pub fn toll(&self, taken: u16) -> (usize, u16) {
        let (mut lost, mut left) = (0, taken.saturating_sub(self.soak));
        for kind in &self.kinds {
            let removed = kind.count.min((left / kind.toughness).into());
            lost += removed;
            left -= removed as u16 * kind.toughness;
            if removed < kind.count {
                return (lost, left);
            }
        }
        (lost, 0)
    }

    pub fn lost(&self, taken: u16) -> usize {
        self.toll(taken).0
    }

    pub fn quits(&self, taken: u16) -> bool {
        self.lost(taken) >= self.breaks_at
    }

    /// Each kind, and how many of it stand after so many losses.
    pub fn standing(&self, mut lost: usize) -> impl Iterator<Item = (&Kind, usize)> {
        self.kinds.iter().map(move |kind| {
            let own = lost.min(kind.count);
            lost -= own;
            (kind, kind.count - own)
        })
    }

    /// The kind on which a wound falls: that of the unit next to be lost, or else the last.
    pub fn target(&self, taken: u16) -> &Kind {
        let mut standing = self.standing(self.lost(taken));
        let next = standing.find(|&(_, left)| left > 0);
        next.map_or(&self.kinds[self.kinds.len() - 1], |(kind, _)| kind)
    }

    /// The dice of each kind, once the side has taken so much damage.
    pub fn dice(&self, taken: u16, blow: Blow) -> Vec<Pool> {
        let lost = self.lost(taken);
        let standing = self.standing(lost).filter(|&(_, left)| left > 0);
        let best = standing
            .max_by_key(|(kind, _)| kind.die)
            .map(|(kind, _)| kind.place);
        let of_kind = |(kind, left): (&Kind, usize)| {
            let charge = kind.charge + self.charge * usize::from(best == Some(kind.place));
            match blow {
                _ if lost >= self.breaks_at => Pool::default(),
                Blow::Volley => kind.volley.clone(),
                Blow::Charge => Pool::new([(kind.die, left * kind.attacks + charge)]),
                Blow::Usual => Pool::new([(kind.die, left * kind.attacks)]),
            }
        };
        self.standing(lost).map(of_kind).collect()
    }
}

impl Melee {
    /// Whether the first round differs from the rest.
    pub fn has_an_opening(&self) -> bool {
        let opens = |kind: &Kind| kind.charge > 0 || !kind.volley.is_empty();
        (self.sides.iter()).any(|side| side.charge > 0 || side.kinds.iter().any(opens))
    }

    /// The damage that is kept at the end of a round.
    pub fn kept(&self, taken: [u16; 2]) -> [u16; 2] {
        Side::both(|side| {
            let own = &self.sides[side];
            let taken = taken[side].min(own.most_damage());
            if self.carry {
                taken
            } else {
                taken - own.toll(taken).1
            }
        })
    }

    pub fn losses(&self, taken: [u16; 2]) -> [u16; 2] {
        Side::both(|side| self.sides[side].lost(taken[side]) as u16)
    }

    pub fn quits(&self, taken: [u16; 2]) -> [bool; 2] {
        Side::both(|side| self.sides[side].quits(taken[side]))
    }
}
