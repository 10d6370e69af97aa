//! One pass over the fights, for the chance of each row and of each thing that should be rare.

use std::collections::BTreeMap;

use super::steps::Figures;
use super::{Limits, RowOdds, Rows};
use crate::balance::Subject;
use crate::balance::average::{Average, Place};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::cancel_sum::{Gathered, Scoring, quitting_rows, settings::QUIT_ON};
use crate::odds::{Estimate, Histogram};
use crate::study::{Answer, Runner};
use crate::table::Column;

#[derive(Default)]
pub struct Survey {
    pub columns: BTreeMap<Column, ColumnSurvey>,
    /// Among the melees that each side wins.
    pub worse_off: [Average; 2],
    pub losses: Average,
    pub exact_cells: usize,
    /// By scenario and cell.
    pub figures: Vec<Vec<Figures>>,
}

#[derive(Default)]
pub struct ColumnSurvey {
    /// From row 0 up.
    pub rows: Vec<RowOdds<Average>>,
    /// The highest that ever came up, draws included.
    pub highest_row: usize,
    pub highest_score: i32,
    /// In melee, these are put down to the winner's column and the loser's.
    pub no_effect: Average,
    pub both_quit: Average,
}

/// One cell's dice, read on the table.
struct Cell {
    scoring: Scoring,
    gathered: Gathered,
    quits: Vec<bool>,
    exact: bool,
    losses: Option<Estimate>,
    figures: Figures,
}

impl Survey {
    pub fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Self> {
        let read = |answer: &Answer| -> Result<Cell> {
            let quit_on = limits.quit_on.clone();
            let settings = quit_on.map(|names| answer.cell.with(&QUIT_ON, names));
            let (scoring, exact) = (subject.scoring(answer), answer.tally.exact);
            let gathered = scoring.gather(answer.tally);
            let odds = answer.odds_from(|| scoring.measures(&gathered, exact));
            Ok(Cell {
                quits: quitting_rows(settings.as_ref().unwrap_or(answer.cell), &scoring)?,
                losses: odds.measure("total_losses")?.mean(),
                figures: Figures::of(subject, answer),
                scoring,
                gathered,
                exact,
            })
        };

        let mut survey = Self::default();
        for (scenario, plan) in subject.plans.iter().enumerate() {
            let weight = subject.fights.cell_weight(scenario);
            survey.figures.push(Vec::new());
            plan.run(runner, read, |read| {
                let cell = survey.figures[scenario].len();
                survey.add(&read?, weight, Place { scenario, cell });
                Ok(())
            })?;
        }
        Ok(survey)
    }

    pub fn mean_rows(&self) -> Rows {
        let mean = |row: &RowOdds<Average>| {
            let (exactly, at_least) = (row.exactly.mean?, row.at_least.mean?);
            Some(RowOdds { exactly, at_least })
        };
        let means = |own: &ColumnSurvey| own.rows.iter().filter_map(mean).collect();
        let columns = self.columns.iter();
        columns.map(|(&column, own)| (column, means(own))).collect()
    }

    fn add(&mut self, cell: &Cell, weight: f64, place: Place) {
        for &column in cell.scoring.columns() {
            let own = self.columns.entry(column).or_default();
            own.add(cell, column, weight, place);
        }
        for side in Side::BOTH.into_iter().filter(|_| !cell.scoring.is_ranged()) {
            let worse_off = cell.share(|winner, rows| {
                (winner == Some(side)).then_some(rows[side.enemy()] > rows[side])
            });
            self.worse_off[side].add(worse_off, weight, place);
        }
        self.losses.add(cell.losses, weight, place);
        self.exact_cells += usize::from(cell.exact);
        self.figures[place.scenario].push(cell.figures);
    }
}

impl ColumnSurvey {
    fn add(&mut self, cell: &Cell, column: Column, weight: f64, place: Place) {
        let scoring = &cell.scoring;
        let reads = |side, winner| scoring.column(side, winner) == Some(column);
        for (winner, side, sum, _) in cell.gathered.sums() {
            if reads(side, winner) {
                self.highest_score = self.highest_score.max(scoring.score(side, sum));
            }
        }

        // A side with no dice is no firer, but it is a melee's loser.
        let counts = |side, winner: Option<Side>| match column {
            Column::Winner => winner == Some(side),
            Column::Loser => winner == Some(side.enemy()),
            Column::Ranged => reads(side, winner),
        };
        let mut rows = Histogram::default();
        for &(winner, inflicts, chance) in &cell.gathered.rows {
            for side in Side::BOTH {
                if reads(side, winner) {
                    self.highest_row = self.highest_row.max(inflicts[side]);
                }
                if counts(side, winner) {
                    rows.add(inflicts[side] as i32, chance);
                }
            }
        }
        let (rows, top) = (rows.finish(cell.exact), scoring.table.thresholds(column));
        self.rows.resize(top.len() + 1, RowOdds::default());
        for (row, own) in (0..).zip(&mut self.rows).filter(|_| !rows.is_empty()) {
            own.exactly.add(rows.chance(row), weight, place);
            own.at_least.add(rows.at_least(row), weight, place);
        }

        if column != Column::Loser {
            let no_effect = cell
                .share(|_, rows| Some(rows.iter().all(|&row| scoring.ladder().does_nothing(row))));
            self.no_effect.add(no_effect, weight, place);
        }
        if column != Column::Winner {
            let both_quit = cell.share(|_, rows| Some(rows.iter().all(|&row| cell.quits[row])));
            self.both_quit.add(both_quit, weight, place);
        }
    }
}

impl Cell {
    /// The chance of something about the winner and the rows inflicted, among the rounds of which
    /// it can be asked.
    fn share(&self, holds: impl Fn(Option<Side>, [usize; 2]) -> Option<bool>) -> Option<Estimate> {
        let (mut hits, mut misses) = (0.0, 0.0);
        for &(winner, inflicts, weight) in &self.gathered.rows {
            match holds(winner, inflicts) {
                Some(true) => hits += weight,
                Some(false) => misses += weight,
                None => {}
            }
        }
        (hits + misses > 0.0).then(|| Estimate::share(hits, misses, self.exact))
    }
}
