//! The headings of rows and columns: ratios such as `3:1`, and numbers or bands such as `-4,3`.

use crate::sheet::unmarked;

/// No table has a number further from 0, and sums of such stay far from overflowing.
const MOST: f64 = 1e6;
const OR_LESS: [&str; 7] = [
    "or less",
    "or fewer",
    "or lower",
    "or worse",
    "or under",
    "and under",
    "-",
];
const OR_MORE: [&str; 9] = [
    "or more",
    "or higher",
    "or greater",
    "or better",
    "or over",
    "and over",
    "and up",
    "and above",
    "+",
];

/// The values that a heading stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    pub low: f64,
    pub high: f64,
    /// It stands for everything under `low` too.
    pub is_open_below: bool,
}

/// What the words around a heading's numbers say.
#[derive(Default)]
struct OpenEnd {
    is_below: bool,
    /// -1 for `<2` and 1 for `>6`, which leave out the number itself.
    step: f64,
}

impl Heading {
    /// `1:2`, `1-2`, `3:2`, `1.5:1`, `6:1+` or `150%`.
    pub fn ratio(text: &str) -> Option<Self> {
        let (text, end) = open_end(text);
        let text = match text.strip_suffix('%') {
            Some(percent) => format!("{}:100", Self::band(&percent.replace('%', ""))?.low),
            None => text.replace(" to ", ":").replace(',', "."),
        };
        let (over, under) = text.split_once([':', '-', '/'])?;
        let [over, under] = [number(over)?, number(under)?];
        let ratio = over / under * (1.0 + 1e-6 * end.step);
        (over > 0.0 && under > 0.0).then_some(Self {
            low: ratio,
            high: ratio,
            is_open_below: end.is_below,
        })
    }

    /// `-2`, `41+`, `0 or less`, `<=-11`, `3-5` or `-4,3`.
    pub fn band(text: &str) -> Option<Self> {
        let (text, end) = open_end(text);
        let [low, high] = match number(&text) {
            Some(only) => [only + end.step; 2],
            None => ends(&text)?,
        };
        Some(Self {
            low,
            high,
            is_open_below: end.is_below,
        })
    }

    /// The least value that reaches it.
    pub fn least(self) -> f64 {
        match self.is_open_below {
            true => f64::NEG_INFINITY,
            false => self.low,
        }
    }
}

pub fn is_heading(text: &str) -> bool {
    Heading::band(text).or(Heading::ratio(text)).is_some()
}

/// Whether it can only be a ratio.
pub fn is_a_ratio(text: &str) -> bool {
    Heading::ratio(text).is_some_and(|ratio| text.contains([':', '%']) || ratio.low == 1.0)
}

pub fn is_negative(text: &str) -> bool {
    Heading::band(text).is_some_and(|band| band.low < 0.0)
}

fn open_end(text: &str) -> (String, OpenEnd) {
    let text = unmarked(text).to_lowercase();
    let text = text.replace('≤', "<=").replace('≥', ">=");
    let end = |is_below, step| OpenEnd { is_below, step };
    let before = [
        ("<=", end(true, 0.0)),
        (">=", end(false, 0.0)),
        ("<", end(true, -1.0)),
        (">", end(false, 1.0)),
        ("less than", end(true, -1.0)),
        ("more than", end(false, 1.0)),
    ];
    for (sign, end) in before {
        if let Some(rest) = text.strip_prefix(sign) {
            return (rest.trim().to_owned(), end);
        }
    }
    for (endings, is_below) in [(&OR_LESS[..], true), (&OR_MORE[..], false)] {
        if let Some(rest) = endings.iter().find_map(|words| text.strip_suffix(words)) {
            return (rest.trim().to_owned(), end(is_below, 0.0));
        }
    }
    (text, OpenEnd::default())
}

fn number(text: &str) -> Option<f64> {
    // Percentile dice show 100 as two noughts.
    let text = if text.trim() == "00" {
        "100"
    } else {
        text.trim()
    };
    let text = text.replace('½', ".5");
    let is_plain = text.bytes().all(|c| b"0123456789.+-".contains(&c)) && !text.ends_with('.');
    let number: f64 = text.parse().ok().filter(|_| is_plain)?;
    (number.abs() <= MOST).then_some(number)
}

/// The lowest and the highest of two ends, or of a run such as `1,2,3`.
fn ends(text: &str) -> Option<[f64; 2]> {
    let mut joined = text.replace("..", ",").replace("to", ",").replace('/', ",");
    if !joined.contains(',') {
        // A dash at the very start is a minus sign.
        let (dash, _) = joined.match_indices('-').find(|(at, _)| *at > 0)?;
        joined.replace_range(dash..=dash, ",");
    }
    let mut numbers: Vec<f64> = Vec::new();
    for part in joined.split(',').map(str::trim) {
        let (number, first) = (number(part)?, numbers.first().copied().unwrap_or(0.0));
        // `-1 to 1` cannot mean -1 twice.
        let takes_the_sign = first < 0.0 && !part.starts_with(['+', '-']) && number != -first;
        numbers.push(if takes_the_sign { -number } else { number });
    }
    let is_a_run = numbers.array_windows().all(|[a, b]| (a - b).abs() == 1.0);
    let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
    // `3-1` is a ratio, and no band.
    let is_in_order = first <= last || first <= 0.0;
    ((numbers.len() == 2 || is_a_run) && is_in_order).then(|| [first.min(last), first.max(last)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_are_read_as_they_are_printed() {
        for (text, low, high) in [
            ("-2", -2.0, -2.0),
            ("+3", 3.0, 3.0),
            ("41+", 41.0, 41.0),
            ("<=-11", -11.0, -11.0),
            (">6", 7.0, 7.0),
            ("-4,3", -4.0, -3.0),
            ("-4--3", -4.0, -3.0),
            ("-3,-4", -4.0, -3.0),
            ("-1 to 1", -1.0, 1.0),
            ("+2/3", 2.0, 3.0),
            ("6..8", 6.0, 8.0),
            ("1,2,3", 1.0, 3.0),
            ("1½", 1.5, 1.5),
            ("91-00", 91.0, 100.0),
            ("More than 6", 7.0, 7.0),
        ] {
            let band = Heading::band(text).unwrap();
            assert_eq!((band.low, band.high), (low, high), "{text}");
        }
        assert!(Heading::band("0 or Less").unwrap().is_open_below);
        for text in ["3-1", "1,2,9", "1e3", "inf", "2d6", "", "-", "Die"] {
            assert_eq!(Heading::band(text), None, "{text}");
        }
    }

    #[test]
    fn ratios_are_read_as_they_are_printed() {
        for text in [
            "3:2", "3-2", "1.5:1", "1,5:1", "3 to 2", "3:2+", "≥3:2", "3:02", "150%", "150-199%",
        ] {
            assert_eq!(Heading::ratio(text).unwrap().low, 1.5, "{text}");
        }
        assert_eq!(Heading::ratio("1:0"), None);
    }
}
