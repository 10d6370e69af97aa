//! One battle, with its dice laid out.

use maud::{Markup, html};

use super::{Answer, Asked};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::{Look, Mark, Rolls, Shown};
use crate::study::{Battle, Runner};
use crate::words::capital;

pub fn roll(asked: &Asked, _: &Runner) -> Result<Answer> {
    let battle = Battle::of(asked.sweep.grid.at(asked.focus))?;
    let mut options = asked.sweep.options.clone();
    let mut rolls = Rolls::seeded(0);
    for (name, text) in &asked.view.roll {
        match name.as_str() {
            _ if text.trim().is_empty() => {}
            "seed" => options.set(name, text)?,
            _ => rolls = rolls.read(name, text)?,
        }
    }
    rolls.seed = options.seed;
    let roll = battle.roll(&rolls)?;
    let story = &roll.story;
    let told = |lines: &[String]| html! { ol.story { @for line in lines { li { (line) } } } };
    let start = |round: usize| *story.rounds.get(round).unwrap_or(&story.lines.len());
    let html = html! {
        h2 { (capital(&roll.grid.name(0))) }
        @if story.rounds.is_empty() { @for dice in &story.dice { (laid_out(dice)) } }
        (told(&story.lines[..start(0)]))
        @for (round, &first) in story.rounds.iter().enumerate() {
            h3 { (story.lines[first].trim_end_matches(':')) }
            @if let Some(dice) = story.dice.get(round) { (laid_out(dice)) }
            (told(&story.lines[first + 1..start(round + 1)]))
        }
        @if let Some(seed) = roll.seed() { p.note { "Rolled with the seed " (seed) "." } }
    };
    let mut answer = Answer::new(asked, asked.notes.clone());
    answer.put("seed", rolls.seed.to_string());
    answer.put("html", html.into_string());
    Ok(answer)
}

fn laid_out(round: &Shown) -> Markup {
    let look = |mark: Mark| match mark.look {
        Look::Solid => "solid",
        Look::Round => "round",
        Look::Dashed => "dashed",
        Look::Beaten => "beaten",
        Look::Faint => "faint",
        Look::Struck => "struck",
    };
    html! {
        .tray { @for side in Side::BOTH {
            div class={ "hand " (side) } {
                b { (capital(side.name())) }
                @for &(score, mark) in &round[side] {
                    span class={ "die " (look(mark)) } { span.face { (score) } small { (mark.word) } }
                }
            }
        } }
    }
}
