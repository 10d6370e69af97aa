//! A part of a formula that has been read, before it is known what is wanted of it.

use super::Symbols;
use crate::formula::tree::{Dice, Faces, Fresh, Link, Number, Op, Span, Test};

pub struct Term {
    pub value: Value,
    pub at: Span,
    /// The names of its values, or of its dice's faces.
    pub symbols: Option<Symbols>,
    pub shape: Shape,
}

pub enum Value {
    Number(Number),
    Dice(Dice),
    /// `count` and its like test each die. Anywhere else it compares the sum.
    Test(Box<Test>),
}

/// What is known of a pool before it is rolled.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// Whether each die's kind is known, so that it can be rolled again.
    pub has_kinds: bool,
    pub is_one_die: bool,
}

impl Term {
    pub fn of_number(number: Number, at: Span) -> Self {
        Self {
            value: Value::Number(number),
            at,
            symbols: None,
            shape: Shape::default(),
        }
    }

    pub fn of_dice(dice: Dice, at: Span, symbols: Option<Symbols>, shape: Shape) -> Self {
        Self {
            value: Value::Dice(dice),
            at,
            symbols,
            shape,
        }
    }

    pub fn fresh(count: Number, faces: Faces, symbols: Option<Symbols>, at: Span) -> Self {
        let shape = Shape {
            has_kinds: true,
            is_one_die: matches!(count, Number::Constant(1)),
        };
        let dice = Dice::Fresh(Box::new(Fresh {
            count,
            faces,
            symbols: symbols.clone(),
            at,
        }));
        Self::of_dice(dice, at, symbols, shape)
    }

    /// Where a number is wanted, a pool is its sum.
    pub fn number(self) -> Number {
        let sum = |dice| Number::Sum(Box::new(dice), self.at);
        match self.value {
            Value::Number(number) => number,
            Value::Dice(dice) => sum(dice),
            Value::Test(test) => binary(sum(test.dice), test.op, test.target, self.at),
        }
    }

    pub fn is_dice(&self) -> bool {
        matches!(self.value, Value::Dice(_))
    }

    /// The faces, if it is one fresh die.
    pub fn one_die(&self) -> Option<Faces> {
        match &self.value {
            Value::Dice(Dice::Fresh(fresh)) if self.shape.is_one_die => Some(fresh.faces.clone()),
            _ => None,
        }
    }

    /// The symbols that name its value as a number. A sum of several symbols has no name.
    pub fn shown_as(&self) -> Option<Symbols> {
        let is_named = match self.value {
            Value::Number(_) => true,
            Value::Dice(_) => self.shape.is_one_die,
            Value::Test(_) => false,
        };
        self.symbols.clone().filter(|_| is_named)
    }
}

pub fn binary(left: Number, op: Op, number: Number, at: Span) -> Number {
    Number::Chain(Box::new(left), vec![Link { op, number, at }])
}

/// The symbols that all of some things have.
pub fn common(mut symbols: impl Iterator<Item = Option<Symbols>>) -> Option<Symbols> {
    let first = symbols.next()??;
    let is_same = |other: Symbols| Symbols::ptr_eq(&first, &other);
    symbols
        .all(|other| other.is_some_and(is_same))
        .then_some(first)
}
