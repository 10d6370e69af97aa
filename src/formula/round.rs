//! Turns the lines that are wanted, for two sides as they stand, into one graph.
//!
//! The graph has no rerolls. A rerolled pool is the dice that were kept, joined to as many fresh
//! ones as were not. Nor can it fail: each thing that may go wrong is a number that says whether
//! it did.

use super::graph::{Bounds, FULL, Graph, Id, Input, Node};
use super::mistake::{Fault, Mistake};
use super::tree::{Body, Dice, Faces, Fact, Number, Op, Pick, Span, Test, Used, Whose, faces_of};
use super::{Combatant, Form, Formula, Line, MOST_DICE, MOST_TOTAL, MOST_VALUE, Want};
use crate::dice::Side;

/// Only a force with very many kinds of die can come near it.
const MOST_NODES: usize = 100_000;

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

/// A pool, in a part for each kind of die for as long as those are known.
#[derive(Clone, Default)]
struct Parts {
    pools: Vec<Id>,
    kinds: Vec<Faces>,
    /// Whether something else reads the same dice.
    is_shared: bool,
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

    fn of_two(&mut self, pools: &[Dice; 2], node: fn(Id, Id) -> Node) -> Result<Id> {
        let (a, b) = (self.pool(&pools[0])?, self.pool(&pools[1])?);
        Ok(self.graph.add(node(a, b)))
    }

    fn pool(&mut self, dice: &Dice) -> Result<Id> {
        let parts = self.parts(dice)?;
        Ok(self.whole(&parts.pools))
    }

    /// Joined in halves, so that few joins lie between the whole and any part.
    fn whole(&mut self, pools: &[Id]) -> Id {
        match pools {
            [] => {
                let none = self.graph.constant(0);
                self.graph.roll(none, &Faces::from([0]), 0..0)
            }
            [pool] => *pool,
            _ => {
                let (first, second) = pools.split_at(pools.len() / 2);
                let both = Node::Join(self.whole(first), self.whole(second));
                self.graph.add(both)
            }
        }
    }

    fn parts(&mut self, dice: &Dice) -> Result<Parts> {
        if self.graph.entries.len() > MOST_NODES {
            return Err(self
                .line
                .source
                .mistake(self.line.at, Fault::Intricate.problem()));
        }
        let (pool, kind) = match *dice {
            Dice::Force(whose) => return Ok(self.force(whose.seen_by(self.side))),
            Dice::Line(whose, line) => {
                let side = self.keeper(whose, line);
                let mut parts = self.kept[line][side].dice.clone();
                parts.is_shared |= self.mentions.lines[line][side] > 1;
                return Ok(parts);
            }
            Dice::Reroll(ref test, None, _) => return self.reroll(test),
            Dice::Reroll(ref test, Some(ref most), at) => return self.reroll_some(test, most, at),
            Dice::Explode(ref test, at) => return self.explode(test, at),
            Dice::Fresh(ref fresh) => {
                let count = self.number(&fresh.count)?;
                self.check_over(count, MOST_DICE, Fault::LargePool, fresh.at)?;
                let count = self.graph.clamp(count, 0, MOST_DICE);
                (
                    self.graph.roll(count, &fresh.faces, 0..0),
                    Some(fresh.faces.clone()),
                )
            }
            Dice::Pick(ref pick) => (self.pick(pick, Self::pool)?, None),
            Dice::Only(ref test) => {
                let (pool, target) = (self.pool(&test.dice)?, self.number(&test.target)?);
                (self.only(pool, test.op, target), None)
            }
            Dice::Highest(ref pool, ref kept) => (self.keep(pool, kept, Node::Highest)?, None),
            Dice::Lowest(ref pool, ref kept) => (self.keep(pool, kept, Node::Lowest)?, None),
            Dice::Join(ref pools, at) => {
                let pools = pools.iter().map(|pool| self.pool(pool));
                let pools: Vec<Id> = pools.collect::<Result<_>>()?;
                let all = self.whole(&pools);
                self.check_size(all, at)?;
                (all, None)
            }
            Dice::Cancel(ref pools) => (self.of_two(pools, Node::Cancel)?, None),
            Dice::Unmatched(ref pools) => (self.of_two(pools, Node::Unmatched)?, None),
        };
        Ok(Parts {
            pools: vec![pool],
            kinds: kind.into_iter().collect(),
            is_shared: false,
        })
    }

    fn force(&mut self, side: Side) -> Parts {
        if side != self.side && !self.formula.sees_enemy {
            return Parts::default();
        }
        if let Some(parts) = &self.forces[side] {
            return parts.clone();
        }
        let (dice, mut parts, mut rank) = (&self.sides[side].dice, Parts::default(), 0);
        for group in dice.groups() {
            let (first, end) = (rank, rank + group.count as i32);
            let count = if self.varies {
                let [first, end] = [Input::FirstRank, Input::EndRank].map(|input| {
                    let rank = self.input(side, input, dice.len() as i32);
                    self.graph.clamp(rank, first, end)
                });
                let count = self.graph.apply(Op::Subtract, end, first);
                self.graph.with(Op::Max, count, 0)
            } else {
                self.graph.constant(end - first)
            };
            let faces = faces_of(group.die);
            parts
                .pools
                .push(self.graph.roll(count, &faces, 0..group.die.rerolled.into()));
            parts.kinds.push(faces);
            rank = end;
        }
        parts.is_shared = self.mentions.forces[side] > 1;
        self.forces[side].insert(parts).clone()
    }

    fn keep(&mut self, pool: &Dice, kept: &Number, node: fn(Id, Id) -> Node) -> Result<Id> {
        let (pool, kept) = (self.pool(pool)?, self.number(kept)?);
        let kept = self
            .graph
            .clamp(kept, 0, self.graph[pool].bounds.high.min(FULL));
        Ok(self.graph.add(node(pool, kept)))
    }

    /// All targets past a pool's scores are alike.
    fn target_for(&mut self, pool: Id, target: Id) -> Id {
        let scores = self.graph[pool].scores;
        self.graph.clamp(target, scores.low - 1, scores.high + 1)
    }

    fn only(&mut self, pool: Id, op: Op, target: Id) -> Id {
        let target = self.target_for(pool, target);
        self.graph.add(Node::Only(pool, op, target))
    }

    /// A pool with some of its dice taken out and rolled again, and the rest `kept`.
    fn replace(&mut self, pool: Id, faces: &Faces, taken: Id, kept: Id) -> Id {
        let count = self.graph.size(taken);
        let count = self.graph.clamp(count, 0, FULL);
        let fresh = self.graph.roll(count, faces, 0..0);
        self.graph
            .add_within(Node::Join(kept, fresh), self.graph[pool].bounds)
    }

    fn reroll(&mut self, test: &Test) -> Result<Parts> {
        let (mut parts, target) = (self.parts(&test.dice)?, self.number(&test.target)?);
        for (pool, faces) in parts.pools.iter_mut().zip(&parts.kinds) {
            *pool = match (&self.graph[*pool].node, self.graph[target].constant()) {
                // If nothing sees the first roll, it is one roll of a die with other chances.
                (
                    &Node::Roll {
                        count, ref again, ..
                    },
                    Some(target),
                ) if again.is_empty() && !parts.is_shared && test.op != Op::Unequal => {
                    let passes = |face: &i32| test.op.holds(*face, target);
                    let first = faces.iter().position(passes).unwrap_or(0);
                    let passing = faces.iter().filter(|face| passes(face)).count();
                    self.graph.roll(count, faces, first..first + passing)
                }
                _ => {
                    let taken = self.only(*pool, test.op, target);
                    let kept = self.only(*pool, test.op.opposite(), target);
                    self.replace(*pool, faces, taken, kept)
                }
            };
        }
        Ok(parts)
    }

    fn reroll_some(&mut self, test: &Test, most: &Number, at: Span) -> Result<Parts> {
        let (mut parts, target) = (self.parts(&test.dice)?, self.number(&test.target)?);
        let (most, mut kinds) = (self.number(most)?, self.graph.constant(0));
        let most = self.graph.clamp(most, 0, MOST_DICE);
        for (pool, faces) in parts.pools.iter_mut().zip(&parts.kinds) {
            let size = self.graph.size(*pool);
            let has_dice = self.graph.with(Op::More, size, 0);
            kinds = self.graph.apply(Op::Add, kinds, has_dice);
            if self.graph[most].constant() != Some(0) {
                let passing = self.only(*pool, test.op, target);
                let taken = self.graph.add(Node::Lowest(passing, most));
                let kept = self.graph.add(Node::Cancel(*pool, taken));
                *pool = self.replace(*pool, faces, taken, kept);
            }
        }
        self.check_over(kinds, 1, Fault::MixedKinds, at)?;
        Ok(parts)
    }

    fn explode(&mut self, test: &Test, at: Span) -> Result<Parts> {
        let (mut parts, target) = (self.parts(&test.dice)?, self.number(&test.target)?);
        for (pool, faces) in parts.pools.iter_mut().zip(&parts.kinds) {
            let (op, target) = (test.op, self.target_for(*pool, target));
            let size = self.graph.size(*pool);
            let mut is_endless = self.graph.with(Op::More, size, 0);
            for &face in faces.iter() {
                let face = self.graph.constant(face);
                let passes = self.graph.apply(op, face, target);
                is_endless = self.graph.apply(Op::And, is_endless, passes);
            }
            self.check(is_endless, Fault::EndlessExplosion, at)?;
            let passing = self.only(*pool, op, target);
            let count = self.graph.size(passing);
            let (count, faces) = (self.graph.clamp(count, 0, MOST_DICE), faces.clone());
            let extra = self.graph.add(Node::Extra {
                count,
                faces,
                op,
                target,
            });
            *pool = self.graph.add(Node::Join(*pool, extra));
        }
        let all = self.whole(&parts.pools);
        self.check_size(all, at)?;
        Ok(parts)
    }
}
