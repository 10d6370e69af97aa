//! A cluster as the exact reader solves and remembers it.

use super::budget::Budget;
use super::outcomes::Outcomes;
use super::sums::Sums;
use super::walk::Walk;
use crate::error::Result;
use crate::formula::cluster::Cluster;
use crate::formula::graph::{Graph, Id, Node};

/// A cluster apart from its graph, so that like clusters share their odds. Its nodes read by place:
/// first come the numbers that it takes, and then the nodes themselves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub nodes: Vec<Node>,
    pub bands: Vec<i32>,
}

/// Takes the odds for some values of a recipe's numbers, and says how many bytes are now held.
type Keep<'a> = dyn FnMut(&[i32], Outcomes) -> f64 + 'a;

impl Recipe {
    /// With the numbers that it takes, and its readings.
    pub fn new(graph: &Graph, Cluster { members, bands }: Cluster) -> (Self, Vec<Id>, Vec<Id>) {
        let inputs = members.iter().flat_map(|&member| graph[member].inputs());
        let numbers: Vec<Id> = inputs
            .filter(|&input| !graph[input].node.is_pool())
            .collect();
        let (mut nodes, mut taken) = (Vec::new(), 0);
        for &member in &members {
            let mut node = graph[member].node.clone();
            for input in node.inputs_mut() {
                if graph[*input].node.is_pool() {
                    *input = numbers.len() + members.partition_point(|member| member < input);
                } else {
                    (*input, taken) = (taken, taken + 1);
                }
            }
            nodes.push(node);
        }
        let readings = members
            .into_iter()
            .filter(|&member| graph[member].node.is_reading());
        let recipe = Self { nodes, bands };
        (recipe, numbers, readings.collect())
    }

    /// Finds the odds of the readings for each of some sets of values.
    pub fn solve(
        &self,
        mut cases: Vec<&[i32]>,
        sums: &mut Sums,
        budget: &mut Budget,
        keep: &mut Keep,
    ) -> Result<()> {
        if self.nodes[1..]
            .iter()
            .all(|node| matches!(node, Node::Score(..)))
            && matches!(self.nodes[0], Node::Roll { .. })
        {
            cases.sort_unstable();
            return self.add_dice(&cases, sums, budget, keep);
        }
        // The largest come first, so that work past the budget is refused soon.
        cases.sort_unstable_by(|a, b| b.cmp(a));
        for values in cases {
            let outcomes = Walk::new(self, values)?.run(sums, budget)?;
            budget.foresee(0.0, keep(values, outcomes))?;
        }
        Ok(())
    }

    /// Where each die is worth what it shows whatever the others do, dice are added one at a time,
    /// which passes through every smaller pool.
    fn add_dice(
        &self,
        counts: &[&[i32]],
        sums: &mut Sums,
        budget: &mut Budget,
        keep: &mut Keep,
    ) -> Result<()> {
        let Some(&most) = counts.last() else {
            return Ok(());
        };
        let walk = Walk::new(self, most)?;
        let (packing, die) = (&walk.packing, walk.one_die());
        let (mut chances, mut dice) = (vec![(packing.nothing(), 1.0)], 0);
        for &count in counts {
            while dice < count[0] {
                let nanoseconds = (chances.len() as f64 + 10.0) * packing.nanoseconds();
                budget.foresee(
                    nanoseconds * die.len() as f64 * f64::from(most[0] - dice),
                    0.0,
                )?;
                for &(gain, chance) in &die {
                    budget.spend(nanoseconds)?;
                    budget.foresee(0.0, sums.bytes())?;
                    sums.add(packing, &chances, gain, chance);
                }
                (chances, dice) = (sums.take(packing), dice + 1);
            }
            budget.spend(15.0 * chances.len() as f64)?;
            budget.foresee(0.0, keep(count, packing.unpack(&chances)))?;
        }
        Ok(())
    }
}
