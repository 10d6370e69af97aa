//! A grid and its cells in a few words.

use super::Grid;
use crate::mechanics::cancel_sum::settings::COMBAT;
use crate::settings::{Kind, Setting};
use crate::words::joined;

impl Grid {
    /// The forces, and what else the user chose: `attacker's dice 4 to 8; defender's dice 6`.
    /// Settings that `shown` picks out are left for the caller to show.
    pub(crate) fn describe(&self, shown: impl Fn(&Setting) -> bool) -> String {
        let mut parts = Vec::new();
        for (at, setting) in self.game.settings().enumerate() {
            let always = match setting.kind {
                kind if kind.is_a_table() || setting.is_a_side() => true,
                Kind::Number(..) => at == 0,
                _ => false,
            };
            let is_the_units = setting.side().is_some_and(|side| self.names_units(side));
            let is_chosen = self.insists_on(setting) || self.is_given(setting) && !is_the_units;
            if (always || is_chosen) && !shown(setting) {
                parts.push(self.axis(setting).phrase(&self.names) + &self.exceptions(setting));
            }
        }
        parts.join("; ")
    }

    /// Where a choice on an axis changes a default that is on none: ` (0 in bombardment)`.
    fn exceptions(&self, setting: &Setting) -> String {
        let usual = self.cell(0);
        let mut exceptions = String::new();
        for (at, axis) in self.axes.iter().enumerate() {
            if self.is_given(setting) || !matches!(axis.setting.kind, Kind::Choice(_)) {
                continue;
            }
            for (step, choice) in axis.values.iter().enumerate() {
                let cell = self.cell(self.moved(0, at, step));
                if cell.get(setting) != usual.get(setting) {
                    exceptions += &format!(" ({} in {choice})", cell.get(setting));
                }
            }
        }
        exceptions
    }

    /// The game's title, with its kind of combat if that is not the usual one.
    pub(crate) fn title(&self) -> String {
        let combat = self.game.has(&COMBAT).then(|| self.axis(&COMBAT).written());
        match combat.filter(|combat| combat == "ranged" || combat == "bombardment") {
            Some(combat) => format!("{} ({combat})", self.game.title()),
            None => self.game.title(),
        }
    }

    /// A cell in a few words: `6 v 4, defender's Grit 2`.
    pub(crate) fn name(&self, place: usize) -> String {
        // A unit's name says what its settings are.
        let (mut cell, defaults) = (self.chosen(place), self.game.defaults());
        (self.game.adjust)(&mut cell);
        let (mut forces, mut parts) = (Vec::new(), Vec::new());
        for setting in self.game.settings() {
            let value = cell.get(setting);
            let varies = self.axes.iter().any(|axis| axis.setting == setting);
            let is_the_units = setting.side().is_some_and(|side| self.names_units(side));
            let is_changed =
                value != defaults.get(setting) && (!is_the_units || self.insists_on(setting));
            if setting.is_a_side() {
                forces.push(value);
            } else if varies
                || is_changed && !setting.kind.is_a_table() && setting.kind != Kind::Legend
            {
                parts.push(setting.phrase(value, &self.names));
            }
        }
        if !forces.is_empty() {
            parts.insert(
                0,
                joined(
                    forces,
                    if self.game.has_units() {
                        " v "
                    } else {
                        " against "
                    },
                ),
            );
        }
        if parts.is_empty() {
            return self.describe(|_| false);
        }
        parts.join(", ")
    }
}
