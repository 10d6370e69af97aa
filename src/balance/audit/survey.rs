//! One pass over the fights, for the chance of each row and of each thing that should be rare.

use super::Limits;
use super::steps::Figures;
use crate::balance::Subject;
use crate::balance::average::{Average, Spot};
use crate::dice::Side;
use crate::error::{Error, Result};
use crate::mechanics::cancel_sum::{quit_row, settings::QUIT_ON};
use crate::odds::{Distribution, Estimate, Histogram};
use crate::settings::Value;
use crate::study::{Answer, Runner};
use crate::table::Column;

#[derive(Default)]
pub struct Survey {
    /// By column, from row 0 up: just that row, and that row or a higher one.
    pub rows: [Vec<[Average; 2]>; 3],
    /// By column: the highest row that ever came up, draws included, and the highest score.
    pub highest: [(usize, i32); 3],
    /// In melee, and in ranged fire.
    pub no_effect: [Average; 2],
    pub both_quit: [Average; 2],
    /// Among the melees that each side wins.
    pub worse_off: [Average; 2],
    pub losses: Average,
    pub exact_cells: usize,
}

/// What one cell adds.
struct Look {
    ranged: bool,
    exact: bool,
    rows: [Distribution; 3],
    highest: [(usize, i32); 3],
    no_effect: Estimate,
    both_quit: Estimate,
    worse_off: [Option<Estimate>; 2],
    losses: Option<Estimate>,
}

impl Survey {
    pub fn new(subject: &Subject) -> Self {
        let rows =
            Column::ALL.map(|c| vec![Default::default(); subject.table.thresholds(c).len() + 1]);
        Self {
            rows,
            ..Self::default()
        }
    }

    /// Adds a scenario, and gives the figures of its cells.
    pub fn add(
        &mut self,
        subject: &Subject,
        scenario: usize,
        limits: &Limits,
        runner: &Runner,
    ) -> Result<Vec<Figures>> {
        let quit_on = limits
            .quit_on
            .as_ref()
            .map(|text| QUIT_ON.read(text))
            .transpose()?;
        if quit_on.as_ref().is_some_and(|values| values.len() > 1) {
            return Err(Error::setting(
                QUIT_ON.name,
                "join the conditions with +, not commas",
            ));
        }
        let quit_on = quit_on.as_ref().map(|values| &values[0]);
        let (weight, mut figures) = (subject.fights.cell_weight(scenario), Vec::new());
        let read = |answer: &Answer| (look(answer, quit_on), Figures::of(answer, &subject.figure));
        subject.plans[scenario].run(runner, read, |(look, own)| {
            self.count(&look?, weight, (scenario, figures.len()));
            figures.push(own);
            Ok(())
        })?;
        Ok(figures)
    }

    pub fn mean_rows(&self) -> [Vec<[Estimate; 2]>; 3] {
        self.rows.each_ref().map(|rows| {
            rows.iter()
                .filter_map(|[just, reached]| Some([just.mean?, reached.mean?]))
                .collect()
        })
    }

    fn count(&mut self, look: &Look, weight: f64, spot: Spot) {
        for (column, odds) in look.rows.iter().enumerate() {
            for (row, [just, reached]) in (0..)
                .zip(&mut self.rows[column])
                .filter(|_| !odds.is_empty())
            {
                just.add(odds.chance(row), weight, spot);
                reached.add(odds.at_least(row), weight, spot);
            }
            let (own, seen) = (&mut self.highest[column], look.highest[column]);
            *own = (own.0.max(seen.0), own.1.max(seen.1));
        }
        self.no_effect[usize::from(look.ranged)].add(look.no_effect, weight, spot);
        self.both_quit[usize::from(look.ranged)].add(look.both_quit, weight, spot);
        for side in Side::BOTH {
            self.worse_off[side].add(look.worse_off[side], weight, spot);
        }
        self.losses.add(look.losses, weight, spot);
        self.exact_cells += usize::from(look.exact);
    }
}

fn look(answer: &Answer, quit_on: Option<&Value>) -> Result<Look> {
    let scoring = answer
        .reading
        .scoring()
        .expect("a subject's fights read a table");
    let cell = quit_on.map(|names| answer.cell.with(&QUIT_ON, names.clone()));
    let quits = quit_row(cell.as_ref().unwrap_or(answer.cell), scoring)?.unwrap_or(usize::MAX);
    let (hurts, ranged) = (
        scoring.ladder().first_effect().unwrap_or(usize::MAX),
        scoring.is_ranged(),
    );
    let (mut rows, mut highest) = (<[Histogram; 3]>::default(), [(0, 0); 3]);
    // The weights against and for.
    let (mut no_effect, mut both_quit, mut worse_off) = ([0.0; 2], [0.0; 2], [[0.0; 2]; 2]);
    let (gathered, exact) = (scoring.gather(answer.tally), answer.tally.exact);
    for (winner, side, sum, _) in gathered.sums() {
        let Some(column) = scoring.column(side, winner) else {
            continue;
        };
        highest[column as usize].1 = scoring.score(side, sum).max(highest[column as usize].1);
    }
    for &(winner, inflicts, weight) in &gathered.rows {
        for side in Side::BOTH {
            let Some(column) = scoring.column(side, winner) else {
                continue;
            };
            highest[column as usize].0 = inflicts[side].max(highest[column as usize].0);
            if ranged {
                rows[column as usize].add(inflicts[side] as i32, weight);
            }
        }
        if let Some(winner) = winner.filter(|_| !ranged) {
            let (own, suffered) = (inflicts[winner], inflicts[winner.enemy()]);
            rows[Column::Winner as usize].add(own as i32, weight);
            rows[Column::Loser as usize].add(suffered as i32, weight);
            worse_off[winner][usize::from(suffered > own)] += weight;
        }
        no_effect[usize::from(inflicts[0].max(inflicts[1]) < hurts)] += weight;
        both_quit[usize::from(inflicts[0].min(inflicts[1]) >= quits)] += weight;
    }
    let odds = answer.odds_from(|| scoring.measures(&gathered, exact));
    let share = |[misses, hits]: [f64; 2]| Estimate::share(hits, misses, exact);
    Ok(Look {
        ranged,
        exact,
        rows: rows.map(|rows| rows.finish(exact)),
        highest,
        no_effect: share(no_effect),
        both_quit: share(both_quit),
        worse_off: worse_off.map(|weights| (weights != [0.0; 2]).then(|| share(weights))),
        losses: odds.measure("total_losses")?.mean(),
    })
}
