//! A round's pools. The graph has no rerolls: a rerolled pool is the dice that were kept, joined to
//! as many fresh ones as were not.

use super::{Builder, Result};
use crate::dice::Side;
use crate::formula::MOST_DICE;
use crate::formula::graph::{FULL, Id, Input, Node};
use crate::formula::mistake::Fault;
use crate::formula::tree::{Dice, Faces, Number, Op, Span, Test, faces_of};

/// Only a force with very many kinds of die can come near it.
const MOST_NODES: usize = 100_000;

/// A pool, in a part for each kind of die for as long as those are known.
#[derive(Clone, Default)]
pub struct Parts {
    pub pools: Vec<Id>,
    kinds: Vec<Faces>,
    /// Whether something else reads the same dice.
    is_shared: bool,
}

impl Builder<'_> {
    pub fn of_two(&mut self, pools: &[Dice; 2], node: fn(Id, Id) -> Node) -> Result<Id> {
        let (a, b) = (self.pool(&pools[0])?, self.pool(&pools[1])?);
        Ok(self.graph.add(node(a, b)))
    }

    pub fn pool(&mut self, dice: &Dice) -> Result<Id> {
        let parts = self.parts(dice)?;
        Ok(self.whole(&parts.pools))
    }

    /// Joined in halves, so that few joins lie between the whole and any part.
    pub fn whole(&mut self, pools: &[Id]) -> Id {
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

    pub fn parts(&mut self, dice: &Dice) -> Result<Parts> {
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
