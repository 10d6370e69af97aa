//! A chart's marks, laid out from the top down.

use super::palette::{self, Colour, FAINT, INK};
use super::{WIDTH, font};
use crate::words::shorten;

/// From one line of a label to the next.
pub const LEADING: f64 = 14.0;

#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

pub fn spot(x: f64, y: f64) -> Spot {
    Spot { x, y }
}

impl Spot {
    pub fn distance(self, to: Self) -> f64 {
        (to.x - self.x).hypot(to.y - self.y)
    }

    pub fn towards(self, to: Self, share: f64) -> Self {
        spot(
            self.x + share * (to.x - self.x),
            self.y + share * (to.y - self.y),
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
    /// Where along the text its spot is: 0 at the start, 1 at the end.
    pub anchor: f64,
}

impl Type {
    pub const SMALL: Self = Self::new(11.0, false, FAINT);
    pub const TICK: Self = Self::new(11.5, false, FAINT);
    pub const LABEL: Self = Self::new(12.0, false, INK);
    pub const PANEL: Self = Self::new(13.0, true, INK);
    pub const SUBTITLE: Self = Self::new(13.0, false, FAINT);
    pub const TITLE: Self = Self::new(18.0, true, INK);

    const fn new(size: f64, bold: bool, colour: Colour) -> Self {
        Self {
            size,
            bold,
            colour,
            anchor: 0.0,
        }
    }

    pub fn centred(mut self) -> Self {
        self.anchor = 0.5;
        self
    }

    pub fn right(mut self) -> Self {
        self.anchor = 1.0;
        self
    }

    /// In the ink that reads best on a colour.
    pub fn on(mut self, ground: Colour) -> Self {
        self.colour = palette::ink_on(ground);
        self
    }

    pub fn width(self, text: &str) -> f64 {
        font::lay_out(text, self.size, self.bold, &[]).width
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max)
    }

    /// The text, cut short if it would be wider.
    pub fn fit(self, text: &str, width: f64) -> String {
        let lengths = (1..=text.chars().count().min(300)).rev();
        let mut cuts = lengths.map(|letters| shorten(text, letters));
        cuts.find(|cut| self.width(cut) <= width + 1e-6)
            .unwrap_or_default()
    }

    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in words(text) {
            match lines.last_mut() {
                Some(line) if self.width(format!("{line}{word}").trim_end()) <= width + 1e-6 => {
                    *line += word
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
            .iter()
            .map(|line| self.fit(line.trim_end(), width))
            .collect()
    }
}

/// The pieces that a line may break between: after spaces, after the hyphens within words, and anywhere
/// in Chinese or Japanese.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut last = ' ';
    text.split_inclusive(move |letter: char| {
        let before = std::mem::replace(&mut last, letter);
        let is_unspaced = ('\u{3000}'..='\u{9fff}').contains(&letter);
        letter == ' ' || letter == '-' && before.is_alphabetic() || is_unspaced
    })
}

pub enum Mark {
    Block {
        from: Spot,
        to: Spot,
        colour: Colour,
    },
    /// With round ends, so that a line of no length is a dot.
    Line {
        spots: Vec<Spot>,
        width: f64,
        colour: Colour,
    },
    /// The spot is on the baseline.
    Text { at: Spot, text: String, style: Type },
}

pub struct Canvas {
    pub width: f64,
    /// The margins.
    pub left: f64,
    pub right: f64,
    /// How far down it is filled.
    pub bottom: f64,
    pub marks: Vec<Mark>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        let margin = if width < WIDTH { 8.0 } else { 24.0 };
        Self {
            width,
            left: margin,
            right: width - margin,
            bottom: 0.75 * margin,
            marks: Vec::new(),
        }
    }

    pub fn room(&self) -> f64 {
        self.right - self.left
    }

    /// On a wide chart the type grows, so that it can be read when the chart is shrunk to fit.
    pub fn paragraph(&mut self, text: &str, mut style: Type) {
        style.size *= (self.width / WIDTH).max(1.0).powf(0.75);
        for line in style.wrap(text, self.room()) {
            self.text(
                spot(self.left, self.bottom + 0.7 * style.size),
                &line,
                style,
            );
            self.bottom += 1.4 * style.size;
        }
    }

    pub fn block(&mut self, from: Spot, width: f64, height: f64, colour: Colour) {
        let to = spot(from.x + width, from.y + height);
        self.marks.push(Mark::Block { from, to, colour });
    }

    pub fn line(&mut self, spots: Vec<Spot>, width: f64, colour: Colour) {
        if spots.len() > 1 {
            self.marks.push(Mark::Line {
                spots,
                width,
                colour,
            });
        }
    }

    pub fn dot(&mut self, at: Spot, radius: f64, colour: Colour) {
        self.line(vec![at, at], 2.0 * radius, colour);
    }

    /// Text whose figures are centred on the spot's height.
    pub fn text(&mut self, at: Spot, text: &str, style: Type) {
        // XML allows none of these.
        let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let text = text.replace(is_forbidden, " ");
        let at = spot(at.x, at.y + 0.36 * style.size);
        self.marks.push(Mark::Text { at, text, style });
    }

    /// A few lines of text, from the spot down. Gives their height.
    pub fn label(&mut self, at: Spot, text: &str, width: f64, style: Type) -> f64 {
        let mut height = 0.0;
        for line in style.wrap(text, width).iter().take(4) {
            self.text(spot(at.x, at.y + height), line, style);
            height += LEADING;
        }
        height
    }

    /// A key that flows from line to line.
    pub fn legend<'a>(&mut self, entries: impl IntoIterator<Item = (&'a String, Colour)>) {
        const SWATCH: f64 = 17.0;
        let mut x = self.left;
        for (text, colour) in entries {
            let width = SWATCH + Type::LABEL.width(text);
            if x > self.left && x + width > self.right {
                x = self.left;
                self.bottom += 19.0;
            }
            self.block(spot(x, self.bottom + 3.0), 12.0, 12.0, colour);
            let at = spot(x + SWATCH, self.bottom + 9.0);
            let height = self.label(at, text, self.room() - SWATCH, Type::LABEL);
            self.bottom += (height - LEADING).max(0.0);
            x += width + 15.0;
        }
        self.bottom += 28.0;
    }

    /// Draws panels of at least some width side by side, in rows that are all full. `draw` has
    /// the margins of its panel.
    pub fn panels<T>(&mut self, panels: &[T], least: f64, mut draw: impl FnMut(&mut Self, &T)) {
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
                draw(self, panel);
                foot = foot.max(self.bottom);
            }
            self.bottom = foot + 8.0;
        }
        (self.left, self.right) = (left, right);
    }
}
