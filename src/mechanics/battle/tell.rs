//! A battle in which units pair off, by the plain rules and in words.

use super::measures::Troops;
use super::paired::{Count, Paired, Share};
use crate::dice::Side;
use crate::engine::Task;
use crate::error::Result;
use crate::mechanics::step::Fighter;
use crate::mechanics::{Roller, Story};
use crate::odds::Ending;
use crate::words::{count, distinct, list};

struct Unit {
    /// `Foot #2`.
    name: String,
    kind: usize,
    fighter: Fighter,
}

struct Teller<'a> {
    battle: &'a Paired,
    roller: &'a mut Roller,
    story: Story,
    /// In the order written, with those that have quit.
    units: [Vec<Unit>; 2],
    /// The places of the units in each.
    pairs: Vec<[usize; 2]>,
}

pub fn battle(battle: &Paired, roller: &mut Roller) -> Result<Story> {
    let mut teller = Teller {
        battle,
        roller,
        story: Story::default(),
        units: Side::both(|side| muster(&battle.armies[side])),
        pairs: Vec::new(),
    };
    let breaks_at = Side::both(|side| battle.rules.breaks_at(teller.units[side].len()));
    for side in Side::BOTH {
        if breaks_at[side] < teller.units[side].len() {
            let units = count(breaks_at[side], "unit");
            teller
                .story
                .say(format!("the {side} will quit once it has lost {units}."));
        }
    }

    let mut turns = 0;
    let ending = loop {
        match Ending::of(Side::both(|side| teller.lost(side) >= breaks_at[side])) {
            Some(ending) => break ending,
            None if turns == battle.rules.max_rounds => break Ending::OutOfRounds,
            None => turns += 1,
        }
        if !teller.turn(turns)? {
            break Ending::Stalemate;
        }
    };

    let length = count(turns, "turn");
    teller.story.say(match ending {
        Ending::AttackerWins => format!("after {length} the attacker holds the field."),
        Ending::DefenderWins => format!("after {length} the defender holds the field."),
        Ending::Draw => format!("after {length} both armies quit the field: a draw."),
        Ending::Stalemate => "the battle is undecided: no roll can change anything.".to_owned(),
        Ending::OutOfRounds => format!("night falls after {length}, with the battle undecided."),
    });
    let mut counted = Count::new(&battle.armies);
    let (lost, left) = (
        Side::both(|side| teller.lost(side)),
        Side::both(|side| teller.left(side)),
    );
    counted.add(ending, turns, lost, &left);
    teller.story.tally = counted.finish();
    Ok(teller.story)
}

fn muster(army: &[Troops]) -> Vec<Unit> {
    let mut units = Vec::new();
    for (kind, troops) in army.iter().enumerate() {
        for number in 1..=troops.count {
            let name = match troops.count {
                1 => troops.name.clone(),
                _ => format!("{} #{number}", troops.name),
            };
            let fighter = Fighter::default();
            units.push(Unit {
                name,
                kind,
                fighter,
            });
        }
    }
    units
}

impl Teller<'_> {
    fn lost(&self, side: Side) -> usize {
        self.units[side]
            .iter()
            .filter(|unit| unit.fighter.has_quit())
            .count()
    }

    fn left(&self, side: Side) -> Vec<usize> {
        let mut left = vec![0; self.battle.armies[side].len()];
        for unit in self.units[side]
            .iter()
            .filter(|unit| !unit.fighter.has_quit())
        {
            left[unit.kind] += 1;
        }
        left
    }

    /// The places of a side's units that are in the field and have no opponent.
    fn free(&self, side: Side) -> Vec<usize> {
        let is_free = |&place: &usize| {
            let is_paired = self.pairs.iter().any(|pair| pair[side] == place);
            !is_paired && !self.units[side][place].fighter.has_quit()
        };
        (0..self.units[side].len()).filter(is_free).collect()
    }

    /// Gives whether the battle can go on changing.
    fn turn(&mut self, number: usize) -> Result<bool> {
        let rules = self.battle.rules;
        self.story.say(format!("turn {number}:"));
        let (mut free, old_pairs) = (Side::both(|side| self.free(side)), self.pairs.len());
        while self.pairs.len() < rules.frontage && free.iter().all(|free| !free.is_empty()) {
            let pair = Side::both(|side| {
                let at = if rules.is_listed {
                    0
                } else {
                    self.roller.pick(free[side].len())
                };
                free[side].remove(at)
            });
            self.pairs.push(pair);
        }

        let shares = Side::both(|side| rules.share_out(free[side].len(), self.pairs.len()));
        let helpers = Side::both(|side| self.helpers(&free[side], shares[side]));
        let before = self.fighters();
        for (at, pair) in self.pairs.clone().into_iter().enumerate() {
            self.round(
                pair,
                at >= old_pairs,
                Side::both(|side| &helpers[side][at][..]),
            )?;
        }
        if self.fighters() == before && self.is_stalled(shares.map(Share::range))? {
            return Ok(false);
        }
        let units = &self.units;
        let stands = |side: Side, pair: &[usize; 2]| !units[side][pair[side]].fighter.has_quit();
        self.pairs
            .retain(|pair| Side::BOTH.into_iter().all(|side| stands(side, pair)));
        for side in Side::BOTH {
            let left = Troops::tell_left(&self.battle.armies[side], &self.left(side));
            self.story.say(format!("left to the {side}: {left}."));
        }
        Ok(true)
    }

    fn fighters(&self) -> Vec<Fighter> {
        self.units
            .iter()
            .flatten()
            .map(|unit| unit.fighter)
            .collect()
    }

    /// Whether no pair can change, with the least or the most support that it may have.
    fn is_stalled(&self, [ours, theirs]: [[u8; 2]; 2]) -> Result<bool> {
        let supports = distinct(
            ours.into_iter()
                .flat_map(|own| theirs.map(|other| [own, other])),
        );
        for pair in &self.pairs {
            let units = Side::both(|side| &self.units[side][pair[side]]);
            let pair = self.battle.pairs.get(units.map(|unit| unit.kind));
            let Some(step) = pair.odds(&supports, Task::UNWATCHED)? else {
                return Ok(false);
            };
            let (before, mut can_change) = (units.map(|unit| unit.fighter), false);
            for &support in &supports {
                let mut note = |after, chance| can_change |= chance > 0.0 && after != before;
                step.outcomes(before, support, Task::UNWATCHED, &mut note)?;
            }
            if can_change {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Which of a side's free units help in each pair.
    fn helpers(&mut self, free: &[usize], share: Share) -> Vec<Vec<usize>> {
        let mut numbers = vec![usize::from(share.each); self.pairs.len()];
        let mut without = Vec::from_iter(0..self.pairs.len());
        for _ in 0..share.odd {
            numbers[without.remove(self.roller.pick(without.len()))] += 1;
        }
        let mut free = free.iter().copied();
        numbers
            .into_iter()
            .map(|number| free.by_ref().take(number).collect())
            .collect()
    }

    fn round(&mut self, pair: [usize; 2], is_new: bool, helpers: [&[usize]; 2]) -> Result<()> {
        let units = Side::both(|side| &self.units[side][pair[side]]);
        let [attacker, defender] = Side::both(|side| {
            let names = Vec::from_iter(helpers[side].iter().map(|&at| &self.units[side][at].name));
            match names.is_empty() {
                true => format!("the {side}'s {}", units[side].name),
                false => format!(
                    "the {side}'s {} (helped by {})",
                    units[side].name,
                    list(&names, "and")
                ),
            }
        });
        let verb = if is_new { "meets" } else { "fights on against" };
        self.story.rounds.push(self.story.lines.len());
        self.story.say(format!("{attacker} {verb} {defender}."));

        let mut round = Story::default();
        let after = self.battle.pairs.get(units.map(|unit| unit.kind)).tell(
            units.map(|unit| unit.fighter),
            helpers.map(|helpers| helpers.len() as u8),
            self.roller,
            &mut round,
        )?;
        self.story
            .lines
            .extend(round.lines.iter().map(|line| format!("  {line}")));
        self.story.dice.extend(round.dice);
        for side in Side::BOTH {
            self.units[side][pair[side]].fighter = Fighter {
                is_engaged: true,
                ..after[side]
            };
        }
        Ok(())
    }
}
