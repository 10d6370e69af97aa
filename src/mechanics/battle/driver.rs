//! Fights battles in which units pair off, as quickly as it can. [`super::tell`] is the plain way.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rand::{Rng, RngExt};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::draw::{After, Draw};
use super::paired::{BattleRules, Pairs};
use crate::dice::Side;
use crate::engine::{Task, parallel};
use crate::error::Result;
use crate::mechanics::step::{Fighter, Hurt, MOST_SUPPORT, Status, Step};
use crate::odds::Ending;

/// The state of a unit that has left the field.
const QUIT: u16 = u16::MAX;
const SUPPORTS: usize = MOST_SUPPORT as usize + 1;
/// Past any of these limits, dice are rolled, so that the odds that are kept stay small.
const MOST_DRAWS: usize = 2 << 20;
const MOST_STRENGTHS_MULTIPLIED: usize = 2500;
const MOST_OUTCOMES: usize = 400;

/// Each side's kinds, ready to fight in armies of any size.
pub struct Driver {
    rules: BattleRules,
    pairs: Pairs,
    /// In the order of the pairs.
    steps: Vec<Option<Box<dyn Step + Send + Sync>>>,
    states: [States; 2],
    /// For each support and each two states, what a round does. Each is found when first needed.
    draws: Vec<OnceLock<Draw>>,
    /// Where the draws for each support start.
    starts: [[usize; SUPPORTS]; SUPPORTS],
}

/// Numbers every state in which one side's units can be: a kind, and what it has been through.
#[derive(Default)]
struct States {
    /// For each kind, that of a fresh unit. Its others follow.
    fresh: Vec<u16>,
    strengths: Vec<u8>,
    all: Vec<(usize, Fighter)>,
}

impl States {
    fn new(strengths: Vec<u8>) -> Self {
        let mut states = Self::default();
        for (kind, &strength) in strengths.iter().enumerate() {
            states.fresh.push(states.all.len() as u16);
            states.all.push((kind, Fighter::default()));
            for losses in 0..strength {
                for status in [Status::STEADY, Status::DISORDERED] {
                    let (is_engaged, hurt) = (true, Hurt { losses, status });
                    states.all.push((kind, Fighter { is_engaged, hurt }));
                }
            }
        }
        Self {
            strengths,
            ..states
        }
    }

    fn after_a_round(&self, kind: usize, unit: Fighter) -> u16 {
        let Hurt { losses, status } = unit.hurt;
        match status.has_quit() || losses >= self.strengths[kind] {
            true => QUIT,
            false => self.fresh[kind] + 1 + 2 * u16::from(losses) + u16::from(status.0),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Unit {
    state: u16,
    /// In its army's list.
    place: u16,
}

#[derive(Clone, Copy, Default)]
struct Engagement {
    units: [Unit; 2],
    /// 1 for a side that has one of its odd helpers here.
    odd_helpers: [u8; 2],
}

/// Where one battle after another is fought. Its lists only grow, and are in use up to a count.
#[derive(Default)]
pub struct Field {
    free: [Vec<Unit>; 2],
    free_count: [usize; 2],
    engagements: Vec<Engagement>,
    engaged: usize,
    /// How many of each side's units have quit.
    pub lost: [usize; 2],
}

impl Driver {
    pub fn new(pairs: &Pairs, rules: BattleRules, task: Task) -> Result<Self> {
        let supports = rules.supports();
        let find_odds = |kinds| {
            task.check()?;
            let pair = pairs.get(kinds);
            let [ours, theirs] = pair.strength().map(usize::from);
            match ours * theirs <= MOST_STRENGTHS_MULTIPLIED {
                true => pair.odds(&supports, task.part(0.0)),
                false => Ok(None),
            }
        };
        let states = Side::both(|side| States::new(pairs.strengths(side)));
        let both = states[0].all.len() * states[1].all.len();
        let mut starts = [[0; SUPPORTS]; SUPPORTS];
        for (at, &[ours, theirs]) in supports.iter().enumerate() {
            starts[usize::from(ours)][usize::from(theirs)] = at * both;
        }
        let draws = Some(supports.len() * both).filter(|&draws| draws <= MOST_DRAWS);
        Ok(Self {
            rules,
            pairs: pairs.clone(),
            steps: parallel::try_map(pairs.all(), find_odds)?,
            states,
            draws: (0..draws.unwrap_or(0)).map(|_| OnceLock::new()).collect(),
            starts,
        })
    }

    pub fn rules(&self) -> BattleRules {
        self.rules
    }

    /// One battle, between armies that list each unit's kind. Gives its ending and its turns.
    pub fn fight(
        &self,
        armies: [&[u8]; 2],
        field: &mut Field,
        rng: &mut Xoshiro256PlusPlus,
        task: Task,
    ) -> Result<(Ending, usize)> {
        self.deploy(armies, field);
        let breaks_at = armies.map(|army| self.rules.breaks_at(army.len()));
        let mut turns = 0;
        loop {
            if let Some(ending) = Ending::of(Side::both(|side| field.lost[side] >= breaks_at[side]))
            {
                return Ok((ending, turns));
            }
            if turns == self.rules.max_rounds {
                return Ok((Ending::OutOfRounds, turns));
            }
            turns += 1;
            if turns % 64 == 0 {
                task.check()?;
            }

            self.pair_off(field, rng);
            let shares =
                Side::both(|side| self.rules.share_out(field.free_count[side], field.engaged));
            let engagements = &mut field.engagements[..field.engaged];
            for side in Side::BOTH {
                for at in 0..shares[side].odd {
                    engagements.swap(at, at + below(engagements.len() - at, rng));
                    engagements[at].odd_helpers[side] = 1;
                }
            }

            let mut has_changed = false;
            for Engagement { units, odd_helpers } in engagements.iter_mut() {
                let support = Side::both(|side| shares[side].each + odd_helpers[side]);
                let before = [units[0].state, units[1].state];
                let after = match self.draw(before, support, task)? {
                    Some(draw) if !draw.is_rolled() => draw.pick(rng.next_u64()),
                    _ => self.roll(before, support, rng)?,
                };
                has_changed |= after != before;
                (units[0].state, units[1].state) = (after[0], after[1]);
            }
            if !has_changed && self.is_stalled(engagements, shares.map(|own| own.range()), task)? {
                return Ok((Ending::Stalemate, turns));
            }
            field.clear_away();
        }
    }

    /// Counts what a side has of each kind on a field.
    pub fn count_left(&self, field: &Field, side: Side, left: &mut [usize]) {
        left.fill(0);
        let engaged = field.engagements[..field.engaged]
            .iter()
            .map(|pair| &pair.units[side]);
        for unit in field.free[side][..field.free_count[side]]
            .iter()
            .chain(engaged)
        {
            left[self.states[side].all[usize::from(unit.state)].0] += 1;
        }
    }

    fn deploy(&self, armies: [&[u8]; 2], field: &mut Field) {
        for side in Side::BOTH {
            let fresh = &self.states[side].fresh;
            let units = armies[side].iter().enumerate().map(|(place, &kind)| Unit {
                state: fresh[usize::from(kind)],
                place: place as u16,
            });
            field.free[side].clear();
            field.free[side].extend(units);
            field.free_count[side] = armies[side].len();
        }
        let room = armies[0].len().max(field.engagements.len());
        field.engagements.resize(room, Engagement::default());
        (field.engaged, field.lost) = (0, [0; 2]);
    }

    #[inline]
    fn pair_off(&self, field: &mut Field, rng: &mut Xoshiro256PlusPlus) {
        let [ours, theirs] = field.free_count;
        let new = ours.min(theirs).min(self.rules.frontage - field.engaged);
        if new == 0 {
            return;
        }
        // Those that are to fight go to the end of each list. If all of one side's do, their order
        // is of no account, as their opponents' is random.
        let unshuffled = Side::BOTH
            .into_iter()
            .find(|&side| field.free_count[side] == new);
        for side in Side::BOTH {
            let free = &mut field.free[side][..field.free_count[side]];
            if self.rules.is_listed {
                free.sort_by_key(|unit| std::cmp::Reverse(unit.place));
            } else if unshuffled != Some(side) {
                for last in (free.len() - new..free.len()).rev() {
                    free.swap(last, below(last + 1, rng));
                }
            }
        }
        for at in 1..=new {
            field.engagements[field.engaged] = Engagement {
                units: [field.free[0][ours - at], field.free[1][theirs - at]],
                odd_helpers: [0; 2],
            };
            field.engaged += 1;
        }
        field.free_count = [ours - new, theirs - new];
    }

    #[inline]
    fn draw(&self, states: After, support: [u8; 2], task: Task) -> Result<Option<&Draw>> {
        let start = self.starts[usize::from(support[0])][usize::from(support[1])];
        let place =
            start + usize::from(states[0]) * self.states[1].all.len() + usize::from(states[1]);
        let Some(slot) = self.draws.get(place) else {
            return Ok(None);
        };
        if let Some(draw) = slot.get() {
            return Ok(Some(draw));
        }
        // Threads that find the same one find it alike.
        let draw = self.find_draw(states, support, task)?;
        Ok(Some(slot.get_or_init(|| draw)))
    }

    #[cold]
    fn find_draw(&self, states: After, support: [u8; 2], task: Task) -> Result<Draw> {
        let (kinds, units) = self.units(states);
        let Some(step) = &self.steps[self.pairs.place(kinds)] else {
            return Ok(Draw::default());
        };
        let mut outcomes = BTreeMap::<After, f64>::new();
        step.outcomes(units, support, task.part(0.0), &mut |units, chance| {
            if chance > 0.0 {
                *outcomes.entry(self.after(kinds, units)).or_default() += chance;
            }
        })?;
        Ok(match outcomes.len() {
            ..=MOST_OUTCOMES => Draw::new(outcomes.into_iter().collect()),
            _ => Draw::default(),
        })
    }

    #[cold]
    fn roll(&self, states: After, support: [u8; 2], rng: &mut Xoshiro256PlusPlus) -> Result<After> {
        let (kinds, units) = self.units(states);
        Ok(self.after(kinds, self.pairs.get(kinds).roll(units, support, rng)?))
    }

    fn units(&self, states: After) -> ([usize; 2], [Fighter; 2]) {
        let [ours, theirs] = Side::both(|side| self.states[side].all[usize::from(states[side])]);
        ([ours.0, theirs.0], [ours.1, theirs.1])
    }

    fn after(&self, kinds: [usize; 2], units: [Fighter; 2]) -> After {
        Side::both(|side| self.states[side].after_a_round(kinds[side], units[side]))
    }

    /// Whether no pair can change, with the least or the most support that it may have.
    fn is_stalled(&self, pairs: &[Engagement], supports: [[u8; 2]; 2], task: Task) -> Result<bool> {
        for pair in pairs {
            let states = pair.units.map(|unit| unit.state);
            for ours in supports[0] {
                for theirs in supports[1] {
                    let draw = self.draw(states, [ours, theirs], task)?;
                    if !draw.is_some_and(|draw| draw.is_always(states)) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

impl Field {
    /// Takes away the units that have quit, and frees their opponents. Who quits cannot be
    /// foreseen, so each unit is written to every list, and only the counts depend on it.
    #[inline]
    fn clear_away(&mut self) {
        let (mut kept, mut free_count, mut lost) = (0, self.free_count, self.lost);
        for at in 0..self.engaged {
            let units = self.engagements[at].units;
            let quits = Side::both(|side| units[side].state == QUIT);
            for side in Side::BOTH {
                self.free[side][free_count[side]] = units[side];
                free_count[side] += usize::from(!quits[side] & quits[side.enemy()]);
                lost[side] += usize::from(quits[side]);
            }
            let odd_helpers = [0; 2];
            self.engagements[kept] = Engagement { units, odd_helpers };
            kept += usize::from(!(quits[0] | quits[1]));
        }
        (self.engaged, self.free_count, self.lost) = (kept, free_count, lost);
    }
}

/// A number under `end`, drawn in the same way whatever the width of a `usize`.
#[inline]
fn below(end: usize, rng: &mut Xoshiro256PlusPlus) -> usize {
    rng.random_range(0..end as u32) as usize
}
