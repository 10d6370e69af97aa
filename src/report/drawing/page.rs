//! What stands around the plots, from the top down: paragraphs, keys and panels.

use std::convert::Infallible;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::palette::Colour;
use super::text::{self, LEADING, Type};
use super::{Backend, WIDTH, dots};

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;
pub type Point = (f64, f64);

/// Its lengths are in a blog's pixels.
pub struct Page<'a> {
    pub area: DrawingArea<Backend<'a>, Shift>,
    pub width: f64,
    /// The margins.
    pub left: f64,
    pub right: f64,
    /// How far down it is filled.
    pub bottom: f64,
}

impl<'a> Page<'a> {
    pub fn new(backend: Backend<'a>, width: f64) -> Self {
        let margin = if width < WIDTH { 8.0 } else { 24.0 };
        Self {
            area: backend.into_drawing_area(),
            width,
            left: margin,
            right: width - margin,
            bottom: 0.75 * margin,
        }
    }

    pub fn room(&self) -> f64 {
        self.right - self.left
    }

    pub fn text(&self, (x, y): Point, text: &str, style: TextStyle) -> Drawn {
        self.area.draw_text(text, &style, (dots(x), dots(y)))
    }

    /// On a wide chart the type grows, so that it can be read when the chart is shrunk to fit.
    pub fn paragraph(&mut self, text: &str, mut style: Type) -> Drawn {
        style.size *= (self.width / WIDTH).max(1.0).powf(0.75);
        for line in style.wrap(text, self.room(), usize::MAX).lines() {
            self.text(
                (self.left, self.bottom + 0.7 * style.size),
                line,
                style.left(),
            )?;
            self.bottom += 1.4 * style.size;
        }
        Ok(())
    }

    /// A legend that flows from line to line. plotters' own is one column over the data, and on
    /// wasm32 it measures its labels in a document, which the workbench's workers do not have.
    pub fn key(&mut self, entries: Vec<(&String, Colour)>) -> Drawn {
        const SWATCH: f64 = 17.0;
        let mut x = self.left;
        for (label, colour) in entries {
            let width = SWATCH + Type::LABEL.width(label);
            if x > self.left && x + width > self.right {
                x = self.left;
                self.bottom += 19.0;
            }
            let corners = [0.0, 12.0].map(|by| (dots(x + by), dots(self.bottom + 3.0 + by)));
            self.area.draw(&Rectangle::new(corners, colour.filled()))?;
            let label = Type::LABEL.wrap(label, self.room() - SWATCH, 4);
            let extra = (text::height(&label) - LEADING).max(0.0);
            self.text(
                (x + SWATCH, self.bottom + 9.0 + extra / 2.0),
                &label,
                Type::LABEL.left(),
            )?;
            self.bottom += extra;
            x += width + 15.0;
        }
        self.bottom += 28.0;
        Ok(())
    }

    /// Draws panels of at least some width side by side, in rows that are all full. `draw` has
    /// the margins of its panel.
    pub fn panels<T>(
        &mut self,
        panels: &[T],
        least: f64,
        mut draw: impl FnMut(&mut Self, &T) -> Drawn,
    ) -> Drawn {
        const GUTTER: f64 = 20.0;
        let (left, right) = (self.left, self.right);
        let span = self.room() + GUTTER;
        let fits = |&abreast: &usize| {
            panels.len().is_multiple_of(abreast) && abreast as f64 * (least + GUTTER) <= span
        };
        let abreast = (2..=3).rev().find(fits).unwrap_or(1);
        let stride = span / abreast as f64;
        for row in panels.chunks(abreast) {
            let top = self.bottom;
            let mut foot = top;
            for (at, panel) in row.iter().enumerate() {
                self.left = left + at as f64 * stride;
                self.right = self.left + stride - GUTTER;
                self.bottom = top;
                draw(self, panel)?;
                foot = foot.max(self.bottom);
            }
            self.bottom = foot + 8.0;
        }
        (self.left, self.right) = (left, right);
        Ok(())
    }
}

pub fn pen(colour: Colour, width: f64) -> ShapeStyle {
    colour.stroke_width(dots(width) as u32)
}
