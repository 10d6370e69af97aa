//! Works out what each column of a user's table holds.

use super::score;
use crate::words::{excerpt, tidy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Winner,
    Loser,
    /// One column of melee scores for both sides.
    Melee,
    MeleeEffect,
    Ranged,
    RangedEffect,
    /// "Score" and "Result" alone, whose meaning depends on their neighbours.
    Score,
    Effect,
}

impl Heading {
    /// `None` is a column of notes or row numbers.
    pub fn of(text: &str) -> Option<Self> {
        // Anything longer is a sentence, and saves a hopeless search in a large file.
        if text.len() > 80 {
            return None;
        }
        let words = words(text);
        let has = |names: &[&str]| {
            words
                .iter()
                .any(|word| names.iter().any(|n| spells(word, n)))
        };
        if has(&[
            "note",
            "comment",
            "remark",
            "description",
            "chance",
            "odds",
            "old",
            "table",
        ]) {
            return None;
        }
        let winner = has(&["winner", "win", "winning", "won", "victor"]);
        let loser = has(&["loser", "lose", "losing", "lost"]);
        let ranged = has(&["ranged", "range", "shooting", "fire", "firing", "missile"]);
        let melee = has(&["melee", "mêlée", "close"]) || winner || loser;
        let effect = has(&["effect", "result", "outcome"]);
        Some(match (effect, ranged) {
            (true, true) => Self::RangedEffect,
            (true, false) if melee => Self::MeleeEffect,
            (true, false) => Self::Effect,
            (false, true) => Self::Ranged,
            _ if winner && !loser => Self::Winner,
            _ if loser && !winner => Self::Loser,
            _ if melee => Self::Melee,
            _ if has(&["score", "threshold"]) => Self::Score,
            _ => return None,
        })
    }

    pub fn is_effect(self) -> bool {
        matches!(self, Self::MeleeEffect | Self::RangedEffect | Self::Effect)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Winner => "winner",
            Self::Loser => "loser",
            Self::Melee | Self::Score => "melee score",
            Self::MeleeEffect | Self::Effect => "melee effect",
            Self::Ranged => "ranged score",
            Self::RangedEffect => "ranged effect",
        }
    }
}

/// The words of `Winner's score`, `melee_effect` or `MeleeResults`, in lower case.
fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = tidy(text).chars().collect();
    let runs = chars.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    });
    runs.map(|run| run.iter().collect::<String>().to_lowercase())
        .collect()
}

/// Allows a plural, and one slip in a long word.
fn spells(word: &str, name: &str) -> bool {
    let word = word
        .strip_suffix('s')
        .filter(|_| !name.ends_with('s'))
        .unwrap_or(word);
    let long = name.len() >= 5 && word.len() >= 5 && word.chars().next() == name.chars().next();
    word == name || long && strsim::damerau_levenshtein(word, name) == 1
}

/// Whether a row has a heading for scores and another for effects, and no score of its own.
pub fn is_header(cells: &[String]) -> bool {
    let headings: Vec<Heading> = cells.iter().filter_map(|cell| Heading::of(cell)).collect();
    headings.iter().any(|h| h.is_effect())
        && headings.iter().any(|h| !h.is_effect())
        && cells.iter().all(|cell| score::Score::read(cell).is_none())
}

/// Which cells of a row hold what.
#[derive(Debug)]
pub struct Layout {
    /// The winner's score, the loser's score, and the effect.
    pub melee: Option<([usize; 2], usize)>,
    /// The score and the effect.
    pub ranged: Option<([usize; 1], usize)>,
}

impl Layout {
    /// `above` is the line before the headings.
    pub fn of(cells: &[String], above: &[String]) -> Result<Self, String> {
        use Heading::*;
        let mut found: Vec<_> = cells.iter().map(|cell| Heading::of(cell)).collect();
        if let Some((cell, _)) = cells
            .iter()
            .zip(&found)
            .find(|(cell, found)| found.is_none() && counts_losses(cell))
        {
            return Err(format!(
                "`{}` looks like a column of losses: write them with the effects, as in \
                 `Retire + 1 SP`, or head the column `Notes` to have it ignored",
                excerpt(&tidy(cell))
            ));
        }
        take_up_banner(&mut found, above);
        let found = settle(found);
        let find = |wanted: Heading| {
            let mut places = (0..found.len()).filter(|&at| found[at] == Some(wanted));
            match (places.next(), places.next()) {
                (Some(first), Some(second)) => Err(format!(
                    "`{}` and `{}` both read as the {} column: remove or rename one",
                    tidy(&cells[first]),
                    tidy(&cells[second]),
                    wanted.name()
                )),
                (first, _) => Ok(first),
            }
        };
        let missing = |heading: Heading| {
            format!(
                "the {} column is missing: add it, or correct its heading",
                heading.name()
            )
        };
        let scores = match (find(Winner)?, find(Loser)?, find(Melee)?) {
            (Some(winner), Some(loser), None) => Some([winner, loser]),
            (None, None, both) => both.map(|both| [both; 2]),
            (_, _, Some(_)) => {
                return Err(
                    "there is a melee score for both sides beside a winner's or loser's \
                            column: keep one or the other"
                        .to_owned(),
                );
            }
            (None, ..) => return Err(missing(Winner)),
            _ => return Err(missing(Loser) + " (head it `Melee Score` if both sides share one)"),
        };
        let melee = match (scores, find(MeleeEffect)?) {
            (Some(_), None) => return Err(missing(MeleeEffect)),
            (None, Some(_)) => return Err(missing(Melee)),
            (scores, effect) => scores.zip(effect),
        };
        let ranged = match (find(Ranged)?, find(RangedEffect)?) {
            (Some(_), None) => return Err(missing(RangedEffect)),
            (None, Some(_)) => return Err(missing(Ranged)),
            (score, effect) => score.map(|score| [score]).zip(effect),
        };
        Ok(Self { melee, ranged })
    }
}

fn counts_losses(heading: &str) -> bool {
    const NAMES: [&str; 8] = [
        "sp",
        "sps",
        "loss",
        "losses",
        "strength",
        "casualties",
        "damage",
        "hits",
    ];
    let words = words(heading);
    words.len() <= 3 && words.iter().any(|word| NAMES.contains(&word.as_str()))
}

/// A "Ranged" in the line above claims the bare "Score" and "Result" that it spans.
fn take_up_banner(found: &mut [Option<Heading>], above: &[String]) {
    use Heading::*;
    let is_ranged = |cell: &String| {
        let kinds: Vec<Heading> = words(&excerpt(cell))
            .iter()
            .filter_map(|word| Heading::of(word))
            .collect();
        kinds.contains(&Ranged)
            && !kinds
                .iter()
                .any(|kind| matches!(kind, Melee | Winner | Loser))
    };
    let Some(first) = above
        .iter()
        .position(is_ranged)
        .filter(|&first| first < found.len())
    else {
        return;
    };
    let next = (first + 1..above.len()).find(|&at| !tidy(&above[at]).is_empty());
    let end = next.unwrap_or(usize::MAX).min(found.len());
    let spanned = &mut found[first..end];
    if spanned
        .iter()
        .flatten()
        .all(|heading| matches!(heading, Score | Effect))
    {
        spanned
            .iter_mut()
            .flatten()
            .for_each(|bare| *bare = if *bare == Score { Ranged } else { RangedEffect });
    }
}

/// Gives a bare "Score" or "Result" to melee or to ranged fire.
fn settle(mut found: Vec<Option<Heading>>) -> Vec<Option<Heading>> {
    use Heading::*;
    for at in 0..found.len() {
        let has = |kinds: &[Heading]| found.iter().flatten().any(|found| kinds.contains(found));
        let melee_scores = has(&[Winner, Loser, Melee]);
        let left = found[..at]
            .iter()
            .flatten()
            .rfind(|heading| !heading.is_effect());
        found[at] = match found[at] {
            Some(Score) if has(&[RangedEffect]) && !has(&[Ranged]) => {
                Some(if melee_scores || !has(&[MeleeEffect]) {
                    Ranged
                } else {
                    Melee
                })
            }
            Some(Score) => Some(Melee),
            Some(Effect) if !has(&[Ranged]) || has(&[RangedEffect]) => Some(MeleeEffect),
            Some(Effect) if has(&[MeleeEffect]) || !melee_scores || left == Some(&Ranged) => {
                Some(RangedEffect)
            }
            Some(Effect) => Some(MeleeEffect),
            settled => settled,
        };
    }
    found
}
