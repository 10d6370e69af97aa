//! Tuning as arithmetic: thresholds to choose, the rules that they obey, and a cost to lower.

use super::goals::Goals;
use super::notation::Lock;
use super::profile::Formula;
use super::wishes::{Target, Wish};
use crate::error::{Error, Result};
use crate::table::{Column, MOST_THRESHOLD, Table};

/// Figures are whole numbers of this many to 1, so that equal misses are exactly equal and the
/// smaller change wins.
const UNIT: f64 = 1e12;

/// Three numbers in one, of which each outranks the next: how far bands are broken, how far
/// targets are missed, and how far thresholds move.
pub type Cost = u128;
pub const NEVER: Cost = Cost::MAX;
const MISS: u32 = 24;
const BROKEN: u32 = 78;

/// A cost without its movement.
pub fn of_goals(cost: Cost) -> Cost {
    cost >> MISS
}

/// A row of the melee half, with a lane each for the winner and the loser, or of one column.
#[derive(Clone, Debug)]
pub struct Stage {
    pub row: usize,
    pub columns: [Column; 2],
    /// 1 if both columns are the first lane.
    pub lanes: usize,
    pub was: [i32; 2],
    pub least: [i32; 2],
    pub most: [i32; 2],
}

/// A threshold for each lane of each stage. A lane that is not used holds 0.
pub type Point = Vec<[i32; 2]>;

#[derive(Clone, Debug)]
pub struct Term {
    pub stage: usize,
    pub lane: usize,
    adds: Vec<i64>,
}

impl Term {
    #[inline]
    pub fn at(&self, threshold: i32) -> i64 {
        self.adds.get(threshold as usize).copied().unwrap_or(0)
    }
}

/// A sum of terms that should lie between bounds. One row of a target is a band of no width.
#[derive(Clone, Debug)]
pub struct Aim {
    pub constant: i64,
    pub terms: Vec<Term>,
    low: i64,
    high: i64,
    is_band: bool,
}

impl Aim {
    pub fn value(&self, point: &[[i32; 2]]) -> i64 {
        self.constant
            + self
                .terms
                .iter()
                .map(|term| term.at(point[term.stage][term.lane]))
                .sum::<i64>()
    }

    /// The least cost of any value from `least` to `most`.
    #[inline]
    pub fn cost_between(&self, least: i64, most: i64) -> Cost {
        let (bound, off) = match () {
            () if most < self.low => (self.low, self.low - most),
            () if least > self.high => (self.high, least - self.high),
            () => return 0,
        };
        if !self.is_band {
            return (off as Cost) << MISS;
        }
        // Broken by a share of its bound, so that a band about 1% counts like one about 1 SP.
        let share = off as f64 / (bound as f64).abs().max(UNIT / 1000.0);
        ((share.min(1000.0) * 1e9) as u64 as Cost) << BROKEN
    }

    #[inline]
    pub fn cost(&self, value: i64) -> Cost {
        self.cost_between(value, value)
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub stages: Vec<Stage>,
    pub aims: Vec<Aim>,
    pub gap: i32,
    /// Whether the second lane may be no lower than the first.
    pub ordered: bool,
    /// The miss that a point of movement is worth, for trading one against the other.
    pub price: u64,
}

impl Problem {
    /// The rules alone, with nothing to aim for yet.
    pub fn new(table: &Table, read: &[Column], goals: &Goals) -> Result<Self> {
        check_locks(table, goals)?;
        let mut stages = Vec::new();
        for columns in [[Column::Winner, Column::Loser], [Column::Ranged; 2]] {
            let lanes = if columns[0] == columns[1] || goals.one_column {
                1
            } else {
                2
            };
            for row in
                (1..=table.thresholds(columns[0]).len()).filter(|_| read.contains(&columns[0]))
            {
                let was = columns.map(|column| table.thresholds(column)[row - 1]);
                // A first row at 0 that does nothing would read back as row 0.
                let floor = i32::from(table.ladder(columns[0]).first_effect() != Some(1))
                    .min(was[0].min(was[1]));
                let mut stage = Stage {
                    row,
                    columns,
                    lanes,
                    was,
                    least: [floor; 2],
                    most: [MOST_THRESHOLD; 2],
                };
                for (at, column) in columns.into_iter().enumerate() {
                    let locks = |lock: &Lock| {
                        lock.0.is_none_or(|c| c == column) && lock.1.is_none_or(|r| r == row)
                    };
                    if goals.locks.iter().any(locks) {
                        stage.pin(at.min(lanes - 1), was[at]);
                    }
                }
                if stage.least[0] > stage.most[0] {
                    let problem = format!(
                        "one column cannot keep both {} and {} in row {row}: lock only one side's, as in winner={row}",
                        was[0], was[1]
                    );
                    return Err(Error::setting("lock", problem));
                }
                if lanes == 1 {
                    (stage.least[1], stage.most[1]) = (0, 0);
                }
                stages.push(stage);
            }
        }
        let problem = Self {
            stages,
            aims: Vec::new(),
            gap: goals.min_gap,
            ordered: !goals.free_loser,
            price: 0,
        };
        problem.tightened()
    }

    /// Narrows each threshold's range to what the others leave it.
    pub fn tightened(mut self) -> Result<Self> {
        let mut least: Point = self.stages.iter().map(|stage| stage.least).collect();
        let mut most: Point = self.stages.iter().map(|stage| stage.most).collect();
        self.push_up(&mut least);
        self.push_down(&mut most);
        for (stage, (least, most)) in self.stages.iter_mut().zip(least.into_iter().zip(most)) {
            (stage.least, stage.most) = (least, most);
            if let Some(lane) = (0..2).find(|&lane| least[lane] > most[lane]) {
                let problem = format!(
                    "no threshold for the {} row {} fits the locked rows, the least gap of {} and \
                     the rule between the columns: lock less, lower min_gap, or use free_loser",
                    stage.columns[lane].adjective(),
                    stage.row,
                    self.gap
                );
                return Err(Error::setting("lock", problem));
            }
        }
        Ok(self)
    }

    pub fn aiming(&self, targets: &[Target], wishes: &[Wish]) -> Self {
        let rows = targets.iter().flat_map(|target| &target.rows);
        let rows = rows.map(|(formula, share)| self.aim(formula, [*share; 2], false));
        let bands = wishes
            .iter()
            .map(|wish| self.aim(&wish.formula, [wish.low, wish.high], true));
        Self {
            aims: rows.chain(bands).collect(),
            ..self.clone()
        }
    }

    fn aim(&self, formula: &Formula, bounds: [f64; 2], is_band: bool) -> Aim {
        let whole = |value: f64| (value.clamp(-1e6, 1e6) * UNIT).round() as i64;
        let terms = formula.terms.iter().filter_map(|(&(column, row), adds)| {
            let stage = self
                .stages
                .iter()
                .position(|s| s.row == row && s.columns.contains(&column))?;
            let lane = usize::from(column == Column::Loser).min(self.stages[stage].lanes - 1);
            let mut adds: Vec<i64> = adds.iter().map(|&add| whole(add)).collect();
            adds.truncate(adds.iter().rposition(|&add| add != 0)? + 1);
            Some(Term { stage, lane, adds })
        });
        let [low, high] = bounds.map(whole);
        Aim {
            constant: whole(formula.constant),
            terms: terms.collect(),
            low,
            high,
            is_band,
        }
    }

    /// The lowest threshold from which no figure changes any more.
    pub fn out_of_reach(&self) -> i32 {
        self.aims
            .iter()
            .flat_map(|aim| &aim.terms)
            .map(|term| term.adds.len() as i32)
            .max()
            .unwrap_or(0)
    }

    pub fn movement(&self, stage: usize, [first, second]: [i32; 2]) -> Cost {
        let Stage { was, lanes, .. } = &self.stages[stage];
        let moved =
            first.abs_diff(was[0]) + if *lanes == 1 { first } else { second }.abs_diff(was[1]);
        Cost::from(moved) * (1 + (Cost::from(self.price) << MISS))
    }

    pub fn cost(&self, point: &[[i32; 2]]) -> Cost {
        let moved = point
            .iter()
            .enumerate()
            .map(|(stage, &pair)| self.movement(stage, pair));
        self.aims
            .iter()
            .map(|aim| aim.cost(aim.value(point)))
            .chain(moved)
            .sum()
    }

    pub fn in_order(&self, stage: usize, [first, second]: [i32; 2]) -> bool {
        !self.ordered || self.stages[stage].lanes == 1 || first <= second
    }

    /// Raises thresholds until every rule holds.
    pub fn push_up(&self, point: &mut Point) {
        for (at, stage) in self.stages.iter().enumerate() {
            for lane in (0..stage.lanes).filter(|_| stage.row > 1) {
                point[at][lane] = point[at][lane].max(point[at - 1][lane] + self.gap);
            }
            if !self.in_order(at, point[at]) {
                point[at][1] = point[at][0];
            }
        }
    }

    /// Lowers thresholds until every rule holds.
    pub fn push_down(&self, point: &mut Point) {
        for (at, stage) in self.stages.iter().enumerate().rev() {
            for lane in (0..stage.lanes)
                .filter(|_| self.stages.get(at + 1).is_some_and(|next| next.row > 1))
            {
                point[at][lane] = point[at][lane].min(point[at + 1][lane] - self.gap);
            }
            if !self.in_order(at, point[at]) {
                point[at][0] = point[at][1];
            }
        }
    }

    /// Moves one threshold within its range, and whichever others must make way.
    pub fn shove(&self, point: &mut Point, stage: usize, lane: usize, to: i32) {
        let to = to.clamp(
            self.stages[stage].least[lane],
            self.stages[stage].most[lane],
        );
        let rises = to > point[stage][lane];
        point[stage][lane] = to;
        if rises {
            self.push_up(point)
        } else {
            self.push_down(point)
        }
    }

    /// Every stage and lane that holds a threshold.
    pub fn thresholds(&self) -> impl Iterator<Item = (usize, usize)> {
        self.stages
            .iter()
            .enumerate()
            .flat_map(|(at, stage)| (0..stage.lanes).map(move |lane| (at, lane)))
    }

    /// The table with these thresholds.
    pub fn table(&self, table: &Table, point: &[[i32; 2]]) -> Result<Table> {
        Column::ALL
            .into_iter()
            .try_fold(table.clone(), |table, column| {
                let own = self
                    .stages
                    .iter()
                    .zip(point)
                    .filter(|(stage, _)| stage.columns.contains(&column));
                let own: Vec<i32> = own
                    .map(|(stage, pair)| {
                        pair[usize::from(column == Column::Loser).min(stage.lanes - 1)]
                    })
                    .collect();
                if own.is_empty() {
                    Ok(table)
                } else {
                    table.with_thresholds(column, &own)
                }
            })
    }
}

impl Stage {
    pub fn pin(&mut self, lane: usize, at: i32) {
        (self.least[lane], self.most[lane]) = (self.least[lane].max(at), self.most[lane].min(at));
    }
}

fn check_locks(table: &Table, goals: &Goals) -> Result<()> {
    for &(column, row) in &goals.locks {
        let rows = column.map_or(table.height(), |column| table.thresholds(column).len());
        if row.unwrap_or(1) > rows {
            let whose = column.map_or("table".into(), |column| {
                format!("{} column", column.adjective())
            });
            let problem = format!(
                "the {whose} has {rows} rows, so it has no row {}",
                row.unwrap_or(1)
            );
            return Err(Error::setting("lock", problem));
        }
    }
    Ok(())
}
