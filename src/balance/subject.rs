//! One results table, and the fights over which it is judged.

use std::sync::Arc;

use super::average::Spot;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::settings::{COMBAT, TABLE};
use crate::study::{Fights, Figure, Plan};
use crate::table::{Column, Table};
use crate::words::excerpt;

pub struct Subject {
    pub fights: Fights,
    /// One for each scenario.
    pub plans: Vec<Plan>,
    pub name: String,
    pub table: Arc<Table>,
    /// Those that the fights read.
    pub columns: Vec<Column>,
    /// What cliffs and dead spots are judged by.
    pub figure: Figure,
}

impl Subject {
    pub fn new(fights: &Fights, by: Option<&str>, options: &Options) -> Result<Self> {
        fights.check_reads_a_table()?;
        let plans = fights.plans(options)?;
        let mut found: Option<(String, Arc<Table>)> = None;
        let mut columns = Vec::new();
        for grid in plans.iter().map(|plan| &plan.grid) {
            for name in grid.axis(&TABLE).values.iter().map(ToString::to_string) {
                let table = grid.rulebook.table(&name)?;
                let (first, known) = found.get_or_insert_with(|| (name.clone(), table.clone()));
                if known != table {
                    let (first, name) = (excerpt(first), excerpt(&name));
                    let problem = format!(
                        "one table is judged at a time, and these fights read `{first}` and \
                         `{name}`: choose one, or set them side by side with `compare`"
                    );
                    return Err(Error::setting(TABLE.name, problem));
                }
            }
            for combat in grid.axis(&COMBAT).values {
                let melee = combat.to_string() == "melee";
                columns.extend(if melee {
                    &Column::ALL[..2]
                } else {
                    &Column::ALL[2..]
                });
            }
        }
        columns.sort();
        columns.dedup();
        let (name, table) = found.expect("there is a scenario, and it has a table");
        let figure = Figure::read(&plans[0].grid, "by", by)?;
        Ok(Self {
            fights: fights.clone(),
            plans,
            name,
            table,
            columns,
            figure,
        })
    }

    pub fn options(&self) -> &Options {
        &self.plans[0].options
    }

    pub fn has_losses(&self) -> bool {
        self.columns
            .iter()
            .map(|&column| self.table.ladder(column))
            .any(|ladder| ladder.losses(ladder.top()) > 0)
    }

    /// The same fights on another table.
    pub(super) fn on(&self, name: &str, table: &Table) -> Result<Self> {
        let fights = self
            .fights
            .changed(|grid| grid.table(name, table.clone()))?;
        Self::new(&fights, Some(&self.figure.to_string()), self.options())
    }

    pub(super) fn name_of(&self, (scenario, place): Spot) -> String {
        self.plans[scenario].grid.name(place)
    }
}
