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

/// The ink that reads best on a colour.
pub fn ink_on([red, green, blue]: Colour) -> Colour {
    let brightness = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if brightness > 135.0 { INK } else { PAPER }
}
