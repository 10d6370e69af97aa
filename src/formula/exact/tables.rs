//! The numbers of a round, in tables that are kept apart for as long as they are independent.

use super::budget::Budget;
use super::outcomes::{Merger, Outcomes, both};
use crate::error::Result;
use crate::formula::graph::{Graph, Id};

/// Numbers that may depend on one another, and on none in any other table.
struct Table {
    columns: Vec<Id>,
    outcomes: Outcomes,
}

/// All the numbers that are worked out or tried so far, and are still to be used.
pub struct Tables<'a> {
    pub graph: &'a Graph,
    tables: Vec<Table>,
    /// By node.
    uses_left: Vec<usize>,
    is_worked_out: Vec<bool>,
}

/// Every row of one table beside every row of another, made only as they are read.
pub struct Rows {
    columns: Vec<Id>,
    first: Outcomes,
    second: Outcomes,
    /// The value of each number that is read, if it is a constant.
    constants: Vec<i32>,
    /// The place of each of the others, and its column.
    read: Vec<(usize, usize)>,
}

/// A table in the making, from some rows and the numbers that follow from each.
pub struct Successor {
    columns: Vec<Id>,
    merger: Merger,
    /// The old columns that are kept, and the places of the new numbers that are.
    kept: Vec<usize>,
    added: Vec<usize>,
    /// The place of each new number that has been tried, and its old column.
    tried: Vec<(usize, usize)>,
    values: Vec<i32>,
}

impl<'a> Tables<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            tables: Vec::new(),
            uses_left: vec![0; graph.entries.len()],
            is_worked_out: graph
                .entries
                .iter()
                .map(|entry| entry.constant().is_some())
                .collect(),
        }
    }

    pub fn expect_use_of(&mut self, numbers: impl Iterator<Item = Id>) {
        numbers.for_each(|number| self.uses_left[number] += 1);
    }

    /// Takes out the tables that hold some `inputs` or have tried some `outputs`, to read the inputs.
    pub fn take(&mut self, inputs: &[Id], outputs: &[Id], budget: &mut Budget) -> Result<Rows> {
        budget.spend(1500.0 + 5.0 * self.tables.len() as f64)?;
        let is_read = |table: &mut Table| {
            inputs
                .iter()
                .chain(outputs)
                .any(|id| table.columns.contains(id))
        };
        let mut taken: Vec<Table> = self.tables.extract_if(.., is_read).collect();
        for &input in inputs {
            if !self.is_worked_out[input]
                && taken.iter().all(|table| !table.columns.contains(&input))
            {
                let (bounds, mut outcomes) = (self.graph[input].bounds, Outcomes::new(1));
                budget.spend(10.0 * bounds.width() as f64)?;
                (bounds.low..=bounds.high).for_each(|value| outcomes.push(&[value], 1.0));
                let columns = vec![input];
                taken.push(Table { columns, outcomes });
            }
        }

        // The largest is left by itself, so that the least is copied.
        taken.sort_by_key(|table| table.outcomes.len());
        let columns: Vec<Id> = taken
            .iter()
            .flat_map(|table| &table.columns)
            .copied()
            .collect();
        let second = taken
            .pop()
            .map_or(Outcomes::certain(), |table| table.outcomes);
        let mut first = Outcomes::certain();
        for table in taken {
            let rows = first.len() as f64 * table.outcomes.len() as f64;
            budget.foresee(
                10.0 * rows * second.len() as f64,
                Outcomes::bytes(rows, columns.len()),
            )?;
            budget.spend(30.0 * rows)?;
            first = first.beside(&table.outcomes);
        }
        let column = |(place, id)| Some((place, columns.iter().position(|column| column == id)?));
        Ok(Rows {
            constants: inputs.iter().map(|&id| self.graph[id].bounds.low).collect(),
            read: inputs.iter().enumerate().filter_map(column).collect(),
            columns,
            first,
            second,
        })
    }

    /// Starts the table that has the `outputs` too, and only what is still to be used. So many
    /// rows will be added to it.
    pub fn successor(
        &mut self,
        rows: &Rows,
        inputs: &[Id],
        outputs: &[Id],
        added_rows: f64,
        budget: &mut Budget,
    ) -> Result<Successor> {
        inputs.iter().for_each(|&input| self.uses_left[input] -= 1);
        outputs
            .iter()
            .for_each(|&output| self.is_worked_out[output] = true);
        let (mut columns, mut kept) = (Vec::new(), Vec::new());
        for (column, &id) in rows.columns.iter().enumerate() {
            if self.uses_left[id] > 0 || !self.is_worked_out[id] {
                columns.push(id);
                kept.push(column);
            }
        }
        let (mut added, mut tried) = (Vec::new(), Vec::new());
        for (place, &id) in outputs.iter().enumerate() {
            match rows.columns.iter().position(|&column| column == id) {
                Some(column) => tried.push((place, column)),
                None => {
                    columns.push(id);
                    added.push(place);
                }
            }
        }
        let bounds = columns.iter().map(|&id| self.graph[id].bounds);
        let merger = Merger::new(bounds.collect(), added_rows as usize);
        budget.foresee(added_rows * merger.nanoseconds(), 0.0)?;
        let values = vec![0; columns.len()];
        Ok(Successor {
            columns,
            merger,
            kept,
            added,
            tried,
            values,
        })
    }

    pub fn put(
        &mut self,
        Successor {
            columns, merger, ..
        }: Successor,
    ) {
        let outcomes = merger.outcomes;
        self.tables.push(Table { columns, outcomes });
    }

    /// Works out a number that follows from others.
    pub fn work_out(
        &mut self,
        inputs: &[Id],
        output: Id,
        budget: &mut Budget,
        from: impl Fn(&[i32]) -> i32,
    ) -> Result<()> {
        let rows = self.take(inputs, &[output], budget)?;
        let mut next = self.successor(&rows, inputs, &[output], rows.len() as f64, budget)?;
        rows.for_each(|row, values, chance| {
            next.add(row, &[from(values)], chance);
            next.pay_for(1, budget)
        })?;
        self.put(next);
        Ok(())
    }

    /// By now, the numbers that are wanted are all that is left.
    pub fn finish(mut self, wanted: &[Id], budget: &mut Budget) -> Result<Outcomes> {
        let (rows, mut outcomes) = (self.take(wanted, &[], budget)?, Outcomes::new(wanted.len()));
        let all = rows.len() as f64;
        budget.foresee(30.0 * all, Outcomes::bytes(all, wanted.len()))?;
        rows.for_each(|_, values, chance| {
            outcomes.push(values, chance);
            budget.spend(30.0)
        })?;
        Ok(outcomes)
    }
}

impl Rows {
    pub fn len(&self) -> usize {
        self.first.len().saturating_mul(self.second.len())
    }

    /// Gives each row, the values of the numbers that are read, and its chance.
    #[inline(always)]
    pub fn for_each(&self, mut take: impl FnMut(&[i32], &[i32], f64) -> Result<()>) -> Result<()> {
        let (mut row, mut values) = (vec![0; self.columns.len()], self.constants.clone());
        for (first, chance) in self.first.iter() {
            row[..first.len()].copy_from_slice(first);
            for other in 0..self.second.len() {
                let (second, other) = self.second.row(other);
                for (place, &value) in second.iter().enumerate() {
                    row[first.len() + place] = value;
                }
                for &(place, column) in &self.read {
                    values[place] = row[column];
                }
                take(&row, &values, both(chance, other))?;
            }
        }
        Ok(())
    }
}

impl Successor {
    #[inline(always)]
    pub fn add(&mut self, row: &[i32], new: &[i32], chance: f64) {
        for &(place, column) in &self.tried {
            if new[place] != row[column] {
                return;
            }
        }
        for (at, &column) in self.kept.iter().enumerate() {
            self.values[at] = row[column];
        }
        for (at, &place) in self.added.iter().enumerate() {
            self.values[self.kept.len() + at] = new[place];
        }
        self.merger.add(&self.values, chance);
    }

    #[inline(always)]
    pub fn pay_for(&self, rows: usize, budget: &mut Budget) -> Result<()> {
        budget.foresee(0.0, self.merger.bytes())?;
        budget.spend(10.0 + rows as f64 * self.merger.nanoseconds())
    }
}
