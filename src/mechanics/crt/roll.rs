//! The roll that picks a row, and both engines' odds of it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::headings::Heading;
use super::settings::ROLL;
use crate::engine::exact::{AnyWalk, Cost};
use crate::engine::simulate::{Kernel, Lanes, Pairs, Simulation, VectorRoller};
use crate::engine::{CHEAP, Matchup, Outline, Task};
use crate::error::{Error, Result};
use crate::formula::{Batch, Exact, Formula, Mistake, Want};
use crate::odds::{Joint, Marginal, Tally, product};
use crate::words::excerpt;

/// The dice that go without saying, by the rolls of the first row and the last.
const USUAL: [([i32; 2], &str); 7] = [
    ([1, 6], "d6"),
    ([2, 12], "2d6"),
    ([1, 10], "d10"),
    ([0, 9], "d10-1"),
    ([1, 20], "d20"),
    ([3, 18], "3d6"),
    ([1, 100], "d100"),
];

#[derive(Debug)]
pub struct Row {
    pub name: String,
    pub low: i32,
    pub high: i32,
    /// Its place among the rolls as they are printed.
    pub printed_at: usize,
}

impl Row {
    /// From the lowest roll up, with no roll left out or given twice.
    pub fn all(names: &[String]) -> Result<Vec<Self>, String> {
        let mut rows = Vec::new();
        for (printed_at, name) in names.iter().enumerate() {
            let band = Heading::band(name);
            let band = band.filter(|band| band.low.fract() == 0.0 && band.high.fract() == 0.0);
            let band = band.ok_or_else(|| {
                format!(
                    "'{}' is not a roll: write a number or a band, such as 4, 2-3 or 7+. If the \
                     rolls run the other way, set 'die' to down or across",
                    excerpt(name)
                )
            })?;
            rows.push(Self {
                name: name.clone(),
                low: band.low as i32,
                high: band.high as i32,
                printed_at,
            });
        }
        rows.sort_by_key(|row| row.low);
        for [below, above] in rows.array_windows() {
            if above.low <= below.high {
                return Err(format!("a roll of {} has two rows: keep one", above.low));
            } else if above.low > below.high + 1 {
                return Err(format!(
                    "a roll of {} has no row: add one, or widen its neighbour to a band such as {}..{}",
                    below.high + 1,
                    below.low,
                    above.low - 1
                ));
            }
        }
        Ok(rows)
    }
}

/// A table's rows, and the dice that pick among them.
#[derive(Debug)]
pub struct Dice {
    pub rows: Vec<Row>,
    pub formula: Formula,
    /// The chance of each roll, before any modifier.
    pub chances: Marginal,
    /// Why they may not be the dice that the table's author meant.
    pub doubt: Option<String>,
}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (
            &self.formula,
            Vec::from_iter(self.rows.iter().map(|row| row.low)),
        )
            .hash(state);
    }
}

impl Dice {
    /// `printed` are any dice that the table names.
    pub fn new(chosen: Option<&str>, printed: Option<String>, rows: Vec<Row>) -> Result<Self> {
        let ends = [rows[0].low, rows[rows.len() - 1].high];
        let usual = USUAL.iter().find(|own| own.0 == ends).map(|own| own.1);
        // A d10 may be read from 0.
        let printed = printed
            .as_deref()
            .filter(|dice| !(ends == [0, 9] && dice.ends_with("d10")));
        let usual = printed.or(usual);
        let formula = Formula::lone_as(ROLL.name, chosen.or(usual).unwrap_or("d6"))?;
        let outcomes =
            Exact::new(CHEAP, Task::UNWATCHED).joint(&formula, &Default::default(), &[Want::LONE]);
        let outcomes = match outcomes {
            Err(Error::TooCostly { .. }) => {
                let problem = "its odds would take too long to find: use fewer dice";
                return Err(Error::setting(ROLL.name, problem));
            }
            outcomes => outcomes?,
        };
        let chances: Marginal = outcomes
            .iter()
            .map(|(values, chance)| (values[0], chance))
            .collect();
        let [first, last] = ends;
        let doubt = if chosen.or(usual).is_none() {
            Some(format!(
                "rows from {first} to {last} do not show which dice are rolled, so d6 was assumed. \
                 If that is wrong, set 'roll' to 2d6 or whatever it is"
            ))
        } else if chances.iter().any(|(roll, _)| roll < first || roll > last) {
            Some(format!(
                "the roll can pass the table's rows, {first} to {last}, and then the nearest is read"
            ))
        } else {
            None
        };
        Ok(Self {
            rows,
            formula,
            chances,
            doubt,
        })
    }

    pub fn text(&self) -> &str {
        self.formula.lines()[0].formula()
    }

    /// The row of a modified roll. One past an end of the table is read at that end.
    pub fn row_for(&self, roll: i32) -> usize {
        self.rows
            .partition_point(|row| row.low <= roll)
            .saturating_sub(1)
    }

    /// The chance of each row.
    pub fn row_chances(&self, modifier: i32) -> Vec<f64> {
        let mut chances = vec![0.0; self.rows.len()];
        for (roll, chance) in self.chances.iter() {
            chances[self.row_for(roll + modifier)] += chance;
        }
        chances
    }
}

/// The rolls of one round. Its tally has the attacker's row and the defender's, which is 0 if the
/// defender does not roll.
#[derive(Clone, Debug, Hash)]
pub struct Throw {
    pub dice: Arc<Dice>,
    /// One for each side that rolls.
    pub modifiers: Vec<i32>,
}

impl Throw {
    pub fn odds(&self) -> Joint {
        let of = |at: usize| {
            self.modifiers
                .get(at)
                .map_or(vec![1.0], |&own| self.dice.row_chances(own))
        };
        let (attackers, defenders) = (of(0), of(1));
        let mut pairs = Vec::new();
        for (ours, &chance) in (0..).zip(&attackers) {
            pairs.extend(
                (0..)
                    .zip(&defenders)
                    .map(|(theirs, &other)| ([ours, theirs], product(chance, other))),
            );
        }
        pairs.into_iter().collect()
    }

    pub fn kernel(&self) -> Result<ThrowKernel> {
        Ok(ThrowKernel {
            batch: Batch::new(&self.dice.formula, &Default::default(), &[Want::LONE])?,
            throw: self.clone(),
            mistake: None,
        })
    }
}

impl Matchup for Throw {
    fn outline(&self) -> Outline {
        let last = self.dice.rows.len() - 1;
        Outline {
            dice: Vec::new(),
            most: [last, last * (self.modifiers.len() - 1)],
            max_rounds: 0,
            effort: 30 * self.modifiers.len(),
        }
    }

    fn simulate(&self, simulation: &Simulation) -> Result<Tally> {
        let kernel = self.kernel()?;
        simulation.rounds(&|| Box::new(kernel.clone()))
    }

    fn rounds(&self) -> Vec<Box<dyn AnyWalk>> {
        Vec::new()
    }

    fn own_cost(&self) -> Cost {
        Cost::new(1e4, 0.0)
    }

    fn work_out(&self, _: &[&Joint], task: Task) -> Result<Tally> {
        task.step(1.0)?;
        Ok(Tally::of_round(self.odds(), true))
    }
}

#[derive(Clone)]
pub struct ThrowKernel {
    throw: Throw,
    batch: Batch,
    mistake: Option<Mistake>,
}

impl Kernel for ThrowKernel {
    fn roll(&mut self, roller: &mut VectorRoller, pairs: &mut Pairs) {
        for (rows, modifier) in pairs.iter_mut().zip(&self.throw.modifiers) {
            if let Err(mistake) = self.batch.roll(roller) {
                self.mistake = Some(mistake);
            }
            let row = |roll: i32| self.throw.dice.row_for(roll.saturating_add(*modifier)) as u16;
            *rows = Lanes(self.batch.values(0).0.map(row));
        }
    }

    fn check(&mut self) -> Result<()> {
        self.mistake
            .take()
            .map_or(Ok(()), |mistake| Err(mistake.into()))
    }
}
