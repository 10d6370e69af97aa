//! The embedded font, DejaVu Sans, and how much room text takes in it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

static REGULAR: LazyLock<FontRef> = LazyLock::new(|| embedded(dejavu::sans::regular()));
static BOLD: LazyLock<FontRef> = LazyLock::new(|| embedded(dejavu::sans::bold()));

fn embedded(bytes: &[u8]) -> FontRef<'_> {
    FontRef::try_from_slice(bytes).expect("the embedded font")
}

/// Glyphs along a baseline from 0.
pub struct Run {
    pub font: &'static FontRef<'static>,
    pub glyphs: Vec<Glyph>,
    pub width: f64,
}

/// `size` is the em, as in CSS.
pub fn lay_out(text: &str, size: f64, bold: bool) -> Run {
    let font: &FontRef = if bold { &BOLD } else { &REGULAR };
    let ems = font.height_unscaled() / font.units_per_em().unwrap_or(2048.0);
    let scale = PxScale::from(size as f32 * ems);
    let scaled = font.as_scaled(scale);
    let mut glyphs: Vec<Glyph> = Vec::new();
    let mut x = 0.0;
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(before) = glyphs.last() {
            x += scaled.kern(before.id, id);
        }
        glyphs.push(id.with_scale_and_position(scale, point(x, 0.0)));
        x += scaled.h_advance(id);
    }
    Run {
        font,
        glyphs,
        width: x.into(),
    }
}
