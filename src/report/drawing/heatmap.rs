//! Figures in labelled rows and columns, coloured by size.

use plotters::prelude::{Color, Rectangle, Text};

use super::page::{Drawn, Page};
use super::plot::{Axes, GAP, Ruler};
use super::shades::Shades;
use super::text::{Type, words};
use crate::odds::Estimate;
use crate::study::spread;

/// Columns that do not fit go on below, in up to this many bands. Past that some are left out.
const MOST_BANDS: usize = 3;
const WIDEST_LABEL: f64 = 260.0;
const WIDEST_TILE: f64 = 150.0;

/// The rows or the columns.
#[derive(Clone, Default)]
pub struct Edge {
    pub title: String,
    pub labels: Vec<String>,
}

#[derive(Clone)]
pub struct Tiles {
    /// Empty if it is the only panel.
    pub title: String,
    pub rows: Vec<Vec<Option<Estimate>>>,
}

#[derive(Clone)]
pub struct Heatmap {
    pub down: Edge,
    pub across: Edge,
    pub panels: Vec<Tiles>,
    pub shades: Shades,
}

/// The least room that the parts of a panel need.
#[derive(Clone, Copy)]
struct Needs {
    indent: f64,
    number: f64,
    tile: f64,
}

impl Heatmap {
    fn needs(&self) -> Needs {
        let values = self
            .panels
            .iter()
            .flat_map(|panel| panel.rows.iter().flatten());
        let number = Type::SMALL.widest(values.map(|&value| self.shades.tile(value).0));
        let word = Type::TICK.widest(self.across.labels.iter().flat_map(|label| words(label)));
        Needs {
            indent: Type::TICK.widest(&self.down.labels).min(WIDEST_LABEL) + GAP,
            number,
            tile: (number + 1.5).max(word.min(110.0) + 4.0),
        }
    }

    /// Of a chart that holds every column in one band.
    pub(super) fn width(&self) -> f64 {
        let needs = self.needs();
        50.0 + needs.indent + (needs.tile + 2.0) * self.across.labels.len() as f64
    }

    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        self.shades.draw_key(page)?;
        let mut needs = self.needs();
        needs.indent = needs.indent.min(0.45 * page.room());
        let all = self.across.labels.len();
        let fitting = (((page.room() - needs.indent) / needs.tile) as usize).max(1);
        let columns = spread(all, MOST_BANDS * fitting);
        let in_a_band = columns.len().div_ceil(columns.len().div_ceil(fitting));
        let least = needs.indent + (needs.tile + 2.0) * all as f64;
        page.panels(&self.panels, least.max(200.0), |page, panel| {
            page.paragraph(&panel.title, Type::PANEL)?;
            let tile = ((page.room() - needs.indent) / in_a_band as f64).min(WIDEST_TILE);
            let mut bands = columns.chunks(in_a_band);
            bands.try_for_each(|band| self.draw_band(page, panel, band, Needs { tile, ..needs }))
        })?;
        if columns.len() < all {
            page.paragraph(
                "There is room here for only some of the columns.",
                Type::SMALL,
            )?;
        }
        Ok(())
    }

    fn draw_band(&self, page: &mut Page, panel: &Tiles, columns: &[usize], needs: Needs) -> Drawn {
        let height = match panel.rows.len() * self.panels.len() {
            1 => 48.0,
            ..=24 => (0.85 * needs.tile).clamp(20.0, 32.0).round(),
            _ => 20.0,
        };
        let mut numbers = Type::SMALL;
        let growth = ((needs.tile - 10.0) / needs.number).min(0.42 * height / numbers.size);
        numbers.size *= growth.max(1.0);

        page.paragraph(&self.down.title, Type::LABEL)?;
        let mut axes = Axes::rows(
            page,
            &self.down.labels,
            needs.indent - GAP,
            height,
            Type::TICK,
        );
        let labels = columns.iter().map(|&at| self.across.labels[at].clone());
        axes.across = Ruler::names(&self.across.title, labels.collect());
        axes.width = needs.tile * columns.len() as f64;
        let mut plot = axes.draw(page)?;

        let (mut tiles, mut figures) = (Vec::new(), Vec::new());
        let (across, down) = (0.5 - 0.5 / needs.tile, 0.5 - 0.5 / height);
        for (y, row) in (0..).map(f64::from).zip(&panel.rows) {
            for (x, &column) in (0..).map(f64::from).zip(columns) {
                let (shown, colour) = self.shades.tile(row[column]);
                let corners = [(x - across, y - down), (x + across, y + down)];
                tiles.push(Rectangle::new(corners, colour.filled()));
                figures.push(Text::new(shown, (x, y), numbers.on(colour).centred()));
            }
        }
        plot.draw_series(tiles)?;
        plot.draw_series(figures)?;
        Ok(())
    }
}
