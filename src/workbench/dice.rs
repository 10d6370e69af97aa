//! One battle, with its dice laid out.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::state::{State, filled};
use super::{Faults, Workbench};
use crate::dice::Side;
use crate::engine::Options;
use crate::mechanics::{Mark, Rolls, Shown};
use crate::study::{Battle, Digest};
use crate::words::capital;

/// The most rounds whose dice are laid out. The story tells them all.
const MOST_SHOWN: usize = 30;

pub fn roll(workbench: &Workbench, state: &State) -> Result<Json, Faults> {
    let grid = state.sweep(workbench)?.grid;
    let battle = Battle::of(grid.at(Digest::focus_of(&grid, state.cell)))?;
    let mut rolls = Rolls::fresh();
    for (name, text) in filled(&state.roll) {
        if name == "seed" {
            let mut options = Options::new();
            options
                .set(name, text)
                .map_err(|error| Faults::at("roll_seed", error))?;
            rolls.seed = options.seed;
        } else {
            rolls = rolls.read(name, text)?;
        }
    }
    let roll = battle.roll(&rolls)?;
    let rounds = &roll.story.dice;
    let html = html! {
        h2 { (capital(&roll.grid.name(0))) }
        ol.story { @for line in &roll.story.lines { li { (line) } } }
        @for (number, round) in (1..).zip(rounds).take(MOST_SHOWN) {
            @if rounds.len() > 1 { h3 { "Round " (number) } }
            (laid_out(round))
        }
    };
    Ok(json!({ "seed": rolls.seed.to_string(), "html": html.into_string() }))
}

fn laid_out(round: &Shown) -> Markup {
    let word = |mark| match mark {
        Mark::Won => "wins",
        Mark::Lost => "loses",
        Mark::Tied => "tied",
        Mark::Unpaired => "unpaired",
        Mark::Cancelled => "cancelled",
        Mark::Counted => "counts",
        Mark::Artillery => "artillery",
    };
    html! {
        .scroll.tray tabindex="0" { @for side in Side::BOTH {
            div class={ "hand " (side) } {
                b { (capital(side.name())) }
                @for &(score, mark) in &round[side] {
                    span class={ "die " (word(mark)) } { span.face { (score) } small { (word(mark)) } }
                }
            }
        } }
    }
}
