//! A round as a graph, in which each node follows those that it reads.
//!
//! Nodes are simplified as they are added. Whatever is certain becomes a constant, equal nodes
//! become one, and a pool is read through its parts where it can be.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tree::{CEILING, Faces, Op};
use crate::dice::Side;

/// A node's place.
pub type Id = usize;

/// Dice stop being counted here, past the limit on a pool, so that a count fits a byte.
pub const FULL: i32 = u8::MAX as i32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(i32),
    Input(Side, Input),
    Apply(Op, Id, Id),
    If(Id, Id, Id),
    /// What a pool's dice are worth together.
    Score(Id, Worth),
    Beats(Id, Id),

    // The rest are pools.
    Roll {
        count: Id,
        faces: Faces,
        /// The places of the faces that are rolled again, once.
        again: Range<usize>,
    },
    /// The dice that explosions add: so many at first, and one more for each that passes.
    Extra {
        count: Id,
        faces: Faces,
        op: Op,
        target: Id,
    },
    Only(Id, Op, Id),
    Highest(Id, Id),
    Lowest(Id, Id),
    Join(Id, Id),
    Cancel(Id, Id),
    Unmatched(Id, Id),
    /// `If`, for pools.
    Either(Id, Id, Id),
}

/// A number that differs from lane to lane in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The rank of the best die that rolls.
    FirstRank,
    /// One past the rank of the worst.
    EndRank,
    Units,
    FirstRound,
    Support,
}

/// What a die that passes some tests is worth: its score, or else 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Worth {
    is_score: bool,
    tests: Vec<(Op, i32)>,
}

impl Worth {
    pub fn of(&self, score: i32) -> i32 {
        let passes = self
            .tests
            .iter()
            .all(|&(op, target)| op.holds(score, target));
        i32::from(passes) * if self.is_score { score } else { 1 }
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: i32,
    pub high: i32,
}

impl Bounds {
    pub fn new(low: i32, high: i32) -> Self {
        Self { low, high }
    }

    #[inline]
    pub fn width(self) -> usize {
        self.high.abs_diff(self.low) as usize + 1
    }

    fn or(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    #[inline]
    pub fn holds(self, value: i32) -> bool {
        self.low <= value && value <= self.high
    }

    /// The bounds of a result, from those of its parts.
    fn apply(op: Op, a: Self, b: Self) -> Self {
        if a.low == a.high && b.low == b.high {
            let value = op.apply(a.low, b.low);
            return Self::new(value, value);
        }
        // Each result is at its least and most at the ends, or where a part turns about 0.
        let points = |of: Self| [of.low, of.high, -1, 0, 1].map(|at| at.clamp(of.low, of.high));
        let mut bounds = Self::new(CEILING, -CEILING);
        for x in points(a) {
            for y in points(b) {
                let value = op.apply(x, y);
                bounds = bounds.or(Self::new(value, value));
            }
        }
        // Two numbers may also be equal anywhere that their bounds overlap.
        let shared = a.low.max(b.low);
        if a.holds(shared) && b.holds(shared) {
            let value = op.apply(shared, shared);
            bounds = bounds.or(Self::new(value, value));
        }
        bounds
    }
}

impl Node {
    #[inline]
    pub fn is_pool(&self) -> bool {
        !self.is_reading()
            && !matches!(
                self,
                Self::Constant(_) | Self::Input(..) | Self::Apply(..) | Self::If(..)
            )
    }

    /// Whether it makes a number of pools.
    #[inline]
    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Score(..) | Self::Beats(..))
    }

    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let inputs = match self {
            Self::Constant(_) | Self::Input(..) => [None, None, None],
            Self::Score(a, _) | Self::Roll { count: a, .. } => [Some(a), None, None],
            Self::Apply(_, a, b)
            | Self::Beats(a, b)
            | Self::Extra {
                count: a,
                target: b,
                ..
            }
            | Self::Only(a, _, b)
            | Self::Highest(a, b)
            | Self::Lowest(a, b)
            | Self::Join(a, b)
            | Self::Cancel(a, b)
            | Self::Unmatched(a, b) => [Some(a), Some(b), None],
            Self::If(a, b, c) | Self::Either(a, b, c) => [Some(a), Some(b), Some(c)],
        };
        inputs.into_iter().flatten()
    }

    /// The bounds of a number, or of how many dice a pool has, from those of the nodes it reads.
    /// A score's depend on its dice's faces too, and are not found here.
    pub fn bounds(&self, of: impl Fn(Id) -> Bounds) -> Bounds {
        let apply = |op, a, b| Bounds::apply(op, of(a), of(b));
        match *self {
            Self::Constant(value) => Bounds::new(value, value),
            Self::Input(..) | Self::Score(..) => Bounds::new(-CEILING, CEILING),
            Self::Apply(op, a, b) => apply(op, a, b),
            Self::If(_, a, b) | Self::Either(_, a, b) => of(a).or(of(b)),
            Self::Beats(a, b) => Bounds::new(0, apply(Op::Min, a, b).high),
            Self::Roll { count, .. } => of(count),
            Self::Extra { count, .. } => Bounds::new(0, FULL * of(count).high.min(1)),
            Self::Only(a, ..) | Self::Cancel(a, _) | Self::Unmatched(a, _) => {
                Bounds::new(0, of(a).high)
            }
            Self::Highest(a, kept) | Self::Lowest(a, kept) => apply(Op::Min, a, kept),
            Self::Join(a, b) => {
                let both = apply(Op::Add, a, b);
                Bounds::new(both.low.min(FULL), both.high)
            }
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    pub node: Node,
    /// Of a number, or of how many dice a pool has.
    pub bounds: Bounds,
    /// Of a pool's scores.
    pub scores: Bounds,
    inputs: [Option<Id>; 3],
}

impl Entry {
    pub fn inputs(&self) -> impl Iterator<Item = Id> + use<> {
        self.inputs.into_iter().flatten()
    }

    pub fn constant(&self) -> Option<i32> {
        match self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Graph {
    pub entries: Vec<Entry>,
    known: FxHashMap<Node, Id>,
}

impl std::ops::Index<Id> for Graph {
    type Output = Entry;

    #[inline]
    fn index(&self, id: Id) -> &Entry {
        &self.entries[id]
    }
}

impl Graph {
    pub fn add(&mut self, node: Node) -> Id {
        let bounds = node.bounds(|id| self[id].bounds);
        self.add_within(node, bounds)
    }

    /// Adds a node whose bounds the caller knows.
    pub fn add_within(&mut self, mut node: Node, bounds: Bounds) -> Id {
        if bounds.low == bounds.high && !node.is_pool() {
            node = Node::Constant(bounds.low);
        }
        let mut inputs = [None; 3];
        for (input, id) in inputs.iter_mut().zip(node.inputs_mut()) {
            *input = Some(*id);
        }
        let id = self.entries.len();
        let scores = match &node {
            // Dice that are written alike still fall differently.
            Node::Roll { faces, .. } | Node::Extra { faces, .. } => {
                Bounds::new(faces[0], faces[faces.len() - 1])
            }
            _ => {
                let known = *self.known.entry(node.clone()).or_insert(id);
                if known != id {
                    return known;
                }
                let read = inputs.iter().flatten().map(|&input| &self[input]);
                let pools = read.filter(|entry| entry.node.is_pool());
                pools
                    .map(|pool| pool.scores)
                    .reduce(Bounds::or)
                    .unwrap_or_default()
            }
        };
        self.entries.push(Entry {
            node,
            bounds,
            scores,
            inputs,
        });
        id
    }

    pub fn constant(&mut self, value: i32) -> Id {
        self.add(Node::Constant(value))
    }

    pub fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        let (left, right) = (self[a].bounds, self[b].bounds);
        let is_truth = |bounds| bounds == Bounds::new(0, 1);
        match (op, self[a].constant(), self[b].constant()) {
            (Op::Add | Op::Subtract, _, Some(0)) | (Op::Multiply | Op::Divide, _, Some(1)) => a,
            (Op::Add, Some(0), _) | (Op::Multiply, Some(1), _) => b,
            (Op::Unequal | Op::More, _, Some(0)) | (Op::And, _, Some(1)) if is_truth(left) => a,
            (Op::And, Some(1), _) if is_truth(right) => b,
            (Op::Min, ..) if left.high <= right.low => a,
            (Op::Max, ..) if left.low >= right.high => a,
            _ => self.add(Node::Apply(op, a, b)),
        }
    }

    pub fn with(&mut self, op: Op, a: Id, constant: i32) -> Id {
        let b = self.constant(constant);
        self.apply(op, a, b)
    }

    pub fn clamp(&mut self, number: Id, low: i32, high: i32) -> Id {
        let raised = self.with(Op::Max, number, low);
        self.with(Op::Min, raised, high)
    }

    /// One of two numbers, or of two pools.
    pub fn either(&mut self, test: Id, then: Id, otherwise: Id) -> Id {
        match self[test].constant() {
            Some(0) => otherwise,
            Some(_) => then,
            None if self[then].node.is_pool() => self.add(Node::Either(test, then, otherwise)),
            None => self.add(Node::If(test, then, otherwise)),
        }
    }

    pub fn roll(&mut self, count: Id, faces: &Faces, again: Range<usize>) -> Id {
        let faces = faces.clone();
        self.add(Node::Roll {
            count,
            faces,
            again,
        })
    }

    pub fn size(&mut self, pool: Id) -> Id {
        self.score(pool, Worth::default(), 0)
    }

    pub fn sum(&mut self, pool: Id) -> Id {
        let worth = Worth {
            is_score: true,
            tests: Vec::new(),
        };
        self.score(pool, worth, 0)
    }

    /// Reading a pool through its parts keeps them apart, which makes exact odds far cheaper.
    fn score(&mut self, pool: Id, mut worth: Worth, depth: usize) -> Id {
        // Each level can double the work, where pools are joined to themselves.
        const DEEPEST: usize = 8;
        let is_size = worth == Worth::default();
        match self[pool].node {
            Node::Roll { count, .. } if is_size => return count,
            _ if depth == DEEPEST => {}
            Node::Only(from, op, target) => {
                if let Some(target) = self[target].constant() {
                    worth.tests.push((op, target));
                    return self.score(from, worth, depth + 1);
                }
            }
            Node::Join(a, b) => {
                let [a, b] = [a, b].map(|part| self.score(part, worth.clone(), depth + 1));
                return self.apply(Op::Add, a, b);
            }
            Node::Either(test, a, b) => {
                let [a, b] = [a, b].map(|part| self.score(part, worth.clone(), depth + 1));
                return self.either(test, a, b);
            }
            Node::Highest(from, kept) | Node::Lowest(from, kept) if is_size => {
                let all = self.score(from, worth, depth + 1);
                return self.apply(Op::Min, all, kept);
            }
            _ => {}
        }
        let mut each = if worth.is_score {
            self[pool].scores
        } else {
            Bounds::new(1, 1)
        };
        if !worth.tests.is_empty() {
            each = each.or(Bounds::default());
        }
        let bounds = Bounds::apply(Op::Multiply, each, self[pool].bounds);
        self.add_within(Node::Score(pool, worth), bounds)
    }

    /// The nodes that some others depend on, and those others, in order.
    pub fn needed_for(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut is_needed = vec![false; self.entries.len()];
        for root in roots {
            is_needed[root] = true;
        }
        for id in (0..is_needed.len()).rev() {
            if is_needed[id] {
                self[id].inputs().for_each(|input| is_needed[input] = true);
            }
        }
        (0..is_needed.len()).filter(|&id| is_needed[id]).collect()
    }
}
