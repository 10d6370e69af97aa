//! Reads text into the typed tree. This file has the kinds of line in a rules file.

mod expression;
mod functions;
mod names;
mod term;
mod tokens;

use self::expression::Parser;
use self::names::{Meaning, Names};
use self::term::Value;
use self::tokens::Token;
use super::mistake::{Mistake, Source};
use super::tree::{Body, Number, Span, Symbols};
use super::{Formula, Line, Stat};
use crate::dice::from_words;
use crate::input::without_fences;
use crate::words::{excerpt, nearest};

const MOST_LINES: usize = 200;
/// Numbers, names and signs in all. It bounds the memory that any reader needs.
const MOST_TOKENS: usize = 20_000;
const KEYWORDS: [&str; 5] = ["stat", "setting", "shared", "symbols", "die"];

type Result<T> = std::result::Result<T, Mistake>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Lone,
    Total,
    BuiltInTotal,
    Rules,
}

pub fn one_line(origin: &str, text: &str, dialect: Dialect) -> Result<Formula> {
    let (source, mut names) = (Source::new(origin, None, text), Names::new(dialect, &[]));
    let mut parser = Parser::new(&source, &mut names)?;
    let line = if dialect == Dialect::Lone {
        parser.line("value", true)?
    } else {
        let mut line = parser.line("total", false)?;
        let number = match line.body {
            Body::Number(number) => number,
            Body::Dice(dice) => Number::Sum(Box::new(dice), line.at),
        };
        line.body = Body::Number(Number::Total(Box::new(number), line.at));
        line
    };
    Ok(Formula {
        text: source.text.trim().to_owned(),
        stats: Vec::new(),
        lines: vec![line],
        sees_enemy: true,
    })
}

pub fn rules(origin: &str, text: &str, reserved: &[&str]) -> Result<Formula> {
    let sources = sources(origin, text)?;
    let mut names = Names::new(Dialect::Rules, reserved);
    for source in &sources {
        names.foresee(source);
    }
    let mut formula = Formula {
        text: text.to_owned(),
        stats: Vec::new(),
        lines: Vec::new(),
        sees_enemy: true,
    };
    for source in &sources {
        Parser::new(source, &mut names)?.statement(&mut formula)?;
    }
    if formula.lines.is_empty() {
        let problem =
            "these rules work nothing out: add a line such as losses = count(enemy.dice >= 5)";
        let blank = Source::new(origin, Some(1), "");
        let last = sources.last().unwrap_or(&blank);
        return Err(last.mistake(Span { start: 0, end: 0 }, problem));
    }
    Ok(formula)
}

/// The lines that hold more than a comment.
fn sources(origin: &str, text: &str) -> Result<Vec<Source>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let text = without_fences(&text);
    let mut sources = Vec::new();
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let source = Source::new(origin, Some(number), line);
        if sources.len() == MOST_LINES {
            let problem = "this is past the limit of 200 lines, not counting comments: use fewer";
            return Err(source.mistake(Span { start: 0, end: 0 }, problem));
        }
        sources.push(source);
    }
    Ok(sources)
}

impl Parser<'_> {
    fn statement(&mut self, formula: &mut Formula) -> Result<()> {
        let is_named = self.peek_second() == &Token::Sign("=");
        let keyword = KEYWORDS
            .into_iter()
            .find(|word| !is_named && self.take(word));
        match keyword {
            Some("symbols") => self.symbols(),
            Some("die") => self.die(),
            Some(keyword @ ("stat" | "setting")) => {
                let is_shared = keyword == "setting";
                let name = self.new_name(keyword)?;
                let default = self.constant()?.0;
                // Wargamers write a score to reach as 4+.
                self.take("+");
                self.expect_end()?;
                let place = formula.stats.len();
                self.names.define(&name, Meaning::Stat { place, is_shared });
                formula.stats.push(Stat {
                    name,
                    default,
                    is_shared,
                    comment: self.comment(),
                });
                Ok(())
            }
            _ if self.peek() == &Token::End && keyword.is_none() => Ok(()),
            _ => {
                let name = self.new_name(keyword.unwrap_or_default())?;
                formula.lines.push(self.line(&name, keyword.is_some())?);
                Ok(())
            }
        }
    }

    /// The rest of the line, as a formula with this name.
    fn line(&mut self, name: &str, is_shared: bool) -> Result<Line> {
        self.has_side = !is_shared;
        let start = self.place().start;
        let term = self
            .expression()
            .and_then(|term| self.expect_end().map(|()| term));
        let term = term.map_err(|mistake| self.said_in_words(start).unwrap_or(mistake))?;
        let (at, symbols) = (term.at, term.shown_as());
        self.names.define_line(name, is_shared, &term);
        Ok(Line {
            name: name.to_owned(),
            is_shared,
            symbols,
            source: self.source.clone(),
            at,
            body: match term.value {
                Value::Dice(dice) => Body::Dice(dice),
                _ => Body::Number(term.number()),
            },
            uses: std::mem::take(&mut self.uses),
            only_for: None,
        })
    }

    /// The way to write the line from some place on, if that is like `best 3 of 4d6`.
    fn said_in_words(&self, start: usize) -> Option<Mistake> {
        let typed = self.source.text[start..].split('#').next()?.trim_end();
        let formula = excerpt(&from_words(typed)?);
        let problem = format!("here '{}' is written {formula}", excerpt(typed));
        let end = start + typed.len();
        Some(self.source.mistake(Span { start, end }, problem))
    }

    fn symbols(&mut self) -> Result<()> {
        let mut listed = Vec::new();
        loop {
            let name = self.free_name("symbols")?;
            // It is taken at once, so that the same list cannot have it again.
            self.names
                .define(&name, Meaning::Symbol(Symbols::default(), 0));
            listed.push(name);
            if self.peek() == &Token::End {
                break;
            }
            self.expect(
                ",",
                "put commas between the names, as in: symbols blank, hit, crit",
            )?;
        }
        let symbols = Symbols::from(listed);
        for (value, name) in (0..).zip(symbols.iter()) {
            self.names
                .define(name, Meaning::Symbol(symbols.clone(), value));
        }
        Ok(())
    }

    fn die(&mut self) -> Result<()> {
        let name = self.new_name("die")?;
        let term = self.expression()?;
        self.expect_end()?;
        let Some(faces) = term.one_die() else {
            let problem = "this must be one die, such as d8 or d[0, 0, 1, 2]";
            return Err(self.source.mistake(term.at, problem));
        };
        self.names.define(&name, Meaning::Die(faces, term.symbols));
        Ok(())
    }

    /// `NAME =`, after a keyword or none.
    fn new_name(&mut self, keyword: &str) -> Result<String> {
        if keyword.is_empty() && self.peek_second() != &Token::Sign("=") {
            let meant = match (self.peek(), self.peek_second()) {
                (Token::Word(word), Token::Word(_)) => nearest(word, &KEYWORDS),
                _ => None,
            };
            return Err(self.here(match meant {
                Some(keyword) => format!("no line starts like this: did you mean '{keyword}'?"),
                None => {
                    "a line starts with a name of one word and =, as in: hits = count(dice >= 4)"
                        .into()
                }
            }));
        }
        let name = self.free_name(keyword)?;
        let value = if keyword == "die" { "d8" } else { "4" };
        let fix = format!(
            "write one word, = and a value, as in: {keyword} {} = {value}",
            excerpt(&name)
        );
        self.expect("=", &fix)?;
        Ok(name)
    }

    fn free_name(&mut self, keyword: &str) -> Result<String> {
        let Token::Word(name) = self.peek().clone() else {
            return Err(self.here("a name is wanted here: one word that starts with a letter, and is not dice such as d6"));
        };
        if let Some(problem) = self.names.objection(&name, keyword) {
            return Err(self.here(problem));
        }
        self.advance();
        Ok(name)
    }

    fn comment(&self) -> String {
        let comment = self.source.text.split_once('#').unwrap_or_default().1;
        comment.trim().to_owned()
    }
}
