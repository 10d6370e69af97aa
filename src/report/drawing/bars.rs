//! Chances side by side: before and after, or under each value of a setting.

use plotters::prelude::{Color, Rectangle, Text};

use super::page::{Drawn, Page};
use super::palette::{self, Colour, GREY};
use super::plot::{Axes, Ruler};
use super::text::{self, Type};
use crate::odds::{Estimate, Scale};
use crate::study::spread;

const MOST_SERIES: usize = 7;
const MOST_NAMES: usize = 40;

#[derive(Clone)]
pub struct Panel {
    pub title: String,
    pub names: Vec<String>,
    /// For each series, the chance of each name.
    pub series: Vec<Vec<Option<Estimate>>>,
}

#[derive(Clone)]
pub struct Bars {
    pub series: Vec<String>,
    pub panels: Vec<Panel>,
    pub scale: Scale,
}

impl Bars {
    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        let drawn = spread(self.series.len(), MOST_SERIES);
        if drawn.len() > 1 {
            let names = drawn.iter().map(|&own| &self.series[own]);
            page.key(names.zip((0..).map(|at| self.colour(at))).collect())?;
        }
        page.panels(&self.panels, 340.0, |page, panel| {
            self.draw_panel(page, panel, &drawn)
        })
    }

    /// The first is what there was before, so it stands back.
    fn colour(&self, at: usize) -> Colour {
        match at {
            0 if self.series.len() > 1 => GREY,
            _ => palette::distinct(at.max(1)),
        }
    }

    fn draw_panel(&self, page: &mut Page, panel: &Panel, drawn: &[usize]) -> Drawn {
        let rows = spread(panel.names.len(), MOST_NAMES);
        let names = Vec::from_iter(rows.iter().map(|&row| panel.names[row].clone()));
        let indent = Type::LABEL.widest(&names).min(0.48 * page.room());
        let heights = names
            .iter()
            .map(|name| text::height(&Type::LABEL.wrap(name, indent, 4)));
        let bar = if drawn.len() > 1 { 14.0 } else { 20.0 };
        let row_height = heights.fold(bar * drawn.len() as f64, f64::max) + 8.0;

        // The axis runs on past the longest bar, to hold its figure.
        let series = self.panels.iter().flat_map(|panel| &panel.series);
        let values = series.flatten().flatten().map(|figure| figure.value());
        let longest = values.fold(1e-3, f64::max);
        let mut axes = Axes::rows(page, &names, indent, row_height, Type::LABEL);
        let pixel = longest / (axes.width - Type::SMALL.width(" <0.01% "));
        axes.across = Ruler::new("", 0.0..pixel * axes.width, Vec::new());
        axes.has_lines = true;
        page.paragraph(&panel.title, Type::PANEL)?;
        let mut plot = axes.draw(page)?;

        let half = (bar - 1.0) / row_height / 2.0;
        for (at, &series) in drawn.iter().enumerate() {
            let offset = (at as f64 - (drawn.len() - 1) as f64 / 2.0) * bar / row_height;
            let (mut bars, mut figures) = (Vec::new(), Vec::new());
            for (place, &row) in rows.iter().enumerate() {
                let Some(figure) = panel.series[series][row] else {
                    continue;
                };
                let (x, y) = (figure.value(), place as f64 + offset);
                let corners = [(0.0, y - half), (x, y + half)];
                bars.push(Rectangle::new(corners, self.colour(at).filled()));
                let is_small = self.scale == Scale::Chance && x < 0.01;
                let shown = figure.show(self.scale, if is_small { 2 } else { 1 });
                figures.push(Text::new(shown, (x + 5.0 * pixel, y), Type::SMALL.left()));
            }
            plot.draw_series(bars)?;
            plot.draw_series(figures)?;
        }
        page.bottom += 4.0;
        Ok(())
    }
}
