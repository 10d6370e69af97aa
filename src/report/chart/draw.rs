//! Draws a chart with plotters. Its bitmap lines are jagged and its text unevenly spaced, so those
//! are blended pixel by pixel.

use std::collections::HashMap;

use ab_glyph::{Font, point};
use plotters::prelude::{
    BitMapBackend, Color, DrawingBackend, FontStyle, FontTransform, IntoFont, RGBColor, SVGBackend,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Shape, Spot, Type, WIDTH};
use super::palette::{Colour, PAPER};
use super::{Chart, font};

/// Half the height of a small letter, in ems.
const HALF_X: f64 = 0.273;
/// plotters takes a font's size to be this many ems.
const EMS: f64 = 1.24;

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn pixel((x, y): Spot, scale: f64) -> (i32, i32) {
    ((x * scale).round() as i32, (y * scale).round() as i32)
}

impl Chart {
    /// Pixels to the unit, and the size in pixels.
    fn size(&self) -> (f64, (u32, u32)) {
        let scale = if self.canvas.width.max(self.canvas.bottom) > 3.0 * WIDTH {
            1.5
        } else {
            2.0
        };
        let (width, height) = pixel((self.canvas.width, self.canvas.bottom), scale);
        (scale, (width as u32, height as u32))
    }

    pub fn png(&self) -> Vec<u8> {
        let (scale, size) = self.size();
        let mut pixels = vec![255; size.0 as usize * size.1 as usize * 3];
        let mut bitmap = Bitmap(BitMapBackend::with_buffer(&mut pixels, size));
        let scaled = |&(x, y): &Spot| (x * scale, y * scale);
        for shape in &self.canvas.shapes {
            match shape {
                Shape::Block(from, to, colour) => {
                    bitmap.block(pixel(*from, scale), pixel(*to, scale), *colour)
                }
                Shape::Line(spots, width, colour) => bitmap.line(
                    &spots.iter().map(scaled).collect::<Vec<_>>(),
                    width * scale / 2.0,
                    *colour,
                ),
                Shape::Dot(spot, radius, colour) => {
                    bitmap.line(&[scaled(spot); 2], radius * scale, *colour)
                }
                Shape::Text(spot, text, style) => bitmap.text(
                    scaled(spot),
                    text,
                    Type {
                        size: style.size * scale,
                        ..*style
                    },
                ),
            }
        }
        drop(bitmap);
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels));
        written.expect("a picture of the size declared, to memory");
        file
    }

    pub fn svg(&self) -> String {
        let ((scale, size), mut text) = (self.size(), String::new());
        let mut svg = SVGBackend::with_string(&mut text, size);
        let paper = Shape::Block((0.0, 0.0), (self.canvas.width, self.canvas.bottom), PAPER);
        let drawn = [&paper]
            .into_iter()
            .chain(&self.canvas.shapes)
            .try_for_each(|shape| match shape {
                Shape::Block(from, to, colour) => svg.draw_rect(
                    pixel(*from, scale),
                    pixel(*to, scale),
                    &rgb(*colour).filled(),
                    true,
                ),
                Shape::Line(spots, width, colour) => {
                    let stroke = rgb(*colour).stroke_width((width * scale).round() as u32);
                    svg.draw_path(spots.iter().map(|&spot| pixel(spot, scale)), &stroke)
                }
                Shape::Dot(spot, radius, colour) => svg.draw_circle(
                    pixel(*spot, scale),
                    (radius * scale) as u32,
                    &rgb(*colour).filled(),
                    true,
                ),
                Shape::Text(spot, text, style) => {
                    let weight = if style.bold {
                        FontStyle::Bold
                    } else {
                        FontStyle::Normal
                    };
                    // Verdana is as wide as DejaVu Sans, and is on most machines that lack it.
                    let font = (
                        "DejaVu Sans,Verdana,sans-serif",
                        style.size * scale * EMS,
                        weight,
                    )
                        .into_font();
                    let font = font.transform(if style.turned {
                        FontTransform::Rotate270
                    } else {
                        FontTransform::None
                    });
                    let anchor =
                        [HPos::Left, HPos::Center, HPos::Right][(style.anchor * 2.0) as usize];
                    svg.draw_text(
                        text,
                        &font
                            .color(&rgb(style.colour))
                            .pos(Pos::new(anchor, VPos::Center)),
                        pixel(*spot, scale),
                    )
                }
            });
        drawn
            .and_then(|()| svg.present())
            .expect("drawing to memory");
        drop(svg);
        text
    }

    /// For a page, where SVG needs no namespace and defaults can be left out.
    pub fn inline_svg(&self) -> String {
        // Quotation marks in users' text are escaped, so these match only attributes.
        let svg = self.svg().replacen(
            " xmlns=\"http://www.w3.org/2000/svg\"",
            " font-family='DejaVu Sans,Verdana,sans-serif'",
            1,
        );
        [
            " font-family=\"DejaVu Sans,Verdana,sans-serif\"",
            " opacity=\"1\"",
            " stroke=\"none\"",
        ]
        .iter()
        .fold(svg, |svg, needless| svg.replace(needless, ""))
    }
}

/// Drawing off the edge does nothing, and nothing else can fail in memory.
struct Bitmap<'a>(BitMapBackend<'a>);

impl Bitmap<'_> {
    fn blend(&mut self, at: (i32, i32), colour: Colour, cover: f64) {
        let _ = self
            .0
            .draw_pixel(at, rgb(colour).mix(cover.min(1.0)).to_backend_color());
    }

    fn block(&mut self, from: (i32, i32), to: (i32, i32), colour: Colour) {
        if from.0 < to.0 && from.1 < to.1 {
            let _ = self.0.draw_rect(from, to, &rgb(colour).filled(), true);
        }
    }

    fn line(&mut self, spots: &[Spot], radius: f64, colour: Colour) {
        let mut covers: HashMap<(i32, i32), f64> = HashMap::new();
        for pair in spots.windows(2) {
            let ((x0, y0), (dx, dy)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
            let (pieces, reach) = ((dx.hypot(dy) / 8.0).ceil().max(1.0), radius as i32 + 6);
            for piece in 0..=pieces as usize {
                let (cx, cy) = pixel(
                    (
                        x0 + dx * piece as f64 / pieces,
                        y0 + dy * piece as f64 / pieces,
                    ),
                    1.0,
                );
                for (x, y) in (cx - reach..=cx + reach)
                    .flat_map(|x| (cy - reach..=cy + reach).map(move |y| (x, y)))
                {
                    let (px, py) = (f64::from(x) + 0.5 - x0, f64::from(y) + 0.5 - y0);
                    let along =
                        ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
                    let cover = radius + 0.5
                        - ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt();
                    if cover > 0.0 {
                        covers
                            .entry((x, y))
                            .and_modify(|most| *most = most.max(cover))
                            .or_insert(cover);
                    }
                }
            }
        }
        covers
            .into_iter()
            .for_each(|(at, cover)| self.blend(at, colour, cover));
    }

    fn text(&mut self, spot: Spot, text: &str, style: Type) {
        let ((glyphs, width), (x, y)) = (
            font::lay_out(text, style.size, style.bold),
            pixel(spot, 1.0),
        );
        for mut glyph in glyphs {
            glyph.position += point(
                -(width * style.anchor) as f32,
                (HALF_X * style.size).round() as f32,
            );
            let Some(outline) = font::font(style.bold).outline_glyph(glyph) else {
                continue;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|across, down, cover| {
                let (across, down) = (
                    corner.x as i32 + across as i32,
                    corner.y as i32 + down as i32,
                );
                let at = if style.turned {
                    (x + down, y - across)
                } else {
                    (x + across, y + down)
                };
                self.blend(at, style.colour, cover.into());
            });
        }
    }
}
