//! The combat results tables that a grid reads.

use std::sync::Arc;

use super::Grid;
use crate::mechanics::Measure;
use crate::mechanics::crt::settings::{OF_THE_TABLE, QUIT_ON};
use crate::mechanics::crt::{CODE, COLUMN, Crt};
use crate::words::{distinct, joined, list};

impl Grid {
    /// That of its first cell, and of each that differs from it in one way of taking the table.
    fn combat_tables(&self) -> Vec<Arc<Crt>> {
        let mut places = Vec::from_iter(self.game.is_a_crt().then_some(0));
        for (at, axis) in self.axes.iter().enumerate() {
            if self.game.is_a_crt() && OF_THE_TABLE.contains(&axis.setting) {
                places.extend((1..axis.values.len()).map(|step| self.moved(0, at, step)));
            }
        }
        let table = |place| Crt::of(&self.cell(place), &self.rulebook).ok();
        places.into_iter().filter_map(table).collect()
    }

    /// How each was taken, and the conditions that nobody has said are to be quit on or not.
    pub(crate) fn crt_notes(&self) -> Vec<String> {
        let tables = self.combat_tables();
        let mut notes = distinct(tables.iter().flat_map(|table| table.account()));
        let conditions = tables
            .iter()
            .flat_map(|table| table.codes.inflicted_without(QUIT_ON.default));
        let others = distinct(conditions);
        if !others.is_empty() && !self.is_given(&QUIT_ON) {
            notes.push(format!(
                "a side that is only {} holds its ground, and does not lose by it. If it should, set \
                 'quit_on' to {}+{}",
                list(&others, "or"),
                QUIT_ON.default,
                joined(&others, "+")
            ));
        }
        notes
    }

    /// The outcomes of a measure that only those tables can name.
    pub(crate) fn crt_outcomes(&self, measure: &Measure) -> Vec<String> {
        let mut names = Vec::new();
        for table in self.combat_tables() {
            if measure.has_conditions {
                names.extend_from_slice(&table.codes.conditions);
            } else if *measure == CODE {
                names.extend(table.codes.all.iter().map(|code| code.text.clone()));
            } else if *measure == COLUMN {
                names.extend(table.columns.iter().map(|column| column.name.clone()));
            }
        }
        distinct(names)
    }
}
