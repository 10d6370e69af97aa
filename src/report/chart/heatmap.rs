//! Figures in labelled rows and columns, coloured by size.

use super::canvas::{Canvas, Type, spot, words};
use super::shades::Shades;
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
    pub(super) fn words(&mut self) -> Vec<&mut String> {
        let mut words = vec![
            &mut self.down.title,
            &mut self.across.title,
            &mut self.shades.meaning,
        ];
        words.extend(self.panels.iter_mut().map(|panel| &mut panel.title));
        words
    }

    fn needs(&self) -> Needs {
        let values = self
            .panels
            .iter()
            .flat_map(|panel| panel.rows.iter().flatten());
        let number = Type::SMALL.widest(values.map(|&value| self.shades.tile(value).0));
        let word = Type::TICK.widest(self.across.labels.iter().flat_map(|label| words(label)));
        Needs {
            indent: Type::TICK.widest(&self.down.labels).min(WIDEST_LABEL) + 5.0,
            number,
            tile: (number + 1.5).max(word.min(110.0) + 4.0),
        }
    }

    /// Of a chart that holds every column in one band.
    pub(super) fn width(&self) -> f64 {
        let needs = self.needs();
        50.0 + needs.indent + (needs.tile + 2.0) * self.across.labels.len() as f64
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.shades.draw_key(canvas);
        let mut needs = self.needs();
        needs.indent = needs.indent.min(0.45 * canvas.room());
        let all = self.across.labels.len();
        let fitting = (((canvas.room() - needs.indent) / needs.tile) as usize).max(1);
        let columns = spread(all, MOST_BANDS * fitting);
        let in_a_band = columns.len().div_ceil(columns.len().div_ceil(fitting));
        let least = needs.indent + (needs.tile + 2.0) * all as f64;
        canvas.panels(&self.panels, least.max(200.0), |canvas, panel| {
            canvas.paragraph(&panel.title, Type::PANEL);
            let width = ((canvas.room() - needs.indent) / in_a_band as f64).min(WIDEST_TILE);
            for band in columns.chunks(in_a_band) {
                self.draw_band(canvas, panel, band, width, needs);
            }
        });
        if columns.len() < all {
            canvas.paragraph(
                "There is room here for only some of the columns.",
                Type::SMALL,
            );
        }
    }

    fn draw_band(
        &self,
        canvas: &mut Canvas,
        panel: &Tiles,
        columns: &[usize],
        width: f64,
        needs: Needs,
    ) {
        let height = match panel.rows.len() * self.panels.len() {
            1 => 48.0,
            ..=24 => (0.85 * width).clamp(20.0, 32.0),
            _ => 20.0,
        };
        let mut numbers = Type::SMALL.centred();
        let growth = ((width - 10.0) / needs.number).min(0.42 * height / numbers.size);
        numbers.size *= growth.max(1.0);
        let left = canvas.left + needs.indent;
        let middle = |at: usize| left + (at as f64 + 0.5) * width - 0.5;

        canvas.paragraph(&self.down.title, Type::LABEL);
        for (label, row) in self.down.labels.iter().zip(&panel.rows) {
            let top = canvas.bottom + 2.0;
            let y = top + height / 2.0 - 0.5;
            let label = Type::TICK.fit(label, needs.indent - 5.0);
            canvas.text(spot(left - 5.0, y), &label, Type::TICK.right());
            for (at, &column) in columns.iter().enumerate() {
                let (text, colour) = self.shades.tile(row[column]);
                canvas.block(
                    spot(left + at as f64 * width, top),
                    width - 1.0,
                    height - 1.0,
                    colour,
                );
                canvas.text(spot(middle(at), y), &text, numbers.on(colour));
            }
            canvas.bottom += height;
        }
        let mut depth: f64 = 0.0;
        for (at, &column) in columns.iter().enumerate() {
            let below = spot(middle(at), canvas.bottom + 12.0);
            let label = &self.across.labels[column];
            depth = depth.max(canvas.label(below, label, width - 2.0, Type::TICK.centred()));
        }
        canvas.bottom += depth + 14.0;
        let below = spot(left + width * columns.len() as f64 / 2.0, canvas.bottom);
        let room = 2.0 * (below.x - canvas.left).min(canvas.right - below.x);
        canvas.bottom += canvas.label(below, &self.across.title, room, Type::LABEL.centred());
    }
}
