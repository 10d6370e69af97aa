//! Two axes, and where a point falls between them.

use std::ops::Range;

use super::canvas::{Canvas, Spot, Type, spot, words};
use super::palette::{FAINT, RULE};
use crate::odds::Scale;
use crate::words::capital;

#[derive(Clone)]
pub struct Tick {
    pub at: f64,
    pub text: String,
}

/// An axis. Its ends are finite and apart.
#[derive(Clone)]
pub struct Ruler {
    pub label: String,
    pub ends: Range<f64>,
    pub ticks: Vec<Tick>,
    /// Whether ticks can be left out, as numbers can and names cannot.
    pub is_numeric: bool,
}

/// A round step that cuts a length into about so many parts.
fn step(length: f64, parts: f64) -> f64 {
    let power = 10_f64.powf((length / parts).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter();
    steps
        .find(|step| length / step <= parts)
        .unwrap_or(10.0 * power)
}

impl Ruler {
    pub fn new(
        label: &str,
        ends: Range<f64>,
        ticks: impl IntoIterator<Item = (f64, String)>,
    ) -> Self {
        let ticks = ticks.into_iter().map(|(at, text)| Tick { at, text });
        Self {
            label: capital(label),
            ends,
            ticks: ticks.collect(),
            is_numeric: true,
        }
    }

    /// For figures, with round ends.
    pub fn figures(label: &str, least: f64, most: f64, scale: Scale) -> Self {
        let most = most.max(least + 1e-3);
        let step = step(most - least, 6.0);
        let first = (least / step + 1e-9).floor() as i64;
        let last = (most / step - 1e-9).ceil() as i64;
        let (unit, suffix) = match scale {
            Scale::Chance => (100.0, "%"),
            Scale::Mean => (1.0, ""),
        };
        let decimals = (-(step * unit).log10() - 1e-9).ceil().max(0.0) as usize;
        let ticks = (first..=last).map(|steps| {
            let at = steps as f64 * step;
            (at, format!("{:.decimals$}{suffix}", at * unit))
        });
        Self::new(label, first as f64 * step..last as f64 * step, ticks)
    }

    /// For whole numbers, with `room` to spare at each end.
    pub fn whole(label: &str, least: i32, most: i32, room: f64) -> Self {
        let step = step(f64::from(most - least).max(1.0), 20.0).max(1.0) as i32;
        let ticks = (least..=most).filter(|at| at % step == 0);
        let room = if least == most { room.max(0.5) } else { room };
        let ends = f64::from(least) - room..f64::from(most) + room;
        Self::new(label, ends, ticks.map(|at| (at.into(), at.to_string())))
    }

    /// For names, at 0, 1 and so on.
    pub fn names(label: &str, names: Vec<String>) -> Self {
        let ends = -0.5..names.len() as f64 - 0.5;
        let mut ruler = Self::new(label, ends, (0..).map(f64::from).zip(names));
        ruler.is_numeric = false;
        ruler
    }

    fn share(&self, value: f64) -> f64 {
        ((value - self.ends.start) / (self.ends.end - self.ends.start)).clamp(0.0, 1.0)
    }
}

pub struct Plot<'a> {
    pub corner: Spot,
    pub width: f64,
    pub height: f64,
    across: &'a Ruler,
    up: &'a Ruler,
}

impl<'a> Plot<'a> {
    /// Draws the axes at the bottom of the canvas, with `spare` room above them and to their right.
    pub fn new(canvas: &mut Canvas, across: &'a Ruler, up: &'a Ruler, spare: Spot) -> Self {
        canvas.paragraph(&up.label, Type::LABEL);
        let left = canvas.left + 7.0 + Type::TICK.widest(up.ticks.iter().map(|tick| &tick.text));
        let plot = Self {
            corner: spot(left, canvas.bottom + 12.0 + spare.y),
            width: canvas.right - spare.x.max(10.0) - left,
            height: (0.75 * canvas.width).min(320.0),
            across,
            up,
        };
        for tick in &up.ticks {
            let y = plot.at(0.0, tick.at).y;
            let colour = if tick.at == 0.0 { FAINT } else { RULE };
            canvas.block(spot(left, y - 0.5), plot.width, 1.0, colour);
            canvas.text(spot(left - 7.0, y), &tick.text, Type::TICK.right());
        }
        canvas.bottom = plot.corner.y + plot.height + 18.0 + plot.mark_the_foot(canvas);
        let middle = spot(left + plot.width / 2.0, canvas.bottom);
        canvas.bottom += canvas.label(middle, &across.label, plot.width, Type::LABEL.centred());
        plot
    }

    /// Crowded numbers are thinned, and crowded names take turns on two levels. Gives their height.
    fn mark_the_foot(&self, canvas: &mut Canvas) -> f64 {
        let ticks = &self.across.ticks;
        let room = self.width / ticks.len().max(1) as f64;
        let longest = Type::TICK.widest(ticks.iter().flat_map(|tick| words(&tick.text)));
        let every = ((longest + 8.0) / room).ceil() as usize;
        let (levels, stride) = match self.across.is_numeric {
            true => (1, every),
            false => (every.min(3), every.min(3)),
        };
        let mut depth = 0.0;
        for level in 0..levels {
            let mut height: f64 = 0.0;
            for tick in ticks.iter().skip(level).step_by(stride) {
                let foot = self.at(tick.at, self.up.ends.start);
                let width =
                    (room * stride as f64 - 4.0).min(2.0 * foot.x.min(canvas.width - foot.x));
                canvas.block(spot(foot.x - 0.5, foot.y), 1.0, 4.0, FAINT);
                let at = spot(foot.x, foot.y + 14.0 + depth);
                height = height.max(canvas.label(at, &tick.text, width, Type::TICK.centred()));
            }
            depth += height;
        }
        depth
    }

    pub fn at(&self, across: f64, up: f64) -> Spot {
        let x = self.corner.x + self.width * self.across.share(across);
        spot(x, self.corner.y + self.height * (1.0 - self.up.share(up)))
    }
}
