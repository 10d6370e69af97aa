//! Works out what each column of a user's table holds.

use super::{Column, score};
use crate::sheet::Line;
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
        let has = |names: &str| {
            let is_there = |name| words.iter().any(|word| spells(word, name));
            names.split(' ').any(is_there)
        };
        if has("note comment remark description chance odds old table") {
            return None;
        }
        let winner = has("winner win winning won victor");
        let loser = has("loser lose losing lost");
        let ranged = has("ranged range shooting fire firing missile");
        let melee = has("melee mêlée close") || winner || loser;
        let effect = has("effect result outcome");
        Some(match (effect, ranged) {
            (true, true) => Self::RangedEffect,
            (true, false) if melee => Self::MeleeEffect,
            (true, false) => Self::Effect,
            (false, true) => Self::Ranged,
            _ if winner && !loser => Self::Winner,
            _ if loser && !winner => Self::Loser,
            _ if melee => Self::Melee,
            _ if has("score threshold") => Self::Score,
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
    let word = word.strip_suffix('s').unwrap_or(word);
    let long = name.len() >= 5 && word.len() >= 5 && word.chars().next() == name.chars().next();
    word == name || long && strsim::damerau_levenshtein(word, name) == 1
}

/// Whether a row has a heading for scores and another for effects, and no score of its own.
pub fn is_header(line: &Line) -> bool {
    let headings: Vec<Heading> = line.filled().filter_map(|c| Heading::of(c)).collect();
    headings.iter().any(|h| h.is_effect())
        && headings.iter().any(|h| !h.is_effect())
        && line.filled().all(|cell| score::Score::read(cell).is_none())
}

/// Where in a row one half of the table stands.
pub struct Places {
    pub scores: Vec<(Column, usize)>,
    pub effect: usize,
}

/// Which cells of a row hold what.
pub struct Layout {
    pub melee: Option<Places>,
    pub ranged: Option<Places>,
}

impl Layout {
    /// `above` is the line before the headings.
    pub fn of(cells: &[String], above: &[String]) -> Result<Self, String> {
        use Heading::*;
        let mut found: Vec<_> = cells.iter().map(|cell| Heading::of(cell)).collect();
        for (cell, heading) in cells.iter().zip(&found) {
            if heading.is_none() && counts_losses(cell) {
                return Err(format!(
                    "`{}` looks like a column of losses: write them with the effects, as in \
                     `Retire + 1 SP`, or head the column `Notes` to have it ignored",
                    excerpt(&tidy(cell))
                ));
            }
        }
        take_up_banner(&mut found, above);
        settle(&mut found);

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
            let name = heading.name();
            format!("the {name} column is missing: add it, or correct its heading")
        };
        let half = |scores, score: Heading, effect: Heading| match (scores, find(effect)?) {
            (Some(scores), Some(effect)) => Ok(Some(Places { scores, effect })),
            (Some(_), None) => Err(missing(effect)),
            (None, Some(_)) => Err(missing(score)),
            (None, None) => Ok(None),
        };

        let both = |winner, loser| vec![(Column::Winner, winner), (Column::Loser, loser)];
        let melee = match (find(Winner)?, find(Loser)?, find(Melee)?) {
            (Some(winner), Some(loser), None) => Some(both(winner, loser)),
            (None, None, shared) => shared.map(|at| both(at, at)),
            (_, _, Some(_)) => {
                let problem = "there is a melee score for both sides beside a winner's or \
                               loser's column: keep one or the other";
                return Err(problem.to_owned());
            }
            (None, ..) => return Err(missing(Winner)),
            _ => return Err(missing(Loser) + " (head it `Melee Score` if both sides share one)"),
        };
        let ranged = find(Ranged)?.map(|at| vec![(Column::Ranged, at)]);
        Ok(Self {
            melee: half(melee, Melee, MeleeEffect)?,
            ranged: half(ranged, Ranged, RangedEffect)?,
        })
    }
}

fn counts_losses(heading: &str) -> bool {
    const NAMES: &str = "sp sps loss losses strength casualties damage hits";
    let words = words(heading);
    words.len() <= 3 && NAMES.split(' ').any(|name| words.contains(&name.into()))
}

/// A "Ranged" in the line above claims the bare "Score" and "Result" that it spans.
fn take_up_banner(found: &mut [Option<Heading>], above: &[String]) {
    use Heading::*;
    let is_ranged = |cell: &String| {
        let words = words(&excerpt(cell));
        let has = |kind| words.iter().any(|word| Heading::of(word) == Some(kind));
        has(Ranged) && !(has(Melee) || has(Winner) || has(Loser))
    };
    let Some(first) = above.iter().take(found.len()).position(is_ranged) else {
        return;
    };
    let next = (first + 1..above.len()).find(|&at| !tidy(&above[at]).is_empty());
    let end = next.unwrap_or(usize::MAX).min(found.len());

    let spanned = &mut found[first..end];
    let is_bare = |heading: &Heading| matches!(heading, Score | Effect);
    if spanned.iter().flatten().all(is_bare) {
        for bare in spanned.iter_mut().flatten() {
            *bare = if *bare == Score { Ranged } else { RangedEffect };
        }
    }
}

/// Gives a bare "Score" or "Result" to melee or to ranged fire.
fn settle(found: &mut [Option<Heading>]) {
    use Heading::*;
    for at in 0..found.len() {
        let has = |kinds: &[Heading]| found.iter().flatten().any(|found| kinds.contains(found));
        let melee_scores = has(&[Winner, Loser, Melee]);
        let left = found[..at].iter().flatten().rfind(|h| !h.is_effect());
        let lacks_ranged = has(&[RangedEffect]) && !has(&[Ranged]);
        found[at] = match found[at] {
            Some(Score) if lacks_ranged && (melee_scores || !has(&[MeleeEffect])) => Some(Ranged),
            Some(Score) => Some(Melee),
            Some(Effect) if !has(&[Ranged]) || has(&[RangedEffect]) => Some(MeleeEffect),
            Some(Effect) if has(&[MeleeEffect]) || !melee_scores || left == Some(&Ranged) => {
                Some(RangedEffect)
            }
            Some(Effect) => Some(MeleeEffect),
            settled => settled,
        };
    }
}
