//! Bars that are each shared out among the rows of a results table.

use super::canvas::{Canvas, Type, spot};
use super::palette;
use crate::odds::{Distribution, Scale};

const MOST_IN_KEY: usize = 16;
const BAR: f64 = 24.0;

#[derive(Clone)]
pub struct Stack {
    pub title: String,
    pub bars: Vec<Distribution>,
}

#[derive(Clone)]
pub struct Stacks {
    /// Each row's label, from row 0.
    pub rows: Vec<String>,
    /// What tells the bars apart, and each one's label.
    pub axis: String,
    pub labels: Vec<String>,
    pub panels: Vec<Stack>,
    /// What the shares are of.
    pub among: String,
}

impl Stacks {
    pub fn words(&mut self) -> Vec<&mut String> {
        let titles = self.panels.iter_mut().map(|panel| &mut panel.title);
        titles.chain([&mut self.axis]).collect()
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let top = self.rows.len() - 1;
        let is_keyed = |&row: &usize| {
            let mut bars = self.panels.iter().flat_map(|panel| &panel.bars);
            top < MOST_IN_KEY || bars.any(|bar| bar.chance(row as i32).value() >= 0.02)
        };
        let keyed = (0..=top).filter(is_keyed);
        canvas.legend(keyed.map(|row| (&self.rows[row], palette::row(row, top))));
        canvas.panels(&self.panels, 300.0, |canvas, panel| {
            self.draw_panel(canvas, panel)
        });
        if top >= MOST_IN_KEY {
            canvas.paragraph("The key leaves out rows that stay under 2%.", Type::SMALL);
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, panel: &Stack) {
        canvas.paragraph(&panel.title, Type::PANEL);
        canvas.paragraph(&self.axis, Type::LABEL);
        let indent = Type::TICK.widest(&self.labels).min(0.4 * canvas.room());
        let left = canvas.left + indent + 6.0;
        let width = canvas.right - left;
        for (label, bar) in self.labels.iter().zip(&panel.bars) {
            let top = canvas.bottom + 2.0;
            let label = Type::TICK.fit(label, indent);
            canvas.text(
                spot(left - 6.0, top + BAR / 2.0),
                &label,
                Type::TICK.right(),
            );
            let mut x = left;
            for (row, chance) in bar.outcomes() {
                let colour = palette::row(row.number().unwrap_or(0) as usize, self.rows.len() - 1);
                let length = chance.value() * width;
                let gap = if length > 3.0 { 0.5 } else { 0.0 };
                canvas.block(spot(x, top), length - gap, BAR, colour);
                let text = chance.show(Scale::Chance, 0);
                if Type::SMALL.width(&text) + 2.0 < length {
                    let middle = spot(x + length / 2.0, top + BAR / 2.0);
                    canvas.text(middle, &text, Type::SMALL.centred().on(colour));
                }
                x += length;
            }
            canvas.bottom += BAR + 3.0;
        }
        let middle = spot(left + width / 2.0, canvas.bottom + 12.0);
        canvas.bottom += 8.0 + canvas.label(middle, &self.among, width, Type::TICK.centred());
    }
}
