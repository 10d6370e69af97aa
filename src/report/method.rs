//! How figures were found, and on which readings of the rules.

use super::Listing;
use crate::engine::Options;
use crate::mechanics::cancel_sum::settings::COMBAT;
use crate::settings::{Kind, Setting};
use crate::study::{Agreement, Grid};
use crate::words::{capital, count, joined, shorten, thousands};

/// `Exact odds.`, or the trials and the seed.
pub fn engine(exact_cells: usize, cells: usize, options: &Options) -> String {
    let rolled = format!(
        "{} a cell, seed {}",
        count(options.trials, "trial"),
        options.seed
    );
    match exact_cells {
        0 => format!("Simulated: {rolled}."),
        _ if exact_cells == cells => "Exact odds.".to_owned(),
        _ => format!(
            "Exact odds in {} of {}; the rest simulated: {rolled}.",
            thousands(exact_cells as u64),
            count(cells, "cell")
        ),
    }
}

/// Whether a setting chooses between readings of the rules, rather than describing the forces.
fn is_switch(setting: &Setting) -> bool {
    match setting.kind {
        _ if *setting == COMBAT => false,
        Kind::Choice(_) | Kind::YesNo | Kind::Conditions => true,
        kind => setting.ours && kind != Kind::Force,
    }
}

/// The defaults in force that are our choice, for a caption.
pub fn our_readings(grid: &Grid) -> String {
    let corners = [0, grid.cells() - 1].map(|place| grid.cell(place));
    let idle = grid
        .game
        .idle
        .iter()
        .filter(|idle| corners.iter().all(|c| (idle.when)(c, &grid.rulebook)));
    let idle: Vec<&Setting> = idle.flat_map(|idle| idle.settings).copied().collect();
    let ours = grid
        .game
        .settings()
        .filter(|s| s.ours && is_switch(s) && !grid.is_given(s) && !idle.contains(s));
    match joined(
        ours.map(|setting| format!("{} = {}", setting.name, setting.default)),
        ", ",
    ) {
        none if none.is_empty() => none,
        readings => format!("Our reading of the rules: {readings}."),
    }
}

/// Every reading of the rules that some grids assume.
pub fn readings<'a>(grids: impl IntoIterator<Item = &'a Grid>) -> Listing {
    let mut listing = Listing::new(
        None,
        &["Rules", "Setting", "Taken as", "Whose choice", "Meaning"],
        5,
    );
    for grid in grids {
        for setting in grid.game.settings().filter(|setting| is_switch(setting)) {
            let whose = match (grid.is_given(setting), setting.ours) {
                (true, _) => "chosen here",
                (_, true) => "our choice\u{a0}†",
                _ => "the rules' author",
            };
            let value = shorten(&grid.axis(setting).written(), 60).replace('+', " + ");
            let row = [
                grid.game.mechanic.title(),
                &capital(setting.label),
                &value,
                whose,
                setting.help,
            ];
            listing.rows.push(row.map(str::to_owned).into());
        }
    }
    listing.rows.sort();
    listing.rows.dedup();
    listing
}

pub const DAGGER: &str = "† The game's own text is silent or can be read two ways, so this is the \
    reading of battleodds and not of the game's author. So are these: in SCRUD the side that \
    suffered fewer defeats wins; in cancel-and-sum, Grit protects the side that has it, artillery \
    is never cancelled, and single dice may be modified.";

pub fn agreement(agreement: &Agreement) -> String {
    if agreement.cells == 0 {
        return "No simulated cell had cheap exact odds to be checked against.".to_owned();
    }
    let (cells, error) = (
        count(agreement.cells, "cell"),
        agreement.largest_error * 100.0,
    );
    let held = match agreement.intervals {
        0 => "There were too few trials to judge the intervals".to_owned(),
        intervals => format!(
            "{:.1}% of {} hold the exact chance (about 95% should)",
            100.0 * agreement.held as f64 / intervals as f64,
            count(intervals, "interval")
        ),
    };
    format!(
        "Checked against exact odds: {cells} compared. The largest error in any chance is {error:.2} percentage points. {held}."
    )
}
