//! A formula once it is parsed. Numbers and pools are different types, so no reader checks which
//! it has.

use std::sync::Arc;

use crate::dice::{Die, Side};

/// Arithmetic stops here, far past the limit on values, so that it cannot overflow.
pub const CEILING: i32 = 1_000_000_000;

/// Bytes of a line's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    And,
    Or,
    Equal,
    Unequal,
    Less,
    AtMost,
    More,
    AtLeast,
}

impl Op {
    /// Dividing by 0 gives 0. It is for the reader to refuse it.
    #[inline(always)]
    pub fn apply(self, a: i32, b: i32) -> i32 {
        let ceiling = i64::from(CEILING);
        match self {
            Self::Add => a.wrapping_add(b).clamp(-CEILING, CEILING),
            Self::Subtract => a.wrapping_sub(b).clamp(-CEILING, CEILING),
            Self::Multiply => (i64::from(a) * i64::from(b)).clamp(-ceiling, ceiling) as i32,
            Self::Divide if b == 0 => 0,
            Self::Divide => (a * b.signum()).div_euclid(b.abs()),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => ((a != 0) & (b != 0)).into(),
            Self::Or => ((a != 0) | (b != 0)).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::More => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
        }
    }

    #[inline(always)]
    pub fn holds(self, a: i32, b: i32) -> bool {
        self.apply(a, b) != 0
    }

    /// The comparison that holds just when this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::More,
            Self::More => Self::AtMost,
            _ => Self::Less,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Own,
    Enemy,
    Named(Side),
}

impl Whose {
    pub fn seen_by(self, reader: Side) -> Side {
        match self {
            Self::Own => reader,
            Self::Enemy => reader.enemy(),
            Self::Named(side) => side,
        }
    }
}

/// A number that every side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Units,
    Start,
    Attacking,
    FirstRound,
    Support,
}

/// Something that a line mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Used {
    Force,
    Fact(Fact),
    Line(usize),
}

/// What each face of a die scores, lowest first.
pub type Faces = Arc<[i32]>;

/// The faces of one of a force's dice, with its modifier.
pub fn faces_of(die: Die) -> Faces {
    die.scores(true).map(i32::from).collect()
}

/// Names for 0, 1, 2 and so on.
pub type Symbols = Arc<[String]>;

pub fn symbol(symbols: Option<&[String]>, value: i32) -> Option<&str> {
    Some(symbols?.get(usize::try_from(value).ok()?)?)
}

#[derive(Clone, Debug)]
pub enum Body {
    Number(Number),
    Dice(Dice),
}

#[derive(Clone, Debug)]
pub enum Number {
    Constant(i32),
    Stat(Whose, usize),
    Fact(Whose, Fact),
    Line(Whose, usize),
    /// Worked from left to right. It is a list, so that a long sum is not a deep tree.
    Chain(Box<Number>, Vec<Link>),
    Abs(Box<Number>),
    Pick(Box<Pick<Number>>),
    Sum(Box<Dice>, Span),
    Count(Box<Dice>),
    Beats(Box<[Dice; 2]>),
    /// Never under 0, and with a lower limit than other values.
    Total(Box<Number>, Span),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub op: Op,
    pub number: Number,
    pub at: Span,
}

/// `if` or `choose`. Only the option that is picked is worked out.
#[derive(Clone, Debug)]
pub struct Pick<T> {
    pub by: Number,
    /// The value that picks the first option.
    pub first: i32,
    pub options: Vec<T>,
}

#[derive(Clone, Debug)]
pub enum Dice {
    Fresh(Box<Fresh>),
    Force(Whose),
    Line(Whose, usize),
    Pick(Box<Pick<Dice>>),
    Only(Box<Test>),
    Highest(Box<Dice>, Box<Number>),
    Lowest(Box<Dice>, Box<Number>),
    /// With the most dice that may be rolled again.
    Reroll(Box<Test>, Option<Box<Number>>, Span),
    Explode(Box<Test>, Span),
    Join(Vec<Dice>, Span),
    Cancel(Box<[Dice; 2]>),
    Unmatched(Box<[Dice; 2]>),
}

#[derive(Clone, Debug)]
pub struct Fresh {
    pub count: Number,
    pub faces: Faces,
    pub symbols: Option<Symbols>,
    pub at: Span,
}

/// `POOL >= 5`.
#[derive(Clone, Debug)]
pub struct Test {
    pub dice: Dice,
    pub op: Op,
    pub target: Number,
}
