//! Branch and bound, for the aims that span many rows. The cost to go is the bound.

use super::cost::{Aim, Cost};
use super::dynamic::CostToGo;
use super::problem::Point;
use crate::error::Result;

pub struct Solution {
    pub point: Point,
    /// Whether no other point meets the goals better.
    pub proven: bool,
    /// Whether none meets them as well with less movement, either.
    pub least: bool,
}

/// What one choice adds to an aim, and the least and most that it and the lane's later ones can.
#[derive(Clone, Copy, Default)]
struct Span {
    own: i64,
    least: i64,
    most: i64,
}

/// By stage, lane and choice.
type Spans = Vec<[Vec<Span>; 2]>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Branch {
    bound: Cost,
    link: Cost,
    /// Each lane's choice.
    at: [usize; 2],
}

struct Search<'a> {
    costs: &'a CostToGo<'a>,
    /// By stage: its pairs of choices, cheapest first.
    order: Vec<Vec<usize>>,
    /// For each loose aim.
    spans: Vec<Spans>,
    effort: u64,
    best: Point,
    best_cost: Cost,
    /// The lowest bound of any branch that there was no effort left for.
    unseen: Cost,
}

/// The best point, as far as `effort` steps can tell. `improve` polishes the first that is found.
pub fn search(
    costs: &CostToGo,
    effort: u64,
    improve: impl Fn(&mut Point) -> Result<()>,
) -> Result<Solution> {
    let (mut order, task) = (Vec::new(), costs.problem.task);
    for onward in &costs.onward {
        task.check()?;
        let mut pairs: Vec<usize> = (0..onward.len()).collect();
        pairs.sort_by_key(|&at| onward[at]);
        order.push(pairs);
    }
    let spans = costs
        .loose
        .iter()
        .map(|aim| task.check().map(|()| spans(costs, aim)));
    let mut search = Search {
        costs,
        order,
        spans: spans.collect::<Result<_>>()?,
        effort: 0,
        best: Vec::new(),
        best_cost: Cost::NEVER,
        unseen: Cost::NEVER,
    };
    let sums: Vec<i64> = costs.loose.iter().map(|aim| aim.constant).collect();

    // With no effort to spend, the search only dives.
    search.descend(&mut Vec::new(), Cost::ZERO, &sums)?;
    if !costs.loose.is_empty() {
        improve(&mut search.best)?;
        search.best_cost = costs.problem.cost(&search.best);
        (search.effort, search.unseen) = (effort, Cost::NEVER);
        search.descend(&mut Vec::new(), Cost::ZERO, &sums)?;
        improve(&mut search.best)?;
    }
    let cost = costs.problem.cost(&search.best);
    Ok(Solution {
        proven: cost.of_goals() <= search.unseen,
        least: cost <= search.unseen,
        point: search.best,
    })
}

fn spans(costs: &CostToGo, aim: &Aim) -> Spans {
    let mut spans: Spans = vec![Default::default(); costs.choices.len()];
    for lane in 0..2 {
        // The extremes of the next stage, from each of its choices up.
        let mut later: Vec<Span> = Vec::new();
        for stage in (0..spans.len()).rev() {
            for &choice in &costs.choices[stage][lane] {
                let terms = aim
                    .terms
                    .iter()
                    .filter(|t| (t.stage, t.lane) == (stage, lane));
                let own = terms.map(|term| term.at(choice)).sum();
                let next = (!later.is_empty()).then(|| costs.first_after(stage, lane, choice));
                let rest = next
                    .and_then(|at| later.get(at).copied())
                    .unwrap_or_default();
                let (least, most) = (own + rest.least, own + rest.most);
                spans[stage][lane].push(Span { own, least, most });
            }
            later.clone_from(&spans[stage][lane]);
            for at in (1..later.len()).rev() {
                later[at - 1].least = later[at - 1].least.min(later[at].least);
                later[at - 1].most = later[at - 1].most.max(later[at].most);
            }
        }
    }
    spans
}

impl Search<'_> {
    /// `spent` is the cost so far, and `sums` the loose aims' sums.
    fn descend(&mut self, path: &mut Point, spent: Cost, sums: &[i64]) -> Result<()> {
        let (costs, stage) = (self.costs, path.len());
        costs.problem.task.check()?;
        let Some(choices) = costs.choices.get(stage) else {
            let cost = costs.problem.cost(path);
            if cost < self.best_cost {
                (self.best, self.best_cost) = (path.clone(), cost);
            }
            return Ok(());
        };
        for Branch { bound, link, at } in self.branches(path, spent, sums) {
            if bound >= self.best_cost {
                break;
            }
            if self.effort == 0 && self.best_cost.is_allowed() {
                self.unseen = self.unseen.min(bound);
                break;
            }
            let pair = [choices[0][at[0]], choices[1][at[1]]];
            let mut sums = sums.to_vec();
            for (sum, spans) in sums.iter_mut().zip(&self.spans) {
                *sum += spans[stage][0][at[0]].own + spans[stage][1][at[1]].own;
            }
            path.push(pair);
            self.descend(path, spent + link + costs.own(stage, pair), &sums)?;
            path.pop();
        }
        Ok(())
    }

    /// The ways on from a path that might beat the best, most promising first.
    fn branches(&mut self, path: &Point, spent: Cost, sums: &[i64]) -> Vec<Branch> {
        let (costs, stage) = (self.costs, path.len());
        let links = [0, 1].map(|lane| match path.last() {
            Some(before) => costs.links(stage - 1, lane, before[lane]),
            None => vec![Cost::ZERO; costs.choices[stage][lane].len()],
        });
        let (mut branches, mut steps) = (Vec::new(), links[0].len() + links[1].len());
        for &pair in &self.order[stage] {
            let onward = spent + costs.onward[stage][pair];
            if onward >= self.best_cost {
                break;
            }
            steps += 1 + sums.len();
            let at = [pair / links[1].len(), pair % links[1].len()];
            let link = links[0][at[0]] + links[1][at[1]];
            let mut bound = onward + link;
            if bound >= self.best_cost {
                continue;
            }
            for ((aim, sum), spans) in costs.loose.iter().zip(sums).zip(&self.spans) {
                let [a, b] = [0, 1].map(|lane| spans[stage][lane][at[lane]]);
                bound = bound + aim.cost_between(sum + a.least + b.least, sum + a.most + b.most);
            }
            if bound < self.best_cost {
                branches.push(Branch { bound, link, at });
            }
        }
        self.effort = self.effort.saturating_sub(steps as u64);
        branches.sort_unstable();
        branches
    }
}
