//! A figure over many fights.

use crate::odds::Estimate;

/// Where a cell is among some fights.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub scenario: usize,
    pub cell: usize,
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
