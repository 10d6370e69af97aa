//! How many of each unit make armies that are as strong as each other.
//!
//! A unit's average score rises with its count, and in a straight line between whole counts. So each
//! unit in turn is given the count at which it scores 50% against the others as they stand, and
//! then all are scaled to give the anchor its own count again.
//!
//! Fights between large armies take nearly all the time. So the search starts from a guess that
//! small fights give, and then meets few armies but those of the answer.

use super::round_robin::{Purchase, RoundRobin};
use crate::balance::pace::Pace;
use crate::error::{Error, Result};
use crate::study::{Runner, spread};

/// An army buys so many of the anchor, if that suits the other units.
const USUAL_SIZE: f64 = 6.0;
/// It does not suit a unit if it buys more of it than this, since such fights are slow.
const CROWD: f64 = 120.0;
/// A long roster is first evened out against this many of its units.
const SAMPLE: usize = 6;
const MOST_SWEEPS: usize = 200;
/// Well under the digits that are shown, so that identical units get identical costs.
const SETTLED: f64 = 1e-9;
/// A unit that scores 50% and wins less often than this owes its score to draws.
const HARDLY_EVER: f64 = 0.01;
pub const ALL_DRAWS: &str = "nearly all its fights end with both sides gone, or never end, and so \
                             any cost would look fair";

/// Why a unit has no fair cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unpriced {
    /// The most that a side can field are too few.
    TooWeak,
    /// It is worth more than the whole army.
    TooDear,
    /// It is worth more than the largest army of the anchor.
    TooStrong,
    NeverWins,
}

pub struct Fair {
    pub counts: Vec<Result<f64, Unpriced>>,
    /// The anchor, and how many of it an army buys.
    pub anchor: Purchase,
    /// The most of each unit that a side can field.
    pub most: Vec<usize>,
    /// For each unit, how many match one of the anchor in a small fight. It is 0 or infinite if no
    /// number that a side can field makes a match.
    rates: Vec<f64>,
}

impl Fair {
    /// `size` is how many of the anchor an army buys, if that was chosen.
    pub fn find(
        fights: &mut RoundRobin,
        anchor: usize,
        anchor_cost: f64,
        size: Option<f64>,
        runner: &Runner,
    ) -> Result<Self> {
        let (most, mut pace) = (fights.skip_rounds(), Pace::new(runner));
        let rate = |unit| rate(fights, unit, anchor, &most, &pace.next(0.0));
        let rates: Vec<f64> = (0..most.len()).map(rate).collect::<Result<_>>()?;
        if rates.iter().filter(|&&rate| rate > 0.0).count() == 1 {
            let why = format!(
                "even {} of them, the most that a side can field, lose to one of any other unit",
                most[anchor]
            );
            return Err(no_anchor(fights, anchor, &why));
        }

        let mut fair = Self {
            counts: vec![Ok(1.0); most.len()],
            anchor: Purchase {
                unit: anchor,
                count: size.unwrap_or_else(|| first_size(&rates, &most)),
            },
            most,
            rates,
        };
        fair.solve(fights, &mut pace)?;
        loop {
            if let Some(larger) = fair.larger_size(anchor_cost).filter(|_| size.is_none()) {
                fair.anchor.count = larger;
            } else if !fair.leave_out(fights, &pace.next(0.0))? {
                break;
            }
            fair.solve(fights, &mut pace)?;
        }
        pace.finish();
        Ok(fair)
    }

    /// The army of each unit that has a fair cost.
    pub fn armies(&self) -> Vec<Purchase> {
        let units = 0..self.counts.len();
        units.filter_map(|unit| self.army(unit)).collect()
    }

    pub fn army(&self, unit: usize) -> Option<Purchase> {
        let count = self.counts[unit].ok()?;
        Some(Purchase { unit, count })
    }

    /// Finds the counts afresh, for the anchor's.
    fn solve(&mut self, fights: &mut RoundRobin, pace: &mut Pace) -> Result<()> {
        let everyone = Vec::from_iter(0..self.counts.len());
        for (unit, count) in self.counts.iter_mut().enumerate() {
            let guess = self.rates[unit] * self.anchor.count;
            *count = match *count {
                Err(why) if why != Unpriced::TooWeak => Err(why),
                _ if guess.is_infinite() => Err(Unpriced::TooWeak),
                // A unit that nothing can beat is even with half a unit, so none starts lower.
                _ => Ok(guess.clamp(0.5, self.most[unit] as f64)),
            };
        }
        if everyone.len() > 2 * SAMPLE {
            let sample = spread(everyone.len(), SAMPLE);
            self.settle(fights, &everyone, &sample, &mut Pace::new(&pace.next(0.2)))?;
        }
        self.settle(fights, &everyone, &everyone, pace)?;

        // Scaling is quick, but in a tiny army it can come to rest short of the answer. Scores
        // average 50%, so the anchor's is right once all the others are.
        let mut others = everyone.clone();
        others.remove(self.anchor.unit);
        self.settle(fights, &others, &everyone, pace)
    }

    /// Evens out some units against some, until their counts stop moving.
    fn settle(
        &mut self,
        fights: &mut RoundRobin,
        units: &[usize],
        against: &[usize],
        pace: &mut Pace,
    ) -> Result<()> {
        for _ in 0..MOST_SWEEPS {
            let before = self.counts.clone();
            // Most of the fights are met in the first sweeps, and later ones find them kept.
            self.sweep(fights, units, against, &pace.next(0.6))?;
            let is_settled = before.iter().zip(&self.counts).all(|pair| match pair {
                (Ok(before), Ok(now)) => (now / before - 1.0).abs() < SETTLED,
                (before, now) => before == now,
            });
            if is_settled {
                break;
            }
        }
        Ok(())
    }

    fn sweep(
        &mut self,
        fights: &mut RoundRobin,
        units: &[usize],
        against: &[usize],
        runner: &Runner,
    ) -> Result<()> {
        for &unit in units {
            runner.task.step(1.0 / units.len() as f64)?;
            let most = self.most[unit];
            let from = match self.counts[unit] {
                Ok(count) => count,
                Err(Unpriced::TooWeak) => most as f64,
                Err(_) => continue,
            };
            let others = against.iter().filter(|&&enemy| enemy != unit);
            let enemies = Vec::from_iter(others.filter_map(|&enemy| self.army(enemy)));
            if enemies.is_empty() {
                continue;
            }
            self.counts[unit] = match even_count(fights, unit, from, most, &enemies, runner)? {
                Some(count) => Ok(count),
                None if unit == self.anchor.unit => Ok(most as f64),
                None => Err(Unpriced::TooWeak),
            };
        }

        let scale = self.anchor.count / self.counts[self.anchor.unit].unwrap_or(self.anchor.count);
        for (count, &most) in self.counts.iter_mut().zip(&self.most) {
            *count = count.map(|count| (count * scale).min(most as f64));
        }
        Ok(())
    }

    /// The next army to try, if this one cannot afford a unit that a larger one might. It grows by
    /// small steps, since a unit's cost moves fast with the chance of a second one.
    fn larger_size(&self, anchor_cost: f64) -> Option<f64> {
        let size = self.anchor.count;
        let mut wanted: f64 = 0.0;
        for army in self.armies().into_iter().filter(|&army| is_too_dear(army)) {
            wanted = wanted.max(match self.rates[army.unit] {
                0.0 => continue,
                rate if rate * size < 0.99 => rate.recip(),
                _ => size * army.count.sqrt().sqrt().recip().max(1.01),
            });
        }
        // In whole points, or whole anchors if those are less.
        let parts = anchor_cost.max(1.0);
        let wanted = ((wanted * parts).ceil() / parts).min(self.most[self.anchor.unit] as f64);
        (wanted > size).then_some(wanted)
    }

    /// Sets aside the units whose counts say nothing of their worth. Whether there were any.
    fn leave_out(&mut self, fights: &mut RoundRobin, runner: &Runner) -> Result<bool> {
        let armies = self.armies();
        let can_grow = self.anchor.count < self.most[self.anchor.unit] as f64;
        for army in armies.iter().filter(|&&army| is_too_dear(army)) {
            self.counts[army.unit] = Err(match can_grow && self.rates[army.unit] > 0.0 {
                true => Unpriced::TooDear,
                false => Unpriced::TooStrong,
            });
        }
        if self.armies().len() < armies.len() {
            return Ok(true);
        }

        let mut never_win = Vec::new();
        for &Purchase { unit, count } in armies.iter().filter(|_| armies.len() > 1) {
            // With one more, a unit wins even if every even fight is a draw.
            let count = (count.floor() + 1.0).min(self.most[unit] as f64);
            let means = fights.means(Purchase { unit, count }, &armies, runner)?;
            never_win.extend((means.wins < HARDLY_EVER).then_some(unit));
        }
        if never_win.len() == armies.len() {
            return Err(nobody_wins(fights));
        }
        for unit in never_win {
            if unit == self.anchor.unit {
                return Err(no_anchor(fights, unit, ALL_DRAWS));
            }
            self.counts[unit] = Err(Unpriced::NeverWins);
        }
        Ok(self.armies().len() < armies.len())
    }
}

fn is_too_dear(army: Purchase) -> bool {
    army.count < 1.0 - 1e-6
}

/// No other anchor would do better, and the likeliest cause is a column that was misread.
fn nobody_wins(fights: &RoundRobin) -> Error {
    let account = fights.roster.account(fights.grid.game);
    let problem = format!(
        "no unit can be priced, since nearly all their fights end with both sides gone, or never \
         end. Check their stats, and how they were taken from {}",
        account.join(". ")
    );
    Error::setting("units", problem)
}

fn no_anchor(fights: &RoundRobin, anchor: usize, why: &str) -> Error {
    let name = &fights.units[anchor].name;
    let problem = format!(
        "costs cannot be measured against {name}, since {why}. Check its stats, or choose another \
         anchor"
    );
    Error::setting("anchor", problem)
}

/// The usual army, or else the smallest, which then grows until it affords every unit.
fn first_size(rates: &[f64], most: &[usize]) -> f64 {
    let suits = |(&rate, &most): (&f64, &usize)| {
        rate.is_infinite() || USUAL_SIZE * rate <= CROWD.min(most as f64)
    };
    match rates.iter().zip(most).all(suits) {
        true => USUAL_SIZE,
        false => 1.0,
    }
}

/// One of [`Fair::rates`]: the stronger of the two stands alone against several of the weaker.
fn rate(
    fights: &mut RoundRobin,
    unit: usize,
    anchor: usize,
    most: &[usize],
    runner: &Runner,
) -> Result<f64> {
    if unit == anchor {
        return Ok(1.0);
    }
    let one = |unit| Purchase { unit, count: 1.0 };
    let is_weaker = fights.means(one(unit), &[one(anchor)], runner)?.score < 0.5;
    let [weaker, stronger] = if is_weaker {
        [unit, anchor]
    } else {
        [anchor, unit]
    };
    let count = even_count(fights, weaker, 1.0, most[weaker], &[one(stronger)], runner)?;
    let count = count.unwrap_or(f64::INFINITY);
    Ok(if is_weaker { count } else { count.recip() })
}

/// The count of a unit nearest to `from` that scores 50%, if there is one up to `most`.
fn even_count(
    fights: &mut RoundRobin,
    unit: usize,
    from: f64,
    most: usize,
    enemies: &[Purchase],
    runner: &Runner,
) -> Result<Option<f64>> {
    let mut score = |count| {
        let means = fights.means(Purchase { unit, count }, enemies, runner);
        means.map(|means| means.score)
    };
    // Where no fight ends, every count is even.
    if (score(from)? - 0.5).abs() < 1e-13 {
        return Ok(Some(from));
    }

    let mut is_enough = |count: usize| Ok::<_, Error>(count > 0 && score(count as f64)? >= 0.5);
    let (mut few, mut step) = ((from as usize).min(most - 1), 1);
    let mut enough = few + 1;
    while is_enough(few)? {
        (enough, few, step) = (few, few.saturating_sub(step), 2 * step);
    }
    while !is_enough(enough)? {
        if enough == most {
            return Ok(None);
        }
        (few, enough, step) = (enough, most.min(enough + step), 2 * step);
    }
    while enough - few > 1 {
        let middle = few.midpoint(enough);
        match is_enough(middle)? {
            true => enough = middle,
            false => few = middle,
        }
    }

    let (under, over) = (score(few as f64)?, score(enough as f64)?);
    Ok(Some(few as f64 + (0.5 - under) / (over - under)))
}
