//! A side's units.

use std::fmt;
use std::str::FromStr;

use super::{Die, Pool, notation};
use crate::error::{Error, Result};
use crate::words::joined;

/// The most dice a side, artillery included. Counts of dice fit a byte lane because of it.
pub const MOST_DICE: usize = 200;
pub const MOST_MODIFIER: i32 = 20;

/// A side's units, each of which rolls one die.
///
/// ```
/// use battleodds::Force;
///
/// let built = Force::new().with(2, 6, 1)?.with(3, 6, 0)?;
/// assert_eq!(built, "2d6@+1 3d6".parse()?);
/// assert_eq!(built.units(), 5);
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Force {
    // In the order written, which is the order in which a player gives their rolls.
    groups: Vec<(Die, usize)>,
}

impl Force {
    /// A force with no units yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `units` that each roll a die of `sides` faces, plus `modifier`.
    ///
    /// # Errors
    /// Past 200 units, outside d2 to d20, or with a modifier outside −20 to 20.
    pub fn with(self, units: usize, sides: u32, modifier: i32) -> Result<Self> {
        let units = i64::try_from(units).unwrap_or(i64::MAX);
        let die = notation::plain(sides.into());
        let force = die.and_then(|die| self.checked(units, die, modifier.into()));
        force.map_err(|problem| Error::setting("force", problem))
    }

    /// How many units it has.
    pub fn units(&self) -> usize {
        self.groups.iter().map(|group| group.1).sum()
    }

    pub(super) fn checked(mut self, units: i64, die: Die, modifier: i64) -> Result<Self, String> {
        if modifier.unsigned_abs() > MOST_MODIFIER as u64 {
            return Err(format!(
                "a modifier of {modifier} is past the limit: use -20 to 20"
            ));
        }
        if units > (MOST_DICE - self.units()) as i64 {
            return Err(format!("a side can have at most {MOST_DICE} dice"));
        }
        if units > 0 {
            self.groups.push((die.at(modifier as i8), units as usize));
        }
        Ok(self)
    }

    /// Adds so many times another force, with a further modifier on each of its dice.
    pub(crate) fn plus(
        mut self,
        other: &Self,
        times: usize,
        modifier: i32,
    ) -> Result<Self, String> {
        for &(die, count) in &other.groups {
            let modifier = i64::from(die.modifier) + i64::from(modifier);
            self = self.checked((count * times) as i64, die, modifier)?;
        }
        Ok(self)
    }

    /// Reads the notation. The error is for the caller to put under its setting's name.
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        notation::force(text)
    }

    /// What was meant by text such as `6d6 2d6+1`, which reads as a sum.
    pub(crate) fn mended(text: &str) -> Option<Self> {
        notation::mended(text)
    }

    /// The force's dice, with the side's own modifier added to each.
    pub(crate) fn pool(&self, modifier: i32) -> Pool {
        Pool::new(self.modified(modifier))
    }

    /// The same dice in the order written.
    pub(crate) fn dice(&self, modifier: i32) -> impl Iterator<Item = Die> {
        self.modified(modifier)
            .flat_map(|(die, count)| std::iter::repeat_n(die, count))
    }

    fn modified(&self, modifier: i32) -> impl Iterator<Item = (Die, usize)> {
        let modify = move |die: Die| die.at(die.modifier + modifier as i8);
        self.groups
            .iter()
            .map(move |&(die, count)| (modify(die), count))
    }

    /// The fewest units that [`Self::resized`] can give.
    pub(crate) fn core(&self) -> usize {
        if self.groups.len() > 1 {
            self.units()
        } else {
            1
        }
    }

    /// A force of one kind at another size, or a mixed one made up to size with plain d6.
    pub(crate) fn resized(&self, units: usize) -> Self {
        let mut groups = self.groups.clone();
        match groups[..] {
            [(die, _)] => groups = vec![(die, units)],
            _ => groups.push((Die::D6, units.saturating_sub(self.units()))),
        }
        groups.retain(|group| group.1 > 0);
        Self { groups }
    }

    /// The force with more or fewer of its last kind of die, so that it has so many units in all.
    pub(crate) fn with_last_kind_making(&self, units: usize) -> Option<Self> {
        let mut groups = self.groups.clone();
        let (die, count) = groups.pop().unwrap_or((Die::D6, 0));
        let count = units.checked_sub(self.units() - count)?;
        groups.push((die, count));
        (count > 0).then_some(Self { groups })
    }

    /// The count, if it is nothing but plain d6.
    pub(crate) fn plain(&self) -> Option<usize> {
        self.groups
            .iter()
            .all(|group| group.0 == Die::D6)
            .then(|| self.units())
    }
}

impl FromStr for Force {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text).map_err(|problem| Error::setting("force", problem))
    }
}

impl fmt::Display for Force {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plain() {
            Some(units) => write!(f, "{units}"),
            None => f.write_str(&joined(
                self.groups.iter().map(|(die, n)| format!("{n}{die}")),
                " ",
            )),
        }
    }
}
