//! The embedded font, DejaVu Sans, and how much room text takes in it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontArc, Glyph, PxScale, ScaleFont, point};

static REGULAR: LazyLock<FontArc> = LazyLock::new(|| embedded(dejavu::sans::regular()));
static BOLD: LazyLock<FontArc> = LazyLock::new(|| embedded(dejavu::sans::bold()));

fn embedded(bytes: &'static [u8]) -> FontArc {
    FontArc::try_from_slice(bytes).expect("the embedded font")
}

fn has(font: &impl Font, letter: char) -> bool {
    font.glyph_id(letter).0 != 0
}

pub fn is_embedded(letter: char) -> bool {
    has(&*REGULAR, letter) || letter.is_control()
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
    for letter in text.chars() {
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
