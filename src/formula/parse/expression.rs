//! Reads one formula, from the signs that bind most loosely down to numbers and dice.

use super::names::{Meaning, Names};
use super::term::{Term, Value, binary, common};
use super::tokens::{Token, tokens};
use super::{MOST_TOKENS, Result, Symbols};
use crate::formula::mistake::{Fault, Mistake, Source};
use crate::formula::tree::{Faces, Link, Number, Op, Span, Test, Used, Whose};
use crate::formula::{MOST_DICE, MOST_VALUE};
use crate::words::excerpt;

const MOST_DEPTH: usize = 50;
const MOST_FACES: usize = 100;
const COMPARISONS: [(&str, Op); 6] = [
    ("=", Op::Equal),
    ("<>", Op::Unequal),
    ("<", Op::Less),
    ("<=", Op::AtMost),
    (">", Op::More),
    (">=", Op::AtLeast),
];

pub struct Parser<'a> {
    pub source: &'a Source,
    pub names: &'a mut Names,
    /// Whether the line is worked out for a side, which then owns its bare names.
    pub has_side: bool,
    pub uses: Vec<(Whose, Used)>,
    tokens: Vec<(Token, Span)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, names: &'a mut Names) -> Result<Self> {
        let tokens = tokens(source)?;
        if let Some(&(_, at)) = tokens.get(MOST_TOKENS - names.tokens_read) {
            let problem = "this is past the limit of 20,000 names, numbers and signs: write less";
            return Err(source.mistake(at, problem));
        }
        names.tokens_read += tokens.len();
        Ok(Self {
            source,
            names,
            has_side: true,
            uses: Vec::new(),
            tokens,
            next: 0,
            depth: 0,
        })
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn peek_second(&self) -> &Token {
        self.tokens
            .get(self.next + 1)
            .map_or(&Token::End, |next| &next.0)
    }

    /// The place of the next token.
    pub fn place(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From a place to the end of the last token that was read.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next - 1].1)
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1).min(self.tokens.len() - 1);
    }

    /// Reads a sign or a word, if it is next.
    pub fn take(&mut self, wanted: &str) -> bool {
        let is_next = match self.peek() {
            Token::Sign(sign) => *sign == wanted,
            Token::Word(word) => word == wanted,
            _ => false,
        };
        self.next += usize::from(is_next);
        is_next
    }

    pub fn here(&self, problem: impl Into<String>) -> Mistake {
        self.source.mistake(self.place(), problem)
    }

    /// What was written at a place, short enough for a message.
    pub fn quote(&self, at: Span) -> String {
        excerpt(self.source.quote(at))
    }

    pub fn expect(&mut self, sign: &str, fix: &str) -> Result<()> {
        match self.take(sign) {
            true => Ok(()),
            false => Err(self.here(format!("'{sign}' is missing: {fix}"))),
        }
    }

    pub fn expect_end(&self) -> Result<()> {
        match self.peek() {
            Token::End => Ok(()),
            _ => Err(self.stray()),
        }
    }

    /// Reads the end of a bracket that was opened at some place.
    pub fn close(&mut self, opened: Span) -> Result<()> {
        if self.peek() == &Token::End {
            return Err(self.source.mistake(
                opened,
                "this bracket is never closed: add a ) on the same line",
            ));
        }
        if self.take(")") {
            Ok(())
        } else {
            Err(self.stray())
        }
    }

    /// The next token follows a whole formula, and cannot.
    fn stray(&self) -> Mistake {
        let (last, next) = (
            self.quote(self.tokens[self.next - 1].1),
            self.quote(self.place()),
        );
        self.here(match (&self.tokens[self.next - 1].0, self.peek()) {
            (_, Token::Sign(")")) => {
                "this closes no bracket: remove it, or add a ( before it".into()
            }
            (_, Token::Sign(",")) => {
                "a comma goes only between the parts of a function: write numbers without one"
                    .into()
            }
            (Token::Dice { .. }, Token::Dice { .. }) => {
                format!(
                    "a sign is missing: write {last} + {next}, or for one pool join({last}, {next})"
                )
            }
            (Token::Sign(_), Token::Dice { count: 1, .. }) => {
                format!("to work out how many dice to roll, write roll(N, {next})")
            }
            (_, Token::Dice { count: 1, .. }) => {
                format!("for that many dice, write roll({last}, {next})")
            }
            _ => format!("'{next}' cannot follow '{last}': put a sign such as + or * between them"),
        })
    }

    pub fn expression(&mut self) -> Result<Term> {
        self.chain(&[("or", Op::Or)], Self::conjunction)
    }

    fn conjunction(&mut self) -> Result<Term> {
        self.chain(&[("and", Op::And)], Self::negation)
    }

    fn negation(&mut self) -> Result<Term> {
        let start = self.place();
        if !self.take("not") {
            return self.comparison();
        }
        let number = self.nested(start, Self::negation)?.number();
        let at = self.since(start);
        Ok(Term::of_number(
            binary(number, Op::Equal, Number::Constant(0), at),
            at,
        ))
    }

    fn comparison(&mut self) -> Result<Term> {
        let left = self.sum()?;
        let Some(op) = self.operator(&COMPARISONS) else {
            return Ok(left);
        };
        let right = self.sum()?;
        let (at, second) = (left.at.to(right.at), self.place());
        if self.operator(&COMPARISONS).is_some() {
            let last = self.sum()?;
            let (first, rest) = (self.quote(at), self.quote(right.at.to(last.at)));
            let problem = format!("comparisons do not chain: write {first} and {rest}");
            return Err(self.source.mistake(second, problem));
        }
        let target = right.number();
        Ok(match left.value {
            Value::Dice(dice) => Term {
                value: Value::Test(Box::new(Test { dice, op, target })),
                at,
                ..left
            },
            _ => Term::of_number(binary(left.number(), op, target, at), at),
        })
    }

    fn sum(&mut self) -> Result<Term> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term> {
        self.chain(&[("*", Op::Multiply), ("/", Op::Divide)], Self::signed)
    }

    fn chain(&mut self, signs: &[(&str, Op)], part: fn(&mut Self) -> Result<Term>) -> Result<Term> {
        let (first, mut links) = (part(self)?, Vec::new());
        while let Some(op) = self.operator(signs) {
            let number = part(self)?.number();
            let at = self.since(first.at);
            links.push(Link { op, number, at });
        }
        if links.is_empty() {
            return Ok(first);
        }
        let at = self.since(first.at);
        Ok(Term::of_number(
            Number::Chain(Box::new(first.number()), links),
            at,
        ))
    }

    fn operator(&mut self, signs: &[(&str, Op)]) -> Option<Op> {
        signs
            .iter()
            .find(|(sign, _)| self.take(sign))
            .map(|&(_, op)| op)
    }

    fn signed(&mut self) -> Result<Term> {
        let start = self.place();
        let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Subtract)]) else {
            return self.atom();
        };
        let number = self.nested(start, Self::signed)?.number();
        let at = self.since(start);
        Ok(Term::of_number(
            binary(Number::Constant(0), op, number, at),
            at,
        ))
    }

    /// Reads something within a bracket or after a sign, which stands at `opened`.
    pub fn nested(&mut self, opened: Span, part: fn(&mut Self) -> Result<Term>) -> Result<Term> {
        if self.depth == MOST_DEPTH {
            let problem = "this is past the limit of 50 brackets within brackets: use fewer";
            return Err(self.source.mistake(opened, problem));
        }
        self.depth += 1;
        let term = part(self);
        self.depth -= 1;
        term
    }

    fn atom(&mut self) -> Result<Term> {
        let start = self.place();
        match self.peek().clone() {
            Token::Number(_) => Ok(Term::of_number(Number::Constant(self.constant()?.0), start)),
            Token::Dice { count, sides } => self.dice(count, sides),
            Token::Word(word) if self.peek_second() == &Token::Sign("(") => self.call(&word),
            Token::Word(word) => self.name(&word),
            Token::Sign("(") => {
                self.advance();
                let term = self.nested(start, Self::expression)?;
                self.close(start)?;
                let at = self.since(start);
                Ok(Term { at, ..term })
            }
            Token::Sign("=") if self.next == 0 => {
                Err(self.here("a formula starts without =: remove it"))
            }
            Token::Sign("[") => Err(self.here(
                "square brackets list a die's faces, as in d[0, 1, 2]: otherwise use round ones",
            )),
            _ => Err(self.here(
                "something is missing here: write a number, dice such as 2d6, or a name. A score \
                 such as 4+ is just 4, as in count(dice >= 4)",
            )),
        }
    }

    fn dice(&mut self, count: i64, sides: Option<i64>) -> Result<Term> {
        let start = self.place();
        if count > MOST_DICE.into() {
            return Err(self.here("this is past the limit of 200 dice in a pool: roll fewer"));
        }
        self.advance();
        let (faces, symbols) = match sides {
            Some(sides) => (
                (1..=sides.min(MOST_FACES as i64 + 1) as i32).collect(),
                None,
            ),
            None => self.listed_faces()?,
        };
        let at = self.since(start);
        if !(1..=MOST_FACES).contains(&faces.len()) {
            return Err(self
                .source
                .mistake(at, "this die is past the limit: use 1 to 100 faces"));
        }
        Ok(Term::fresh(
            Number::Constant(count as i32),
            faces,
            symbols,
            at,
        ))
    }

    fn listed_faces(&mut self) -> Result<(Faces, Option<Symbols>)> {
        self.advance();
        let mut listed = vec![self.constant()?];
        while self.take(",") {
            listed.push(self.constant()?);
        }
        self.expect(
            "]",
            "list the faces with commas between them, as in d[0, 0, 1, 2]",
        )?;
        listed.sort_by_key(|&(face, _)| face);
        let faces = listed.iter().map(|&(face, _)| face).collect();
        Ok((
            faces,
            common(listed.into_iter().map(|(_, symbols)| symbols)),
        ))
    }

    /// A whole number with any sign, or a symbol.
    pub fn constant(&mut self) -> Result<(i32, Option<Symbols>)> {
        let sign = if !self.take("+") && self.take("-") {
            -1
        } else {
            1
        };
        let constant = match self.peek() {
            &Token::Number(number) if number <= MOST_VALUE.into() => (sign * number as i32, None),
            Token::Number(_) => return Err(self.here(Fault::LargeValue.problem())),
            token => {
                let meaning = match token {
                    Token::Word(word) => Some(self.meaning(word)?),
                    _ => None,
                };
                let (Some(Meaning::Symbol(symbols, value)), 1) = (meaning, sign) else {
                    return Err(self.here(
                        "only a whole number or a symbol can stand here: write one, such as 4",
                    ));
                };
                (value, Some(symbols))
            }
        };
        self.advance();
        Ok(constant)
    }
}
