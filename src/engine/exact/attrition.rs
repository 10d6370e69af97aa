//! Exact attrition, by listing every way in which each side's dice can line up.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::chain::{Chain, FADED, solve};
use super::cost::Cost;
use crate::dice::{Die, Side};
use crate::mechanics::Ending;
use crate::mechanics::scrud::{Army, Fight, Line};
use crate::odds::Tally;

type Lines = Rc<Vec<(Line, f64)>>;

struct Attrition<'a> {
    fight: &'a Fight,
    lines: RefCell<BTreeMap<Vec<Die>, Lines>>,
}

/// The units lost, and the modifiers worn away: any defeat raises the pair. Then the armies.
type State = (usize, i32, [Army; 2]);

impl Attrition<'_> {
    fn state(&self, armies: [Army; 2]) -> State {
        let units = armies.iter().flat_map(|army| &army.units);
        let worn = -units.map(|unit| i32::from(unit.modifier)).sum::<i32>();
        (self.fight.lost(&armies).iter().sum(), worn, armies)
    }

    /// Units of one kind are alike, so only rolls in which their scores fall in order are kept.
    fn lines(&self, dice: &[Die]) -> Lines {
        let list = || {
            let mut rolls = BTreeMap::from([(Vec::<i8>::new(), 1.0)]);
            for (rank, &die) in dice.iter().enumerate() {
                let alike_from = dice[..rank].partition_point(|&better| better > die);
                let mut longer = BTreeMap::new();
                for (roll, chance) in &rolls {
                    for score in die.scores(self.fight.all.clamp) {
                        let mut roll = [roll, &[score][..]].concat();
                        roll[alike_from..].sort_unstable();
                        *longer.entry(roll).or_default() += chance / f64::from(die.sides);
                    }
                }
                rolls = longer;
            }
            Rc::new(
                rolls
                    .into_iter()
                    .map(|(roll, chance)| (Line::of(roll), chance))
                    .collect(),
            )
        };
        self.lines
            .borrow_mut()
            .entry(dice.to_vec())
            .or_insert_with(list)
            .clone()
    }
}

impl Chain for Attrition<'_> {
    type State = State;

    fn start(&self) -> State {
        self.state(self.fight.start())
    }

    fn ending(&self, (.., armies): &State) -> Option<Ending> {
        let stalled = || self.fight.is_stalled_between(armies);
        self.fight
            .ending(self.fight.lost(armies))
            .or_else(|| stalled().then_some(Ending::Stalemate))
    }

    fn record(&self, (.., armies): &State) -> [u16; 2] {
        self.fight.lost(armies).map(|lost| lost as u16)
    }

    fn moves(&self, (.., armies): &State) -> Vec<(State, f64)> {
        let [ours, theirs] =
            Side::BOTH.map(|side| self.lines(self.fight.front(side, &armies[side])));
        let mut moves: BTreeMap<[Army; 2], f64> = BTreeMap::new();
        let mut after = armies.clone();
        for (attacker, chance) in ours.iter() {
            for (defender, other) in theirs.iter() {
                Side::BOTH
                    .into_iter()
                    .for_each(|side| after[side].restore(&armies[side]));
                self.fight.clash(&mut after, [attacker, defender]);
                match moves.get_mut(&after) {
                    Some(sum) => *sum += chance * other,
                    None => drop(moves.insert(after.clone(), chance * other)),
                }
            }
        }
        moves
            .into_iter()
            .map(|(armies, chance)| (self.state(armies), chance))
            .collect()
    }
}

pub fn tally(fight: &Fight) -> Tally {
    solve(
        &Attrition {
            fight,
            lines: RefCell::default(),
        },
        fight.max_rounds,
        FADED,
    )
}

/// Counts each side's armies, and their rolls, as multisets of (modifier, face).
pub fn cost(fight: &Fight) -> Cost {
    if fight.is_stalled_between(&fight.start()) {
        return Cost::default();
    }
    let multisets = |kinds: f64, size: usize| {
        (1..=size)
            .map(|n| (kinds + n as f64 - 1.0) / n as f64)
            .product::<f64>()
    };
    let [ours, theirs] = Side::BOTH.map(|side| {
        let (mut armies, mut rolls) = (1.0, 1.0);
        let mut unrolled = fight.frontage[side];
        for &(die, count) in fight.all.pools[side].groups() {
            let steps = f64::from(die.modifier + 3).max(1.0);
            let rolled = count.min(unrolled);
            armies *= multisets(steps + 1.0, count);
            rolls *= multisets(steps * f64::from(die.sides) + 1.0, rolled)
                * multisets(steps + 1.0, count - rolled);
            unrolled -= rolled;
        }
        (armies, rolls)
    });
    let states = ours.0
        * theirs.0
        * if fight.carry {
            fight.defeats_per_loss.clamp(1, 3) as f64
        } else {
            1.0
        };
    Cost::new(
        15.0 * ours.1 * theirs.1 + 5000.0 * states,
        1000.0 * states + 100.0 * (ours.1 + theirs.1),
    )
}
