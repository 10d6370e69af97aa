//! Turns the lines that are wanted, for two sides as they stand, into one graph.
//!
//! The graph cannot fail: each thing that may go wrong is a number that says whether it did.

mod pools;

use self::pools::Parts;
use super::graph::{Bounds, Graph, Id, Input, Node};
use super::mistake::{Fault, Mistake};
use super::tree::{Body, Fact, Number, Op, Pick, Span, Used, Whose};
use super::{Combatant, Form, Formula, Line, MOST_DICE, MOST_TOTAL, MOST_VALUE, Want};
use crate::dice::Side;

type Result<T> = std::result::Result<T, Mistake>;

pub struct Round {
    pub graph: Graph,
    /// One for each [`Want`].
    pub wanted: Vec<Id>,
    pub checks: Vec<Check>,
}

#[derive(Clone)]
pub struct Check {
    pub fails: Id,
    pub mistake: Mistake,
}

impl Round {
    /// If it `varies`, the sides' dice, units and support are only the most that they can have.
    pub fn new(
        formula: &Formula,
        sides: &[Combatant; 2],
        wants: &[Want],
        varies: bool,
    ) -> Result<Self> {
        let mut graph = Graph::default();
        let mut builder = Builder {
            is_taken: graph.constant(1),
            graph,
            checks: Vec::new(),
            formula,
            sides,
            varies,
            mentions: Mentions::count(formula, wants),
            forces: [None, None],
            kept: Vec::new(),
            line: &formula.lines[0],
            side: Side::Attacker,
        };
        for (place, line) in formula.lines.iter().enumerate() {
            builder.kept.push(Default::default());
            for side in line.sides() {
                if builder.mentions.lines[place][side] > 0 {
                    (builder.line, builder.side) = (line, side);
                    builder.kept[place][side] = builder.body()?;
                }
            }
        }
        let wanted = wants.iter().map(|&want| builder.want(want));
        Ok(Self {
            wanted: wanted.collect::<Result<_>>()?,
            graph: builder.graph,
            checks: builder.checks,
        })
    }
}

/// How often each side's lines and dice are read on the way to what is wanted.
struct Mentions {
    lines: Vec<[usize; 2]>,
    forces: [usize; 2],
}

impl Mentions {
    fn count(formula: &Formula, wants: &[Want]) -> Self {
        let (mut lines, mut forces) = (vec![[0; 2]; formula.lines.len()], [0; 2]);
        for want in wants {
            lines[want.line][formula.lines[want.line].keeper(want.side)] += 1;
        }
        for (place, line) in formula.lines.iter().enumerate().rev() {
            let read = lines[place];
            for reader in line.sides().filter(|&side| read[side] > 0) {
                for &(whose, used) in &line.uses {
                    let side = whose.seen_by(reader);
                    match used {
                        Used::Force => forces[side] += 1,
                        Used::Line(above) => lines[above][formula.lines[above].keeper(side)] += 1,
                        Used::Fact(_) => {}
                    }
                }
            }
        }
        Self { lines, forces }
    }
}

#[derive(Default)]
struct Kept {
    number: Id,
    dice: Parts,
}

struct Builder<'a> {
    graph: Graph,
    checks: Vec<Check>,
    formula: &'a Formula,
    sides: &'a [Combatant; 2],
    varies: bool,
    mentions: Mentions,
    forces: [Option<Parts>; 2],
    kept: Vec<[Kept; 2]>,
    line: &'a Line,
    side: Side,
    /// Whether every `if` and `choose` around the part in hand picks it.
    is_taken: Id,
}

impl Builder<'_> {
    fn body(&mut self) -> Result<Kept> {
        let (line, mut kept) = (self.line, Kept::default());
        match &line.body {
            Body::Number(number) => kept.number = self.number(number)?,
            Body::Dice(dice) => kept.dice = self.parts(dice)?,
        }
        Ok(kept)
    }

    fn want(&mut self, want: Want) -> Result<Id> {
        self.line = &self.formula.lines[want.line];
        let Kept { number, dice } = &self.kept[want.line][self.line.keeper(want.side)];
        let number = match self.line.body {
            Body::Number(_) => *number,
            Body::Dice(_) => {
                let pool = self.whole(&dice.pools.clone());
                self.sum(pool, self.line.at)?
            }
        };
        Ok(match want.form {
            Form::Number => number,
            Form::Truth => self.graph.with(Op::Unequal, number, 0),
            Form::Losses => {
                let units = self.fact(want.side, Fact::Units);
                let losses = self.graph.with(Op::Max, number, 0);
                self.graph.apply(Op::Min, losses, units)
            }
        })
    }

    /// Notes that something is wrong if a test holds. What is certain is refused at once.
    fn check(&mut self, test: Id, fault: Fault, at: Span) -> Result<()> {
        if self.graph[test].constant() == Some(0) {
            return Ok(());
        }
        let fails = self.graph.apply(Op::And, self.is_taken, test);
        let mistake = self.line.source.mistake(at, fault.problem());
        match self.graph[fails].constant() {
            Some(0) => {}
            Some(_) => return Err(mistake),
            None => self.checks.push(Check { fails, mistake }),
        }
        Ok(())
    }

    fn check_over(&mut self, number: Id, most: i32, fault: Fault, at: Span) -> Result<()> {
        if self.graph[number].bounds.high <= most {
            return Ok(());
        }
        let is_over = self.graph.with(Op::More, number, most);
        self.check(is_over, fault, at)
    }

    fn check_value(&mut self, number: Id, at: Span) -> Result<Id> {
        if self.graph[number].bounds.low < -MOST_VALUE {
            let is_under = self.graph.with(Op::Less, number, -MOST_VALUE);
            self.check(is_under, Fault::LargeValue, at)?;
        }
        self.check_over(number, MOST_VALUE, Fault::LargeValue, at)?;
        Ok(self.graph.clamp(number, -MOST_VALUE, MOST_VALUE))
    }

    fn check_size(&mut self, pool: Id, at: Span) -> Result<()> {
        if self.graph[pool].bounds.high <= MOST_DICE {
            return Ok(());
        }
        let size = self.graph.size(pool);
        self.check_over(size, MOST_DICE, Fault::LargePool, at)
    }

    fn sum(&mut self, pool: Id, at: Span) -> Result<Id> {
        let sum = self.graph.sum(pool);
        self.check_value(sum, at)
    }

    /// The side under which a line above is kept.
    fn keeper(&self, whose: Whose, line: usize) -> Side {
        self.formula.lines[line].keeper(whose.seen_by(self.side))
    }

    fn fact(&mut self, side: Side, fact: Fact) -> Id {
        let value = self.sides[side].fact(fact, side);
        match fact {
            Fact::Units if self.varies => self.input(side, Input::Units, value),
            Fact::Support if self.varies => self.input(side, Input::Support, value),
            Fact::FirstRound if self.varies => self.input(side, Input::FirstRound, 1),
            _ => self.graph.constant(value),
        }
    }

    fn input(&mut self, side: Side, input: Input, most: i32) -> Id {
        self.graph
            .add_within(Node::Input(side, input), Bounds::new(0, most))
    }

    fn number(&mut self, number: &Number) -> Result<Id> {
        Ok(match *number {
            Number::Constant(value) => self.graph.constant(value),
            Number::Stat(whose, stat) => self
                .graph
                .constant(self.sides[whose.seen_by(self.side)].stats[stat]),
            Number::Fact(whose, fact) => self.fact(whose.seen_by(self.side), fact),
            Number::Line(whose, line) => self.kept[line][self.keeper(whose, line)].number,
            Number::Chain(ref first, ref links) => {
                let mut value = self.number(first)?;
                for link in links {
                    let next = self.number(&link.number)?;
                    if link.op == Op::Divide {
                        let is_zero = self.graph.with(Op::Equal, next, 0);
                        self.check(is_zero, Fault::DivisionByZero, link.at)?;
                    }
                    let result = self.graph.apply(link.op, value, next);
                    value = self.check_value(result, link.at)?;
                }
                value
            }
            Number::Abs(ref number) => {
                let number = self.number(number)?;
                let negated = self.graph.with(Op::Multiply, number, -1);
                let larger = self.graph.apply(Op::Max, number, negated);
                self.graph.with(Op::Max, larger, 0)
            }
            Number::Pick(ref pick) => self.pick(pick, Self::number)?,
            Number::Sum(ref dice, at) => {
                let pool = self.pool(dice)?;
                self.sum(pool, at)?
            }
            Number::Count(ref dice) => {
                let pool = self.pool(dice)?;
                self.graph.size(pool)
            }
            Number::Beats(ref pools) => self.of_two(pools, Node::Beats)?,
            Number::Total(ref number, at) => {
                let total = self.number(number)?;
                self.check_over(total, MOST_TOTAL, Fault::LargeTotal, at)?;
                self.graph.clamp(total, 0, MOST_TOTAL)
            }
        })
    }

    fn pick<T>(&mut self, pick: &Pick<T>, build: fn(&mut Self, &T) -> Result<Id>) -> Result<Id> {
        let (by, last) = (
            self.number(&pick.by)?,
            pick.first + pick.options.len() as i32 - 1,
        );
        let by = self.graph.clamp(by, pick.first, last);
        let (Bounds { low, high }, around) = (self.graph[by].bounds, self.is_taken);
        let mut picked = by;
        for value in low..=high {
            let is_this = self.graph.with(Op::Equal, by, value);
            self.is_taken = self.graph.apply(Op::And, around, is_this);
            let option = build(self, &pick.options[(value - pick.first) as usize])?;
            let is_later = self.graph.with(Op::More, by, value - 1);
            picked = self.graph.either(is_later, option, picked);
        }
        self.is_taken = around;
        Ok(picked)
    }
}
