//! Tuning as arithmetic: thresholds to choose, the rules that they obey, and a cost to lower.

use super::cost::{Aim, Cost, Term, UNIT};
use super::goals::Goals;
use super::profile::Formula;
use crate::balance::Subject;
use crate::engine::Task;
use crate::error::{Error, Result};
use crate::table::{Column, MOST_THRESHOLD, Table};

/// A threshold for each lane of each stage. A lane that is not used holds 0.
pub type Point = Vec<[i32; 2]>;

/// One row of the melee columns, or of the ranged one. The loser has the second lane, unless it
/// shares the winner's.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub row: usize,
    pub cells: Vec<TableCell>,
    pub uses: [bool; 2],
    pub least: [i32; 2],
    pub most: [i32; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct TableCell {
    pub column: Column,
    pub lane: usize,
    pub was: i32,
}

impl Stage {
    fn new(table: &Table, columns: &[Column], row: usize, goals: &Goals) -> Result<Self> {
        let mut stage = Self {
            row,
            ..Self::default()
        };
        for &column in columns {
            if let Some(&was) = table.thresholds(column).get(row - 1) {
                let lane = usize::from(column == Column::Loser && !goals.one_column);
                stage.cells.push(TableCell { column, lane, was });
                (stage.uses[lane], stage.most[lane]) = (true, MOST_THRESHOLD);
            }
        }
        // A first row at 0 that does nothing would read back as row 0.
        if table.ladder(columns[0]).first_effect() != Some(1) && stage.was().all(|was| was > 0) {
            stage.least = stage.uses.map(i32::from);
        }

        for cell in stage.cells.clone() {
            if goals.locks.iter().any(|lock| lock.holds(cell.column, row)) {
                stage.pin(cell.lane, cell.was);
            }
        }
        if let [first, second] = &stage.cells[..]
            && stage.least[0] > stage.most[0]
        {
            let problem = format!(
                "one column cannot keep both {} and {} in row {row}: lock only one side's, as in \
                 winner={row}",
                first.was, second.was
            );
            return Err(Error::setting("lock", problem));
        }
        Ok(stage)
    }

    pub fn was(&self) -> impl Iterator<Item = i32> {
        self.cells.iter().map(|cell| cell.was)
    }

    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&lane| self.uses[lane])
    }

    pub fn lane_of(&self, column: Column) -> Option<usize> {
        Some(self.cells.iter().find(|cell| cell.column == column)?.lane)
    }

    pub fn pin(&mut self, lane: usize, at: i32) {
        self.least[lane] = self.least[lane].max(at);
        self.most[lane] = self.most[lane].min(at);
    }
}

#[derive(Clone)]
pub struct Problem<'a> {
    /// Only to be told to stop.
    pub task: Task<'a>,
    pub original: Table,
    pub stages: Vec<Stage>,
    pub aims: Vec<Aim>,
    pub gap: i32,
    /// Whether the second lane may be no lower than the first.
    pub ordered: bool,
    /// The miss that a point of movement is worth, for trading one against the other.
    pub price: u64,
}

impl<'a> Problem<'a> {
    /// The rules alone, with nothing to aim for yet.
    pub fn new(subject: &Subject, goals: &Goals, task: Task<'a>) -> Result<Self> {
        let table = &*subject.table;
        goals.locks.iter().try_for_each(|lock| lock.check(table))?;
        let mut stages = Vec::new();
        for columns in subject.columns.chunk_by(|_, &next| next != Column::Ranged) {
            let heights = columns.iter().map(|&column| table.thresholds(column).len());
            for row in 1..=heights.max().unwrap_or(0) {
                stages.push(Stage::new(table, columns, row, goals)?);
            }
        }
        let problem = Self {
            task,
            original: table.clone(),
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
        for (at, stage) in self.stages.iter_mut().enumerate() {
            (stage.least, stage.most) = (least[at], most[at]);
            let is_squeezed = |cell: &&TableCell| least[at][cell.lane] > most[at][cell.lane];
            if let Some(cell) = stage.cells.iter().find(is_squeezed) {
                let (whose, row, gap) = (cell.column.adjective(), stage.row, self.gap);
                let mut problem = format!(
                    "no threshold for the {whose} row {row} fits the locked scores and the least \
                     step of {gap}: let more scores move, or lower the least step (--min-gap)"
                );
                if self.ordered {
                    problem +=
                        ". It may also help to let the loser's column be easier (--free-loser)";
                }
                return Err(Error::setting("lock", problem));
            }
        }
        Ok(self)
    }

    /// The same problem with one lane of the melee columns held at a point.
    pub fn pinned(&self, lane: usize, point: &Point) -> Result<Self> {
        let mut pinned = self.clone();
        for (stage, pair) in pinned.stages.iter_mut().zip(point) {
            if stage.uses[lane] && stage.lane_of(Column::Ranged).is_none() {
                stage.pin(lane, pair[lane]);
            }
        }
        pinned.tightened()
    }

    pub fn add_aim(&mut self, formula: &Formula, low: f64, high: f64, is_band: bool) {
        let whole = |value: f64| (value.clamp(-1e6, 1e6) * UNIT).round() as i64;
        let mut terms = Vec::new();
        for (stage, own) in self.stages.iter().enumerate() {
            for &TableCell { column, lane, .. } in &own.cells {
                let adds = formula.terms.get(&(column, own.row)).into_iter().flatten();
                let mut adds: Vec<i64> = adds.map(|&add| whole(add)).collect();
                if let Some(last) = adds.iter().rposition(|&add| add != 0) {
                    adds.truncate(last + 1);
                    terms.push(Term { stage, lane, adds });
                }
            }
        }
        let [constant, low, high] = [formula.constant, low, high].map(whole);
        self.aims.push(Aim {
            constant,
            terms,
            low,
            high,
            is_band,
        });
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.aims.iter().flat_map(|aim| &aim.terms)
    }

    /// The lowest threshold from which no figure changes any more.
    pub fn out_of_reach(&self) -> i32 {
        self.terms().map(|term| term.adds.len()).max().unwrap_or(0) as i32
    }

    pub fn movement(&self, stage: usize, pair: [i32; 2]) -> Cost {
        let mut cost = Cost::ZERO;
        for cell in &self.stages[stage].cells {
            cost.moved += pair[cell.lane].abs_diff(cell.was);
        }
        cost.missed = u64::from(cost.moved) * self.price;
        cost
    }

    pub fn cost(&self, point: &Point) -> Cost {
        let moved = (0..point.len()).map(|stage| self.movement(stage, point[stage]));
        let threshold = |term: &Term| point[term.stage][term.lane];
        let aims = self.aims.iter().map(|aim| aim.cost(threshold));
        aims.chain(moved).sum()
    }

    pub fn in_order(&self, stage: usize, [first, second]: [i32; 2]) -> bool {
        first <= second || !self.ordered || self.stages[stage].uses != [true; 2]
    }

    /// Whether a threshold must be a gap above that of the stage before.
    pub fn follows(&self, stage: usize, lane: usize) -> bool {
        let stage = self.stages.get(stage);
        stage.is_some_and(|stage| stage.row > 1 && stage.uses[lane])
    }

    /// Raises thresholds until every rule holds.
    fn push_up(&self, point: &mut Point) {
        for at in 0..point.len() {
            for lane in (0..2).filter(|&lane| self.follows(at, lane)) {
                point[at][lane] = point[at][lane].max(point[at - 1][lane] + self.gap);
            }
            if !self.in_order(at, point[at]) {
                point[at][1] = point[at][0];
            }
        }
    }

    /// Lowers thresholds until every rule holds.
    fn push_down(&self, point: &mut Point) {
        for at in (0..point.len()).rev() {
            for lane in (0..2).filter(|&lane| self.follows(at + 1, lane)) {
                point[at][lane] = point[at][lane].min(point[at + 1][lane] - self.gap);
            }
            if !self.in_order(at, point[at]) {
                point[at][0] = point[at][1];
            }
        }
    }

    /// Moves one threshold within its range, and whichever others must make way.
    pub fn shove(&self, point: &mut Point, Move { stage, lane, to }: Move) {
        let (from, own) = (point[stage][lane], &self.stages[stage]);
        point[stage][lane] = to.clamp(own.least[lane], own.most[lane]);
        match point[stage][lane] > from {
            true => self.push_up(point),
            false => self.push_down(point),
        }
    }

    /// Each threshold of a point, moved by each of some steps.
    pub fn moves(&self, point: &Point, steps: &[i32]) -> Vec<Move> {
        let mut moves = Vec::new();
        for (stage, own) in self.stages.iter().enumerate() {
            for lane in own.lanes() {
                let tos = steps.iter().map(|by| point[stage][lane] + by);
                moves.extend(tos.map(|to| Move { stage, lane, to }));
            }
        }
        moves
    }

    /// The table with these thresholds.
    pub fn table(&self, point: &Point) -> Result<Table> {
        let mut table = self.original.clone();
        for column in Column::ALL {
            let stages = self.stages.iter().zip(point);
            let own = stages.filter_map(|(stage, pair)| Some(pair[stage.lane_of(column)?]));
            let own: Vec<i32> = own.collect();
            if !own.is_empty() {
                table = table.with_thresholds(column, &own)?;
            }
        }
        Ok(table)
    }
}

/// A new value for one threshold.
#[derive(Clone, Copy)]
pub struct Move {
    pub stage: usize,
    pub lane: usize,
    pub to: i32,
}
