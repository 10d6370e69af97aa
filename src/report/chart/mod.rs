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
mod units;

use std::collections::BTreeSet;

use ab_glyph::FontArc;

pub use bars::{Panel, of_audits, side_by_side};
pub use convergence::convergence;
pub use font::needs_shaping;
pub use histogram::Histogram;
pub use shades::Shades;
pub use sweep::{named, names_for, of_sweep};
pub use units::{costs, who_beats_whom};

use self::canvas::{Canvas, Mark, Type};
use crate::study::Lettering;
use crate::words::{capital, shorten};

/// In units of a blog's pixel.
const WIDTH: f64 = 800.0;
/// What a phone has room for.
const NARROW: f64 = 336.0;

#[derive(Clone)]
pub struct Chart {
    /// Its file's name, without the extension.
    pub name: &'static str,
    /// The designer's titles, which stand above ours.
    headings: Vec<String>,
    title: String,
    subtitle: String,
    caption: String,
    /// The designer's caption.
    credit: String,
    picture: Box<Picture>,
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
            headings: Vec::new(),
            credit: String::new(),
            picture: Box::new(picture),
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

    /// Puts a designer's words on it. `heading` is its sweep's title.
    pub fn letter(&mut self, lettering: &Lettering, heading: Option<&str>) {
        let headings = lettering.title.as_deref().into_iter().chain(heading);
        self.headings = headings.map(|text| shorten(text, 300)).collect();
        self.headings.dedup();
        self.credit = shorten(lettering.caption.as_deref().unwrap_or_default(), 1500);
        let mut words = match &mut *self.picture {
            Picture::Bars(bars) => bars.words(),
            Picture::Heatmap(heatmap) => heatmap.words(),
            Picture::Histogram(histogram) => histogram.words(),
            Picture::Lines(lines) => lines.words(),
            Picture::Stacks(stacks) => stacks.words(),
        };
        words.extend([&mut self.title, &mut self.subtitle, &mut self.caption]);
        for text in words {
            *text = lettering.rename(text);
        }
    }

    /// For someone who cannot see it.
    pub fn description(&self) -> String {
        format!("{}. {}", self.title, self.subtitle)
            .trim_end()
            .to_owned()
    }

    /// The letters that a PNG cannot draw with the embedded font alone.
    pub fn unusual_letters(&self) -> BTreeSet<char> {
        let is_unusual = |&letter: &char| !font::is_embedded(letter) || needs_shaping(letter);
        let mut letters = BTreeSet::new();
        for mark in self.for_a_file().marks {
            if let Mark::Text { text, .. } = mark {
                letters.extend(text.chars().filter(is_unusual));
            }
        }
        letters
    }

    /// With fonts for letters that the embedded one lacks.
    pub fn png(&self, spares: &[FontArc]) -> Vec<u8> {
        png::file(&self.for_a_file(), spares)
    }

    pub fn svg(&self) -> String {
        svg::element(&self.for_a_file(), "xmlns=\"http://www.w3.org/2000/svg\"")
    }

    /// For a page, whose style shows whichever of the two layouts fits.
    pub fn inline_svg(&self) -> String {
        let wide = svg::element(&self.lay_out(WIDTH), "class=\"wide\"");
        wide + &svg::element(&self.lay_out(NARROW), "class=\"narrow\"")
    }

    /// A file, unlike a page, can grow to hold a wide heatmap.
    fn for_a_file(&self) -> Canvas {
        match &*self.picture {
            Picture::Heatmap(heatmap) => self.lay_out(heatmap.width().max(WIDTH)),
            _ => self.lay_out(WIDTH),
        }
    }

    fn lay_out(&self, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width);
        match self.headings.split_last() {
            Some((heading, above)) => {
                canvas.paragraph(&above.concat(), Type::TICK);
                canvas.paragraph(heading, Type::TITLE);
                canvas.paragraph(&self.title, Type::PANEL);
            }
            None => canvas.paragraph(&self.title, Type::TITLE),
        }
        canvas.paragraph(&self.subtitle, Type::SUBTITLE);
        canvas.bottom += 10.0;
        match &*self.picture {
            Picture::Bars(bars) => bars.draw(&mut canvas),
            Picture::Heatmap(heatmap) => heatmap.draw(&mut canvas),
            Picture::Histogram(histogram) => histogram.draw(&mut canvas),
            Picture::Lines(lines) => lines.draw(&mut canvas),
            Picture::Stacks(stacks) => stacks.draw(&mut canvas),
        }
        canvas.bottom += 10.0;
        canvas.paragraph(&self.credit, Type::LABEL);
        canvas.paragraph(&self.caption, Type::SMALL);
        canvas.bottom += 0.75 * canvas.left;
        canvas
    }
}
