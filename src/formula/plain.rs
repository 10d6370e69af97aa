//! The plain reader: one battle, die by die, just as the rules are written.

use std::cmp::Reverse;

use super::mistake::Fault;
use super::tree::{
    Body, Dice, Faces, Number, Op, Pick, Span, Symbols, Test, Whose, faces_of, symbol,
};
use super::{Combatant, Form, Formula, Line, MOST_DICE, MOST_TOTAL, MOST_VALUE, Want};
use crate::dice::{Die, Side};
use crate::error::Result;
use crate::words::joined;

/// Every line of one round.
pub struct Played {
    /// In the order written, and the attacker's first.
    pub lines: Vec<Worked>,
    units: [usize; 2],
}

/// One line, for one side.
pub struct Worked {
    pub line: usize,
    /// None if the line is shared.
    pub side: Option<Side>,
    pub value: i32,
    pool: Option<Vec<Rolled>>,
    /// The dice that were rolled for it, in order.
    throws: Vec<Throw>,
}

/// Dice that were rolled together.
struct Throw {
    cause: Cause,
    dice: Vec<Rolled>,
}

enum Cause {
    Fresh(Span),
    /// With what the dice showed before.
    Reroll(Vec<Rolled>),
    Explosion,
}

/// Works out every line. `dice` is how each side's force fell, and `fresh` gives a face of a die
/// with so many sides. Faces count from 1.
pub fn plain(
    formula: &Formula,
    sides: &[Combatant; 2],
    dice: &[Vec<(Die, u8)>; 2],
    fresh: &mut dyn FnMut(u8) -> u8,
) -> Result<Played> {
    let rolled = |&(die, face): &(Die, u8)| Rolled {
        score: die.score(face, true).into(),
        faces: faces_of(die),
        symbols: None,
        of_force: Some(die),
    };
    let forces = Side::both(|side| dice[side].iter().map(rolled).collect());
    let (mut lines, mut kept) = (Vec::new(), Vec::new());
    for (place, line) in formula.lines.iter().enumerate() {
        let mut values = [Kept::default(), Kept::default()];
        for side in line.sides() {
            let mut reader = Reader {
                formula,
                sides,
                forces: &forces,
                kept: &kept,
                fresh,
                line,
                side,
                throws: Vec::new(),
            };
            values[side] = reader.body()?;
            lines.push(Worked {
                line: place,
                side: (!line.is_shared).then_some(side),
                value: values[side].value,
                pool: matches!(line.body, Body::Dice(_)).then(|| values[side].dice.clone()),
                throws: reader.throws,
            });
        }
        kept.push(values);
    }
    let units = Side::both(|side| sides[side].units);
    Ok(Played { lines, units })
}

impl Played {
    pub fn value(&self, want: Want) -> i32 {
        let is_wanted = |worked: &&Worked| {
            worked.line == want.line && worked.side.is_none_or(|side| side == want.side)
        };
        let value = self
            .lines
            .iter()
            .find(is_wanted)
            .map_or(0, |worked| worked.value);
        match want.form {
            Form::Number => value,
            Form::Truth => (value != 0).into(),
            Form::Losses => value.clamp(0, self.units[want.side] as i32),
        }
    }
}

impl Worked {
    /// `the attacker's quits = 0 (2d6 gives 3, 5)`.
    pub fn tell(&self, formula: &Formula) -> String {
        let line = &formula.lines[self.line];
        let value = match (&self.pool, symbol(line.symbols.as_deref(), self.value)) {
            (_, Some(name)) => name.to_owned(),
            (Some(dice), _) => listed(dice),
            _ => self.value.to_string(),
        };
        let owner = self
            .side
            .map_or(String::new(), |side| format!("the {side}'s "));
        let told = format!("{owner}{} = {value}", line.name);
        if self.throws.is_empty()
            || matches!(line.body, Body::Dice(Dice::Fresh(_))) && self.throws.len() == 1
        {
            return told;
        }
        let throws = self.throws.iter().map(|Throw { cause, dice }| match cause {
            Cause::Fresh(at) => format!("{} gives {}", line.source.quote(*at), listed(dice)),
            Cause::Reroll(before) => format!("{} rerolled for {}", listed(before), listed(dice)),
            Cause::Explosion => format!("exploding adds {}", listed(dice)),
        });
        format!("{told} ({})", joined(throws, "; "))
    }
}

#[derive(Clone)]
struct Rolled {
    score: i32,
    faces: Faces,
    symbols: Option<Symbols>,
    /// Its kind, if it is one of a force's dice.
    of_force: Option<Die>,
}

#[derive(Default)]
struct Kept {
    value: i32,
    dice: Vec<Rolled>,
}

/// Works out one line for one side.
struct Reader<'a> {
    formula: &'a Formula,
    sides: &'a [Combatant; 2],
    forces: &'a [Vec<Rolled>; 2],
    /// The lines above.
    kept: &'a [[Kept; 2]],
    fresh: &'a mut dyn FnMut(u8) -> u8,
    line: &'a Line,
    side: Side,
    throws: Vec<Throw>,
}

impl Reader<'_> {
    fn body(&mut self) -> Result<Kept> {
        let line = self.line;
        let (value, dice) = match &line.body {
            Body::Number(number) => (self.number(number)?, Vec::new()),
            Body::Dice(dice) => {
                let dice = self.dice(dice)?;
                (self.sum(&dice, line.at)?, dice)
            }
        };
        Ok(Kept { value, dice })
    }

    fn refuse(&self, happens: bool, fault: Fault, at: Span) -> Result<()> {
        match happens {
            true => Err(self.line.source.mistake(at, fault.problem()).into()),
            false => Ok(()),
        }
    }

    fn above(&self, whose: Whose, line: usize) -> &Kept {
        &self.kept[line][self.formula.lines[line].keeper(whose.seen_by(self.side))]
    }

    fn sum(&self, dice: &[Rolled], at: Span) -> Result<i32> {
        let sum: i32 = dice.iter().map(|die| die.score).sum();
        self.refuse(sum.abs() > MOST_VALUE, Fault::LargeValue, at)?;
        Ok(sum)
    }

    fn number(&mut self, number: &Number) -> Result<i32> {
        Ok(match number {
            Number::Constant(value) => *value,
            Number::Stat(whose, stat) => self.sides[whose.seen_by(self.side)].stats[*stat],
            Number::Fact(whose, fact) => {
                let side = whose.seen_by(self.side);
                self.sides[side].fact(*fact, side)
            }
            Number::Line(whose, line) => self.above(*whose, *line).value,
            Number::Chain(first, links) => {
                let mut value = self.number(first)?;
                for link in links {
                    let next = self.number(&link.number)?;
                    self.refuse(
                        link.op == Op::Divide && next == 0,
                        Fault::DivisionByZero,
                        link.at,
                    )?;
                    value = link.op.apply(value, next);
                    self.refuse(value.abs() > MOST_VALUE, Fault::LargeValue, link.at)?;
                }
                value
            }
            Number::Abs(number) => self.number(number)?.abs(),
            Number::Pick(pick) => {
                let picked = self.pick(pick)?;
                self.number(picked)?
            }
            Number::Sum(pool, at) => {
                let dice = self.dice(pool)?;
                let sum = self.sum(&dice, *at)?;
                // Other pools have been shown as they were rolled.
                if let Dice::Only(_)
                | Dice::Highest(..)
                | Dice::Lowest(..)
                | Dice::Cancel(_)
                | Dice::Unmatched(_) = **pool
                {
                    let cause = Cause::Fresh(*at);
                    self.throws.push(Throw { cause, dice });
                }
                sum
            }
            Number::Count(dice) => self.dice(dice)?.len() as i32,
            Number::Beats(pools) => {
                let (ours, theirs) = (self.lined_up(&pools[0])?, self.lined_up(&pools[1])?);
                let pairs = ours.iter().zip(&theirs);
                pairs
                    .filter(|(ours, theirs)| ours.score > theirs.score)
                    .count() as i32
            }
            Number::Total(number, at) => {
                let total = self.number(number)?;
                self.refuse(total > MOST_TOTAL, Fault::LargeTotal, *at)?;
                total.max(0)
            }
        })
    }

    fn pick<'t, T>(&mut self, pick: &'t Pick<T>) -> Result<&'t T> {
        let place = (self.number(&pick.by)? - pick.first).max(0) as usize;
        Ok(&pick.options[place.min(pick.options.len() - 1)])
    }

    /// Highest first.
    fn lined_up(&mut self, dice: &Dice) -> Result<Vec<Rolled>> {
        let mut dice = self.dice(dice)?;
        dice.sort_by_key(|die| Reverse(die.score));
        Ok(dice)
    }

    fn dice(&mut self, dice: &Dice) -> Result<Vec<Rolled>> {
        Ok(match dice {
            Dice::Fresh(fresh) => {
                let count = self.number(&fresh.count)?;
                self.refuse(count > MOST_DICE, Fault::LargePool, fresh.at)?;
                let unrolled = Rolled {
                    score: 0,
                    faces: fresh.faces.clone(),
                    symbols: fresh.symbols.clone(),
                    of_force: None,
                };
                let dice: Vec<Rolled> = (0..count).map(|_| self.another(&unrolled)).collect();
                self.note(Cause::Fresh(fresh.at), dice.clone());
                dice
            }
            Dice::Force(whose) => match whose.seen_by(self.side) {
                side if side == self.side || self.formula.sees_enemy => self.forces[side].clone(),
                _ => Vec::new(),
            },
            Dice::Line(whose, line) => self.above(*whose, *line).dice.clone(),
            Dice::Pick(pick) => {
                let picked = self.pick(pick)?;
                self.dice(picked)?
            }
            Dice::Only(test) => {
                let (mut dice, target) = (self.dice(&test.dice)?, self.number(&test.target)?);
                dice.retain(|die| test.op.holds(die.score, target));
                dice
            }
            Dice::Highest(pool, kept) | Dice::Lowest(pool, kept) => {
                let mut pool = self.lined_up(pool)?;
                if matches!(dice, Dice::Lowest(..)) {
                    pool.reverse();
                }
                pool.truncate(self.number(kept)?.max(0) as usize);
                pool
            }
            Dice::Reroll(test, most, at) => self.reroll(test, most.as_deref(), *at)?,
            Dice::Explode(test, at) => self.explode(test, *at)?,
            Dice::Join(pools, at) => {
                let mut all = Vec::new();
                for pool in pools {
                    all.extend(self.dice(pool)?);
                }
                self.refuse(all.len() > MOST_DICE as usize, Fault::LargePool, *at)?;
                all
            }
            Dice::Cancel(pools) => {
                let mut left = self.dice(&pools[0])?;
                for theirs in self.dice(&pools[1])? {
                    if let Some(place) = left.iter().position(|die| die.score == theirs.score) {
                        left.remove(place);
                    }
                }
                left
            }
            Dice::Unmatched(pools) => {
                let (mut left, theirs) = (self.dice(&pools[0])?, self.dice(&pools[1])?);
                left.retain(|die| theirs.iter().all(|other| other.score != die.score));
                left
            }
        })
    }

    fn reroll(&mut self, test: &Test, most: Option<&Number>, at: Span) -> Result<Vec<Rolled>> {
        let (mut dice, target) = (self.dice(&test.dice)?, self.number(&test.target)?);
        let mut again: Vec<usize> = (0..dice.len()).collect();
        again.retain(|&place| test.op.holds(dice[place].score, target));
        if let Some(most) = most {
            again.sort_by_key(|&place| dice[place].score);
            again.truncate(self.number(most)?.max(0) as usize);
            let is_mixed = dice.iter().any(|die| die.of_force != dice[0].of_force);
            self.refuse(is_mixed, Fault::MixedKinds, at)?;
        }
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for place in again {
            before.push(dice[place].clone());
            dice[place] = self.another(&dice[place]);
            after.push(dice[place].clone());
        }
        self.note(Cause::Reroll(before), after);
        Ok(dice)
    }

    fn explode(&mut self, test: &Test, at: Span) -> Result<Vec<Rolled>> {
        let (mut dice, target) = (self.dice(&test.dice)?, self.number(&test.target)?);
        let passes = |score: &i32| test.op.holds(*score, target);
        let is_endless = dice.iter().any(|die| die.faces.iter().all(passes));
        self.refuse(is_endless, Fault::EndlessExplosion, at)?;
        let (at_first, mut next) = (dice.len(), 0);
        while next < dice.len() {
            if passes(&dice[next].score) {
                dice.push(self.another(&dice[next]));
                self.refuse(dice.len() > MOST_DICE as usize, Fault::LargePool, at)?;
            }
            next += 1;
        }
        self.note(Cause::Explosion, dice[at_first..].to_vec());
        Ok(dice)
    }

    /// Rolls a die of the same kind.
    fn another(&mut self, die: &Rolled) -> Rolled {
        let face = (self.fresh)(die.faces.len() as u8);
        Rolled {
            score: die.faces[usize::from(face) - 1],
            ..die.clone()
        }
    }

    fn note(&mut self, cause: Cause, dice: Vec<Rolled>) {
        if !dice.is_empty() {
            self.throws.push(Throw { cause, dice });
        }
    }
}

/// `6, 5, 3`, or `hit, blank`.
fn listed(dice: &[Rolled]) -> String {
    let name = |die: &Rolled| match symbol(die.symbols.as_deref(), die.score) {
        Some(name) => name.to_owned(),
        None => die.score.to_string(),
    };
    match dice {
        [] => "no dice".to_owned(),
        _ => joined(dice.iter().map(name), ", "),
    }
}
