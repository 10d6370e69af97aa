//! A number and how far it can be trusted.

/// The normal quantile for a two-sided 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;
const ALMOST_ONE: f64 = 1.0 - f64::EPSILON / 2.0;

/// A chance or a mean, with its 95% interval.
///
/// ```
/// use battleodds::{Battle, Mechanic, Options};
///
/// let odds = Battle::round(Mechanic::Scrud).odds(&Options::new())?;
/// let wins = odds.measure("result")?.chance("attacker");
/// assert!(wins.low() < wins.value() && wins.value() < wins.high());
/// # Ok::<(), battleodds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    value: f64,
    low: f64,
    high: f64,
    exact: bool,
}

/// Whether a figure is a chance or a mean, which are shown differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Chance,
    Mean,
}

impl Estimate {
    /// The best figure. An exact chance is 0 only if impossible, and 1 only if certain.
    pub fn value(self) -> f64 {
        self.value
    }

    /// The bottom of the interval: Wilson's for a chance. It equals an exact value. The
    /// mean of a single trial has no bounds, so its interval's ends are infinite.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The top of the interval. It equals an exact value.
    pub fn high(self) -> f64 {
        self.high
    }

    /// Whether it was worked out rather than simulated.
    pub fn is_exact(self) -> bool {
        self.exact
    }

    pub(crate) fn exactly(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
            exact: true,
        }
    }

    pub(crate) fn around(value: f64, margin: f64) -> Self {
        Self {
            value,
            low: value - margin,
            high: value + margin,
            exact: false,
        }
    }

    pub(crate) fn within_a_factor(value: f64, factor: f64) -> Self {
        Self {
            value,
            low: value / factor,
            high: value * factor,
            exact: false,
        }
    }

    /// The chance of something, from the weight for it and the weight against.
    pub(crate) fn share(hits: f64, misses: f64, exact: bool) -> Self {
        let n = hits + misses;
        let p = if hits > 0.0 { hits / n } else { 0.0 };
        if exact {
            return Self::exactly(if misses > 0.0 { p.min(ALMOST_ONE) } else { p });
        }
        let spread = Z_95 * Z_95;
        let centre = (hits + spread / 2.0) / (n + spread);
        let margin = Z_95 * (p * misses + spread / 4.0).sqrt() / (n + spread);
        let low = if hits > 0.0 { centre - margin } else { 0.0 };
        let high = if misses > 0.0 { centre + margin } else { 1.0 };
        Self {
            value: p,
            low,
            high,
            exact,
        }
    }

    /// The weighted mean. Its interval is the mean of the intervals, which holds even though
    /// neighbouring cells share their luck.
    pub(crate) fn blend(parts: impl IntoIterator<Item = (Self, f64)>) -> Option<Self> {
        let (mut sum, mut weights) = (Self::exactly(0.0), 0.0);
        let mut size = 0.0;
        for (part, weight) in parts {
            if weight <= 0.0 {
                continue;
            }
            size += part.value.abs() * weight;
            sum.value += part.value * weight;
            sum.low += part.low * weight;
            sum.high += part.high * weight;
            sum.exact &= part.exact;
            weights += weight;
        }
        let [value, low, high] = [sum.value, sum.low, sum.high].map(|total| total / weights);
        let mean = Self {
            value,
            low,
            high,
            exact: sum.exact,
        };
        (weights > 0.0).then(|| mean.without_residue(size / weights))
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self {
            value: self.value - other.value,
            low: self.low - other.high,
            high: self.high - other.low,
            exact: self.exact && other.exact,
        }
        .without_residue(self.value.abs())
    }

    /// Terms of some size that should cancel leave a residue of rounding, which is no advantage.
    pub(crate) fn without_residue(self, size: f64) -> Self {
        match self.value.abs() < 1e-13 * size {
            true if self.exact => Self::exactly(0.0),
            true => Self { value: 0.0, ..self },
            false => self,
        }
    }

    pub(crate) fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// For people: at most `decimals`, and no more than the interval supports.
    pub(crate) fn show(self, scale: Scale, decimals: usize) -> String {
        let suffix = if scale == Scale::Chance { "%" } else { "" };
        self.digits(scale, decimals) + suffix
    }

    /// The same with no percent sign.
    pub(crate) fn digits(self, scale: Scale, decimals: usize) -> String {
        if scale == Scale::Mean {
            let decimals = self.decimals(1.0, decimals);
            return format!("{:.decimals$}", rounded(self.value, decimals));
        }
        let percent = self.value * 100.0;
        if self.exact && (self.value == 0.0 || self.value == 1.0) {
            return format!("{percent:.0}");
        }
        let decimals = self.decimals(100.0, decimals);
        let step = 0.1_f64.powi(decimals as i32);
        // The bound quoted has to cover the whole interval.
        let bound = |far: f64| ((far * 100.0 / step).ceil() * step).max(step);
        // Two sides' chances, added up, can pass 1.
        let is_a_sum = self.value > 1.0 + 1e-9;
        if percent <= step / 2.0 {
            format!("<{:.decimals$}", bound(self.high))
        } else if percent >= 100.0 - step / 2.0 && !is_a_sum {
            format!(">{:.decimals$}", 100.0 - bound(1.0 - self.low))
        } else {
            format!("{percent:.decimals$}")
        }
    }

    /// A chance's margin in percentage points, to the digit that the chance is shown to.
    pub(crate) fn show_margin(self, decimals: usize) -> String {
        let decimals = self.decimals(100.0, decimals);
        let steps = 10_f64.powi(decimals as i32);
        format!(
            "{:.decimals$}",
            (self.margin() * 100.0 * steps).ceil() / steps
        )
    }

    /// A difference, with its sign: chances differ by percentage points.
    pub(crate) fn show_change(self, scale: Scale) -> String {
        let (unit, most, suffix) = match scale {
            Scale::Chance => (100.0, 1, " points"),
            Scale::Mean => (1.0, 2, ""),
        };
        let decimals = self.decimals(unit, most);
        let change = rounded(self.value * unit, decimals);
        let sign = if change > 0.0 { "+" } else { "" };
        format!("{sign}{change:.decimals$}{suffix}")
    }

    /// The last digit shown is the one in which the margin's first digit falls.
    fn decimals(self, unit: f64, most: usize) -> usize {
        let margin = self.margin() * unit;
        if margin > 0.0 {
            ((-(margin * 2.0).log10()).ceil() as usize).min(most)
        } else {
            most
        }
    }
}

/// Adding zero takes the sign off a negative zero.
fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    (value * scale).round_ties_even() / scale + 0.0
}

/// A limit or a goal as its author would write it: `0.1%`, `75%`.
pub fn percent(chance: f64) -> String {
    format!("{}%", (chance * 1e10).round() / 1e8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        // Both ends solve (p̂ − p)² = z² p (1 − p) / n.
        let estimate = Estimate::share(81.0, 182.0, false);
        for end in [estimate.low(), estimate.high()] {
            let z = (estimate.value() - end).abs() / (end * (1.0 - end) / 263.0).sqrt();
            assert!((z - Z_95).abs() < 1e-9);
        }
    }

    #[test]
    fn only_what_is_certain_is_shown_as_certain() {
        let show =
            |hits, misses, exact| Estimate::share(hits, misses, exact).show(Scale::Chance, 2);
        assert_eq!([show(0.0, 1.0, true), show(1.0, 0.0, true)], ["0%", "100%"]);
        assert_eq!(
            [show(1e-40, 1.0, true), show(1.0, 1e-40, true)],
            ["<0.01%", ">99.99%"]
        );
        assert_eq!(
            [show(0.0, 1e6, false), show(1e6, 0.0, false)],
            ["<0.01%", ">99.99%"]
        );
        assert_eq!(show(0.0, 100.0, false), "<4%");
        assert_eq!(Estimate::exactly(1.18).show(Scale::Chance, 0), "118%");
    }

    #[test]
    fn digits_follow_the_interval() {
        let show = |n: f64| Estimate::share(n / 3.0, n * 2.0 / 3.0, false).show(Scale::Chance, 2);
        assert_eq!(
            [show(300.0), show(3e5), show(3e8)],
            ["33%", "33.3%", "33.33%"]
        );
    }
}
