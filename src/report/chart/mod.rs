//! Charts. Each holds words and figures, which are laid out for a width and drawn as PNG or SVG.

mod bars;
mod canvas;
mod convergence;
mod font;
mod heatmap;
mod histogram;
mod lines;
pub mod palette;
mod plot;
mod png;
mod shades;
mod stacks;
mod svg;
mod sweep;

pub use bars::{Panel, of_audits, side_by_side};
pub use convergence::convergence;
pub use shades::Shades;
pub use sweep::{names_for, of_sweep};

use self::canvas::{Canvas, Type};
use crate::words::{capital, shorten};

/// In units of a blog's pixel.
const WIDTH: f64 = 800.0;

#[derive(Clone)]
pub struct Chart {
    /// Its file's name, without the extension.
    pub name: &'static str,
    pub title: String,
    subtitle: String,
    caption: String,
    picture: Picture,
}

#[derive(Clone)]
enum Picture {
    Bars(bars::Bars),
    Heatmap(heatmap::Heatmap),
    Histogram(histogram::Histogram),
    Lines(lines::Lines),
    Stacks(stacks::Stacks),
}

impl Chart {
    fn new(name: &'static str, title: &str, picture: Picture) -> Self {
        Self {
            name,
            title: capital(title),
            subtitle: String::new(),
            caption: String::new(),
            picture,
        }
    }

    pub fn subtitle(mut self, text: &str) -> Self {
        self.subtitle = capital(text);
        self
    }

    pub fn caption(mut self, text: &str) -> Self {
        self.caption = shorten(text.trim(), 1500);
        self
    }

    pub fn png(&self) -> Vec<u8> {
        png::file(&self.for_a_file())
    }

    pub fn svg(&self) -> String {
        svg::element(&self.for_a_file(), "xmlns=\"http://www.w3.org/2000/svg\"")
    }

    /// For a page.
    pub fn inline_svg(&self) -> String {
        svg::element(&self.lay_out(WIDTH), "class=\"wide\"")
    }

    /// A file, unlike a page, can grow to hold a wide heatmap.
    fn for_a_file(&self) -> Canvas {
        match &self.picture {
            Picture::Heatmap(heatmap) => self.lay_out(heatmap.width().max(WIDTH)),
            _ => self.lay_out(WIDTH),
        }
    }

    fn lay_out(&self, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width);
        canvas.paragraph(&self.title, Type::TITLE);
        canvas.paragraph(&self.subtitle, Type::SUBTITLE);
        canvas.bottom += 10.0;
        match &self.picture {
            Picture::Bars(bars) => bars.draw(&mut canvas),
            Picture::Heatmap(heatmap) => heatmap.draw(&mut canvas),
            Picture::Histogram(histogram) => histogram.draw(&mut canvas),
            Picture::Lines(lines) => lines.draw(&mut canvas),
            Picture::Stacks(stacks) => stacks.draw(&mut canvas),
        }
        canvas.bottom += 10.0;
        canvas.paragraph(&self.caption, Type::SMALL);
        canvas.bottom += 0.75 * canvas.left;
        canvas
    }
}
