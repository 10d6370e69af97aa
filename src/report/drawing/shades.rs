//! The colours of a heatmap, and their key.

use super::page::{Drawn, Page};
use super::palette::{self, BLANK, Colour};
use super::text::Type;
use crate::dice::Side;
use crate::odds::{Estimate, Scale};
use crate::study::Digest;

/// A scale that diverges from a centre, and how its numbers are written.
#[derive(Clone)]
pub struct Shades {
    least: f64,
    most: f64,
    centre: f64,
    /// How far above the centre the attacker's colour is at its deepest. Negative if that is below.
    reach: f64,
    scale: Scale,
    decimals: usize,
    centre_label: String,
    /// What the two colours stand for, if that needs saying.
    pub meaning: String,
}

impl Shades {
    pub fn around(values: &[Estimate], scale: Scale, centre: f64, centre_label: &str) -> Self {
        let numbers = || values.iter().map(|value| value.value());
        let least = numbers().fold(centre, f64::min);
        let most = numbers().fold(centre, f64::max);
        let size = least.abs().max(most.abs());
        let are_few = values.len() <= 100;
        let decimals = match scale {
            Scale::Chance => usize::from(size < 0.01) + usize::from(size < 0.1 || are_few),
            Scale::Mean => usize::from(size < 100.0) + usize::from(size < 1.0 || are_few),
        };
        // Luck alone must not colour a grid of even matchups.
        let margins: f64 = values.iter().map(|value| value.margin()).sum();
        let luck = 4.0 * margins / values.len().max(1) as f64;
        // Nor may a few points either way look like a rout.
        let slight = match scale {
            Scale::Chance => 0.3 * centre.min(1.0 - centre),
            Scale::Mean => 0.0,
        };
        let reach = [centre - least, most - centre, luck, slight]
            .into_iter()
            .fold(1e-3, f64::max);
        Self {
            least,
            most,
            centre,
            reach,
            scale,
            decimals,
            centre_label: centre_label.into(),
            meaning: String::new(),
        }
    }

    /// For these cells of a grid.
    pub fn new(digest: &Digest, places: impl Iterator<Item = usize>) -> Self {
        let values: Vec<Estimate> = places.filter_map(|place| digest.values[place]).collect();
        let sum: f64 = values.iter().map(|value| value.value()).sum();
        let (centre, label) = match digest.even {
            Some(even) => (even, "an even matchup"),
            None => (sum / values.len().max(1) as f64, "the average"),
        };
        let mut shades = Self::around(&values, digest.figure.scale(), centre, label);
        if digest.figure.favours() == Some(Side::Defender) {
            shades.reach = -shades.reach;
        }
        if digest.figure.favours().is_some() {
            let [red, blue] = Side::both(|side| digest.grid.names.the(side));
            shades.meaning = format!("Red is better for {red}, and blue for {blue}.");
        }
        if digest.figure.winner().is_some() && digest.even.is_some_and(|even| even < 0.495) {
            shades.meaning += " An even matchup is under 50%, which leaves room for draws.";
        }
        shades
    }

    fn of(&self, value: f64) -> Colour {
        palette::diverging((value - self.centre) / self.reach)
    }

    /// A cell's text and its colour.
    pub fn tile(&self, value: Option<Estimate>) -> (String, Colour) {
        let Some(value) = value else {
            return ("-".into(), BLANK);
        };
        (
            value.digits(self.scale, self.decimals),
            self.of(value.value()),
        )
    }

    pub(super) fn draw_key(&self, page: &mut Page) -> Drawn {
        page.paragraph(&self.meaning, Type::TICK)?;
        let shown = |value| Estimate::exactly(value).show(self.scale, self.decimals);
        let centre = format!("{} ({})", self.centre_label, shown(self.centre));
        let mut key = vec![(centre, self.centre)];
        for end in [self.least, self.most] {
            key.extend((shown(end) != shown(self.centre)).then(|| (shown(end), end)));
        }
        key.sort_by(|a, b| a.1.total_cmp(&b.1));
        page.key(key.iter().map(|(text, at)| (text, self.of(*at))).collect())
    }
}
