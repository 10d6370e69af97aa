//! Colours that colour-blind readers can tell apart.

use plotters::style::RGBColor;

pub type Colour = RGBColor;

pub const PAPER: Colour = RGBColor(255, 255, 255);
pub const INK: Colour = RGBColor(31, 36, 48);
pub const FAINT: Colour = RGBColor(91, 98, 112);
pub const GREY: Colour = RGBColor(160, 166, 178);
pub const RULE: Colour = RGBColor(223, 226, 232);
pub const BLANK: Colour = RGBColor(236, 237, 240);

/// Okabe and Ito's palette. The first two are the attacker's and the defender's.
const DISTINCT: [Colour; 7] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];

pub fn distinct(at: usize) -> Colour {
    DISTINCT[at % DISTINCT.len()]
}

/// The same, but blue first, for things that are not sides.
pub fn series(at: usize) -> Colour {
    distinct(if at < 2 { 1 - at } else { at })
}

pub fn css(RGBColor(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A row of a results table. Row 0 is no effect.
pub fn row(row: usize, top: usize) -> Colour {
    let along = row.saturating_sub(1) as f64 / top.saturating_sub(1).max(1) as f64;
    if row == 0 {
        RULE
    } else {
        shade(colorous::VIRIDIS, 1.0 - along)
    }
}

/// Brewer's red to blue, from −1 (the defender's blue) to 1 (the attacker's red).
pub fn diverging(advantage: f64) -> Colour {
    shade(colorous::RED_BLUE, 0.5 - 0.42 * advantage.clamp(-1.0, 1.0))
}

fn shade(gradient: colorous::Gradient, along: f64) -> Colour {
    let colour = gradient.eval_continuous(along);
    RGBColor(colour.r, colour.g, colour.b)
}

/// The ink that reads best on a colour. One of black and white always reaches 4.5 to 1.
pub fn ink_on(ground: Colour) -> Colour {
    let inks = [INK, PAPER].into_iter();
    let mut legible = inks.filter(|&ink| contrast(ink, ground) >= 4.5);
    legible.next().unwrap_or(RGBColor(0, 0, 0))
}

/// As the Web Content Accessibility Guidelines define it.
fn contrast(one: Colour, other: Colour) -> f64 {
    let luminance = |RGBColor(red, green, blue): Colour| {
        let [red, green, blue] = [red, green, blue].map(|byte| match f64::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    };
    let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    ratio.max(1.0 / ratio)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_on_any_colour_can_be_read() {
        assert!((contrast(RGBColor(0, 0, 0), PAPER) - 21.0).abs() < 1e-9);
        assert!((contrast(RGBColor(118, 118, 118), PAPER) - 4.54).abs() < 0.01);
        let shades = (-100..=100).map(|at| diverging(f64::from(at) / 100.0));
        for ground in shades.chain((0..=100).map(|at| row(at, 100))) {
            assert!(contrast(ink_on(ground), ground) >= 4.5, "{ground:?}");
        }
    }
}
