//! Works out what each column of a user's table holds.

use crate::words::tidy;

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
        let has = |names: &[&str]| words.iter().any(|word| names.iter().any(|n| spells(word, n)));
        if has(&["note", "comment", "remark", "description", "chance", "odds", "old", "table"]) {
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
    runs.map(|run| run.iter().collect::<String>().to_lowercase()).collect()
}

/// Allows a plural, and one slip in a long word.
fn spells(word: &str, name: &str) -> bool {
    let word = word.strip_suffix('s').filter(|_| !name.ends_with('s')).unwrap_or(word);
    let long = name.len() >= 5 && word.len() >= 5 && word.chars().next() == name.chars().next();
    word == name || long && strsim::damerau_levenshtein(word, name) == 1
}

/// Whether a row has a heading for scores and another for effects.
pub fn is_header(cells: &[String]) -> bool {
    let headings: Vec<Heading> = cells.iter().filter_map(|cell| Heading::of(cell)).collect();
    headings.iter().any(|h| h.is_effect()) && headings.iter().any(|h| !h.is_effect())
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
    pub fn of(cells: &[String]) -> Result<Self, String> {
        use Heading::*;
        let found = settle(cells.iter().map(|cell| Heading::of(cell)).collect());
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
            format!("the {} column is missing: add it, or correct its heading", heading.name())
        };
        let scores = match (find(Winner)?, find(Loser)?, find(Melee)?) {
            (Some(winner), Some(loser), None) => Some([winner, loser]),
            (None, None, both) => both.map(|both| [both; 2]),
            (_, _, Some(_)) => {
                return Err("there is a melee score for both sides beside a winner's or loser's \
                            column: keep one or the other"
                    .to_owned());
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

/// Gives a bare "Score" or "Result" to melee or to ranged fire.
fn settle(mut found: Vec<Option<Heading>>) -> Vec<Option<Heading>> {
    use Heading::*;
    for at in 0..found.len() {
        let has = |kinds: &[Heading]| found.iter().flatten().any(|found| kinds.contains(found));
        let melee_scores = has(&[Winner, Loser, Melee]);
        let left = found[..at].iter().flatten().rfind(|heading| !heading.is_effect());
        found[at] = match found[at] {
            Some(Score) if has(&[RangedEffect]) && !has(&[Ranged]) => {
                Some(if melee_scores || !has(&[MeleeEffect]) { Ranged } else { Melee })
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
