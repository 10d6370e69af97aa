//! Exact attrition, by listing every way in which each side's dice can line up.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::fight::{Army, Fight, LineUp};
use crate::dice::{Die, Side};
use crate::engine::Task;
use crate::engine::exact::{self, Chain, Cost};
use crate::error::Result;
use crate::odds::Tally;

type Lines = Rc<Vec<(LineUp, f64)>>;

struct Attrition<'a> {
    fight: &'a Fight,
    lines: RefCell<BTreeMap<Vec<Die>, Lines>>,
    /// About how many pairs of lines will meet.
    clashes: f64,
}

/// Any defeat raises the units lost, or else the modifiers worn away.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    lost: usize,
    worn: i32,
    armies: [Army; 2],
}

impl Attrition<'_> {
    fn state(&self, armies: [Army; 2]) -> State {
        let units = armies.iter().flat_map(|army| &army.units);
        let worn = -units.map(|unit| i32::from(unit.modifier)).sum::<i32>();
        State {
            lost: self.fight.lost(&armies).iter().sum(),
            worn,
            armies,
        }
    }

    fn both_lines(&self, armies: &[Army; 2]) -> [Lines; 2] {
        Side::both(|side| self.lines(self.fight.front(side, &armies[side])))
    }

    /// Units of one kind are alike, so only rolls in which their scores fall in order are kept.
    fn lines(&self, dice: &[Die]) -> Lines {
        let list = || {
            let mut rolls = BTreeMap::from([(Vec::<i8>::new(), 1.0)]);
            for (rank, &die) in dice.iter().enumerate() {
                let alike_from = dice[..rank].partition_point(|&better| better > die);
                let mut longer = BTreeMap::new();
                for (roll, chance) in &rolls {
                    for (face, score) in (1..).zip(die.scores(self.fight.all.clamp)) {
                        let mut roll = [roll, &[score][..]].concat();
                        roll[alike_from..].sort_unstable();
                        *longer.entry(roll).or_default() += chance * die.chance(|own| own == face);
                    }
                }
                rolls = longer;
            }
            let lined_up = |(roll, chance)| (LineUp::of(roll), chance);
            Rc::new(rolls.into_iter().map(lined_up).collect())
        };
        let mut known = self.lines.borrow_mut();
        known.entry(dice.to_vec()).or_insert_with(list).clone()
    }
}

impl Chain for Attrition<'_> {
    type State = State;

    fn start(&self) -> State {
        self.state(self.fight.start())
    }

    fn quits(&self, state: &State) -> [bool; 2] {
        self.fight.quits(self.fight.lost(&state.armies))
    }

    fn losses(&self, state: &State) -> [u16; 2] {
        self.fight.lost(&state.armies).map(|lost| lost as u16)
    }

    fn moves(&self, State { armies, .. }: &State, task: Task) -> Result<Vec<(State, f64)>> {
        if self.fight.is_stalled_between(armies) {
            return Ok(Vec::new());
        }
        let [ours, theirs] = self.both_lines(armies);
        let mut moves: BTreeMap<[Army; 2], f64> = BTreeMap::new();
        let mut after = armies.clone();
        for (attacker, chance) in ours.iter() {
            task.check()?;
            for (defender, other) in theirs.iter() {
                after[0].restore(&armies[0]);
                after[1].restore(&armies[1]);
                self.fight.clash(&mut after, [attacker, defender]);
                match moves.get_mut(&after) {
                    Some(sum) => *sum += chance * other,
                    None => drop(moves.insert(after.clone(), chance * other)),
                }
            }
        }
        Ok(moves
            .into_iter()
            .map(|(armies, chance)| (self.state(armies), chance))
            .collect())
    }

    fn share(&self, state: &State) -> f64 {
        let [ours, theirs] = self.both_lines(&state.armies);
        ours.len() as f64 * theirs.len() as f64 / self.clashes
    }
}

pub fn work_out(fight: &Fight, task: Task) -> Result<Tally> {
    let clashes = Ways::of(fight, Side::Attacker).rolls * Ways::of(fight, Side::Defender).rolls;
    let chain = Attrition {
        fight,
        lines: RefCell::default(),
        clashes,
    };
    exact::solve(&chain, fight.max_rounds, task)
}

/// A side's armies, and their rolls, counted as multisets of a modifier and a face.
struct Ways {
    armies: f64,
    rolls: f64,
}

impl Ways {
    fn of(fight: &Fight, side: Side) -> Self {
        let multisets = |kinds: f64, size: usize| {
            (1..=size)
                .map(|n| (kinds + n as f64 - 1.0) / n as f64)
                .product::<f64>()
        };
        let mut ways = Self {
            armies: 1.0,
            rolls: 1.0,
        };
        let mut unrolled = fight.frontage[side];
        for group in fight.all.pools[side].groups() {
            let steps = f64::from(group.die.modifier + 3).max(1.0);
            let rolled = group.count.min(unrolled);
            ways.armies *= multisets(steps + 1.0, group.count);
            ways.rolls *= multisets(steps * f64::from(group.die.sides) + 1.0, rolled);
            ways.rolls *= multisets(steps + 1.0, group.count - rolled);
            unrolled -= rolled;
        }
        ways
    }
}

pub fn cost(fight: &Fight) -> Cost {
    if fight.is_stalled_between(&fight.start()) {
        return Cost::default();
    }
    let [ours, theirs] = Side::both(|side| Ways::of(fight, side));
    let carried = if fight.carry {
        fight.defeats_per_loss.clamp(1, 3)
    } else {
        1
    };
    let states = ours.armies * theirs.armies * carried as f64;
    let nanoseconds = 15.0 * ours.rolls * theirs.rolls + 5000.0 * states;
    let bytes = 1000.0 * states + 100.0 * (ours.rolls + theirs.rolls);
    Cost::new(nanoseconds, bytes)
}
