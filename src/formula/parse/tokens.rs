//! Cuts a line into numbers, dice, words and signs.

use crate::dice::our_way;
use crate::formula::mistake::{Mistake, Source};
use crate::formula::tree::Span;
use crate::words::excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i64),
    /// With no sides, a list of faces follows.
    Dice {
        count: i64,
        sides: Option<i64>,
    },
    /// In lower case.
    Word(String),
    Sign(&'static str),
    End,
}

/// Each sign, and the other ways in which word processors and web pages write it.
const SIGNS: [(&str, &[&str]); 16] = [
    ("<=", &["≤"]),
    (">=", &["≥"]),
    ("<>", &["≠"]),
    ("<", &[]),
    (">", &[]),
    ("=", &[]),
    ("+", &[]),
    ("-", &["\u{2212}", "\u{2013}", "\u{2010}", "\u{2011}"]),
    ("*", &["×"]),
    ("/", &["÷"]),
    ("(", &[]),
    (")", &[]),
    ("[", &["{"]),
    ("]", &["}"]),
    (",", &[]),
    (".", &[]),
];

/// Signs from other languages, and what to write here.
const FOREIGN: [(&str, &str); 13] = [
    ("==", "write = for 'is equal to'"),
    ("!=", "write <> for 'is not equal to'"),
    ("=>", "write >="),
    ("=<", "write <="),
    ("//", "write / to divide, or # to start a comment"),
    ("&", "write 'and'"),
    ("|", "write 'or'"),
    ("!", "write 'not', or for exploding dice explode(3d6 = 6)"),
    (
        ";",
        "put commas between a function's parts, and each name on a line of its own",
    ),
    (":", "write NAME = FORMULA, and for a choice if(TEST, A, B)"),
    ("?", "write if(TEST, A, B)"),
    (
        "%",
        "for a 30% chance write d100 <= 30, and for a remainder A - A / B * B",
    ),
    (
        "@",
        "only a force has a modifier on each die. Add to the sum, or change the test's number",
    ),
];

/// The tokens of a line, up to any comment. The last is [`Token::End`].
pub fn tokens(source: &Source) -> Result<Vec<(Token, Span)>, Mistake> {
    let text = source.text.split('#').next().unwrap_or_default();
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}');
    let (mut tokens, mut end) = (Vec::new(), 0);
    loop {
        let rest = text[end..].trim_start_matches(is_blank);
        if rest.is_empty() {
            tokens.push((Token::End, Span { start: end, end }));
            return Ok(tokens);
        }
        let start = text.len() - rest.len();
        let (length, token) = match rest.starts_with(is_in_a_word) {
            true => word(rest),
            false => sign(rest),
        };
        end = start + length;
        let at = Span { start, end };
        tokens.push((token.map_err(|problem| source.mistake(at, problem))?, at));
    }
}

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of the token that some text starts with, and the token or its problem.
type Cut = (usize, Result<Token, String>);

fn sign(text: &str) -> Cut {
    if let Some((sign, fix)) = FOREIGN.iter().find(|(sign, _)| text.starts_with(sign)) {
        return (sign.len(), Err(format!("formulas have no '{sign}': {fix}")));
    }
    for (sign, others) in &SIGNS {
        if let Some(typed) = others.iter().chain([sign]).find(|&s| text.starts_with(s)) {
            return (typed.len(), Ok(Token::Sign(sign)));
        }
    }
    let letter = text.chars().next().unwrap_or_default();
    let problem = format!("formulas have no '{letter}': the signs are + - * / = <> < <= > >=");
    (letter.len_utf8(), Err(problem))
}

fn word(text: &str) -> Cut {
    let length = text.find(|c| !is_in_a_word(c)).unwrap_or(text.len());
    let (word, after) = (text[..length].to_lowercase(), &text[length..]);
    let is_marked = after.starts_with(['!', '%']) && !after.starts_with("!=");
    let token = match (number(&word), dice(&word, after)) {
        (Some(_), _) if after.starts_with('.') => Err(
            "formulas have only whole numbers: for one and a half times A, write A * 3 / 2".into(),
        ),
        (Some(number), _) => Ok(Token::Number(number)),
        (_, Some(dice)) if !is_marked => Ok(dice),
        _ if is_marked || word.starts_with(|c: char| c.is_ascii_digit()) => {
            if let Some((length, advice)) = shorthand(text) {
                return (length, Err(advice));
            }
            Err(format!(
                "'{}' is not a number, dice or a name: write dice as 3d6 or roll(3, NAME), and \
                 multiply with *",
                excerpt(&word)
            ))
        }
        _ => Ok(Token::Word(word)),
    };
    (length, token)
}

/// The length of the shorthand that some text starts with, and what to write for it.
pub fn shorthand(text: &str) -> Option<(usize, String)> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "!%<>=".contains(c);
    let typed = &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())];
    let advice = format!("here '{}' is written {}", excerpt(typed), our_way(typed)?);
    Some((typed.len(), advice))
}

fn number(digits: &str) -> Option<i64> {
    let is_number = !digits.is_empty() && digits.bytes().all(|c| c.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(i64::MAX))
}

fn dice(word: &str, after: &str) -> Option<Token> {
    let (count, sides) = word.split_once('d')?;
    let count = if count.is_empty() { 1 } else { number(count)? };
    let is_listed = sides.is_empty() && after.trim_start().starts_with(['[', '{']);
    let sides = if is_listed {
        None
    } else {
        Some(number(sides)?)
    };
    Some(Token::Dice { count, sides })
}
