//! What each name means, and which names may be defined.

use std::collections::BTreeMap;

use super::expression::Parser;
use super::functions::FUNCTIONS;
use super::term::{Shape, Term};
use super::tokens::{Token, shorthand, tokens};
use super::{Dialect, KEYWORDS, Result, Symbols};
use crate::dice::Side;
use crate::formula::mistake::Source;
use crate::formula::tree::{Dice, Faces, Fact, Number, Used, Whose};
use crate::words::{excerpt, list, nearest};

const FACTS: [(&str, Fact); 5] = [
    ("units", Fact::Units),
    ("start", Fact::Start),
    ("attacking", Fact::Attacking),
    ("first_round", Fact::FirstRound),
    ("support", Fact::Support),
];
const OWNERS: [(&str, Whose); 3] = [
    ("enemy", Whose::Enemy),
    ("attacker", Whose::Named(Side::Attacker)),
    ("defender", Whose::Named(Side::Defender)),
];
/// The lines that a mechanic reads.
const RESULTS: [&str; 3] = ["losses", "quits", "wins"];

#[derive(Clone)]
pub enum Meaning {
    Force,
    Fact(Fact),
    Stat {
        place: usize,
        is_shared: bool,
    },
    Symbol(Symbols, i32),
    Die(Faces, Option<Symbols>),
    Line {
        place: usize,
        is_shared: bool,
        symbols: Option<Symbols>,
        /// If it is a pool.
        shape: Option<Shape>,
    },
}

impl Meaning {
    fn is_for_each_side(&self) -> bool {
        match self {
            Self::Force | Self::Fact(_) => true,
            Self::Stat { is_shared, .. } | Self::Line { is_shared, .. } => !is_shared,
            Self::Symbol(..) | Self::Die(..) => false,
        }
    }
}

pub struct Names {
    pub dialect: Dialect,
    pub tokens_read: usize,
    reserved: Vec<String>,
    defined: BTreeMap<String, Meaning>,
    lines: usize,
    /// The line on which each name of a file is first defined, be it above or below.
    foreseen: BTreeMap<String, usize>,
}

impl Names {
    pub fn new(dialect: Dialect, reserved: &[&str]) -> Self {
        let mut defined = BTreeMap::new();
        if dialect != Dialect::Lone {
            defined.insert("dice".to_owned(), Meaning::Force);
            for (name, fact) in FACTS {
                if dialect == Dialect::Rules || fact == Fact::Attacking {
                    defined.insert(name.to_owned(), Meaning::Fact(fact));
                }
            }
        }
        Self {
            dialect,
            tokens_read: 0,
            reserved: reserved.iter().map(|name| name.replace('-', "_")).collect(),
            defined,
            lines: 0,
            foreseen: BTreeMap::new(),
        }
    }

    /// Notes the names that a line will define.
    pub fn foresee(&mut self, source: &Source) {
        for (token, _) in tokens(source).unwrap_or_default() {
            match token {
                Token::Word(name) => _ = self.foreseen.entry(name).or_insert(source.number()),
                Token::Sign(",") => {}
                _ => break,
            }
        }
    }

    pub fn define(&mut self, name: &str, meaning: Meaning) {
        self.defined.insert(name.to_owned(), meaning);
    }

    pub fn define_line(&mut self, name: &str, is_shared: bool, term: &Term) {
        let meaning = Meaning::Line {
            place: self.lines,
            is_shared,
            symbols: if term.is_dice() {
                term.symbols.clone()
            } else {
                term.shown_as()
            },
            shape: term.is_dice().then_some(term.shape),
        };
        self.lines += 1;
        self.define(name, meaning);
    }

    /// Why a line that starts with a keyword, or with none, cannot define a name.
    pub fn objection(&self, name: &str, keyword: &str) -> Option<String> {
        let shown = excerpt(name);
        let taken = |by: &str| Some(format!("'{shown}' is {by}: choose another name"));
        if is_of_the_language(name) {
            return taken("a word of the language");
        }
        if let (true, Some(line)) = (self.defined.contains_key(name), self.foreseen.get(name)) {
            return taken(&format!(
                "already defined on line {line}, and a name is defined once"
            ));
        }
        if RESULTS.contains(&name) {
            return (!keyword.is_empty()).then(|| {
                format!("'{name}' is worked out for each side: give it a line that starts '{name} =', or choose another name")
            });
        }
        // A side's stat or line is known outside the file as `attacker_NAME` and `defender_NAME`.
        let mut known_as = vec![name.to_owned()];
        if ["", "stat"].contains(&keyword) {
            known_as.extend(Side::both(|side| format!("{side}_{name}")));
        }
        if known_as.iter().any(|name| self.reserved.contains(name)) {
            return taken("the name of an option, a setting or a measure that all rules have");
        }
        let bare = name
            .strip_prefix("attacker_")
            .or(name.strip_prefix("defender_"));
        let has_sides = |name: &&str| {
            self.defined
                .get(*name)
                .is_some_and(Meaning::is_for_each_side)
        };
        let mut longer = known_as.iter().map(String::as_str);
        let clash = bare
            .filter(has_sides)
            .or(longer.find(|name| self.defined.contains_key(*name)))?;
        taken(&format!(
            "too like '{}', as a side's names get attacker_ and defender_ in front",
            excerpt(clash)
        ))
    }
}

fn is_of_the_language(name: &str) -> bool {
    ["dice", "and", "or", "not"].contains(&name)
        || KEYWORDS.contains(&name)
        || FACTS.iter().any(|fact| fact.0 == name)
        || OWNERS.iter().any(|owner| owner.0 == name)
        || FUNCTIONS.iter().any(|function| function.name == name)
}

impl Parser<'_> {
    /// Reads a name, with any `enemy.` or the like before it.
    pub fn name(&mut self, word: &str) -> Result<Term> {
        let start = self.place();
        let (whose, name) = self.owner(word)?;
        let meaning = self.meaning(&name)?;
        self.advance();
        let at = self.since(start);
        if !self.has_side && meaning.is_for_each_side() && !matches!(whose, Whose::Named(_)) {
            let name = excerpt(&name);
            let problem =
                format!("a shared line has no side: write attacker.{name} or defender.{name}");
            return Err(self.source.mistake(at, problem));
        }
        let number = |number, symbols| Term {
            symbols,
            ..Term::of_number(number, at)
        };
        Ok(match meaning {
            Meaning::Force => {
                self.uses.push((whose, Used::Force));
                let shape = Shape {
                    has_kinds: true,
                    is_one_die: false,
                };
                Term::of_dice(Dice::Force(whose), at, None, shape)
            }
            Meaning::Fact(fact) => {
                self.uses.push((whose, Used::Fact(fact)));
                number(Number::Fact(whose, fact), None)
            }
            Meaning::Stat { place, .. } => number(Number::Stat(whose, place), None),
            Meaning::Symbol(symbols, value) => number(Number::Constant(value), Some(symbols)),
            Meaning::Die(faces, symbols) => Term::fresh(Number::Constant(1), faces, symbols, at),
            Meaning::Line {
                place,
                symbols,
                shape,
                ..
            } => {
                self.uses.push((whose, Used::Line(place)));
                match shape {
                    Some(shape) => Term::of_dice(Dice::Line(whose, place), at, symbols, shape),
                    None => number(Number::Line(whose, place), symbols),
                }
            }
        })
    }

    /// Reads any owner, and gives the name that is then next.
    fn owner(&mut self, word: &str) -> Result<(Whose, String)> {
        let has_dot = self.peek_second() == &Token::Sign(".");
        let Some(&(_, whose)) = OWNERS.iter().find(|owner| owner.0 == word) else {
            if has_dot {
                return Err(self.here("only enemy, attacker or defender can stand before a dot: a side's own names need nothing"));
            }
            return Ok((Whose::Own, word.to_owned()));
        };
        let lacks_a_name = self.here(format!(
            "'{word}' needs a dot and a name, as in {word}.dice"
        ));
        self.advance();
        match (self.take("."), self.peek()) {
            (true, Token::Word(name)) => Ok((whose, name.clone())),
            _ => Err(lacks_a_name),
        }
    }

    /// The meaning of the name that is next.
    pub fn meaning(&self, name: &str) -> Result<Meaning> {
        let meaning = self.names.defined.get(name).cloned();
        meaning.ok_or_else(|| self.here(self.unknown(name)))
    }

    fn unknown(&self, name: &str) -> String {
        let (names, shown) = (&self.names, excerpt(name));
        if let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) {
            return format!("'{name}' needs brackets: write {}", function.usage);
        }
        if ["and", "or", "not"].contains(&name) {
            return format!(
                "'{name}' cannot stand here: write TEST and TEST, TEST or TEST, or (not TEST)"
            );
        }
        match names
            .foreseen
            .get(name)
            .filter(|_| !KEYWORDS.contains(&name))
        {
            Some(&line) if line == self.source.number() => {
                return format!(
                    "'{shown}' is used in its own line: a line may use only the names above it"
                );
            }
            Some(line) => {
                return format!(
                    "'{shown}' is used above its line: move line {line} above this one"
                );
            }
            None => {}
        }
        if let Some((_, advice)) = shorthand(&self.source.text[self.place().start..]) {
            return advice;
        }
        if let Some((count, sides)) = shown.rsplit_once('d')
            && sides.parse::<u8>().is_ok()
        {
            return format!("for that many dice, write roll({count}, d{sides})");
        }
        let known: Vec<&str> = names.defined.keys().map(String::as_str).collect();
        let functions = FUNCTIONS.iter().map(|function| function.name);
        let similar = nearest(name, &known).or_else(|| {
            let functions: Vec<&str> = functions.collect();
            let nearest = nearest(name, &functions)?;
            FUNCTIONS
                .iter()
                .find(|function| function.name == nearest)
                .map(|function| function.usage)
        });
        let owned = OWNERS.iter().find_map(|(owner, _)| {
            let rest = name.strip_prefix(owner)?.strip_prefix('_')?;
            known.contains(&rest).then(|| format!("{owner}.{rest}"))
        });
        let fix = match (owned.as_deref().or(similar), names.dialect) {
            _ if ["true", "false"].contains(&name) => "write 1 for true and 0 for false".into(),
            (_, Dialect::Rules) if ["round", "turn"].contains(&name) => {
                "rounds are not counted, but 'first_round' is 1 in the first and 0 after it".into()
            }
            (Some(similar), _) => format!("did you mean '{}'?", excerpt(similar)),
            (_, Dialect::Lone) => {
                "a formula by itself has no sides or names, so write dice such as 3d6".into()
            }
            (_, Dialect::Rules) => format!(
                "define it above this line, as in 'stat {shown} = 1', or use {}",
                list(&known[..known.len().min(20)], "or")
            ),
            _ => "a total may use dice, enemy.dice, attacking and fresh dice such as 2d6".into(),
        };
        format!("unknown name '{shown}': {fix}")
    }
}
