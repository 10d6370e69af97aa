//! Works out what each column of a user's table holds.

use std::collections::HashSet;

use super::{Column, effects, score};
use crate::settings::numbers::whole;
use crate::sheet::{SheetCell, SheetLine, Stored};
use crate::words::{excerpt, tidy};

/// Each is settled by looking at all the others, and a table uses seven at most.
const MOST_HEADINGS: usize = 64;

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
    /// "Roll" or "Total": the scores, unless another column holds them.
    Roll,
    MeleeLosses,
    RangedLosses,
    /// Losses that belong to the half beside them.
    Losses,
}

impl Heading {
    /// `None` is a column of notes or row numbers.
    pub fn of(text: &str) -> Option<Self> {
        // Anything longer is a sentence, and saves a hopeless search in a large file.
        if text.len() > 80 || !text.contains(char::is_alphabetic) {
            return None;
        }
        // `No effect` and `Lose 1 SP` are cells of a row.
        if effects::says_nothing(text)
            || text.contains(char::is_numeric) && effects::losses(text).is_some()
        {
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
        let is_losses = counts_losses(&words) && !has("winner loser score threshold");
        Some(match (effect, ranged) {
            (false, true) if is_losses => Self::RangedLosses,
            (false, _) if is_losses && has("melee mêlée close") => Self::MeleeLosses,
            (false, _) if is_losses => Self::Losses,
            (true, true) => Self::RangedEffect,
            (true, false) if melee => Self::MeleeEffect,
            (true, false) => Self::Effect,
            (false, true) => Self::Ranged,
            _ if winner && !loser => Self::Winner,
            _ if loser && !winner => Self::Loser,
            _ if melee => Self::Melee,
            _ if has("score threshold") => Self::Score,
            _ if words.len() <= 5 && has("roll rolled total sum die dice d") => Self::Roll,
            _ => return None,
        })
    }

    pub fn is_effect(self) -> bool {
        self.is_losses() || matches!(self, Self::MeleeEffect | Self::RangedEffect | Self::Effect)
    }

    fn is_losses(self) -> bool {
        matches!(self, Self::MeleeLosses | Self::RangedLosses | Self::Losses)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Winner => "winner",
            Self::Loser => "loser",
            Self::Melee | Self::Score | Self::Roll => "melee score",
            Self::MeleeEffect | Self::Effect => "melee effect",
            Self::MeleeLosses | Self::Losses => "melee losses",
            Self::RangedLosses => "ranged losses",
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
pub fn is_header(line: &SheetLine) -> bool {
    let headings: Vec<Heading> = line.filled().filter_map(|c| Heading::of(c)).collect();
    let has = |is: fn(Heading) -> bool| headings.iter().any(|&heading| is(heading));
    let has_scores = has(|h| !h.is_effect()) || has(Heading::is_losses) && has(|h| !h.is_losses());
    has(Heading::is_effect)
        && has_scores
        && line.filled().all(|cell| score::Score::read(cell).is_none())
}

/// Whether a row is headed by odds such as `1:2`, `1:1` and `2:1`.
pub fn is_odds(line: &SheetLine) -> bool {
    let is_ratio = |cell: &str| {
        let text = tidy(cell).replace(" to ", "-");
        let parts = text
            .split([':', '-', '/'])
            .map(|part| whole(part.trim_end_matches('+')));
        match parts.collect::<Option<Vec<_>>>().as_deref() {
            // A spreadsheet takes 1:2 for a time.
            Some([_, _] | [_, _, 0]) if text.contains(':') => true,
            Some([more, 1]) => *more >= 1,
            _ => false,
        }
    };
    let cells = line.filled().map(|cell| &**cell);
    let ratios: HashSet<&str> = cells.filter(|cell| is_ratio(cell)).collect();
    let dates = line
        .filled()
        .filter(|cell| cell.stored != Stored::AsWritten);
    ratios.len() >= 2 || dates.count() >= 4
}

/// The empty corner above a table's scores, where the line heads its effects and nothing else.
pub fn blank_corner(line: &SheetLine) -> Option<usize> {
    let corner = line
        .cells
        .iter()
        .position(SheetCell::is_filled)?
        .checked_sub(1)?;
    let are_effects = line
        .filled()
        .all(|cell| Heading::of(cell).is_some_and(Heading::is_effect));
    are_effects.then_some(corner)
}

/// `Name`, `Dice` and `Strength` head a roster, though two of them could head a table.
pub fn could_head_a_roster(line: &SheetLine) -> bool {
    use Heading::*;
    let is_about_units = |word: &String| {
        let mut names = ["name", "unit", "cost", "point", "pt"].into_iter();
        names.any(|name| spells(word, name))
    };
    let mut unknown = line.filled().filter(|cell| Heading::of(cell).is_none());
    let mut known = line.filled().filter_map(|cell| Heading::of(cell));
    let has_effects = known.any(|heading| matches!(heading, MeleeEffect | RangedEffect | Effect));
    let starts_known = line
        .cells
        .first()
        .is_some_and(|cell| Heading::of(cell).is_some());
    unknown.any(|cell| words(cell).iter().any(is_about_units)) || !has_effects && !starts_known
}

/// Where in a row one half of the table stands.
pub struct Places {
    pub scores: Vec<(Column, usize)>,
    pub effect: Option<usize>,
    pub losses: Option<usize>,
}

impl Places {
    pub fn results(&self) -> impl Iterator<Item = usize> {
        self.effect.into_iter().chain(self.losses)
    }
}

/// Which cells of a row hold what.
pub struct Layout {
    pub melee: Option<Places>,
    pub ranged: Option<Places>,
}

impl Layout {
    /// `above` is the line before the headings.
    pub fn of(cells: &[SheetCell], above: &[SheetCell]) -> Result<Self, String> {
        use Heading::*;
        let mut found: Vec<_> = cells.iter().map(|cell| Heading::of(cell)).collect();
        if found.iter().flatten().count() > MOST_HEADINGS {
            return Err(format!(
                "over {MOST_HEADINGS} columns read as scores or effects: keep one table to a file"
            ));
        }
        take_up_banner(&mut found, above);
        settle_hits(&mut found);
        settle_rolls(&mut found);
        settle(&mut found);

        let find = |wanted: Heading| {
            let mut places = (0..found.len()).filter(|&at| found[at] == Some(wanted));
            match (places.next(), places.next()) {
                (Some(first), Some(second)) => Err(format!(
                    "'{}' and '{}' both read as the {} column: remove or rename one",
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
        let half =
            |scores, score, effects: Heading, losses| match (scores, find(effects)?, find(losses)?)
            {
                (None, None, None) => Ok(None),
                (None, ..) => Err(missing(score)),
                (Some(_), None, None) => Err(missing(effects)),
                (Some(scores), effect, losses) => Ok(Some(Places {
                    scores,
                    effect,
                    losses,
                })),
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
            _ => return Err(missing(Loser) + " (head it 'Melee Score' if both sides share one)"),
        };
        let ranged = find(Ranged)?.map(|at| vec![(Column::Ranged, at)]);
        Ok(Self {
            melee: half(melee, Melee, MeleeEffect, MeleeLosses)?,
            ranged: half(ranged, Ranged, RangedEffect, RangedLosses)?,
        })
    }

    pub fn halves(&self) -> impl Iterator<Item = &Places> {
        self.melee.iter().chain(&self.ranged)
    }

    pub fn uses(&self, place: usize) -> bool {
        self.halves().any(|half| {
            half.scores.iter().any(|&(_, at)| at == place) || half.results().any(|at| at == place)
        })
    }
}

/// `SP lost`, `Casualties` or `Ranged hits`.
fn counts_losses(words: &[String]) -> bool {
    let is_loss = |word: &String| effects::is_loss_word(word) || word == "strength";
    // A `Step` is as likely to number the rows.
    let is_step = matches!(words, [only] if only == "step");
    words.len() <= 5 && words.iter().any(is_loss) && !is_step
}

/// A "Ranged" in the line above claims the bare "Score" and "Result" that it spans.
fn take_up_banner(found: &mut [Option<Heading>], above: &[SheetCell]) {
    use Heading::*;
    let is_ranged = |cell: &SheetCell| {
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
    let is_bare = |heading: &Heading| matches!(heading, Score | Roll | Effect | Losses);
    if spanned.iter().flatten().all(is_bare) {
        for bare in spanned.iter_mut().flatten() {
            *bare = match bare {
                Effect => RangedEffect,
                Losses => RangedLosses,
                _ => Ranged,
            };
        }
    }
}

/// "Hits" or "Melee damage" is what a side scores, where no other column could be.
fn settle_hits(found: &mut [Option<Heading>]) {
    use Heading::*;
    for at in 0..found.len() {
        let lacks = |kinds: &[Heading]| !found.iter().flatten().any(|h| kinds.contains(h));
        found[at] = match found[at] {
            Some(RangedLosses) if lacks(&[Ranged, Score, Roll]) => Some(Ranged),
            Some(MeleeLosses) if lacks(&[Winner, Loser, Melee, Score, Roll]) => Some(Melee),
            Some(Losses) if lacks(&[Winner, Loser, Melee, Ranged, Score, Roll]) => Some(Score),
            other => other,
        };
    }
}

/// A "Roll" holds scores only where some effects would otherwise have none.
fn settle_rolls(found: &mut [Option<Heading>]) {
    use Heading::*;
    let count = |kinds: &[Heading]| found.iter().flatten().filter(|h| kinds.contains(h)).count();
    let halves = count(&[Winner, Loser, Melee]).min(1) + count(&[Ranged, Score]);
    let are_needed = halves < count(&[MeleeEffect, RangedEffect, Effect]).max(1);
    for heading in found.iter_mut().filter(|heading| **heading == Some(Roll)) {
        *heading = are_needed.then_some(Score);
    }
}

/// Gives a bare "Score", "Result" or "Losses" to melee or to ranged fire.
fn settle(found: &mut [Option<Heading>]) {
    use Heading::*;
    for at in 0..found.len() {
        if found[at].is_none() {
            continue;
        }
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
    for at in 0..found.len() {
        if found[at] == Some(Losses) {
            let mut nearest = found[..at].iter().rev().chain(&found[at + 1..]).flatten();
            found[at] = match nearest.find(|&&heading| heading != Losses) {
                Some(Ranged | RangedEffect) => Some(RangedLosses),
                _ => Some(MeleeLosses),
            };
        }
    }
}
