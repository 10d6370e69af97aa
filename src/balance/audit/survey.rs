//! One pass over the fights, for the chance of each row and of each thing that should be rare.

use std::collections::BTreeMap;

use super::steps::Figures;
use super::{Limits, RowOdds, Rows, Statistic};
use crate::balance::Subject;
use crate::balance::average::{Average, Place, each_cell};
use crate::balance::harm::{Harm, Mishap};
use crate::dice::Side;
use crate::error::Result;
use crate::mechanics::cancel_sum::settings::STRENGTH;
use crate::mechanics::cancel_sum::{Gathered, Scoring};
use crate::odds::{Estimate, Histogram, Scale};
use crate::study::{Answer, Runner};
use crate::table::Column;

#[derive(Default)]
pub struct Survey {
    pub columns: BTreeMap<Column, ColumnSurvey>,
    /// Each of [`Mishap::ALL`].
    pub mishaps: [Average; Mishap::ALL.len()],
    /// The SP that both sides lose in a round.
    losses: Average,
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
    /// The row from which every row ends any of the fights.
    pub deciding_row: Option<usize>,
    /// In melee, these are put down to the winner's column and the loser's.
    pub no_effect: Average,
    pub both_quit: Average,
}

/// One cell's dice, read on the table.
struct CellSurvey {
    scoring: Scoring,
    gathered: Gathered,
    harms: Vec<Harm>,
    /// That of the stronger side.
    strength: usize,
    exact: bool,
    losses: Option<Estimate>,
    figures: Figures,
}

impl Survey {
    pub fn of(subject: &Subject, limits: &Limits, runner: &Runner) -> Result<Self> {
        let read = |answer: &Answer| -> Result<CellSurvey> {
            let (scoring, exact) = (subject.scoring(answer), answer.tally.exact);
            let gathered = scoring.gather(answer.tally);
            let odds = answer.odds_from(|| scoring.measures(&gathered, exact));
            let [attacker, defender] = Side::both(|side| answer.cell.count(&STRENGTH[side]));
            Ok(CellSurvey {
                harms: Harm::of_rows(&limits.applied_to(answer.cell), &scoring)?,
                strength: attacker.max(defender),
                losses: odds.measure("total_losses")?.mean(),
                figures: Figures::of(subject, answer),
                scoring,
                gathered,
                exact,
            })
        };

        let mut survey = Self::default();
        survey.figures.resize(subject.plans.len(), Vec::new());
        let take = |cell: Result<CellSurvey>, place, weight| {
            survey.add(&cell?, weight, place);
            Ok(())
        };
        each_cell(&subject.fights, &subject.plans, runner, read, take)?;
        Ok(survey)
    }

    pub fn mishap(&self, mishap: Mishap) -> &Average {
        &self.mishaps[mishap as usize]
    }

    pub fn chance_of(&self, mishap: Mishap) -> Option<Estimate> {
        self.mishap(mishap).mean
    }

    /// How bloody a round is, and how often it is wasted. `can_quit` is whether any row ends a fight.
    pub fn overview(&self, can_quit: bool) -> Vec<Statistic> {
        let label = "average SP lost by both sides in a round";
        let mut overview = Vec::from_iter(Statistic::of(label, Scale::Mean, self.losses.mean));
        let both_quit = can_quit.then_some(Mishap::BothQuit);
        for mishap in [Mishap::NoEffect].into_iter().chain(both_quit) {
            let chance = self.chance_of(mishap);
            overview.extend(Statistic::of(mishap.label(), Scale::Chance, chance));
        }
        overview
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

    fn add(&mut self, cell: &CellSurvey, weight: f64, place: Place) {
        for &column in cell.scoring.columns() {
            let own = self.columns.entry(column).or_default();
            own.add(cell, column, weight, place);
        }
        for (average, mishap) in self.mishaps.iter_mut().zip(Mishap::ALL) {
            average.add(cell.chance_of(mishap), weight, place);
        }
        self.losses.add(cell.losses, weight, place);
        self.exact_cells += usize::from(cell.exact);
        self.figures[place.scenario].push(cell.figures);
    }
}

impl ColumnSurvey {
    fn add(&mut self, cell: &CellSurvey, column: Column, weight: f64, place: Place) {
        let scoring = &cell.scoring;
        let reads = |side, winner| scoring.column(side, winner) == Some(column);
        cell.gathered.for_each_sum(|own| {
            if reads(own.side, own.winner) {
                self.highest_score = self.highest_score.max(scoring.score(own.side, own.sum));
            }
        });

        let deciding_row = deciding_row(&cell.harms, cell.strength);
        self.deciding_row = self.deciding_row.max(Some(deciding_row));

        // A side with no dice is no firer, but it is a melee's loser.
        let counts = |side, winner: Option<Side>| match column {
            Column::Winner => winner == Some(side),
            Column::Loser => winner == Some(side.enemy()),
            Column::Ranged => reads(side, winner),
        };
        let mut rows = Histogram::default();
        for blow in &cell.gathered.blows {
            for side in Side::BOTH {
                if reads(side, blow.winner) {
                    self.highest_row = self.highest_row.max(blow.rows[side]);
                }
                if counts(side, blow.winner) {
                    rows.add(blow.rows[side] as i32, blow.weight);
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
            self.no_effect
                .add(cell.chance_of(Mishap::NoEffect), weight, place);
        }
        if column != Column::Winner {
            self.both_quit
                .add(cell.chance_of(Mishap::BothQuit), weight, place);
        }
    }
}

impl CellSurvey {
    /// Among the rounds in which it could happen.
    fn chance_of(&self, mishap: Mishap) -> Option<Estimate> {
        let (mut hits, mut misses) = (0.0, 0.0);
        for blow in &self.gathered.blows {
            let winner = blow.winner.filter(|_| !self.scoring.is_ranged());
            match mishap.happens(blow.rows.map(|row| self.harms[row]), winner, blow.rows) {
                Some(true) => hits += blow.weight,
                Some(false) => misses += blow.weight,
                None => {}
            }
        }
        (hits + misses > 0.0).then(|| Estimate::share(hits, misses, self.exact))
    }
}

/// The lowest row from which every row puts a unit of this strength out of the fight. The top row
/// stands in if there is none.
fn deciding_row(harms: &[Harm], strength: usize) -> usize {
    let last_survived = harms.iter().rposition(|harm| !harm.puts_out(strength));
    last_survived.map_or(0, |row| row + 1).min(harms.len() - 1)
}
