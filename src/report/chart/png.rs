//! A canvas as PNG.

use ab_glyph::{Font, FontArc, point};

use super::canvas::{Canvas, Mark, Spot, Type, spot};
use super::palette::{Colour, PAPER};
use super::{WIDTH, font};

pub fn file(canvas: &Canvas, spares: &[FontArc]) -> Vec<u8> {
    let is_huge = canvas.width.max(canvas.bottom) > 3.0 * WIDTH;
    let scale = if is_huge { 1.5 } else { 2.0 };
    let width = (canvas.width * scale).round() as usize;
    let height = (canvas.bottom * scale).round() as usize;
    let mut bitmap = Bitmap {
        width,
        pixels: vec![PAPER; width * height],
    };
    let scaled = |at: &Spot| spot(at.x * scale, at.y * scale);
    for mark in &canvas.marks {
        match mark {
            Mark::Block { from, to, colour } => bitmap.block(scaled(from), scaled(to), *colour),
            Mark::Line {
                spots,
                width,
                colour,
            } => {
                for ends in spots.windows(2) {
                    bitmap.stroke(
                        scaled(&ends[0]),
                        scaled(&ends[1]),
                        width * scale / 2.0,
                        *colour,
                    );
                }
            }
            Mark::Text { at, text, style } => bitmap.text(scaled(at), text, *style, scale, spares),
        }
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_filter(png::Filter::Up);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(bitmap.pixels.as_flattened()))
        .expect("a picture of the size declared, to memory");
    file
}

/// Drawing off its edge does nothing.
struct Bitmap {
    width: usize,
    pixels: Vec<Colour>,
}

impl Bitmap {
    fn blend(&mut self, x: i32, y: i32, colour: Colour, cover: f64) {
        if cover <= 0.0 || y < 0 || !(0..self.width as i32).contains(&x) {
            return;
        }
        let Some(pixel) = self.pixels.get_mut(y as usize * self.width + x as usize) else {
            return;
        };
        for (old, new) in pixel.iter_mut().zip(colour) {
            let change = (f64::from(new) - f64::from(*old)) * cover.min(1.0);
            *old = (f64::from(*old) + change + 0.5) as u8;
        }
    }

    fn block(&mut self, from: Spot, to: Spot, colour: Colour) {
        let right = (to.x.round() as usize).min(self.width);
        let left = (from.x.round() as usize).min(right);
        let rows = self.pixels.chunks_mut(self.width);
        for row in rows
            .take(to.y.round() as usize)
            .skip(from.y.round() as usize)
        {
            row[left..right].fill(colour);
        }
    }

    /// Covers each pixel by how near it is to the line.
    fn stroke(&mut self, from: Spot, to: Spot, radius: f64, colour: Colour) {
        let length = from.distance(to);
        // Short pieces have few pixels around them.
        if length > 64.0 {
            let middle = from.towards(to, 0.5);
            self.stroke(from, middle, radius, colour);
            return self.stroke(middle, to, radius, colour);
        }
        let around =
            |a: f64, b: f64| (a.min(b) - radius) as i32 - 1..=(a.max(b) + radius) as i32 + 1;
        for y in around(from.y, to.y) {
            for x in around(from.x, to.x) {
                let pixel = spot(f64::from(x) + 0.5, f64::from(y) + 0.5);
                let along =
                    (pixel.x - from.x) * (to.x - from.x) + (pixel.y - from.y) * (to.y - from.y);
                let nearest =
                    from.towards(to, (along / (length * length).max(1e-9)).clamp(0.0, 1.0));
                self.blend(x, y, colour, radius + 0.5 - pixel.distance(nearest));
            }
        }
    }

    fn text(&mut self, at: Spot, text: &str, style: Type, scale: f64, spares: &[FontArc]) {
        let run = font::lay_out(text, style.size * scale, style.bold, spares);
        let start = point(
            (at.x - run.width * style.anchor) as f32,
            at.y.round() as f32,
        );
        for (font, mut glyph) in run.glyphs {
            glyph.position += start;
            let Some(outline) = font.outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|across, down, cover| {
                let x = corner.x as i32 + across as i32;
                let y = corner.y as i32 + down as i32;
                self.blend(x, y, style.colour, cover.into());
            });
        }
    }
}
