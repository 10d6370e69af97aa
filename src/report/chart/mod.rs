//! Which chart each answer gets, and its words.

mod convergence;
mod sweep;
mod units;

pub use convergence::convergence;
pub use sweep::{named, of_sweep};
pub use units::{costs, who_beats_whom};

pub use super::drawing::bars::Panel;
pub use super::drawing::histogram::Histogram;
pub use super::drawing::shades::Shades;
pub use super::drawing::{Chart, needs_shaping, palette};

use super::drawing::Picture;
use super::drawing::bars::Bars;
use crate::balance::Audit;
use crate::odds::Scale;
use crate::words::capital;

/// The rows of each column that the fights read, under each audit's table.
pub fn of_audits(
    name: &'static str,
    title: &str,
    audits: &[(&str, &Audit)],
    caption: &str,
) -> Chart {
    let first = audits[0].1;
    let panels = first.rows.iter().map(|(&column, own)| {
        let rows = || (0..own.len()).rev();
        let chances = |audit: &Audit| {
            rows()
                .map(|row| Some(audit.rows[&column].get(row)?.exactly))
                .collect()
        };
        Panel {
            title: capital(&format!("{} column", column.adjective())),
            names: rows()
                .map(|row| first.table.ladder(column).numbered(row))
                .collect(),
            series: audits.iter().map(|audit| chances(audit.1)).collect(),
        }
    });
    let series: Vec<String> = audits.iter().map(|audit| audit.0.to_owned()).collect();
    side_by_side(name, title, series, panels.collect(), Scale::Chance).caption(caption)
}

pub fn side_by_side(
    name: &'static str,
    title: &str,
    series: Vec<String>,
    panels: Vec<Panel>,
    scale: Scale,
) -> Chart {
    let bars = Bars {
        series,
        panels,
        scale,
    };
    Chart::new(name, title, Picture::Bars(bars))
}
