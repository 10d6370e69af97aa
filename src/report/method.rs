//! How figures were found, and on which readings of the rules.

use crate::dice::Side;
use crate::engine::Options;
use crate::mechanics::cancel_sum::settings::COMBAT;
use crate::mechanics::crt::settings::OF_THE_TABLE;
use crate::mechanics::{Game, Measure, Shape};
use crate::odds::Outcome;
use crate::settings::{Kind, Setting};
use crate::study::{Agreement, Grid, SideNames};
use crate::words::{capital, count, distinct, shorten, thousands};

/// `Exact odds.`, or the trials and the seed.
pub fn engine(exact_cells: usize, cells: usize, options: &Options) -> String {
    let (times, seed) = (count(options.trials, "time"), options.seed);
    match exact_cells {
        0 if cells == 1 => format!("Simulated {times} (seed {seed})."),
        0 => format!("Each matchup was simulated {times} (seed {seed})."),
        _ if exact_cells == cells => "Exact odds.".to_owned(),
        _ => format!(
            "Exact odds in {} of {}; the rest were each simulated {times} (seed {seed}).",
            thousands(exact_cells as u64),
            count(cells, "matchup")
        ),
    }
}

/// The settings, if there are any to tell, and then [`engine`].
pub fn assumptions(settings: &str, engine: String) -> String {
    match settings {
        "" => engine,
        _ => format!("{}. {engine}", capital(settings)),
    }
}

/// `attacker wins`, `win for Royalists`, `draw`.
pub fn result(name: &str, names: &SideNames) -> String {
    match Side::named(name).map(|side| names.of(side)) {
        Some(Some(theirs)) => format!("win for {theirs}"),
        Some(None) => format!("{name} wins"),
        None => name.into(),
    }
}

/// An outcome as a line of a table.
pub fn outcome(measure: &Measure, outcome: &Outcome, names: &SideNames) -> String {
    let text = outcome.to_string();
    match measure.shape {
        Shape::Names => result(&text, names),
        _ if text == "max_rounds" => "out of rounds".into(),
        _ => text,
    }
}

/// Whether a setting chooses between readings of the rules, rather than describing the forces.
pub fn is_switch(setting: &Setting) -> bool {
    match setting.kind {
        _ if *setting == COMBAT || OF_THE_TABLE.contains(&setting) => false,
        Kind::Choice(_) | Kind::YesNo | Kind::Conditions => true,
        kind => setting.ours && kind != Kind::Force,
    }
}

/// Every reading of the rules that some grids assume.
pub fn readings(grids: &[Grid]) -> Vec<String> {
    let mut readings = Vec::new();
    for grid in grids {
        for setting in grid.game.settings().filter(|setting| is_switch(setting)) {
            let whose = match (grid.is_given(setting), setting.ours) {
                (true, _) => "as chosen here",
                (_, true) => "our choice\u{a0}†",
                _ => "the usual rule",
            };
            let rules = grid.game.mechanic.title();
            let values = shorten(&grid.axis(setting).spoken(), 80);
            readings.push(format!(
                "{rules}, {} {values}: {whose}. {}.",
                setting.label, setting.help
            ));
        }
    }
    readings.sort();
    readings.dedup();
    readings
}

pub const PAIRS_ARE_DRAWN: &str = " A round is one turn of the whole battle. What it does to each \
    pair of units is drawn from that pair's exact odds, where those are quick to find.";

pub const SHARED_ROLLS: &str = "Fewer battles were rolled than matchups times trials. Matchups that \
    differ only in how the dice are read, as with Grit, cover or the table, share the same rolls.";

/// The footnote to [`readings`], with those of the grids' games that no setting changes.
pub fn dagger(grids: &[Grid]) -> String {
    let mut note =
        "† The game's own text is silent or can be read two ways, so this is the reading of \
        battleodds and not of the game's author."
            .to_owned();
    let assumed =
        Game::all().filter(|game| grids.iter().any(|grid| grid.game.mechanic == game.mechanic));
    for assumes in distinct(assumed.filter_map(|game| game.assumes)) {
        note += &format!(" {assumes}");
    }
    note
}

pub fn agreement(agreement: &Agreement) -> String {
    if agreement.cells == 0 {
        return "Nothing here was both simulated and quick to work out exactly, so there was no check to make.".into();
    }
    let matchups = count(agreement.cells, "matchup");
    let error = agreement.largest_error * 100.0;
    let held = match agreement.intervals {
        0 => "There were too few trials to judge the margins of error".to_owned(),
        intervals => format!(
            "Of {}, {:.1}% were within their margin of error (about 95% should be)",
            count(intervals, "chance"),
            100.0 * agreement.held as f64 / intervals as f64,
        ),
    };
    format!(
        "Checked against exact odds in {matchups}: no chance was out by more than {error:.2} percentage points. {held}."
    )
}
