//! A chart's shapes, laid out from the top down.

use super::palette::{Colour, FAINT, INK};
use super::{Chart, font};
use crate::words::{capital, shorten};

/// In units of a blog's pixel. A PNG has more than one pixel to the unit.
pub const WIDTH: f64 = 800.0;
pub const MARGIN: f64 = 24.0;

pub type Spot = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
    /// Where along the text its spot is: 0 at the start, 1 at the end.
    pub anchor: f64,
    /// Whether it reads upwards.
    pub turned: bool,
}

impl Type {
    pub const TICK: Self = Self {
        size: 11.5,
        bold: false,
        colour: FAINT,
        anchor: 0.5,
        turned: false,
    };
    pub const LABEL: Self = Self {
        size: 13.0,
        colour: INK,
        ..Self::TICK
    };
    pub const PANEL: Self = Self {
        bold: true,
        ..Self::LABEL
    };

    pub const fn left(self) -> Self {
        Self {
            anchor: 0.0,
            ..self
        }
    }

    pub const fn right(self) -> Self {
        Self {
            anchor: 1.0,
            ..self
        }
    }

    pub fn width(self, text: &str) -> f64 {
        font::lay_out(text, self.size, self.bold).1
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts
            .into_iter()
            .map(|text| self.width(text.as_ref()))
            .fold(0.0, f64::max)
    }

    /// The text, cut short if it would be wider.
    pub fn fit(self, text: &str, width: f64) -> String {
        let lengths = (1..=text.chars().count().min(300)).rev();
        lengths
            .map(|letters| shorten(text, letters))
            .find(|text| self.width(text) <= width)
            .unwrap_or_default()
    }

    /// The text in lines, broken after spaces and hyphens.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut last = ' ';
        let breaks = |letter: char| {
            let after = std::mem::replace(&mut last, letter);
            letter == ' ' || letter == '-' && after.is_alphabetic()
        };
        for word in text.split_inclusive(breaks) {
            match lines
                .last_mut()
                .filter(|line| self.width(format!("{line}{word}").trim_end()) <= width)
            {
                Some(line) => *line += word,
                None => lines.push(word.to_owned()),
            }
        }
        lines
            .iter()
            .map(|line| self.fit(line.trim_end(), width))
            .collect()
    }
}

#[derive(Clone)]
pub enum Shape {
    Block(Spot, Spot, Colour),
    Line(Vec<Spot>, f64, Colour),
    Dot(Spot, f64, Colour),
    /// The spot is level with the middle of a small letter.
    Text(Spot, String, Type),
}

#[derive(Clone)]
pub struct Canvas {
    pub width: f64,
    /// How far down it is filled.
    pub bottom: f64,
    pub shapes: Vec<Shape>,
    title: String,
}

impl Canvas {
    pub fn new(width: f64, title: &str, subtitle: &str) -> Self {
        let mut canvas = Self {
            width,
            bottom: MARGIN - 6.0,
            shapes: Vec::new(),
            title: capital(title),
        };
        canvas.paragraph(
            &capital(title),
            Type {
                size: 19.0,
                ..Type::PANEL
            },
        );
        canvas.paragraph(
            subtitle,
            Type {
                colour: FAINT,
                ..Type::LABEL
            },
        );
        canvas.bottom += 10.0;
        canvas
    }

    pub fn finish(mut self, name: &'static str, caption: &str) -> Chart {
        self.bottom += 12.0;
        self.paragraph(
            &shorten(caption, 1500),
            Type {
                size: 10.5,
                ..Type::TICK
            },
        );
        self.bottom += MARGIN - 6.0;
        Chart {
            name,
            title: self.title.clone(),
            canvas: self,
        }
    }

    /// On a wide chart the type grows, so that it can be read when the chart is shrunk to fit.
    fn paragraph(&mut self, text: &str, style: Type) {
        let style = Type {
            size: style.size * (self.width / WIDTH).powf(0.75),
            ..style
        };
        for line in style.wrap(text, self.width - 2.0 * MARGIN) {
            self.text(
                (MARGIN, self.bottom + 0.7 * style.size),
                &line,
                style.left(),
            );
            self.bottom += 1.4 * style.size;
        }
    }

    pub fn block(&mut self, (x, y): Spot, (width, height): Spot, colour: Colour) {
        self.shapes
            .push(Shape::Block((x, y), (x + width, y + height), colour));
    }

    pub fn line(&mut self, spots: Vec<Spot>, width: f64, colour: Colour) {
        self.shapes.push(Shape::Line(spots, width, colour));
    }

    pub fn dot(&mut self, spot: Spot, radius: f64, colour: Colour) {
        self.shapes.push(Shape::Dot(spot, radius, colour));
    }

    /// Text whose figures are centred on the spot's height.
    pub fn text(&mut self, (x, y): Spot, text: &str, style: Type) {
        let drop = 0.09 * style.size;
        let spot = if style.turned {
            (x + drop, y)
        } else {
            (x, y + drop)
        };
        // XML allows none of these.
        let text = text.replace(
            |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
            " ",
        );
        self.shapes.push(Shape::Text(spot, text, style));
    }

    /// A key that flows from line to line.
    pub fn legend(&mut self, title: &str, entries: impl IntoIterator<Item = (String, Colour)>) {
        let (style, mut x) = (
            Type {
                size: 12.0,
                ..Type::LABEL
            }
            .left(),
            MARGIN,
        );
        if !title.is_empty() {
            let title = capital(title) + ":";
            self.text((x, self.bottom + 9.0), &title, style);
            x += style.width(&title) + 12.0;
        }
        for (text, colour) in entries {
            let text = style.fit(&text, 260.0);
            if x + 17.0 + style.width(&text) > self.width - MARGIN {
                (x, self.bottom) = (MARGIN, self.bottom + 19.0);
            }
            self.block((x, self.bottom + 3.0), (12.0, 12.0), colour);
            self.text((x + 17.0, self.bottom + 9.0), &text, style);
            x += 17.0 + style.width(&text) + 15.0;
        }
        self.bottom += 28.0;
    }
}
