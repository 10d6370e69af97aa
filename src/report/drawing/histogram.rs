//! The chance of each number, for one distribution or several side by side.

use plotters::prelude::{Color, Rectangle, Text};

use super::page::{Drawn, Page};
use super::plot::{Axes, Ruler};
use super::text::Type;
use super::{Chart, Picture, palette};
use crate::odds::{Distribution, Scale};

/// The chance that is left off at each end.
const TAIL: f64 = 0.0002;
const THINNEST_BAR: f64 = 5.0;

#[derive(Clone)]
pub struct Histogram {
    /// What the numbers count.
    label: String,
    names: Vec<String>,
    series: Vec<Distribution>,
}

impl Histogram {
    pub fn new(label: &str) -> Self {
        Self {
            label: label.into(),
            names: Vec::new(),
            series: Vec::new(),
        }
    }

    pub fn add(&mut self, name: &str, odds: Distribution) {
        self.names.push(match odds.mean() {
            Some(mean) => format!("{name} (average {})", mean.show(Scale::Mean, 2)),
            None => name.to_owned(),
        });
        self.series.push(odds);
    }

    pub fn chart(self, name: &'static str, title: &str) -> Chart {
        Chart::new(name, title, Picture::Histogram(self))
    }

    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        let all = || self.series.iter();
        let quantiles = |share| all().filter_map(move |odds| odds.quantile(share));
        let least = quantiles(TAIL).min().unwrap_or(0);
        let most = quantiles(1.0 - TAIL).max().unwrap_or(0);
        let abreast = self.series.len() as f64;
        let bin = (most - least) / (page.room() / THINNEST_BAR / abreast.max(2.0)) as i32 + 1;
        let first_of_bin = |number: i32| number - (number - least).rem_euclid(bin);
        let binned = Vec::from_iter(all().map(|odds| odds.map(first_of_bin)));
        let chances = binned.iter().flat_map(Distribution::outcomes);
        let tallest = chances.map(|own| own.1.value()).fold(0.0, f64::max);

        let colour = |at| palette::distinct(if binned.len() == 1 { 1 } else { at });
        page.key(self.names.iter().zip((0..).map(colour)).collect())?;
        let mut across = Ruler::whole(&self.label, least, first_of_bin(most) + bin - 1, 0.6);
        if bin > 1 {
            across.label += &format!(" ({bin} values to a bar)");
        }
        let up = Ruler::figures("chance", 0.0, (tallest * 1.05).min(1.0), Scale::Chance);
        let width = f64::from(bin) * 0.84 / abreast;
        let axes = Axes::graph(page, across, up)?;
        let has_figures = Type::SMALL.width("<1%") < width * axes.width / axes.across.span() + 1.0;
        let mut plot = axes.draw(page)?;
        for (at, odds) in binned.iter().enumerate() {
            let (mut bars, mut figures) = (Vec::new(), Vec::new());
            for first in (least..=most).step_by(bin as usize) {
                let chance = odds.chance(first);
                let x = f64::from(first) - 0.5 + f64::from(bin) * 0.08 + at as f64 * width;
                let y = chance.value();
                let corners = [(x, 0.0), (x + width, y)];
                bars.push(Rectangle::new(corners, colour(at).filled()));
                if has_figures && y > 0.0 {
                    let shown = chance.show(Scale::Chance, 0);
                    figures.push(Text::new(shown, (x + width / 2.0, y), Type::SMALL.above()));
                }
            }
            plot.draw_series(bars)?;
            plot.draw_series(figures)?;
        }
        Ok(())
    }
}
