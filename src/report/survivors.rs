//! Which kinds of unit in a mixed force come through a fight.

use super::document::shown;
use super::{Block, Listing};
use crate::dice::{Die, Side};
use crate::mechanics::Reading;
use crate::mechanics::battle::Troops;
use crate::mechanics::battle::measures::{LEFT, POINTS_LOST};
use crate::mechanics::forces::{FORCE, MODIFIER};
use crate::odds::{Distribution, Scale};
use crate::settings::Cell;
use crate::study::{Digest, Odds};
use crate::words::{self, joined, list, shorten};

const HEAD: [&str; 5] = [
    "",
    "start",
    "survive on average",
    "all survive",
    "none survive",
];

/// For the cell in focus, a table for each army in a battle, or each mixed force in a fight.
pub fn by_kind(digest: &Digest) -> Vec<Block> {
    let (cell, kept) = (digest.grid.cell(digest.focus), digest.focused());
    if digest.grid.game.is_battle() {
        return Side::both(|side| of_an_army(digest, side)).into();
    }
    let listings = Side::both(|side| listing(&cell, &kept.reading, &kept.odds, side));
    listings.into_iter().flatten().map(Block::Listing).collect()
}

fn listing(cell: &Cell, reading: &Reading, odds: &Odds, side: Side) -> Option<Listing> {
    let kinds = kinds_lost(cell, reading, side).filter(|kinds| kinds.len() > 1)?;
    let losses = odds.measure(&format!("{side}_losses")).ok()?;
    let mut listing = Listing::new(Some(format!("The {side}'s survivors, by kind")), &HEAD, 1);
    let mut lost_sooner = 0;
    for (name, count) in kinds {
        let count = count as i32;
        let left = losses.map(|lost| count - (lost - lost_sooner).clamp(0, count));
        listing.rows.push(row(name, count, &left));
        lost_sooner += count;
    }
    Some(listing)
}

fn row(name: String, count: i32, left: &Distribution) -> Vec<String> {
    vec![
        name,
        count.to_string(),
        shown(left.mean(), Scale::Mean, 2),
        shown(left.chance(count), Scale::Chance, 1),
        shown(left.chance(0), Scale::Chance, 1),
    ]
}

/// Each kind in a side's army in a battle's focus, and how many of it are left.
pub fn kinds_left(digest: &Digest, side: Side) -> Vec<(Troops, Distribution)> {
    let (cell, odds) = (digest.grid.cell(digest.focus), &digest.focused().odds);
    let (Some(army), Ok(left)) = (cell.get(&FORCE[side]).army(), odds.measure(LEFT[side].name))
    else {
        return Vec::new();
    };
    let kinds = digest
        .grid
        .troops(army)
        .into_iter()
        .filter(|_| !left.is_empty());
    kinds
        .map(|kind| (kind.clone(), left.of_kind(&kind.name)))
        .collect()
}

fn of_an_army(digest: &Digest, side: Side) -> Block {
    let kinds = kinds_left(digest, side);
    if kinds.is_empty() {
        return Block::Note(format!(
            "Under these rules the {side}'s units are lost in no fixed order, so its survivors \
             and its points lost are not counted by kind."
        ));
    }
    let mut title = format!("The {side}'s survivors, by kind");
    let army = Vec::from_iter(kinds.iter().map(|(kind, _)| kind.clone()));
    let lost = digest.focused().odds.measure(POINTS_LOST[side].name).ok();
    if let (Some(points), Some(lost)) = (Troops::points(&army), lost.and_then(Distribution::mean)) {
        let (lost, points) = (lost.show(Scale::Mean, 1), (points * 100.0).round() / 100.0);
        title += &format!(": it loses {lost} of its {points} points on average");
    }
    let mut listing = Listing::new(Some(title), &HEAD, 1);
    for (kind, left) in kinds {
        listing.rows.push(row(kind.name, kind.count as i32, &left));
    }
    Block::Listing(listing)
}

/// The first so many units that a side loses: `2 Militia + 1 Guards lost`, or `3 units lost`.
pub fn lost(cell: &Cell, reading: &Reading, side: Side, mut units: usize) -> String {
    let army = cell.get(&FORCE[side]).army();
    let kinds = kinds_lost(cell, reading, side).unwrap_or_default();
    let named = match army.map(|army| &army.kinds[..]) {
        Some([only]) => format!("{units} {}", only.unit.name),
        _ if kinds.len() < 2 => words::count(units, "unit"),
        _ => {
            let times = if army.is_some() { "" } else { "× " };
            let mut parts: Vec<String> = Vec::new();
            for (name, count) in kinds {
                let gone = count.min(units);
                parts.extend((gone > 0).then(|| format!("{gone} {times}{name}")));
                units -= gone;
            }
            joined(parts, " + ")
        }
    };
    shorten(&named, 150) + " lost"
}

/// The same in a battle whose units pair off, where they are the likeliest so many to be lost.
pub fn likeliest_lost(cell: &Cell, odds: &Odds, side: Side, units: usize) -> Option<String> {
    let army = cell.get(&FORCE[side]).army()?;
    let left = odds.measure(LEFT[side].name).ok()?;
    let mut losses: Vec<(f64, usize)> = Vec::new();
    for (place, kind) in army.kinds.iter().enumerate() {
        let left = left.of_kind(&kind.unit.name);
        // The chance that each further unit of the kind is still there.
        losses.extend((1..=kind.count as i32).map(|most| (left.at_least(most).value(), place)));
    }
    losses.sort_by(|a, b| a.0.total_cmp(&b.0));
    losses.truncate(units);
    let named = army.kinds.iter().enumerate().filter_map(|(place, kind)| {
        let gone = losses.iter().filter(|loss| loss.1 == place).count();
        (gone > 0).then(|| format!("{gone} {}", kind.unit.name))
    });
    Some(shorten(&joined(named, " + "), 150) + " lost")
}

/// Each kind's name and count, in the order in which they are lost.
fn kinds_lost(cell: &Cell, reading: &Reading, side: Side) -> Option<Vec<(String, usize)>> {
    if let Some(places) = reading.kinds_lost(side) {
        let kinds = &cell.get(&FORCE[side]).army()?.kinds;
        let named = |place: usize| (kinds[place].unit.name.clone(), kinds[place].count);
        return Some(places.into_iter().map(named).collect());
    }
    let groups = reading.order_of_loss(side)?.into_iter();
    Some(
        groups
            .map(|own| (name(cell, side, own.die.rerolling(None)), own.count))
            .collect(),
    )
}

/// The roster's names for the units that roll a die, or else the die itself.
fn name(cell: &Cell, side: Side, die: Die) -> String {
    let Some(army) = cell.get(&FORCE[side]).army() else {
        return die.to_string();
    };
    let dice: Vec<Die> = army.dice.dice(cell.number(&MODIFIER[side])).collect();
    let (mut names, mut first) = (Vec::new(), 0);
    for kind in &army.kinds {
        names.extend((dice.get(first) == Some(&die)).then_some(&kind.unit.name));
        first += kind.count;
    }
    list(&names, "and")
}
