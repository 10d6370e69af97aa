//! The best thresholds, row by row.
//!
//! A row's chance depends on its own threshold and the next, so most aims form a chain, which
//! dynamic programming solves exactly. Aims that span more rows, such as mean losses, are left to a
//! branch-and-bound search, for which the chain's answer is the bound.

use super::problem::{Aim, Cost, NEVER, Point, Problem, of_goals};

/// For each stage and lane, the thresholds worth trying, rising.
pub type Choices = Vec<[Vec<i32>; 2]>;

pub struct Chain<'a> {
    problem: &'a Problem,
    choices: &'a Choices,
    /// By stage: the aims within it, and by lane those between it and the next.
    within: Vec<Vec<&'a Aim>>,
    between: Vec<[Vec<&'a Aim>; 2]>,
    loose: Vec<&'a Aim>,
    /// By stage and pair of choices: the least that the chain costs from there on.
    onward: Vec<Vec<Cost>>,
}

impl<'a> Chain<'a> {
    pub fn new(problem: &'a Problem, choices: &'a Choices) -> Self {
        let stages = problem.stages.len();
        let (within, between) = (vec![Vec::new(); stages], vec![Default::default(); stages]);
        let mut chain = Self {
            problem,
            choices,
            within,
            between,
            loose: Vec::new(),
            onward: vec![Vec::new(); stages],
        };
        for aim in &problem.aims {
            let at = || aim.terms.iter().map(|term| term.stage);
            let (first, last) = (at().min().unwrap_or(0), at().max().unwrap_or(0));
            let one_lane = aim.terms.iter().all(|term| term.lane == aim.terms[0].lane);
            match last - first {
                0 => chain.within[first].push(aim),
                1 if one_lane => chain.between[first][aim.terms[0].lane].push(aim),
                _ => chain.loose.push(aim),
            }
        }
        (0..stages)
            .rev()
            .for_each(|stage| chain.onward[stage] = chain.solve(stage));
        chain
    }

    fn own(&self, stage: usize, pair: [i32; 2]) -> Cost {
        if !self.problem.in_order(stage, pair) {
            return NEVER;
        }
        let value = |aim: &Aim| {
            aim.constant
                + aim
                    .terms
                    .iter()
                    .map(|term| term.at(pair[term.lane]))
                    .sum::<i64>()
        };
        self.within[stage]
            .iter()
            .map(|aim| aim.cost(value(aim)))
            .sum::<Cost>()
            + self.problem.movement(stage, pair)
    }

    /// The first of the next stage's choices that may follow a threshold.
    fn first_after(&self, stage: usize, lane: usize, threshold: i32) -> usize {
        let next = &self.problem.stages[stage + 1];
        let least = if next.row > 1 && lane < next.lanes {
            threshold + self.problem.gap
        } else {
            0
        };
        self.choices[stage + 1][lane].partition_point(|&choice| choice < least)
    }

    /// The cost of going from a threshold to each of the next stage's choices.
    fn links(&self, stage: usize, lane: usize, threshold: i32) -> Vec<Cost> {
        let first = self.first_after(stage, lane, threshold);
        let link = |(at, &next): (usize, &i32)| {
            let value = |aim: &Aim| {
                aim.constant
                    + aim
                        .terms
                        .iter()
                        .map(|t| t.at(if t.stage == stage { threshold } else { next }))
                        .sum::<i64>()
            };
            if at < first {
                NEVER
            } else {
                self.between[stage][lane]
                    .iter()
                    .map(|aim| aim.cost(value(aim)))
                    .sum()
            }
        };
        self.choices[stage + 1][lane]
            .iter()
            .enumerate()
            .map(link)
            .collect()
    }

    /// The two lanes' links are independent, so each is minimised over in turn.
    fn solve(&self, stage: usize) -> Vec<Cost> {
        let [firsts, seconds] = &self.choices[stage];
        let pairs = firsts
            .iter()
            .flat_map(|&first| seconds.iter().map(move |&second| [first, second]));
        let mut costs: Vec<Cost> = pairs.map(|pair| self.own(stage, pair)).collect();
        let Some(next) = self.onward.get(stage + 1) else {
            return costs;
        };
        let least = |links: &[Cost], costs: &[Cost], from: usize| {
            links[from..]
                .iter()
                .zip(&costs[from..])
                .map(|(link, cost)| link.saturating_add(*cost))
                .min()
                .unwrap_or(NEVER)
        };
        let halfway = seconds.iter().map(|&second| {
            let (links, from) = (
                self.links(stage, 1, second),
                self.first_after(stage, 1, second),
            );
            next.chunks(links.len())
                .map(|costs| least(&links, costs, from))
                .collect::<Vec<_>>()
        });
        let halfway: Vec<Vec<Cost>> = halfway.collect();
        for (&first, costs) in firsts.iter().zip(costs.chunks_mut(seconds.len())) {
            let (links, from) = (
                self.links(stage, 0, first),
                self.first_after(stage, 0, first),
            );
            for (cost, halfway) in costs
                .iter_mut()
                .zip(&halfway)
                .filter(|entry| *entry.0 != NEVER)
            {
                *cost = cost.saturating_add(least(&links, halfway, from));
            }
        }
        costs
    }

    /// The best point, as far as `effort` steps can tell, and whether no other meets the goals
    /// better. `improve` polishes the first that is found.
    pub fn search(&self, effort: u64, improve: impl Fn(&mut Point)) -> (Point, bool) {
        let order = self.onward.iter().map(|costs| {
            let mut order: Vec<u32> = (0..costs.len() as u32)
                .filter(|&at| costs[at as usize] != NEVER)
                .collect();
            order.sort_by_key(|&at| costs[at as usize]);
            order
        });
        let spans = self.loose.iter().map(|aim| self.spans(aim)).collect();
        let mut search = Search {
            chain: self,
            order: order.collect(),
            spans,
            effort: 0,
            best: (NEVER, Vec::new()),
            unseen: NEVER,
        };
        let sums: Vec<i64> = self.loose.iter().map(|aim| aim.constant).collect();
        // With no effort to spend, the search only dives.
        search.descend(&mut Vec::new(), 0, &sums);
        if !self.loose.is_empty() {
            improve(&mut search.best.1);
            (search.best.0, search.effort, search.unseen) =
                (self.problem.cost(&search.best.1), effort, NEVER);
            search.descend(&mut Vec::new(), 0, &sums);
            improve(&mut search.best.1);
        }
        let proven = of_goals(self.problem.cost(&search.best.1)) <= of_goals(search.unseen);
        (search.best.1, proven)
    }

    /// By stage, lane and choice: what an aim's term adds, and the least and most that it and the
    /// lane's later terms can add.
    fn spans(&self, aim: &Aim) -> Spans {
        let mut spans: Spans = vec![Default::default(); self.choices.len()];
        for (stage, lane) in (0..spans.len())
            .rev()
            .flat_map(|stage| [(stage, 0), (stage, 1)])
        {
            let mut later = spans
                .get(stage + 1)
                .map_or(Vec::new(), |next| next[lane].clone());
            for at in (1..later.len()).rev() {
                later[at - 1] = [
                    0,
                    later[at - 1][1].min(later[at][1]),
                    later[at - 1][2].max(later[at][2]),
                ];
            }
            let span = |&choice: &i32| {
                let own = aim
                    .terms
                    .iter()
                    .filter(|t| (t.stage, t.lane) == (stage, lane))
                    .map(|t| t.at(choice))
                    .sum();
                let rest = (!later.is_empty())
                    .then(|| later.get(self.first_after(stage, lane, choice)))
                    .flatten();
                let [_, least, most] = rest.copied().unwrap_or_default();
                [own, own + least, own + most]
            };
            spans[stage][lane] = self.choices[stage][lane].iter().map(span).collect();
        }
        spans
    }
}

type Spans = Vec<[Vec<[i64; 3]>; 2]>;

struct Search<'a> {
    chain: &'a Chain<'a>,
    /// By stage: its pairs of choices, cheapest first.
    order: Vec<Vec<u32>>,
    spans: Vec<Spans>,
    effort: u64,
    best: (Cost, Point),
    /// The lowest bound of any branch that there was no effort left for.
    unseen: Cost,
}

impl Search<'_> {
    /// `spent` is the chain's cost so far, and `sums` the loose aims' sums.
    fn descend(&mut self, path: &mut Point, spent: Cost, sums: &[i64]) {
        let (chain, stage) = (self.chain, path.len());
        let Some(choices) = chain.choices.get(stage) else {
            let loose: Cost = chain
                .loose
                .iter()
                .zip(sums)
                .map(|(aim, &sum)| aim.cost(sum))
                .sum();
            if spent + loose < self.best.0 {
                self.best = (spent + loose, path.clone());
            }
            return;
        };
        let links = [0, 1].map(|lane| match path.last() {
            Some(before) => chain.links(stage - 1, lane, before[lane]),
            None => vec![0; choices[lane].len()],
        });
        let (mut branches, mut looked_at) = (Vec::new(), links[0].len() + links[1].len());
        for &pair in &self.order[stage] {
            let onward = spent + chain.onward[stage][pair as usize];
            if onward >= self.best.0 {
                break;
            }
            looked_at += 1 + sums.len();
            let at = [
                pair as usize / choices[1].len(),
                pair as usize % choices[1].len(),
            ];
            let link = links[0][at[0]].saturating_add(links[1][at[1]]);
            if onward.saturating_add(link) < self.best.0 {
                let loose =
                    chain
                        .loose
                        .iter()
                        .zip(sums)
                        .zip(&self.spans)
                        .map(|((aim, sum), spans)| {
                            let [first, second] = [0, 1].map(|lane| spans[stage][lane][at[lane]]);
                            aim.cost_between(sum + first[1] + second[1], sum + first[2] + second[2])
                        });
                branches.push((onward + link + loose.sum::<Cost>(), link, at));
            }
        }
        self.effort = self.effort.saturating_sub(looked_at as u64);
        branches.retain(|branch| branch.0 < self.best.0);
        branches.sort_unstable();
        for (bound, link, at) in branches {
            if bound >= self.best.0 {
                break;
            } else if self.effort == 0 && self.best.0 != NEVER {
                self.unseen = self.unseen.min(bound);
                break;
            }
            let pair = [choices[0][at[0]], choices[1][at[1]]];
            let adds = self
                .spans
                .iter()
                .map(|spans| spans[stage][0][at[0]][0] + spans[stage][1][at[1]][0]);
            let sums: Vec<i64> = adds.zip(sums).map(|(add, sum)| add + sum).collect();
            path.push(pair);
            self.descend(path, spent + link + chain.own(stage, pair), &sums);
            path.pop();
        }
    }
}
