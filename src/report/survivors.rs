//! Which kinds of unit in a mixed force come through a fight.

use super::document::shown;
use super::{Block, Listing};
use crate::dice::{Die, Side};
use crate::mechanics::Reading;
use crate::mechanics::forces::{FORCE, MODIFIER};
use crate::odds::Scale;
use crate::settings::Cell;
use crate::study::{Digest, Odds};
use crate::words::list;

/// For the cell in focus, a table for each side that has more than one kind.
pub fn by_kind(digest: &Digest) -> Vec<Block> {
    let (cell, kept) = (digest.grid.cell(digest.focus), digest.focused());
    let listings = Side::both(|side| listing(&cell, &kept.reading, &kept.odds, side));
    listings.into_iter().flatten().map(Block::Listing).collect()
}

fn listing(cell: &Cell, reading: &Reading, odds: &Odds, side: Side) -> Option<Listing> {
    let kinds = reading
        .order_of_loss(side)
        .filter(|kinds| kinds.len() > 1)?;
    let losses = odds.measure(&format!("{side}_losses")).ok()?;
    let head = [
        "",
        "start",
        "survive on average",
        "all survive",
        "none survive",
    ];
    let mut listing = Listing::new(Some(format!("The {side}'s survivors, by kind")), &head, 1);
    let mut lost_sooner = 0;
    for kind in kinds {
        let count = kind.count as i32;
        let left = losses.map(|lost| count - (lost - lost_sooner).clamp(0, count));
        listing.rows.push(vec![
            name(cell, side, kind.die.rerolling(None)),
            count.to_string(),
            shown(left.mean(), Scale::Mean, 2),
            shown(left.chance(count), Scale::Chance, 1),
            shown(left.chance(0), Scale::Chance, 1),
        ]);
        lost_sooner += count;
    }
    Some(listing)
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
