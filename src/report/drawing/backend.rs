//! plotters' SVG and bitmap back ends as one type, so that its generic code is compiled once.
//!
//! It adds what they lack: text of several lines, letters from spare fonts, and smooth curves.

use std::convert::Infallible;

use ab_glyph::{Font, FontArc};
use plotters::prelude::*;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendStyle, BackendTextStyle, DrawingErrorKind};
use rustc_hash::FxHashMap;

use super::text::{self, LEADING};

/// plotters places things on whole numbers, so it works in dots: so many to a blog's pixel.
pub const DOTS: f64 = 8.0;

pub fn dots(pixels: f64) -> i32 {
    // The nudge sends a tie the same way on every system, whatever its last bit.
    (pixels * DOTS + 1e-6).round() as i32
}

type Dot = (i32, i32);
type Done = Result<(), DrawingErrorKind<Infallible>>;

/// Both draw in memory, which cannot fail.
pub enum Backend<'a> {
    Svg(SVGBackend<'a>),
    Bitmap(Bitmap<'a>),
}

pub struct Bitmap<'a> {
    pub pixels: BitMapBackend<'a>,
    pub dots_to_a_pixel: i32,
    pub spare_fonts: &'a [FontArc],
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    /// A chart is as long as it turns out to be.
    fn get_size(&self) -> (u32, u32) {
        (1 << 28, 1 << 28)
    }

    fn ensure_prepared(&mut self) -> Done {
        Ok(())
    }

    fn present(&mut self) -> Done {
        Ok(())
    }

    fn draw_pixel(&mut self, at: Dot, colour: BackendColor) -> Done {
        self.draw_rect(at, (at.0 + 1, at.1 + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: Dot, to: Dot, style: &S, fill: bool) -> Done {
        match self {
            Self::Svg(svg) => drop(svg.draw_rect(from, to, &style.color(), fill)),
            Self::Bitmap(own) => {
                let (from, to) = (own.pixel(from), own.pixel(to));
                _ = own.pixels.draw_rect(from, to, &style.color(), fill);
            }
        }
        Ok(())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Dot, to: Dot, style: &S) -> Done {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Dot>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Done {
        let path = Vec::from_iter(path);
        match self {
            Self::Svg(svg) => drop(svg.draw_path(path, style)),
            Self::Bitmap(bitmap) => bitmap.path(&path, style.stroke_width(), style.color()),
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): Dot) -> Done {
        let (size, leading) = (style.size(), LEADING * DOTS);
        let depth = leading * text.matches('\n').count() as f64;
        let mut baseline = f64::from(y)
            + match style.anchor().v_pos {
                VPos::Top => 0.86 * size,
                VPos::Center => 0.36 * size - depth / 2.0,
                VPos::Bottom => -0.3 * size - depth,
            };
        for line in text.split('\n') {
            match self {
                _ if line.is_empty() => {}
                Self::Svg(svg) => {
                    // plotters divides the size by 1.24, and sets text 0.76 em below its top.
                    let font = FontDesc::new("inherit".into(), 1.24 * size, style.style());
                    let mut own = TextStyle::from(font);
                    (own.color, own.pos.h_pos) = (style.color(), style.anchor().h_pos);
                    drop(svg.draw_text(line, &own, (x, (baseline - 0.76 * size) as i32)));
                }
                Self::Bitmap(bitmap) => bitmap.text(line, style, (x, baseline as i32)),
            }
            baseline += leading;
        }
        Ok(())
    }
}

impl Bitmap<'_> {
    fn pixel(&self, (x, y): Dot) -> Dot {
        let size = self.dots_to_a_pixel;
        ((x + size / 2) / size, (y + size / 2) / size)
    }

    /// With round ends and corners. plotters draws it in dots, and each pixel takes their share.
    fn path(&mut self, path: &[Dot], width: u32, colour: BackendColor) {
        let (size, pixels) = (self.dots_to_a_pixel, FxHashMap::default());
        let mut cover = Cover { size, pixels };
        for ends in path.windows(2) {
            drop(cover.draw_line(ends[0], ends[1], &Color::stroke_width(&BLACK, width)));
        }
        for &corner in path {
            drop(cover.draw_circle(corner, width / 2, &BLACK.filled(), true));
        }
        for (pixel, dots) in cover.pixels {
            let share = f64::from(dots.count_ones()) / f64::from(size * size);
            drop(self.pixels.draw_pixel(pixel, colour.mix(share)));
        }
    }

    fn text(&mut self, line: &str, style: &impl BackendTextStyle, at: Dot) {
        let size = style.size() / f64::from(self.dots_to_a_pixel);
        let is_bold = matches!(style.style(), FontStyle::Bold);
        let run = text::lay_out(line, size, is_bold, self.spare_fonts);
        let before = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => run.width / 2.0,
            HPos::Right => run.width,
        };
        let ((x, y), ink) = (self.pixel(at), style.color());
        for (font, mut glyph) in run.glyphs {
            glyph.position.x -= before as f32;
            let Some(outline) = font.outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            let (left, top) = (x + corner.x as i32, y + corner.y as i32);
            outline.draw(|across, down, share| {
                let pixel = (left + across as i32, top + down as i32);
                _ = self.pixels.draw_pixel(pixel, ink.mix(share.into()));
            });
        }
    }
}

/// The dots that one shape covers in each pixel, as bits.
struct Cover {
    size: i32,
    pixels: FxHashMap<Dot, u32>,
}

impl DrawingBackend for Cover {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (1 << 28, 1 << 28)
    }

    fn ensure_prepared(&mut self) -> Done {
        Ok(())
    }

    fn present(&mut self) -> Done {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): Dot, colour: BackendColor) -> Done {
        if colour.alpha >= 0.5 && x >= 0 && y >= 0 {
            let pixel = self.pixels.entry((x / self.size, y / self.size));
            *pixel.or_default() |= 1 << (y % self.size * self.size + x % self.size);
        }
        Ok(())
    }
}
