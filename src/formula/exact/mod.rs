//! The exact reader. It never lists rolls.
//!
//! A cluster of pools is turned into just the numbers that are read from it. Numbers are kept in
//! tables of outcomes, which are joined only when something reads from both, and each number is
//! forgotten after its last use.
//!
//! A cluster may need a number that is not worked out yet, as in `count(dice = highest(dice))`.
//! Then every value is tried for it, and later the outcomes in which it came out otherwise are
//! dropped.

mod budget;
mod counts;
mod outcomes;
mod recipe;
mod sums;
mod tables;
mod walk;

use rustc_hash::FxHashMap;

use self::budget::Budget;

use self::outcomes::{Merger, Outcomes, both};
use self::recipe::Recipe;
use self::sums::Sums;
use self::tables::Tables;
use super::cluster::clusters;
use super::graph::{Graph, Id, Node};
use super::round::Round;
use super::{Combatant, Formula, Want};
use crate::engine::Task;
use crate::engine::exact::Cost;
use crate::error::Result;

/// A mistake that is rarer than this is let pass.
const NEGLIGIBLE: f64 = 1e-12;
/// Remembered odds are dropped once they take this much.
const MOST_BYTES_KEPT: f64 = 5e7;

/// Works out odds within one budget, and remembers those of pools from one question to the next.
pub struct Exact<'a> {
    budget: Budget<'a>,
    /// By the values of the numbers that the recipe takes.
    known: FxHashMap<Recipe, FxHashMap<Vec<i32>, Outcomes>>,
    bytes_kept: f64,
    sums: Sums,
}

impl<'a> Exact<'a> {
    /// The seconds are counted in steps, and so are the same on every machine.
    pub fn new(seconds: f64, task: Task<'a>) -> Self {
        Self {
            budget: Budget::new(seconds, task),
            known: FxHashMap::default(),
            bytes_kept: 0.0,
            sums: Sums::default(),
        }
    }

    pub fn spent(&self) -> Cost {
        self.budget.spent()
    }

    /// The chance of each set of values that the wants can have together.
    pub fn joint(
        &mut self,
        formula: &Formula,
        sides: &[Combatant; 2],
        wants: &[Want],
    ) -> Result<Outcomes> {
        let round = Round::new(formula, sides, wants, false)?;
        self.budget
            .spend(300.0 * round.graph.entries.len() as f64)?;
        for check in round.checks {
            let outcomes = self.solve(&round.graph, &[check.fails])?;
            if outcomes
                .iter()
                .any(|(fails, chance)| fails != [0] && chance >= NEGLIGIBLE)
            {
                return Err(check.mistake.into());
            }
        }
        self.solve(&round.graph, &round.wanted)
    }

    fn solve(&mut self, graph: &Graph, wanted: &[Id]) -> Result<Outcomes> {
        self.budget.spend(10.0 * graph.entries.len() as f64)?;
        let needed = graph.needed_for(wanted.iter().copied());
        let mut tables = Tables::new(graph);
        // Each cluster is solved when its first reading is reached.
        let mut due = FxHashMap::default();
        for cluster in clusters(graph, &needed) {
            self.budget
                .spend(500.0 + (cluster.members.len() * cluster.bands.len()) as f64)?;
            let (recipe, numbers, readings) = Recipe::new(graph, cluster);
            tables.expect_use_of(numbers.iter().copied());
            due.insert(readings[0], (recipe, numbers, readings));
        }
        for &id in &needed {
            if let Node::Apply(..) | Node::If(..) = graph[id].node {
                tables.expect_use_of(graph[id].inputs());
            }
        }
        tables.expect_use_of(wanted.iter().copied());

        for id in needed {
            match graph[id].node {
                Node::Apply(op, a, b) => {
                    tables.work_out(&[a, b], id, &mut self.budget, |of| op.apply(of[0], of[1]))?;
                }
                Node::If(test, a, b) => {
                    let pick = |of: &[i32]| if of[0] != 0 { of[1] } else { of[2] };
                    tables.work_out(&[test, a, b], id, &mut self.budget, pick)?;
                }
                _ => {
                    if let Some((recipe, numbers, readings)) = due.remove(&id) {
                        self.read_cluster(&mut tables, recipe, &numbers, &readings)?;
                    }
                }
            }
        }
        tables.finish(wanted, &mut self.budget)
    }

    fn read_cluster(
        &mut self,
        tables: &mut Tables,
        recipe: Recipe,
        numbers: &[Id],
        readings: &[Id],
    ) -> Result<()> {
        if self.bytes_kept > MOST_BYTES_KEPT {
            (self.known, self.bytes_kept) = (FxHashMap::default(), 0.0);
        }
        let rows = tables.take(numbers, readings, &mut self.budget)?;
        // Each set of values that the numbers have, and in how many rows.
        let bounds = numbers.iter().map(|&number| tables.graph[number].bounds);
        let mut cases = Merger::new(bounds.collect(), rows.len());
        self.budget.foresee(100.0 * rows.len() as f64, 0.0)?;
        rows.for_each(|_, values, _| {
            cases.add(values, 1.0);
            self.budget.spend(cases.nanoseconds() + 40.0)
        })?;

        let known = self.known.entry(recipe.clone()).or_default();
        let cases = cases.outcomes;
        let new = cases
            .iter()
            .map(|(values, _)| values)
            .filter(|values| !known.contains_key(*values));
        let new: Vec<&[i32]> = new.collect();
        recipe.solve(
            new,
            &mut self.sums,
            &mut self.budget,
            &mut |values, outcomes| {
                self.bytes_kept += 100.0 + Outcomes::bytes(outcomes.len() as f64, readings.len());
                known.insert(values.to_vec(), outcomes);
                self.bytes_kept
            },
        )?;
        let added = cases
            .iter()
            .map(|(values, rows)| rows * known[values].len() as f64);

        let mut next = tables.successor(&rows, numbers, readings, added.sum(), &mut self.budget)?;
        rows.for_each(|row, values, chance| {
            let outcomes = &known[values];
            for outcome in 0..outcomes.len() {
                let (read, given) = outcomes.row(outcome);
                next.add(row, read, both(chance, given));
            }
            next.pay_for(outcomes.len(), &mut self.budget)
        })?;
        tables.put(next);
        Ok(())
    }
}
