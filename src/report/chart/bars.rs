//! Chances side by side: before and after, or under each value of a setting.

use super::canvas::{Canvas, LEADING, Type, spot};
use super::palette::{self, Colour, FAINT, GREY};
use super::{Chart, Picture};
use crate::balance::Audit;
use crate::odds::{Estimate, Scale};
use crate::report::document::rounded;
use crate::study::spread;
use crate::words::capital;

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

/// The rows of each column that the fights read, under each audit's table.
pub fn of_audits(
    name: &'static str,
    title: &str,
    audits: &[(&str, &Audit)],
    caption: &str,
) -> Chart {
    let first = audits[0].1;
    let panels = first.rows.iter().map(|(&column, own)| {
        let rows = || (0..own.len()).rev();
        let chances = |audit: &Audit| {
            rows()
                .map(|row| Some(audit.rows[&column].get(row)?.exactly))
                .collect()
        };
        Panel {
            title: capital(&format!("{} column", column.adjective())),
            names: rows()
                .map(|row| first.table.ladder(column).numbered(row))
                .collect(),
            series: audits.iter().map(|audit| chances(audit.1)).collect(),
        }
    });
    let series: Vec<String> = audits.iter().map(|audit| audit.0.to_owned()).collect();
    side_by_side(name, title, series, panels.collect(), Scale::Chance).caption(caption)
}

pub fn side_by_side(
    name: &'static str,
    title: &str,
    series: Vec<String>,
    panels: Vec<Panel>,
    scale: Scale,
) -> Chart {
    let bars = Bars {
        series,
        panels,
        scale,
    };
    Chart::new(name, title, Picture::Bars(bars))
}

impl Bars {
    pub fn words(&mut self) -> Vec<&mut String> {
        let mut words = Vec::new();
        for panel in &mut self.panels {
            words.extend(panel.names.iter_mut().chain([&mut panel.title]));
        }
        words
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let drawn = spread(self.series.len(), MOST_SERIES);
        if drawn.len() > 1 {
            let names = drawn.iter().map(|&own| &self.series[own]);
            canvas.legend(names.zip((0..).map(|at| self.colour(at))));
        }
        canvas.panels(&self.panels, 340.0, |canvas, panel| {
            self.draw_panel(canvas, panel, &drawn)
        });
    }

    /// The first is what there was before, so it stands back.
    fn colour(&self, at: usize) -> Colour {
        match at {
            0 if self.series.len() > 1 => GREY,
            _ => palette::distinct(at.max(1)),
        }
    }

    fn draw_panel(&self, canvas: &mut Canvas, panel: &Panel, drawn: &[usize]) {
        let all = self
            .panels
            .iter()
            .flat_map(|panel| panel.series.iter().flatten().flatten());
        let longest = all.map(|chance| chance.value()).fold(1e-3, f64::max);
        let bar = if drawn.len() > 1 { 14.0 } else { 20.0 };
        let indent = Type::LABEL.widest(&panel.names).min(0.48 * canvas.room());
        let left = canvas.left + indent + 8.0;
        let width = canvas.right - left - Type::SMALL.width(" <0.01% ");

        canvas.paragraph(&panel.title, Type::PANEL);
        let top = canvas.bottom + 2.0;
        for line in spread(panel.names.len(), MOST_NAMES) {
            let name = &panel.names[line];
            let name_height = LEADING * Type::LABEL.wrap(name, indent).len().min(4) as f64;
            let bars_height = bar * drawn.len() as f64;
            let height = bars_height.max(name_height) + 8.0;
            let middle = canvas.bottom + 2.0 + height / 2.0;
            let first_line = spot(canvas.left, middle - (name_height - LEADING) / 2.0);
            canvas.label(first_line, name, indent, Type::LABEL);
            for (at, &own) in drawn.iter().enumerate() {
                let Some(chance) = panel.series[own][line] else {
                    continue;
                };
                let y = middle - bars_height / 2.0 + at as f64 * bar;
                let length = width * chance.value() / longest;
                canvas.block(spot(left, y), length, bar - 1.0, self.colour(at));
                let end = spot(left + length + 5.0, y + bar / 2.0 - 0.5);
                let figure = match self.scale {
                    Scale::Chance => rounded(chance, self.scale),
                    Scale::Mean => chance.show(self.scale, 1),
                };
                canvas.text(end, &figure, Type::SMALL);
            }
            canvas.bottom += height;
        }
        canvas.block(spot(left - 1.0, top), 1.0, canvas.bottom + 2.0 - top, FAINT);
        canvas.bottom += 6.0;
    }
}
