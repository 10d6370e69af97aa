//! EDNA: a morale rating that drops by however much 2d6 exceeds it.

use super::ending::{REASON, RESULT, ROUNDS};
use super::forces::MAX_ROUNDS;
use super::{Cup, Ending, Game, Matchup, Measure, Mechanic, Reading, Shape, Story};
use crate::error::Result;
use crate::settings::{Cell, Kind, Scope, Setting};

static RATING: Setting = Setting::new(
    "rating",
    "starting rating",
    Kind::Number(1, 200),
    "8",
    "The unit's morale; at 0 it is ineffective",
);
pub static TESTS: Setting = Setting::new(
    "tests",
    "tests taken",
    Kind::Number(1, 10_000),
    "1",
    "Morale tests that it takes",
)
.only(Scope::Round);

static AFTERWARDS: Measure = Measure::new("rating", "rating afterwards", Shape::Count);

const ROUND: Game = Game {
    mechanic: Mechanic::Edna,
    fight: false,
    declared: &[&RATING, &TESTS, &MAX_ROUNDS],
    measures: &[&AFTERWARDS],
    results: &[],
    by: "rating",
    adjust: |_| (),
    split: |cell, _| Ok((Track::of(cell, &TESTS, false), Reading::Rating)),
    idle: &[],
};

pub static GAMES: [Game; 2] = [
    ROUND,
    Game {
        fight: true,
        measures: &[&RESULT, &ROUNDS, &REASON],
        results: &["broken", "undecided"],
        by: "rounds",
        split: |cell, _| Ok((Track::of(cell, &MAX_ROUNDS, true), Reading::Endings)),
        ..ROUND
    },
];

/// A unit that takes up to so many tests.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub rating: u8,
    pub tests: usize,
    /// Whether the question is when it breaks, rather than where it ends up.
    pub fight: bool,
}

impl Track {
    fn of(cell: &Cell, tests: &Setting, fight: bool) -> Matchup {
        let (rating, tests) = (cell.number(&RATING) as u8, cell.number(tests) as usize);
        Matchup::Edna(Self {
            rating,
            tests,
            fight,
        })
    }

    pub fn key(&self, key: &mut Vec<i32>) {
        key.extend([self.rating.into(), self.tests as i32, self.fight.into()]);
    }

    /// Rolls of 5, 10, 7 take 8 to 8, 6, 5.
    #[inline]
    pub fn after(rating: u8, roll: u8) -> u8 {
        rating.saturating_sub(roll.saturating_sub(rating))
    }

    /// The ending, if no test can move this rating.
    #[inline]
    pub fn ending(rating: u8) -> Option<Ending> {
        match rating {
            0 => Some(Ending::Broken),
            12.. => Some(Ending::Stalemate),
            _ => None,
        }
    }

    pub fn tell(&self, cup: &mut Cup) -> Result<Story> {
        let mut story = Story::default();
        let (mut rating, mut taken) = (self.rating, 0);
        while taken < self.tests && !(self.fight && Self::ending(rating).is_some()) {
            let (roll, before) = (cup.test()?, rating);
            (rating, taken) = (Self::after(rating, roll), taken + 1);
            let change = if rating == before {
                "stays at"
            } else {
                "drops to"
            };
            story.say(format!(
                "test {taken} rolls {roll} against {before}: the rating {change} {rating}."
            ));
        }
        story.count_round([rating.into(), 0]);
        if self.fight {
            let ending = Self::ending(rating).unwrap_or(Ending::OutOfRounds);
            story.end(
                ending,
                taken,
                [rating.into(), 0],
                "2d6 cannot exceed the rating",
            );
        }
        Ok(story)
    }
}
