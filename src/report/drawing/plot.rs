//! The axes that every chart has, for plotters to build and draw.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::{RangedCoordf64, RangedCoordi32};
use plotters::prelude::*;

use super::page::{Drawn, Page, Point, pen};
use super::palette::{GREY, RULE};
use super::text::{self, LEADING, Type};
use super::{Backend, DOTS, dots};
use crate::odds::Scale;
use crate::words::capital;

/// From an axis to its labels.
pub(super) const GAP: f64 = 6.0;

pub(super) type Plot<'a> = ChartContext<'a, Backend<'a>, Cartesian2d<Ruler, Ruler>>;

#[derive(Clone)]
pub struct Tick {
    pub at: f64,
    pub text: String,
}

/// An axis of numbers or of names, as one type so that plotters' generic code is compiled once.
#[derive(Clone)]
pub struct Ruler {
    pub label: String,
    pub ends: Range<f64>,
    ticks: Vec<Tick>,
    /// Whether ticks can be left out, as numbers can and names cannot.
    is_numeric: bool,
}

impl Ruler {
    pub fn new(label: &str, ends: Range<f64>, ticks: Vec<(f64, String)>) -> Self {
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
        // plotters panics on NaN, and never finishes an infinite axis.
        let [least, most] = [least, most].map(|end| if end.is_finite() { end } else { 0.0 });
        let most = most.max(least + 1e-3);
        let step = match RangedCoordf64::from(least..most).key_points(6_usize)[..] {
            [first, second, ..] => second - first,
            _ => most - least,
        };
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
        Self::new(
            label,
            first as f64 * step..last as f64 * step,
            ticks.collect(),
        )
    }

    /// For whole numbers, with `room` to spare at each end.
    pub fn whole(label: &str, least: i32, most: i32, room: f64) -> Self {
        let ticks = RangedCoordi32::from(least..most).key_points(20_usize);
        let ticks = ticks.into_iter().map(|at| (at.into(), at.to_string()));
        let room = if least == most { room.max(0.5) } else { room };
        Self::new(
            label,
            f64::from(least) - room..f64::from(most) + room,
            ticks.collect(),
        )
    }

    /// For names, at 0, 1 and so on.
    pub fn names(label: &str, names: Vec<String>) -> Self {
        let ends = -0.5..names.len() as f64 - 0.5;
        let mut ruler = Self::new(label, ends, (0..).map(f64::from).zip(names).collect());
        ruler.is_numeric = false;
        ruler
    }

    pub fn span(&self) -> f64 {
        self.ends.end - self.ends.start
    }

    fn text(&self, at: f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.at == at);
        tick.map(|tick| tick.text.clone()).unwrap_or_default()
    }
}

impl Ranged for Ruler {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limits: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limits)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        match hint.weight().allow_light_points() {
            true => Vec::new(),
            false => self.ticks.iter().map(|tick| tick.at).collect(),
        }
    }

    fn range(&self) -> Range<f64> {
        self.ends.clone()
    }
}

pub(super) struct Axes {
    pub across: Ruler,
    up: Ruler,
    up_labels: Type,
    /// Of the labels on the left.
    indent: f64,
    /// Of the plot itself.
    pub width: f64,
    height: f64,
    pub has_lines: bool,
}

impl Axes {
    /// Figures up the side, under their label, which is easier to read level than on end.
    pub fn graph(page: &mut Page, across: Ruler, up: Ruler) -> Drawn<Self> {
        page.paragraph(&up.label, Type::LABEL)?;
        page.bottom += 10.0;
        let indent = Type::TICK.widest(up.ticks.iter().map(|tick| &tick.text));
        Ok(Self {
            across,
            up,
            up_labels: Type::TICK,
            indent,
            width: page.room() - indent - GAP - 10.0,
            height: (0.75 * page.width).min(320.0),
            has_lines: true,
        })
    }

    /// Names down the side, against shares from 0 to 1.
    pub fn rows(page: &Page, names: &[String], indent: f64, row_height: f64, style: Type) -> Self {
        let lines = ((row_height / LEADING) as usize).max(1);
        let wrapped = names.iter().map(|name| style.wrap(name, indent, lines));
        let mut up = Ruler::names("", wrapped.collect());
        up.ends = up.ends.end..up.ends.start;
        Self {
            across: Ruler::new("", 0.0..1.0, Vec::new()),
            up,
            up_labels: style,
            indent,
            width: page.room() - indent - GAP,
            height: row_height * names.len() as f64,
            has_lines: false,
        }
    }

    /// At the bottom of the page.
    pub fn draw<'a>(mut self, page: &mut Page<'a>) -> Drawn<Plot<'a>> {
        let left = page.left + self.indent + GAP;
        let middle = left + self.width / 2.0;
        let room = 2.0 * (middle - page.left).min(page.right - middle);
        let label = Type::LABEL.wrap(&self.across.label, room, 4);
        let mut foot = self.fit_ticks(left, page.width) + text::height(&label);
        if foot > 0.0 {
            foot += GAP + 4.0;
        }

        let width = self.indent + GAP + self.width;
        let corner = (dots(page.left), dots(page.bottom.round() + 2.0));
        let size = (dots(width), dots(self.height + foot));
        page.bottom += self.height + foot + if foot > 0.0 { 8.0 } else { 3.0 };
        let mut plot = ChartBuilder::on(&page.area.clone().shrink(corner, size))
            .y_label_area_size(dots(self.indent + GAP))
            .x_label_area_size(dots(foot))
            .build_cartesian_2d(self.across.clone(), self.up.clone())?;

        let across = |at: &f64| self.across.text(*at);
        let up = |at: &f64| self.up.text(*at);
        let line = |colour, is_drawn| match is_drawn {
            true => pen(colour, 1.0),
            false => TRANSPARENT.into(),
        };
        plot.configure_mesh()
            .disable_x_mesh()
            .bold_line_style(line(RULE, self.up.is_numeric))
            .axis_style(line(GREY, self.has_lines))
            .set_all_tick_mark_size(dots(GAP / 2.0))
            .x_label_style(Type::TICK.left())
            .y_label_style(self.up_labels.left())
            .x_label_formatter(&across)
            .y_label_formatter(&up)
            .axis_desc_style(Type::LABEL.left())
            .x_desc(label)
            .draw()?;
        Ok(plot)
    }

    /// Crowded numbers are thinned, and crowded names take turns on up to three levels. Gives their height.
    fn fit_ticks(&mut self, left: f64, page_width: f64) -> f64 {
        let (start, span) = (self.across.ends.start, self.across.span());
        let ticks = &mut self.across.ticks;
        let room = self.width / ticks.len().max(1) as f64;
        let longest = Type::TICK.widest(ticks.iter().flat_map(|tick| text::words(&tick.text)));
        let mut levels = (((longest + 3.0) / room).ceil() as usize).clamp(1, 3);
        let mut stride = levels;
        if self.across.is_numeric {
            (levels, stride) = (1, (((longest + 8.0) / room).ceil() as usize).max(1));
            *ticks = ticks.iter().step_by(stride).cloned().collect();
        }
        let mut lines = 0;
        for level in 0..levels {
            let above = "\n".repeat(lines);
            for tick in ticks.iter_mut().skip(level).step_by(levels) {
                let x = left + self.width * (tick.at - start) / span;
                let width = (room * stride as f64 - 3.0).min(2.0 * x.min(page_width - x));
                tick.text = above.clone() + &Type::TICK.wrap(&tick.text, width, 4);
                lines = lines.max(tick.text.lines().count());
            }
        }
        LEADING * lines as f64
    }
}

/// Where on the page a point of a plot is.
pub(super) fn position(plot: &Plot, point: Point) -> Point {
    let (x, y) = plot.backend_coord(&point);
    (f64::from(x) / DOTS, f64::from(y) / DOTS)
}
