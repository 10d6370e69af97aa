//! Where units stand together a battle is a fight, and losses say which kinds are left.

use super::measures::{self, Toll, Troops};
use crate::dice::{Die, Side};
use crate::engine::Matchup;
use crate::error::Result;
use crate::mechanics::forces::{FORCE, MODIFIER};
use crate::mechanics::{Reading, Roller, Rules, Story};
use crate::odds::{Distribution, Tally};
use crate::settings::Cell;

#[derive(Debug)]
pub struct Together {
    fight: Reading,
    armies: [Vec<Troops>; 2],
    /// The places of each side's kinds in the order in which they are lost, if that is fixed.
    orders: [Option<Vec<usize>>; 2],
}

impl Together {
    pub fn new(fight: Reading, armies: [Vec<Troops>; 2], cell: &Cell) -> Self {
        let orders = Side::both(|side| match armies[side].len() {
            1 => Some(vec![0]),
            _ => (fight.kinds_lost(side)).or_else(|| by_dice(&fight, &armies[side], cell, side)),
        });
        Self {
            fight,
            armies,
            orders,
        }
    }

    /// What a side has of each kind after so many losses.
    fn left(&self, side: Side, mut lost: usize) -> Option<Vec<usize>> {
        let mut left = Vec::from_iter(self.armies[side].iter().map(|kind| kind.count));
        for &kind in self.orders[side].as_ref()? {
            let taken = lost.min(left[kind]);
            left[kind] -= taken;
            lost -= taken;
        }
        Some(left)
    }

    fn toll(&self, side: Side, tally: &Tally) -> Option<Toll> {
        let army = &self.armies[side];
        let (mut points, mut kinds) = (Vec::new(), vec![Vec::new(); army.len()]);
        for (lost, weight) in tally.sides.iter() {
            let left = self.left(side, lost[side].into())?;
            if Troops::points(army).is_some() {
                points.push((Troops::points_lost(army, &left), weight));
            }
            for (kind, left) in kinds.iter_mut().zip(left) {
                kind.push((left as i32, weight));
            }
        }
        Some(Toll {
            points: points.into_iter().collect(),
            left: kinds.into_iter().map(FromIterator::from_iter).collect(),
        })
    }
}

/// The order of loss of kinds that differ only in their dice. Ties go in the order written.
fn by_dice(fight: &Reading, army: &[Troops], cell: &Cell, side: Side) -> Option<Vec<usize>> {
    let groups = fight.order_of_loss(side)?;
    let dice: Vec<Die> = cell
        .force(&FORCE[side])
        .dice(cell.number(&MODIFIER[side]))
        .collect();
    let (mut ranks, mut first) = (Vec::new(), 0);
    for kind in army {
        let die = dice.get(first)?;
        ranks.push(
            groups
                .iter()
                .position(|group| group.die.rerolling(None) == *die)?,
        );
        first += kind.count;
    }
    let mut order = Vec::from_iter(0..army.len());
    order.sort_by_key(|&kind| ranks[kind]);
    Some(order)
}

impl Rules for Together {
    fn matchup(&self) -> &dyn Matchup {
        self.fight.matchup()
    }

    fn read(&self, tally: &Tally) -> Vec<Distribution> {
        let tolls = Side::both(|side| self.toll(side, tally).unwrap_or_default());
        measures::read(tally, &self.armies, tolls)
    }

    fn kinds_lost(&self, side: Side) -> Option<Vec<usize>> {
        self.orders[side].clone()
    }

    fn tell(&self, roller: &mut Roller) -> Result<Story> {
        let mut story = self.fight.tell(roller)?;
        let lost = story.tally.sides.highest();
        for side in Side::BOTH {
            if let Some(left) = self.left(side, lost[side].into()) {
                let left = Troops::tell_left(&self.armies[side], &left);
                story.say(format!("left to the {side}: {left}."));
            }
        }
        Ok(story)
    }
}
