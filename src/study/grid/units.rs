//! Named units in a grid.

use super::Grid;
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::settings::{Army, Cell, Contingent, Setting, Value};
use crate::study::roster::{Roster, field};
use crate::words::list;

impl Grid {
    pub(super) fn forces(&self, setting: &Setting, text: &str) -> Result<Vec<Value>> {
        if let Some(roster) = &self.roster {
            return roster.forces(setting, text, self.game, &self.rulebook);
        }
        let mut words = text.split(|c: char| !c.is_alphabetic());
        match setting.read(text) {
            Err(Error::Setting { problem, .. }) if words.any(|word| word.len() > 2) => {
                let fix = "To name units, list them first: on the workbench's Units tab, as \
                     'units' in a study, or in a file (--units FILE)";
                Err(Error::setting(setting.name, format!("{problem}. {fix}")))
            }
            read => read,
        }
    }

    /// Takes another roster, in which any names that it holds are looked up anew.
    pub(crate) fn change_roster(&mut self, roster: Roster) -> Result<()> {
        self.roster = Some(roster);
        for side in Side::BOTH {
            if !self.names_units(side) {
                continue;
            }
            let force = self.game.setting(side.name())?;
            let yielding = self.yielding.clone();
            let names = Vec::from_iter(self.axis(force).values.iter().map(Value::to_string));
            self.read(force.name, &names)?;
            self.yielding = yielding;
        }
        Ok(())
    }

    /// Makes the values that a setting now has give way to those of named units.
    pub(crate) fn yield_to_units(&mut self, setting: &'static Setting) {
        self.yielding.push(setting);
    }

    /// Whether the question itself chose a setting, rather than taking a default.
    pub(crate) fn insists_on(&self, setting: &Setting) -> bool {
        self.is_given(setting) && !self.yielding.contains(&setting)
    }

    /// Whether any of a side's forces names units.
    pub(crate) fn names_units(&self, side: Side) -> bool {
        let is_named = |value: &Value| value.army().is_some();
        self.game.force(side).is_some_and(|force| {
            let mut axes = self.axes.iter().filter(|axis| axis.setting == force);
            is_named(self.base.get(force)) || axes.any(|axis| axis.values.iter().any(is_named))
        })
    }

    /// How its roster was taken, if any of its units fight here.
    pub(crate) fn roster_notes(&self) -> Vec<String> {
        let is_used = self.fields_every_unit || Side::BOTH.into_iter().any(|s| self.names_units(s));
        let roster = self.roster.as_ref().filter(|_| is_used);
        let mut notes = roster.map_or(Vec::new(), |roster| roster.account(self.game));
        notes.extend(self.against_rows_that_are_off());
        notes
    }

    /// Where named units pass a limit, says which they are, and which of their columns count.
    pub(super) fn blame_units(&self, cell: &Cell, error: Error) -> Error {
        let (Error::Limit { what, limit, .. }, Some(roster)) = (&error, &self.roster) else {
            return error;
        };
        let defaults = self.game.defaults();
        let counts = |setting: &'static Setting| {
            let without = cell.with(setting, defaults.get(setting).clone());
            let other = self.game.rules(&without, &self.rulebook).err();
            other.is_none_or(|other| other.to_string() != error.to_string())
        };
        for side in Side::BOTH {
            let fielded = field(self.game, cell, side).unwrap_or_default();
            let Some(((_, army), stats)) = fielded.split_first() else {
                continue;
            };
            let mut causes = Vec::new();
            for &(setting, _) in stats {
                if !self.insists_on(setting) && counts(setting) {
                    causes.extend(roster.heading_of(self.game, setting));
                }
            }
            if !causes.is_empty() {
                let causes = list(&causes, "and");
                return Error::Limit {
                    what: format!("{what} for {army} with their figures under {causes},"),
                    limit: limit.clone(),
                    fix: "lower those figures, or field fewer units (--count or --points)",
                };
            }
        }
        error
    }

    /// Gives a cell its units' settings. Those that cannot be fielded are left for
    /// [`Self::check_units`] to refuse.
    pub(super) fn field_units(&self, cell: &mut Cell) {
        // Where units pair off, each pair has a cell of its own.
        if self.game.pairs_off() {
            return;
        }
        for side in Side::BOTH.into_iter().filter(|_| self.roster.is_some()) {
            for (setting, value) in field(self.game, cell, side).unwrap_or_default() {
                match value.army() {
                    Some(army) if !army.mix.is_empty() => {
                        cell.set(setting, self.mixed(army.clone(), side).into());
                    }
                    None if self.insists_on(setting) => {}
                    _ => cell.set(setting, value),
                }
            }
        }
    }

    /// Ranks a mixed force's kinds by cost, and lets the question's own settings override theirs.
    fn mixed(&self, mut army: Army, side: Side) -> Army {
        let cost = |kind: &Contingent| self.roster.as_ref()?.cost(kind.unit.place);
        let costs: Option<Vec<f64>> = army.kinds.iter().map(cost).collect();
        for (place, kind) in army.mix.iter_mut().enumerate() {
            let cheaper = |costs: &[f64]| costs.iter().filter(|&&cost| cost < costs[place]).count();
            kind.cheaper = costs.as_deref().map(cheaper);
            for setting in self.game.settings() {
                if setting.side() == Some(side) && self.insists_on(setting) {
                    kind.stats.remove(setting.stat_name());
                }
            }
        }
        army
    }

    pub(super) fn check_units(&self, cell: &Cell) -> Result<()> {
        for side in Side::BOTH.into_iter().filter(|_| self.roster.is_some()) {
            // Fielding gives an army its dice, unless it failed.
            let force = self.game.force(side);
            let army = force.and_then(|force| cell.get(force).army());
            if army.is_some_and(|army| army.dice.units() == 0) {
                field(self.game, cell, side)?;
            }
        }
        Ok(())
    }
}
