//! The dice of one battle: those a player rolled, or fresh ones.

use std::hash::{BuildHasher, RandomState};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::dice::{Die, Pool, Side};
use crate::error::{Error, Result, place_of};
use crate::words::{count, excerpt};

/// The dice for one battle: faces rolled at the table, and a seed for any that are not given.
///
/// ```
/// use battleodds::{Battle, Mechanic, Outcome, Rolls};
///
/// let rolls = Rolls::seeded(1).attacker([6, 5, 3, 3, 1]).defender([6, 4, 4]);
/// let roll = Battle::round(Mechanic::Scrud).roll(&rolls)?;
/// assert_eq!(roll.outcomes("result")?, [Outcome::from("draw")]);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rolls {
    pub(crate) seed: u64,
    /// In the order of [`Self::NAMES`].
    pub(crate) given: [Option<Vec<u8>>; 5],
}

impl Rolls {
    pub(crate) const NAMES: [&str; 5] = [
        "attacker_rolls",
        "defender_rolls",
        "attacker_artillery_rolls",
        "defender_artillery_rolls",
        "rolls",
    ];
    pub(crate) const ARTILLERY: usize = 2;
    pub(crate) const TESTS: usize = 4;

    /// Dice that are the same each time for one seed.
    pub fn seeded(seed: u64) -> Self {
        Self {
            seed,
            given: Default::default(),
        }
    }

    /// Dice that differ each time.
    pub fn fresh() -> Self {
        // Nine digits or so are few enough to type again.
        Self::seeded(RandomState::new().hash_one(()) >> 32)
    }

    /// The attacker's faces, before modifiers, in the order in which its force is written.
    pub fn attacker(self, faces: impl Into<Vec<u8>>) -> Self {
        self.with(0, faces.into())
    }

    /// The defender's faces, likewise.
    pub fn defender(self, faces: impl Into<Vec<u8>>) -> Self {
        self.with(1, faces.into())
    }

    /// The faces of the attacker's artillery.
    pub fn attacker_artillery(self, faces: impl Into<Vec<u8>>) -> Self {
        self.with(Self::ARTILLERY, faces.into())
    }

    /// The faces of the defender's artillery.
    pub fn defender_artillery(self, faces: impl Into<Vec<u8>>) -> Self {
        self.with(Self::ARTILLERY + 1, faces.into())
    }

    /// The 2d6 total of each EDNA test.
    pub fn tests(self, totals: impl Into<Vec<u8>>) -> Self {
        self.with(Self::TESTS, totals.into())
    }

    /// Reads the faces of one of [`Self::NAMES`], as a player would write them.
    pub(crate) fn read(self, name: &str, text: &str) -> Result<Self> {
        let place = place_of("dice", name, &Self::NAMES)?;
        let faces = text.split([',', ';', ' ']).filter(|face| !face.is_empty());
        let Ok(faces) = faces.map(str::parse::<u8>).collect() else {
            let problem = format!("'{}' is not a list of faces: write 6,5,3", excerpt(text));
            return Err(Error::setting(name, problem));
        };
        Ok(self.with(place, faces))
    }

    fn with(mut self, place: usize, faces: Vec<u8>) -> Self {
        self.given[place] = Some(faces);
        self
    }
}

/// A die, and how it fell.
#[derive(Clone, Copy)]
pub struct Rolled {
    pub die: Die,
    pub face: u8,
    /// The face that it showed first, if it was rolled again.
    pub before: Option<u8>,
}

/// Hands out [`Rolls`]. Given faces serve the first round, and the seed all that follow.
pub struct Roller {
    /// Gives a face of a die of so many sides.
    source: Box<dyn FnMut(u8) -> u8>,
    given: [Option<Vec<u8>>; 5],
    written: [Vec<Die>; 2],
    /// Whether any die came from the seed.
    pub seeded: bool,
}

impl Roller {
    pub fn new(rolls: &Rolls, written: [Vec<Die>; 2]) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(rolls.seed);
        Self {
            given: rolls.given.clone(),
            written,
            ..Self::from_source(move |sides| rng.random_range(1..=sides))
        }
    }

    pub fn from_source(source: impl FnMut(u8) -> u8 + 'static) -> Self {
        Self {
            source: Box::new(source),
            given: Default::default(),
            written: Default::default(),
            seeded: false,
        }
    }

    /// Each die of a side's units, in the order in which its force was written.
    pub fn units(&mut self, side: Side, pool: &Pool) -> Result<Vec<Rolled>> {
        let mut dice: Vec<Die> = pool.dice().collect();
        let mut in_order = Vec::new();
        for written in &self.written[side] {
            let place = dice.iter().position(|die| die.rerolling(None) == *written);
            in_order.extend(place.map(|place| dice.remove(place)));
        }
        in_order.extend(dice);
        let faces = self.faces(side as usize, &in_order)?;
        let mut hand = Vec::new();
        for (die, first) in in_order.into_iter().zip(faces) {
            let (face, before) = match first <= die.rerolled {
                true => (self.fresh(die), Some(first)),
                false => (first, None),
            };
            hand.push(Rolled { die, face, before });
        }
        Ok(hand)
    }

    /// Dice that are never rolled again, and for which no faces can be given.
    pub fn others(&mut self, pool: &Pool) -> Vec<Rolled> {
        pool.dice()
            .map(|die| Rolled {
                die,
                face: self.fresh(die),
                before: None,
            })
            .collect()
    }

    pub fn artillery(&mut self, side: Side, guns: usize) -> Result<Vec<u8>> {
        self.faces(Rolls::ARTILLERY + side as usize, &vec![Die::D6; guns])
    }

    /// One of up to 200 things, counted from 0.
    pub fn pick(&mut self, things: usize) -> usize {
        self.seeded |= things > 1;
        usize::from((self.source)(things as u8)) - 1
    }

    /// The next of the faces that were given for a side, where they are not one for each unit.
    pub fn next_given(&mut self, side: Side) -> Option<u8> {
        let mut faces = self.given[side as usize]
            .take()
            .filter(|own| !own.is_empty())?;
        let face = faces.remove(0);
        self.given[side as usize] = (!faces.is_empty()).then_some(faces);
        Some(face)
    }

    /// The next 2d6 total.
    pub fn test(&mut self) -> Result<u8> {
        let given = self.given[Rolls::TESTS].as_mut();
        let Some(totals) = given.filter(|totals| !totals.is_empty()) else {
            return Ok(self.fresh(Die::D6) + self.fresh(Die::D6));
        };
        if !(2..=12).contains(&totals[0]) {
            let problem = format!("2d6 cannot roll {}: use 2 to 12", totals[0]);
            return Err(Error::setting("rolls", problem));
        }
        Ok(totals.remove(0))
    }

    /// Refuses totals that were given for tests that were never taken.
    pub fn check_all_used(&self) -> Result<()> {
        let spare = self.given[Rolls::TESTS].as_ref().map_or(0, Vec::len);
        if spare > 0 {
            let spare = count(spare, "roll");
            let problem = format!("there is no test for the last {spare}: give fewer");
            return Err(Error::setting("rolls", problem));
        }
        Ok(())
    }

    /// Those of [`Rolls::NAMES`] that were given for dice that never came to be rolled.
    pub fn unused(&self) -> impl Iterator<Item = &'static str> {
        let is_unused = |&place: &usize| self.given[place].is_some();
        (0..Rolls::TESTS)
            .filter(is_unused)
            .map(|place| Rolls::NAMES[place])
    }

    /// A face of a die with so many sides, from 1.
    pub fn face(&mut self, sides: u8) -> u8 {
        self.seeded = true;
        (self.source)(sides)
    }

    fn fresh(&mut self, die: Die) -> u8 {
        self.face(die.sides)
    }

    fn faces(&mut self, place: usize, dice: &[Die]) -> Result<Vec<u8>> {
        let Some(given) = self.given[place].take() else {
            return Ok(dice.iter().map(|&die| self.fresh(die)).collect());
        };
        let wrong = |problem: String| Error::setting(Rolls::NAMES[place], problem);
        if given.len() != dice.len() {
            let (rolls, dice) = (count(given.len(), "roll"), count(dice.len(), "die"));
            return Err(wrong(format!(
                "{rolls} for {dice}: give one for each die that rolls"
            )));
        }
        let face = |(die, pips): (&Die, u8)| {
            let place = die.faces().iter().position(|&own| own == pips);
            place.map(|place| place as u8 + 1).ok_or_else(|| {
                let faces = match die.is_plain() {
                    true => format!("faces from 1 to {}", die.sides),
                    false => "one of those faces".to_owned(),
                };
                wrong(format!(
                    "a {} cannot show {pips}: give {faces}, before modifiers",
                    die.at(0)
                ))
            })
        };
        dice.iter().zip(given).map(face).collect()
    }
}

impl Rolled {
    pub fn pips(&self) -> u8 {
        self.die.pips(self.face)
    }

    pub fn score(&self, clamp: bool) -> i8 {
        self.die.score(self.face, clamp)
    }
}
