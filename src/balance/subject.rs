//! One results table, and the fights over which it is judged.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::Scoring;
use crate::mechanics::cancel_sum::settings::{COMBAT, EFFECTS, TABLE};
use crate::settings::Value;
use crate::study::{Answer, Fights, Figure, Plan, Scenario};
use crate::table::{Column, Table};
use crate::words::excerpt;

#[derive(Clone)]
pub struct Subject {
    /// Single rounds, or fights to the finish.
    pub fights: Fights,
    /// One round of each scenario.
    pub plans: Arc<[Plan]>,
    pub name: String,
    pub table: Arc<Table>,
    /// Those that the fights read.
    pub columns: Vec<Column>,
    /// What cliffs and dead spots are judged by.
    pub figure: Figure,
    /// Settings that have no effect, and the like.
    pub notes: Vec<String>,
}

impl Subject {
    pub fn new(fights: &Fights, by: Option<&str>, options: &Options) -> Result<Self> {
        fights.check_reads_a_table()?;
        let is_fight = fights.are_to_the_finish();
        let fights = fights.lasting(is_fight);
        let mut plans = fights.plans(options)?;
        let notes = plans.iter().flat_map(|plan| plan.notes.clone()).collect();
        if is_fight {
            plans = fights.lasting(false).plans(options)?;
        }
        let first = &plans[0].grid;
        let name = first.cell(0).word(&TABLE).to_owned();
        let table = first.rulebook.table(&name)?.clone();

        let mut columns = BTreeSet::new();
        for grid in fights.grids() {
            for other in grid.axis(&TABLE).values.iter().map(Value::to_string) {
                if *grid.rulebook.table(&other)? != table {
                    let (name, other) = (excerpt(&name), excerpt(&other));
                    let problem = format!(
                        "one table is judged at a time, and these fights read '{name}' and \
                         '{other}': choose one, or set them side by side with 'compare'"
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
            fights,
            notes,
            figure: Figure::read(first, "by", by.filter(|_| !is_fight))?,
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
        ladders.any(|ladder| (1..=ladder.top()).any(|row| ladder.losses(row) > 0))
    }

    pub fn is_fight(&self) -> bool {
        self.fights.are_to_the_finish()
    }

    /// The same dice, read on another table.
    pub(super) fn on(&self, table: &Table) -> Self {
        let mut subject = self.clone();
        subject.table = Arc::new(table.clone());
        // A round's dice are only read again, but what a fight rolls depends on its table.
        for Scenario { grid, .. } in &mut subject.fights.scenarios {
            if grid.game.fight {
                Arc::make_mut(&mut grid.rulebook).try_out(subject.table.clone());
            }
        }
        subject
    }

    /// Single rounds, of one scenario or of them all.
    pub(super) fn rounds_of(&self, scenario: Option<usize>) -> Result<Self> {
        let mut subject = self.clone();
        subject.fights = self.fights.lasting(false);
        if let Some(at) = scenario {
            subject.fights.scenarios = vec![subject.fights.scenarios.swap_remove(at)];
            subject.plans = subject.fights.plans(self.options())?.into();
        }
        Ok(subject)
    }

    /// How a cell's dice are read on this table.
    pub(super) fn scoring(&self, answer: &Answer) -> Scoring {
        let mut scoring = answer.reading.scoring().expect("it reads a table").clone();
        scoring.table = self.table.clone();
        scoring
    }
}
