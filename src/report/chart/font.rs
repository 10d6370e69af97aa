//! The embedded font, DejaVu Sans, and how much room text takes in it.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded font"))
});

pub fn font(bold: bool) -> &'static FontRef<'static> {
    &FONTS[usize::from(bold)]
}

/// The glyphs along a baseline from 0, and where they end. `size` is the em, as in CSS.
pub fn lay_out(text: &str, size: f64, bold: bool) -> (Vec<Glyph>, f64) {
    let font = font(bold);
    let scale =
        PxScale::from(size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0));
    let (font, mut glyphs, mut x) = (font.as_scaled(scale), Vec::<Glyph>::new(), 0.0);
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        x += glyphs.last().map_or(0.0, |before| font.kern(before.id, id));
        glyphs.push(id.with_scale_and_position(scale, point(x, 0.0)));
        x += font.h_advance(id);
    }
    (glyphs, x.into())
}
