//! Two axes, and where a point falls between them.

use super::canvas::{Canvas, MARGIN, Spot, Type};
use super::palette::{FAINT, RULE};
use crate::odds::Scale;
use crate::words::capital;

const HEIGHT: f64 = 320.0;

/// An axis. Its ends are finite and apart.
pub struct Ruler {
    pub label: String,
    pub ends: [f64; 2],
    pub ticks: Vec<(f64, String)>,
}

/// A round step that cuts a length into about so many parts.
fn step(length: f64, parts: f64) -> f64 {
    let power = 10_f64.powf((length / parts).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|step| length / step <= parts)
        .unwrap_or(10.0 * power)
}

impl Ruler {
    /// For figures, with round ends.
    pub fn figures(label: &str, least: f64, most: f64, scale: Scale) -> Self {
        let most = most.max(least + 1e-3);
        let step = step(most - least, 6.0);
        let [first, last] =
            [(least / step + 1e-9).floor(), (most / step - 1e-9).ceil()].map(|n| n as i64);
        let (unit, suffix) = if scale == Scale::Chance {
            (100.0, "%")
        } else {
            (1.0, "")
        };
        let decimals = (-(step * unit).log10() - 1e-9).ceil().max(0.0) as usize;
        let ticks = (first..=last)
            .map(|n| n as f64 * step)
            .map(|at| (at, format!("{:.decimals$}{suffix}", at * unit)));
        Self {
            label: label.into(),
            ends: [first as f64 * step, last as f64 * step],
            ticks: ticks.collect(),
        }
    }

    /// For whole numbers, with `room` to spare at each end.
    pub fn whole(label: &str, least: i32, most: i32, room: f64) -> Self {
        let step = step(
            f64::from(most - least).max(1.0),
            if most.abs().max(least.abs()) < 100 {
                20.0
            } else {
                12.0
            },
        )
        .max(1.0) as i32;
        let ticks = (least..=most)
            .filter(|at| at % step == 0)
            .map(|at| (at.into(), at.to_string()));
        let room = if least == most { room.max(0.5) } else { room };
        Self {
            label: label.into(),
            ends: [f64::from(least) - room, f64::from(most) + room],
            ticks: ticks.collect(),
        }
    }

    /// For names, at 0, 1 and so on.
    pub fn names(label: &str, names: Vec<String>) -> Self {
        let ends = [-0.5, names.len() as f64 - 0.5];
        Self {
            label: label.into(),
            ends,
            ticks: (0..).map(f64::from).zip(names).collect(),
        }
    }
}

pub struct Plot {
    pub corner: Spot,
    pub size: Spot,
    ends: [[f64; 2]; 2],
}

impl Plot {
    /// Draws the axes at the bottom of the canvas.
    pub fn new(canvas: &mut Canvas, across: &Ruler, up: &Ruler) -> Self {
        let left = MARGIN + 30.0 + Type::TICK.widest(up.ticks.iter().map(|tick| &tick.1));
        let (corner, size) = (
            (left, canvas.bottom + 4.0),
            (canvas.width - MARGIN - 14.0 - left, HEIGHT),
        );
        let plot = Self {
            corner,
            size,
            ends: [across.ends, up.ends],
        };
        let foot = corner.1 + HEIGHT;
        for (value, text) in &up.ticks {
            let y = plot.at(0.0, *value).1;
            canvas.block(
                (left, y - 0.5),
                (size.0, 1.0),
                if *value == 0.0 { FAINT } else { RULE },
            );
            canvas.text((left - 7.0, y), text, Type::TICK.right());
        }
        let (room, mut depth) = (size.0 / across.ticks.len().max(1) as f64 - 4.0, 1);
        for (value, text) in &across.ticks {
            let x = plot.at(*value, 0.0).0;
            canvas.block((x - 0.5, foot), (1.0, 4.0), FAINT);
            for (number, line) in Type::TICK.wrap(text, room).iter().take(3).enumerate() {
                canvas.text((x, foot + 14.0 + 14.0 * number as f64), line, Type::TICK);
                depth = depth.max(number + 1);
            }
        }
        let turned = Type {
            turned: true,
            ..Type::LABEL
        };
        canvas.text(
            (MARGIN + 6.0, corner.1 + HEIGHT / 2.0),
            &turned.fit(&capital(&up.label), HEIGHT + 20.0),
            turned,
        );
        canvas.bottom = foot + 22.0 + 14.0 * depth as f64;
        canvas.text(
            (left + size.0 / 2.0, canvas.bottom),
            &capital(&across.label),
            Type::LABEL,
        );
        canvas.bottom += 10.0;
        plot
    }

    pub fn at(&self, across: f64, up: f64) -> Spot {
        let share = |value: f64, [least, most]: [f64; 2]| {
            ((value - least) / (most - least)).clamp(0.0, 1.0)
        };
        (
            self.corner.0 + self.size.0 * share(across, self.ends[0]),
            self.corner.1 + self.size.1 * (1.0 - share(up, self.ends[1])),
        )
    }
}
