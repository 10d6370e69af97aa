//! A roster's `against` rows that are off because the enemy is mixed.

use super::Grid;
use crate::dice::Side;
use crate::settings::{Army, Contingent, Unit, Value};
use crate::words::{distinct, list};

impl Grid {
    /// A note for each unit with such a row, naming the first enemy that turns it off.
    pub(super) fn against_rows_that_are_off(&self) -> Vec<String> {
        // Units that pair off each face one enemy.
        if self.game.pairs_off() {
            return Vec::new();
        }
        let forces = Side::both(|side| match self.game.force(side) {
            Some(force) => self.axis(force).values,
            None => Vec::new(),
        });
        let armies = |side: Side| forces[side].iter().filter_map(Value::army);

        let mut notes = Vec::new();
        for side in Side::BOTH {
            let mixed = Vec::from_iter(armies(side.enemy()).filter(|army| army.kinds.len() > 1));
            let kinds = armies(side).flat_map(|army| &army.kinds);
            for unit in distinct(kinds.map(|kind| &kind.unit)) {
                notes.extend(mixed.iter().find_map(|enemy| note(unit, side, enemy)));
            }
        }
        notes
    }
}

fn note(unit: &Unit, side: Side, enemy: &Army) -> Option<String> {
    let profile = unit.facing(side, Some(enemy));
    // Some of the enemy would meet other stats if they stood alone.
    let is_covered =
        |kind: &&Contingent| unit.facing(side, Some(&Army::of(&kind.unit, kind.count))) != profile;
    let covered = enemy.kinds.iter().filter(is_covered);
    let names = Vec::from_iter(covered.map(|kind| &kind.unit.name));
    (!names.is_empty()).then(|| {
        format!(
            "the row for {} against {} is NOT USED when the enemy is '{enemy}': a row with \
             'against' applies only if all of the enemy's units match it",
            unit.name,
            list(&names, "or")
        )
    })
}
