//! One results table, and the fights over which it is judged.

use std::sync::Arc;

use super::Limits;
use crate::dice::Side;
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::Scoring;
use crate::mechanics::cancel_sum::settings::{CANCEL, COMBAT, EFFECTS, QUIT_ON, TABLE, TOTAL};
use crate::mechanics::forces::VOLLEY;
use crate::settings::{Cell, Value};
use crate::study::{Answer, Fights, Figure, Grid, Plan, Scenario};
use crate::table::{Column, Ladder, Table};
use crate::words::excerpt;

#[derive(Clone)]
pub struct Subject {
    /// Single rounds, or fights to the finish.
    pub fights: Fights,
    /// One round of each scenario.
    pub plans: Arc<[Plan]>,
    pub name: String,
    pub table: Arc<Table>,
    /// Those that are judged.
    pub columns: Vec<Column>,
    /// What cliffs and dead spots are judged by.
    pub figure: Figure,
    /// Settings that have no effect, and the like.
    pub notes: Vec<String>,
    /// Whether these are exchanges of fire that were assumed, so as to judge the ranged column.
    pub is_assumed: bool,
}

const MELEE: Value = Value::Choice("melee");
const RANGED: Value = Value::Choice("ranged");

/// Whether a grid says nothing of the kind of combat, and so leaves every column to be judged.
fn is_open(grid: &Grid) -> bool {
    !grid.is_given(&COMBAT)
}

impl Subject {
    pub fn new(fights: &Fights, by: Option<&str>, options: &Options) -> Result<Self> {
        fights.check_reads_a_table()?;
        let is_fight = fights.are_to_the_finish();
        let fights = fights.lasting(is_fight).changed(|grid| {
            let table = grid.rulebook.table(grid.cell(0).word(&TABLE))?;
            let is_all_fire = is_open(&grid) && table.thresholds(Column::Winner).is_empty();
            Ok(if is_all_fire {
                grid.with(&COMBAT, vec![RANGED])
            } else {
                grid
            })
        })?;
        let mut plans = fights.plans(options)?;
        let notes = plans.iter().flat_map(|plan| plan.notes.clone()).collect();
        if is_fight {
            plans = fights.lasting(false).plans(options)?;
        }
        let first = &plans[0].grid;
        let name = first.cell(0).word(&TABLE).to_owned();
        let table = first.rulebook.table(&name)?.clone();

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
        }

        let combats = Vec::from_iter(fights.grids().flat_map(|grid| grid.axis(&COMBAT).values));
        let mut columns = Vec::new();
        if combats.contains(&MELEE) {
            columns.extend([Column::Winner, Column::Loser]);
        }
        let may_assume =
            fights.grids().any(is_open) && !table.thresholds(Column::Ranged).is_empty();
        if may_assume || combats.iter().any(|combat| *combat != MELEE) {
            columns.push(Column::Ranged);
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
            columns,
            is_assumed: false,
        })
    }

    /// Its melees, and then its fire. Where no matchup is of fire, the ranged column is judged on
    /// single exchanges between the same forces.
    pub(super) fn by_combat(&self) -> Result<Vec<Self>> {
        let mut combats = Vec::new();
        for columns in self.columns.chunk_by(|_, &next| next != Column::Ranged) {
            let is_fire = columns[0] == Column::Ranged;
            let is_assumed = is_fire && self.assumes_fire();
            let mut fights = self.fights.lasting(self.is_fight() && !is_assumed);
            fights.scenarios.retain_mut(|Scenario { grid, .. }| {
                let mut values = grid.axis(&COMBAT).values;
                values.retain(|value| (*value != MELEE) == is_fire);
                values.extend((is_assumed && is_open(grid)).then_some(RANGED));
                if !values.is_empty() && values != grid.axis(&COMBAT).values {
                    grid.put(&COMBAT, values.clone());
                }
                !values.is_empty()
            });
            let is_all = !is_assumed && fights.cells() == self.fights.cells();
            let combat = if is_all {
                self.clone()
            } else {
                self.in_fights(fights)?
            };
            combats.push(Self {
                columns: columns.to_vec(),
                is_assumed,
                ..combat
            });
        }
        Ok(combats)
    }

    /// Whether the dice that make a score were left as cancel-and-sum's.
    pub fn assumes_cancelling(&self) -> bool {
        let names_the_rule = |grid: &Grid| grid.is_given(&CANCEL) || grid.is_given(&TOTAL);
        !self.fights.grids().any(names_the_rule)
    }

    /// What undermines all advice, if the table seems to be for other dice.
    pub fn warning(&self) -> Option<String> {
        let dice = self.table.dice_in_a_heading();
        let dice = dice.filter(|_| self.assumes_cancelling())?;
        Some(format!(
            "The table is headed {dice}, but it is judged here on other dice: each side rolls one \
             for each unit, and those that match cancel. If a side just rolls {dice}, make that \
             its force, with no cancelling or Grit (--attacker {dice} --defender {dice} --cancel \
             none --attacker-grit 0 --defender-grit 0)."
        ))
    }

    pub fn assumes_fire(&self) -> bool {
        let is_melee = |grid: &Grid| grid.axis(&COMBAT).values == [MELEE];
        self.columns.contains(&Column::Ranged) && self.fights.grids().all(is_melee)
    }

    /// The same table and columns, in other matchups.
    pub(super) fn in_fights(&self, fights: Fights) -> Result<Self> {
        let plans = fights.lasting(false).plans(self.options())?.into();
        Ok(Self {
            fights,
            plans,
            ..self.clone()
        })
    }

    /// The effects of its first column.
    pub(super) fn ladder(&self) -> &Ladder {
        self.table.ladder(self.columns[0])
    }

    /// For each of those rows from 1 up, whether it holds a condition that makes a side quit.
    pub(super) fn own_quitting_rows(&self, cell: &Cell) -> Vec<bool> {
        let names = Vec::from_iter(cell.word(&QUIT_ON).split('+'));
        self.ladder().with_own_rows().rows_with(&names).split_off(1)
    }

    /// The same, in its first matchup.
    pub(super) fn quitting_rows(&self, limits: &Limits) -> Vec<bool> {
        self.own_quitting_rows(&limits.applied_to(&self.plans[0].grid.cell(0)))
    }

    /// Whether any of those rows does.
    pub(super) fn can_make_quit(&self, limits: &Limits) -> bool {
        self.quitting_rows(limits).contains(&true)
    }

    /// The conditions that the designer says make a side quit, which a table may not lose.
    pub(super) fn named_conditions(&self, limits: &Limits) -> Vec<String> {
        let given = self.fights.grids().filter(|grid| grid.is_given(&QUIT_ON));
        let values = given
            .flat_map(|grid| grid.axis(&QUIT_ON).values)
            .chain(limits.quit_on.clone());
        let names = |value: Value| Vec::from_iter(value.to_string().split('+').map(str::to_owned));
        values.flat_map(names).collect()
    }

    /// Whether some fight opens with a volley, which reads the ranged column.
    pub(super) fn has_volleys(&self) -> bool {
        let fires = |cell: Cell| {
            Side::BOTH
                .iter()
                .any(|&side| cell.force(&VOLLEY[side]).units() > 0)
        };
        let mut grids = self.fights.grids();
        self.is_fight() && grids.any(|grid| (0..grid.cells()).any(|at| fires(grid.cell(at))))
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
        let mut fights = self.fights.lasting(false);
        let Some(at) = scenario else {
            return Ok(Self {
                fights,
                ..self.clone()
            });
        };
        fights.scenarios = vec![fights.scenarios.swap_remove(at)];
        self.in_fights(fights)
    }

    /// How a cell's dice are read on this table.
    pub(super) fn scoring(&self, answer: &Answer) -> Scoring {
        let mut scoring = answer.reading.scoring().expect("it reads a table").clone();
        scoring.table = self.table.clone();
        scoring
    }
}
