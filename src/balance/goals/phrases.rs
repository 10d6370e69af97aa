//! Reads a goal's figure in the words that our own answers use.

use super::Band;
use super::notation::bounds;
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::fight_measures::{DESTROYED, STANDS};
use crate::odds::Outcome;
use crate::study::{Figure, Grid, Test};

/// Words that make a sentence of a figure's name, without changing it.
const FILLER: &str = "a an the that of in is are be should will to by with chance share average \
                      mean number fight fights all end ends ending suffer suffers side sides s get gets \
                      become becomes";

/// What is left of a phrase without its filler, each word cut to its stem.
fn key_words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty() && FILLER.split(' ').all(|own| own != *word));
    // Elsewhere in a phrase, units are what is counted.
    let words = words.skip_while(|word| ["unit", "units"].contains(word));
    let stem = |word: &str| {
        let word = word
            .strip_suffix("ed")
            .or(word.strip_suffix('s'))
            .unwrap_or(word);
        word.trim_end_matches('e').to_owned()
    };
    words.map(stem).collect()
}

/// Whether some text is another way to say a name.
pub fn says(text: &str, name: &str) -> bool {
    let words = key_words(text);
    !words.is_empty() && words == key_words(name)
}

impl Band {
    /// Reads what [`Figure::read`] does, or any figure's name in a sentence, or a condition.
    pub fn read_figure(grid: &Grid, text: &str) -> Result<Figure> {
        let read = |text: &str| Figure::read(grid, "goal", Some(text));
        let phrases = phrases(grid);
        let spoken = |is_same: &dyn Fn(&str) -> bool| {
            let found = phrases.iter().find(|(phrase, _)| is_same(phrase));
            found.map(|(_, figure)| figure.clone())
        };
        if let Some(figure) = spoken(&|phrase| phrase == text.trim().to_lowercase()) {
            return Ok(figure);
        }
        read(text).or_else(|error| match length(text) {
            Some(figure) => read(&figure),
            None if text.contains(['=', '<', '>']) => Err(error),
            None => spoken(&|phrase| says(text, phrase)).ok_or(error),
        })
    }
}

fn phrases(grid: &Grid) -> Vec<(String, Figure)> {
    let (game, mut phrases, mut figures) = (grid.game, Vec::new(), Vec::new());
    for (place, measure) in game.measures.iter().enumerate() {
        if measure.is_numeric() {
            figures.push(Figure::new(game, place, Test::Mean));
            continue;
        }
        for name in Figure::outcomes(grid, measure) {
            let outcome = Outcome::Name(name.clone().into());
            let figure = figures.push_mut(Figure::new(game, place, Test::Is(outcome)));
            // A measure of what one side suffers favours the other, and the attacker's comes first.
            let Some(sufferer) = measure
                .favours
                .map(Side::enemy)
                .filter(|_| measure.has_conditions)
            else {
                continue;
            };
            phrases.push((format!("{sufferer} {name}"), figure.clone()));
            if sufferer == Side::Attacker && name != STANDS {
                let either = Figure::new(game, place, Test::EitherSide(name.as_str().into()));
                phrases.extend((name == DESTROYED).then(|| ("destruction".into(), either.clone())));
                phrases.push((name, either.clone()));
                figures.push(either);
            }
        }
    }
    for name in [
        "upset",
        "sp",
        "losses",
        "over_at_once",
        "drags_on",
        "never_ends",
        "mutual_destruction",
    ] {
        if let Some(figure) = Figure::named(game, name) {
            phrases.push((name.replace('_', " "), figure.clone()));
            figures.push(figure);
        }
    }
    phrases.extend(
        Figure::read(grid, "goal", Some("rounds")).map(|figure| ("fights last".into(), figure)),
    );
    phrases.extend(figures.into_iter().map(|figure| (figure.label(), figure)));
    phrases
}

/// `fights last 2 to 4 rounds` is `rounds=2..4`.
fn length(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let (before, after) = text.split_once("lasts ").or(text.split_once("last "))?;
    let span = after
        .strip_suffix(" rounds")
        .or(after.strip_suffix(" round"))?;
    let (range, about) = bounds(span).filter(|_| key_words(before).is_empty())?;
    let is_strict = [
        "more than",
        "over",
        "above",
        "fewer than",
        "less than",
        "under",
        "below",
    ];
    let equal = if is_strict.iter().any(|words| span.starts_with(words)) {
        ""
    } else {
        "="
    };
    Some(match (about, range.into_inner()) {
        (Some(number), _) => format!("rounds={number}"),
        (_, (f64::NEG_INFINITY, most)) => format!("rounds<{equal}{most}"),
        (_, (least, f64::INFINITY)) => format!("rounds>{equal}{least}"),
        (_, (least, most)) => format!("rounds={least}..{most}"),
    })
}
