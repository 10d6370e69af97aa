//! Colours that colour-blind readers can tell apart.

pub type Colour = [u8; 3];

pub const PAPER: Colour = [255, 255, 255];
pub const INK: Colour = [31, 36, 48];
pub const FAINT: Colour = [91, 98, 112];
pub const GREY: Colour = [160, 166, 178];
pub const RULE: Colour = [223, 226, 232];
pub const BLANK: Colour = [236, 237, 240];

/// Okabe and Ito's palette. The first two are the attacker's and the defender's.
const DISTINCT: [Colour; 7] = [
    [213, 94, 0],
    [0, 114, 178],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [60, 60, 60],
];

pub fn distinct(at: usize) -> Colour {
    DISTINCT[at % DISTINCT.len()]
}

/// The same, but blue first, for things that are not sides.
pub fn series(at: usize) -> Colour {
    distinct(if at < 2 { 1 - at } else { at })
}

pub fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A row of a results table. Row 0 is no effect.
pub fn row(row: usize, top: usize) -> Colour {
    let along = row.saturating_sub(1) as f64 / top.saturating_sub(1).max(1) as f64;
    if row == 0 {
        RULE
    } else {
        colorous::VIRIDIS.eval_continuous(1.0 - along).as_array()
    }
}

/// Brewer's red to blue, from −1 (the defender's blue) to 1 (the attacker's red).
pub fn diverging(lean: f64) -> Colour {
    colorous::RED_BLUE
        .eval_continuous(0.5 - 0.42 * lean.clamp(-1.0, 1.0))
        .as_array()
}

/// A colour, moved a share of the way to another.
pub fn mixed(from: Colour, to: Colour, share: f64) -> Colour {
    let mix = |from: f64, to: f64| (from + share * (to - from)).round() as u8;
    std::array::from_fn(|at| mix(from[at].into(), to[at].into()))
}

/// A colour, darkened just enough for text on paper.
pub fn legible(colour: Colour) -> Colour {
    let mut darker = (0..10).map(|tenths| mixed(colour, INK, f64::from(tenths) / 10.0));
    darker
        .find(|&own| contrast(own, PAPER) >= 4.5)
        .unwrap_or(INK)
}

/// The ink that reads best on a colour. One of black and white always reaches 4.5 to 1.
pub fn ink_on(ground: Colour) -> Colour {
    let inks = [INK, PAPER].into_iter();
    let mut legible = inks.filter(|&ink| contrast(ink, ground) >= 4.5);
    legible.next().unwrap_or([0; 3])
}

/// As the Web Content Accessibility Guidelines define it.
fn contrast(one: Colour, other: Colour) -> f64 {
    let luminance = |colour: Colour| {
        let [red, green, blue] = colour.map(|byte| match f64::from(byte) / 255.0 {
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
        assert!((contrast([0; 3], PAPER) - 21.0).abs() < 1e-9);
        assert!((contrast([0x76; 3], PAPER) - 4.54).abs() < 0.01);
        let shades = (-100..=100).map(|lean| diverging(f64::from(lean) / 100.0));
        for ground in shades.chain((0..=100).map(|at| row(at, 100))) {
            assert!(contrast(ink_on(ground), ground) >= 4.5, "{ground:?}");
        }
        for ink in DISTINCT.map(legible) {
            assert!(ink != INK && contrast(ink, PAPER) >= 4.5, "{ink:?}");
        }
    }
}
