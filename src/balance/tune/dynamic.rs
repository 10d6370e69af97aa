//! The best thresholds, row by row.
//!
//! A row's chance depends on its own threshold and the next, so dynamic programming meets most aims
//! exactly. Aims that span more rows, such as mean losses, are left to branch and bound.

use super::cost::{Aim, Cost, Term};
use super::problem::Problem;
use crate::error::Result;

/// For each stage and lane, the thresholds worth trying, rising.
pub type Choices = Vec<[Vec<i32>; 2]>;

pub struct CostToGo<'a> {
    pub problem: &'a Problem<'a>,
    pub choices: &'a Choices,
    /// By stage: the aims within it, and by lane those between it and the next.
    within: Vec<Vec<&'a Aim>>,
    between: Vec<[Vec<&'a Aim>; 2]>,
    /// The aims that are left out.
    pub loose: Vec<&'a Aim>,
    /// By stage and pair of choices: the least cost from there on.
    pub onward: Vec<Vec<Cost>>,
}

impl<'a> CostToGo<'a> {
    pub fn new(problem: &'a Problem, choices: &'a Choices) -> Result<Self> {
        let stages = problem.stages.len();
        let mut costs = Self {
            problem,
            choices,
            within: vec![Vec::new(); stages],
            between: vec![Default::default(); stages],
            loose: Vec::new(),
            onward: vec![Vec::new(); stages],
        };
        for aim in &problem.aims {
            match &aim.terms[..] {
                [] => costs.within[0].push(aim),
                [first, .., last] if first.stage != last.stage => {
                    let one_lane = aim.terms.iter().all(|term| term.lane == first.lane);
                    match one_lane && last.stage == first.stage + 1 {
                        true => costs.between[first.stage][first.lane].push(aim),
                        false => costs.loose.push(aim),
                    }
                }
                [first, ..] => costs.within[first.stage].push(aim),
            }
        }
        for stage in (0..stages).rev() {
            costs.onward[stage] = costs.solve(stage)?;
        }
        Ok(costs)
    }

    /// What a stage costs by itself.
    pub fn own(&self, stage: usize, pair: [i32; 2]) -> Cost {
        if !self.problem.in_order(stage, pair) {
            return Cost::NEVER;
        }
        let aims = self.within[stage].iter();
        let aims: Cost = aims.map(|aim| aim.cost(|term| pair[term.lane])).sum();
        aims + self.problem.movement(stage, pair)
    }

    /// The first of the next stage's choices that may follow a threshold.
    pub fn first_after(&self, stage: usize, lane: usize, threshold: i32) -> usize {
        let (follows, gap) = (self.problem.follows(stage + 1, lane), self.problem.gap);
        self.choices[stage + 1][lane].partition_point(|&next| follows && next < threshold + gap)
    }

    /// The cost of going from a threshold to each of the next stage's choices.
    pub fn links(&self, stage: usize, lane: usize, threshold: i32) -> Vec<Cost> {
        let mut links = vec![Cost::NEVER; self.first_after(stage, lane, threshold)];
        for &next in &self.choices[stage + 1][lane][links.len()..] {
            let of = |term: &Term| if term.stage == stage { threshold } else { next };
            let aims = self.between[stage][lane].iter();
            links.push(aims.map(|aim| aim.cost(of)).sum());
        }
        links
    }

    /// The two lanes' links are independent, so each is minimised over in turn.
    fn solve(&self, stage: usize) -> Result<Vec<Cost>> {
        let [firsts, seconds] = &self.choices[stage];
        let mut costs = Vec::new();
        for &first in firsts {
            self.problem.task.check()?;
            costs.extend(seconds.iter().map(|&next| self.own(stage, [first, next])));
        }
        let Some(next) = self.onward.get(stage + 1) else {
            return Ok(costs);
        };

        let mut halfway: Vec<Vec<Cost>> = Vec::new();
        for &second in seconds {
            self.problem.task.check()?;
            let links = self.links(stage, 1, second);
            let each_first = next.chunks(links.len());
            halfway.push(each_first.map(|next| least(&links, next)).collect());
        }
        for (&first, costs) in firsts.iter().zip(costs.chunks_mut(seconds.len())) {
            self.problem.task.check()?;
            let links = self.links(stage, 0, first);
            for (cost, halfway) in costs.iter_mut().zip(&halfway) {
                if cost.is_allowed() {
                    *cost = *cost + least(&links, halfway);
                }
            }
        }
        Ok(costs)
    }
}

/// The links that are not allowed come first.
fn least(links: &[Cost], costs: &[Cost]) -> Cost {
    let from = links.partition_point(|link| !link.is_allowed());
    let mut least = Cost::NEVER;
    for (&link, &cost) in links[from..].iter().zip(&costs[from..]) {
        // Not `min`, which would copy every field each time.
        if link + cost < least {
            least = link + cost;
        }
    }
    least
}
