//! The functions, and what each takes.

use super::expression::Parser;
use super::term::{Shape, Term, Value, binary, common};
use super::tokens::Token;
use super::{Dialect, Result};
use crate::formula::mistake::Mistake;
use crate::formula::tree::{Dice, Link, Number, Op, Pick, Span, Test};
use crate::words::{excerpt, hint};

pub struct Function {
    pub name: &'static str,
    pub usage: &'static str,
    /// The fewest parts between its brackets, and the most.
    parts: (usize, usize),
}

const ANY: usize = usize::MAX;

const fn function(name: &'static str, usage: &'static str, parts: (usize, usize)) -> Function {
    Function { name, usage, parts }
}

pub const FUNCTIONS: [Function; 15] = [
    function("roll", "roll(N, d6)", (2, 2)),
    function("count", "count(POOL) or count(POOL >= 5)", (1, 1)),
    function("only", "only(POOL < 4)", (1, 1)),
    function("highest", "highest(POOL) or highest(POOL, N)", (1, 2)),
    function("lowest", "lowest(POOL) or lowest(POOL, N)", (1, 2)),
    function(
        "reroll",
        "reroll(POOL <= 2) or reroll(POOL <= 2, N)",
        (1, 2),
    ),
    function("explode", "explode(POOL = 6)", (1, 1)),
    function("join", "join(POOL, POOL, …)", (1, ANY)),
    function("cancel", "cancel(POOL, POOL)", (2, 2)),
    function("beats", "beats(POOL, POOL)", (2, 2)),
    function("if", "if(TEST, A, B)", (3, 3)),
    function("choose", "choose(N, A, B, …)", (2, ANY)),
    function("min", "min(A, B, …)", (2, ANY)),
    function("max", "max(A, B, …)", (2, ANY)),
    function("abs", "abs(A)", (1, 1)),
];
const UNMATCHED: Function = function("unmatched", "unmatched(POOL, POOL)", (2, 2));

impl Parser<'_> {
    /// Reads a function and its brackets.
    pub fn call(&mut self, name: &str) -> Result<Term> {
        let (start, function) = (self.place(), self.function(name)?);
        self.advance();
        let (opened, mut parts) = (self.place(), Vec::new());
        self.advance();
        while (parts.is_empty() && self.peek() != &Token::Sign(")")) || self.take(",") {
            parts.push(self.nested(opened, Self::expression)?);
        }
        self.close(opened)?;
        let at = self.since(start);
        let (fewest, most) = function.parts;
        if !(fewest..=most).contains(&parts.len()) {
            return Err(self.miscounted(function, &parts, at));
        }
        let first = parts.remove(0);
        match name {
            "if" | "choose" => Ok(pick(name == "if", first, parts, at)),
            "min" => Ok(extreme(Op::Min, first, parts, at)),
            "max" => Ok(extreme(Op::Max, first, parts, at)),
            "abs" => Ok(Term::of_number(Number::Abs(Box::new(first.number())), at)),
            "roll" => self.roll(first, parts.remove(0), at),
            _ => self.of_a_pool(function, first, parts, at),
        }
    }

    fn function(&self, name: &str) -> Result<&'static Function> {
        if name == UNMATCHED.name && self.names.dialect == Dialect::BuiltInTotal {
            return Ok(&UNMATCHED);
        }
        FUNCTIONS
            .iter()
            .find(|function| function.name == name)
            .ok_or_else(|| {
                let fix = match name {
                    "sum" | "total" => {
                        "a pool is its sum wherever a number is wanted, so leave it out".into()
                    }
                    "floor" | "int" | "rounddown" => {
                        "/ rounds down already, so leave it out".into()
                    }
                    "ceil" | "ceiling" | "roundup" => {
                        "to round A / B up, write (A + B - 1) / B".into()
                    }
                    "best" | "keep" | "large" => "write highest(POOL, N)".into(),
                    "worst" | "small" => "write lowest(POOL, N)".into(),
                    "countif" => "write count(POOL >= 5)".into(),
                    "and" | "or" => format!("write TEST {name} TEST"),
                    "not" => "put brackets round it, as in (not TEST)".into(),
                    _ if self.meaning(name).is_ok() => {
                        "to multiply, put * before the bracket".into()
                    }
                    _ => hint(name, &FUNCTIONS.map(|function| function.name)),
                };
                self.here(format!(
                    "there is no function '{}' here: {fix}",
                    excerpt(name)
                ))
            })
    }

    fn miscounted(&self, function: &Function, parts: &[Term], at: Span) -> Mistake {
        let Function { name, usage, .. } = function;
        let problem = match (*name, parts) {
            ("max" | "min", [pool]) if pool.is_dice() => {
                let keep = if *name == "max" { "highest" } else { "lowest" };
                let pool = self.quote(pool.at);
                format!(
                    "{name} compares two or more numbers. For the {keep} die, write {keep}({pool})"
                )
            }
            _ if parts.len() < function.parts.0 => {
                format!("{name} has too few parts: write {usage}")
            }
            _ => format!("{name} has too many parts: write {usage}"),
        };
        self.source.mistake(at, problem)
    }

    fn roll(&self, count: Term, die: Term, at: Span) -> Result<Term> {
        let Some(faces) = die.one_die() else {
            let problem = "roll takes how many, and then one die: write roll(N, d6), or use the name from a 'die' line";
            return Err(self.source.mistake(die.at, problem));
        };
        Ok(Term::fresh(count.number(), faces, die.symbols, at))
    }

    /// A function whose first part is a pool, or a test of one.
    fn of_a_pool(
        &self,
        function: &Function,
        first: Term,
        mut rest: Vec<Term>,
        at: Span,
    ) -> Result<Term> {
        let (mut symbols, mut shape) = (first.symbols.clone(), Shape::default());
        let pool = |term| self.pool(function, term);
        let count = |dice| Ok(Term::of_number(Number::Count(Box::new(dice)), at));
        let dice = match function.name {
            "count" if first.is_dice() => return count(pool(first)?),
            "count" => return count(Dice::Only(self.test(function, first)?)),
            "beats" => {
                let pools = Box::new([pool(first)?, pool(rest.remove(0))?]);
                return Ok(Term::of_number(Number::Beats(pools), at));
            }
            "only" => Dice::Only(self.test(function, first)?),
            "highest" | "lowest" => {
                let kept = rest.pop().map_or(Number::Constant(1), Term::number);
                shape.is_one_die = matches!(kept, Number::Constant(1));
                let keep = if function.name == "highest" {
                    Dice::Highest
                } else {
                    Dice::Lowest
                };
                keep(Box::new(pool(first)?), Box::new(kept))
            }
            "reroll" => {
                shape = first.shape;
                let most = rest.pop().map(|most| Box::new(most.number()));
                Dice::Reroll(self.test_of_kinds(function, first)?, most, at)
            }
            "explode" => {
                shape.has_kinds = true;
                Dice::Explode(self.test_of_kinds(function, first)?, at)
            }
            "join" => {
                rest.insert(0, first);
                symbols = common(rest.iter().map(|term| term.symbols.clone()));
                Dice::Join(rest.into_iter().map(pool).collect::<Result<_>>()?, at)
            }
            "cancel" => Dice::Cancel(Box::new([pool(first)?, pool(rest.remove(0))?])),
            _ => Dice::Unmatched(Box::new([pool(first)?, pool(rest.remove(0))?])),
        };
        Ok(Term::of_dice(dice, at, symbols, shape))
    }

    fn pool(&self, function: &Function, term: Term) -> Result<Dice> {
        let (name, written) = (function.name, self.quote(term.at));
        let fix = match term.value {
            Value::Dice(dice) => return Ok(dice),
            Value::Test(_) => {
                format!("is a test. For the dice that pass it, write only({written})")
            }
            Value::Number(Number::Chain(..)) => {
                "is a number. Put pools together with join(A, B), and do sums outside the brackets"
                    .into()
            }
            Value::Number(_) => {
                format!("is a number. For that many dice, write roll({written}, d6)")
            }
        };
        Err(self
            .source
            .mistake(term.at, format!("{name} takes dice, and '{written}' {fix}")))
    }

    fn test(&self, function: &Function, term: Term) -> Result<Box<Test>> {
        let (name, written) = (function.name, self.quote(term.at));
        let problem = match term.value {
            Value::Test(test) => return Ok(test),
            Value::Dice(_) => format!(
                "{name} takes dice and a test: write {}",
                function.usage.replace("POOL", &written)
            ),
            Value::Number(number) => format!(
                "{name} takes dice, and here it has a number: {}",
                self.as_a_test(function, &number)
            ),
        };
        Err(self.source.mistake(term.at, problem))
    }

    /// The way to write what was probably meant by a number that stands for a test.
    fn as_a_test(&self, function: &Function, number: &Number) -> String {
        let name = function.name;
        let Number::Chain(left, links) = number else {
            return format!(
                "write {}, with dice such as 3d6 or roll(N, d6) as the pool",
                function.usage
            );
        };
        let link = &links[0];
        if matches!(link.op, Op::And | Op::Or) {
            return format!(
                "make one test at a time, as in {name}(only(POOL >= 2) <= 4), or add two counts"
            );
        }
        if let Number::Chain(sum, added) = &**left
            && let (Number::Sum(_, pool), [added]) = (&**sum, &added[..])
            && let (Op::Add | Op::Subtract, true) = (added.op, link.at.start == pool.start)
        {
            let after = |start: usize, end: usize| self.quote(Span { start, end });
            let (test, amount) = (
                after(added.at.end, link.at.end),
                after(pool.end, added.at.end),
            );
            let amount: String = amount.trim().chars().skip(1).collect();
            let undo = if added.op == Op::Add { '-' } else { '+' };
            let (pool, test, amount) = (self.quote(*pool), test.trim(), amount.trim());
            return format!(
                "adding to a pool gives its sum. To modify each die, write {name}({pool} {test} {undo} {amount})"
            );
        }
        format!(
            "put the dice alone on the left of the test, as in {}",
            function.usage
        )
    }

    fn test_of_kinds(&self, function: &Function, term: Term) -> Result<Box<Test>> {
        let (at, shape, name) = (term.at, term.shape, function.name);
        let test = self.test(function, term)?;
        if !shape.has_kinds {
            let problem = format!(
                "{name} must know each die's kind, so it takes fresh dice, 'dice', or what reroll \
                 and explode give: {name} first, and then keep, join or cancel"
            );
            return Err(self.source.mistake(at, problem));
        }
        Ok(test)
    }
}

fn pick(is_if: bool, by: Term, mut options: Vec<Term>, at: Span) -> Term {
    let (mut by, mut first) = (by.number(), 1);
    if is_if {
        (by, first) = (binary(by, Op::Unequal, Number::Constant(0), at), 0);
        options.reverse();
    }
    if !options.iter().all(Term::is_dice) {
        let symbols = common(options.iter().map(Term::shown_as));
        let options = options.into_iter().map(Term::number).collect();
        let number = Number::Pick(Box::new(Pick { by, first, options }));
        return Term {
            symbols,
            ..Term::of_number(number, at)
        };
    }
    let symbols = common(options.iter().map(|option| option.symbols.clone()));
    let shape = Shape {
        has_kinds: false,
        is_one_die: options.iter().all(|option| option.shape.is_one_die),
    };
    let pools = options.into_iter().filter_map(|option| match option.value {
        Value::Dice(dice) => Some(dice),
        _ => None,
    });
    let options = pools.collect();
    Term::of_dice(
        Dice::Pick(Box::new(Pick { by, first, options })),
        at,
        symbols,
        shape,
    )
}

fn extreme(op: Op, first: Term, rest: Vec<Term>, at: Span) -> Term {
    let symbols = common(rest.iter().chain([&first]).map(Term::shown_as));
    let link = |term: Term| Link {
        op,
        number: term.number(),
        at,
    };
    let number = Number::Chain(
        Box::new(first.number()),
        rest.into_iter().map(link).collect(),
    );
    Term {
        symbols,
        ..Term::of_number(number, at)
    }
}
