//! A chart's words and figures, and how plotters draws them at a width, as PNG or SVG.

mod backend;
pub mod bars;
pub mod heatmap;
pub mod histogram;
pub mod lines;
mod page;
pub mod palette;
pub mod plot;
pub mod shades;
pub mod stacks;
mod text;

use std::collections::BTreeSet;

use ab_glyph::FontArc;
use maud::{PreEscaped, html};
use plotters::prelude::{BitMapBackend, SVGBackend};

pub use text::needs_shaping;

use self::backend::{Backend, Bitmap, DOTS, dots};
use self::page::{Drawn, Page};
use self::text::Type;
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
    pub(super) picture: Box<Picture>,
}

#[derive(Clone)]
pub enum Picture {
    Bars(bars::Bars),
    Heatmap(heatmap::Heatmap),
    Histogram(histogram::Histogram),
    Lines(lines::Lines),
    Stacks(stacks::Stacks),
}

impl Chart {
    pub(super) fn new(name: &'static str, title: &str, picture: Picture) -> Self {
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
    }

    /// For someone who cannot see it.
    pub fn description(&self) -> String {
        format!("{}. {}", self.title, self.subtitle)
            .trim_end()
            .to_owned()
    }

    /// The letters that a PNG cannot draw with the embedded font alone.
    pub fn unusual_letters(&self) -> BTreeSet<char> {
        let (shapes, _) = self.shapes(self.file_width());
        shapes.chars().filter(|&c| text::is_unusual(c)).collect()
    }

    /// With fonts for letters that the embedded one lacks.
    pub fn png(&self, spare_fonts: &[FontArc]) -> Vec<u8> {
        let width = self.file_width();
        let (_, height) = self.shapes(width);
        let is_huge = width.max(height) > 3.0 * WIDTH;
        let dots_to_a_pixel = if is_huge { 5 } else { 4 };
        let [across, down] = [width, height].map(|length| (dots(length) / dots_to_a_pixel) as u32);
        let mut white = vec![u8::MAX; 3 * across as usize * down as usize];
        let pixels = BitMapBackend::with_buffer(&mut white, (across, down));
        let bitmap = Bitmap {
            pixels,
            dots_to_a_pixel,
            spare_fonts,
        };
        self.draw_on(Backend::Bitmap(bitmap), width);

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, across, down);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::Up);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&white))
            .expect("a picture of the size declared, to memory");
        file
    }

    pub fn svg(&self) -> String {
        self.svg_element(self.file_width(), None)
    }

    /// For a page, whose style shows whichever of the two layouts fits.
    pub fn inline_svg(&self) -> String {
        self.svg_element(WIDTH, Some("wide")) + &self.svg_element(NARROW, Some("narrow"))
    }

    /// A file, unlike a page, can grow to hold a wide heatmap.
    fn file_width(&self) -> f64 {
        match &*self.picture {
            Picture::Heatmap(heatmap) => heatmap.width().max(WIDTH).ceil(),
            _ => WIDTH,
        }
    }

    /// One without a class is a file, which has to describe itself.
    fn svg_element(&self, width: f64, class: Option<&str>) -> String {
        let (shapes, height) = self.shapes(width);
        let is_a_file = class.is_none();
        // Verdana is as wide as DejaVu Sans, and is on most machines that lack it.
        let element = html! {
            svg xmlns=[is_a_file.then_some("http://www.w3.org/2000/svg")] class=[class]
                width=(width) height=(height) viewBox={ "0 0 " (dots(width)) " " (dots(height)) }
                font-family="DejaVu Sans,Verdana,sans-serif" stroke-linecap="round" stroke-linejoin="round" {
                @if is_a_file { title { (text::one_line(&self.description())) } }
                rect width="100%" height="100%" fill="#fff" {}
                (PreEscaped(shapes))
            }
        };
        element.into_string()
    }

    /// What goes inside an `svg` element, and the height that it turns out to need.
    fn shapes(&self, width: f64) -> (String, f64) {
        let mut svg = String::new();
        let backend = Backend::Svg(SVGBackend::with_string(&mut svg, (0, 0)));
        let height = self.draw_on(backend, width);
        let (_, inside) = svg.split_once('>').unwrap_or_default();
        (inside.trim_end_matches("</svg>\n").to_owned(), height)
    }

    /// Gives its height.
    fn draw_on(&self, backend: Backend, width: f64) -> f64 {
        let mut page = Page::new(backend, width);
        self.draw(&mut page).expect("a chart drawn in memory");
        (page.bottom + 0.75 * page.left).ceil()
    }

    fn draw(&self, page: &mut Page) -> Drawn {
        page.paragraph(&self.headings.join(" – "), Type::PANEL)?;
        page.paragraph(&self.title, Type::TITLE)?;
        page.paragraph(&self.subtitle, Type::SUBTITLE)?;
        page.bottom += 10.0;
        match &*self.picture {
            Picture::Bars(bars) => bars.draw(page)?,
            Picture::Heatmap(heatmap) => heatmap.draw(page)?,
            Picture::Histogram(histogram) => histogram.draw(page)?,
            Picture::Lines(lines) => lines.draw(page)?,
            Picture::Stacks(stacks) => stacks.draw(page)?,
        }
        page.bottom += 10.0;
        page.paragraph(&self.credit, Type::LABEL)?;
        page.paragraph(&self.caption, Type::SMALL)
    }
}

#[cfg(test)]
mod tests {
    use super::plot::Ruler;
    use crate::odds::Scale;

    #[test]
    fn an_axis_has_finite_ends_whatever_its_figures() {
        for top in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, 1e12] {
            let span = Ruler::figures("", 0.0, top, Scale::Mean).span();
            assert!(span > 0.0 && span.is_finite(), "{top}");
        }
    }
}
