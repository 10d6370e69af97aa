//! A canvas as SVG.

use maud::html;

use super::canvas::{Canvas, Mark};
use super::palette::css;
use crate::words::joined;

/// Verdana is as wide as DejaVu Sans, and is on most machines that lack it.
const STYLE: &str = "font-family=\"DejaVu Sans,Verdana,sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\"";

pub fn element(canvas: &Canvas, attribute: &str) -> String {
    let (width, height) = (canvas.width.round(), canvas.bottom.round());
    let marks: String = canvas.marks.iter().map(mark).collect();
    format!(
        "<svg {attribute} width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" {STYLE}>\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{marks}</svg>\n"
    )
}

fn mark(mark: &Mark) -> String {
    // The nudge sends a tie the same way on every system, whatever its last bit.
    let short = |length: f64| (length * 10.0 + 1e-6).round() / 10.0;
    let element = match mark {
        Mark::Block { from, to, colour } => html! {
            rect x=(short(from.x)) y=(short(from.y)) width=(short(to.x - from.x))
                height=(short(to.y - from.y)) fill=(css(*colour)) {}
        },
        Mark::Line {
            spots,
            width,
            colour,
        } => {
            let spots = spots.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y));
            html! { polyline points=(joined(spots, " ")) fill="none" stroke=(css(*colour)) stroke-width=(width) {} }
        }
        Mark::Text { at, text, style } => {
            let anchor = [None, Some("middle"), Some("end")][(style.anchor * 2.0) as usize];
            html! {
                text x=(short(at.x)) y=(short(at.y)) font-size=(short(style.size)) fill=(css(style.colour))
                    text-anchor=[anchor] font-weight=[style.bold.then_some("bold")] { (text) }
            }
        }
    };
    element.into_string()
}
