//! What a table's author should be told of how it was read.

use std::hash::{Hash, Hasher};

use super::Column;
use super::effects::{Effects, Ladder};
use super::headings::Layout;
use crate::words::{distinct, excerpt, list, tidy};

/// They are no part of what a table means, so they make no table differ from another.
#[derive(Clone, Debug, Default, Eq)]
pub struct Notes {
    pub on_reading: Vec<String>,
    pub rising_losses: Option<String>,
    /// As they were written, from left to right.
    pub headings: Vec<(String, Holds)>,
}

/// What stands under a heading. The winner's column stands for both of a melee's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Scores(Column),
    SharedScores,
    Effects(Column),
    Losses(Column),
}

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Notes {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Notes {
    pub fn new(name: &str, mut on_reading: Vec<String>, ladders: [&Ladder; 2]) -> Self {
        let rows = ladders.iter().flat_map(|ladder| ladder.rows());
        let doubtful = rows.flat_map(Effects::doubtful);
        let doubtful = distinct(doubtful.map(|name| format!("'{}'", excerpt(name))));
        if !doubtful.is_empty() {
            on_reading.push(format!(
                "no strength is lost to {}. If you meant a loss, write a whole number, as in '2 SP'",
                list(&doubtful, "or")
            ));
        }
        let named = |note| format!("{name}: {note}");
        Self {
            on_reading: on_reading.into_iter().map(named).collect(),
            rising_losses: ladders.into_iter().find_map(rising).map(named),
            headings: Vec::new(),
        }
    }

    /// `heading` gives the text at each place in the row of headings.
    pub fn with_headings<'a>(
        mut self,
        layout: &Layout,
        heading: impl Fn(usize) -> &'a str,
    ) -> Self {
        let mut places = Vec::new();
        for half in layout.halves() {
            match half.scores[..] {
                [(_, at), (_, other)] if at == other => places.push((at, Holds::SharedScores)),
                _ => places.extend(
                    half.scores
                        .iter()
                        .map(|&(column, at)| (at, Holds::Scores(column))),
                ),
            }
            let column = half.scores[0].0;
            places.extend(half.effect.map(|at| (at, Holds::Effects(column))));
            places.extend(half.losses.map(|at| (at, Holds::Losses(column))));
        }
        places.sort_by_key(|&(at, _)| at);
        self.headings = places
            .into_iter()
            .map(|(at, holds)| (tidy(heading(at)), holds))
            .collect();
        self
    }
}

/// Rows of 1, 2 and 3 SP are usually meant one at a time.
fn rising(ladder: &Ladder) -> Option<String> {
    let mut losses: Vec<i32> = ladder.rows().iter().map(Effects::losses).collect();
    losses.retain(|&lost| lost > 0);
    let (least, most) = (losses.first()?, losses.last()?);
    (losses.is_sorted() && least < most).then(|| {
        format!(
            "its losses rise from {least} to {most} SP, and a row also inflicts every row below \
             it, so the top row costs {} SP in all. If each row stands alone, set 'effects' to \
             'own-row'. If they do add up, all is well",
            losses.iter().sum::<i32>()
        )
    })
}
