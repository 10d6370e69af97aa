//! One results table, and the fights over which it is judged.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::average::Place;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::Scoring;
use crate::mechanics::cancel_sum::settings::{COMBAT, EFFECTS, TABLE};
use crate::settings::Value;
use crate::study::{Answer, Fights, Figure, Plan};
use crate::table::{Column, Table};
use crate::words::excerpt;

#[derive(Clone)]
pub struct Subject {
    pub fights: Fights,
    /// One for each scenario.
    pub plans: Arc<[Plan]>,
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
        let first = &plans[0].grid;
        let name = first.cell(0).word(&TABLE).to_owned();
        let table = first.rulebook.table(&name)?.clone();

        let mut columns = BTreeSet::new();
        for grid in fights.grids() {
            for other in grid.axis(&TABLE).values.iter().map(Value::to_string) {
                if *grid.rulebook.table(&other)? != table {
                    let (name, other) = (excerpt(&name), excerpt(&other));
                    let problem = format!(
                        "one table is judged at a time, and these fights read `{name}` and \
                         `{other}`: choose one, or set them side by side with `compare`"
                    );
                    return Err(Error::setting(TABLE.name, problem));
                }
            }
            for combat in grid.axis(&COMBAT).values {
                match combat {
                    Value::Choice("melee") => columns.extend([Column::Winner, Column::Loser]),
                    _ => columns.extend([Column::Ranged]),
                }
            }
        }

        let table = match &first.axis(&EFFECTS).values[..] {
            [Value::Choice("own-row")] => Arc::new(table.with_own_rows()),
            [_] => table,
            _ => {
                return Err(Error::setting(
                    EFFECTS.name,
                    "a table is judged under one reading at a time: choose one, or use the compare command",
                ));
            }
        };
        Ok(Self {
            fights: fights.clone(),
            figure: Figure::read(first, "by", by)?,
            plans: plans.into(),
            name,
            table,
            columns: columns.into_iter().collect(),
        })
    }

    pub fn options(&self) -> &Options {
        &self.plans[0].options
    }

    pub fn has_losses(&self) -> bool {
        let mut ladders = self.columns.iter().map(|&c| self.table.ladder(c));
        ladders.any(|ladder| ladder.losses(ladder.top()) > 0)
    }

    /// The same dice, read on another table.
    pub(super) fn on(&self, table: &Table) -> Self {
        Self {
            table: Arc::new(table.clone()),
            ..self.clone()
        }
    }

    /// How a cell's dice are read on this table.
    pub(super) fn scoring(&self, answer: &Answer) -> Scoring {
        let mut scoring = answer.reading.scoring().expect("it reads a table").clone();
        scoring.table = self.table.clone();
        scoring
    }

    pub(super) fn name_of(&self, place: Place) -> String {
        self.plans[place.scenario].grid.name(place.cell)
    }
}
