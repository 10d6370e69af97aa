//! A figure over many fights.

use crate::odds::Estimate;

/// A scenario, and a cell of its grid.
pub type Spot = (usize, usize);

/// The weighted mean, and where the figure is highest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Average {
    pub mean: Option<Estimate>,
    weight: f64,
    pub highest: Option<(Estimate, Spot)>,
}

impl Average {
    /// A fight in which the figure does not apply is left out.
    pub fn add(&mut self, value: impl Into<Option<Estimate>>, weight: f64, spot: Spot) {
        let Some(value) = value.into() else { return };
        let so_far = self.mean.map(|mean| (mean, self.weight));
        self.mean = Estimate::blend(so_far.into_iter().chain([(value, weight)]));
        self.weight += weight;
        if self
            .highest
            .is_none_or(|(highest, _)| value.value() > highest.value())
        {
            self.highest = Some((value, spot));
        }
    }
}
