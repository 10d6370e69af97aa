//! What a round of a rules file does to two sides that fight on.

use rand::{Rng, RngExt};

use super::meeting::Meeting;
use crate::dice::{Die, Side};
use crate::engine::Task;
use crate::engine::simulate::Stream;
use crate::error::{Error, Result};
use crate::formula::{Combatant, Exact, Fact, Form, Want, plain};
use crate::mechanics::step::{Fighter, Hurt, Status};
use crate::mechanics::{Roller, Story};
use crate::words::count;

#[derive(Clone, Debug, Hash)]
pub struct Duel {
    pub meeting: Meeting,
    /// The losses at which each side quits.
    pub breaks_at: [u8; 2],
    /// Both sides' `losses` if the file has that line, and then their `quits` likewise.
    pub wants: Vec<Want>,
}

impl Duel {
    pub fn new(meeting: Meeting, breaks_at: [usize; 2]) -> Result<Self> {
        let (losses, quits) = (
            meeting.wants("losses", Form::Losses),
            meeting.wants("quits", Form::Truth),
        );
        let wants = Vec::from_iter(losses.into_iter().chain(quits).flatten());
        if wants.is_empty() {
            let problem = "nothing in these rules can end a fight: add a line 'losses = …' or \
                           'quits = …', or ask for the odds of one round";
            return Err(Error::setting("mechanic", problem));
        }
        Ok(Self {
            meeting,
            breaks_at: breaks_at.map(|losses| losses as u8),
            wants,
        })
    }

    /// Where the first round is like any other, a unit is as good as engaged.
    pub fn fresh(&self) -> [Fighter; 2] {
        let is_engaged = !self.meeting.formula.uses(Fact::FirstRound);
        let hurt = Hurt::default();
        [Fighter { is_engaged, hurt }; 2]
    }

    pub fn strength(&self) -> [u8; 2] {
        Side::both(|side| self.meeting.sides[side].start as u8)
    }

    fn standing(&self, units: [Fighter; 2], support: [u8; 2]) -> [Combatant; 2] {
        Side::both(|side| {
            let start = &self.meeting.sides[side];
            let ranks = self.meeting.ranks(side, units[side].hurt.losses.into());
            Combatant {
                units: ranks.len(),
                dice: start.dice.ranks(ranks),
                stats: start.stats.clone(),
                start: start.start,
                first_round: !units[side].is_engaged,
                support: support[side].into(),
            }
        })
    }

    /// The units after a round in which [`Self::wants`] had these values.
    fn after(&self, mut units: [Fighter; 2], values: &[i32]) -> [Fighter; 2] {
        for (want, &value) in self.wants.iter().zip(values) {
            let unit = &mut units[want.side];
            unit.is_engaged = true;
            if want.form == Form::Losses {
                unit.hurt.losses += value as u8;
            }
            let quits = want.form == Form::Truth && value != 0;
            if quits || unit.hurt.losses >= self.breaks_at[want.side] {
                unit.hurt.status = Status::DESTROYED;
            }
        }
        units
    }

    /// Gives `each` every way in which a round can leave the units, and its chance.
    pub fn outcomes(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        exact: &mut Exact,
        each: &mut dyn FnMut([Fighter; 2], f64),
    ) -> Result<()> {
        let sides = self.standing(units, support);
        for (values, chance) in exact
            .joint(&self.meeting.formula, &sides, &self.wants)?
            .iter()
        {
            each(self.after(units, values), chance);
        }
        Ok(())
    }

    /// One round by the plain rules.
    pub fn tell(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        roller: &mut Roller,
        story: &mut Story,
        is_in_battle: bool,
    ) -> Result<[Fighter; 2]> {
        // In a battle each side here is one unit, and what it loses are its dice.
        let (unit, counted) = if is_in_battle {
            ("'s unit", "die")
        } else {
            ("", "unit")
        };
        let played = self
            .meeting
            .tell(&self.standing(units, support), roller, story)?;
        let values = Vec::from_iter(self.wants.iter().map(|&want| played.value(want)));
        let after = self.after(units, &values);
        for side in Side::BOTH {
            let (was, now) = (units[side].hurt.losses, after[side].hurt.losses);
            if now > was {
                let (lost, left) = (
                    count(usize::from(now - was), counted),
                    self.strength()[side] - now,
                );
                story.say(format!("the {side}{unit} loses {lost}, leaving {left}."));
            }
            if after[side].has_quit() {
                story.say(format!("the {side}{unit} quits."));
            }
        }
        Ok(after)
    }

    /// The same, with no words.
    pub fn roll(
        &self,
        units: [Fighter; 2],
        support: [u8; 2],
        rng: &mut impl Rng,
    ) -> Result<[Fighter; 2]> {
        let sides = self.standing(units, support);
        let mut faces = <[Vec<(Die, u8)>; 2]>::default();
        for side in Side::BOTH
            .into_iter()
            .filter(|_| self.meeting.formula.uses_dice())
        {
            faces[side] = sides[side]
                .dice
                .dice()
                .map(|die| (die, die.roll(rng)))
                .collect();
        }
        let mut fresh = |sides: u8| rng.random_range(1..=sides);
        let played = plain(&self.meeting.formula, &sides, &faces, &mut fresh)?;
        let values = Vec::from_iter(self.wants.iter().map(|&want| played.value(want)));
        Ok(self.after(units, &values))
    }

    /// Whether no roll can change anything. If that is too costly to know, it is taken that one can.
    pub fn is_stalled(&self, units: [Fighter; 2], support: [u8; 2]) -> bool {
        /// A few rolls nearly always show a change, and are quicker than exact odds.
        const TRIES: usize = 8;
        const PATIENCE: f64 = 1.0;
        let mut rng = Stream::new(0, &[]).rng(0);
        if (0..TRIES).any(|_| self.roll(units, support, &mut rng).ok() != Some(units)) {
            return false;
        }
        let mut exact = Exact::new(PATIENCE, Task::UNWATCHED);
        let mut changes = false;
        let mut note = |after: [Fighter; 2], _: f64| changes |= after != units;
        let listed = self.outcomes(units, support, &mut exact, &mut note);
        listed.is_ok() && !changes
    }
}
