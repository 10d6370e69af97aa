//! Curves against two axes.

use plotters::prelude::{DashedLineSeries, LineSeries};

use super::dots;
use super::page::{Drawn, Page, Point, pen};
use super::palette::{self, FAINT};
use super::plot::{Axes, Plot, Ruler, Tick, position};
use super::text::{LEADING, Type, one_line};

#[derive(Clone)]
pub struct Curve {
    pub label: String,
    /// In the units of the rulers, from left to right.
    pub points: Vec<Point>,
    pub is_joined: bool,
}

#[derive(Clone)]
pub struct Lines {
    pub across: Ruler,
    pub up: Ruler,
    /// What tells the curves apart.
    pub key: String,
    pub curves: Vec<Curve>,
    /// Upright lines, each with a label.
    pub posts: Vec<Tick>,
}

impl Lines {
    pub(super) fn draw(&self, page: &mut Page) -> Drawn {
        let curves = self.distinct();
        if self.curves.len() > 1 {
            let labels = curves.iter().map(|curve| &curve.label);
            page.paragraph(&self.key, Type::TICK)?;
            page.key(labels.zip((0..).map(palette::series)).collect())?;
        }
        let axes = Axes::graph(page, self.across.clone(), self.up.clone())?;
        if !self.posts.is_empty() {
            page.bottom += 2.0 * LEADING;
        }
        let most_dots = (axes.width / 20.0) as usize;
        let mut plot = axes.draw(page)?;
        if (self.up.ends.start..=self.up.ends.end).contains(&0.0) {
            let zero = [self.across.ends.start, self.across.ends.end].map(|x| (x, 0.0));
            plot.draw_series(LineSeries::new(zero, pen(FAINT, 1.0)))?;
        }
        self.draw_posts(page, &mut plot)?;

        // Beside loose dots, a line's own would be taken for more of them.
        let are_all_joined = curves.iter().all(|curve| curve.is_joined);
        for (at, curve) in curves.iter().enumerate() {
            let has_dots = !curve.is_joined || are_all_joined && curve.points.len() <= most_dots;
            self.draw_curve(&mut plot, &curves[..=at], has_dots)?;
        }
        Ok(())
    }

    fn coincide(&self, one: &Point, other: &Point) -> bool {
        one.0 == other.0 && (one.1 - other.1).abs() < self.up.span() / 200.0
    }

    /// Curves that would lie on one another are drawn once, with all of their labels.
    fn distinct(&self) -> Vec<Curve> {
        let mut distinct: Vec<Curve> = Vec::new();
        for mut curve in self.curves.iter().cloned() {
            curve.points.retain(|point| point.1.is_finite());
            let is_same = |other: &&mut Curve| {
                let mut pairs = other.points.iter().zip(&curve.points);
                other.is_joined == curve.is_joined
                    && other.points.len() == curve.points.len()
                    && pairs.all(|(one, other)| self.coincide(one, other))
            };
            match distinct.iter_mut().find(is_same) {
                Some(same) => same.label += &format!(", {}", curve.label),
                None if curve.points.is_empty() => {}
                None => distinct.push(curve),
            }
        }
        distinct
    }

    /// The last of these. Where it would hide another it is dashed, and its dots are smaller.
    fn draw_curve(&self, plot: &mut Plot, curves: &[Curve], has_dots: bool) -> Drawn {
        let (earlier, curve) = (&curves[..curves.len() - 1], &curves[curves.len() - 1]);
        let colour = palette::series(earlier.len());
        let hidden = |point: &Point| {
            let others = earlier.iter().flat_map(|other| &other.points);
            others.filter(|other| self.coincide(other, point)).count()
        };
        let hides = |ends: &[Point]| ends.iter().all(|end| hidden(end) > 0);
        let pieces = Vec::from_iter(curve.points.windows(2).filter(|_| curve.is_joined));
        for stretch in pieces.chunk_by(|one, next| hides(one) == hides(next)) {
            let (mut points, style) = (vec![stretch[0][0]], pen(colour, 2.25));
            points.extend(stretch.iter().map(|ends| ends[1]));
            if hides(stretch[0]) {
                plot.draw_series(DashedLineSeries::new(points, dots(3.0), dots(9.0), style))?;
            } else {
                plot.draw_series(LineSeries::new(points, style))?;
            }
        }
        // A line of no length has round ends, and so is a dot.
        for point in curve.points.iter().filter(|_| has_dots) {
            let width = 7.6 / (1.0 + 0.7 * hidden(point) as f64);
            plot.draw_series(LineSeries::new([*point; 2], pen(colour, width)))?;
        }
        Ok(())
    }

    /// Their labels stand on two levels above them. If they do not fit, they are numbered instead.
    fn draw_posts(&self, page: &mut Page, plot: &mut Plot) -> Drawn {
        let page_width = page.width;
        let place = |texts: Vec<String>| {
            let mut taken = [0.0; 2];
            let mut placed = Vec::new();
            for (post, text) in self.posts.iter().zip(texts) {
                let (x, y) = position(plot, (post.at, self.up.ends.end));
                let half = Type::SMALL.width(&text) / 2.0;
                let is_clear = |&end: &f64| x - half > end + 6.0 && x + half < page_width;
                if let Some(level) = taken.iter().position(is_clear) {
                    taken[level] = x + half;
                    placed.push(((x, y - 10.0 - LEADING * level as f64), text));
                }
            }
            placed
        };
        let mut labels = place(self.posts.iter().map(|post| post.text.clone()).collect());
        if labels.len() < self.posts.len() {
            labels = place((1..=self.posts.len()).map(|row| row.to_string()).collect());
            let key: Vec<&str> = self.posts.iter().take(16).map(|post| &*post.text).collect();
            page.paragraph(&format!("Row {}.", key.join("; ")), Type::SMALL)?;
        }
        for (at, text) in labels {
            page.text(at, &one_line(&text), Type::SMALL.centred())?;
        }
        for post in &self.posts {
            let ends = [self.up.ends.start, self.up.ends.end].map(|y| (post.at, y));
            plot.draw_series(LineSeries::new(ends, pen(FAINT, 1.0)))?;
        }
        Ok(())
    }
}
