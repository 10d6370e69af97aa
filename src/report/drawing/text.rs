//! Text in the embedded font, DejaVu Sans. plotters can neither wrap it, nor measure it on wasm32.

use std::sync::LazyLock;

use ab_glyph::{Font, FontArc, Glyph, PxScale, ScaleFont, point};
use plotters::prelude::{Color, FontDesc, FontStyle, TextStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::DOTS;
use super::palette::{self, Colour, FAINT, INK};
use crate::words::shorten;

/// From one line of a label to the next.
pub const LEADING: f64 = 14.0;

static REGULAR: LazyLock<FontArc> = LazyLock::new(|| embedded(dejavu::sans::regular()));
static BOLD: LazyLock<FontArc> = LazyLock::new(|| embedded(dejavu::sans::bold()));

fn embedded(bytes: &'static [u8]) -> FontArc {
    FontArc::try_from_slice(bytes).expect("the embedded font")
}

fn has(font: &impl Font, letter: char) -> bool {
    font.glyph_id(letter).0 != 0
}

/// Whether a PNG needs more than the embedded font to draw a letter.
pub fn is_unusual(letter: char) -> bool {
    let is_drawn = !letter.is_ascii() && !is_invisible(letter);
    is_drawn && (!has(&*REGULAR, letter) || needs_shaping(letter))
}

/// Unicode's default ignorable code points: soft hyphens, joiners, marks of direction and the like.
fn is_invisible(letter: char) -> bool {
    matches!(
        letter as u32,
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x202a..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
            | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3 | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
    )
}

/// With a space for each character that would end the line, or that XML forbids.
pub fn one_line(text: &str) -> String {
    let others = ['\u{2028}', '\u{2029}', '\u{fffe}', '\u{ffff}'];
    text.replace(|c: char| c.is_control() || others.contains(&c), " ")
}

/// Whether a letter's script runs from the right or joins its letters, which only SVG can do:
/// Hebrew to Myanmar, and Khmer.
pub fn needs_shaping(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Glyphs along a baseline from 0.
pub struct Run<'a> {
    pub glyphs: Vec<(&'a FontArc, Glyph)>,
    pub width: f64,
}

/// `size` is the em, as in CSS. A letter that the embedded font lacks comes from a spare font, and
/// takes an em whichever that is, so that a chart's layout is the same on any machine.
pub fn lay_out<'a>(text: &str, size: f64, bold: bool, spares: &'a [FontArc]) -> Run<'a> {
    let usual: &FontArc = if bold { &BOLD } else { &REGULAR };
    let mut run = Run {
        glyphs: Vec::new(),
        width: 0.0,
    };
    let mut before = None;
    for letter in text.chars().filter(|&letter| !is_invisible(letter)) {
        let mut fonts = [usual, &REGULAR].into_iter().chain(spares);
        let font = fonts.find(|font| has(*font, letter)).unwrap_or(usual);
        let ems = font.height_unscaled() / font.units_per_em().unwrap_or(2048.0);
        let scale = PxScale::from(size as f32 * ems);
        let (scaled, id) = (font.as_scaled(scale), font.glyph_id(letter));
        let is_usual = has(usual, letter);
        if let Some(before) = before.filter(|_| is_usual) {
            run.width += f64::from(scaled.kern(before, id));
        }
        let at = point(run.width as f32, 0.0);
        run.glyphs
            .push((font, id.with_scale_and_position(scale, at)));
        run.width += if is_usual {
            scaled.h_advance(id).into()
        } else {
            size
        };
        before = is_usual.then_some(id);
    }
    run
}

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    bold: bool,
    colour: Colour,
}

impl Type {
    pub const SMALL: Self = Self::new(11.0, false, FAINT);
    pub const TICK: Self = Self::new(11.5, false, FAINT);
    pub const LABEL: Self = Self::new(12.0, false, INK);
    pub const PANEL: Self = Self::new(13.0, true, INK);
    pub const SUBTITLE: Self = Self::new(13.0, false, FAINT);
    pub const TITLE: Self = Self::new(18.0, true, INK);

    const fn new(size: f64, bold: bool, colour: Colour) -> Self {
        Self { size, bold, colour }
    }

    /// In the ink that reads best on a colour.
    pub fn on(self, ground: Colour) -> Self {
        Self::new(self.size, self.bold, palette::ink_on(ground))
    }

    pub fn left(self) -> TextStyle<'static> {
        let weight = if self.bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        };
        TextStyle {
            font: FontDesc::new("inherit".into(), (self.size * DOTS).floor(), weight),
            color: self.colour.to_backend_color(),
            pos: Pos::new(HPos::Left, VPos::Center),
        }
    }

    pub fn centred(self) -> TextStyle<'static> {
        self.left().pos(Pos::new(HPos::Center, VPos::Center))
    }

    pub fn above(self) -> TextStyle<'static> {
        self.left().pos(Pos::new(HPos::Center, VPos::Bottom))
    }

    pub fn width(self, text: &str) -> f64 {
        lay_out(text, self.size, self.bold, &[]).width
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max)
    }

    /// The text on at most so many lines, cut short if it needs more. Users' text always passes here.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> String {
        let fits = |line: &str| self.width(line.trim_end()) <= width + 1e-6;
        let mut lines: Vec<String> = Vec::new();
        for word in words(&one_line(text)) {
            let is_full = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_full || fits(&format!("{line}{word}")) => *line += word,
                _ => lines.push(word.to_owned()),
            }
        }
        let cut = |line: &String| {
            let lengths = (1..=line.chars().count().min(300)).rev();
            let mut cuts = lengths.map(|letters| shorten(line.trim_end(), letters));
            cuts.find(|cut| fits(cut)).unwrap_or_default()
        };
        Vec::from_iter(lines.iter().map(cut)).join("\n")
    }
}

/// Of wrapped text.
pub fn height(text: &str) -> f64 {
    LEADING * text.lines().count() as f64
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
