//! One battle, resolved.

use std::fmt;
use std::iter::repeat_n;

use super::{Grid, Odds};
use crate::dice::{Die, Force, MOST_DICE, Side};
use crate::error::{Error, Result};
use crate::mechanics::forces::{FORCE, MODIFIER};
use crate::mechanics::{Game, Roller, Rolls, Story};
use crate::odds::Outcome;
use crate::settings::{Cell, Kind, Setting, Value};

/// For each of [`Rolls::NAMES`]: a setting that the mechanic must have, and the one that counts them.
const ROLLED_FOR: [(&str, &str); 5] = [
    ("attacker", "attacker"),
    ("defender", "defender"),
    ("attacker_artillery", "attacker_artillery"),
    ("defender_artillery", "defender_artillery"),
    ("rating", "tests"),
];

/// A battle that has been resolved. It displays as the story of the battle, a line a step.
///
/// ```
/// use battleodds::{Battle, Mechanic, Outcome, Rolls};
///
/// let melee = Battle::round(Mechanic::CancelSum).set("defender_grit", 2)?;
/// let roll = melee.roll(&Rolls::seeded(1).attacker([6, 6, 5, 3, 1]).defender([6, 4, 3, 2]))?;
/// assert_eq!(roll.outcomes("attacker_score")?, [Outcome::from(10)]);
/// assert_eq!(roll.outcomes("attacker_effects")?, [Outcome::from("disordered")]);
/// assert!(roll.to_string().contains("the attacker wins"));
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roll {
    pub(crate) story: Story,
    pub(crate) odds: Odds,
    /// The battle, with any counts that were taken from the faces given.
    pub(crate) grid: Grid,
    seed: Option<u64>,
}

impl Roll {
    /// How a measure turned out: one outcome, or for effects as many as were inflicted. It is
    /// empty for a measure that did not apply, such as `winner_row` in a draw.
    ///
    /// # Errors
    /// If the mechanic has no such measure.
    pub fn outcomes(&self, measure: &str) -> Result<Vec<Outcome>> {
        let outcomes = self.odds.measure(measure)?.outcomes();
        Ok(outcomes.map(|(outcome, _)| outcome.clone()).collect())
    }

    /// The seed that repeats it, or `None` if every face was given.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    pub(super) fn new(mut grid: Grid, rolls: &Rolls) -> Result<Self> {
        count_from_faces(&mut grid, rolls)?;
        let cell = grid.cell(0);
        let reading = grid.split(&cell)?;
        let written = Side::both(|side| as_written(grid.game, &cell, side));
        let mut roller = Roller::new(rolls, written);
        let mut story = reading.tell(&mut roller)?;
        for side in [Side::Defender, Side::Attacker] {
            if grid.names_units(side) {
                story.say_first(format!("the {side} fields {}.", cell.get(&FORCE[side])));
            }
        }
        roller.check_all_used()?;
        for name in roller.unused() {
            let rolls = name.replace('_', " ");
            story.say(format!("the {rolls} that you gave were not needed."));
        }
        let odds = Odds::new(grid.game, &reading, &story.tally);
        Ok(Self {
            story,
            odds,
            grid,
            seed: roller.seeded.then_some(rolls.seed),
        })
    }
}

/// One of a side's counts, if the game has it.
fn count_of(game: &Game, cell: &Cell, side: Side, name: &str) -> Option<usize> {
    Some(cell.count(game.find(&format!("{side}_{name}"))?))
}

/// A side's dice in the order in which a player gives their faces: each unit's attacks together.
fn as_written(game: &Game, cell: &Cell, side: Side) -> Vec<Die> {
    if !game.has_units() {
        return Vec::new();
    }
    let attacks = count_of(game, cell, side, "attacks").unwrap_or(1);
    let units = cell.force(&FORCE[side]).dice(cell.number(&MODIFIER[side]));
    units.flat_map(|die| repeat_n(die, attacks)).collect()
}

/// The units that roll so many dice, with their attacks and their charge.
fn units_for(dice: usize, grid: &Grid, side: Side) -> usize {
    let count = |name| count_of(grid.game, &grid.cell(0), side, name).unwrap_or(0);
    let units = dice
        .saturating_sub(count("charge"))
        .div_ceil(count("attacks").max(1));
    units.max(dice.min(1))
}

fn count_from_faces(grid: &mut Grid, rolls: &Rolls) -> Result<()> {
    for ((name, faces), (needed, count)) in Rolls::NAMES.iter().zip(&rolls.given).zip(ROLLED_FOR) {
        let Some(faces) = faces else { continue };
        if grid.game.find(needed).is_none() {
            let problem = format!("{} has no such dice: leave it out", grid.game.mechanic);
            return Err(Error::setting(name, problem));
        }
        // Strength points roll no dice of their own.
        let is_open = |own: &&Setting| !grid.is_given(own) && !grid.game.is_a_crt();
        let Some(setting) = grid.game.find(count).filter(is_open) else {
            continue;
        };
        let dice = faces.len();
        let number = Side::named(count).map_or(dice, |side| units_for(dice, grid, side));
        let (least, most) = match setting.kind {
            Kind::Number(least, most) => (least as usize, most as usize),
            _ => (0, MOST_DICE),
        };
        if !(least..=most).contains(&number) {
            let problem = format!("there are {dice} rolls here: give {least} to {most}");
            return Err(Error::setting(name, problem));
        }
        let value = match setting.kind {
            Kind::Number(..) => Value::Number(number as i32),
            _ => Force::new().with(number, 6, 0)?.into(),
        };
        grid.put(setting, vec![value]);
    }
    Ok(())
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.story.lines.join("\n"))
    }
}
