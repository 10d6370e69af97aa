//! A sentence for each word that a newcomer would not know.

use super::{Block, Document};
use crate::Mechanic;
use crate::words::joined;

struct Term {
    /// The whole words that call for it.
    words: &'static [&'static str],
    sentence: &'static str,
}

const fn term(words: &'static [&'static str], sentence: &'static str) -> Term {
    Term { words, sentence }
}

const TERMS: &[Term] = &[
    term(
        &["sp"],
        "SP are strength points: a unit that has none left quits.",
    ),
    term(
        &["grit"],
        "Grit is a unit's toughness, which is taken off its enemy's total.",
    ),
    term(
        &["v"],
        "\"6 v 4\" is an attacker with 6 dice against a defender with 4.",
    ),
    term(
        &["@"],
        "\"2d6@+1\" is two six-sided dice, each with 1 added.",
    ),
    term(
        &["loser"],
        "A column of the table is what that side inflicts: the loser's column is what the loser does to the winner.",
    ),
    term(
        &["lead"],
        "The attacker's lead is what it inflicts less what it suffers: below 0, the defender comes off better.",
    ),
    term(
        &["matchup", "matchups"],
        "A matchup is one pairing of forces; a round is one roll by each side, and a fight is rounds until a side quits.",
    ),
    term(
        &["seed"],
        "The seed fixes the dice, so the same seed gives the same figures.",
    ),
];

/// Keeps track of which terms a reader has met.
#[derive(Default)]
pub struct Terms {
    explained: Vec<&'static str>,
}

impl Terms {
    /// The sentences on those that a text is the first to use.
    fn first_in(&mut self, text: &str) -> Vec<&'static str> {
        let text = text.to_lowercase().replace('@', " @ ");
        let words: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric() && !"-@".contains(c))
            .collect();
        let mut sentences = Vec::new();
        for game in Mechanic::ALL.map(|mechanic| mechanic.game(false)) {
            if text.contains(&game.name.to_lowercase()) {
                sentences.push(game.explained);
            }
        }
        for term in TERMS {
            if term.words.iter().any(|word| words.contains(word)) {
                sentences.push(term.sentence);
            }
        }
        sentences.retain(|sentence| !self.explained.contains(sentence));
        self.explained.extend(&sentences);
        sentences
    }

    /// For a page: each term is explained under the first block that uses it.
    pub fn explain(mut document: Document) -> Document {
        let mut terms = Self::default();
        let mut unexplained = document.title.clone();
        for block in std::mem::take(&mut document.blocks) {
            unexplained += &format!(" {}", text_of(&block));
            let is_heading = matches!(block, Block::Heading(_));
            document.blocks.push(block);
            if !is_heading {
                let sentences = terms.first_in(&std::mem::take(&mut unexplained));
                document
                    .blocks
                    .extend(sentences.into_iter().map(|text| Block::Note(text.into())));
            }
        }
        document
    }

    /// For a terminal, where the answer comes first: one note on all that a document uses.
    pub fn footnote(document: &Document) -> Option<Block> {
        let printed = document
            .blocks
            .iter()
            .filter(|block| !matches!(block, Block::Chart(_)));
        let texts: Vec<String> = printed.map(text_of).collect();
        let sentences =
            Self::default().first_in(&format!("{} {}", document.title, texts.join(" ")));
        (!sentences.is_empty()).then(|| Block::Note(sentences.join(" ")))
    }
}

fn text_of(block: &Block) -> String {
    match block {
        Block::Heading(text) | Block::Text(text) | Block::Note(text) => text.clone(),
        Block::Warning(text) => text.clone(),
        Block::List(items) | Block::Numbered(items) => items.join(" "),
        Block::Listing(listing) => {
            let texts = listing
                .title
                .iter()
                .chain(&listing.head)
                .chain(listing.rows.iter().take(20).flatten());
            joined(texts, " ")
        }
        Block::Links(text, _) => text.clone(),
        Block::Chart(chart) => chart.description(),
        Block::Folded(..) => String::new(),
    }
}
