//! A figure over many fights.

use crate::error::Result;
use crate::odds::Estimate;
use crate::study::{Answer, Fights, Figure, Plan, Runner};

/// Where a cell is among some fights.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub scenario: usize,
    pub cell: usize,
}

impl Place {
    pub fn name(self, fights: &Fights) -> String {
        fights.scenarios[self.scenario].grid.name(self.cell)
    }
}

/// Reads every cell of some fights, and hands on each result with the cell's place and weight.
pub fn each_cell<T: Send>(
    fights: &Fights,
    plans: &[Plan],
    runner: &Runner,
    read: impl Fn(&Answer) -> T + Sync,
    mut take: impl FnMut(T, Place, f64) -> Result<()>,
) -> Result<()> {
    let read = |answer: &Answer| (answer.place, read(answer));
    for (scenario, plan) in plans.iter().enumerate() {
        let weight = fights.cell_weight(scenario);
        let take = |(cell, found)| take(found, Place { scenario, cell }, weight);
        plan.run(&runner.part(fights.share(scenario)), read, take)?;
    }
    Ok(())
}

/// The weighted mean, and where the figure is highest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Average {
    pub mean: Option<Estimate>,
    pub weight: f64,
    pub highest: Option<(Estimate, Place)>,
}

impl Average {
    /// A cell in which the figure does not apply is left out.
    pub fn add(&mut self, value: impl Into<Option<Estimate>>, weight: f64, place: Place) {
        let Some(value) = value.into() else { return };
        let so_far = self.mean.map(|mean| (mean, self.weight));
        self.mean = Estimate::blend(so_far.into_iter().chain([(value, weight)]));
        self.weight += weight;

        let highest = self.highest.map_or(f64::MIN, |(known, _)| known.value());
        if value.value() > highest {
            self.highest = Some((value, place));
        }
    }
}

/// Some figures, in every cell of some fights.
pub struct Readings {
    pub cells: Vec<CellReading>,
    pub exact_cells: usize,
}

pub struct CellReading {
    pub place: Place,
    weight: f64,
    /// One for each figure.
    pub values: Vec<Option<Estimate>>,
}

impl Readings {
    pub fn of(
        fights: &Fights,
        plans: &[Plan],
        figures: &[Figure],
        runner: &Runner,
    ) -> Result<Self> {
        let (mut cells, mut exact_cells) = (Vec::new(), 0);
        let read = |answer: &Answer| {
            let values = figures.iter().map(|figure| figure.of(answer.odds()));
            (answer.tally.exact, values.collect())
        };
        let take = |(exact, values), place, weight| {
            cells.push(CellReading {
                place,
                weight,
                values,
            });
            exact_cells += usize::from(exact);
            Ok(())
        };
        each_cell(fights, plans, runner, read, take)?;
        Ok(Self { cells, exact_cells })
    }

    /// One of the figures, in one scenario or over them all.
    pub fn average(&self, figure: usize, scenario: Option<usize>) -> Average {
        let mut average = Average::default();
        for cell in &self.cells {
            if scenario.is_none_or(|own| own == cell.place.scenario) {
                average.add(cell.values[figure], cell.weight, cell.place);
            }
        }
        average
    }
}
